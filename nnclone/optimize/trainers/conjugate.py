"""Conjugate gradients: the new direction is -g plus a share of the last one."""

from nnclone.arrays import Array
from nnclone.optimize.line_trainer import LineTrainer


class FletcherReeves(LineTrainer):
    """Conjugate gradient with Fletcher-Reeves updates."""

    name = "traincgf"

    def restart(self) -> Array:
        self.steps = 0
        return super().restart()

    def _numerator(self, old_gradient: Array) -> float:
        return float(self.gradient.dot(self.gradient))

    def next_direction(self, change: Array, old_gradient: Array) -> Array:
        self.steps += 1
        if self.steps == len(change):
            return self.restart()
        share = self._numerator(old_gradient) / old_gradient.dot(old_gradient)
        direction: Array = share * self.direction - self.gradient
        return direction


class PolakRibiere(FletcherReeves):
    """Conjugate gradient with Polak-Ribiere updates."""

    name = "traincgp"

    def _numerator(self, old_gradient: Array) -> float:
        return float(self.gradient.dot(self.gradient - old_gradient))


class PowellBeale(LineTrainer):
    """Conjugate gradient with Powell-Beale restarts."""

    name = "traincgb"

    def next_direction(self, change: Array, old_gradient: Array) -> Array:
        g, y = self.gradient, self.gradient - old_gradient
        if abs(g.dot(old_gradient)) >= 0.2 * g.dot(g):
            return self.restart()
        direction: Array = g.dot(y) / change.dot(y) * change - g
        return direction
