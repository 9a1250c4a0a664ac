"""A network as the fields of MATLAB's version 8 object.

Our own additions are the struct ``nnclone`` and each port's ``hasUnknowns``.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.topology import BIAS, Source, SourceKind, Topology
from nnclone.files.mat.elements import cell
from nnclone.files.mat.settings import saved_parameters
from nnclone.files.mat.wiring import CONNECTIONS, PROPERTIES, WEIGHTS
from nnclone.functions.grids import GRID_DISTANCES, GRIDS
from nnclone.network.network import STORED_PROPERTIES, Network, state_of
from nnclone.network.ports import Port
from nnclone.network.settings import Setting
from nnclone.network.state import State
from nnclone.network.wiring import connections, sources_of
from nnclone.structs import Struct

_EMPTY = np.empty((0, 0))
_SAME_NAMES = (
    *("name", "numInputs", "numLayers", "numOutputs", "numWeightElements", "divideMode"),
    *("numInputDelays", "numLayerDelays", "numFeedbackDelays", "initFcn", *STORED_PROPERTIES),
)


def network_fields(net: Network) -> dict[str, Any]:
    state = state_of(net)
    topology, layers, initial = state.topology, range(1, net.numLayers + 1), state.initial_weights
    inputs = map(_input, state.inputs, net.inputs)
    outputs = dict(zip(topology.outputs, map(_output, state.outputs, net.outputs), strict=True))
    return {
        "version": "8",
        **{name: getattr(net, name) for name in _SAME_NAMES},
        **{name: connections(topology, kind) for kind, name in CONNECTIONS.items()},
        "outputConnect": np.array(net.outputConnect),
        "inputs": cell(list(inputs), (net.numInputs, 1)),
        "layers": cell([_layer(state, number) for number in layers], (len(layers), 1)),
        "outputs": cell([outputs.get(number, _EMPTY) for number in layers], (1, len(layers))),
        **_cells(topology, PROPERTIES, partial(_weight_properties, state)),
        **_setting(state.settings["divide"]),
        **_setting(state.settings["perform"]),
        **_setting(state.settings["train"]),
        **_weights(topology, state.weights),
        "revert": _EMPTY if initial is None else Struct(_weights(topology, initial)),
        "nnclone": Struct(hasWeights=state.has_weights, flatTargets=state.flat_targets),
    }


def _cells(
    topology: Topology, names: dict[SourceKind, str], entry: Callable[[int, Source], Any]
) -> dict[str, Any]:
    """Return the cells for biases, inputs and layers, with [] where nothing is connected."""
    cells = {}
    for kind, name in names.items():
        sources = sources_of(topology, kind)
        values = [
            entry(layer, source) if source in connected else _EMPTY
            for layer, connected in enumerate(topology.rows, start=1)
            for source in sources
        ]
        cells[name] = cell(values, (len(topology.layers), len(sources)))
    return cells


def _weights(topology: Topology, weights: Array) -> dict[str, Any]:
    return _cells(topology, WEIGHTS, partial(topology.part, weights))


def _setting(setting: Setting) -> dict[str, Any]:
    kind = setting.kind
    return {f"{kind}Fcn": setting.name, f"{kind}Param": saved_parameters(setting.values)}


def _layer(state: State, number: int) -> Struct:
    layer, traits = state.topology.layers[number - 1], state.layer_traits[number - 1]
    # A saved network may name functions that we lack, and must be saved again all the same.
    has_grid = traits.topology_function in GRIDS
    has_distances = has_grid and traits.distance_function in GRID_DISTANCES
    positions = traits.positions(layer.size) if has_grid else traits.drawn_positions
    return Struct(
        name=traits.name,
        size=layer.size,
        dimensions=list(traits.grid(layer.size)),
        positions=_EMPTY if positions is None else positions,
        distances=traits.distances(layer.size) if has_distances else _EMPTY,
        topologyFcn=traits.topology_function,
        distanceFcn=traits.distance_function,
        initFcn=traits.init_function,
        netInputFcn=layer.net_input.name,
        transferFcn=layer.transfer.name,
    )


def _weight_properties(state: State, layer: int, source: Source) -> Struct:
    topology, traits = state.topology, state.traits(layer, source)
    shape = topology.part(state.weights, layer, source).shape
    own = Struct(
        _setting(traits.learning),
        learn=topology.learns(layer, source),
        initFcn=traits.init_function,
        initSettings=traits.init_settings or Struct(),
        size=shape[0] if source == BIAS else list(shape),
    )
    if source != BIAS:
        link = topology.link(layer, source)
        own.delays, own.weightFcn = list(link.delays), link.function.name
    return own


def _input(port: Port, view: Any) -> Struct:
    return Struct(_port(port), name=view.name, feedbackOutput=view.feedbackOutput)


def _output(port: Port, view: Any) -> Struct:
    feedback = {
        name: getattr(view, name) for name in ("feedbackInput", "feedbackDelay", "feedbackMode")
    }
    return Struct(_port(port), name=view.name, **feedback)


def _port(port: Port) -> dict[str, Any]:
    return {
        "size": port.size,
        "range": port.ranges,
        "processedSize": len(port.processed_ranges),
        "processedRange": port.processed_ranges,
        "processFcns": [step.processing.name for step in port.steps],
        "processParams": [saved_parameters(step.parameters) for step in port.steps],
        "processSettings": [step.settings for step in port.steps],
        "hasUnknowns": port.has_unknowns,
    }
