"""The exact gradient, by backpropagation through time (Werbos 1990).

The *pull* on a layer is the derivative of the loss by its output. The groups hand it on in reverse
order. Inside a loop the pull on a step depends on all later steps, so the series is walked
backwards in blocks. Within a block, the transposed `Recurrence` gives the whole pull on the state
at once. Where the state is wide or the sequences are many, blocks are instead so short that no
delay fits inside one, and there is nothing to solve.
"""

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.general import backward
from nnclone.engine.general.forward import Signals, Trace, stacked
from nnclone.engine.general.plan import Group, Node
from nnclone.engine.general.recurrence import Recurrence, band_size, block_columns
from nnclone.engine.topology import BIAS, Link, from_layer

_BLOCK_NUMBERS = 60_000  # of a band and its derivatives, to stay in the cache
_NUMBERS_PER_LAYER = 4000  # so many cost as much as the calls of one layer in one block
_ALL = slice(None)


def gradient(trace: Trace, by_outputs: Array) -> Array:
    """Return the gradient by the weights that learn, from that by the network's outputs."""
    plan, width = trace.plan, trace.series.width
    pulls = {source: np.zeros(a.shape) for source, a in trace.outputs.items()}
    row = 0
    for pull in (pulls[from_layer(number)] for number in plan.topology.outputs):
        pull[...] = by_outputs[row : row + len(pull)]
        row += len(pull)

    result = np.zeros(len(plan.topology.learning_positions))
    for group in reversed(plan.groups):
        _through_group(trace, group, pulls)
        for node in group.nodes:
            d = pulls[node.source][:, None]
            _fill_gradient(trace, node, d, result)
            for link in node.outer:
                if link in plan.layer_links[node.number]:
                    _hand_on(trace, node, link, slice(0, width), pulls, width)
    return result


def _block_steps(trace: Trace, group: Group) -> int:
    """Return how many time steps one block of a group holds."""
    if not group.delays:
        return trace.series.steps
    per_step = trace.series.sequences * (band_size(group) + group.neurons * group.state_size)
    if per_step * group.delays[0] > _NUMBERS_PER_LAYER * len(group.nodes):
        return group.delays[0]  # no step of such a block reads another, so nothing is solved
    return max(_BLOCK_NUMBERS // max(per_step, 1), group.delays[-1])


def _through_group(trace: Trace, group: Group, pulls: Signals) -> None:
    """Turn the pulls from outside a group into whole derivatives by its net inputs."""
    sequences, block_steps = trace.series.sequences, _block_steps(trace, group)
    for stop in range(trace.series.steps, 0, -block_steps):
        steps = range(max(stop - block_steps, 0), stop)
        columns = slice(steps.start * sequences, stop * sequences)
        if group.delays and len(steps) > group.delays[0]:
            _add_pull_of_later_steps(trace, group, steps, pulls)
        for node in reversed(group.nodes):
            backward.through_transfer(trace, node, columns, pulls[node.source][:, None, columns])
            for link in node.inner:
                _hand_on(trace, node, link, columns, pulls, columns.start)


def _add_pull_of_later_steps(trace: Trace, group: Group, steps: range, pulls: Signals) -> None:
    """Add to the pull on each step of a block what reaches it from the block's later steps."""
    sequences = trace.series.sequences
    columns, width = block_columns(steps, np.arange(sequences), sequences), len(steps) * sequences
    couplings = backward.Linearisation(trace, group, columns, width).couplings
    recurrence = Recurrence(group, couplings, sequences, len(steps))
    direct = stacked([pulls[source][:, columns] for source in group.state], width)
    x = recurrence.unknowns(direct)
    recurrence.solve_transposed(x)
    whole = x[0, :, recurrence.past :].reshape(width, group.state_size).T
    for source, rows in group.state.items():
        pulls[source][:, columns] = whole[rows]


def _hand_on(
    trace: Trace, node: Node, link: Link, columns: slice, pulls: Signals, end: int
) -> None:
    """Add to the pull on a link's source. What is delayed reaches only columns before `end`."""
    if not end and link.delays[0]:
        return
    taps = backward.by_taps(trace, node, link, columns, pulls[node.source][:, None, columns])
    pull = pulls[link.source]
    for delay, slopes in zip(link.delays, taps[:, :, 0], strict=True):
        shift = delay * trace.series.sequences
        first, stop = columns.start - shift, columns.stop - shift
        start = max(first, 0)  # earlier columns are the initial states, which are fixed
        if delay:
            stop = min(stop, end)  # the recurrence has already handled the block's own columns
        if start < stop:
            pull[:, start:stop] += slopes[:, start - first : stop - first]


def _fill_gradient(trace: Trace, node: Node, d: Array, result: Array) -> None:
    """Write the gradient by a layer's bias and weights, from the derivatives by its net input."""
    learning = trace.plan.learning
    if span := learning.get((node.number, BIAS)):
        np.add.reduce(backward.by_term(trace, node, BIAS, _ALL, d)[:, 0], 1, out=result[span])
    for link in (*node.outer, *node.inner):
        if not (span := learning.get((node.number, link.source))):
            continue
        by_z = backward.by_term(trace, node, link.source, _ALL, d)[:, 0]
        w, p, z = backward.operands(trace, node, link, _ALL)
        matrix = result[span].reshape(w.T.shape)
        for piece in backward.in_pieces(link, w, p.shape[1]):
            slopes = link.function.by_weights(w, p[:, piece], z[:, piece])
            if slopes.shape[1] == 1:  # all neurons have the same slopes, as in a dot product
                matrix += slopes[:, 0] @ by_z[:, piece].T
            else:
                matrix += np.vecdot(slopes, by_z[:, piece])
