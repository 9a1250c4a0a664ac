"""An Iris thesis's three tables, with each figure placed among many seeds, and its report."""

import math
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import as_count
from nnclone.files.atomic import FileName
from nnclone.studies import display
from nnclone.studies.comparing import compare
from nnclone.studies.comparison import Comparison
from nnclone.studies.folder import Folder, csv_bytes, png_bytes, text_bytes
from nnclone.studies.formats import Sheet, counted, digits, paragraph
from nnclone.studies.runs import Row, column
from nnclone.studies.thesis_figures import RUN_CAPTIONS, run_figures, tutorial_figure
from nnclone.studies.tutorial import Tutorial, run_tutorial
from nnclone.toolbox.datasets import iris_dataset


class ThesisTable(NamedTuple):
    """One of the thesis's tables, with the accuracy and the seconds that it prints."""

    title: str
    argument: str  # of `compare`
    accuracy: dict[Any, int]
    seconds: tuple[float, ...] = ()


TABLES = {
    "hidden": ThesisTable("Hidden neurons", "hidden", {3: 92, 6: 98, 8: 98, 10: 96, 1000: 88}),
    "trainer": ThesisTable(
        "Trainers",
        "trainers",
        {"trainlm": 98, "trainbr": 94, "trainrp": 96, "trainscg": 96, "traingdm": 80},
        (2.89, 2.93, 4.32, 6.76, 6.88),
    ),
    "transfer": ThesisTable(
        "Transfer functions",
        "transfers",
        {"tansig+purelin": 98, "purelin+purelin": 90, "tansig+tansig": 96, "purelin+tansig": 96},
    ),
}
_PARAMS = {"epochs": 1000, "goal": 1e-5, "min_grad": 1e-6}
_RATE = {"lr": 0.1}  # of the thesis's trainers, only traingdm reads it
_FILES = (
    *("report.md", "tables.csv", "runs.csv", "tutorial.csv", "tutorial.png"),
    *(f"spread-{name}.png" for name in TABLES),
    *RUN_CAPTIONS,
)


def run_thesis(seeds: int, divide: bool, jobs: int | None, out: FileName) -> str:
    """Run both studies, write their files into `out`, and return the tables as text."""
    seeds = as_count(seeds, "seeds", least=1)
    with Folder(out, "thesis", {"seeds": seeds, "divide": divide}, _FILES) as folder:
        results = {name: run_table(name, seeds, divide, jobs) for name in TABLES}
        rows = {name: _rows(name, result) for name, result in results.items()}
        sheets = {name: _sheet(TABLES[name], rows[name]) for name in TABLES}
        tutorial = run_tutorial(seeds)
        protocol, key = (
            _protocol(seeds, divide),
            _key([row for own in rows.values() for row in own]),
        )

        final = results["trainer"].runs[0]
        plots = run_figures(results["trainer"].repeat(final), *results["trainer"].split(final))
        files = dict(zip(RUN_CAPTIONS, map(png_bytes, plots), strict=True))
        for name, result in results.items():
            marks = list(TABLES[name].accuracy.values())
            files[f"spread-{name}.png"] = png_bytes(result.plot_spread(marks))
        files["tutorial.png"] = png_bytes(tutorial_figure(tutorial))
        files["tutorial.csv"] = csv_bytes(_tutorial_runs(tutorial))
        files["tables.csv"] = csv_bytes([row for own in rows.values() for row in own])
        files["runs.csv"] = csv_bytes(
            [run for name in TABLES for run in _runs(name, results[name])]
        )
        files["report.md"] = text_bytes(_report(protocol, key, sheets, final, tutorial))
        folder.publish(files)

    first, second, third = sheets.values()
    shown = first, second, third._replace(notes=[key]), _tutorial_sheet(tutorial)
    return "\n\n".join([paragraph(protocol), *(sheet.text() for sheet in shown)])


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
        divide=divide,
        jobs=jobs,
        title=table.title,
        **options,
    )


def _runs(name: str, result: Comparison) -> list[Row]:
    return [
        {"table": name}
        | {key: value for key, value in run.items() if not key.startswith("param_")}
        | {"setting": run["setting"].removeprefix("hidden ")}
        for run in result.runs
    ]


def _rows(name: str, result: Comparison) -> list[Row]:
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


def _sheet(table: ThesisTable, rows: list[Row]) -> Sheet:
    lines = []
    for row in rows:
        cells = {
            row["table"]: str(row["setting"]),
            "thesis": str(row["thesis"]),
            "mean": display.score_text(row, "mean"),
            "sd": display.score_text(row, "sd"),
            "5th to 95th": f"{row['p05']:.0f} to {row['p95']:.0f}",
            "below/equal/above": "{seeds_below}/{seeds_equal}/{seeds_above}".format_map(row),
            **display.cost_cells(row, rows),
            "verdict": row["verdict"],
        }
        lines.append(cells)
    return Sheet(f"{table.title}: test accuracy in percent", lines)


def _protocol(seeds: int, divide: bool) -> str:
    division = (
        "newff divides the 100 again, 70/15/15, and stops on its validation samples."
        if divide
        else "newff's own division is off, so all 100 train."
    )
    return (
        "Iris, with a random 100 samples to train and 50 to test: a 4-8-3 network, tansig and "
        "purelin, trainlm, lr 0.1, 1000 epochs, goal 1e-5 and min_grad 1e-6. Each table varies one "
        f"thing. {division} The thesis made one run of each setting; here each has "
        f"{counted(seeds, 'seed')}."
    )


def _key(rows: list[Row]) -> str:
    """Explain the columns, and say where the thesis's figures fall."""
    unusual = [
        f"{row['table']} {row['setting']} ({'high' if row['thesis'] > row['p95'] else 'low'})"
        for row in rows
        if not row["p05"] <= row["thesis"] <= row["p95"]
    ]
    return (
        f"{len(rows) - len(unusual)} of the thesis's {len(rows)} figures lie within the 5th to "
        f"95th percentile of our runs{'; outside are ' * bool(unusual)}{', '.join(unusual)}. "
        "'below/equal/above' counts our runs against its figure. Epochs and seconds are means per "
        f"run. {display.verdict_note(rows)}"
    )


def _tutorial_runs(tutorial: Tutorial) -> list[Row]:
    pairs = zip(tutorial.train_accuracy, tutorial.test_accuracy, strict=True)
    return [
        {"seed": seed, "train_accuracy": fit, "test_accuracy": score}
        for seed, (fit, score) in enumerate(pairs, start=1)
    ]


def _tutorial_sheet(tutorial: Tutorial) -> Sheet:
    rows = [
        {
            "accuracy, %": name,
            "seed 1": f"{scores[0]:.1f}",
            "mean": f"{scores.mean():.1f}",
            "5th to 95th": "{:.0f} to {:.0f}".format(*np.percentile(scores, (5, 95))),
        }
        for name, scores in (
            ("training", tutorial.train_accuracy),
            ("test", tutorial.test_accuracy),
        )
    ]
    return Sheet(
        "The tutorial: a 4-10-3 logistic network on unscaled inputs, with standard normal weights "
        "and 1000 epochs of gradient descent. Its split of 105 and 45 samples is fixed, so seeds "
        "change only the weights.",
        rows,
    )


def _report(
    protocol: str, key: str, sheets: dict[str, Sheet], final: Row, tutorial: Tutorial
) -> str:
    parts = ["# Iris with back-propagation networks", "## The thesis", protocol, key]
    for name, sheet in sheets.items():
        table = TABLES[name]
        parts += [
            f"### {table.title}",
            sheet._replace(caption="Test accuracy in percent.").markdown(),
        ]
        if table.seconds:
            times = zip(table.accuracy, map(digits, table.seconds), strict=True)
            listed = ", ".join(f"{setting} {seconds} s" for setting, seconds in times)
            parts.append(f"The thesis's own times, on its machine: {listed}.")
        parts.append(f"![{table.title}](spread-{name}.png)")
    parts += [
        "## One run",
        f"The 4-8-3 network under seed 1 reached {final['test_accuracy']:.0f}% on the test samples "
        f"and ended at epoch {final['epochs']}: {final['stop']} The thesis's final run met the "
        "goal at epoch 24. A test curve in the performance plot is that of newff's own division.",
    ]
    for name, caption in RUN_CAPTIONS.items():
        parts += [f"### {caption}", f"![{caption}]({name})"]
    parts += ["## The tutorial", _tutorial_sheet(tutorial).markdown()]
    parts += [
        "Its curves under seed 1. They jump because its learning rate is too high to settle.",
        "![Loss and accuracy by epoch](tutorial.png)",
    ]
    return "\n\n".join(part.strip() for part in parts) + "\n"
