"""Rows of numbers and text as a text file or a workbook, as the file's ending says."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

from nnclone.files.atomic import FileName, atomic_write, check_writable
from nnclone.files.tables.cells import number_text
from nnclone.files.tables.workbook import SIGNATURES

_FORMULA_STARTS = ("=", "+", "-", "@")
_OTHER_FORMATS = (
    *(".xl", ".ods", ".numbers", ".mat", ".npy", ".npz", ".parquet", ".h5", ".hdf", ".pkl"),
    *(".json", ".xml", ".htm", ".doc", ".pdf", ".png", ".zip", ".gz"),
)


def is_workbook_name(filename: FileName) -> bool:
    """Tell whether a table goes into a workbook or into text. Refuse a name that suits neither."""
    path = Path(filename)
    check_writable(path)
    if path.suffix.lower() == ".xlsx":
        return True
    if path.suffix.lower().startswith(_OTHER_FORMATS):
        raise ValueError(f"Cannot write a table as {path.suffix}. End the name in .xlsx or .csv.")
    if path.exists():
        with path.open("rb") as file:
            if file.read(10).startswith((*SIGNATURES, b"MATLAB 5.0", b"MATLAB 7.3")):
                raise ValueError(
                    f"{path} is a workbook or a .mat file, and text would destroy it. "
                    "Choose another name."
                )
    return False


def write_rows(file: TextIO, rows: Iterable[Iterable[Any]], delimiter: str = ",") -> None:
    """Write rows to an open file. Numbers read back exactly, and text is never a formula."""
    import csv

    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    quoting = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in rows:
        values = list(row)
        cells = [_cell(value) for value in values]
        # A bare 1,5 could be one number with a decimal comma.
        if delimiter == "," and len(cells) == 2 and not any(isinstance(v, str) for v in values):
            cells = [cell + ".0" * cell.lstrip("-").isdigit() for cell in cells]
        if len(cells) == 1 and " " in cells[0]:  # a bare Run 1 would be read as two columns
            quoting.writerow(cells)
        else:
            writer.writerow(cells)


def write_csv(
    filename: FileName, rows: Iterable[Iterable[Any]], delimiter: str = ",", append: bool = False
) -> None:
    """Write rows to a file, which is either replaced whole or left as it was."""
    old = Path(filename).read_bytes() if append and Path(filename).exists() else b""
    with atomic_write(filename) as file:
        file.write(old if old[-1:] in b"\r\n" else old + b"\n")
        text = io.TextIOWrapper(file, "utf-8", newline="")
        try:
            write_rows(text, rows, delimiter)
        finally:
            text.detach()


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        return number_text(float(value))
    text = value.replace("\r\n", "\n").replace("\r", "\n")
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) and text not in ("+", "-")
    return "'" + text if is_formula else text
