"""nnclone's readers and writers of tables, with a script's file names and values."""

from typing import Any

from nnclone.cell import Cell
from nnclone.files import tables
from nnclone.matlab.base.paths import path_to_read, path_to_write
from nnclone.matlab.base.storage import from_file
from nnclone.matlab.values import class_of, shape_of, to_array, to_text

__all__ = ["csvread", "importdata", "readmatrix", "writematrix", "xlsread"]

_ENDINGS = (".xls", ".xlsx", ".xlsm", ".xlsb", ".txt", ".csv", ".dat")


def _plain(option: Any) -> Any:
    """Return an option as Python's own text, number or truth value."""
    if class_of(option) in ("char", "string") and shape_of(option)[0] <= 1:
        return to_text(option)
    if shape_of(option) != (1, 1) or class_of(option) not in ("double", "logical"):
        return option
    number = to_array(option).item()
    return int(number) if type(number) is float and number.is_integer() else number


def xlsread(file: Any, *options: Any, nargout: int = 1) -> Any:
    """Return a spreadsheet's numbers, texts and cells. A sheet and a range may follow."""
    read = tables.xlsread(
        path_to_read(file, *_ENDINGS), *map(_plain, options), nargout=max(nargout, 1)
    )
    if nargout <= 1:
        return read
    return read[0], *(part if isinstance(part, Cell) else Cell.from_rows(part) for part in read[1:])


def readmatrix(file: Any, *pairs: Any) -> Any:
    """Return the numbers below any header of a text file or a spreadsheet."""
    return tables.readmatrix(path_to_read(file, *_ENDINGS), *map(_plain, pairs))


def csvread(file: Any, *options: Any) -> Any:
    """Return comma-separated numbers, after skipping so many rows and columns."""
    return tables.csvread(path_to_read(file), *map(_plain, options))


def importdata(file: Any, *options: Any) -> Any:
    """Return a file's numbers, or a struct of them and its texts."""
    return from_file(tables.importdata(path_to_read(file), *map(_plain, options)))


def writematrix(matrix: Any, file: Any, *pairs: Any) -> None:
    """Write a matrix to a text file or a spreadsheet."""
    tables.writematrix(
        to_array(matrix), path_to_write(file, ".txt", adds=True), *map(_plain, pairs)
    )
