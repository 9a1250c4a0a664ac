"""A network from MATLAB's fields, in any layout since 2006. `save` writes today's."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from nnclone.arrays import Array, as_array, is_empty, shape_text
from nnclone.engine.topology import Topology
from nnclone.files.mat.elements import Budget
from nnclone.files.mat.fields import count, entries, field, text
from nnclone.files.mat.settings import read_parameters, read_setting
from nnclone.files.mat.wiring import WEIGHTS, Wiring
from nnclone.functions.grids import GRIDS
from nnclone.functions.transforms import KeepRows
from nnclone.network.network import STORED_PROPERTIES, Network, UnsupportedNetwork
from nnclone.network.parts import LayerTraits, WeightTraits, usual_layer_names
from nnclone.network.ports import Port, Role, Step, step
from nnclone.network.settings import Setting
from nnclone.network.state import State
from nnclone.structs import Struct

_ESSENTIAL = (*WEIGHTS.values(), "layers", "inputs", "outputs", "biasConnect", "layerConnect")
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


def is_network(fields: Struct) -> bool:
    return all(name in fields for name in _ESSENTIAL)


def read_network(fields: Struct) -> Network | UnsupportedNetwork:
    """Return the network, or a stand-in that says why it cannot run."""
    try:
        wiring = Wiring(fields)
        if not (missing := wiring.missing_functions()):
            with np.errstate(all="ignore"):
                return Network(_state(fields, wiring))
        reason = f"This saved network needs what nnclone lacks: {'; '.join(missing)}."
    except _MALFORMED as error:
        reason = f"This saved network is damaged or incomplete: {str(error).rstrip('.')}."
    vars(fields).pop("hint", None)  # a cache, full of function handles
    return UnsupportedNetwork(reason, fields)


def _state(fields: Struct, wiring: Wiring) -> State:
    inputs = [_port(saved, "Input") for saved in wiring.inputs]
    outputs = [_port(saved, "Output") for saved in wiring.outputs]
    input_sizes = [len(port.processed_ranges) for port in inputs]
    topology = Topology(input_sizes, wiring.layer_list(), wiring.output_layers)
    for number, port in zip(topology.outputs, outputs, strict=True):
        if port.size and len(port.processed_ranges) != topology.layers[number - 1].size:
            raise ValueError(f"layer {number} and its output differ in size")
        if not 0 <= (port.role.feedback_input or 0) <= len(inputs):
            raise ValueError(
                f"the output of layer {number} is fed back to an input that does not exist"
            )
    weights = _weights(topology, wiring, fields)

    traits = {place: _weight_traits(own) for place, own in wiring.properties.items()}
    # The first weight stands for all. Only those that differ from it keep traits of their own.
    usual = next(iter(traits.values()), WeightTraits(Setting.default("learn", ""))).copy()
    settings = [read_setting(kind, fields) for kind in ("train", "perform", "divide")]
    names = usual_layer_names(len(wiring.layers))
    layer_traits = map(_layer_traits, wiring.layers, names)
    state = State(topology, inputs, outputs, layer_traits, settings, usual, text(fields, "name"))
    state.own_traits = {at: own for at, own in traits.items() if own.init_function or own != usual}

    ours = field(fields, "nnclone")
    state.weights, state.has_weights = weights, bool(field(ours, "hasWeights", True))
    state.flat_targets = bool(field(ours, "flatTargets", False))
    with suppress(*_MALFORMED):  # a network may have none, or those of earlier sizes
        state.initial_weights = _weights(topology, wiring, field(fields, "revert"))
    state.init_function = text(fields, "initFcn", "initlay")
    state.divide_mode = text(fields, "divideMode") or "sample"
    state.stored = _stored_properties(fields)
    return state


def _layer_traits(saved: Any, usual_name: str) -> LayerTraits:
    traits = LayerTraits(text(saved, "name", usual_name), text(saved, "initFcn", "initnw"))
    if not text(saved, "topologyFcn"):
        return traits
    dimensions = tuple(int(size) for size in np.ravel(saved.dimensions))
    is_grid = len(dimensions) > 1 and math.prod(dimensions) == count(saved, "size")
    name = saved.topologyFcn
    is_fixed = name in GRIDS and not GRIDS[name].is_random
    return traits._replace(
        dimensions=dimensions if is_grid else (),
        drawn_positions=None if is_fixed else as_array(field(saved, "positions", []), "positions"),
        topology_function=name,
        distance_function=text(saved, "distanceFcn"),
    )


def _weight_traits(saved: Any) -> WeightTraits:
    settings = field(saved, "initSettings")
    has_settings = isinstance(settings, Struct) and len(settings)
    return WeightTraits(
        read_setting("learn", saved), text(saved, "initFcn"), settings if has_settings else None
    )


def _stored_properties(fields: Struct) -> dict[str, Any]:
    """Return those that the file has, each in the type that a new network has for it."""
    stored = {"userdata": fields.userdata} if "userdata" in fields else {}
    for name in STORED_PROPERTIES.keys() & set(fields) - {"userdata"}:
        usual, saved = STORED_PROPERTIES[name](), fields[name]
        if isinstance(usual, list):
            stored[name] = [entry for entry in entries(saved) if isinstance(entry, str)]
        elif isinstance(usual, float) and isinstance(saved, np.ndarray) and saved.size == 1:
            stored[name] = saved.item()
        elif isinstance(saved, type(usual)):
            stored[name] = saved
    return stored


def _weights(topology: Topology, wiring: Wiring, owner: Any) -> Array:
    saved = {at: as_array(w, "A weight") for at, w in wiring.by_place(owner, WEIGHTS).items()}
    if (total := sum(matrix.size for matrix in saved.values())) != topology.weight_count:
        raise ValueError(f"it has {total} weights, where its sizes need {topology.weight_count}")
    weights = np.zeros(total)
    for place, matrix in saved.items():
        part = topology.part(weights, *place)
        if matrix.shape != part.shape and (matrix.size or part.size):
            found, needed = shape_text(matrix.shape), shape_text(part.shape)
            raise ValueError(f"weights of layer {place[0]} are {found}, not {needed}")
        part[...] = matrix.reshape(part.shape)
    return weights


def _ranges(saved: Any, name: str, size: int) -> Array:
    Budget().spend(entries=size)  # a damaged size must not fill the memory
    ranges = as_array(field(saved, name, []), name)
    return ranges if ranges.shape == (size, 2) else np.full((size, 2), [-np.inf, np.inf])


def _role(saved: Any, usual_name: str) -> Role:
    name = text(saved, "name")
    role = Role("" if name == usual_name else name, text(saved, "feedbackMode") or "none")
    if not is_empty(field(saved, "feedbackInput")):
        role = role._replace(feedback_input=count(saved, "feedbackInput"))
    if not is_empty(field(saved, "feedbackDelay")):
        delay = as_array(saved.feedbackDelay, "feedbackDelay")  # adddelay makes it negative
        role = role._replace(feedback_delay=int(delay.item()))
    return role


def _port(saved: Any, usual_name: str) -> Port:
    size, names = count(saved, "size"), entries(field(saved, "processFcns"))
    # A list that is missing or too short is filled up with None, one for each function.
    parameters, settings = (
        (entries(field(saved, name)) + [None] * len(names))[: len(names)]
        for name in ("processParams", "processSettings")
    )
    # MATLAB fits every step to no data at all in a network that is not configured.
    steps = list(map(_step, names, parameters, settings if size else [None] * len(names)))
    ranges = processed = _ranges(saved, "range", size)
    if "processedSize" in saved:
        processed = _ranges(saved, "processedRange", count(saved, "processedSize"))
    has_unknowns = any(np.size(field(s.settings, "unknown", [])) for s in steps)
    has_unknowns = bool(field(saved, "hasUnknowns", has_unknowns))
    port = Port(steps, ranges, processed, has_unknowns, _role(saved, usual_name))
    if port.ready:
        sample = port.apply(np.zeros((size, 1)))
        if len(sample) != len(processed) or len(port.reverse(sample)) != size:
            raise ValueError("its processing does not fit its sizes")
    return port


def _step(name: str, parameters: Any, settings: Any) -> Step:
    unfitted = step(name)
    # The settings repeat the parameters, and are never opaque.
    read_parameters(unfitted.parameters, parameters if isinstance(parameters, Struct) else settings)
    unfitted.parameters.check()
    if not (isinstance(settings, Struct) and len(settings)):
        return unfitted
    rows = count(settings, "xrows") if "xrows" in settings else 0
    Budget().spend(entries=rows)
    transform = unfitted.processing.transform(settings)
    if transform.changes and np.any(field(settings, "no_change", False)):  # the flag decides
        transform = KeepRows(np.arange(rows), np.zeros((rows, 1)))
    return unfitted._replace(settings=settings, transform=transform)
