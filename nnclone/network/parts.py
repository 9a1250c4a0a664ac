"""What a network knows of its layers and weights, beyond what an engine needs."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.functions.grids import GRID_DISTANCES, GRIDS
from nnclone.network.settings import Setting
from nnclone.structs import Struct


class LayerTraits(NamedTuple):
    """Functions are held by name, so that a saved network opens whatever it names."""

    name: str = "Layer"
    init_function: str = "initnw"
    dimensions: tuple[int, ...] = ()  # of a map's grid; () stands for one row of all the neurons
    topology_function: str = ""
    distance_function: str = ""
    drawn_positions: Array | None = None  # those that the topology function cannot give again

    def grid(self, size: int) -> tuple[int, ...]:
        """Return the dimensions of a layer with so many neurons."""
        fits = self.dimensions and math.prod(self.dimensions) == size
        return self.dimensions if fits else (size,)

    def laid_out(self, size: int) -> "LayerTraits":
        """Return the traits after a change of the grid. A random grid is drawn now."""
        name = self.topology_function
        is_random = name in GRIDS and GRIDS[name].is_random
        drawn = GRIDS[name].lay_out(self.grid(size)) if is_random else None
        return self._replace(drawn_positions=drawn)

    def positions(self, size: int) -> Array:
        """Return the neurons' places as (dimensions, neurons); empty if the layer is no map."""
        drawn = self.drawn_positions
        if drawn is not None and drawn.shape == (len(self.grid(size)), size):
            return drawn.copy()
        if not (self.topology_function and size):
            return np.empty((0, 0))
        return GRIDS[self.topology_function].lay_out(self.grid(size))

    def distances(self, size: int) -> Array:
        """Return the read-only (neurons, neurons) distances; empty if the layer is no map."""
        positions = self.positions(size)
        if not (self.distance_function and positions.size):
            return np.empty((0, 0))
        return _distances(self.distance_function, positions.tobytes(), size)


@lru_cache(maxsize=2)  # scripts read them, or call adapt, inside loops
def _distances(function: str, positions: bytes, size: int) -> Array:
    distances = GRID_DISTANCES[function].between_columns(np.frombuffer(positions).reshape(-1, size))
    distances.flags.writeable = False
    return distances


def usual_layer_names(count: int) -> list[str]:
    """Return the names of the layers in a network that runs from the first to the last."""
    hidden = ["Hidden"] if count == 2 else [f"Hidden {number}" for number in range(1, count)]
    return [*hidden, "Output"][:count]


@dataclass
class WeightTraits:
    """How one weight matrix or bias starts and learns."""

    learning: Setting
    init_function: str = ""
    init_settings: Struct | None = None  # what the function took from the data; never changed

    def copy(self) -> "WeightTraits":
        return WeightTraits(self.learning.copy(), self.init_function, self.init_settings)
