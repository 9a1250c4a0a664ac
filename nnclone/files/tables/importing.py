"""`importdata`: numbers together with their header and labels."""

from typing import Any

import numpy as np

from nnclone.files.atomic import FileName
from nnclone.files.tables.functions import numeric_layout
from nnclone.files.tables.reader import read_grid, reading_options
from nnclone.files.tables.remarks import check_numbers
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
    options = reading_options("importdata", pairs, options, "sheet")
    header_lines = options.pop("header_lines", None)
    layout = numeric_layout(read_grid(filename, **options), header_lines)
    body, above, is_text = layout.body, layout.above, layout.body.holds_text()
    check_numbers(body)
    data = np.ascontiguousarray(body.numbers[:, ~is_text])
    if not is_text.any() and not len(above.lines):
        return data
    labels = [body.column_words(column) for column in np.flatnonzero(is_text).tolist()]
    textdata = [above.row_words(row) for row in range(len(above.lines))]
    result = Struct(data=data, textdata=textdata + list(map(list, zip(*labels, strict=True))))
    if names := layout.header():
        result.colheaders = [name for name, text in zip(names, is_text, strict=True) if not text]
    if len(labels) == 1:
        result.rowheaders = labels[0]
    return result
