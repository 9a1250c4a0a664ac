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
from nnclone.files.tables.cells import NUMBER, TEXT, Area, Grid, RefusedFileError, check_extent
from nnclone.files.tables.numerals import choose_decimal, fill_words

_XLSX, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SIGNATURES = (_XLSX, _XLS)
_DAY = datetime.timedelta(days=1)
_YEARS = range(1000, 3000)


class NoSuchSheetError(ValueError):
    """The file has no sheet of that name or number."""


def read_sheet(name: str, content: bytes, sheet: Any, area: Area, decimal: str | None) -> Grid:
    """Return a sheet's cells from A1 on. `sheet` is a name, or a number from 1."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    from nnclone.files.tables.workbook_checks import check_archive, check_xls, scan_sheet

    is_xlsx = content.startswith(_XLSX)
    with reading(name):
        (check_archive if is_xlsx else check_xls)(name, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    titles = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    title = sheet_title(name, titles, sheet)
    with reading(name):
        size = scan_sheet(name, content, title, area) if is_xlsx else len(content)
        found = book.get_sheet_by_name(title, load_merged_cells=False)
        # A damaged file may reach further than it declared.
        last_row, last_column = found.end or (0, 0)
        check_extent(name, last_row + 1, last_column + 1, size)
        rows = found.to_python(skip_empty_area=False, preserve_errors=True)
    if len(titles) > 1:
        name += f" (sheet {title!r} of {len(titles)})"
    return _grid(name, rows, decimal)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Give every failure of the libraries the file's name."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, MemoryError, RefusedFileError):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise ValueError(
            f"Cannot read {name} as an xls or xlsx workbook: {error}. If it is damaged, has a "
            "password or another format, save it again from Excel as a plain .xlsx."
        ) from None


def sheet_title(name: str, titles: list[str], sheet: Any) -> str:
    """Return the title of the sheet that is meant. As in Excel, letter case is ignored."""
    if isinstance(sheet, str):
        for title in titles:
            if title.lower() == sheet.lower():
                return title
        raise NoSuchSheetError(f"{name} has no sheet {sheet!r}. {suggestion(sheet, titles)}")
    number = 1 if sheet is None else as_count(sheet, "sheet (counted from 1, as in MATLAB)", 1)
    if number > len(titles):
        raise NoSuchSheetError(f"{name} has no sheet {number}: its sheets are {titles}.")
    return titles[number - 1]


def _grid(name: str, rows: list[list[Any]], decimal: str | None) -> Grid:
    """Sort a sheet's values into numbers and words, and read numbers that are stored as text."""
    width = len(rows[0]) if rows else 0
    grid = Grid.blank(name, np.arange(1, len(rows) + 1), np.full(len(rows), width))
    values = [value if type(value) is float else _plain(value) for row in rows for value in row]
    cells = np.array(values, object).reshape(len(rows), width)
    is_word = np.array([type(value) is str for value in values], bool).reshape(cells.shape)
    grid.numbers[~is_word], grid.kinds[~is_word] = cells[~is_word], NUMBER
    words = cells[is_word].tolist()
    fill_words(grid, is_word, words, decimal or choose_decimal(words, "\n"))
    # Above true numbers, years that are stored as text beside a name belong to the header.
    for row in range(np.argmin(is_word.all(axis=1)) if rows else 0):
        years = grid.numbers[row, grid.kinds[row] == NUMBER]
        if TEXT in grid.kinds[row] and len(set(years) & set(_YEARS)) == len(years):
            grid.kinds[row, grid.kinds[row] == NUMBER], grid.numbers[row] = TEXT, np.nan
    lengths = np.max((grid.kinds > 0) * np.arange(1, width + 1), axis=1, initial=0)
    return replace(grid, lengths=lengths, is_workbook=True)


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
