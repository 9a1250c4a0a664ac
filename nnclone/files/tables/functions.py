"""The readers that give numbers: `xlsread`, `readmatrix`, `csvread` and their like."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_count
from nnclone.errors import check_nargout
from nnclone.files.atomic import FileName
from nnclone.files.tables.cells import EMPTY, NUMBER, Area, Grid, parse_area, span
from nnclone.files.tables.layout import TableParts, find_layout
from nnclone.files.tables.reader import read_grid, reading_options
from nnclone.files.tables.remarks import check_numbers, notice_left_out


def numeric_layout(grid: Grid, header_lines: int | None, **choices: bool) -> TableParts:
    """Return the layout of a table that must hold numbers."""
    if not (grid.kinds >= NUMBER).any():
        raise ValueError(f"{grid.name} holds no numbers: it is empty or has only text.")
    return find_layout(grid, header_lines, **choices)


def _read_block(
    filename: FileName, area: Area | None, header_lines: int | None = None, **options: Any
) -> Grid:
    """Return the cells of a range or, without one, the data."""
    wanted = area or Area()
    wanted = wanted._replace(top=max(wanted.top, (header_lines or 0) + 1))
    grid = read_grid(filename, wanted, **options)
    grid = grid.part(columns=slice(span(grid.kinds.any(axis=0)).stop))
    if area is None:
        block = numeric_layout(grid, header_lines).body
    elif wanted.top > 1 or wanted.bottom:
        block = _cut(grid, wanted)
    else:  # a range of whole columns, such as 'B:D', leaves out the header
        body = numeric_layout(grid, header_lines, blanks=grid.is_workbook).body
        block = wanted.of(grid.part(np.isin(grid.lines, body.trimmed(body.kinds).lines)))
    if not block.kinds.size:
        raise ValueError(f"{grid.name} has no cells in the range that was asked for.")
    check_numbers(block)
    return block


def _cut(grid: Grid, area: Area) -> Grid:
    """Return a range. Blank rows stay in a workbook, but not in a text file."""
    if grid.is_workbook:
        return area.of(grid)
    rows = Area(area.top, 1, area.bottom).of(grid)
    is_blank = ~rows.kinds.any(axis=1)
    is_full = rows.lengths >= span(rows.kinds.any(axis=0)).stop
    notice_left_out(grid.name, rows.lines[is_blank & is_full].tolist())
    return area.of(rows.part(~is_blank))


def _around_numbers(grid: Grid) -> Grid:
    """Trim rows without numbers from both ends, as MATLAB does, and name the full ones."""
    is_numeral = grid.kinds >= NUMBER
    rows, columns = span(is_numeral.any(axis=1)), is_numeral.any(axis=0)
    left_out = np.all(grid.kinds[:, columns], axis=1) & columns.any()
    left_out[rows] = False
    left_out[np.flatnonzero(left_out[: rows.start])[:1]] = False  # the header
    notice_left_out(grid.name, grid.lines[left_out].tolist())
    return grid.part(rows)


def xlsread(
    filename: FileName,
    sheet: str | int | None = None,
    range: str | None = None,
    *,
    nargout: int = 1,
    **options: Any,
) -> Any:
    """Read the numbers of a spreadsheet, without the rows and columns of text around them.

    Parameters
    ----------
    filename : str or path
        An xls, xlsx or text file. The ending may be left out.
    sheet : str or int, optional
        A sheet's name, or its number from 1. Text with a colon is taken as the range.
    range : str, optional
        Such as ``'A2:H104'``, ``'B:B'`` or ``'2:9'``.
    nargout : {1, 2, 3}
    **options
        ``delimiter``, ``decimal``, ``encoding`` and ``header_lines``, as for `readmatrix`.

    Returns
    -------
    num : ndarray (rows, columns)
        Empty cells and text between the numbers are NaN.
    txt : list of rows
        The rectangle around the text cells, with ``''`` for the others.
    raw : list of rows
        All cells, as floats and text. Empty ones are NaN.

    Examples
    --------
    >>> writematrix([[1, 2, 3], [4, 5, 6]], 'data.csv')
    >>> xlsread('data.csv', 'B1:C2')
    array([[2., 3.],
           [5., 6.]])
    """
    check_nargout("xlsread", nargout, 3)
    options = reading_options("xlsread", (), options)
    if not range and isinstance(sheet, str) and ":" in sheet:
        sheet, range = None, sheet
    if isinstance(range, str) and range and ":" not in range:
        range = f"{range}:{range}"
    area = parse_area(range) or Area()
    header_lines = options.pop("header_lines", None)
    grid = read_grid(filename, area, sheet=None if sheet == "" else sheet, **options)
    grid = _cut(grid, area) if range else grid
    # A workbook keeps MATLAB's rule alone, because scripts index its rows by position.
    if grid.is_workbook or range or not (grid.kinds >= NUMBER).any():
        block = _around_numbers(Area(top=(header_lines or 0) + 1).of(grid))
    else:
        block = find_layout(grid, header_lines).body
        grid = grid.part(grid.kinds.any(axis=1))
    check_numbers(block)
    num = np.ascontiguousarray(block.numbers[:, span((block.kinds == NUMBER).any(axis=0))])
    if nargout == 1:
        if not num.size:
            where = f" in {range}" if range else ""
            raise ValueError(
                f"{grid.name} holds no numbers{where}. Pass nargout=2 to get its text."
            )
        return num
    words = grid.trimmed(grid.is_text())
    txt = _with_text(np.full(words.kinds.shape, "").tolist(), words)
    raw = grid if range else grid.trimmed(grid.kinds)
    return (num, txt) if nargout == 2 else (num, txt, _with_text(raw.numbers.tolist(), raw))


def _with_text(rows: list[list[Any]], grid: Grid) -> list[list[Any]]:
    """Put the text of `grid` into `rows`."""
    for row, column in np.argwhere(grid.is_text()).tolist():
        rows[row][column] = grid.word(row, column)
    return rows


def readmatrix(filename: FileName, *pairs: Any, **options: Any) -> Array:
    """Read the data below any title and header of a text file or a spreadsheet.

    Parameters
    ----------
    filename : str or path
    *pairs, **options
        As MATLAB's name-value pairs or as keywords, in any letter case: ``Sheet``, ``Range``,
        ``Delimiter``, ``Encoding``, ``NumHeaderLines`` (or ``header_lines``) and
        ``DecimalSeparator`` (or ``decimal``).

    Returns
    -------
    ndarray (rows, columns)
        Empty cells and text are NaN.

    Examples
    --------
    >>> writematrix([[1.5, 2], [3, 4]], 'data.txt', 'Delimiter', 'tab')
    >>> readmatrix('data.txt', 'NumHeaderLines', 1)
    array([[3., 4.]])
    """
    options = reading_options("readmatrix", pairs, options, "sheet", "range")
    area = parse_area(options.pop("range", None))
    return np.ascontiguousarray(_read_block(filename, area, **options).numbers)


def csvread(
    filename: FileName,
    row: int = 0,
    column: int = 0,
    range: Data = None,
    *,
    empty: float = np.nan,
    **options: Any,
) -> Array:
    """Read comma-separated numbers. Empty cells are NaN, where MATLAB gives 0.

    Parameters
    ----------
    filename : str or path
    row, column : int
        How many lines and columns to skip.
    range : [top, left, bottom, right] or str, optional
        The corners, counted from 0, or a range such as ``'A2:C9'``.
    empty : float
        The value of an empty cell. Pass 0 for MATLAB's numbers.
    **options
        ``delimiter``, ``decimal``, ``encoding`` and ``header_lines``, as for `readmatrix`.

    Returns
    -------
    ndarray (rows, columns)

    Examples
    --------
    >>> writematrix([[1, 2, 3], [4, 5, 6]], 'data.csv')
    >>> csvread('data.csv', 1, 1)
    array([[5., 6.]])
    """
    options = reading_options("csvread", (), options)
    block = _read_block(filename, _offset_area(row, column, range), csv=True, **options)
    return np.where(block.kinds == EMPTY, empty, block.numbers)


def dlmread(
    filename: FileName,
    delimiter: str = "",
    row: Data = 0,
    column: int = 0,
    range: Data = None,
    *,
    empty: float = np.nan,
) -> Array:
    """Read delimited numbers. Empty cells are NaN, where MATLAB gives 0.

    Parameters
    ----------
    filename : str or path
    delimiter : str, optional
        By default it is found from the data.
    row, column, range, empty
        As for `csvread`. A range may also stand in the place of `row`.

    Returns
    -------
    ndarray (rows, columns)

    Examples
    --------
    >>> writematrix([[1, 2, 3], [4, 5, 6]], 'data.txt', 'Delimiter', ';')
    >>> dlmread('data.txt', ';', 1, 1)
    array([[5., 6.]])
    """
    if isinstance(row, str) or np.size(row) == 4:
        row, range = 0, row
    return csvread(filename, row, column, range, empty=empty, delimiter=delimiter or None)


def _offset_area(row: int, column: int, corners: Data) -> Area | None:
    """Return the range that `csvread` counts from 0, or None for the whole file."""
    if isinstance(corners, str):
        return parse_area(corners.replace("..", ":"))
    if corners is not None:
        return parse_area([as_count(corner, "range") + 1 for corner in np.ravel(corners)])
    area = Area(as_count(row, "row") + 1, as_count(column, "column") + 1)
    return None if area == Area() else area


def load_text(filename: FileName, **options: Any) -> Array:
    """Return the matrix in a text file. As in MATLAB's ``load``, text in it is an error."""
    block = _read_block(filename, None, **reading_options("load", (), options))
    for row, column in np.argwhere(block.is_text())[:1]:
        raise ValueError(
            f"{block.place(row, column)}: load reads only numbers, got "
            f"{block.words[row, column][:40]!a}. Use importdata for numbers with labels."
        )
    return np.ascontiguousarray(block.numbers)
