"""The largest and the smallest elements. NaN is skipped."""

from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import (
    along,
    common_type,
    expanded,
    is_double_matrix,
    is_double_vector,
    is_empty,
    results,
    split_flags,
    to_reals,
    to_whole,
    unsupported,
)
from nnclone.matlab.base.ordering import sort
from nnclone.matlab.base.reductions import reduction, running
from nnclone.matlab.values import REAL_TYPES, AnyArray, to_array, to_class, to_value

__all__ = ["bounds", "cummax", "cummin", "max", "maxk", "min", "mink", "nanmax", "nanmin"]


def max(x: Any, y: Any = None, *options: Any, nargout: int = 1) -> Any:
    """Return the largest element and its position, or the larger of `x` and `y`.

    ``max(x, [], dim)`` works along a dimension, and ``max(x, [], 'all')`` on all elements.

    Examples
    --------
    >>> from nnclone.matlab.base import max
    >>> max(np.array([[3, np.nan, 7]]), nargout=2), max(2, 5)
    ((np.float64(7.0), np.float64(3.0)), 5)
    """
    if not options:
        if type(x) in REAL_TYPES and type(y) in REAL_TYPES and nargout <= 1:
            best = x if x >= y or y != y else y
            return best if type(x) is type(y) else np.float64(best)
        if y is None and is_double_vector(x) and x.size and nargout <= 2:
            best = x.flat[index := x.argmax()]
            if best == best:
                return (best, index + 1.0) if nargout == 2 else best
    return _extreme("max", np.fmax, np.maximum, x, y, options, nargout)


def min(x: Any, y: Any = None, *options: Any, nargout: int = 1) -> Any:
    """Return the smallest element and its position, or the smaller of two, as in `max`."""
    if not options:
        if type(x) in REAL_TYPES and type(y) in REAL_TYPES and nargout <= 1:
            best = x if x <= y or y != y else y
            return best if type(x) is type(y) else np.float64(best)
        if y is None and is_double_vector(x) and x.size and nargout <= 2:
            best = x.flat[index := x.argmin()]
            if best == best:
                return (best, index + 1.0) if nargout == 2 else best
    return _extreme("min", np.fmin, np.minimum, x, y, options, nargout)


nanmax, nanmin = max, min


def _is_limit_of(limit: Any, vector: Any) -> bool:
    """Tell whether NumPy alone can compare these, as when a search keeps a point in its bounds."""
    if not is_double_vector(vector):
        return False
    return type(limit) in REAL_TYPES or (is_double_vector(limit) and limit.shape == vector.shape)


def _comparable(x: Any) -> AnyArray:
    array = to_array(x)
    return array if array.dtype.kind == "b" else to_reals(x)


def _extreme(
    function: str,
    skipping_nan: np.ufunc,
    keeping_nan: np.ufunc,
    x: Any,
    y: Any,
    options: tuple[Any, ...],
    nargout: int,
) -> Any:
    if not options and nargout <= 1 and (_is_limit_of(x, y) or _is_limit_of(y, x)):
        return to_value(skipping_nan(x, y))
    if not options and nargout <= 1 and y is None and is_double_matrix(x):
        return skipping_nan.reduce(x, 0, keepdims=True)
    numbers, flags = split_flags(function, options, "all", "linear", "omitnan", "includenan")
    if "linear" in flags and "all" not in flags:
        raise unsupported(f"The option 'linear' of {function}, other than after 'all',")
    options = tuple(o for o in options if not (isinstance(o, str) and o.lower() == "linear"))
    pick = keeping_nan if "includenan" in flags else skipping_nan
    if y is not None and not (options and is_empty(y)):
        if numbers or "all" in flags or nargout > 1:
            raise ValueError(f"{function} of two arrays takes no dimension, and has one output.")
        pair = expanded(_comparable(x), _comparable(y))
        result = pick(*pair)
        return to_value(result if result.dtype == bool else to_class(result, common_type(*pair)))
    array = _comparable(x)
    if array.shape == (0, 0) and not numbers:
        return results(nargout, array.copy(), np.zeros((0, 0)))
    array, axis, _ = reduction(function, array, options)
    if array.shape[axis] == 0:
        return results(nargout, array.copy(), np.zeros(array.shape))
    best = pick.reduce(array, axis, keepdims=True)
    if nargout <= 1:
        return to_value(best)
    is_best = (array == best) | (np.isnan(array) & np.isnan(best))
    return results(nargout, best, is_best.argmax(axis, keepdims=True) + 1)


def bounds(x: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the smallest and the largest element along a dimension."""
    rest: tuple[Any, ...] = ([], *options) if options else ()
    return results(nargout, min(x, *rest), max(x, *rest))


def cummax(x: Any, *options: Any) -> Any:
    """Return the largest element so far. The options are a dimension and 'reverse'."""
    return running("cummax", np.fmax, x, options)


def cummin(x: Any, *options: Any) -> Any:
    """Return the smallest element so far, with the options of `cummax`."""
    return running("cummin", np.fmin, x, options)


def _first(x: Any, k: Any, dim: Any, direction: str, nargout: int) -> Any:
    array, axis = along(_comparable(x), dim)
    both = sort(array, axis + 1, direction, "MissingPlacement", "last", nargout=2)
    first = (slice(None),) * axis + (slice(to_whole(k, "k", least=0)),)
    return results(nargout, *(to_array(part).reshape(array.shape)[first] for part in both))


def maxk(x: Any, k: Any, dim: Any = None, *, nargout: int = 1) -> Any:
    """Return the `k` largest elements, and their positions."""
    return _first(x, k, dim, "descend", nargout)


def mink(x: Any, k: Any, dim: Any = None, *, nargout: int = 1) -> Any:
    """Return the `k` smallest elements, and their positions."""
    return _first(x, k, dim, "ascend", nargout)
