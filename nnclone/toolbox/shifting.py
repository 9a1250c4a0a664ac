"""`preparets`: from whole series to the inputs, delay states and targets of one network."""

from typing import Any

import numpy as np

from nnclone.arrays import Data, is_empty
from nnclone.cell import Cell
from nnclone.errors import counted, notice, outputs
from nnclone.network.feedback import layers_in_mode, output_port
from nnclone.network.network import Network, state_of
from nnclone.network.ports import Port
from nnclone.network.state import State
from nnclone.sequences import Series, as_series, cell_series, is_sequence


def preparets(
    net: Network,
    Xnf: Data = None,
    Tnf: Data = None,
    Tf: Data = None,
    EW: Data = None,
    *,
    nargout: int = 4,
) -> Any:
    """Cut time series into what `train` and `sim` take. The first steps fill the delays.

    Call ``preparets(net, X, T)`` for a network without feedback, ``preparets(net, X, [], T)`` for
    `narxnet` and ``preparets(net, [], [], T)`` for `narnet`, whether the loop is open or closed.

    Parameters
    ----------
    net : Network
    Xnf, Tnf, Tf : cells with a row per signal and a column per time step
        The inputs that are not feedback, the targets that are not fed back, and those that are.
    EW : cell, optional
        Error weights.
    nargout : int
        5 adds EWs, and 6 the shift.

    Returns
    -------
    Xs, Xi, Ai, Ts : Cell
        The inputs, the input states, the layer states and the targets.
    EWs : Cell
        The error weights of Ts.
    shift : int
        The number of steps that were cut from the start, which is the longest delay.

    Examples
    --------
    >>> X, T = con2seq([1, 2, 3, 4, 5]), con2seq([10, 20, 30, 40, 50])
    >>> [Xs, Xi, Ai, Ts] = preparets(narxnet([1, 2], [1, 2]), X, [], T)
    >>> cell2mat(Xi).tolist(), cell2mat(Ts).tolist()
    ([[1.0, 2.0], [10.0, 20.0]], [[30.0, 40.0, 50.0]])
    """
    state = state_of(net)
    inputs, targets = _whole_series(state, Xnf, Tnf, Tf)
    di, dl, steps = state.topology.input_delay, state.topology.layer_delay, inputs.steps
    shift = max(di, dl)
    if steps < shift:
        advice = "Use a longer series or shorter delays"
        if steps == 1:
            advice = "If the time steps are the rows of a matrix x, pass con2seq(x.T)"
        raise ValueError(
            f"The series has {counted(steps, 'time step')}, but the network needs {shift} to fill "
            f"its delays. {advice}."
        )
    xs, xi = inputs.window(shift, steps), inputs.window(shift - di, shift)
    ts = _as_the_outputs_give(state, targets, shift, steps)
    ai = _layer_states(state, _as_the_outputs_give(state, targets, shift - dl, shift), ts)
    ews = _cut_weights(state, EW, shift, steps)
    return outputs("preparets", (xs.cell(), xi.cell(), ai.cell(), ts.cell(), ews, shift), nargout)


def _whole_series(state: State, xnf: Data, tnf: Data, tf: Data) -> tuple[Series, Series]:
    """Return a signal for each input, and one for each output unless there are no targets."""
    plain, fed_back = layers_in_mode(state, "none"), layers_in_mode(state, "open", "closed")
    fed = {output_port(state, layer).role.feedback_input: layer for layer in fed_back}
    free = [number for number in range(1, len(state.inputs) + 1) if number not in fed]
    ports = {
        "Xnf": [state.inputs[number - 1] for number in free],
        "Tnf": [output_port(state, layer) for layer in plain],
        "Tf": [output_port(state, layer) for layer in fed_back],
    }
    given = _read({"Xnf": xnf, "Tnf": tnf, "Tf": tf}, ports)
    signals = {name: given[name].signals if name in given else [] for name in ports}
    by_layer = dict(zip(fed_back + plain, signals["Tf"] + signals["Tnf"], strict=False))
    by_input = dict(zip(free, signals["Xnf"], strict=True))
    by_input |= {number: by_layer[layer] for number, layer in fed.items() if number}
    first = next(iter(given.values()))
    return (
        first._replace(signals=[by_input[number] for number in sorted(by_input)]),
        first._replace(signals=[by_layer[layer] for layer in sorted(by_layer)]),
    )


def _read(arguments: dict[str, Data], ports: dict[str, list[Port]]) -> dict[str, Series]:
    """Return those of the three series that were given, once they fit the ports and each other."""
    present = {name for name, data in arguments.items() if not is_empty(data)}
    needed = {name for name in ports if ports[name]}
    # Only to simulate, a network without feedback needs no targets.
    if not present or (present != needed and (present, needed) != ({"Xnf"}, {"Xnf", "Tnf"})):
        form = [name[0] if ports[name] else "[]" for name in ports][: 3 if ports["Tf"] else 2]
        raise ValueError(
            f"This network needs preparets(net, {', '.join(form)}). The three arguments after net "
            "are the inputs, the targets that are not fed back, and the targets that are fed back."
        )
    given = {}
    for name in filter(present.__contains__, arguments):
        if not is_sequence(arguments[name]):
            raise TypeError(
                f"preparets takes cells, but {name} is a matrix, which would be one time step. "
                "Pass con2seq(x) if its columns are time steps, or con2seq(x.T) if its rows are."
            )
        given[name] = as_series(arguments[name], name, [port.size for port in ports[name]])
    if len({(series.steps, series.sequences) for series in given.values()}) > 1:
        sizes = (
            f"{name} has {counted(s.steps, 'step')} of {counted(s.sequences, 'sequence')}"
            for name, s in given.items()
        )
        raise ValueError(
            "All series need the same numbers of time steps and of sequences, but "
            f"{', and '.join(sizes)}. Fill unknown values with NaN."
        )
    return given


def _as_the_outputs_give(state: State, targets: Series, start: int, stop: int) -> Series:
    """Return the targets of these steps. After `removedelay`, they are those of later steps."""
    signals = []
    for port, signal in zip(state.outputs, targets.signals, strict=False):
        early = port.role.feedback_delay
        signals += targets._replace(signals=[signal]).window(start + early, stop + early).signals
    return Series(signals, stop - start, targets.sequences)


def _layer_states(state: State, earlier: Series, ts: Series) -> Series:
    """Return zeros, except that a closed loop starts from the scaled `earlier` targets."""
    topology = state.topology
    signals = [np.zeros((layer.size, earlier.columns)) for layer in topology.layers]
    targets = zip(topology.outputs, state.outputs, earlier.signals, ts.signals, strict=False)
    for layer, port, before, after in targets:
        if not port.ready and earlier.steps and ts.steps:
            port = port.fitted(after)  # as train will fit it
            signals[layer - 1] = np.zeros((len(port.processed_ranges), earlier.columns))
        if port.ready and port.role.feedback_mode == "closed":
            signals[layer - 1] = port.apply(before)
            if np.isnan(signals[layer - 1]).any():
                notice(
                    "The closed loop starts from targets that are NaN, so its outputs will be NaN "
                    "too. Start the series where enough consecutive values are known to fill the "
                    "delays."
                )
    return earlier._replace(signals=signals)


def _cut_weights(state: State, ew: Data, shift: int, steps: int) -> Cell:
    if is_empty(ew):
        return Cell([np.ones((1, 1))])
    weights = cell_series(ew if is_sequence(ew) else Cell([ew]), "EW")
    if weights.steps == 1:
        return weights.window(0, 1).cell()
    if weights.steps != steps:
        raise ValueError(
            f"EW has {weights.steps} time steps, but it needs either one, or {steps} as the "
            "targets have."
        )
    early = max((port.role.feedback_delay for port in state.outputs), default=0)
    return weights.window(shift + early, steps + early, 1.0).cell()
