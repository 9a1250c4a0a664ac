"""Find a trained network's inputs in a new table, and check them against its training range."""

import re
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.errors import counted, notice
from nnclone.files.tables.cells import TEXT, Mask
from nnclone.files.tables.columns import Columns
from nnclone.network.columns import InputColumn, columns_of
from nnclone.network.state import State
from nnclone.studies.selection import input_rows

_NUMBERED = re.compile(r"column (\d+)")  # the names in a file without a header
_ROUNDING = 1e-9  # of the range: saved scaling gives its ends back only nearly
_FAR = 3  # widths of the training range
_TOO_SMALL = 10  # times
_MANY_ROWS = 10


class WrongScaleError(ValueError):
    """The inputs are clearly not on the network's scale."""


class Inputs(NamedTuple):
    """A table's samples as the network takes them."""

    x: Array  # (R, Q)
    described: tuple[InputColumn, ...]
    used: list[int]  # the table's column for each of `described`


def described_inputs(state: State) -> tuple[InputColumn, ...]:
    """Return the network's input columns. Without a description, they are x1, x2 and so on."""
    if columns := columns_of(state):
        return columns.inputs
    ranges = enumerate(state.input.ranges.tolist(), 1)
    return tuple(InputColumn(f"x{number}", (), low, high) for number, (low, high) in ranges)


def knows_names(state: State) -> bool:
    """Tell whether the network learnt from a table that had a header."""
    columns = columns_of(state)
    names = [column.name for column in columns.inputs] if columns else []
    is_numbered = names == [f"x{number}" for number in range(1, len(names) + 1)]
    from_arrays = is_numbered and (not columns or columns.targets == ("class",))
    return not from_arrays and not all(map(_NUMBERED.fullmatch, names))


def find_inputs(state: State, columns: Columns, listed: list[int], ignored: list[int]) -> Inputs:
    """Return the inputs. Which columns they are is never guessed."""
    if state.topology.input_delay or state.topology.layer_delay:
        raise ValueError(
            "This network has delays, so its samples are not independent rows. In Python, "
            "prepare the series with preparets, and then call sim."
        )
    described = described_inputs(state)
    match = _by_name if knows_names(state) else _by_order
    used = match(columns, described, listed, ignored)
    refuse_words(columns, [i for i, own in zip(used, described, strict=True) if not own.categories])
    rows = [input_rows(columns, i, own) for i, own in zip(used, described, strict=True)]
    return Inputs(np.vstack(rows), described, used)


def _by_name(
    columns: Columns, described: tuple[InputColumn, ...], listed: list[int], ignored: list[int]
) -> list[int]:
    """Match by name. Listed columns of other names stand for the missing ones, in their order."""
    names = [column.name for column in described]
    found: dict[int, int] = {}
    for position, name in enumerate(names):
        # Inputs such as t and T must not stand in for each other.
        own = [i for i in columns.named(name) if columns.name(i) not in set(names) - {name}]
        own = [i for i in own if i not in ignored]
        if len(own) > 1:
            raise ValueError(
                f"{columns.cells.name} has {len(own)} columns that are called {name!r}. Leave one "
                f"out with {columns.option('ignore')}, or rename it."
            )
        if own:
            found[position] = own[0]
    missing = [position for position in range(len(names)) if position not in found]
    others = [column for column in listed if column not in [*found.values(), *ignored]]
    if len(others) == len(missing):
        found |= zip(missing, others, strict=True)
        return [found[position] for position in range(len(names))]
    if not missing:
        raise ValueError(f"The network has no input for {columns.mention(others[0])}.")
    lacking = ", ".join(repr(names[position]) for position in missing)
    problem = "has no header, so it lacks" if columns.header is None else "lacks"
    raise ValueError(
        f"{columns.cells.name} {problem} {counted(len(missing), 'column')} that the network "
        f"needs: {lacking}. If the table has other names for them, list those columns in this "
        f"order with {columns.option('inputs')}."
    )


def _by_order(
    columns: Columns, described: tuple[InputColumn, ...], listed: list[int], ignored: list[int]
) -> list[int]:
    takes_text = any(column.categories for column in described)
    offered = [column for column in columns.offered if takes_text or not columns.is_text[column]]
    used = [column for column in listed or offered if column not in ignored]
    if len(used) != len(described):
        is_transposed = len(columns.cells.lines) == len(described)
        hint = f" If samples are columns, {columns.transposing}." if is_transposed else ""
        raise ValueError(
            f"The network takes {counted(len(described), 'input')}, but {columns.cells.name} has "
            f"{len(used)} per sample. Name the inputs with {columns.option('inputs')}, or the "
            f"other columns with {columns.option('ignore')}.{hint}"
        )
    numbered = [_NUMBERED.fullmatch(column.name) for column in described]
    if listed or not all(numbered):
        return used
    # The columns stand as in the training file, from which they may have been taken out of order.
    numbers = [int(match[1]) for match in numbered if match]
    return [used[sorted(numbers).index(number)] for number in numbers]


def refuse_words(columns: Columns, used: list[int]) -> None:
    """Refuse text in columns that must hold numbers."""
    columns.check_numbers(used)
    cells = columns.cells
    for row, position in np.argwhere(cells.kinds[:, used] == TEXT)[:1]:
        raise ValueError(
            f"{cells.place(row, used[position])}: {cells.word(row, used[position])!r} is not a "
            "number. Write NaN for a missing value, or give the number of lines above the data "
            f"with {columns.option('header_lines')}."
        )


def _ranges(described: tuple[InputColumn, ...]) -> tuple[Array, Array]:
    """Return the lowest and the highest value of each input row, as columns."""
    ranges = np.array([(own.low, own.high) for own in described for _ in own.row_names()])
    return ranges[:, :1], ranges[:, 1:]


def outside_range(x: Array, described: tuple[InputColumn, ...]) -> Mask:
    """Mark the values of (R, Q) inputs that lie outside the training range."""
    low, high = _ranges(described)
    slack = _ROUNDING * (high - low)
    return (x < low - slack) | (x > high + slack)


def check_scale(x: Array, described: tuple[InputColumn, ...], columns: Columns) -> None:
    """Refuse inputs that are clearly in other units than those of training.

    A value is far off if it lies several widths from the range, or is many times too small. An
    input is off if most of its values are. Chance cannot explain that if there are many such
    values, or if most inputs are off together. A few outliers meet neither condition.
    """
    low, high = _ranges(described)
    width = np.where(high > low, high - low, np.inf)
    smallest = np.maximum(low, -high)  # negative if the range includes zero
    is_far = (x < low - _FAR * width) | (x > high + _FAR * width)
    is_far |= np.abs(x) < smallest / _TOO_SMALL
    far = is_far.sum(axis=1)
    off = np.flatnonzero(2 * far > np.isfinite(x).sum(axis=1))
    numeric = sum(not column.categories for column in described)
    most_inputs_are_off = len(off) > max(1, numeric / 2)
    many_values_are_far = (far[off] >= _MANY_ROWS).any()
    if not (most_inputs_are_off or many_values_are_far):
        return
    names = [name for column in described for name in column.row_names()]
    facts = [
        f"{names[row]} is {np.nanmin(x[row]):.4g} to {np.nanmax(x[row]):.4g}, but was "
        f"{low[row, 0]:.4g} to {high[row, 0]:.4g} in training"
        for row in off[:3]
    ]
    if others := [names[row] for row in off[3:]]:
        facts.append(f"the same holds for {', '.join(others)}")
    raise WrongScaleError(
        f"These inputs are not on the network's scale: {'; '.join(facts)}. Check their units "
        "and their order. If the data were scaled before training, give that scaling with "
        f"{columns.option('input_ps')} and {columns.option('output_ps')}. If the values are "
        f"right, pass {columns.option('extrapolate', True)}."
    )


def notice_doubts(x: Array, y: Array, described: tuple[InputColumn, ...]) -> None:
    """Say how many predictions are missing or doubtful."""
    if unknown := np.count_nonzero(np.isnan(y).any(axis=0)):
        notice(f"Samples whose missing or unknown inputs give NaN: {unknown} of {y.shape[1]}.")
    if outside := np.count_nonzero(outside_range(x, described).any(axis=0)):
        notice(
            f"Samples outside the training range: {outside} of {y.shape[1]}. Their predictions "
            "are less reliable."
        )
