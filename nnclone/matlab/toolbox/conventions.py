"""Values on their way between a script and the toolbox.

The toolbox follows Python: it gives 1-D arrays and lists, and its positions count from 0. A script
has rows and cells, and counts from 1.
"""

from typing import Any

import numpy as np

from nnclone.cell import Cell, PackedCell
from nnclone.functions.division import INDEX_LISTS
from nnclone.matlab.values import String, to_array, to_numbers, to_value
from nnclone.network.network import Network
from nnclone.optimize.record import TrainingRecord
from nnclone.parameters import Parameters
from nnclone.structs import Struct


def for_script(value: Any) -> Any:
    """Return what the toolbox gave as MATLAB's value, which shares no memory with it."""
    if isinstance(value, Network | PackedCell):
        return value
    if type(value) in (float, np.int64):
        return np.float64(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, np.ndarray) and value.dtype.kind == "O":
        matrix = np.atleast_2d(value)
        return Cell(map(for_script, matrix.ravel(order="F")), matrix.shape)
    if isinstance(value, np.ndarray):
        return np.array(to_array(value))
    if isinstance(value, Struct):
        return _struct_for_script(value)
    if isinstance(value, Cell):
        return Cell(map(for_script, value.by_columns()), value.shape)
    if isinstance(value, list | tuple):
        return Cell(map(for_script, value))
    if hasattr(type(value), "shape"):  # such as net.IW, which is read by columns
        return Cell(map(for_script, value), value.shape)
    return np.zeros((0, 0)) if value is None else value


def _struct_for_script(fields: Struct) -> Struct:
    counts_from_zero = isinstance(fields, TrainingRecord | Parameters)
    converted = Struct()
    for name, value in vars(fields).items():
        is_positions = counts_from_zero and name in INDEX_LISTS
        converted[name] = for_script(from_one(value) if is_positions else value)
    return converted


def for_toolbox(value: Any) -> Any:
    """Return a script's value in a form that the toolbox reads as MATLAB would."""
    if isinstance(value, String):
        return str(value)
    if not isinstance(value, np.ndarray):
        return value
    return value.ravel(order="F").tolist() if value.dtype.kind == "T" else to_array(value)


def as_matrix(value: Any) -> Any:
    """Return one number as a 1x1 matrix, since the toolbox answers a bare number in 1-D."""
    return to_numbers(value) if isinstance(value, int | float | np.number | np.bool_) else value


def with_bare_numbers(fields: Any) -> Any:
    """Return a struct whose 1x1 matrices, as a file gives them, are numbers."""
    if not isinstance(fields, Struct):
        return fields
    return Struct({name: to_value(value) for name, value in vars(fields).items()})


def as_column(value: Any) -> Any:
    return np.reshape(value, (-1, 1))


def from_one(value: Any) -> Any:
    """Return positions counted from 1. Only arrays of integers are positions: data stay."""
    if isinstance(value, Struct):
        return Struct({name: from_one(entry) for name, entry in vars(value).items()})
    array = np.asarray(value)
    if array.dtype.kind == "O":
        return np.frompyfunc(from_one, 1, 1)(array)
    return array + 1.0 if array.dtype == np.intp else value


def from_zero(value: Any) -> Any:
    """Return a script's sample numbers, alone or in a struct, as positions from 0."""
    if isinstance(value, Struct):
        lists = {name: from_zero(value[name]) for name in value if is_index_list(name)}
        return Struct(vars(value) | lists)
    numbers = to_array(value)
    if numbers.dtype.kind not in "fiu" or not np.all(numbers >= 1) or np.any(numbers % 1):
        raise ValueError("A list of samples must hold whole numbers from 1.")
    return numbers.astype(np.float64) - 1


def is_index_list(name: Any) -> bool:
    """Tell whether a field is trainInd, valInd or testInd, in any letter case."""
    return isinstance(name, str) and name.lower() in map(str.lower, INDEX_LISTS)
