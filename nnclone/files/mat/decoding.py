"""MATLAB's values as Python's objects: by the note that `save` left, or else by their look."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnclone.files.mat.elements import Opaque, cell
from nnclone.files.mat.network_reader import is_network, read_network
from nnclone.files.mat.records import is_record, read_record
from nnclone.structs import Struct

_SCALARS = {"bool": bool, "int": int, "float": float, "complex": complex}


def decode(value: Any, note: Any = None) -> Any:
    """Return the object. A note that no longer fits, after an edit in MATLAB, is ignored."""
    if isinstance(value, dict):
        return _struct(value, note)
    if isinstance(value, str):
        return Opaque(value) if note == ["opaque"] else value
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biufcO":
        return value
    return _cell(value, note) if value.dtype == object else _numbers(value, note)


def _struct(value: dict[str, Any], note: Any) -> Any:
    match note:
        case [("struct" | "dict" | "network" | "record") as kind, dict(notes)]:
            pass
        case _:
            kind, notes = None, {}
    fields = Struct({name: decode(field, notes.get(name)) for name, field in value.items()})
    if kind in (None, "network") and is_network(fields):
        return read_network(fields)
    if kind == "record" or (kind is None and is_record(fields)):
        return read_record(fields)
    return vars(fields) if kind == "dict" else fields


def _cell(value: NDArray[Any], note: Any) -> Any:
    match note:
        case [("list" | "tuple" | "cell") as kind, list(notes), *more] if len(notes) == value.size:
            pass
        case _:
            kind, notes, more = None, [None] * value.size, []
    entries = [decode(entry, own) for entry, own in zip(value.flat, notes, strict=True)]
    if kind == "cell" and len(more) == 2:
        array = _with_rank(cell(entries, value.shape), more[0])
        is_text = more[1] == "U" and all(isinstance(entry, str) for entry in entries)
        return array.astype(str) if is_text else array
    if value.size in (0, max(value.shape)):
        return tuple(entries) if kind == "tuple" else entries
    return cell(entries, value.shape).tolist()


def _numbers(value: NDArray[Any], note: Any) -> Any:
    match note:
        case ["none"] if not value.size:
            return None
        case [str(kind)] if kind in _SCALARS and value.size == 1:
            return _scalar(value.item(), _SCALARS[kind])
        case ["scalar", str(dtype)] if value.size == 1:
            return _with_dtype(value, dtype).flat[0]
        case ["array", str(dtype), rank]:
            return _with_rank(_with_dtype(value, dtype), rank)
        case ["numbers", rank, whole] if value.ndim == 2 and value.size:
            numbers = value.astype(object)
            for position in range(value.size) if whole is True else whole:
                if position < value.size:
                    numbers.flat[position] = _scalar(numbers.flat[position], int)
            return _with_rank(numbers, rank).tolist()
    return _with_dtype(value, "complex128" if value.dtype.kind == "c" else "float64")


def _scalar(number: Any, kind: type) -> Any:
    """Return the number as this type, if that keeps its value."""
    try:
        return kind(number) if kind(number) == number else number
    except (TypeError, ValueError, OverflowError):
        return number


def _with_dtype(value: NDArray[Any], name: str) -> NDArray[Any]:
    """Return the array with this dtype, if that keeps its values."""
    dtype = np.dtype(name)
    if dtype == value.dtype or dtype.kind not in ("c" if value.dtype.kind == "c" else "biuf"):
        return value
    with np.errstate(all="ignore"):
        cast = value.astype(dtype)
        return cast if np.array_equal(cast.astype(value.dtype), value, equal_nan=True) else value


def _with_rank(value: NDArray[Any], rank: int) -> NDArray[Any]:
    if rank == 0 and value.size == 1:
        return value.reshape(())
    return value[0] if rank == 1 and value.shape[:-1] == (1,) else value
