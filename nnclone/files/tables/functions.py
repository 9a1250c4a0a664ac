"""The readers that give a matrix: `xlsread`, `readmatrix`, `csvread` and `load` of text."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_count
from nnclone.errors import check_nargout
from nnclone.files.atomic import FileName
from nnclone.files.tables.cells import EMPTY, NUMBER, TEXT, Area, Cells, parse_area, span
from nnclone.files.tables.layout import Table, check_stray_text, find_table
from nnclone.files.tables.reader import TEXT_OPTIONS, parse_options, read_cells


def read_table(
    filename: FileName,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    header_lines: int | None = None,
) -> Table:
    """Return the data block of a workbook or a text file, with its header and labels.

    Unlike MATLAB's readers, it leaves out a last row that is labelled as the total.
    """
    cells = read_cells(
        filename, sheet=sheet, encoding=encoding, decimal=decimal, delimiter=delimiter
    )
    return find_table(cells, header_lines, totals=False)


def _read_block(
    filename: FileName, area: Area | None, header_lines: int | None = None, **options: Any
) -> Cells:
    """Return the cells of a range or, without one, the data block."""
    skip = max(header_lines or 0, area.top - 1 if area else 0)
    cells = read_cells(filename, skip=skip, **options)
    if area is None:
        return find_table(cells, header_lines).body
    # A range of whole columns, such as 'B:D', leaves out the header.
    if not skip and area.bottom is None:
        table = find_table(cells)
        skip, area = table.line(0) - 1, area._replace(bottom=table.line(-1))
    if not cells.is_workbook:
        cells = cells.without_blank_rows()
    used = cells.part(columns=slice(span(np.any(cells.kinds, axis=0)).stop))
    block = area._replace(top=skip + 1).of(used)
    if not block.kinds.size:
        raise ValueError(f"{cells.name} has no cells in the range that was asked for.")
    check_stray_text(block.part(np.any(block.kinds == NUMBER, axis=1)))
    return block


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
    options = parse_options("xlsread", (), options, TEXT_OPTIONS)
    if not range and isinstance(sheet, str) and ":" in sheet:
        sheet, range = None, sheet
    if isinstance(range, str) and range and ":" not in range:
        range = f"{range}:{range}"
    area = parse_area(range) if range else Area()
    header_lines = options.pop("header_lines", None)
    cells = read_cells(filename, sheet=None if sheet == "" else sheet, skip=area.top - 1, **options)
    cells = area.of(cells if cells.is_workbook else cells.without_blank_rows())
    # A workbook keeps MATLAB's rule alone, because scripts index its rows by position.
    if cells.is_workbook or range or not (cells.kinds == NUMBER).any():
        block = Area(top=(header_lines or 0) + 1).of(cells)
        check_stray_text(block.part(span(np.any(block.kinds == NUMBER, axis=1))))
    else:
        block = find_table(cells, header_lines).body
    block = block.trimmed(block.kinds == NUMBER)
    num = np.ascontiguousarray(block.numbers)
    if nargout == 1:
        if not num.size:
            where = f" in {range}" if range else ""
            raise ValueError(f"{cells.name} holds no numbers{where}. nargout=2 gives its text.")
        return num
    txt = _text_rows(cells.trimmed(cells.kinds == TEXT))
    if nargout == 2:
        return num, txt
    raw = cells if range else cells.trimmed(cells.kinds != EMPTY)
    return num, txt, _with_text(raw.numbers.tolist(), raw)


def _text_rows(cells: Cells) -> list[list[Any]]:
    """Return the text cells as a list of rows, with '' for all other cells."""
    return _with_text(np.full(cells.kinds.shape, "").tolist(), cells)


def _with_text(rows: list[list[Any]], cells: Cells) -> list[list[Any]]:
    """Put the text of `cells` into `rows`."""
    for row, column in np.argwhere(cells.kinds == TEXT).tolist():
        rows[row][column] = cells.word(row, column)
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
    options = parse_options("readmatrix", pairs, options, ("sheet", "range", *TEXT_OPTIONS))
    area = options.pop("range", "")
    area = None if isinstance(area, str) and not area else parse_area(area)
    return np.ascontiguousarray(_read_block(filename, area, **options).numbers)


def csvread(
    filename: FileName, row: int = 0, column: int = 0, range: Data = None, **options: Any
) -> Array:
    """Read comma-separated numbers. Empty cells are NaN, where MATLAB gives 0.

    Parameters
    ----------
    filename : str or path
    row, column : int
        How many lines and columns to skip.
    range : [top, left, bottom, right] or str, optional
        The corners, counted from 0, or a range such as ``'A2:C9'``.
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
    options = parse_options("csvread", (), options, TEXT_OPTIONS)
    area = Area(as_count(row, "row") + 1, as_count(column, "column") + 1)
    if isinstance(range, str):
        area = parse_area(range.replace("..", ":"))
    elif range is not None:
        area = parse_area([as_count(corner, "range") + 1 for corner in np.ravel(range)])
    block = _read_block(filename, None if area == Area() else area, csv=True, **options)
    return np.ascontiguousarray(block.numbers)


def load_text(filename: FileName, **options: Any) -> Array:
    """Return the matrix in a text file. As in MATLAB's ``load``, text in it is an error."""
    block = _read_block(filename, None, **parse_options("load", (), options, TEXT_OPTIONS))
    if (block.kinds == TEXT).any():
        row, column = np.argwhere(block.kinds == TEXT)[0]
        raise ValueError(
            f"{block.place(row, column)}: load reads only numbers, got "
            f"{block.words[row, column][:40]!a}. Use importdata for numbers with labels."
        )
    return np.ascontiguousarray(block.numbers)
