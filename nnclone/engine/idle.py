"""A recurrent network whose loops are idle, as the feed-forward network that it then is.

On a matrix, which is one time step, a delayed link reads only the initial states. Those are zero
by default, so the link adds nothing and its weights have no influence on the errors. The dense
engine runs the rest. The idle weights still count in a weight penalty, which shrinks them.
"""

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.engine.least_squares import System
from nnclone.engine.objective import Objective
from nnclone.engine.problem import Feed, Subset
from nnclone.engine.topology import Layer, Link, Topology


def without_idle_links(topology: Topology, feed: Feed) -> Topology:
    """Return the topology without the links that only add zeros on this feed."""

    def is_idle(layer: Layer, link: Link) -> bool:
        if not link.source.is_layer or link.delays[0] < feed.steps:
            return False
        reads_zeros = not (feed.layer_states and feed.layer_states[link.source.number - 1].any())
        return reads_zeros and link.function.is_product and layer.net_input.is_sum

    layers = [
        layer._replace(links=tuple(link for link in layer.links if not is_idle(layer, link)))
        for layer in topology.layers
    ]
    return Topology(topology.input_sizes, layers, topology.outputs)


class _SystemWithIdle(System):
    """J has a column of zeros for each idle weight, so its equation stands alone."""

    def __init__(self, inner: System, weights: Array, active: Indices) -> None:
        self._inner, self._active = inner, active
        self.size, self.weights = inner.size, weights

    def step(self, beta: float, alpha: float, mu: float) -> Array | None:
        if (active_step := self._inner.step(beta, alpha, mu)) is None:
            return None
        step = self.weights * (-alpha / (alpha + mu) if alpha else 0.0)
        step[self._active] = active_step
        return step

    def effective_weights(self, beta: float, alpha: float) -> float | None:
        return self._inner.effective_weights(beta, alpha)


class ObjectiveWithIdle:
    """The objective of the `whole` topology, from `inner`, which is that of the `reduced` one."""

    def __init__(self, inner: Objective, whole: Topology, reduced: Topology) -> None:
        is_active = np.zeros(whole.weight_count)
        for place in reduced.places():
            whole.part(is_active, *place)[...] = 1.0
        is_active = is_active[whole.learning_positions]
        self._inner, self._active = inner, np.flatnonzero(is_active)
        self._idle = np.flatnonzero(is_active == 0)
        self._weights: Array | None = None
        self.problem, self.team, self.unit = inner.problem, inner.team, inner.unit
        self.validates, self.weight_count = inner.validates, len(is_active)
        self.error_count, self.error_scale = inner.error_count, inner.error_scale
        inner.weight_scale *= inner.weight_count / self.weight_count  # a mean over all weights
        self.weight_scale = inner.weight_scale

    @property
    def system_size(self) -> int:
        return self._inner.system_size

    def _active_part(self, weights: Array) -> Array:
        """Return the same array for the same weights, because vectors are known by identity."""
        if weights is not self._weights:
            self._part, self._weights = weights[self._active], weights
        return self._part

    def _idle_penalty(self, weights: Array) -> float:
        if not self.weight_scale:
            return 0.0
        idle = weights[self._idle]
        return self.weight_scale * float(idle.dot(idle))

    def train_on(self, subset: Subset) -> bool:
        is_known = self._inner.train_on(subset)
        self.error_count, self.error_scale = self._inner.error_count, self._inner.error_scale
        return is_known

    def loss(self, weights: Array) -> float:
        return self._inner.loss(self._active_part(weights))

    def value(self, weights: Array) -> float:
        return self._inner.value(self._active_part(weights)) + self._idle_penalty(weights)

    def value_and_gradient(self, weights: Array) -> tuple[float, Array]:
        value, active_gradient = self._inner.value_and_gradient(self._active_part(weights))
        gradient = weights * (2 * self.weight_scale)
        gradient[self._active] = active_gradient
        return value + self._idle_penalty(weights), gradient

    def held_out(self, weights: Array) -> tuple[float, float]:
        validation, test = self._inner.held_out(self._active_part(weights))
        penalty = self._idle_penalty(weights)
        return validation + penalty, test + penalty

    def least_squares(self, weights: Array) -> System:
        inner = self._inner.least_squares(self._active_part(weights))
        return _SystemWithIdle(inner, weights, self._active)
