"""What is proven about a value, whatever the data and the random numbers are.

A fact lists every Python form that the value may have, so fewer kinds is more knowledge. Where
two paths of a script meet, `joined` keeps what holds on both. Plain NumPy is written only where the
facts show that it does what MATLAB does.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

from nnclone.translator.linear import ONE, ZERO, Linear, at_most, unknown

# The kinds, as bits.
INT = 1  # Python's int
FLOAT = 2  # Python's float
NUMBER = 4  # NumPy's float64
MATRIX = 8  # a 2-D array of float64, perhaps 1x1
COMPLEX = 16  # the three before this may be complex
BOOL = 32  # Python's or NumPy's
MASK = 64  # a 2-D array of bool
TEXT = 128  # a str that is a row of characters
SERIES = 256  # a Cell of real matrices
CELL = 512  # any Cell
STRUCT = 1024  # one Struct
NETWORK = 2048
HANDLE = 4096  # a function
OTHER = 8192  # integer classes, strings, tables and the rest
RECORDS = 16384  # a struct array, or one Struct; `Fact.fields` holds for each element
DEEP = 32768  # an array of float64 with more than two dimensions
UNDEFINED = 65536

SCALAR = INT | FLOAT | NUMBER
REAL = SCALAR | MATRIX
LOGICAL = BOOL | MASK
PLAIN = REAL | LOGICAL
NUMERIC = PLAIN | COMPLEX
IMMUTABLE = SCALAR | BOOL | TEXT | HANDLE
ANYTHING = UNDEFINED - 1

LONGEST = 2.0**40  # no array is longer
COUNT = 2.0**26  # stands for the size of a counter or a length, in `Fact.reach`


class Fact(NamedTuple):
    """`low` and `high` bound every element but NaN. If both are finite, there is no NaN."""

    kinds: int = ANYTHING
    rows: Linear | None = None
    columns: Linear | None = None
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False  # every element is a whole number
    value: Linear | None = None  # of a whole scalar
    reach: float = COUNT  # how large it may be as Python's int, which unlike a double never rounds
    text: str | None = None
    fields: tuple[tuple[str, "Fact"], ...] = ()
    lists_all_fields: bool = False

    def only(self, kinds: int) -> bool:
        return not self.kinds & ~kinds

    def may_be(self, kinds: int) -> bool:
        return bool(self.kinds & kinds)

    def but(self, **changes: Any) -> "Fact":
        return self._replace(**changes)

    @property
    def is_scalar(self) -> bool:
        """It is numeric and 1x1, though perhaps held in an array."""
        return self.only(NUMERIC) and self.rows == ONE == self.columns

    @property
    def is_array(self) -> bool:
        return self.only(MATRIX | MASK | COMPLEX)

    @property
    def is_finite(self) -> bool:
        return math.isfinite(self.low) and math.isfinite(self.high)

    @property
    def is_never_scalar(self) -> bool:
        return any(at_most(Linear(2), n) or n == Linear(0) for n in (self.rows, self.columns))

    @property
    def is_never_empty(self) -> bool:
        return at_most(ONE, self.rows) and at_most(ONE, self.columns)

    @property
    def constant(self) -> float | None:
        return self.low if self.only(SCALAR) and self.low == self.high else None

    def field(self, name: str) -> "Fact":
        """Return the fact of a field. Numbers have no fields, so reading one from them raises."""
        return dict(self.fields).get(name, UNKNOWN) if self.only(STRUCT | PLAIN) else UNKNOWN


UNKNOWN = Fact()
EMPTY = Fact(MATRIX, ZERO, ZERO, 0, 0, whole=True)
TRUTH = Fact(BOOL, ONE, ONE, 0, 1, whole=True)


def scalar(kinds: int, low: float = -math.inf, high: float = math.inf, whole: bool = False) -> Fact:
    return Fact(kinds, ONE, ONE, low, high, whole or kinds == INT)


def literal(number: float) -> Fact:
    """Return the fact of a Python int or float."""
    if math.isnan(number):
        return scalar(FLOAT)
    whole = abs(number) <= 2**53 and number == int(number)
    value = Linear(int(number)) if whole else None
    kinds = INT if isinstance(number, int) else FLOAT
    return Fact(kinds, ONE, ONE, number, number, whole, value, reach=abs(number))


def length(extent: Linear | None) -> Fact:
    """Return the fact of an int that counts rows, columns or elements."""
    if extent is not None and not extent.terms:
        return literal(extent.constant)
    low = 0 if extent is None else max(0, extent.lowest())
    return scalar(INT, low, LONGEST).but(value=extent)


def element_count(fact: Fact, longest_side: bool = False) -> Fact:
    """Return the fact of ``numel``, or of ``length``."""
    rows, columns = fact.rows, fact.columns
    if rows is None or columns is None:
        return length(columns if rows == ONE else rows if columns == ONE else None)
    if ONE in (rows, columns):
        return length(columns if rows == ONE else rows)
    if rows.terms or columns.terms:
        return length(_count_symbol(rows, columns, longest_side))
    count = rows.constant * columns.constant
    return literal(max(rows.constant, columns.constant) if longest_side and count else count)


@lru_cache(maxsize=1000)
def _count_symbol(rows: Linear, columns: Linear, longest_side: bool) -> Linear:
    """Return one symbol for each size, so that two calls of ``length(x)`` are seen to agree."""
    return unknown()


def settled(fact: Fact) -> Fact:
    """Narrow the result of a function that gives 1x1 as a scalar, and all else as an array."""
    if not fact.only(NUMERIC):
        return fact
    if fact.is_scalar:
        return fact.but(kinds=fact.kinds & ~(MATRIX | MASK))
    return fact.but(kinds=fact.kinds & ~(SCALAR | BOOL)) if fact.is_never_scalar else fact


def with_symbols(fact: Fact) -> Fact:
    """Give each unknown size, and an unknown whole value, a symbol to be recognised by."""
    if not fact.only(NUMERIC | SERIES | CELL):
        return fact
    if fact.rows is None or fact.columns is None:
        return fact.but(rows=fact.rows or unknown(), columns=fact.columns or unknown())
    if fact.value is None and fact.whole and fact.only(SCALAR):
        low, high = (Linear(int(x)) if math.isfinite(x) else None for x in (fact.low, fact.high))
        return fact.but(value=unknown(low, high))
    return fact


def pruned(fact: Fact, depth: int = 3) -> Fact:
    """Forget the fields of structs that lie very deep, so that facts stay small."""
    if not fact.fields:
        return fact
    if not depth:
        return fact.but(fields=(), lists_all_fields=False)
    return fact.but(fields=tuple((name, pruned(x, depth - 1)) for name, x in fact.fields))


def without_symbols(fact: Fact) -> Fact:
    """Forget what holds only in one call of a function, or in one round of a loop."""
    rows, columns, value = (
        None if n is None or n.terms else n for n in (fact.rows, fact.columns, fact.value)
    )
    fields = tuple((name, without_symbols(inner)) for name, inner in fact.fields)
    return fact.but(rows=rows, columns=columns, value=value, fields=fields)


def joined(a: Fact, b: Fact, widen: bool = False) -> Fact:
    """Return what holds for both. With `widen`, a bound of `a` that moves goes far at once."""
    if a is b or a == b:
        return a
    if UNDEFINED in (a.kinds, b.kinds):
        return (b if a.kinds == UNDEFINED else a).but(kinds=a.kinds | b.kinds)
    low, high = min(a.low, b.low), max(a.high, b.high)
    reach = max(x.reach if x.may_be(INT) else 0 for x in (a, b))
    if widen:
        low = low if low == a.low else 1 if low >= 1 else 0 if low >= 0 else -math.inf
        high = high if high == a.high else math.inf
        reach = a.reach if reach <= a.reach else COUNT if reach <= COUNT else math.inf
    if b.fields and a.only(PLAIN):  # what is known of fields holds only where the value is a struct
        a = a.but(fields=b.fields, lists_all_fields=b.lists_all_fields)
    elif a.fields and b.only(PLAIN):
        b = b.but(fields=a.fields, lists_all_fields=a.lists_all_fields)
    return Fact(
        a.kinds | b.kinds,
        a.rows if a.rows == b.rows else None,
        a.columns if a.columns == b.columns else None,
        low,
        high,
        a.whole and b.whole,
        a.value if a.value == b.value else None,
        reach,
        a.text if a.text == b.text else None,
        _joined_fields(a, b, widen) if a.fields or b.fields else (),
        a.lists_all_fields and b.lists_all_fields,
    )


def _joined_fields(a: Fact, b: Fact, widen: bool) -> tuple[tuple[str, Fact], ...]:
    """Keep each field of which both sides know something, if only that it is absent."""
    first, second = dict(a.fields), dict(b.fields)
    return tuple(
        (name, joined(first.get(name, MISSING), second.get(name, MISSING), widen))
        for name in first | second
        if (name in first or a.lists_all_fields) and (name in second or b.lists_all_fields)
    )


Variables = dict[str, Fact]
MISSING = Fact(UNDEFINED)


def merged(first: Variables, second: Variables, widen: bool = False) -> Variables:
    """Return what is known of all variables where two paths meet."""
    return {
        name: joined(first.get(name, MISSING), second.get(name, MISSING), widen)
        for name in first | second
    }
