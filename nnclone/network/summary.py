"""The text of ``print(net)``: the layers and their wiring, the built-in scaling and the split."""

from collections.abc import Sequence

import numpy as np

from nnclone.engine.topology import Layer, Link, from_input, from_layer
from nnclone.errors import counted
from nnclone.network.parts import LayerTraits
from nnclone.network.ports import Port, Step
from nnclone.network.settings import Setting
from nnclone.network.state import State


def describe(state: State) -> str:
    topology = state.topology
    unknown = 0 if state.has_sizes else "?"  # in a configured network, all rows were constant
    layer_sizes = [str(layer.size or unknown) for layer in topology.layers]
    sizes = ["+".join(str(size or unknown) for size in topology.input_sizes), *layer_sizes]
    inputs = _labelled("input", range(1, len(state.inputs) + 1), state.inputs, usual=1)
    outputs = _labelled("output", topology.outputs, state.outputs, usual=len(topology.layers))
    lines = [(label, _port(port)) for label, port in inputs]
    for number, layer in enumerate(topology.layers, start=1):
        text = _layer(number, layer, state.layer_traits[number - 1])
        lines.append((f"layer {number}", f"{layer_sizes[number - 1]} {text}"))
    lines += [(label, _port(port)) for label, port in outputs]
    lines += [("feedback", text) for label, port in outputs if (text := _feedback(label, port))]
    lines += [
        ("division", _division(state)),
        ("training", _setting(state.settings["train"])),
        ("performance", _setting(state.settings["perform"])),
    ]
    weights = counted(topology.weight_count, "weight") if state.has_sizes else "not configured"
    shape = "-".join(filter(None, sizes)) or "no layers"
    title = f"{state.name or 'Neural Network'}: {shape}, {weights}"
    return "\n".join([title, *(f"  {label:<12} {text}" for label, text in lines)])


def delays_text(delays: Sequence[int]) -> str:
    """Return delays as MATLAB writes them: 2, 1:4 or [1 3]."""
    if len(delays) == 1:
        return str(delays[0])
    if delays[-1] - delays[0] == len(delays) - 1:
        return f"{delays[0]}:{delays[-1]}"
    return f"[{' '.join(map(str, delays))}]"


def grid_text(traits: LayerTraits, size: int) -> str:
    """Return a map's grid, such as '8x8 hextop', or nothing for another layer."""
    if not traits.topology_function:
        return ""
    return f"{'x'.join(map(str, traits.grid(size)))} {traits.topology_function}"


def _layer(number: int, layer: Layer, traits: LayerTraits) -> str:
    """What every feed-forward network has goes without saying."""
    parts = [layer.transfer.name]
    if grid := grid_text(traits, layer.size):
        distance = f" with {traits.distance_function}" if traits.distance_function else ""
        parts.append(f"grid {grid}{distance}")
    previous = from_layer(number - 1) if number > 1 else from_input(1)
    if list(map(_link, layer.links)) != [str(previous)]:
        parts.append(f"fed by {' and '.join(map(_link, layer.links)) or 'nothing'}")
    if not layer.net_input.is_sum:
        parts.append(layer.net_input.name)
    return ", ".join(parts + ["no bias"] * (not layer.has_bias))


def _link(link: Link) -> str:
    facts = [] if link.function.is_product else [link.function.name]
    if link.delays != (0,):
        facts.append(f"delay{'s' * (len(link.delays) > 1)} {delays_text(link.delays)}")
    return f"{link.source} ({', '.join(facts)})" if facts else str(link.source)


def _labelled(
    kind: str, numbers: Sequence[int], ports: Sequence[Port], usual: int
) -> list[tuple[str, Port]]:
    labels = [kind] if list(numbers) == [usual] else [f"{kind} {number}" for number in numbers]
    return list(zip(labels, ports, strict=True))


def _feedback(label: str, port: Port) -> str:
    role = port.role
    if role.feedback_mode == "closed":
        text = f"closed loop: the network feeds its own {label} back"
    elif role.feedback_input:
        text = f"open loop: input {role.feedback_input} takes the measured {label}"
    else:
        return ""
    steps = abs(role.feedback_delay)
    shift = f"{steps} step{'s' * (steps != 1)} {'ahead' if role.feedback_delay > 0 else 'behind'}"
    return f"{text}, which is {shift}" if steps else text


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


def _division(state: State) -> str:
    setting = state.settings["divide"]
    if setting.entry is None:
        return _setting(setting)
    shares = [setting.values[name] for name in setting.values.fields()]
    if not shares:
        return f"{setting.name or 'none'}: all samples train"
    if np.ndim(shares[0]):
        amounts = [str(len(indices)) for indices in shares]
    else:
        amounts = [f"{100 * share / (sum(shares) or 1):.3g}%" for share in shares]
    mode = "" if state.divide_mode == "sample" else f" by {state.divide_mode}"
    return "{}{}: {} train, {} validation, {} test".format(setting.name, mode, *amounts)
