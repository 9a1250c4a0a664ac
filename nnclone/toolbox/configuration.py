"""Fitting a network's sizes and processing to data."""

from collections.abc import Sequence

import numpy as np

from nnclone.arrays import Array, Data, as_array, check_same_samples, is_empty
from nnclone.errors import notice
from nnclone.network.network import Network, state_of
from nnclone.network.state import State
from nnclone.network.views.numbered import check_number
from nnclone.sequences import as_series, is_sequence


def check_examples(x: Array, t: Array, names: tuple[str, str] = ("x", "t")) -> None:
    """Require the same samples in both, unless one holds ranges: scripts pass ``minmax(P)``."""
    if not any(m.shape[1] == 2 and not np.count_nonzero(m[:, 0] > m[:, 1]) for m in (x, t)):
        check_same_samples(x, t, names)


def fit_ports(state: State, xs: Sequence[Array | None], ts: Sequence[Array | None]) -> None:
    """Fit each input and output, in place, to its data. None leaves one as it is."""
    if len(xs) == len(ts) == 1:
        _notice_one_sample(xs[0], ts[0])
    for port, t in zip(state.outputs, ts, strict=True):
        if t is not None and any(step.processing.fills_unknowns for step in port.steps):
            raise ValueError(
                "fixunknowns is for inputs only. Targets do not need it, because training leaves "
                "out NaN targets."
            )
    state.configure(xs, ts)
    for port, x in zip(state.inputs, xs, strict=True):
        if x is not None and port.has_unknowns and np.isnan(port.ranges).all():
            raise ValueError("All inputs are NaN. Was x read from columns of text?")
    for port, t in zip(state.outputs, ts, strict=True):
        if t is not None and port.has_unknowns and (unknown := np.isnan(port.ranges[:, 0])).any():
            rows = "" if unknown.all() else f" of row {unknown.argmax()} (from 0)"
            raise ValueError(f"All targets{rows} are NaN. Each row of t needs a known value.")


def _notice_one_sample(x: Array | None, t: Array | None) -> None:
    if x is not None and t is not None and x.shape == t.shape and x.shape[1] == 1 < len(x):
        notice(
            f"Inputs and targets are both {len(x)}x1, which is one sample. "
            f"If they are {len(x)} samples, transpose both with .T."
        )


def _signals(data: Data, name: str, count: int, which: Data) -> list[Array | None]:
    """Return the data for each of `count` ports; `which` has the numbers of those that get any."""
    signals: list[Array | None] = [None] * count
    if is_empty(data):
        return signals
    numbers = range(1, count + 1) if which is None else as_array(which, "i").astype(int).ravel()
    given = as_series(data, name, [0] * len(numbers)).signals
    for number, signal in zip(numbers, given, strict=True):
        signals[check_number(number, count, "inputs" if name == "x" else "outputs") - 1] = signal
    return signals


def configure(net: Network, x: Data, t: Data = None, i: Data = None) -> Network:
    """Fit a network's sizes and scaling to data, and draw new weights.

    ``configure(net, 'inputs', x)`` and ``configure(net, 'outputs', t)`` fit one side.

    Parameters
    ----------
    net : Network
    x, t : array_like, shapes (R, Q) and (U, Q), or cells with a row per signal
    i : int or list of int, optional
        With one side: which inputs or outputs to fit, counted from 1. By default, all.

    Returns
    -------
    Network
        A new one.

    Examples
    --------
    >>> configure(feedforwardnet(5), *iris_dataset()).IW[1,1].shape
    (5, 4)
    """
    state = state_of(net).copy()
    if isinstance(x, str) and x.lower() in (
        "input",
        "inputs",
        "output",
        "outputs",
        "target",
        "targets",
    ):
        x, t = (t, None) if x.lower().startswith("input") else (None, t)
    elif i is not None:
        raise TypeError(
            "The argument i is the number of an input or of an output. Say which of the two it "
            "is, as in configure(net, 'inputs', x, i)."
        )
    if is_empty(x) and is_empty(t):
        raise TypeError("configure needs data: configure(net, x, t).")
    xs, ts = _signals(x, "x", len(state.inputs), i), _signals(t, "t", len(state.outputs), i)
    if xs and ts and xs[0] is not None and ts[0] is not None:
        check_examples(xs[0], ts[0])
    fit_ports(state, xs, ts)
    if not is_empty(t):
        state.flat_targets = not is_sequence(t) and np.ndim(t) < 2
    state.initialise()
    return Network(state)
