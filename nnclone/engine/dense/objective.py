"""The objective of the dense engine: independent samples, in cache-sized blocks."""

import math

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.dense.error_space import ErrorSpace
from nnclone.engine.dense.layout import Layout
from nnclone.engine.dense.pairs import cheapest_form
from nnclone.engine.dense.passes import FEWEST_SAMPLES, block_width, even_slices, padded
from nnclone.engine.dense.samples import Model, Samples
from nnclone.engine.least_squares import System, WeightSpace
from nnclone.engine.losses import SquaredLoss
from nnclone.engine.objective import SummedObjective, loss_of
from nnclone.engine.problem import Problem, Subset, Subsets
from nnclone.engine.threads import WORTH_A_THREAD, block_count


class DenseObjective(SummedObjective[Samples]):
    """`second_order` says that `least_squares` will be called, which changes the best blocks."""

    def __init__(
        self, layout: Layout, problem: Problem, subsets: Subsets, second_order: bool = False
    ) -> None:
        self._model, self._feed = Model(layout, loss_of(problem)), layout.stacked(problem.feed)
        self._second_order, self._factors = second_order, problem.error_factors()
        self.team = self._model.team
        super().__init__(problem, subsets, self._model.loss, layout.weight_count)

    @property
    def system_size(self) -> int:
        return min(self.weight_count, self._training.size * len(self.problem.t))

    def _gather(self, subset: Subset, is_training: bool) -> Samples | None:
        layout, size = self._model.layout, len(subset.columns)
        if not size:
            return None
        count = block_count(size, block_width(layout))
        if self._second_order and is_training:
            if size * len(self.problem.t) < layout.weight_count:
                count = 1  # the N x N system pairs every sample with every other
            elif size >= FEWEST_SAMPLES and size * layout.weight_count**2 > 4 * WORTH_A_THREAD:
                count = max(count, 2)  # building the system is work for two threads
        parts = [subset] if count == 1 else map(subset.part, even_slices(size, count))
        blocks, known_targets = [], 0
        for x, t, ew, known in map(self._known, parts):
            if known:
                blocks.append(self._loss.block(x, t, ew))
                known_targets += known
        return Samples(self._model, blocks, known_targets) if blocks else None

    def _known(self, subset: Subset) -> tuple[Array, Array, Array | None, int]:
        """Return padded inputs, targets and error weights free of NaN, and the known count."""
        columns, ew = subset.columns, self.problem.ew
        x = padded(self._model.layout.inputs, len(columns))
        x[1:] = self._feed.process(self._feed.x[:, columns])
        t = subset.targets(self.problem.t)
        if self._factors is not None:
            t *= self._factors
        if ew is not None and ew.shape[1] > 1:
            ew = ew[:, columns]
        if not math.isnan(x.sum() + t.sum()):
            return x, t, ew, t.size
        unknown = np.isnan(t) | np.isnan(x).any(axis=0)
        ew = np.where(unknown, 0.0, 1.0 if ew is None else ew)
        return np.nan_to_num(x), np.where(unknown, 0.0, t), ew, t.size - int(unknown.sum())

    def _new_system(self, loss: SquaredLoss) -> System:
        if self.system_size < self.weight_count and len(self._training.blocks) == 1:
            return ErrorSpace(self._training, loss)
        return WeightSpace(self.weight_count, cheapest_form(self._training, loss).build)
