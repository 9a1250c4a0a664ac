"""Structs and struct arrays."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.base.arguments import described, flat, is_empty, mapped, to_whole
from nnclone.matlab.base.cells import cat, entries_of
from nnclone.matlab.base.texts import text_array
from nnclone.matlab.values import (
    AnyArray,
    class_of,
    like,
    object_array,
    shape_of,
    to_array,
    to_text,
    to_value,
)
from nnclone.structs import Struct

__all__ = [
    "cell2struct", "fieldnames", "getfield", "isfield", "rmfield", "setfield", "struct",
    "struct2array", "struct2cell",
]  # fmt: skip


def _structs(value: Any, function: str) -> AnyArray:
    if class_of(value) != "struct":
        raise TypeError(f"{function} needs a struct, but got {described(value)}.")
    return to_array(value)


def _built(shape: tuple[int, ...], fields_at: Callable[[int], dict[str, Any]]) -> Any:
    """Return the struct array with these fields for each position."""
    structs = [Struct(fields_at(k)) for k in range(int(np.prod(shape)))]
    return to_value(object_array(structs, shape))


def struct(*pairs: Any) -> Any:
    """Return a struct from names and values. Cells among the values make a struct array."""
    if len(pairs) == 1 and is_empty(pairs[0]):
        return object_array([], (0, 0))
    if len(pairs) % 2:
        raise TypeError("struct takes pairs of a field's name and its value.")
    names = [to_text(name, "A field's name") for name in pairs[::2]]
    cells = [value if class_of(value) == "cell" else Cell([value]) for value in pairs[1::2]]
    shapes = {shape_of(cell) for cell in cells} - {(1, 1)}
    if len(shapes) > 1:
        raise ValueError("The cells that struct gets must have the same size, or be 1x1.")
    columns = dict(zip(names, (flat(to_array(cell)) for cell in cells), strict=True))
    return _built(
        shapes.pop() if shapes else (1, 1),
        lambda k: {name: deepcopy(column[k % len(column)]) for name, column in columns.items()},
    )


def fieldnames(value: Any) -> Cell:
    """Return the names of the fields as a column."""
    structs = _structs(value, "fieldnames")
    names = list(structs.flat[0]) if structs.size else []
    return Cell(names, (len(names), 1))


def isfield(value: Any, names: Any) -> Any:
    """Tell for each name whether it is a field."""
    known = list(fieldnames(value)) if class_of(value) == "struct" else []
    return to_value(mapped(known.__contains__, text_array(names), bool))


def rmfield(value: Any, names: Any) -> Any:
    """Return a struct without these fields."""
    structs, unwanted = _structs(value, "rmfield"), set(text_array(names).flat)
    for name in sorted(unwanted.difference(fieldnames(value))):
        raise ValueError(f"There is no field {name!r} to remove.")
    old = flat(structs)
    return _built(
        structs.shape, lambda k: {n: deepcopy(old[k][n]) for n in old[k] if n not in unwanted}
    )


def getfield(value: Struct, name: Any) -> Any:
    """Return a field."""
    return deepcopy(_structs(value, "getfield").item()[to_text(name, "The field's name")])


def setfield(value: Struct, name: Any, entry: Any) -> Any:
    """Return a struct in which one field has a new value."""
    return deepcopy(Struct({**vars(value), to_text(name, "The field's name"): entry}))


def struct2cell(value: Any) -> Any:
    """Return the values of the fields as a column, with a column for each struct of a column."""
    structs, names = _structs(value, "struct2cell"), fieldnames(value)
    entries = [deepcopy(fields[name]) for fields in flat(structs) for name in names]
    return like(Cell(), object_array(entries, (len(names), *structs.shape)))


def struct2array(value: Any) -> Any:
    """Return the values of the fields side by side."""
    return cat(2, *flat(to_array(struct2cell(value))))


def cell2struct(values: Any, names: Any, dim: Any = 1) -> Any:
    """Return a column of structs, whose fields run along dimension `dim` of a cell."""
    entries, fields = entries_of(values, "cell2struct"), flat(text_array(names))
    rows = np.moveaxis(entries, to_whole(dim, "The dimension", least=1) - 1, 1)
    if rows.shape[1] != len(fields):
        raise ValueError(f"cell2struct needs {rows.shape[1]} names, but got {len(fields)}.")
    return _built((len(rows), 1), lambda k: dict(zip(fields, map(deepcopy, rows[k]), strict=True)))
