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

RATES = (0.1, 0.01)  # the tutorial's own, and one at which its curves settle
_TRAINING_SAMPLES = 105


class Tutorial(NamedTuple):
    """The last epoch's accuracies in percent by seed, and the first seed's curves by epoch."""

    rate: float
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


def _network(x: Array, seed: int, rate: float) -> Network:
    with private_stream(seed):
        net = newff(minmax(x), [10, 3], ["logsig", "logsig"], "traingd", "learngd", "sse")
    normal = np.random.RandomState(seed).standard_normal
    net.IW[1, 1], net.LW[2, 1] = normal((4, 10)).T, normal((10, 3)).T
    net.b[1], net.b[2] = np.zeros((10, 1)), np.zeros((3, 1))
    # The tutorial's rate is on half the summed squared error.
    net.trainParam = {"lr": rate / 2, "epochs": 1000, "min_grad": 0, "showWindow": False}
    return net


def _networks_by_epoch(net: Network, x: Array, t: Array) -> list[Network]:
    """`train` returns the network of the best epoch, but the tutorial keeps that of the last."""
    networks: list[Network] = []
    train(net, x, t, callback=lambda current, tr: networks.append(current))
    return networks


def run_tutorial(seeds: int, rate: float) -> Tutorial:
    """Train from the weights of seeds 1 to `seeds`, on the tutorial's one split."""
    inputs, targets = iris_dataset()
    (x, t), (x_test, t_test) = ((inputs[:, part], targets[:, part]) for part in _split())
    scores = []
    for seed in range(1, seeds + 1):
        networks = _networks_by_epoch(_network(x, seed, rate), x, t)
        last = networks[-1]
        scores.append((accuracy(t, last(x)), accuracy(t_test, last(x_test))))
        if seed == 1:
            outputs = [net(x) for net in networks]
    curves = [(_binary_cross_entropy(t, y), accuracy(t, y)) for y in outputs]
    return Tutorial(rate, *np.array(scores).T, *np.array(curves).T)
