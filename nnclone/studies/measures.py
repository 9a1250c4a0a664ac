"""What a run measures, and which measure ranks the settings."""

import math
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.errors import suggestion
from nnclone.studies.design import Design
from nnclone.studies.samples import Dataset
from nnclone.toolbox.scores import (
    CLASS_MEASURES,
    LOWER_IS_BETTER,
    REGRESSION_MEASURES,
    class_scores,
    regression_scores,
)

FEW_SAMPLES = 10
_UNEQUAL = 1.5  # the commonest class over the rarest


class Measure(NamedTuple):
    """`needs` says what the scored samples must offer for the measure to be defined."""

    name: str
    words: str
    low: float
    high: float
    is_percent: bool = False
    needs: str = ""

    @property
    def sign(self) -> int:
        """The factor that turns a score into a loss, of which less is better."""
        return 1 if self.name in LOWER_IS_BETTER else -1

    @property
    def is_share(self) -> bool:
        """It is the percentage of samples that are right."""
        return self.high == 100

    @property
    def heading(self) -> str:
        return f"{self.words}, %" if self.is_percent else self.words


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("accuracy", "accuracy", 0, 100, is_percent=True),
        Measure("balanced_accuracy", "balanced accuracy", 0, 100, is_percent=True),
        Measure("f1", "F1", 0, 1),
        Measure("auc", "AUC", 0, 1, needs="two classes"),
        Measure("rmse", "RMSE", 0, math.inf),
        Measure("mae", "MAE", 0, math.inf),
        Measure("mape", "MAPE", 0, math.inf, is_percent=True, needs="targets that are never 0"),
        Measure("r", "R", -1, 1, needs="targets that vary"),
        Measure("r2", "R2", -math.inf, 1, needs="targets that vary"),
    )
}


@np.errstate(all="ignore")
def scores(t: Array, y: Array, classifies: bool) -> dict[str, float]:
    """Return all measures. Several targets are pooled in RMSE, and averaged in the others."""
    mse = float(np.mean((t - y) ** 2, axis=1).mean())
    if not math.isfinite(mse):
        raise FloatingPointError("the network's errors are not finite.")
    if classifies:
        return class_scores(t, y) | {"mse": mse}
    by_target = regression_scores(t, y)
    found = {"mse": mse} | {name: float(values.mean()) for name, values in by_target.items()}
    found["rmse"] = mse**0.5
    if len(t) > 1:
        for target in range(len(t)):
            for name in ("rmse", "r2"):
                found[f"{name}_{target + 1}"] = float(by_target[name][target])
    return found


def has_unequal_classes(samples: Dataset) -> bool:
    sizes = samples.t.sum(axis=1)
    return bool(samples.classes and sizes.max() > _UNEQUAL * sizes[sizes > 0].min())


def as_measure(given: str | None, samples: Dataset, design: Design) -> Measure:
    """Return the measure that the user names, or one that is fair to all classes or targets."""
    if given is None:
        if samples.classes:
            return MEASURES["balanced_accuracy" if has_unequal_classes(samples) else "accuracy"]
        is_steady = (design.held_out or design.samples) >= FEW_SAMPLES
        by_r2 = len(samples.t) > 1 and is_steady and _is_defined("r2", samples, design)
        return MEASURES["r2" if by_r2 else "rmse"]
    name = str(given).lower().replace(" ", "_").replace("-", "_")
    known = CLASS_MEASURES if samples.classes else REGRESSION_MEASURES
    if name not in known:
        task = "classification" if samples.classes else "regression"
        raise ValueError(f"{given!r} is not a measure for {task}. {suggestion(name, known)}")
    measure = MEASURES[name]
    if measure.needs and not _is_defined(name, samples, design):
        raise ValueError(
            f"{measure.words} needs {measure.needs} among the samples that each run is scored on, "
            "and some runs lack that. Choose another measure, or hold out other samples."
        )
    return measure


def _is_defined(name: str, samples: Dataset, design: Design) -> bool:
    """Tell whether perfect outputs would get a score in every run."""
    for trial in design.trials():
        t = samples.t[:, design.draw(*trial).scored]
        if math.isnan(scores(t, t, bool(samples.classes))[name]):
            return False
    return True
