"""Changes to the wiring of a network: its numbers of inputs and layers, and its connections."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from nnclone.engine.topology import BIAS, Layer, Link, Source, SourceKind, Topology, in_order
from nnclone.functions.transfer import TRANSFERS
from nnclone.network.feedback import set_output
from nnclone.network.parts import LayerTraits
from nnclone.network.ports import Port
from nnclone.network.state import State

Connections = NDArray[np.bool_]


def sources_of(topology: Topology, kind: SourceKind) -> tuple[Source, ...]:
    """Return every source of one kind, connected or not."""
    if kind is SourceKind.BIAS:
        return (BIAS,)
    is_layer = kind is SourceKind.LAYER
    return _numbered(kind, len(topology.layers if is_layer else topology.input_sizes))


@cache  # searches over weights read net.IW thousands of times
def _numbered(kind: SourceKind, count: int) -> tuple[Source, ...]:
    return tuple(Source(kind, number) for number in range(1, count + 1))


def connections(topology: Topology, kind: SourceKind) -> Connections:
    """Return which sources of one kind feed which layer, as (layers, sources)."""
    sources = sources_of(topology, kind)
    connected = [[source in rows for source in sources] for rows in topology.rows]
    return np.array(connected, bool).reshape(len(topology.layers), len(sources))


def connect(state: State, kind: SourceKind, connected: Connections) -> None:
    """Set the `connections` of one kind. Those that stay keep their delays and weights."""
    topology, layers = state.topology, []
    for layer, row in zip(topology.layers, connected, strict=True):
        if kind is SourceKind.BIAS:
            layers.append(layer._replace(has_bias=bool(row[0])))
            continue
        present = {link.source: link for link in layer.links}
        others = [link for link in layer.links if link.source.kind is not kind]
        wanted = [source for source in sources_of(topology, kind) if row[source.number - 1]]
        links = [present.get(source, Link(source)) for source in wanted]
        layers.append(layer._replace(links=in_order(others + links)))
    state.rewire(Topology(topology.input_sizes, layers, topology.outputs))


def connect_outputs(state: State, numbers: Sequence[int]) -> None:
    """Let these layers give the outputs."""
    old = state.topology
    present = dict(zip(old.outputs, state.outputs, strict=True))
    ports = [present.get(n) or Port().with_size(old.layers[n - 1].size) for n in numbers]
    state.set_ports(state.inputs, ports, Topology(old.input_sizes, old.layers, numbers))


def _without_links_beyond(layers: Sequence[Layer], kind: SourceKind, count: int) -> list[Layer]:
    def stays(link: Link) -> bool:
        return link.source.kind is not kind or link.source.number <= count

    return [layer._replace(links=tuple(filter(stays, layer.links))) for layer in layers]


def set_input_count(state: State, count: int) -> None:
    """Drop the last inputs, or add some that have no size and feed nothing."""
    old = state.topology
    inputs = (state.inputs + (Port(),) * count)[:count]
    outputs = [
        port.with_role(feedback_mode="none", feedback_input=None)
        if (port.role.feedback_input or 0) > count
        else port
        for port in state.outputs
    ]
    layers = _without_links_beyond(old.layers, SourceKind.INPUT, count)
    sizes = [len(port.processed_ranges) for port in inputs]
    state.set_ports(inputs, outputs, Topology(sizes, layers, old.outputs))


def set_layer_count(state: State, count: int) -> None:
    """Drop the last layers, or add linear ones that have no size and no connections."""
    old, blank = state.topology, Layer(0, TRANSFERS["purelin"], (), has_bias=False)
    layers = (old.layers + (blank,) * count)[:count]
    outputs = [number for number in old.outputs if number <= count]
    topology = Topology(
        old.input_sizes, _without_links_beyond(layers, SourceKind.LAYER, count), outputs
    )
    new_traits = (LayerTraits(init_function="initwb"),) * count
    state.layer_traits = (state.layer_traits + new_traits)[:count]
    state.set_ports(state.inputs, state.outputs[: len(outputs)], topology)


def resize_layer(state: State, number: int, size: int) -> None:
    """Give a layer another number of neurons. Its output, if it has one, follows."""
    topology, outputs = state.topology, list(state.outputs)
    if size == topology.layers[number - 1].size:
        return
    if number in topology.outputs:
        position = topology.outputs.index(number)
        if outputs[position].steps and outputs[position].size:
            raise ValueError(
                f"The size of layer {number} follows the targets, because the scaling of its "
                "output is fitted to them. To change it, call net = configure(net, x, t) with the "
                "new targets."
            )
        if not outputs[position].steps:
            outputs[position] = outputs[position].with_size(size)
    state.set_layer_traits(number, dimensions=())
    state.set_ports(state.inputs, outputs, topology.with_layer(number, size=size))
    if number in topology.outputs:
        set_output(state, number, outputs[position])  # so that a feedback input follows too
