"""Read the arrays of MATLAB's level 5 format.

`scipy.io.loadmat` cannot serve: one damaged byte, such as an unknown type of numbers, crashes
the interpreter (SciPy 1.17), it has no limits, and it fails on text beyond U+FFFF.
"""

import math
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnclone.files.mat import elements as codes
from nnclone.files.mat.classes import filled
from nnclone.files.mat.elements import MANY_ENTRIES, Budget, Structs, cell, check_depth
from nnclone.files.mat.level5_parts import Parts
from nnclone.structs import CharMatrix

_HEAD_BYTES = 52  # of an entry: its tag, flags, two dimensions, no name, and the type of its data


@dataclass(frozen=True)
class Reference:
    """An object whose data is in the file's object table, where `address` leads."""

    kind: str
    address: Any
    checksum: int


class _Layout(NamedTuple):
    """Where the data of a plain matrix or a row of text is, counted from the entry's tag."""

    length: int
    offset: int
    shape: tuple[int, int]
    stored: np.dtype[Any] | None  # None for text
    dtype: np.dtype[Any] | None
    cost: int


class Level5Reader:
    """Turns the bytes of arrays into MATLAB's values. `references` counts the objects met."""

    def __init__(self, order: str) -> None:
        self.order, self.budget, self.references = order, Budget(), 0
        self._layouts: dict[bytes, _Layout | None] = {}

    def array(self, data: memoryview, depth: int = 0) -> Any:
        check_depth(depth)
        if not data:
            return np.empty((0, 0))
        parts = Parts(data, self.order)
        flags, shape, _ = parts.header()
        kind, count = flags & 0xFF, math.prod(shape)
        if kind in codes.NUMBER_CLASSES and flags & codes.LOGICAL and not parts.is_last():
            kind = codes.SPARSE  # Octave gives a sparse logical matrix the class of a full one
        if kind in codes.NUMBER_CLASSES:
            self.budget.spend(count * (16 if flags & codes.COMPLEX else 8))
            return _values(parts, flags, _dtype(flags), shape)
        match kind:
            case codes.CHAR:
                self.budget.spend(2 * count, count and count // shape[1])
                return _text(parts, shape)
            case codes.CELL:
                self.budget.spend(entries=count)
                entries = self._series(parts, shape, depth) or self._entries(parts, count, depth)
                return cell(entries, shape, "F")
            case codes.STRUCT | codes.OBJECT:
                if kind == codes.OBJECT:
                    parts.name()  # of its class
                return self._structs(parts, shape, depth)
            case codes.SPARSE:
                self.budget.spend(len(data))
                return filled(_sparse(parts, flags, shape), self.budget)
            case codes.FUNCTION | codes.OPAQUE:
                class_name = "function handle"
                if kind == codes.OPAQUE:
                    _, class_name = parts.name(), parts.name()
                self.references += 1
                return Reference(class_name, self.array(parts.array(), depth + 1), zlib.crc32(data))
        raise ValueError(f"an array has the unknown class {kind}")

    def _structs(self, parts: Parts, shape: list[int], depth: int) -> Any:
        count = math.prod(shape)
        names = parts.field_names(count, self.budget)
        values = iter(self._entries(parts, count * len(names), depth))
        structs = [dict(zip(names, values, strict=False)) for _ in range(count)]
        return structs[0] if count == 1 else Structs(names, cell(structs, shape, "F"))

    def _series(self, parts: Parts, shape: list[int], depth: int) -> list[Any] | None:
        """Return all entries of a long cell in one step, if its columns differ only in numbers."""
        rows = shape[0] if shape[1] > 1 else 1  # one column is stored as one row is
        steps = math.prod(shape) // max(rows, 1)
        if steps < MANY_ENTRIES:
            return None
        check_depth(depth + 1)
        data, column_bytes = parts.data[parts.position :], 0
        first_column: list[tuple[int, _Layout]] = []
        for _ in range(rows):
            layout = _layout(data[column_bytes : column_bytes + _HEAD_BYTES].tobytes(), self.order)
            if layout is None or layout.stored is None:
                return None
            first_column.append((column_bytes, layout))
            column_bytes += layout.length
        if steps * column_bytes > len(data):
            return None
        columns = np.ndarray((steps, column_bytes), np.uint8, data)
        for start, _ in first_column:
            heads = columns[:, start : start + _HEAD_BYTES]
            if (heads != heads[0]).any():
                return None
        entries: list[Any] = [None] * (rows * steps)
        for row, (start, layout) in enumerate(first_column):
            self.budget.spend(steps * layout.cost)
            height, width = layout.shape
            stored = np.dtype(layout.stored)
            numbers = columns[:, start + layout.offset :][:, : height * width * stored.itemsize]
            by_columns = numbers.view(stored).reshape(steps, width, height)
            entries[row::rows] = by_columns.swapaxes(1, 2).astype(layout.dtype, "C")
        return entries

    def _entries(self, parts: Parts, count: int, depth: int) -> list[Any]:
        """Return the next arrays of a cell or struct.

        Thousands of small entries often start with the same bytes. So each start is parsed only
        once, and after that the data is taken straight from its place.
        """
        if count:
            check_depth(depth + 1)
        data, layouts, entries = parts.data, self._layouts, []
        for _ in range(count):
            start = parts.position
            head = data[start : start + _HEAD_BYTES].tobytes()
            try:
                layout = layouts[head]
            except KeyError:
                layout = layouts[head] = _layout(head, self.order)
            if layout is None or start + layout.length > len(data):
                entries.append(self.array(parts.array(), depth + 1))
                continue
            length, offset, shape, stored, dtype, cost = layout
            self.budget.spend(cost)
            parts.position = start + length
            if stored is None:
                entries.append(
                    _text(Parts(data[start + offset : start + length], self.order), shape)
                )
            else:
                numbers = np.ndarray(shape, stored, data, start + offset, None, "F")
                entries.append(numbers.astype(dtype, "C"))
        return entries


def _layout(head: bytes, order: str) -> _Layout | None:
    """Return the layout of an entry that starts so, or None if it is not of the plainest form."""
    if len(head) < _HEAD_BYTES:
        return None
    # Words 0-1 are the entry's tag, 2-5 its flags, 6-9 its dimensions and 10-11 its empty name.
    # Each of these parts starts with its type and its length. Word 12 starts the data.
    words = struct.unpack(order + "13I", head)
    size, flags, shape, data_tag = words[1], words[4], (words[8], words[9]), words[12]
    tags = (words[0], *words[2:4], *words[6:8], *words[10:12])
    if tags != (codes.MATRIX, codes.UINT32, 8, codes.INT32, 8, codes.INT8, 0) or size % 8:
        return None
    kind, count, data_type = flags & 0xFF, shape[0] * shape[1], data_tag & 0xFFFF
    if kind == codes.CHAR and shape[0] == 1:
        return _Layout(8 + size, 48, shape, None, None, 2 * count)
    is_real = kind in codes.NUMBER_CLASSES and not flags & codes.COMPLEX
    if not is_real or data_type not in codes.NUMBER_TYPES:
        return None
    stored = np.dtype(order + codes.NUMBER_TYPES[data_type])
    offset = 52 if data_tag >> 16 else 56  # up to 4 bytes sit inside the tag
    end = offset + count * stored.itemsize
    if end + -end % 8 != 8 + size:
        return None
    return _Layout(8 + size, offset, shape, stored, np.dtype(_dtype(flags)), 8 * count)


def _dtype(flags: int) -> str:
    return "?" if flags & codes.LOGICAL else codes.NUMBER_CLASSES[flags & 0xFF]


def _values(parts: Parts, flags: int, dtype: str, shape: list[int]) -> NDArray[Any]:
    """Read an array, which MATLAB stores in the narrowest type that holds its numbers."""
    real = parts.numbers().reshape(shape, order="F")
    if not flags & codes.COMPLEX:
        return real.astype(dtype, order="C")
    values = real.astype("c8" if dtype == "f4" else "c16", order="C")
    values.imag = parts.numbers().reshape(shape, order="F")
    return values


def _sparse(parts: Parts, flags: int, shape: list[int]) -> Any:
    from scipy.sparse import csc_array

    rows, starts = parts.numbers().astype(np.intp), parts.numbers().astype(np.intp)
    # SciPy trusts these, and would write outside the matrix.
    is_ordered = len(starts) == shape[1] + 1 and not starts[0] and np.all(starts[1:] >= starts[:-1])
    if not is_ordered or starts[-1] > len(rows):
        raise ValueError("a sparse matrix has invalid columns")
    rows = rows[: starts[-1]]
    if np.any((rows < 0) | (rows >= shape[0])):
        raise ValueError("a sparse matrix has invalid rows")
    if flags & codes.LOGICAL:
        values = np.ones(len(rows), bool)
    else:
        values = _values(parts, flags, "f8", [-1])[: len(rows)]
    return csc_array((values, rows, starts), shape=tuple(shape))


def _text(parts: Parts, shape: Sequence[int]) -> str | CharMatrix:
    kind, data = parts.take()
    ending = "le" if parts.order == "<" else "be"
    width = 1 if kind in (1, 2, codes.UTF8) else 4 if kind == codes.UTF32 else 2
    if kind not in (1, 2, 4, codes.UTF8, codes.UTF16, codes.UTF32):
        raise ValueError(f"text has the unknown type {kind}")
    if width == 1:
        codec = "utf-8" if kind == codes.UTF8 else "latin-1"
    else:
        codec = f"utf-{8 * width}-{ending}"
    count = math.prod(shape)
    if not (count and data):
        return ""
    if count == shape[1]:
        return str(data, codec, "replace")
    if len(data) != count * width:  # the shape counts characters, not bytes
        data = memoryview(str(data, codec, "replace").encode("utf-32"))[4:]
        width, codec = 4, "utf-32"
    units = np.frombuffer(data, f"V{width}").reshape(shape, order="F")
    rows = np.moveaxis(units, 1, -1).reshape(-1, shape[1])
    return CharMatrix(row.tobytes().decode(codec, "replace") for row in rows)
