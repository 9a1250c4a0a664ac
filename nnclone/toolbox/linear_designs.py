"""`newlind` and `newhop`: one layer, whose weights follow from linear algebra."""

import math

import numpy as np

from nnclone.arrays import Array, Data, is_empty
from nnclone.engine.topology import Layer, Link, from_input, from_layer
from nnclone.errors import counted, notice
from nnclone.functions.transfer import TRANSFERS
from nnclone.network.network import Network
from nnclone.sequences import Series, is_sequence, split_rows
from nnclone.toolbox.designing import (
    designed,
    fit_with_bias,
    is_flat,
    known_examples,
    known_series,
)
from nnclone.toolbox.preparation import check_memory

_TIME_STEP = 0.15
_DECAY = 10.0  # how much faster a state falls towards the targets' span than it grows within it


def newlind(P: Data, T: Data, Pi: Data = None) -> Network:
    """Design the linear layer that has the least squared error.

    Parameters
    ----------
    P, T : array_like, shapes (R, Q) and (U, Q); or cells with a column per time step
        Each row of a cell is one input, or one output layer.
    Pi : cell, optional
        The inputs before the first step, oldest first. With d of them, the delays are 0 to d.

    Returns
    -------
    Network

    Examples
    --------
    >>> net = newlind([1, 2, 3], [3, 5, 7])
    >>> net.IW[1,1].round(6).tolist(), net.b[1].round(6).tolist()
    ([[2.0]], [[1.0]])
    """
    x, t = known_examples(P, T)
    earlier = _earlier_inputs(Pi, x)
    delays = tuple(range(earlier.steps + 1))
    widths = [size * len(delays) for size in x.sizes]
    check_memory(
        8 * 3 * sum(widths) * x.columns,
        f"newlind solves for {sum(widths)} weights per output on {x.columns} samples",
        "Use fewer samples or delays",
    )
    taps = []
    for signals in zip(earlier.signals, x.signals, strict=True):
        whole = np.hstack(signals)
        starts = [earlier.columns - delay * x.sequences for delay in delays]
        taps += [whole[:, start : start + x.columns] for start in starts]
    fit = fit_with_bias(np.vstack(taps), t.matrix())
    if fit.is_rank_deficient:
        notice(
            f"{fit.warning()} Some inputs are linear combinations of the others, so some weights "
            "are 0."
        )

    links = tuple(Link(from_input(number), delays) for number in range(1, len(widths) + 1))
    layers = [Layer(size, TRANSFERS["purelin"], links) for size in t.sizes]
    weights = [
        [rows[:, -1], *np.split(rows[:, :-1], np.cumsum(widths[:-1], dtype=int), axis=1)]
        for rows in split_rows(fit.x.T, t.sizes)
    ]
    state = designed("Linear Designed", x.sizes, layers, t.signals, weights)
    state.flat_targets = is_flat(T)
    return Network(state)


def _earlier_inputs(Pi: Data, x: Series) -> Series:
    if is_empty(Pi):
        return x.between(0, 0)
    earlier = known_series(Pi, "Pi")
    if not is_sequence(Pi) and earlier.columns % x.sequences == 0:
        earlier = earlier._replace(steps=earlier.columns // x.sequences, sequences=x.sequences)
    if (earlier.sizes, earlier.sequences) != (x.sizes, x.sequences):
        raise ValueError(
            f"Pi must be a cell whose entries are like those of P, with {x.sizes} rows and "
            f"{counted(x.sequences, 'column')}, but they have {earlier.sizes} and "
            f"{earlier.sequences}. If the columns of P are time steps, pass con2seq(P) and "
            "con2seq(T)."
        )
    return earlier


def newhop(T: Data) -> Network:
    """Design a Hopfield network, whose state settles on a stored pattern near its start.

    The design is that of Li, Michel and Porod (1989). The network has no input, and it may also
    have stable states that you did not store.

    Parameters
    ----------
    T : array_like, shape (S, Q)
        The patterns, one per column, made of +1 and -1.

    Returns
    -------
    Network
        ``sim(net, [Q, steps], [], [A0])`` runs Q starting states, the columns of A0, and gives a
        cell with the states after each step. ``sim(net, Q, [], A0)`` takes one step.

    Examples
    --------
    >>> net = newhop([[1, -1], [-1, 1], [1, 1]])
    >>> sim(net, [1, 20], [], [np.array([[0.4], [-0.2], [0.1]])])[-1].ravel().tolist()
    [1.0, -1.0, 1.0]
    """
    t = known_series(T, "T").matrix()
    size = len(t)
    check_memory(8 * 5 * size**2, f"newhop connects {size} neurons", "Use shorter patterns")
    if np.count_nonzero(np.abs(t) != 1):
        notice(
            "newhop stores patterns of +1 and -1, but T has other values, so its columns may not "
            "be stable. Turn 0 and 1 into -1 and +1 with 2*T - 1."
        )
    last = t[:, -1]
    within = _projection(t[:, :-1] - last[:, None])
    across = np.eye(size) - within
    # This is one exact time step of da/dt = (within - decay * across) a + drive.
    drive = last - (within - _DECAY * across) @ last
    growth, shrinkage = math.exp(_TIME_STEP), math.exp(-_DECAY * _TIME_STEP)
    weights = growth * within + shrinkage * across
    bias = ((growth - 1) * within + (1 - shrinkage) / _DECAY * across) @ drive
    layer = Layer(size, TRANSFERS["satlins"], (Link(from_layer(1), (1,)),))
    return Network(designed("Hopfield Network", [], [layer], [t], [[bias, weights]]))


def _projection(columns: Array) -> Array:
    """Return the matrix that projects onto the span of some columns."""
    if not columns.size:
        return np.zeros((len(columns), len(columns)))
    from scipy.linalg import orth

    basis: Array = orth(columns)
    return basis @ basis.T
