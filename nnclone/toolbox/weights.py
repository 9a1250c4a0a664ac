"""Drawing a network's weights anew, and reading and writing them as one vector."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, shape_text
from nnclone.errors import counted
from nnclone.network.network import Network, check_network, state_of


def init(net: Network) -> Network:
    """Return a new network with fresh weights, by each layer's ``initFcn``.

    Most networks draw them from the random stream, by the rule of Nguyen and Widrow.

    Examples
    --------
    >>> net = newff([[0, 1], [0, 1]], [2, 1])
    >>> np.array_equal(getwb(init(net)), getwb(net))
    False
    """
    state = state_of(net).copy()
    state.initialise()
    return Network(state)


def revert(net: Network) -> Network:
    """Return a new network with the weights of the last initialisation.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> net = newff(x, t, 3)
    >>> np.array_equal(getwb(revert(train(net, x, t))), getwb(net))
    True
    """
    initial = state_of(net).initial_weights
    if initial is None:
        raise ValueError("This network has no initial weights of its present sizes. Use init(net).")
    return setwb(net, initial)


def getwb(net: Network) -> Array:
    """Return all weights as one vector: per layer the bias, then IW, then LW, each by columns.

    Returns
    -------
    ndarray, shape (net.numWeightElements,)

    Examples
    --------
    >>> getwb(newff([[0, 1]], [2, 1])).shape
    (7,)
    """
    return state_of(net).weights.copy()


def setwb(net: Network, wb: Data) -> Network:
    """Return a new network with these weights, in the order of `getwb`.

    Parameters
    ----------
    net : Network
    wb : array_like, shape (n,), (n, 1) or (1, n)

    Examples
    --------
    >>> setwb(newff([[0, 1]], [2, 1]), range(7)).LW[2,1]
    array([[5., 6.]])
    """
    state, weights = state_of(net).copy(), as_array(wb, "wb")
    count = len(state.weights)
    if weights.size != count or (weights.ndim > 1 and count not in weights.shape):
        advice = "" if state.has_sizes else " It has no sizes yet: call configure(net, x, t) first."
        raise ValueError(
            f"wb must be a vector of the network's {counted(count, 'weight')}, got "
            f"{shape_text(weights.shape)}.{advice}"
        )
    if np.count_nonzero(np.isfinite(weights)) < count:
        raise ValueError("wb must be finite, but it holds NaN or infinity.")
    state.replace_weights(weights.flatten())
    return Network(state)


def getx(net: Network) -> Array:
    """Return `getwb` of the network: this is its older name.

    Examples
    --------
    >>> getx(newff([[0, 1]], [2, 1])).shape
    (7,)
    """
    return getwb(net)


def setx(net: Network, x: Data) -> Network:
    """Return `setwb` of the network and the vector: this is its older name.

    Examples
    --------
    >>> setx(newff([[0, 1]], [2, 1]), range(7)).b[2]
    array([[4.]])
    """
    return setwb(net, x)


def separatewb(net: Network, wb: Data) -> tuple[Any, Any, Any]:
    """Cut a vector of shape (n,) into the cells ``b, IW, LW``, indexed like the network's own.

    Examples
    --------
    >>> [b, IW, LW] = separatewb(newff([[0, 1]], [2, 1]), range(7))
    >>> LW[2,1]
    array([[5., 6.]])
    """
    holder = setwb(net, wb)
    return holder.b, holder.IW, holder.LW


def formwb(net: Network, b: Any, IW: Any, LW: Any) -> Array:
    """Pack the cells ``b, IW, LW`` into one vector of shape (n,), in the order of `getwb`.

    Examples
    --------
    >>> net = newff([[0, 1]], [2, 1])
    >>> np.array_equal(formwb(net, net.b, net.IW, net.LW), getwb(net))
    True
    """
    holder = check_network(net).copy()
    holder.b, holder.IW, holder.LW = b, IW, LW
    return getwb(holder)
