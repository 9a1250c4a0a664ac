"""MATLAB's subscripts as NumPy's brackets where facts allow it, and as `at` and `put` elsewhere."""

from dataclasses import replace

from nnclone.translator.code import AS_COLUMN, COLON, FOREIGN, Code, call
from nnclone.translator.facts import (
    BOOL,
    CELL,
    COMPLEX,
    DEEP,
    LOGICAL,
    MASK,
    MATRIX,
    NUMBER,
    NUMERIC,
    PLAIN,
    REAL,
    RECORDS,
    SCALAR,
    SERIES,
    STRUCT,
    UNDEFINED,
    UNKNOWN,
    Fact,
    element_count,
    length,
    settled,
)
from nnclone.translator.linear import ONE, ZERO, Linear, at_most, same
from nnclone.translator.picks import ONLY, Pick, key_text, pick_along, row_and_column


def _elements(base: Fact, as_array: bool | None) -> Fact:
    """Return the fact of some elements of `base`: as an array, as a scalar, or as either."""
    double = {True: MATRIX, False: NUMBER, None: NUMBER | MATRIX}[as_array]
    logical = {True: MASK, False: BOOL, None: LOGICAL}[as_array]
    kinds = (double if base.may_be(REAL) else 0) | (logical if base.may_be(LOGICAL) else 0)
    return Fact(kinds | base.kinds & COMPLEX, None, None, base.low, base.high, base.whole)


def read(base: Code, subscripts: list[Code]) -> Code:
    """Return ``base(subscripts)``."""
    fact = base.fact
    if fact.is_array and subscripts == [COLON]:
        count = fact.rows if fact.columns == ONE else fact.columns if fact.rows == ONE else None
        return base.viewed(AS_COLUMN, fact.but(rows=count, columns=ONE))
    picks = row_and_column(fact, subscripts) if fact.is_array or fact.only(CELL | SERIES) else None
    if picks and fact.is_array:
        return _read_plainly(base, *picks)
    if picks and all(pick.form == "slice" or pick is ONLY for pick in picks):
        part = Fact(fact.kinds, picks[0].size, picks[1].size)
        return replace(base.then(f"[{key_text(fact, *picks)}]", part), parts=base.parts)
    code = call("at", base, *subscripts, fact=_read_fact(fact, subscripts))
    if code.fact.only(NUMERIC):
        return code
    return replace(code, parts=base.parts | FOREIGN)


def _read_plainly(base: Code, rows: Pick, columns: Pick) -> Code:
    key, forms = key_text(base.fact, rows, columns), {rows.form, columns.form}
    fact = _elements(base.fact, as_array=forms != {"one"}).but(rows=rows.size, columns=columns.size)
    code = base.then(f"[{key}]", fact)
    if len(forms) == 2 and "one" in forms:
        code = replace(code, as_1d=base.then(f"[{rows.text}, {columns.text}]", fact).text)
    # Slices give a view, and one position in a list of its own gives a copy.
    copies = (f"[{rows.text}], {columns.text}", f"{rows.text}, [{columns.text}]")
    is_view = "slice" in forms and "list" not in forms and key not in copies
    return replace(code, shares=base.shares, parts=base.parts) if is_view else code


def _count(subscript: Code, extent: Linear | None) -> Linear | None:
    fact = subscript.fact
    if subscript is COLON:
        return extent
    if not fact.only(REAL):
        return None
    return fact.columns if fact.rows == ONE else fact.rows if fact.columns == ONE else None


def name_one_element(subscripts: list[Code]) -> bool:
    return bool(subscripts) and all(x.fact.is_scalar and x.fact.only(REAL) for x in subscripts)


def _part_of_deep(subscripts: list[Code]) -> Fact:
    """Return the fact of some elements of an array that may have more than two dimensions."""
    if name_one_element(subscripts):
        are_numbers = all(subscript.fact.only(SCALAR) for subscript in subscripts)
        return Fact(NUMBER if are_numbers else NUMBER | MATRIX, ONE, ONE)
    if any(subscript.is_spread for subscript in subscripts):
        return Fact(NUMBER | MATRIX | DEEP)
    if subscripts == [COLON] or len(subscripts) == 2 or name_one_element(subscripts[2:]):
        return _read_fact(Fact(MATRIX), subscripts[:2]).but(
            kinds=MATRIX if COLON in subscripts else NUMBER | MATRIX
        )
    return Fact(NUMBER | MATRIX | DEEP)


def _read_fact(base: Fact, subscripts: list[Code]) -> Fact:
    if base.only(STRUCT | RECORDS):
        return base.but(kinds=STRUCT if name_one_element(subscripts) else RECORDS)
    if base.only(SERIES | CELL) or (base.only(REAL | SERIES) and base.may_be(SERIES)):
        return Fact(base.kinds | (NUMBER | MATRIX if base.may_be(REAL) else 0))
    if base.only(REAL | DEEP) and (base.may_be(DEEP) or len(subscripts) > 2):
        return _part_of_deep(subscripts)
    if not base.only(NUMERIC) or len(subscripts) not in (1, 2):
        return UNKNOWN
    is_array = any(s is COLON or s.fact.is_array for s in subscripts)
    result = _elements(base, True if is_array else None)
    if base.may_be(COMPLEX):
        result = result.but(kinds=result.kinds | SCALAR)
    index = subscripts[0].fact
    if any(s.is_spread for s in subscripts):
        return UNKNOWN
    if len(subscripts) == 2:
        rows, columns = _count(subscripts[0], base.rows), _count(subscripts[1], base.columns)
    elif subscripts[0] is COLON:
        rows, columns = None, ONE
    elif not index.only(NUMERIC):
        return result
    elif index.is_scalar and index.only(REAL):
        rows, columns = ONE, ONE
    elif base.rows == ONE == index.rows and index.only(REAL):
        rows, columns = ONE, index.columns
    elif base.columns == ONE == index.columns and index.only(REAL):
        rows, columns = index.rows, ONE
    else:
        return result
    result = result.but(rows=rows, columns=columns)
    return (
        result
        if is_array or any(s.fact.may_be(MATRIX | MASK) for s in subscripts)
        else settled(result)
    )


def cell_key(base: Fact, subscripts: list[Code], is_write: bool) -> str | None:
    """Return the key of one entry in a Cell, if brackets can stand for MATLAB's braces."""
    picks = row_and_column(base, subscripts) if base.only(CELL | SERIES) else None
    if not picks or any(p.form != "one" or (is_write and not p.is_inside) for p in picks):
        return None
    return ", ".join(pick.text for pick in picks if pick is not ONLY)


def plain_target(base: Fact, subscripts: list[Code], value: Fact) -> str | None:
    """Return the brackets for ``x[...] = value``, if that is what MATLAB does."""
    if not ((base.only(MATRIX) and value.only(PLAIN)) or (base.only(MASK) and value.only(LOGICAL))):
        return None
    is_number = value.only(SCALAR | BOOL)
    if len(subscripts) == 1 and is_number:
        mask = subscripts[0].fact
        if mask.only(MASK) and same(mask.rows, base.rows) and same(mask.columns, base.columns):
            return f"[{subscripts[0].text}]"
    picks = row_and_column(base, subscripts)
    if not picks or not all(pick.is_inside for pick in picks):
        return None
    rows, columns = picks
    if not (at_most(ONE, base.rows) or "one" in (rows.form, columns.form)):
        return None  # in [], a colon takes its length from the value
    if is_number:
        return None if rows.form == columns.form == "list" else f"[{rows.text}, {columns.text}]"
    fits = (
        (same(rows.size, value.rows) and same(columns.size, value.columns))
        or (rows.form == "one" and value.rows == ONE and at_most(ONE, value.columns))
        or (columns.form == "one" and value.columns == ONE and at_most(ONE, value.rows))
    )
    key = key_text(base, rows, columns)
    return f"[{key}]" if fits and not rows.form == columns.form == "one" else None


def after_write(base: Fact, subscripts: list[Code], value: Fact) -> Fact:
    """Return the fact of a variable after ``x(subscripts) = value``. It may have been undefined."""
    is_new = base.kinds == UNDEFINED
    old = Fact(0, ZERO, ZERO, 0, 0, True) if is_new else base.but(kinds=base.kinds & ~UNDEFINED)
    if old.only(CELL | SERIES) and value.only(CELL | SERIES):
        return Fact(old.kinds | value.kinds)
    if (
        old.only(REAL | DEEP)
        and value.only(REAL | DEEP)
        and (len(subscripts) > 2 or (old.kinds | value.kinds) & DEEP)
    ):
        return Fact(MATRIX | DEEP)
    is_flat = len(subscripts) in (1, 2) and not any(s.is_spread for s in subscripts)
    if not (old.only(NUMERIC) and value.only(NUMERIC) and is_flat):
        return UNKNOWN
    classes = old.kinds | (value.kinds if base.may_be(UNDEFINED) else 0)
    kinds = (MATRIX if classes & REAL else 0) | (MASK if classes & LOGICAL else 0)
    if (old.kinds | value.kinds) & COMPLEX:
        return Fact(kinds | COMPLEX | SCALAR)
    rows, columns = _size_after_write(old, subscripts, value, base.may_be(UNDEFINED))
    gaps = [] if same(rows, old.rows) and same(columns, old.columns) else [0]
    ends = [old.low, old.high, value.low, value.high, *gaps, *((0, 1) if kinds & MASK else ())]
    return Fact(kinds, rows, columns, min(ends), max(ends), old.whole and value.whole)


def _size_after_write(
    old: Fact, subscripts: list[Code], value: Fact, may_be_new: bool
) -> tuple[Linear | None, Linear | None]:
    if len(subscripts) == 1:
        picks = None if may_be_new else row_and_column(old, subscripts)
        if picks and all(pick.is_inside for pick in picks):
            return old.rows, old.columns
        if old.columns == ONE and at_most(Linear(2), old.rows) and not may_be_new:
            return None, ONE
        writes_some = subscripts[0].fact.is_scalar and subscripts[0].fact.only(REAL)
        is_row = (old.rows == ONE and not may_be_new) or (old.rows in (ZERO, ONE) and writes_some)
        return ONE if is_row else None, None
    has_size = not may_be_new and (at_most(ONE, old.rows) or at_most(ONE, old.columns))
    extents: list[Linear | None] = []
    for subscript, extent in zip(subscripts, (old.rows, old.columns), strict=True):
        pick = pick_along(subscript, extent)
        stays = pick and pick.is_inside and (has_size if subscript is COLON else not may_be_new)
        is_first = subscript.fact.constant == 1 and extent in (ZERO, ONE) and value.is_never_empty
        extents.append(extent if stays else ONE if is_first else None)
    return extents[0], extents[1]


def last_index(base: Code, position: int, count: int) -> Code:
    """Return ``end`` in subscript number `position`, from 1, out of `count`."""
    fact = base.fact
    is_flat = fact.only(NUMERIC | CELL | SERIES)
    if fact.may_be(UNDEFINED):
        code = call("end", base, *[str(position), str(count)] * (count > 1), fact=length(None))
    elif count == 1:
        known = element_count(fact)
        code = base.then(".size", known) if fact.is_array else call("numel", base, fact=known)
    elif position <= 2 and (is_flat or position < count):
        known = length((fact.rows, fact.columns)[position - 1] if is_flat else None)
        code = call("size", base, str(position), fact=known)
    else:
        code = call("end", base, str(position), str(count), fact=length(None))
    return replace(code, uses_end=True)
