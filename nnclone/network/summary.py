"""The text of ``print(net)``: the layers, the built-in scaling and the split."""

from typing import TYPE_CHECKING

import numpy as np

from nnclone.engine.topology import INPUT
from nnclone.network.ports import Port, Step
from nnclone.network.settings import Setting

if TYPE_CHECKING:
    from nnclone.network.network import Network


def describe(net: "Network") -> str:
    configured = net._input.size and net._output.size  # then 0 means that all rows were constant
    sizes = [str(size or (0 if configured else "?")) for size in net._topology.sizes]
    lines = [("input", _port(net._input))]
    for number, layer in enumerate(net._topology.layers, start=1):
        text = f"{sizes[number]} {layer.transfer.name}"
        if layer.sources != (number - 1,):
            names = ("input" if source == INPUT else f"layer {source}" for source in layer.sources)
            text += f", fed by {', '.join(names)}"
        lines.append((f"layer {number}", text + ("" if layer.has_bias else ", no bias")))
    lines += [
        ("output", _port(net._output)),
        ("division", _division(net._settings["divide"])),
        ("training", _setting(net._settings["train"])),
        ("performance", _setting(net._settings["perform"])),
    ]
    state = f"{net.numWeightElements} weights" if configured else "not configured"
    title = f"{net.name or 'Neural Network'}: {'-'.join(sizes)}, {state}"
    return "\n".join([title, *(f"  {label:<12} {text}" for label, text in lines)])


def _port(port: Port) -> str:
    rows = f"{port.size or '?'} row{'s' * (port.size != 1)}"
    return f"{rows}; {', '.join(map(_step, port.steps)) or 'no processing'}"


def _step(step: Step) -> str:
    if step.processing.name == "mapminmax":
        return f"mapminmax to [{step.parameters.ymin:g}, {step.parameters.ymax:g}]"
    return step.processing.name


def _setting(setting: Setting) -> str:
    if setting.obstacle:
        return f"{setting.name or 'none'} ({setting.obstacle})"
    edits = ", ".join(f"{name} {setting.values[name]}" for name in setting.values.edits())
    return f"{setting.name} ({edits})" if edits else setting.name


def _division(setting: Setting) -> str:
    if setting.obstacle:
        return _setting(setting)
    shares = [setting.values[name] for name in setting.values.fields()]
    if not shares:
        return f"{setting.name or 'none'}: all samples train"
    if np.ndim(shares[0]):
        amounts = [str(len(indices)) for indices in shares]
    else:
        amounts = [f"{100 * share / (sum(shares) or 1):.3g}%" for share in shares]
    return "{}: {} train, {} validation, {} test".format(setting.name, *amounts)
