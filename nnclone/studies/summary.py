"""From runs to one row of numbers per setting."""

import math

import numpy as np

from nnclone.optimize.trainer import Stop
from nnclone.studies import statistics
from nnclone.studies.measures import MEASURES, Measure
from nnclone.studies.runs import Row, Study, column, has_failed
from nnclone.studies.statistics import BEST, UNDECIDED, WORSE, WORSE_HERE


def summarise(study: Study, labels: dict[str, Row], groups: dict[str, list[Row]]) -> list[Row]:
    """Return a row per setting. `labels` has its first columns, and `groups` its runs."""
    scores = np.array([column(runs, study.score) for runs in groups.values()])
    verdicts = statistics.verdicts(study.measure.sign * scores, study.design)
    return [
        labels[name]
        | {"score": study.score}
        | statistics.spread(own, study.design, study.measure, _efficiency(study))
        | verdict
        | {"outliers": statistics.outliers(own)}
        | _tally(runs)
        for (name, runs), own, verdict in zip(groups.items(), scores, verdicts, strict=True)
    ]


def smallest_adequate(summary: list[Row], measure: Measure) -> Row | None:
    """Return the row with the fewest weights that is not significantly worse than the best.

    Erratic runs make any setting undecided, so its mean must also beat all that are worse.
    """
    worse = [measure.sign * row["mean"] for row in summary if row["verdict"] in (WORSE, WORSE_HERE)]
    limit = min(worse, default=math.inf)
    adequate = [
        row
        for row in summary
        if row["verdict"] == BEST
        or (row["verdict"] == UNDECIDED and measure.sign * row["mean"] < limit)
    ]
    return min(adequate, key=lambda row: (row["weights"], measure.sign * row["mean"]), default=None)


def _efficiency(study: Study) -> float:
    """A mean of k recalls varies like an accuracy on k^2 / sum(1 / class size) samples."""
    if study.measure is not MEASURES["balanced_accuracy"]:
        return 1.0
    shares = study.samples.t.mean(axis=1)
    shares = shares[shares > 0]
    return float(len(shares) ** 2 / np.sum(1 / shares))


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
