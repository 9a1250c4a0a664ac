"""The division functions, as users call them on a number of samples or on data."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nnclone.arrays import Data, as_array, as_count, as_matrix, check_same_samples
from nnclone.errors import check_nargout, outputs
from nnclone.functions.division import DIVISIONS
from nnclone.parameters import FRACTION
from nnclone.structs import Struct


def _divide(name: str, data: Data, nargout: int, **given: Any) -> Any:
    """Divide with the parameters that are not None. The first may be a struct of them all."""
    division = DIVISIONS[name]
    first = next(iter(given), "")
    struct = given.pop(first) if isinstance(given.get(first), Struct | Mapping) else None
    named = {field: value for field, value in given.items() if value is not None}
    parameters = division.parameters(struct, **named)
    array = as_array(data, "Q")
    if array.size == 1:
        check_nargout(f"{name} of a number", nargout, 3)
        return outputs(name, division.split(as_count(array, "Q"), parameters), nargout)
    check_nargout(name, nargout, 6)
    split = division.split(as_matrix(array, "x").shape[1], parameters)
    parts = [np.asarray(data)[..., indices] for indices in split]
    return outputs(name, (*parts, *split), nargout)


def dividerand(
    Q: Data,
    trainRatio: Any = None,
    valRatio: Any = None,
    testRatio: Any = None,
    *,
    nargout: int = 3,
) -> Any:
    """Divide samples at random.

    Call it, or use it or its name as ``net.divideFcn``. So it is with all division functions.

    Parameters
    ----------
    Q : int, or array_like of shape (R, Q)
        The number of samples, or the samples themselves.
    trainRatio, valRatio, testRatio : float, optional
        The shares of the three sets, by default 0.7, 0.15 and 0.15. They are divided by their sum.
        A struct such as ``net.divideParam`` may stand for all three.
    nargout : int
        For a matrix, 6 adds the three index lists.

    Returns
    -------
    train, validation, test
        Sample positions from 0; for a matrix, its columns.

    Examples
    --------
    >>> [indices.tolist() for indices in dividerand(4, 0.5, 0.25, 0.25)]
    [[0, 2], [1], [3]]
    """
    return _divide(
        "dividerand", Q, nargout, trainRatio=trainRatio, valRatio=valRatio, testRatio=testRatio
    )


def divideblock(
    Q: Data,
    trainRatio: Any = None,
    valRatio: Any = None,
    testRatio: Any = None,
    *,
    nargout: int = 3,
) -> Any:
    """Divide samples into three blocks.

    The arguments and results are those of `dividerand`.

    Examples
    --------
    >>> [indices.tolist() for indices in divideblock(4, 0.5, 0.25, 0.25)]
    [[0, 1], [2], [3]]
    """
    return _divide(
        "divideblock", Q, nargout, trainRatio=trainRatio, valRatio=valRatio, testRatio=testRatio
    )


def divideint(
    Q: Data,
    trainRatio: Any = None,
    valRatio: Any = None,
    testRatio: Any = None,
    *,
    nargout: int = 3,
) -> Any:
    """Divide samples by interleaving.

    Each sample in turn goes to the set that is furthest short of its share.
    The arguments and results are those of `dividerand`.

    Examples
    --------
    >>> [indices.tolist() for indices in divideint(4, 0.5, 0.25, 0.25)]
    [[0, 3], [1], [2]]
    """
    return _divide(
        "divideint", Q, nargout, trainRatio=trainRatio, valRatio=valRatio, testRatio=testRatio
    )


def divideind(
    Q: Data, trainInd: Any = None, valInd: Any = None, testInd: Any = None, *, nargout: int = 3
) -> Any:
    """Divide samples by your own lists.

    The lists hold sample positions from 0, and one that is not given is empty.
    `Q`, `nargout` and the results are those of `dividerand`.

    Examples
    --------
    >>> [indices.tolist() for indices in divideind(4, [0, 3], [2], [1])]
    [[0, 3], [2], [1]]
    """
    return _divide("divideind", Q, nargout, trainInd=trainInd, valInd=valInd, testInd=testInd)


def dividetrain(Q: Data, divideParam: Any = None, *, nargout: int = 3) -> Any:
    """Give all samples to training.

    `divideParam` may be a network's, which is empty.
    `Q`, `nargout` and the results are those of `dividerand`.

    Examples
    --------
    >>> [indices.tolist() for indices in dividetrain(3)]
    [[0, 1, 2], [], []]
    """
    return _divide("dividetrain", Q, nargout)


def dividevec(
    P: Data, T: Data, valPercent: float, testPercent: float = 0.0, *, nargout: int = 3
) -> Any:
    """Divide inputs and targets at random, into the structs that `train` takes as VV and TV.

    Parameters
    ----------
    P, T : array_like, shapes (R, Q) and (U, Q)
    valPercent, testPercent : float
        The shares, from 0 to 1, that validate and test. The samples are drawn as by `dividerand`.

    Returns
    -------
    train, validation, test : Struct
        Each has `P`, `T`, and `indices`, the positions of its samples from 0.

    Examples
    --------
    >>> [trainV, valV, testV] = dividevec(*iris_dataset(), 0.2, 0.1)
    >>> trainV.P.shape, valV.T.shape, len(testV.indices)
    ((4, 105), (3, 30), 15)
    """
    check_nargout("dividevec", nargout, 3)
    x, t = as_matrix(P, "P"), as_matrix(T, "T")
    check_same_samples(x, t, ("P", "T"))
    shares = (
        FRACTION.checked("valPercent", valPercent),
        FRACTION.checked("testPercent", testPercent),
    )
    if sum(shares) >= 1:
        raise ValueError(
            "valPercent and testPercent must add up to less than 1, so that some samples are left "
            "for training."
        )
    split = dividerand(x.shape[1], 1 - sum(shares), *shares)
    sets = tuple(Struct(P=x[:, chosen], T=t[:, chosen], indices=chosen) for chosen in split)
    return outputs("dividevec", sets, nargout)
