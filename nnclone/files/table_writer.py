"""Rows of numbers and text as delimited text."""

import io
from collections.abc import Iterable
from typing import Any, TextIO

from nnclone.files.atomic import FileName, atomic_write
from nnclone.files.cells import number_text

_FORMULA_STARTS = ("=", "+", "-", "@")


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
