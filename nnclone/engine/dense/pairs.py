"""J'J from products of pairs, at a cost that does not grow with the number of outputs.

Block (l, m) is the sum over samples of (a_l a_m') kron (sum over k of d_lk d_mk'), so the outputs
are summed before the large product. Where l = m both factors are symmetric, and half of each is
enough: a quarter of the work in all.
"""

from functools import cached_property, lru_cache
from itertools import combinations_with_replacement

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.engine.dense.curvature import ELEMENT_COST, Factors, Form, Rows
from nnclone.engine.dense.samples import Samples
from nnclone.engine.losses import SquaredLoss

_WORTH_PAIRS = 1e6  # multiply-adds; below this, the calls of `Pairs` alone cost more than `Rows`


def _pair_count(size: int) -> int:
    return size * (size // 2 + 1)


@lru_cache(maxsize=16)
def _pair_positions(size: int) -> Indices:
    """Return where `Pairs._symmetric` puts the product of rows i and j, as a square matrix."""
    i, j = np.indices((size, size))
    ahead = (j - i) % size
    positions: Indices = np.where(ahead <= size // 2, ahead * size + i, (size - ahead) * size + j)
    return positions


class Pairs(Form):
    def __init__(self, samples: Samples, loss: SquaredLoss) -> None:
        super().__init__(samples, loss)
        sizes = self.layout.sizes
        self.neurons = [sizes[1], 1] if self.separable else sizes[1:]
        self.layer_pairs = list(combinations_with_replacement(range(len(self.neurons)), 2))
        shapes = [self._product_shape(l, m) for l, m in self.layer_pairs]
        products = sum(a * d for a, d in shapes)
        elements = sum(2 * a + (2 * self.depth if self.depth > 1 else 1) * d + d for a, d in shapes)
        held = max(map(sum, shapes))
        self.estimate(products + ELEMENT_COST * elements, held, products, 12 * len(shapes))
        calls = sum(rows for rows, _ in self.layout.shapes) + 8 * len(shapes)
        self.cost += 30_000 * calls + 3 * ELEMENT_COST * self.layout.weight_count**2  # assembling

    def _product_shape(self, l: int, m: int) -> tuple[int, int]:
        inputs, neurons = self.layout.shapes[l][0], self.neurons[l]
        if l != m:
            return inputs * self.layout.shapes[m][0], neurons * self.neurons[m]
        return (inputs, inputs) if neurons == 1 else (_pair_count(inputs), _pair_count(neurons))

    def _products(self, name: str, u: Array, v: Array) -> Array:
        """Multiply two (rows, rows, depth, samples) arrays that broadcast, and sum the depth."""
        rows, columns = max(u.shape[0], v.shape[0]), max(u.shape[1], v.shape[1])
        out = self.scratch(name, rows, columns, u.shape[3])
        if u.shape[2] == 1:
            np.multiply(u[:, :, 0], v[:, :, 0], out)
        else:
            np.einsum("ijkq,ijkq->ijq", u, v, out=out)
        return out.reshape(rows * columns, -1)

    def _symmetric(self, name: str, v: Array) -> Array:
        """Multiply each row of v (rows, depth, samples) by the half that follow it round a circle.

        That meets every pair of rows in one call.
        """
        size, half = len(v), len(v) // 2
        circle = self.scratch("circle", size + half, *v.shape[1:])
        np.concatenate([v, v[:half]], out=circle)
        strides = circle.strides[:1] + circle.strides
        turned = np.ndarray((half + 1, *v.shape), np.float64, circle, 0, strides)
        return self._products(name, circle[None, :size], turned)

    def factors(self, inputs: list[Array], deltas: list[Array]) -> Factors:
        for l, m in self.layer_pairs:
            a, d = inputs[l], deltas[l]
            if l != m:
                left = self._products("a", a[:, None, None], inputs[m][None, :, None])
                yield left, self._products("d", d[:, None], deltas[m][None])
            elif len(d) == 1:  # one neuron leaves nothing to pair the inputs' pairs with
                yield np.multiply(a, self._symmetric("d", d), self.scratch("a", *a.shape)), a
            else:
                yield self._symmetric("a", a[:, None]), self._symmetric("d", d)

    @cached_property
    def _matrix(self) -> Array:
        return np.zeros((self.layout.weight_count,) * 2)

    def assemble(self, sums: list[Array]) -> Array:
        shapes, spans = self.layout.shapes, self.layout.spans
        constants = self.constants() if self.separable else None
        for (l, m), total in zip(self.layer_pairs, sums, strict=True):
            factor = constants[l].dot(constants[m].T) if constants else 1.0
            block = self._matrix[spans[l], spans[m]].reshape(shapes[l] + shapes[m])
            block = block.transpose(0, 2, 1, 3)  # [input of l, input of m, neuron, neuron]
            if l != m or self.neurons[l] == 1:
                by_inputs = total.reshape(*block.shape[:2], self.neurons[l], self.neurons[m])
                np.multiply(by_inputs, factor, block)
                continue
            neuron_pairs = _pair_positions(self.neurons[l])
            for row, input_pairs in enumerate(_pair_positions(len(block))):
                by_inputs = total.take(input_pairs[row:], axis=0).take(neuron_pairs, axis=1)
                np.multiply(by_inputs, factor, block[row, row:])
        return self._matrix


def cheapest_form(samples: Samples, loss: SquaredLoss) -> Form:
    """Return the form whose estimated cost is lower."""
    rows = Rows(samples, loss)
    if rows.cost < _WORTH_PAIRS or 0 in samples.model.layout.sizes:
        return rows
    return min(rows, Pairs(samples, loss), key=lambda form: form.cost)
