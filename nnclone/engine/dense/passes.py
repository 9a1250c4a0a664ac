"""The forward and backward pass over one block of samples, in buffers that are made once.

Every source carries a row of ones on top, which folds the bias into the matrix product.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.dense.layout import Layout

# Numbers that a pass may touch per block and still stay in the cache.
_CACHE_NUMBERS = 160_000
_WORTH_MATMUL = 8000  # numbers in a product
FEWEST_SAMPLES = 256  # below this, reading the weights costs more than using them

Product = Callable[[Array, Array, Array], Array]


def block_width(layout: Layout) -> int:
    """Return how many samples make a cache-sized block."""
    return max(_CACHE_NUMBERS // (layout.inputs + 3 * sum(layout.sizes[1:])), FEWEST_SAMPLES)


def even_slices(total: int, count: int) -> list[slice]:
    """Cut `total` items into `count` runs whose lengths differ by at most 1."""
    return [slice(total * i // count, total * (i + 1) // count) for i in range(count)]


def padded(rows: int, width: int) -> Array:
    """Return a buffer for a source of this many rows, below its row of ones."""
    buffer = np.empty((rows + 1, width))
    buffer[0] = 1.0
    return buffer


def _product_for(inner: int, result: Array) -> Product:
    """Return the quicker way to multiply into `result`. `inner` is the length of each sum.

    `dot` costs less per call, but first fills its result with zeros.
    """
    is_large = inner > 1 and result.size > _WORTH_MATMUL
    return np.matmul if is_large else np.ndarray.dot


# A layer's sources; a buffer that joins them; a buffer for its scaled weights, and their factor;
# its transfer function. All but the first are None where the layer needs none.
_Step = tuple[
    tuple[int, ...], Array | None, Array | None, Any, Callable[[Array, Array], object] | None
]


class Forward:
    """Runs `width` samples through the layers, and keeps what the backward pass needs."""

    def __init__(self, layout: Layout, width: int) -> None:
        self.layout, self.width = layout, width
        # The input's place is filled by each run.
        self.sources = [np.empty(0), *(padded(layer.size, width) for layer in layout.layers)]
        self.outputs = [source[1:] for source in self.sources[1:]]
        self.net_inputs = [
            np.empty_like(a) if layer.transfer.needs_net_input else a
            for layer, a in zip(layout.layers, self.outputs, strict=True)
        ]
        self.inputs = self.sources[:-1]  # per layer, what its matrix multiplies
        self._steps = [self._step(index) for index in range(len(layout.layers))]
        fan_ins = (fan_in for fan_in, _ in layout.shapes)
        self._products = list(map(_product_for, fan_ins, self.net_inputs))

    def _step(self, index: int) -> _Step:
        layer, sources = self.layout.layers[index], self.layout.sources[index]
        (fan_in, neurons), transfer = self.layout.shapes[index], layer.transfer
        is_gathered = len(sources) > 1 or not layer.has_bias
        gathered = np.empty((fan_in, self.width)) if is_gathered else None
        # With more samples than inputs, scaling the weights is less work than scaling n.
        if transfer.scaled and self.width > fan_in:
            return sources, gathered, np.empty((fan_in, neurons)), *transfer.scaled
        return sources, gathered, None, None, None if transfer.is_identity else transfer.forward

    def _gather(self, index: int, gathered: Array) -> Array:
        first, *others = (self.sources[source] for source in self.layout.sources[index])
        top = first if self.layout.layers[index].has_bias else first[1:]
        return np.concatenate([top, *(other[1:] for other in others)], out=gathered)

    def run(self, matrices: list[Array], x: Array) -> Array:
        """Return the last layer's output for the padded input `x`. The next run overwrites it."""
        self.sources[0] = x
        for index, (sources, gathered, scaled, factor, transfer) in enumerate(self._steps):
            inputs = self.sources[sources[0]] if gathered is None else self._gather(index, gathered)
            matrix = matrices[index]
            if scaled is not None:
                matrix = np.multiply(matrix, factor, scaled)
            net_input = self._products[index](matrix.T, inputs, self.net_inputs[index])
            if transfer:
                transfer(net_input, self.outputs[index])
            self.inputs[index] = inputs
        return self.outputs[-1]


class Backward:
    """Carries `depth` derivatives per sample from the output back to each layer's net input.

    ``deltas[l]`` is (neurons, depth, samples). The gradient needs a depth of 1, and the
    Gauss-Newton system one per output.
    """

    def __init__(self, forward: Forward, matrices: list[Array], depth: int) -> None:
        layout, width = forward.layout, forward.width
        self.deltas = [np.empty((layer.size, depth, width)) for layer in layout.layers]
        self.flat = [delta.reshape(len(delta), depth * width) for delta in self.deltas]
        spare = np.empty((max(layout.sizes[1:]), 1, width))
        self._steps = []
        for index, layer in reversed(list(enumerate(layout.layers))):
            # For each later layer that reads this one: the weights between them, and its delta.
            feeds = [
                (matrix[rows[index + 1]], flat)
                for matrix, rows, flat in zip(matrices, layout.layer_rows, self.flat, strict=True)
                if index + 1 in rows
            ]
            n, a = forward.net_inputs[index][:, None], forward.outputs[index][:, None]
            arguments = (n, a, self.deltas[index], spare[: layer.size])
            flat = self.flat[index]
            product = _product_for(len(feeds[0][1]) if feeds else 0, flat)
            self._steps.append((flat, feeds, product, layer.transfer.backward, arguments))

    def run(self) -> None:
        """Fill `deltas`, whose last must hold the derivatives by the last layer's output."""
        for flat, feeds, product, through_transfer, arguments in self._steps:
            if feeds:
                matrix, later = feeds[0]
                product(matrix, later, flat)  # the first one overwrites the values of the last run
                for matrix, later in feeds[1:]:
                    flat += matrix.dot(later)
            through_transfer(*arguments)

    def slopes(self, layer: int) -> Array:
        """Return da/dn of an element-wise layer, in place of its delta."""
        flat, _, _, through_transfer, arguments = self._steps[-1 - layer]
        flat.fill(1.0)
        through_transfer(*arguments)
        return self.deltas[layer]
