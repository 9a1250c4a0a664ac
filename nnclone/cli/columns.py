"""From the columns of a user's table to inputs and targets. Its messages name command flags."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.errors import notice, suggestion
from nnclone.files.tables.cells import EMPTY, MISSING, TEXT, Mask
from nnclone.files.tables.layout import Layout
from nnclone.files.tables.remarks import refuse_garbled
from nnclone.studies.formats import counted

_ID_NAME = r"(?i:(.*[\s_.-])?(id|index)|no\.?|#|unnamed: 0|)|.*[a-z]I[Dd]|.*(序号|编号|学号)"
_MOST_CATEGORIES = 100
_ORDER_IS_NO_CHANCE = 20  # rows


class Choice(NamedTuple):
    """Columns as the user names them: by header or by number from 1, joined by commas."""

    target: Sequence[str]
    inputs: Sequence[str] = ()
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()


class Columns:
    """The columns of a table, counted from 0."""

    def __init__(self, table: Layout) -> None:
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

    def find(self, given: Sequence[str], flag: str) -> list[int]:
        words = [
            word.strip()
            for text in given
            for word in ([text] if text in (self.header or ()) else re.split("[,，]", text))
        ]
        return list(dict.fromkeys(self._find_one(word, flag) for word in words))

    def _find_one(self, word: str, flag: str) -> int:
        names = self.header or []
        found = {i for i, name in enumerate(names) if word and name == word} or {
            i for i, name in enumerate(names) if word and name.casefold() == word.casefold()
        }
        if len(found) > 1:
            numbers = " and ".join(str(column + 1) for column in sorted(found))
            raise ValueError(f"{flag} {word}: columns {numbers} have that name. Give the number.")
        if word.isdecimal() and 1 <= int(word) <= self.count:
            if found - {int(word) - 1}:
                raise ValueError(
                    f"{flag} {word} could be column {word} or the column of that name. "
                    f"Write 0{word} for the first, or 0{found.pop() + 1} for the second."
                )
            return int(word) - 1
        if found:
            return found.pop()
        advice = suggestion(word, filter(None, names)) if names else "It has no header."
        raise ValueError(
            f"{flag}: {self.cells.name} has no column {word!r}. {advice} "
            f"Columns also go by number, from 1 to {self.count}."
        )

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


def select(
    table: Layout, choice: Choice, task: str | None, drop_missing: bool
) -> tuple[Array, Any, str]:
    """Return the inputs (R, Q), the targets or labels, and a title that names them."""
    columns, numbers = Columns(table), table.body.numbers
    targets = columns.find(choice.target, "--target")
    categorical = columns.find(choice.categorical, "--categorical")
    inputs = _input_columns(columns, choice, targets, categorical)
    text_targets = [column for column in targets if columns.is_text[column]]
    if text_targets and (len(targets) > 1 or task == "regress"):
        why = "--task regress needs numbers" if task == "regress" else "labels must be the only one"
        raise ValueError(f"The target in {columns.mention(text_targets[0])} holds text, but {why}.")
    has_labels = len(targets) == 1 and (bool(text_targets) or task == "classify")
    labelled = categorical + targets * has_labels
    if len(targets) == 1 and not has_labels and task is None:
        _check_no_labels(columns, targets[0])
    columns.check_numbers([column for column in inputs + targets if column not in labelled])
    rows = _complete_rows(columns, inputs + targets, labelled, drop_missing)
    x = np.vstack(
        [_one_hot(columns, i, rows) if i in categorical else numbers[rows, i] for i in inputs]
    )
    t = columns.labels(targets[0], rows) if has_labels else numbers[rows][:, targets].T
    if not choice.inputs:
        _notice_copies(columns, inputs, t, rows)
    file = re.split(r"[/\\]", table.body.name)[-1]
    title = f"{', '.join(map(columns.name, targets))} in {file}"
    if left_out := int(np.count_nonzero(~rows)):
        title += f", without {counted(left_out, 'incomplete row')}"
    return x, t, title


def _input_columns(
    columns: Columns, choice: Choice, targets: list[int], categorical: list[int]
) -> list[int]:
    named = columns.find(choice.inputs, "--inputs")
    if both := set(targets) & {*named, *categorical}:
        raise ValueError(f"{columns.mention(both.pop())} cannot be both a target and an input.")
    left_out = {*targets, *columns.find(choice.ignore, "--ignore")}
    inputs = [
        i for i in dict.fromkeys((named or columns.offered) + categorical) if i not in left_out
    ]
    if not inputs:
        raise ValueError(f"{columns.cells.name} has no column left for the inputs.")
    for column in inputs:
        where, number = f"{columns.cells.name}, {columns.mention(column)}", column + 1
        if column in categorical:
            continue
        if columns.is_text[column]:
            raise ValueError(
                f"{where} holds text, but inputs must be numbers. Leave it out with --ignore "
                f"{number}, or give each of its values an input with --categorical {number}."
            )
        if not named and len(inputs) > 1 and columns.looks_like_id(column):
            raise ValueError(
                f"{where} looks like a row number or an ID, which can give the answer away. Leave "
                f"it out with --ignore {number}, or keep it by listing the inputs with --inputs."
            )
    return inputs


def _check_no_labels(columns: Columns, target: int) -> None:
    """A word that repeats among numbers may be a class, which --drop-missing would remove."""
    words = columns.cells.words[columns.cells.kinds[:, target] == TEXT, target].tolist()
    if len(set(words)) < len(words):
        raise ValueError(
            f"The target in {columns.mention(target)} holds numbers and words such as "
            f"{words[0]!r}. Pass --task classify if all are labels, or else --task regress."
        )


def _complete_rows(columns: Columns, used: list[int], labelled: list[int], drop: bool) -> Mask:
    unknown = np.column_stack([columns.unknown(column, column in labelled) for column in used])
    incomplete = np.asarray(unknown.any(axis=1))
    if not incomplete.any():
        return ~incomplete
    row, position = np.argwhere(unknown)[0]
    cells, column = columns.cells, used[position]
    word = cells.word(row, column)
    fault = "is not a number" if cells.kinds[row, column] == TEXT else "is no usable value"
    problem = (
        f"{cells.place(row, column)}: {f'{word!r} {fault}' if word else 'the cell is empty'}. "
        f"Rows with a missing value: {incomplete.sum()} of {len(incomplete)}."
    )
    if incomplete.all():
        raise ValueError(f"{problem} Fill them in, or leave columns out with --ignore.")
    if not drop:
        raise ValueError(f"{problem} Fill them in, or leave those rows out with --drop-missing.")
    notice(f"{problem} They are left out.")
    return ~incomplete


def _notice_copies(columns: Columns, inputs: list[int], t: Any, rows: Mask) -> None:
    """Tables often hold a class twice, as a name and as a code."""
    classes, first, codes = np.unique(t, return_index=True, return_inverse=True)
    if t.size != rows.sum() or not 4 <= 2 * len(classes) <= t.size:
        return
    for column in inputs:
        values = columns.cells.numbers[rows, column]
        if (values == values[first][codes]).all() and len(set(values[first])) == len(classes):
            notice(
                f"{columns.mention(column)} has one value for each value of the target, so it "
                f"gives the answer away. If it is a copy, leave it out with --ignore {column + 1}."
            )


def _one_hot(columns: Columns, column: int, rows: Mask) -> Array:
    values, codes = np.unique(columns.labels(column, rows), return_inverse=True)
    if len(values) > min(_MOST_CATEGORIES, len(codes) / 2):
        raise ValueError(
            f"--categorical: {columns.mention(column)} has {len(values)} different values in "
            f"{len(codes)} rows, too many to learn from. Leave it out with --ignore {column + 1}."
        )
    return np.asarray(np.arange(len(values))[:, None] == codes, np.float64)
