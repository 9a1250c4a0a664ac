"""Line searches: how far to go along a downhill direction."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from nnclone.arrays import Array
from nnclone.engine.objective import Objective

_MOST_TRIALS = 60  # ends a search whatever its parameters and the values that it meets


class Point(NamedTuple):
    """A place on a line. Its slope and gradient are unknown until they are asked for."""

    step: float
    weights: Array
    perf: float
    slope: float = math.nan
    gradient: Array | None = None


class Line:
    """The performance at ``weights + step * direction``."""

    def __init__(self, objective: Objective, start: Point, direction: Array) -> None:
        self.objective, self.start, self.direction = objective, start, direction

    def value(self, step: float) -> Point:
        weights = self.start.weights + step * self.direction
        return Point(step, weights, self.objective.value(weights))

    def with_slope(self, point: Point) -> Point:
        if point.gradient is not None:
            return point
        perf, gradient = self.objective.value_and_gradient(point.weights)
        return Point(point.step, point.weights, perf, gradient.dot(self.direction), gradient)

    def falls_enough(self, point: Point, alpha: float) -> bool:
        """Test Armijo's condition, which NaN fails."""
        return point.perf - self.start.perf <= alpha * point.step * self.start.slope


def _quadratic_minimum(known: Point, other: Point) -> float:
    """Minimise the parabola through two values and the first one's slope."""
    span = other.step - known.step
    excess = other.perf - known.perf - known.slope * span
    return known.step - known.slope * span * span / (2 * excess) if excess > 0 else math.nan


def _clip(step: float, low: float, high: float) -> float:
    return min(step, high) if step >= low else low


def backtrack(line: Line, step: float, p: Any) -> Point:
    for _ in range(_MOST_TRIALS):
        trial = line.value(step)
        if line.falls_enough(trial, p.alpha):
            return trial
        step = _clip(_quadratic_minimum(line.start, trial), p.low_lim * step, p.up_lim * step)
    return line.start


def charalambous(line: Line, step: float, p: Any) -> Point:
    low, high = line.start, None
    for _ in range(_MOST_TRIALS):
        trial = line.value(step)
        if line.falls_enough(trial, p.alpha) and trial.perf < low.perf:
            trial = line.with_slope(trial)
            if abs(trial.slope) <= -p.beta * line.start.slope:
                return trial
            if trial.slope * (trial.step - low.step) > 0:
                high = low
            low = trial
        else:
            high = trial
        if high is None:
            step *= 2
        else:
            left, right = sorted((low.step, high.step))
            margin = p.gama * (right - left)
            step = _clip(_quadratic_minimum(low, high), left + margin, right - margin)
    return low


SEARCHES: dict[str, Callable[[Line, float, Any], Point]] = {
    "srchcha": charalambous,
    "srchbac": backtrack,
}
