"""MATLAB's values as Python's objects: by the note that `save` left, or else by their look."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnclone.cell import Cell
from nnclone.files.mat.classes import in_matlab_class, widened, with_dtype
from nnclone.files.mat.elements import Opaque, Structs, cell
from nnclone.files.mat.network_reader import is_network, read_network
from nnclone.files.mat.records import is_record, read_record
from nnclone.structs import CharMatrix, Struct, StructArray

_SCALARS = {"bool": bool, "int": int, "float": float, "complex": complex}
_CELL_KINDS = ("list", "tuple", "cell", "Cell", "structs")  # "cell" is an ndarray of objects


def decode(value: Any, note: Any = None) -> Any:
    """Return the object. A note that no longer fits, after an edit in MATLAB, is ignored."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "biufc":
            return widened(value) if note is None else _numbers(value, note)
        return _cell(value, note) if value.dtype == object else value
    if isinstance(value, dict):
        return _struct(value, note)
    if isinstance(value, Structs):
        return _struct_array(value, note)
    if isinstance(value, str) and note == ["rows"]:
        return CharMatrix([value] if value else [])
    if isinstance(value, str) and note == ["opaque"]:
        return Opaque(value)
    return value


def _struct(value: dict[str, Any], note: Any) -> Any:
    match note:
        case [("struct" | "dict" | "network" | "record") as kind, dict(notes)]:
            pass
        case ["structs", [_]]:
            return _struct_array(Structs(list(value), cell([value])), note)
        case _:
            kind, notes = None, {}
    fields = Struct({name: decode(field, notes.get(name)) for name, field in value.items()})
    if kind in (None, "network") and is_network(fields):
        return read_network(fields)
    if kind == "record" or (kind is None and is_record(fields)):
        return read_record(fields)
    return vars(fields) if kind == "dict" else fields


def _struct_array(value: Structs, note: Any) -> Any:
    structs = _cell(value.entries, note)
    if isinstance(structs, Cell) and all(
        isinstance(s, Struct | dict) for s in structs.by_columns()
    ):
        return StructArray(structs.by_columns(), structs.shape, value.names)
    return structs


def _cell(value: NDArray[Any], note: Any) -> Any:
    match note:
        case [str(kind), list(notes), *more] if kind in _CELL_KINDS and len(notes) == value.size:
            entries = list(map(decode, value.flat, notes))
        case _:
            kind, more = "", []
            # Doubles need no decoding, and a time series has very many of them.
            entries = [
                entry if type(entry) is np.ndarray and entry.dtype.char == "d" else decode(entry)
                for entry in value.flat
            ]
    if kind in ("list", "tuple") and value.size in (0, max(value.shape)):
        return tuple(entries) if kind == "tuple" else entries
    array = cell(entries, value.shape)
    if kind == "cell" and len(more) == 2:
        array = _with_rank(array, more[0])
        is_text = more[1] == "U" and all(isinstance(entry, str) for entry in entries)
        return array.astype(str) if is_text else array
    return Cell(array.ravel(order="F"), array.shape) if array.ndim == 2 else array


def _numbers(value: NDArray[Any], note: Any) -> Any:
    match note:
        case ["none"] if not value.size:
            return None
        case [str(kind)] if kind in _SCALARS and value.size == 1:
            return _scalar(value.item(), _SCALARS[kind])
        case ["scalar", str(dtype)] if value.size == 1:
            return with_dtype(value, dtype).flat[0]
        case ["array", str(dtype), rank]:
            return _with_rank(with_dtype(value, dtype), rank)
        case ["numbers", rank, whole] if value.ndim == 2 and value.size:
            numbers = value.astype(object)
            for position in range(value.size) if whole is True else whole:
                if position < value.size:
                    numbers.flat[position] = _scalar(numbers.flat[position], int)
            return _with_rank(numbers, rank).tolist()
        case ["sparse"]:
            return in_matlab_class(value)
    return widened(value)


def _scalar(number: Any, kind: type) -> Any:
    """Return the number as this type, if that keeps its value."""
    try:
        return kind(number) if kind(number) == number else number
    except (TypeError, ValueError, OverflowError):
        return number


def _with_rank(value: NDArray[Any], rank: int) -> NDArray[Any]:
    if rank == 0 and value.size == 1:
        return value.reshape(())
    return value[0] if rank == 1 and value.shape[:-1] == (1,) else value
