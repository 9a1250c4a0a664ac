"""A set of samples in cache-sized blocks, with its summed loss and that loss's gradient."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.dense.layout import Layout
from nnclone.engine.dense.passes import Backward, Forward
from nnclone.engine.losses import Block, Loss
from nnclone.engine.threads import Team, into_parts

_NEURON_COST = 60  # the element-wise work on one neuron and sample, in multiply-adds


class Model:
    """A layout with the weights now under evaluation, which all sets and threads share."""

    def __init__(self, layout: Layout, loss: Loss) -> None:
        self.layout, self.loss = layout, loss
        self.team = Team()
        self._buffer = np.empty(layout.weight_count)
        self.matrices = layout.matrices(self._buffer)
        self.weights: Array | None = None
        self._workspaces: dict[tuple[int, int], Workspace] = {}

    def workspace(self, part: int, block: Block) -> "Workspace":
        key = (part, block.x.shape[1])
        if key not in self._workspaces:
            self._workspaces[key] = Workspace(self, key[1])
        return self._workspaces[key]

    def load(self, weights: Array) -> None:
        """Take these weights. They are known by identity, so nobody may change them afterwards."""
        if weights is not self.weights:
            self._buffer[:] = self.weights = weights
            for workspace in self._workspaces.values():
                workspace.finished = None


def forward_cost(layout: Layout, samples: int) -> float:
    """Estimate a forward pass, in multiply-adds."""
    return samples * (layout.weight_count + _NEURON_COST * sum(layout.sizes[1:]))


class Workspace:
    """The buffers for one part's blocks of one width."""

    def __init__(self, model: Model, width: int) -> None:
        self._layout, self._loss, self._matrices = model.layout, model.loss, model.matrices
        self.forward = Forward(model.layout, width)
        self.finished: Block | None = None  # what `forward` holds, at the model's weights

    @cached_property
    def backward(self) -> Backward:
        return Backward(self.forward, self._matrices, depth=1)

    @cached_property
    def _per_output(self) -> Backward:
        outputs = len(self._loss.scale)
        return Backward(self.forward, self._matrices, depth=outputs)

    @cached_property
    def _gradient(self) -> tuple[Array, list[Array]]:
        flat = np.empty(self._layout.weight_count)
        return flat, self._layout.matrices(flat)

    @cached_property
    def _spare(self) -> Array:
        return np.empty_like(self.forward.outputs[-1])

    def output(self, block: Block) -> Array:
        """Run the block forward, unless that was the last thing done here."""
        if block is not self.finished:
            self.finished = block
            return self.forward.run(self._matrices, block.x)
        return self.forward.outputs[-1]

    def loss(self, block: Block) -> float:
        return self._loss.total(block, self.output(block), self._spare, False)

    def loss_and_gradient(self, block: Block) -> tuple[float, Array]:
        """Return the block's loss, and its gradient in a buffer that the next call overwrites."""
        backward = self.backward
        total = self._loss.total(block, self.output(block), backward.flat[-1], True)
        backward.run()
        gradient, matrices = self._gradient
        for inputs, delta, matrix in zip(self.forward.inputs, backward.flat, matrices, strict=True):
            inputs.dot(delta.T, matrix)
        return total, gradient

    def sensitivities(self, block: Block, residual_slopes: Array) -> list[Array]:
        """Return d residual / d net input for each layer, as (neurons, outputs, samples)."""
        self.output(block)
        self._per_output.deltas[-1][...] = residual_slopes
        self._per_output.run()
        return self._per_output.deltas


class Samples:
    """Blocks that hold `count` known targets in all."""

    def __init__(self, model: Model, blocks: list[Block], count: int) -> None:
        self.model, self.blocks, self.count = model, blocks, count
        self.parts = into_parts(blocks)
        self.size = sum(block.x.shape[1] for block in blocks)
        self._cost = forward_cost(model.layout, self.size)

    def loss(self, weights: Array) -> float:
        self.model.load(weights)
        if len(self.blocks) == 1:
            return self.model.workspace(0, self.blocks[0]).loss(self.blocks[0])
        return sum(self.model.team.map(self._loss, self.parts, self._cost))

    def _loss(self, part: int, blocks: Sequence[Block]) -> float:
        return sum(self.model.workspace(part, block).loss(block) for block in blocks)

    def loss_and_gradient(self, weights: Array) -> tuple[float, Array]:
        """Return the loss, and its gradient over the loss's `slope_factor`, until the next call."""
        self.model.load(weights)
        if len(self.blocks) == 1:
            return self.model.workspace(0, self.blocks[0]).loss_and_gradient(self.blocks[0])
        (total, gradient), *others = self.model.team.map(self._both, self.parts, 2 * self._cost)
        for other_total, other_gradient in others:
            total += other_total
            gradient += other_gradient
        return total, gradient

    def _both(self, part: int, blocks: Sequence[Block]) -> tuple[float, Array]:
        total, gradient = 0.0, np.zeros(self.model.layout.weight_count)
        for block in blocks:
            block_total, block_gradient = self.model.workspace(part, block).loss_and_gradient(block)
            total += block_total
            gradient += block_gradient
        return total, gradient
