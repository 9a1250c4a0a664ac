"""Transfer functions: what a layer does to its net input n to give its output a."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array, Data, as_array
from nnclone.parameters import Registry, name_of

Range = tuple[float, float]
UNBOUNDED = (-math.inf, math.inf)
_LARGEST = 1e308
# NumPy takes these faster than Python's numbers, which matters on small layers.
_ONE, _TWO, _MINUS_TWO = np.array(1.0), np.array(2.0), np.array(-2.0)


class Scaled(NamedTuple):
    """A transfer function of ``factor * n``. An engine may put that factor into the weights."""

    factor: Array  # a power of 2, so that no digit changes
    forward: Callable[[Array, Array], object]


class Transfer(NamedTuple):
    """A transfer function, in the in-place form that the engine runs."""

    name: str
    forward: Callable[[Array, Array], object]  # (n, a) fills a, which may be n itself
    backward: Callable[[Array, Array, Array, Array], object]  # (n, a, d, spare): d <- (da/dn)' d
    output_range: Range = UNBOUNDED
    active_range: Range = UNBOUNDED  # where the slope is of use: initial weights aim at it
    needs_net_input: bool = False  # backward reads n, so a may not overwrite it
    elementwise: bool = True
    is_identity: bool = False
    gives_probabilities: bool = False  # so its targets belong in [0, 1]
    is_bump: bool = False  # it falls to 0 away from n = 0
    picks_winner: bool = False  # it marks each column's first maximum
    # Equals `forward` up to rounding. A loop uses it, where each call costs more than its work.
    one_call: np.ufunc | None = None
    is_gaussian: bool = False  # it is exp(-n^2)
    scaled: Scaled | None = None


def _tansig(n: Array, a: Array) -> None:
    """MATLAB's formula 2 / (1 + exp(-2n)) - 1, which reaches exactly 1 sooner than tanh does."""
    _tansig_of_scaled(np.multiply(n, _MINUS_TWO, a), a)


def _tansig_of_scaled(minus_2n: Array, a: Array) -> None:
    np.exp(minus_2n, a)  # an overflow gives inf, and so the right limit
    np.add(a, _ONE, a)
    np.divide(_TWO, a, a)
    np.subtract(a, _ONE, a)


def _tansig_backward(n: Array, a: Array, d: Array, spare: Array) -> None:
    np.square(a, spare)
    d *= np.subtract(_ONE, spare, spare)


def _logsig(n: Array, a: Array) -> None:
    _logsig_of_scaled(np.negative(n, a), a)


def _logsig_of_scaled(minus_n: Array, a: Array) -> None:
    np.exp(minus_n, a)  # an overflow gives inf, and so the right limit
    np.add(a, _ONE, a)
    np.divide(_ONE, a, a)  # twice as fast as np.reciprocal


def _logsig_backward(n: Array, a: Array, d: Array, spare: Array) -> None:
    np.subtract(_ONE, a, spare)
    d *= np.multiply(a, spare, spare)


def _purelin(n: Array, a: Array) -> None:
    if a is not n:
        a[...] = n


def _purelin_backward(n: Array, a: Array, d: Array, spare: Array) -> None:
    """The slope is 1."""


def _softmax(n: Array, a: Array) -> None:
    if len(n) <= 1:  # none are left where all targets are of one class
        return _logsig(n, a)
    np.exp(np.subtract(n, np.maximum.reduce(n), a), a)
    a /= np.add.reduce(a)
    return None


def _softmax_backward(n: Array, a: Array, d: Array, spare: Array) -> None:
    if len(a) == 1:
        return _logsig_backward(n, a, d, spare)
    d -= np.add.reduce(d * a)
    d *= a
    return None


def _clip(low: float, high: float, n: Array, a: Array) -> None:
    np.maximum(n, low, out=a)
    if high < math.inf:
        np.minimum(a, high, out=a)


def _clip_backward(n: Array, a: Array, d: Array, spare: Array) -> None:
    d *= np.equal(n, a, spare)


def _radbas(n: Array, a: Array) -> None:
    np.exp(np.negative(np.multiply(n, n, a), a), a)


def _radbas_backward(n: Array, a: Array, d: Array, spare: Array) -> None:
    np.multiply(n, a, spare)
    d *= np.multiply(spare, -2.0, spare)


def _radbasn(n: Array, a: Array) -> None:
    """Each bump is taken relative to the highest, so that their sum cannot underflow to 0."""
    np.minimum(np.multiply(n, n, a), _LARGEST, out=a)
    np.exp(np.subtract(np.minimum.reduce(a, initial=math.inf), a, a), a)
    a /= np.add.reduce(a)


def _radbasn_backward(n: Array, a: Array, d: Array, spare: Array) -> None:
    d -= np.add.reduce(d * a)
    _radbas_backward(n, a, d, spare)


def _netinv(n: Array, a: Array) -> None:
    np.reciprocal(n, a)


def _netinv_backward(n: Array, a: Array, d: Array, spare: Array) -> None:
    d *= np.negative(np.multiply(a, a, spare), spare)


def _tribas(n: Array, a: Array) -> None:
    np.maximum(np.subtract(1.0, np.abs(n, a), a), 0.0, out=a)


def _tribas_backward(n: Array, a: Array, d: Array, spare: Array) -> None:
    d *= np.sign(-n, spare) * (a > 0)


def _elliotsig(n: Array, a: Array) -> None:
    np.divide(n, 1.0 + np.abs(n), a)


def _elliotsig_backward(n: Array, a: Array, d: Array, spare: Array) -> None:
    np.subtract(1.0, np.abs(a, spare), spare)
    d *= np.multiply(spare, spare, spare)


def _hardlim(n: Array, a: Array) -> None:
    np.heaviside(n, 1.0, a)


def _hardlims(n: Array, a: Array) -> None:
    np.subtract(2.0 * np.heaviside(n, 1.0), 1.0, a)


def _compet(n: Array, a: Array) -> None:
    if not len(n):
        return
    winners = np.equal.outer(np.arange(len(n)), n.argmax(axis=0))
    a[...] = np.where(np.isnan(n).any(axis=0), np.nan, winners)


def _flat_backward(n: Array, a: Array, d: Array, spare: Array) -> None:
    d.fill(0.0)


def _clipping(name: str, low: float, high: float) -> Transfer:
    limits = (low, high)
    return Transfer(name, partial(_clip, *limits), _clip_backward, limits, limits, True)


TRANSFERS = Registry[Transfer]("transfer function")
for _transfer in (
    Transfer(
        "tansig",
        _tansig,
        _tansig_backward,
        (-1, 1),
        (-2, 2),
        one_call=np.tanh,
        scaled=Scaled(_MINUS_TWO, _tansig_of_scaled),
    ),
    Transfer(
        "logsig",
        _logsig,
        _logsig_backward,
        (0, 1),
        (-4, 4),
        scaled=Scaled(np.array(-1.0), _logsig_of_scaled),
    ),
    Transfer("purelin", _purelin, _purelin_backward, is_identity=True),
    Transfer(
        "softmax", _softmax, _softmax_backward, (0, 1), elementwise=False, gives_probabilities=True
    ),
    _clipping("poslin", 0, math.inf),
    _clipping("satlin", 0, 1),
    _clipping("satlins", -1, 1),
    Transfer(
        "radbas", _radbas, _radbas_backward, (0, 1), (-2, 2), True, is_bump=True, is_gaussian=True
    ),
    Transfer("radbasn", _radbasn, _radbasn_backward, (0, 1), (-2, 2), True, elementwise=False),
    Transfer("netinv", _netinv, _netinv_backward),
    Transfer("tribas", _tribas, _tribas_backward, (0, 1), (-1, 1), True, is_bump=True),
    Transfer("elliotsig", _elliotsig, _elliotsig_backward, (-1, 1), (-2, 2)),
    Transfer("hardlim", _hardlim, _flat_backward, (0, 1), (-1, 1)),
    Transfer("hardlims", _hardlims, _flat_backward, (-1, 1), (-1, 1)),
    Transfer("compet", _compet, _flat_backward, (0, 1), elementwise=False, picks_winner=True),
):
    TRANSFERS.add(_transfer.name, _transfer)
BUILT_IN_TRANSFERS = frozenset(TRANSFERS.entries)


def _users_forward(function: Callable[[Array], Array], n: Array, a: Array) -> None:
    a[...] = function(n)


def _users_backward(
    slope: Callable[[Array, Array], Array], n: Array, a: Array, d: Array, spare: Array
) -> None:
    d *= slope(n, a)


def register_transfer(
    function: Callable[[Array], Array],
    slope: Callable[[Array, Array], Array],
    *,
    name: str | None = None,
    output_range: Range = UNBOUNDED,
    active_range: Range = UNBOUNDED,
) -> None:
    """Add your own element-wise transfer function.

    Parameters
    ----------
    function : callable
        ``a = function(n)``, on arrays of any shape.
    slope : callable
        ``slope(n, a)`` is da/dn, in the same shape.
    name : str, optional
        The function's own name by default.
    output_range, active_range : (low, high)
        The range of a, and the range of n that Nguyen-Widrow weights should cover.

    Examples
    --------
    >>> register_transfer(np.sin, lambda n, a: np.cos(n), output_range=(-1, 1))
    >>> newff([[0, 1]], [3, 1], ['sin', 'purelin']).layers[1].transferFcn
    'sin'
    """
    name = name or name_of(function)
    if name.lower() in BUILT_IN_TRANSFERS:
        raise ValueError(
            f"{name!r} is a built-in transfer function. Choose another name with name=."
        )
    forward, backward = partial(_users_forward, function), partial(_users_backward, slope)
    TRANSFERS.add(name, Transfer(name, forward, backward, output_range, active_range, True))


def _public(name: str, formula: str, example: str) -> Callable[[Data], Any]:
    """Make the function that users call on arrays."""

    def function(n: Data) -> Any:
        net_input = as_array(n, "n")
        # Infinite inputs become the largest finite ones, whose outputs are the limits.
        is_bounded = math.isfinite(TRANSFERS[name].output_range[1])
        finite = np.atleast_1d(net_input.clip(-_LARGEST, _LARGEST) if is_bounded else net_input)
        a = np.empty(finite.shape)
        with np.errstate(over="ignore", divide="ignore"):
            TRANSFERS[name].forward(finite, a)
        return a if net_input.ndim else float(a[0])

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"""Return {formula}.

    Parameters
    ----------
    n : array_like, shape (S, Q), (S,) or ()

    Returns
    -------
    ndarray of the same shape, or float

    Examples
    --------
    >>> {name}([-2, 0, 0.5]).round(3).tolist()
    {example}
    """
    return function


tansig = _public("tansig", "2 / (1 + exp(-2n)) - 1, which is tanh(n)", "[-0.964, 0.0, 0.462]")
logsig = _public("logsig", "1 / (1 + exp(-n))", "[0.119, 0.5, 0.622]")
purelin = _public("purelin", "n", "[-2.0, 0.0, 0.5]")
softmax = _public("softmax", "exp(n) / sum(exp(n)) down each column", "[0.049, 0.359, 0.592]")
poslin = _public("poslin", "max(n, 0)", "[0.0, 0.0, 0.5]")
satlin = _public("satlin", "n clipped to [0, 1]", "[0.0, 0.0, 0.5]")
satlins = _public("satlins", "n clipped to [-1, 1]", "[-1.0, 0.0, 0.5]")
radbas = _public("radbas", "exp(-n^2)", "[0.018, 1.0, 0.779]")
radbasn = _public("radbasn", "radbas(n) over its sum down each column", "[0.01, 0.556, 0.433]")
netinv = _public("netinv", "1 / n", "[-0.5, inf, 2.0]")
tribas = _public("tribas", "max(1 - abs(n), 0)", "[0.0, 1.0, 0.5]")
elliotsig = _public("elliotsig", "n / (1 + abs(n))", "[-0.667, 0.0, 0.333]")
hardlim = _public("hardlim", "1 where n >= 0, else 0", "[0.0, 1.0, 1.0]")
hardlims = _public("hardlims", "1 where n >= 0, else -1", "[-1.0, 1.0, 1.0]")
compet = _public("compet", "1 at each column's first maximum, else 0", "[0.0, 0.0, 1.0]")
