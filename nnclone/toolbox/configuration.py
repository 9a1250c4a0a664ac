"""Fitting a network's sizes and processing to data."""

import numpy as np

from nnclone.arrays import Array, Data, as_matrix, check_same_samples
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
        if any(step.processing.fills_unknowns for step in output.steps):
            raise ValueError("fixunknowns is for inputs. NaN targets are left out without it.")
        output = output.fitted(t)
        if np.count_nonzero(unknown := np.isnan(output.ranges[:, 0])):
            rows = "" if unknown.all() else f" of row {unknown.argmax()} (from 0)"
            raise ValueError(f"All targets{rows} are NaN. Each row of t needs a known value.")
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
