"""Outputs for any number of samples, by the forward pass that training uses."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.dense.layout import Layout
from nnclone.engine.dense.passes import FEWEST_SAMPLES, Forward, block_width, even_slices, padded
from nnclone.engine.dense.samples import forward_cost
from nnclone.engine.problem import Map
from nnclone.engine.threads import Team, block_count, into_parts


class _Runner:
    """The buffers for blocks of one width, and the matrices of the weights that it last ran."""

    def __init__(self, layout: Layout, width: int) -> None:
        self._forward, self._x = Forward(layout, width), padded(layout.inputs, width)
        self._inputs = self._x[1:]
        self._weights: Array | None = None

    def run(self, weights: Array, x: Array) -> Array:
        if weights is not self._weights:  # the matrices are views, so they follow a change in place
            self._weights, self._matrices = weights, self._forward.layout.matrices(weights)
        self._inputs[...] = x
        return self._forward.run(self._matrices, self._x).copy()


@lru_cache(maxsize=8)
def _idle_runners(layout: Layout, width: int) -> list[_Runner]:
    """Keep recent buffers for the next call. A thread takes one out while it works."""
    return []


def _run_block(layout: Layout, weights: Array, x: Array) -> Array:
    idle = _idle_runners(layout, x.shape[1])
    try:
        runner = idle.pop()
    except IndexError:
        runner = _Runner(layout, x.shape[1])
    output = runner.run(weights, x)
    idle.append(runner)
    return output


@np.errstate(all="ignore")
def simulate(layout: Layout, weights: Array, x: Array, process: Map, restore: Map) -> Array:
    """Return ``restore(layers(process(x)))`` as a new array of shape (outputs, samples)."""
    samples = x.shape[1]
    count = block_count(samples, block_width(layout)) if samples > FEWEST_SAMPLES else 1
    if count == 1:
        return restore(_run_block(layout, weights, process(x)))
    y = np.empty((len(restore(np.zeros((layout.sizes[-1], 1)))), samples))

    def run_part(number: int, blocks: Sequence[slice]) -> None:
        for block in blocks:
            y[:, block] = restore(_run_block(layout, weights, process(x[:, block])))

    with Team() as team:
        cost = forward_cost(layout, samples) / 4  # starting a thread costs more than waking one
        team.map(run_part, into_parts(even_slices(samples, count)), cost)
    return y
