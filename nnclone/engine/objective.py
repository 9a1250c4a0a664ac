"""Performance as a function of the weights: all that a trainer sees of a network and its data."""

import math
from typing import Generic, Protocol, TypeVar

from nnclone.arrays import Array
from nnclone.engine.least_squares import System
from nnclone.engine.losses import GeneralLoss, Loss, OutputMap, SquaredLoss
from nnclone.engine.problem import Problem, Subset, Subsets
from nnclone.engine.threads import Team


class Objective(Protocol):
    """perf = error_scale * (summed training loss) + weight_scale * w'w, in units of `unit`.

    The vector w holds the weights that learn. Vectors are known by identity: never change one that
    was passed in.
    """

    problem: Problem
    team: Team  # the threads to work with; one, unless it has been entered
    weight_count: int
    unit: float
    validates: bool  # there is a validation set
    error_count: int  # of the known training targets
    error_scale: float
    weight_scale: float

    @property
    def system_size(self) -> int:
        """The side of the matrix that `least_squares` holds."""

    def train_on(self, subset: Subset) -> bool:
        """Make these targets the training set, unless nothing about them is known."""

    def loss(self, weights: Array) -> float:
        """Return the summed training loss: for squared errors, e'e."""

    def value(self, weights: Array) -> float:
        """Return the training performance."""

    def value_and_gradient(self, weights: Array) -> tuple[float, Array]:
        """Return the training performance, and its gradient as a new array."""

    def held_out(self, weights: Array) -> tuple[float, float]:
        """Return the validation and test performance; NaN for a set that is empty."""

    def least_squares(self, weights: Array) -> System:
        """Return the Gauss-Newton system at `weights`. It holds until the next such call."""


class LossSum(Protocol):
    """One set of targets, of which `count` are known."""

    count: int

    def loss(self, weights: Array) -> float:
        """Return the summed loss."""

    def loss_and_gradient(self, weights: Array) -> tuple[float, Array]:
        """Return it with its gradient over the loss's `slope_factor`, until the next call."""


Sum = TypeVar("Sum", bound=LossSum)


def loss_of(problem: Problem) -> Loss:
    """Return the loss of a problem. Its targets must be multiplied by `Problem.error_factors`."""
    output_map, factors = problem.output_map, problem.error_factors()
    if factors is not None:
        scale, offset, mix = output_map
        output_map = OutputMap(scale * factors, offset * factors, mix)
    if problem.performance.degree == 2:
        return SquaredLoss(output_map)
    return GeneralLoss(output_map, problem.performance)


class SummedObjective(Generic[Sum]):
    """What the engines share: the way from the summed losses of three sets to an `Objective`.

    A subclass gives `team`, `_gather` and `_new_system`.
    """

    team: Team

    def __init__(self, problem: Problem, subsets: Subsets, loss: Loss, weight_count: int) -> None:
        self.problem, self._loss, self.weight_count = problem, loss, weight_count
        self.unit = problem.error_unit**problem.performance.degree
        self.weight_scale = problem.weight_share / max(weight_count, 1) / self.unit
        self._validation = self._gather(subsets[1], is_training=False)
        self._test = self._gather(subsets[2], is_training=False)
        self.validates = self._validation is not None
        if not self.train_on(subsets[0]):
            raise ValueError(
                "Every training sample has NaN in its inputs, or in all its targets. To fill in "
                "unknown inputs, add 'fixunknowns' to net.input.processFcns."
            )

    def _gather(self, subset: Subset, is_training: bool) -> Sum | None:
        """Return the sum over these targets, or None if none of them is known."""
        raise NotImplementedError

    def _new_system(self, loss: SquaredLoss) -> System:
        raise NotImplementedError

    @property
    def system_size(self) -> int:
        return self.weight_count

    def train_on(self, subset: Subset) -> bool:
        if (training := self._gather(subset, is_training=True)) is None:
            return False
        self._training, self.error_count = training, training.count
        self.error_scale = self._error_scale(training)
        self._gradient_scale = self.error_scale * self._loss.slope_factor
        self._gradient_point: Array | None = None
        self._system: System | None = None
        return True

    def _error_scale(self, targets: Sum) -> float:
        share = 1.0 - self.problem.weight_share
        return share / targets.count if self.problem.performance.mean else share

    def _penalty(self, weights: Array) -> float:
        return self.weight_scale * weights.dot(weights) if self.weight_scale else 0.0

    def loss(self, weights: Array) -> float:
        return self._training.loss(weights)

    def value(self, weights: Array) -> float:
        return self.error_scale * self._training.loss(weights) + self._penalty(weights)

    def value_and_gradient(self, weights: Array) -> tuple[float, Array]:
        loss, self._error_gradient = self._training.loss_and_gradient(weights)
        self._gradient_point = weights
        gradient = self._error_gradient * self._gradient_scale
        if self.weight_scale:
            gradient += 2 * self.weight_scale * weights
        return self.error_scale * loss + self._penalty(weights), gradient

    def held_out(self, weights: Array) -> tuple[float, float]:
        if self._validation is self._test:  # there is neither
            return math.nan, math.nan
        return self._measure(self._validation, weights), self._measure(self._test, weights)

    def _measure(self, targets: Sum | None, weights: Array) -> float:
        if targets is None:
            return math.nan
        return self._error_scale(targets) * targets.loss(weights) + self._penalty(weights)

    def least_squares(self, weights: Array) -> System:
        if self._system is None:
            if not isinstance(self._loss, SquaredLoss):
                raise TypeError("A Gauss-Newton system needs squared errors, such as mse or sse.")
            self._system = self._new_system(self._loss)
        if self._system.weights is not weights:
            if self._gradient_point is not weights:
                self.value_and_gradient(weights)
            self._system.prepare(weights, self._error_gradient.copy())
        return self._system
