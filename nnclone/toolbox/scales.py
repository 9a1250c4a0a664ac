"""Data whose scale defeats MATLAB's absolute mu, lr and min_grad. A scale is half a row's range."""

import math

import numpy as np

from nnclone.arrays import Array, row_ranges
from nnclone.errors import notice
from nnclone.network.state import State

_LEAST, _MOST = 1e-4, 1e7  # beyond these, the default parameters do not train at all
_SMALL = 1e-2  # below this, min_grad stops most trainers before they have learned
_WIDEST_RATIO = 1e6  # of two rows of targets; squared, it nears the precision of their sum


def target_ranges(state: State | None, t: Array) -> Array:
    """Return the ranges that normalise errors: the network's, or else those of the targets."""
    if state is None or not state.has_sizes or not np.isfinite(state.output.ranges).all():
        return row_ranges(t)
    return state.output.ranges


def _scales(ranges: Array) -> list[float]:
    """Return the scale of each row that varies."""
    return [(high - low) / 2 for low, high in ranges.tolist() if 0 < high - low < math.inf]


def error_unit(state: State, ranges: Array) -> float:
    """Return the unit in which trainers see errors: 1, wherever that gives MATLAB's result."""
    scales = _scales(ranges) or [1.0]
    widest = max(scales)
    if widest > _WIDEST_RATIO * min(scales):
        notice(
            f"One row of the targets varies by about {widest:.0e} and another by "
            f"{min(scales):.0e}, so the errors of the smaller row have almost no effect on "
            "training. To give all rows the same importance, set net.performParam.normalization = "
            "'standard'."
        )
    if not _LEAST <= widest <= _MOST and state.output.rescales():
        notice(
            f"The targets vary by about {widest:.0e}. MATLAB's mu, lr and min_grad are absolute "
            "values, which do not work at this scale. nnclone therefore applies them to the "
            "errors divided by this number. The goal and the record tr keep the targets' units."
        )
        return widest
    if not _SMALL <= widest <= _MOST:
        _advise_scaling("The targets vary", widest)
    return 1.0


def check_input_scales(state: State) -> None:
    """Say so if the layers get inputs of a scale that they cannot learn from."""
    if not state.input.rescales():
        for scale in _scales(state.input.processed_ranges):
            if not _LEAST <= scale <= _MOST:
                _advise_scaling("An unscaled input varies", scale)
                return


def _advise_scaling(subject: str, scale: float) -> None:
    notice(
        f"{subject} by about {scale:.0e}. At this scale, training often stops making progress. "
        "Scale the data with mapminmax first."
    )
