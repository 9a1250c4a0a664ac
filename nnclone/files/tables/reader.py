"""The one way from a file name to cells, with the options that all table readers share."""

import os
from pathlib import Path
from typing import Any

from nnclone.arrays import as_count
from nnclone.files.atomic import FileName
from nnclone.files.tables.cells import Area, Grid, check_bytes
from nnclone.files.tables.delimited import read_text
from nnclone.files.tables.workbook import SIGNATURES, NoSuchSheetError, read_sheet
from nnclone.options import named_options

_ENDINGS = (".xls", ".xlsx", ".xlsm", ".csv", ".txt", ".dat")
_KEYWORDS = {"NumHeaderLines": "header_lines", "DecimalSeparator": "decimal"}
_DELIMITER_NAMES = {"comma": ",", "semi": ";", "semicolon": ";", "space": " ", "bar": "|"}
_DELIMITER_NAMES |= {"tab": "\t", "\\t": "\t"}
_TEXT_OPTIONS = ("delimiter", "encoding", *_KEYWORDS, *_KEYWORDS.values())


def reading_options(
    function: str, pairs: tuple[Any, ...], keywords: dict[str, Any], *more: str
) -> dict[str, Any]:
    """Return the options that are given, under the names of `read_grid` and those in `more`."""
    given = named_options(function, pairs, (*_TEXT_OPTIONS, *more), **keywords)
    options = {
        _KEYWORDS.get(name, name): value for name, value in given.items() if value is not None
    }
    if "header_lines" in options:
        options["header_lines"] = as_count(options["header_lines"], "header_lines")
    return options


def as_delimiter(delimiter: Any) -> str:
    """Return the character that `delimiter` is or names."""
    mark = _DELIMITER_NAMES.get(str(delimiter).lower(), str(delimiter))
    if len(mark) != 1 or mark.isalnum() or mark in '"\r\n.+-':
        raise ValueError(
            "delimiter must be one character that numbers do not contain, or 'comma', 'semi', "
            f"'tab', 'space' or 'bar', got {delimiter!r}."
        )
    return mark


def read_grid(
    filename: FileName,
    area: Area | None = None,
    *,
    sheet: Any = None,
    encoding: str | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    csv: bool = False,
) -> Grid:
    """Read a workbook or a text file, whatever its ending says.

    Cells outside `area` may be left unread. `csv` settles ``1,5`` as two columns.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', got {decimal!r}.")
    delimiter = None if delimiter is None else as_delimiter(delimiter)
    path = find_table_file(filename)
    name, area = str(path), area or Area()
    check_bytes(name, path.stat().st_size)
    content = path.read_bytes()
    if content.startswith(SIGNATURES):
        return read_sheet(name, content, sheet, area, decimal)
    # Excel shows a text file as one sheet that is named after it.
    if sheet is not None and str(sheet).lower() not in ("1", "sheet1", path.stem.lower()):
        raise NoSuchSheetError(f"{name} is a text file, so it has no sheet {sheet!r}.")
    return read_text(name, content, encoding, delimiter, decimal, area.top - 1, csv)


def find_table_file(filename: FileName) -> Path:
    """Return the file, whose ending may be left out as in MATLAB."""
    if not isinstance(filename, str | os.PathLike):
        raise TypeError(f"filename must be text or a path, got a {type(filename).__name__}.")
    for ending in ("", *_ENDINGS):
        path = Path(os.fspath(filename) + ending)
        if path.exists() and not path.is_dir():
            return path
    raise FileNotFoundError(
        f"There is no file {os.fspath(filename)!r}. The current folder is {Path.cwd()}."
    )
