"""Error measures, in all of MATLAB's call forms."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_matrix, as_pair, shape_text
from nnclone.functions.performance import PERFORMANCES, Performance, as_error_weights, measure
from nnclone.network.network import Network, UnsupportedNetwork, check_network
from nnclone.structs import Struct
from nnclone.toolbox.scales import target_ranges


def _as_sample(data: Data, name: str, rows: int) -> Array:
    """Stand a 1-D array upright if it is one sample of a network with several outputs."""
    array = as_array(data, name)
    return array[:, None] if array.shape == (rows,) else array


def _measure(
    performance: Performance, parameters: Any, net: Network | None, t: Data, y: Data, ew: Data
) -> float:
    if net is None and parameters.weight_share():
        raise TypeError(f"Regularisation needs the weights: {performance.name}(net, t, y).")
    rows = 0 if net is None else net._output.size
    pair = as_pair(_as_sample(t, "t", rows), _as_sample(y, "y", rows))
    factors = parameters.row_factors(lambda: target_ranges(net, pair[0]))
    if rows and (factors is not None or not performance.degree):  # the result depends on the rows
        as_matrix(pair[0], "t", rows)
    weights = np.zeros(1) if net is None else net._weights
    return measure(
        performance, parameters, pair, as_error_weights(ew, pair[0].shape), factors, weights
    )


def perform(net: Network, t: Data, y: Data, ew: Data = None) -> float:
    """Measure outputs against targets by the network's ``performFcn`` and ``performParam``.

    Parameters
    ----------
    net : Network
    t, y : array_like, both of shape (U, Q), or (U,) for one sample
        NaN in either is left out.
    ew : array_like, shape (Q,), (U, 1) or (U, Q), optional
        Error weights.

    Examples
    --------
    >>> perform(feedforwardnet(), [1, 2], [1, 4])
    2.0
    """
    parameters = check_network(net).performParam
    return _measure(net._settings["perform"].function, parameters, net, t, y, ew)


def _call(name: str, arguments: list[Any], keywords: dict[str, Any]) -> float:
    performance, ew = PERFORMANCES[name], keywords.pop("ew", None)
    count = next((i for i, value in enumerate(arguments) if isinstance(value, str)), len(arguments))
    given, pairs = arguments[:count], arguments[count:]
    networks = [a for a in given if isinstance(a, Network | UnsupportedNetwork)]
    structs = [a for a in given if isinstance(a, Struct | dict)]
    data = [a for a in given if not isinstance(a, Network | UnsupportedNetwork | Struct | dict)]
    if len(pairs) % 2 or not (1 if performance.degree else 2) <= len(data) <= 3:
        short = f"{name}(e), " if performance.degree else ""
        raise TypeError(f"Call {short}{name}(t, y) or {name}(net, t, y, ew), with numbers.")
    net = check_network(networks[0]) if networks else None
    if not structs and net is not None and name == net.performFcn == "msereg":
        structs = [net.performParam]
    keywords.update(zip(pairs[::2], pairs[1::2], strict=True))
    parameters = performance.parameters(*structs[:1], **keywords)
    if len(data) == 1:
        if parameters.row_factors(lambda: np.zeros((1, 2))) is not None:
            raise TypeError(f"Normalisation needs the targets: {name}(t, y, ...).")
        errors = as_matrix(data[0], "e")
        data = [errors, np.zeros_like(errors)]
    return _measure(performance, parameters, net, *[*data, ew][:3])


def _public(name: str, meaning: str, example: str, result: str) -> Callable[..., float]:
    def function(*arguments: Any, **parameters: Any) -> float:
        return _call(name, list(arguments), parameters)

    short = f"``{name}(e)``, " if PERFORMANCES[name].degree else ""
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"""Return {meaning}.

    Call {short}``{name}(t, y)`` or ``{name}(net, t, y, ew)``. Name-value pairs, keywords or a
    struct give {" and ".join(PERFORMANCES[name].parameters.fields())}.

    Parameters
    ----------
    t, y, e : array_like, shape (U, Q)
        NaN is left out.
    ew : array_like, shape (Q,), (U, 1) or (U, Q), optional
        Error weights.

    Examples
    --------
    >>> round({name}({example}), 4)
    {result}
    """
    return function


mse = _public("mse", "the mean squared error", "[1, -3]", "5.0")
sse = _public("sse", "the sum of squared errors", "[1, -3]", "10.0")
mae = _public("mae", "the mean absolute error", "[1, -3]", "2.0")
sae = _public("sae", "the sum of absolute errors", "[1, -3]", "4.0")
crossentropy = _public(
    "crossentropy",
    "the mean of -t * log(y); one row is two classes",
    "[1, 0], [0.5, 0.5]",
    "0.6931",
)
msereg = _public(
    "msereg",
    "ratio * mse + (1 - ratio) * the mean squared weight; it needs the network",
    "setwb(newff([[0, 1]], [1]), [2, 2]), [1, -3], [0, 0]",
    "4.9",
)


def sumsqr(x: Data) -> float:
    """Return the sum of the squares of all finite values in an array of any shape.

    Examples
    --------
    >>> sumsqr([[1, 2], [3, np.nan]])
    14.0
    """
    values = as_array(x, "x")
    return float(np.square(values[np.isfinite(values)]).sum())


def gsubtract(a: Data, b: Data) -> Array:
    """Return a - b, where one may be a scalar, a row or a column that repeats over the other.

    A row minus a column, which would silently give a square matrix, is refused.

    Examples
    --------
    >>> gsubtract([[3, 5], [4, 4]], [[1], [2]]).tolist()
    [[2.0, 4.0], [2.0, 2.0]]
    """
    left, right = as_array(a, "a"), as_array(b, "b")
    shapes = [matrix.shape for matrix in np.atleast_2d(left, right)]
    if len(shapes[0]) != len(shapes[1]) or not any(
        all(n in (1, m) for n, m in zip(small, large, strict=True))
        for small, large in (shapes, shapes[::-1])
    ):
        raise ValueError(
            f"a is {shape_text(left.shape)} and b is {shape_text(right.shape)}: they need the same "
            "shape, or one must repeat over the other. Transpose one with .T."
        )
    return left - right
