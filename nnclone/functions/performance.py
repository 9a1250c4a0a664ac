"""Performance functions: a loss for each target, then a mean or a sum."""

from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array, Data, as_array, shape_text
from nnclone.parameters import FRACTION, FunctionRegistry, Parameters, choice, field, name_of

Elementwise = Callable[[Array, Array], Array]
_EPS = float(np.finfo(np.float64).eps)


class AnyPerformParameters(Parameters, label="performParam"):
    """The family of all performance functions' parameters."""

    def weight_share(self) -> float:
        """Return r in (1 - r) * errors + r * mean(w^2)."""
        raise NotImplementedError

    def row_factors(self, target_ranges: Callable[[], Array]) -> Array | None:
        """Return the column that multiplies each row of errors, if they are normalised."""
        return None


class PerformParameters(AnyPerformParameters):
    regularization = field(0.0, FRACTION, "the share of the mean squared weight in the result")
    normalization = field(
        "none",
        choice("none", "standard", "percent"),
        "divides errors by half the range of the targets (standard) or by all of it (percent)",
    )

    def weight_share(self) -> float:
        return float(self.regularization)

    def row_factors(self, target_ranges: Callable[[], Array]) -> Array | None:
        if self.normalization == "none":
            return None
        width = 2.0 if self.normalization == "standard" else 1.0
        spread = np.diff(target_ranges())
        return width / np.where(spread > 0, spread, width)


class _ShareParameters(AnyPerformParameters):
    ratio = field(0.9, FRACTION, "the share of the errors in the result; the weights take the rest")

    def weight_share(self) -> float:
        return 1.0 - float(self.ratio)


class Performance(NamedTuple):
    name: str
    loss: Elementwise  # of (t, y)
    slope: Elementwise  # d loss / dy
    mean: bool
    degree: int = 0  # the loss is |t - y| to this power; 0 for any other loss
    parameters: type[AnyPerformParameters] = PerformParameters
    needs_probabilities: bool = False  # its targets must lie in [0, 1]


def _square(t: Array, y: Array) -> Array:
    return np.square(y - t)


def _square_slope(t: Array, y: Array) -> Array:
    return 2 * (y - t)


def _distance(t: Array, y: Array) -> Array:
    return np.abs(y - t)


def _distance_slope(t: Array, y: Array) -> Array:
    return np.sign(y - t)


def _cross_entropy(t: Array, y: Array) -> Array:
    loss = t * np.log(np.maximum(y, _EPS))
    if len(t) == 1:  # one row stands for two classes
        loss += (1 - t) * np.log(np.maximum(1 - y, _EPS))
    return np.negative(loss, loss)


def _cross_entropy_slope(t: Array, y: Array) -> Array:
    slope = -t / np.maximum(y, _EPS)
    return slope + (1 - t) / np.maximum(1 - y, _EPS) if len(t) == 1 else slope


PERFORMANCES = FunctionRegistry[Performance]("performance function", attrgetter("parameters"))
for _performance in (
    Performance("mse", _square, _square_slope, mean=True, degree=2),
    Performance("sse", _square, _square_slope, mean=False, degree=2),
    Performance("msereg", _square, _square_slope, mean=True, degree=2, parameters=_ShareParameters),
    Performance("mae", _distance, _distance_slope, mean=True, degree=1),
    Performance("sae", _distance, _distance_slope, mean=False, degree=1),
    Performance(
        "crossentropy", _cross_entropy, _cross_entropy_slope, mean=True, needs_probabilities=True
    ),
):
    PERFORMANCES.add(_performance.name, _performance)
_BUILT_IN = frozenset(PERFORMANCES.entries)


def register_performance(
    loss: Elementwise, slope: Elementwise, *, name: str | None = None, mean: bool = True
) -> None:
    """Add your own performance function, for every trainer but trainlm and trainbr.

    Parameters
    ----------
    loss, slope : callable
        ``loss(t, y)`` and its derivative by y, element by element, in the shape (U, Q) of both.
    name : str, optional
        The name of `loss` by default.
    mean : bool
        Average the losses; otherwise add them.

    Examples
    --------
    >>> register_performance(lambda t, y: (y - t) ** 4, lambda t, y: 4 * (y - t) ** 3, name='m4e')
    >>> perform(patternnet(3, 'trainscg', 'm4e'), [0, 0], [1, 3])
    41.0
    """
    name = name or name_of(loss)
    if name.lower() in _BUILT_IN:
        raise ValueError(
            f"{name!r} is a built-in performance function. Choose another name with name=."
        )
    PERFORMANCES.add(name, Performance(name, loss, slope, mean))


def as_error_weights(ew: Data, shape: tuple[int, ...]) -> Array | None:
    """Return error weights as a matrix that broadcasts to `shape`; None where all are 1."""
    if ew is None or (isinstance(ew, list | tuple) and not ew):
        return None
    weights = as_array(ew, "ew")
    if weights.ndim == 3 and len(weights) == 1:  # MATLAB's {ew}
        weights = weights[0]
    weights = np.atleast_2d(weights)
    if weights.ndim > 2 or any(n not in (1, m) for n, m in zip(weights.shape, shape, strict=True)):
        raise ValueError(
            f"ew is {shape_text(np.shape(ew))}, but targets are {shape_text(shape)}. Give one "
            f"weight for each sample (1x{shape[1]}), for each output ({shape[0]}x1) or for each "
            "target."
        )
    if not np.all((weights >= 0) & (weights < np.inf)):
        raise ValueError("ew must hold finite numbers of 0 or more.")
    return None if np.all(weights == 1) else weights


def measure(
    performance: Performance,
    parameters: AnyPerformParameters,
    pair: tuple[Array, Array],
    ew: Array | None,
    factors: Array | None,
    weights: Array | None,
) -> float:
    """Return the performance of outputs against targets, leaving out NaN.

    `weights` are needed only for regularisation.
    """
    t, y = pair
    if performance.degree and factors is not None:
        t, y = t * factors, y * factors
    with np.errstate(over="ignore"):
        losses = performance.loss(t, y) if ew is None else ew * performance.loss(t, y)
    known = ~(np.isnan(t) | np.isnan(y))
    count = int(np.count_nonzero(known))
    if not count:
        return np.nan
    errors = float(losses.sum() if count == t.size else losses[known].sum())
    if performance.mean:
        errors /= count
    if weights is None:
        return errors
    share = parameters.weight_share()
    return float((1 - share) * errors + share * np.mean(weights**2))
