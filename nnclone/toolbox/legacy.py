"""The processing functions of MATLAB 6 and 7, as thin forms of today's."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.arrays import Data, as_array
from nnclone.errors import outputs
from nnclone.structs import Struct
from nnclone.toolbox.processing import mapminmax, mapstd, processpca


def _fit_each(
    name: str, function: Callable[..., Any], fields: tuple[str, str], data: list[Data], nargout: Any
) -> Any:
    results: list[Any] = []
    for x in data:
        if x is not None:
            y, ps = function(x)
            results += [y, *(ps[field] if np.ndim(y) == 2 else ps[field][:, 0] for field in fields)]
    return outputs(name, tuple(results), nargout or len(results))


def _settings(constants: dict[str, float], **columns: Data) -> Struct:
    arrays = {name: as_array(column, name) for name, column in columns.items()}
    first, second = (array.size for array in arrays.values())
    if first != second:
        raise ValueError(f"Both statistics need one value per row, got {first} and {second}.")
    return Struct({**constants, **arrays}, xrows=first, yrows=first)


def _range_settings(minp: Data, maxp: Data) -> Struct:
    return _settings({"ymin": -1, "ymax": 1}, xmin=minp, xmax=maxp)


def _std_settings(meanp: Data, stdp: Data) -> Struct:
    return _settings({"ymean": 0, "ystd": 1}, xmean=meanp, xstd=stdp)


def premnmx(p: Data, t: Data = None, *, nargout: int | None = None) -> Any:
    """Map each row of p (R, Q), and of t if given, onto [-1, 1].

    Returns ``pn, minp, maxp`` and then ``tn, mint, maxt``; the limits have shape (R, 1).

    Examples
    --------
    >>> premnmx([1, 2, 3])
    (array([-1.,  0.,  1.]), array([1.]), array([3.]))
    """
    return _fit_each("premnmx", mapminmax, ("xmin", "xmax"), [p, t], nargout)


def tramnmx(p: Data, minp: Data, maxp: Data) -> Any:
    """Scale new data of shape (R, Q) with the limits from `premnmx`.

    Examples
    --------
    >>> tramnmx([2, 5], 1, 3)
    array([0., 3.])
    """
    return mapminmax("apply", p, _range_settings(minp, maxp))


def postmnmx(pn: Data, minp: Data, maxp: Data, *targets: Data) -> Any:
    """Undo `premnmx` on data of shape (R, Q). With ``tn, mint, maxt`` too, return both.

    Examples
    --------
    >>> postmnmx([0, 3], 1, 3)
    array([2., 5.])
    """
    p = mapminmax("reverse", pn, _range_settings(minp, maxp))
    return (p, postmnmx(*targets)) if targets else p


def prestd(p: Data, t: Data = None, *, nargout: int | None = None) -> Any:
    """Give each row of p (R, Q), and of t if given, mean 0 and standard deviation 1.

    Returns ``pn, meanp, stdp`` and then ``tn, meant, stdt``; the statistics have shape (R, 1).

    Examples
    --------
    >>> prestd([1, 2, 3])
    (array([-1.,  0.,  1.]), array([2.]), array([1.]))
    """
    return _fit_each("prestd", mapstd, ("xmean", "xstd"), [p, t], nargout)


def trastd(p: Data, meanp: Data, stdp: Data) -> Any:
    """Scale new data of shape (R, Q) with the statistics from `prestd`.

    Examples
    --------
    >>> trastd([4, 6], 2, 2)
    array([1., 2.])
    """
    return mapstd("apply", p, _std_settings(meanp, stdp))


def poststd(pn: Data, meanp: Data, stdp: Data, *targets: Data) -> Any:
    """Undo `prestd` on data of shape (R, Q). With ``tn, meant, stdt`` too, return both.

    Examples
    --------
    >>> poststd([1, 2], 2, 2)
    array([4., 6.])
    """
    p = mapstd("reverse", pn, _std_settings(meanp, stdp))
    return (p, poststd(*targets)) if targets else p


def prepca(p: Data, min_frac: float = 0.0, *, nargout: int = 2) -> Any:
    """Return the principal components (C, Q) of p (R, Q), and the matrix (C, R) that gives them.

    Components with less than `min_frac` of the variance are dropped.

    Examples
    --------
    >>> prepca([[3, -3], [4, -4]], 0.01)[1].round(2)
    array([[0.6, 0.8]])
    """
    y, ps = processpca(p, min_frac)
    return outputs("prepca", (y, ps.transform), nargout)


def trapca(p: Data, transMat: Data) -> Any:
    """Project new data of shape (R, Q) with the matrix from `prepca`.

    Examples
    --------
    >>> trapca([[3], [4]], [[0.6, 0.8]])
    array([[5.]])
    """
    matrix = np.atleast_2d(as_array(transMat, "transMat"))
    return processpca("apply", p, Struct(transform=matrix, xrows=matrix.shape[1]))
