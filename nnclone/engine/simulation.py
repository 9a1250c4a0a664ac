"""Outputs for any number of samples, by the forward pass that training uses."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.passes import Forward, block_width, even_slices, padded
from nnclone.engine.samples import forward_cost
from nnclone.engine.threads import Team, block_count, into_parts
from nnclone.engine.topology import Topology

Map = Callable[[Array], Array]


@lru_cache(maxsize=8)
def _idle_buffers(topology: Topology, width: int) -> list[tuple[Forward, Array]]:
    """Keep recent buffers for the next call. A thread takes one out while it works."""
    return []


def _run_block(topology: Topology, matrices: list[Array], x: Array) -> Array:
    width = x.shape[1]
    idle = _idle_buffers(topology, width)
    try:
        buffers = idle.pop()
    except IndexError:
        buffers = Forward(topology, width), padded(topology.inputs, width)
    forward, padded_x = buffers
    padded_x[1:] = x
    output = forward.run(matrices, padded_x).copy()
    idle.append(buffers)
    return output


@np.errstate(all="ignore")
def simulate(topology: Topology, weights: Array, x: Array, process: Map, restore: Map) -> Array:
    """Return ``restore(layers(process(x)))`` as a new array of shape (outputs, samples)."""
    matrices, samples = topology.matrices(weights), x.shape[1]
    count = block_count(samples, block_width(topology)) if samples > 1 else 1
    if count == 1:
        return restore(_run_block(topology, matrices, process(x)))
    y = np.empty((len(restore(np.zeros((topology.sizes[-1], 1)))), samples))

    def run_part(number: int, blocks: Sequence[slice]) -> None:
        for block in blocks:
            y[:, block] = restore(_run_block(topology, matrices, process(x[:, block])))

    with Team() as team:
        cost = forward_cost(topology, samples) / 4  # starting a thread costs more than waking one
        team.map(run_part, into_parts(even_slices(samples, count)), cost)
    return y
