"""Closing and opening feedback loops, and moving a network's outputs in time."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_count, is_empty
from nnclone.cell import Cell
from nnclone.errors import outputs
from nnclone.network import feedback
from nnclone.network.network import Network, state_of
from nnclone.network.simulation import input_states, layer_states
from nnclone.network.state import State
from nnclone.sequences import Series


def closeloop(net: Network, Xi: Data = None, Ai: Data = None, *, nargout: int | None = None) -> Any:
    """Feed a network its own outputs in place of the measured ones, to forecast several steps.

    Parameters
    ----------
    net : Network
        One without an open loop comes back unchanged.
    Xi, Ai : cells, optional
        Delay states of the open network, such as the final ones that `sim` gives.
    nargout : int
        By default 1, and 3 if states are given.

    Returns
    -------
    netc : Network
        It has no feedback input. The weights of that input are now in ``netc.LW``.
    Xic, Aic : Cell
        The same states, for `netc`. As in MATLAB, those that it never reads are NaN.

    Examples
    --------
    >>> net = narnet([1, 2], 4)
    >>> [Xs, Xi, Ai, Ts] = preparets(net, [], [], con2seq(np.sin(np.arange(60) / 3)))
    >>> net = train(net, Xs, Ts, Xi, Ai)
    >>> [Y, Xf, Af] = sim(net, Xs, Xi, Ai, nargout=3)
    >>> [netc, Xic, Aic] = closeloop(net, Xf, Af)
    >>> netc(cell(0, 5), Xic, Aic).shape
    (1, 5)
    """
    return _switch("closeloop", net, ("open", "closed"), Xi, Ai, nargout)


def openloop(net: Network, Xi: Data = None, Ai: Data = None, *, nargout: int | None = None) -> Any:
    """Undo `closeloop`: each fed-back output gets a new last input, for its measured values.

    The arguments and the results are those of `closeloop`, the other way round.

    Examples
    --------
    >>> openloop(narxnet([1, 2], [1, 2], 10, 'closed')).numInputs
    2
    """
    return _switch("openloop", net, ("closed", "open"), Xi, Ai, nargout)


def noloop(net: Network) -> Network:
    """Return a network whose outputs are no longer marked as feedback. Its weights all stay.

    A feedback input becomes an ordinary input.

    Examples
    --------
    >>> noloop(narnet()).output.feedbackMode
    'none'
    """
    return Network(_with_mode(state_of(net), ("open", "closed"), "none"))


def sp2narx(net: Network) -> Network:
    """Close the loop of a network from `newnarxsp`: this is the older name of `closeloop`.

    Examples
    --------
    >>> sp2narx(newnarxsp([[0, 1]], [[0, 1]], [1, 2], [1, 2], 5)).numInputs
    1
    """
    return Network(_with_mode(state_of(net), ("open",), "closed"))


def removedelay(net: Network, n: int = 1) -> Network:
    """Return a network that gives the same outputs `n` steps earlier, with shorter input delays.

    Its last output then forecasts the step after the data.

    Examples
    --------
    >>> removedelay(timedelaynet([1, 2])).inputWeights[1,1].delays.tolist()
    [0, 1]
    """
    state = state_of(net).copy()
    feedback.shift_input_delays(state, -as_count(n, "n"))
    return Network(state)


def adddelay(net: Network, n: int = 1) -> Network:
    """Return a network that gives the same outputs `n` steps later, with longer input delays.

    Examples
    --------
    >>> adddelay(timedelaynet([1, 2])).inputWeights[1,1].delays.tolist()
    [2, 3]
    """
    state = state_of(net).copy()
    feedback.shift_input_delays(state, as_count(n, "n"))
    return Network(state)


def _with_mode(old: State, modes: tuple[str, ...], new_mode: str) -> State:
    state = old.copy()
    for layer in feedback.layers_in_mode(old, *modes):
        feedback.set_mode(state, layer, new_mode)
    return state


def _switch(
    function: str, net: Network, modes: tuple[str, str], xi: Data, ai: Data, nargout: int | None
) -> Any:
    old = state_of(net)
    new = _with_mode(old, modes[:1], modes[1])
    states = Cell((), (len(new.inputs), 0)), Cell((), (len(new.topology.layers), 0))
    if not (is_empty(xi) and is_empty(ai)):
        states = _handed_over(old, new, xi, ai)
    if nargout is None:
        nargout = 1 if xi is None and ai is None else 3
    return outputs(function, (Network(new), *states), nargout)


def _handed_over(old: State, new: State, xi: Data, ai: Data) -> tuple[Cell, Cell]:
    """Return the delay states of one network as those of its opened or closed twin."""
    old.check_ready()
    inputs = None if is_empty(xi) else input_states(old, xi)
    sequences = inputs.sequences if inputs else None
    layers = layer_states(old, ai, sequences)
    inputs = inputs or input_states(old, None, layers.sequences)
    di, dl = new.topology.input_delay, new.topology.layer_delay
    new_inputs, new_layers = _last(inputs, di), _last(layers, dl)
    closed_inputs = []
    for layer, before, after in zip(old.topology.outputs, old.outputs, new.outputs, strict=True):
        early, number = before.role.feedback_delay, before.role.feedback_input
        if number and not after.role.feedback_input:
            _check_known(early, "adddelay")
            new_layers[layer - 1] = before.apply(_last(inputs, dl, early)[number - 1])
            closed_inputs.append(number)
        elif after.role.feedback_input and not number:
            _check_known(-early, "removedelay")
            new_inputs.append(before.reverse(_last(layers, di, -early)[layer - 1]))
    kept = [signal for n, signal in enumerate(new_inputs, start=1) if n not in closed_inputs]
    return Series(kept, di, inputs.sequences).cell(), Series(
        new_layers, dl, layers.sequences
    ).cell()


def _last(states: Series, steps: int, later: int = 0) -> list[Array]:
    """Return the last steps of each signal, with NaN for those before its start."""
    end = states.steps + later
    return states.window(end - steps, end, np.nan).signals


def _check_known(steps_ahead: int, remedy: str) -> None:
    if steps_ahead > 0:
        raise ValueError(
            "The states cannot be handed over to the new network. The outputs were shifted in "
            f"time, so the states do not hold the newest values. Call {remedy}(net, {steps_ahead}) "
            "and simulate again, or take the states from preparets."
        )
