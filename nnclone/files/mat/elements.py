"""What the reader and the writer share: the codes of the level 5 format, and our limits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

# Types of data element.
INT8, INT32, UINT32, MATRIX, COMPRESSED, UTF8, UTF16, UTF32 = 1, 5, 6, 14, 15, 16, 17, 18
NUMBER_TYPES = {
    1: "i1",
    2: "u1",
    3: "i2",
    4: "u2",
    5: "i4",
    6: "u4",
    7: "f4",
    9: "f8",
    12: "i8",
    13: "u8",
}
# Classes of array, and the flags that share their word.
CELL, STRUCT, OBJECT, CHAR, SPARSE, FUNCTION, OPAQUE = 1, 2, 3, 4, 5, 16, 17
NUMBER_CLASSES = dict(enumerate(["f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"], 6))
LOGICAL, COMPLEX = 0x200, 0x800

MAX_BYTES = 4 * 2**30
MAX_ENTRIES = 5_000_000
MAX_DEPTH = 100
MAX_NAME = 63  # letters, in all but the latest releases of MATLAB
MAX_FILLED = 100_000_000  # so many entries of a file's sparse matrices become full arrays
MANY_ENTRIES = 16  # from this length on, a row of a cell is read and written in one step

# The objects that mat-io turns into those of pandas and NumPy.
MAT_IO_CLASSES = ("table", "timetable", "categorical", "datetime", "duration", "calendarDuration")


@dataclass(frozen=True)
class Opaque:
    """Stands for a MATLAB object that was not decoded, such as a function handle.

    The `checksum` of its bytes tells it from other objects of its class.
    """

    kind: str
    checksum: int = 0

    def __repr__(self) -> str:
        remedy = ": that needs the package mat-io" if self.kind in MAT_IO_CLASSES else ""
        return f"<MATLAB {self.kind}, not decoded{remedy}>"


@dataclass(frozen=True)
class Structs:
    """A struct array. Its `entries` are dicts, and each has all of the `names`."""

    names: list[str]
    entries: NDArray[Any]


@dataclass(frozen=True)
class Stacks:
    """A cell array in which the entries of each row have one size and one class of real numbers.

    Each of the `rows` is an array whose first index chooses the entry.
    """

    shape: tuple[int, int]
    rows: list[NDArray[Any]]


class LimitError(ValueError):
    """The data may be sound, but there is too much of it."""


class Budget:
    """Counts what a file holds before memory is taken for it."""

    def __init__(self) -> None:
        self.size = self.entries = self.filled = 0

    def spend(self, size: int = 0, entries: int = 0) -> None:
        self.size += size
        self.entries += entries
        check_size(self.size)
        if self.entries > MAX_ENTRIES:
            raise LimitError(f"it holds more than the limit of {MAX_ENTRIES:,} cells and fields")

    def may_fill(self, entries: int) -> bool:
        """Tell whether a sparse matrix of this size may become a full one, and count it if so."""
        if self.filled + entries > MAX_FILLED:
            return False
        self.filled += entries
        return True


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise LimitError(f"it holds more than the limit of {MAX_BYTES >> 30} GiB of data")


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise LimitError(f"its cells and structs nest deeper than the limit of {MAX_DEPTH} levels")


def cell(
    entries: Sequence[Any], shape: Sequence[int] = (1, -1), order: Literal["C", "F"] = "C"
) -> NDArray[Any]:
    """Return a cell array: a row, unless `shape` says otherwise."""
    return np.fromiter(entries, object, len(entries)).reshape(shape, order=order)


def contents(value: Any) -> tuple[Any, Iterable[Any]]:
    """Return what holds the parts of a cell or struct, and their keys. Other values have none."""
    if isinstance(value, dict):
        return value, list(value)
    holder = value.entries if isinstance(value, Structs) else value
    if isinstance(holder, np.ndarray) and holder.dtype == object and holder.size:
        return holder, np.ndindex(holder.shape)
    return holder, ()


def is_sparse(value: Any) -> bool:
    return hasattr(type(value), "tocsc")  # naming SciPy's classes would import them
