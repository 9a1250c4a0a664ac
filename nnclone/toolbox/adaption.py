"""Per-sample learning: `adapt`, and its rules `learngd` and `learngdm`."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_matrix, is_empty
from nnclone.engine.choice import objective_for
from nnclone.engine.problem import Subset
from nnclone.errors import check_nargout, outputs, warn
from nnclone.network.network import Network, state_of
from nnclone.network.settings import Setting
from nnclone.network.simulation import run_options
from nnclone.network.state import State
from nnclone.toolbox.examples import Examples, read_examples
from nnclone.toolbox.preparation import make_ready, problem_for
from nnclone.toolbox.splitting import consecutive_partition


def _change(downhill: Array, previous: Any, lr: Any, mc: Any) -> Array:
    """Return dw = mc dw_prev + (1 - mc) lr gW, where gW is minus the gradient."""
    change: Array = mc * previous + (1 - mc) * lr * downhill
    return change


def _rates(setting: Setting) -> tuple[float, float]:
    has_momentum = "mc" in setting.function.parameters.fields()
    return setting.values.lr, setting.values.mc if has_momentum else 0.0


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
    state = state_of(net).copy()
    run_options("adapt", [option for option in options if not is_empty(option)], ())
    if state.topology.input_delay or state.topology.layer_delay:
        raise NotImplementedError("adapt has no delay states.")
    if stepwise := _is_sequence(x):
        xs, ts = _as_batches(x, "x", state.input.size), _as_batches(t, "t", state.output.size)
        if len(xs) != len(ts):
            raise ValueError(
                f"x lists {len(xs)} samples and t {len(ts)}: pass both through con2seq."
            )
        batches = [read_examples(state, *batch) for batch in zip(xs, ts, strict=True)]
        whole = read_examples(state, np.hstack(xs), np.hstack(ts))._replace(in_cells=True)
    else:
        batches = [whole := read_examples(state, x, t)]
    make_ready(state, whole)
    with np.errstate(all="ignore"):
        ys = _descend(state, whole, batches, keep_outputs=nargout > 1)
    if nargout == 1:
        return Network(state)
    es = [batch.t.matrix().reshape(y.shape) - y for batch, y in zip(batches, ys, strict=True)]
    return outputs("adapt", (Network(state), *((ys, es) if stepwise else (ys[0], es[0]))), nargout)


def _descend(
    state: State, whole: Examples, batches: list[Examples], keep_outputs: bool
) -> list[Array]:
    """Update the network in place, batch by batch; return the outputs before each update."""
    topology, net = state.topology, Network(state)
    lr, mc, change = np.zeros((3, topology.weight_count))
    for place in topology.places():
        if (learning := state.traits(*place).learning).name:
            topology.part(lr, *place)[...], topology.part(mc, *place)[...] = _rates(learning)
    ys, start, diverged = [], 0, False
    subsets = consecutive_partition([whole.t.columns, 0, 0]).subsets
    objective = objective_for(topology, state.weights, problem_for(state, whole), subsets, False)
    for batch in batches:
        if keep_outputs:
            ys.append(net(batch.x.matrix()))
        start += batch.x.columns
        if not diverged and objective.train_on(Subset(np.arange(start - batch.x.columns, start))):
            change = _change(-objective.value_and_gradient(state.weights)[1], change, lr, mc)
            moved = state.weights + change
            if diverged := not np.isfinite(moved).all():
                warn("adapt diverged, and kept the last finite weights. Lower learnParam.lr.")
            else:
                state.replace_weights(moved)
    return ys
