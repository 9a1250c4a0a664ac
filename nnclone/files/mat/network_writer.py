"""A network as the fields of MATLAB's version 8 object.

Our own additions are the struct ``nnclone`` and each port's ``hasUnknowns``.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.topology import BIAS, INPUT, Topology
from nnclone.files.mat.elements import cell
from nnclone.files.mat.settings import saved_parameters
from nnclone.files.mat.wiring import PROPERTIES, WEIGHTS
from nnclone.network.network import Network
from nnclone.network.ports import Port
from nnclone.network.settings import Setting
from nnclone.structs import Struct

_EMPTY = np.empty((0, 0))
_SAME_NAMES = (
    *("name", "numInputs", "numLayers", "numOutputs", "numWeightElements"),
    *("biasConnect", "inputConnect", "layerConnect", "outputConnect", "divideMode", "plotFcns"),
)


def network_fields(net: Network) -> dict[str, Any]:
    topology, layers = net._topology, range(1, net.numLayers + 1)
    initial = net._initial_weights
    return {
        "version": "8",
        **{name: getattr(net, name) for name in _SAME_NAMES},
        **dict.fromkeys(("numInputDelays", "numLayerDelays", "numFeedbackDelays"), 0),
        "inputs": [_port(net._input, "Input")],
        "layers": cell([_layer(net, number) for number in layers], (-1, 1)),
        "outputs": [_EMPTY] * (net.numLayers - 1) + [_port(net._output, "Output")],
        **_cells(topology, PROPERTIES, partial(_weight_properties, net)),
        "initFcn": _init_function(net, None, "initlay"),
        **_setting(net._settings["divide"]),
        **_setting(net._settings["perform"]),
        **_setting(net._settings["train"]),
        **_weights(topology, net._weights),
        "revert": _EMPTY if initial is None else Struct(_weights(topology, initial)),
        "userdata": net.userdata,
        "nnclone": Struct(hasWeights=net._has_weights, flatTargets=net._flat_targets),
    }


def _cells(
    topology: Topology, names: tuple[str, str, str], entry: Callable[[int, int], Any]
) -> dict[str, Any]:
    """Return the cells for biases, inputs and layers, with [] where nothing is connected."""
    count = len(topology.layers)
    cells = {}
    for name, sources in zip(names, ([BIAS], [INPUT], range(1, count + 1)), strict=True):
        values = [
            entry(layer, source) if source in connected else _EMPTY
            for layer, connected in enumerate(topology.rows, start=1)
            for source in sources
        ]
        cells[name] = cell(values, (count, -1))
    return cells


def _weights(topology: Topology, weights: Array) -> dict[str, Any]:
    return _cells(topology, WEIGHTS, partial(topology.part, weights))


def _setting(setting: Setting) -> dict[str, Any]:
    kind = setting.kind
    return {f"{kind}Fcn": setting.name, f"{kind}Param": saved_parameters(setting.values)}


def _init_function(net: Network, owner: Any, usual: str) -> str:
    return str(vars(net).get("_init_functions", {}).get(owner, usual))


def _layer(net: Network, number: int) -> Struct:
    layer = net._topology.layers[number - 1]
    return Struct(
        name=net._layer_names[number - 1],
        size=layer.size,
        dimensions=layer.size,
        initFcn=_init_function(net, number, "initnw"),
        netInputFcn="netsum",
        transferFcn=layer.transfer.name,
    )


def _weight_properties(net: Network, layer: int, source: int) -> Struct:
    sizes, place = net._topology.sizes, (layer, source)
    own = Struct(
        _setting(net._learning_rule(place)),
        learn=place not in vars(net).get("_frozen", ()),
        initFcn=_init_function(net, place, ""),
        size=sizes[layer] if source == BIAS else [sizes[layer], sizes[source]],
    )
    if source != BIAS:
        own.delays, own.weightFcn = 0, "dotprod"
    return own


def _port(port: Port, name: str) -> Struct:
    return Struct(
        name=name,
        size=port.size,
        range=port.ranges,
        processedSize=len(port.processed_ranges),
        processedRange=port.processed_ranges,
        processFcns=[step.processing.name for step in port.steps],
        processParams=[step.parameters for step in port.steps],
        processSettings=[step.settings for step in port.steps],
        hasUnknowns=port.has_unknowns,
    )
