"""Users' time series as matrices, or an error that says what is wrong.

In MATLAB a series is a cell with a row per signal and a column per time step. Each entry is
(elements, sequences). A plain matrix is one time step, whose columns are separate sequences.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_matrix, shape_text
from nnclone.cell import Cell, PackedCell
from nnclone.errors import Outputs, counted


class Series(NamedTuple):
    """A matrix per signal, in which column ``step * sequences + sequence`` holds one value."""

    signals: list[Array]
    steps: int
    sequences: int

    @property
    def columns(self) -> int:
        return self.steps * self.sequences

    @property
    def sizes(self) -> list[int]:
        return [len(signal) for signal in self.signals]

    def matrix(self) -> Array:
        """Return the signals one above the other. A single one is not copied."""
        if len(self.signals) == 1:
            return self.signals[0]
        return np.concatenate([np.empty((0, self.columns)), *self.signals])

    def blocks(self) -> list[Array]:
        """Return each signal as (elements, steps, sequences)."""
        return [signal.reshape(len(signal), self.steps, self.sequences) for signal in self.signals]

    def cell(self) -> Cell:
        """Return the series as users hold it. The entries are views of the signals."""
        return PackedCell(self.blocks(), self.steps)

    def description(self) -> str:
        entries = " and ".join(f"{size}x{self.sequences}" for size in self.sizes)
        return f"a {len(self.signals)}x{self.steps} cell of {entries or 'no'} matrices"

    def between(self, start: int, stop: int) -> "Series":
        """Return the steps from `start` up to, and without, `stop`."""
        columns = slice(start * self.sequences, stop * self.sequences)
        return Series([s[:, columns] for s in self.signals], stop - start, self.sequences)

    def window(self, start: int, stop: int, fill: float = np.nan) -> "Series":
        """Return a copy of the steps `between` these, with `fill` for those outside the series."""
        first, width = max(start, 0), self.sequences
        known = self.between(first, max(min(stop, self.steps), first))
        offset = (first - start) * width
        signals = [np.full((size, (stop - start) * width), fill) for size in self.sizes]
        for signal, values in zip(signals, known.signals, strict=True):
            signal[:, offset : offset + known.columns] = values
        return Series(signals, stop - start, width)

    def like(self, matrix: Array) -> "Series":
        """Return a matrix in the shape of `matrix()` as a series with these signals."""
        return self._replace(signals=split_rows(matrix, self.sizes))


def split_rows(matrix: Array, sizes: Sequence[int]) -> list[Array]:
    """Cut a matrix into views with these numbers of rows."""
    if len(sizes) == 1:
        return [matrix]
    return [matrix[end - size : end] for size, end in zip(sizes, np.cumsum(sizes), strict=True)]


def _depth(data: Data) -> int:
    """Count the levels of lists and array dimensions, down to the first number."""
    if isinstance(data, Cell):
        return 3
    if isinstance(data, list | tuple):
        return 1 + _depth(data[0]) if data else 1
    return data.ndim if isinstance(data, np.ndarray) else 0


def is_sequence(data: Data) -> bool:
    """Say whether data is a cell, or a list of matrices. A list of numbers or rows is a matrix."""
    return isinstance(data, (list, tuple)) and not isinstance(data, Outputs) and _depth(data) >= 3


def as_cell(data: Data, signal_count: int = 1) -> Cell:
    """Return the cell that a list stands for. A flat one is a row, unless it lists the signals."""
    if isinstance(data, Cell):
        return data
    if _depth(data) > 3:
        return Cell.from_rows(data)
    return Cell(data, (len(data), 1) if len(data) == signal_count else None)


def _joined_steps(entries: list[Any], name: str, row: int) -> Array:
    """Return the entries of one signal as (elements, steps, sequences)."""
    try:
        steps = as_array(entries, name)
    except ValueError:  # such as numbers beside 1x1 matrices
        matrices = [_as_entry(as_array(entry, name)) for entry in entries]
        for step, matrix in enumerate(matrices):
            if matrix.shape != matrices[0].shape:
                raise ValueError(
                    f"The time steps of {name} must have the same size, but {name}[{row}, 0] is "
                    f"{shape_text(matrices[0].shape)} and {name}[{row}, {step}] is "
                    f"{shape_text(matrix.shape)}. Fill missing values with NaN."
                ) from None
        steps = np.array(matrices)
    if steps.ndim > 3:
        raise ValueError(f"Each entry of {name} must be a matrix, but has more dimensions.")
    return steps.reshape(steps.shape + (1,) * (3 - steps.ndim)).swapaxes(0, 1)


def as_joined(data: Data, name: str) -> Data:
    """Return a series as one matrix with a column per step, and any other data as it is."""
    return cell_series(data, name).matrix() if is_sequence(data) else data


def _as_entry(array: Array) -> Array:
    return array if array.ndim >= 2 else array.reshape(-1, 1)


def cell_series(data: Data, name: str, signal_count: int = 1) -> Series:
    """Return a cell, or a list that stands for one, as a series. Any size is allowed."""
    cell = as_cell(data, signal_count)
    steps = cell.shape[1]
    if isinstance(cell, PackedCell):
        arrays = [as_array(signal, name) for signal in cell.signals]
    else:
        arrays = [_joined_steps(entries, name, row) for row, entries in enumerate(cell.rows())]
    widths = [array.shape[2] for array in arrays]
    if len(set(widths)) > 1:
        raise ValueError(
            f"All entries of {name} need the same number of columns, one for each sequence, but "
            f"its rows have {', '.join(map(str, widths))}."
        )
    sequences = widths[0] if widths else 1
    return Series([a.reshape(len(a), steps * sequences) for a in arrays], steps, sequences)


def as_series(data: Data, name: str, sizes: Sequence[int] | None = None) -> Series:
    """Return a cell or a matrix as a series. NaN is allowed; infinity and emptiness are not.

    `sizes` has the number of rows of each signal that a network expects, with 0 for any number.
    One matrix per step may also hold all signals, one above the other.
    """
    if is_sequence(data):
        series = cell_series(data, name, len(sizes or ()))
        if not series.columns:
            raise ValueError(
                f"{name} is empty: it needs at least one time step with values. A series for "
                "preparets must be longer than the network's delays."
            )
        for signal in series.signals:
            as_matrix(signal, name)
    else:
        matrix = as_matrix(data, name, sum(sizes) if sizes and all(sizes) else None)
        series = Series([matrix], 1, matrix.shape[1])
    return series if sizes is None else _with_sizes(series, name, sizes)


def _with_sizes(series: Series, name: str, sizes: Sequence[int]) -> Series:
    given = series.sizes
    if len(given) == len(sizes) and all(n in (0, m) for n, m in zip(sizes, given, strict=True)):
        return series
    if given == [sum(sizes)] and all(sizes):
        return series._replace(signals=split_rows(series.signals[0], sizes))
    if len(given) == len(sizes):
        raise ValueError(
            f"The entries of {name} have {' and '.join(map(str, given))} "
            f"row{'s' * (list(given) != [1])}, but the network expects "
            f"{' and '.join(str(size or 'any number') for size in sizes)}. Each entry has one row "
            "per element and one column per sequence."
        )
    advice = "For a network with feedback, preparets makes this cell"
    if series.steps == 1 < len(given) and len(sizes) == 1:
        advice = f"If its rows are the time steps, pass {name}.T"
    raise ValueError(
        f"{name} holds {counted(len(given), 'signal')}, but the network expects {len(sizes)}. Give "
        f"a cell with one row per signal and one column per time step. {advice}."
    )
