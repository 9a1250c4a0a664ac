"""How a layer's sources become its net input: weight functions, and net input functions."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.functions.distance import Distances
from nnclone.parameters import Registry

Weighting = Callable[[Array], Array]
Slopes = Callable[[Array, Array, Array], Array]

_TINY_SUM = 1e-280  # products with smaller numbers lose digits to underflow


class WeightFunction(NamedTuple):
    """Combines weights w (neurons, rows) and a source p (rows, samples) into z (neurons, samples).

    Attributes
    ----------
    bind
        ``bind(w)`` is the function from p to a new z. It does once what depends on w alone.
    by_weights
        ``by_weights(w, p, z)`` is dz[i]/dw[i, r] as (rows, neurons, samples), or as
        (rows, 1, samples) where all neurons agree.
    to_source
        ``to_source(w, p, z, d)`` turns derivatives by z, as (neurons, depth, samples), into
        derivatives by p, as (rows, depth, samples).
    highest
        ``highest(w, p)`` is the row of the first maximum in each column of z, found without z.
    """

    name: str
    bind: Callable[[Array], Weighting]
    by_weights: Slopes
    to_source: Callable[[Array, Array, Array, Array], Array]
    is_product: bool = False  # it is w @ p
    is_distance: bool = False  # it is 0 where p equals a row of w
    highest: Callable[[Array, Array], Indices] | None = None
    bind_squared: Callable[[Array], Weighting] | None = None  # like `bind`, for the squares of z

    def apply(self, w: Array, p: Array) -> Array:
        return self.bind(w)(p)


class NetInputFunction(NamedTuple):
    """Combines a layer's weighted sources and its bias, two at a time, into its net input."""

    name: str
    combine: np.ufunc
    slope: Callable[[Sequence[Array]], Array | float]  # by one term, from all the other terms
    is_sum: bool = False

    def apply(self, terms: Sequence[Array]) -> Array:
        return reduce(self.combine, terms)


def _product(w: Array) -> Weighting:
    return w.dot


def _product_by_weights(w: Array, p: Array, z: Array) -> Array:
    return p[:, None]


def _product_to_source(w: Array, p: Array, z: Array, d: Array) -> Array:
    neurons, depth, samples = d.shape
    flat: Array = w.T.dot(d.reshape(neurons, depth * samples))
    return flat.reshape(len(flat), depth, samples)


def _column_sums(p: Array) -> Array:
    """Return what normprod divides by. A column that sums to 0 gives 0."""
    sums: Array = np.add.reduce(p)
    sums[sums == 0] = np.inf
    return sums


def _normalised_product(w: Array, p: Array) -> Array:
    sums = _column_sums(p)
    z: Array = w.dot(p) / sums
    if np.count_nonzero(tiny := np.abs(sums) < _TINY_SUM):
        z[:, tiny] = w.dot(p[:, tiny] / sums[tiny])
    return z


def _normalised_by_weights(w: Array, p: Array, z: Array) -> Array:
    return (p / _column_sums(p))[:, None]


def _normalised_to_source(w: Array, p: Array, z: Array, d: Array) -> Array:
    through_sum = np.add.reduce(d * z[:, None])
    by_source: Array = (_product_to_source(w, p, z, d) - through_sum) / _column_sums(p)
    return by_source


def _differences(w: Array, p: Array) -> Array:
    return w.T[:, :, None] - p[:, None]


def _squared_distances(w: Array) -> Weighting:
    return Distances(w).squared


def _negative_distances(w: Array) -> Weighting:
    distances = Distances(w)

    def negative(p: Array) -> Array:
        z = distances(p)
        return np.subtract(0.0, z, z)

    return negative


def _nearest(w: Array, p: Array) -> Indices:
    return Distances(w).nearest(p)


def _euclidean_slopes(w: Array, p: Array, z: Array) -> Array:
    """Return (w - p) / z, for either sign of z. A sample that lies on a centre has no slope."""
    slopes = _differences(w, p)
    slopes /= np.where(z == 0, np.inf, z)
    return slopes


def _city_block(w: Array, p: Array) -> Array:
    z = np.zeros((len(w), p.shape[1]))
    for centres, samples in zip(w.T, p, strict=True):
        z += np.abs(centres[:, None] - samples)
    return z


def _city_block_slopes(w: Array, p: Array, z: Array) -> Array:
    return np.sign(_differences(w, p))


def _distance_to_source(slopes: Slopes, w: Array, p: Array, z: Array, d: Array) -> Array:
    """A distance depends on w - p alone, so its two slopes differ only in sign."""
    by_source: Array = -np.einsum("rsq,skq->rkq", slopes(w, p, z), d)
    return by_source


def _distance(name: str, bind: Callable[[Array], Weighting], slopes: Slopes) -> WeightFunction:
    return WeightFunction(
        name, bind, slopes, partial(_distance_to_source, slopes), is_distance=True
    )


def _bound(function: Callable[[Array, Array], Array], w: Array) -> Weighting:
    return partial(function, w)


def _slope_of_sum(others: Sequence[Array]) -> float:
    return 1.0


def _slope_of_product(others: Sequence[Array]) -> Array | float:
    return reduce(np.multiply, others) if others else 1.0


DOTPROD = WeightFunction("dotprod", _product, _product_by_weights, _product_to_source, True)
NORMPROD = WeightFunction(
    "normprod", partial(_bound, _normalised_product), _normalised_by_weights, _normalised_to_source
)
DIST = _distance("dist", Distances, _euclidean_slopes)._replace(bind_squared=_squared_distances)
NEGDIST = _distance("negdist", _negative_distances, _euclidean_slopes)._replace(highest=_nearest)
MANDIST = _distance("mandist", partial(_bound, _city_block), _city_block_slopes)
NETSUM = NetInputFunction("netsum", np.add, _slope_of_sum, is_sum=True)
NETPROD = NetInputFunction("netprod", np.multiply, _slope_of_product)

WEIGHT_FUNCTIONS = Registry[WeightFunction]("weight function")
for _weighting in (DOTPROD, NORMPROD, DIST, NEGDIST, MANDIST):
    WEIGHT_FUNCTIONS.add(_weighting.name, _weighting)
NET_INPUT_FUNCTIONS = Registry[NetInputFunction]("net input function")
for _net_input in (NETSUM, NETPROD):
    NET_INPUT_FUNCTIONS.add(_net_input.name, _net_input)
