"""The chain rule within one time step, for some columns of a trace.

Derivatives are (neurons, depth, columns): `depth` quantities are followed at once. The gradient
follows one, the loss. A linearisation follows every row of a group's state.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.engine.general.forward import Trace
from nnclone.engine.general.plan import Group, Node
from nnclone.engine.topology import BIAS, Link, Source

Columns = slice | Indices

_SLOPE_NUMBERS = 200_000  # the most slopes of a weight function to hold at once


def pick(matrix: Array, columns: Columns) -> Array:
    return matrix[:, columns] if isinstance(columns, slice) else matrix.take(columns, axis=1)


def through_transfer(trace: Trace, node: Node, columns: Columns, d: Array) -> None:
    """Turn derivatives by a layer's output into those by its net input, in place."""
    transfer = node.layer.transfer
    if not transfer.is_identity:
        a = pick(trace.outputs[node.source], columns)[:, None]
        n = pick(trace.net_inputs[node.source], columns)[:, None] if transfer.needs_net_input else a
        transfer.backward(n, a, d, np.empty(a.shape))
    if trace.lost:
        np.copyto(d, 0.0, where=trace.lost[node.source][columns])


def by_term(trace: Trace, node: Node, source: Source, columns: Columns, d: Array) -> Array:
    """Return derivatives by one term of a layer, from those by its net input."""
    net_input = node.layer.net_input
    if net_input.is_sum:
        return d
    # With another net input function, such as a product, the slope depends on the other terms.
    others = []
    for other in trace.plan.topology.rows[node.number - 1]:
        if other != source:
            term = trace.terms[node.number, other]
            others.append((term if other == BIAS else pick(term, columns))[:, None])
    return d * net_input.slope(others)


def operands(trace: Trace, node: Node, link: Link, columns: Columns) -> tuple[Array, Array, Array]:
    """Return w, p and z of a link's weight function. A product's slopes never read z."""
    place = (node.number, link.source)
    p = pick(trace.taps[place], columns)
    z = p if link.function.is_product else pick(trace.terms[place], columns)
    return trace.weights.parts[place], p, z


def in_pieces(link: Link, w: Array, width: int) -> list[slice]:
    """Cut columns so that a weight function's slopes, one per weight and column, stay few."""
    at_once = width if link.function.is_product else _SLOPE_NUMBERS // max(w.size, 1)
    at_once = max(at_once, 1)
    return [slice(start, start + at_once) for start in range(0, width, at_once)]


def by_taps(trace: Trace, node: Node, link: Link, columns: Columns, d: Array) -> Array:
    """Return derivatives by a link's source, as (delays, source rows, depth, columns)."""
    d = by_term(trace, node, link.source, columns, d)
    w, p, z = operands(trace, node, link, columns)
    if link.function.is_product:
        taps = link.function.to_source(w, p, z, d)
    else:
        taps = np.empty((len(p), *d.shape[1:]))
        for piece in in_pieces(link, w, d.shape[2]):
            taps[..., piece] = link.function.to_source(w, p[:, piece], z[:, piece], d[..., piece])
    return taps.reshape(len(link.delays), len(p) // len(link.delays), *d.shape[1:])


class Coupling(NamedTuple):
    """How a group's state depends on some of its rows `delay` steps earlier."""

    delay: int
    rows: slice
    slopes: Array  # (those rows, the whole state, columns)


class Linearisation:
    """The derivatives of a group's state within one step, in `width` columns.

    `followed`, if given, is 0 in the columns whose derivatives are of no use, and 1 elsewhere.

    Attributes
    ----------
    deltas
        For each layer, the derivatives by its net input.
    couplings
        The derivatives by earlier states.
    """

    def __init__(
        self,
        trace: Trace,
        group: Group,
        columns: Columns,
        width: int,
        followed: Array | None = None,
    ) -> None:
        self._trace, self._columns = trace, columns
        self.deltas: dict[Source, Array] = {}
        self.couplings: list[Coupling] = []
        # Backpropagation starts from the derivative of the state by itself, which is the identity.
        identity = np.eye(group.state_size)[:, :, None]
        for source, rows in group.state.items():
            start = np.empty((rows.stop - rows.start, group.state_size, width))
            start[...] = identity[rows] if followed is None else identity[rows] * followed
            self.deltas[source] = start
        for node in reversed(group.nodes):
            d = self.deltas[node.source]
            through_transfer(trace, node, columns, d)
            for link in node.inner:
                taps = by_taps(trace, node, link, columns, d)
                # A delayed tap couples two time steps. A tap without delay continues this step.
                for delay, slopes in zip(link.delays, taps, strict=True):
                    if delay in group.delays:
                        self.couplings.append(Coupling(delay, group.state[link.source], slopes))
                    elif delay == 0 and link.source in self.deltas:
                        self.deltas[link.source] += slopes
                    elif delay == 0:
                        self.deltas[link.source] = slopes

    def by_weights(self, node: Node) -> Iterator[tuple[slice, Array, Array]]:
        """Yield the two factors of the derivatives by each bias and matrix of a layer that learns.

        They are (rows, neurons or 1, columns) and (neurons, state, columns). The slice is the place
        in the vector that trainers see.
        """
        trace, columns, d = self._trace, self._columns, self.deltas[node.source]
        if span := trace.plan.learning.get((node.number, BIAS)):
            yield span, np.ones((1, 1, d.shape[2])), by_term(trace, node, BIAS, columns, d)
        for link in (*node.outer, *node.inner):
            if span := trace.plan.learning.get((node.number, link.source)):
                slopes = link.function.by_weights(*operands(trace, node, link, columns))
                yield span, slopes, by_term(trace, node, link.source, columns, d)
