"""Where the neurons of a map lie, and how far apart they are.

Positions are (dimensions, neurons), and neurons count along the first dimension first. In every
grid, neighbours are at most 1 apart.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.parameters import Registry
from nnclone.stream import symmetric

ROUNDING = 1e-5  # a distance may pass a radius by this, and still count as inside it
_SHAKE = 0.2  # how far randtop moves a neuron along each axis


class GridTopology(NamedTuple):
    name: str
    lay_out: Callable[[tuple[int, ...]], Array]
    is_random: bool = False


class GridDistance(NamedTuple):
    name: str
    between_columns: Callable[[Array], Array]


def _square(dimensions: tuple[int, ...]) -> Array:
    return np.indices(dimensions, float).reshape(len(dimensions), -1, order="F")


def _hexagonal(dimensions: tuple[int, ...]) -> Array:
    """Stack rows, planes and so on, with every second one over the hollows of the one before."""
    counts = _square(dimensions)
    positions = counts.copy()
    hollow = np.zeros((len(dimensions), 1))  # the middle of the triangle or pyramid so far
    hollow[0] = 0.5
    for axis in range(1, len(dimensions)):
        height = math.sqrt(1 - np.sum(hollow**2))
        positions[axis] *= height
        positions += hollow * (counts[axis] % 2)
        hollow[axis] = height / (axis + 2)
    return positions


def _triangular(dimensions: tuple[int, ...]) -> Array:
    """The neurons are the middles of triangles, so each has three neighbours in its plane."""
    positions = _square(dimensions)
    if len(dimensions) > 1:
        points_down = (positions[0] + positions[1]) % 2
        positions[0] *= math.sqrt(3) / 2
        positions[1] = 1.5 * positions[1] + 0.5 * points_down
    return positions


def _shaken(dimensions: tuple[int, ...]) -> Array:
    """Move the neurons of a hexagonal grid at random, and shrink it so that no link breaks."""
    positions = _hexagonal(dimensions)
    positions += _SHAKE * symmetric(*positions.shape)
    return positions / (1 + 2 * _SHAKE * math.sqrt(len(dimensions)))


def offset_norms(rows: Array, columns: Array, metric: str) -> Array:
    """Return the distance from each row of one matrix to each column of another."""
    from scipy.spatial.distance import cdist

    distances: Array = cdist(rows, columns.T, metric)
    return distances


def _by_offsets(metric: str) -> Callable[[Array], Array]:
    return lambda positions: offset_norms(positions.T, positions, metric)


def _hops(positions: Array) -> Array:
    """Count the links on the shortest way. Where there is no way, give the number of neurons."""
    from scipy.sparse.csgraph import shortest_path

    linked = offset_norms(positions.T, positions, "euclidean") <= 1 + ROUNDING
    hops: Array = shortest_path(linked, "D", unweighted=True)
    return np.minimum(hops, len(hops))


GRIDS = Registry[GridTopology]("topology function")
for _grid in (
    GridTopology("hextop", _hexagonal),
    GridTopology("gridtop", _square),
    GridTopology("tritop", _triangular),
    GridTopology("randtop", _shaken, is_random=True),
):
    GRIDS.add(_grid.name, _grid)

GRID_DISTANCES = Registry[GridDistance]("distance function")
for _distance in (
    GridDistance("linkdist", _hops),
    GridDistance("dist", _by_offsets("euclidean")),
    GridDistance("mandist", _by_offsets("cityblock")),
    GridDistance("boxdist", _by_offsets("chebyshev")),
):
    GRID_DISTANCES.add(_distance.name, _distance)
