"""What the line-search trainers share: w <- w + a d. Each of them only chooses the direction d."""

import math
from typing import ClassVar

from nnclone.arrays import Array
from nnclone.optimize.line_search import SEARCHES, History, Point, Ray
from nnclone.optimize.trainer import Stop, Trainer, TrainParameters, min_grad
from nnclone.parameters import BOUND, NON_NEGATIVE, POSITIVE, SHRINK, Rule, choice, field

_SEARCH = Rule(
    "'srchcha' or 'srchbac' (srchbre, srchgol and srchhyb are not available)",
    choice(*SEARCHES).convert,
)


class LineParameters(TrainParameters):
    min_grad = min_grad(1e-10)
    searchFcn = field("srchcha", _SEARCH, "the line search")
    scale_tol = field(20.0, POSITIVE, "srchcha's tolerance is the last step divided by this")
    alpha = field(
        0.001, SHRINK, "a step must give this share of the decrease that the slope predicts"
    )
    beta = field(0.1, SHRINK, "a step must reduce the slope to this share")
    delta = field(0.01, POSITIVE, "is used as the last step in srchcha's first search")
    gama = field(0.1, SHRINK, "srchcha keeps this share of its interval away from the ends")
    low_lim = field(0.1, SHRINK, "srchbac shortens a step to no less than this share")
    up_lim = field(0.5, SHRINK, "srchbac shortens a step to no more than this share")
    max_step = field(100.0, BOUND, "the longest distance that srchbac moves the weights")
    min_step = field(1e-6, NON_NEGATIVE, "srchbac stops below this relative change of the weights")
    bmax = field(26.0, BOUND, "srchcha's largest step, and srchbac's largest first trial")


class LineTrainer(Trainer):
    """A subclass gives `next_direction`, and `forget` if it remembers earlier steps."""

    Parameters: ClassVar[type[TrainParameters]] = LineParameters
    states: ClassVar[tuple[str, ...]] = ("a",)
    a = 0.0  # the last step
    resets = 0  # how often the direction had to fall back to -g

    def start(self) -> None:
        self.search = SEARCHES[self.parameters.searchFcn]
        self.history = History(self.parameters.delta, float(self.perf))  # hope to fall to 0
        self.stuck = False
        self._restart()

    def _restart(self) -> None:
        self.forget()
        self.direction, self.is_steepest = -self.gradient, True

    def _reset(self) -> None:
        self.resets += 1
        self._restart()

    def forget(self) -> None:
        """Drop what earlier steps have taught, as the direction is -g again."""

    def next_direction(self, s: Array, y: Array) -> Array | None:
        """Return the direction after changes `s` in weights and `y` in gradient; None for -g."""
        raise NotImplementedError

    def step(self) -> None:
        end = self._search()
        if end is None and not self.is_steepest:
            self._reset()
            end = self._search()
        if end is None:
            self.a, self.stuck = 0.0, True
            return
        s, y = end.weights - self.weights, end.gradient - self.gradient
        self.history = History(end.step, float(self.perf - end.perf))
        self.a, self.weights, self.perf, _, self.gradient = end

        direction = self.next_direction(s, y)
        if direction is not None and self.gradient.dot(direction) < 0:
            self.direction, self.is_steepest = direction, False
        else:
            self._reset()

    def _search(self) -> Point | None:
        """Return a lower point in the direction, unless it is not downhill or none is found."""
        direction = self.direction
        length = math.sqrt(direction.dot(direction))
        if not 0 < length < math.inf:
            return None
        if self.search.measures_distance:
            direction = direction / length
        here = Point(0.0, self.weights, float(self.perf), gradient=self.gradient)
        line = Ray(self.objective, here, direction, self.parameters)
        if not line.start.slope < 0:
            return None
        end = self.search.run(line, self.history)
        return end if end.perf < self.perf else None

    def stop_reason(self) -> Stop | None:
        return Stop.STEP if self.stuck else None
