"""What the targets tell the output layers: their errors, and the slope of the performance."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from nnclone.arrays import Array
from nnclone.engine.losses import Block
from nnclone.engine.objective import loss_of
from nnclone.engine.problem import Problem
from nnclone.optimize.rules.passes import Columns, LayerPass


def _rows_of(sizes: Sequence[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


class Errors:
    """Sets e = t - a in the layers' own units. It is 0 where a target does not count.

    `t` holds the processed targets, with NaN for those. Error weights multiply the errors.
    """

    def __init__(
        self, layers: Sequence[LayerPass], sizes: Sequence[int], t: Array, ew: Array | None
    ) -> None:
        shares = None
        if ew is not None or np.isnan(t).any():
            if ew is not None and len(ew) != len(t):  # the processing may mix or drop rows
                ew = ew.mean(axis=0)
            shares = np.where(np.isnan(t), 0.0, 1.0 if ew is None else ew)
        t = np.asfortranarray(np.nan_to_num(t))
        self._parts = [
            (layer, t[rows], None if shares is None else shares[rows])
            for layer, rows in zip(layers, _rows_of(sizes), strict=True)
        ]

    def __call__(self, columns: Columns) -> None:
        for layer, t, shares in self._parts:
            layer.e = t[:, columns] - layer.a
            if shares is not None:
                layer.e *= shares[:, columns]


class Slopes:
    """Gives the output layers minus the derivative of the performance on just these columns."""

    def __init__(
        self,
        layers: Sequence[LayerPass],
        sizes: Sequence[int],
        problem: Problem,
        counted: NDArray[np.bool_],
    ) -> None:
        self._parts = list(zip(layers, _rows_of(sizes), strict=True))
        self._loss, factors = loss_of(problem), problem.error_factors()
        t, ew = np.where(counted, problem.t, 0.0), problem.ew
        self._counts = None if counted.all() else counted.sum(axis=0)
        if self._counts is not None:
            ew = np.where(counted, 1.0 if ew is None else ew, 0.0)
        _, self._t, weight = self._loss.block(t, t if factors is None else t * factors, ew)
        self._weight = None if weight is None else np.broadcast_to(weight, t.shape)
        self._scale = -(1.0 - problem.weight_share) * self._loss.slope_factor
        self._is_mean = problem.performance.mean

    def __call__(self, columns: Columns) -> None:
        parts, t = self._parts, self._t[:, columns]
        a = parts[0][0].a if len(parts) == 1 else np.concatenate([layer.a for layer, _ in parts])
        weight, slope = (
            None if self._weight is None else self._weight[:, columns],
            np.empty(a.shape),
        )
        self._loss.total(Block(t, t, weight), a, slope, True)
        count = t.size if self._counts is None else max(self._counts[columns].sum(), 1)
        slope *= self._scale / count if self._is_mean else self._scale
        for layer, rows in parts:
            if layer.is_traced:
                layer.receive(slope[rows])
