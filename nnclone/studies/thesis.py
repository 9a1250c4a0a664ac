"""``nnclone thesis``: run the Iris thesis and the tutorial, and write their report."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnclone.arrays import as_count
from nnclone.errors import counted
from nnclone.files.atomic import FileName
from nnclone.studies import display, notes
from nnclone.studies.comparison import Comparison
from nnclone.studies.folder import Folder, csv_bytes, png_bytes, text_bytes
from nnclone.studies.formats import Sheet, digits, paragraph
from nnclone.studies.runs import Row
from nnclone.studies.thesis_conclusions import conclusions
from nnclone.studies.thesis_figures import RUN_CAPTIONS, run_figures, tutorial_figure
from nnclone.studies.thesis_tables import (
    FINAL_EPOCHS,
    TABLES,
    WIDEST,
    division_rows,
    run_table,
    table_rows,
)
from nnclone.studies.tutorial import RATES, Tutorial, run_tutorial

_FILES = (
    *("report.md", "tables.csv", "runs.csv", "division.csv", "tutorial.csv", "tutorial.png"),
    *(f"spread-{name}.png" for name in TABLES),
    *RUN_CAPTIONS,
)


class _Findings(NamedTuple):
    protocol: str
    results: dict[str, Comparison]  # by table
    tables: dict[str, list[Row]]
    division: list[Row]
    tutorials: list[Tutorial]  # by rate

    @property
    def rows(self) -> list[Row]:
        return [row for table in self.tables.values() for row in table]

    @property
    def shown_run(self) -> Row:
        """The thesis's final network under seed 1."""
        return self.results["trainer"].runs[0]


def run_thesis(seeds: int, divide: bool, jobs: int | None, out: FileName) -> str:
    """Run both studies, write their files into `out`, and return the tables as text."""
    seeds = as_count(seeds, "seeds", least=1)
    with Folder(out, "thesis", {"seeds": seeds, "divide": divide}, _FILES) as folder:
        findings = _run(seeds, divide, jobs)
        folder.publish(_figures(findings) | _texts(findings))
    return _printed(findings)


def _run(seeds: int, divide: bool, jobs: int | None) -> _Findings:
    results = {name: run_table(name, seeds, divide, jobs) for name in TABLES}
    by_mode = {divide: results["hidden"], not divide: run_table("hidden", seeds, not divide, jobs)}
    return _Findings(
        _protocol(seeds, divide),
        results,
        {name: table_rows(name, result) for name, result in results.items()},
        division_rows(by_mode[True], by_mode[False]),
        [run_tutorial(seeds, rate) for rate in RATES],
    )


def _figures(findings: _Findings) -> dict[str, bytes]:
    trainers, shown = findings.results["trainer"], findings.shown_run
    plots = run_figures(trainers.repeat(shown), *trainers.split(shown))
    files = dict(zip(RUN_CAPTIONS, map(png_bytes, plots), strict=True))
    for name, result in findings.results.items():
        marks = list(TABLES[name].accuracy.values())
        files[f"spread-{name}.png"] = png_bytes(result.plot_spread(marks))
    return files | {"tutorial.png": png_bytes(tutorial_figure(findings.tutorials))}


def _texts(findings: _Findings) -> dict[str, bytes]:
    runs = [run for name, result in findings.results.items() for run in _runs(name, result)]
    return {
        "tables.csv": csv_bytes(findings.rows),
        "runs.csv": csv_bytes(runs),
        "division.csv": csv_bytes(findings.division),
        "tutorial.csv": csv_bytes(_tutorial_runs(*findings.tutorials)),
        "report.md": text_bytes(_report(findings)),
    }


def _runs(name: str, result: Comparison) -> list[Row]:
    return [
        {"table": name}
        | {key: value for key, value in run.items() if not key.startswith("param_")}
        | {"setting": str(run[name])}
        for run in result.runs
    ]


def _tutorial_runs(own: Tutorial, slower: Tutorial) -> list[Row]:
    return [
        {
            "seed": index + 1,
            "train_accuracy": own.train_accuracy[index],
            "test_accuracy": own.test_accuracy[index],
            "low_rate_train_accuracy": slower.train_accuracy[index],
            "low_rate_test_accuracy": slower.test_accuracy[index],
        }
        for index in range(len(own.test_accuracy))
    ]


def _cells(row: Row, rows: list[Row]) -> dict[str, str]:
    return {
        row["table"]: str(row["setting"]),
        "thesis": str(row["thesis"]),
        "mean": display.score_text(row, "mean"),
        "sd": display.score_text(row, "sd"),
        "5th to 95th": f"{row['p05']:.0f} to {row['p95']:.0f}",
        "below/equal/above": "{seeds_below}/{seeds_equal}/{seeds_above}".format_map(row),
        **display.cost_cells(row, rows),
    }


def _sheet(caption: str, rows: list[Row]) -> Sheet:
    return Sheet(caption, [_cells(row, rows) | {"verdict": row["verdict"]} for row in rows])


def _division_sheet(division: list[Row]) -> Sheet:
    rows = [row for row in division if row["setting"] in (TABLES["hidden"].choice, WIDEST)]
    rows.sort(key=lambda row: row["setting"])
    return Sheet(
        "The thesis does not say whether newff's own division was on. Test accuracy in percent, "
        "in both modes:",
        [{"division": row["division"]} | _cells(row, rows) for row in rows],
    )


def _tutorial_sheet(tutorials: Sequence[Tutorial]) -> Sheet:
    rows = [
        {
            "rate": str(tutorial.rate),
            "samples": name,
            "seed 1": f"{scores[0]:.1f}",
            "mean": f"{scores.mean():.1f}",
            "5th to 95th": "{:.0f} to {:.0f}".format(*np.percentile(scores, (5, 95))),
        }
        for tutorial in tutorials
        for name, scores in (
            ("training", tutorial.train_accuracy),
            ("test", tutorial.test_accuracy),
        )
    ]
    return Sheet(
        "The tutorial: a 4-10-3 logistic network on unscaled inputs, with standard normal weights "
        "and 1000 epochs of gradient descent. Its split of 105 and 45 samples is fixed, so seeds "
        "change only the weights. Accuracy in percent after the last epoch, at its own learning "
        "rate and at a lower one:",
        rows,
    )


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
    return (
        "'below/equal/above' counts our runs that are below, equal to and above the thesis's "
        f"result. Epochs and seconds are means per run. {notes.verdict_key(rows)}"
    )


def _printed(findings: _Findings) -> str:
    tables = [
        _sheet(f"{TABLES[name].title}: test accuracy in percent", rows).text()
        for name, rows in findings.tables.items()
    ]
    found = conclusions(findings.tables, findings.division, findings.tutorials)
    parts = [paragraph(findings.protocol), *tables, paragraph(_key(findings.rows))]
    parts += [_division_sheet(findings.division).text(), _tutorial_sheet(findings.tutorials).text()]
    return "\n\n".join([*parts, "Conclusions", *map(paragraph, found)])


def _report(findings: _Findings) -> str:
    parts = ["# Iris with back-propagation networks", "## The thesis"]
    parts += [findings.protocol, _key(findings.rows)]
    for name, rows in findings.tables.items():
        table = TABLES[name]
        parts += [f"### {table.title}", _sheet("Test accuracy in percent.", rows).markdown()]
        if table.seconds:
            times = zip(table.accuracy, map(digits, table.seconds), strict=True)
            listed = ", ".join(f"{setting} {seconds} s" for setting, seconds in times)
            parts.append(f"The thesis's own times, on its machine: {listed}.")
        parts.append(f"![{table.title}](spread-{name}.png)")
    parts += ["### With and without division", _division_sheet(findings.division).markdown()]
    run = findings.shown_run
    parts += [
        "## One run",
        f"The 4-8-3 network under seed 1 reached {run['test_accuracy']:.0f}% on the test samples "
        f"and ended at epoch {run['epochs']}: {run['stop']} The thesis's final run met the goal at "
        f"epoch {FINAL_EPOCHS}. The test curve in the performance plot is that of the 50 "
        "test samples.",
    ]
    for name, caption in RUN_CAPTIONS.items():
        parts += [f"### {caption}", f"![{caption}]({name})"]
    found = conclusions(findings.tables, findings.division, findings.tutorials)
    parts += [
        "## The tutorial",
        _tutorial_sheet(findings.tutorials).markdown(),
        "These are the curves under seed 1, at both rates.",
        "![Loss and accuracy by epoch](tutorial.png)",
        "## Conclusions",
        "\n".join(f"- {conclusion}" for conclusion in found),
    ]
    return "\n\n".join(part.strip() for part in parts) + "\n"
