"""The problems: every library gets the same data and the same starting weights."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Layers = list[tuple[Array, Array]]  # the weights (S, R) and biases (S,) of each layer

MU = 0.001  # the first damping, as added to J'J / N for N errors
LEARNING_RATE = 0.01
MOMENTUM = 0.9
GRADIENT_EPOCHS = 1000


@dataclass(frozen=True)
class Workload:
    """A network of tanh layers with a linear output, and its samples."""

    sizes: tuple[int, ...]
    samples: int
    source: str = "synthetic"
    lm_epochs: int = 10

    @property
    def errors(self) -> int:
        return self.samples * self.sizes[-1]

    @property
    def weight_count(self) -> int:
        return sum((inputs + 1) * size for inputs, size in pairwise(self.sizes))

    def layers(self) -> Layers:
        random = np.random.default_rng(1)
        return [
            (random.normal(0, inputs**-0.5, (size, inputs)), random.normal(0, 0.1, size))
            for inputs, size in pairwise(self.sizes)
        ]

    def data(self) -> tuple[Array, Array]:
        """Inputs and targets, with samples in columns and every value in [-1, 1]."""
        random = np.random.default_rng(0)
        if self.source == "synthetic":
            inputs, outputs = self.sizes[0], self.sizes[-1]
            x = random.uniform(-1, 1, (inputs, self.samples))
            t = 0.9 * np.sin(random.normal(0, 2 * inputs**-0.5, (outputs, inputs)) @ x)
            return x, t + random.uniform(-0.1, 0.1, t.shape)
        x, t = _iris() if self.source == "iris" else _digits()
        chosen = random.permutation(x.shape[1])[: self.samples]
        x = x - x.min(axis=1, keepdims=True)
        x = 2 * x / np.maximum(x.max(axis=1, keepdims=True), 1) - 1
        return np.ascontiguousarray(x[:, chosen]), np.ascontiguousarray(t[:, chosen], float)


def _iris() -> Any:
    from nnclone import iris_dataset

    return iris_dataset()


def _digits() -> Any:
    from sklearn.datasets import load_digits

    x, labels = load_digits(return_X_y=True)
    return x.T, np.eye(10)[:, labels]


WORKLOADS = {
    "W1": Workload((4, 8, 3), 100, "iris", lm_epochs=20),
    "W2": Workload((4, 1000, 3), 100, "iris"),
    "W3": Workload((8, 20, 1), 2000, lm_epochs=20),
    "W4": Workload((20, 30, 5), 20_000, lm_epochs=5),
    "W5": Workload((10, 20, 20, 1), 5000, lm_epochs=10),
    "W6": Workload((64, 30, 10), 1797, "digits", lm_epochs=8),
}
MILLION = Workload((8, 20, 1), 1_000_000)
