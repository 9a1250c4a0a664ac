"""The one way from a file name to cells, with the options that all table readers share."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nnclone.arrays import as_count
from nnclone.errors import suggestion
from nnclone.files.atomic import FileName
from nnclone.files.tables.cells import Cells, check_bytes
from nnclone.files.tables.delimited import read_text
from nnclone.files.tables.workbook import SIGNATURES, read_sheet

_ENDINGS = (".xls", ".xlsx", ".xlsm", ".csv", ".txt", ".dat")
_MATLAB_NAMES = {"numheaderlines": "header_lines", "decimalseparator": "decimal"}
_DELIMITER_NAMES = {
    "comma": ",",
    "semi": ";",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "space": " ",
    "bar": "|",
}
TEXT_OPTIONS = ("delimiter", "decimal", "encoding", "header_lines")


def parse_options(
    function: str, pairs: tuple[Any, ...], keywords: dict[str, Any], known: Iterable[str]
) -> dict[str, Any]:
    """Merge MATLAB's name-value pairs with keywords, under the `known` names."""
    if len(pairs) % 2 or not all(isinstance(name, str) for name in pairs[::2]):
        raise TypeError(
            f"{function} takes options as pairs, such as 'Delimiter', ';', got {pairs}."
        )
    options = {}
    for name, value in [*zip(pairs[::2], pairs[1::2], strict=True), *keywords.items()]:
        key = _MATLAB_NAMES.get(name.lower(), name.lower())
        if key not in known:
            raise TypeError(f"{function} has no option {name!r}. {suggestion(name, known)}")
        if value is not None:
            options[key] = as_count(value, name) if key == "header_lines" else value
    return options


def as_delimiter(delimiter: Any) -> str:
    """Return the character that `delimiter` is or names."""
    mark = _DELIMITER_NAMES.get(str(delimiter).lower(), str(delimiter))
    if len(mark) != 1 or mark.isalnum() or mark in '"\r\n.+-':
        raise ValueError(
            "delimiter must be one character that is no part of a number, or 'comma', 'semi', "
            f"'tab', 'space' or 'bar', got {delimiter!r}."
        )
    return mark


def read_cells(
    filename: FileName,
    *,
    sheet: Any = None,
    encoding: str | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    skip: int = 0,
    csv: bool = False,
) -> Cells:
    """Read a workbook or a text file, whatever its ending says.

    The first `skip` lines of text are left unread. `csv` settles ``1,5`` as two columns.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', got {decimal!r}.")
    delimiter = None if delimiter is None else as_delimiter(delimiter)
    path = find_table_file(filename)
    name = str(path)
    check_bytes(name, path.stat().st_size)
    content = path.read_bytes()
    if content.startswith(SIGNATURES):
        return read_sheet(name, content, sheet, decimal)
    # Excel shows a text file as one sheet that is named after it.
    if sheet is not None and str(sheet).lower() not in ("1", "sheet1", path.stem.lower()):
        raise ValueError(f"{name} is a text file, so it has no sheet {sheet!r}.")
    return read_text(
        name, content, encoding=encoding, delimiter=delimiter, decimal=decimal, skip=skip, csv=csv
    )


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
