"""J'J, summed over chunks of samples without ever storing the Jacobian J.

J has a row for each sample and output, and a column for each weight. Let a_l be the input of
layer l, with a 1 for the bias, and let d_lk be the derivative of output k by the net input of that
layer. By the chain rule, a row of J holds the Kronecker product a_l kron d_lk for each layer.

J'J is a sum over the rows of J, so a few samples can be handled at a time. `Rows` forms their rows
and multiplies them by their transpose. `pairs.Pairs` reaches the same sum in another order.

With one hidden layer and a linear output, the problem is *separable*: d_lk is a constant c_lk
times a slope that all outputs share. In the hidden layer, the constants are the output weights and
the slope is that of the transfer function. The samples are then summed once, and not once for each
output. The sum over k of c_lk c_mk' multiplies the finished block of the layers l and m.

The *depth* is the number of rows of J that are formed for a sample. It is the number of outputs,
or 1 in a separable problem. Only the upper triangle of the result is meaningful.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.blas import blas_threads_restored
from nnclone.engine.dense.passes import even_slices
from nnclone.engine.dense.samples import Samples, Workspace
from nnclone.engine.losses import Block, SquaredLoss
from nnclone.engine.scratch import Scratch
from nnclone.engine.threads import WORTH_BLAS_THREADS

# Costs, in multiply-adds of a large matrix product.
ELEMENT_COST = 6  # one element-wise product, or packing one number for BLAS
_CALL_COST = 25_000  # one call to NumPy
_CHUNK_NUMBERS = 500_000  # the most that one chunk's products should hold
_NARROWEST_CHUNK = 32
_LONG_ROW = 256  # NumPy copies shorter rows than its buffer before it broadcasts them

Factors = Iterator[tuple[Array, Array]]


def _add_by_scipy(total: Array, left: Array, right: Array, overwrite: bool) -> None:
    """Add ``left @ right.T`` in place. The transposes are in BLAS's order: nothing is copied."""
    from scipy.linalg.blas import dgemm, dsyrk

    into = {"beta": 0.0 if overwrite else 1.0, "c": total.T, "overwrite_c": True}
    with blas_threads_restored():
        if left is right:
            dsyrk(1.0, left.T, trans=1, lower=1, **into)
        else:
            dgemm(1.0, right.T, left.T, trans_a=1, **into)


def _is_separable(samples: Samples) -> bool:
    """Say whether d_lk is a constant times a slope. All samples need equal error weights."""
    layers, weights = samples.model.layout.layers, [block.weight for block in samples.blocks]
    first = weights[0]
    return (
        len(layers) == 2
        and layers[1].size > 1
        and layers[0].transfer.elementwise
        and layers[1].transfer.is_identity
        and (first is None or first.shape[1] == 1)
        and all(np.array_equal(first, weight) for weight in weights[1:])  # type: ignore[arg-type]
    )


class Form:
    """A way to build J'J. A subclass gives `factors`, `assemble` and its cost."""

    def __init__(self, samples: Samples, loss: SquaredLoss) -> None:
        self.samples, self.loss, self.layout = samples, loss, samples.model.layout
        self.separable = _is_separable(samples)
        self.depth = 1 if self.separable else len(loss.scale)
        self.cost, self.chunk = 0.0, 0
        self.scratch = Scratch()
        self._is_large = self.layout.weight_count >= WORTH_BLAS_THREADS
        # A large product uses the threads of BLAS. Otherwise each of our threads sums one part.
        self._parts = [samples.blocks] if self._is_large else samples.parts
        self._sums: list[list[Array]] = [[] for _ in self._parts]

    def estimate(self, per_sample: float, held: int, sums: int, calls: int) -> None:
        """Set the width of a chunk, and the cost of one `build`.

        A sample costs `per_sample` multiply-adds and needs memory for `held` numbers. A chunk makes
        `calls` calls to NumPy, and adds `sums` numbers to the totals.
        """
        self.chunk = max(_CHUNK_NUMBERS // max(held, 1), _NARROWEST_CHUNK)
        chunks = max(self.samples.size / self.chunk, len(self.samples.blocks))
        per_chunk = _CALL_COST * calls + 3 * ELEMENT_COST * sums
        self.cost = self.samples.size * per_sample + chunks * per_chunk

    def factors(self, inputs: list[Array], deltas: list[Array]) -> Factors:
        """Yield pairs of matrices with samples in columns, whose products are to be summed."""
        raise NotImplementedError

    def assemble(self, sums: list[Array]) -> Array:
        """Return J'J from the summed products."""
        raise NotImplementedError

    @cached_property
    def _output_constants(self) -> Array:
        return self.loss.residual_slopes(self.samples.blocks[0])[:, :, 0]

    def constants(self) -> list[Array]:
        """Return each layer's c_lk as (neurons, outputs), for a separable problem."""
        last = self._output_constants
        hidden_rows = self.layout.layer_rows[1][1]
        output_weights = self.samples.model.matrices[1][hidden_rows]
        return [output_weights.dot(last), last]

    def _deltas(self, workspace: Workspace, block: Block) -> list[Array]:
        """Return each layer's d_lk as (neurons, depth, samples), or the slopes if separable."""
        if not self.separable:
            return workspace.sensitivities(block, self.loss.residual_slopes(block))
        workspace.output(block)
        return [workspace.backward.slopes(0), block.x[:1, None]]  # a linear layer's slope is 1

    def _sum_part(self, part: int, blocks: Sequence[Block]) -> None:
        sums, is_first = self._sums[part], True
        for block in blocks:
            workspace, width = self.samples.model.workspace(part, block), block.x.shape[1]
            deltas, inputs = self._deltas(workspace, block), workspace.forward.inputs
            if width <= min(self.chunk, _LONG_ROW):
                self._add(sums, self.factors(inputs, deltas), is_first)
                is_first = False
                continue
            with np.errstate():  # which also restores the buffer size
                np.setbufsize(_LONG_ROW)
                for chunk in even_slices(width, math.ceil(width / self.chunk)):
                    chunk_inputs = [a[:, chunk] for a in inputs]
                    chunk_deltas = [d[:, :, chunk] for d in deltas]
                    self._add(sums, self.factors(chunk_inputs, chunk_deltas), is_first)
                    is_first = False

    def _add(self, sums: list[Array], factors: Factors, overwrite: bool) -> None:
        """Add each ``left @ right.T`` to its sum. The first chunk overwrites the old sums."""
        for index, (left, right) in enumerate(factors):
            if index == len(sums):
                sums.append(np.zeros((len(left), len(right))))
            if self._is_large:
                _add_by_scipy(sums[index], left, right, overwrite)
            elif overwrite:
                np.matmul(left, right.T, sums[index])
            else:
                sums[index] += np.matmul(left, right.T, self.scratch("sum", *sums[index].shape))

    def build(self, weights: Array) -> Array:
        """Return J'J at these weights. The next call overwrites it."""
        self.samples.model.load(weights)
        self.samples.model.team.map(self._sum_part, self._parts, self.cost)
        for other in self._sums[1:]:
            for total, part in zip(self._sums[0], other, strict=True):
                total += part
        return self.assemble(self._sums[0])


class Rows(Form):
    """One symmetric product of the rows of J: the fewest calls, and best for narrow layers."""

    def __init__(self, samples: Samples, loss: SquaredLoss) -> None:
        super().__init__(samples, loss)
        n, shapes = self.layout.weight_count, self.layout.shapes
        # The product is symmetric, so BLAS computes only half of it.
        per_row = n * (n / 2 + 5 * ELEMENT_COST)
        self.estimate(self.depth * per_row, self.depth * n, n * n, 4 + 3 * len(shapes))
        if self.separable:
            (first, hidden), (second, outputs) = shapes
            # A layer's weights are stored input by input, so its neurons repeat for each input.
            neurons = [*range(hidden)] * first + [*range(hidden, hidden + outputs)] * second
            self._neuron_of_weight = np.array(neurons, dtype=np.intp)

    def factors(self, inputs: list[Array], deltas: list[Array]) -> Factors:
        layout, width = self.layout, inputs[0].shape[1]
        rows = self.scratch("rows", layout.weight_count, self.depth * width)
        for a, d, span, shape in zip(inputs, deltas, layout.spans, layout.shapes, strict=True):
            np.multiply(a[:, None, None], d, rows[span].reshape(*shape, self.depth, width))
        yield rows, rows

    def assemble(self, sums: list[Array]) -> Array:
        matrix = sums[0]
        if self.separable:
            # Entry (i, j) still lacks the sum over the outputs of the two weights' constants.
            by_weight = np.concatenate(self.constants()).take(self._neuron_of_weight, axis=0)
            matrix *= by_weight.dot(by_weight.T.copy(), self.scratch("sum", *matrix.shape))
        return matrix
