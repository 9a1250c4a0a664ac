"""The wiring of a network, and the one place that states how its weights are packed.

The flat vector is in `getwb` order: layer by layer, the bias and then a matrix per source, each
by columns. A layer's part is therefore one C-ordered matrix of shape (fan-in, neurons), whose
first row is the bias.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from nnclone.arrays import Array
from nnclone.functions.transfer import Transfer

INPUT = 0  # as a source; layer i, counted from 1, is source i
BIAS = -1


class Layer(NamedTuple):
    size: int
    transfer: Transfer
    sources: tuple[int, ...]  # ascending, and all before this layer
    has_bias: bool = True


class Topology:
    """Layers in the order in which they run. The last one gives the output. Never changed."""

    def __init__(self, inputs: int, layers: Iterable[Layer]) -> None:
        self.inputs = inputs
        self.layers = tuple(layers)
        self.sizes = [inputs, *(layer.size for layer in self.layers)]
        self.rows: list[dict[int, slice]] = []  # per layer: each source's rows in its matrix
        self.shapes: list[tuple[int, int]] = []
        self.spans: list[slice] = []
        self.weight_count = 0
        for layer in self.layers:
            fan_in = int(layer.has_bias)
            rows = {BIAS: slice(0, 1)} if layer.has_bias else {}
            for source in layer.sources:
                rows[source] = slice(fan_in, fan_in + self.sizes[source])
                fan_in += self.sizes[source]
            self.rows.append(rows)
            self.shapes.append((fan_in, layer.size))
            self.spans.append(slice(self.weight_count, self.weight_count + fan_in * layer.size))
            self.weight_count += fan_in * layer.size

    def matrices(self, weights: Array) -> list[Array]:
        """Return each layer's (fan-in, neurons) matrix as a view of the flat vector."""
        return [weights[s].reshape(shape) for s, shape in zip(self.spans, self.shapes, strict=True)]

    def part(self, weights: Array, layer: int, source: int) -> Array:
        """Return a view of the (neurons, source size) weights into `layer`, counted from 1."""
        matrix = weights[self.spans[layer - 1]].reshape(self.shapes[layer - 1])
        return matrix[self.rows[layer - 1][source]].T

    def with_layer(self, layer: int, **changes: Any) -> "Topology":
        """Return a topology in which `layer`, counted from 1, has these changes."""
        layers = list(self.layers)
        layers[layer - 1] = layers[layer - 1]._replace(**changes)
        return Topology(self.inputs, layers)
