"""Per-sample learning: `adapt`, and its rules `learngd` and `learngdm`."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_matrix, is_empty
from nnclone.engine.objective import Objective
from nnclone.errors import check_nargout, outputs, warn
from nnclone.network.network import Network, check_network
from nnclone.network.options import named_options
from nnclone.network.settings import Setting
from nnclone.toolbox.problem import consecutive_split, make_ready, problem_for, training_data


def _change(downhill: Array, previous: Any, lr: Any, mc: Any) -> Array:
    """Return dw = mc dw_prev + (1 - mc) lr gW, where gW is minus the gradient."""
    change: Array = mc * previous + (1 - mc) * lr * downhill
    return change


def _rates(setting: Setting) -> tuple[float, float]:
    parameters = setting.parameters
    return parameters.lr, parameters.mc if "mc" in parameters.fields() else 0.0


def _call_rule(name: str, arguments: tuple[Any, ...], nargout: int) -> Any:
    if len(arguments) not in (11, 12):
        raise TypeError(f"Call {name}(W, P, Z, N, A, T, E, gW, gA, D, LP, LS); [] where unused.")
    parameters, state = arguments[10], (*arguments, None)[11]
    setting = Setting.default("learn", name).with_parameters(parameters)
    previous = 0.0 if is_empty(state) else as_array(state, "LS")
    change = _change(as_array(arguments[7], "gW"), previous, *_rates(setting))
    return outputs(name, (change, change), nargout)


def learngd(*arguments: Any, nargout: int = 1) -> Any:
    """Gradient descent for `adapt`: dW = lr * gW, where gW is minus the gradient.

    Use it, or its name, as ``learnFcn``. It takes MATLAB's ``W, P, Z, N, A, T, E, gW, gA, D, LP,
    LS`` and reads gW, of shape (S, R), and LP. ``nargout=2`` adds the state LS.

    Examples
    --------
    >>> learngd([], [], [], [], [], [], [], [[2, 4]], [], [], struct(lr=0.5), [])
    array([[1., 2.]])
    """
    return _call_rule("learngd", arguments, nargout)


def learngdm(*arguments: Any, nargout: int = 1) -> Any:
    """Gradient descent with momentum for `adapt`: dW = mc * dW_prev + (1 - mc) * lr * gW.

    The arguments are those of `learngd`; the state LS is the previous change.

    Examples
    --------
    >>> learngdm([], [], [], [], [], [], [], [[2, 4]], [], [], struct(lr=1, mc=0.5), [])
    array([[1., 2.]])
    """
    return _call_rule("learngdm", arguments, nargout)


def con2seq(x: Data) -> list[Array]:
    """Turn a matrix of shape (R, Q) into a list of Q samples of shape (R, 1), for `adapt`.

    Examples
    --------
    >>> con2seq([[1, 2], [3, 4]])[0].tolist()
    [[1.0], [3.0]]
    """
    return list(as_matrix(x, "x").T.copy()[:, :, None])


def _is_sequence(x: Data) -> bool:
    if not isinstance(x, list | tuple) or not x:
        return False
    return isinstance(x[0], np.ndarray) or np.ndim(x[0]) == 2


def _as_batches(data: Data, name: str, rows: int) -> list[Array]:
    """Return a matrix per step. In a list of samples, a 1-D entry is one sample."""
    arrays = [as_array(entry, name) for entry in data]
    return [as_matrix(a if a.ndim == 2 else a.reshape(-1, 1), name, rows or None) for a in arrays]


def adapt(net: Network, x: Data, t: Data, *options: Any, nargout: int = 1) -> Any:
    """Make one pass of gradient descent, by each weight's ``learnFcn`` and ``learnParam``.

    Parameters
    ----------
    net : Network
    x, t : arrays of shapes (R, Q) and (U, Q), or lists of Q arrays
        A matrix gives one update, and a list of samples (see `con2seq`) one update for each.
    nargout : int
        2 adds the outputs y, and 3 the errors t - y, each from before its update.

    Returns
    -------
    Network
        A new one.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> [net, y, e] = adapt(newff(x, t, 4), con2seq(x), con2seq(t), nargout=3)
    >>> len(e), e[0].shape
    (150, (3, 1))
    """
    check_nargout("adapt", nargout, 3)
    net = check_network(net).copy()
    named_options("adapt", options)
    rows = net._input.size, net._output.size
    if stepwise := _is_sequence(x):
        xs, ts = _as_batches(x, "x", rows[0]), _as_batches(t, "t", rows[1])
        if len(xs) != len(ts):
            raise ValueError(
                f"x lists {len(xs)} samples and t {len(ts)}: pass both through con2seq."
            )
        batches = [training_data(*batch, rows) for batch in zip(xs, ts, strict=True)]
    else:
        batches = [training_data(x, t, rows)]
    inputs, targets = (np.hstack(matrices) for matrices in zip(*batches, strict=True))
    make_ready(net, inputs, targets, net._flat_targets if stepwise else np.ndim(t) < 2)
    with np.errstate(all="ignore"):
        ys = _descend(net, inputs, targets, batches, keep_outputs=nargout > 1)
    if nargout == 1:
        return net
    es = [batch[1].reshape(y.shape) - y for batch, y in zip(batches, ys, strict=True)]
    return ((net, ys, es) if stepwise else (net, ys[0], es[0]))[:nargout]


def _descend(
    net: Network, x: Array, t: Array, batches: list[tuple[Array, Array]], keep_outputs: bool
) -> list[Array]:
    """Update the network in place, batch by batch; return the outputs before each update."""
    topology, problem = net._topology, problem_for(net, x, t, None)
    lr, mc, change = np.zeros((3, topology.weight_count))
    for layer, sources in enumerate(topology.rows, start=1):
        for source in sources:
            rates = _rates(net._learning_rule((layer, source)))
            topology.part(lr, layer, source)[...], topology.part(mc, layer, source)[...] = rates
    ys, start, diverged = [], 0, False
    objective = Objective(topology, problem, consecutive_split([x.shape[1], 0, 0]))
    for inputs, _ in batches:
        if keep_outputs:
            ys.append(net(inputs))
        start += inputs.shape[1]
        if not diverged and objective.train_on(np.arange(start - inputs.shape[1], start)):
            change = _change(-objective.value_and_gradient(net._weights)[1], change, lr, mc)
            moved = net._weights + change
            if diverged := not np.isfinite(moved).all():
                warn("adapt diverged, and kept the last finite weights. Lower learnParam.lr.")
            else:
                net._weights = moved
    return ys
