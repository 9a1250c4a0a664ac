"""A loop, run one step after the other.

A step is a few NumPy calls on tiny arrays, so Python's own work would take most of the time.
Each layer therefore becomes a chain of lazy `map` objects over views of its steps. Advancing all
chains together runs the whole series without one line of Python per step.
"""

from collections import deque
from collections.abc import Iterable, Mapping
from functools import partial, reduce

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.general.plan import Group
from nnclone.engine.general.weights import Weights
from nnclone.engine.topology import Source


class _History:
    """A layer's outputs, newest step first: the order in which a link stacks its delays."""

    def __init__(self, before: Array, steps: int, sequences: int) -> None:
        self._steps, known = steps, before.shape[1] // sequences
        self._memory = np.empty((steps + known, len(before), sequences))
        self._memory[steps:] = _by_step(before, known, sequences)[::-1]

    def at(self, delay: int) -> Array:
        """Return what each step finds `delay` steps before it, as (steps, neurons, sequences)."""
        return self._memory[delay : delay + self._steps][::-1]

    def taps(self, delays: tuple[int, ...]) -> Iterable[Array]:
        """Return, step by step, the outputs at these delays one above the other."""
        if len(delays) == 1:
            return self.at(delays[0])
        if delays[-1] - delays[0] >= len(delays) or not self._memory.size:
            return map(np.concatenate, zip(*map(self.at, delays), strict=True))
        # Delays with no gap lie side by side already, so overlapping views need no copy.
        _, size, sequences = self._memory.shape
        shape, strides = (self._steps, len(delays) * size, sequences), self._memory.strides
        windows: Array = np.ndarray(shape, float, self._memory, delays[0] * strides[0], strides)
        return windows[::-1]


def _by_step(matrix: Array, steps: int, sequences: int) -> Array:
    return matrix.reshape(len(matrix), steps, sequences).swapaxes(0, 1)


def run_steps(
    group: Group,
    weights: Weights,
    drives: Mapping[int, Array | None],
    before: Mapping[Source, Array],
    steps: int,
    sequences: int,
) -> dict[Source, Array]:
    """Return the outputs of a loop's layers. `drives` holds their terms from outside the loop."""
    histories = {
        node.source: _History(before[node.source], steps, sequences) for node in group.nodes
    }
    chains = []
    for node in group.nodes:
        layer, drive = weights.topology.layers[node.number - 1], drives[node.number]
        terms: list[Iterable[Array]] = [
            map(weights.weightings[node.number, source], histories[source].taps(delays))
            for source, delays, _, _ in node.inner
        ]
        outputs = histories[node.source].at(0)
        if drive is not None:  # it waits in the place of the outputs, which overwrite it
            outputs[...] = drive if drive.shape[1] == 1 else _by_step(drive, steps, sequences)
            terms.append(outputs)
        combined = partial(map, layer.net_input.combine)
        if layer.transfer.is_identity and len(terms) > 1:
            chains.append(combined(reduce(combined, terms[:-1]), terms[-1], outputs))
        else:
            transfer = layer.transfer.one_call or layer.transfer.forward
            chains.append(map(transfer, reduce(combined, terms), outputs))
    deque(zip(*chains, strict=True), maxlen=0)
    return {
        source: history.at(0).swapaxes(0, 1).reshape(len(before[source]), steps * sequences)
        for source, history in histories.items()
    }
