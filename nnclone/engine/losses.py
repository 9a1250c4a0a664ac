"""The errors of a block of samples, in the targets' own units, and their derivatives."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.functions.performance import Performance


class OutputMap(NamedTuple):
    """Undoes the output processing: y = scale * (mix @ a) + offset, with `mix` None for I."""

    scale: Array
    offset: Array
    mix: Array | None = None


class Block(NamedTuple):
    x: Array  # (1 + inputs, samples), with ones on top
    target: Array
    weight: Array | None  # a column, or one per target; 0 where the target is unknown


class SquaredLoss:
    """The sum of squares of the residuals r = weight * (mix @ a - target).

    The targets are mapped to the last layer's units once, and the weights carry the scale.
    """

    slope_factor = 2.0

    def __init__(self, output_map: OutputMap) -> None:
        self.scale, self.offset, self.mix = output_map

    @cached_property
    def _output_slopes(self) -> Array:
        mix = np.eye(len(self.scale)) if self.mix is None else self.mix
        return mix.T[:, :, None]

    def block(self, x: Array, t: Array, ew: Array | None) -> Block:
        weight = self.scale if ew is None else self.scale * np.sqrt(ew)
        plain = not np.count_nonzero(weight - 1.0)
        return Block(x, (t - self.offset) / self.scale, None if plain else weight)

    def residuals(self, block: Block, a: Array, spare: Array | None = None) -> Array:
        if self.mix is None:
            residuals = np.subtract(a, block.target, spare)
        else:
            residuals = self.mix @ a - block.target
        if block.weight is not None:
            residuals *= block.weight
        return residuals

    def total(self, block: Block, a: Array, slope: Array, with_slope: bool) -> float:
        """Return the loss. If asked, leave d loss / da, over `slope_factor`, in `slope`."""
        residuals = self.residuals(block, a, slope)
        flat = residuals.ravel()
        total: float = flat.dot(flat)
        if with_slope and block.weight is not None:
            residuals *= block.weight
        if with_slope and self.mix is not None:
            self.mix.T.dot(residuals, slope)
        return total

    def residual_slopes(self, block: Block) -> Array:
        """Return dr/da as (neurons, outputs, samples); the last is 1 where all samples agree."""
        return self._output_slopes if block.weight is None else self._output_slopes * block.weight


class GeneralLoss:
    """The weighted sum of any element-wise loss."""

    slope_factor = 1.0

    def __init__(self, output_map: OutputMap, performance: Performance) -> None:
        self.scale, self.offset, self.mix = output_map
        self.performance = performance
        self.rescales = bool(np.any(self.scale != 1) or np.any(self.offset))

    def block(self, x: Array, t: Array, ew: Array | None) -> Block:
        return Block(x, t, ew)

    def total(self, block: Block, a: Array, slope: Array, with_slope: bool) -> float:
        """Return the loss. If asked, leave d loss / da in `slope`."""
        y = a if self.mix is None else self.mix @ a
        if self.rescales:
            y = y * self.scale + self.offset
        losses = self.performance.loss(block.target, y)
        if with_slope:
            factor = self.scale if block.weight is None else self.scale * block.weight
            by_output = self.performance.slope(block.target, y) * factor
            slope[...] = by_output if self.mix is None else self.mix.T @ by_output
        return float((losses if block.weight is None else losses * block.weight).sum())


Loss = SquaredLoss | GeneralLoss
