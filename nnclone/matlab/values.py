"""How MATLAB's values are held in Python, and the few conversions between the forms.

==================  ==================================  ========================================
MATLAB's class      one element                         any other size (never 1-D)
==================  ==================================  ========================================
double              int, float, complex                 array of float64, complex128 or int64
logical             bool                                array of bool
single, uint8, ...  NumPy's scalar of that type         array of that type
char                str (also a whole row, and ``''``)  array of ``U1``, a character each
string              `String`                            array of ``StringDType``
categorical         `Category`                          object array of `Category`
struct              `Struct`                            object array of `Struct`
cell                `Cell`                              `Cell`
table               `Table`
function_handle     any Python function
==================  ==================================  ========================================

NumPy's scalars and 1x1 arrays are accepted wherever a number is. Since NumPy's own whole numbers
are int64, that type counts as double, and MATLAB's class int64 does not exist here.
"""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnclone.cell import Cell
from nnclone.files.tables.table import Table
from nnclone.network.network import Network
from nnclone.structs import Struct

AnyArray = NDArray[Any]
STRINGS = np.dtypes.StringDType()
# `type(x) in REAL_TYPES` is the quick test for one real double.
REAL_TYPES = frozenset({int, float, np.float64, np.int64})
_SCALAR_TYPES = REAL_TYPES | {bool, np.bool_, complex}
_CLASS_OF_KIND = {"b": "logical", "U": "char", "T": "string"}
_CLASS_OF_TYPE = {"float32": "single", "complex64": "single"}
INTEGER_CLASSES = ("int8", "int16", "int32", "uint8", "uint16", "uint32", "uint64")


class String(str):
    """MATLAB's ``"text"``: one element, where ``'text'`` is a row of characters."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class Category:
    """One element of a categorical array. `name` is None where it is undefined."""

    name: str | None
    categories: tuple[str, ...]

    def __eq__(self, other: object) -> bool:
        name = other.name if isinstance(other, Category) else other
        if not isinstance(name, str | None):
            raise TypeError("A categorical can be compared only with text or another categorical.")
        return self.name is not None and self.name == name

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return "<undefined>" if self.name is None else self.name


def shape_of(value: Any) -> tuple[int, ...]:
    """Return MATLAB's size of any value: two numbers or more."""
    if type(value) in _SCALAR_TYPES:
        return (1, 1)
    if isinstance(value, np.ndarray):
        return value.shape if value.ndim == 2 else trimmed(value.shape)
    if value is None:
        raise NameError("A variable that is used here is not defined.")
    if isinstance(value, str) and not isinstance(value, String):
        return (1, len(value)) if value else (0, 0)
    if isinstance(value, list | tuple | range) and not isinstance(value, Cell):
        return to_array(value).shape
    return trimmed(value.shape) if hasattr(type(value), "shape") else (1, 1)


def trimmed(shape: tuple[int, ...]) -> tuple[int, ...]:
    """Return a shape as MATLAB has it: 1-D is a row, and ones after the second number go."""
    while len(shape) > 2 and shape[-1] == 1:
        shape = shape[:-1]
    return (1,) * (2 - len(shape)) + tuple(shape)


def size_text(value: Any) -> str:
    """Return a value's size for a message, such as ``3x4``."""
    return "x".join(map(str, shape_of(value)))


def class_of(value: Any) -> str:
    """Return the name that MATLAB's ``class`` gives."""
    if type(value) in REAL_TYPES:
        return "double"
    if type(value) is np.ndarray and (char := value.dtype.char) in "d?":
        return "double" if char == "d" else "logical"
    if isinstance(value, str):
        return "string" if isinstance(value, String) else "char"
    for kind, name in _OBJECT_CLASSES:
        if isinstance(value, kind):
            return name
    if not isinstance(value, np.ndarray | np.generic | complex | int | list | tuple | range):
        return "function_handle" if callable(value) else type(value).__name__.lower()
    array = to_array(value)
    if array.dtype.kind == "O":
        if isinstance(value, list | tuple):
            return "cell"
        return class_of(array.flat[0]) if array.size else "struct"
    if (name := array.dtype.name) in INTEGER_CLASSES:
        return name
    return _CLASS_OF_KIND.get(array.dtype.kind) or _CLASS_OF_TYPE.get(name, "double")


_OBJECT_CLASSES = (
    (Cell, "cell"),
    (Struct, "struct"),
    (Category, "categorical"),
    (Network, "network"),
    (Table, "table"),
)


def to_array(value: Any) -> AnyArray:
    """Return any value as an array of its class, with MATLAB's size. It may be a view.

    Doubles come as float64. A cell comes as an object array of its entries, which `like` turns
    back. A plain list is a matrix if it holds numbers, and a cell otherwise.
    """
    if isinstance(value, np.ndarray):
        if value.ndim == 2 and value.dtype.kind != "i":
            return value
        array = value
    elif isinstance(value, String):
        return np.array([[str(value)]], STRINGS)
    elif isinstance(value, str):
        return np.array(list(value), "U1").reshape(shape_of(value))
    elif isinstance(value, Cell):
        return object_array(value.by_columns(), value.shape)
    elif isinstance(value, bool | complex | np.generic):
        array = np.array(value)
    elif isinstance(value, int | float):
        return np.array([[float(value)]])
    elif isinstance(value, Table):
        raise TypeError("A table cannot be used here. Take its values with table2array or T.name.")
    elif not isinstance(value, list | tuple | range):
        return object_array([value], (1, 1))
    elif _holds_only_numbers(value):
        array = np.array(value) if len(value) else np.zeros((0, 0))
    else:
        return object_array(value, (1, len(value)))
    if array.ndim != 2:
        array = array.reshape(trimmed(array.shape))
    return array.astype(np.float64) if array.dtype == np.int64 else array


def _holds_only_numbers(entries: Any) -> bool:
    return all(
        _holds_only_numbers(entry) if type(entry) is list else type(entry) in _SCALAR_TYPES
        for entry in entries
    )


def object_array(entries: Any, shape: tuple[int, ...]) -> AnyArray:
    """Return an object array that is filled by columns, whatever the entries are."""
    flat: AnyArray = np.fromiter(entries, object, len(entries))
    return flat.reshape(shape, order="F")


def to_value(array: Any) -> Any:
    """Return a result of NumPy in its usual form: 1x1 is a scalar, and a char row is a str.

    A number stays one of NumPy's, so that dividing it by zero gives Inf as in MATLAB.
    """
    if not isinstance(array, (np.ndarray, np.generic)):
        return array
    kind = array.dtype.kind
    if kind == "f" and isinstance(array, np.ndarray) and array.ndim == 2:
        return array[0, 0] if array.size == 1 else array
    if kind == "c" and not array.imag.any():
        array = array.real
    if array.ndim != 2:
        array = np.asarray(array).reshape(trimmed(array.shape))
    if kind == "U":
        is_row = array.ndim == 2 and len(array) == 1 and array.size
        return char_rows(array)[0] if is_row else "" if array.shape == (0, 0) else array
    if array.size != 1:
        return array.astype(np.float64) if array.dtype == np.int64 else array
    if kind == "T":
        return String(array.item())
    if kind == "b":
        return array.item()
    return np.float64(array[0, 0]) if array.dtype == np.int64 else array[0, 0]


def like(model: Any, array: AnyArray) -> Any:
    """Return elements that came from ``to_array(model)`` as a value: a cell, if `model` is one."""
    if array.dtype.kind != "O" or not isinstance(model, list | tuple):
        return to_value(array)
    shape = trimmed(array.shape)
    if len(shape) > 2:
        raise ValueError("A cell with more than two dimensions is not supported.")
    return Cell(array.ravel(order="F"), shape)


def to_numbers(value: Any) -> AnyArray:
    """Return a value as an array to compute with. Logicals and characters become doubles."""
    array = to_array(value)
    kind = array.dtype.kind
    if kind in "fciu":
        return array
    if kind not in "bU":
        raise TypeError(f"Numbers are needed here, but got a {size_text(value)} {class_of(value)}.")
    return np.asarray(array.view(np.uint32) if kind == "U" else array, np.float64)


def to_class(numbers: Any, dtype: Any) -> AnyArray:
    """Convert numbers as MATLAB does: integer classes round, and stop at their limits."""
    numbers, dtype = np.asarray(numbers), np.dtype(dtype)
    if dtype.kind == "U":
        codes = np.clip(np.nan_to_num(numbers.astype(np.float64)), 0, sys.maxunicode)
        return np.asarray(codes.astype(np.uint32).view("U1"))
    if dtype.kind in "iu" and numbers.dtype != dtype:
        limits = np.iinfo(dtype)
        highest = min(limits.max, 2.0**64 - 2048)  # the last double that uint64 holds
        inside = np.clip(np.nan_to_num(numbers.astype(np.float64)), limits.min, highest)
        numbers = rounded(inside)
    with np.errstate(over="ignore"):
        converted: AnyArray = np.asarray(numbers, dtype)
    return converted


def rounded(numbers: AnyArray) -> AnyArray:
    """Round to whole numbers, with halves away from zero."""
    fraction, whole = np.modf(numbers)
    return np.asarray(whole + np.trunc(2 * fraction))


def char_rows(array: AnyArray) -> list[str]:
    """Return the rows of a char matrix."""
    return ["".join(map(chr, row)) for row in array.view(np.uint32).tolist()]


def char_matrix(rows: list[str]) -> Any:
    """Return texts as the rows of a char matrix, padded with blanks. One row is a str."""
    width = max(map(len, rows), default=0)
    letters = [list(row.ljust(width)) for row in rows]
    return to_value(np.array(letters, "U1").reshape(len(rows), width)) if rows != [""] else ""


def to_text(value: Any, what: str = "The argument") -> str:
    """Return a char row or one string as a plain str. `what` names it in the error."""
    text = to_value(value)
    if isinstance(text, str):
        return str(text)
    if class_of(text) == "char" and 0 in shape_of(text):
        return ""
    raise TypeError(f"{what} must be text, but is a {size_text(value)} {class_of(value)}.")
