"""Gradient descent: d <- mc d - (1 - mc) lr g, then w <- w + d, starting from d = -lr g."""

from typing import ClassVar

from nnclone.arrays import Array
from nnclone.optimize.trainer import Trainer, TrainParameters
from nnclone.parameters import AT_LEAST_ONE, FRACTION, POSITIVE, SHRINK, field


class _Rate(TrainParameters):
    lr = field(0.01, POSITIVE, "learning rate")


class _Momentum(_Rate):
    mc = field(0.9, FRACTION, "momentum")


class _Adaptive(_Rate):
    lr_inc = field(1.05, AT_LEAST_ONE, "multiplies lr after a step that lowered perf")
    lr_dec = field(0.7, SHRINK, "multiplies lr after a step that was rejected")
    max_perf_inc = field(1.04, AT_LEAST_ONE, "a step that multiplies perf by more is rejected")


class _AdaptiveMomentum(_Adaptive):
    mc = _Momentum.fields()["mc"]


class Descent(Trainer):
    """Gradient descent."""

    name = "traingd"
    Parameters: ClassVar[type[TrainParameters]] = _Rate

    def start(self) -> None:
        self.lr = self.parameters.lr
        self.mc = self.parameters.mc if "mc" in self.Parameters.fields() else 0.0
        self.change: Array = -self.lr * self.gradient

    def step(self) -> None:
        self.change *= self.mc
        self.change -= (1 - self.mc) * self.lr * self.gradient
        self.move_to(self.weights + self.change)


class Momentum(Descent):
    """Gradient descent with momentum."""

    name = "traingdm"
    Parameters = _Momentum


class AdaptiveDescent(Descent):
    """Gradient descent with an adaptive learning rate."""

    name = "traingda"
    Parameters: ClassVar[type[TrainParameters]] = _Adaptive
    states = ("lr",)

    def step(self) -> None:
        p, weights, perf, gradient = self.parameters, self.weights, self.perf, self.gradient
        super().step()
        if not self.perf <= p.max_perf_inc * perf:  # NaN is dropped too
            self.weights, self.perf, self.gradient = weights, perf, gradient
            self.lr *= p.lr_dec
            self.change = -self.lr * gradient
        elif self.perf < perf:
            self.lr *= p.lr_inc


class AdaptiveMomentum(AdaptiveDescent):
    """Gradient descent with momentum and an adaptive learning rate."""

    name = "traingdx"
    Parameters = _AdaptiveMomentum
