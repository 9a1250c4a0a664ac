"""The division functions, as users call them on a number of samples or on data."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nnclone.arrays import Data, as_array, as_count, as_matrix
from nnclone.errors import check_nargout, outputs
from nnclone.functions.division import DIVISIONS
from nnclone.structs import Struct


def _call(
    name: str, data: Data, given: tuple[Any, ...], nargout: int, named: dict[str, Any]
) -> Any:
    division = DIVISIONS[name]
    fields = list(division.parameters.fields())
    if given and isinstance(given[0], Struct | Mapping):
        parameters = division.parameters(given[0], **named)
    elif len(given) <= 3:
        parameters = division.parameters(dict(zip(fields, given, strict=False)), **named)
    else:
        raise TypeError(f"{name} takes at most four arguments, got {len(given) + 1}.")
    array = as_array(data, "Q")
    if array.size == 1:
        check_nargout(f"{name} of a number", nargout, 3)
        return outputs(name, division.split(as_count(array, "Q"), parameters), nargout)
    check_nargout(name, nargout, 6)
    split = division.split(as_matrix(array, "x").shape[1], parameters)
    parts = [np.asarray(data)[..., indices] for indices in split]
    return outputs(name, (*parts, *split), nargout)


def _public(name: str, summary: str, example: str, result: str) -> Callable[..., Any]:
    def function(Q: Data, *shares: Any, nargout: int = 3, **parameters: Any) -> Any:
        return _call(name, Q, shares, nargout, parameters)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"""{summary}

    Use it, or its name, as ``net.divideFcn``, or call
    ``{name}({", ".join(["Q", *DIVISIONS[name].parameters.fields()])})``.

    Parameters
    ----------
    Q : int, or array_like of shape (R, Q)
    nargout : int
        For a matrix, 6 adds the three index lists.

    Returns
    -------
    train, validation, test
        Sample positions from 0; for a matrix, its columns.

    Examples
    --------
    >>> [indices.tolist() for indices in {name}({example})]
    {result}
    """
    return function


dividerand = _public(
    "dividerand", "Divide samples at random.", "4, 0.5, 0.25, 0.25", "[[0, 2], [1], [3]]"
)
divideblock = _public(
    "divideblock", "Divide samples into three blocks.", "4, 0.5, 0.25, 0.25", "[[0, 1], [2], [3]]"
)
divideint = _public(
    "divideint", "Divide samples by interleaving.", "4, 0.5, 0.25, 0.25", "[[0, 3], [1], [2]]"
)
divideind = _public(
    "divideind", "Divide samples by your own lists.", "4, [0, 3], [2], [1]", "[[0, 3], [2], [1]]"
)
dividetrain = _public("dividetrain", "Give all samples to training.", "3", "[[0, 1, 2], [], []]")
