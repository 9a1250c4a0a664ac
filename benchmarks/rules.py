"""Maps beside MiniSom, and rules beside bare NumPy loops: ``python -m benchmarks.rules``.

An argument such as 0.02 shrinks the work, to check that the module runs.
"""

import sys
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np

import nnclone as nn
from benchmarks.measuring import best_of, isolated, timed
from benchmarks.report import duration, table, verdict

SIDE, INPUTS, SAMPLES, EPOCHS = 10, 10, 5000, 200
PEER_EPOCHS = 20  # each of MiniSom's epochs costs the same, so its time is scaled up
LEAST_RATIO = 30


def _samples(count: int) -> Any:
    random = np.random.RandomState(0)
    centres = 3 * random.normal(size=(INPUTS, 8))
    return centres[:, random.randint(8, size=count)] + random.normal(size=(INPUTS, count))


def _quantisation_error(w: Any, x: Any) -> float:
    return float(np.linalg.norm(w[:, :, None] - x, axis=1).min(axis=0).mean())


def our_map(samples: int) -> tuple[float, float]:
    x = _samples(samples)
    seconds, net = best_of(lambda: nn.train(nn.selforgmap([SIDE, SIDE]), x), 3)
    return seconds, _quantisation_error(net.IW[1, 1], x)


def minisom_map(samples: int) -> tuple[float, float]:
    from minisom import MiniSom

    x = _samples(samples)
    som = MiniSom(SIDE, SIDE, INPUTS, sigma=3, topology="hexagonal", random_seed=0)
    som.pca_weights_init(x.T)
    seconds, _ = timed(lambda: som.train_batch_offline(np.ascontiguousarray(x.T), PEER_EPOCHS))
    error = _quantisation_error(som.get_weights().reshape(-1, INPUTS), x)
    return seconds * EPOCHS / PEER_EPOCHS, error


def map_rows(samples: int) -> Iterator[dict[str, str]]:
    ours, error = isolated("rules.our_map", samples)
    yield {"map": "selforgmap", "time": duration(ours), "error": f"{error:.3f}", "ratio": "1x"}
    if find_spec("minisom"):
        theirs, error = isolated("rules.minisom_map", samples)
        ratio = theirs / ours
        judged = f"{ratio:.0f}x (at least {LEAST_RATIO}x: {verdict(ratio >= LEAST_RATIO)})"
        yield {"map": "MiniSom", "time": duration(theirs), "error": f"{error:.3f}", "ratio": judged}


def _bare_linear(x: Any, t: Any, transfer: Callable[[Any], Any], lr: float) -> None:
    w, b = np.zeros((len(t), len(x))), np.zeros(len(t))
    for p, target in zip(x.T, t.T, strict=True):
        change = lr * (target - transfer(w @ p + b))
        w += np.outer(change, p)
        b += change


def _bare_competitive(x: Any) -> None:
    w, shares = np.zeros((8, len(x))), np.full(8, 1 / 8)
    for p in x.T:
        winner = np.argmax(np.e / shares - np.linalg.norm(w - p, axis=1))
        w[winner] += 0.01 * (p - w[winner])
        shares *= 0.999
        shares[winner] += 0.001


def _bare_lvq(x: Any, t: Any) -> None:
    w = np.zeros((8, len(x)))
    for p, target in zip(x.T, t.T, strict=True):
        winner = np.linalg.norm(w - p, axis=1).argmin()
        w[winner] += (0.01 if target[winner // 4] else -0.01) * (p - w[winner])


def per_sample(samples: int) -> list[tuple[str, float, float]]:
    """The seconds per sample of one epoch, and of the same rule as a loop for that case alone."""
    x = _samples(samples)
    t = np.eye(2)[:, np.random.RandomState(1).randint(2, size=samples)]
    steps = nn.con2seq(x), nn.con2seq(t)

    def epoch(net: Any, *data: Any) -> Callable[[], Any]:
        net.trainParam.epochs = 1
        return lambda: nn.train(net, *data)

    cases = {
        "perceptron, trainc": (
            epoch(nn.perceptron(), x, t),
            lambda: _bare_linear(x, t, lambda n: n >= 0, 1),
        ),
        "linearlayer, adapt": (
            lambda: nn.adapt(nn.linearlayer(0, 1e-3), *steps, nargout=3),
            lambda: _bare_linear(x, t, lambda n: n, 1e-3),
        ),
        "competlayer, trainru": (epoch(nn.competlayer(8), x), lambda: _bare_competitive(x)),
        "lvqnet, trainr": (epoch(nn.lvqnet(8), x, t), lambda: _bare_lvq(x, t)),
    }
    nn.nntwarn("off")  # these targets are random
    return [
        (name, best_of(ours)[0] / samples, best_of(bare)[0] / samples)
        for name, (ours, bare) in cases.items()
    ]


def rule_rows(samples: int) -> Iterator[dict[str, str]]:
    for name, ours, bare in isolated("rules.per_sample", samples):
        times = {"nnclone": duration(ours), "bare NumPy": duration(bare)}
        yield {"rule": name, **times, "ratio": f"{ours / bare:.1f}x"}


if __name__ == "__main__":
    count = round(SAMPLES * float(sys.argv[1] if sys.argv[1:] else 1))
    table(
        "Self-organising maps",
        f"{SIDE}x{SIDE} neurons, {INPUTS} inputs, {count} samples, {EPOCHS} batch epochs, one "
        f"thread. MiniSom ran {PEER_EPOCHS} epochs, and its time is scaled up. The error is the "
        "mean distance from a sample to its nearest neuron.",
        map_rows(count),
    )
    table(
        "Rules that go sample by sample",
        "The time per sample, beside a NumPy loop that is written for that one rule.",
        rule_rows(count),
    )
