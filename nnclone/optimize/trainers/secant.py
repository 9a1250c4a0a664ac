"""Quasi-Newton directions, from the last change s of the weights and y of the gradient."""

from typing import ClassVar

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.objective import Objective
from nnclone.optimize.line_trainer import LineParameters, LineTrainer
from nnclone.optimize.trainer import min_grad
from nnclone.parameters import NON_NEGATIVE, field


class _SecantParameters(LineParameters):
    searchFcn = LineParameters.fields()["searchFcn"]._replace(default="srchbac")


class _Secant(LineTrainer):
    """Gives the further series that MATLAB's `tr` has for these two trainers."""

    states: ClassVar[tuple[str, ...]] = ("dperf", "tol", "delta", "a")

    @property
    def dperf(self) -> float:
        """The slope along the next direction."""
        return float(self.gradient.dot(self.direction))

    @property
    def delta(self) -> float:
        return self.history.step

    @property
    def tol(self) -> float:
        return float(self.history.step / self.parameters.scale_tol)


class OneStepSecant(_Secant):
    """One-step secant (Battiti 1992): the BFGS update of the identity, with no matrix."""

    name = "trainoss"
    Parameters = _SecantParameters
    tol, delta = _Secant.delta, _Secant.tol  # MATLAB records each under the other's name

    def next_direction(self, s: Array, y: Array) -> Array | None:
        g, curvature = self.gradient, s.dot(y)
        if not curvature > 0:
            return None
        y_share = s.dot(g) / curvature
        s_share = y.dot(g) / curvature - (1 + y.dot(y) / curvature) * y_share
        direction: Array = s_share * s + y_share * y - g
        return direction


class Bfgs(_Secant):
    """BFGS quasi-Newton."""

    name = "trainbfg"
    states = (*_Secant.states, "resets")
    matrices_held = 1

    class Parameters(_SecantParameters):
        min_grad = min_grad(1e-6)
        batch_frag = field(0, NON_NEGATIVE, "changes no result")

    @classmethod
    def matrix_rows(cls, objective: Objective) -> int:
        return objective.weight_count

    def start(self) -> None:
        # The inverse Hessian H. BLAS keeps its upper triangle, in place only in column order.
        self.inverse = np.empty((len(self.weights),) * 2, order="F")
        super().start()

    def forget(self) -> None:
        self.inverse.fill(0.0)
        np.fill_diagonal(self.inverse, 1.0)

    def next_direction(self, s: Array, y: Array) -> Array:
        from scipy.linalg.blas import dsymv, dsyr2

        if (curvature := s.dot(y)) > 0:  # otherwise H would not stay positive definite
            # (I - sy'/c) H (I - ys'/c) + ss'/c is H + (su' + us')/c.
            hy = dsymv(1.0, self.inverse, y)
            u = (1 + y.dot(hy) / curvature) / 2 * s - hy
            dsyr2(1 / curvature, s, u, a=self.inverse, overwrite_a=True)
        direction: Array = dsymv(-1.0, self.inverse, self.gradient)
        return direction
