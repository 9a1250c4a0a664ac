"""What a ``for`` loop runs over."""

import math

from nnclone.translator import code as c
from nnclone.translator import facts
from nnclone.translator.code import Code, as_int, call, shifted
from nnclone.translator.facts import INT, NUMBER, PLAIN, SCALAR, Fact
from nnclone.translator.linear import ONE, Linear, at_most, unknown


def rounds_of(values: Code) -> tuple[Code, bool]:
    """Return what a ``for`` runs over, with the fact of one round, and whether it surely runs."""
    row = values.fact
    if not values.limits:
        if row.only(facts.MATRIX) and row.rows == ONE:
            one = facts.scalar(NUMBER, row.low, row.high, row.whole)
            return values.then("[0].copy()" if values.shares else "[0]", one), row.is_never_empty
        column = Fact(
            facts.NUMERIC if row.may_be(~facts.REAL) else NUMBER | facts.MATRIX, row.rows, ONE
        )
        return call("columns", values, fact=column if row.only(PLAIN) else facts.UNKNOWN), False
    first, last = values.limits[0], values.limits[-1]
    step = values.limits[1] if len(values.limits) == 3 else c.whole_number(1)
    start, stride, stop = as_int(first), as_int(step), as_int(last)
    rises, falls = step.fact.low > 0, step.fact.high < 0
    if not (start and stride and (rises or falls)):
        one = facts.scalar(INT | NUMBER, row.low, row.high, row.whole)
        return call("steps", *values.limits, fact=one), False
    low, high = (first.fact, last.fact) if rises else (last.fact, first.fact)
    bounds = _bound(low, low.low), _bound(high, high.high)
    one = facts.scalar(INT, low.low, max(low.low, high.high)).but(value=unknown(*bounds))
    if (
        not stop
        and rises
        and first.fact.low >= 1
        and last.fact.only(SCALAR)
        and last.fact.is_finite
    ):
        stop = Code(f"int({last.text})")
    if not stop:
        return call("steps", *values.limits, fact=one), False
    limits = [start.text, shifted(stop, 1 if rises else -1), *[stride.text] * (stride.text != "1")]
    return Code(f"range({c.listed(*limits)})", one), at_most(low.value, high.value)


def _bound(limit: Fact, number: float) -> Linear | None:
    """Return a loop's limit as a sum of symbols, or else the number that bounds it."""
    if limit.value is not None or not math.isfinite(number):
        return limit.value
    return Linear(math.floor(number))
