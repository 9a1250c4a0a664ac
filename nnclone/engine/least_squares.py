"""The damped Gauss-Newton step.

For residuals r with Jacobian J, and with lambda = alpha + mu, the step solves

    (beta J'J + lambda I) dw = -beta J'r - alpha w.
"""

from collections.abc import Callable
from contextlib import nullcontext

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.blas import blas_threads_restored
from nnclone.engine.threads import WORTH_BLAS_THREADS

_SMALL_TRIANGLE = 72


class System:
    """The Gauss-Newton system at one point. `prepare` moves it; the other methods reuse it."""

    def __init__(self, size: int) -> None:
        from scipy.linalg import blas, lapack

        self.size = size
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
    """The n x n system. ``curvature(w)`` gives J'J, of which the upper triangle is enough."""

    def __init__(self, size: int, curvature: Callable[[Array], Array]) -> None:
        super().__init__(size)
        self._curvature = curvature

    def prepare(self, weights: Array, error_gradient: Array) -> None:
        self.weights, self._error_gradient = weights, error_gradient
        self.matrix = self._curvature(weights)

    def step(self, beta: float, alpha: float, mu: float) -> Array | None:
        right_side = self._error_gradient * -beta
        if alpha:
            right_side -= alpha * self.weights
        return self._solve(beta, alpha + mu, right_side)
