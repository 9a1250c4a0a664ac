"""Line searches: how far to go along a downhill direction.

Both searches look for a step that meets Wolfe's two conditions. The performance must decrease by
at least the share `alpha` of what the first slope predicts, and the slope must be reduced to the
share `beta` of the first one. docs/agreement.md compares the steps with MATLAB's.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.objective import Objective

_MOST_TRIALS = 100  # ends each loop, whatever the parameters and the values that it meets
_LEAST_ADVANCE = 0.2  # Dennis and Schnabel's share of the interval that is left
_RESOLUTION = float(np.finfo(float).eps)


class Point(NamedTuple):
    """A place on a line. Its slope and gradient are unknown until they are asked for."""

    step: float
    weights: Array
    perf: float
    slope: float = math.nan
    gradient: Any = None


class Ray:
    """The performance at ``weights + step * direction``, and the tests that a step must pass."""

    def __init__(self, objective: Objective, here: Point, direction: Array, p: Any) -> None:
        self.objective, self.direction, self.p = objective, direction, p
        self.start = Point(0.0, here.weights, here.perf, self._slope(here.gradient), here.gradient)

    def _slope(self, gradient: Array) -> float:
        return float(gradient.dot(self.direction))

    def value(self, step: float) -> Point:
        weights = self.start.weights + step * self.direction
        return Point(step, weights, float(self.objective.value(weights)))

    def value_and_slope(self, step: float) -> Point:
        return self._with_slope(step, self.start.weights + step * self.direction)

    def slope_if_lower(self, step: float) -> Point:
        """Evaluate a step, and pay for the backward pass only if it falls enough."""
        point = self.value(step)
        return self._with_slope(step, point.weights) if self.falls_enough(point) else point

    def _with_slope(self, step: float, weights: Array) -> Point:
        perf, gradient = self.objective.value_and_gradient(weights)
        slope = self._slope(gradient)
        if not math.isfinite(slope):  # no search could go on from here
            perf = math.nan
        return Point(step, weights, float(perf), slope, gradient)

    def falls_enough(self, point: Point) -> bool:
        """Test Armijo's condition, which a value that is not finite fails."""
        change = point.perf - self.start.perf
        return bool(-math.inf < change <= self.p.alpha * point.step * self.start.slope)

    def is_steep(self, point: Point) -> bool:
        """Say whether the line still falls too fast here. An unknown slope is not steep."""
        return bool(point.slope < self.p.beta * self.start.slope)

    def is_flat(self, point: Point) -> bool:
        return bool(abs(point.slope) <= -self.p.beta * self.start.slope)

    def step_for_fall(self, fall: float) -> float:
        """Return where a parabola with the first slope and this depth has its minimum."""
        return -2 * fall / self.start.slope

    def step_for_change(self, share: float) -> float:
        """Return the step that changes some weight by this share of it, or of 1 if that is more."""
        rates = np.abs(self.direction) / np.maximum(np.abs(self.start.weights), 1.0)
        return float(share / rates.max())


class History(NamedTuple):
    """The last epoch's step and its fall in performance, from which a search guesses its own."""

    step: float
    fall: float


def _clip(step: float, low: float, high: float) -> float:
    """Keep a step within bounds. NaN, from an interpolation that failed, becomes the lower one."""
    return min(step, high) if step >= low else low


def _parabola_minimum(slope: float, span: float, change: float) -> float:
    """Minimise the parabola that leaves 0 with this slope and has changed so much after `span`."""
    excess = change - slope * span
    return -slope * span * span / (2 * excess) if excess > 0 else math.nan


def _cubic_minimum(slope: float, square: float, cube: float) -> float:
    """Minimise ``slope x + square x^2 + cube x^3`` for x > 0, where the slope is negative."""
    discriminant = square * square - 3 * cube * slope
    if not discriminant >= 0:
        return math.nan
    # This form of the root also holds where `cube` is 0, and the cubic is a parabola.
    denominator = square + math.sqrt(discriminant)
    return -slope / denominator if denominator > 0 else math.nan


def _minimum_by_slopes(low: Point, high: Point) -> float:
    """Minimise the cubic through two values and their slopes."""
    span = high.step - low.step
    # This is Hermite's cubic, in a variable that runs from 0 at `low` to 1 at `high`.
    first, last = low.slope * span, high.slope * span
    change = high.perf - low.perf
    square = 3 * change - 2 * first - last
    cube = first + last - 2 * change
    return low.step + span * _cubic_minimum(first, square, cube)


def _minimum_by_values(start: Point, near: Point, far: Point) -> float:
    """Minimise the cubic through three values and the first one's slope."""
    # Without its constant and linear terms, the cubic divided by x^2 is `square + cube x`.
    bends = [((x.perf - start.perf) / x.step - start.slope) / x.step for x in (near, far)]
    cube = (bends[1] - bends[0]) / (far.step - near.step)
    return _cubic_minimum(start.slope, bends[0] - cube * near.step, cube)


def charalambous(line: Ray, last: History) -> Point:
    """Bracket a minimum, then close in on it with cubics (Charalambous 1992)."""
    p, low = line.p, line.start
    guess = max(line.step_for_fall(last.fall), last.step)
    high = line.value_and_slope(min(guess, p.bmax))
    for _ in range(_MOST_TRIALS):
        if _improves(line, high, low) and line.is_flat(high):
            return high
        if not _lies_before_minimum(line, high, low):
            break
        if high.step >= p.bmax:
            return high
        longer = 3 * high.step + low.step  # 3, 10, 33... times the first trial
        low, high = high, line.value_and_slope(min(longer, p.bmax))
    return _close_in(line, low, high, last.step / p.scale_tol)


def _improves(line: Ray, point: Point, low: Point) -> bool:
    """Say whether a point falls enough, and lies lower than the bracket's near end."""
    return point.perf < low.perf and line.falls_enough(point)


def _lies_before_minimum(line: Ray, point: Point, low: Point) -> bool:
    return point.slope < 0 and _improves(line, point, low)


def _close_in(line: Ray, low: Point, high: Point, tolerance: float) -> Point:
    """Narrow a bracket until the slope is flat, or it is `tolerance` wide and holds a gain."""
    best = high if _improves(line, high, low) else low
    for _ in range(_MOST_TRIALS):
        margin = line.p.gama * (high.step - low.step)
        step = _clip(_minimum_by_slopes(low, high), low.step + margin, high.step - margin)
        trial = line.value_and_slope(step)
        if _improves(line, trial, low):
            if line.is_flat(trial):
                return trial
            best = trial if trial.perf < best.perf else best
        low, high = (trial, high) if _lies_before_minimum(line, trial, low) else (low, trial)
        width = high.step - low.step
        if (best.step and width <= tolerance) or width <= line.step_for_change(_RESOLUTION):
            break
    return best


def backtrack(line: Ray, last: History) -> Point:
    """Shorten a step that fails, and lengthen one that is too short.

    This is algorithm A6.3.1mod of Dennis and Schnabel (1983).
    """
    p = line.p
    longest = p.max_step / math.sqrt(line.direction.dot(line.direction))
    guess = max(line.step_for_fall(last.fall), 1.0)
    trial = line.slope_if_lower(min(guess, max(p.bmax, last.step), longest))
    if not line.falls_enough(trial):
        return _shorten(line, trial)
    for _ in range(_MOST_TRIALS):
        if not line.is_steep(trial) or trial.step >= longest:
            break
        low, trial = trial, line.slope_if_lower(min(2 * trial.step, longest))
        if not line.falls_enough(trial):
            return _advance(line, low, trial)
    return trial


def _shorten(line: Ray, failed: Point) -> Point:
    p, start = line.p, line.start
    shortest = line.step_for_change(max(p.min_step, _RESOLUTION))
    # The book's parabola takes the first step to be 1. MATLAB's record shows no rescaling of it.
    step = _parabola_minimum(start.slope, 1.0, failed.perf - start.perf)
    for _ in range(_MOST_TRIALS):
        step = _clip(step, p.low_lim * failed.step, p.up_lim * failed.step)
        if failed.step < shortest or not 0 < step < failed.step:
            break
        trial = line.slope_if_lower(step)
        if line.falls_enough(trial):
            # As in the book, only a step below 1 moves forward again.
            return _advance(line, trial, failed) if step < 1 else trial
        step, failed = _minimum_by_values(start, trial, failed), trial
    return start


def _advance(line: Ray, low: Point, high: Point) -> Point:
    """Move from a step that falls enough towards one that does not, until the slope eases."""
    for _ in range(_MOST_TRIALS):
        span = high.step - low.step
        if not line.is_steep(low) or span < line.step_for_change(line.p.min_step + _RESOLUTION):
            break
        advance = _parabola_minimum(low.slope, span, high.perf - low.perf)
        trial = line.slope_if_lower(low.step + _clip(advance, _LEAST_ADVANCE * span, span))
        if trial.perf > low.perf:  # MATLAB ends here, where the book would go on
            break
        low, high = (trial, high) if line.falls_enough(trial) else (low, trial)
    return low


class Search(NamedTuple):
    run: Callable[[Ray, History], Point]
    measures_distance: bool  # its steps are along a direction of length 1


SEARCHES = {"srchcha": Search(charalambous, True), "srchbac": Search(backtrack, False)}
