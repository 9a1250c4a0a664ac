"""Python's objects as MATLAB's values, each with a note of the type that `load` restores.

A note is JSON: null where MATLAB's own reading is right, else a kind and its details.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnclone.cell import Cell, PackedCell
from nnclone.files.mat.classes import in_matlab_class
from nnclone.files.mat.elements import (
    MANY_ENTRIES,
    Opaque,
    Stacks,
    Structs,
    cell,
    check_depth,
    is_sparse,
)
from nnclone.files.mat.network_writer import network_fields
from nnclone.files.mat.records import record_fields
from nnclone.files.names import NAME_RULE, is_matlab_name
from nnclone.files.tables.table import Table
from nnclone.network.network import Network, UnsupportedNetwork
from nnclone.network.views.weights import WeightCells
from nnclone.optimize.record import TrainingRecord
from nnclone.structs import CharMatrix, Struct, StructArray

FORMAT_VARIABLE = "nnclone_format"
FORMAT_VERSION = 1
_EXACT = 2**53  # a double holds every whole number up to this

Encoded = tuple[Any, Any]  # MATLAB's value, and the note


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
    if is_sparse(value):
        return _sparse(value), ["sparse"]
    if isinstance(value, Cell):
        return _cell(value, place, depth, in_ours)
    if isinstance(value, CharMatrix) and all(isinstance(row, str) for row in value):
        return CharMatrix(_entries(value, place, depth, in_ours)[0]), ["rows"]
    if isinstance(value, list | tuple):
        if numbers := _number_list(value):
            return numbers
        entries, notes = _entries(value, place, depth, in_ours)
        return cell(entries), ["list" if isinstance(value, list) else "tuple", notes]
    if isinstance(value, WeightCells):
        return _array(cell(list(value), value.shape, "F"), place, depth, in_ours)
    if isinstance(value, Opaque) and in_ours:
        return value.kind, ["opaque"]
    if not (found := struct_fields(value)):
        raise TypeError(_refusal(value, place))
    kind, fields = found
    in_ours = in_ours or kind in ("network", "record")
    struct, field_notes = {}, {}
    for name, field in fields.items():
        _check_field_name(name, place)
        struct[name], field_notes[name] = encode(field, f"{place}.{name}", depth + 1, in_ours)
    return struct, [kind, field_notes]


def _check_field_name(name: object, place: str) -> None:
    if not is_matlab_name(name):
        raise ValueError(f"Cannot save {place}: its field {name!r} must be {NAME_RULE}.")


def struct_fields(value: Any) -> tuple[str, Mapping[str, Any]] | None:
    """Return the kind and the fields of anything that is saved as a struct."""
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
    return None


def _refusal(value: object, place: str) -> str:
    if isinstance(value, Opaque):
        return (
            f"Cannot save {place}, a MATLAB {value.kind} that nnclone cannot write. "
            "save(file, load(file)) can copy it from a -v7 file, but only if no variable with "
            "objects was changed or left out. Save the other variables to a new file."
        )
    if isinstance(value, Table):
        return (
            f"Cannot save {place}, because nnclone cannot write a table into a .mat file. Write it "
            f"to a file of its own with writetable({place}, 'table.csv'), or save its numbers as "
            f"table2array({place})."
        )
    return (
        f"Cannot save {place}, of type {type(value).__name__}. A .mat file takes NumPy arrays, "
        "numbers, text, lists, structs, dicts, networks and records: convert it or leave it out."
    )


def _cell(value: Cell, place: str, depth: int, in_ours: bool) -> Encoded:
    if stacks := _stacks(value):
        firsts = _entries([row[0] for row in stacks.rows], place, depth, in_ours)[1]
        notes = [note for note in firsts for _ in range(len(stacks.rows[0]))]
        return stacks, ["Cell", notes] if any(firsts) else None
    by_rows = [entry for row in value.rows() for entry in row]
    entries, notes = _entries(by_rows, place, depth, in_ours)
    if not (isinstance(value, StructArray) and all(isinstance(e, dict) for e in entries)):
        return cell(entries, value.shape), ["Cell", notes] if any(notes) else None
    used_names = list(dict.fromkeys(name for entry in entries for name in entry))
    names = used_names if entries else value.fieldnames
    for name in names:
        _check_field_name(name, place)
    # As in MATLAB, a field that only some of the structs have is [] in the others.
    whole = [{name: entry.get(name, np.empty((0, 0))) for name in names} for entry in entries]
    return Structs(names, cell(whole, value.shape)), ["structs", notes]


def _stacks(value: Cell) -> Stacks | None:
    """Return a long cell, such as a time series, in the form that is written in one step."""
    if value.shape[0] == 0 or max(value.shape) < MANY_ENTRIES:
        return None
    if isinstance(value, PackedCell):
        if value.shape[1] == 0 or not all(_is_plain(signal, 3) for signal in value.signals):
            return None
        return Stacks(value.shape, [signal.swapaxes(0, 1) for signal in value.signals])
    # A file holds the entries of one column in the same order as those of one row.
    rows = [value.by_columns()] if value.shape[1] == 1 else value.rows()
    for row in rows:
        if not all(_is_plain(entry, 2) for entry in row):
            return None
        if len({(entry.shape, entry.dtype) for entry in row}) != 1:
            return None
    return Stacks(value.shape, [np.array(row) for row in rows])


def _is_plain(value: object, rank: int) -> bool:
    """Tell whether `value` is an array of real numbers that the file holds in its own dtype."""
    if type(value) is not np.ndarray or value.ndim != rank or not value.size:
        return False
    is_real = value.dtype.kind in "biu" or value.dtype.char in "fd"
    return is_real and in_matlab_class(value) is value


def _sparse(value: Any) -> Any:
    """Return a copy in MATLAB's form: sorted columns of logicals or doubles, with no zeros."""
    from scipy.sparse import csc_array

    dtype = {"b": bool, "c": np.complex128}.get(value.dtype.kind, np.float64)
    matrix = csc_array(value if value.ndim == 2 else value.reshape(1, -1), dtype=dtype, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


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
    # The note says which numbers were of type int: True for all, or else their positions.
    whole = [position for position, number in enumerate(numbers) if type(number) is int]
    rank = 2 if rows is value else 1
    return np.array(rows, np.float64), ["numbers", rank, len(whole) == len(numbers) or whole]


def _entries(
    values: Iterable[Any], place: str, depth: int, in_ours: bool
) -> tuple[list[Any], list[Any]]:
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
    as_loaded = in_matlab_class(matrix)
    is_plain = (dtype == np.float64 or as_loaded is not matrix) and value.ndim > 1
    return as_loaded, None if is_plain else ["array", dtype.name, value.ndim]
