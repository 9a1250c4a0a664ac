"""Performance as a function of the weights: all that a trainer sees of a network and its data."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.engine.least_squares import ErrorSpace, System, WeightSpace
from nnclone.engine.losses import GeneralLoss, OutputMap, SquaredLoss
from nnclone.engine.passes import FEWEST_SAMPLES, block_width, even_slices, padded
from nnclone.engine.samples import Model, Samples
from nnclone.engine.threads import WORTH_A_THREAD, block_count
from nnclone.engine.topology import Topology
from nnclone.functions.division import Split
from nnclone.functions.performance import Performance


class Problem(NamedTuple):
    """Data, and how errors on it count. Unknown targets are NaN."""

    x: Array
    t: Array
    ew: Array | None
    process: Callable[[Array], Array]  # from inputs to what the first layer takes
    output_map: OutputMap
    performance: Performance
    weight_share: float = 0.0
    row_factors: Array | None = None  # multiply each row of errors
    error_unit: float = 1.0  # trainers see errors in this unit

    def error_factors(self) -> Array | None:
        """Return all that multiplies the errors before their loss is taken, if anything does."""
        if self.error_unit == 1:
            return self.row_factors
        return (np.ones(1) if self.row_factors is None else self.row_factors) / self.error_unit


class Objective:
    """perf = error_scale * (summed training loss) + weight_scale * w'w, in units of `unit`.

    Weight vectors are known by identity: never change one that was passed in. `second_order` says
    that `least_squares` will be called, which changes how the samples are best cut into blocks.
    """

    def __init__(
        self, topology: Topology, problem: Problem, split: Split, second_order: bool = False
    ) -> None:
        performance = problem.performance
        self.problem, self.weight_count = problem, topology.weight_count
        self._second_order = second_order
        self.unit = problem.error_unit**performance.degree
        self._factors = problem.error_factors()
        output_map = problem.output_map
        if self._factors is not None:
            scale, offset, mix = output_map
            output_map = OutputMap(scale * self._factors, offset * self._factors, mix)
        squared = performance.degree == 2
        self.model = Model(
            topology, SquaredLoss(output_map) if squared else GeneralLoss(output_map, performance)
        )
        self.weight_scale = problem.weight_share / max(self.weight_count, 1) / self.unit
        self._validation, self._test = self._samples(split[1]), self._samples(split[2])
        self.validates = self._validation is not None
        if not self.train_on(split[0]):
            raise ValueError(
                "Every training sample has NaN in its inputs, or in all its targets. "
                "'fixunknowns' in net.input.processFcns fills in unknown inputs."
            )

    def train_on(self, indices: Indices) -> bool:
        """Make these samples the training set, unless nothing about them is known."""
        if (training := self._samples(indices, is_training=True)) is None:
            return False
        self._training, self.error_count = training, training.count
        self.error_scale = self._error_scale(training)
        self.system_size = min(self.weight_count, training.size * len(self.problem.t))
        self._gradient_scale = self.error_scale * self.model.loss.slope_factor
        self._gradient_point: Array | None = None
        self._system: System | None = None
        return True

    def _samples(self, indices: Indices, is_training: bool = False) -> Samples | None:
        """Gather these samples into blocks, leaving out what is unknown."""
        topology, size = self.model.topology, len(indices)
        if not size:
            return None
        count = block_count(size, block_width(topology))
        if self._second_order and is_training:
            if size * len(self.problem.t) < topology.weight_count:
                count = 1  # the N x N system pairs every sample with every other
            elif size >= FEWEST_SAMPLES and size * topology.weight_count**2 > 4 * WORTH_A_THREAD:
                count = max(count, 2)  # building the system is work for two threads
        blocks, known_targets = [], 0
        for part in even_slices(size, count):
            x, t, ew, known = self._known(indices[part])
            if known:
                blocks.append(self.model.loss.block(x, t, ew))
                known_targets += known
        return Samples(self.model, blocks, known_targets) if blocks else None

    def _known(self, indices: Indices) -> tuple[Array, Array, Array | None, int]:
        """Return padded inputs, targets and error weights free of NaN, and the known count."""
        problem, ew = self.problem, self.problem.ew
        x = padded(self.model.topology.inputs, len(indices))
        x[1:] = problem.process(problem.x[:, indices])
        t = np.ascontiguousarray(problem.t[:, indices])
        if self._factors is not None:
            t *= self._factors
        if ew is not None and ew.shape[1] > 1:
            ew = ew[:, indices]
        if not math.isnan(x.sum() + t.sum()):
            return x, t, ew, t.size
        unknown = np.isnan(t) | np.isnan(x).any(axis=0)
        ew = np.where(unknown, 0.0, 1.0 if ew is None else ew)
        return np.nan_to_num(x), np.where(unknown, 0.0, t), ew, t.size - int(unknown.sum())

    def _error_scale(self, samples: Samples) -> float:
        share = 1.0 - self.problem.weight_share
        return share / samples.count if self.problem.performance.mean else share

    def _penalty(self, weights: Array) -> float:
        return self.weight_scale * weights.dot(weights) if self.weight_scale else 0.0

    def loss(self, weights: Array) -> float:
        """Return the summed training loss: for squared errors, e'e."""
        return self._training.loss(weights)

    def value(self, weights: Array) -> float:
        """Return the training performance."""
        return self.error_scale * self._training.loss(weights) + self._penalty(weights)

    def value_and_gradient(self, weights: Array) -> tuple[float, Array]:
        """Return the training performance, and its gradient as a new array."""
        loss, self._error_gradient = self._training.loss_and_gradient(weights)
        self._gradient_point = weights
        gradient = self._error_gradient * self._gradient_scale
        if self.weight_scale:
            gradient += 2 * self.weight_scale * weights
        return self.error_scale * loss + self._penalty(weights), gradient

    def held_out(self, weights: Array) -> tuple[float, float]:
        """Return the validation and test performance; NaN for a set that is empty."""
        return self._measure(self._validation, weights), self._measure(self._test, weights)

    def _measure(self, samples: Samples | None, weights: Array) -> float:
        if samples is None:
            return math.nan
        return self._error_scale(samples) * samples.loss(weights) + self._penalty(weights)

    def least_squares(self, weights: Array) -> System:
        """Return the Gauss-Newton system at `weights`. It holds until the next such call."""
        if self._system is None:
            self._system = self._new_system()
        if self._system.weights is not weights:
            if self._gradient_point is not weights:
                self.value_and_gradient(weights)
            self._system.prepare(weights, self._error_gradient.copy())
        return self._system

    def _new_system(self) -> System:
        loss, training = self.model.loss, self._training
        if not isinstance(loss, SquaredLoss):
            raise TypeError("A Gauss-Newton system needs squared errors, such as mse or sse.")
        if self.system_size < self.weight_count and len(training.blocks) == 1:
            return ErrorSpace(training, loss)
        return WeightSpace(training, loss)
