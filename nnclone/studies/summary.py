"""From runs to one row of numbers per setting."""

import math

import numpy as np

from nnclone.optimize.trainer import Stop
from nnclone.studies import statistics
from nnclone.studies.runs import Row, Study, column, has_failed


def _score_name(study: Study) -> str:
    """Return the column that ranks the settings."""
    return f"{study.scored_set}_{'accuracy' if study.samples.classes else 'rmse'}"


def summarise(study: Study, labels: dict[str, Row], groups: dict[str, list[Row]]) -> list[Row]:
    """Return a row per setting. `labels` has its first columns, and `groups` its runs."""
    score, classifies = _score_name(study), bool(study.samples.classes)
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
    finished = [run for run in runs if not has_failed(run)]
    row: Row = {
        "runs": len(runs),
        "failed": len(runs) - len(finished),
        "diverged": sum(run["stop"] == Stop.DIVERGED for run in runs),
        # A step that is too long ends in a validation stop, which looks like any other.
        "untrained": int(np.sum(column(runs, "best_epoch") == 0)),
    }
    for name in runs[0]:
        if name.startswith(("test_", "train_")) or name in ("epochs", "neurons", "seconds"):
            row[f"mean_{name}"] = float(column(finished, name).mean()) if finished else math.nan
    if "goal_met" in runs[0]:
        met, times = column(runs, "goal_met"), column(runs, "seconds_to_goal")
        row["goal_met"] = math.nan if np.isnan(met).all() else int(np.nansum(met))
        # A miss counts as infinite, so that a setting cannot look quick by failing when it is slow.
        median = float(np.median(np.where(met == 1, times, np.inf)))
        row["median_seconds_to_goal"] = median if math.isfinite(median) else math.nan
    return row
