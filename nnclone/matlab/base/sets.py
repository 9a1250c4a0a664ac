"""Distinct elements and set operations, on numbers, texts and rows.

Each function first numbers the items, so that equal items get the same code and the codes are in
the items' order. The rest is the same for every class. As in MATLAB, no NaN equals another.
"""

from typing import Any, NamedTuple

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.base.arguments import (
    common_type,
    flat,
    results,
    split_flags,
    unsupported,
)
from nnclone.matlab.base.ordering import row_order, sort_keys
from nnclone.matlab.values import (
    STRINGS,
    AnyArray,
    Category,
    class_of,
    like,
    shape_of,
    to_array,
    to_class,
    to_numbers,
)

__all__ = ["intersect", "ismember", "setdiff", "setxor", "union", "unique"]


class _Items(NamedTuple):
    """The items of all arguments, one after the other."""

    model: Any  # a value of the result's class
    rows: AnyArray  # a row for each item
    codes: AnyArray
    first_count: int  # the items of the first argument
    first_shape: tuple[int, ...]
    flags: set[str]

    def distinct(self, indexes: AnyArray) -> AnyArray:
        """Return the first index of each distinct item among these, in the order asked for."""
        first = indexes[np.unique(self.codes[indexes], return_index=True)[1]]
        return np.sort(first) if "stable" in self.flags else first

    def halves(self) -> list[AnyArray]:
        return np.split(np.arange(len(self.codes)), [self.first_count])

    def missing_from(self, indexes: AnyArray, others: AnyArray) -> AnyArray:
        return indexes[~np.isin(self.codes[indexes], self.codes[others])]

    def places_in(self, indexes: AnyArray, others: AnyArray) -> AnyArray:
        """Return each item's first position among the others, counted from 1, or 0."""
        codes, first = np.unique(self.codes[others], return_index=True)
        places = np.zeros(len(self.codes))
        places[codes] = first + 1
        return np.asarray(places[self.codes[indexes]])

    def value(self, indexes: AnyArray, as_row: bool) -> Any:
        rows = self.rows[indexes]
        return like(self.model, rows.T if as_row and "rows" not in self.flags else rows)

    def with_sources(self, indexes: AnyArray, as_row: bool, nargout: int) -> Any:
        """Return the items, and their positions in the first and in the second argument."""
        is_first = indexes < self.first_count
        first, second = indexes[is_first], indexes[~is_first] - self.first_count
        value = self.value(indexes, as_row)
        return results(nargout, value, first[:, None] + 1.0, second[:, None] + 1.0)


def _in_one_class(values: tuple[Any, ...]) -> tuple[Any, list[AnyArray]]:
    """Return a value of the result's class, and the values as arrays of that class."""
    classes = {class_of(value) for value in values}
    if not classes & {"cell", "string", "categorical"}:
        arrays = [to_array(value) for value in values]
        if len(classes) == 1:
            return 0, arrays
        arrays = [to_numbers(array) for array in arrays]
        dtype = "U1" if "char" in classes else common_type(*arrays)
        converted = [to_class(array, dtype) for array in arrays]
        is_exact = all(map(np.array_equal, arrays, map(to_numbers, converted)))
        return 0, converted if is_exact else arrays
    arrays = [to_array(Cell([v]) if class_of(v) == "char" else v) for v in values]
    if any(array.size and array.dtype.kind not in "OT" for array in arrays):
        raise TypeError("Texts cannot be compared with numbers.")
    if "categorical" in classes:
        return 0, _as_categoricals(arrays)
    if "string" in classes:
        return 0, [array.astype(STRINGS) for array in arrays]
    return Cell(), [array.astype(object) for array in arrays]


def _as_categoricals(arrays: list[AnyArray]) -> list[AnyArray]:
    entries = [entry for array in arrays for entry in array.flat]
    groups = {e.categories if isinstance(e, Category) else (e,): None for e in entries}
    names = tuple({name: None for group in groups for name in group})
    convert = np.frompyfunc(lambda entry: Category(getattr(entry, "name", entry), names), 1, 1)
    return [convert(array.astype(object)) for array in arrays]


def _items(function: str, values: tuple[Any, ...], options: tuple[Any, ...], *known: str) -> _Items:
    numbers, flags = split_flags(function, options, "rows", *known)
    if numbers:
        raise TypeError(f"{function} got too many arguments.")
    model, arrays = _in_one_class(values)
    if "rows" in flags and isinstance(model, Cell):
        raise unsupported(f"{function} with 'rows' on a cell")
    parts = arrays if "rows" in flags else [flat(array)[:, None] for array in arrays]
    filled = [part for part in parts if part.shape != (0, 0)] or parts
    if len({part.shape[1:] for part in filled}) > 1:
        raise ValueError(f"{function} with 'rows' needs the same number of columns in both.")
    rows = np.concatenate(filled)
    keys = sort_keys(like(model, rows)) if rows.size else np.zeros(rows.shape)
    order = row_order([(column, False) for column in keys.T], len(keys))
    ordered, codes = keys[order], np.zeros(len(keys), np.intp)
    codes[order[1:]] = (ordered[1:] != ordered[:-1]).any(axis=1).cumsum()
    return _Items(model, rows, codes, len(parts[0]), arrays[0].shape, flags)


def _are_rows(*values: Any) -> bool:
    return all(len(shape) == 2 and shape[0] == 1 for shape in map(shape_of, values))


def unique(x: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the distinct elements `c`, and columns such that c = x(ia) and x = c(ic).

    The options are 'rows', 'stable' or 'sorted', and 'first' or 'last'.
    """
    items = _items("unique", (x,), options, "stable", "sorted", "first", "last")
    everything = np.arange(len(items.codes))
    chosen = items.distinct(everything[::-1] if "last" in items.flags else everything)
    value = items.value(chosen, _are_rows(x))
    return results(
        nargout, value, chosen[:, None] + 1.0, items.places_in(everything, chosen)[:, None]
    )


def ismember(x: Any, members: Any, *options: Any, nargout: int = 1) -> Any:
    """Tell for each element, or with 'rows' each row, whether it is a member, and where first."""
    items = _items("ismember", (x, members), options)
    shape = (items.first_count, 1) if "rows" in items.flags else items.first_shape
    places = items.places_in(*items.halves()).reshape(shape, order="F")
    return results(nargout, places > 0, places)


def union(a: Any, b: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the elements of either, and their positions. The options are 'rows' and 'stable'."""
    items = _items("union", (a, b), options, "stable", "sorted")
    chosen = items.distinct(np.arange(len(items.codes)))
    return items.with_sources(chosen, _are_rows(a, b), nargout)


def intersect(a: Any, b: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the elements of both, and their positions, with the options of `union`."""
    items = _items("intersect", (a, b), options, "stable", "sorted")
    first, second = items.halves()
    chosen = items.distinct(first[items.places_in(first, second) > 0])
    value = items.value(chosen, _are_rows(a, b))
    return results(nargout, value, chosen[:, None] + 1.0, items.places_in(chosen, second)[:, None])


def setdiff(a: Any, b: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the elements of `a` that `b` lacks, and their positions, as in `union`."""
    items = _items("setdiff", (a, b), options, "stable", "sorted")
    chosen = items.distinct(items.missing_from(*items.halves()))
    return results(nargout, items.value(chosen, _are_rows(a)), chosen[:, None] + 1.0)


def setxor(a: Any, b: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the elements of only one of the two, and their positions, as in `union`."""
    items = _items("setxor", (a, b), options, "stable", "sorted")
    first, second = items.halves()
    single = np.concatenate([items.missing_from(first, second), items.missing_from(second, first)])
    return items.with_sources(items.distinct(single), _are_rows(a, b), nargout)
