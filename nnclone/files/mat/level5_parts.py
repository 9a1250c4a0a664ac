"""The framing of MATLAB's level 5 format (``save -v6`` and ``-v7``), with every length checked.

A file is a header of 128 bytes and a row of elements. An element is a type, a length and data.
The data of a MATRIX element is a further row: flags, dimensions, name and contents. The data of a
COMPRESSED element is a MATRIX element, deflated.
"""

import io
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from nnclone.files.mat import elements as codes
from nnclone.files.mat.elements import Budget, check_size

_START_BYTES = 2**14  # enough for flags, dimensions and a name, which has at most 2,048 letters


class Parts:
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
        if start + size > end or start + size > len(self.data):
            raise ValueError("a part is longer than the array that holds it")
        self.position = end
        return kind, self.data[start : start + size]

    def array(self) -> memoryview:
        kind, data = self.take()
        if kind != codes.MATRIX:
            raise ValueError("a cell or field holds no array")
        return data

    def numbers(self) -> NDArray[Any]:
        kind, data = self.take()
        if kind not in codes.NUMBER_TYPES:
            raise ValueError(f"numbers have the unknown type {kind}")
        return np.frombuffer(data, self.order + codes.NUMBER_TYPES[kind])

    def is_last(self) -> bool:
        """Tell whether no other element follows the next one."""
        rest = Parts(self.data[self.position :], self.order)
        rest.take()
        return rest.position + 8 > len(rest.data)

    def counts(self) -> list[int]:
        kind, data = self.take()
        if kind not in (codes.INT32, codes.UINT32) or len(data) not in range(4, 129, 4):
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

    def field_names(self, structs: int, budget: Budget) -> list[str]:
        """Return the names that so many structs share."""
        width, table = self.counts()[0], self.take()[1]
        starts = range(0, len(table), max(width, 1))
        budget.spend(entries=max(structs, 1) * max(len(starts), 1))
        padded = (bytes(table[start : start + width]) for start in starts)
        return [name.partition(b"\0")[0].decode(errors="replace") for name in padded]


@dataclass(frozen=True)
class Variable:
    """The place of a variable in a file. `start` and `size` include its tag."""

    name: str
    array_class: int
    start: int
    size: int

    def element(self, file: BinaryIO) -> bytes:
        file.seek(self.start)
        return file.read(self.size)


def list_variables(file: BinaryIO, order: str) -> Iterator[Variable]:
    """Yield the variables from the file's position on, reading only the start of each."""
    position, end = file.tell(), file.seek(0, io.SEEK_END)
    while position < end:
        file.seek(position)
        tag = file.read(8)
        kind, size = struct.unpack(order + "II", tag.ljust(8, b"\xff"))
        if kind or size:  # zeros are padding
            if kind not in (codes.MATRIX, codes.COMPRESSED) and len(tag) == 8:
                raise ValueError(f"there is no variable at byte {position}")
            if size > end - file.tell():
                raise ValueError("it ends in the middle of a variable, as an incomplete copy does")
            start = file.read(min(size, 4 * _START_BYTES))
            if kind == codes.COMPRESSED:
                start = zlib.decompressobj().decompress(start, _START_BYTES)[8:]
            flags, _, name = Parts(start, order).header()
            yield Variable(name, flags & 0xFF, position, 8 + size)
        position += 8 + size


def array_data(element: bytes, order: str, budget: Budget) -> memoryview:
    """Return the data of a variable's array, inflated if need be."""
    compressed = memoryview(element)[8:]
    if struct.unpack_from(order + "I", element)[0] == codes.MATRIX:
        return compressed
    tag = zlib.decompressobj().decompress(compressed[: 4 * _START_BYTES], 8)
    size = struct.unpack(order + "II", tag)[1]
    check_size(budget.size + size)
    stream = zlib.decompressobj()
    data = stream.decompress(compressed, size + 16)
    # Some of MATLAB's own streams have all the data but no end mark.
    if len(data) > size + 15 or (len(data) < size + 8 and not stream.eof):
        raise ValueError("a compressed variable has the wrong length")
    return memoryview(data)[8:]
