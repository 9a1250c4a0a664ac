"""The measures that reports quote, for numeric targets and for classes.

A target of NaN is unknown, and is left out. So is an output of NaN, with a notice. A measure that
is not defined for the remaining samples is NaN.
"""

import math

import numpy as np

from nnclone.arrays import Array, Data, as_pair
from nnclone.errors import notice
from nnclone.toolbox.classes import confusion, roc
from nnclone.toolbox.regression import fit_line, known_pairs

# Each measure's key, and its heading in a table.
REGRESSION_MEASURES = {"rmse": "RMSE", "mae": "MAE", "mape": "MAPE (%)", "r": "R", "r2": "R2"}
CLASS_MEASURES = {
    "accuracy": "Accuracy (%)",
    "balanced_accuracy": "Balanced accuracy (%)",
    "f1": "F1",
    "auc": "AUC",
}
LOWER_IS_BETTER = frozenset({"rmse", "mae", "mape"})


def regression_scores(t: Data, y: Data) -> dict[str, Array]:
    """Return 'rmse', 'mae', 'mape', 'r' and 'r2' for (S, Q) data, each with a value per row.

    MAPE is in percent. It divides by the targets, so it is NaN for a row in which one of them is 0.
    R is Pearson's correlation. R2 is 1 - SSE/SST, which is not the square of R and can be negative.
    Both are NaN for constant targets.
    """
    targets, outputs = as_pair(t, y)
    if lost := np.count_nonzero(np.isnan(outputs) & ~np.isnan(targets)):
        notice(f"y is NaN for {lost} of the known targets. These targets are left out.")
    rows = [_row_scores(*known_pairs(*pair)) for pair in zip(targets, outputs, strict=True)]
    return dict(zip(REGRESSION_MEASURES, np.array(rows).T, strict=True))


def _row_scores(t: Array, y: Array) -> tuple[float, ...]:
    if not t.size:
        return (math.nan,) * len(REGRESSION_MEASURES)
    errors = np.abs(t - y)
    mse = errors @ errors / t.size
    mape = 100 * np.mean(errors / np.abs(t)) if t.all() else math.nan
    r2 = 1 - mse / t.var() if np.ptp(t) else math.nan
    return math.sqrt(mse), errors.mean(), mape, fit_line(t, y)[0], r2


def class_scores(t: Data, y: Data) -> dict[str, float]:
    """Return 'accuracy' and 'balanced_accuracy' in percent, and 'f1' and 'auc' from 0 to 1.

    `t` and `y` are as for `confusion`: a row per class, or one row for the classes 0 and 1.
    Balanced accuracy is the mean recall of the classes in `t`. F1 is the mean over the classes
    that are in `t` or are predicted (the macro average), also for two classes. AUC is the mean
    over the classes in `t`, each against all others.
    """
    counts = confusion(t, y, nargout=2)[1]
    if not counts.any():
        return dict.fromkeys(CLASS_MEASURES, math.nan)
    right, actual, predicted = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    named = actual + predicted > 0
    areas = class_areas(t, y)
    areas = areas[~np.isnan(areas)]
    return {
        "accuracy": float(100 * right.sum() / counts.sum()),
        "balanced_accuracy": _mean_recall(counts),
        "f1": float(np.mean(2 * right[named] / (actual + predicted)[named])),
        "auc": float(areas.mean()) if areas.size else math.nan,
    }


def balanced_accuracy(t: Data, y: Data) -> float:
    """Return only this one of `class_scores`, which saves sorting the outputs for the AUC."""
    return _mean_recall(confusion(t, y, nargout=2)[1])


def _mean_recall(counts: Array) -> float:
    actual = counts.sum(axis=1)
    recalls = counts.diagonal()[actual > 0] / actual[actual > 0]
    return float(100 * recalls.mean()) if recalls.size else math.nan


def class_areas(t: Data, y: Data) -> Array:
    """Return each row's area under its ROC curve. It is NaN if no sample or every one is in it."""
    tpr, fpr = roc(t, y, nargout=2)
    curves = zip(tpr, fpr, strict=True) if isinstance(tpr, list) else [(tpr, fpr)]
    return np.array([area_under(*curve) for curve in curves])


def area_under(tpr: Array, fpr: Array) -> float:
    """Return the area under a curve from `roc`. Tied outputs count as half right."""
    return float(np.trapezoid(tpr, fpr)) if len(tpr) > 1 else math.nan
