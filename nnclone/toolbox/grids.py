"""The topology, distance and initialisation functions of maps, for use on their own."""

from collections.abc import Callable

import numpy as np

from nnclone.arrays import Array, Data, as_count, as_matrix, row_ranges
from nnclone.functions.grids import GRID_DISTANCES, GRIDS, offset_norms
from nnclone.network.parts import LayerTraits
from nnclone.network.views.layers import as_dimensions
from nnclone.network.weight_starts import WEIGHT_INITS, WeightStart
from nnclone.toolbox.taught import learning


def _topology(name: str, summary: str, example: str, result: str) -> Callable[..., Array]:
    def function(*dimensions: Data) -> Array:
        sizes = [size for part in dimensions for size in np.ravel(part)]
        return GRIDS[name].lay_out(as_dimensions(sizes))

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"""Return the positions of neurons {summary}.

    Use it, or its name, as a layer's ``topologyFcn``.

    Parameters
    ----------
    *dimensions : int, or one list of int
        The sides of the grid. Neurons count along the first side first.

    Returns
    -------
    ndarray, shape (sides, neurons)

    Examples
    --------
    >>> {name}(2, 2){example}
    {result}
    """
    return function


_ROUNDED = ".round(2).tolist()"
gridtop = _topology(
    "gridtop", "on a square grid", _ROUNDED, "[[0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]"
)
hextop = _topology(
    "hextop", "on a hexagonal grid", _ROUNDED, "[[0.0, 1.0, 0.5, 1.5], [0.0, 0.0, 0.87, 0.87]]"
)
tritop = _topology(
    "tritop",
    "that have three neighbours each",
    _ROUNDED,
    "[[0.0, 0.87, 0.0, 0.87], [0.0, 0.5, 2.0, 1.5]]",
)
randtop = _topology("randtop", "on a hexagonal grid that is shaken at random", ".shape", "(2, 4)")


def linkdist(positions: Data) -> Array:
    """Return the number of links between each two neurons. Those at most 1 apart are linked.

    Parameters
    ----------
    positions : array_like, shape (sides, S)

    Returns
    -------
    ndarray, shape (S, S)
        It holds S for neurons that no chain of links joins.

    Examples
    --------
    >>> linkdist(hextop(2, 2))[0]
    array([0., 1., 1., 2.])
    """
    return GRID_DISTANCES["linkdist"].between_columns(as_matrix(positions, "positions"))


def boxdist(W: Data, P: Data = None) -> Array:
    """Return the largest offset along any axis, between each two columns of one matrix.

    With W of shape (S, R) and P of shape (R, Q), it compares each row of W with each column of P.

    Examples
    --------
    >>> boxdist(gridtop(2, 2))[0]
    array([0., 1., 1., 1.])
    """
    matrix = as_matrix(W, "W")
    if P is None:
        return offset_norms(matrix.T, matrix, "chebyshev")
    return offset_norms(matrix, as_matrix(P, "P", matrix.shape[1], "W"), "chebyshev")


def _start(name: str, summary: str, example: str, result: str) -> Callable[..., Array]:
    def function(S: int, PR: Data = 1) -> Array:
        if np.size(PR) == 1:
            ranges = np.full((as_count(PR, "The number of inputs"), 2), [-1.0, 1.0])
        else:
            ranges = row_ranges(as_matrix(PR, "PR"))
        shape = (as_count(S, "S"), len(ranges))
        start = WeightStart(shape, ranges, learning(name, ""), LayerTraits(), None)
        return WEIGHT_INITS[name].draw(start)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"""Return {summary}.

    Use it, or its name, as the ``initFcn`` of a weight or a bias, in a layer whose own
    ``initFcn`` is 'initwb'.

    Parameters
    ----------
    S : int
        The number of neurons.
    PR : int, or array_like of shape (R, 2)
        The number of inputs R, or their ranges.

    Returns
    -------
    ndarray, shape (S, R)

    Examples
    --------
    >>> abs({name}({example})).round(3).tolist()
    {result}
    """
    return function


initzero = _start("initzero", "weights of 0", "1, 2", "[[0.0, 0.0]]")
midpoint = _start("midpoint", "weights in the middle of each range", "1, [[0, 1]]", "[[0.5]]")
initcon = _start("initcon", "the starting biases for `learncon`", "2", "[[5.437], [5.437]]")
randnr = _start("randnr", "random weights whose rows have length 1", "1, 1", "[[1.0]]")
randnc = _start("randnc", "random weights whose columns have length 1", "1, 1", "[[1.0]]")
