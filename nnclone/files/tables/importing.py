"""`importdata`: numbers together with their header and labels."""

from typing import Any

import numpy as np

from nnclone.files.atomic import FileName
from nnclone.files.tables.layout import find_table
from nnclone.files.tables.reader import TEXT_OPTIONS, parse_options, read_cells
from nnclone.structs import Struct


def importdata(
    filename: FileName,
    delimiter: str | None = None,
    header_lines: int | None = None,
    **options: Any,
) -> Any:
    """Read numbers together with their header and labels.

    Parameters
    ----------
    filename : str or path
    delimiter : str, optional
    header_lines : int, optional
    **options
        ``sheet``, ``decimal`` and ``encoding``, as for `readmatrix`.

    Returns
    -------
    ndarray (rows, columns) or Struct
        An array if the file has only numbers. Otherwise ``data`` has the columns of numbers and
        ``textdata`` the text as a list of rows: the header lines, then each row's labels. With a
        header, ``colheaders`` names the columns of ``data``. With one column of labels,
        ``rowheaders`` lists them.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path('iris.data').write_text('5.1,3.5,setosa\\n7.0,3.2,versicolor\\n')
    >>> iris = importdata('iris.data')
    >>> iris.data.shape, iris.rowheaders
    ((2, 2), ['setosa', 'versicolor'])
    """
    pairs = ("delimiter", delimiter, "header_lines", header_lines)
    options = parse_options("importdata", pairs, options, ("sheet", *TEXT_OPTIONS))
    header_lines = options.pop("header_lines", None)
    table = find_table(read_cells(filename, **options), header_lines)
    is_text = np.array([table.is_text(column) for column in range(table.numbers.shape[1])])
    data = np.ascontiguousarray(table.numbers[:, ~is_text])
    if not is_text.any() and not len(table.above.lines):
        return data
    labelled = np.flatnonzero(is_text).tolist()

    def textdata() -> list[list[str]]:
        above = [table.above.row_words(row) for row in range(len(table.above.lines))]
        return above + [list(row) for row in zip(*map(table.labels, labelled), strict=True)]

    def colheaders() -> list[str]:
        return [name for name, text in zip(table.header() or [], is_text, strict=True) if not text]

    fields: dict[str, Any] = {"textdata": textdata}
    if table.names is not None:
        fields["colheaders"] = colheaders
    if len(labelled) == 1:
        fields["rowheaders"] = lambda: table.labels(labelled[0])
    result = _Imported(data=data)
    for name, read in fields.items():
        try:
            result[name] = read()
        except ValueError as error:
            result[name] = _Undecoded(error)
    return result


class _Undecoded:
    """Stands in for text that could not be decoded, and says so when it is used."""

    def __init__(self, error: ValueError) -> None:
        self.message = str(error)

    def __repr__(self) -> str:
        return "<text that needs encoding=>"

    def __getitem__(self, index: Any) -> Any:
        raise ValueError(self.message)


class _Imported(Struct):
    """A struct whose numbers are usable even if its text is not."""

    def __getattribute__(self, name: str) -> Any:
        return _decoded(super().__getattribute__(name))

    def __getitem__(self, name: str) -> Any:
        return _decoded(super().__getitem__(name))


def _decoded(value: Any) -> Any:
    if isinstance(value, _Undecoded):
        raise ValueError(value.message)
    return value
