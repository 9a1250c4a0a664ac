"""Choosing columns one at a time by orthogonal least squares (Chen, Cowan and Grant 1991).

The plain rule holds what is left of every column g of a matrix G, once the directions of the chosen
columns are removed. For each target row t, that remainder explains the share
(t.g)^2 / (t.t * g.g). The column with the largest sum of squared shares is chosen next.

The rule reads only g.g and t.g, so the remainders need not exist. If q is the new unit direction,
then r = G'q holds the length that each column loses. So g.g falls by r^2, and t.g by (t.q) r. G is
symmetric, which makes that one symmetric product for each choice, and G never changes.

Subtracting r^2 cancels digits when a column lies almost among the chosen ones, as wide bumps do. As
in LAPACK's pivoted QR, a column whose g.g has fallen far is therefore computed again from G. A
column of which only rounding error is left is spent, and is chosen after all the others.

The error of the least-squares fit, with a bias, needs no solve either. Let E be what is left of the
targets and u what is left of a row of ones. The fit's errors are E less its projection on u.
"""

import math

import numpy as np

from nnclone.arrays import Array, Indices

_EPSILON = float(np.finfo(np.float64).eps)
_STALE = 1e-6  # g.g has lost six of its digits when it falls to this share
_SPENT = (8 * _EPSILON) ** 2  # the share of the first g.g that rounding alone can leave
_COLUMNS_AT_ONCE = 256


class Selection:
    """Chooses up to `most` columns of a symmetric (Q, Q) matrix, to fit (U, Q) targets.

    The matrix must be in C order, with entries from -1 to 1.

    Attributes
    ----------
    chosen
        The positions of the columns so far, in their order.
    """

    def __init__(self, matrix: Array, targets: Array, most: int) -> None:
        size = len(matrix)
        self.chosen: list[int] = []
        self._matrix = matrix
        self._rank = 0  # the number of directions; a spent column adds none
        self._directions = np.empty((most, size))
        self._lengths = np.empty((most, size))  # of every column, along each direction
        self._inverse = np.zeros((most, most))  # of the chosen columns' triangle of lengths
        self._inverse_squares = 0.0
        self._left = np.vstack([targets, np.ones(size)])  # E over u
        energies = np.einsum("uq,uq->u", targets, targets)[:, None]
        self._target_scales = np.divide(1, energies, np.zeros_like(energies), where=energies > 0)
        self._squares = np.einsum("jq,jq->j", matrix, matrix)
        self._products = targets @ matrix
        self._stale_below, self._spent_below = _STALE * self._squares, _SPENT * self._squares
        self._is_unused, self._is_live = np.ones(size, bool), np.ones(size, bool)

    def choose(self) -> None:
        """Add the best of the unused columns to `chosen`."""
        if self._is_live.any():
            with np.errstate(all="ignore"):  # columns that are not live may have no length
                shares = self._products**2 * self._target_scales / self._squares
                scores = np.einsum("uj,uj->j", shares, shares)
            column = int(np.where(self._is_live, scores, -1.0).argmax())
            self._is_live[column] = False
            self._remove_direction(column)
        else:
            column = int(np.where(self._is_unused, self._squares, -1.0).argmax())
        self._is_unused[column] = False
        self.chosen.append(column)

    def least_error(self) -> float:
        """Return the mean squared error of the fit by the chosen columns and a bias."""
        errors, ones = self._left[:-1], self._left[-1]
        if (square := ones @ ones) > _SPENT * len(ones):
            errors = errors - np.outer(errors @ ones / square, ones)
        return float(np.vdot(errors, errors) / errors.size)

    def has_full_rank(self) -> bool:
        """Say whether a pivoted QR is sure to keep every column, and so to reach `least_error`.

        No pivot is below 1 / |inverse of the triangle|, and the first is that of the ones.
        """
        rank, ones = self._rank, self._left[-1]
        size, square = len(ones), ones @ ones
        if rank < len(self.chosen) or square <= _SPENT * size:
            return False
        shares = self._inverse[:rank, :rank] @ self._directions[:rank].sum(axis=1)
        inverse_norm = math.sqrt(self._inverse_squares + (shares @ shares + 1) / square)
        return bool(inverse_norm * math.sqrt(size) * size * _EPSILON < 1)

    def _remainders(self, columns: Indices | int) -> Array:
        """Return what is left of some columns, as rows. The second pass makes them orthogonal."""
        directions = self._directions[: self._rank]
        rows: Array = self._matrix[columns] - self._lengths[: self._rank, columns].T @ directions
        rows -= rows @ directions.T @ directions
        return rows

    def _remove_direction(self, column: int) -> None:
        from scipy.linalg.blas import dsymv

        rank, direction = self._rank, self._remainders(column)
        length = math.sqrt(direction @ direction)
        direction /= length
        lengths = dsymv(1.0, self._matrix.T, direction)  # .T is the order that BLAS reads
        self._directions[rank], self._lengths[rank] = direction, lengths
        self._rank += 1

        inverse_column = self._inverse[: rank + 1, rank]
        inverse_column[:-1] = self._inverse[:rank, :rank] @ self._lengths[:rank, column] / -length
        inverse_column[-1] = 1 / length
        self._inverse_squares += float(inverse_column @ inverse_column)

        along = (self._left @ direction)[:, None]
        self._left -= along * direction
        self._products -= along[:-1] * lengths
        self._squares -= lengths * lengths
        stale = np.flatnonzero((self._squares < self._stale_below) & self._is_live)
        for start in range(0, len(stale), _COLUMNS_AT_ONCE):
            self._refresh(stale[start : start + _COLUMNS_AT_ONCE])

    def _refresh(self, columns: Indices) -> None:
        rows = self._remainders(columns)
        squares = np.einsum("jq,jq->j", rows, rows)
        self._squares[columns], self._products[:, columns] = squares, self._left[:-1] @ rows.T
        self._stale_below[columns] = np.maximum(_STALE * squares, self._spent_below[columns])
        self._is_live[columns] = squares > self._spent_below[columns]
