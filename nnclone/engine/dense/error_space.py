"""The damped Gauss-Newton step where there are more weights than residuals.

The step of `least_squares` is then dw = J'v - (alpha / lambda) w, where v solves the smaller system

    (beta JJ' + lambda I) v = beta ((alpha / lambda) J w - r).

This follows from the identity (beta J'J + lambda I) J' = J' (beta JJ' + lambda I).

J itself is never formed. In the notation of `curvature`, the part of a row of J that belongs to
layer l is a_l kron d_l. The dot product of two Kronecker products is the product of two dot
products. So JJ' is the sum over the layers of (d_l' d_l) * (a_l' a_l), element by element.
"""

from functools import cached_property

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.dense.samples import Samples
from nnclone.engine.least_squares import System
from nnclone.engine.losses import SquaredLoss


class ErrorSpace(System):
    """The N x N system, for more weights than residuals. The samples are one block."""

    def __init__(self, samples: Samples, loss: SquaredLoss) -> None:
        (self._block,) = samples.blocks
        super().__init__(self._block.target.size)
        self.samples, self.loss = samples, loss
        self._workspace = samples.model.workspace(0, self._block)
        self.matrix = np.empty_like(self._work)

    def prepare(self, weights: Array, error_gradient: Array) -> None:
        block, workspace = self._block, self._workspace
        self.samples.model.load(weights)
        self.weights = weights
        self._deltas = workspace.sensitivities(block, self.loss.residual_slopes(block))
        self._residuals = self.loss.residuals(block, workspace.output(block)).ravel()
        # Trial steps overwrite the forward pass, but never the data.
        self._inputs = [a if a is block.x else a.copy() for a in workspace.forward.inputs]
        self._jacobian_times_weights: Array | None = None
        for layer, (a, delta) in enumerate(zip(self._inputs, self._deltas, strict=True)):
            flat = delta.reshape(len(delta), self.size)
            # The first layer writes straight into the matrix, and the others are added to it.
            term = np.matmul(flat.T, flat, self._work if layer else self.matrix)
            # The inputs depend only on the sample, so their products repeat for all outputs.
            by_output_and_sample = term.reshape(block.target.shape * 2)
            by_output_and_sample *= self._gram(a)[:, None]
            if layer:
                self.matrix += term

    @cached_property
    def _input_gram(self) -> Array:
        return self._block.x.T @ self._block.x

    def _gram(self, a: Array) -> Array:
        return self._input_gram if a is self._block.x else a.T @ a

    def _moved_by_weights(self) -> Array:
        """Return J w."""
        if self._jacobian_times_weights is None:
            matrices = self.samples.model.layout.matrices(self.weights)
            layers = zip(matrices, self._inputs, self._deltas, strict=True)
            moves = [np.einsum("skq,sq->kq", delta, matrix.T @ a) for matrix, a, delta in layers]
            self._jacobian_times_weights = np.sum(moves, axis=0).ravel()
        return self._jacobian_times_weights

    def step(self, beta: float, alpha: float, mu: float) -> Array | None:
        decay = alpha / (alpha + mu)
        pull = decay * self._moved_by_weights() - self._residuals if alpha else -self._residuals
        v = self._solve(beta, alpha + mu, beta * pull)
        if v is None:
            return None
        v = v.reshape(self._block.target.shape)
        step = np.empty_like(self.weights)  # J'v is written into it, layer by layer
        matrices = self.samples.model.layout.matrices(step)
        for matrix, a, delta in zip(matrices, self._inputs, self._deltas, strict=True):
            a.dot(np.einsum("skq,kq->sq", delta, v).T, matrix)
        return step - decay * self.weights if alpha else step
