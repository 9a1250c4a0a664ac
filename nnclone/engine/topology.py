"""The wiring of a network as data, and the one place that states how its weights are packed.

The flat vector is in `getwb` order: layer by layer, the bias and then a matrix per link, each by
columns. A link with several delays has one block of columns per delay, the shortest first. A
layer's part is therefore one C-ordered matrix of shape (fan-in, neurons), whose first row is the
bias. Inputs and layers are numbered from 1, as in MATLAB.
"""

from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.functions.transfer import Transfer
from nnclone.functions.weighting import DOTPROD, NETSUM, NetInputFunction, WeightFunction


class SourceKind(IntEnum):
    """In the order in which a layer packs its weights."""

    BIAS = 0
    INPUT = 1
    LAYER = 2


class Source(NamedTuple):
    """What a weight multiplies: the constant 1 of a bias, an input, or a layer's output."""

    kind: SourceKind
    number: int

    @property
    def is_input(self) -> bool:
        return self.kind is SourceKind.INPUT

    @property
    def is_layer(self) -> bool:
        return self.kind is SourceKind.LAYER

    def __str__(self) -> str:
        return "the bias" if self == BIAS else f"{self.kind.name.lower()} {self.number}"


BIAS = Source(SourceKind.BIAS, 1)
Place = tuple[int, Source]  # the layer that a weight matrix or a bias belongs to, and its source


def from_input(number: int) -> Source:
    return Source(SourceKind.INPUT, number)


def from_layer(number: int) -> Source:
    return Source(SourceKind.LAYER, number)


class Link(NamedTuple):
    """A connection into a layer. It reads its source once for each delay."""

    source: Source
    delays: tuple[int, ...] = (0,)  # ascending
    function: WeightFunction = DOTPROD
    learns: bool = True


class Layer(NamedTuple):
    size: int
    transfer: Transfer
    links: tuple[Link, ...]  # in the order of their sources
    has_bias: bool = True
    net_input: NetInputFunction = NETSUM
    bias_learns: bool = True


class Topology:
    """Layers, and which of them give outputs. It is never changed: `with_...` makes a new one.

    Attributes
    ----------
    input_sizes
        The number of rows that each input has after its processing.
    outputs
        The numbers of the layers that give an output, ascending. By default the last layer does.
    rows, shapes, spans
        For each layer: the rows of its matrix that belong to each source, that matrix's shape,
        and its place in the flat vector.
    input_delay, layer_delay
        The longest delay on any input, and on any layer.
    """

    def __init__(
        self,
        input_sizes: Iterable[int],
        layers: Iterable[Layer],
        outputs: Iterable[int] | None = None,
    ) -> None:
        self.input_sizes, self.layers = tuple(input_sizes), tuple(layers)
        self.outputs = (len(self.layers),) if outputs is None else tuple(outputs)
        self.rows: list[dict[Source, slice]] = []
        self.shapes: list[tuple[int, int]] = []
        self.spans: list[slice] = []
        self.weight_count = self.input_delay = self.layer_delay = 0
        for layer in self.layers:
            self._pack(layer)

    def _pack(self, layer: Layer) -> None:
        fan_in = int(layer.has_bias)
        rows = {BIAS: slice(0, 1)} if layer.has_bias else {}
        for source, delays, _, _ in layer.links:
            width = self.size_of(source) * len(delays)
            rows[source] = slice(fan_in, fan_in + width)
            fan_in += width
            if delays[-1] and source.is_input:
                self.input_delay = max(self.input_delay, delays[-1])
            elif delays[-1]:
                self.layer_delay = max(self.layer_delay, delays[-1])
        self.rows.append(rows)
        self.shapes.append((fan_in, layer.size))
        self.spans.append(slice(self.weight_count, self.weight_count + fan_in * layer.size))
        self.weight_count += fan_in * layer.size

    def size_of(self, source: Source) -> int:
        if source.kind is SourceKind.LAYER:
            return self.layers[source.number - 1].size
        return self.input_sizes[source.number - 1] if source.kind is SourceKind.INPUT else 1

    def places(self) -> list[Place]:
        """Return every bias and weight matrix, in the order in which they are packed."""
        return [(layer, source) for layer, rows in enumerate(self.rows, 1) for source in rows]

    def link(self, layer: int, source: Source) -> Link:
        return next(link for link in self.layers[layer - 1].links if link.source == source)

    def learns(self, layer: int, source: Source) -> bool:
        if source == BIAS:
            return self.layers[layer - 1].bias_learns
        return self.link(layer, source).learns

    @cached_property
    def learning_positions(self) -> Indices:
        """The positions in the flat vector of the weights that training may change."""
        learning = np.zeros(self.weight_count)
        for place in self.places():
            self.part(learning, *place)[...] = self.learns(*place)
        return np.flatnonzero(learning)

    def matrices(self, weights: Array) -> list[Array]:
        """Return each layer's (fan-in, neurons) matrix as a view of the flat vector."""
        return [weights[s].reshape(shape) for s, shape in zip(self.spans, self.shapes, strict=True)]

    def part(self, weights: Array, layer: int, source: Source) -> Array:
        """Return a view of the (neurons, source size * delays) weights into a layer."""
        matrix = weights[self.spans[layer - 1]].reshape(self.shapes[layer - 1])
        return matrix[self.rows[layer - 1][source]].T

    def with_layer(self, layer: int, **changes: Any) -> "Topology":
        layers = list(self.layers)
        layers[layer - 1] = layers[layer - 1]._replace(**changes)
        return Topology(self.input_sizes, layers, self.outputs)

    def with_link(self, layer: int, link: Link) -> "Topology":
        """Return a topology that has this link, in place of any other from the same source."""
        others = [old for old in self.layers[layer - 1].links if old.source != link.source]
        return self.with_layer(layer, links=in_order([*others, link]))


def in_order(links: Iterable[Link]) -> tuple[Link, ...]:
    """Return links as a layer holds them: those from inputs first, each kind by its number."""
    return tuple(sorted(links, key=lambda link: link.source))
