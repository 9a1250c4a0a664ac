"""Training records in MATLAB's layout, from its first releases to today's."""

from typing import Any

import numpy as np

from nnclone.arrays import from_one_based
from nnclone.files.mat.fields import field, text
from nnclone.files.mat.settings import read_setting, saved_parameters
from nnclone.functions.division import INDEX_LISTS
from nnclone.optimize.record import MaskCell, TrainingRecord
from nnclone.optimize.trainer import Stop
from nnclone.structs import Struct

_PERFORMANCES = ("perf", "vperf", "tperf")
_SERIES = ("epoch", "time", *_PERFORMANCES, "gradient", "val_fail", "mu", "gamk", "ssX", "lr")
_NUMBERS = {"num_epochs": int, "best_epoch": int, "goal": float}
_NUMBERS |= {f"best_{name}": float for name in _PERFORMANCES}
_SHORT_WORDING = {
    "Training finished: Met performance criterion": Stop.GOAL,
    "Training finished: Reached maximum number of epochs": Stop.EPOCHS,
    "Training finished: Reached minimum gradient": Stop.GRADIENT,
    "Training finished: Reached maximum mu": Stop.MU,
    "Training finished: Met validation criterion": Stop.VALIDATION,
}


def record_fields(tr: TrainingRecord) -> dict[str, Any]:
    """Return the struct that MATLAB would hold."""
    return {
        name: np.asarray(value) + 1.0 if name in INDEX_LISTS else saved_parameters(value)
        for name, value in vars(tr).items()
    } | ({"epoch": np.asarray(tr.epoch, np.float64)} if "epoch" in vars(tr) else {})


def is_record(fields: Struct) -> bool:
    series = [field(fields, name) for name in ("epoch", "perf")]
    has_more = any(name in fields for name in ("vperf", "trainFcn", "states"))
    return has_more and all(map(_is_vector, series)) and series[0].size == series[1].size > 0


def _is_vector(value: Any) -> bool:
    is_real = isinstance(value, np.ndarray) and value.dtype.kind in "iuf"
    return is_real and value.size in (0, max(value.shape, default=1))


def read_record(fields: Struct) -> TrainingRecord:
    """Return the record as `train` would give it. Fields that we do not know stay as they are."""
    tr = dict(vars(fields))
    series = _series_names(tr)
    for name, value in tr.items():
        if name in series:
            tr[name] = value.ravel()
        elif name.endswith("Mask") and isinstance(value, list) and len(value) == 1:
            tr[name] = MaskCell(value)
        elif name in _NUMBERS and _is_vector(value) and value.size == 1:
            tr[name] = _NUMBERS[name](value.item()) if np.isfinite(value) else value.item()
        if name in (*INDEX_LISTS, "epoch") and _is_vector(value) and np.isfinite(value).all():
            tr[name] = value.ravel().astype(np.intp) if name == "epoch" else from_one_based(value)
    for kind in ("train", "perform", "divide"):
        if f"{kind}Param" in tr:
            tr[f"{kind}Param"] = read_setting(kind, fields).values
    stop = text(fields, "stop")
    tr["stop"] = str(_SHORT_WORDING.get(stop.rstrip("."), stop))
    tr.setdefault("states", series)
    if is_record(fields):
        _add_summary(tr)
    return TrainingRecord(tr)


def _series_names(tr: dict[str, Any]) -> list[str]:
    """Return the fields with a value per epoch. Older releases did not list them in `states`."""
    vectors = [name for name in tr if _is_vector(tr[name]) and name not in INDEX_LISTS]
    states = tr.get("states")
    if not isinstance(states, list):
        states = [name for name in vectors if tr[name].size == np.size(tr.get("epoch", [])) > 1]
    return [name for name in vectors if name in (*_SERIES, *states)]


def _add_summary(tr: dict[str, Any]) -> None:
    """Work out the fields that older releases did not record."""
    length = len(tr["perf"])
    tr.setdefault("num_epochs", length - 1)
    usable = [n for n in _PERFORMANCES if _is_vector(tr.get(n)) and tr[n].size == length]
    validated = "vperf" in usable and np.any(tr["vperf"] > 0)
    scores = np.nan_to_num(tr["vperf" if validated else "perf"], nan=np.inf)
    best = tr.setdefault("best_epoch", int(scores.argmin()))
    if isinstance(best, int) and 0 <= best < length:
        for name in usable:
            tr.setdefault(f"best_{name}", float(tr[name][best]))
