"""The Iris tutorial: a 4-10-3 logistic network, trained by plain gradient descent."""

from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.network.network import Network
from nnclone.stream import private_stream
from nnclone.studies.runs import accuracy
from nnclone.toolbox.constructors import newff
from nnclone.toolbox.datasets import iris_dataset
from nnclone.toolbox.general import minmax
from nnclone.toolbox.training import train

_TRAINING_SAMPLES = 105


class Tutorial(NamedTuple):
    """Final accuracies in percent by seed, and the first seed's curves by epoch."""

    train_accuracy: Array
    test_accuracy: Array
    loss_curve: Array
    accuracy_curve: Array


def _binary_cross_entropy(t: Array, y: Array) -> float:
    return float(-np.mean(np.log(np.where(t == 1, y, 1 - y))))


def _split() -> tuple[Indices, Indices]:
    """Return the split of pandas' ``sample(frac=0.7, random_state=0)``."""
    order = np.random.RandomState(0).permutation(150)
    return order[:_TRAINING_SAMPLES], order[_TRAINING_SAMPLES:]


def _network(x: Array, seed: int) -> Network:
    with private_stream(seed):
        net = newff(minmax(x), [10, 3], ["logsig", "logsig"], "traingd", "learngd", "sse")
    normal = np.random.RandomState(seed).standard_normal
    net.IW[1, 1], net.LW[2, 1] = normal((4, 10)).T, normal((10, 3)).T
    net.b[1], net.b[2] = np.zeros((10, 1)), np.zeros((3, 1))
    # The tutorial's rate of 0.1 is on half the summed squared error.
    net.trainParam = {"lr": 0.05, "epochs": 1000, "min_grad": 0, "showWindow": False}
    return net


def run_tutorial(seeds: int) -> Tutorial:
    """Train from the weights of seeds 1 to `seeds`, on the tutorial's one split."""
    inputs, targets = iris_dataset()
    (x, t), (x_test, t_test) = ((inputs[:, part], targets[:, part]) for part in _split())
    history, scores = [], []

    def record(net: Network, tr: object) -> None:
        y = net(x)
        history.append((_binary_cross_entropy(t, y), accuracy(t, y)))

    for seed in range(1, seeds + 1):
        net = train(_network(x, seed), x, t, callback=record if seed == 1 else None)
        scores.append((accuracy(t, net(x)), accuracy(t_test, net(x_test))))
    return Tutorial(*np.array(scores).T, *np.array(history).T)
