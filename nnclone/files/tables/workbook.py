"""Cells from a sheet of an xls or xlsx workbook."""

import datetime
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from nnclone.arrays import as_count
from nnclone.errors import suggestion
from nnclone.files.tables.cells import NUMBER, TEXT, Cells, check_extent
from nnclone.files.tables.numerals import choose_decimal, fill_column
from nnclone.files.tables.workbook_checks import check_archive, check_xls, sheet_extent

_XLSX, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SIGNATURES = (_XLSX, _XLS)
_DAY = datetime.timedelta(days=1)


def read_sheet(name: str, content: bytes, sheet: Any, decimal: str | None) -> Cells:
    """Return a sheet's cells from A1 on. `sheet` is a name, or a number from 1."""
    from python_calamine import CalamineWorkbook

    with _reading(name):
        check = check_archive if content.startswith(_XLSX) else check_xls
        check(name, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    title = _sheet_title(name, book.sheet_names, sheet)
    with _reading(name):
        size = len(content)
        if content.startswith(_XLSX):
            height, width, size = sheet_extent(content, title)
            check_extent(name, height, width, size)
        found = book.get_sheet_by_name(title, load_merged_cells=False)
        # A damaged file may reach further than it declared.
        last_row, last_column = found.end or (0, 0)
        check_extent(name, last_row + 1, last_column + 1, size)
        rows = found.to_python(skip_empty_area=False, preserve_errors=True)
    if len(book.sheet_names) > 1:
        name += f" (sheet {title!r} of {len(book.sheet_names)})"
    return _cells(name, rows, decimal)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """Give every failure of the libraries the file's name."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        if isinstance(error, ValueError) and str(error).startswith(name):
            raise
        raise ValueError(
            f"Cannot read {name} as an xls or xlsx workbook: {error}. If it is damaged, has a "
            "password or another format, save it again from Excel as a plain .xlsx."
        ) from None


def _sheet_title(name: str, titles: list[str], sheet: Any) -> str:
    """Return the title of the sheet that is meant. As in Excel, letter case is ignored."""
    if isinstance(sheet, str):
        for title in titles:
            if title.lower() == sheet.lower():
                return title
        raise ValueError(f"{name} has no sheet {sheet!r}. {suggestion(sheet, titles)}")
    number = 1 if sheet is None else as_count(sheet, "sheet (counted from 1, as in MATLAB)", 1)
    if number > len(titles):
        raise ValueError(f"{name} has no sheet {number}: its sheets are {titles}.")
    return titles[number - 1]


def _cells(name: str, rows: list[list[Any]], decimal: str | None) -> Cells:
    """Sort a sheet's values into numbers and words, and read numbers that are stored as text."""
    cells = Cells.blank(name, np.arange(1, len(rows) + 1), len(rows[0]) if rows else 0)
    words: dict[int, dict[int, str]] = {}
    for column, values in enumerate(zip(*rows, strict=True)):
        plain = [value if type(value) is float else _plain(value) for value in values]
        words[column] = {n: word for n, word in enumerate(plain) if type(word) is str and word}
        cells.numbers[:, column] = [np.nan if type(value) is str else value for value in plain]
    is_number = ~np.isnan(cells.numbers)
    cells.kinds[is_number] = NUMBER
    decimal = decimal or choose_decimal(name, (w for part in words.values() for w in part.values()))
    for column, part in words.items():
        fill_column(cells, np.array(list(part), np.intp), column, list(part.values()), decimal)
    if is_number.any():
        # Above true numbers, a first full row of text is a header, even one of years.
        header = int(np.count_nonzero(cells.kinds, axis=1).argmax())
        if not is_number[: header + 1].any():
            for column in np.flatnonzero(cells.kinds[header] == NUMBER).tolist():
                cells.kinds[header, column], cells.numbers[header, column] = TEXT, np.nan
                cells.words[header, column] = words[column][header].strip()
    return replace(cells, is_workbook=True)


def _plain(value: Any) -> float | str:
    """Return a date or an error as text, and a boolean or a time (in days) as a number."""
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return float(value)
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        return value / _DAY
    return str(value) if isinstance(value, datetime.date) else str(value.value)
