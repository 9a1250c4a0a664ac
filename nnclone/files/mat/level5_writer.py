"""Write MATLAB's level 5 format, compressed as by ``save -v7``, so that damage shows.

`scipy.io.savemat` cannot serve: it writes text as UTF-8, of which Octave reads only the start.
"""

import math
import struct
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnclone.files.mat import elements as codes
from nnclone.files.mat.elements import Budget, LimitError, Stacks, Structs, is_sparse
from nnclone.structs import CharMatrix

_TITLE = b"MATLAB 5.0 MAT-file, written by nnclone"
_TYPES = {dtype: code for code, dtype in codes.NUMBER_TYPES.items()}
_CLASSES = {dtype: code for code, dtype in codes.NUMBER_CLASSES.items()}
_MOST_BYTES = 2**31 - 1  # of one variable, in MATLAB


def file_parts(variables: Mapping[str, Any], table: bytes = b"") -> list[bytes]:
    """Return the bytes of a file, in pieces. What `load` would refuse raises here.

    A variable that is given as bytes, and the object table, are elements from another file.
    """
    budget, parts = Budget(), []
    for name, value in variables.items():
        if isinstance(value, bytes):
            parts.append(value)
        else:
            data = zlib.compress(_array(value, budget, name), level=1)
            parts += [struct.pack("<II", codes.COMPRESSED, len(data)), data]
    table_start = 128 + sum(map(len, parts)) if table else 0
    header = _TITLE.ljust(116) + struct.pack("<Q", table_start) + b"\x00\x01IM"
    return [header, *parts, table]


def _element(kind: int, *pieces: bytes) -> bytes:
    size = sum(map(len, pieces))
    if size > _MOST_BYTES:
        raise LimitError("a variable is larger than the 2 GiB that this format allows")
    if 0 < size <= 4:  # so few bytes go inside the tag
        return struct.pack("<HH4s", kind, size, b"".join(pieces))
    return b"".join([struct.pack("<II", kind, size), *pieces, bytes(-size % 8)])


def _array(value: Any, budget: Budget, name: str = "") -> bytes:
    shape: Iterable[int]
    room = 0  # for the values of a sparse matrix
    if isinstance(value, str):
        units = value.encode("utf-16-le")
        budget.spend(len(units), entries=1)
        flags, shape = codes.CHAR, (1, len(units) // 2) if value else (0, 0)
        contents = [_element(codes.UTF16, units)]
    elif isinstance(value, CharMatrix):
        matrix = _char_units(value)
        budget.spend(matrix.nbytes, entries=len(value))
        flags, shape = codes.CHAR, matrix.shape
        contents = [_element(codes.UTF16, matrix.tobytes(order="F"))]
    elif isinstance(value, Structs):
        budget.spend(entries=max(value.entries.size, 1) * max(len(value.names), 1))
        flags, shape, contents = codes.STRUCT, value.entries.shape, _field_names(value.names)
        structs = value.entries.ravel(order="F")
        contents += [_array(entry[field], budget) for entry in structs for field in value.names]
    elif isinstance(value, Stacks):
        budget.spend(entries=math.prod(value.shape))
        # The file holds a cell column by column, so its rows take turns.
        columns = np.hstack([_stacked_arrays(row, budget) for row in value.rows])
        flags, shape, contents = codes.CELL, value.shape, [columns.tobytes()]
    elif is_sparse(value):
        shape, room = value.shape, max(value.nnz, 1)
        flags, contents = _sparse(value)
        budget.spend(sum(map(len, contents)))
    elif isinstance(value, dict):
        budget.spend(entries=len(value) or 1)
        flags, shape, contents = codes.STRUCT, (1, 1), _field_names(value)
        contents += [_array(field, budget) for field in value.values()]
    elif value.dtype == object:
        budget.spend(entries=value.size)
        flags, shape = codes.CELL, value.shape
        contents = [_array(entry, budget) for entry in value.ravel(order="F")]
    else:
        budget.spend(value.size * (16 if value.dtype.kind == "c" else 8))
        shape = value.shape
        flags, contents = _numbers(value)
    if max(shape) > _MOST_BYTES:
        raise LimitError(f"an array has more than the limit of {_MOST_BYTES:,} rows or columns")
    return _element(
        codes.MATRIX,
        _element(codes.UINT32, struct.pack("<II", flags, room)),
        _element(codes.INT32, np.array(shape, "<i4").tobytes()),
        _element(codes.INT8, name.encode("ascii")),
        *contents,
    )


def _stacked_arrays(stack: NDArray[Any], budget: Budget) -> NDArray[np.uint8]:
    """Return the bytes of each matrix in a stack as one row.

    The matrices differ only in their numbers, so the first one gives all the other bytes.
    """
    budget.spend(8 * stack.size)
    template = np.frombuffer(_array(stack[0], Budget()), np.uint8)
    by_columns = np.ascontiguousarray(stack.swapaxes(1, 2), stack.dtype.newbyteorder("<"))
    numbers = by_columns.reshape(len(stack), -1).view(np.uint8)
    size = numbers.shape[1]
    padded_size = 4 if size <= 4 else size + -size % 8  # as `_element` stores them
    start = len(template) - padded_size
    arrays = np.tile(template, (len(stack), 1))
    arrays[:, start : start + size] = numbers
    return arrays


def _char_units(rows: CharMatrix) -> NDArray[np.uint16]:
    """Return the rows as a matrix of UTF-16 units, padded with spaces."""
    encoded = [np.frombuffer(row.encode("utf-16-le"), "<u2") for row in rows]
    matrix = np.full((len(rows), max(map(len, encoded), default=0)), ord(" "), "<u2")
    for row, units in zip(matrix, encoded, strict=True):
        row[: len(units)] = units
    return matrix


def _sparse(matrix: Any) -> tuple[int, list[bytes]]:
    flags, values = _numbers(matrix.data)
    places = (matrix.indices, matrix.indptr)
    contents = [_element(codes.INT32, part.astype("<i4").tobytes()) for part in places]
    return flags & ~0xFF | codes.SPARSE, contents + values


def _field_names(names: Iterable[str]) -> list[bytes]:
    width = max(map(len, names), default=0) + 1
    table = "".join(name.ljust(width, "\0") for name in names).encode("ascii")
    return [_element(codes.INT32, struct.pack("<i", width)), _element(codes.INT8, table)]


def _numbers(values: NDArray[Any]) -> tuple[int, list[bytes]]:
    flags = {"b": codes.LOGICAL, "c": codes.COMPLEX}.get(values.dtype.kind, 0)
    parts = [values.real, values.imag] if flags == codes.COMPLEX else [values]
    given = parts[0].dtype.str[1:]  # without the byte order
    dtype = {"b1": "u1", "f2": "f4"}.get(given, given)  # the format lacks these two
    data = (part.astype("<" + dtype, copy=False).tobytes(order="F") for part in parts)
    return flags | _CLASSES[dtype], [_element(_TYPES[dtype], part) for part in data]
