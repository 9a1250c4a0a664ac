"""The damped Gauss-Newton step, from the smaller of two systems that give the same answer.

For residuals r with Jacobian J, and with lambda = alpha + mu, the step solves

    (beta J'J + lambda I) dw = -beta J'r - alpha w.

With more weights than residuals, dw = J'v - (alpha / lambda) w, where

    (beta JJ' + lambda I) v = beta ((alpha / lambda) J w - r),

and JJ' is the sum over layers of (d_l' d_l) * (a_l' a_l), element by element.
"""

from contextlib import nullcontext
from functools import cached_property

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.losses import SquaredLoss
from nnclone.engine.pairs import cheapest_form
from nnclone.engine.samples import Samples
from nnclone.engine.threads import WORTH_BLAS_THREADS, blas_threads_restored

_SMALL_TRIANGLE = 72


class System:
    """The Gauss-Newton system at one point. `prepare` moves it; the other methods reuse it."""

    def __init__(self, samples: Samples, loss: SquaredLoss, size: int) -> None:
        from scipy.linalg import blas, lapack

        self.samples, self.loss, self.size = samples, loss, size
        self._blas, self._lapack = blas, lapack
        self._threads = blas_threads_restored if size >= WORTH_BLAS_THREADS else nullcontext
        self._work = np.empty((size, size))
        self._diagonal = self._work.ravel()[:: size + 1]
        self.matrix = self.weights = np.empty(0)

    def prepare(self, weights: Array, error_gradient: Array) -> None:
        """Linearise at `weights`, where J'r is `error_gradient`."""
        raise NotImplementedError

    def step(self, beta: float, alpha: float, mu: float) -> Array | None:
        """Return dw, or None if rounding leaves the matrix short of positive definite."""
        raise NotImplementedError

    def _factor(self, beta: float, ridge: float) -> Array | None:
        np.multiply(self.matrix, beta, self._work)
        self._diagonal += ridge
        with self._threads():  # the transpose is in LAPACK's order, so nothing is copied
            factor, failed = self._lapack.dpotrf(self._work.T, lower=1, clean=0, overwrite_a=1)
        return None if failed else factor

    def _solve(self, beta: float, ridge: float, right_side: Array) -> Array | None:
        factor = self._factor(beta, ridge)
        if factor is None:
            return None
        halfway = self._blas.dtrsv(factor, right_side, lower=1)  # twice this is faster than dpotrs
        solution: Array = self._blas.dtrsv(factor, halfway, lower=1, trans=1, overwrite_x=1)
        return solution

    def effective_weights(self, beta: float, alpha: float) -> float | None:
        """Return n - alpha * trace(inv(beta J'J + alpha I)), or None if that is singular.

        J'J and JJ' share their non-zero eigenvalues, so either matrix gives it.
        """
        factor = self._factor(beta, alpha)
        if factor is None:
            return None
        with self._threads():
            self._invert(factor)
        norm = self._lapack.dlantr("F", factor, uplo="L")
        return float(self.size - alpha * norm * norm)

    def _invert(self, lower: Array) -> None:
        """Invert a lower triangle in place. By halves it is up to twice as fast as dtrtri alone."""
        if len(lower) <= _SMALL_TRIANGLE:
            lower[...] = self._lapack.dtrtri(lower, lower=1)[0]
            return
        half = len(lower) // 2
        first, second, corner = lower[:half, :half], lower[half:, half:], lower[half:, :half]
        self._invert(first)
        self._invert(second)
        product = self._blas.dtrmm(1.0, first, corner, side=1, lower=1)
        corner[...] = self._blas.dtrmm(-1.0, second, product, lower=1, overwrite_b=1)


class WeightSpace(System):
    """The n x n system, for at least as many residuals as weights."""

    def __init__(self, samples: Samples, loss: SquaredLoss) -> None:
        super().__init__(samples, loss, samples.model.topology.weight_count)
        self._form = cheapest_form(samples, loss)

    def prepare(self, weights: Array, error_gradient: Array) -> None:
        self.samples.model.load(weights)
        self.weights, self._error_gradient = weights, error_gradient
        self.matrix = self._form.build()

    def step(self, beta: float, alpha: float, mu: float) -> Array | None:
        right_side = self._error_gradient * -beta
        if alpha:
            right_side -= alpha * self.weights
        return self._solve(beta, alpha + mu, right_side)


class ErrorSpace(System):
    """The N x N system, for more weights than residuals. The samples are one block."""

    def __init__(self, samples: Samples, loss: SquaredLoss) -> None:
        (self._block,) = samples.blocks
        super().__init__(samples, loss, self._block.target.size)
        self._workspace = samples.model.workspace(0, self._block)
        self.matrix = np.empty_like(self._work)

    def prepare(self, weights: Array, error_gradient: Array) -> None:
        block, workspace = self._block, self._workspace
        self.samples.model.load(weights)
        self.weights = weights
        self._deltas = workspace.sensitivities(block, self.loss.residual_slopes(block))
        self._residuals = self.loss.residuals(block, workspace.output(block)).ravel()
        # Trial steps overwrite the forward pass, but never the data.
        self._inputs = [a if a is block.x else a.copy() for a in workspace.forward.inputs]
        self._jacobian_times_weights: Array | None = None
        for layer, (a, delta) in enumerate(zip(self._inputs, self._deltas, strict=True)):
            flat = delta.reshape(len(delta), self.size)
            term = np.matmul(flat.T, flat, self._work if layer else self.matrix)
            term.reshape(block.target.shape * 2)[...] *= self._gram(a)[:, None]
            if layer:
                self.matrix += term

    @cached_property
    def _input_gram(self) -> Array:
        return self._block.x.T @ self._block.x

    def _gram(self, a: Array) -> Array:
        return self._input_gram if a is self._block.x else a.T @ a

    def _moved_by_weights(self) -> Array:
        """Return J w."""
        if self._jacobian_times_weights is None:
            matrices = self.samples.model.topology.matrices(self.weights)
            layers = zip(matrices, self._inputs, self._deltas, strict=True)
            moves = [np.einsum("skq,sq->kq", delta, matrix.T @ a) for matrix, a, delta in layers]
            self._jacobian_times_weights = np.sum(moves, axis=0).ravel()
        return self._jacobian_times_weights

    def step(self, beta: float, alpha: float, mu: float) -> Array | None:
        decay = alpha / (alpha + mu)
        pull = decay * self._moved_by_weights() - self._residuals if alpha else -self._residuals
        v = self._solve(beta, alpha + mu, beta * pull)
        if v is None:
            return None
        v = v.reshape(self._block.target.shape)
        step = np.empty_like(self.weights)
        matrices = self.samples.model.topology.matrices(step)
        for matrix, a, delta in zip(matrices, self._inputs, self._deltas, strict=True):
            a.dot(np.einsum("skq,kq->sq", delta, v).T, matrix)
        return step - decay * self.weights if alpha else step
