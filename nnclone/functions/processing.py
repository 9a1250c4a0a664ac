"""Processing functions: each fits settings `ps` to data, and `ps` defines a transform.

`ps` has MATLAB's fields, with rows numbered from 1, so that one from a saved file works too.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array, as_array, from_one_based, row_ranges
from nnclone.functions.transforms import FlagUnknowns, KeepRows, Project, Rescale, Transform
from nnclone.parameters import (
    FINITE,
    FRACTION,
    NON_NEGATIVE,
    POSITIVE,
    Parameters,
    Registry,
    Rule,
    field,
)
from nnclone.structs import Struct


class Processing(NamedTuple):
    name: str
    parameters: type[Parameters]
    fit: Callable[[Array, Any], Struct]
    transform: Callable[[Struct], Transform]
    needs_samples: bool  # False where each row's range is all that `fit` reads
    # Says of fitted settings that a network leaves the step out, as one that changes nothing.
    is_idle: Callable[[Struct], bool] = attrgetter("no_change")
    # Tells cheaply, from the data, whether fitting could give a step that changes anything.
    may_change: Callable[[Array, Any], bool] | None = None
    fills_unknowns: bool = False
    reads_values: bool = True  # False where `fit` reads only the number of rows


def _column(values: Any) -> Array:
    return np.array(values, dtype=np.float64).reshape(-1, 1)


def scalar(value: Any) -> float:
    """Return a field's number, which a saved file holds as a 1x1 matrix."""
    return float(value.item() if isinstance(value, np.ndarray) else value)


def _row_numbers(chosen: Any) -> Array:
    numbers: Array = chosen.ravel().nonzero()[0] + 1.0
    return numbers


def _gain_and_offset(start: Array, spread: Array, ystart: float, yspread: float) -> Struct:
    """Map `start` to `ystart` and `spread` to `yspread`, but leave constant rows unchanged."""
    varies = spread > 0
    if np.count_nonzero(varies) == len(spread):
        return Struct(gain=yspread / spread, xoffset=start.copy())
    return Struct(
        gain=yspread / np.where(varies, spread, yspread), xoffset=np.where(varies, start, ystart)
    )


class _MinMaxParameters(Parameters, label="mapminmax"):
    ymin = field(-1.0, FINITE, "what each row's minimum becomes")
    ymax = field(1.0, FINITE, "what each row's maximum becomes")


def _fit_minmax(x: Array, p: _MinMaxParameters) -> Struct:
    if p.ymax <= p.ymin:
        raise ValueError(f"mapminmax needs ymin below ymax, got {p.ymin} and {p.ymax}.")
    ranges = row_ranges(x)
    xmin, xmax = ranges[:, :1], ranges[:, 1:]
    ps = Struct(name="mapminmax", xrows=len(x), xmax=xmax, xmin=xmin, xrange=xmax - xmin)
    vars(ps).update(yrows=len(x), ymax=p.ymax, ymin=p.ymin, yrange=p.ymax - p.ymin)
    vars(ps).update(vars(_gain_and_offset(xmin, ps.xrange, p.ymin, ps.yrange)))
    return ps


def _minmax_transform(ps: Struct) -> Rescale:
    ymin = scalar(ps.ymin)
    if "gain" not in ps:  # MATLAB saved none before its version 8 networks
        xmin, xmax = _column(ps.xmin), _column(ps.xmax)
        ps = _gain_and_offset(xmin, xmax - xmin, ymin, scalar(ps.ymax) - ymin)
    return Rescale(_column(ps.xoffset), _column(ps.gain), ymin)


def _minmax_is_idle(ps: Struct) -> bool:
    """MATLAB's test, which forgets ymin: rows that run from 0 to 2 are never mapped to [-1, 1]."""
    return not (np.count_nonzero(ps.xoffset) or np.count_nonzero(ps.gain != 1))


class _StdParameters(Parameters, label="mapstd"):
    ymean = field(0.0, FINITE, "what each row's mean becomes")
    ystd = field(1.0, POSITIVE, "what each row's standard deviation becomes")


def _row_means(x: Array) -> Array:
    """Return the mean of each row's known values as a column; 0 where there are none."""
    counts = np.count_nonzero(~np.isnan(x), axis=1, keepdims=True)
    return _column(np.nansum(x, axis=1, keepdims=True) / np.maximum(counts, 1))


def _fit_std(x: Array, p: _StdParameters) -> Struct:
    xmean = _row_means(x)
    degrees = np.maximum(np.count_nonzero(~np.isnan(x), axis=1, keepdims=True) - 1, 1)
    xstd = np.sqrt(np.nansum((x - xmean) ** 2, axis=1, keepdims=True) / degrees)
    xstd[np.ptp(row_ranges(x), axis=1) == 0] = 0  # a rounded mean leaves a false spread
    ps = Struct(name="mapstd", xrows=len(x), yrows=len(x), xmean=xmean, xstd=xstd, **vars(p))
    vars(ps).update(vars(_gain_and_offset(xmean, xstd, p.ymean, p.ystd)))
    return ps


def _std_transform(ps: Struct) -> Rescale:
    ymean = scalar(ps.ymean)
    if "gain" not in ps:
        ps = _gain_and_offset(_column(ps.xmean), _column(ps.xstd), ymean, scalar(ps.ystd))
    return Rescale(_column(ps.xoffset), _column(ps.gain), ymean)


class _ConstantRowsParameters(Parameters, label="removeconstantrows"):
    max_range = field(0.0, NON_NEGATIVE, "the widest range that counts as constant")


def _has_constant_rows(x: Array, p: _ConstantRowsParameters) -> bool:
    low, high = row_ranges(x).T
    return bool(np.count_nonzero(high - low > p.max_range) < len(x))


def _fit_constant_rows(x: Array, p: _ConstantRowsParameters) -> Struct:
    low, high = row_ranges(x).T
    varies = high - low > p.max_range
    keep, constants = _row_numbers(varies), _column((low / 2 + high / 2)[~varies])
    ps = Struct(name="removeconstantrows", max_range=p.max_range, keep=keep)
    vars(ps).update(remove=_row_numbers(~varies), value=constants, constants=constants)
    vars(ps).update(xrows=len(x), yrows=len(keep))
    return ps


def _constant_rows_transform(ps: Struct) -> KeepRows:
    constants = np.zeros((int(scalar(ps.xrows)), 1))
    constants[from_one_based(ps.remove)] = _column(ps.constants if "constants" in ps else ps.value)
    return KeepRows(from_one_based(ps.keep), constants)


def _as_row_numbers(value: Any) -> Array:
    numbers = as_array(value, "ind").flatten()
    if np.count_nonzero((numbers < 1) | (numbers != np.floor(numbers))):
        raise ValueError
    return numbers


class _RemoveRowsParameters(Parameters, label="removerows"):
    ind = field(np.empty(0), Rule("row numbers from 1", _as_row_numbers), "the rows to remove")


def _fit_removed_rows(x: Array, p: _RemoveRowsParameters) -> Struct:
    if np.count_nonzero(p.ind > len(x)):
        raise ValueError(
            f"removerows cannot remove row {p.ind.max():g}, because the last row is row {len(x)}."
        )
    is_removed = np.isin(np.arange(1, len(x) + 1), p.ind)
    keep, remove = _row_numbers(~is_removed), _row_numbers(is_removed)
    return Struct(
        name="removerows", xrows=len(x), yrows=len(keep), remove_ind=remove, keep_ind=keep
    )


def _removed_rows_transform(ps: Struct) -> KeepRows:
    return KeepRows(from_one_based(ps.keep_ind), np.full((int(scalar(ps.xrows)), 1), np.nan))


class _UnknownsParameters(Parameters, label="fixunknowns"):
    """There are none."""


def _has_unknowns(x: Array, p: _UnknownsParameters) -> bool:
    return bool(np.count_nonzero(np.isnan(x)))


def _fit_unknowns(x: Array, p: _UnknownsParameters) -> Struct:
    has_unknown = np.isnan(x).any(axis=1)
    unknown = _row_numbers(has_unknown)
    xmeans = np.zeros((len(x), 1))  # only those of the unknown rows are ever used
    if len(unknown):
        xmeans = _row_means(x)
    ps = Struct(name="fixunknowns", xrows=len(x), yrows=len(x) + len(unknown), unknown=unknown)
    vars(ps).update(known=_row_numbers(~has_unknown), xmeans=xmeans)
    return ps


def _unknowns_transform(ps: Struct) -> FlagUnknowns:
    unknown = from_one_based(ps.unknown)
    return FlagUnknowns(int(scalar(ps.xrows)), unknown, _column(ps.xmeans)[unknown])


class _PcaParameters(Parameters, label="processpca"):
    maxfrac = field(0.0, FRACTION, "components with a smaller share of the variance are dropped")


def _fit_pca(x: Array, p: _PcaParameters) -> Struct:
    complete = x[:, ~np.isnan(x).any(axis=0)]
    if not np.count_nonzero(complete):
        raise ValueError("processpca needs samples that have no NaN and are not all zero.")
    axes, lengths, _ = np.linalg.svd(complete, full_matrices=False)
    axes = axes[:, lengths**2 >= p.maxfrac * np.sum(lengths**2)]
    # An axis has no sign of its own, and LAPACK builds differ: make its largest entry positive.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    ps = Struct(name="processpca", xrows=len(x), yrows=axes.shape[1], maxfrac=p.maxfrac)
    vars(ps).update(transform=axes.T.copy(), inverseTransform=axes)
    return ps


def _pca_transform(ps: Struct) -> Project:
    matrix = np.array(ps.transform, ndmin=2)
    if "inverseTransform" not in ps:
        return Project(matrix, np.linalg.pinv(matrix))
    return Project(matrix, np.array(ps.inverseTransform).reshape(matrix.T.shape))


PROCESSING = Registry[Processing]("processing function")
for _processing in (
    Processing(
        "mapminmax", _MinMaxParameters, _fit_minmax, _minmax_transform, False, _minmax_is_idle
    ),
    Processing("mapstd", _StdParameters, _fit_std, _std_transform, True),
    Processing(
        "removeconstantrows",
        _ConstantRowsParameters,
        _fit_constant_rows,
        _constant_rows_transform,
        False,
        may_change=_has_constant_rows,
    ),
    Processing(
        "fixunknowns",
        _UnknownsParameters,
        _fit_unknowns,
        _unknowns_transform,
        False,
        may_change=_has_unknowns,
        fills_unknowns=True,
    ),
    Processing(
        "removerows",
        _RemoveRowsParameters,
        _fit_removed_rows,
        _removed_rows_transform,
        False,
        reads_values=False,
    ),
    Processing("processpca", _PcaParameters, _fit_pca, _pca_transform, True),
):
    PROCESSING.add(_processing.name, _processing)


def fit(processing: Processing, x: Array, parameters: Parameters) -> tuple[Struct, Transform]:
    """Return the settings for data `x`, and the transform that they define."""
    ps = processing.fit(x, parameters)
    transform = processing.transform(ps)
    ps.no_change = not transform.changes
    return ps, transform
