"""Reading with MATLAB's subscripts: ``x(i, j)``, ``c{k}`` and ``s.name``."""

import inspect
from importlib import import_module
from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.files.tables.table import Table
from nnclone.matlab.language.copying import copy
from nnclone.matlab.language.subscripts import (
    Positions,
    check_inside,
    folded,
    is_colon,
    is_row_mask,
    line_place,
    positions,
)
from nnclone.matlab.values import (
    REAL_TYPES,
    AnyArray,
    class_of,
    like,
    shape_of,
    size_text,
    to_array,
    to_text,
    trimmed,
)
from nnclone.network.network import Network
from nnclone.structs import Struct


def at(x: Any, *subscripts: Any) -> Any:
    """Return MATLAB's ``x(i, j, ...)`` as a new value. Positions count from 1.

    If `x` is a function handle or a network, it is called.

    Examples
    --------
    >>> at(np.array([[1.0, 2.0], [3.0, 4.0]]), 2, slice(None))
    array([[3., 4.]])
    """
    if type(x) is np.ndarray:
        # Loops over elements spend their time here, so one element takes the shortest way.
        if place := element_place(x, subscripts):
            element = x[place]
            if type(element) is np.float64 or type(element) is np.bool_:
                return element
            if type(element) is Struct:
                return Struct(vars(element))
        elif x.dtype.char == "d":
            if line := line_place(x, subscripts):
                return x[line].copy()
            if is_row_mask(x, subscripts):
                return x[subscripts[0]][None]
    elif isinstance(x, Network):
        return toolbox().sim(x, *subscripts)
    elif callable(x):
        return copy(x(*subscripts))
    elif is_table(x):
        return x[table_positions(x, subscripts)]
    return finished(x, pick(elements(x), subscripts), subscripts)


def element_place(x: AnyArray, subscripts: tuple[Any, ...]) -> tuple[int, int] | None:
    """Return the row and the column, if the subscripts name one element inside a matrix."""
    if x.ndim != 2:
        return None
    rows, columns = x.shape
    if len(subscripts) == 1:
        k = subscripts[0]
        if type(k) is not int:
            if type(k) not in REAL_TYPES or not float(k).is_integer():
                return None
            k = int(k)
        if 0 < k <= rows * columns:
            return (0, k - 1) if rows == 1 else ((k - 1) % rows, (k - 1) // rows)
    elif len(subscripts) == 2:
        i, j = subscripts
        are_numbers = type(i) in REAL_TYPES and type(j) in REAL_TYPES
        if are_numbers and 1 <= i <= rows and 1 <= j <= columns and i % 1 == 0 == j % 1:
            return int(i) - 1, int(j) - 1
    return None


def elements(x: Any) -> AnyArray:
    if x is None:
        raise NameError("This variable is not defined.")
    return to_array(x)


def pick(array: AnyArray, subscripts: tuple[Any, ...]) -> AnyArray:
    """Return a copy of the elements that the subscripts choose."""
    if not subscripts:
        return array.copy()
    if len(subscripts) == 1:
        return _pick_linear(array, subscripts[0])
    picked = array.reshape(folded(array.shape, len(subscripts)), order="F")
    for axis, subscript in enumerate(subscripts):
        if not is_colon(subscript):
            picked = _take(picked, subscript, axis, array)
    if all(map(is_colon, subscripts)):
        picked = picked.copy()
    return picked.reshape(trimmed(picked.shape))


def _take(array: AnyArray, subscript: Any, axis: int, whole: AnyArray) -> AnyArray:
    extent = array.shape[axis]
    if type(subscript) is int and 1 <= subscript <= extent:
        return array.take([subscript - 1], axis)
    chosen = positions(subscript, extent).ravel(order="F")
    check_inside(chosen, extent, whole)
    return array.take(chosen, axis)


def _pick_linear(array: AnyArray, subscript: Any) -> AnyArray:
    chosen = positions(subscript, array.size)
    check_inside(chosen, array.size, array)
    picked: AnyArray = array.ravel(order="F")[chosen]
    long_axes = [axis for axis, extent in enumerate(array.shape) if extent != 1]
    if len(long_axes) == 1 and chosen.ndim == 2 and 1 in chosen.shape and not is_colon(subscript):
        # A vector of positions in a vector keeps the direction of the array.
        shape = [1] * array.ndim
        shape[long_axes[0]] = chosen.size
        return picked.reshape(trimmed(tuple(shape)))
    return picked


def finished(model: Any, picked: AnyArray, subscripts: tuple[Any, ...]) -> Any:
    """Return picked elements as a value. Numbers stay an array if a subscript was one."""
    if picked.dtype.char not in "d?":
        value = like(model, picked)
        return Struct(vars(value)) if type(value) is Struct else value
    if picked.size == 1 and not any(isinstance(s, np.ndarray | slice) for s in subscripts):
        return picked.flat[0]
    return picked


def contents(cell: Any, *subscripts: Any) -> list[Any]:
    """Return all the values of MATLAB's ``c{i, j}``, to be unpacked with a star.

    Examples
    --------
    >>> contents(Cell(['a', 'b', 'c']), slice(None))
    ['a', 'b', 'c']
    """
    if isinstance(cell, Cell) and len(subscripts) == 1 and 1 in cell.shape:
        k = subscripts[0]
        if type(k) is int and 1 <= k <= len(cell):
            return [cell[k - 1]]
    if is_table(cell):
        return [base().table2array(cell[table_positions(cell, subscripts)])]
    kind = class_of(cell)
    if kind not in ("cell", "string"):
        raise TypeError(f"Braces need a cell, but got a {size_text(cell)} {kind}.")
    return list(pick(elements(cell), subscripts).ravel(order="F"))


def content(cell: Any, *subscripts: Any) -> Any:
    """Return MATLAB's ``c{i, j}``, where that is one value. Positions count from 1.

    Examples
    --------
    >>> content(Cell(['a', 'b', 'c']), 2)
    'b'
    """
    return _only(contents(cell, *subscripts))


def _only(values: list[Any]) -> Any:
    if len(values) != 1:
        raise ValueError(f"One value is needed here, but the index gives {len(values)}.")
    return values[0]


def field_values(owner: Any, name: Any) -> list[Any]:
    """Return ``s.name`` for every element of a struct array, to be unpacked with a star.

    Examples
    --------
    >>> field_values(Struct(a=1), 'a')
    [1]
    """
    if is_table(owner):
        return [
            owner.Properties if str(name) == "Properties" else owner[variable_name(owner, name)]
        ]
    name = field_name(name)
    if isinstance(owner, Network):
        return [toolbox().get_property(owner, name)]
    if isinstance(owner, Struct):
        return [owner[name]]
    if class_of(owner) == "struct":
        return [entry[name] for entry in to_array(owner).ravel(order="F")]
    if owner is None or isinstance(owner, np.ndarray | np.generic | str | float | int | list):
        raise TypeError(f"A {size_text(owner)} {class_of(owner)} has no field {name!r}.")
    value = getattr(owner, name)
    return [value() if inspect.ismethod(value) else value]  # as in `partition.test`


def field_name(name: Any) -> str:
    """Return a computed field name. It must be MATLAB's, and so cannot reach Python's insides."""
    text = to_text(name, "A field's name")
    if not (text.isidentifier() and text[0].isalpha()):
        raise ValueError(f"{text!r} is not a valid name for a field.")
    return text


def variable_name(table: Table, key: Any) -> str:
    """Return the variable that ``T.(key)`` means. The key is a name, or a number from 1."""
    return str(key) if isinstance(key, str) else list(table)[positions(key, 0).item()]


def field(owner: Any, *path: Any) -> Any:
    """Follow field names and `Braces`, and return the value as MATLAB has it.

    Examples
    --------
    >>> field(Struct(a=Struct(b=2)), 'a', 'b')
    2
    """
    for done, step in enumerate(path):
        if isinstance(owner, Network):
            return toolbox().get_property(owner, *path[done:])
        owner = _only(
            contents(owner, *step) if isinstance(step, list) else field_values(owner, step)
        )
    return owner


def toolbox() -> Any:
    """Return the toolbox, which is built on this package and so cannot be imported before it."""
    return import_module("nnclone.matlab.toolbox")


def base() -> Any:
    """Return the base functions, which are built on this package too."""
    return import_module("nnclone.matlab.base")


def is_table(value: Any) -> bool:
    return isinstance(value, Table)


def table_positions(table: Any, subscripts: tuple[Any, ...]) -> tuple[Positions, Positions]:
    """Return the rows and the columns, from 0, that two subscripts choose in a table."""
    if len(subscripts) != 2:
        raise IndexError(f"A table takes two subscripts, but got {len(subscripts)}.")
    rows, columns = subscripts
    if class_of(columns) in ("char", "string", "cell") and not is_colon(columns):
        names = [columns] if isinstance(columns, str) else to_array(columns).ravel(order="F")
        if missing := [name for name in names if name not in list(table)]:
            raise IndexError(f"The table has no variable {missing[0]!r}.")
        columns = [list(table).index(name) + 1 for name in names]
    height, width = shape_of(table)
    chosen_rows, chosen_columns = positions(rows, height), positions(columns, width)
    check_inside(chosen_rows, height, table)
    check_inside(chosen_columns, width, table)
    return chosen_rows.ravel(order="F"), chosen_columns.ravel(order="F")
