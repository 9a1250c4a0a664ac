"""The problems with a loop: every library gets the same series and the same starting weights."""

from typing import NamedTuple

import numpy as np

from benchmarks.workloads import Array

INPUTS, NEURONS, LOOP_DELAYS = 2, 10, (1, 2)
LM_EPOCHS, GRADIENT_EPOCHS = 10, 300


class Weights(NamedTuple):
    """A tanh layer and a linear output. Delays stand side by side, the shortest first."""

    bias: Array
    inputs: Array
    loop: Array
    output_bias: Array
    output: Array


class Loop(NamedTuple):
    """A network whose hidden layer reads the output, or else itself, with delays 1 and 2."""

    reads_output: bool
    input_delays: tuple[int, ...]
    steps: int

    def weights(self) -> Weights:
        random = np.random.default_rng(1)
        taps = INPUTS * len(self.input_delays)
        fed_back = (1 if self.reads_output else NEURONS) * len(LOOP_DELAYS)
        return Weights(
            random.normal(0, 0.1, NEURONS),
            random.normal(0, taps**-0.5, (NEURONS, taps)),
            random.normal(0, 0.5 * fed_back**-0.5, (NEURONS, fed_back)),
            random.normal(0, 0.1, 1),
            random.normal(0, NEURONS**-0.5, (1, NEURONS)),
        )


LOOPS = {"closed NARX": Loop(True, (1, 2), 2000), "layrecnet": Loop(False, (0,), 1000)}


def plant(steps: int) -> tuple[Array, Array]:
    """Return the inputs and the noisy output of a nonlinear plant, all within [-1, 1]."""
    random = np.random.default_rng(0)
    x, y = random.uniform(-1, 1, (INPUTS, steps)), np.zeros(steps)
    for k in range(2, steps):
        memory = 0.5 * y[k - 1] / (1 + y[k - 2] ** 2) - 0.2 * y[k - 2]
        y[k] = memory + np.sin(2 * x[0, k - 1]) + 0.5 * x[1, k - 1] * x[0, k - 2]
    y += random.normal(0, 0.05, steps)
    return x, y[None] / np.abs(y).max()
