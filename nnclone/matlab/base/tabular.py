"""Tables, and missing values."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.files.tables import table as tables
from nnclone.files.tables.table import Table
from nnclone.matlab.base import ordering
from nnclone.matlab.base.arguments import (
    along,
    choice,
    copied,
    described,
    detached,
    flat,
    named_options,
    results,
    silently,
    to_floats,
    to_positions,
    to_scalar,
    to_whole,
    to_wholes,
    unsupported,
)
from nnclone.matlab.base.cells import cat, entries_of, num2cell
from nnclone.matlab.base.curves import interp1
from nnclone.matlab.base.texts import text_array
from nnclone.matlab.values import STRINGS, AnyArray, class_of, like, shape_of, to_array, to_value

__all__ = [
    "addvars", "array2table", "cell2table", "fillmissing", "head", "ismissing", "removevars",
    "rmmissing", "sortrows", "struct2table", "table", "table2array", "table2cell", "tail",
]  # fmt: skip


def _table(
    function: str, variables: Sequence[Any], names: list[str], pairs: Sequence[Any]
) -> Table:
    given, row_names = named_options(function, pairs, VariableNames=None, RowNames=None).values()
    names = names if given is None else list(text_array(given).flat)
    if len(set(names)) != len(variables) or len(names) != len(variables):
        raise ValueError(f"{function} needs {len(variables)} different VariableNames.")
    if any(class_of(variable) == "char" for variable in variables):
        raise unsupported("A char array as a table's variable (use a cell or a string)")
    result = Table(
        {
            n: v if isinstance(v, Cell) else to_array(v)
            for n, v in zip(names, variables, strict=True)
        }
    )
    if row_names is not None:
        result.Properties.RowNames = Cell(text_array(row_names).flat, (len(result), 1))
    return result


def _checked(x: Any) -> Table:
    if not isinstance(x, Table):
        raise TypeError(f"A table is needed here, but got {described(x)}.")
    return x


def _numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{number}" for number in range(1, count + 1)]


def table(*arguments: Any, names: Sequence[str | None] = ()) -> Table:
    """Return a table of these variables. The options are 'VariableNames' and 'RowNames'.

    MATLAB names each variable as the caller does. Here `names` gives those, with None for Var1...
    """
    if arguments and type(arguments[0]) is str and arguments[0].lower() == "size":
        return _blank_table(arguments)
    count = next((k for k, a in enumerate(arguments) if type(a) is str), len(arguments))
    known = [*names[:count], *[None] * (count - len(names))]
    defaults = [name or other for name, other in zip(known, _numbered("Var", count), strict=True)]
    return _table("table", arguments[:count], defaults, arguments[count:])


def _blank_table(pairs: Sequence[Any]) -> Table:
    options = named_options("table", pairs, Size=None, VariableTypes=None, VariableNames=None)
    rows, count = to_wholes(options["Size"], "The size", least=0)
    blanks = {"double": np.zeros((rows, 1)), "logical": np.zeros((rows, 1), bool)}
    blanks["string"] = np.full((rows, 1), "", STRINGS)
    kinds = [choice("table", kind, *blanks) for kind in text_array(options["VariableTypes"]).flat]
    variables, names = [blanks[kind].copy() for kind in kinds], options["VariableNames"]
    return _table("table", variables, _numbered("Var", count), ("VariableNames", names))


def struct2table(x: Any) -> Table:
    """Return a table with a variable for each field: of columns, or of a struct array's entries."""
    if class_of(x) != "struct" or not (records := list(flat(to_array(x)))):
        raise TypeError(f"struct2table needs a struct, but got {described(x)}.")
    names = list(records[0])
    if len(records) == 1 and any(shape_of(records[0][name])[0] > 1 for name in names):
        return _table("struct2table", [copied(records[0][name]) for name in names], names, ())
    rows = Cell.from_rows([record[name] for name in names] for record in records)
    return cell2table(rows, "VariableNames", Cell(names))


def _column_names(names: Sequence[str | None], count: int) -> list[str]:
    stem = names[0] if names else None
    return [stem] if stem and count == 1 else _numbered(stem or "Var", count)


def array2table(x: Any, *pairs: Any, names: Sequence[str | None] = ()) -> Table:
    """Return a table with a variable for each column, with the options and `names` of `table`."""
    columns = [like(x, column[:, None]) for column in to_array(x).T]
    return _table("array2table", columns, _column_names(names, len(columns)), pairs)


def cell2table(x: Any, *pairs: Any, names: Sequence[str | None] = ()) -> Table:
    """Return a table with a variable for each column of a cell. Single numbers are joined."""
    columns = []
    for entries in entries_of(x, "cell2table").T:
        kinds = {(class_of(entry), shape_of(entry)) for entry in entries}
        joins = len(kinds) == 1 and all(n not in ("char", "cell") and s[0] == 1 for n, s in kinds)
        columns.append(cat(1, *entries) if joins else Cell(entries, (len(entries), 1)))
    return _table("cell2table", columns, _column_names(names, len(columns)), pairs)


def table2array(x: Table) -> Any:
    """Return a table's variables side by side."""
    return tables.table2array(x)


def table2cell(x: Table) -> Cell:
    """Return a cell with an entry for each row and variable."""
    columns = [
        v if isinstance(v := x[name], Cell) and v.shape[1] == 1 else num2cell(v, 2)
        for name in _checked(x)
    ]
    return Cell([to_value(entry) for column in columns for entry in column], x.shape)


def join_tables(parts: Sequence[Table], axis: int) -> Table:
    """Return tables one above the other for axis 0, or side by side for axis 1."""
    if any(part.Properties.RowNames for part in parts):
        raise unsupported("Joining tables that have row names")
    filled = [part for part in parts if part.shape != (0, 0)]
    names = [name for part in filled[: None if axis else 1] for name in part]
    if axis:
        return _table("A table", [part[name] for part in filled for name in part], names, ())
    if any(set(part) != set(names) for part in filled):
        raise ValueError("Tables one above the other must have the same variable names.")
    return _table(
        "A table", [cat(1, *(part[name] for part in filled)) for name in names], names, ()
    )


def put_rows(old: Table | None, rows: Sequence[int], new: Table) -> Table:
    """Return MATLAB's ``old(rows, :) = new``, with rows from 0. The table grows as needed."""
    from nnclone.matlab.language import ALL, put

    is_first = old is None or shape_of(old) == (0, 0)
    start = new[:0, :] if old is None or is_first else old.copy()
    if start.shape[1] != new.shape[1] or start.Properties.RowNames:
        raise ValueError("New rows need a table with as many variables, and without row names.")
    pairs, places = zip(start, new, strict=True), np.array([rows]) + 1.0
    variables = [put(start[name], places, ALL, to=new[other]) for name, other in pairs]
    return _table("A table", variables, list(start), ())


def _rows(x: Any, rows: Any) -> Any:
    return x[rows, :] if isinstance(x, Table) else detached(x, to_array(x)[rows])


def head(x: Any, count: Any = 8) -> Any:
    """Return the first rows."""
    return _rows(x, slice(to_whole(count, "The number of rows", least=0)))


def tail(x: Any, count: Any = 8) -> Any:
    """Return the last rows."""
    return _rows(
        x, slice(max(shape_of(x)[0] - to_whole(count, "The number of rows", least=0), 0), None)
    )


def _variable_names(x: Table, chosen: Any) -> list[str]:
    if class_of(chosen) in ("char", "cell", "string"):
        return list(text_array(chosen).flat)
    return [list(x)[k] for k in to_positions(chosen, x.shape[1], "The variables").flat]


def removevars(x: Table, unwanted: Any) -> Table:
    """Return a table without the variables of these names or numbers."""
    rest = _checked(x).copy()
    for name in _variable_names(x, unwanted):
        del rest[name]
    return rest


def sortrows(x: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the sorted rows of a matrix, a cell or a table, and their old positions.

    The options are the columns or variables to sort by, and 'ascend' or 'descend'. A negative
    column descends.
    """
    if not isinstance(x, Table):
        return ordering.sorted_rows(x, options, nargout)
    keys = [ordering.sort_keys(x[name]) for name in x]
    if any(key.shape[1] != 1 for key in keys):
        raise unsupported("sortrows of a table whose variable has several columns")
    if options and class_of(options[0]) != "double":
        options = (
            [list(x).index(name) + 1 for name in _variable_names(x, options[0])],
            *options[1:],
        )
    _, order = ordering.sorted_rows(np.hstack(keys), options, 2)
    return results(nargout, x[flat(to_array(order)).astype(np.intp) - 1, :], order)


def _missing(x: Any) -> AnyArray:
    if isinstance(x, Table):
        return np.column_stack([_missing(x[name]).any(axis=1) for name in x])
    array = to_array(x)
    if class_of(x) == "cell":
        return np.asarray(text_array(x) == "")
    if class_of(x) == "categorical":
        return np.reshape([element.name is None for element in array.flat], array.shape)
    if array.dtype.kind in "OU":
        raise unsupported(f"Finding missing values in {described(x)}")
    return np.asarray(array != array)


def ismissing(x: Any) -> Any:
    """Tell for each element whether it is NaN, empty text in a cell, or an undefined category."""
    return to_value(_missing(x))


def rmmissing(x: Any, dim: Any = None, *, nargout: int = 1) -> Any:
    """Return `x` without the rows that have a missing value, and the mask of those rows."""
    if isinstance(x, Table) and dim is None:
        is_dropped = _missing(x).any(axis=1, keepdims=True)
        return results(nargout, x[~is_dropped, :], is_dropped)
    array, axis = along(to_array(x), dim)
    if array.ndim != 2:
        raise ValueError(f"rmmissing needs a matrix or a table, but got {described(x)}.")
    is_dropped = _missing(x).any(axis=1 - axis, keepdims=True)
    return results(nargout, like(x, array.compress(~is_dropped.ravel(), axis)), is_dropped)


@silently
def fillmissing(x: Any, method: Any, value: Any = None) -> Any:
    """Replace NaN down each column: by a 'constant' value, 'linear', 'previous', 'next'..."""
    array, axis = along(to_floats(x))
    how = choice(
        "fillmissing",
        method,
        "constant",
        "linear",
        "previous",
        "next",
        "nearest",
        "spline",
        "pchip",
    )
    if how == "constant":
        return to_value(np.where(np.isnan(array), to_scalar(value, "The constant"), array))
    if value is not None:
        raise unsupported("A third argument of fillmissing after this method")

    def filled(column: AnyArray) -> Any:
        places, known = np.arange(len(column)), ~np.isnan(column)
        if known.sum() < 2:
            if known.any() and how in ("previous", "next", "nearest") and len(column) > 1:
                raise unsupported("fillmissing from a single known value")
            return column
        guesses = flat(to_array(interp1(places[known], column[known], places, how, "extrap")))
        return np.where(known, column, guesses)

    return to_value(np.apply_along_axis(filled, axis, array))


def addvars(x: Table, *arguments: Any, names: Sequence[str | None] = ()) -> Table:
    """Return a table with more variables at its end. The option is 'NewVariableNames'."""
    count = next((k for k, a in enumerate(arguments) if type(a) is str), len(arguments))
    [given] = named_options("addvars", arguments[count:], NewVariableNames=None).values()
    if given is None and not all(names[1 : count + 1] or [None]):
        raise unsupported("addvars of a value without a name (give 'NewVariableNames')")
    added = table(*arguments[:count], "VariableNames", given, names=names[1:])
    return join_tables([_checked(x), added], 1)
