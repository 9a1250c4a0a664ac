"""Random numbers from nnclone's stream, in MATLAB's shapes and with positions from 1."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone import stream
from nnclone.matlab.base.arguments import (
    expanded,
    flat,
    silently,
    to_floats,
    to_scalar,
    to_shape,
    to_whole,
    unsupported,
)
from nnclone.matlab.base.session import say_once
from nnclone.matlab.values import AnyArray, like, shape_of, to_array, to_value
from nnclone.stream.drawing import uniform

__all__ = [
    "normrnd", "rand", "randi", "randn", "randperm", "randsample", "rng", "unidrnd", "unifrnd",
]  # fmt: skip


def _drawn(draw: Callable[..., Any], sizes: tuple[Any, ...]) -> Any:
    if isinstance(sizes[0], str):  # a legacy call, such as rand('seed', 1)
        return draw(*map(to_value, sizes))
    shape = to_shape(sizes)
    return np.asarray(draw(*shape), np.float64).reshape(shape)


def rand(*sizes: Any) -> Any:
    """Return uniform numbers from (0, 1), with `sizes` as in `zeros`."""
    if not sizes:
        return stream.rand()
    return _drawn(stream.rand, sizes) if isinstance(sizes[0], str) else uniform(*to_shape(sizes))


def randn(*sizes: Any) -> Any:
    """Return standard normal numbers, with `sizes` as in `zeros`."""
    return _drawn(stream.randn, sizes) if sizes else stream.randn()


def randi(limits: Any, *sizes: Any) -> Any:
    """Return whole numbers from 1 to `limits`, or between two limits."""
    return (
        _drawn(lambda *shape: stream.randi(limits, *shape), sizes)
        if sizes
        else stream.randi(limits)
    )


def randperm(n: Any, k: Any = None) -> AnyArray:
    """Return a row of the numbers 1 to `n` in random order, or only `k` of them."""
    count = None if k is None else to_whole(k, "k", least=0)
    return stream.randperm(to_whole(n, "n", least=0), count)[None, :] + 1.0


def rng(*arguments: Any, nargout: int = 1) -> Any:
    """Seed the stream or restore a state, and return the state from before."""
    before = stream.rng() if nargout or not arguments else None
    if arguments:
        stream.rng(*map(to_value, arguments))
    return before


def _parameters(values: tuple[Any, ...], sizes: tuple[Any, ...]) -> tuple[AnyArray, ...]:
    """Return a distribution's parameters, each in the size of the result."""
    arrays = [to_floats(value) for value in values]
    shapes = {array.shape for array in arrays if array.size != 1} | (
        {to_shape(sizes)} if sizes else set()
    )
    if len(shapes) > 1:
        raise ValueError(
            "The parameters of a distribution must be scalars, or have the size asked for."
        )
    return expanded(*arrays, np.empty(shapes.pop() if shapes else (1, 1)))[:-1]


@silently
def unifrnd(low: Any, high: Any, *sizes: Any) -> Any:
    """Return uniform numbers between two limits."""
    a, b = _parameters((low, high), sizes)
    return to_value(np.where(a <= b, a + (b - a) * rand(*a.shape), np.nan))


@silently
def normrnd(mu: Any, sigma: Any, *sizes: Any) -> Any:
    """Return normal numbers with this mean and standard deviation."""
    centre, spread = _parameters((mu, sigma), sizes)
    return to_value(np.where(spread >= 0, randn(*centre.shape) * spread + centre, np.nan))


def unidrnd(n: Any, *sizes: Any) -> Any:
    """Return whole numbers from 1 to `n`."""
    [limit] = _parameters((n,), sizes)
    is_valid = (limit >= 1) & (limit == np.floor(limit))
    return to_value(np.where(is_valid, np.floor(limit * rand(*limit.shape)) + 1, np.nan))


def say_that_draws_differ(function: str) -> None:
    say_once(f"{function} repeats under a seed, but it does not pick the same samples as MATLAB.")


def randsample(population: Any, k: Any, replace: Any = False, weights: Any = None) -> Any:
    """Return `k` of the numbers 1 to n as a column, or `k` elements of a vector."""
    say_that_draws_differ("randsample")
    if shape_of(population) == (1, 1):
        population = np.arange(1.0, to_whole(population, "n", least=1) + 1)[:, None]
    items, count = flat(to_array(population)), to_whole(k, "k", least=0)
    if to_scalar(replace, "The choice of replacement"):
        totals = np.cumsum(np.ones(len(items)) if weights is None else flat(to_floats(weights)))
        if len(totals) != len(items) or not (
            np.all(np.diff(totals, prepend=0) >= 0) and totals[-1] > 0
        ):
            raise ValueError(
                "randsample needs a weight of 0 or more for each element, not all of them 0."
            )
        chosen = np.searchsorted(totals, stream.uniform(count) * totals[-1])
    elif weights is None:
        chosen = stream.randperm(len(items), count)
    else:
        raise unsupported("randsample with weights but without replacement")
    picked = items[chosen][:, None]
    return like(population, picked.T if shape_of(population)[0] == 1 else picked)
