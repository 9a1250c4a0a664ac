"""Noticing samples that lie beyond the reach of every centre in a radial layer.

A neuron's bump falls off with the distance from its centre. If the next layer has a bias, the
answer is only that bias as soon as all bumps are negligible. Without a bias, as in a GRNN or a PNN,
only the ratios of the bumps count, so the nearest centre answers until the bumps underflow to 0.
"""

from collections.abc import Mapping

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.topology import Source, Topology, from_layer
from nnclone.errors import notice

_NEGLIGIBLE = 1e-8  # for radbas, a little over five spreads from the centre
_UNDERFLOW = float(np.finfo(np.float64).tiny)  # 32 spreads


class Reach:
    """Counts the far samples of one simulation, block by block and from any thread."""

    def __init__(self, topology: Topology) -> None:
        self._floors = {
            from_layer(number): _floor(topology, from_layer(number))
            for number, layer in enumerate(topology.layers, start=1)
            if layer.transfer.is_bump and any(link.function.is_distance for link in layer.links)
        }
        self._counts: list[int] = []

    def watch(self, outputs: Mapping[Source, Array]) -> None:
        """Look at the layers' outputs for one block of samples."""
        is_far = [
            outputs[source].max(axis=0) < floor
            for source, floor in self._floors.items()
            if source in outputs and len(outputs[source])
        ]
        if is_far:
            self._counts.append(int(np.count_nonzero(np.any(is_far, axis=0))))

    def report(self) -> None:
        """Give the notice, if there were far samples."""
        if count := sum(self._counts):
            subject = "A sample lies" if count == 1 else f"{count} samples lie"
            notice(
                f"{subject} so far from every centre that no radial neuron responds, so the "
                "network's output there has no meaning. Scale new inputs in the same way as the "
                "inputs that the network was designed with, or use a larger spread."
            )


def _floor(topology: Topology, source: Source) -> float:
    readers = [
        layer for layer in topology.layers if any(link.source == source for link in layer.links)
    ]
    return _NEGLIGIBLE if any(layer.has_bias for layer in readers) else _UNDERFLOW
