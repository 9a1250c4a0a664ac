"""An Iris thesis's three tables, with each of its figures placed among many seeds."""

import math
from typing import Any, NamedTuple

import numpy as np

from nnclone.studies.comparing import compare
from nnclone.studies.comparison import Comparison
from nnclone.studies.runs import Row, column
from nnclone.toolbox.datasets import iris_dataset


class ThesisTable(NamedTuple):
    """One of the thesis's tables, with the accuracy and the seconds that it prints."""

    title: str
    argument: str  # of `compare`
    choice: Any  # the setting of its final network
    accuracy: dict[Any, int]
    seconds: tuple[float, ...] = ()


WIDEST = 1000
FINAL_EPOCHS = 24  # at which the thesis's final run met its goal
TABLES = {
    "hidden": ThesisTable("Hidden neurons", "hidden", 8, {3: 92, 6: 98, 8: 98, 10: 96, WIDEST: 88}),
    "trainer": ThesisTable(
        "Trainers",
        "trainers",
        "trainlm",
        {"trainlm": 98, "trainbr": 94, "trainrp": 96, "trainscg": 96, "traingdm": 80},
        (2.89, 2.93, 4.32, 6.76, 6.88),
    ),
    "transfer": ThesisTable(
        "Transfer functions",
        "transfers",
        "tansig+purelin",
        {"tansig+purelin": 98, "purelin+purelin": 90, "tansig+tansig": 96, "purelin+tansig": 96},
    ),
}
_PARAMS = {"epochs": 1000, "goal": 1e-5, "min_grad": 1e-6}
_RATE = {"lr": 0.1}  # of the thesis's trainers, only traingdm reads it


def run_table(name: str, seeds: int, divide: bool, jobs: int | None = None) -> Comparison:
    """Vary one thing in the thesis's protocol.

    The thesis first maps the inputs to [0, 1]. That is left out because it changes nothing: `newff`
    then maps the same range to [-1, 1].
    """
    table = TABLES[name]
    options: dict[str, Any] = {"hidden": 8, table.argument: list(table.accuracy)}
    params = _PARAMS | _RATE if name == "trainer" else _PARAMS
    x, t = iris_dataset()
    return compare(
        x,
        t,
        params=params,
        seeds=seeds,
        holdout=50,
        stratify=False,
        divide=divide,
        matlab_scaling=True,
        jobs=jobs,
        title=table.title,
        **options,
    )


def table_rows(name: str, result: Comparison) -> list[Row]:
    """Return the rows of ``tables.csv``."""
    table, rows = TABLES[name], []
    for index, (setting, printed) in enumerate(table.accuracy.items()):
        ours = result.summary[index]
        runs = [run for run in result.runs if run["setting"] == ours["setting"]]
        scores = column(runs, "test_accuracy")
        rows.append(
            {"table": name, "setting": setting, "thesis": printed}
            | {key: ours[key] for key in ("mean", "sd", "p05", "p95", "ci_low", "ci_high")}
            | {
                "seeds_below": int(np.sum(scores < printed)),
                "seeds_equal": int(np.sum(scores == printed)),
                "seeds_above": int(np.sum(scores > printed)),
                "thesis_seconds": table.seconds[index] if table.seconds else math.nan,
            }
            | {key: ours[key] for key in ("mean_seconds", "mean_epochs", "verdict", "score")}
            | {key: ours[key] for key in ("runs", "goal_met", "untrained", "diverged", "failed")}
        )
    return rows


def division_rows(divided: Comparison, undivided: Comparison) -> list[Row]:
    """Return the rows of ``division.csv``: the table of hidden neurons in both modes."""
    return [
        {"division": mode} | row
        for mode, result in (("on", divided), ("off", undivided))
        for row in table_rows("hidden", result)
    ]


def is_usual(row: Row) -> bool:
    """Tell whether the thesis's figure lies within the 5th to 95th percentile of our runs."""
    return bool(row["p05"] <= row["thesis"] <= row["p95"])
