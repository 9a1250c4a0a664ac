"""Sums, means and their like along a dimension.

Each takes a dimension, several or 'all', and 'omitnan'. Without a dimension it works along the
first one that is not 1, and ``[]`` counts as an empty column.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nnclone.matlab.base.arguments import (
    along,
    at_most,
    flat,
    is_double_matrix,
    is_double_vector,
    is_empty,
    padded,
    results,
    silently,
    split_flags,
    to_floats,
    to_reals,
    to_whole,
    to_wholes,
)
from nnclone.matlab.values import (
    REAL_TYPES,
    AnyArray,
    shape_of,
    to_array,
    to_class,
    to_numbers,
    to_value,
)

__all__ = [
    "all", "any", "cumprod", "cumsum", "cumtrapz", "diff", "mean", "mean2", "median", "mode",
    "nanmean", "nanmedian", "nanstd", "nansum", "nanvar", "nnz", "prod", "rms", "std", "sum",
    "trapz", "var",
]  # fmt: skip


class Reduction(NamedTuple):
    """An array, the axis to work along, and the words among the options."""

    array: AnyArray
    axis: int
    flags: set[str]

    def kept(self) -> AnyArray:
        """Return the mask of the elements that count."""
        if "omitnan" in self.flags:
            return np.asarray(~np.isnan(self.array))
        return np.ones(self.array.shape, bool)

    def total(self, terms: AnyArray) -> Any:
        """Return the sum of the `terms` that count."""
        if "omitnan" in self.flags:
            terms = np.where(self.kept(), terms, 0)
        return terms.sum(self.axis, keepdims=True)

    def length(self) -> Any:
        if "omitnan" in self.flags:
            return self.total(np.ones_like(self.array.real))
        return self.array.shape[self.axis]

    def mean(self, terms: AnyArray) -> Any:
        return self.total(terms) / self.length()


def reduction(function: str, array: AnyArray, options: Sequence[Any]) -> Reduction:
    """Read the options of a reduction. Several dimensions are merged into the first of them."""
    if not options:
        return Reduction(*along(array.reshape(0, 1) if array.shape == (0, 0) else array), set())
    if len(options) == 1 and type(options[0]) is int:
        return Reduction(*along(array, options[0]), set())
    numbers, flags = split_flags(function, options, "all", "omitnan", "includenan")
    [dim] = at_most(1, function, numbers)
    if "all" in flags:
        return Reduction(flat(array)[:, None], 0, flags)
    if dim is None:
        return reduction(function, array, ())._replace(flags=flags)
    if shape_of(dim) == (1, 1):
        return Reduction(*along(array, dim), flags)
    axes = sorted({number - 1 for number in to_wholes(dim, "A dimension", least=1)})
    array = padded(array, axes[-1] + 1)
    shape = [1 if axis in axes else size for axis, size in enumerate(array.shape)]
    shape[axes[0]] = math.prod(array.shape[axis] for axis in axes)
    together = np.moveaxis(array, axes, range(axes[0], axes[0] + len(axes)))
    return Reduction(together.reshape(shape, order="F"), axes[0], flags)


def in_class_of(x: Any, result: AnyArray) -> Any:
    """Return a result that was computed in doubles in the integer class of `x`, if it has one."""
    dtype = to_numbers(x).dtype
    return to_value(to_class(result, dtype) if dtype.kind in "iu" else result)


def sum(x: Any, *options: Any) -> Any:
    """Return the sum along a dimension.

    Examples
    --------
    >>> from nnclone.matlab.base import sum
    >>> x = np.array([[1., 2.], [3., np.nan]])
    >>> sum(x), sum(x, 'all', 'omitnan')
    (array([[ 4., nan]]), np.float64(6.0))
    """
    return x if type(x) in REAL_TYPES and not options else _sum(x, options)


def _plain_dimension(x: Any, options: tuple[Any, ...]) -> int:
    """Return the dimension, 1 or 2, if `x` is a matrix of doubles that is no vector. Else 0."""
    dim = options[0] if len(options) == 1 else None if options else 1
    return dim if type(dim) is int and dim in (1, 2) and is_double_matrix(x) else 0


@silently
def _sum(x: Any, options: tuple[Any, ...]) -> Any:
    if not options and is_double_vector(x):
        return np.add.reduce(x, None)
    if not options and _is_mask_vector(x):
        return np.float64(np.count_nonzero(x))
    if dim := _plain_dimension(x, options):
        return np.add.reduce(x, dim - 1, keepdims=True)
    over = reduction("sum", to_floats(x), options)
    return in_class_of(x, over.total(over.array))


@silently
def prod(x: Any, *options: Any) -> Any:
    """Return the product along a dimension."""
    if not options and is_double_vector(x):
        return np.multiply.reduce(x, None)
    over = reduction("prod", to_floats(x), options)
    return in_class_of(x, over.array.prod(over.axis, keepdims=True, where=over.kept()))


@silently
def mean(x: Any, *options: Any) -> Any:
    """Return the mean along a dimension."""
    if not options and is_double_vector(x):
        return np.add.reduce(x, None) / x.size
    over = reduction("mean", to_floats(x), options)
    return to_value(over.mean(over.array))


def mean2(x: Any) -> Any:
    """Return the mean of all elements."""
    return mean(x, "all")


@silently
def rms(x: Any, *options: Any) -> Any:
    """Return the root of the mean square along a dimension."""
    over = reduction("rms", to_floats(x), options)
    return to_value(np.sqrt(over.mean(np.abs(over.array) ** 2)))


@silently
def var(x: Any, *options: Any) -> Any:
    """Return the variance. The first option is 0 to divide by N - 1, 1 for N, or weights."""
    has_weight = options and not isinstance(options[0], str)
    weight, options = (options[0], options[1:]) if has_weight else (0, options)
    over = reduction("var", to_floats(x), options)
    weights = flat(to_reals(0 if is_empty(weight) else weight))
    if weights.tolist() in ([0], [1]):
        squares = np.abs(over.array - over.mean(over.array)) ** 2
        count = over.length()
        return to_value(over.total(squares) / (count - (count > 1) * int(weights[0] == 0)))
    if len(weights) != over.array.shape[over.axis] or np.any(weights < 0):
        raise ValueError(
            "The weight must be 0, 1, or a vector with a number of 0 or more for each element."
        )
    weights = weights.reshape([-1 if axis == over.axis else 1 for axis in range(over.array.ndim)])
    weights = weights / over.total(weights * np.ones_like(over.array.real))
    centre = over.total(weights * over.array)
    return to_value(over.total(weights * np.abs(over.array - centre) ** 2))


def std(x: Any, *options: Any) -> Any:
    """Return the standard deviation, with the options of `var`."""
    return to_value(np.sqrt(var(x, *options)))


def _sorted_with_nan_last(over: Reduction) -> AnyArray:
    """Return the sorted elements as floats, and one more NaN, so that there always is one."""
    shape = [1 if axis == over.axis else size for axis, size in enumerate(over.array.shape)]
    array = to_floats(over.array)
    longer = np.concatenate([array, np.full(shape, np.nan, array.dtype)], over.axis)
    return np.sort(longer, over.axis)


@silently
def median(x: Any, *options: Any) -> Any:
    """Return the median along a dimension."""
    over = reduction("median", to_reals(x), options)
    ordered = _sorted_with_nan_last(over)
    count = (~np.isnan(ordered)).sum(over.axis, keepdims=True)
    low, high = (np.take_along_axis(ordered, k, over.axis) for k in ((count - 1) // 2, count // 2))
    return in_class_of(x, np.where(count == over.length(), (low + high) / 2, np.nan))


def mode(x: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the most frequent value, the smallest of several, and how often it occurs."""
    over = reduction("mode", to_reals(x), options)
    ordered = np.moveaxis(_sorted_with_nan_last(over), over.axis, -1)
    position = np.arange(ordered.shape[-1])
    starts_run = ordered != np.roll(ordered, 1, -1)
    run_start = np.maximum.accumulate(np.where(starts_run, position, 0), -1)
    run_length = np.where(np.isnan(ordered), 0, position - run_start + 1.0)
    best = run_length.argmax(-1, keepdims=True)
    value, count = (
        np.moveaxis(np.take_along_axis(array, best, -1), -1, over.axis)
        for array in (ordered, run_length)
    )
    is_coded = to_array(x).dtype.kind in "bU" and over.array.size
    common = to_class(value, to_array(x).dtype) if is_coded else in_class_of(x, value)
    return results(nargout, common, count)


def nansum(x: Any, *options: Any) -> Any:
    """Return `sum` without the NaNs."""
    return sum(x, *options, "omitnan")


def nanmean(x: Any, *options: Any) -> Any:
    """Return `mean` without the NaNs."""
    return mean(x, *options, "omitnan")


def nanmedian(x: Any, *options: Any) -> Any:
    """Return `median` without the NaNs."""
    return median(x, *options, "omitnan")


def nanvar(x: Any, *options: Any) -> Any:
    """Return `var` without the NaNs."""
    return var(x, *options, "omitnan")


def nanstd(x: Any, *options: Any) -> Any:
    """Return `std` without the NaNs."""
    return std(x, *options, "omitnan")


def _is_mask_vector(x: Any) -> bool:
    return type(x) is np.ndarray and x.ndim == 2 and 1 in x.shape and x.dtype.char == "?"


def any(x: Any, *options: Any) -> Any:
    """Tell whether any element along a dimension is not zero. NaN is ignored."""
    if not options and _is_mask_vector(x):
        return bool(np.count_nonzero(x))
    array, axis, _ = reduction("any", to_numbers(x), options)
    return to_value(((array != 0) & (array == array)).any(axis, keepdims=True))


def all(x: Any, *options: Any) -> Any:
    """Tell whether no element along a dimension is zero."""
    if not options and _is_mask_vector(x):
        return bool(np.count_nonzero(x) == x.size)
    array, axis, _ = reduction("all", to_numbers(x), options)
    return to_value(array.all(axis, keepdims=True))


def nnz(x: Any) -> int:
    """Return the number of elements that are not zero."""
    return int(np.count_nonzero(to_numbers(x)))


@silently
def running(function: str, operation: np.ufunc, x: Any, options: Sequence[Any]) -> Any:
    """Return the running result of an operation along a dimension."""
    if not options and is_double_vector(x) and x.size > 1:
        return operation.accumulate(x, int(len(x) == 1))
    numbers, flags = split_flags(function, options, "reverse", "forward", "omitnan")
    array, axis = along(to_floats(x), *at_most(1, function, numbers))
    if "omitnan" in flags and operation.identity is not None:
        array = np.where(np.isnan(array), operation.identity, array)
    if "reverse" in flags:
        return in_class_of(x, np.flip(operation.accumulate(np.flip(array, axis), axis), axis))
    return in_class_of(x, operation.accumulate(array, axis))


def cumsum(x: Any, *options: Any) -> Any:
    """Return the running sum. The options are a dimension, 'reverse' and 'omitnan'."""
    return running("cumsum", np.add, x, options)


def cumprod(x: Any, *options: Any) -> Any:
    """Return the running product, with the options of `cumsum`."""
    return running("cumprod", np.multiply, x, options)


@silently
def diff(x: Any, order: Any = None, dim: Any = None) -> Any:
    """Return the differences between neighbours, taken `order` times."""
    for _ in range(1 if is_empty(order) else to_whole(order, "The order", least=1)):
        if dim is None and shape_of(x) in ((1, 1), (0, 0)):
            return np.zeros((0, 0), to_numbers(x).dtype)
        array, axis = along(to_floats(x), dim)
        x = in_class_of(x, np.diff(array, axis=axis))
    return x


def _trapezoids(function: str, arguments: tuple[Any, ...]) -> tuple[AnyArray, int]:
    """Read ``(y)``, ``(y, dim)``, ``(x, y)`` or ``(x, y, dim)``, and return each strip's area."""
    if len(arguments) == 1 or (len(arguments) == 2 and shape_of(arguments[1]) == (1, 1)):
        arguments = (1, *arguments)
    y, axis, _ = reduction(function, to_floats(arguments[1]), arguments[2:])
    y, x = np.moveaxis(y, axis, -1), to_floats(arguments[0])
    if x.size != 1 and x.size != y.shape[-1]:
        raise ValueError(f"{function} needs one spacing, or a vector with an x for each y.")
    steps = x.item() if x.size == 1 and y.shape[-1] != 1 else np.diff(flat(x))
    return np.moveaxis(steps * (y[..., 1:] + y[..., :-1]) / 2, -1, axis), axis


@silently
def trapz(*arguments: Any) -> Any:
    """Return the integral by the trapezoid rule: ``trapz(y)`` or ``trapz(x, y)``, and a dim."""
    areas, axis = _trapezoids("trapz", arguments)
    return to_value(areas.sum(axis, keepdims=True))


@silently
def cumtrapz(*arguments: Any) -> Any:
    """Return the running integral, with the arguments of `trapz`."""
    areas, axis = _trapezoids("cumtrapz", arguments)
    return to_value(np.insert(areas, 0, 0, axis).cumsum(axis))
