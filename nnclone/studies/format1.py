"""The fingerprints in result folders of format 1. Their text is part of that format.

It was the printed network, with its parameters and numbers. A network then kept the processing
steps that change nothing, and one of today cannot say which it had, so each choice is offered.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.network.network import Network
from nnclone.studies.fingerprint import plain_values, probe
from nnclone.studies.folder import digest

_Steps = list[tuple[str, dict[str, Any]]]  # each with its name and parameters

_IDLE_FIRST: _Steps = [("fixunknowns", {}), ("removeconstantrows", {"max_range": 0.0})]
_IDLE_LAST: _Steps = [("mapminmax", {"ymin": low, "ymax": 1.0}) for low in (-1.0, 0.0)]


def fingerprints(net: Network, x: Array) -> Iterator[str]:
    """Yield the fingerprints that format 1 may have stored for this untrained network."""
    groups = (net.trainParam, net.performParam, net.divideParam)
    settings = [plain_values(group.items()) for group in groups]
    numbers = repr(probe(net, x))
    for inputs, outputs in itertools.product(_step_lists(net.input), _step_lists(net.output)):
        fields = settings + [parameters for _, parameters in inputs + outputs]
        text = f"({_printed(net, inputs, outputs)}, {net.divideMode!r}, {fields!r}, {numbers})"
        yield digest(text.encode())


def _step_lists(port: Any) -> Iterator[_Steps]:
    parameters = [plain_values(group.items()) for group in port.processParams]
    present = list(zip(port.processFcns, parameters, strict=True))
    absent = [step for step in _IDLE_FIRST if step[0] not in port.processFcns]
    for count in range(len(absent) + 1):
        for first in itertools.combinations(absent, count):
            yield [*first, *present]
            yield from ([*first, *present, last] for last in _IDLE_LAST)


def _printed(net: Network, inputs: _Steps, outputs: _Steps) -> str:
    layers = [(f"layer {n}", _layer(net, n)) for n in range(1, net.numLayers + 1)]
    lines = [
        ("input", _port(net.input.size, inputs)),
        *layers,
        ("output", _port(net.output.size, outputs)),
        ("division", _division(net.divideFcn, net.divideParam)),
        ("training", _function(net.trainFcn, net.trainParam)),
        ("performance", _function(net.performFcn, net.performParam)),
    ]
    sizes = "-".join(map(str, [net.input.processedSize, *(layer.size for layer in net.layers)]))
    title = f"{net.name or 'Neural Network'}: {sizes}, {net.numWeightElements} weights"
    return "\n".join([title, *(f"  {label:<12} {text}" for label, text in lines)])


def _layer(net: Network, number: int) -> str:
    layer, row = net.layers[number], number - 1
    connected = np.flatnonzero([*net.inputConnect[row], *net.layerConnect[row]]).tolist()
    text = f"{layer.size} {layer.transferFcn}"
    if connected != [row]:
        text += f", fed by {', '.join(f'layer {n}' if n else 'input' for n in connected)}"
    return text if np.ravel(net.biasConnect)[row] else f"{text}, no bias"


def _port(rows: int, steps: _Steps) -> str:
    names = [
        "mapminmax to [{ymin:g}, {ymax:g}]".format_map(parameters) if name == "mapminmax" else name
        for name, parameters in steps
    ]
    return f"{rows} row{'s' * (rows != 1)}; {', '.join(names) or 'no processing'}"


def _function(name: str, parameters: Any) -> str:
    changed = ", ".join(f"{field} {parameters[field]}" for field in parameters.edits())
    return f"{name} ({changed})" if changed else name


def _division(name: str, parameters: Any) -> str:
    given = [parameters[field] for field in parameters.fields()]
    if not given:
        return f"{name or 'none'}: all samples train"
    parts = [len(g) if np.ndim(g) else f"{100 * g / (sum(given) or 1):.3g}%" for g in given]
    return "{}: {} train, {} validation, {} test".format(name, *parts)
