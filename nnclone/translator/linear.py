"""Whole numbers whose value is unknown, but whose relations are known.

To write ``y[0, i - 1] = v`` for ``y(i) = v``, we must know that `y` need not grow. After
``y = zeros(1, n)`` and inside ``for i = 1:n``, that follows without knowing n. So each unknown
whole number gets a symbol, and sizes and indexes are sums of symbols. A symbol may have bounds,
which are sums of older symbols. To bound a sum, replace its youngest symbol by the right bound,
and repeat until only a number is left.

A symbol stands for one value at one time. What differs between two branches or two rounds of a
loop has different symbols, and so is forgotten where the paths meet.
"""

import math
from itertools import count
from typing import NamedTuple

_births = count()


class Symbol:
    __slots__ = ("birth", "high", "low")

    def __init__(self, low: "Linear | None", high: "Linear | None") -> None:
        self.birth, self.low, self.high = next(_births), low, high


class Linear(NamedTuple):
    """A constant plus multiples of symbols, the youngest last."""

    constant: int
    terms: tuple[tuple[Symbol, int], ...] = ()

    def plus(self, other: "Linear", factor: int = 1) -> "Linear":
        """Return this sum plus `factor` times the other."""
        constant = self.constant + factor * other.constant
        if not other.terms:
            return Linear(constant, self.terms)
        weights = dict(self.terms)
        for symbol, weight in other.terms:
            weights[symbol] = weights.get(symbol, 0) + factor * weight
        terms = sorted((term for term in weights.items() if term[1]), key=lambda t: t[0].birth)
        return Linear(constant, tuple(terms))

    def lowest(self) -> float:
        rest = self
        while rest.terms:
            symbol, weight = rest.terms[-1]
            bound = symbol.low if weight > 0 else symbol.high
            if bound is None:
                return -math.inf
            rest = Linear(rest.constant, rest.terms[:-1]).plus(bound, weight)
        return rest.constant


ZERO, ONE = Linear(0), Linear(1)


def unknown(low: Linear | None = ZERO, high: Linear | None = None) -> Linear:
    """Return a new symbol between two bounds."""
    return Linear(0, ((Symbol(low, high), 1),))


def at_most(small: Linear | None, large: Linear | None) -> bool:
    """Say whether the first is certainly not above the second."""
    if small is None or large is None:
        return False
    if small.terms == large.terms:
        return small.constant <= large.constant
    return large.plus(small, -1).lowest() >= 0


def same(first: Linear | None, second: Linear | None) -> bool:
    return first is not None and first == second


def difference(first: Linear | None, second: Linear | None) -> int | None:
    """Return the first minus the second, if that is a known number."""
    if first is None or second is None or first.terms != second.terms:
        return None
    return first.constant - second.constant
