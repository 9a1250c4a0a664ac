"""Find the data in a grid of cells: below the title and the header, above any closing note."""

import re
from dataclasses import dataclass

import numpy as np

from nnclone.arrays import Array
from nnclone.errors import notice
from nnclone.files.tables.cells import EMPTY, MISSING, NUMBER, TEXT, Cells, Mask, span
from nnclone.files.tables.numerals import is_numeral

_HEADER_ROWS = 3  # group names, column names and units
_UNIT = r"[(\[（].*|[%°℃].?|-+|[kcmµ]?[gm]|\w{1,3}/\w{1,3}|units?"
_TOTAL = r"(?i)(?:(?:grand )?totals?|sum|合计|总计|总和)[:：]?"
# Digits that make no number, such as 1.2.3, or a whole row that has another delimiter.
_MISSPELT = r"[-+]?[0-9]+[.,;， \t](?:[0-9.,;， \t*]|(?<![0-9])[-+]|[eE][-+]?[0-9])*+"
_BOUND = r"[<>≤≥＜＞]=? ?[-+]?[0-9.,]+"
_DATE = r"[0-9]{4}(?:\.[0-9]{1,2}){2}|(?:[0-9]{1,2}\.){2}[0-9]{2,4}"


@dataclass(frozen=True)
class Table:
    """The data block of a file. Rows and columns count from 0."""

    body: Cells
    names: Cells | None  # the header row
    above: Cells  # everything above the data, the header included

    @property
    def numbers(self) -> Array:
        """The cells as (rows, columns), with NaN for those that are empty or text."""
        return self.body.numbers

    def header(self) -> list[str] | None:
        """Return one name per column, or None if the file has no header."""
        return None if self.names is None else self.names.row_words(0)

    def is_text(self, column: int) -> bool:
        """Tell whether a column holds more text than numbers."""
        kinds = self.body.kinds[:, column]
        return bool(np.count_nonzero(kinds == TEXT) > np.count_nonzero(kinds == NUMBER))

    def labels(self, column: int) -> list[str]:
        """Return a column as text, with '' for an empty cell."""
        return [self.body.word(row, column) for row in range(len(self.numbers))]

    def line(self, row: int) -> int:
        """Return a row's number in the file, from 1, as a spreadsheet shows it."""
        return int(self.body.lines[row])


def find_table(cells: Cells, header_lines: int | None = None, totals: bool = True) -> Table:
    """Split `cells` into header and data.

    `header_lines` says where the data starts, and `totals` whether a last row of totals stays.
    """
    cells = cells.without_blank_rows()
    if not (cells.kinds == NUMBER).any():
        raise ValueError(f"{cells.name} holds no numbers: it is empty or has only text.")
    numeric = _numeric_columns(cells)
    if header_lines is None:
        start = _first_data_row(cells, numeric)
        while start and _is_unreadable_data(cells, start - 1, numeric):
            start -= 1
    else:
        start = int(np.searchsorted(cells.lines, header_lines, "right"))
    body = cells.part(slice(start, _end_of_data(cells, numeric)))
    if not len(body.lines):
        raise ValueError(f"{cells.name} holds no numbers below its {header_lines} header lines.")
    if not totals and _ends_with_totals(body):
        body = body.part(slice(-1))
    above = cells.part(slice(start))
    used = np.any(body.kinds, axis=0)
    names = _header_row(above, used)
    if names is not None:
        _check_row_lengths(body, names)
        used |= names.kinds[0] != EMPTY
    columns = slice(span(used).start if cells.is_workbook else 0, span(used).stop)
    check_stray_text(body)
    return Table(body.part(columns=columns), names and names.part(columns=columns), above)


def _numeric_columns(cells: Cells) -> Mask:
    """Mark the columns that hold at least as many numbers as text, in rows with numbers."""
    kinds = cells.kinds[(cells.kinds == NUMBER).any(axis=1)]
    # The lower half leaves out export details, such as a count of rows.
    lower = kinds[len(kinds) // 2 :]
    numbers, texts = (np.count_nonzero(lower == kind, axis=0) for kind in (NUMBER, TEXT))
    mostly = np.count_nonzero(kinds == NUMBER, axis=0) > np.count_nonzero(kinds == TEXT, axis=0)
    return np.asarray(mostly | ((numbers > 0) & (numbers >= texts)))


def _first_data_row(cells: Cells, numeric: Mask) -> int:
    """Find the first full row of numbers, then go up through any incomplete ones."""
    kinds = cells.kinds[:, numeric]
    numbers, texts = (np.count_nonzero(kinds == kind, axis=1) for kind in (NUMBER, TEXT))
    filled = np.count_nonzero(cells.kinds, axis=1)
    usual = np.median(filled[numbers > 0])
    is_clean = (numbers > 0) & (texts == 0)
    is_full = is_clean & (filled >= usual)
    start = int(np.argmax(is_full if is_full.any() else numbers > 0))
    has_names = (texts > 0) & (numbers == 0) & (filled >= usual)
    first_header = int(np.argmax(has_names)) if has_names.any() else len(kinds)
    while start and not _is_heading(cells.part(slice(start - 1, start)), numeric):
        row = start - 1
        if texts[row] and row < first_header:
            if filled[row] < usual or texts[row] > numbers[row]:
                return start
            column = int(np.argmax(numeric & (cells.kinds[row] == TEXT)))
            raise ValueError(
                f"{cells.place(row, column)} is text among numbers, so the row may be a header or "
                f"data. Pass header_lines={cells.lines[row]} or {cells.lines[row] - 1}."
            )
        start = row
    # With no header, a title over a column of labels has no text in the numeric columns.
    return start or int(np.argmax(np.any(kinds, axis=1)))


def _is_heading(row: Cells, numeric: Mask) -> bool:
    """Tell whether a row has names, units or a ruled line where the numbers would be."""
    kinds, words = row.kinds[0, numeric], row.words[0, numeric]
    # A name may read as a value, as in "true,predicted", but it is never a numeral.
    if any(kind == NUMBER and word is None for kind, word in zip(kinds, words, strict=True)):
        return False
    is_ruled = len(words) > 1 and all(word and not word.strip("-") for word in words)
    return is_ruled or bool((kinds == TEXT).any())


def _end_of_data(cells: Cells, numeric: Mask) -> int:
    """Return the row after the last one that has a number or says that one is missing."""
    kinds = cells.kinds[:, numeric]
    has_values = np.any((kinds == NUMBER) | (kinds == MISSING), axis=1)
    stop = int(span(has_values).stop)
    while stop < len(kinds) and _is_unreadable_data(cells, stop, numeric):
        stop += 1
    return stop


def _is_unreadable_data(cells: Cells, row: int, numeric: Mask) -> bool:
    """Tell whether a row's text is nearly numbers, and so must not pass for a title or a note."""
    words = cells.words[row, numeric & (cells.kinds[row] == TEXT)]
    pattern = rf"(?!(?:{_DATE})$)(?:{_MISSPELT}|{_BOUND})"
    return len(words) > 0 and all(re.fullmatch(pattern, w) and not is_numeral(w) for w in words)


def _header_row(above: Cells, used: Mask) -> Cells | None:
    """Pick the row that names most columns. Of equals the lowest wins, unless it holds units."""
    best, best_score = None, (0, False)
    for row in range(max(0, len(above.lines) - _HEADER_ROWS), len(above.lines)):
        named = (above.kinds[row] != EMPTY) & used
        # A title fills only the first cell, and an index column often has no name.
        if 2 * named.sum() <= used.sum() and not named[used][1:].all():
            continue
        words = [word for word in above.words[row, named] if word]
        is_units = 2 * sum(bool(re.fullmatch(_UNIT, word)) for word in words) > len(words)
        score = (len(set(words)), not is_units)
        if named.any() and score >= best_score:
            best, best_score = above.part(slice(row, row + 1)), score
    return best


def _check_row_lengths(body: Cells, names: Cells) -> None:
    """Refuse the odd line that is longer than the header: its columns have slipped."""
    width = span(names.kinds[0] != EMPTY).stop
    is_long = np.any(body.kinds[:, width:], axis=1)
    if not body.is_workbook and 0 < 2 * is_long.sum() <= len(is_long):
        raise ValueError(
            f"{body.name}, line {body.lines[is_long.argmax()]} has more cells than the header's "
            f"{width}. Put quotes around a cell that contains the delimiter, or name the column."
        )


def _ends_with_totals(cells: Cells) -> bool:
    """Tell whether the last row is called a total, and no other row has that label."""
    return len(cells.lines) > 2 and any(
        word and re.fullmatch(_TOTAL, word) and word not in cells.words[:-1, column]
        for column, word in enumerate(cells.words[-1])
    )


def check_stray_text(cells: Cells) -> None:
    """Refuse a misspelt number in a column of numbers, and point out other text there."""
    is_text, is_number = cells.kinds == TEXT, cells.kinds == NUMBER
    if not is_text.any():
        return
    if _ends_with_totals(cells):
        notice(f"{cells.place(-1, 0)}: the last row holds totals, and is kept as in MATLAB.")
    strays = np.argwhere(is_text & (is_number.sum(axis=0) >= is_text.sum(axis=0))).tolist()
    suspects = strays
    if len(is_text) == 1:  # no columns to go by: "1 2 3;4 5 6" is not a row with the label "3;4"
        suspects = [at for at in np.argwhere(is_text).tolist() if ";" in cells.words[0, at[1]]]
    for row, column in suspects:
        if re.fullmatch(_MISSPELT, cells.words[row, column]):
            raise ValueError(
                f"{cells.place(row, column)}: {cells.words[row, column][:40]!r} is not a number "
                "as the rest of the file writes them. Correct it, or pass decimal= or delimiter=, "
                "or header_lines= if it is a title."
            )
    if strays:
        row, column = strays[0]
        notice(
            f"{cells.place(row, column)}: {cells.words[row, column][:40]!a} is not a number and "
            f"is read as NaN (cells like it: {len(strays)})."
        )
