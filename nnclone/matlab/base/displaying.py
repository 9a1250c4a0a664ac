"""What MATLAB prints for a value: `display` after a line without a semicolon, and `disp`."""

import sys
from typing import Any

import numpy as np

from nnclone.files.tables.table import Table
from nnclone.matlab.base.formatting import formatted
from nnclone.matlab.base.number_layout import in_chunks, number_lines, number_text
from nnclone.matlab.base.session import session
from nnclone.matlab.values import (
    INTEGER_CLASSES,
    AnyArray,
    char_rows,
    class_of,
    shape_of,
    to_array,
    to_value,
)

__all__ = [
    "celldisp", "disp", "display",
]  # fmt: skip

_NUMERIC = ("double", "single", *INTEGER_CLASSES)
_NUMBERS = (*_NUMERIC, "logical")
_ARRAYS = (*_NUMBERS, "char", "string", "categorical", "cell")
_TIMES = "\N{MULTIPLICATION SIGN}"
_MOST_INLINE = 10  # a longer row in a struct or a cell shows only its size


def _size(value: Any) -> str:
    return _TIMES.join(map(str, shape_of(value)))


def _summary(value: Any) -> str:
    return f"{_size(value)} {class_of(value)}"


def _inline(value: Any) -> str | None:
    """Return a short value in one line, as it stands in a struct or a cell, or else None."""
    name, shape = class_of(value), shape_of(value)
    if name == "function_handle":
        title = getattr(value, "__name__", "")
        return f"@{title}" if title.isidentifier() else "@(...)"
    if name not in _ARRAYS or name == "cell" or len(shape) > 2 or shape[0] != 1 or not shape[1]:
        return None
    if name == "char":
        return f"'{to_value(value)}'"
    if shape[1] > _MOST_INLINE:
        return None
    row = to_array(value)
    if name in _NUMBERS:
        texts = [number_text(row[:, [k]]) for k in range(row.size)]
    else:
        texts = [f'"{entry}"' if name == "string" else str(entry) for entry in row.flat]
    return texts[0] if row.size == 1 else f"[{(' ' if name in _NUMBERS else '    ').join(texts)}]"


def _in_braces(value: Any, width: int = 0) -> str:
    text = _inline(value) or _summary(value)
    if class_of(value) in _NUMBERS and _inline(value):
        return "{[" + text.strip("[]").rjust(max(width - 4, 0)) + "]}"
    return "{" + text.ljust(max(width - 2, 0)) + "}"


def _field(value: Any) -> str:
    name, shape = class_of(value), shape_of(value)
    if shape == (0, 0) and name in ("double", "char", "cell"):
        return {"double": "[]", "char": "''", "cell": "{}"}[name]
    if name != "cell":
        return _inline(value) or f"[{_summary(value)}]"
    if shape[0] != 1 or not 0 < shape[1] <= _MOST_INLINE:
        return f"{{{_summary(value)}}}"
    entries = list(to_array(value).flat)
    texts = [_inline(entry) or _summary(entry) for entry in entries]
    return "{" + "  ".join(t if t[0] in "'\"[@" else f"[{t}]" for t in texts) + "}"


def _column(entries: AnyArray, name: str) -> list[str]:
    """Return the texts of one column of a cell, string or categorical array, equally wide."""
    if name == "cell":
        width = max(len(_in_braces(entry)) for entry in entries)
        return [_in_braces(entry, width) for entry in entries]
    texts = [f'"{entry}"' if name == "string" else str(entry) for entry in entries]
    return [text.ljust(max(map(len, texts))) for text in texts]


def _page_lines(page: AnyArray, array: AnyArray, name: str, quoted: bool) -> list[str]:
    if name in _NUMBERS:
        return number_lines(page, array)
    if name == "char":
        return [f"    '{row}'" if quoted else row for row in char_rows(page)]
    before, after = ("     ", " ") if name == "categorical" else ("    ", "")
    rows = zip(*(_column(column, name) for column in page.T), strict=True)
    return in_chunks([[before + text + after for text in row] for row in rows])


def _array_lines(value: Any, variable: str | None) -> list[str]:
    """Return the lines of an array. With more than two dimensions, each page has a heading."""
    array, name, quoted = to_array(value), class_of(value), variable is not None
    if array.ndim == 2:
        return _page_lines(array, array, name, quoted)
    lines = []
    for backwards in np.ndindex(array.shape[:1:-1]):
        index = backwards[::-1]
        heading = f"{variable or ''}(:,:,{','.join(str(k + 1) for k in index)}) ="
        lines += ["", heading, "", *_page_lines(array[:, :, *index], array, name, quoted), ""]
    return lines[:-1]


def _table_column(variable: Any) -> list[str]:
    array, name = to_array(variable), class_of(variable)
    columns = []
    for entries in array.T:
        if name not in _NUMBERS:
            columns.append(_column(entries, name))
            continue
        field = "%.15g" if session().number_format.startswith("long") else "%.5g"
        texts = [
            str(n).lower()
            if name == "logical"
            else formatted("%d" if abs(n) < 1e9 and n == int(n) else field, [n])
            for n in entries.tolist()
        ]
        width = max(map(len, texts))
        columns.append([t.ljust(width) if name == "logical" else t.rjust(width) for t in texts])
    return ["    ".join(row) for row in zip(*columns, strict=True)]


def _table_lines(table: Table) -> list[str]:
    columns = []
    if names := table.Properties.RowNames:
        columns.append([text.ljust(max(map(len, names))) for text in ("", "", "", *names)])
    for name in table:
        texts = _table_column(table[name])
        width = max(len(name), len(texts[0]))
        columns.append([f"{text:^{width}}" for text in (name, "_" * width, "", *texts)])
    rows = ["    " + "    ".join(row) for row in zip(*columns, strict=True)]
    return [row if row.strip() else "" for row in rows]


def _struct_lines(value: Any) -> list[str]:
    structs = to_array(value)
    if structs.size != 1:
        names = structs.flat[0] if structs.size else []
        return [f"  {_size(value)} struct array with fields:", "", *(f"    {n}" for n in names)]
    fields = vars(structs.item())
    width = max(map(len, fields), default=0) + 4
    return [f"{name:>{width}}: {_field(entry)}" for name, entry in fields.items()]


def _lines(value: Any, variable: str | None) -> list[str]:
    name = class_of(value)
    if name == "struct":
        return _struct_lines(value)
    if 0 in shape_of(value):
        return []
    if name == "table":
        return _table_lines(value)
    if name in _ARRAYS:
        return _array_lines(value, variable)
    return [f"    {_inline(value)}"] if name == "function_handle" else str(value).splitlines()


def _heading(value: Any) -> str | None:
    """Return the line that names the size and the class, where MATLAB prints one."""
    name, shape = class_of(value), shape_of(value)
    kind = "array"
    if name in _NUMERIC and len(shape) == 2:
        kind = "row vector" if shape[0] == 1 else "column vector" if shape[1] == 1 else "matrix"
    if name == "double" and shape == (0, 0):
        return "   []"
    if 0 in shape:
        return f"{_size(value)} empty {name}" + ("" if name == "table" else f" {kind}")
    if name == "struct":
        has_fields = len(to_array(value).flat[0]) > 0
        return (
            None
            if shape != (1, 1)
            else "struct with fields:"
            if has_fields
            else "struct with no fields."
        )
    if name in ("table", "function_handle"):
        return _summary(value) if name == "table" else "function_handle with value:"
    if name not in _ARRAYS or name == "double" or isinstance(to_value(value), str):
        return None
    return name if shape == (1, 1) and name != "cell" else f"{_summary(value)} {kind}"


def _write(lines: list[str]) -> None:
    kept = [line for line in lines if line] if session().is_compact else lines
    sys.stdout.write("".join(f"{line}\n" for line in kept))


def _is_handle(value: Any) -> bool:
    first = value.flat[0] if isinstance(value, np.ndarray) and value.size else value
    return hasattr(type(first), "is_handle")


def display(value: Any, name: Any = None) -> None:
    """Print a value under its name, as MATLAB does after a line without a semicolon.

    Examples
    --------
    >>> from nnclone.matlab.base import display
    >>> display(np.array([[1500.5, 2]]), 'x')
    x =
    <BLANKLINE>
       1.0e+03 *
    <BLANKLINE>
        1.5005    0.0020
    <BLANKLINE>
    """
    if value is None or (name == "ans" and _is_handle(value)):
        return
    heading = _heading(value)
    if name is None and (heading is None or heading == "   []"):
        _write([f"  {heading}"]) if heading else disp(value)
        return
    body = [] if 0 in shape_of(value) else _lines(value, name or "")
    lines = [*(["", f"  {heading}"] if heading else []), *([""] if body and body[0] else []), *body]
    is_plain = class_of(value) in (*_NUMBERS, "char", "cell", "table", "function_handle")
    is_paged = not heading and len(shape_of(value)) > 2
    title = [] if name is None or is_paged else ["", f"{name} =" + ("" if is_plain else " ")]
    _write([*title, *lines, ""] if title or is_paged else [*lines[1:], ""])


def disp(value: Any) -> None:
    """Print a value without its name."""
    if isinstance(value := to_value(value), str):
        sys.stdout.write(f"{value}\n" if shape_of(value) != (0, 0) else "")
        return
    lines, shape, name = _lines(value, None), shape_of(value), class_of(value)
    ends_with_gap = (name in _ARRAYS and name != "char" and shape != (1, 1)) or name in (
        "struct",
        "table",
    )
    _write([*lines, ""] if lines and ends_with_gap else lines)


def celldisp(cell: Any, name: str = "ans") -> None:
    """Display each entry of a cell under its index."""
    entries = to_array(cell)
    for column, row in np.ndindex(entries.shape[::-1]):
        place = f"{row + column + 1}" if 1 in entries.shape else f"{row + 1},{column + 1}"
        display(entries[row, column], f"{name}{{{place}}}")
