"""The grid of cells that text files and workbooks both become, and A1 ranges on it."""

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nnclone.arrays import Array, Indices, as_count

# What a cell holds. MISSING is a value that is said to be unknown: NaN, NA, ? or #DIV/0!.
# UNCLEAR is a numeral whose value depends on a decimal separator that the file does not prove.
# Both kinds of numeral come last, so ``kinds >= NUMBER`` finds them.
EMPTY, MISSING, TEXT, NUMBER, UNCLEAR = range(5)
Mask = NDArray[np.bool_]

LARGEST_EXACT = 2**53  # beyond it, a float loses digits of a whole number
MAX_BYTES = 2**30
# A grid may have this many cells, or one for each byte of its source if that is more.
MAX_SPARSE_CELLS = 10_000_000


class RefusedFileError(ValueError):
    """A file that is not read, for a reason that the message gives in full."""


def check_bytes(name: str, size: int) -> None:
    """Refuse a file that is too large to hold as cells."""
    if size > MAX_BYTES:
        raise RefusedFileError(
            f"{name} holds {size:,} bytes, over the limit of {MAX_BYTES:,}. "
            "Split it, or raise nnclone.files.tables.cells.MAX_BYTES."
        )


def check_extent(name: str, rows: int, columns: int, size: int) -> None:
    """Refuse a huge grid that `size` bytes could not fill, before it is allocated."""
    if rows * columns > max(MAX_SPARSE_CELLS, size):
        raise RefusedFileError(
            f"{name} spans {rows:,} rows and {columns:,} columns, mostly empty, over the limit of "
            f"{MAX_SPARSE_CELLS:,} such cells. Delete the stray cells far from the data."
        )


def number_text(value: float) -> str:
    """Write the shortest digits that give `value` back, with MATLAB's NaN and Inf."""
    return repr(value).removesuffix(".0").replace("nan", "NaN").replace("inf", "Inf")


def span(used: Any) -> slice:
    """Return the slice from the first true entry to the last."""
    where = np.flatnonzero(used)
    return slice(where[0], where[-1] + 1) if where.size else slice(0, 0)


@dataclass(frozen=True)
class Grid:
    """A rectangle of cells. All three matrices are (rows, columns)."""

    name: str
    numbers: Array  # NaN wherever there is no number
    kinds: NDArray[np.uint8]
    words: NDArray[np.object_]  # the spelling of each cell, or None for a plain number
    lines: Indices  # each row's number in the file, from 1
    lengths: Indices  # how many cells each row has in the file
    is_workbook: bool = False

    @classmethod
    def blank(cls, name: str, lines: Indices, lengths: Indices) -> Self:
        """Return empty cells for a reader to fill."""
        shape = (len(lines), lengths.max(initial=0))
        kinds, words = np.zeros(shape, np.uint8), np.empty(shape, object)
        return cls(name, np.full(shape, np.nan), kinds, words, lines, lengths)

    def part(self, rows: Any = slice(None), columns: slice = slice(None)) -> Self:
        """Return some of the rows and columns."""
        return replace(
            self,
            numbers=self.numbers[rows, columns],
            kinds=self.kinds[rows, columns],
            words=self.words[rows, columns],
            lines=self.lines[rows],
            lengths=self.lengths[rows] - (columns.start or 0),
        )

    def trimmed(self, wanted: NDArray[Any]) -> Self:
        """Return the smallest rectangle around the `wanted` cells."""
        return self.part(span(wanted.any(axis=1)), span(wanted.any(axis=0)))

    def is_text(self) -> Mask:
        """Mark the cells that give no number, although they say something."""
        return np.asarray((self.kinds == TEXT) | (self.kinds == UNCLEAR))

    def holds_text(self) -> Mask:
        """Mark the columns that hold more text than numbers."""
        texts, numerals = self.kinds == TEXT, self.kinds >= NUMBER
        return np.asarray(texts.sum(axis=0) > numerals.sum(axis=0))

    def word(self, row: int, column: int) -> str:
        """Return a cell as text, with '' for an empty one."""
        word: str | None = self.words[row, column]
        if word is None:
            return number_text(float(self.numbers[row, column])) if self.kinds[row, column] else ""
        return word

    def row_words(self, row: int) -> list[str]:
        """Return a row as text."""
        return [self.word(row, column) for column in range(self.kinds.shape[1])]

    def column_words(self, column: int) -> list[str]:
        """Return a column as text."""
        return [self.word(row, column) for row in range(len(self.lines))]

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

    def of(self, grid: Grid) -> Grid:
        """Return the cells within the range."""
        inside = (grid.lines >= self.top) & (grid.lines <= (self.bottom or np.inf))
        return grid.part(span(inside), slice(self.left - 1, self.right))


def parse_area(area: Any) -> Area | None:
    """Read 'A2:H104', 'B:D', '2:9', a first cell 'B2', or [top, left, bottom, right]."""
    if area is None or (isinstance(area, str) and not area):
        return None
    if not isinstance(area, str):
        corners = [as_count(value, "range", 1) for value in np.ravel(area)]
        if len(corners) not in (1, 2, 4):
            raise ValueError(f"range must be [top, left, bottom, right], got {area!r}.")
        return Area(*corners)
    # A corner has a column's letters, a row's number, or both.
    corner = r"(?=\w)([A-Z]{0,3})([1-9][0-9]*)?"
    match = re.fullmatch(f"{corner}(?::{corner})?", re.sub(r"[\s$]", "", area.upper()))
    if not match:
        raise ValueError(f"range must look like 'A2:H104', 'B:D' or '2:9', got {area!r}.")
    top, bottom = _ends(int(match[2] or 0), int(match[4] or 0))
    left, right = _ends(column_number(match[1]), column_number(match[3] or ""))
    return Area(top, left, bottom, right)


def column_number(letters: str) -> int:
    """Return 1 for A and 27 for AA."""
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(letters.upper()[::-1]))


def _ends(first: int, last: int) -> tuple[int, int | None]:
    """Put two ends in order, as Excel does. 0 stands for an end that was left out."""
    return (min(first, last) or 1, max(first, last)) if last else (first or 1, None)
