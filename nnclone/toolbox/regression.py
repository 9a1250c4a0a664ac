"""The straight line that best relates outputs to targets."""

import math
from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_pair, shape_text
from nnclone.errors import check_nargout, outputs
from nnclone.sequences import as_joined


def regression(t: Data, y: Data, mode: str | None = None, *, nargout: int = 3) -> Any:
    """Fit ``y = m*t + b`` to each row by least squares, and give the correlation r.

    Pairs that hold NaN are left out. What is undefined is NaN: r if either row is constant,
    and m and b too if the targets are.

    Parameters
    ----------
    t, y : array_like, shape (S, Q), or cells
        Targets, then outputs. A 1-D array is one row.
    mode : 'one', optional
        Fit one line to all rows together.
    nargout : {1, 2, 3}
        How many of r, m and b to return.

    Returns
    -------
    r, m, b : ndarray, shape (S,)
        Floats for one row, and for ``'one'``.

    Examples
    --------
    >>> r, m, b = regression([1, 2, 3], [3, 5, 7])
    >>> print(f'{r:g} {m:g} {b:g}')
    1 2 1
    """
    check_nargout("regression", nargout, 3)
    if mode is not None and str(mode).lower() != "one":
        raise ValueError(f"regression's third argument can only be 'one', got {mode!r}.")
    targets, results = as_pair(as_joined(t, "t"), as_joined(y, "y"))
    if mode is not None or len(targets) == 1:
        return outputs("regression", fit_line(targets, results), nargout)
    if targets.shape[1] == 1:
        raise ValueError(
            f"t and y are {shape_text(targets.shape)}, but a line needs several samples. "
            "Samples are columns: transpose both, with t.T and y.T."
        )
    lines = np.array([fit_line(*rows) for rows in zip(targets, results, strict=True)])
    return outputs("regression", tuple(lines.T), nargout)


def known_pairs(t: Array, y: Array) -> tuple[Array, Array]:
    """Return the elements where neither array is NaN, as two 1-D arrays."""
    known = ~(np.isnan(t) | np.isnan(y))
    return t[known], y[known]


def fit_line(t: Array, y: Array) -> tuple[float, float, float]:
    """Return r, m and b for all elements of two arrays of one shape."""
    t, y = known_pairs(t, y)
    # The range, unlike the variance, is exactly 0 for a constant row.
    if not t.size or not (t_range := np.ptp(t)):
        return math.nan, math.nan, math.nan
    if not (y_range := np.ptp(y)):
        return math.nan, 0.0, float(y[0])
    u, v = (t - t.mean()) / t_range, (y - y.mean()) / y_range  # scaled so squares cannot overflow
    uu, uv, vv = u @ u, u @ v, v @ v
    slope = uv / uu * (y_range / t_range)
    r = np.clip(uv / math.sqrt(uu * vv), -1, 1)
    return float(r), float(slope), float(y.mean() - slope * t.mean())
