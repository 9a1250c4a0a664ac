"""Quasi-Newton directions, from the last change s of the weights and y of the gradient."""

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.objective import Objective
from nnclone.optimize.line_trainer import LineParameters, LineTrainer
from nnclone.optimize.trainer import min_grad
from nnclone.parameters import NON_NEGATIVE, field


class _SecantParameters(LineParameters):
    searchFcn = LineParameters.fields()["searchFcn"]._replace(default="srchbac")


class OneStepSecant(LineTrainer):
    """One-step secant."""

    name = "trainoss"
    Parameters = _SecantParameters

    def next_direction(self, change: Array, old_gradient: Array) -> Array:
        g, s, y = self.gradient, change, self.gradient - old_gradient
        curvature = s.dot(y)
        b = s.dot(g) / curvature
        a = y.dot(g) / curvature - (1 + y.dot(y) / curvature) * b
        direction: Array = a * s + b * y - g
        return direction


class Bfgs(LineTrainer):
    """BFGS quasi-Newton."""

    name = "trainbfg"

    class Parameters(_SecantParameters):
        min_grad = min_grad(1e-6)
        batch_frag = field(0, NON_NEGATIVE, "changes no result")

    @classmethod
    def matrix_rows(cls, objective: Objective) -> int:
        return objective.weight_count

    def restart(self) -> Array:
        self.inverse = np.eye(len(self.weights), order="F")
        return super().restart()

    def next_direction(self, change: Array, old_gradient: Array) -> Array:
        from scipy.linalg.blas import dsymv, dsyr2

        s, y = change, self.gradient - old_gradient
        if (curvature := s.dot(y)) > 0:
            hy = dsymv(1.0, self.inverse, y)
            u = (1 + y.dot(hy) / curvature) / 2 * s - hy
            dsyr2(1 / curvature, s, u, a=self.inverse, overwrite_a=True)
        direction: Array = dsymv(-1.0, self.inverse, self.gradient)
        return direction
