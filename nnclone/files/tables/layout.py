"""Find the header and the data in a grid of cells.

One rule decides: apart from the one header, a line that has the table's number of cells is either
read as data or named in a notice. The data runs from below the header to the last row that may be
a sample, and `find_layout` ends by naming every such line outside. So no guess here is silent.
"""

import re
from typing import NamedTuple

import numpy as np

from nnclone.errors import notice
from nnclone.files.tables.cells import EMPTY, MISSING, NUMBER, TEXT, Grid, span
from nnclone.files.tables.numerals import GARBLED, is_numeral
from nnclone.files.tables.remarks import count_summary_rows, notice_left_out

# A unit: text that starts with a bracket, %, ° or a dash, a ratio such as m/s, or one such as kPa.
_UNIT = r"[(\[（%°℃-].*|\w{1,3}/\w{1,3}|[kcmµMG]?([gmsL]|Pa|Hz)|[kM][NVW]"
# A measurement that is no number: a limit such as <0.1, "not detected", or garbled digits.
_READING = rf"[<>≤≥＜＞].*|(?i:n\.?d\.?)|BDL|LO[DQ]|{GARBLED}"
_WHICH = "the first if it is a header, and the second if it is data"


class TableParts(NamedTuple):
    """The data of a table, and what stands above it."""

    body: Grid
    above: Grid  # everything above the data, the header included
    names: Grid | None  # the header row
    has_row_names: bool  # as R writes them: the header has no cell above the first column

    def header(self) -> list[str] | None:
        """Return one name per column, or None if the file has no header."""
        names = self.names.row_words(0) if self.names else None
        return ["", *names[:-1]] if names and self.has_row_names else names


def find_layout(
    grid: Grid,
    header_lines: int | None = None,
    *,
    samples: bool = False,
    gaps: bool = False,
    blanks: bool = False,
) -> TableParts:
    """Split `grid` into header and data, and name the rows that are left out.

    `header_lines` says where the data starts. With `samples`, closing rows of statistics and the
    header ``0,1,2`` of pandas are no data. With `blanks`, blank rows are data, and with `gaps`
    so are all rows that may be samples.
    """
    rows = _Rows(grid, gaps)
    if header_lines is None:
        header, start = rows.find_start()
        if samples and header is None and _counts_columns(grid.part(slice(start, None)), gaps):
            header, start = start, start + 1
    else:
        start = int(np.searchsorted(grid.lines, header_lines, "right"))
        nearest = np.flatnonzero(rows.filled[:start])[-3:].tolist()  # groups, names and units
        header, rows.is_full[:start] = rows.find_header(nearest), False
    if grid.is_workbook:  # a sheet does not show how many cells a row has
        rows.is_full[start : span(rows.filled).stop] = True
    from_the_end = reversed(range(start, len(grid.lines)))
    stop = next((row + 1 for row in from_the_end if rows.is_data(row)), 0)
    if not stop:
        raise ValueError(f"{grid.name} holds no data below its header lines.")
    if samples:
        stop -= count_summary_rows(grid.part(slice(start, stop)))
    keeps_blank_rows = gaps or blanks or (grid.is_workbook and rows.used.sum() == 1)
    is_data = (rows.filled > 0) | (rows.is_full & keeps_blank_rows)
    is_data[:start] = is_data[stop:] = False
    is_header = np.arange(len(is_data)) == header
    notice_left_out(grid.name, grid.lines[rows.is_full & ~is_data & ~is_header].tolist())

    # The product of two masks marks the columns that have a cell in any of those rows.
    used = span((is_data | is_header) @ (grid.kinds != EMPTY))
    columns = slice(used.start if grid.is_workbook else 0, used.stop)
    body = grid.part(slice(start, stop) if is_data[start:stop].all() else is_data, columns)
    above = grid.part(np.flatnonzero(rows.filled[:start]))
    names = None if header is None else grid.part([header], columns)
    return TableParts(body, above, names, names is not None and _has_row_names(body, names))


class _Rows:
    """What each row of a grid has in the columns of numbers."""

    def __init__(self, grid: Grid, gaps: bool) -> None:
        self.grid, self.gaps = grid, gaps
        self.filled = np.count_nonzero(grid.kinds, axis=1)  # how many cells are not empty
        is_numeral = grid.kinds >= NUMBER
        numbered = np.flatnonzero(is_numeral.any(axis=1) if is_numeral.any() else self.filled)
        # Rows from the lower half show the table without its export details.
        typical = grid.part(numbered[len(numbered) // 2 :: len(numbered) // 200 + 1])
        self.used = typical.kinds.any(axis=0)  # this and `numeric` mark columns
        self.numeric = is_numeral.any(axis=0) & ~(typical.holds_text() & grid.holds_text())
        labels = typical.words[:, ~self.numeric].ravel().tolist()
        self.labels = set(map(_stem, filter(None, labels)))
        self.width = min(np.bincount(typical.lengths).argmax(), span(self.used).stop)
        # A full row has the table's number of cells. In a complete row, they are filled as usual.
        self.is_full = grid.lengths >= self.width
        self.has_number = is_numeral @ self.numeric
        self.has_text = (grid.kinds == TEXT) @ self.numeric
        self.is_complete = self.filled >= np.median(self.filled[numbered])

    def find_start(self) -> tuple[int | None, int]:
        """Return the row of the header, if there is one, and the first row of the data."""
        is_clean = self.has_number & ~self.has_text & self.is_complete
        first = int(np.argmax(is_clean if is_clean.any() else self.has_number))
        worded = [n for n in range(first) if self.has_text[n] and not self.is_sample(n)]
        header = self.find_header(list(filter(self.is_mostly_names, worded)))
        if header is not None:
            start = header + 1
            # The next line is taken for units, and so are later ones that look like units.
            for row in (n for n in range(header + 1, first) if self.filled[n]):
                is_next = start == header + 1 and row in worded and not self.gaps
                if self.has_number[row] or not (is_next or self.is_units(row)):
                    break
                start = row + 1
            return header, start
        if doubtful := [row for row in worded if self.is_complete[row] and self.has_number[row]]:
            line = self.grid.lines[doubtful[0]]
            raise ValueError(
                f"{self.grid.name}, line {line} has text among numbers, so it may be a header "
                f"or data. Pass header_lines={line} or {line - 1}: {_WHICH}."
            )
        below_titles = range(max(worded, default=-1) + 1, first)
        return None, next(filter(self.is_data, below_titles), first)

    def find_header(self, rows: list[int]) -> int | None:
        """Return the first row with the most different names, if it names over half the columns."""
        # Titles and export details have one or two cells, so in such a table the last row wins.
        if self.used.sum() <= 2 and self.numeric[self.used].all() and not self.gaps:
            rows = rows[::-1]
        ranks = {}
        for row in rows:
            named = self.grid.kinds[row, self.used] != EMPTY
            if named.any() and (named.mean() > 0.5 or named[1:].all()):  # an index has no name
                names = set(self.grid.words[row, self.used]) - {None}
                is_above_blank = not self.filled[row + 1 : row + 2].any()  # as titles are
                ranks[row] = not self.is_units(row), len(names), not is_above_blank
        return max(ranks, key=lambda row: ranks[row], default=None)

    def words(self, row: int, *kinds: int) -> list[str]:
        """Return the cells of some kinds that a row has in the columns of numbers."""
        chosen = self.numeric & np.isin(self.grid.kinds[row], kinds)
        return [word or "0" for word in self.grid.words[row, chosen]]

    def is_mostly_names(self, row: int) -> bool:
        # A name may read as a value, as in "true,predicted", but it is never a numeral.
        return len(self.words(row, TEXT)) > sum(map(is_numeral, self.words(row, NUMBER)))

    def is_units(self, row: int) -> bool:
        is_unit = [bool(re.fullmatch(_UNIT, word)) for word in self.words(row, TEXT, MISSING)]
        may_be_dashes = len(is_unit) > 1 and not self.gaps
        return 2 * sum(is_unit) > len(is_unit) and (self.has_text[row] or may_be_dashes)

    def is_sample(self, row: int) -> bool:
        """Tell whether a row holds readings such as ND, or a label like the samples' labels."""
        words = self.words(row, TEXT)
        repeats_a_word = len(words) > 1 and len(set(words)) == 1  # as "failed,failed" does
        is_one_word = self.gaps and repeats_a_word and not self.is_units(row)
        if words and (is_one_word or all(re.fullmatch(_READING, word) for word in words)):
            return True
        labels = {_stem(word) for word in self.grid.words[row, ~self.numeric] if word}
        labels -= set(map(_stem, words))  # the header x1,x2,x3 has no label
        return bool(self.is_full[row] and labels & self.labels)

    def is_data(self, row: int) -> bool:
        """Tell whether the data may begin or end with a row."""
        if self.has_number[row] or self.words(row, MISSING) or self.is_sample(row):
            return True
        words = list(filter(None, self.grid.words[row]))
        if not self.is_full[row] or (words and _is_sentence(words[0])):
            return False
        # A note fills only one cell of a wider table.
        cells_of_a_note = 1 if self.used.sum() > 1 else 0
        return len(words) > cells_of_a_note or (self.gaps and not self.has_text[row])


def _is_sentence(text: str) -> bool:
    return ": " in text or "：" in text or len(text.split()) > 2


def _stem(label: str) -> str:
    """Return what the labels s1 and s20 have in common."""
    return re.sub("[0-9]+", "0", label)


def _counts_columns(grid: Grid, must_be_sure: bool) -> bool:
    """Tell whether the first row is 0, 1, 2, ..., as pandas names columns that have no names."""
    values, below = grid.numbers[0, grid.kinds[0] != EMPTY], grid.numbers[1:]
    counts = len(values) > 1 and len(below) > 0 and (values == np.arange(len(values))).all()
    # A short row such as 0, 1, 2 is likely data, unless the rows below have fractions.
    if not (counts and (len(values) > 3 or (below > np.floor(below)).any())):
        return False
    place, line = grid.place(0, 0), grid.lines[0]
    if must_be_sure and len(values) == 2:
        raise ValueError(
            f"{place}: 0, 1 may be a header or data. "
            f"Pass header_lines={line} or {line - 1}: {_WHICH}."
        )
    notice(f"{place}: 0, 1, ... is read as a header. If it is data, pass header_lines={line - 1}.")
    return True


def _has_row_names(body: Grid, names: Grid) -> bool:
    """Tell whether all rows have a name in front. Refuse the odd row that is too long."""
    width = span(names.kinds[0]).stop
    is_long = np.any(body.kinds[:, width:], axis=1)
    if body.is_workbook or not is_long.any():
        return False
    if 2 * is_long.sum() <= len(is_long) and len(set(body.lengths)) > 1:
        raise ValueError(
            f"{body.name}, line {body.lines[is_long.argmax()]} has more cells than the header's "
            f"{width}. Put quotes around a cell that contains the delimiter, or name the column."
        )
    is_one_short = names.lengths[0] == width == body.kinds.shape[1] - 1
    first = body.numbers[:, 0]
    # Row names are text, or whole numbers that all differ.
    are_names = body.holds_text()[0] or len(set(first[first == np.floor(first)])) == len(first)
    if is_one_short and are_names and not (np.diff(first) == 1).all():
        notice(f"{body.name}: the header is one cell short, so column 1 is read as row names.")
    return bool(is_one_short and are_names)
