"""Python's objects as MATLAB's values, each with a note of the type that `load` restores.

A note is JSON: null where MATLAB's own reading is right, else a kind and its details.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnclone.files.mat.elements import Opaque, cell, check_depth
from nnclone.files.mat.network_writer import network_fields
from nnclone.files.mat.records import record_fields
from nnclone.network.cells import WeightCells
from nnclone.network.network import Network, UnsupportedNetwork
from nnclone.optimize.record import TrainingRecord
from nnclone.structs import Struct

FORMAT_VARIABLE = "nnclone_format"
FORMAT_VERSION = 1
MATLAB_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        "break case catch classdef continue else elseif end for function global if otherwise "
        "parfor persistent return spmd switch try while",
    )
)
NAME_RULE = "a letter, then up to 62 letters, digits or underscores, all in ASCII"
_NAME = re.compile("[A-Za-z][A-Za-z0-9_]{0,62}")
_EXACT = 2**53  # a double holds every whole number up to this

Encoded = tuple[Any, Any]  # MATLAB's value, and the note


def is_matlab_name(name: Any) -> bool:
    return isinstance(name, str) and bool(_NAME.fullmatch(name))


def encode(value: Any, place: str, depth: int = 0, in_ours: bool = False) -> Encoded:
    """`place` names the value in errors. `in_ours` holds inside a network or a record."""
    check_depth(depth)
    if isinstance(value, str):
        if re.search("[\ud800-\udfff]", value):
            raise ValueError(f"Cannot save {place}: the text {value!a} is not valid Unicode.")
        return str(value), None
    if isinstance(value, np.ndarray | np.generic) and not isinstance(value, np.ma.MaskedArray):
        return _array(value, place, depth, in_ours)
    if value is None:
        return np.empty((0, 0)), ["none"]
    if isinstance(value, int | float | complex):
        return _number(value, place)
    if isinstance(value, list | tuple):
        if numbers := _number_list(value):
            return numbers
        entries, notes = _entries(value, place, depth, in_ours)
        return cell(entries), ["list" if isinstance(value, list) else "tuple", notes]
    if isinstance(value, WeightCells):
        return _array(cell(list(value), value.shape, "F"), place, depth, in_ours)
    if isinstance(value, Opaque) and in_ours:
        return value.kind, ["opaque"]
    kind, fields = _fields(value, place)
    in_ours = in_ours or kind in ("network", "record")
    struct, field_notes = {}, {}
    for name, field in fields.items():
        if not is_matlab_name(name):
            raise ValueError(f"Cannot save {place}: its field {name!r} must be {NAME_RULE}.")
        struct[name], field_notes[name] = encode(field, f"{place}.{name}", depth + 1, in_ours)
    return struct, [kind, field_notes]


def _fields(value: Any, place: str) -> tuple[str, Mapping[str, Any]]:
    if isinstance(value, Network):
        return "network", network_fields(value)
    if isinstance(value, UnsupportedNetwork):
        return "network", vars(value.fields)
    if isinstance(value, TrainingRecord):
        return "record", record_fields(value)
    if isinstance(value, Struct):
        return "struct", vars(value)
    if isinstance(value, Mapping):
        return "dict", value
    raise TypeError(
        f"Cannot save {place}, of type {type(value).__name__}. A .mat file takes NumPy arrays, "
        "numbers, text, lists, structs, dicts, networks and records: convert it or leave it out."
    )


def _number(value: int | float | complex, place: str) -> Encoded:
    if isinstance(value, bool):
        return np.array([[value]]), ["bool"]
    if not isinstance(value, int):
        return np.array([[value]]), ["float" if isinstance(value, float) else "complex"]
    if not -(2**63) <= value < 2**64:
        raise ValueError(f"Cannot save {place}: MATLAB has no integers beyond 64 bits.")
    dtype = "f8" if abs(value) <= _EXACT else "i8" if value < 0 else "u8"
    return np.array([[value]], dtype), ["int"]


def _number_list(value: list[Any] | tuple[Any, ...]) -> Encoded | None:
    """Return a list of numbers, or of rows of them, as the matrix that MATLAB users expect."""
    if not (isinstance(value, list) and value):
        return None
    rows = value if all(type(row) is list for row in value) else [value]
    if not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        return None
    numbers = [number for row in rows for number in row]
    if not all(isinstance(n, float) or (type(n) is int and abs(n) <= _EXACT) for n in numbers):
        return None
    whole = [position for position, number in enumerate(numbers) if type(number) is int]
    rank = 2 if rows is value else 1
    return np.array(rows, np.float64), ["numbers", rank, len(whole) == len(numbers) or whole]


def _entries(values: Any, place: str, depth: int, in_ours: bool) -> tuple[list[Any], list[Any]]:
    pairs = [encode(v, f"{place}[{i}]", depth + 1, in_ours) for i, v in enumerate(values)]
    return [entry for entry, _ in pairs], [note for _, note in pairs]


def _array(value: NDArray[Any] | np.generic, place: str, depth: int, in_ours: bool) -> Encoded:
    matrix, dtype = np.atleast_2d(np.asarray(value)), value.dtype
    if dtype.kind in "OU":
        entries, notes = _entries(matrix.flat, place, depth, in_ours)
        return cell(entries, matrix.shape), ["cell", notes, value.ndim, dtype.kind]
    if dtype.kind not in "biufc" or dtype.char in "gG":
        raise TypeError(f"Cannot save {place}: MATLAB has no arrays of {dtype}. Use .astype().")
    if isinstance(value, np.generic):
        return matrix, ["scalar", dtype.name]
    is_plain = dtype == np.float64 and value.ndim > 1
    return matrix, None if is_plain else ["array", dtype.name, value.ndim]
