"""Opening and closing the loop from an output back into the network.

In an open loop, an input carries the measured values of an output, and both have the same
processing. The weights from that input therefore fit the output layer's own, scaled, values, and
closing the loop only moves them to a link from that layer.

An output's `feedback_delay` says how many steps early it is: at step t it estimates the target of
step t + feedback_delay. A delay of d on the feedback input is thus a delay of d + feedback_delay on
the layer.
"""

from collections.abc import Callable, Sequence

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.topology import (
    BIAS,
    Link,
    Source,
    Topology,
    from_input,
    from_layer,
    in_order,
)
from nnclone.network.ports import Port
from nnclone.network.state import State

Move = Callable[[Link], Link]  # gives a link its new source and delays


def output_port(state: State, layer: int) -> Port:
    return state.outputs[state.topology.outputs.index(layer)]


def layers_in_mode(state: State, *modes: str) -> list[int]:
    """Return the numbers of the layers whose outputs have one of these feedback modes."""
    return [n for n in state.topology.outputs if output_port(state, n).role.feedback_mode in modes]


def set_output(state: State, layer: int, port: Port) -> None:
    """Replace an output. Its feedback input, if it has one, takes the same size and processing."""
    inputs, outputs = list(state.inputs), list(state.outputs)
    outputs[state.topology.outputs.index(layer)] = port
    if number := port.role.feedback_input:
        inputs[number - 1] = port.in_place_of(inputs[number - 1])
    state.set_ports(inputs, outputs)


def set_mode(state: State, layer: int, mode: str) -> None:
    """Give a layer's output the feedback mode 'none', 'open' or 'closed'."""
    port = output_port(state, layer)
    if mode == port.role.feedback_mode:
        return
    if mode == "open":
        _open(state, layer)
    elif mode == "closed" and port.role.feedback_input:
        _close(state, layer, port.role.feedback_input)
    else:
        set_output(state, layer, port.with_role(feedback_mode=mode, feedback_input=None))


def _delayed(link: Link, source: Source, steps: int) -> Link:
    delays = tuple(delay + steps for delay in link.delays)
    if delays[0] < 0:
        raise ValueError(
            f"The delays {list(link.delays)} on {link.source} cannot be {-steps} shorter, because "
            "a delay below 0 would read the future."
        )
    return link._replace(source=source, delays=delays)


def _open(state: State, layer: int) -> None:
    port, number = output_port(state, layer), len(state.inputs) + 1

    def move(link: Link) -> Link:
        is_feedback = link.source == from_layer(layer) and link.delays[0] > 0
        if is_feedback and port.role.feedback_mode == "closed":
            return _delayed(link, from_input(number), -port.role.feedback_delay)
        return link

    opened = port.with_role(feedback_mode="open", feedback_input=number)
    new_input = port.in_place_of(Port().with_role(name=port.role.name))
    outputs = [opened if old is port else old for old in state.outputs]
    _move_links(state, move, [*state.inputs, new_input], outputs)


def _close(state: State, layer: int, number: int) -> None:
    early = output_port(state, layer).role.feedback_delay

    def move(link: Link) -> Link:
        if link.source == from_input(number):
            return _delayed(link, from_layer(layer), early)
        if link.source.is_input and link.source.number > number:
            return link._replace(source=from_input(link.source.number - 1))
        return link

    def renumbered(port: Port) -> Port:
        fed = port.role.feedback_input or 0
        if fed == number:
            return port.with_role(feedback_mode="closed", feedback_input=None)
        return port.with_role(feedback_input=fed - 1) if fed > number else port

    inputs = state.inputs[: number - 1] + state.inputs[number:]
    _move_links(state, move, inputs, [renumbered(port) for port in state.outputs])


def shift_input_delays(state: State, steps: int) -> None:
    """Lengthen every input delay by so many steps. The outputs come that much later."""

    def move(link: Link) -> Link:
        return _delayed(link, link.source, steps) if link.source.is_input else link

    outputs = [p.with_role(feedback_delay=p.role.feedback_delay - steps) for p in state.outputs]
    _move_links(state, move, state.inputs, outputs)


def _move_links(state: State, move: Move, inputs: Sequence[Port], outputs: Sequence[Port]) -> None:
    """Move each link, with its weights and all that the network knows about it."""
    old, layers, destinations = state.topology, [], {}
    for number, layer in enumerate(old.layers, start=1):
        links = [move(link) for link in layer.links]
        if len({link.source for link in links}) < len(links):
            raise ValueError(
                f"Layer {number} reads an output both through its feedback input and from its "
                "layer, and one weight cannot hold both. Disconnect one of them first."
            )
        layers.append(layer._replace(links=in_order(links)))
        destinations[number, BIAS] = (number, BIAS)
        for before, after in zip(layer.links, links, strict=True):
            destinations[number, before.source] = (number, after.source)
    new = Topology([len(port.processed_ranges) for port in inputs], layers, old.outputs)

    def moved(weights: Array) -> Array:
        result = np.zeros(new.weight_count)
        for place in old.places():
            before, after = old.part(weights, *place), new.part(result, *destinations[place])
            if before.size:  # a port that is not configured has no weights yet
                after[...] = before
        return result

    weights, had_weights = moved(state.weights), state.has_weights
    initial = None if state.initial_weights is None else moved(state.initial_weights)
    traits = {destinations[place]: own for place, own in state.own_traits.items()}
    state.set_ports(inputs, outputs, new)
    state.weights, state.has_weights, state.initial_weights = weights, had_weights, initial
    state.own_traits = traits
