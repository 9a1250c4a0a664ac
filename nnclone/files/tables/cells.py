"""The grid of cells that text files and workbooks both become, and A1 ranges on it."""

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nnclone.arrays import Array, Indices, as_count

# What a cell holds. MISSING is a value that is said to be unknown: NaN, NA, ? or #DIV/0!.
EMPTY, MISSING, NUMBER, TEXT = range(4)
Mask = NDArray[np.bool_]

MAX_BYTES = 2**30
# A grid may have this many cells, or one for each byte of its source if that is more.
MAX_SPARSE_CELLS = 10_000_000


def check_bytes(name: str, size: int) -> None:
    """Refuse a file that is too large to hold as cells."""
    if size > MAX_BYTES:
        raise ValueError(
            f"{name} holds {size:,} bytes, over the limit of {MAX_BYTES:,}. "
            "Split it, or raise nnclone.files.tables.cells.MAX_BYTES."
        )


def check_extent(name: str, rows: int, columns: int, size: int) -> None:
    """Refuse a huge grid that `size` bytes could not fill, before it is allocated."""
    if rows * columns > max(MAX_SPARSE_CELLS, size):
        raise ValueError(
            f"{name} spans {rows:,} rows and {columns:,} columns, mostly empty, over the limit of "
            f"{MAX_SPARSE_CELLS:,} such cells. Delete the stray cells far from the data."
        )


def number_text(value: float) -> str:
    """Write the shortest digits that give `value` back, with MATLAB's NaN and Inf."""
    return repr(value).removesuffix(".0").replace("nan", "NaN").replace("inf", "Inf")


def span(used: Mask) -> slice:
    """Return the slice from the first true entry to the last."""
    where = np.flatnonzero(used)
    return slice(where[0], where[-1] + 1) if where.size else slice(0, 0)


@dataclass(frozen=True)
class Cells:
    """A rectangle of cells. All three matrices are (rows, columns)."""

    name: str
    numbers: Array  # NaN wherever there is no number
    kinds: NDArray[np.uint8]
    words: NDArray[np.object_]  # the spelling of cells that are not numerals, else None
    lines: Indices  # each row's number in the file, from 1
    is_workbook: bool = False
    undecoded: bool = False

    @classmethod
    def blank(cls, name: str, lines: Indices, width: int) -> Self:
        """Return empty cells for a reader to fill."""
        shape = (len(lines), width)
        kinds, words = np.zeros(shape, np.uint8), np.empty(shape, object)
        return cls(name, np.full(shape, np.nan), kinds, words, lines)

    def part(self, rows: slice | Mask = slice(None), columns: slice = slice(None)) -> Self:
        """Return some of the rows and columns."""
        return replace(
            self,
            numbers=self.numbers[rows, columns],
            kinds=self.kinds[rows, columns],
            words=self.words[rows, columns],
            lines=self.lines[rows],
        )

    def trimmed(self, wanted: Mask) -> Self:
        """Return the smallest rectangle around the `wanted` cells."""
        return self.part(span(np.any(wanted, axis=1)), span(np.any(wanted, axis=0)))

    def without_blank_rows(self) -> Self:
        """Drop empty rows, except in a single column, where they are empty cells."""
        filled = np.any(self.kinds, axis=1)
        if filled.all() or np.count_nonzero(self.kinds.any(axis=0)) == 1:
            return self.part(span(filled))
        return self.part(filled)

    def word(self, row: int, column: int) -> str:
        """Return a cell as text. All text leaves through here, so none leaves garbled."""
        word: str | None = self.words[row, column]
        if word is None:
            kind = self.kinds[row, column]
            return "" if kind == EMPTY else number_text(float(self.numbers[row, column]))
        # Some GBK is valid UTF-8 by chance, so one bad byte discredits the whole file.
        if self.undecoded and not word.isascii():
            raise ValueError(
                f"{self.place(row, column)}: the text cannot be decoded. Pass the file's "
                "encoding, such as encoding='gbk' (Chinese Windows) or encoding='cp1252'."
            )
        return word

    def row_words(self, row: int) -> list[str]:
        """Return a row as text."""
        return [self.word(row, column) for column in range(self.kinds.shape[1])]

    def place(self, row: int, column: int) -> str:
        """Say where a cell is, for a message."""
        unit = "row" if self.is_workbook else "line"
        return f"{self.name}, {unit} {self.lines[row]}, column {column + 1}"


class Area(NamedTuple):
    """A range of rows and columns, counted from 1 with both ends included. None is open."""

    top: int = 1
    left: int = 1
    bottom: int | None = None
    right: int | None = None

    def of(self, cells: Cells) -> Cells:
        """Return the cells within the range."""
        inside = cells.lines >= self.top
        if self.bottom is not None:
            inside &= cells.lines <= self.bottom
        return cells.part(span(inside), slice(self.left - 1, self.right))


def column_number(letters: str) -> int:
    """Return 1 for A and 27 for AA."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def parse_area(area: Any) -> Area:
    """Read 'A2:H104', 'B:D', '2:9', a first cell 'B2', or [top, left, bottom, right]."""
    if not isinstance(area, str):
        corners = [as_count(value, "range", 1) for value in np.ravel(area)]
        if len(corners) not in (1, 2, 4):
            raise ValueError(f"range must be [top, left, bottom, right], got {area!r}.")
        return Area(*corners)
    corner = r"(?=\w)([A-Z]{0,3})([1-9][0-9]*)?"
    match = re.fullmatch(f"{corner}(?::{corner})?", re.sub(r"[\s$]", "", area.upper()))
    if not match:
        raise ValueError(f"range must look like 'A2:H104', 'B:D' or '2:9', got {area!r}.")
    top, bottom = _ends(int(match[2] or 0), int(match[4] or 0))
    left, right = _ends(column_number(match[1]), column_number(match[3] or ""))
    return Area(top, left, bottom, right)


def _ends(first: int, last: int) -> tuple[int, int | None]:
    """Put two ends in order, as Excel does. 0 stands for an end that was left out."""
    return (min(first, last) or 1, max(first, last)) if last else (first or 1, None)
