"""Measures of spread, of error and of a classifier, and small helpers of older network scripts."""

from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import (
    expanded,
    flat,
    is_vector,
    results,
    silently,
    to_floats,
    to_matrix,
    to_scalar,
    unsupported,
)
from nnclone.matlab.base.extremes import bounds
from nnclone.matlab.base.reductions import mean, nanmean, nanmedian, rms
from nnclone.matlab.base.statistics import pdist2
from nnclone.matlab.base.texts import text_array
from nnclone.matlab.values import AnyArray, class_of, to_array, to_value

__all__ = [
    "dlogsig", "dpurelin", "dtansig", "geomean", "mad", "mape", "meanabs", "meansqr", "normc",
    "normr", "pdist", "perfcurve", "range_", "regress", "rmse", "squareform", "sumabs",
]  # fmt: skip


@silently
def range_(x: Any, *options: Any) -> Any:
    """Return MATLAB's ``range``: the largest element less the smallest, along a dimension."""
    low, high = bounds(to_floats(x), *options, nargout=2)
    return high - low


@silently
def geomean(x: Any, *options: Any) -> Any:
    """Return the geometric mean along a dimension."""
    if np.any(to_floats(x) < 0):
        raise ValueError("geomean needs numbers that are not negative.")
    return np.exp(mean(np.log(to_floats(x)), *options))


@silently
def mad(x: Any, by_median: Any = 0, *dim: Any) -> Any:
    """Return the mean distance from the mean, or with 1 the median distance from the median."""
    centre = nanmedian if to_scalar(by_median, "The flag of mad") else nanmean
    array, middle = expanded(to_floats(x), to_array(centre(x, *dim)))
    return centre(np.abs(array - middle), *dim)


@silently
def rmse(forecast: Any, actual: Any, *options: Any) -> Any:
    """Return the root of the mean squared error, along a dimension."""
    return rms(np.subtract(*expanded(to_floats(forecast), to_floats(actual))), *options)


@silently
def mape(forecast: Any, actual: Any, *options: Any) -> Any:
    """Return the mean absolute error as a percentage of the actual values, along a dimension."""
    forecast, actual = expanded(to_floats(forecast), to_floats(actual))
    return 100 * mean(np.abs((actual - forecast) / actual), *options)


def _finite(x: Any) -> AnyArray:
    """Return the finite numbers of a matrix, or of all the matrices in a cell."""
    parts = flat(to_array(x)) if class_of(x) == "cell" else [x]
    numbers = np.concatenate([flat(to_floats(part)) for part in parts])
    return np.asarray(numbers[np.isfinite(numbers)])


def sumabs(x: Any) -> Any:
    """Return the sum of the absolute values of all finite elements."""
    return np.abs(_finite(x)).sum()


def meanabs(x: Any) -> Any:
    """Return the mean of the absolute values of all finite elements, or 0 if there is none."""
    return sumabs(x) / max(_finite(x).size, 1)


def meansqr(x: Any) -> Any:
    """Return the mean of the squares of all finite elements, or 0 if there is none."""
    return np.square(_finite(x)).sum() / max(_finite(x).size, 1)


def _of_length_one(function: str, x: Any, axis: int) -> Any:
    matrix = to_matrix(x, function)
    lengths = np.linalg.norm(matrix, axis=axis, keepdims=True)
    if not np.all(np.isfinite(lengths) & (lengths > 0)):
        raise unsupported(f"{function} of a vector that is zero or not finite")
    return to_value(matrix / lengths)


def normc(x: Any) -> Any:
    """Return a matrix whose columns are scaled to the length 1."""
    return _of_length_one("normc", x, 0)


def normr(x: Any) -> Any:
    """Return a matrix whose rows are scaled to the length 1."""
    return _of_length_one("normr", x, 1)


def dtansig(net_input: Any, output: Any) -> Any:
    """Return the slope of tansig where it has this output."""
    return to_value(1 - to_floats(output) ** 2)


def dlogsig(net_input: Any, output: Any) -> Any:
    """Return the slope of logsig where it has this output."""
    return to_value(to_floats(output) * (1 - to_floats(output)))


def dpurelin(net_input: Any, output: Any) -> Any:
    """Return the slope of purelin, which is 1."""
    return to_value(np.ones_like(to_floats(output)))


def pdist(x: Any, metric: Any = "euclidean") -> Any:
    """Return the distances between all pairs of rows, as a row: 1 to 2, 1 to 3, and so on."""
    distances = to_array(pdist2(x, x, metric))
    return to_value(distances[np.triu_indices(len(distances), 1)])


def squareform(distances: Any) -> Any:
    """Turn the row that `pdist` gives into a square matrix, or the matrix into the row."""
    from scipy.spatial import distance

    given = to_matrix(distances, "squareform")
    return to_value(distance.squareform(flat(given) if is_vector(given) else given))


def regress(y: Any, x: Any) -> Any:
    """Return the least-squares coefficients of the columns of `x`. Rows with NaN are left out."""
    targets, columns = to_matrix(y, "regress"), to_matrix(x, "regress")
    if targets.shape != (len(columns), 1):
        raise ValueError("regress needs y as a column, with a value for each row of X.")
    is_known = ~np.isnan(np.hstack([targets, columns])).any(axis=1)
    coefficients, _, rank, _ = np.linalg.lstsq(columns[is_known], targets[is_known], rcond=None)
    if rank < columns.shape[1]:
        raise unsupported("regress with columns that depend on each other")
    return to_value(coefficients)


def perfcurve(labels: Any, scores: Any, positive: Any, *, nargout: int = 1) -> Any:
    """Return the ROC curve: the false and true positive rates, the thresholds and the area."""
    read = to_floats if to_array(labels).dtype.kind in "fiub" else text_array
    classes, values = flat(read(labels)), flat(to_floats(scores))
    if len(classes) != len(values):
        raise ValueError("perfcurve needs one score for each label.")
    if np.isnan(values).any() or np.any(classes != classes):
        raise unsupported("perfcurve with NaN")
    is_positive = classes == read(positive).item()
    if is_positive.all() or not is_positive.any():
        raise ValueError("perfcurve needs samples of the positive class, and of another.")
    falling = np.unique(values)[::-1]

    def share_above(group: AnyArray) -> Any:
        return np.append(0, len(group) - np.sort(group).searchsorted(falling)) / len(group)

    x, y = share_above(values[~is_positive]), share_above(values[is_positive])
    area = np.sum(np.diff(x) * (y[1:] + y[:-1]) / 2)
    return results(nargout, x[:, None], y[:, None], np.append(falling[0], falling)[:, None], area)
