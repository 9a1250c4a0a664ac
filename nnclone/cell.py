"""MATLAB's cell array: a list that knows its two dimensions."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from nnclone.errors import counted


class Cell(list[Any]):
    """A cell array. Positions count from 0.

    A cell with one row or one column is a flat list of its entries, so ``X[k]`` and ``X[:80]``
    work. Any other cell is a list of its rows. Every cell also takes ``X[i, k]`` and ``X[:, :80]``.

    Parameters
    ----------
    entries : iterable
        The entries, column by column.
    shape : (rows, columns), optional
        One row, unless it is given.

    Examples
    --------
    >>> c = Cell(['a', 'b', 'c', 'd'], (2, 2))
    >>> c[0, 1], c[1], c[:, 0].shape
    ('c', ['b', 'd'], (2, 1))
    """

    def __init__(self, entries: Iterable[Any] = (), shape: Sequence[int] | None = None) -> None:
        flat = list(entries)
        rows, columns = (1, len(flat)) if shape is None else shape
        if rows * columns != len(flat):
            raise ValueError(
                f"A {rows}x{columns} cell has {counted(rows * columns, 'entry', 'entries')}, but "
                f"got {len(flat)}."
            )
        self._first_shape = (rows, columns)
        super().__init__([flat[i::rows] for i in range(rows)] if self._is_nested else flat)

    @staticmethod
    def from_rows(rows: Iterable[Iterable[Any]]) -> "Cell":
        """Return the cell with these rows, as MATLAB's ``{a, b; c, d}``."""
        table = [list(row) for row in rows]
        lengths = {len(row) for row in table}
        if len(lengths) > 1:
            raise ValueError(f"The rows of a cell must be equally long, but got {sorted(lengths)}.")
        entries = [entry for column in zip(*table, strict=True) for entry in column]
        return Cell(entries, (len(table), max(lengths, default=0)))

    @property
    def _is_nested(self) -> bool:
        return min(self._first_shape) > 1

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns. They follow ``append`` and the other list methods."""
        rows, columns = self._first_shape
        if self._is_nested:
            return len(self), len(self[0]) if self else columns
        if len(self) == rows * columns:
            return rows, columns
        return (len(self), 1) if rows > 1 and columns == 1 else (1, len(self))

    @property
    def T(self) -> "Cell":
        return Cell([entry for row in self.rows() for entry in row], self.shape[::-1])

    def rows(self) -> list[list[Any]]:
        """Return the entries as a new list of rows, whatever the shape is."""
        entries, count = self.by_columns(), self.shape[0]
        return [entries[i::count] for i in range(count)]

    def by_columns(self) -> list[Any]:
        """Return the entries as a new flat list, in the order of MATLAB's ``c(:)``."""
        if self._is_nested:
            return [entry for column in zip(*self, strict=True) for entry in column]
        return list(self)

    def copy(self) -> "Cell":
        """Return an independent copy, as MATLAB's ``a = b`` does."""
        return copy.deepcopy(self)

    def __reduce__(self) -> Any:
        if self._is_nested and len(self) < 2:  # a slice of rows stays a list of rows
            return Cell, (), vars(self), iter(self)
        return Cell, (self.by_columns(), self.shape)

    def _as_pair(self, key: Any) -> tuple[Any, Any]:
        """Return a key as a row key and a column key. A single key runs along the list."""
        if type(key) is not tuple:
            return (slice(None), key) if self.shape[0] == 1 else (key, slice(None))
        if len(key) != 2:
            raise IndexError(f"A cell has two dimensions, but got {len(key)} indexes.")
        return key

    def _chosen(self, key: Any, axis: int) -> Sequence[int]:
        """Return the rows or the columns that a position, a slice, a list or a mask picks."""
        everything = range(self.shape[axis])
        try:
            if isinstance(key, slice):
                return everything[key]
            if _is_position(key):
                return [everything[key]]
            return list(np.arange(len(everything))[np.ravel(key)]) if np.size(key) else []
        except IndexError:
            size = "x".join(map(str, self.shape))
            raise IndexError(f"The index {key!r} does not fit a {size} cell.") from None

    def _holder(self, row: int, column: int) -> tuple[list[Any], int]:
        """Return the list that holds an entry, and the entry's position in that list."""
        return (self[row], column) if self._is_nested else (self, row + column)

    def _entry(self, row: int, column: int) -> Any:
        holder, position = self._holder(row, column)
        return holder[position]

    def _part(self, rows: Sequence[int], columns: Sequence[int]) -> "Cell":
        entries = [self._entry(row, column) for column in columns for row in rows]
        return Cell(entries, (len(rows), len(columns)))

    def __getitem__(self, key: Any) -> Any:
        if _is_position(key):
            return super().__getitem__(key)
        if self._is_nested and type(key) is not tuple:
            # Part of a list of rows is again a list of rows, even when it has only one.
            part = self._part([], range(self.shape[1]))
            part._first_shape = self._first_shape
            part.extend(self[row] for row in self._chosen(key, 0))
            return part
        return self._select(*self._as_pair(key))

    def _select(self, row_key: Any, column_key: Any) -> Any:
        rows, columns = self._chosen(row_key, 0), self._chosen(column_key, 1)
        if _is_position(row_key) and _is_position(column_key):
            return self._entry(rows[0], columns[0])
        return self._part(rows, columns)

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(key, slice) or _is_position(key):
            super().__setitem__(key, value)
            return
        row_key, column_key = self._as_pair(key)
        rows, columns = self._chosen(row_key, 0), self._chosen(column_key, 1)
        if _is_position(row_key) and _is_position(column_key):
            values = [value]
        else:
            values = value.by_columns() if isinstance(value, Cell) else list(value)
        places = [(row, column) for column in columns for row in rows]
        if len(values) != len(places):
            raise ValueError(
                f"The index picks {counted(len(places), 'entry', 'entries')}, but got "
                f"{counted(len(values), 'value')}."
            )
        for place, entry in zip(places, values, strict=True):
            holder, position = self._holder(*place)
            holder[position] = entry

    def __add__(self, other: Any) -> Any:
        """Join two lists. A cell with one row or column keeps its direction."""
        if self._is_nested or not isinstance(other, list):
            return list(self) + other
        joined = Cell(self, self.shape)
        joined.extend(other)
        return joined

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, Cell):
            raise TypeError("Cells cannot be subtracted with -. Use gsubtract(a, b).")
        return NotImplemented


def _is_position(key: Any) -> bool:
    return isinstance(key, int | np.integer)


class PackedCell(Cell):
    """A time series that keeps each row in one array, so that it costs no more than its matrix.

    Reading gives views of those arrays. Any other use first turns it into an ordinary `Cell`.

    Parameters
    ----------
    signals : list of (elements, steps, sequences) arrays
        Entry ``[i, k]`` is ``signals[i][:, k]``.
    steps : int
    """

    def __init__(self, signals: Sequence[NDArray[Any]], steps: int) -> None:
        self.signals = list(signals)
        self._first_shape = (len(signals), steps)

    @property
    def shape(self) -> tuple[int, int]:
        return self._first_shape

    def by_columns(self) -> list[Any]:
        steps_first = [signal.swapaxes(0, 1) for signal in self.signals]
        return [entry for step in zip(*steps_first, strict=True) for entry in step]

    def _unpack(self) -> None:
        entries, shape = self.by_columns(), self.shape
        del self.signals
        self.__class__ = Cell  # type: ignore[assignment]
        Cell.__init__(self, entries, shape)

    def _entry(self, row: int, column: int) -> Any:
        return self.signals[row][:, column]

    def _select(self, row_key: Any, column_key: Any) -> Any:
        if not isinstance(column_key, slice):
            return super()._select(row_key, column_key)
        signals = [self.signals[row][:, column_key] for row in self._chosen(row_key, 0)]
        return PackedCell(signals, len(self._chosen(column_key, 1)))

    def __getitem__(self, key: SupportsIndex | Any) -> Any:
        if type(key) is tuple:
            return self._select(*self._as_pair(key))
        if len(self.signals) == 1:
            return self._select(0, key)
        self._unpack()  # a row is a list that the user may write into
        return self[key]

    def __len__(self) -> int:
        rows, steps = self.shape
        return rows if self._is_nested else rows * steps

    def __iter__(self) -> Iterator[Any]:
        if self._is_nested:
            self._unpack()
            return iter(self)
        return iter(self.by_columns())

    def __radd__(self, other: Any) -> Any:
        return other + list(self)

    def __reduce__(self) -> Any:
        return PackedCell, (self.signals, self.shape[1])


def _after_unpacking(name: str) -> Callable[..., Any]:
    def method(*operands: Any, **options: Any) -> Any:
        for operand in operands:
            if isinstance(operand, PackedCell):
                operand._unpack()
        return getattr(Cell, name)(*operands, **options)

    return method


# Python's list methods go straight to the list's storage, which is empty in a packed cell.
for _name in (
    *("append", "clear", "count", "extend", "index", "insert", "pop", "remove", "reverse", "sort"),
    *("__setitem__", "__delitem__", "__iadd__", "__mul__", "__rmul__", "__imul__"),
    *("__contains__", "__eq__", "__ne__", "__repr__", "__reversed__"),
):
    setattr(PackedCell, _name, _after_unpacking(_name))
