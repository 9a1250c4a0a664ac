"""Error measures, in all of MATLAB's call forms."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_matrix, as_pair
from nnclone.functions.performance import PERFORMANCES, Performance, measure
from nnclone.network.network import Network, UnsupportedNetwork, state_of
from nnclone.network.state import State
from nnclone.options import paired, split_at_first_name
from nnclone.sequences import Series, as_series, cell_series, is_sequence
from nnclone.structs import Struct
from nnclone.toolbox.examples import check_same_columns, error_weights
from nnclone.toolbox.scales import target_ranges

_NETWORKS, _STRUCTS = (Network, UnsupportedNetwork), (Struct, dict)


def _as_sample(data: Data, name: str, rows: int) -> Array:
    """Stand a 1-D array upright if it is one sample of a network with several outputs."""
    array = as_array(data, name)
    return array[:, None] if array.shape == (rows,) else array


def _targets_and_outputs(
    t: Data, y: Data, state: State | None
) -> tuple[Series, tuple[Array, Array]]:
    """Return the targets as a series, and both as matrices of one shape."""
    if is_sequence(t) or is_sequence(y):
        targets, results = as_series(t, "t"), as_series(y, "y")
        check_same_columns(targets, results, ("t", "y"))
        return targets, as_pair(targets.matrix(), results.matrix())
    rows = 0 if state is None else state.output.size
    pair = as_pair(_as_sample(t, "t", rows), _as_sample(y, "y", rows))
    return Series([pair[0]], 1, pair[0].shape[1]), pair


def _measure(
    performance: Performance,
    parameters: Any,
    state: State | None,
    targets: Series,
    pair: tuple[Array, Array],
    ew: Data,
) -> float:
    if state is None and parameters.weight_share():
        raise TypeError(
            f"Regularisation needs the weights. Pass the network too: {performance.name}(net, t, "
            "y)."
        )
    rows = 0 if state is None else state.output.size
    factors = parameters.row_factors(lambda: target_ranges(state, pair[0]))
    if rows and (factors is not None or not performance.degree):  # the result depends on the rows
        as_matrix(pair[0], "t", rows)
    weights = None
    if state is not None and parameters.weight_share():
        weights = state.weights[state.topology.learning_positions]
    return measure(performance, parameters, pair, error_weights(ew, targets), factors, weights)


def perform(net: Network, t: Data, y: Data, ew: Data = None) -> float:
    """Measure outputs against targets by the network's ``performFcn`` and ``performParam``.

    Parameters
    ----------
    net : Network
    t, y : array_like, both of shape (U, Q), or (U,) for one sample; or cells
        NaN in either is left out.
    ew : array_like, shape (Q,), (U, 1) or (U, Q), optional
        Error weights.

    Examples
    --------
    >>> perform(feedforwardnet(), [1, 2], [1, 4])
    2.0
    """
    state = state_of(net)
    setting = state.settings["perform"]
    return _measure(setting.function, setting.values, state, *_targets_and_outputs(t, y, state), ew)


def _call(
    name: str, places: tuple[Any, ...], more: tuple[Any, ...], named: dict[str, Any]
) -> float:
    """Measure by any call form. `places` are the arguments net, t, y and ew, as they were filled.

    MATLAB lets the network be left out, so the arguments are told apart by their types.
    """
    performance, ew = PERFORMANCES[name], None
    if places[2] is None:  # so ew was given by its name
        places, ew = places[:2], places[3]
    given, pairs = split_at_first_name([a for a in places + more if a is not None])
    networks = [a for a in given if isinstance(a, _NETWORKS)]
    structs = [a for a in given if isinstance(a, _STRUCTS)]
    data = [a for a in given if not isinstance(a, _NETWORKS + _STRUCTS)]
    if not (1 if performance.degree else 2) <= len(data) <= 3:
        short = f"{name}(e), " if performance.degree else ""
        raise TypeError(f"Call {short}{name}(t, y) or {name}(net, t, y, ew), with numbers.")
    state = state_of(networks[0]) if networks else None
    if state and not structs and state.settings["perform"].entry == performance:
        # A function that always weighs the weights takes that share from its own network.
        structs = [state.settings["perform"].values] * bool(performance.parameters().weight_share())
    chosen = {name: value for name, value in named.items() if value is not None}
    parameters = performance.parameters(
        *structs[:1], **(chosen | paired(name, pairs) if pairs else chosen)
    )
    if len(data) == 1:
        if parameters.row_factors(lambda: np.zeros((1, 2))) is not None:
            raise TypeError(
                f"Normalisation needs the targets. Pass them and the outputs: {name}(t, y, ...)."
            )
        errors = as_series(data[0], "e")
        pair = errors.matrix(), np.zeros((sum(errors.sizes), errors.columns))
        return _measure(performance, parameters, state, errors, pair, ew)
    t, y, ew = [*data, ew][:3]
    return _measure(performance, parameters, state, *_targets_and_outputs(t, y, state), ew)


def mse(
    net: Any = None,
    t: Data = None,
    y: Data = None,
    ew: Data = None,
    *more: Any,
    regularization: float | None = None,
    normalization: str | None = None,
) -> float:
    """Return the mean squared error.

    Call ``mse(e)``, ``mse(t, y)`` or ``mse(net, t, y, ew)``: the network may be left out.

    Parameters
    ----------
    net : Network, optional
    t, y, e : array_like, shape (U, Q), or cells
        NaN is left out.
    ew : array_like, shape (Q,), (U, 1) or (U, Q), or a cell; optional
        Error weights.
    *more
        The next two parameters, as name-value pairs or in a struct.
    regularization : float, default 0
        The share of the mean squared weight in the result.
    normalization : {'none', 'standard', 'percent'}
        Multiplies the errors by 2, or by 1, over the range of the targets.

    Examples
    --------
    >>> mse([1, -3])
    5.0
    """
    named = {"regularization": regularization, "normalization": normalization}
    return _call("mse", (net, t, y, ew), more, named)


def sse(
    net: Any = None,
    t: Data = None,
    y: Data = None,
    ew: Data = None,
    *more: Any,
    regularization: float | None = None,
    normalization: str | None = None,
) -> float:
    """Return the sum of squared errors.

    The call forms and the arguments are those of `mse`, with errors of shape (U, Q).

    Examples
    --------
    >>> sse([1, -3])
    10.0
    """
    named = {"regularization": regularization, "normalization": normalization}
    return _call("sse", (net, t, y, ew), more, named)


def mae(
    net: Any = None,
    t: Data = None,
    y: Data = None,
    ew: Data = None,
    *more: Any,
    regularization: float | None = None,
    normalization: str | None = None,
) -> float:
    """Return the mean absolute error.

    The call forms and the arguments are those of `mse`, with errors of shape (U, Q).

    Examples
    --------
    >>> mae([1, -3])
    2.0
    """
    named = {"regularization": regularization, "normalization": normalization}
    return _call("mae", (net, t, y, ew), more, named)


def sae(
    net: Any = None,
    t: Data = None,
    y: Data = None,
    ew: Data = None,
    *more: Any,
    regularization: float | None = None,
    normalization: str | None = None,
) -> float:
    """Return the sum of absolute errors.

    The call forms and the arguments are those of `mse`, with errors of shape (U, Q).

    Examples
    --------
    >>> sae([1, -3])
    4.0
    """
    named = {"regularization": regularization, "normalization": normalization}
    return _call("sae", (net, t, y, ew), more, named)


def crossentropy(
    net: Any = None,
    t: Data = None,
    y: Data = None,
    ew: Data = None,
    *more: Any,
    regularization: float | None = None,
    normalization: str | None = None,
) -> float:
    """Return the mean of -t * log(y). One row stands for two classes.

    The arguments are those of `mse`, but it needs both t and y, each of shape (U, Q).

    Examples
    --------
    >>> round(crossentropy([1, 0], [0.5, 0.5]), 4)
    0.6931
    """
    named = {"regularization": regularization, "normalization": normalization}
    return _call("crossentropy", (net, t, y, ew), more, named)


def msereg(
    net: Any = None,
    t: Data = None,
    y: Data = None,
    ew: Data = None,
    *more: Any,
    ratio: float | None = None,
) -> float:
    """Return ratio * mse + (1 - ratio) * the mean squared weight.

    The arguments are those of `mse`, but it needs the network. `ratio` is 0.9 by default.

    Examples
    --------
    >>> round(msereg(setwb(newff([[0, 1]], [1]), [2, 2]), [1, -3], [0, 0]), 4)
    4.9
    """
    named = {"ratio": ratio}
    return _call("msereg", (net, t, y, ew), more, named)


def sumsqr(x: Data) -> float:
    """Return the sum of the squares of all finite values in an array of any shape.

    Examples
    --------
    >>> sumsqr([[1, 2], [3, np.nan]])
    14.0
    """
    values = cell_series(x, "x").matrix() if is_sequence(x) else as_array(x, "x")
    return float(np.square(values[np.isfinite(values)]).sum())
