"""Bayesian regularisation (MacKay 1992; Foresee and Hagan 1997).

Levenberg-Marquardt on F = beta e'e + alpha w'w. After each step, the effective number of weights

    gamk = n - alpha trace(inv(beta J'J + alpha I))

sets alpha = gamk / (2 w'w) and beta = (N - gamk) / (2 e'e).
"""

import math
from typing import Any

from nnclone.optimize.trainers.levenberg import DampedParameters, LevenbergMarquardt


class BayesianRegularization(LevenbergMarquardt):
    """Bayesian regularisation."""

    name = "trainbr"
    states = ("mu", "gamk", "ssX")
    regularises = True

    class Parameters(DampedParameters):
        mu = DampedParameters.fields()["mu"]._replace(default=0.005)
        max_fail = DampedParameters.fields()["max_fail"]._replace(default=0)

    @classmethod
    def uses_validation(cls, parameters: Any) -> bool:
        return bool(0 < parameters.max_fail < math.inf)

    def start(self) -> None:
        super().start()
        self.gamk = float(len(self.weights))
        self._estimate_scales()

    def step(self) -> None:
        before = self.weights
        super().step()
        if self.weights is not before:
            # The next step starts from this same system, so it is built once per epoch.
            system = self.objective.least_squares(self.weights)
            gamk = system.effective_weights(self.beta, self.alpha)
            if gamk is not None and gamk > 0:
                self.gamk = gamk
            self._estimate_scales()

    def _estimate_scales(self) -> None:
        self.ssX = float(self.weights.dot(self.weights))
        self.alpha = self.gamk / (2 * self.ssX) if self.ssX else 1.0
        count = self.objective.error_count
        beta = (count - self.gamk) / (2 * self.squared_error) if self.squared_error else 0.0
        self.beta = beta if 0 < beta < math.inf else 1 / count
