"""Writing through several steps, such as ``pop(i).position(2) = v`` or ``c{k} = v``."""

from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.language.copying import copy
from nnclone.matlab.language.reading import (
    at,
    content,
    element_place,
    field,
    field_name,
    is_table,
    pick,
    table_positions,
    toolbox,
    variable_name,
)
from nnclone.matlab.language.subscripts import ALL, Parens, folded, positions, reach
from nnclone.matlab.language.writing import put, without
from nnclone.matlab.values import class_of, like, shape_of, size_text, to_array
from nnclone.network.network import Network
from nnclone.structs import Struct

DELETED = object()  # `to=DELETED` is MATLAB's `= []` after parentheses


def put_content(cell: Any, *subscripts: Any, to: Any) -> Any:
    """Do MATLAB's ``c{i, j} = to``, and return the cell. It grows where it must.

    Examples
    --------
    >>> put_content(Cell(['a']), 2, to='b')
    ['a', 'b']
    """
    if is_table(cell):
        return _assign_in_table(cell, list(subscripts), [], to)
    return _with_entry(cell, subscripts, copy(to))


def _with_entry(cell: Any, subscripts: Any, to: Any) -> Any:
    if type(cell) is Cell and len(subscripts) == 1 and type(k := subscripts[0]) is int:
        if 1 in cell.shape and 1 <= k <= len(cell):
            cell[k - 1] = to
            return cell
        if cell.shape == (1, k - 1):
            return Cell([*cell, to])
    if not _is_nothing(cell) and class_of(cell) != "cell":
        raise TypeError(f"Braces need a cell, but got a {size_text(cell)} {class_of(cell)}.")
    cell = Cell([], (0, 0)) if _is_nothing(cell) else cell
    extents = folded(cell.shape, len(subscripts))
    if any(positions(s, n or 1).size != 1 for s, n in zip(subscripts, extents, strict=True)):
        raise ValueError("Braces on the left side of an assignment must choose exactly one entry.")
    return put(cell, *subscripts, to=Cell([to]))


def put_field(structs: Any, position: Any, name: str, *path: Any, to: Any) -> Any:
    """Do MATLAB's ``s(i).name = to``, and return `s`. It grows where it must.

    More steps may follow the name, as in `assign`.

    Examples
    --------
    >>> at(put_field(None, 2, 'Best', 'Cost', to=5), 2).Best.Cost
    5
    """
    if type(structs) is np.ndarray and (place := element_place(structs, (position,))):
        element = structs[place]
        if type(element) is Struct and name in (fields := vars(element)):
            fields[name] = assign(fields[name], *path, to=to) if path else copy(to)
            return structs
    return assign(structs, Parens(position), name, *path, to=to)


def assign(owner: Any, *path: Any, to: Any) -> Any:
    """Write at the end of a path, and return `owner`. What is missing on the way is made.

    A step is a field's name, ``Parens(i, j)`` or ``Braces(i, j)``. Positions count from 1.

    Examples
    --------
    >>> assign(None, 'a', 'b', to=2).a.b
    2
    """
    if not path:
        return copy(to)
    if type(owner) is Struct and type(path[0]) is str and path[0] in vars(owner):
        fields = vars(owner)
        fields[path[0]] = assign(fields[path[0]], *path[1:], to=to)
        return owner
    if isinstance(owner, Network):
        return _assign_property(owner, path, to)
    step, *rest = path
    if is_table(owner) and str(step) != "Properties" and not isinstance(step, Parens):
        return _assign_in_table(owner, step, rest, to)
    if isinstance(step, list):
        inner = content(owner, *step) if rest and _has(owner, step) else None
        return _with_entry(owner, step, assign(inner, *rest, to=to))
    if not isinstance(step, Parens):
        return _assign_field(owner, field_name(step), rest, to)
    if rest and hasattr(type(owner), "store"):
        raise NotImplementedError("A part of a map's value cannot be set. Store the whole value.")
    if rest:
        return _assign_in_element(owner, step, rest, to)
    return without(owner, *step) if to is DELETED else put(owner, *step, to=to)


def _is_nothing(value: Any) -> bool:
    return value is None or (class_of(value) == "double" and 0 in shape_of(value))


def _has(owner: Any, subscripts: Any) -> bool:
    """Say whether the subscripts lie inside `owner`."""
    if owner is None:
        return False
    extents = folded(shape_of(owner), len(subscripts))
    return all(
        s <= n if type(s) is int else reach(positions(s, n)) <= n
        for s, n in zip(subscripts, extents, strict=True)
    )


def _assign_property(net: Network, path: tuple[Any, ...], to: Any) -> Any:
    first_parens = next((k for k, step in enumerate(path) if isinstance(step, Parens)), len(path))
    head, tail = path[:first_parens], path[first_parens:]
    if tail:
        to = assign(field(net, *head), *tail, to=to)
    return toolbox().set_property(net, *head, to=to)


def _assign_in_table(table: Any, step: Any, rest: list[Any], to: Any) -> Any:
    """Do ``T.name = to``, where ``[]`` removes the variable, or ``T{rows, columns} = to``."""
    if not isinstance(step, list):
        name = variable_name(table, step)
        if not rest and _is_nothing(to):
            del table[name]
        else:
            is_new = name not in list(table)
            table[name] = assign(None if is_new else table[name], *rest, to=to)
        return table
    rows, columns = table_positions(table, tuple(step))
    if rest or shape_of(to) not in ((1, 1), (len(rows), len(columns))):
        raise ValueError(f"The table's part is {len(rows)}x{len(columns)}, not {size_text(to)}.")
    for k, name in enumerate([list(table)[column] for column in columns], start=1):
        column = to if shape_of(to) == (1, 1) else at(to, ALL, k)
        table[name] = put(table[name], rows + 1, ALL, to=column)
    return table


def _assign_field(owner: Any, name: str, rest: list[Any], to: Any) -> Any:
    if _is_nothing(owner):
        owner = Struct()
    if isinstance(owner, Struct):
        owner[name] = assign(vars(owner).get(name), *rest, to=to)
    elif isinstance(owner, np.ndarray | np.generic | str | float | int | list):
        raise TypeError(
            f"The field {name!r} cannot be set in a {size_text(owner)} {class_of(owner)}."
        )
    else:  # a table or a graphics handle
        setattr(owner, name, assign(getattr(owner, name, None) if rest else None, *rest, to=to))
    return owner


def _assign_in_element(owner: Any, subscripts: Parens, rest: list[Any], to: Any) -> Any:
    """Do ``s(i).name... = to``. A new field appears in every element of the struct array."""
    if type(owner) is np.ndarray and (place := element_place(owner, subscripts)):
        element = owner[place]
        if type(element) is Struct and type(rest[0]) is str and rest[0] in vars(element):
            assign(element, *rest, to=to)
            return owner
    entries = [] if owner is None else list(to_array(owner).flat)
    names = list(entries[0]) if entries and isinstance(entries[0], Struct) else []
    is_inside = _has(owner, subscripts)
    old = Struct({name: np.zeros((0, 0)) for name in names})
    if is_inside:
        old = like(owner, pick(to_array(owner), subscripts))
    new = assign(old, *rest, to=to)
    if isinstance(new, Struct) and len(new) > len(names):
        for entry in entries:
            vars(entry).update({n: np.zeros((0, 0)) for n in new if n not in entry})
    return owner if is_inside and new is old else put(owner, *subscripts, to=new)
