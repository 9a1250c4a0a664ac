"""J'J from products of pairs, at a cost that hardly grows with the number of outputs.

The notation is that of `curvature`: a_l is the input of layer l, and d_lk is the derivative of
output k by the net input of that layer. For one sample, row k of J holds the Kronecker product
a_l kron d_lk for each layer. The block of J'J for the layers l and m is therefore

    the sum over samples of (a_l a_m') kron (the sum over k of d_lk d_mk').

Each entry is a product of two inputs times a product of two derivatives. So we build one matrix
with a row for each pair of inputs, and one with a row for each pair of neurons. Both have a column
for each sample. The first times the transpose of the second holds every entry of the block, and
`Pairs.assemble` only moves the entries to their places.

This saves work in two ways. The sum over the outputs k is taken before the large product, whose
cost then does not depend on their number. And where l = m, the pair (i, j) equals the pair (j, i).
Half of the rows of each matrix are then enough, which leaves a quarter of the product.

The price is more calls to NumPy and more element-wise work, so `cheapest_form` compares estimates.
"""

from functools import cached_property, lru_cache
from itertools import combinations_with_replacement

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.engine.dense.curvature import ELEMENT_COST, Factors, Form, Rows
from nnclone.engine.dense.samples import Samples
from nnclone.engine.losses import SquaredLoss

_WORTH_PAIRS = 1e6  # multiply-adds; below this, the calls of `Pairs` alone cost more than `Rows`
_ASSEMBLY_CALL_COST = 30_000  # one call to NumPy in `Pairs.assemble`, in multiply-adds


def _pair_count(size: int) -> int:
    """Return how many products `Pairs._symmetric` makes from `size` rows."""
    return size * (size // 2 + 1)


@lru_cache(maxsize=16)
def _pair_positions(size: int) -> Indices:
    """Return where `Pairs._symmetric` puts the product of rows i and j, as a square matrix."""
    i, j = np.indices((size, size))
    ahead = (j - i) % size  # how far j comes after i on the circle
    # Row i is paired only with the half that follows it. Otherwise the pair is found under j.
    under_i, under_j = ahead * size + i, (size - ahead) * size + j
    positions: Indices = np.where(ahead <= size // 2, under_i, under_j)
    return positions


class Pairs(Form):
    """One product for each pair of layers. It is best for wide layers and many outputs."""

    def __init__(self, samples: Samples, loss: SquaredLoss) -> None:
        super().__init__(samples, loss)
        sizes = self.layout.sizes
        # In a separable problem, all output neurons have the same slope, so one stands for all.
        self.neurons = [sizes[1], 1] if self.separable else sizes[1:]
        self.layer_pairs = list(combinations_with_replacement(range(len(self.neurons)), 2))
        self._estimate_cost()

    def _estimate_cost(self) -> None:
        shapes = [self._product_shape(l, m) for l, m in self.layer_pairs]
        products = sum(left * right for left, right in shapes)
        # Each row of a factor is computed, and then packed for BLAS. A row on the right costs
        # more when it is a sum over several outputs.
        right_work = 2 * self.depth if self.depth > 1 else 1
        elements = sum(2 * left + (right_work + 1) * right for left, right in shapes)
        held = max(map(sum, shapes))
        self.estimate(products + ELEMENT_COST * elements, held, products, 12 * len(shapes))

        assembly_calls = sum(rows for rows, _ in self.layout.shapes) + 8 * len(shapes)
        assembly_elements = 3 * self.layout.weight_count**2
        self.cost += _ASSEMBLY_CALL_COST * assembly_calls + ELEMENT_COST * assembly_elements

    def _product_shape(self, l: int, m: int) -> tuple[int, int]:
        """Return the numbers of rows of the two factors for the layers l and m."""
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
        """Return the product of each pair of rows of v, which is (rows, depth, samples).

        Imagine the rows on a circle. If each is multiplied by itself and by the half that follows
        it, every pair occurs. Unlike a triangle of pairs, this is a rectangle, so NumPy computes it
        in one call. With an even number of rows, the opposite pairs occur twice.
        """
        size, half = len(v), len(v) // 2
        circle = self.scratch("circle", size + half, *v.shape[1:])
        np.concatenate([v, v[:half]], out=circle)
        # turned[shift, i] is circle[shift + i]. It is a view, so nothing is copied.
        strides = circle.strides[:1] + circle.strides
        turned = np.ndarray((half + 1, *v.shape), np.float64, circle, 0, strides)
        return self._products(name, circle[None, :size], turned)

    def factors(self, inputs: list[Array], deltas: list[Array]) -> Factors:
        for l, m in self.layer_pairs:
            a, d = inputs[l], deltas[l]
            if l != m:
                left = self._products("a", a[:, None, None], inputs[m][None, :, None])
                yield left, self._products("d", d[:, None], deltas[m][None])
            elif len(d) == 1:
                # With one neuron the block is a diag(d * d) a', so the inputs need no pairs.
                squares = self._symmetric("d", d)
                yield np.multiply(a, squares, self.scratch("a", *a.shape)), a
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
            # Only half of the pairs were computed. Look each one up, for the upper triangle only.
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
