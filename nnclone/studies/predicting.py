"""`predict`: a trained network's answers for the rows of a table."""

import math
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.cell import Cell
from nnclone.errors import notice
from nnclone.files.tables.columns import Columns, Names, as_columns, is_frame
from nnclone.files.tables.table import Table
from nnclone.files.tables.variables import variable_names
from nnclone.network.columns import Label, TrainingColumns, columns_of, label_text, row_names
from nnclone.network.network import Network, check_network, state_of
from nnclone.studies.matching import Inputs, check_scale, find_inputs, notice_doubts, outside_range
from nnclone.toolbox.hand_scaling import with_hand_scaling

Column = tuple[str, list[Any]]  # a heading and the values below it


def predict(
    net: Network,
    table: Any,
    *,
    inputs: Names = None,
    ignore: Names = None,
    input_ps: Any = None,
    output_ps: Any = None,
    extrapolate: bool = False,
    **options: Any,
) -> Any:
    """Predict for each row of a table, whose columns are matched to the inputs by name.

    A network that does not remember its columns takes the columns of numbers in their order.

    Parameters
    ----------
    net : Network
    table : str, path, Table or DataFrame
        One sample in each row. Give columns by name, or by position from 0.
    inputs : str or list
        The columns for those inputs whose names the table lacks, in the network's order.
    ignore : str or list
        Columns that are neither inputs nor copied to the result.
    input_ps, output_ps : struct, or a list of them
        The `ps` with which the inputs and the targets were scaled by hand before training.
    extrapolate : bool
        Predict even if the inputs are clearly not on the network's scale.
    **options
        For a file: `sheet`, `encoding`, `delimiter`, `decimal` and `header_lines`.

    Returns
    -------
    Table, or a DataFrame with the same index for a DataFrame
        A row for each row of `table`: the columns that are not inputs, such as an ID, then
        ``predicted_<target>``, for classes ``score_<class>``, and a ``note`` on missing values,
        new categories and values outside the training range. A network that does not remember
        its columns gives only ``y1``, ``y2`` and so on.

    Examples
    --------
    >>> x = np.linspace(0, 1, 20)
    >>> net = train(fitnet(3), x, 2 * x)
    >>> predict(net, Table({'dose': [0.25, 0.5]})).y1.round(1).tolist()
    [[0.5], [1.0]]
    """
    net = with_hand_scaling(check_network(net), input_ps, output_ps)
    columns = as_columns("predict", table, options, gaps=True)
    copied, results = predictions(net, columns, inputs, ignore, extrapolate)
    if is_frame(table):
        frame = table.iloc[:, copied].copy()
        names = _distinct([str(name) for name in frame], results)
        for name, (_, values) in zip(names[len(copied) :], results, strict=True):
            frame[name] = values
        return frame
    result = Table(
        {name: _variable(values) for name, values in with_copies(columns, copied, results)}
    )
    if isinstance(table, Table):
        result.Properties.RowNames = table.copy().Properties.RowNames
    return result


def predictions(
    net: Network, columns: Columns, inputs: Names, ignore: Names, extrapolate: bool
) -> tuple[list[int], list[Column]]:
    """Return the table's columns that belong beside the predictions, and the predictions."""
    state = state_of(net)
    state.check_ready()
    ignored = columns.find(ignore, "ignore")
    found = find_inputs(state, columns, columns.find(inputs, "inputs"), ignored)
    if not extrapolate:
        check_scale(found.x, found.described, columns)
    y = np.atleast_2d(net(found.x))
    description = columns_of(state)
    if description is None:
        notice_doubts(found.x, y, found.described)
        return [], list(zip(row_names(state)[1], y.tolist(), strict=True))
    notes = _notes(columns, found)
    # Some layers turn NaN into a number. Only a network that has learnt to fill gaps may answer.
    if not any(step.processing.fills_unknowns for port in state.inputs for step in port.steps):
        y[:, np.isnan(found.x).any(axis=0)] = np.nan
    notice_doubts(found.x, y, found.described)
    left_out = {*found.used, *ignored}
    filled = np.flatnonzero(columns.cells.kinds.any(axis=0)).tolist()
    copied = [column for column in filled if column not in left_out]
    return copied, [*_answers(description, y), ("note", notes)]


def with_copies(columns: Columns, copied: list[int], results: list[Column]) -> list[Column]:
    """Return some of the table's columns, followed by the results."""
    names = _distinct(list(map(columns.name, copied)), results)
    values = [*map(columns.values, copied), *(values for _, values in results)]
    return list(zip(names, values, strict=True))


def _distinct(names: list[str], results: list[Column]) -> list[str]:
    return variable_names([*names, *(name for name, _ in results)], preserve=True)


def _variable(values: list[Any]) -> Any:
    if any(isinstance(value, str) for value in values):
        return Cell([label_text(value) for value in values], (len(values), 1))
    return np.array(values)


def _answers(description: TrainingColumns, y: Array) -> list[Column]:
    outputs = zip(description.output_names(len(y)), y.tolist(), strict=True)
    if not (classes := description.classes):
        return [(f"predicted_{name}", values) for name, values in outputs]
    winners = y.argmax(axis=0) if len(y) > 1 else (y[0] >= 0.5).astype(int)
    unknown: Label = "" if isinstance(classes[0], str) else math.nan
    labels = [
        classes[winner] if is_known else unknown
        for winner, is_known in zip(winners, np.ravel(~np.isnan(y).any(axis=0)), strict=True)
    ]
    scores = [(f"score_{name}", values) for name, values in outputs]
    return [(f"predicted_{description.targets[0]}", labels), *scores]


def _notes(columns: Columns, found: Inputs) -> list[str]:
    """Say for each row what makes its prediction missing or doubtful."""
    notes: list[list[str]] = [[] for _ in columns.cells.lines]
    outside, row = outside_range(found.x, found.described), 0
    for column, own in zip(found.used, found.described, strict=True):
        is_missing = columns.unknown(column, bool(own.categories))
        has_no_value = np.isnan(found.x[row])
        for sample in np.flatnonzero(has_no_value & is_missing).tolist():
            notes[sample].append(f"{own.name} is missing")
        new = np.flatnonzero(has_no_value & ~is_missing).tolist()
        for sample in new:
            word = columns.cells.word(sample, column)
            notes[sample].append(f"{own.name} {word!r} was not in the training data")
        for sample in new[:1]:
            notice(
                f"{columns.cells.place(sample, column)}: the network does not know the {own.name} "
                f"{columns.cells.word(sample, column)!r}, so there is no prediction (rows like it: "
                f"{len(new)}). It knows {', '.join(map(label_text, own.categories))}."
            )
        for sample in np.flatnonzero(outside[row]).tolist():
            notes[sample].append(
                f"{own.name} is outside the training range ({own.low:g} to {own.high:g})"
            )
        row += len(own.row_names())
    return ["; ".join(parts) for parts in notes]
