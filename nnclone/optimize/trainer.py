"""What a trainer is: its parameters and one step."""

import math
from enum import StrEnum
from typing import Any, ClassVar

from nnclone.arrays import Array
from nnclone.engine.objective import Objective
from nnclone.parameters import COUNT, FLAG, NON_NEGATIVE, Parameters, field, number

_INTERVAL = number(
    "a whole number from 0, or nan or inf for never", lambda v: not v < 0, whole=True
)
COMMON_STATES = ("epoch", "time", "perf", "vperf", "tperf", "gradient", "val_fail")


class Stop(StrEnum):
    """Why training ended, in the words of ``tr.stop``."""

    GOAL = "Performance goal met."
    EPOCHS = "Maximum epoch reached."
    TIME = "Maximum time elapsed."
    GRADIENT = "Minimum gradient reached."
    MU = "Maximum MU reached."
    STEP = "Minimum step size reached."
    VALIDATION = "Validation stop."
    DIVERGED = "Training diverged."
    USER = "User stop."


def min_grad(default: float) -> Any:
    """Declare ``min_grad``, whose default differs between trainers."""
    return field(default, NON_NEGATIVE, "stop when the gradient's norm falls to this")


_OTHER_SPELLINGS = {
    "scal_tol": "scale_tol",
    "gamma": "gama",
    "maxstep": "max_step",
    "minstep": "min_step",
}


class AnyTrainParameters(Parameters, label="trainParam", aliases=_OTHER_SPELLINGS):
    """The parameters that every trainer has."""

    showWindow = field(True, FLAG, "show a progress bar once a run has lasted a second")
    showCommandLine = field(False, FLAG, "print a line every `show` epochs")
    show = field(25, _INTERVAL, "epochs between printed lines")
    epochs = field(1000, COUNT, "stop after this many epochs")
    time = field(math.inf, NON_NEGATIVE, "stop after this many seconds")


class GoalParameters(AnyTrainParameters):
    goal = field(0.0, NON_NEGATIVE, "stop when the performance falls to this")


class TrainParameters(GoalParameters):
    """The parameters of every trainer that follows the gradient."""

    min_grad = min_grad(1e-5)
    max_fail = field(6, COUNT, "stop after this many epochs without a better validation result")


class Trainer:
    """The base of all trainers. A subclass gives `name`, `Parameters` and `step`.

    Attributes
    ----------
    weights, perf, gradient
        The current point, which `move_to` sets. Never change these arrays in place.
    parameters
        The network's ``trainParam``.
    objective
        Gives ``value(w)``, ``value_and_gradient(w)`` and ``least_squares(w)``.
    states
        Names of further attributes that ``tr`` records at every epoch.

    Examples
    --------
    >>> class SignDescent(Trainer):
    ...     name = 'trainsign'
    ...     def step(self):
    ...         self.move_to(self.weights - 0.01 * np.sign(self.gradient))
    >>> register_trainer(SignDescent)
    >>> feedforwardnet(3, 'trainsign').trainFcn
    'trainsign'
    """

    name: ClassVar[str]
    Parameters: ClassVar[type[AnyTrainParameters]] = TrainParameters
    states: ClassVar[tuple[str, ...]] = ()
    common_states: ClassVar[tuple[str, ...]] = COMMON_STATES  # those of the loop's that tr shows
    keeps_best: ClassVar[bool] = True  # otherwise the last weights are the result
    counts_best_epoch: ClassVar[bool] = True  # otherwise tr.best_epoch stays 0, as in MATLAB
    needs_squares: ClassVar[bool] = False  # it calls `least_squares`
    regularises: ClassVar[bool] = False  # it chooses its own penalty on the weights
    matrices_held: ClassVar[int] = 4  # the system, its factor, and partial products

    def __init__(self, objective: Objective, weights: Array, parameters: Any) -> None:
        self.objective, self.parameters = objective, parameters
        self.move_to(weights)
        self.start()

    @classmethod
    def matrix_rows(cls, objective: Objective) -> int:
        """Return the side of the square matrices that the trainer holds; 0 if it has none."""
        return objective.system_size if cls.needs_squares else 0

    @classmethod
    def uses_validation(cls, parameters: Any) -> bool:
        """Say whether validation samples validate; otherwise they join the training set."""
        return True

    def limits(self) -> Any:
        """Return what holds the `goal`, `epochs`, `time`, `min_grad` and `max_fail` that apply."""
        return self.parameters

    def goes_on_without_performance(self) -> bool:
        """Say whether a performance that is not finite is no sign of divergence."""
        return False

    def move_to(self, weights: Array) -> None:
        """Make `weights` the current point."""
        self.perf, self.gradient = self.objective.value_and_gradient(weights)
        self.weights = weights

    def start(self) -> None:
        """Set up the trainer's own state at the first point."""

    def step(self) -> None:
        """Train for one epoch."""
        raise NotImplementedError

    def stop_reason(self) -> Stop | None:
        """Return the trainer's own reason to stop, if it has one."""
        return None
