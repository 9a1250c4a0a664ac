"""The text of ``print(net)``: the layers, the built-in scaling and the split."""

from collections.abc import Sequence

import numpy as np

from nnclone.engine.topology import Link, from_input, from_layer
from nnclone.network.ports import Port, Step
from nnclone.network.settings import Setting
from nnclone.network.state import State


def describe(state: State) -> str:
    topology = state.topology
    unknown = 0 if state.has_sizes else "?"  # in a configured network, all rows were constant
    layer_sizes = [str(layer.size or unknown) for layer in topology.layers]
    sizes = ["+".join(str(size or unknown) for size in topology.input_sizes), *layer_sizes]
    lines = _ports("input", range(1, len(state.inputs) + 1), state.inputs)
    for number, layer in enumerate(topology.layers, start=1):
        text = f"{layer_sizes[number - 1]} {layer.transfer.name}"
        if layer.links != (Link(from_layer(number - 1) if number > 1 else from_input(1)),):
            text += f", fed by {', '.join(map(_link, layer.links)) or 'nothing'}"
        lines.append((f"layer {number}", text + ("" if layer.has_bias else ", no bias")))
    lines += [
        *_ports("output", topology.outputs, state.outputs),
        ("division", _division(state.settings["divide"])),
        ("training", _setting(state.settings["train"])),
        ("performance", _setting(state.settings["perform"])),
    ]
    weights = f"{topology.weight_count} weights" if state.has_sizes else "not configured"
    title = f"{state.name or 'Neural Network'}: {'-'.join(filter(None, sizes))}, {weights}"
    return "\n".join([title, *(f"  {label:<12} {text}" for label, text in lines)])


def _link(link: Link) -> str:
    return f"{link.source}" + (f" (delays {list(link.delays)})" if link.delays != (0,) else "")


def _ports(kind: str, numbers: Sequence[int], ports: Sequence[Port]) -> list[tuple[str, str]]:
    labels = [kind] if len(ports) == 1 else [f"{kind} {number}" for number in numbers]
    return list(zip(labels, map(_port, ports), strict=True))


def _port(port: Port) -> str:
    rows = f"{port.size or '?'} row{'s' * (port.size != 1)}"
    return f"{rows}; {', '.join(map(_step, port.steps)) or 'no processing'}"


def _step(step: Step) -> str:
    if "ymax" in step.parameters:
        return f"{step.processing.name} to [{step.parameters.ymin:g}, {step.parameters.ymax:g}]"
    return step.processing.name


def _setting(setting: Setting) -> str:
    if setting.entry is None:
        return f"{setting.name}, which nnclone lacks" if setting.name else "none"
    edits = ", ".join(f"{name} {setting.values[name]}" for name in setting.edits())
    return f"{setting.name} ({edits})" if edits else setting.name


def _division(setting: Setting) -> str:
    if setting.entry is None:
        return _setting(setting)
    shares = [setting.values[name] for name in setting.values.fields()]
    if not shares:
        return f"{setting.name or 'none'}: all samples train"
    if np.ndim(shares[0]):
        amounts = [str(len(indices)) for indices in shares]
    else:
        amounts = [f"{100 * share / (sum(shares) or 1):.3g}%" for share in shares]
    return "{}: {} train, {} validation, {} test".format(setting.name, *amounts)
