"""MATLAB's writers: `writematrix`, `writecell`, `writetable`, `xlswrite` and `csvwrite`."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from nnclone.arrays import Data, as_array, as_count, shape_text
from nnclone.cell import Cell
from nnclone.files.atomic import FileName
from nnclone.files.tables.cells import parse_area
from nnclone.files.tables.reader import as_delimiter
from nnclone.files.tables.table import Table, variable_rows
from nnclone.files.tables.workbook_writer import write_sheet
from nnclone.files.tables.writer import is_workbook_name, write_csv
from nnclone.options import named_options

Rows = list[list[Any]]
_OPTIONS = ("delimiter", "sheet", "range", "WriteMode")
_SHEET_MODES = ("inplace", "overwritesheet", "append", "replacefile")
_TEXT_MODES = ("overwrite", "append")


def writematrix(matrix: Data, filename: FileName, *pairs: Any, **options: Any) -> None:
    """Write a matrix as text or into a workbook, with all the digits needed to read it back.

    Parameters
    ----------
    matrix : array (rows, columns)
        A 1-D array is one row.
    filename : str or path
        The ending ``.xlsx`` gives a workbook, whose other sheets and cells stay. A name without
        an ending gets ``.txt``. A failed write leaves an older file whole.
    *pairs, **options
        For text, ``Delimiter``: a character, or ``'comma'`` (the default), ``'semi'``, ``'tab'``,
        ``'space'`` or ``'bar'``. For a workbook, ``Sheet`` and ``Range``. ``WriteMode`` may be
        ``'append'``, and for a workbook also ``'overwritesheet'`` or ``'replacefile'``.

    Examples
    --------
    >>> writematrix([0.1, 1 / 3, np.nan], 'row.csv')
    >>> readmatrix('row.csv').tolist()
    [[0.1, 0.3333333333333333, nan]]
    """
    options = named_options("writematrix", pairs, _OPTIONS, **options)
    if isinstance(matrix, str | Path):
        raise TypeError("writematrix takes the matrix first: writematrix(matrix, filename).")
    _write(filename, _matrix_rows(matrix), options)


def writecell(cells: Any, filename: FileName, *pairs: Any, **options: Any) -> None:
    """Write a cell array of numbers and text.

    Parameters
    ----------
    cells : Cell, or list of rows
    filename, *pairs, **options
        As for `writematrix`.

    Examples
    --------
    >>> writecell([['run', 'mse'], [1, 0.25]], 'runs.xlsx')
    >>> readmatrix('runs.xlsx').tolist()
    [[1.0, 0.25]]
    """
    options = named_options("writecell", pairs, _OPTIONS, **options)
    _write(filename, _cell_rows(cells), options)


def writetable(table: Table, filename: FileName, *pairs: Any, **options: Any) -> None:
    """Write a table under a header of its variables' names.

    Parameters
    ----------
    table : Table
        A variable ``x`` with several columns is written as ``x_1``, ``x_2`` and so on.
    filename, *pairs, **options
        As for `writematrix`, and also ``WriteVariableNames`` and ``WriteRowNames``.

    Examples
    --------
    >>> writetable(Table({'x': [1.5, 2], 'kind': ['a', 'b']}), 'plants.csv')
    >>> open('plants.csv').read().split()
    ['x,kind', '1.5,a', '2,b']
    """
    known = (*_OPTIONS, "WriteVariableNames", "WriteRowNames")
    options = named_options("writetable", pairs, known, **options)
    if not isinstance(table, Table):
        raise TypeError(f"writetable takes a table first, but got a {type(table).__name__}.")
    header: list[str] = []
    rows: Rows = [[] for _ in range(len(table))]
    if options.get("WriteRowNames") and table.Properties.RowNames:
        header, rows = ["Row"], [[name] for name in table.Properties.RowNames]
    for name in table:
        width = table[name].shape[1]
        header += [name] if width == 1 else [f"{name}_{n + 1}" for n in range(width)]
        for row, values in zip(rows, variable_rows(table[name]), strict=True):
            row += map(_entry, values)
    appends = str(options.get("WriteMode")).lower() == "append"
    adds_rows = appends and (path := _path(filename)).exists() and path.stat().st_size > 0
    has_header = options.get("WriteVariableNames", not adds_rows)
    _write(filename, [header, *rows] if has_header else rows, options)


def xlswrite(filename: FileName, values: Any, sheet: Any = None, range: str | None = None) -> None:
    """Write a matrix or a cell array into a workbook, whose other sheets and cells stay.

    Parameters
    ----------
    filename : str or path
        An .xlsx file. The ending may be left out.
    values : array (rows, columns), Cell, or list of rows
        NaN gives an empty cell.
    sheet : str or int, optional
        A name, or a number from 1. A new sheet is added. Text with a colon is taken as the range.
    range : str, optional
        The first cell, such as ``'B2'``, or a rectangle such as ``'B2:D9'``.

    Examples
    --------
    >>> xlswrite('results.xlsx', [[1, 2], [3, 4]], 'errors', 'B2')
    >>> xlsread('results.xlsx', 'errors', 'C2:C3').tolist()
    [[2.0], [4.0]]
    """
    if not range and isinstance(sheet, str) and ":" in sheet:
        sheet, range = None, sheet
    # MATLAB spreads plain text over a cell for each character, which nobody wants.
    is_cells = isinstance(values, str | list | tuple)
    rows = _cell_rows(values) if is_cells else _matrix_rows(values)
    path = _path(filename, ".xlsx")
    if path.suffix[1:].isdigit():  # the end of a number, as in lr_0.7
        path = Path(f"{path}.xlsx")
    _write(path, rows, {"sheet": sheet, "range": range})


def csvwrite(filename: FileName, matrix: Data, row: int = 0, column: int = 0) -> None:
    """Write comma-separated numbers, with all their digits where MATLAB keeps five.

    Parameters
    ----------
    filename : str or path
    matrix : array (rows, columns)
    row, column : int
        How many empty rows and columns come first.

    Examples
    --------
    >>> csvwrite('data.csv', [[1, 2, 3], [4, 5, 6]])
    >>> csvread('data.csv').shape
    (2, 3)
    """
    rows = [[""] * as_count(column, "column") + values for values in _matrix_rows(matrix)]
    empty = [[""] * max(map(len, rows), default=0)] * as_count(row, "row")
    _write(filename, empty + rows, {}, ending="")


def _path(filename: FileName, ending: str = ".txt") -> Path:
    if not isinstance(filename, str | os.PathLike):
        raise TypeError(f"filename must be text or a path, got a {type(filename).__name__}.")
    path = Path(filename)
    return path.with_suffix(path.suffix or ending)


def _write(filename: FileName, rows: Rows, options: dict[str, Any], ending: str = ".txt") -> None:
    path = _path(filename, ending)
    is_workbook = is_workbook_name(path)
    modes = _SHEET_MODES if is_workbook else _TEXT_MODES
    mode = str(options.get("WriteMode", modes[0])).lower()
    if mode not in modes:
        raise ValueError(f"WriteMode for {path} must be one of {', '.join(modes)}, got {mode!r}.")
    for name in ("delimiter",) if is_workbook else ("sheet", "range"):
        if options.get(name) is not None:
            kind = "a text file" if is_workbook else "an .xlsx file"
            raise ValueError(f"The option {name} is only for {kind}, and {path} is not one.")
    if is_workbook:
        write_sheet(path, rows, options.get("sheet"), parse_area(options.get("range")), mode)
    else:
        write_csv(path, rows, as_delimiter(options.get("delimiter") or ","), mode == "append")


def _matrix_rows(matrix: Data) -> Rows:
    if isinstance(matrix, np.ndarray) and matrix.dtype.kind in "UT":
        return list(np.atleast_2d(matrix).tolist())
    array = np.atleast_2d(as_array(matrix, "matrix"))
    if array.ndim > 2:
        raise ValueError(f"matrix must be 2-D, got {shape_text(array.shape)}. Reshape it.")
    return list(array.tolist())


def _cell_rows(cells: Any) -> Rows:
    if isinstance(cells, Cell):
        rows = cells.rows()
    elif not isinstance(cells, list | tuple):
        rows = [[cells]]
    else:
        is_nested = all(isinstance(row, list | tuple | np.ndarray) for row in cells)
        rows = list(cells) if is_nested else [list(cells)]
    return [[_entry(value) for value in row] for row in rows]


def _entry(value: Any) -> str | float:
    """Return what a cell holds as text or as one number."""
    if value is None or isinstance(value, str | float | bool):
        return "" if value is None else value
    array = np.asarray(value)
    if array.size > 1:
        raise ValueError(
            "Each cell of a file can hold only one value, "
            f"but an entry is {shape_text(array.shape)}."
        )
    if not array.size:
        return ""
    return float(array.item()) if array.dtype.kind in "biuf" else str(array.item())
