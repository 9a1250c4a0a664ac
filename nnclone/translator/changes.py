"""What is known of a variable after a write into a part of it."""

from nnclone.translator import indexing
from nnclone.translator.code import Code
from nnclone.translator.facts import (
    CELL,
    EMPTY,
    MASK,
    MATRIX,
    MISSING,
    NETWORK,
    PLAIN,
    REAL,
    RECORDS,
    SERIES,
    STRUCT,
    UNDEFINED,
    UNKNOWN,
    Fact,
    joined,
)
from nnclone.translator.linear import ONE
from nnclone.translator.syntax import Field, Index, field_name, has_braces

Steps = list[Index | Field]
Path = list[Code | list[Code]]  # for each step, the field's name or the subscripts
_NO_FIELDS = Fact(STRUCT, lists_all_fields=True)


def after_change(old: Fact, steps: Steps, path: Path, value: Fact | None) -> Fact:
    """Return the fact after ``variable<steps> = value``. A value of None deletes."""
    if not steps:
        return value or UNKNOWN
    part = path[0]
    if isinstance(part, Code):
        return _with_field(old, steps, path, value)
    if has_braces(steps[0]):
        return _with_entry(old, part, value if len(steps) == 1 else None)
    if len(steps) > 1:
        if not (old.only(STRUCT | RECORDS | UNDEFINED) and isinstance(steps[1], Field)):
            return UNKNOWN
        element = old if old == MISSING else old.but(kinds=STRUCT | old.kinds & UNDEFINED)
        if old.may_be(RECORDS | STRUCT):  # the element may be new, with [] in each field
            element = element.but(fields=tuple((n, joined(x, EMPTY)) for n, x in element.fields))
        return _with_element(old, _with_field(element, steps[1:], path[1:], value))
    if value is None:
        return _after_deletion(old, part)
    if old.only(STRUCT | RECORDS | UNDEFINED) and value.only(STRUCT | RECORDS):
        return _with_element(old, value)
    return indexing.after_write(old, part, value)


def _with_field(old: Fact, steps: Steps, path: Path, value: Fact | None) -> Fact:
    if old.only(NETWORK):
        return old
    if not old.only(STRUCT | UNDEFINED | PLAIN):
        return UNKNOWN
    if not (name := field_name(steps[0])):
        return Fact(STRUCT)
    known = _NO_FIELDS if old == MISSING else old
    fields = dict(known.fields)
    if old.may_be(UNDEFINED | PLAIN):  # the struct may be new: [] becomes one, other numbers raise
        fields = {key: joined(fact, MISSING) for key, fact in fields.items()}
    inner = fields.get(name, MISSING if known.lists_all_fields else UNKNOWN)
    fields[name] = after_change(inner, steps[1:], path[1:], value)
    return Fact(STRUCT, fields=tuple(fields.items()), lists_all_fields=known.lists_all_fields)


def _with_element(old: Fact, element: Fact) -> Fact:
    """Each field of a struct array holds what it held, or what the element brings, or []."""
    known = _NO_FIELDS if old == MISSING else old
    before, absent = dict(known.fields), EMPTY if known.lists_all_fields else UNKNOWN
    fields = tuple(
        (name, joined(joined(fact, EMPTY), before.get(name, absent)))
        for name, fact in element.fields
    )
    is_complete = known.lists_all_fields and element.lists_all_fields
    return Fact(RECORDS, fields=fields, lists_all_fields=is_complete)


def _with_entry(old: Fact, subscripts: list[Code], value: Fact | None) -> Fact:
    if not old.only(CELL | SERIES | UNDEFINED | REAL):
        return UNKNOWN  # it may be a table
    is_series = old.only(SERIES | UNDEFINED) and value is not None and value.only(REAL)
    cell = Fact(SERIES if is_series else CELL)
    stays = indexing.cell_key(old, subscripts, is_write=True)
    return cell.but(rows=old.rows, columns=old.columns) if stays else cell


def _after_deletion(old: Fact, subscripts: list[Code]) -> Fact:
    if old.only(PLAIN) and len(subscripts) <= 2:
        kinds = (MATRIX if old.may_be(REAL) else 0) | (0 if old.only(REAL) else MASK)
        is_row = old.rows == ONE and len(subscripts) == 1 and subscripts[0].fact.only(PLAIN)
        return Fact(kinds, ONE if is_row else None, None, old.low, old.high, old.whole)
    return Fact(old.kinds) if old.only(CELL | SERIES) else UNKNOWN
