"""J'J, built block by block without ever storing the Jacobian J.

With a_l the input of layer l and d_lk the sensitivity of output k to that layer's net input, the
row of J for a sample and an output is a_l kron d_lk, layer after layer. There are two ways to J'J:

Rows
    Form those rows for a few samples and multiply them by their transpose. Few calls.
Pairs
    Block (l, m) is the sum over samples of (a_l a_m') kron (sum over k of d_lk d_mk'). Outputs
    are summed before the large product, so its cost does not grow with their number. Where l = m,
    both factors are symmetric and half of each is enough.

Only the upper triangle of the result is meaningful.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.engine.losses import Block, SquaredLoss
from nnclone.engine.passes import even_slices
from nnclone.engine.samples import Samples, Workspace

# Costs, in multiply-adds of a large matrix product.
_ELEMENT_COST = 10  # one element-wise product
_CALL_COST = 40_000  # one call to NumPy
_CHUNK_NUMBERS = 2_000_000  # the most that one chunk's products should hold
_NARROWEST_CHUNK = 32

Terms = tuple[list[Array], list[Array]]  # each layer's input and sensitivities, for one chunk


class _Scratch:
    """One thread's reusable memory, by name."""

    def __init__(self) -> None:
        self._memory: dict[str, Array] = {}

    def __call__(self, name: str, *shape: int) -> Array:
        size = math.prod(shape)
        if name not in self._memory or self._memory[name].size < size:
            self._memory[name] = np.empty(size)
        return self._memory[name][:size].reshape(shape)


class _Form:
    """A way to build J'J as a sum over chunks of samples."""

    def __init__(self, samples: Samples, loss: SquaredLoss) -> None:
        self.samples, self.loss = samples, loss
        self.topology = samples.model.topology
        self.outputs = len(loss.scale)
        self.cost, self.chunk = 0.0, 0
        self._scratch: dict[int, _Scratch] = {}

    def _estimate(self, products: float, elements: float, held: int, sums: int, calls: int) -> None:
        """Set the chunk width and the cost, from the work per sample and per chunk."""
        self.chunk = max(_CHUNK_NUMBERS // max(held, 1), _NARROWEST_CHUNK)
        chunks = max(self.samples.size / self.chunk, len(self.samples.blocks))
        self.cost = self.samples.size * (products + _ELEMENT_COST * elements)
        self.cost += chunks * (_CALL_COST * calls + 2 * _ELEMENT_COST * sums)

    def _sensitivities(self, workspace: Workspace, block: Block) -> list[Array]:
        return workspace.sensitivities(block, self.loss.residual_slopes(block))

    def _factors(self, terms: Terms, scratch: _Scratch) -> Iterator[tuple[Array, Array]]:
        """Yield pairs of matrices with samples in columns, whose products are to be summed."""
        raise NotImplementedError

    def _assemble(self, sums: list[Array]) -> Array:
        raise NotImplementedError

    def _sum_part(self, thread: int, blocks: Sequence[Block]) -> list[Array]:
        scratch = self._scratch.setdefault(thread, _Scratch())
        sums: list[Array] = []
        for block in blocks:
            workspace = self.samples.model.workspace(thread, block)
            deltas, inputs = self._sensitivities(workspace, block), workspace.forward.inputs
            width = block.x.shape[1]
            for chunk in even_slices(width, -(-width // self.chunk)):
                terms = [a[:, chunk] for a in inputs], [d[:, :, chunk] for d in deltas]
                for index, (left, right) in enumerate(self._factors(terms, scratch)):
                    if index == len(sums):
                        sums.append(left @ right.T)
                    else:
                        sums[index] += np.matmul(left, right.T, scratch("sum", *sums[index].shape))
        return sums

    def build(self) -> Array:
        """Return J'J at the model's weights."""
        sums, *others = self.samples.model.team.map(self._sum_part, self.samples.parts, self.cost)
        for other in others:
            for total, part in zip(sums, other, strict=True):
                total += part
        return self._assemble(sums)


class Rows(_Form):
    def __init__(self, samples: Samples, loss: SquaredLoss) -> None:
        super().__init__(samples, loss)
        n, layers = self.topology.weight_count, len(self.topology.layers)
        held = n * self.outputs
        self._estimate(0.6 * n * held, held, held, n * n, 4 + 3 * layers)

    def _factors(self, terms: Terms, scratch: _Scratch) -> Iterator[tuple[Array, Array]]:
        rows = scratch("rows", self.topology.weight_count, self.outputs * terms[0][0].shape[1])
        for a, d, span in zip(*terms, self.topology.spans, strict=True):
            np.multiply(a[:, None, None], d, rows[span].reshape(len(a), *d.shape))
        yield rows, rows

    def _assemble(self, sums: list[Array]) -> Array:
        return sums[0]


def _pair_count(size: int) -> int:
    return size * (size // 2 + 1)


def _pair_positions(size: int) -> Indices:
    """Return where `_pair_products` puts the product of rows i and j, as a square matrix."""
    i, j = np.indices((size, size))
    ahead = (j - i) % size
    positions: Indices = np.where(ahead <= size // 2, ahead * size + i, (size - ahead) * size + j)
    return positions


def _pair_products(v: Array, scratch: _Scratch, name: str) -> Array:
    """Multiply each row of v (rows, depth, samples) by the half that follow it round a circle.

    That meets every pair of rows in one call. The depth is summed.
    """
    size, turns = len(v), len(v) // 2 + 1
    circle = np.concatenate(
        [v, v[: turns - 1]], out=scratch("circle", size + turns - 1, *v.shape[1:])
    )
    turned = np.ndarray((turns, *v.shape), float, circle, 0, circle.strides[:1] + circle.strides)
    return _products(circle[None, :size], turned, scratch, name)


def _products(u: Array, v: Array, scratch: _Scratch, name: str) -> Array:
    """Multiply two (rows, rows, depth, samples) arrays that broadcast, and sum the depth."""
    rows, columns = max(u.shape[0], v.shape[0]), max(u.shape[1], v.shape[1])
    out = scratch(name, rows, columns, u.shape[3])
    if u.shape[2] == 1:
        np.multiply(u[:, :, 0], v[:, :, 0], out)
    else:
        np.einsum("ijkq,ijkq->ijq", u, v, out=out)
    return out.reshape(rows * columns, -1)


class Pairs(_Form):
    """With one hidden layer and a linear output, d_lk is a constant times that layer's slopes.

    The sum over k then leaves the sum over samples, and multiplies the finished block.
    """

    def __init__(self, samples: Samples, loss: SquaredLoss) -> None:
        super().__init__(samples, loss)
        layers, weight = self.topology.layers, samples.blocks[0].weight
        self.separable = (
            len(layers) == 2
            and layers[0].transfer.elementwise
            and layers[1].transfer.name == "purelin"
            and all(b.weight is None or b.weight.shape[1] == 1 for b in samples.blocks)
            and all(np.array_equal(block.weight, weight) for block in samples.blocks[1:])  # type: ignore[arg-type]
        )
        self.layer_pairs = list(combinations_with_replacement(range(len(layers)), 2))
        self.neurons = [layers[0].size, 1] if self.separable else self.topology.sizes[1:]
        fan_in, depth = (
            [rows for rows, _ in self.topology.shapes],
            1 if self.separable else self.outputs,
        )
        sizes = [
            (_pair_count(fan_in[l]), _pair_count(self.neurons[l]))
            if l == m
            else (fan_in[l] * fan_in[m], self.neurons[l] * self.neurons[m])
            for l, m in self.layer_pairs
        ]
        products = sum(a * d for a, d in sizes)
        elements = sum(2 * a + (1 + depth) * d for a, d in sizes)
        self._estimate(products, elements, max(map(sum, sizes)), products, 20 * len(sizes))
        self._matrix: Array | None = None
        self._positions: dict[int, Indices] = {}

    def _sensitivities(self, workspace: Workspace, block: Block) -> list[Array]:
        if not self.separable:
            return super()._sensitivities(workspace, block)
        workspace.output(block)
        slopes = workspace.backward.slopes(0)
        return [slopes, np.ones((1, 1, slopes.shape[2]))]

    def _factors(self, terms: Terms, scratch: _Scratch) -> Iterator[tuple[Array, Array]]:
        a, d = terms
        for l, m in self.layer_pairs:
            if l == m:
                yield (
                    _pair_products(a[l][:, None], scratch, "a"),
                    _pair_products(d[l], scratch, "d"),
                )
            else:
                inputs = _products(a[l][:, None, None], a[m][None, :, None], scratch, "a")
                yield inputs, _products(d[l][:, None], d[m][None], scratch, "d")

    def _constants(self) -> list[Array]:
        """Return each layer's constant factor of d_lk, as (neurons, outputs)."""
        last = self.loss.residual_slopes(self.samples.blocks[0])[:, :, 0]
        return [self.samples.model.matrices[1][self.topology.rows[1][1]] @ last, last]

    def _positions_for(self, size: int) -> Indices:
        if size not in self._positions:
            self._positions[size] = _pair_positions(size)
        return self._positions[size]

    def _assemble(self, sums: list[Array]) -> Array:
        shapes, spans = self.topology.shapes, self.topology.spans
        if self._matrix is None:
            self._matrix = np.zeros((self.topology.weight_count,) * 2)
        constants = self._constants() if self.separable else None
        for (l, m), total in zip(self.layer_pairs, sums, strict=True):
            if l == m:
                total = total.take(self._positions_for(self.neurons[l]), axis=1)
            else:
                total = total.reshape(-1, self.neurons[l], self.neurons[m])
            if constants:
                total = total * (constants[l] @ constants[m].T)
            block = self._matrix[spans[l], spans[m]].reshape(shapes[l] + shapes[m])
            block = block.transpose(0, 2, 1, 3)  # [input of l, input of m, neuron, neuron]
            if l == m:
                for row, positions in enumerate(self._positions_for(len(block))):
                    block[row, row:] = total[positions[row:]]
            else:
                block[...] = total.reshape(block.shape)
        return self._matrix


def cheapest_form(samples: Samples, loss: SquaredLoss) -> Rows | Pairs:
    """Return the form whose estimated cost is lower."""
    rows, pairs = Rows(samples, loss), Pairs(samples, loss)
    return rows if rows.cost <= pairs.cost or 0 in samples.model.topology.sizes else pairs
