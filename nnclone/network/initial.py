"""Initial weights, drawn in MATLAB's order: for a whole layer, or for each weight by itself."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.topology import Layer, Source
from nnclone.functions.transfer import Range
from nnclone.network.parts import LayerTraits, WeightTraits
from nnclone.network.ports import Port
from nnclone.network.weight_starts import WEIGHT_INITS, WeightStart
from nnclone.parameters import Registry
from nnclone.stream import symmetric


class LayerStart(NamedTuple):
    """All that a layer's initialisation function may read."""

    layer: Layer
    traits: LayerTraits
    rows: dict[Source, slice]  # of the layer's (fan-in, neurons) matrix
    ranges: Array  # (fan-in, 2), with the bias's row if there is one
    weight_traits: Callable[[Source], WeightTraits]
    output: Port | None  # if the layer gives one


class LayerInit(NamedTuple):
    name: str
    fill: Callable[[Array, LayerStart], None]  # writes into the layer's (fan-in, neurons) matrix
    asks_the_weights: bool = False  # it only calls each weight's own function


def _by_nguyen_widrow(matrix: Array, start: LayerStart) -> None:
    layer, first = start.layer, int(start.layer.has_bias)
    ranges, active_range = start.ranges[first:], layer.transfer.active_range
    if not (layer.size and len(ranges)):
        return
    if math.isinf(active_range[1] - active_range[0]):
        w = symmetric(layer.size, len(ranges))
        b = symmetric(layer.size) if layer.has_bias else np.empty(0)
    else:
        if np.count_nonzero(is_open := np.isinf(ranges)):
            ranges = np.where(is_open, np.sign(ranges), ranges)
        w, b = _spread_evenly(layer.size, ranges, active_range)
    matrix[first:] = w.T
    if layer.has_bias:
        matrix[0] = b


def _spread_evenly(size: int, ranges: Array, active_range: Range) -> tuple[Array, Array]:
    """Spread the neurons' active regions over their inputs' range (Nguyen and Widrow 1990)."""
    varies = ranges[:, 1] > ranges[:, 0]
    low, high = ranges[varies].T
    weights = np.zeros((size, len(ranges)))
    if not len(low):
        return weights, np.zeros(size)
    half_width = (active_range[1] - active_range[0]) / 2
    length = 0.7 * size ** (1 / len(low)) * half_width
    w = symmetric(size, len(low))
    w *= length / np.sqrt((w * w).sum(axis=1, keepdims=True))
    evenly = np.arange(1 - size, size, 2) / max(size - 1, 1)  # from -1 to 1
    b = length * evenly * np.sign(w[:, 0]) + sum(active_range) / 2
    gain = 2 / (high - low)  # fold in the map of each input's range onto [-1, 1]
    weights[:, varies] = w * gain
    return weights, b + w @ (1 - high * gain)


def _weight_by_weight(matrix: Array, start: LayerStart) -> None:
    """The bias is drawn first. A weight without a function stays as it is."""
    for source, rows in start.rows.items():
        traits, part = start.weight_traits(source), matrix[rows].T
        if traits.init_function and part.size:
            shape = (len(part), part.shape[1])
            own = WeightStart(shape, start.ranges[rows], traits, start.traits, start.output)
            part[...] = WEIGHT_INITS[traits.init_function].draw(own)


LAYER_INITS = Registry[LayerInit]("initialisation function for a layer")
for _layer_init in (
    LayerInit("initnw", _by_nguyen_widrow),
    LayerInit("initwb", _weight_by_weight, asks_the_weights=True),
):
    LAYER_INITS.add(_layer_init.name, _layer_init)
