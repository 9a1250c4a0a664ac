"""Read MATLAB's level 5 format (``save -v6`` and ``-v7``), checking every length on the way.

`scipy.io.loadmat` cannot serve: one damaged byte, such as an unknown type of numbers, crashes
the interpreter (SciPy 1.17), it has no limits, and it fails on text beyond U+FFFF.

A file is a header of 128 bytes and a row of elements. An element is a type, a length and data.
The data of a MATRIX element is a further row: flags, dimensions, name and contents.
"""

import io
import math
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from nnclone.files.mat import elements as codes
from nnclone.files.mat.elements import Budget, Opaque, cell, check_depth, check_size

_START_BYTES = 1024  # enough for any variable's flags, dimensions and name


class _Elements:
    """A row of elements, taken one at a time."""

    def __init__(self, data: bytes | memoryview, order: str) -> None:
        self.data, self.order, self.position = memoryview(data), order, 0

    def take(self) -> tuple[int, memoryview]:
        start = self.position
        if start + 8 > len(self.data):
            raise ValueError("an array lacks some of its parts")
        kind, size = struct.unpack_from(self.order + "II", self.data, start)
        if kind >> 16:  # up to 4 bytes sit inside the tag
            kind, size, start, end = kind & 0xFFFF, kind >> 16, start + 4, start + 8
        else:
            start, end = start + 8, start + 8 + size + -size % 8
        if start + size > min(end, len(self.data)):
            raise ValueError("a part is longer than the array that holds it")
        self.position = end
        return kind, self.data[start : start + size]

    def numbers(self) -> NDArray[Any]:
        kind, data = self.take()
        if kind not in codes.NUMBER_TYPES:
            raise ValueError(f"numbers have the unknown type {kind}")
        return np.frombuffer(data, self.order + codes.NUMBER_TYPES[kind])

    def is_last(self) -> bool:
        """Tell whether no other element follows the next one."""
        rest = _Elements(self.data[self.position :], self.order)
        rest.take()
        return rest.position + 8 > len(rest.data)

    def counts(self) -> list[int]:
        kind, data = self.take()
        if kind not in (codes.INT32, codes.UINT32) or not 0 < len(data) <= 128:
            raise ValueError("an array has no valid flags or dimensions")
        return list(struct.unpack(f"{self.order}{len(data) // 4}I", data))

    def name(self) -> str:
        return str(self.take()[1], "utf-8", "replace")

    def header(self) -> tuple[int, list[int], str]:
        """Return an array's flags, shape and name."""
        flags = self.counts()[0]
        shape = [1, 1] if flags & 0xFF == codes.OPAQUE else self.counts()
        if len(shape) < 2:
            raise ValueError("an array has fewer than two dimensions")
        return flags, shape, self.name()


class Level5Reader:
    """`objects` counts the new-style objects met so far, whose data only mat-io decodes."""

    def __init__(self, order: str) -> None:
        self.order, self.budget, self.objects = order, Budget(), 0

    def variables(self, file: BinaryIO, wanted: Callable[[str], bool]) -> Iterator[tuple[str, Any]]:
        """Yield each name from the file's position on, with its value, or None if unwanted."""
        position, end = file.tell(), file.seek(0, io.SEEK_END)
        file.seek(position)
        while tag := file.read(8):
            kind, size = struct.unpack(self.order + "II", tag.ljust(8, b"\xff"))
            if not kind and not size:  # padding
                continue
            if kind not in (codes.MATRIX, codes.COMPRESSED) and len(tag) == 8:
                raise ValueError(f"there is no variable at byte {file.tell() - 8}")
            if size > end - file.tell():
                raise ValueError("it ends in the middle of a variable, as after a broken copy")
            data = file.read(size)
            start = data if kind == codes.MATRIX else _inflate(data, _START_BYTES)[8:]
            name = _Elements(start, self.order).header()[2]
            if not wanted(name):
                yield name, None
            else:
                yield name, self._array(data if kind == codes.MATRIX else self._expand(data), 0)

    def _expand(self, compressed: bytes) -> memoryview:
        size = struct.unpack(self.order + "II", _inflate(compressed, 8))[1]
        check_size(self.budget.size + size)
        stream = zlib.decompressobj()
        data = stream.decompress(compressed, size + 16)
        # Some of MATLAB's own streams have all the data but no end mark.
        if len(data) > size + 15 or (len(data) < size + 8 and not stream.eof):
            raise ValueError("a compressed variable has the wrong length")
        return memoryview(data)[8:]

    def _array(self, data: bytes | memoryview, depth: int) -> Any:
        check_depth(depth)
        if not data:
            return np.empty((0, 0))
        parts = _Elements(data, self.order)
        flags, shape, _ = parts.header()
        kind, count = flags & 0xFF, math.prod(shape)
        if kind in codes.NUMBER_CLASSES and flags & codes.LOGICAL and not parts.is_last():
            kind = codes.SPARSE  # Octave gives a sparse logical matrix the class of a full one
        if kind in codes.NUMBER_CLASSES:
            self.budget.spend(count * (16 if flags & codes.COMPLEX else 8))
            dtype = "?" if flags & codes.LOGICAL else codes.NUMBER_CLASSES[kind]
            return _values(parts, flags, dtype, shape)
        match kind:
            case codes.CHAR:
                self.budget.spend(2 * count, count and count // shape[1])
                return _text(parts, shape)
            case codes.CELL:
                self.budget.spend(entries=count)
                return cell([self._child(parts, depth) for _ in range(count)], shape, "F")
            case codes.STRUCT | codes.OBJECT:
                if kind == codes.OBJECT:
                    parts.name()  # of its class
                return self._structs(parts, shape, depth)
            case codes.SPARSE:
                self.budget.spend(count * (16 if flags & codes.COMPLEX else 8))
                return _dense(parts, flags, shape)
            case codes.FUNCTION:
                objects = self.objects
                self._child(parts, depth)
                self.objects = objects
                return Opaque("function handle")
            case codes.OPAQUE:
                _, class_name, _ = parts.name(), parts.name(), self._child(parts, depth)
                self.objects += 1
                return Opaque(class_name)
        raise ValueError(f"an array has the unknown class {kind}")

    def _child(self, parts: _Elements, depth: int) -> Any:
        kind, data = parts.take()
        if kind != codes.MATRIX:
            raise ValueError("a cell or field holds no array")
        return self._array(data, depth + 1)

    def _structs(self, parts: _Elements, shape: list[int], depth: int) -> Any:
        width, table, count = parts.counts()[0], parts.take()[1], math.prod(shape)
        starts = range(0, len(table), max(width, 1))
        self.budget.spend(entries=max(count, 1) * max(len(starts), 1))
        padded = (bytes(table[start : start + width]) for start in starts)
        names = [name.partition(b"\0")[0].decode(errors="replace") for name in padded]
        structs = [{name: self._child(parts, depth) for name in names} for _ in range(count)]
        return structs[0] if count == 1 else cell(structs, shape, "F")


def _inflate(compressed: bytes, size: int) -> bytes:
    return zlib.decompressobj().decompress(memoryview(compressed)[: 64 * _START_BYTES], size)


def _values(parts: _Elements, flags: int, dtype: str, shape: list[int]) -> NDArray[Any]:
    """Read an array, which MATLAB stores in the narrowest type that holds its numbers."""
    real = parts.numbers().reshape(shape, order="F")
    if not flags & codes.COMPLEX:
        return real.astype(dtype, order="C")
    values = real.astype("c8" if dtype == "f4" else "c16", order="C")
    values.imag = parts.numbers().reshape(shape, order="F")
    return values


def _dense(parts: _Elements, flags: int, shape: list[int]) -> NDArray[Any]:
    rows, starts = parts.numbers().astype(np.intp), parts.numbers().astype(np.intp)
    lengths = np.diff(starts)
    if len(lengths) != shape[1] or np.any((lengths < 0) | (lengths > len(rows))) or starts[0]:
        raise ValueError("a sparse matrix has invalid columns")
    columns = np.arange(shape[1]).repeat(lengths) if starts[-1] <= len(rows) else starts[:0]
    values = True if flags & codes.LOGICAL else _values(parts, flags, "f8", [-1])[: starts[-1]]
    matrix = np.zeros(shape, np.result_type(values))
    matrix[rows[: starts[-1]], columns] = values
    return matrix


def _text(parts: _Elements, shape: list[int]) -> Any:
    kind, data = parts.take()
    ending = "le" if parts.order == "<" else "be"
    width = 1 if kind in (1, 2, codes.UTF8) else 4 if kind == codes.UTF32 else 2
    if kind not in (1, 2, 4, codes.UTF8, codes.UTF16, codes.UTF32):
        raise ValueError(f"text has the unknown type {kind}")
    codec = "latin-1" if kind < 3 else "utf-8" if width == 1 else f"utf-{8 * width}-{ending}"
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
    return cell([row.tobytes().decode(codec, "replace") for row in rows], (-1, 1))
