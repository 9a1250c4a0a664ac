"""`adapt`: learning while the network runs."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, is_empty
from nnclone.cell import Cell
from nnclone.engine.problem import Problem, Subset
from nnclone.errors import check_nargout, notice, outputs, warn
from nnclone.functions.performance import measure
from nnclone.network.network import Network, state_of
from nnclone.network.simulation import notice_matrix_as_series
from nnclone.network.state import State
from nnclone.sequences import Series, is_sequence, split_rows
from nnclone.structs import CaselessStruct, Struct
from nnclone.toolbox.diagnosis import notice_unknown_inputs
from nnclone.toolbox.examples import Examples
from nnclone.toolbox.preparation import make_ready, problem_for
from nnclone.toolbox.teaching import Rules


def adapt(
    net: Network,
    x: Data,
    t: Data = None,
    Xi: Data = None,
    Ai: Data = None,
    ew: Data = None,
    *,
    nargout: int = 1,
) -> Any:
    """Run the network once through the data, and let it learn after each time step.

    Each weight changes by its own ``learnFcn`` and ``learnParam``. In a network with loops, the
    gradient does not reach back to earlier steps; `train` gives the exact one.

    Parameters
    ----------
    net : Network
    x, t : arrays of shapes (R, Q) and (U, Q), cells, or lists of Q arrays
        A matrix gives one update. A cell (see `con2seq`) or a list of samples gives one update for
        each entry. Maps and competitive layers need no t.
    Xi, Ai : cell, optional
        The delay states, as `preparets` gives them. By default they are zeros.
    ew : array_like or cell, optional
        Error weights, as in `train`.
    nargout : int
        2 adds the outputs y, and 3 the errors t - y, each from before its update. 5 adds the final
        delay states Xf and Af, and 6 a record with the `timesteps` and the `perf` of each.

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
    check_nargout("adapt", nargout, 6)
    state = state_of(net).copy()
    rules = Rules.of(state)
    examples = rules.examples("adapt", state, *_listed_samples_as_cells(x, t), Xi, Ai, ew)
    make_ready(state, examples)
    problem = problem_for(state, examples)
    _notice_traps(state, rules, examples, problem)

    everything = Subset(np.arange(examples.x.columns))
    stepper = rules.stepper(state, problem, everything, records=nargout > 1)
    with np.errstate(all="ignore"):
        if not stepper.learn_step_by_step():
            warn("adapt diverged, and kept the last finite weights. Lower learnParam.lr.")
        state.replace_weights(stepper.weights)
        if nargout == 1:
            return Network(state)
        y = state.output.reverse(stepper.recorded_outputs())
        signals = _signals(state, examples, problem, y, stepper.final_states())
        record = _record(state, problem, y) if nargout == 6 else None
    return outputs("adapt", (Network(state), *signals, record), nargout)


def _listed_samples_as_cells(x: Data, t: Data) -> tuple[Data, Data]:
    """In adapt, a list of 1-D arrays holds samples. Their targets may be a list of numbers."""
    if isinstance(x, list | tuple) and x and isinstance(x[0], np.ndarray) and not is_sequence(x):
        x = Cell(x)
    is_listed = isinstance(t, list | tuple) or np.ndim(t) == 1
    if is_sequence(x) and is_listed and not (is_empty(t) or is_sequence(t)):
        t = Cell(t)
    return x, t


def _notice_traps(state: State, rules: Rules, examples: Examples, problem: Problem) -> None:
    if not examples.in_cells:
        notice_matrix_as_series(state, examples.x.matrix(), problem.feed)
    notice_unknown_inputs(state, problem.feed)
    if not rules.settings:
        notice("No weight of this network has a learnFcn, so adapt changes nothing.")
    settings = state.stored.get("adaptParam")
    if isinstance(settings, Struct) and "passes" in settings and np.any(settings.passes != 1):
        notice(
            "adaptParam.passes has no effect, as in MATLAB since 2011: adapt makes one pass. For "
            "more passes, call adapt in a loop."
        )


def _signals(
    state: State, examples: Examples, problem: Problem, y: Array, layer_states: list[Array] | None
) -> list[Any]:
    """Return y, e, Xf and Af: cells if the user gave cells, and otherwise matrices."""
    feed, topology = problem.feed, state.topology
    last_inputs = feed.x[:, feed.steps * feed.sequences :].copy()
    no_states = [np.empty((layer.size, 0)) for layer in topology.layers]
    results = [
        examples.t.like(y),
        examples.t.like(problem.t - y),
        Series(split_rows(last_inputs, examples.x.sizes), topology.input_delay, feed.sequences),
        Series(layer_states or no_states, topology.layer_delay, feed.sequences),
    ]
    if examples.in_cells:
        return [series.cell() for series in results]
    y, e, *states = (series.matrix() for series in results)
    return [y[0], e[0], *states] if examples.flat_targets else [y, e, *states]


def _record(state: State, problem: Problem, y: Array) -> Struct:
    feed, perf = problem.feed, []
    ew = np.broadcast_to(1.0 if problem.ew is None else problem.ew, y.shape)
    parameters, factors = state.settings["perform"].values, problem.row_factors
    for start in range(0, y.shape[1], feed.sequences):
        step = np.s_[:, start : start + feed.sequences]
        pair = problem.t[step], y[step]
        perf.append(
            measure(problem.performance, parameters, pair, ew[step], factors, state.weights)
        )
    return CaselessStruct(timesteps=np.arange(feed.steps), perf=np.array(perf))
