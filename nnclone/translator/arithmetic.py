"""The facts that follow from arithmetic on proven doubles and logicals."""

import math

from nnclone.translator.facts import (
    BOOL,
    COMPLEX,
    COUNT,
    FLOAT,
    INT,
    MASK,
    MATRIX,
    NUMBER,
    Fact,
)
from nnclone.translator.linear import ONE, ZERO, Linear, at_most

Bounds = tuple[float, float]
UNBOUNDED = (-math.inf, math.inf)
PYTHON = INT | FLOAT | BOOL  # these raise where NumPy gives Inf or NaN


def broadcast(a: Fact, b: Fact, kinds: int) -> Fact:
    """Return the size of an elementwise result, with these kinds."""
    return Fact(kinds, _common(a.rows, b.rows), _common(a.columns, b.columns))


def _common(m: Linear | None, n: Linear | None) -> Linear | None:
    if m in (ONE, n):
        return n
    if n == ONE or at_most(Linear(2), m):
        return m
    return n if at_most(Linear(2), n) else None


def result_kinds(a: Fact, b: Fact, keeps_ints: bool) -> int:
    """Return the forms that a NumPy operator gives for these two."""
    kinds = (a.kinds | b.kinds) & COMPLEX
    if a.may_be(MATRIX | MASK) or b.may_be(MATRIX | MASK):
        kinds |= MATRIX
    if a.is_array or b.is_array:
        return kinds
    if a.may_be(NUMBER | BOOL) or b.may_be(NUMBER | BOOL):
        kinds |= NUMBER
    if a.may_be(PYTHON) and b.may_be(PYTHON):
        are_ints = keeps_ints and a.may_be(INT) and b.may_be(INT)
        kinds |= INT if are_ints else 0
        kinds |= 0 if are_ints and not (a.kinds | b.kinds) & (FLOAT | BOOL) else FLOAT
    return kinds


def mask_kinds(a: Fact, b: Fact) -> int:
    kinds = result_kinds(a, b, keeps_ints=False)
    return (MASK if kinds & MATRIX else 0) | (BOOL if kinds & (FLOAT | NUMBER) else 0)


def outcome(operator: str, a: Fact, b: Fact) -> Fact:
    """Return the fact of Python's ``a + b``, or of ``-``, ``*``, ``/`` or ``**``."""
    kinds = result_kinds(a, b, keeps_ints=operator != "/")
    if operator == "**" and kinds & INT and b.low < 0:
        kinds |= FLOAT
    shape = broadcast(a, b, kinds)
    if kinds & COMPLEX:
        return shape
    low, high = _BOUNDS[operator](a, b)
    if math.isnan(low) or math.isnan(high):
        low, high = UNBOUNDED
    whole = a.whole and b.whole and operator != "/" and (operator != "**" or b.low >= 0)
    value = _value(operator, a.value, b.value)
    if value and max(map(abs, [value.constant, *(weight for _, weight in value.terms)])) > 2**52:
        value = None  # here doubles begin to round
    if low == high and abs(low) < COUNT and low == int(low) and shape.is_scalar:
        whole, value = True, Linear(int(low))
    elif value is not None:
        low = max(low, value.lowest())
    reach = min(_reach(operator, a, b), max(-low, high)) if kinds & INT else 0
    return Fact(kinds, shape.rows, shape.columns, low, high, whole, value, reach)


def _value(operator: str, a: Linear | None, b: Linear | None) -> Linear | None:
    if a is None or b is None:
        return None
    if operator in "+-":
        return a.plus(b, 1 if operator == "+" else -1)
    if operator == "*" and not (a.terms and b.terms):
        return ZERO.plus(a, b.constant) if a.terms else ZERO.plus(b, a.constant)
    return None


def _reach(operator: str, a: Fact, b: Fact) -> float:
    if operator == "*":
        return a.reach * b.reach if a.reach and b.reach else 0
    if operator == "**":
        return _raised(max(a.reach, 1), max(b.high, 0))
    # Adding a small number to a counter leaves a counter: no loop runs long enough for more.
    small, large = sorted((a.reach, b.reach))
    return large if small <= COUNT <= large else small + large


def _raised(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        return math.inf


def _product(a: Fact, b: Fact) -> Bounds:
    if a.is_finite and b.is_finite:
        corners = [float(x) * y for x in (a.low, a.high) for y in (b.low, b.high)]
        return min(corners), max(corners)
    return (float(a.low) * b.low, math.inf) if min(a.low, b.low) >= 0 else UNBOUNDED


def _quotient(a: Fact, b: Fact) -> Bounds:
    if a.is_finite and b.is_finite and (b.low > 0 or b.high < 0):
        corners = [x / y for x in (a.low, a.high) for y in (b.low, b.high)]
        return min(corners), max(corners)
    is_never_minus_zero = b.low > 0 or b.only(INT)
    return (0, math.inf) if min(a.low, b.low) >= 0 and is_never_minus_zero else UNBOUNDED


def _power(a: Fact, b: Fact) -> Bounds:
    if a.is_finite and b.is_finite and (a.low > 0 or a.low == 0 <= b.low):
        corners = [_raised(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
        # Python's and NumPy's powers may differ in the last digit, so leave room unless exact.
        room = 0 if a.whole and b.whole and b.low >= 0 else 1e-12
        return min(corners) * (1 - room), max(corners) * (1 + room)
    is_even = b.constant is not None and b.constant % 2 == 0
    return (0, math.inf) if a.low >= 0 or is_even else UNBOUNDED


_BOUNDS = {
    "+": lambda a, b: (float(a.low) + b.low, float(a.high) + b.high),
    "-": lambda a, b: (float(a.low) - b.high, float(a.high) - b.low),
    "*": _product,
    "/": _quotient,
    "**": _power,
}
