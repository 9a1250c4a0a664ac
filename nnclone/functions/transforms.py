"""The row-wise maps that processing functions fit. All take and give (rows, samples)."""

from typing import Protocol

import numpy as np

from nnclone.arrays import Array, Indices


class Transform(Protocol):
    changes: bool  # it is anything but the identity

    def apply(self, x: Array) -> Array: ...

    def reverse(self, y: Array) -> Array: ...

    def reverse_slope(self, dy: Array) -> Array:
        """Return how a change in y moves ``reverse(y)``."""


class Rescale:
    """y = (x - xoffset) * gain + yoffset, with a column for each."""

    def __init__(self, xoffset: Array, gain: Array, yoffset: float) -> None:
        moves = (gain != 1) | (xoffset != yoffset)  # other rows skip the offsets, which would round
        self.xoffset, self.gain, self.yoffset = xoffset * moves, gain, yoffset * moves
        self.changes = bool(np.count_nonzero(moves))

    def apply(self, x: Array) -> Array:
        y: Array = np.subtract(x, self.xoffset, order="C")
        y *= self.gain
        y += self.yoffset
        return y

    def reverse(self, y: Array) -> Array:
        x: Array = y - self.yoffset
        x /= self.gain
        x += self.xoffset
        return x

    def reverse_slope(self, dy: Array) -> Array:
        return dy / self.gain


class KeepRows:
    """Keep some rows. `constants` is a column with the value of every row that was dropped."""

    def __init__(self, keep: Indices, constants: Array) -> None:
        self.keep, self.constants = keep, constants
        self.changes = len(keep) < len(constants)

    def apply(self, x: Array) -> Array:
        return x[self.keep]

    def reverse(self, y: Array) -> Array:
        x = self.constants.repeat(y.shape[1], axis=1)
        x[self.keep] = y
        return x

    def reverse_slope(self, dy: Array) -> Array:
        return KeepRows(self.keep, np.zeros_like(self.constants)).reverse(dy)


class FlagUnknowns:
    """Fill NaN in the `unknown` rows with their `means`; after each comes a row of 1 for known."""

    def __init__(self, rows: int, unknown: Indices, means: Array) -> None:
        self.unknown, self.means = unknown, means
        self.value_rows = np.arange(rows) + unknown.searchsorted(np.arange(rows))
        self.flag_rows = self.value_rows[unknown] + 1
        self.changes = len(unknown) > 0

    def apply(self, x: Array) -> Array:
        y = np.empty((len(x) + len(self.unknown), x.shape[1]))
        known = ~np.isnan(x[self.unknown])
        y[self.value_rows] = x
        y[self.flag_rows - 1] = np.where(known, x[self.unknown], self.means)
        y[self.flag_rows] = known
        return y

    def reverse(self, y: Array) -> Array:
        x: Array = y[self.value_rows]
        x[self.unknown] = np.where(y[self.flag_rows] < 0.5, np.nan, x[self.unknown])
        return x

    def reverse_slope(self, dy: Array) -> Array:
        return dy.take(self.value_rows, axis=0)


class Project:
    """y = matrix @ x, and x = inverse @ y."""

    changes = True

    def __init__(self, matrix: Array, inverse: Array) -> None:
        self.matrix, self.inverse = matrix, inverse

    def apply(self, x: Array) -> Array:
        y: Array = self.matrix @ x
        return y

    def reverse(self, y: Array) -> Array:
        x: Array = self.inverse @ y
        return x

    reverse_slope = reverse
