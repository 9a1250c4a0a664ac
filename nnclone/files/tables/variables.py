"""`readtable`: the columns of a file as named variables."""

import re
from typing import Any

from nnclone.cell import Cell
from nnclone.errors import notice
from nnclone.files.atomic import FileName
from nnclone.files.names import MATLAB_KEYWORDS
from nnclone.files.tables.cells import NUMBER, Area, parse_area
from nnclone.files.tables.layout import find_layout
from nnclone.files.tables.reader import read_grid, reading_options
from nnclone.files.tables.remarks import check_numbers
from nnclone.files.tables.table import Table

_OPTIONS = ("ReadVariableNames", "ReadRowNames", "VariableNamingRule", "PreserveVariableNames")
_LONGEST_NAME = 63


def readtable(filename: FileName, *pairs: Any, **options: Any) -> Table:
    """Read a text file or a spreadsheet as a table with a variable for each column.

    Parameters
    ----------
    filename : str or path
    *pairs, **options
        Those of `readmatrix`, and ``ReadVariableNames``, ``ReadRowNames`` and
        ``VariableNamingRule``. As in MATLAB, ``'petal length (cm)'`` becomes ``petalLength_cm_``
        unless that rule is ``'preserve'``. A first column without a name is ``Var1``.

    Returns
    -------
    Table
        A column of numbers is an array of (rows, 1), and a column of text a `Cell` of that size.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path('plants.csv').write_text('height,width,kind\\n1.5,2,a\\n3,4,b\\n')
    >>> T = readtable('plants.csv')
    >>> T.kind, table2array(T[:, :2]).tolist()
    (['a', 'b'], [[1.5, 2.0], [3.0, 4.0]])
    """
    options = reading_options("readtable", pairs, options, "sheet", "range", *_OPTIONS)
    has_names, has_row_names, rule, preserves = (options.pop(name, None) for name in _OPTIONS)
    if rule not in (None, "modify", "preserve"):
        raise ValueError(f"VariableNamingRule must be 'modify' or 'preserve', got {rule!r}.")
    area = parse_area(options.pop("range", None)) or Area()
    above = options.pop("header_lines", None)
    grid = read_grid(filename, area, **options)
    grid = area.of(grid)
    lines = grid.lines[grid.kinds.any(axis=1) & (grid.lines > (above or 0))]
    if not len(lines):
        raise ValueError(f"{grid.name} holds no table: the cells that were asked for are empty.")
    # As in MATLAB, the names may stand in the line after the header lines.
    first = grid.kinds[grid.lines == lines[0]]
    is_all_text = not (grid.kinds >= NUMBER).any()
    if has_names or (has_names is None and is_all_text):
        above = int(lines[0])
    elif is_all_text:
        above = int(lines[0]) - 1
    elif above and has_names is None and not (first >= NUMBER).any():
        grid, above = area._replace(top=above + 1, left=1, right=None).of(grid), None
    layout = find_layout(grid, above)
    body = layout.body
    check_numbers(body)

    is_text = body.holds_text()
    values = [
        Cell(body.column_words(column), (len(body.lines), 1)) if text else body.numbers[:, column]
        for column, text in enumerate(is_text)
    ]
    header = (has_names in (None, True) and layout.header()) or [""] * len(values)
    start = int(bool(has_row_names or layout.has_row_names))
    header = header[start:]
    names = variable_names(header, preserve=bool(preserves) or rule == "preserve")
    table = Table(dict(zip(names, values[start:], strict=True)))
    if start:
        table.Properties.RowNames = Cell(body.column_words(0), (len(body.lines), 1))
    changed = [(old, new) for old, new in zip(header, names, strict=True) if old and old != new]
    if changed:
        table.Properties.VariableDescriptions = Cell(header)
        notice(
            f"{grid.name}: names were changed as in MATLAB, such as {changed[0][0]!r} to "
            f"{changed[0][1]}. Pass 'VariableNamingRule', 'preserve' to keep them."
        )
    return table


def variable_names(header: list[str], preserve: bool) -> list[str]:
    """Return different names for the columns. A repeated ``x`` becomes ``x_1``, ``x_2``, ...."""
    wanted = [
        f"Var{column}" if not word else word if preserve else _valid_name(word)
        for column, word in enumerate(header, 1)
    ]
    # A name that needed no change keeps its column.
    owners = {name: header.index(name) if name in header else wanted.index(name) for name in wanted}
    names: list[str] = []
    for column, name in enumerate(wanted):
        unique, count = name, 0
        while owners.setdefault(unique, column) != column:
            count += 1
            unique = f"{name}_{count}"
        names.append(unique)
    return names


def _valid_name(word: str) -> str:
    """Follow the documented rules of MATLAB's ``matlab.lang.makeValidName``."""
    if word in MATLAB_KEYWORDS:
        return "x" + word.capitalize()
    name = re.sub(r"\s+([a-z]?)", lambda space: space[1].upper(), word)
    name = re.sub("[^A-Za-z0-9_]", "_", name)
    return (name if name[0].isalpha() else "x" + name)[:_LONGEST_NAME]
