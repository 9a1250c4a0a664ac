"""All batch trainers on a few typical problems, for ``nnclone trainers``."""

import math
import os
import platform
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.errors import counted
from nnclone.optimize.trainers import BUILT_IN_TRAINERS
from nnclone.studies import display
from nnclone.studies.comparing import compare
from nnclone.studies.formats import Sheet, digits
from nnclone.studies.runs import Row
from nnclone.toolbox.datasets import bodyfat_dataset, iris_dataset, wine_dataset


def _sine() -> tuple[Array, Array]:
    x = np.linspace(-1, 1, 41)[None]
    return x, np.sin(2 * np.pi * x)


def _parity() -> tuple[Array, Array]:
    bits = (np.arange(8) >> np.arange(3)[:, None]) & 1
    return bits.astype(np.float64), bits.sum(axis=0, keepdims=True) % 2.0


def _large() -> tuple[Array, Array]:
    """Label random points by a random tanh network."""
    normal = np.random.RandomState(0).standard_normal
    x = normal((40, 8000))
    scores = normal((5, 12)) @ np.tanh(normal((12, 40)) @ x / 4)
    return x, np.eye(5)[:, scores.argmax(axis=0)]


class Benchmark(NamedTuple):
    caption: str
    data: Callable[[], tuple[Array, Array]]
    options: dict[str, Any]
    seed_share: float = 1.0


def _until_goal(hidden: list[int], goal: float) -> dict[str, Any]:
    """Train on all samples until the goal."""
    params = {"goal": goal, "epochs": 2000}
    return {"hidden": [hidden], "params": params, "holdout": 0, "divide": False, "task": "regress"}


PROBLEMS = {
    "Sine": Benchmark(
        "Two periods at 41 points, 1-5-1, to an mse of 0.002 within 2000 epochs",
        _sine,
        _until_goal([5], 0.002),
    ),
    "Parity": Benchmark(
        "3 bits, 3-10-10-1, to an mse of 0.001 within 2000 epochs",
        _parity,
        _until_goal([10, 10], 0.001),
    ),
    "Body fat": Benchmark("252 samples, 13-10-1", bodyfat_dataset, {"hidden": 10}),
    "Wine": Benchmark("178 samples, 13-10-3", wine_dataset, {"hidden": 10}),
    "Iris": Benchmark("150 samples, 4-10-3", iris_dataset, {"hidden": 10}),
    "Large": Benchmark(
        "8000 synthetic samples in 5 classes, 40-40-5 (1845 weights). No epoch starts after 0.5 s",
        _large,
        {"hidden": 40, "params": {"time": 0.5}},
        seed_share=0.25,
    ),
}


def measure(name: str, seeds: int) -> Sheet:
    """Run all trainers on one problem, and list the best first."""
    problem = PROBLEMS[name]
    seeds = math.ceil(seeds * problem.seed_share)
    # As a MATLAB script would train them, and one at a time, because the tables show seconds.
    options: dict[str, Any] = dict(problem.options, stratify=False, matlab_scaling=True, jobs=1)
    rows = compare(*problem.data(), trainers=BUILT_IN_TRAINERS, seeds=seeds, **options).summary
    if "goal_met" in rows[0]:
        rows.sort(key=_speed_rank)
    else:
        rows.sort(key=lambda row: row["mean"], reverse=display.is_accuracy(rows[0]))
    return Sheet(
        f"{problem.caption}; {counted(seeds, 'seed')}.", [_cells(row, rows) for row in rows]
    )


def _speed_rank(row: Row) -> tuple[float, float]:
    """Order by the time to the goal, and then by how many runs met it."""
    seconds = row["median_seconds_to_goal"]
    return math.inf if math.isnan(seconds) else seconds, -row["goal_met"]


def _cells(row: Row, rows: list[Row]) -> dict[str, str]:
    cells, costs = {"trainer": row["trainer"]}, display.cost_cells(row, rows)
    if "goal_met" in row:
        return cells | {"s to goal": digits(row["median_seconds_to_goal"], 2)} | costs
    label = "test accuracy, %" if display.is_accuracy(row) else "test RMSE"
    cells |= {label: display.score_text(row, "mean"), "sd": display.score_text(row, "sd")}
    return cells | costs | {"verdict": row["verdict"]}


def sections(seeds: int) -> Iterator[str]:
    """Yield the tables as Markdown, each when it has been measured, and then the machine."""
    from importlib.metadata import version

    for name in PROBLEMS:
        yield f"### {name}\n\n{measure(name, seeds).markdown()}"
    yield (
        f"Measured by `nnclone trainers --seeds {seeds}` on one of {os.cpu_count()} "
        f"{platform.machine()} cores, with {platform.system()}, "
        f"Python {platform.python_version()}, NumPy {version('numpy')} and "
        f"SciPy {version('scipy')}.\n"
    )
