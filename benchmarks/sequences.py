"""Time series on one thread: ``python -m benchmarks.sequences``, or with ``--tiny`` as a check."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import nnclone as nn
from benchmarks.measuring import best_of, isolated, peak_megabytes, per_call, timed
from benchmarks.ours import for_epochs
from benchmarks.report import agreement, at_least, duration, table, verdict
from benchmarks.series_workloads import (
    GRADIENT_EPOCHS,
    INPUTS,
    LM_EPOCHS,
    LOOP_DELAYS,
    LOOPS,
    NEURONS,
    plant,
)
from benchmarks.workloads import LEARNING_RATE, MOMENTUM, MU

Rows = Iterator[dict[str, str]]
_PYRENN_EPOCHS = 3  # each takes about a second


def looped_network(name: str, trainer: str, epochs: int) -> Any:
    """A network with the workload's weights, which neither scales nor splits its data."""
    loop = LOOPS[name]
    w, fed_back = loop.weights(), 2 if loop.reads_output else 1
    layer_connect = [[fed_back == 1, fed_back == 2], [True, False]]
    net = nn.network(1, 2, [[1], [1]], [[1], [0]], layer_connect, [0, 1])
    net.inputs[1].size, net.layers[1].size, net.layers[2].size = INPUTS, NEURONS, 1
    net.layers[1].transferFcn = "tansig"
    net.inputWeights[1, 1].delays = loop.input_delays
    net.layerWeights[1, fed_back].delays = LOOP_DELAYS
    net.b[1], net.IW[1, 1], net.LW[1, fed_back], net.b[2], net.LW[2, 1] = w
    net.trainFcn, net.performFcn = trainer, "mse"
    if trainer == "trainlm":
        net.trainParam.mu = MU
    else:
        net.trainParam.lr, net.trainParam.mc = LEARNING_RATE, MOMENTUM
    return for_epochs(net, epochs)


def through_loop(name: str, steps: int, trainer: str, epochs: int) -> dict[str, Any]:
    """The first call, which loads SciPy, and the best call per epoch."""
    x, t = map(nn.con2seq, plant(steps))
    start = looped_network(name, trainer, epochs)
    first, _ = timed(lambda: nn.train(start, x, t))
    seconds, (_, tr) = best_of(lambda: nn.train(start, x, t))
    return {"first": first, "seconds": seconds / tr.num_epochs, "losses": tr.perf.tolist()}


def memory(name: str, steps: int) -> float | None:
    nn.train(looped_network(name, "trainlm", 1), *map(nn.con2seq, plant(steps)))
    return peak_megabytes()


def _seeded(run: Callable[[], Any]) -> Callable[[], Any]:
    def seeded() -> Any:
        nn.rng(0)
        return run()

    return seeded


def _in_turns(*runs: Callable[[], Any]) -> list[float]:
    """The best time of each run. They take turns, so that a slow moment favours none."""
    rounds = [[best_of(_seeded(run), 0.15)[0] for run in runs] for _ in range(3)]
    return [min(times) for times in zip(*rounds, strict=True)]


def open_loop(steps: int, epochs: int) -> list[float]:
    """A whole NARX script from the two matrices on, and the same fit on stacked taps."""
    x, t = plant(steps + 2)
    taps = np.vstack([x[:, 1:-1], x[:, :-2], t[:, 1:-1], t[:, :-2]])

    def series() -> Any:
        net = for_epochs(nn.narxnet([1, 2], [1, 2], NEURONS), epochs)
        xs, xi, ai, ts = nn.preparets(net, nn.con2seq(x), [], nn.con2seq(t))
        return nn.train(net, xs, ts, xi, ai)(xs, xi, ai)

    def static() -> Any:
        return nn.train(for_epochs(nn.feedforwardnet(NEURONS), epochs), taps, t[:, 2:])(taps)

    return _in_turns(series, static)


def on_a_matrix(samples: int, epochs: int) -> list[float]:
    """The textbook newelm script, and newff with the same layers."""
    x, t = plant(samples)

    def script(constructor: Callable[..., Any]) -> Callable[[], Any]:
        net = constructor(nn.minmax(x), [NEURONS, 1], ["tansig", "purelin"], "traingdx")
        return lambda: nn.train(for_epochs(net, epochs), x, t)(x)

    return _in_turns(script(nn.newelm), script(nn.newff))


def simulation(name: str, steps: int) -> float:
    net, x = looped_network(name, "trainlm", 1), nn.con2seq(plant(steps + 2)[0][:, :steps])
    return per_call(lambda: nn.sim(net, x), calls=10)


def _levenberg_rows(shrink: int) -> Rows:
    for (name, loop), target in zip(LOOPS.items(), (2, 3), strict=True):
        steps = loop.steps // shrink
        ours = isolated("sequences.through_loop", name, steps, "trainlm", LM_EPOCHS)
        jax = isolated("peers.series_with_jax.levenberg", name, steps, LM_EPOCHS)
        pyrenn = isolated("peers.series_with_pyrenn.levenberg", name, steps, _PYRENN_EPOCHS)
        same_network = agreement(ours["losses"][_PYRENN_EPOCHS], pyrenn["loss"])
        yield {
            "network": f"{name}, {steps} steps",
            "nnclone": duration(ours["seconds"]),
            "JAX": at_least(jax["seconds"] / ours["seconds"], target),
            "its loss": agreement(ours["losses"][-1], jax["loss"]),
            "pyrenn": at_least(pyrenn["seconds"] / ours["seconds"], 30),
            "pyrenn's loss": same_network if loop.reads_output else "has 2 more weights",
        }


def _gradient_rows(shrink: int) -> Rows:
    for name, loop in LOOPS.items():
        steps, epochs = loop.steps // shrink, GRADIENT_EPOCHS // shrink
        ours = isolated("sequences.through_loop", name, steps, "traingdm", epochs)
        jax = isolated("peers.series_with_jax.momentum", name, steps, epochs)
        yield {
            "network": f"{name}, {steps} steps, {epochs} epochs",
            "nnclone": duration(ours["first"]),
            "JAX with compile time": at_least(jax["seconds"] / ours["first"], 1),
            "JAX once compiled": f"{jax['compiled'] / (ours['seconds'] * epochs):.2f}x",
            "its loss": agreement(ours["losses"][-1], jax["loss"]),
        }


def _feed_forward_rows(shrink: int) -> Rows:
    runs = [("narxnet, trainlm", "open_loop", steps, 20) for steps in (1000, 100_000)]
    runs.append(("newelm on a matrix, traingdx", "on_a_matrix", 1000, 500))
    for label, function, columns, epochs in runs:
        series, static = isolated(f"sequences.{function}", columns // shrink, epochs)
        yield {
            "run": f"{label}, {columns // shrink} columns, {epochs} epochs",
            "time": duration(series),
            "feed-forward": duration(static),
            "ratio": f"{series / static:.2f} (1.2: {verdict(series <= 1.2 * static)})",
        }


def _size_rows(shrink: int) -> Rows:
    for name, loop in LOOPS.items():
        row = {"network": name}
        for steps in (1, 20, 2000 // shrink):
            row[f"sim, {steps}"] = duration(isolated("sequences.simulation", name, steps))
        short, long = (isolated("sequences.memory", name, n // shrink) for n in (10_000, 100_000))
        weight_count = sum(part.size for part in loop.weights())
        row["bytes per step"] = f"{(long - short) * 1e6 * shrink / 90_000:.0f}" if long else ""
        row["a row of J"] = str(8 * weight_count)
        yield row


def main(shrink: int) -> None:
    ratios = "A ratio is the other library's time over ours."
    table("A trainlm epoch through a loop", ratios, _levenberg_rows(shrink))
    table("traingdm through a loop, from a cold start", ratios, _gradient_rows(shrink))
    whole = "Each run includes sim. The NARX also includes con2seq and preparets."
    table("Networks that need no loop", whole, _feed_forward_rows(shrink))
    sizes = "sim for so many steps, and the memory that trainlm needs for each further step."
    table("Short and long series", sizes, _size_rows(shrink))


if __name__ == "__main__":
    main(shrink=20 if "--tiny" in sys.argv else 1)
