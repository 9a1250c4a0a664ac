"""Sorting and searching. Every sort is stable, and NaN is larger than any number."""

from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import (
    along,
    at_most,
    choice,
    described,
    flat,
    is_double_vector,
    is_empty,
    is_vector,
    named_options,
    results,
    split_flags,
    to_reals,
    to_whole,
    to_wholes,
)
from nnclone.matlab.base.classes import double, iscellstr
from nnclone.matlab.values import STRINGS, AnyArray, class_of, like, to_array, to_numbers, to_value

__all__ = ["find", "issorted", "sort"]


def sort_keys(x: Any) -> AnyArray:
    """Return doubles that are in the same order as the elements, which may be texts."""
    array = to_array(x)
    if array.dtype.kind not in "OT":
        return to_reals(array).astype(np.float64, copy=False)
    if class_of(x) == "categorical":
        return to_array(double(x))
    if class_of(x) == "string" or iscellstr(x):
        ranks = np.unique(array.astype(STRINGS).ravel(), return_inverse=True)[1]
        return ranks.reshape(array.shape).astype(np.float64)
    raise TypeError(f"Only numbers and texts have an order, but got {described(x)}.")


def _descending_order(keys: AnyArray, axis: int) -> AnyArray:
    """Return the order from the largest down, in which equal keys keep their order."""
    backwards = np.flip(keys, axis).argsort(axis, kind="stable")
    return np.asarray(keys.shape[axis] - 1 - np.flip(backwards, axis))


def sort(x: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the sorted elements and their old positions.

    The options are a dimension, 'ascend' or 'descend', and ``'MissingPlacement', 'last'``.

    Examples
    --------
    >>> from nnclone.matlab.base import sort
    >>> sort(np.array([[2, 9, 2]]), 'descend', nargout=2)
    (array([[9., 2., 2.]]), array([[2., 1., 3.]]))
    """
    if is_double_vector(x) and not options:
        if nargout <= 1:
            return to_value(np.sort(x, int(len(x) == 1), kind="stable"))
        order = x.ravel().argsort(kind="stable").reshape(x.shape)
        return results(nargout, x.take(order), order + 1.0)
    place = "auto"
    if len(options) > 1 and str(options[-2]).lower() == "missingplacement":
        pair = named_options("sort", options[-2:], MissingPlacement=place)
        place, options = choice("sort", *pair.values(), "auto", "first", "last"), options[:-2]
    numbers, flags = split_flags("sort", options, "ascend", "descend")
    array, axis = along(to_array(x), *at_most(1, "sort", numbers))
    keys, is_descending = sort_keys(x).reshape(array.shape), "descend" in flags
    if place == ("last" if is_descending else "first"):
        keys, is_descending = -keys, not is_descending
    order = _descending_order(keys, axis) if is_descending else keys.argsort(axis, kind="stable")
    return results(nargout, like(x, np.take_along_axis(array, order, axis)), order + 1.0)


def row_order(columns: list[tuple[AnyArray, bool]], count: int) -> AnyArray:
    """Return the order of `count` rows, given each column's keys and whether it descends."""
    order = np.arange(count)
    for keys, is_descending in reversed(columns):
        keys = keys[order]
        order = order[_descending_order(keys, 0) if is_descending else keys.argsort(kind="stable")]
    return order


def sorted_rows(x: Any, options: tuple[Any, ...], nargout: int) -> Any:
    """Return what ``sortrows`` does for anything but a table."""
    array = to_array(x)
    numbers, flags = split_flags("sortrows", options, "ascend", "descend")
    [given] = at_most(1, "sortrows", numbers)
    chosen = range(1, array.shape[1] + 1) if given is None else to_wholes(given, "A column")
    if array.ndim != 2 or not all(0 < abs(column) <= array.shape[1] for column in chosen):
        raise ValueError(f"sortrows cannot sort {described(x)} by the columns {list(chosen)}.")
    columns = [
        (_column_keys(x, array[:, abs(k) - 1, None]), "descend" in flags if flags else k < 0)
        for k in chosen
    ]
    order = row_order(columns, len(array))
    return results(nargout, like(x, array[order]), order[:, None] + 1.0)


def _column_keys(model: Any, column: AnyArray) -> AnyArray:
    if class_of(model) == "cell" and not any(isinstance(entry, str) for entry in column.flat):
        return np.array([to_reals(entry).item() for entry in column.flat])
    return flat(sort_keys(like(model, column)))


def issorted(x: Any, *options: Any) -> bool:
    """Tell whether `sort`, or with 'rows' `sortrows`, would leave `x` as it is."""
    keys = sort_keys(x)
    by_rows = len(options) == 1 and str(options[0]) == "rows"
    ordered = sorted_rows(keys, (), 1) if by_rows else sort(keys, *options)
    return np.array_equal(to_array(ordered), keys, equal_nan=True)


def find(x: Any, count: Any = None, end: Any = "first", *, nargout: int = 1) -> Any:
    """Return the positions of the elements that are not zero, or their rows, columns and values.

    With `count`, only so many are taken from the 'first' or the 'last' end.
    """
    array = to_array(x)
    is_mask = array.dtype == bool and is_vector(array) and array.size > 1
    if is_mask and count is None and nargout <= 1:
        found = array.ravel().nonzero()[0] + 1.0
        return to_value(found[None] if len(array) == 1 else found[:, None])
    indexes: AnyArray = np.flatnonzero(flat(array if array.dtype == bool else to_numbers(x)))
    if not is_empty(count):
        most = to_whole(count, "The number of positions", least=1)
        is_last = choice("find", end, "first", "last") == "last"
        indexes = indexes[-most:] if is_last else indexes[:most]
    if array.shape in ((0, 0), (1, 1)):
        indexes = indexes.reshape(len(indexes), len(indexes))
    else:
        indexes = indexes[None, :] if array.ndim == 2 and len(array) == 1 else indexes[:, None]
    if nargout <= 1:
        return results(nargout, indexes + 1)
    columns, rows = np.divmod(indexes, max(len(array), 1))
    return results(nargout, rows + 1, columns + 1, flat(array)[indexes])
