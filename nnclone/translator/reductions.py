"""What sums, extremes and other functions along an axis return, as facts."""

import math

from nnclone.translator.arithmetic import broadcast
from nnclone.translator.facts import (
    LOGICAL,
    PLAIN,
    REAL,
    Fact,
    settled,
)
from nnclone.translator.linear import ONE, Linear, at_most
from nnclone.translator.rules import POSITIONS, doubles, rule


def _reduced(x: Fact, axis: float | None, kinds: int) -> Fact:
    """Return the size of a sum. Without an axis, it runs along the first that is not 1."""
    if axis == 2:
        return settled(
            Fact(kinds, x.rows if x.is_never_empty or at_most(ONE, x.rows) else None, ONE)
        )
    if axis == 1 or at_most(Linear(2), x.rows):
        return settled(Fact(kinds, ONE, x.columns if at_most(ONE, x.columns) else None))
    return settled(Fact(kinds, ONE, ONE if ONE in (x.rows, x.columns) else None))


@rule("sum mean prod median std var any all")
def _reduction(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    x, spreads = arguments[0], name in ("std", "var")
    if (
        not x.only(PLAIN)
        or len(arguments) > 2 + spreads
        or (name == "median" and x.may_be(LOGICAL))
    ):
        return []
    axis = arguments[-1].constant if len(arguments) == 2 + spreads else 0
    kinds = LOGICAL if name in ("any", "all") else doubles(x)
    if arguments[-1].text == "all":
        result = settled(Fact(kinds, ONE, ONE))
    elif axis in (0, 1, 2):
        result = _reduced(x, axis, kinds)
    else:
        return []
    if kinds == LOGICAL:
        return [result.but(low=0, high=1, whole=True)]
    return [
        result.but(low=0 if x.low >= 0 or spreads else -math.inf, whole=x.whole and name == "sum")
    ]


@rule("max min")
def _extreme(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    x = arguments[0]
    if not all(argument.only(PLAIN) for argument in arguments):
        return []
    logical = LOGICAL if x.may_be(LOGICAL) else 0
    if len(arguments) == 2:
        y = arguments[1]
        low, high = min(x.low, y.low), max(x.high, y.high)
        for side in (x, y):  # a side that is never NaN bounds the result
            if side.is_finite or side.whole:
                low, high = (
                    (max(low, side.low), high) if name == "max" else (low, min(high, side.high))
                )
        result = broadcast(x, y, doubles(x, y) | logical)
        is_sure = x.is_finite or y.is_finite or not math.isfinite(low + high)
        return [settled(result.but(low=low, high=high, whole=x.whole and y.whole))] * is_sure
    axis = arguments[2].constant if len(arguments) == 3 else 0
    if axis not in (0, 1, 2):
        return []
    # The largest of no elements is empty, where their sum is 0.
    shape = _reduced(x, axis, REAL) if x.is_never_empty else Fact(REAL)
    value = Fact(doubles(x) | logical, shape.rows, shape.columns, x.low, x.high, x.whole)
    return [settled(value), settled(POSITIONS.but(rows=shape.rows, columns=shape.columns))]


@rule("sort flipud fliplr flip circshift cumsum")
def _same_size(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    x = arguments[0]
    if not x.only(REAL):
        return []
    value = Fact(doubles(x), x.rows, x.columns)
    if name != "cumsum":
        value = value.but(low=x.low, high=x.high, whole=x.whole)
    return [settled(value), settled(POSITIONS.but(rows=x.rows, columns=x.columns))]
