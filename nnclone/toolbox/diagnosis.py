"""Notices for runs that give MATLAB's numbers, but cannot give what their user hopes for."""

import math

import numpy as np

from nnclone.arrays import Array, row_ranges
from nnclone.engine.choice import simulate
from nnclone.engine.problem import Feed
from nnclone.errors import notice
from nnclone.network.state import State
from nnclone.optimize.loop import Run
from nnclone.optimize.trainer import Stop
from nnclone.sequences import Series

_ROUNDING = 1e-9
LOWER_RULE_RATES = (
    "Lower learnParam.lr of the weights and biases, or scale the data. For a linear layer, "
    "maxlinlr(x, 'bias') gives a safe rate."
)


def notice_unknown_inputs(state: State, feed: Feed) -> None:
    """Say how many samples are left out because an input is NaN, even after the processing."""
    if not math.isnan(feed.x.sum()):
        return
    suspects = feed.x[:, np.isnan(feed.x).any(axis=0)]
    count = np.count_nonzero(np.isnan(feed.process(suspects)).any(axis=0))
    if not count:
        return
    total, topology = feed.steps * feed.sequences, state.topology
    loss = (
        f"The inputs have NaN in {count} of the {total} samples, so the outputs of these samples "
        "are NaN."
    )
    if topology.input_delay or topology.layer_delay:
        y = simulate(topology, state.weights, feed, state.output.reverse)[0]
        loss = (
            f"NaN in the inputs makes the outputs NaN at {np.isnan(y).any(axis=0).sum()} of the "
            f"{total} time steps, counted over all sequences. Delays carry a NaN forward, and a "
            "loop keeps it to the end of its sequence."
        )
    notice(
        f"{loss} As in MATLAB, training leaves these out. To use them, fill the gaps, or put "
        "'fixunknowns' first in the input's processFcns before you train."
    )


def notice_unreachable_targets(state: State, t: Series) -> None:
    """Say so if an output layer's function cannot give the values that it is asked for."""
    for number, port, targets in zip(state.topology.outputs, state.outputs, t.signals, strict=True):
        transfer = state.topology.layers[number - 1].transfer
        low, high = transfer.output_range
        if math.isinf(low) and math.isinf(high):
            continue
        least, most = _extremes(port.apply(targets))
        if not (least < low - _ROUNDING or most > high + _ROUNDING):
            continue
        subject, remedy = "the targets run", "Scale the targets into that range with mapminmax"
        if port.rescales():
            subject = "the network's own scaling makes the targets run"
            remedy = (
                f"Scale the targets into that range yourself and set net.outputs[{number}]"
                ".processFcns = []"
            )
        notice(
            f"The output layer cannot reach the targets: {transfer.name} gives values from {low:g} "
            f"to {high:g}, but {subject} from {least:.4g} to {most:.4g}. Training goes on as in "
            f"MATLAB, and the error stays large. {remedy}, or use purelin in layer {number}."
        )


def _extremes(matrix: Array) -> Array:
    """Return the lowest and the highest value; NaN where there is none."""
    return row_ranges(np.append(row_ranges(matrix), np.nan)[None]).ravel()


def notice_starting_weights(run: Run, validates: bool) -> None:
    """Say so if training ends with the weights that it started from."""
    p = run.trainer.parameters
    if run.best[0] or not p.epochs or run.stop in (Stop.GOAL, Stop.USER, Stop.TIME, Stop.DIVERGED):
        return
    first, last = run.series("perf")[[0, -1]]
    if last > first:
        cause = f"the training error rose from {first:.4g} to {last:.4g}"
        remedy = "Lower trainParam.lr, scale the targets with mapminmax, or use trainlm."
    elif last < first and validates:
        cause = "no epoch lowered the validation error"
        remedy = (
            "If the network was not trained before, raise trainParam.max_fail, or start again "
            "with net = init(net)."
        )
    else:
        cause = f"no step lowered the training error ({run.stop})"
        remedy = (
            "If the network was not trained before, scale the data with mapminmax, and check that "
            "its transfer functions have a derivative that is not always 0."
        )
    notice(f"train returns the starting weights, as MATLAB does, because {cause}. {remedy}")


def notice_poor_last_weights(run: Run, state: State) -> None:
    """Say so if a trainer that returns the last weights ends worse than it began."""
    first, last = run.series("perf")[[0, -1]]
    if run.stop is Stop.DIVERGED or not last > first * (1 + _ROUNDING):
        return
    rules = (state.traits(*place).learning for place in state.topology.places())
    remedy = "The perceptron rule converges only if a line or a plane separates the classes."
    if any(rule.entry and "lr" in rule.values.fields() for rule in rules):
        remedy = LOWER_RULE_RATES
    notice(
        f"{run.trainer.name} returns the last weights, and the training error rose from "
        f"{first:.4g} to {last:.4g}. {remedy}"
    )
