"""MATLAB's table: named variables of equal height."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nnclone.arrays import as_array
from nnclone.cell import Cell
from nnclone.errors import suggestion

_SHOWN_ROWS = 10


@dataclass(slots=True)
class TableProperties:
    """MATLAB's ``T.Properties``. Writing into `VariableNames` renames the variables."""

    VariableNames: list[str] = field(default_factory=Cell)
    VariableDescriptions: list[str] = field(default_factory=Cell)
    RowNames: list[str] = field(default_factory=Cell)


class Table:
    """Named variables of equal height, as `readtable` returns them. Positions count from 0.

    ``T.name`` or ``T['name']`` is a variable: an array of (rows, 1), or a `Cell` of that size if
    it holds text. ``T[rows, variables]`` is a smaller table. Each index is a position, a slice, a
    list or a mask, and variables also go by name. A variable that is called ``shape``, ``copy``
    or ``Properties`` can be reached only as ``T['shape']``.

    Parameters
    ----------
    variables : dict
        Each name with its values. A 1-D array or a list is one column.

    Examples
    --------
    >>> T = Table({'x': [1.5, 2, 4], 'kind': ['a', 'b', 'a']})
    >>> T.x.shape, T.kind[1], T[:2, 'x'].shape
    ((3, 1), 'b', (2, 1))
    """

    __slots__ = ("Properties", "_values")
    Properties: TableProperties
    _values: list[Any]

    def __init__(self, variables: Mapping[str, Any] | None = None) -> None:
        self.Properties, self._values = TableProperties(), []
        for name, values in (variables or {}).items():
            self[name] = values

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of variables."""
        return (self._values[0].shape[0] if self._values else 0, len(self._values))

    def copy(self) -> "Table":
        """Return an independent copy, as MATLAB's ``a = b`` does."""
        return copy.deepcopy(self)

    def __iter__(self) -> Iterator[str]:
        names = self.Properties.VariableNames
        if len(set(names)) != len(names) or len(names) != len(self._values):
            raise ValueError(
                f"VariableNames must be {len(self._values)} different names, but is {list(names)}."
            )
        return iter(list(names))

    def __len__(self) -> int:
        return self.shape[0]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in Table.__slots__:
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __setattr__(self, name: str, value: Any) -> None:
        if name in Table.__slots__:
            object.__setattr__(self, name, value)
        else:
            self[name] = value

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self._values[_position(key, list(self), "variable")]
        rows, columns = self._chosen(key)
        names, old = list(self), self.Properties
        part = Table({names[column]: self._values[column][rows, :] for column in columns})
        if old.VariableDescriptions:
            part.Properties.VariableDescriptions += [old.VariableDescriptions[c] for c in columns]
        if old.RowNames:
            part.Properties.RowNames = Cell([old.RowNames[row] for row in rows], (len(rows), 1))
        return part

    def __setitem__(self, name: str, values: Any) -> None:
        if not isinstance(name, str):
            raise TypeError("Write into one variable at a time, as in T['name'][rows] = values.")
        variable = _as_variable(values)
        if self._values and variable.shape[0] != len(self):
            raise ValueError(
                f"The table has {len(self)} rows, but {name!r} has {variable.shape[0]}."
            )
        if name in self:
            self._values[list(self).index(name)] = variable
            return
        self._values.append(variable)
        self.Properties.VariableNames.append(name)
        if self.Properties.VariableDescriptions:
            self.Properties.VariableDescriptions.append("")

    def __delitem__(self, name: str) -> None:
        column = _position(name, list(self), "variable")
        del self._values[column], self.Properties.VariableNames[column]
        del self.Properties.VariableDescriptions[column : column + 1]

    def _chosen(self, key: Any) -> tuple[list[int], list[int]]:
        if not isinstance(key, tuple) or len(key) != 2:
            raise IndexError("A table takes a name, as in T['x'], or two indexes, as in T[:5, :].")
        rows = _positions(key[0], len(self), self.Properties.RowNames, "row")
        columns = _positions(key[1], self.shape[1], list(self), "variable")
        if len(set(columns)) < len(columns):
            raise IndexError("A table cannot hold the same variable twice.")
        return rows, columns

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.asarray(table2array(self), dtype)

    def __repr__(self) -> str:
        top = self[:_SHOWN_ROWS, :]
        columns = [[name, *map(_shown, variable_rows(top[name]))] for name in top]
        padded = [[text.rjust(max(map(len, column))) for text in column] for column in columns]
        lines = ["  ".join(row) for row in zip(*padded, strict=True)]
        more = ["..."] * (len(self) > _SHOWN_ROWS)
        return "\n".join([f"{len(self)}x{self.shape[1]} table", *lines, *more])


def table2array(table: Table) -> Any:
    """Join the variables of a table, side by side. MATLAB's ``T{r, c}`` is this of ``T[r, c]``.

    Parameters
    ----------
    table : Table

    Returns
    -------
    ndarray (rows, columns)
        Or a `Cell`, if all variables hold text.

    Examples
    --------
    >>> T = Table({'x': [1.5, 2], 'y': [3, 4], 'kind': ['a', 'b']})
    >>> table2array(T[:, ['x', 'y']]).tolist()
    [[1.5, 3.0], [2.0, 4.0]]
    """
    if hasattr(type(table), "to_numpy"):  # `load` gives MATLAB's tables as data frames of pandas
        return as_array(table, "table").copy()
    if not isinstance(table, Table):
        raise TypeError(f"table2array takes a table, but got a {type(table).__name__}.")
    variables = [table[name] for name in table]
    texts = [name for name in table if isinstance(table[name], Cell)]
    if not texts:
        return np.hstack(variables) if variables else np.zeros((0, 0))
    if len(texts) < len(variables):
        raise ValueError(
            f"The variable {texts[0]!r} holds text, so it cannot be joined with numbers. "
            "Choose the variables of numbers first."
        )
    entries = [entry for cell in variables for entry in cell.by_columns()]
    return Cell(entries, (len(table), sum(cell.shape[1] for cell in variables)))


def variable_rows(variable: Any) -> list[list[Any]]:
    """Return the values of a table's variable as a list of rows."""
    return variable.rows() if isinstance(variable, Cell) else list(variable.tolist())


def _as_variable(values: Any) -> Any:
    """Return a copy of `values` with two dimensions: a `Cell` for text, and otherwise an array."""
    if isinstance(values, Cell):
        return Cell(values.by_columns(), values.shape)
    array = np.array(values)
    array = array.reshape(-1, 1) if array.ndim < 2 else array
    is_text = array.dtype == object and all(isinstance(value, str) for value in array.flat)
    if array.dtype.kind in "UM" or (is_text and array.size):  # dates become text
        return Cell.from_rows(array.astype(str).tolist())
    return array.astype(np.float64) if array.dtype == np.int64 else array


def _position(name: str, names: list[str], what: str) -> int:
    if name not in names:
        raise KeyError(f"The table has no {what} {name!r}. {suggestion(name, names)}")
    return names.index(name)


def _positions(key: Any, count: int, names: list[str], what: str) -> list[int]:
    """Return the positions that a position, a name, a slice, a list or a mask picks."""
    if isinstance(key, slice):
        return list(range(count)[key])
    keys = np.ravel(key)
    if keys.dtype.kind in "UT" or not keys.size:
        return [_position(name, names, what) for name in keys.tolist()]
    try:
        return list(np.arange(count)[keys].tolist())
    except IndexError as error:
        raise IndexError(f"The index does not fit a table of {count} {what}s: {error}.") from None


def _shown(row: list[Any]) -> str:
    return " ".join(f"{value:.5g}" if isinstance(value, float) else repr(value) for value in row)
