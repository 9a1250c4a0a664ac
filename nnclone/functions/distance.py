"""Euclidean distances between many centres and many samples.

One matrix product gives them all, because |w - p|^2 = |w|^2 + |p|^2 - 2 w.p. Its rounding error is
proportional to |w|^2 + |p|^2, so that form alone fails in two places. Far from the origin it loses
every distance, which is mended by moving the origin to the middle of the centres. Near a centre it
loses the small distances, so those few are computed again from their differences. A sample that
lies on a centre then has the distance 0 exactly, and all others are right to about 12 digits.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from nnclone.arrays import Array, Indices

_BLOCK_NUMBERS = 100_000  # distances that stay in the cache together
_FEWEST_COLUMNS = 8  # with fewer, reading the centres costs more than using them
_FEW_DIFFERENCES = 20_000  # up to this many, plain differences are quicker than the product
_NEAR = 1e-3  # a squared distance below this share of |p|^2 has lost too many digits


class Distances:
    """The distances from fixed centres, one per row, to samples, one per column.

    Examples
    --------
    >>> Distances(np.array([[0.0, 0.0], [3.0, 0.0]]))(np.array([[3.0], [4.0]])).tolist()
    [[5.0], [4.0]]
    """

    def __init__(self, centres: Array) -> None:
        self.centres = centres

    def __call__(self, samples: Array) -> Array:
        """Return the distances as a new (centres, samples) array, in either memory order."""
        squares = self.squared(samples)
        return np.sqrt(squares, squares)

    def squared_blocks(self, samples: Array) -> Iterator[tuple[slice, Array]]:
        """Yield a few columns at a time with their squared distances, to hold little memory."""
        for columns in self._blocks(samples):
            yield columns, self.squared(samples[:, columns])

    def nearest(self, samples: Array) -> Indices:
        """Return the first of the centres that are nearest to each sample.

        Squared distances that differ by less than about 1e-15 of the squared extent of the data
        may count as equal.
        """
        if self._are_few(samples):
            winners: Indices = self.squared(samples).argmin(axis=0)
            return winners
        origin, left = self._moved_centres
        right = np.ones((samples.shape[1], len(samples) + 1))  # |p|^2 is the same for all centres
        np.subtract(samples.T, origin, right[:, :-1])
        # Each product is freed before the next is made, so that they all reuse the same memory.
        blocks = self._blocks(samples)
        return np.concatenate([(right[columns] @ left[:-1]).argmin(axis=1) for columns in blocks])

    def _blocks(self, samples: Array) -> list[slice]:
        width = max(_BLOCK_NUMBERS // max(len(self.centres), 1), _FEWEST_COLUMNS)
        return [slice(start, start + width) for start in range(0, samples.shape[1], width)]

    def _are_few(self, samples: Array) -> bool:
        count: int = samples.shape[1]
        return count == 1 or self.centres.size * count <= _FEW_DIFFERENCES

    def squared(self, samples: Array) -> Array:
        """Return the squares of the distances."""
        count = samples.shape[1]
        if self._are_few(samples):
            differences = self.centres - samples.T[:, None]
            squares: Array = np.einsum("qsr,qsr->sq", differences, differences)
            return squares
        origin, left = self._moved_centres
        # Each sample becomes the column (p, 1, |p|^2). Its product with a centre's column
        # (-2 w, |w|^2, 1) is their squared distance.
        right = np.ones((len(samples) + 2, count))
        moved = np.subtract(samples, origin[:, None], right[:-2])
        lengths = np.einsum("rq,rq->q", moved, moved, out=right[-1])
        # NumPy is quickest along long rows, so the longer side lies along the memory.
        is_tall = len(self.centres) > count
        squares = (right.T @ left).T if is_tall else left.T @ right
        near = squares <= _NEAR * lengths
        if is_tall:
            columns, rows = np.divmod(np.flatnonzero(near.T), len(self.centres))
        else:
            rows, columns = np.divmod(np.flatnonzero(near), count)
        # The near pairs have lost digits, so they are computed again from their differences.
        at_once = max(_BLOCK_NUMBERS // len(samples), 1)
        for start in range(0, len(rows), at_once):
            row, column = rows[start : start + at_once], columns[start : start + at_once]
            differences = self.centres[row] - samples.T[column]
            squares[row, column] = np.einsum("kr,kr->k", differences, differences)
        return squares

    @cached_property
    def _moved_centres(self) -> tuple[Array, Array]:
        """The new origin, and the column (-2 w, |w|^2, 1) of each centre as seen from there."""
        # A median is one of the values, so whole numbers stay whole and their ties stay ties.
        some = self.centres[:: len(self.centres) // 64 + 1]
        origin = np.sort(some, axis=0)[len(some) // 2]
        origin[~np.isfinite(origin)] = 0.0
        left = np.ones((len(origin) + 2, len(self.centres)))
        moved = np.subtract(self.centres.T, origin[:, None], left[:-2])
        np.einsum("rs,rs->s", moved, moved, out=left[-2])
        moved *= -2.0
        return origin, left
