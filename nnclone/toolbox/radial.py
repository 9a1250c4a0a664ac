"""Radial networks: a layer of bumps, each centred on a sample, and a layer that combines them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import Any, Literal, overload

import numpy as np

from nnclone.arrays import Array, Data
from nnclone.engine.blas import blas_held
from nnclone.engine.topology import Layer, Link, from_input, from_layer
from nnclone.errors import check_nargout, notice, outputs
from nnclone.functions.distance import Distances
from nnclone.functions.solving import BasicSolution
from nnclone.functions.transfer import TRANSFERS
from nnclone.functions.weighting import DIST, DOTPROD, NETPROD, NORMPROD, WeightFunction
from nnclone.network.network import Network
from nnclone.optimize.record import TrainingRecord
from nnclone.optimize.selection import Selection
from nnclone.parameters import COUNT, NON_NEGATIVE, POSITIVE, number
from nnclone.toolbox.building import given_or
from nnclone.toolbox.designing import designed, fit_with_bias, is_flat, known_examples
from nnclone.toolbox.preparation import check_memory

_HALF_HEIGHT = math.sqrt(math.log(2))  # radbas is 0.5 here
_NEURON_LIMIT = number("1 or more, or inf", lambda v: v >= 1)
_prints = ContextVar("newrb prints its progress", default=True)


@contextmanager
def quiet_designs() -> Iterator[None]:
    """Keep `newrb` from printing, in this thread only."""
    token = _prints.set(False)
    try:
        yield
    finally:
        _prints.reset(token)


class _Design:
    """The checked arguments of a radial constructor."""

    def __init__(self, P: Data, T: Data, spread: Any) -> None:
        self.x, self.t = (series.matrix() for series in known_examples(P, T))
        self.samples, self._flat_targets = self.x.shape[1], is_flat(T)
        self.bias = _HALF_HEIGHT / POSITIVE.checked("spread", spread)

    @np.errstate(over="ignore")
    def bumps(self) -> Array:
        """Return the output of a neuron on each sample, at each sample. It is symmetric."""
        bumps = np.empty((self.samples, self.samples))
        for block, squares in Distances(self.x.T).squared_blocks(self.x):
            net_inputs = np.sqrt(squares, squares)
            net_inputs *= self.bias
            TRANSFERS["radbas"].forward(net_inputs.T, bumps[block])
        return bumps

    def network(
        self,
        name: str,
        centres: Array,
        second_weights: list[Array],
        weighting: WeightFunction = DOTPROD,
        transfer: str = "purelin",
    ) -> Network:
        """`second_weights` are the second layer's bias, if it has one, and its matrix."""
        distance = Link(from_input(1), function=DIST)
        mixing = Link(from_layer(1), function=weighting)
        layers = [
            Layer(len(centres), TRANSFERS["radbas"], (distance,), net_input=NETPROD),
            Layer(len(self.t), TRANSFERS[transfer], (mixing,), has_bias=len(second_weights) > 1),
        ]
        weights: list[list[Any]] = [[self.bias, centres], second_weights]
        state = designed(name, [len(self.x)], layers, [self.t], weights)
        state.flat_targets = self._flat_targets
        return Network(state)

    def solved_network(self, name: str, centres: Array, fit: BasicSolution) -> Network:
        if fit.is_rank_deficient:
            notice(
                f"{fit.warning()} Some neurons add nothing to the others, so their weights are 0. "
                "Either some samples are repeated, or the spread is so large that the neurons "
                "give almost the same outputs."
            )
        return self.network(name, centres, [fit.x[-1], fit.x[:-1].T])


@overload
def newrb(
    P: Data,
    T: Data,
    goal: float = 0.0,
    spread: float = 1.0,
    MN: Any = None,
    DF: Any = 50,
    *,
    nargout: Literal[1] = 1,
) -> Network: ...
@overload
def newrb(
    P: Data,
    T: Data,
    goal: float = 0.0,
    spread: float = 1.0,
    MN: Any = None,
    DF: Any = 50,
    *,
    nargout: int,
) -> Any: ...
def newrb(
    P: Data,
    T: Data,
    goal: float = 0.0,
    spread: float = 1.0,
    MN: Any = None,
    DF: Any = 50,
    *,
    nargout: int = 1,
) -> Any:
    """Design a radial basis network, adding one neuron at a time until it fits well enough.

    Parameters
    ----------
    P, T : array_like, shapes (R, Q) and (U, Q)
        They are not scaled, so give the rows of P similar ranges.
    goal : float
        It stops at the first mean squared error below this, from 2 neurons on.
    spread : float
        The distance from its centre at which a neuron gives 0.5.
    MN : int, default Q
        The most neurons.
    DF : int
        The error is printed at 0 neurons, and at each multiple of this. 0 prints nothing.
    nargout : int
        2 adds a record, in which ``tr.perf[k]`` is the error with ``tr.epoch[k]`` = k neurons.

    Returns
    -------
    Network

    Examples
    --------
    >>> net = newrb([1, 2, 3, 4], [2.0, 4.1, 5.9, 8.0], 0.1)
    NEWRB, neurons = 0, MSE = 4.905
    >>> net.layers[1].size
    2
    """
    check_nargout("newrb", nargout, 2)
    design = _Design(P, T, given_or(spread, 1.0))
    goal = NON_NEGATIVE.checked("goal", given_or(goal, 0.0))
    samples = design.samples
    interval = COUNT.checked("DF", given_or(DF, 50)) if _prints.get() else 0
    most = int(min(_NEURON_LIMIT.checked("MN", given_or(MN, samples)), samples))
    check_memory(
        8 * (samples**2 + 5 * most * samples + 2 * most**2),
        f"newrb compares each of {samples} samples with every other, for up to {most} neurons",
        "Use fewer samples or a lower MN, or use newgrnn",
    )
    bumps = design.bumps()
    import_module("scipy.linalg")  # now, so that its BLAS is held too
    with blas_held():  # NumPy's and SciPy's threads would take turns, and slow each other
        chosen, errors = _grow(bumps, design.t, goal, most, interval, nargout == 2)
        fit = fit_with_bias(bumps[chosen], design.t)
    net = design.solved_network("Radial Basis Network", design.x.T[chosen], fit)
    record = TrainingRecord(epoch=np.arange(len(errors)), perf=np.array(errors))
    return outputs("newrb", (net, record), nargout)


def _grow(
    bumps: Array, t: Array, goal: float, most: int, interval: float, is_recorded: bool
) -> tuple[list[int], list[float]]:
    """Return the samples that become centres, and the error with 0, 1, 2... of them."""
    selection, errors = Selection(bumps, t, most), [float(t.var(axis=1).mean())]
    if interval:
        print(f"NEWRB, neurons = 0, MSE = {errors[0]:g}")
    for neurons in range(1, most + 1):
        selection.choose()
        error = selection.least_error()
        is_printed = interval and neurons > 1 and neurons % interval == 0
        # The final solve may leave neurons out. So an error that matters comes from such a solve.
        if (is_recorded or is_printed or error < goal) and not selection.has_full_rank():
            error = _solved_error(bumps[selection.chosen], t)
        errors.append(error)
        if is_printed:
            print(f"NEWRB, neurons = {neurons}, MSE = {error:g}")
        if neurons > 1 and error < goal:
            break
    return selection.chosen, errors


def _solved_error(a: Array, t: Array) -> float:
    weights = fit_with_bias(a, t).x
    return float(np.mean((t.T - a.T @ weights[:-1] - weights[-1]) ** 2))


def newrbe(P: Data, T: Data, spread: float = 1.0) -> Network:
    """Design a radial basis network with a neuron on every sample, so that it meets every target.

    Parameters
    ----------
    P, T : array_like, shapes (R, Q) and (U, Q)
    spread : float
        The distance from its centre at which a neuron gives 0.5.

    Returns
    -------
    Network

    Examples
    --------
    >>> newrbe([1, 2, 3], [2.0, 4.1, 5.9])([1, 2, 3]).round(6).tolist()
    [2.0, 4.1, 5.9]
    """
    design = _Design(P, T, given_or(spread, 1.0))
    check_memory(
        8 * 4.2 * design.samples**2,
        f"newrbe solves for a neuron on each of {design.samples} samples",
        "Use fewer samples, or newgrnn, or newrb with a low MN",
    )
    fit = fit_with_bias(design.bumps(), design.t)
    return design.solved_network("Radial Basis Network, Exact", design.x.T, fit)


def newgrnn(P: Data, T: Data, spread: float = 1.0) -> Network:
    """Design a generalised regression network, which answers with a mean of the nearby targets.

    Parameters
    ----------
    P, T : array_like, shapes (R, Q) and (U, Q)
    spread : float
        A sample at this distance counts half. A larger spread gives a smoother answer.

    Returns
    -------
    Network

    Examples
    --------
    >>> newgrnn([0, 1], [10, 40])([0, 0.5]).round(6).tolist()
    [20.0, 25.0]
    """
    design = _Design(P, T, given_or(spread, 1.0))
    name = "Generalized Regression Neural Network"
    return design.network(name, design.x.T, [design.t], weighting=NORMPROD)


def newpnn(P: Data, T: Data, spread: float = 0.1) -> Network:
    """Design a probabilistic network, which answers with the class that has most samples nearby.

    Parameters
    ----------
    P : array_like, shape (R, Q)
    T : array_like, shape (classes, Q)
        A 1 in the row of each sample's class, as `ind2vec` gives it.
    spread : float
        A sample at this distance counts half. With a very small spread the nearest one decides.

    Returns
    -------
    Network

    Examples
    --------
    >>> net = newpnn([1, 2, 6, 7], ind2vec([1, 1, 2, 2]), 1)
    >>> net([2.5, 5]).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
    design = _Design(P, T, given_or(spread, 0.1))
    if len(design.t) == 1:
        notice(
            "T has one row, which means one class, so every output will be 1, as in MATLAB. "
            "Turn class labels 1, 2, 3... into targets with ind2vec(T)."
        )
    return design.network("Probabilistic Neural Network", design.x.T, [design.t], transfer="compet")
