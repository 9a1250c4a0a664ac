"""The random stream beside NumPy's RandomState: ``python -m benchmarks.random_numbers``."""

from collections.abc import Iterator

import numpy as np

import nnclone as nn
from benchmarks.measuring import per_call
from benchmarks.report import duration, table, verdict

MANY = 1_000_000


def rows() -> Iterator[dict[str, str]]:
    numpy = np.random.RandomState(1)
    cases = [  # the call, ours, NumPy's, calls in a batch, and the highest ratio that we accept
        ("randn(1, 1e6)", lambda: nn.randn(1, MANY), lambda: numpy.standard_normal(MANY), 1, 5),
        ("rand(1, 1e6)", lambda: nn.rand(1, MANY), lambda: numpy.random_sample(MANY), 1, 1.5),
        ("rand()", nn.rand, numpy.random_sample, 1000, 2),
        ("rand(1, 1)", lambda: nn.rand(1, 1), lambda: numpy.rand(1, 1), 1000, None),
        ("randn()", nn.randn, numpy.standard_normal, 1000, None),
        ("randn(1, 10)", lambda: nn.randn(1, 10), lambda: numpy.randn(10), 100, None),
        ("randi(10)", lambda: nn.randi(10), lambda: numpy.randint(1, 11), 1000, None),
        ("rng(1)", lambda: nn.rng(1), lambda: numpy.seed(1), 100, None),
    ]
    for call, ours, theirs, calls, target in cases:
        our_time, their_time = per_call(ours, calls), per_call(theirs, calls)
        ratio = our_time / their_time
        judged = f" (at most {target:g}x: {verdict(ratio <= target)})" if target else ""
        yield {
            "call": call,
            "nnclone": duration(our_time),
            "RandomState": duration(their_time),
            "ratio": f"{ratio:.2f}x{judged}",
        }


if __name__ == "__main__":
    table("Random numbers", "The time of one call, in the best of several batches.", rows())
