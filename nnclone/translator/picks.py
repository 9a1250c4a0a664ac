"""Single subscripts, as NumPy has them.

NumPy differs in three ways that raise no error. An index below 0 counts from the end, so a
subscript must be proven to be at least 1. A slice stops at the edge, so its end must be proven to
lie inside; otherwise it becomes a ``range``, which NumPy checks. And nothing grows, so a write must
be proven to lie inside.
"""

import math
from typing import NamedTuple

from nnclone.translator.code import COLON, NP, Code, as_int, shifted
from nnclone.translator.facts import (
    MASK,
    MATRIX,
    Fact,
)
from nnclone.translator.linear import ONE, Linear, at_most, difference, same


class Pick(NamedTuple):
    """One subscript as NumPy has it."""

    form: str  # 'one', 'slice' or 'list'
    text: str
    size: Linear | None
    is_inside: bool


ONLY = Pick("one", "0", ONE, True)


def _from_end(code: Code, extent: Linear | None) -> int | None:
    """Return 0 for ``end`` and -1 for ``end - 1``. A number that the script spells out stays."""
    offset = difference(code.fact.value, extent)
    return offset if offset is not None and offset <= 0 and code.uses_end else None


def pick_along(subscript: Code, extent: Linear | None) -> Pick | None:
    if subscript is COLON:
        return Pick("slice", ":", extent, True)
    if subscript.limits:
        return _pick_range(subscript, extent)
    fact = subscript.fact
    if index := as_int(subscript):
        is_inside = fact.low >= 1 and at_most(fact.value, extent)
        if (offset := _from_end(subscript, extent)) is not None:
            return Pick("one", str(offset - 1), ONE, is_inside)
        return Pick("one", shifted(index, -1), ONE, is_inside) if fact.low >= 1 else None
    if ONE not in (fact.rows, fact.columns):
        return None
    count = fact.columns if fact.rows == ONE else fact.rows
    flat = subscript.as_1d or subscript.then("[0]" if fact.rows == ONE else "[:, 0]", fact).text
    if fact.only(MASK) and same(count, extent):
        return Pick("list", flat, None, True)
    if fact.only(MATRIX) and fact.whole and fact.low >= 1:
        is_inside = math.isfinite(fact.high) and at_most(Linear(int(fact.high)), extent)
        spelled = [int(entry) - 1 for entry in subscript.entries]
        return Pick(
            "list", str(spelled) if spelled else f"{flat}.astype(int) - 1", count, is_inside
        )
    return None


def _pick_range(subscript: Code, extent: Linear | None) -> Pick | None:
    first, last = as_int(subscript.limits[0]), as_int(subscript.limits[-1])
    step = subscript.limits[1].fact.constant if len(subscript.limits) == 3 else 1
    if not (first and last and step and step % 1 == 0):
        return None
    count = subscript.fact.columns
    if step == -1 and last.fact.constant == 1 and _from_end(first, extent) == 0:
        return Pick("slice", "::-1", extent, True)
    if step < 0 or first.fact.low < 1:
        return None
    start = shifted(first, -1)
    if (offset := _from_end(first, extent)) is not None:
        start = str(offset - 1)
    stride = "" if step == 1 else str(int(step))
    offset = _from_end(last, extent)
    if offset is not None or (last.fact.low >= 0 and at_most(last.fact.value, extent)):
        stop = last.text if offset is None else str(offset or "")
        text = f"{'' if start == '0' else start}:{stop}{':' * bool(stride)}{stride}"
        return Pick("slice", text, count, True)
    limits = [shifted(first, -1), last.text, stride] if stride else [shifted(first, -1), last.text]
    return Pick(
        "list", f"range({', '.join(limits).removeprefix('0, ' * (not stride))})", count, False
    )


def row_and_column(base: Fact, subscripts: list[Code]) -> tuple[Pick, Pick] | None:
    """Return NumPy's row and column. One subscript needs a proven row or column."""
    rows = columns = None
    if len(subscripts) == 2:
        rows, columns = (
            pick_along(subscripts[0], base.rows),
            pick_along(subscripts[1], base.columns),
        )
    elif len(subscripts) == 1 and subscripts[0] is not COLON:
        index = subscripts[0].fact
        # If the array is 1x1, the result has the shape of the index instead.
        if base.rows == ONE and (index.rows == ONE or base.is_never_scalar):
            rows, columns = ONLY, pick_along(subscripts[0], base.columns)
        elif base.columns == ONE and (index.columns == ONE or base.is_never_scalar):
            rows, columns = pick_along(subscripts[0], base.rows), ONLY
        if index.only(MASK) and not base.is_never_scalar:
            return None
    return (rows, columns) if rows and columns else None


def key_text(base: Fact, rows: Pick, columns: Pick) -> str:
    """Return the text between the brackets, for a result that stays 2-D."""
    forms = rows.form, columns.form
    if forms == ("list", "list"):
        return f"{NP}.ix_({rows.text}, {columns.text})"
    if "one" not in forms or forms == ("one", "one"):
        return f"{rows.text}, {columns.text}"
    if rows.form == "one":
        if rows.text == "0" and base.rows == ONE:
            return f":, {columns.text}"
        one_row = f"[{rows.text}]" if columns.form == "slice" else f"None, {rows.text}"
        return f"{one_row}, {columns.text}"
    if columns.text == "0" and base.columns == ONE:
        return f"{rows.text}, :"
    one_column = f"[{columns.text}]" if rows.form == "slice" else f"{columns.text}, None"
    return f"{rows.text}, {one_column}"
