"""A network from MATLAB's fields, in any layout since 2006. `save` writes today's."""

from contextlib import suppress
from typing import Any

import numpy as np

from nnclone.arrays import Array, as_array, shape_text
from nnclone.engine.topology import Topology
from nnclone.files.mat.elements import Budget
from nnclone.files.mat.fields import count, entries, field, text
from nnclone.files.mat.restricted import Place, RestrictedNetwork
from nnclone.files.mat.settings import read_parameters, read_setting
from nnclone.files.mat.wiring import PROPERTIES, WEIGHTS, Wiring
from nnclone.functions.transforms import KeepRows
from nnclone.network.network import Network, UnsupportedNetwork
from nnclone.network.ports import Port, Step, step
from nnclone.network.settings import Setting
from nnclone.structs import Struct

_ESSENTIAL = (*WEIGHTS, "layers", "inputs", "outputs", "biasConnect", "layerConnect")
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


def is_network(fields: Struct) -> bool:
    return all(name in fields for name in _ESSENTIAL)


def read_network(fields: Struct) -> Network | UnsupportedNetwork:
    """Return the network, or a stand-in that says why it cannot run."""
    try:
        wiring = Wiring(fields)
        if not (missing := wiring.missing_features()):
            with np.errstate(all="ignore"):
                return _network(fields, wiring)
        reason = f"This saved network needs what nnclone lacks: {'; '.join(missing)}."
    except _MALFORMED as error:
        reason = f"This saved network is damaged or incomplete: {str(error).rstrip('.')}."
    vars(fields).pop("hint", None)  # a cache, full of function handles
    return UnsupportedNetwork(reason, fields)


def _network(fields: Struct, wiring: Wiring) -> Network:
    ours, layers = field(fields, "nnclone"), wiring.layer_list()
    ports = _port(wiring.inputs[0]), _port(entries(fields.outputs)[-1])
    if len(ports[1].processed_ranges) != layers[-1].size:
        raise ValueError("its output and its last layer differ in size")
    topology = Topology(len(ports[0].processed_ranges), layers)
    weights = _weights(topology, wiring, fields)

    properties = wiring.by_place(fields, PROPERTIES)
    frozen = frozenset(at for at, own in properties.items() if not np.all(field(own, "learn", 1)))
    init_functions = _other_init_functions(fields, wiring, properties)
    settings = [read_setting(kind, fields) for kind in ("train", "perform", "divide")]
    kind = RestrictedNetwork if frozen or init_functions else Network
    net = kind(topology, ports, [*settings, Setting.default("learn", "learngdm")], "")
    _read_learning(net, properties)
    if isinstance(net, RestrictedNetwork):
        net._restrict(frozen, init_functions)

    net._weights, net._has_weights = weights, bool(field(ours, "hasWeights", True))
    net._flat_targets = bool(field(ours, "flatTargets", False))
    with suppress(*_MALFORMED):  # a network may have none, or those of earlier sizes
        net._initial_weights = _weights(topology, wiring, field(fields, "revert"))
    net.name, net.userdata = text(fields, "name"), field(fields, "userdata", Struct())
    names = zip(wiring.layers, net._layer_names, strict=True)
    net._layer_names = tuple(text(layer, "name", default) for layer, default in names)
    net._divide_mode = text(fields, "divideMode") or "sample"
    if "plotFcns" in fields:
        net._plot_functions = [name for name in entries(fields.plotFcns) if isinstance(name, str)]
    return net


def _weights(topology: Topology, wiring: Wiring, owner: Any) -> Array:
    saved = {at: as_array(w, "A weight") for at, w in wiring.by_place(owner, WEIGHTS).items()}
    if (total := sum(matrix.size for matrix in saved.values())) != topology.weight_count:
        raise ValueError(f"it has {total} weights, where its sizes need {topology.weight_count}")
    weights = np.zeros(total)
    for place, matrix in saved.items():
        part = topology.part(weights, *place)
        if matrix.shape != part.shape and (matrix.size or part.size):
            shapes = shape_text(matrix.shape), shape_text(part.shape)
            raise ValueError("weights of layer {} are {}, not {}".format(place[0], *shapes))
        part[...] = matrix.reshape(part.shape)
    return weights


def _ranges(saved: Any, name: str, size: int) -> Array:
    Budget().spend(entries=size)
    ranges = as_array(field(saved, name, []), name)
    return ranges if ranges.shape == (size, 2) else np.full((size, 2), [-np.inf, np.inf])


def _port(saved: Any) -> Port:
    size, names = count(saved, "size"), entries(field(saved, "processFcns"))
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
    port = Port(steps, ranges, processed, bool(field(saved, "hasUnknowns", has_unknowns)))
    if port.ready:
        sample = port.apply(np.zeros((size, 1)))
        if len(sample) != len(processed) or len(port.reverse(sample)) != size:
            raise ValueError("its processing does not fit its sizes")
    return port


def _step(name: str, parameters: Any, settings: Any) -> Step:
    unfitted = step(name)
    # The settings repeat the parameters, and are never opaque.
    read_parameters(unfitted.parameters, parameters if isinstance(parameters, Struct) else settings)
    if not (isinstance(settings, Struct) and len(settings)):
        return unfitted
    rows = count(settings, "xrows") if "xrows" in settings else 0
    Budget().spend(entries=rows)
    transform = unfitted.processing.transform(settings)
    if transform.changes and np.any(field(settings, "no_change", False)):  # the flag decides
        transform = KeepRows(np.arange(rows), np.zeros((rows, 1)))
    return unfitted._replace(settings=settings, transform=transform)


def _read_learning(net: Network, properties: dict[Place, Any]) -> None:
    rules = {place: read_setting("learn", own) for place, own in properties.items()}
    usual = next(iter(rules.values()))
    net._learning = {None: {"learn": usual}}
    for place, rule in rules.items():
        if rule.obstacle != usual.obstacle or (not rule.obstacle and rule != usual):
            net._learning[place] = {"learn": rule}


def _other_init_functions(
    fields: Struct, wiring: Wiring, properties: dict[Place, Any]
) -> dict[int | Place | None, str]:
    """Return the initialisation functions in use that are not Nguyen-Widrow's."""
    if (name := text(fields, "initFcn", "initlay")) != "initlay":
        return {None: name}
    others: dict[int | Place | None, str] = {}
    for number, layer in enumerate(wiring.layers, start=1):
        if (name := text(layer, "initFcn", "initnw")) != "initnw":
            others[number] = name
    for place, own in properties.items():
        if place[0] in others and text(own, "initFcn"):
            others[place] = own.initFcn
    return others
