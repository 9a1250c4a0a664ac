"""Numbers, and what stands between square brackets or braces."""

from dataclasses import replace
from functools import reduce

from nnclone.translator import code as c
from nnclone.translator import facts
from nnclone.translator.code import FOREIGN, NP, Code, call, library
from nnclone.translator.facts import (
    BOOL,
    CELL,
    COMPLEX,
    FLOAT,
    LOGICAL,
    MASK,
    MATRIX,
    NUMERIC,
    REAL,
    SCALAR,
    SERIES,
    TEXT,
    UNKNOWN,
    Fact,
    literal,
    scalar,
)
from nnclone.translator.linear import ONE, ZERO, Linear, at_most
from nnclone.translator.syntax import LiteralRow

_LONGEST_NAME = 1000  # text is followed only for the names of files and functions
EMPTY = Code(f"{NP}.zeros((0, 0))", facts.EMPTY)


def number(text: str) -> Code:
    text = text.lower().replace("d", "e")
    if text[-1] in "ij":
        return Code(text[:-1] + "j", scalar(FLOAT | COMPLEX))
    value = float(text)
    if text.isdigit() and value < 2**53:
        return c.whole_number(int(value))
    return Code(text + ".0" if text.isdigit() else text, literal(value))


def _laid_out(texts: list[str], rows: list[LiteralRow]) -> str:
    """Join the texts of rows with commas. Rows that had their own lines keep them."""
    if not any(row.starts_line or row.comments for row in rows):
        return ", ".join(texts)
    lines = [""]
    for k, (text, row) in enumerate(zip(texts, rows, strict=True)):
        if k == 0 or row.starts_line or rows[k - 1].comments:
            lines.append("   ")
        notes = "".join("  " + c.comment(note) for note in row.comments)
        lines[-1] += " " + text.replace("\n", "\n    ") + "," + notes
    return "\n".join(lines) + "\n"


def cell(entries: list[list[Code]], rows: list[LiteralRow]) -> Code:
    """Return ``{a, b; c, d}``. The entries must be safe to keep."""
    flat = [entry for row in entries for entry in row]
    kinds = SERIES if all(entry.fact.only(REAL) for entry in flat) else CELL
    if not flat:
        return call("Cell", "[]", "(0, 0)", fact=Fact(SERIES, ZERO, ZERO))
    fact = Fact(kinds)
    if not any(entry.is_spread for entry in flat):
        fact = Fact(kinds, Linear(len(rows)), Linear(len(entries[0])))
    if len(rows) == 1:
        text = f"{library('Cell')}([{_laid_out([c.listed(*flat)], rows)}])"
    else:
        texts = [f"[{c.listed(*row)}]" for row in entries]
        text = f"{library('Cell')}.from_rows([{_laid_out(texts, rows)}])"
    is_shared = any(entry.shares or entry.parts for entry in flat)
    parts = frozenset().union(*(entry.parts for entry in flat))
    return Code(text, fact, parts=parts | FOREIGN if is_shared else parts)


def matrix(entries: list[list[Code]], rows: list[LiteralRow]) -> Code:
    """Return ``[a, b; c, d]``."""
    flat = [entry for row in entries for entry in row]
    if not flat:
        return EMPTY
    if len(flat) == 1 and not flat[0].is_spread:
        return flat[0]
    is_table_of_scalars = all(entry.fact.only(SCALAR | BOOL) for entry in flat)
    if is_table_of_scalars and len({len(row) for row in entries}) == 1:
        fact = _elements(flat).but(rows=Linear(len(rows)), columns=Linear(len(entries[0])))
        if fact.kinds in (MATRIX, MASK):
            text = _laid_out([f"[{c.listed(*row)}]" for row in entries], rows)
            numbers = tuple(float(entry.text) for entry in flat if entry.text.isdigit())
            text = f"{NP}.array([{text}]{', float' * (fact.kinds == MATRIX)})"
            return Code(text, fact, entries=numbers if len(numbers) == len(flat) else ())
    joined_rows = [_side_by_side(row) for row in entries]
    if len(rows) == 1 and not rows[0].comments:
        return joined_rows[0]
    text = _laid_out([row.text for row in joined_rows], rows)
    return _holding(joined_rows, call("vertcat", text, fact=_joined(joined_rows, axis=0)))


def _side_by_side(row: list[Code]) -> Code:
    if len(row) == 1 and not row[0].is_spread:
        return row[0]
    if all(entry.fact.only(TEXT) for entry in row):
        texts = [entry.fact.text for entry in row]
        whole = "".join(map(str, texts))
        fact = Fact(TEXT, text=None if None in texts or len(whole) > _LONGEST_NAME else whole)
        return Code(" + ".join(entry.within(c.SUM) for entry in row), fact, c.SUM)
    return _holding(row, call("horzcat", *row, fact=_joined(row, axis=1)))


def _holding(entries: list[Code], code: Code) -> Code:
    if code.fact.only(NUMERIC):
        return code
    return replace(code, parts=FOREIGN.union(*(entry.parts for entry in entries)))


def _elements(entries: list[Code]) -> Fact:
    """Return the class and the bounds of numeric values that are joined."""
    known = [entry.fact for entry in entries]
    kinds = MATRIX if any(fact.may_be(REAL) for fact in known) else 0
    kinds |= MASK if all(fact.may_be(LOGICAL) for fact in known) else 0
    if any(fact.may_be(COMPLEX) for fact in known):
        return Fact(kinds | COMPLEX | SCALAR)
    low, high = min(fact.low for fact in known), max(fact.high for fact in known)
    return Fact(kinds, low=low, high=high, whole=all(fact.whole for fact in known))


def _joined(entries: list[Code], axis: int) -> Fact:
    known = [entry.fact for entry in entries]
    if all(fact.only(SERIES) for fact in known):
        return Fact(SERIES)
    if not all(fact.only(NUMERIC) for fact in known):
        return UNKNOWN
    along, across = ([(f.rows, f.columns)[k] for f in known] for k in (axis, 1 - axis))
    # An empty part may be left out, so only a part that has elements shows the common size.
    common = next((n for n, f in zip(across, known, strict=True) if f.is_never_empty), None)
    all_fit = len(set(across)) == 1 and at_most(ONE, across[0])
    total = None
    if all_fit or all(fact.is_never_empty for fact in known):
        common = across[0]
        lengths = [n for n in along if n is not None]
        total = reduce(Linear.plus, lengths) if len(lengths) == len(along) else None
    rows, columns = (total, common) if axis == 0 else (common, total)
    return _elements(entries).but(rows=rows, columns=columns)
