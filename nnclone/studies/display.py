"""The summary as people read it: its cells, and the notes that say what they mean."""

import math
from collections.abc import Sequence

from nnclone.studies import statistics
from nnclone.studies.formats import digits
from nnclone.studies.runs import FAILED, Row, Study, has_failed

_FEW_SAMPLES = 10
_VERDICTS = {
    statistics.UNDECIDED: (
        "'undecided' is not significantly different from the best. That does not prove them equal."
    ),
    statistics.WORSE_HERE: (
        "'worse here' is worse on these samples, beyond the luck of the seeds, but other samples "
        "might rank it differently."
    ),
    statistics.WORSE: "'worse' is worse even allowing for the luck of the samples collected.",
    statistics.UNRANKED: "'not ranked' had failed runs; its figures cover only the others.",
    statistics.UNTESTED: "One run cannot tell settings apart: use more seeds.",
}


def score_label(study: Study) -> str:
    return f"{study.scored_set} {'accuracy, %' if study.samples.classes else 'RMSE'}"


def is_accuracy(row: Row) -> bool:
    return bool(row["score"].endswith("accuracy"))


def score_text(row: Row, name: str) -> str:
    is_percent = is_accuracy(row) and math.isfinite(row[name])
    return f"{row[name]:.1f}" if is_percent else digits(row[name])


def _range_text(row: Row, low: str, high: str) -> str:
    return "-" if math.isnan(row[low]) else f"{score_text(row, low)} to {score_text(row, high)}"


def cost_cells(row: Row, summary: Sequence[Row]) -> dict[str, str]:
    """Return the cells on time and mishaps. A column of noughts is left out."""
    cells = {
        name: digits(row[f"mean_{name}"], 2)
        for name in ("epochs", "neurons", "seconds")
        if f"mean_{name}" in row
    }
    if "goal_met" in row:
        cells["goal met"] = (
            "-" if math.isnan(row["goal_met"]) else f"{row['goal_met']}/{row['runs']}"
        )
    for name in ("untrained", "diverged", "failed"):
        if any(other[name] for other in summary):
            cells[name] = f"{row[name]}/{row['runs']}"
    return cells


def rows(study: Study, summary: Sequence[Row]) -> list[dict[str, str]]:
    lines = []
    for row in summary:
        cells = {
            "setting": row["setting"],
            score_label(study): score_text(row, "mean"),
            "sd": score_text(row, "sd"),
            "95% interval": _range_text(row, "ci_low", "ci_high"),
        }
        if not study.samples.classes:
            cells["R2"] = digits(row.get(f"mean_{study.scored_set}_r2", math.nan))
        cells |= cost_cells(row, summary)
        if "goal_met" in row:
            cells["s to goal"] = digits(row["median_seconds_to_goal"], 2)
        lines.append(cells | {"verdict": row["verdict"]} if len(summary) > 1 else cells)
    return lines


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
    return texts + _data_notes(study) + _run_notes(summary, runs)


def _data_notes(study: Study) -> list[str]:
    texts, t, classes = [], study.samples.t, study.samples.classes
    if classes and (shares := t.mean(axis=1)).max() > 2 * shares.min():
        texts.append(
            f"The classes are unequal: always answering {classes[shares.argmax()]} would score "
            f"{shares.max():.1%}, and {classes[shares.argmin()]} is {shares.min():.1%} of the "
            "samples, so accuracy says little about it."
        )
    if not classes and len(t) > 1:
        texts.append("RMSE pools the targets in their own units, so the widest one weighs most.")
    if not classes and 0 < study.design.held_out < _FEW_SAMPLES:
        texts.append(
            "With so few samples per run, the mean RMSE is too low and R2 erratic: report the "
            "root of mean_test_mse in the full summary."
        )
    return texts


def _run_notes(summary: Sequence[Row], runs: Sequence[Row]) -> list[str]:
    texts = []
    if "mean_neurons" in summary[0]:
        texts.append(
            "Settings that list neurons are designed, not trained: they use every sample that is "
            "not held out, and their seconds are those of the design."
        )
    if "goal_met" in summary[0]:
        texts.append("Seconds to the goal are a median. A run that misses it counts as infinite.")
    if any(row["untrained"] for row in summary):
        texts.append(
            "'untrained' runs never bettered their starting weights, and are scored with those. "
            "With gradient descent, lower lr."
        )
    if any(row["diverged"] for row in summary):
        texts.append("Runs that diverged are scored with their best weights before that.")
    if failed := [run for run in runs if has_failed(run)]:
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
    return text + f" Not significantly different: {'; '.join(undecided)}." * bool(undecided)
