"""scikit-learn's MLPRegressor: full-batch descent with momentum, and prediction."""

from typing import Any

import numpy as np
import sklearn
from sklearn.neural_network import MLPRegressor

from benchmarks.measuring import best_of, timed
from benchmarks.workloads import (
    GRADIENT_EPOCHS,
    LEARNING_RATE,
    MILLION,
    MOMENTUM,
    WORKLOADS,
    Array,
    Workload,
)

sklearn.set_config(assume_finite=True)


def _fit(work: Workload, x: Array, t: Array, epochs: int) -> Any:
    layers = iter(work.layers())

    class FromOurWeights(MLPRegressor):
        def _init_coef(self, *_: Any) -> tuple[Array, Array]:
            weights, biases = next(layers)
            return weights.T.copy(), biases

    return FromOurWeights(
        hidden_layer_sizes=work.sizes[1:-1],
        activation="tanh",
        solver="sgd",
        alpha=0,
        batch_size=len(x),
        shuffle=False,
        # Its gradient is that of half the squared error, summed over the outputs.
        learning_rate_init=LEARNING_RATE * (1 - MOMENTUM) * 2 / work.sizes[-1],
        momentum=MOMENTUM,
        nesterovs_momentum=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
    ).fit(x, t.squeeze())


def cold(name: str) -> dict[str, float]:
    work = WORKLOADS[name]
    x, t = (np.ascontiguousarray(array.T) for array in work.data())
    seconds, model = timed(lambda: _fit(work, x, t, GRADIENT_EPOCHS))
    return {"seconds": seconds, "loss": float(np.mean((model.predict(x) - t.squeeze()) ** 2))}


def simulation() -> dict[str, float]:
    x, t = (np.ascontiguousarray(array.T) for array in MILLION.data())
    model = _fit(MILLION, x[:10], t[:10], 1)
    model.coefs_ = [weights.T.copy() for weights, _ in MILLION.layers()]
    model.intercepts_ = [biases for _, biases in MILLION.layers()]
    seconds, y = best_of(lambda: model.predict(x), 1)
    return {"seconds": seconds, "mean_square": float((y**2).mean())}
