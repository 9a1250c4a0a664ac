"""Outputs for any number of samples, by the forward pass that training uses."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.dense.layout import Layout
from nnclone.engine.dense.passes import Forward, block_width, even_slices, padded
from nnclone.engine.dense.samples import forward_cost
from nnclone.engine.problem import Map
from nnclone.engine.threads import Team, block_count, into_parts


@lru_cache(maxsize=8)
def _idle_buffers(layout: Layout, width: int) -> list[tuple[Forward, Array]]:
    """Keep recent buffers for the next call. A thread takes one out while it works."""
    return []


def _run_block(layout: Layout, matrices: list[Array], x: Array) -> Array:
    width = x.shape[1]
    idle = _idle_buffers(layout, width)
    try:
        buffers = idle.pop()
    except IndexError:
        buffers = Forward(layout, width), padded(layout.inputs, width)
    forward, padded_x = buffers
    padded_x[1:] = x
    output = forward.run(matrices, padded_x).copy()
    idle.append(buffers)
    return output


@np.errstate(all="ignore")
def simulate(layout: Layout, weights: Array, x: Array, process: Map, restore: Map) -> Array:
    """Return ``restore(layers(process(x)))`` as a new array of shape (outputs, samples)."""
    matrices, samples = layout.matrices(weights), x.shape[1]
    count = block_count(samples, block_width(layout)) if samples > 1 else 1
    if count == 1:
        return restore(_run_block(layout, matrices, process(x)))
    y = np.empty((len(restore(np.zeros((layout.sizes[-1], 1)))), samples))

    def run_part(number: int, blocks: Sequence[slice]) -> None:
        for block in blocks:
            y[:, block] = restore(_run_block(layout, matrices, process(x[:, block])))

    with Team() as team:
        cost = forward_cost(layout, samples) / 4  # starting a thread costs more than waking one
        team.map(run_part, into_parts(even_slices(samples, count)), cost)
    return y
