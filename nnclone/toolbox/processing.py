"""The processing functions, as users call them on data."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_matrix
from nnclone.errors import check_nargout, notice, outputs
from nnclone.functions.processing import PROCESSING, Processing, fit, scalar
from nnclone.options import paired
from nnclone.parameters import Parameters
from nnclone.sequences import as_series, cell_series, is_sequence
from nnclone.structs import Struct


def _in_form_of(given: Data, result: Array) -> Any:
    """Return a matrix as a cell if the user gave one, and otherwise in the rank that was given."""
    if is_sequence(given):
        return cell_series(given, "x").like(result).cell()
    rank = np.ndim(given)
    if rank == 2 or min(result.shape) > 1:
        return result
    return result.ravel() if rank or result.size != 1 else result.item()


def _reuse(processing: Processing, mode: str, x: Data, ps: Any) -> Any:
    """Carry out 'apply' or 'reverse'."""
    name = processing.name
    if mode.lower() not in ("apply", "reverse"):
        raise ValueError(f"{name} takes data, 'apply' or 'reverse' first, got {mode!r}.")
    if not isinstance(ps, Struct | Mapping):
        raise TypeError(
            f"{name}({mode!r}, x, ps) needs the settings from [y, ps] = {name}(x) "
            "as its third argument."
        )
    ps = Struct(ps) if isinstance(ps, Mapping) else ps
    try:
        if "name" in ps and ps.name != name:
            raise ValueError(
                f"ps holds settings of {ps.name}, not of {name}: pass it to {ps.name}."
            )
        transform = processing.transform(ps)
        rows = int(scalar(ps.xrows if mode.lower() == "apply" else ps.yrows))
    except AttributeError as missing:
        raise ValueError(f"ps does not hold settings of {name}. {missing}") from None
    values = as_series(x, "x", [0]).matrix() if is_sequence(x) else x
    matrix = as_matrix(values, "x", rows, owner="ps, which was fitted to other data,")
    result = transform.apply(matrix) if mode.lower() == "apply" else transform.reverse(matrix)
    return _in_form_of(x, result)


def _parameters(processing: Processing, given: tuple[Any, ...]) -> Parameters:
    """Read parameters that come in order, as name-value pairs, or in a struct such as a `ps`."""
    names = list(processing.parameters.fields())
    if given and isinstance(given[0], (Struct, Mapping)):
        source = given[0]
        is_settings = "xrows" in source
        values = {name: source[name] for name in source if name in names or not is_settings}
    elif given and isinstance(given[0], str):
        values = paired(processing.name, given)
    elif len(given) <= len(names):
        values = dict(zip(names, given, strict=False))
    else:
        raise TypeError(f"{processing.name} takes x and then {', '.join(names) or 'nothing'}.")
    return processing.parameters(values)


def _call(name: str, x: Data, more: tuple[Any, ...], nargout: int) -> Any:
    """Carry out any call form. In all but the first, the arguments stand in other places."""
    processing = PROCESSING[name]
    if isinstance(x, str):
        return _reuse(processing, x, *(*more, None, None)[:2])
    if more and isinstance(more[0], str) and more[0].lower() in ("apply", "reverse"):
        return _reuse(processing, more[0], x, (*more, None)[1])
    check_nargout(name, nargout, 2)
    matrix = as_series(x, "x", [0]).matrix() if is_sequence(x) else as_matrix(x, "x")
    if matrix.shape[1] == 1 < len(matrix) and processing.reads_values:
        notice(
            f"{name} works on rows, and x is {len(matrix)}x1, so each row has only one value. If "
            f"these are {len(matrix)} samples, pass x.T. If they are one new sample, call "
            f"{name}('apply', x, ps)."
        )
    ps, transform = fit(processing, matrix, _parameters(processing, more))
    return outputs(name, (_in_form_of(x, transform.apply(matrix)), ps), nargout)


def mapminmax(x: Data, ymin: Any = -1.0, ymax: Any = 1.0, *more: Any, nargout: int = 2) -> Any:
    """Map each row's range onto [ymin, ymax].

    ``[y, ps] = mapminmax(x, ymin, ymax)`` fits the settings `ps`, skipping NaN.
    ``mapminmax('apply', x, ps)`` and ``mapminmax('reverse', y, ps)`` reuse them.

    Parameters
    ----------
    x : array_like, shape (R, Q), or a cell of time steps
        The result has the same form.
    ymin : float
        What each row's minimum becomes.
    ymax : float
        What each row's maximum becomes.
    nargout : int
        1 gives y alone.

    Examples
    --------
    >>> [y, ps] = mapminmax([1, 2, 5], 0, 1)
    >>> y.round(2).tolist()
    [0.0, 0.25, 1.0]
    """
    return _call("mapminmax", x, (ymin, ymax, *more), nargout)


def mapstd(x: Data, ymean: Any = 0.0, ystd: Any = 1.0, *more: Any, nargout: int = 2) -> Any:
    """Give each row a mean and a standard deviation.

    ``[y, ps] = mapstd(x, ymean, ystd)`` fits the settings `ps`, skipping NaN.
    ``mapstd('apply', x, ps)`` and ``mapstd('reverse', y, ps)`` reuse them.

    Parameters
    ----------
    x : array_like, shape (R, Q), or a cell of time steps
        The result has the same form.
    ymean : float
        What each row's mean becomes.
    ystd : float
        What each row's standard deviation becomes.
    nargout : int
        1 gives y alone.

    Examples
    --------
    >>> [y, ps] = mapstd([1, 2, 3])
    >>> y.round(2).tolist()
    [-1.0, 0.0, 1.0]
    """
    return _call("mapstd", x, (ymean, ystd, *more), nargout)


def removeconstantrows(x: Data, max_range: Any = 0.0, *more: Any, nargout: int = 2) -> Any:
    """Drop rows that do not vary.

    ``[y, ps] = removeconstantrows(x, max_range)`` fits the settings `ps`, skipping NaN.
    ``removeconstantrows('apply', x, ps)`` and ``removeconstantrows('reverse', y, ps)`` reuse them.

    Parameters
    ----------
    x : array_like, shape (R, Q), or a cell of time steps
        The result has the same form.
    max_range : float
        The widest range that counts as constant.
    nargout : int
        1 gives y alone.

    Examples
    --------
    >>> [y, ps] = removeconstantrows([[1, 2], [7, 7]])
    >>> y.round(2).tolist()
    [[1.0, 2.0]]
    """
    return _call("removeconstantrows", x, (max_range, *more), nargout)


def removerows(x: Data, ind: Any = (), *more: Any, nargout: int = 2) -> Any:
    """Drop chosen rows.

    ``[y, ps] = removerows(x, 'ind', [2, 4])`` gives the settings `ps`.
    ``removerows('apply', x, ps)`` reuses them, and ``removerows('reverse', y, ps)`` puts the rows
    back as NaN.

    Parameters
    ----------
    x : array_like, shape (R, Q), or a cell of time steps
        The result has the same form.
    ind : list of int
        The rows to drop. They keep MATLAB's numbers from 1, as the rows in every `ps` do.
    nargout : int
        1 gives y alone.

    Examples
    --------
    >>> [y, ps] = removerows([[1, 2], [3, 4], [5, 6]], 'ind', [2])
    >>> y.tolist()
    [[1.0, 2.0], [5.0, 6.0]]
    """
    return _call("removerows", x, (ind, *more), nargout)


def fixunknowns(x: Data, *more: Any, nargout: int = 2) -> Any:
    """Turn a row with NaN into two: filled with its mean, and 1 where it was known.

    ``[y, ps] = fixunknowns(x)`` fits the settings `ps`, skipping NaN.
    ``fixunknowns('apply', x, ps)`` and ``fixunknowns('reverse', y, ps)`` reuse them.

    Parameters
    ----------
    x : array_like, shape (R, Q), or a cell of time steps
        The result has the same form.
    nargout : int
        1 gives y alone.

    Examples
    --------
    >>> [y, ps] = fixunknowns([[1, np.nan, 3]])
    >>> y.round(2).tolist()
    [[1.0, 2.0, 3.0], [1.0, 0.0, 1.0]]
    """
    return _call("fixunknowns", x, more, nargout)


def processpca(x: Data, maxfrac: Any = 0.0, *more: Any, nargout: int = 2) -> Any:
    """Project onto principal components, largest first. It does not centre: use mapstd first.

    ``[y, ps] = processpca(x, maxfrac)`` fits the settings `ps`, skipping NaN.
    ``processpca('apply', x, ps)`` and ``processpca('reverse', y, ps)`` reuse them.

    Parameters
    ----------
    x : array_like, shape (R, Q), or a cell of time steps
        The result has the same form.
    maxfrac : float
        Components with a smaller share of the variance are dropped.
    nargout : int
        1 gives y alone.

    Examples
    --------
    >>> [y, ps] = processpca([[3, -3], [4, -4]], 0.01)
    >>> y.round(2).tolist()
    [[5.0, -5.0]]
    """
    return _call("processpca", x, (maxfrac, *more), nargout)
