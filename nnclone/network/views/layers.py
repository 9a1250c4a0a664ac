"""``net.layers[i]``."""

import math
from functools import partial
from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_count
from nnclone.engine.topology import Layer, from_layer
from nnclone.functions.grids import GRID_DISTANCES, GRIDS
from nnclone.functions.transfer import TRANSFERS
from nnclone.functions.weighting import NET_INPUT_FUNCTIONS
from nnclone.network.initial import LAYER_INITS
from nnclone.network.parts import LayerTraits
from nnclone.network.state import State
from nnclone.network.views.live import LiveArray, read_only
from nnclone.network.views.numbered import View, name_or_none
from nnclone.network.wiring import resize_layer


def as_dimensions(dimensions: Data) -> tuple[int, ...]:
    """Return a user's sizes of a grid."""
    sizes = as_array(dimensions, "dimensions").ravel().tolist()
    if not sizes:
        raise ValueError("dimensions must list at least one size, such as [8, 8].")
    return tuple(as_count(size, "Each size in dimensions", least=1) for size in sizes)


class LayerView(View):
    _label = "A layer"

    def __init__(self, state: State, number: int) -> None:
        self._state, self._number = state, number

    @property
    def _layer(self) -> Layer:
        return self._state.topology.layers[self._number - 1]

    @property
    def _traits(self) -> LayerTraits:
        return self._state.layer_traits[self._number - 1]

    def _change_layer(self, **changes: Any) -> None:
        self._state.rewire(self._state.topology.with_layer(self._number, **changes))

    @property
    def name(self) -> str:
        return self._traits.name

    @name.setter
    def name(self, name: str) -> None:
        self._state.set_layer_traits(self._number, name=str(name))

    @property
    def size(self) -> int:
        return self._layer.size

    @size.setter
    def size(self, size: int) -> None:
        resize_layer(self._state, self._number, as_count(size, "A layer's size", least=1))
        if self._traits.drawn_positions is not None and not self._traits.dimensions:
            self._change_grid()

    def _change_grid(self, **changes: Any) -> None:
        traits = self._traits._replace(**changes).laid_out(self.size)
        self._state.set_layer_traits(self._number, **traits._asdict())

    @property
    def dimensions(self) -> Any:
        grid = self._traits.grid(self.size)
        if len(grid) == 1:
            return self.size
        return LiveArray.of(np.array(grid), partial(setattr, self, "dimensions"))

    @dimensions.setter
    def dimensions(self, dimensions: Data) -> None:
        grid = as_dimensions(dimensions)
        resize_layer(self._state, self._number, math.prod(grid))
        self._change_grid(dimensions=grid if len(grid) > 1 else ())

    @property
    def topologyFcn(self) -> Any:
        return self._traits.topology_function

    @topologyFcn.setter
    def topologyFcn(self, function: Any) -> None:
        self._change_grid(topology_function=name_or_none(GRIDS, function))

    @property
    def distanceFcn(self) -> Any:
        return self._traits.distance_function

    @distanceFcn.setter
    def distanceFcn(self, function: Any) -> None:
        name = name_or_none(GRID_DISTANCES, function)
        self._state.set_layer_traits(self._number, distance_function=name)

    @property
    def positions(self) -> Array:
        return read_only(self._traits.positions(self.size))

    @property
    def distances(self) -> Array:
        return read_only(self._traits.distances(self.size))

    @property
    def range(self) -> Array:
        return read_only(self._state.range_of(from_layer(self._number)))

    @property
    def transferFcn(self) -> Any:
        return self._layer.transfer.name

    @transferFcn.setter
    def transferFcn(self, function: Any) -> None:
        self._change_layer(transfer=TRANSFERS[function])

    @property
    def netInputFcn(self) -> Any:
        return self._layer.net_input.name

    @netInputFcn.setter
    def netInputFcn(self, function: Any) -> None:
        self._change_layer(net_input=NET_INPUT_FUNCTIONS[function])

    @property
    def initFcn(self) -> Any:
        return self._traits.init_function

    @initFcn.setter
    def initFcn(self, function: Any) -> None:
        name = name_or_none(LAYER_INITS, function)
        self._state.set_layer_traits(self._number, init_function=name)
