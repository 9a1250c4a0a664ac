"""Writing with MATLAB's subscripts: ``x(i, j) = v`` with growth, and ``x(i) = []``.

Each function returns the changed value, and reuses its first argument where it can. So the caller
writes ``x = put(x, ...)``, and `x` must share its elements with no other variable. None stands for
a variable that does not exist yet.
"""

import math
from typing import Any

import numpy as np

from nnclone.matlab.language.copying import copy
from nnclone.matlab.language.joining import as_strings, is_graphics
from nnclone.matlab.language.reading import base, element_place, elements, is_table, table_positions
from nnclone.matlab.language.subscripts import (
    ALL,
    Positions,
    check_inside,
    folded,
    is_colon,
    is_row_mask,
    line_place,
    positions,
    reach,
)
from nnclone.matlab.values import (
    REAL_TYPES,
    AnyArray,
    class_of,
    like,
    shape_of,
    size_text,
    to_array,
    to_class,
    to_numbers,
    trimmed,
)
from nnclone.structs import Struct

_DOUBLE = np.dtype(float)


def put(x: Any, *subscripts: Any, to: Any) -> Any:
    """Do MATLAB's ``x(i, j, ...) = to``, and return `x`. It grows where it must.

    Examples
    --------
    >>> put(None, 3, to=5)
    array([[0., 0., 5.]])
    """
    if type(x) is np.ndarray and x.dtype is _DOUBLE:
        if type(to) in REAL_TYPES and (place := element_place(x, subscripts)):
            x[place] = to
            return x
        if _put_part(x, subscripts, to):
            return x
    if is_table(x) or is_table(to):
        return _put_rows(x, subscripts, to)
    if hasattr(type(x), "store"):  # a containers.Map
        x.store(*subscripts, to)
        return x
    if not subscripts:
        raise IndexError("An assignment to x() needs a subscript.")
    array, values = _in_one_class(x, to)
    model = to if x is None or (class_of(to) == "cell" and not array.size) else x
    write = _put_linear if len(subscripts) == 1 else _put_block
    array = write(array, subscripts, values)
    if array.dtype.kind == "O":
        _fill_gaps(array, model, values)
    return array if array.dtype.char in "d?" else like(model, array)


def _put_part(x: AnyArray, subscripts: tuple[Any, ...], to: Any) -> bool:
    """Write doubles into a row, a column or a mask, as searches do. Tell whether it was done."""
    is_number = type(to) in REAL_TYPES
    if not is_number and not (type(to) is np.ndarray and to.dtype is _DOUBLE):
        return False
    index: Any = line_place(x, subscripts)
    if index:
        fits = is_number or to.shape == x[index].shape
    elif is_row_mask(x, subscripts):
        index = subscripts[0]
        fits = is_number or to.shape == (1, np.count_nonzero(index))
        to = to if is_number else to.flatten()
    else:  # as in x(i, find(...)) = limit, where nothing was found
        is_none = (
            len(subscripts) == 2 and type(subscripts[1]) is np.ndarray and not subscripts[1].size
        )
        return is_number and is_none and bool(line_place(x, (subscripts[0], ALL)))
    if fits:
        x[index] = to
    return bool(fits)


def _put_rows(table: Any, subscripts: tuple[Any, ...], rows: Any) -> Any:
    if len(subscripts) != 2 or not is_colon(subscripts[1]):
        raise NotImplementedError(
            "Only whole rows of a table can be assigned. For one variable, write T.name(rows) = v."
        )
    height = 0 if table is None else shape_of(table)[0]
    chosen = positions(subscripts[0], height).ravel().tolist()
    return base().tabular.put_rows(
        table, chosen, rows if is_table(rows) else base().cell2table(rows)
    )


def _in_one_class(x: Any, to: Any) -> tuple[AnyArray, AnyArray]:
    """Return both sides as arrays of one type. As in MATLAB, the left side keeps its class."""
    values = elements(to)
    if x is None:
        return np.zeros((0, 0), values.dtype), values
    array = to_array(x)
    if array.dtype.kind == "O" or values.dtype.kind == "O":
        return _as_objects(x, to)
    if array.dtype == values.dtype:
        return array, values
    if array.dtype.kind == "T":
        return array, as_strings(to)
    numbers = to_numbers(values)
    if array.dtype == bool and np.isnan(numbers).any():
        raise ValueError("NaN cannot be stored in a logical array.")
    if numbers.dtype.kind == "c" and array.dtype.kind == "f":
        array = array + 0j
    return array, to_class(numbers, array.dtype)


def _as_objects(x: Any, to: Any) -> tuple[AnyArray, AnyArray]:
    array, values = to_array(x), to_array(to)
    left, right = class_of(x), class_of(to)
    if left == right == "struct" and array.size and values.size:
        if set(array.flat[0]) != set(values.flat[0]):
            raise ValueError("Both structs must have the same fields.")
    elif left != right and (array.size or left == "cell"):
        is_row_of_handles = left == "double" or is_graphics(x)  # as in h(2) = plot(y)
        if not (is_row_of_handles and is_graphics(to)):
            raise TypeError(f"A {right} cannot be stored in a {left} array with parentheses.")
    return array.astype(object, copy=False), values


def _fill_gaps(array: AnyArray, model: Any, values: AnyArray) -> None:
    """Give each new entry of a cell or a struct array a value of its own."""
    written = {id(entry) for entry in values.flat}
    blank: Any = np.zeros((0, 0))
    if class_of(model) != "cell" and values.size and isinstance(values.flat[0], Struct):
        blank = Struct(dict.fromkeys(values.flat[0], blank))
    for place, entry in enumerate(array.flat):
        if entry is None:
            array[np.unravel_index(place, array.shape)] = copy(blank)
        elif id(entry) in written:
            array[np.unravel_index(place, array.shape)] = copy(entry)


def _grown(array: AnyArray, shape: tuple[int, ...]) -> AnyArray:
    if shape == array.shape:
        return array
    larger = np.empty(shape, object) if array.dtype.kind == "O" else np.zeros(shape, array.dtype)
    if array.size:
        larger[tuple(map(slice, array.shape))] = array
    return larger


def _put_linear(array: AnyArray, subscripts: tuple[Any, ...], values: AnyArray) -> AnyArray:
    chosen = positions(subscripts[0], array.size).ravel(order="F")
    if values.size not in (1, chosen.size):
        raise ValueError(f"The left side has {chosen.size} elements, and the right {values.size}.")
    if (needed := reach(chosen)) > array.size:
        if array.ndim > 2 or (len(array) > 1 and array.shape[1] != 1):
            raise IndexError(f"A {size_text(array)} array cannot grow by one index, to {needed}.")
        array = _grown(array, (needed, 1) if len(array) > 1 else (1, needed))
    if chosen.size:
        array.T.flat[chosen] = values.flatten(order="F")
    return array


def _put_block(array: AnyArray, subscripts: tuple[Any, ...], values: AnyArray) -> AnyArray:
    shape = folded(array.shape, len(subscripts))
    chosen = [positions(s, n).ravel(order="F") for s, n in zip(subscripts, shape, strict=True)]
    if not any(array.shape):
        shape = (0,) * len(shape)
        chosen = _sized_by_value(subscripts, chosen, values.shape)
    counts = tuple(map(len, chosen))
    if values.size != 1 and _without_ones(counts) != _without_ones(values.shape):
        if values.size == 0 == math.prod(counts):
            return array
        left = "x".join(map(str, counts))
        raise ValueError(f"The left side is {left}, and the right side {size_text(values)}.")
    needed = tuple(max(n, reach(axis)) for n, axis in zip(shape, chosen, strict=True))
    if needed != shape and len(shape) < array.ndim:
        raise IndexError(f"A {size_text(array)} array cannot grow by {len(shape)} subscripts.")
    target = _grown(array.reshape(shape, order="F") if any(array.shape) else array, needed)
    mesh = (chosen[0][:, None], chosen[1]) if len(chosen) == 2 else np.ix_(*chosen)
    target[mesh] = values.reshape(counts if values.size != 1 else 1, order="F")
    return target.reshape(array.shape if len(shape) < array.ndim else trimmed(needed), order="F")


def _without_ones(shape: tuple[int, ...]) -> list[int]:
    return [extent for extent in shape if extent != 1]


def _sized_by_value(
    subscripts: tuple[Any, ...], chosen: list[Positions], shape: tuple[int, ...]
) -> list[Positions]:
    """In an array that has no size yet, each colon takes its length from the right side."""
    open_axes = [k for k, s in enumerate(subscripts) if is_colon(s) or len(chosen[k]) != 1]
    extents = list(shape) if len(open_axes) >= len(shape) else _without_ones(shape)
    extents += [1] * len(open_axes)
    lengths = dict(zip(open_axes, extents, strict=False))
    return [np.arange(lengths[k]) if is_colon(s) else chosen[k] for k, s in enumerate(subscripts)]


def without(x: Any, *subscripts: Any) -> Any:
    """Return what is left of `x` after MATLAB's ``x(i, j, ...) = []``.

    Examples
    --------
    >>> without(np.array([[5.0, 6.0, 7.0]]), 2)
    array([[5., 7.]])
    """
    if is_table(x):
        rows, columns = table_positions(x, subscripts)
        all_rows, all_columns = map(np.arange, shape_of(x))
        if _deleted_axis(subscripts, [rows, columns], shape_of(x)) == 0:
            return x[np.delete(all_rows, rows), all_columns]
        return x[all_rows, np.delete(all_columns, columns)]
    array = elements(x)
    shape = folded(array.shape, len(subscripts))
    chosen = [positions(s, n).ravel() for s, n in zip(subscripts, shape, strict=True)]
    if len(subscripts) == 1:
        array = _without_linear(array, subscripts[0], chosen[0])
    elif (axis := _deleted_axis(subscripts, chosen, shape)) is not None:
        check_inside(chosen[axis], shape[axis], array)
        array = np.delete(array.reshape(shape, order="F"), chosen[axis], axis)
    return array.reshape(trimmed(array.shape)) if array.dtype.char in "d?" else like(x, array)


def _without_linear(array: AnyArray, subscript: Any, chosen: Positions) -> AnyArray:
    if is_colon(subscript):
        return np.zeros((0, 0), array.dtype)
    if not chosen.size:
        return array
    check_inside(chosen, array.size, array)
    rest = np.delete(array.ravel(order="F"), chosen)
    return rest[:, None] if array.shape[1:] == (1,) and len(array) > 1 else rest[None]


def _deleted_axis(
    subscripts: tuple[Any, ...], chosen: list[Positions], shape: tuple[int, ...]
) -> int | None:
    """Return the one axis that loses entries, or None if nothing is chosen."""
    named = [axis for axis, subscript in enumerate(subscripts) if not is_colon(subscript)]
    partial = [k for k in named if not np.array_equal(np.unique(chosen[k]), np.arange(shape[k]))]
    if len(partial) <= 1:
        return (partial or named or [0])[0]
    if any(not chosen[axis].size for axis in partial):
        return None
    raise IndexError("A deletion must take whole rows or whole columns.")
