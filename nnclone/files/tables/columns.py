"""The columns of a file, a `Table` or a data frame, as users name them."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from nnclone.errors import suggestion
from nnclone.files.tables.cells import EMPTY, LARGEST_EXACT, MISSING, NUMBER, Grid, Mask
from nnclone.files.tables.functions import numeric_layout
from nnclone.files.tables.layout import TableParts
from nnclone.files.tables.numerals import fill_words
from nnclone.files.tables.reader import read_grid, reading_options
from nnclone.files.tables.remarks import refuse_garbled
from nnclone.files.tables.table import Table, variable_rows
from nnclone.files.tables.variables import variable_names

# The heading of a column that only identifies samples: "sample id", "No.", "patientID", the
# "Unnamed: 0" of pandas, the Chinese words for a serial number, or no heading at all.
_ID_NAME = r"(?i:(.*[\s_.-])?(id|index)|no\.?|#|unnamed: 0|)|.*[a-z]I[Dd]|.*(序号|编号|学号)"
_NO_AMOUNT = re.compile("0[0-9]+|[0-9]{16,}")  # codes such as 007, and those too long for a float
_ORDER_IS_NO_CHANCE = 20  # rows
IN_MEMORY = "The table"  # what messages call a table that has no file

Names = str | int | Iterable[str | int] | None


class Columns:
    """The columns of a table, counted from 0. Messages speak of Python's keywords."""

    transposing = "transpose the table"

    def __init__(self, table: TableParts) -> None:
        self.cells, self.header = table.body, table.header()
        self.count = self.cells.numbers.shape[1]
        self.is_text = self.cells.holds_text()
        filled = np.flatnonzero(self.cells.kinds.any(axis=0)).tolist()
        # What is used unless the user says otherwise. R's row names are no input.
        self.offered = filled[1:] if table.has_row_names else filled

    def check_numbers(self, columns: list[int]) -> None:
        """Refuse garbled numbers in `columns`. Those in other columns do not matter."""
        refuse_garbled(self.cells, np.isin(range(self.count), columns))

    def name(self, column: int) -> str:
        return (self.header and self.header[column]) or f"column {column + 1}"

    def mention(self, column: int) -> str:
        name = f" ({self.header[column]!r})" if self.header and self.header[column] else ""
        return f"column {column + 1}{name}"

    def option(self, keyword: str, value: str | bool | None = None) -> str:
        """Write an option as the user would type it."""
        return f"{keyword}={'' if value is None else repr(value)}"

    def option_for(self, keyword: str, column: int) -> str:
        """Write an option that names a column."""
        return f"{keyword}={(self.header and self.header[column]) or column!r}"

    def named(self, name: str) -> list[int]:
        """Return the columns of this name or, if there are none, of it in other capitals."""
        names = list(enumerate(self.header or ())) if name else []
        exact = [column for column, own in names if own == name]
        return exact or [column for column, own in names if own.casefold() == name.casefold()]

    def find(self, given: Names, keyword: str) -> list[int]:
        """Return the columns that the option `keyword` names, in its order."""
        if given is None:
            return []
        listed = (
            [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
        )
        keys = np.ravel(np.array(listed, object))
        return list(dict.fromkeys(self.find_one(key, keyword) for key in keys))

    def find_one(self, key: Any, keyword: str) -> int:
        found = self.named(str(key).strip())
        if len(found) > 1:
            raise ValueError(f"{keyword}: {len(found)} columns are called {key!r}. Rename them.")
        if found:
            return found[0]
        if isinstance(key, int | np.integer) and -self.count <= key < self.count:
            return range(self.count)[key]
        raise ValueError(
            f"{keyword}: {self.lacks(str(key))} You can also give a column's position, "
            f"from 0 to {self.count - 1}."
        )

    def lacks(self, name: str) -> str:
        """Say that there is no such column."""
        advice = suggestion(name, filter(None, self.header)) if self.header else "It has no header."
        return f"{self.cells.name} has no column {name!r}. {advice}"

    def unknown(self, column: int, is_label: bool) -> Mask:
        """Mark the rows that have no usable value in a column."""
        if not is_label:
            return np.asarray(~np.isfinite(self.cells.numbers[:, column]))
        unknown = np.isin(self.cells.kinds[:, column], (EMPTY, MISSING))
        words = self.cells.words[:, column]
        if self.is_text[column]:  # beside "mild" and "severe", "none" is a label
            unknown &= ~np.isin(words, ("none", "None", "NONE"))
        if "+" in words:  # then "-" is a label too
            unknown &= words != "-"
        return unknown

    def labels(self, column: int, rows: Mask) -> Any:
        """Return the labels as numbers if they all are, so that 1 and 1.0 are one."""
        numbers = self.cells.numbers[rows, column]
        return (
            np.array(self.cells.column_words(column))[rows] if np.isnan(numbers).any() else numbers
        )

    def values(self, column: int) -> list[Any]:
        """Return a column for copying: as text if numbers would change it, as they would 007."""
        numbers, words = self.cells.numbers[:, column], self.cells.words[:, column]
        spelt = [word for word in words if word]
        if self.cells.is_text()[:, column].any() or any(map(_NO_AMOUNT.fullmatch, spelt)):
            return self.cells.column_words(column)
        return list(numbers.tolist())

    def looks_like_id(self, column: int) -> bool:
        values = self.cells.numbers[:, column]
        values = values[np.isfinite(values)]
        steps = np.diff(np.sort(values))
        if len(steps) < 2 or (steps % 1).any() or not steps.all():
            return False
        is_named_so = self.header and re.fullmatch(_ID_NAME, self.header[column])
        counts = (steps == 1).mean() >= 0.8  # rows may have been deleted
        follows_rows = len(values) >= _ORDER_IS_NO_CHANCE and (np.diff(values) > 0).all()
        return bool(is_named_so or counts or follows_rows)


def is_frame(value: Any) -> bool:
    """Tell whether `value` is a data frame of pandas, without importing that."""
    return hasattr(type(value), "iloc") and hasattr(value, "columns")


def is_table(value: Any) -> bool:
    return isinstance(value, str | os.PathLike | Table) or is_frame(value)


def as_columns(function: str, table: Any, options: dict[str, Any], gaps: bool = False) -> Columns:
    """Return the samples of a table. With `gaps`, a file's rows that have no values stay."""
    if isinstance(table, Columns):
        return table
    if not is_table(table):
        raise TypeError(
            f"{function} takes a file's name, a Table or a DataFrame, with one sample in each "
            f"row, but got a {type(table).__name__}."
        )
    if isinstance(table, str | os.PathLike):
        options = reading_options(function, (), options, "sheet")
        lines = options.pop("header_lines", None)
        return Columns(numeric_layout(read_grid(table, **options), lines, samples=True, gaps=gaps))
    if options:
        raise TypeError(f"{function} has no option {next(iter(options))!r} for a table in memory.")
    variables = _table_variables(table) if isinstance(table, Table) else _frame_variables(table)
    return Columns(_parts(variables, len(table)))


def _table_variables(table: Table) -> list[tuple[str, list[Any]]]:
    names, originals = list(table), list(table.Properties.VariableDescriptions)
    were_renamed = variable_names(originals, preserve=False) == names  # by readtable
    variables = []
    for name, shown in zip(names, originals if were_renamed else names, strict=True):
        parts = list(zip(*variable_rows(table[name]), strict=True))
        for number, values in enumerate(parts, 1):
            variables.append((f"{shown}_{number}" if len(parts) > 1 else shown, list(values)))
    return variables


def _frame_variables(frame: Any) -> list[tuple[str, list[Any]]]:
    return [
        (str(name), series.astype(object).where(series.notna(), None).tolist())
        for name, series in frame.items()
    ]


def _is_plain_number(value: Any) -> bool:
    is_whole = isinstance(value, int) and abs(value) < LARGEST_EXACT
    return value is None or is_whole or isinstance(value, float)


def _parts(variables: list[tuple[str, list[Any]]], rows: int) -> TableParts:
    """Return the values as the cells of a file, so that the same rules read them."""
    if not (variables and rows):
        raise ValueError("The table is empty: it needs at least one row and one column.")
    widths = np.full(rows, len(variables))
    body = Grid.blank(IN_MEMORY, np.arange(1, rows + 1), widths)
    for column, (_, values) in enumerate(variables):
        if all(map(_is_plain_number, values)):
            body.numbers[:, column] = numbers = np.array(values, np.float64)
            body.kinds[:, column] = np.where(np.isnan(numbers), EMPTY, NUMBER)
        else:
            words = ["" if value is None else str(value) for value in values]
            fill_words(body, (slice(None), column), words, None)
    names = Grid.blank(IN_MEMORY, np.zeros(1, int), widths[:1])
    names.words[0] = [name.strip() for name, _ in variables]
    return TableParts(replace(body, is_workbook=True), names, names, has_row_names=False)
