"""MATLAB's operators as NumPy's where the facts allow it, and as functions elsewhere."""

import math
from dataclasses import replace

from nnclone.translator import code as c
from nnclone.translator.arithmetic import PYTHON, broadcast, mask_kinds, outcome
from nnclone.translator.code import NP, Code, call, infix
from nnclone.translator.facts import (
    BOOL,
    CELL,
    COMPLEX,
    DEEP,
    FLOAT,
    INT,
    LOGICAL,
    MASK,
    MATRIX,
    NUMBER,
    NUMERIC,
    PLAIN,
    REAL,
    SCALAR,
    SERIES,
    TEXT,
    TRUTH,
    UNKNOWN,
    Fact,
    literal,
    settled,
)
from nnclone.translator.linear import ONE, Linear, same, unknown

_ELEMENTWISE = {
    "+": ("plus", "+", c.SUM),
    "-": ("minus", "-", c.SUM),
    ".*": ("times", "*", c.PRODUCT),
    "./": ("rdivide", "/", c.PRODUCT),
    ".^": ("power", "**", c.POWER),
}
_COMPARISONS = {"==": "eq", "~=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_MATRIX = {"*": "mtimes", "/": "mrdivide", "\\": "mldivide", "^": "mpower", ".\\": "ldivide"}


def binary(operator: str, a: Code, b: Code) -> Code:
    if operator in _ELEMENTWISE:
        return _elementwise(operator, a, b)
    if operator in _COMPARISONS:
        return _comparison(operator, a, b)
    if operator in ("&", "|"):
        return _logical(operator, a, b)
    if operator in ("&&", "||"):
        return both(operator[0], _one_truth(a), _one_truth(b))
    x, y = a.fact, b.fact
    by_element = {
        "*": x.is_scalar or y.is_scalar,
        "/": y.is_scalar,
        "^": x.is_scalar and y.is_scalar,
    }
    if by_element.get(operator):
        return _elementwise("." + operator, a, b)
    if not (x.only(NUMERIC) and y.only(NUMERIC)):
        return call(_MATRIX[operator], a, b)
    kinds = NUMBER | MATRIX | (x.kinds | y.kinds) & COMPLEX
    is_product = same(x.columns, y.rows) or (x.is_never_scalar and y.is_never_scalar)
    if operator != "*" or not is_product:
        kinds |= COMPLEX if operator == "^" and not (y.whole or x.low >= 0) else 0
        return call(_MATRIX[operator], a, b, fact=Fact(kinds))
    fact = Fact(kinds, x.rows, y.columns)
    if not (x.is_array and y.is_array) or (x.may_be(MASK) and y.may_be(MASK)):
        return call("mtimes", a, b, fact=settled(fact))
    product = infix(a, "@", b, c.PRODUCT, fact.but(kinds=kinds & ~NUMBER))
    return product.then("[0, 0]", settled(fact)) if fact.is_scalar else product


def as_double(code: Code) -> Code:
    """Turn a logical into a number: in NumPy the sum of two masks is a mask."""
    fact = code.fact
    if not fact.may_be(LOGICAL):
        return code
    if fact.only(MASK):
        return code.then(".astype(float)", fact.but(kinds=MATRIX))
    if fact.only(SCALAR | BOOL):
        return Code(f"float({code.text})", fact.but(kinds=FLOAT))
    return call("double", code, fact=fact.but(kinds=REAL | fact.kinds & COMPLEX))


def _elementwise(operator: str, a: Code, b: Code) -> Code:
    function, symbol, level = _ELEMENTWISE[operator]
    if not (a.fact.only(NUMERIC) and b.fact.only(NUMERIC)):
        if not (a.fact.only(REAL | DEEP) and b.fact.only(REAL | DEEP)) or symbol == "**":
            return call(function, a, b)
        # NumPy matches the axes of 3-D arrays from the end, but a scalar has no axes.
        fact, sides = Fact(NUMBER | MATRIX | DEEP), (a.fact, b.fact)
        if any(x.only(SCALAR) for x in sides) and any(x.only(fact.kinds) for x in sides):
            return infix(a, symbol, b, level, fact)
        return call(function, a, b, fact=fact)
    if symbol == "**" or b.fact.may_be(INT | LOGICAL):
        a = as_double(a)
    if symbol == "**" or a.fact.may_be(INT | LOGICAL):
        b = as_double(b)
    x, y = a.fact, b.fact
    fact = outcome(symbol, x, y)
    if symbol == "*" and a.text == b.text and c.MARKED.fullmatch(a.text) and not x.may_be(COMPLEX):
        fact = fact.but(low=max(fact.low, 0))
    if symbol == "**" and (fact.may_be(COMPLEX) or not (y.whole or x.low >= 0)):
        return call(function, a, b, fact=settled(broadcast(x, y, NUMBER | MATRIX | COMPLEX)))
    if x.may_be(PYTHON) and y.may_be(PYTHON):
        numpy_kinds = fact.kinds & ~(INT | FLOAT) | NUMBER
        if symbol == "/" and y.low <= 0 <= y.high:
            return Code(f"{NP}.divide({a.text}, {b.text})", fact.but(kinds=numpy_kinds))
        if symbol == "**" and not (fact.is_finite or 0 <= y.low <= y.high <= 4):
            return Code(f"{NP}.float_power({a.text}, {b.text})", fact.but(kinds=numpy_kinds))
        if fact.reach > 2**53:  # Python's int would stay exact where a double rounds
            return _elementwise(operator, _as_float(a), b)
        if symbol == "*" and fact.may_be(INT) and _may_give_minus_zero(x, y):
            return _elementwise(operator, _as_float(a), b)
    return infix(a, symbol, b, level, fact)


def _may_give_minus_zero(x: Fact, y: Fact) -> bool:
    """Say whether a product may be -0. Python's int has no such zero, and 1 / -0 is -Inf."""
    return any(p.low <= 0 <= p.high and q.low < 0 for p, q in ((x, y), (y, x)))


def _as_float(code: Code) -> Code:
    fact = code.fact.but(kinds=code.fact.kinds & ~INT | FLOAT)
    if code.text.removeprefix("-").isdigit():
        return Code(code.text + ".0", fact, code.level)
    if fact.only(SCALAR):
        return Code(f"float({code.text})", fact.but(kinds=FLOAT))
    return infix(Code("1.0", literal(1.0)), "*", code, c.PRODUCT, fact)


def _mask(shape: Fact) -> Fact:
    return shape.but(low=0, high=1, whole=True)


def _comparison(operator: str, a: Code, b: Code) -> Code:
    x, y = a.fact, b.fact
    if not (x.only(NUMERIC) and y.only(NUMERIC)):
        is_flat = x.only(NUMERIC | TEXT) and y.only(NUMERIC | TEXT)
        return call(_COMPARISONS[operator], a, b, fact=_mask(Fact(LOGICAL)) if is_flat else UNKNOWN)
    if operator not in ("==", "~="):
        a, b = (s.then(".real", s.fact) if s.fact.may_be(COMPLEX) else s for s in (a, b))
    fact = _mask(broadcast(x, y, mask_kinds(x, y)))
    return infix(a, operator.replace("~", "!"), b, c.COMPARISON, fact)


def _logical(operator: str, a: Code, b: Code) -> Code:
    x, y = a.fact, b.fact
    if x.only(LOGICAL) and y.only(LOGICAL):
        level = c.BIT_AND if operator == "&" else c.BIT_OR
        return infix(a, operator, b, level, _mask(broadcast(x, y, mask_kinds(x, y))))
    is_flat = x.only(NUMERIC) and y.only(NUMERIC)
    fact = settled(_mask(broadcast(x, y, LOGICAL))) if is_flat else UNKNOWN
    return call("and_" if operator == "&" else "or_", a, b, fact=fact)


def both(operator: str, a: Code, b: Code) -> Code:
    """Join two truths with ``and`` or ``or``."""
    a, b = (replace(s, is_grouped=s.is_grouped and s.level <= c.AND) for s in (a, b))
    word, level = ("and", c.AND) if operator == "&" else ("or", c.OR)
    return infix(a, word, b, level, TRUTH)


def _one_truth(code: Code) -> Code:
    return truth(code) if code.fact.is_scalar else call("one_truth", code, fact=TRUTH)


def truth(code: Code) -> Code:
    """Return the bool that ``if`` takes from a value."""
    if code.fact.only(BOOL):
        return code
    if code.fact.only(SCALAR | BOOL) and code.fact.whole:
        return infix(code, "!=", c.whole_number(0), c.COMPARISON, TRUTH)
    return call("is_true", code, fact=TRUTH)


def unary(operator: str, a: Code) -> Code:
    if operator in ("'", ".'"):
        return _transposed(a, conjugates=operator == "'")
    if operator == "~":
        return _negation(a)
    if not a.fact.only(NUMERIC):
        return call("uminus", a) if operator == "-" else call("plus", a, "0")
    a = as_double(a)
    if operator == "+":
        return a
    if a.fact.may_be(INT) and _may_give_minus_zero(a.fact, literal(-1)):
        a = _as_float(a)
    return Code("-" + a.within(c.SIGN), outcome("-", literal(0), a.fact), c.SIGN)


def _negation(a: Code) -> Code:
    fact = a.fact
    if fact.only(BOOL):
        return Code(f"not {a.within(c.NOT)}", TRUTH, c.NOT)
    shape = _mask(Fact(LOGICAL, fact.rows, fact.columns))
    if fact.only(MASK):
        return Code(f"~{a.within(c.SIGN)}", shape.but(kinds=MASK), c.SIGN)
    if fact.only(PLAIN) and fact.whole:
        return _comparison("==", a, c.whole_number(0))
    return call("not_", a, fact=settled(shape) if fact.only(NUMERIC) else UNKNOWN)


def _transposed(a: Code, conjugates: bool) -> Code:
    fact = a.fact.but(rows=a.fact.columns, columns=a.fact.rows)
    if fact.only(SCALAR | BOOL):
        return a
    if a.text.endswith(c.AS_COLUMN) and a.level == c.ATOM and not fact.may_be(COMPLEX):
        return replace(a, text=a.text.removesuffix(c.AS_COLUMN) + c.AS_ROW, fact=fact)
    if fact.only(NUMBER | MATRIX | MASK | COMPLEX) or fact.only(CELL | SERIES):
        return a.viewed(".conj().T" if conjugates and fact.may_be(COMPLEX) else ".T", fact)
    function = "ctranspose" if conjugates else "transpose"
    if fact.only(NUMERIC | SERIES):
        kinds = fact.kinds & ~(INT | FLOAT) | (NUMBER if fact.may_be(SCALAR) else 0)
        return replace(call(function, a, fact=fact.but(kinds=kinds)), parts=a.parts)
    return replace(call(function, a), parts=a.parts)


def range_of(limits: list[Code]) -> Code:
    """Return ``first:last`` or ``first:step:last``, which indexes and loops may take apart."""
    fact = UNKNOWN
    limits = limits[::2] if len(limits) == 3 and limits[1].text == "1" else limits
    first, last = limits[0].fact, limits[-1].fact
    if all(limit.fact.only(PLAIN) for limit in limits):
        step = limits[1].fact if len(limits) == 3 else literal(1)
        low = first.low if step.low > 0 else last.low if step.high < 0 else min(first.low, last.low)
        high = max(first.high, last.high) if step.is_finite else math.inf
        whole = first.whole and step.whole and (last.whole or last.is_finite)
        fact = Fact(MATRIX, ONE, None, low, high, whole)
        if first.value is not None and last.value is not None and step.constant in (1, -1):
            count = ONE.plus(last.value.plus(first.value, -1), int(step.low))
            fact = fact.but(columns=count if count.lowest() >= 0 else None)
        elif step.low > 0 and step.is_finite and first.high + 2 * step.high < last.low:
            fact = fact.but(columns=unknown(Linear(2)))
    return replace(call("span", *limits, fact=fact), limits=tuple(limits))
