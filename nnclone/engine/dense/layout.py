"""A topology as the dense engine sees it: one input, and layers that each run once.

Several inputs and input delays need nothing more than this. Their taps, stacked in the order of
the weights, are the one input.
"""

from functools import lru_cache

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.problem import Feed
from nnclone.engine.topology import Link, Topology


class Layout:
    """Source 0 is the stacked input, and source i is layer i.

    Attributes
    ----------
    inputs, sizes
        The rows of the stacked input, and of every source.
    sources, layer_rows
        For each layer: its sources, and the rows of its matrix that each earlier layer feeds.
    """

    def __init__(self, topology: Topology, taps: list[Link]) -> None:
        self.topology, self._taps = topology, taps
        self.layers, self.shapes, self.spans = topology.layers, topology.shapes, topology.spans
        self.weight_count, self.matrices = topology.weight_count, topology.matrices
        self.inputs = sum(topology.size_of(tap.source) * len(tap.delays) for tap in taps)
        self.sizes = [self.inputs, *(layer.size for layer in self.layers)]
        self.takes_x_whole = not topology.input_delay and len(taps) == len(topology.input_sizes)
        self.layer_rows: list[dict[int, slice]] = []
        self.sources: list[tuple[int, ...]] = []
        for layer, rows in zip(self.layers, topology.rows, strict=True):
            earlier = {source.number: rows[source] for source in rows if source.is_layer}
            self.layer_rows.append(earlier)
            self.sources.append((0, *earlier) if len(earlier) < len(layer.links) else (*earlier,))

    def stacked(self, feed: Feed) -> Feed:
        """Return a feed whose columns, once processed, are those of the stacked input."""
        if self.takes_x_whole:
            return feed
        topology, width = self.topology, feed.steps * feed.sequences
        inputs = np.split(feed.process(feed.x), np.cumsum(topology.input_sizes)[:-1])
        blocks = []
        for tap in self._taps:
            for delay in tap.delays:
                start = (topology.input_delay - delay) * feed.sequences
                blocks.append(inputs[tap.source.number - 1][:, start : start + width])
        return feed._replace(x=np.concatenate(blocks), process=_unchanged)


def _unchanged(x: Array) -> Array:
    return x


@lru_cache(maxsize=16)
def dense_layout(topology: Topology) -> Layout | None:
    """Return the layout, or None for a topology that needs the general engine."""
    last = len(topology.layers)
    if topology.outputs != (last,) or topology.layer_delay:
        return None
    taps: list[Link] = []
    feeding = {last}
    for number, layer in enumerate(topology.layers, start=1):
        if not (layer.links and layer.net_input.is_sum and layer.bias_learns):
            return None
        own_taps = []
        for link in layer.links:
            if not (link.function.is_product and link.learns):
                return None
            if link.source.is_input:
                own_taps.append(link)
            elif link.source.number < number:
                feeding.add(link.source.number)
            else:
                return None
        if own_taps and taps and own_taps != taps:
            return None
        taps = own_taps or taps
    return Layout(topology, taps) if len(feeding) == last else None
