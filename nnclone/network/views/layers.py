"""``net.layers[i]``."""

from typing import Any

from nnclone.arrays import Array, as_count
from nnclone.engine.topology import Layer, from_layer
from nnclone.functions.transfer import TRANSFERS
from nnclone.functions.weighting import NET_INPUT_FUNCTIONS
from nnclone.network.initial import LAYER_INITS
from nnclone.network.parts import LayerTraits
from nnclone.network.state import State
from nnclone.network.views.live import read_only
from nnclone.network.views.numbered import View, name_or_none
from nnclone.network.wiring import resize_layer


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

    dimensions = size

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
