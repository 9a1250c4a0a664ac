"""MATLAB's normal numbers: the ziggurat of Marsaglia and Tsang (2000), with 256 layers.

The area under f(x) = exp(-x^2 / 2) is covered by a stack of rectangles that all have the area v.
Layer i, counted from the top and from 0, reaches out to the edge x[i + 1], and lies between the
heights f(x[i + 1]) and f(x[i]). Equal areas mean that f(x[i]) = f(x[i + 1]) + v / x[i + 1], which
gives all edges from r = x[255]. The lowest layer also stands for the tail beyond r.

An attempt takes two 32-bit words, just as one uniform number does. They choose a layer and a place
z in it. Within the edge of the layer above, z is surely under the curve, and is the result. That
settles 98.5% of all attempts, so they are done as arrays. The others use further uniform numbers,
and may fail. They are done one by one, because each moves the start of the next attempt.

Every result needs at least one attempt. So if we draw only as many attempts as results are still
missing, we never go past the place where MATLAB leaves the stream.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.arrays import Array

Words = Callable[..., Any]  # gives one 32-bit word, or an array of so many
Uniform = Callable[[], float]

_LAYERS = 256
_TAIL_START = 3.654152885361009
_BATCH = 16_384  # attempts whose arrays stay in the processor's cache


def _density(x: float) -> float:
    return math.exp(-x * x / 2)


def _edges() -> list[float]:
    tail = math.sqrt(math.pi / 2) * math.erfc(_TAIL_START / math.sqrt(2))
    area = _TAIL_START * _density(_TAIL_START) + tail
    edges = [area / _density(_TAIL_START), _TAIL_START]
    while len(edges) < _LAYERS:
        height = _density(edges[-1]) + area / edges[-1]
        edges.append(math.sqrt(-2 * math.log(height)))
    return [0.0, *reversed(edges)]


_EDGES = _edges()
_HEIGHTS = [_density(edge) for edge in _EDGES]
_INNER, _OUTER = np.array(_EDGES[:-1]), np.array(_EDGES[1:])


def _layer_and_place(first: Any, second: Any) -> tuple[Any, Any]:
    """Split two words, or two arrays of them, into a layer and a number from -1 to 1."""
    bits = (first >> 3) << 24 | second & 0xFFFFFF
    return second >> 24, bits * 2.0**-52 - 1


def _settle(z: float, layer: int, uniform: Uniform) -> float | None:
    """Finish an attempt that is not surely under the curve. None means that it failed."""
    if layer < _LAYERS - 1:
        bottom, top = _HEIGHTS[layer + 1], _HEIGHTS[layer]
        return z if bottom + uniform() * (top - bottom) < _density(z) else None
    while True:
        beyond = -math.log(uniform()) / _TAIL_START
        if -2 * math.log(uniform()) > beyond * beyond:
            return math.copysign(_TAIL_START + beyond, z)


def one_normal(words: Words, uniform: Uniform) -> float:
    """Draw one number. `words` and `uniform` must read the same generator."""
    while True:
        layer, place = _layer_and_place(words(), words())
        z: float = _EDGES[layer + 1] * place
        if abs(z) <= _EDGES[layer]:
            return z
        if (settled := _settle(z, layer, uniform)) is not None:
            return settled


def some_normals(words: Words, uniform: Uniform, most: int) -> Array:
    """Draw up to `most` numbers: those that one batch of attempts gives."""
    count = min(most, _BATCH)
    first, second = words(2 * count).view(np.int64).reshape(count, 2).T
    layers, places = _layer_and_place(first, second)
    z: Array = _OUTER[layers] * places
    is_result = np.abs(z) <= _INNER[layers]
    last_used = -1

    def next_uniform() -> float:
        """Read the next two words as a uniform number, so that they are no attempt after all."""
        nonlocal last_used
        last_used += 1
        if last_used >= count:
            return uniform()
        is_result[last_used] = False
        bits: int = (first.item(last_used) >> 5) << 26 | second.item(last_used) >> 6
        return bits * 2.0**-53

    for attempt in np.flatnonzero(~is_result).tolist():
        if attempt > last_used:
            last_used = attempt
            settled = _settle(z.item(attempt), layers.item(attempt), next_uniform)
            if settled is not None:
                z[attempt], is_result[attempt] = settled, True
    results: Array = z[is_result]
    return results
