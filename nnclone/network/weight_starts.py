"""The functions that start one weight matrix or bias: its ``initFcn``."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array, as_array
from nnclone.errors import counted, notice
from nnclone.functions.class_shares import CLASS_SHARES, ONE_ROW_PER_CLASS
from nnclone.network.parts import LayerTraits, WeightTraits
from nnclone.network.ports import Port
from nnclone.parameters import Registry
from nnclone.stream import symmetric
from nnclone.structs import Struct

_MOST_SAMPLES_FOR_AXES = 10_000  # with more, MATLAB starts all neurons of a map at the mean
_DEVIATIONS = 2.5  # how far a map reaches along each principal axis


class WeightStart(NamedTuple):
    """All that a weight's initialisation function may read."""

    shape: tuple[int, int]  # (neurons, columns)
    ranges: Array  # (columns, 2): the lowest and highest value that each column multiplies
    traits: WeightTraits
    layer: LayerTraits
    output: Port | None  # if the layer gives one


class WeightInit(NamedTuple):
    name: str
    draw: Callable[[WeightStart], Array]
    fit: Callable[[Array], Struct] | None = None  # takes `init_settings` from an input's samples


def _known_ranges(start: WeightStart) -> Array:
    """Return the ranges, with [-1, 1] for those that are unknown."""
    return np.where(np.isfinite(start.ranges).all(axis=1, keepdims=True), start.ranges, [-1, 1])


def _midpoints(start: WeightStart) -> Array:
    return np.full(start.shape, _known_ranges(start).mean(axis=1))


def _of_length_one(start: WeightStart, axis: int) -> Array:
    w = symmetric(*start.shape)
    w /= np.linalg.norm(w, axis=axis, keepdims=True)
    return w


def _principal_axes(x: Array) -> Struct:
    """Return the samples' mean, and their principal axes as columns of the map's half length."""
    x = x[:, ~np.isnan(x).any(axis=0)]
    rows, samples = x.shape
    if not samples:
        raise ValueError("Every sample has NaN in its inputs. Fill the gaps, or drop those rows.")
    mean = x.mean(axis=1, keepdims=True)
    sizes = Struct(inputSize=rows, sampleSize=samples, numElements=x.size)
    if samples > _MOST_SAMPLES_FOR_AXES:
        return Struct(vars(sizes), mean=mean)
    axes, lengths, _ = np.linalg.svd(x - mean, full_matrices=False)
    basis = _DEVIATIONS * axes * lengths / math.sqrt(samples)
    return Struct(vars(sizes), posMean=mean, posBasis=basis)


def _along_principal_axes(start: WeightStart) -> Array:
    """Lay the grid over the samples, with its longest side along their first principal axis."""
    (neurons, columns), settings = start.shape, start.traits.init_settings
    if not (settings and "inputSize" in settings and np.all(settings.inputSize == columns)):
        settings = _principal_axes(_known_ranges(start))
    if "posBasis" not in settings:
        return np.full(start.shape, np.ravel(settings["mean"]))
    basis = np.reshape(settings.posBasis, (columns, -1))[:, :columns]
    grid, positions = start.layer.grid(neurons), start.layer.positions(neurons)
    if not positions.size:
        raise ValueError("initsompc needs a map. Set the layer's topologyFcn, such as 'hextop'.")
    positions = positions[np.argsort(np.negative(grid), kind="stable")][: basis.shape[1]]
    low, width = positions.min(axis=1, keepdims=True), np.ptp(positions, axis=1, keepdims=True)
    # As in MATLAB, the map lies at -1, and not at 0, on the axes that it does not span.
    places = np.full((basis.shape[1], neurons), -1.0)
    places[: len(positions)] += 2 * (positions - low) / np.where(width > 0, width, 1)
    w: Array = np.ravel(settings.posMean) + (basis @ places).T
    return w


def _by_class_shares(start: WeightStart) -> Array:
    """Give each class a run of the competing neurons, in proportion to its samples."""
    classes, neurons = start.shape
    counts = np.ones(classes)
    for step in start.output.steps if start.output else ():
        if step.processing == CLASS_SHARES and step.settings:
            counts = as_array(step.settings.classRatios, "classRatios").ravel()
    if len(counts) != classes or counts.min() < 0 or not counts.sum() > 0:
        raise ValueError(ONE_ROW_PER_CLASS)
    ends = np.floor(neurons * counts.cumsum() / counts.sum() + 1e-9).astype(int)
    owned = np.diff(ends, prepend=0)
    if len(lacking := np.flatnonzero((owned == 0) & (counts > 0))):
        notice(
            f"Class {lacking[0] + 1} gets none of the {counted(neurons, 'neuron')}, so the network "
            "can never predict this class. Use more neurons."
        )
    return np.eye(classes).repeat(owned, axis=1)


WEIGHT_INITS = Registry[WeightInit]("initialisation function for a weight")
for _weight_init in (
    WeightInit("initzero", lambda start: np.zeros(start.shape)),
    WeightInit("rands", lambda start: symmetric(*start.shape)),
    WeightInit("randnr", lambda start: _of_length_one(start, axis=1)),
    WeightInit("randnc", lambda start: _of_length_one(start, axis=0)),
    WeightInit("midpoint", _midpoints),
    WeightInit("initcon", lambda start: np.full(start.shape, start.shape[0] * math.e)),
    WeightInit("initsompc", _along_principal_axes, _principal_axes),
    WeightInit("initlvq", _by_class_shares),
):
    WEIGHT_INITS.add(_weight_init.name, _weight_init)
