"""Time `load` against ``scipy.io.loadmat`` on files with many small entries.

Run it as ``python -m benchmarks.matfiles [entries]``.
Cells of doubles should stay within 2.5 times.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

import numpy as np
import scipy.io

from nnclone import load
from nnclone.files.mat.elements import cell

ROUNDS = 9


def variables(count: int) -> dict[str, np.ndarray]:
    numbers = np.random.default_rng(0).random((count, 3, 1))
    return {
        "cell of 3x1 doubles": cell(list(numbers)),
        "cell of scalars": cell(list(numbers[:, :1])),
        "cell of 3x1 singles": cell(list(numbers.astype(np.float32))),
        "cell of words": cell([f"sample {number}" for number in range(count)]),
        "struct array, 2 fields": np.array([(x, x[:1]) for x in numbers], "O,O"),
    }


def main(count: int = 20_000) -> None:
    print(f"{count:,} entries, best of {ROUNDS} alternating rounds")
    with TemporaryDirectory() as folder:
        path = Path(folder, "entries.mat")
        for name, value in variables(count).items():
            scipy.io.savemat(path, {"value": value}, do_compression=True)
            readers = partial(load, path), partial(scipy.io.loadmat, path)
            rounds = [[timeit(read, number=1) for read in readers] for _ in range(ROUNDS)]
            ours, theirs = np.min(rounds, axis=0)
            print(f"{name:<24}{1000 * ours:7.1f} ms, {ours / theirs:4.1f} times SciPy's time")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
