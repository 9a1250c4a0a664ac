"""The data of a comparison, and whether it is a classification or a regression."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array, Data, Indices, as_matrix, check_same_samples, row_ranges
from nnclone.errors import counted, notice
from nnclone.files.tables.cells import number_text
from nnclone.network.columns import InputColumn, Label, TrainingColumns, label_text

TASKS = ("classify", "regress")
_FEW_VALUES = 10
_Checked = tuple[Array, Array, tuple[Label, ...]]  # inputs, targets and any class labels


class Dataset(NamedTuple):
    """Inputs (R, Q) and targets (U, Q). `classes` names the rows of one-hot targets."""

    x: Array
    t: Array
    classes: tuple[str, ...]
    columns: TrainingColumns

    def take(self, chosen: Indices) -> tuple[Array, Array]:
        """Return the inputs and targets of some samples."""
        return self.x[:, chosen], self.t[:, chosen]

    def described(self, chosen: Indices) -> TrainingColumns:
        """Return the columns, with the ranges that the chosen samples cover."""
        ranges, row, inputs = row_ranges(self.x[:, chosen]).tolist(), 0, []
        for column in self.columns.inputs:
            low, high = ranges[row]
            inputs.append(column if column.categories else column._replace(low=low, high=high))
            row += len(column.row_names())
        return self.columns._replace(inputs=tuple(inputs))

    def describe(self) -> str:
        outputs = counted(len(self.t), "target")
        if self.classes:
            outputs = f"{len(self.t)} classes ({_first_few(self.classes, _FEW_VALUES)})"
        task = "Classification" if self.classes else "Regression"
        return f"{task}: {self.x.shape[1]} samples, {counted(len(self.x), 'input')}, {outputs}."


def _first_few(words: Sequence[str], most: int) -> str:
    return ", ".join(words if len(words) <= most else [*words[:most], "..."])


def as_samples(
    x: Data, t: Data, task: str | None, columns: TrainingColumns | None = None
) -> Dataset:
    """Check the data, and turn class labels into one-hot targets."""
    inputs, targets, labels = _checked(x, t, task)
    if columns is None:
        names = ["class"] if labels else [f"y{row + 1}" for row in range(len(targets))]
        unnamed = (InputColumn(f"x{row + 1}") for row in range(len(inputs)))
        columns = TrainingColumns(tuple(unnamed), tuple(names))
    if labels and not columns.classes:
        is_one_hot = len(columns.targets) == len(labels)
        columns = columns._replace(classes=columns.targets if is_one_hot else labels)
    sizes = len(columns.input_names()), len(columns.classes or columns.targets)
    if sizes != (len(inputs), len(targets)):
        raise ValueError(
            f"columns describes {sizes[0]} inputs and {sizes[1]} outputs, but the samples have "
            f"{len(inputs)} and {len(targets)}."
        )
    classes = tuple(map(label_text, columns.classes)) if labels else ()
    return Dataset(inputs, targets, classes, columns)


def _checked(x: Data, t: Data, task: str | None) -> _Checked:
    if task not in (None, *TASKS):
        raise ValueError(f"task must be 'classify' or 'regress', got {task!r}.")
    inputs = _known(x, "x")
    if (labels := _text_labels(t)) is not None:
        if task == "regress":
            raise ValueError(f"task='regress' needs numbers as targets, got {labels[0]!r}.")
        check_same_samples(inputs, np.empty((1, len(labels))))
        values, codes = np.unique(labels, return_inverse=True)
        return _classes(inputs, values.tolist(), codes)
    targets = _known(t, "t")
    check_same_samples(inputs, targets)
    if (task or _evident_task(targets)) == "regress":
        if not np.ptp(targets, axis=1).any():
            raise ValueError("The targets are the same in every sample: there is nothing to learn.")
        return inputs, targets, ()
    if len(targets) == 1:
        values, codes = np.unique(targets[0], return_inverse=True)
        return _classes(inputs, values.tolist(), codes)
    if not _is_one_hot(targets):
        raise ValueError(
            f"task='classify' needs one target of labels, or one-hot targets with a single 1 per "
            f"sample, but the {len(targets)} targets are neither. Choose one, or task='regress'."
        )
    return _classes(inputs, [i + 1.0 for i in range(len(targets))], targets.argmax(axis=0))


def _known(data: Data, name: str) -> Array:
    matrix = as_matrix(data, name)
    if (unknown := np.isnan(matrix).any(axis=0)).any():
        raise ValueError(
            f"{name} has NaN in {counted(int(unknown.sum()), 'sample')}, first in sample "
            f"{unknown.argmax()} (from 0). Fill them in, or leave them out of both x and t."
        )
    return np.array(matrix, order="C")  # our own copy: the user's may change later


def _text_labels(t: Data) -> list[str] | None:
    """Return the labels if `t` holds text."""
    if getattr(getattr(t, "dtype", None), "kind", "O") in "biuf":
        return None
    cells = np.asarray(t, dtype=object)
    if not any(isinstance(cell, str) for cell in cells.flat):
        return None
    if cells.size != max(cells.shape, default=0):
        raise ValueError(f"Class labels must be one row, one per sample, got shape {cells.shape}.")
    for sample, cell in enumerate(cells.flat):
        if not (isinstance(cell, str) and cell.strip()):
            raise ValueError(
                f"t has {cell!r} among its text labels, in sample {sample} (from 0). "
                "Fill it in, or leave that sample out of both x and t."
            )
    return [str(cell).strip() for cell in cells.flat]


def _is_one_hot(t: Array) -> bool:
    return bool(np.isin(t, (0, 1)).all() and (t.sum(axis=0) == 1).all())


def _evident_task(t: Array) -> str:
    """Return the task if the numbers leave no doubt about it."""
    values = np.unique(t)
    if values.tolist() == [0, 1] and (len(t) == 1 or _is_one_hot(t)):
        return "classify"
    is_whole = not (values % 1).any()
    repeats = 2 * len(values) <= t.shape[1]
    if len(values) > _FEW_VALUES:
        could_be_labels = is_whole and repeats and len(t) == 1
    else:
        could_be_labels = is_whole or repeats
    if could_be_labels and len(values) > 1:
        shown = _first_few(list(map(number_text, values.tolist())), 5)
        raise ValueError(
            f"The targets take {len(values)} values ({shown}), which could be class labels or "
            "quantities. Pass task='classify' or task='regress'."
        )
    return "regress"


def _classes(x: Array, labels: list[Label], codes: Indices) -> _Checked:
    names = tuple(map(label_text, labels))
    sizes = np.bincount(codes, minlength=len(names))
    if np.count_nonzero(sizes) < 2:
        raise ValueError(f"Every sample is of class {names[codes[0]]!r}: two classes are needed.")
    if 2 * len(names) > len(codes):
        raise ValueError(
            f"The targets have {len(names)} classes in {len(codes)} samples, too few of each to "
            "learn. Check that they are not IDs. If they are quantities, pass task='regress'."
        )
    spellings: dict[str, str] = {}
    for name in names:
        if (other := spellings.setdefault(name.casefold(), name)) != name:
            notice(f"{other!r} and {name!r} count as two classes. Is one of them misspelt?")
    if (sizes == 1).any():
        notice(f"Class {names[(sizes == 1).argmax()]!r} has only one sample. Is it misspelt?")
    one_hot = np.arange(len(names))[:, None] == codes
    return x, one_hot.astype(np.float64), tuple(labels)
