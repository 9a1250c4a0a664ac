"""Counting and summing in bins."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import (
    along,
    choice,
    flat,
    is_empty,
    is_vector,
    named_options,
    results,
    silently,
    to_floats,
    to_positions,
    to_reals,
    to_scalar,
    to_whole,
    to_wholes,
    unsupported,
)
from nnclone.matlab.values import AnyArray, to_array, to_value

__all__ = ["accumarray", "discretize", "histc", "histcounts"]


def _edges(value: Any, function: str) -> AnyArray:
    edges = flat(to_floats(value))
    if len(edges) < 2:
        raise unsupported(f"{function} without a vector of edges")
    if not np.all(edges[1:] >= edges[:-1]):
        raise ValueError(f"The edges of {function} must not decrease.")
    return edges


def _bins(x: Any, edges: AnyArray) -> AnyArray:
    """Return each value's bin from 1, or 0. The last edge is a bin of its own."""
    values = to_reals(x)
    return np.where(values <= edges[-1], np.searchsorted(edges, values, "right"), 0)


def _counts(bins: AnyArray, count: int) -> AnyArray:
    return np.bincount(bins.ravel(), minlength=count + 1)[1:].astype(np.float64)


def histc(x: Any, edges: Any, *, nargout: int = 1) -> Any:
    """Return the counts from each edge up to the next, for each column, and each value's bin."""
    limits = _edges(edges, "histc")
    bins, axis = along(_bins(x, limits))
    return results(
        nargout, np.apply_along_axis(_counts, axis or int(bins.size == 1), bins, len(limits)), bins
    )


@silently
def histcounts(x: Any, edges: Any = (), *options: Any, nargout: int = 1) -> Any:
    """Return the counts between given edges, the edges, and each value's bin.

    The option 'Normalization' is 'count', 'probability' or 'pdf'.
    """
    limits = _edges(() if isinstance(edges, str) else edges, "histcounts")
    bins = np.minimum(_bins(x, limits), len(limits) - 1)
    [kind] = named_options("histcounts", options, Normalization="count").values()
    divisors = {"count": 1, "probability": bins.size, "pdf": bins.size * np.diff(limits)}
    counts = _counts(bins, len(limits) - 1) / divisors[choice("histcounts", kind, *divisors)]
    return results(nargout, counts, limits.copy(), bins)


def discretize(x: Any, edges: Any) -> Any:
    """Return each value's bin between given edges, or NaN."""
    bins = histcounts(x, edges, nargout=3)[2]
    return to_value(np.where(bins > 0, bins, np.nan))


def hist_counts(y: Any, bins: Any = 10) -> tuple[AnyArray, AnyArray]:
    """Return the counts and the centres of MATLAB's ``hist``, for a number of bins or centres.

    They are rows for a vector. A matrix gives a column of counts for each of its columns.
    """
    data, centres = to_floats(y), flat(to_floats(bins))
    columns = flat(data)[:, None] if is_vector(data) else data
    if len(centres) == 1:
        count, finite = to_whole(bins, "The number of bins", least=1), data[np.isfinite(data)]
        low, high = (finite.min(), finite.max()) if finite.size else (0, 0)
        if low == high:
            low, high = low - count // 2 - 0.5, high + (count + 1) // 2 - 0.5
        edges = low + (high - low) / count * np.arange(count + 1)
        centres, inner = edges[:-1] + (high - low) / count / 2, edges[1:-1]
    else:
        inner = centres[:-1] + np.diff(centres) / 2
    places = np.where(np.isnan(columns), 0, np.searchsorted(inner, columns) + 1)
    counts = np.apply_along_axis(_counts, 0, places, len(centres))
    return (
        (counts.T, centres[None, :].copy())
        if is_vector(data)
        else (counts, centres[:, None].copy())
    )


def accumarray(
    subscripts: Any,
    values: Any,
    size: Any = None,
    function: Callable[[Any], Any] | None = None,
    fill: Any = 0,
) -> Any:
    """Return for each place the sum, or a function, of the values whose row of subscripts it is."""
    indexes, numbers = to_positions(subscripts, np.inf, "Subscripts"), flat(to_floats(values))
    if len(indexes) == 1 and len(numbers) > 1:
        indexes = indexes.T
    if len(numbers) not in (1, len(indexes)):
        raise ValueError("accumarray needs one value, or one for each row of subscripts.")
    needed = [*(indexes.max(axis=0, initial=-1) + 1), *[1] * (indexes.shape[1] == 1)]
    shape = needed if is_empty(size) else to_wholes(size, "A size", least=0)
    places: Any = (
        indexes[:, 0]
        if indexes.shape[1] == 1
        else np.ravel_multi_index(indexes.T, shape, order="F")
    )
    numbers, result = np.broadcast_to(numbers, len(places)), np.zeros(np.prod(shape, dtype=int))
    if function is None or is_empty(function):
        np.add.at(result, places, numbers)
    else:
        order = places.argsort(kind="stable")
        used, starts = np.unique(places[order], return_index=True)
        for place, group in zip(used, np.split(numbers[order], starts[1:]), strict=False):
            result[place] = to_scalar(function(to_value(group[:, None])), "The function's result")
    result[np.bincount(places, minlength=len(result)) == 0] = to_scalar(fill, "The fill value")
    return to_value(to_array(result.reshape(shape, order="F")))
