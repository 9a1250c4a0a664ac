"""Giving a network its sizes and weights, and reading the weights as one vector."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_matrix, check_same_samples, shape_text
from nnclone.errors import notice
from nnclone.network.network import Network, check_network


def check_examples(x: Array, t: Array, names: tuple[str, str] = ("x", "t")) -> None:
    """Require the same samples in both, unless one holds ranges: scripts pass ``minmax(P)``."""
    if not any(m.shape[1] == 2 and not np.count_nonzero(m[:, 0] > m[:, 1]) for m in (x, t)):
        check_same_samples(x, t, names)


def fit_ports(net: Network, x: Array | None, t: Array | None, flat_targets: bool) -> None:
    """Fit the network's sizes and processing, in place, to whichever data is given."""
    if x is not None and t is not None and x.shape == t.shape and x.shape[1] == 1 < len(x):
        notice(
            f"Inputs and targets are both {len(x)}x1, which is one sample. "
            f"If they are {len(x)} samples, transpose both with .T."
        )
    inputs, output = net._input, net._output
    if x is not None:
        inputs = inputs.fitted(x)
        if np.isnan(inputs.ranges).all():
            raise ValueError("All inputs are NaN. Was x read from columns of text?")
    if t is not None:
        output = output.fitted(t)
        if np.count_nonzero(unknown := np.isnan(output.ranges[:, 0])):
            rows = "" if unknown.all() else f" of row {unknown.argmax()} (from 0)"
            raise ValueError(f"All targets{rows} are NaN. Each row of t needs a known value.")
        if any(step.processing.name == "fixunknowns" for step in output.steps):
            raise ValueError("fixunknowns is for inputs. NaN targets are left out without it.")
        net._flat_targets = flat_targets
    net._set_ports(inputs, output)


def configure(net: Network, x: Data, t: Data = None) -> Network:
    """Fit a network's sizes and scaling to data, and draw new weights.

    ``configure(net, 'inputs', x)`` and ``configure(net, 'outputs', t)`` fit one side.

    Parameters
    ----------
    net : Network
    x, t : array_like, shapes (R, Q) and (U, Q)

    Returns
    -------
    Network
        A new one.

    Examples
    --------
    >>> configure(feedforwardnet(5), *iris_dataset()).IW[1,1].shape
    (5, 4)
    """
    net = check_network(net).copy()
    if isinstance(x, str) and x.lower() in ("input", "inputs", "output", "outputs", "targets"):
        x, t = (t, None) if x.lower().startswith("input") else (None, t)
    if x is None and t is None:
        raise TypeError("configure needs data: configure(net, x, t).")
    inputs = None if x is None else as_matrix(x, "x")
    targets = None if t is None else as_matrix(t, "t")
    if inputs is not None and targets is not None:
        check_examples(inputs, targets)
    fit_ports(net, inputs, targets, flat_targets=np.ndim(t) < 2)
    net._draw_weights()
    return net


def init(net: Network) -> Network:
    """Return a new network with fresh Nguyen-Widrow weights from the random stream.

    Examples
    --------
    >>> net = newff([[0, 1], [0, 1]], [2, 1])
    >>> np.array_equal(getwb(init(net)), getwb(net))
    False
    """
    net = check_network(net).copy()
    net._draw_weights()
    return net


def revert(net: Network) -> Network:
    """Return a new network with the weights of the last initialisation.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> net = newff(x, t, 3)
    >>> np.array_equal(getwb(revert(train(net, x, t))), getwb(net))
    True
    """
    initial = check_network(net)._initial_weights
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
    return check_network(net)._weights.copy()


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
    net, weights = check_network(net).copy(), as_array(wb, "wb")
    count = len(net._weights)
    if weights.size != count or (weights.ndim > 1 and count not in weights.shape):
        advice = "" if net._input.size else " It has no sizes yet: call configure(net, x, t) first."
        raise ValueError(
            f"wb must be a vector of the network's {count} weights, got "
            f"{shape_text(weights.shape)}.{advice}"
        )
    if np.count_nonzero(np.isfinite(weights)) < count:
        raise ValueError("wb must be finite, got NaN or infinity.")
    net._weights[:] = weights.ravel()
    net._has_weights = True
    return net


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
    return holder._weights
