"""From the columns of a user's table to inputs and targets."""

import re
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.errors import counted, notice
from nnclone.files.tables.cells import TEXT, Mask
from nnclone.files.tables.columns import IN_MEMORY, Columns, Names, as_columns, is_table
from nnclone.network.columns import InputColumn, Label, TrainingColumns, label_text

_MOST_CATEGORIES = 100


class TableSamples(NamedTuple):
    """The samples of a table, with the description that a trained network keeps."""

    x: Array  # (R, Q)
    t: Any  # (U, Q), or (Q,) for class labels
    columns: TrainingColumns
    title: str
    task: str | None
    groups: Any  # (Q,) labels, or None


def read_samples(
    table: Any,
    target: Names,
    *,
    inputs: Names = None,
    ignore: Names = None,
    categorical: Names = None,
    group: str | int | None = None,
    task: str | None = None,
    drop_missing: bool = False,
    **options: Any,
) -> TableSamples:
    """Take inputs and targets from a table, for `compare` to use in place of x and t.

    Parameters
    ----------
    table : str, path, Table or DataFrame
        One sample in each row. Give columns by name, or by position from 0.
    target : str or list
        What to predict.
    inputs, ignore : str or list
        The inputs, or the columns to leave out. By default all other columns are inputs.
    categorical : str or list
        Inputs whose values each become an input of 0 or 1.
    group : str
        Rows with the same value here are never split between training and test. It is not an input,
        unless `inputs` or `categorical` lists it.
    task : {'classify', 'regress'}
        Needed where the target could be either.
    drop_missing : bool
        Leave out rows with a missing value, which are otherwise an error.
    **options
        For a file: `sheet`, `encoding`, `delimiter`, `decimal` and `header_lines`.

    Returns
    -------
    TableSamples
        ``x`` is (R, Q). ``t`` is (U, Q), or (Q,) for class labels.

    Examples
    --------
    >>> T = Table({'soil': ['clay', 'sand'] * 2, 'rain': [3.5, 1, 2, 6], 'crop': [2, 1.5, 1, 3]})
    >>> read_samples(T, 'crop', categorical='soil').columns.input_names()
    ['soil = clay', 'soil = sand', 'rain']
    """
    columns = as_columns("read_samples", table, options)
    targets = columns.find(target, "target")
    if not targets:
        raise ValueError("target must name the column that is to be predicted.")
    named = columns.find(inputs, "inputs")
    with_categories = columns.find(categorical, "categorical")
    grouping = columns.find(group, "group")
    if len(grouping) > 1:
        raise ValueError(f"{columns.option('group')} takes one column, but got {len(grouping)}.")
    only_groups = [column for column in grouping if column not in named + with_categories]
    ignored = columns.find(ignore, "ignore") + only_groups
    used = _input_columns(columns, named, ignored, targets, with_categories)

    has_labels = _has_labels(columns, targets, task)
    labelled = with_categories + only_groups + (targets if has_labels else [])
    columns.check_numbers([column for column in used + targets if column not in labelled])
    rows = _complete_rows(columns, used + targets + grouping, labelled, drop_missing)
    described = {i: _described(columns, i, rows, i in with_categories) for i in used}
    x = np.vstack([input_rows(columns, i, own)[:, rows] for i, own in described.items()])
    numbers = columns.cells.numbers[rows]
    t = columns.labels(targets[0], rows) if has_labels else numbers[:, targets].T
    if not named:
        _notice_copies(columns, used, t, rows)

    names = tuple(map(columns.name, targets))
    classes = _classes(t, names, has_labels, task)
    description = TrainingColumns(
        tuple(described.values()), ("class",) if classes == names else names, classes
    )
    groups = columns.labels(grouping[0], rows) if grouping else None
    return TableSamples(x, t, description, _title(columns, names, rows), task, groups)


def table_samples(x: Any, t: Any, task: str | None) -> TableSamples | None:
    """Return the samples if `x` is a table and `t` names its targets, and None for arrays."""
    if isinstance(x, TableSamples):
        if t is not None or task not in (None, x.task):
            raise TypeError("The samples have their targets. Pass target and task to read_samples.")
        return x
    if t is None:
        raise TypeError("Give the targets t, or for a table the name of the column to predict.")
    if not is_table(x):
        return None
    # A frame with samples in its columns may come with a label for each, and labels repeat.
    are_names = isinstance(t, list | tuple) and all(isinstance(name, str) for name in t)
    if isinstance(t, str | int) or (are_names and len(set(t)) == len(t)):
        return read_samples(x, t, task=task)
    return None


def _title(columns: Columns, targets: tuple[str, ...], rows: Mask) -> str:
    file = re.split(r"[/\\]", columns.cells.name)[-1]
    title = ", ".join(targets)
    if file != IN_MEMORY:
        title += f" in {file}"
    if left_out := int(np.count_nonzero(~rows)):
        title += f", without {counted(left_out, 'incomplete row')}"
    return title


def _has_labels(columns: Columns, targets: list[int], task: str | None) -> bool:
    texts = [column for column in targets if columns.is_text[column]]
    if texts and (len(targets) > 1 or task == "regress"):
        why = "a column of class labels must be the only target"
        if task == "regress":
            why = "regression needs numbers"
        raise ValueError(f"The target in {columns.mention(texts[0])} holds text, but {why}.")
    if len(targets) == 1 and not texts and task is None:
        _check_no_labels(columns, targets[0])
    return len(targets) == 1 and (bool(texts) or task == "classify")


def _input_columns(
    columns: Columns,
    named: list[int],
    ignored: list[int],
    targets: list[int],
    categorical: list[int],
) -> list[int]:
    if both := set(targets) & {*named, *categorical}:
        raise ValueError(f"{columns.mention(both.pop())} cannot be both a target and an input.")
    candidates = dict.fromkeys((named or columns.offered) + categorical)
    inputs = [column for column in candidates if column not in targets + ignored]
    if not inputs:
        raise ValueError(f"{columns.cells.name} has no column left for the inputs.")
    for column in inputs:
        where = f"{columns.cells.name}, {columns.mention(column)}"
        ignore = columns.option_for("ignore", column)
        if column in categorical:
            continue
        if columns.is_text[column]:
            raise ValueError(
                f"{where} holds text, but inputs must be numbers. Leave it out with {ignore}, or "
                "give each of its values an input with "
                f"{columns.option_for('categorical', column)}."
            )
        if not named and len(inputs) > 1 and columns.looks_like_id(column):
            raise ValueError(
                f"{where} looks like a row number or an ID, which can reveal the target. Leave "
                f"it out with {ignore}, or keep it by listing the inputs with "
                f"{columns.option('inputs')}."
            )
    return inputs


def _check_no_labels(columns: Columns, target: int) -> None:
    """A word that repeats among numbers may be a class, and must not be dropped as missing."""
    words = columns.cells.words[columns.cells.kinds[:, target] == TEXT, target].tolist()
    if len(set(words)) < len(words):
        raise ValueError(
            f"The target in {columns.mention(target)} holds numbers and words such as "
            f"{words[0]!r}. Pass {columns.option('task', 'classify')} if all are labels, or "
            f"else {columns.option('task', 'regress')}."
        )


def _complete_rows(columns: Columns, used: list[int], labelled: list[int], drop: bool) -> Mask:
    unknown = np.column_stack([columns.unknown(column, column in labelled) for column in used])
    incomplete = np.asarray(unknown.any(axis=1))
    if not incomplete.any():
        return ~incomplete
    row, position = np.argwhere(unknown)[0]
    cells, column = columns.cells, used[position]
    word = cells.word(row, column)
    fault = "is not a number" if cells.kinds[row, column] == TEXT else "cannot be used"
    cause = f"{word!r} {fault}" if word else "the cell is empty"
    problem = (
        f"{cells.place(row, column)}: {cause}. "
        f"Rows with a missing value: {incomplete.sum()} of {len(incomplete)}."
    )
    if incomplete.all():
        ignore = columns.option("ignore")
        raise ValueError(f"{problem} Fill them in, or leave columns out with {ignore}.")
    if not drop:
        dropping = columns.option("drop_missing", True)
        raise ValueError(f"{problem} Fill them in, or leave those rows out with {dropping}.")
    notice(f"{problem} They are left out.")
    return ~incomplete


def _notice_copies(columns: Columns, inputs: list[int], t: Any, rows: Mask) -> None:
    """Tables often hold a class twice, as a name and as a code."""
    classes, first, codes = np.unique(t, return_index=True, return_inverse=True)
    is_one_target = t.size == rows.sum()
    values_repeat = 2 <= len(classes) <= t.size / 2
    if not (is_one_target and values_repeat):
        return
    for column in inputs:
        values = columns.cells.numbers[rows, column]
        by_class = values[first]
        if (values == by_class[codes]).all() and len(set(by_class)) == len(classes):
            notice(
                f"{columns.mention(column)} has one value for each value of the target, so it "
                "reveals the target. If it is a copy, leave it out with "
                f"{columns.option_for('ignore', column)}."
            )


def _described(columns: Columns, column: int, rows: Mask, has_categories: bool) -> InputColumn:
    if not has_categories:
        values = columns.cells.numbers[rows, column]
        return InputColumn(columns.name(column), (), float(values.min()), float(values.max()))
    labels, sizes = np.unique(columns.labels(column, rows), return_counts=True)
    categories = labels.tolist()
    if len(categories) > min(_MOST_CATEGORIES, rows.sum() / 2):
        raise ValueError(
            f"{columns.mention(column)} has {len(categories)} different values in {rows.sum()} "
            "rows, too many categories to learn from. Leave it out with "
            f"{columns.option_for('ignore', column)}."
        )
    _notice_misspelt(columns.mention(column), list(map(label_text, categories)), sizes)
    return InputColumn(columns.name(column), tuple(categories))


def _notice_misspelt(where: str, categories: list[str], sizes: Indices) -> None:
    spellings: dict[str, str] = {}
    for name in categories:
        key = normalize("NFKC", name).casefold().rstrip(".")
        if (other := spellings.setdefault(key, name)) != name:
            notice(f"In {where}, {other!r} and {name!r} count as two categories. Are they one?")
            return
    if (sizes == 1).any():
        rare = categories[(sizes == 1).argmax()]
        notice(f"In {where}, the category {rare!r} has only one sample. Is it misspelt?")


def input_rows(columns: Columns, column: int, described: InputColumn) -> Array:
    """Return the network's input rows for a column. A missing or new category gives NaN."""
    numbers = columns.cells.numbers[:, column]
    if not described.categories:
        return np.where(np.isfinite(numbers), numbers, np.nan)[None]
    words = np.array(columns.cells.column_words(column))
    matches = np.array(
        [(words if isinstance(own, str) else numbers) == own for own in described.categories]
    )
    return np.where(matches.any(axis=0), matches, np.nan)


def _classes(
    t: Any, names: tuple[str, ...], has_labels: bool, task: str | None
) -> tuple[Label, ...]:
    """Return the labels of the classes, in the order of the network's outputs."""
    if has_labels:
        return tuple(np.unique(t).tolist())
    if task == "regress" or np.unique(t).tolist() != [0, 1]:
        return ()
    if len(t) == 1:
        return (0.0, 1.0)
    return names if (t.sum(axis=0) == 1).all() else ()
