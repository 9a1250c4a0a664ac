"""The functions that make perceptrons and linear layers."""

from typing import Any

import numpy as np

from nnclone.arrays import Data, as_count, is_empty
from nnclone.engine.topology import BIAS, Layer, Link, from_input
from nnclone.functions.transfer import TRANSFERS
from nnclone.network.network import Network
from nnclone.network.parts import LayerTraits
from nnclone.network.state import State
from nnclone.network.views.links import as_delays
from nnclone.network.wiring import resize_layer
from nnclone.parameters import FunctionOrName
from nnclone.sequences import as_series, is_sequence
from nnclone.toolbox.building import given_or
from nnclone.toolbox.taught import configured, learning, taught_network

_PLOTS = ("plotperform", "plottrainstate")
_PLACES = ((1, BIAS), (1, from_input(1)))
_BELOW_THE_LIMIT = 0.9999


def _perceptron(transfer: Any, rule: Any) -> State:
    layer = Layer(0, TRANSFERS[given_or(transfer, "hardlim")], (Link(from_input(1)),))
    weights = {place: learning("initzero", given_or(rule, "learnp")) for place in _PLACES}
    layers, plots = [(layer, LayerTraits("Hard Limit"))], (*_PLOTS, "plotconfusion")
    return taught_network("Perceptron", layers, weights, "trainc", plots, "mae")


def _linear_layer(delays: Data, lr: Any) -> State:
    link = Link(from_input(1), as_delays(given_or(delays, 0), "The input delays"))
    weights = {place: learning("initzero", "learnwh", lr=given_or(lr, 0.01)) for place in _PLACES}
    layers = [(Layer(0, TRANSFERS["purelin"], (link,)), LayerTraits("Linear"))]
    return taught_network("Linear Neural Network", layers, weights, "trainb", _PLOTS)


def _sized(state: State, P: Data, T: Data) -> Network:
    """The second argument of the legacy forms is the number of neurons, or the targets."""
    if is_empty(T):
        raise ValueError("The second argument must be the number of neurons, or the targets.")
    if is_sequence(T) or np.size(T) > 1:
        return configured(state, P, T)
    resize_layer(state, 1, as_count(T, "S, the number of neurons,", least=1))
    return configured(state, P)


def perceptron(
    hardlimitTF: FunctionOrName = "hardlim", perceptronLF: FunctionOrName = "learnp"
) -> Network:
    """Make a perceptron. It takes its sizes at the first `train`, and starts from zero weights.

    It can learn two classes only if a line or a plane separates them.

    Parameters
    ----------
    hardlimitTF : {'hardlim', 'hardlims'}
        For targets of 0 and 1, or of -1 and 1.
    perceptronLF : {'learnp', 'learnpn'}

    Examples
    --------
    >>> x, t = [[0, 0, 1, 1], [0, 1, 0, 1]], [0, 1, 1, 1]
    >>> train(perceptron(), x, t)(x)
    array([0., 1., 1., 1.])
    """
    return Network(_perceptron(hardlimitTF, perceptronLF))


def newp(P: Data, T: Data, TF: Any = "hardlim", LF: Any = "learnp") -> Network:
    """Make a `perceptron` that already has its sizes.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        Inputs, or their ranges of shape (R, 2).
    T : array_like, shape (S, Q), or int
        Targets, or the number of neurons S.
    TF, LF : str
        The transfer function and the learning rule.

    Examples
    --------
    >>> newp([[0, 1], [-2, 2]], 1).IW[1,1]
    array([[0., 0.]])
    """
    return _sized(_perceptron(TF, LF), P, T)


def linearlayer(inputDelays: Data = 0, widrowHoffLR: float = 0.01) -> Network:
    """Make a linear layer that learns by the rule of Widrow and Hoff, from zero weights.

    Parameters
    ----------
    inputDelays : int or list of int
        With delays, it is a linear filter for a time series.
    widrowHoffLR : float
        The learning rate. `train` diverges if it is more than twice `maxlinlr`.

    Examples
    --------
    >>> net = train(linearlayer(0, 0.05), [1, 2, 3], [3, 5, 7])
    >>> getwb(net).round(3)
    array([1., 2.])
    """
    return Network(_linear_layer(inputDelays, widrowHoffLR))


def newlin(P: Data, T: Data, ID: Data = 0, LR: float = 0.01) -> Network:
    """Make a `linearlayer` that already has its sizes.

    Parameters
    ----------
    P : array_like, shape (R, Q), or a cell
        Inputs, or their ranges of shape (R, 2).
    T : array_like, shape (S, Q), a cell, or int
        Targets, or the number of neurons S.
    ID : int or list of int
        The input delays.
    LR : float
        The learning rate.

    Examples
    --------
    >>> newlin([[-1, 1]], 1, [0, 1, 2], 0.1).IW[1,1]
    array([[0., 0., 0.]])
    """
    return _sized(_linear_layer(ID, LR), P, T)


def maxlinlr(P: Data, bias: str | None = None) -> float:
    """Return the highest learning rate at which `train` moves a linear layer without overshoot.

    It is 0.9999 over the largest eigenvalue of P P'. Samples with NaN are left out.

    Parameters
    ----------
    P : array_like, shape (R, Q), or a cell
    bias : 'bias', optional
        Give it for a layer with a bias, as `linearlayer` and `newlin` have.

    Examples
    --------
    >>> round(maxlinlr([[1, 2, -4, 7], [0.1, 3, 10, 6]], 'bias'), 4)
    0.0067
    """
    if not (bias is None or (isinstance(bias, str) and bias.lower() == "bias")):
        raise ValueError(f"The second argument of maxlinlr can only be 'bias', got {bias!r}.")
    x = as_series(P, "P").matrix()
    x = x[:, ~np.isnan(x).any(axis=0)]
    if bias:
        x = np.vstack([x, np.ones(x.shape[1])])
    if not np.count_nonzero(x):
        raise ValueError("maxlinlr needs at least one sample that has no NaN and is not all zero.")
    return float(_BELOW_THE_LIMIT / np.linalg.norm(x, 2) ** 2)
