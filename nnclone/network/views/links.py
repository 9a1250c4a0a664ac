"""``net.inputWeights[i,j]``, ``net.layerWeights[i,j]`` and ``net.biases[i]``."""

from functools import partial
from typing import Any

import numpy as np

from nnclone.arrays import Data, as_array, as_count
from nnclone.engine.topology import BIAS, Link, Source
from nnclone.functions.weighting import WEIGHT_FUNCTIONS
from nnclone.network.parts import WeightTraits
from nnclone.network.state import State
from nnclone.network.views.live import LiveArray
from nnclone.network.views.numbered import Several, View, name_or_none
from nnclone.network.views.weights import PlaceCells
from nnclone.network.weight_starts import WEIGHT_INITS
from nnclone.parameters import FLAG


def as_delays(delays: Data, name: str) -> tuple[int, ...]:
    """Return a user's delays, which must be whole numbers from 0 that rise."""
    values = [as_count(delay, f"Each delay in {name}") for delay in as_array(delays, name).flat]
    if not values or values != sorted(set(values)):
        raise ValueError(
            f"{name} must list at least one delay, each longer than the one before, such as "
            f"[1, 2] or range(1, 3). It is {values}."
        )
    return tuple(values)


class _WeightView(View):
    _label = "A weight or bias"

    def __init__(self, state: State, layer: int, source: Source) -> None:
        self._state, self._layer, self._source = state, layer, source

    @property
    def _traits(self) -> WeightTraits:
        return self._state.editable_traits(self._layer, self._source)

    def _set_learns(self, learns: bool) -> None:
        raise NotImplementedError

    @property
    def learn(self) -> bool:
        return self._state.topology.learns(self._layer, self._source)

    @learn.setter
    def learn(self, learns: bool) -> None:
        self._set_learns(FLAG.checked("learn", learns))

    @property
    def learnFcn(self) -> Any:
        return self._traits.learning.name

    @learnFcn.setter
    def learnFcn(self, function: Any) -> None:
        self._traits.learning = self._traits.learning.with_function(function)

    @property
    def learnParam(self) -> Any:
        return self._traits.learning.values

    @learnParam.setter
    def learnParam(self, values: Any) -> None:
        self._traits.learning = self._traits.learning.with_parameters(values)

    @property
    def initFcn(self) -> Any:
        return self._traits.init_function

    @initFcn.setter
    def initFcn(self, function: Any) -> None:
        self._traits.init_function = name_or_none(WEIGHT_INITS, function)


class BiasView(_WeightView):
    def _set_learns(self, learns: bool) -> None:
        self._state.rewire(self._state.topology.with_layer(self._layer, bias_learns=learns))

    @property
    def size(self) -> int:
        return self._state.topology.layers[self._layer - 1].size


class LinkView(_WeightView):
    @property
    def _link(self) -> Link:
        return self._state.topology.link(self._layer, self._source)

    def _change_link(self, **changes: Any) -> None:
        topology = self._state.topology
        self._state.rewire(topology.with_link(self._layer, self._link._replace(**changes)))

    def _set_learns(self, learns: bool) -> None:
        self._change_link(learns=learns)

    @property
    def size(self) -> tuple[int, ...]:
        return self._state.topology.part(self._state.weights, self._layer, self._source).shape

    @property
    def delays(self) -> Any:
        return LiveArray.of(np.array(self._link.delays), partial(setattr, self, "delays"))

    @delays.setter
    def delays(self, delays: Data) -> None:
        self._change_link(delays=as_delays(delays, "delays"))

    @property
    def weightFcn(self) -> Any:
        return self._link.function.name

    @weightFcn.setter
    def weightFcn(self, function: Any) -> None:
        self._change_link(function=WEIGHT_FUNCTIONS[function])


class LinkCells(PlaceCells):
    """An entry is None where nothing is connected. ``[:]`` stands for all that are connected."""

    def __getitem__(self, key: Any) -> Any:
        if key in (slice(None), (slice(None), slice(None))):
            return Several([view for view in self if view is not None])
        layer, source = self._locate(key)
        if not self._is_connected(layer, source):
            return None
        return (BiasView if source == BIAS else LinkView)(self._state, layer, source)
