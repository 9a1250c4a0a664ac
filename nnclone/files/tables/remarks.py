"""What a reader tells about the rows that it leaves out, and the cells that are no numbers."""

import re

import numpy as np

from nnclone.errors import notice
from nnclone.files.tables.cells import TEXT, UNCLEAR, Grid, Mask
from nnclone.files.tables.numerals import GARBLED

_MOST_NAMED = 20  # lines in one notice
# The label of a row of totals or means, in English or Chinese, with any punctuation after it.
_TOTAL = r"(?:(?:grand )?totals?|sum|mean|average|avg|合计|总计|总和|平均值?|均值)\W*"
# These may be names too, so they count only beside a total.
_STATISTIC = r"(?:s\.?[de]|std?\W*(?:dev)?|median|m(?:in|ax)(?:imum)?|count|n|标准差)\W*"


def notice_left_out(name: str, lines: list[int]) -> None:
    """Name the rows that are left out although they have the table's number of cells."""
    if lines:
        listed = ", ".join(f"row {line}" for line in lines[:_MOST_NAMED])
        more = f" and {len(lines) - _MOST_NAMED} more" * (len(lines) > _MOST_NAMED)
        notice(
            f"{name}: these rows are left out, because they are blank or look like a title, units, "
            f"a note or totals: {listed}{more}."
        )


def count_summary_rows(body: Grid) -> int:
    """Count the closing rows that are labelled as totals or statistics, as no other row is."""
    for column in np.flatnonzero(body.kinds[-1:] == TEXT):
        words, labels = list(body.words[:, column]), []
        while len(words) > 2 and re.fullmatch(f"(?i){_TOTAL}|{_STATISTIC}", words[-1] or ""):
            labels.append(words.pop())
        has_total = any(re.fullmatch(_TOTAL, word, re.I) for word in labels)
        if has_total and set(labels).isdisjoint(words):
            return len(labels)
    return 0


def refuse_garbled(grid: Grid, columns: Mask) -> None:
    """Refuse digits that make no number in the `columns`, which are meant to hold numbers."""
    for row, column in np.argwhere(grid.is_text() & columns):
        word = grid.words[row, column]
        if grid.kinds[row, column] == UNCLEAR or re.fullmatch(GARBLED, word):
            raise ValueError(
                f"{grid.place(row, column)}: {word[:40]!r} is not a number in the style of the "
                "rest of the file, or it can be read in two ways. Correct the cell, or name the "
                "decimal separator with decimal=',' or decimal='.', or the separator of the "
                "columns with delimiter=. If the line is a title, skip it with header_lines=."
            )


def check_numbers(grid: Grid) -> None:
    """Point out the text in the columns of numbers, which is read as NaN, and rows of totals."""
    if not grid.is_text().any():
        return
    numeric = ~grid.holds_text()
    if len(grid.lines) == 1:  # "1 2 3;4 5 6" is not a row with the label "3;4"
        numeric |= [";" in (word or "") for word in grid.words[0]]
    refuse_garbled(grid, numeric)
    if count := count_summary_rows(grid):
        notice(f"{grid.place(-count, 0)}: the table ends with totals, which are kept as in MATLAB.")
    if strays := np.argwhere(grid.is_text() & numeric).tolist():
        row, column = strays[0]
        notice(
            f"{grid.place(row, column)}: {grid.words[row, column][:40]!a} is not a number and "
            f"is read as NaN. The number of such cells is {len(strays)}."
        )
