"""The table that a network was trained on: the names of its columns, their categories and ranges.

The description is kept in ``net.userdata.columns`` as a struct of cells and numbers. So `save`,
`load` and `train` keep it, and MATLAB can read it.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import is_empty
from nnclone.cell import Cell
from nnclone.network.state import State
from nnclone.structs import Struct

Label = str | float


class InputColumn(NamedTuple):
    """One column of the table.

    A column of numbers is one input row of the network, and `low` and `high` are its training
    range. A column with `categories` is one row for each of them, in their order. That row is 1
    where the sample has the category, and 0 elsewhere.
    """

    name: str
    categories: tuple[Label, ...] = ()
    low: float = -math.inf
    high: float = math.inf

    def row_names(self) -> list[str]:
        return [f"{self.name} = {label_text(value)}" for value in self.categories] or [self.name]


class TrainingColumns(NamedTuple):
    """The input columns and the target columns.

    Each target is one output row. With `classes` there is one target column, which holds labels,
    and each class is one output row. Two classes may also share one row, which is then high for
    the second class.
    """

    inputs: tuple[InputColumn, ...]
    targets: tuple[str, ...]
    classes: tuple[Label, ...] = ()

    def input_names(self) -> list[str]:
        """Return a name for each input row of the network."""
        return [name for column in self.inputs for name in column.row_names()]

    def output_names(self, rows: int) -> list[str]:
        """Return a name for each output row of a network that has so many."""
        shares_one_row = rows == 1 and len(self.classes) == 2
        labels = self.classes[1:] if shares_one_row else self.classes
        return [label_text(label) for label in labels] or list(self.targets)

    def fits(self, state: State) -> bool:
        inputs, outputs = state.input.size, state.output.size
        return len(self.input_names()) == inputs and len(self.output_names(outputs)) == outputs


def label_text(label: Label) -> str:
    """Return a label as a table shows it: 3, not 3.0."""
    return label if isinstance(label, str) else repr(float(label)).removesuffix(".0")


def attach_columns(state: State, columns: TrainingColumns) -> None:
    """Keep the description in a state's userdata, beside the fields that are already there."""
    if not columns.fits(state):
        raise ValueError(
            f"The columns describe {len(columns.input_names())} inputs and "
            f"{len(columns.output_names(state.output.size))} outputs, but the network has "
            f"{state.input.size} and {state.output.size}."
        )
    userdata = state.stored.get("userdata")
    if not isinstance(userdata, Struct):
        if not is_empty(userdata):
            raise ValueError(
                "net.userdata must be a struct, so that it can also hold the column names. "
                "Put your value into a field: net.userdata = Struct(mine=net.userdata)."
            )
        userdata = state.stored["userdata"] = Struct()
    userdata.columns = Struct(
        inputs=Cell(column.name for column in columns.inputs),
        categories=Cell(_as_cell(column.categories) for column in columns.inputs),
        ranges=np.array([(column.low, column.high) for column in columns.inputs], float),
        targets=Cell(columns.targets),
        classes=_as_cell(columns.classes),
    )


def columns_of(state: State) -> TrainingColumns | None:
    """Return the description, or None if there is none that fits the network's sizes."""
    try:
        columns = _read(state.stored["userdata"].columns)
    except (KeyError, AttributeError, TypeError, ValueError):  # userdata may hold anything
        return None
    return columns if columns.fits(state) else None


def row_names(state: State) -> tuple[list[str], list[str]]:
    """Return a name for each input row and each output row. Unnamed rows are x1 or y1 and so on."""
    if columns := columns_of(state):
        return columns.input_names(), columns.output_names(state.output.size)
    return _numbered("x", state.input.size), _numbered("y", state.output.size)


def _numbered(letter: str, count: int) -> list[str]:
    return [f"{letter}{number}" for number in range(1, count + 1)]


def _as_cell(labels: tuple[Label, ...]) -> Cell:
    return Cell(str(label) if isinstance(label, str) else float(label) for label in labels)


def _labels(cell: Any) -> tuple[Label, ...]:
    """Read a cell of labels. After `load`, a number is a 1x1 array."""
    entries = cell.by_columns()
    return tuple(e if isinstance(e, str) else np.asarray(e, float).item() for e in entries)


def _names(cell: Any) -> tuple[str, ...]:
    return tuple(map(label_text, _labels(cell)))


def _read(stored: Any) -> TrainingColumns:
    categories = map(_labels, stored.categories.by_columns())
    ranges = np.asarray(stored.ranges, float).reshape(-1, 2).tolist()
    inputs = zip(_names(stored.inputs), categories, ranges, strict=True)
    return TrainingColumns(
        tuple(InputColumn(name, labels, low, high) for name, labels, (low, high) in inputs),
        _names(stored.targets),
        _labels(stored.classes),
    )
