"""nnclone's side of each comparison, through its public calls alone."""

from functools import partial
from typing import Any

import numpy as np

import nnclone as nn
from benchmarks.measuring import best_of, peak_megabytes, per_call, timed
from benchmarks.workloads import (
    GRADIENT_EPOCHS,
    LEARNING_RATE,
    MILLION,
    MOMENTUM,
    MU,
    WORKLOADS,
    Array,
    Workload,
)


def network(work: Workload, x: Array, trainer: str = "trainlm", epochs: int = 1) -> Any:
    """A network with the workload's weights, which neither scales nor splits its data."""
    layers = work.layers()
    transfers = ["tansig"] * (len(layers) - 1) + ["purelin"]
    net = nn.newff(nn.minmax(x), list(work.sizes[1:]), transfers, trainer)
    net.IW[1, 1], net.b[1] = layers[0]
    for l, (weights, biases) in enumerate(layers[1:], start=2):
        net.LW[l, l - 1], net.b[l] = weights, biases
    if trainer == "trainlm":
        net.trainParam.mu = MU
    if trainer == "traingdm":
        net.trainParam.lr, net.trainParam.mc = LEARNING_RATE, MOMENTUM
    return for_epochs(net, epochs)


def for_epochs(net: Any, epochs: int) -> Any:
    """Make the network train silently, and for all its epochs if it can."""
    net.trainParam.epochs = epochs
    net.trainParam.min_grad = 0
    net.trainParam.max_fail = epochs + 1
    net.trainParam.showWindow = False
    net.trainParam.showCommandLine = False
    return net


def per_epoch(name: str, trainer: str, epochs: int) -> dict[str, float]:
    work = WORKLOADS[name]
    x, t = work.data()
    nn.train(network(work, x, trainer), x, t)  # loads SciPy
    start = network(work, x, trainer, epochs)
    seconds, (_, tr) = best_of(lambda: nn.train(start, x, t))
    return {"seconds": seconds / tr.num_epochs, "loss": tr.perf[-1]}


def cold(name: str, trainer: str) -> dict[str, float]:
    work = WORKLOADS[name]
    x, t = work.data()
    seconds, (_, tr) = timed(lambda: nn.train(network(work, x, trainer, GRADIENT_EPOCHS), x, t))
    if tr.num_epochs != GRADIENT_EPOCHS:
        raise RuntimeError(f"{trainer} stopped at epoch {tr.num_epochs}: {tr.stop}")
    return {"seconds": seconds, "loss": tr.perf[-1]}


def simulation(name: str) -> dict[str, float]:
    work = MILLION if name == "million" else WORKLOADS[name]
    x, _ = work.data()
    net = network(work, x)
    seconds, y = best_of(lambda: nn.sim(net, x), 1 if work is MILLION else 0.2)
    return {"seconds": seconds, "mean_square": (y**2).mean()}


def unavoidable(name: str) -> dict[str, float]:
    """Seconds of the bare products and of `exp`, in the cache: for an epoch, or for one `sim`."""
    work = MILLION if name == "million" else WORKLOADS[name]
    width = min(work.samples, 500)
    calls: dict[str, list[Any]] = {"BLAS": [], "exp": []}
    for number, (weights, _) in enumerate(work.layers()):
        (neurons, inputs), fill = weights.shape, np.random.default_rng(0).standard_normal
        a, n, gradient = fill((inputs, width)), fill((neurons, width)), np.empty(weights.shape)
        calls["BLAS"].append(partial(weights.dot, a, np.empty_like(n)))
        if work is not MILLION:
            calls["BLAS"].append(partial(n.dot, a.T, gradient))
        if work is not MILLION and number:
            calls["BLAS"].append(partial(weights.T.dot, n, np.empty_like(a)))
        if number < len(work.sizes) - 2:
            calls["exp"].append(partial(np.exp, n, np.empty_like(n)))
    blocks = work.samples / width
    return {part: blocks * sum(per_call(call, 10) for call in calls[part]) for part in calls}


def by_threads(name: str) -> dict[str, float]:
    """Seconds per epoch of four trainers, and of one simulation."""
    lm_epochs = WORKLOADS[name].lm_epochs
    epochs = {"traingdm": 200, "trainrp": 200, "trainlm": lm_epochs, "trainbr": lm_epochs}
    times = {"sim": simulation(name)["seconds"]}
    return times | {call: per_epoch(name, call, n)["seconds"] for call, n in epochs.items()}


def short_calls() -> dict[str, float]:
    x, t = WORKLOADS["W1"].data()
    net = network(WORKLOADS["W1"], x)
    sample, wb = x[:, :1].copy(), nn.getwb(net)
    iris_x, iris_t = nn.iris_dataset()

    def assign_and_simulate() -> Any:
        net.IW[1, 1] = nn.reshape(wb[8:40], 8, 4)
        net.LW[2, 1] = nn.reshape(wb[43:], 3, 8)
        net.b[1] = nn.reshape(wb[:8], 8, 1)
        net.b[2] = nn.reshape(wb[40:43], 3, 1)
        return nn.sim(net, x)

    def whole_script(fresh: Any, inputs: Array, targets: Array) -> Any:
        fresh.trainParam.epochs = 1
        return nn.sim(nn.train(fresh, inputs, targets), inputs)

    return {
        "one": per_call(lambda: nn.sim(net, sample)),
        "setwb": per_call(lambda: nn.sim(nn.setwb(net, wb), x)),
        "assign": per_call(assign_and_simulate),
        "old": per_call(
            lambda: whole_script(
                nn.newff(nn.minmax(x), [8, 3], ["tansig", "purelin"], "trainlm"), x, t
            ),
            calls=10,
        ),
        "new": per_call(lambda: whole_script(nn.newff(iris_x, iris_t, 8), iris_x, iris_t), 10),
    }


def training_memory() -> float | None:
    x, t = MILLION.data()
    nn.train(network(MILLION, x, epochs=2), x, t)
    return peak_megabytes()
