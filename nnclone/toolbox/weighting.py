"""Weight functions and net input functions, as users call them on arrays."""

import math
from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_matrix, shape_text
from nnclone.cell import Cell
from nnclone.functions import weighting


def _weighted(function: weighting.WeightFunction, W: Data, P: Data) -> Array:
    w = as_matrix(W, "W")
    p = as_matrix(P, "P", w.shape[1], f"W, which is {shape_text(w.shape)},")
    with np.errstate(all="ignore"):
        z = function.apply(w, p)
    is_flat_sample = np.ndim(P) < 2 and p.shape[1] == 1
    return z[:, 0] if is_flat_sample else z


def _between(function: weighting.WeightFunction, W: Data, P: Data) -> Array:
    """Return distances from the rows of W to the columns of P, or between the columns of W."""
    if P is not None:
        return _weighted(function, W, P)
    positions = as_matrix(W, "W")
    upper = np.triu(_weighted(function, positions.T, positions))
    return upper + upper.T  # rounding must not make the way back longer than the way there


def dotprod(W: Data, P: Data) -> Array:
    """Return the matrix product of weights and inputs.

    Parameters
    ----------
    W : array_like, shape (S, R)
    P : array_like, shape (R, Q)

    Returns
    -------
    ndarray, shape (S, Q)

    Examples
    --------
    >>> dotprod([[1, 2]], [[3], [4]]).tolist()
    [[11.0]]
    """
    return _weighted(weighting.DOTPROD, W, P)


def normprod(W: Data, P: Data) -> Array:
    """Return the matrix product, with each column divided by the sum of that column of P.

    A column of P that sums to 0 gives 0.

    Parameters
    ----------
    W : array_like, shape (S, R)
    P : array_like, shape (R, Q)

    Returns
    -------
    ndarray, shape (S, Q)

    Examples
    --------
    >>> normprod([[10, 20]], [[1], [3]]).tolist()
    [[17.5]]
    """
    return _weighted(weighting.NORMPROD, W, P)


def dist(W: Data, P: Data = None) -> Array:
    """Return the Euclidean distance from each row of W to each column of P.

    ``dist(X)`` gives the distances between the columns of X.

    Parameters
    ----------
    W : array_like, shape (S, R)
    P : array_like, shape (R, Q), optional

    Returns
    -------
    ndarray, shape (S, Q)

    Examples
    --------
    >>> dist([[0, 0], [3, 0]], [[3], [4]]).tolist()
    [[5.0], [4.0]]
    >>> dist([[0, 3], [0, 4]]).tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """
    return _between(weighting.DIST, W, P)


def negdist(W: Data, P: Data = None) -> Array:
    """Return the negative of `dist`, so that the nearest row of W gives the highest value.

    Parameters
    ----------
    W : array_like, shape (S, R)
    P : array_like, shape (R, Q), optional

    Returns
    -------
    ndarray, shape (S, Q)

    Examples
    --------
    >>> negdist([[0, 0], [3, 0]], [[3], [4]]).tolist()
    [[-5.0], [-4.0]]
    """
    return _between(weighting.NEGDIST, W, P)


def mandist(W: Data, P: Data = None) -> Array:
    """Return the city-block distance from each row of W to each column of P.

    That is the sum of the absolute differences. ``mandist(X)`` compares the columns of X.

    Parameters
    ----------
    W : array_like, shape (S, R)
    P : array_like, shape (R, Q), optional

    Returns
    -------
    ndarray, shape (S, Q)

    Examples
    --------
    >>> mandist([[0, 0], [3, 0]], [[3], [4]]).tolist()
    [[7.0], [4.0]]
    """
    return _between(weighting.MANDIST, W, P)


def _combined(function: weighting.NetInputFunction, given: tuple[Any, ...]) -> Array:
    if len(given) == 1 and isinstance(given[0], list | tuple):
        given = tuple(given[0].by_columns() if isinstance(given[0], Cell) else given[0])
    if not given:
        raise ValueError(f"{function.name} needs at least one term, as in {function.name}([Z, b]).")
    terms = [as_array(term, "Each term") for term in given]
    if any(term.ndim == 2 for term in terms):  # a flat bias has one value per row
        terms = [term[:, None] if term.ndim == 1 else term for term in terms]
    full = max((term.shape for term in terms), key=lambda shape: (len(shape), math.prod(shape)))
    if any(term.size != 1 and term.shape not in (full, (full[0], 1)) for term in terms):
        shapes = ", ".join(shape_text(term.shape) for term in terms)
        raise ValueError(
            f"The terms of {function.name} must have the same size, but they are {shapes}. "
            "Only a single column, such as a bias, is repeated."
        )
    return np.array(function.apply(terms))


def netsum(*terms: Data) -> Array:
    """Return a layer's net input as the sum of its weighted inputs and its bias.

    Parameters
    ----------
    *terms : array_like, shape (S, Q) or (S, 1)
        In one list or cell, or as separate arguments.

    Returns
    -------
    ndarray, shape (S, Q)

    Examples
    --------
    >>> netsum([[[1, 2], [3, 4]], [[10], [20]]]).tolist()
    [[11.0, 12.0], [23.0, 24.0]]
    """
    return _combined(weighting.NETSUM, terms)


def netprod(*terms: Data) -> Array:
    """Return a layer's net input as the product of its weighted inputs and its bias.

    Parameters
    ----------
    *terms : array_like, shape (S, Q) or (S, 1)
        In one list or cell, or as separate arguments. They are multiplied element by element.

    Returns
    -------
    ndarray, shape (S, Q)

    Examples
    --------
    >>> netprod([[[1, 2], [3, 4]], [[10], [20]]]).tolist()
    [[10.0, 20.0], [60.0, 80.0]]
    """
    return _combined(weighting.NETPROD, terms)
