"""Rows of numbers and text as delimited text."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from nnclone.arrays import Data, as_array, shape_text
from nnclone.files.atomic import FileName, atomic_write
from nnclone.files.tables.cells import number_text
from nnclone.files.tables.reader import as_delimiter, parse_options

_FORMULA_STARTS = ("=", "+", "-", "@")


def writematrix(matrix: Data, filename: FileName, *pairs: Any, **options: Any) -> None:
    """Write a matrix as delimited text, with all the digits needed to read it back exactly.

    Parameters
    ----------
    matrix : array (rows, columns)
        A 1-D array is one row.
    filename : str or path
        Without an ending it gets ``.txt``. A failed write leaves an older file whole.
    *pairs, **options
        ``Delimiter``: a character, or ``'comma'`` (the default), ``'semi'``, ``'tab'``,
        ``'space'`` or ``'bar'``.

    Examples
    --------
    >>> writematrix([0.1, 1 / 3, np.nan], 'row.csv')
    >>> readmatrix('row.csv').tolist()
    [[0.1, 0.3333333333333333, nan]]
    """
    options = parse_options("writematrix", pairs, options, ("delimiter",))
    delimiter = as_delimiter(options.get("delimiter", ","))
    if isinstance(matrix, str | Path):
        raise TypeError("writematrix takes the matrix first: writematrix(matrix, filename).")
    array = np.atleast_2d(as_array(matrix, "matrix"))
    if array.ndim > 2:
        raise ValueError(f"matrix must be 2-D, got {shape_text(array.shape)}. Reshape it.")
    path = Path(filename)
    if path.suffix.lower().startswith((".xls", ".ods", ".mat")):
        raise ValueError(
            f"writematrix writes text, not {path.suffix}. Use .csv, which Excel opens too."
        )
    write_csv(path.with_suffix(path.suffix or ".txt"), (row.tolist() for row in array), delimiter)


def write_rows(file: TextIO, rows: Iterable[Iterable[Any]], delimiter: str = ",") -> None:
    """Write rows to an open file. Numbers read back exactly, and text is never a formula."""
    import csv

    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    for row in rows:
        values = list(row)
        cells = [_cell(value) for value in values]
        # A bare 1,5 could be one number with a decimal comma.
        if delimiter == "," and len(cells) == 2 and not any(isinstance(v, str) for v in values):
            cells = [cell + ".0" * cell.lstrip("-").isdigit() for cell in cells]
        writer.writerow(cells)


def write_csv(
    filename: FileName, rows: Iterable[Iterable[Any]], delimiter: str = ",", encoding: str = "utf-8"
) -> None:
    """Write rows to a file, which is either replaced whole or left as it was."""
    with atomic_write(filename) as file:
        text = io.TextIOWrapper(file, encoding, newline="")
        try:
            write_rows(text, rows, delimiter)
        finally:
            text.detach()


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        return number_text(float(value))
    text = value.replace("\r\n", "\n").replace("\r", "\n")
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text
