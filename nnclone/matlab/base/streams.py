"""Files that a script opens by number, and `fprintf`. Text is written as UTF-8."""

import os
import re
import sys
from itertools import count
from typing import IO, Any

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.base.arguments import (
    choice,
    named_options,
    results,
    to_scalar,
    to_whole,
    unsupported,
)
from nnclone.matlab.base.formatting import formatted, unescaped
from nnclone.matlab.base.paths import path_to_read, path_to_write
from nnclone.matlab.base.scanning import scanned
from nnclone.matlab.base.session import session
from nnclone.matlab.values import class_of, to_class, to_text, to_value

__all__ = [
    "fclose", "feof", "fgetl", "fgets", "fileread", "fopen", "fprintf", "frewind", "fscanf",
    "textscan",
]  # fmt: skip


def fopen(name: Any, permission: Any = "r", *, nargout: int = 1) -> Any:
    """Open a file to read ('r'), write ('w') or append ('a'). Return its number, or -1 and why."""
    mode = to_text(permission, "The permission").lower()
    if not re.fullmatch(r"[rwa][bt]?\+?[bt]?", mode):
        raise ValueError(
            f"fopen does not know the mode {mode!r}. Use a mode such as 'r', 'w' or 'a'."
        )
    mode, files = re.sub("[bt]", "", mode), session().open_files
    try:
        path = path_to_read(name) if mode == "r" else path_to_write(name, adds=mode[0] != "w")
        file = open(path, mode + "b", buffering=-1 if mode == "r" else 0)  # noqa: SIM115
    except OSError as error:
        return results(nargout, -1, str(error))
    number = next(number for number in count(3) if number not in files)
    files[number] = file
    return results(nargout, number, "")


def _file(number: Any) -> IO[bytes]:
    file = session().open_files.get(to_whole(number, "The file's number"))
    if file is None:
        raise ValueError(f"No file is open under the number {number}. fopen gives -1 if it fails.")
    return file


def fclose(number: Any) -> int:
    """Close a file, or 'all'."""
    files = session().open_files
    is_all = isinstance(number, str) and choice("fclose", number, "all")
    for each in list(files) if is_all else [number]:
        _file(each).close()
        del files[to_whole(each, "The file's number")]
    return 0


def fprintf(first: Any, *arguments: Any, nargout: int = 0) -> Any:
    """Print as `sprintf` formats, on the screen or into the file whose number comes first."""
    if class_of(first) in ("char", "string"):
        first, arguments = 1, (first, *arguments)
    if not arguments:
        raise TypeError("fprintf needs a format, such as '%g\\n'.")
    text, number = formatted(arguments[0], arguments[1:]), to_scalar(first, "The file's number")
    if number in (1, 2):
        (sys.stdout if number == 1 else sys.stderr).write(text)
    else:
        _file(first).write(text.encode())
    return len(text.encode()) if nargout else None


def _decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise unsupported("Reading a text file that is not saved as UTF-8") from None


def fgets(number: Any) -> Any:
    """Return the next line with its end, or -1 after the last."""
    return _decoded(_file(number).readline()) or -1


def fgetl(number: Any) -> Any:
    """Return the next line without its end, or -1 after the last."""
    line = fgets(number)
    return line.rstrip("\r\n") if isinstance(line, str) else line


def feof(number: Any) -> int:
    """Return 1 if all of a file has been read, and else 0."""
    file = _file(number)
    return int(file.tell() >= os.fstat(file.fileno()).st_size)


def frewind(number: Any) -> None:
    """Go back to the start of a file."""
    _file(number).seek(0)


def fscanf(number: Any, template: Any, size: Any = None, *, nargout: int = 1) -> Any:
    """Read from a file as `sscanf` does from a text."""
    file = _file(number)
    text = _decoded(file.read())
    values, total, stop = scanned(text, template, size)
    file.seek(-len(text[stop:].encode()), os.SEEK_CUR)
    return results(nargout, values, total)


def textscan(source: Any, template: Any, *pairs: Any) -> Cell:
    """Return a cell with a column for each field of a format, from a file's number or a text.

    Each line must have all fields, which are %f, %d and %s, or %*f and so on to skip one. The
    options are 'Delimiter' and 'HeaderLines'.
    """
    delimiter, header = named_options("textscan", pairs, Delimiter="", HeaderLines=0).values()
    fields = to_text(template, "The format").replace(" ", "")
    if not re.fullmatch(r"(%\*?[fnds])+", fields):
        raise unsupported(f"The format {template!r} in textscan")
    kinds, marks = fields.split("%")[1:], re.escape(unescaped(to_text(delimiter)))
    text = source if isinstance(source, str) else _decoded(_file(source).read())
    lines = [
        line
        for line in text.splitlines()[to_whole(header, "HeaderLines", least=0) :]
        if line.strip()
    ]
    rows = [re.split(f"[{marks}]", line) if marks else line.split() for line in lines]
    if any(len(row) != len(kinds) for row in rows):
        raise unsupported(f"textscan of a line that does not have {len(kinds)} fields")
    columns = [_column([row[k] for row in rows], kind[-1]) for k, kind in enumerate(kinds)]
    return Cell(column for column, kind in zip(columns, kinds, strict=True) if kind[0] != "*")


def _column(words: list[str], kind: str) -> Any:
    if kind == "s":
        return Cell((word.lstrip() for word in words), (len(words), 1))
    numbers = np.array([float(word.strip() or "nan") for word in words])[:, None]
    return to_value(to_class(numbers, np.int32) if kind == "d" else numbers)


def fileread(name: Any) -> str:
    """Return all the text of a file."""
    return _decoded(path_to_read(name).read_bytes())
