"""The objective of the general engine. It runs the whole series for all three sets."""

import math

import numpy as np
from numpy.typing import NDArray

from nnclone.arrays import Array, Indices
from nnclone.engine.general import newton
from nnclone.engine.general.curvature import Curvature
from nnclone.engine.general.forward import LaidOutFeed, Trace
from nnclone.engine.general.gradient import gradient
from nnclone.engine.general.plan import Group, plan_for
from nnclone.engine.general.simulation import unknown_outputs
from nnclone.engine.general.weights import Weights
from nnclone.engine.least_squares import System, WeightSpace
from nnclone.engine.losses import Block, Loss, SquaredLoss
from nnclone.engine.objective import SummedObjective, loss_of
from nnclone.engine.problem import Feed, Problem, Subset, Subsets
from nnclone.engine.threads import Team
from nnclone.engine.topology import Topology


class Simulator:
    """Runs the series once for each vector of the weights that learn."""

    def __init__(self, topology: Topology, weights: Array, feed: Feed) -> None:
        self.plan, self._all_weights = plan_for(topology, feed.steps), weights.copy()
        x, states = feed.process(feed.x), feed.layer_states
        self.series = LaidOutFeed(topology, x, states, feed.steps, feed.sequences)
        self.unknown: NDArray[np.bool_] | None = None
        if any(np.isnan(values).any() for values in (x, *(states or ()))):
            unknown = unknown_outputs(topology, feed._replace(x=x, process=np.asarray))
            self.unknown = unknown if unknown.any() else None
        self._narrow_loops = [
            group
            for group in self.plan.groups
            if group.delays and self.unknown is None and newton.is_worth_trying(group, self.series)
        ]
        self._guesses: dict[Group, Array] = {}
        self._last: tuple[Array, Trace] | None = None

    def trace(self, weights: Array) -> Trace:
        """Return the pass at these weights, which are known by identity."""
        if self._last is None or weights is not self._last[0]:
            self._last = None  # gives its memory to the next
            self._last = weights, self._run(weights)
        return self._last[1]

    def for_derivatives(self, weights: Array) -> Trace:
        """Return the pass at a point that a trainer moves from, and so a guess for the next."""
        trace = self.trace(weights)
        self._guesses = {group: trace.state(group) for group in self._narrow_loops}
        return trace.made_finite()

    def _run(self, weights: Array) -> Trace:
        topology, flat = self.plan.topology, self._all_weights.copy()
        flat[topology.learning_positions] = weights
        trace = Trace(self.plan, Weights(topology, flat), self.series, for_derivatives=True)
        for group in self.plan.groups:
            trace.drive(group)
            if not (group in self._guesses and newton.settle(trace, group, self._guesses[group])):
                trace.sweep(group, trace.stepped(group) if group.delays else {})
        return trace


class SeriesErrors:
    """The errors in some columns of the series, of which `count` are known."""

    def __init__(
        self, simulator: Simulator, loss: Loss, columns: Indices, block: Block, count: int
    ) -> None:
        self._simulator, self._loss = simulator, loss
        self.columns, self.block, self.count = columns, block, count
        self._unknown = None if simulator.unknown is None else simulator.unknown[:, columns]

    def _total(self, weights: Array, with_slope: bool) -> tuple[float, Array]:
        a = self._simulator.trace(weights).network_outputs().take(self.columns, axis=1)
        if self._unknown is not None:
            a[self._unknown] = 0.5  # any value that every loss accepts; its error has no weight
        slope = np.empty_like(a)
        total = self._loss.total(self.block, a, slope, with_slope)
        # A comparison with NaN is never true, so a trainer might not see that its step was bad.
        return (math.inf if math.isnan(total) else total), slope

    def loss(self, weights: Array) -> float:
        return self._total(weights, with_slope=False)[0]

    def loss_and_gradient(self, weights: Array) -> tuple[float, Array]:
        total, slope = self._total(weights, with_slope=True)
        if math.isinf(total):
            return total, np.full(len(weights), np.nan)
        by_outputs = np.zeros((len(slope), self._simulator.series.width))
        by_outputs[:, self.columns] = slope
        return total, gradient(self._simulator.for_derivatives(weights), by_outputs)


class GeneralObjective(SummedObjective[SeriesErrors]):
    """The objective over the weights that learn. The others keep their values in `weights`."""

    def __init__(
        self, topology: Topology, weights: Array, problem: Problem, subsets: Subsets
    ) -> None:
        self._simulator, self.team = Simulator(topology, weights, problem.feed), Team()
        self._held_out_point: Array | None = None
        super().__init__(problem, subsets, loss_of(problem), len(topology.learning_positions))

    def held_out(self, weights: Array) -> tuple[float, float]:
        # After a rejected step, the same weights come again, and must give the very same numbers.
        if weights is not self._held_out_point:
            self._held_out, self._held_out_point = super().held_out(weights), weights
        return self._held_out

    def _gather(self, subset: Subset, is_training: bool) -> SeriesErrors | None:
        t, ew = subset.targets(self.problem.t), self.problem.ew
        if (factors := self.problem.error_factors()) is not None:
            t *= factors
        unknown = np.isnan(t)
        if self._simulator.unknown is not None:
            unknown |= self._unknown_targets(self._simulator.unknown[:, subset.columns])
        used = ~unknown.all(axis=0)
        if not used.any():
            return None
        columns = subset.columns[used]
        t, unknown = t.compress(used, axis=1), unknown.compress(used, axis=1)
        if ew is not None and ew.shape[1] > 1:
            ew = ew.take(columns, axis=1)
        if unknown.any():
            t, ew = np.where(unknown, 0.0, t), np.where(unknown, 0.0, 1.0 if ew is None else ew)
        block = self._loss.block(np.empty((0, len(columns))), t, ew)
        return SeriesErrors(
            self._simulator, self._loss, columns, block, t.size - int(unknown.sum())
        )

    def _unknown_targets(self, outputs: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Return which targets are compared with an unknown output."""
        mix = self.problem.output_map.mix
        if mix is None:
            return outputs
        targets: NDArray[np.bool_] = (mix != 0) @ outputs | outputs.all(axis=0)
        return targets

    def _new_system(self, loss: SquaredLoss) -> System:
        simulator, training = self._simulator, self._training
        series, weight = simulator.series, training.block.weight
        error_weights = np.zeros((len(self.problem.t), series.width))
        error_weights[:, training.columns] = 1.0 if weight is None else weight
        by_step = error_weights.reshape(-1, series.steps, series.sequences)
        curvature = Curvature(simulator.plan, by_step, loss.mix)
        return WeightSpace(
            self.weight_count, lambda weights: curvature.build(simulator.for_derivatives(weights))
        )
