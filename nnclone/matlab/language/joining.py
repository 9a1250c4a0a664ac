"""MATLAB's square brackets: ``[a, b]`` and ``[a; b]``."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.language.copying import copy
from nnclone.matlab.language.reading import base, is_table
from nnclone.matlab.values import (
    REAL_TYPES,
    STRINGS,
    AnyArray,
    char_rows,
    class_of,
    like,
    object_array,
    shape_of,
    size_text,
    to_array,
    to_class,
    to_numbers,
    to_value,
)


def horzcat(*values: Any) -> Any:
    """Return MATLAB's ``[a, b, ...]``.

    Examples
    --------
    >>> horzcat(1, np.array([[2.0, 3.0]])), horzcat('ab', 'c')
    (array([[1., 2., 3.]]), 'abc')
    """
    if values and all(type(value) is str for value in values):
        return "".join(values)
    if values and all(type(value) in REAL_TYPES for value in values):
        return np.array([values], float)
    return join(values, 1)


def vertcat(*values: Any) -> Any:
    """Return MATLAB's ``[a; b; ...]``.

    Examples
    --------
    >>> vertcat(1, 2).shape
    (2, 1)
    """
    return join(values, 0)


def join(values: Sequence[Any], axis: int) -> Any:
    """Join values along an axis, from 0. Numbers and logicals always give an array."""
    if not values:
        return np.zeros((0, 0))
    if any(value is None for value in values):
        raise NameError("A variable between the brackets is not defined.")
    if any(map(is_table, values)):
        return _join_tables(values, axis)
    is_cell = any(isinstance(value, list) and class_of(value) == "cell" for value in values)
    arrays = [_as_entries(value) for value in values] if is_cell else _in_one_class(values)
    joined = _concatenate(arrays, axis)
    return joined if joined.dtype.char in "d?" else like(Cell() if is_cell else None, joined)


def _join_tables(values: Sequence[Any], axis: int) -> Any:
    tables = [value for value in values if is_table(value) or shape_of(value) != (0, 0)]
    if axis == 0 and is_table(tables[0]) and (names := Cell(list(tables[0]))):  # a cell is rows
        tables = [
            base().cell2table(x, "VariableNames", names) if isinstance(x, Cell) else x
            for x in tables
        ]
    if not all(map(is_table, tables)):
        raise NotImplementedError("A table can be joined only with other tables.")
    return base().tabular.join_tables(tables, axis)


def _as_entries(value: Any) -> AnyArray:
    if class_of(value) == "cell":
        return to_array(value)
    if class_of(value) == "double" and 0 in shape_of(value):
        return object_array([], (0, 0))
    return object_array([copy(value)], (1, 1))


def _in_one_class(values: Sequence[Any]) -> list[AnyArray]:
    """Convert to the strongest class: string, char, integer, single, double, then logical."""
    arrays = [to_array(value) for value in values]
    types = list(dict.fromkeys(array.dtype for array in arrays))
    kinds = {dtype.kind for dtype in types}
    if "O" in kinds:
        _check_objects([value for value in values if 0 not in shape_of(value)])
        return [copy(array).astype(object) for array in arrays]
    if len(types) == 1:
        return arrays
    if "T" in kinds:
        return [as_strings(value) for value in values]
    numbers = [to_numbers(array) for array in arrays]
    strongest = min(types, key=lambda dtype: (dtype.kind != "U", dtype.kind not in "iu"))
    if strongest.kind in "Uiu":
        return [to_class(array, strongest) for array in numbers]
    if {dtype.char for dtype in types} & set("fF"):
        return [to_class(array, "F" if "c" in kinds else "f") for array in numbers]
    return numbers


def is_graphics(value: Any) -> bool:
    """Say whether a value is a graphics handle, or an array with one."""
    return any(hasattr(type(entry), "is_handle") for entry in to_array(value).flat)


def _check_objects(values: Sequence[Any]) -> None:
    classes = {"graphics" if is_graphics(value) else class_of(value) for value in values}
    if len(classes) > 1 or (classes == {"function_handle"} and len(values) > 1):
        raise TypeError(f"Brackets cannot join {' and '.join(sorted(classes))}. Use a cell.")
    if classes == {"struct"} and len({frozenset(to_array(v).flat[0]) for v in values}) > 1:
        raise ValueError("Structs can be joined only if they have the same fields.")


def as_strings(value: Any) -> AnyArray:
    """Return text or numbers as a string array, as MATLAB does beside a ``"string"``."""
    array = to_array(value)
    if array.dtype.kind == "T":
        return array
    if array.dtype.kind == "U":
        return np.array(char_rows(array) or [""], STRINGS)[:, None]
    texts = [_as_string(entry) for entry in array.ravel().tolist()]
    return np.array(texts, STRINGS).reshape(array.shape)


def _as_string(entry: Any) -> str:
    if isinstance(entry, bool):
        return str(entry).lower()
    if isinstance(entry, int | float):
        return str(base().num2str(entry))
    if isinstance(to_value(entry), str):
        return str(to_value(entry))
    raise TypeError(f"A {size_text(entry)} {class_of(entry)} cannot become a string.")


def _concatenate(arrays: list[AnyArray], axis: int) -> AnyArray:
    """Join arrays. An empty one that does not fit is left out, as in MATLAB."""
    rank = max(axis + 1, *(array.ndim for array in arrays))
    parts = [a.reshape(a.shape + (1,) * (rank - a.ndim)) for a in arrays if a.shape != (0, 0)]
    if not parts:
        return to_array(np.zeros((0, 0, len(arrays) if axis > 1 else 1), arrays[0].dtype))
    if len({_other_extents(part, axis) for part in parts}) > 1:
        filled = [part for part in parts if part.size]
        shaped = [part for part in parts if sorted(part.shape) != [0, 1]]
        parts = filled or shaped or [np.zeros((0, 0), parts[0].dtype)]
    for part in parts:
        if _other_extents(part, axis) != _other_extents(parts[0], axis):
            direction = {0: "one above the other", 1: "side by side"}.get(axis, "in depth")
            sizes = f"{size_text(parts[0])} and {size_text(part)}"
            raise ValueError(f"Arrays of sizes {sizes} cannot be joined {direction}.")
    return to_array(np.concatenate(parts, axis if len(parts) > 1 else 0))


def _other_extents(array: AnyArray, axis: int) -> tuple[int, ...]:
    return array.shape[:axis] + array.shape[axis + 1 :]
