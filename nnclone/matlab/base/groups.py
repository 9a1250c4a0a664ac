"""Class labels: categoricals, their numbers, one-hot codes and confusion matrices."""

from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.base.arguments import (
    along,
    copied,
    described,
    flat,
    is_vector,
    named_options,
    results,
    to_positions,
    unsupported,
)
from nnclone.matlab.base.cells import cat
from nnclone.matlab.base.classes import category_names, double
from nnclone.matlab.base.formatting import num2str
from nnclone.matlab.base.sets import ismember, unique
from nnclone.matlab.base.texts import cellstr, strtrim, text_array
from nnclone.matlab.values import (
    AnyArray,
    Category,
    class_of,
    like,
    object_array,
    to_array,
    to_value,
)

__all__ = [
    "categorical", "categories", "confusionmat", "countcats", "dummyvar", "findgroups", "grp2idx",
    "onehotencode", "tabulate",
]  # fmt: skip

_TEXTS = ("cell", "string")


def _names(labels: Any) -> list[str]:
    if class_of(labels) in (*_TEXTS, "categorical", "char"):
        return list(flat(text_array(labels)))
    return [num2str(label) for label in flat(to_array(labels))]


def _column(labels: Any) -> Any:
    labels = cellstr(labels) if class_of(labels) == "char" else labels
    if not is_vector(array := to_array(labels)):
        raise ValueError(f"Labels must be a vector, but are {described(labels)}.")
    return like(labels, flat(array)[:, None])


def _levels(labels: Any, order: str) -> Any:
    """Return the distinct labels as a column, without NaN and empty text."""
    if class_of(labels) == "categorical":
        names = tuple(categories(labels))
        return to_value(object_array([Category(name, names) for name in names], (len(names), 1)))
    distinct = flat(to_array(unique(labels, order)))
    is_known = distinct != "" if class_of(labels) in _TEXTS else distinct == distinct
    return like(labels, distinct[is_known][:, None])


def _numbers(labels: Any, levels: Any) -> AnyArray:
    """Return each label's position among the levels, from 1, or NaN."""
    places = to_array(ismember(labels, levels, nargout=2)[1])
    return np.where(places > 0, places, np.nan)


def categorical(x: Any, values: Any = None, names: Any = None) -> Any:
    """Return labels as a categorical. Its categories are the sorted labels, or `values`."""
    if class_of(x) == "categorical" and values is None:
        return copied(x)
    labels = strtrim(x) if class_of(x) in _TEXTS else x
    if class_of(x) == "char":
        raise TypeError("categorical needs a cell of texts, not a char array. Use cellstr.")
    levels = _levels(labels, "sorted") if values is None else values
    known = _names(levels if names is None else names)
    if names is None and class_of(levels) == "logical":
        known = [{"0": "false", "1": "true"}[name] for name in known]
    if len(known) != to_array(levels).size or (names is None and len(set(known)) < len(known)):
        raise ValueError("categorical needs a different name for each value.")
    all_names = tuple(dict.fromkeys(known))
    elements = object_array(
        [Category(name, all_names) for name in (None, *known)], (len(known) + 1,)
    )
    return to_value(elements[np.nan_to_num(_numbers(labels, levels)).astype(np.intp)])


def categories(x: Any) -> Cell:
    """Return the names of a categorical's categories as a column."""
    if class_of(x) != "categorical":
        raise TypeError(f"A categorical is needed here, but got {described(x)}.")
    names = category_names(x)
    return Cell(names, (len(names), 1))


def countcats(x: Any) -> Any:
    """Return how often each category occurs in a vector, or in each column."""
    numbers, axis = along(to_array(double(x)))
    wanted = range(1, len(categories(x)) + 1)
    counts = [(numbers == number).sum(axis, keepdims=True) for number in wanted]
    return to_value(np.concatenate(counts, axis))


def _grouped(labels: Any) -> tuple[AnyArray, Any]:
    """Return a column's numbers and levels. Texts are numbered in the order in which they come."""
    levels = _levels(labels, "stable" if class_of(labels) in _TEXTS else "sorted")
    return _numbers(labels, levels), levels


def grp2idx(labels: Any, *, nargout: int = 1) -> Any:
    """Return each label's number as a column, the groups' names, and the groups."""
    numbers, levels = _grouped(_column(labels))
    names = _names(levels)
    return results(nargout, numbers, Cell(names, (len(names), 1)), levels)


def findgroups(labels: Any, *, nargout: int = 1) -> Any:
    """Return each label's number among the sorted labels that occur, and those labels."""
    if class_of(labels) == "categorical" and not np.all(countcats(labels)):
        raise unsupported("findgroups of a categorical with a category that does not occur")
    levels = _levels(_column(labels), "sorted")
    in_line = like(levels, to_array(levels).T) if len(to_array(labels)) == 1 else levels
    return results(nargout, _numbers(labels, levels), in_line)


def tabulate(labels: Any, *, nargout: int = 1) -> Any:
    """Return a row for each label with its count and percentage, or with ``nargout=0`` print it.

    If the labels are whole numbers from 1, those that do not occur get a row too.
    """
    is_numeric = class_of(labels) == "double"
    numbers, levels = _grouped(_column(labels))
    known = flat(to_array(levels))
    if is_numeric and np.all((known >= 1) & (known % 1 == 0)):
        numbers, levels = to_array(labels), np.arange(1, known.max(initial=0) + 1)[:, None]
    names = _names(levels)
    counts = np.array([np.sum(numbers == k) for k in range(1, len(names) + 1)], np.float64)
    percentages = 100 * counts / counts.sum()
    rows = list(zip(names, counts, percentages, strict=True))
    if nargout:
        return (
            np.column_stack([levels, counts, percentages]) if is_numeric else Cell.from_rows(rows)
        )
    width = max(map(len, ["Value", *names])) + 2
    print(f"{'Value':>{width}}    Count   Percent")
    for name, count, percentage in rows:
        print(f"{name:>{width}}{count:9.0f}{percentage:10.2f}%")
    return None


def _one_hot(numbers: AnyArray, count: int, axis: int) -> AnyArray:
    codes = np.concatenate([numbers == k for k in range(1, count + 1)], axis)
    return np.where(np.isnan(numbers), np.nan, codes)


def dummyvar(groups: Any) -> Any:
    """Return a column of zeros and ones for each group of each grouping variable."""
    if class_of(groups) in (*_TEXTS, "categorical"):
        numbers, levels = _grouped(_column(groups))
        return to_value(_one_hot(numbers, to_array(levels).size, 1))
    matrix = to_array(double(groups))
    to_positions(matrix[~np.isnan(matrix)], np.inf, "The groups of dummyvar")
    columns = matrix if len(matrix) == 1 else matrix.T
    return to_value(
        np.hstack([_one_hot(c[:, None], int(np.fmax.reduce(c, initial=0)), 1) for c in columns])
    )


def onehotencode(labels: Any, dim: Any, *options: Any) -> Any:
    """Return a one-hot code of each label along a dimension. The option is 'ClassNames'."""
    [names] = named_options("onehotencode", options, ClassNames=None).values()
    numbers, axis = along(
        _numbers(labels, names := categories(labels) if names is None else names), dim
    )
    if numbers.shape[axis] != 1:
        raise ValueError("onehotencode needs a dimension in which the labels have length 1.")
    return to_value(_one_hot(numbers, to_array(names).size, axis))


def confusionmat(known: Any, predicted: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the counts with a row for each known class, and the classes. The option is 'Order'."""
    [order] = named_options("confusionmat", options, Order=None).values()
    if to_array(_column(known)).size != to_array(_column(predicted)).size:
        raise ValueError("confusionmat needs as many predicted labels as known ones.")
    labels = cat(1, _column(known), _column(predicted))
    numbers, levels = _grouped(labels)
    if order is not None:
        is_missing, levels = np.isnan(numbers), _column(order)
        numbers = _numbers(labels, levels)
        if np.any(np.isnan(numbers) & ~is_missing):
            raise ValueError("The Order of confusionmat must hold every label.")
    pairs = numbers.reshape(2, -1)
    counts = np.zeros((to_array(levels).size,) * 2)
    np.add.at(counts, tuple(pairs[:, ~np.isnan(pairs).any(axis=0)].astype(np.intp) - 1), 1)
    return results(nargout, counts, levels)
