"""Levenberg-Marquardt (Hagan and Menhaj 1994).

To lower F = beta e'e + alpha w'w, solve (beta J'J + (alpha + mu) I) dw = beta J'e - alpha w. A step
that lowers F is taken and mu falls; otherwise mu rises and the step is tried again. For mse,
beta = 1/N and alpha = 0.
"""

from typing import ClassVar

from nnclone.arrays import Array
from nnclone.optimize.trainer import Stop, Trainer, TrainParameters, min_grad
from nnclone.parameters import BOUND, POSITIVE, SHRINK, field, number

_LEAST_MU = 1e-20
_MOST_MU = 1e300  # ends the retries where mu_max is infinite


class DampedParameters(TrainParameters):
    min_grad = min_grad(1e-7)
    mu = field(0.001, POSITIVE, "the first damping")
    mu_dec = field(0.1, SHRINK, "multiplies mu after a step that lowered perf")
    mu_inc = field(10.0, number("above 1", lambda v: 1 < v < 1e300), "multiplies mu before a retry")
    mu_max = field(1e10, BOUND, "stop when mu reaches this")


class OldScriptParameters(TrainParameters):
    """No trainer has these, but old scripts set them."""

    mem_reduc = field(1, POSITIVE, "changes no result")


class LevenbergMarquardt(Trainer):
    """Levenberg-Marquardt."""

    name = "trainlm"
    Parameters: ClassVar[type[TrainParameters]] = DampedParameters
    states: ClassVar[tuple[str, ...]] = ("mu",)
    needs_squares = True

    def start(self) -> None:
        self.mu, self.mu_max = self.parameters.mu, min(self.parameters.mu_max, _MOST_MU)
        self.beta, self.alpha = self.objective.error_scale, self.objective.weight_scale
        self.squared_error = self.objective.loss(self.weights)

    def _cost(self, squared_error: float, weights: Array) -> float:
        return self.beta * squared_error + (self.alpha * weights.dot(weights) if self.alpha else 0)

    def step(self) -> None:
        system = self.objective.least_squares(self.weights)
        cost = self._cost(self.squared_error, self.weights)
        while self.mu <= self.mu_max:
            if (change := system.step(self.beta, self.alpha, self.mu)) is not None:
                trial = self.weights + change
                squared_error = self.objective.loss(trial)
                if self._cost(squared_error, trial) < cost:
                    self.mu = max(self.mu * self.parameters.mu_dec, _LEAST_MU)
                    self.squared_error = squared_error
                    self.move_to(trial)
                    return
            self.mu *= self.parameters.mu_inc

    def stop_reason(self) -> Stop | None:
        return Stop.MU if self.mu >= self.mu_max else None
