"""From runs to one row per setting, and the words that say how to read it."""

import math
from collections.abc import Sequence

import numpy as np

from nnclone.arrays import Array
from nnclone.optimize.trainer import Stop
from nnclone.studies import statistics
from nnclone.studies.formats import digits
from nnclone.studies.runs import FAILED, Row, Study

_FEW_SAMPLES = 10
_VERDICTS = {
    statistics.UNDECIDED: "'undecided' cannot be told from the best, but need not be its equal.",
    statistics.WORSE_HERE: (
        "'worse here' is worse on these samples, beyond the luck of the seeds, but other samples "
        "might rank it differently."
    ),
    statistics.WORSE: "'worse' is worse even allowing for the luck of the samples collected.",
    statistics.UNRANKED: "'not ranked' had failed runs; its figures cover only the others.",
    statistics.UNTESTED: "One run cannot tell settings apart: use more seeds.",
}


def score_name(study: Study) -> str:
    """Return the column that ranks the settings."""
    return f"{study.scored_set}_{'accuracy' if study.samples.classes else 'rmse'}"


def score_label(study: Study) -> str:
    return f"{study.scored_set} {'accuracy, %' if study.samples.classes else 'RMSE'}"


def column(runs: Sequence[Row], name: str) -> Array:
    return np.array([run.get(name, math.nan) for run in runs], np.float64)


def summarise(study: Study, labels: dict[str, Row], groups: dict[str, list[Row]]) -> list[Row]:
    """Return a row per setting. `labels` has its first columns, and `groups` its runs."""
    score, classifies = score_name(study), bool(study.samples.classes)
    scores = np.array([column(runs, score) for runs in groups.values()])
    verdicts = statistics.verdicts(-scores if classifies else scores, study.design)
    return [
        labels[name]
        | {"score": score}
        | statistics.spread(own, study.design, classifies)
        | verdict
        | _tally(runs)
        for (name, runs), own, verdict in zip(groups.items(), scores, verdicts, strict=True)
    ]


def _tally(runs: list[Row]) -> Row:
    finished = [run for run in runs if not run["stop"].startswith(FAILED)]
    row: Row = {
        "runs": len(runs),
        "failed": len(runs) - len(finished),
        "diverged": sum(run["stop"] == Stop.DIVERGED for run in runs),
    }
    for name in runs[0]:
        if name.startswith(("test_", "train_")) or name in ("epochs", "seconds"):
            row[f"mean_{name}"] = float(column(finished, name).mean()) if finished else math.nan
    if "goal_met" in runs[0]:
        met, times = column(runs, "goal_met"), column(runs, "seconds_to_goal")
        row["goal_met"] = math.nan if np.isnan(met).all() else int(np.nansum(met))
        # A miss counts as endless, so that a setting cannot look quick by failing when it is slow.
        median = float(np.median(np.where(met == 1, times, np.inf)))
        row["median_seconds_to_goal"] = median if math.isfinite(median) else math.nan
    return row


def is_accuracy(row: Row) -> bool:
    return bool(row["score"].endswith("accuracy"))


def score_text(row: Row, name: str) -> str:
    is_percent = is_accuracy(row) and math.isfinite(row[name])
    return f"{row[name]:.1f}" if is_percent else digits(row[name])


def range_text(row: Row, low: str, high: str) -> str:
    return "-" if math.isnan(row[low]) else f"{score_text(row, low)} to {score_text(row, high)}"


def cost_cells(row: Row, summary: Sequence[Row]) -> dict[str, str]:
    """Return the cells on time and mishaps. A column of noughts is left out."""
    cells = {"epochs": digits(row["mean_epochs"], 2), "seconds": digits(row["mean_seconds"], 2)}
    if "goal_met" in row:
        cells["goal met"] = (
            "-" if math.isnan(row["goal_met"]) else f"{row['goal_met']}/{row['runs']}"
        )
    for name in ("diverged", "failed"):
        if any(other[name] for other in summary):
            cells[name] = f"{row[name]}/{row['runs']}"
    return cells


def display_rows(study: Study, summary: Sequence[Row]) -> list[dict[str, str]]:
    rows = []
    for row in summary:
        cells = {
            "setting": row["setting"],
            score_label(study): score_text(row, "mean"),
            "sd": score_text(row, "sd"),
            "95% interval": range_text(row, "ci_low", "ci_high"),
        }
        if not study.samples.classes:
            cells["R2"] = digits(row.get(f"mean_{study.scored_set}_r2", math.nan))
        cells |= cost_cells(row, summary)
        if "goal_met" in row:
            cells["s to goal"] = digits(row["median_seconds_to_goal"], 2)
        rows.append(cells | {"verdict": row["verdict"]} if len(summary) > 1 else cells)
    return rows


def verdict_note(summary: Sequence[Row]) -> str:
    given = {row["verdict"] for row in summary}
    return " ".join(
        [
            "Verdicts are paired t-tests against the best mean, at 5% over all pairs of settings.",
            *(meaning for verdict, meaning in _VERDICTS.items() if verdict in given),
        ]
    )


def notes(study: Study, summary: Sequence[Row], runs: Sequence[Row]) -> list[str]:
    """Say what the table shows, and what it does not."""
    texts: list[str] = []
    if len(summary) > 1:
        texts += filter(None, (_conclusion(summary), verdict_note(summary)))
    if study.design.held_out:
        interval = (
            "The interval is for one setting's mean score on new samples from the same source, "
            "corrected for overlapping splits (Nadeau and Bengio). It is approximate. It does not "
            "cover a single network (see sd), other sources, or samples that depend on each other."
        )
    else:
        interval = "The interval covers only the luck of the seeds, not new samples."
    texts.append(interval + " The best mean is optimistic, as it was picked." * (len(summary) > 1))
    if not study.samples.classes and len(study.samples.t) > 1:
        texts.append("RMSE pools the targets in their own units, so the widest one weighs most.")
    if not study.samples.classes and 0 < study.design.held_out < _FEW_SAMPLES:
        texts.append(
            "With so few samples per run, the mean RMSE is too low and R2 erratic: report the "
            "root of mean_test_mse in the full summary."
        )
    if "goal_met" in summary[0]:
        texts.append("Seconds to the goal are a median in which a miss counts as endless.")
    if any(row["diverged"] for row in summary):
        texts.append("Runs that diverged are scored with their best weights before that.")
    if failed := [run for run in runs if run["stop"].startswith(FAILED)]:
        first = failed[0]
        texts.append(
            f"{len(failed)} of {len(runs)} runs failed. The first was {first['setting']} under "
            f"seed {first['seed']}: {first['stop'].removeprefix(FAILED)}"
        )
    return texts


def _conclusion(summary: Sequence[Row]) -> str:
    best = [row["setting"] for row in summary if row["verdict"] == statistics.BEST]
    undecided = [row["setting"] for row in summary if row["verdict"] == statistics.UNDECIDED]
    text = f"Best mean: {best[0]}." if best else ""
    return text + f" Cannot be told from it: {'; '.join(undecided)}." * bool(undecided)
