"""What the line-search trainers share: w <- w + a d. Each of them only chooses the direction d."""

from typing import ClassVar

from nnclone.arrays import Array
from nnclone.optimize.line_search import SEARCHES, Line, Point
from nnclone.optimize.trainer import Stop, Trainer, TrainParameters, min_grad
from nnclone.parameters import BOUND, NON_NEGATIVE, POSITIVE, SHRINK, Rule, choice, field

_SEARCH = Rule(
    "'srchcha' or 'srchbac' (srchbre, srchgol and srchhyb are not available)",
    choice(*SEARCHES).convert,
)


class LineParameters(TrainParameters):
    min_grad = min_grad(1e-10)
    searchFcn = field("srchcha", _SEARCH, "the line search")
    scale_tol = field(20.0, POSITIVE, "divides delta to give the search's tolerance")
    alpha = field(0.001, SHRINK, "a step must give this share of the fall that the slope promises")
    beta = field(0.1, SHRINK, "a step must flatten the slope to this share")
    delta = field(0.01, POSITIVE, "the first trial step")
    gama = field(0.1, SHRINK, "srchcha keeps this share of its interval away from the ends")
    low_lim = field(0.1, SHRINK, "srchbac shortens a step to no less than this share")
    up_lim = field(0.5, SHRINK, "srchbac shortens a step to no more than this share")
    max_step = field(100.0, BOUND, "the longest step")
    min_step = field(1e-6, NON_NEGATIVE, "the shortest step")
    bmax = field(26.0, BOUND, "the largest step")


class LineTrainer(Trainer):
    """A subclass gives `next_direction`."""

    Parameters: ClassVar[type[TrainParameters]] = LineParameters
    states = ("a",)

    def start(self) -> None:
        self.a, self.stuck = 1.0, False
        self.direction = self.restart()

    def restart(self) -> Array:
        """Forget earlier steps, and return the steepest direction."""
        return -self.gradient

    def next_direction(self, change: Array, old_gradient: Array) -> Array:
        """Return the direction that follows this change of the weights."""
        raise NotImplementedError

    def _search(self) -> Point | None:
        slope = self.gradient.dot(self.direction)
        if not slope < 0:
            return None
        start = Point(0.0, self.weights, self.perf, slope, self.gradient)
        line = Line(self.objective, start, self.direction)
        end = SEARCHES[self.parameters.searchFcn](line, 1.0, self.parameters)
        return line.with_slope(end) if end.perf < self.perf else None

    def step(self) -> None:
        if (end := self._search()) is None:
            self.direction = self.restart()
            end = self._search()
        if end is None or end.gradient is None:
            self.a, self.stuck = 0.0, True
            return
        change, old_gradient = end.weights - self.weights, self.gradient
        self.a, self.weights, self.perf, _, self.gradient = *end[:4], end.gradient
        self.direction = self.next_direction(change, old_gradient)

    def stop_reason(self) -> Stop | None:
        return Stop.STEP if self.stuck else None
