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
from nnclone.engine.general.plan import Group, Node
from nnclone.engine.general.weights import Weights
from nnclone.engine.topology import Source

_PRODUCTS_PER_CALL = 2000  # so many multiplications cost less than one more call to NumPy


class _History:
    """A layer's outputs, newest step first: the order in which a link stacks its delays."""

    def __init__(self, before: Array, steps: int, sequences: int) -> None:
        self._size, self._steps, self._sequences = len(before), steps, sequences
        known = before.shape[1] // sequences
        self._memory = np.empty((steps + known, self._size, sequences))
        self._memory[steps:] = before.reshape(self._size, known, sequences).swapaxes(0, 1)[::-1]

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
        shape = (self._steps, len(delays) * self._size, self._sequences)
        strides = self._memory.strides
        windows: Array = np.ndarray(shape, float, self._memory, delays[0] * strides[0], strides)
        return windows[::-1]

    def fill(self, matrix: Array) -> None:
        """Put a matrix of all steps, or a single column, in the place of the outputs."""
        shape = (self._steps, self._sequences) if matrix.shape[1] != 1 else (1, 1)
        self.at(0)[...] = matrix.reshape(self._size, *shape).swapaxes(0, 1)

    def matrix(self) -> Array:
        return self.at(0).swapaxes(0, 1).reshape(self._size, self._steps * self._sequences)


def run_steps(
    group: Group,
    weights: Weights,
    drives: Mapping[int, Array | None],
    before: Mapping[Source, Array],
    steps: int,
    sequences: int,
) -> dict[Source, Array]:
    """Return the outputs of a loop's layers. `drives` holds their terms from outside the loop."""
    histories = {n.source: _History(before[n.source], steps, sequences) for n in group.nodes}
    chains = []
    for node in group.nodes:
        own = histories[node.source]
        terms: list[Iterable[Array]] = [
            map(
                weights.weightings[node.number, link.source],
                histories[link.source].taps(link.delays),
            )
            for link in node.inner
        ]
        if (drive := drives[node.number]) is not None:
            own.fill(drive)  # each step reads its drive there, and then overwrites it
            if _can_add_by_product(node, sequences):
                loop = weights.parts[node.number, node.source]
                with_drive = np.concatenate([np.eye(len(loop)), loop], axis=1)
                terms = [map(with_drive.dot, own.taps((0, *node.inner[0].delays)))]
            else:
                terms.append(own.at(0))
        chains.append(_through_layer(node, terms, own.at(0)))
    deque(zip(*chains, strict=True), maxlen=0)
    return {source: history.matrix() for source, history in histories.items()}


def _can_add_by_product(node: Node, sequences: int) -> bool:
    """Say whether a small layer's drive lies just before all that it reads of the loop."""
    (link, *others), size = node.inner, node.layer.size
    reads_its_last_steps = link.source == node.source and link.delays[-1] == len(link.delays)
    is_small = size * size * sequences <= _PRODUCTS_PER_CALL
    return reads_its_last_steps and is_small and not (others or node.needs_terms)


def _through_layer(node: Node, terms: list[Iterable[Array]], outputs: Array) -> Iterable[object]:
    """Return the chain that fills one step of `outputs` each time it is advanced."""
    combined, transfer = partial(map, node.layer.net_input.combine), node.layer.transfer
    if transfer.is_identity and len(terms) > 1:
        return combined(reduce(combined, terms[:-1]), terms[-1], outputs)
    return map(transfer.one_call or transfer.forward, reduce(combined, terms), outputs)
