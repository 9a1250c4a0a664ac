"""nnclone's readers and writers of tables, with a script's file names and values."""

from pathlib import Path
from typing import Any

from nnclone.cell import Cell
from nnclone.files import tables
from nnclone.files.atomic import atomic_write
from nnclone.matlab.base.arguments import named_options, results, to_matrix, to_whole
from nnclone.matlab.base.formatting import formatted, unescaped
from nnclone.matlab.base.paths import isfile, path_to_read, path_to_write
from nnclone.matlab.base.session import say_once, session
from nnclone.matlab.base.storage import load
from nnclone.matlab.values import char_rows, class_of, shape_of, to_array, to_text
from nnclone.structs import Struct

__all__ = [
    "csvread", "csvwrite", "dlmread", "dlmwrite", "importdata", "readmatrix", "readtable",
    "writecell", "writematrix", "writetable", "xlsread", "xlswrite",
]  # fmt: skip

_WORKBOOKS = (".xls", ".xlsx", ".xlsm", ".xlsb")
_ENDINGS = (".txt", ".csv", ".dat", *_WORKBOOKS)


def _plain(option: Any) -> Any:
    """Return an option as Python's own text, number or truth value."""
    if class_of(option) in ("char", "string") and shape_of(option)[0] <= 1:
        return to_text(option)
    if shape_of(option) != (1, 1) or class_of(option) not in ("double", "logical"):
        return option
    number = to_array(option).item()
    return int(number) if type(number) is float and number.is_integer() else number


def _cell(rows: list[list[Any]]) -> Cell:
    """Return a list of rows as a cell, in which short rows end with empty texts."""
    width = max(map(len, rows), default=0)
    return Cell.from_rows([*row, *[""] * (width - len(row))] for row in rows)


def xlsread(file: Any, *options: Any, nargout: int = 1) -> Any:
    """Return a spreadsheet's numbers, texts and cells. A sheet and a range may follow."""
    path, given = path_to_read(file, *_WORKBOOKS, ".csv"), [_plain(o) for o in options]
    if given[2:] == ["basic"]:  # MATLAB's mode without Excel
        given.pop()
    read = tables.xlsread(path, *(None if o == "" else o for o in given), nargout=max(nargout, 1))
    return read if nargout <= 1 else (read[0], *map(_cell, read[1:]))


def readmatrix(file: Any, *pairs: Any) -> Any:
    """Return the numbers below any header of a text file or a spreadsheet."""
    return tables.readmatrix(path_to_read(file, *_ENDINGS), *map(_plain, pairs))


def readtable(file: Any, *pairs: Any) -> Any:
    """Return a text file or a spreadsheet as a table."""
    return tables.readtable(path_to_read(file, *_ENDINGS), *map(_plain, pairs))


def dlmread(file: Any, *options: Any) -> Any:
    """Return delimited numbers, given a delimiter and the rows and columns to skip.

    As in MATLAB, an empty cell is 0.
    """
    return tables.dlmread(path_to_read(file), *map(_plain, options), empty=0)


def csvread(file: Any, *options: Any) -> Any:
    """Return comma-separated numbers, after skipping rows and columns. An empty cell is 0."""
    return tables.csvread(path_to_read(file), *map(_plain, options), empty=0)


def importdata(file: Any, *options: Any) -> Any:
    """Return a file's numbers or a struct of them and its texts, or a .mat file's one variable."""
    path = path_to_read(file)
    if path.suffix.lower() == ".mat":
        variables = load(path)
        return next(iter(vars(variables).values())) if len(variables) == 1 else variables
    read = tables.importdata(path, *map(_plain, options))
    if isinstance(read, Struct):
        read.textdata = _cell(read.textdata)
        if "colheaders" in read:
            read.colheaders = Cell(read.colheaders)
        if "rowheaders" in read:
            read.rowheaders = Cell(read.rowheaders).T
    return read


def _cells(value: Any) -> Any:
    """Return what is to be written as a cell or a matrix. A row of characters is one text."""
    if class_of(value) == "char":
        return _cell([[row] for row in char_rows(to_array(value))])
    if class_of(value) in ("string", "categorical"):
        return _cell([list(map(str, row)) for row in to_array(value)])
    return value if isinstance(value, Cell) else to_array(value)


def _table_path(file: Any, ending: str) -> Path:
    """Return where a table is written. Since nnclone writes no .xls, ``a.xls`` gets ``.xlsx`` too.

    A later read of ``a.xls`` then finds the new file, or is refused if an older ``a.xls`` exists.
    """
    path = path_to_write(file, ending, adds=True)
    if path.suffix.lower() != ".xls":
        return path
    successor = Path(f"{path}.xlsx")
    session().outdated_files[path.resolve()] = successor
    say_once(f"nnclone cannot write the old format of {path.name}, so it writes {successor.name}.")
    return successor


def writematrix(values: Any, file: Any, *pairs: Any) -> None:
    """Write a matrix or a cell to a text file or a workbook."""
    write = tables.writecell if isinstance(values := _cells(values), Cell) else tables.writematrix
    write(values, _table_path(file, ".txt"), *map(_plain, pairs))


writecell = writematrix


def writetable(table: Any, file: Any, *pairs: Any) -> None:
    """Write a table to a text file or a workbook."""
    tables.writetable(table, _table_path(file, ".txt"), *map(_plain, pairs))


def xlswrite(file: Any, values: Any, *options: Any, nargout: int = 0) -> Any:
    """Write a matrix or a cell into a workbook. A sheet and a range may follow."""
    ending = ".xls" if isfile(f"{file}.xls") else ".xlsx"  # MATLAB would write into that file
    tables.xlswrite(_table_path(file, ending), _cells(values), *map(_plain, options))
    return results(nargout, True) if nargout else None


def csvwrite(file: Any, matrix: Any, *offsets: Any) -> None:
    """Write comma-separated numbers, after so many empty rows and columns."""
    tables.csvwrite(path_to_write(file), to_array(matrix), *map(_plain, offsets))


def dlmwrite(file: Any, matrix: Any, *options: Any) -> None:
    """Write delimited numbers. The options are '-append', 'delimiter' and 'precision'."""
    pairs = [option for option in options if str(option) != "-append"]
    adds = len(pairs) < len(options)
    pairs = ["delimiter", *pairs] if len(pairs) == 1 else pairs
    delimiter, precision = named_options("dlmwrite", pairs, delimiter=",", precision=5).values()
    field = precision if isinstance(precision, str) else f"%.{to_whole(precision, 'precision')}g"
    rows = ([formatted(field, [x]) for x in row] for row in to_matrix(matrix, "dlmwrite"))
    text = "".join(unescaped(to_text(delimiter)).join(row) + "\n" for row in rows)
    path = path_to_write(file, adds=adds)
    old = path.read_bytes() if adds and path.is_file() else b""
    with atomic_write(path) as stream:
        stream.write(old + text.encode())
