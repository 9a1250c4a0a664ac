"""Scaled conjugate gradient (Moller 1993).

The curvature along the direction p comes from a difference of gradients, and a damping term that
follows the quality of the quadratic model takes the place of a line search.
"""

import numpy as np

from nnclone.optimize.trainer import Trainer, TrainParameters, min_grad
from nnclone.parameters import POSITIVE, field

_MOST_DAMPING = 1e100  # steps are nil long before; this keeps the arithmetic finite
# A worse quality, as of an unstable loop, would raise the damping until no step changes a weight.
_DIVERGED = -1e12


class ScaledConjugateGradient(Trainer):
    """Scaled conjugate gradient."""

    name = "trainscg"

    class Parameters(TrainParameters):
        min_grad = min_grad(1e-6)
        sigma = field(5e-5, POSITIVE, "the distance over which curvature is measured")
        lambda_ = field(5e-7, POSITIVE, "the first damping")

    def start(self) -> None:
        self.direction = -self.gradient
        self.damping, self.damping_in_curvature = self.parameters["lambda"], 0.0
        self.curvature, self.succeeded, self.steps = np.float64(0), True, 0

    def step(self) -> None:
        p, gradient = self.direction, self.gradient
        length2, descent = p.dot(p), -p.dot(gradient)
        if not descent:  # p has vanished or lies along a contour
            return self.start()
        self._update_curvature(length2)
        trial = self.weights + descent / self.curvature * p
        perf, new = self.objective.value_and_gradient(trial)  # most trials succeed
        quality = 2 * self.curvature * ((self.perf - perf) / descent) / descent
        if not (np.isfinite(quality) and quality > _DIVERGED):
            quality = -1.0

        self.succeeded = bool(quality >= 0)
        if self.succeeded:
            self.weights, self.perf, self.gradient = trial, perf, new
            self.damping_in_curvature = 0.0
            if self.steps % len(p):
                self.direction = (new.dot(new) - new.dot(gradient)) / descent * p - new
            else:
                self.direction = -new
            if quality >= 0.75:
                self.damping /= 4
        else:
            self.damping_in_curvature = self.damping
        if quality < 0.25 and (length2 := self.direction.dot(self.direction)):
            self.damping = min(
                self.damping + self.curvature * (1 - quality) / length2, _MOST_DAMPING
            )
        self.steps += 1
        return None

    def _update_curvature(self, length2: float) -> None:
        """Set p'(H + damping I)p, raising the damping if that is not positive."""
        p = self.direction
        if self.succeeded:
            distance = self.parameters.sigma / np.sqrt(length2)
            _, nearby = self.objective.value_and_gradient(self.weights + distance * p)
            self.curvature = p.dot(nearby - self.gradient) / distance
        self.curvature += (self.damping - self.damping_in_curvature) * length2
        if self.curvature <= 0:
            self.damping_in_curvature = 2 * (self.damping - self.curvature / length2)
            self.curvature = self.damping * length2 - self.curvature
            self.damping = self.damping_in_curvature
