"""Conjugate gradients: the new direction is -g plus a share of the last one."""

from nnclone.arrays import Array
from nnclone.optimize.line_trainer import LineTrainer

_ORTHOGONAL = 0.2  # Powell's bound on |g'g_old| / g'g


class _Conjugate(LineTrainer):
    a = 1.0  # what MATLAB records at epoch 0

    def forget(self) -> None:
        self.steps = 0  # since the last restart


class FletcherReeves(_Conjugate):
    """Conjugate gradient with Fletcher-Reeves updates."""

    name = "traincgf"

    def _numerator(self, y: Array) -> float:
        return float(self.gradient.dot(self.gradient))

    def next_direction(self, s: Array, y: Array) -> Array | None:
        self.steps += 1
        if self.steps >= len(s):
            return None
        old = self.gradient - y
        direction: Array = self._numerator(y) / old.dot(old) * self.direction - self.gradient
        return direction


class PolakRibiere(FletcherReeves):
    """Conjugate gradient with Polak-Ribiere updates."""

    name = "traincgp"

    def _numerator(self, y: Array) -> float:
        return float(self.gradient.dot(y))


class PowellBeale(_Conjugate):
    """Conjugate gradient with Powell-Beale restarts."""

    # Powell (1977). A restart keeps the step that led to it, and each later direction is conjugate
    # to that step as well as to the last one.

    name = "traincgb"

    def forget(self) -> None:
        super().forget()
        self.restart_step: tuple[Array, Array] | None = None

    def next_direction(self, s: Array, y: Array) -> Array:
        g = self.gradient
        self.steps += 1
        direction = self._conjugating_term(s, y) - g
        if abs(g.dot(g - y)) >= _ORTHOGONAL * g.dot(g) or self.steps >= len(s):
            self.steps, self.restart_step = 0, (s, y)
        elif self.restart_step is not None:
            direction += self._conjugating_term(*self.restart_step)
        return direction

    def _conjugating_term(self, s: Array, y: Array) -> Array:
        term: Array = self.gradient.dot(y) / s.dot(y) * s
        return term
