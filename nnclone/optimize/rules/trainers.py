"""The trainers that apply each weight's ``learnFcn``. They differ in what one update reads."""

import math
from typing import Any, ClassVar, NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.objective import Objective, SummedObjective, loss_of
from nnclone.engine.problem import Problem, Subset, Subsets
from nnclone.engine.threads import Team
from nnclone.optimize.rules.stepper import Stepper
from nnclone.optimize.trainer import AnyTrainParameters, GoalParameters, Trainer, TrainParameters
from nnclone.parameters import COUNT, NON_NEGATIVE, field
from nnclone.stream import uniform


class _NoLoss:
    count = 1

    def loss(self, weights: Array) -> float:
        return math.nan

    def loss_and_gradient(self, weights: Array) -> tuple[float, Array]:
        return math.nan, np.full(len(weights), math.nan)


class NoTargets(SummedObjective[_NoLoss]):
    """The objective of a run without targets. Its performance is NaN."""

    def __init__(self, problem: Problem, subsets: Subsets, weight_count: int) -> None:
        self.team = Team()
        super().__init__(problem, subsets, loss_of(problem), weight_count)

    def _gather(self, subset: Subset, is_training: bool) -> _NoLoss | None:
        return _NoLoss() if is_training else None


class _Limits(NamedTuple):
    goal: float
    epochs: float
    time: float
    max_fail: float
    min_grad: float = -math.inf  # the rules have no gradient


class RuleTrainer(Trainer):
    """A subclass gives `name`, `Parameters` and `teach`. The last weights are the result."""

    common_states: ClassVar[tuple[str, ...]] = ("epoch", "time", "perf", "vperf", "tperf")
    keeps_best = False
    stops_on_validation: ClassVar[bool] = False
    takes_targets: ClassVar[bool] = True

    def __init__(
        self, objective: Objective, weights: Array, parameters: Any, stepper: Stepper
    ) -> None:
        self.stepper, self.gradient = stepper, np.empty(0)
        self._learning = stepper.topology.learning_positions
        self._has_diverged = False
        super().__init__(objective, weights, parameters)

    def limits(self) -> Any:
        p = self.parameters
        goal = p.goal if self.takes_targets else math.nan
        return _Limits(goal, p.epochs, p.time, p.max_fail if self.stops_on_validation else 0)

    def move_to(self, weights: Array) -> None:
        self._has_diverged |= not np.isfinite(weights).all()
        self.perf = math.inf if self._has_diverged else self.objective.value(weights)
        self.weights = weights

    def goes_on_without_performance(self) -> bool:
        return isinstance(self.objective, NoTargets) and not self._has_diverged

    def step(self) -> None:
        self.teach()
        self.move_to(self.stepper.weights[self._learning])

    def teach(self) -> None:
        """Let the stepper work for one epoch."""
        raise NotImplementedError


class _CyclicParameters(GoalParameters):
    max_fail = field(6, COUNT, "has no effect: validation is recorded, but never stops trainc")


class _ValidatedParameters(GoalParameters):
    min_grad = field(1e-6, NON_NEGATIVE, "has no effect: learning rules have no gradient")
    max_fail = TrainParameters.fields()["max_fail"]


class Cyclic(RuleTrainer):
    """Learning rules, with one update for each sample, in order."""

    name = "trainc"
    Parameters = _CyclicParameters
    counts_best_epoch = False

    def teach(self) -> None:
        self.stepper.learn_from(self.stepper.samples)


class Batch(RuleTrainer):
    """Learning rules, with one update per epoch from all samples."""

    name = "trainb"
    Parameters: ClassVar[type[AnyTrainParameters]] = _ValidatedParameters
    stops_on_validation = True

    def teach(self) -> None:
        self.stepper.learn_from([self.stepper.all_samples])


class RandomOrder(RuleTrainer):
    """Learning rules, with as many updates per epoch as samples, each drawn at random."""

    name = "trainr"
    Parameters: ClassVar[type[AnyTrainParameters]] = _ValidatedParameters
    stops_on_validation = True

    def teach(self) -> None:
        samples = self.stepper.samples
        drawn = (len(samples) * uniform(len(samples))).astype(int)
        self.stepper.learn_from(map(samples.__getitem__, drawn.tolist()))


class Sequential(RuleTrainer):
    """Learning rules, with one update for each time step: an epoch is a pass of `adapt`."""

    name = "trains"
    Parameters = GoalParameters

    def teach(self) -> None:
        self._has_diverged = not self.stepper.learn_step_by_step()


class _Unsupervised(RuleTrainer):
    Parameters: ClassVar[type[AnyTrainParameters]] = AnyTrainParameters
    common_states = ("epoch", "time")
    counts_best_epoch = stops_on_validation = takes_targets = False


class UnsupervisedBatch(_Unsupervised, Batch):
    """Learning rules that need no targets, with one update per epoch from all samples."""

    name = "trainbu"


class UnsupervisedRandomOrder(_Unsupervised, RandomOrder):
    """Learning rules that need no targets, with each update from one sample drawn at random."""

    name = "trainru"


RULE_TRAINERS = (Cyclic, Batch, RandomOrder, Sequential, UnsupervisedBatch, UnsupervisedRandomOrder)
