"""Outputs and final states for any series, in blocks that stay in the cache."""

from collections.abc import Callable, Sequence

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.general.forward import LaidOutFeed, Trace
from nnclone.engine.general.gaussians import gaussian_layers
from nnclone.engine.general.plan import plan_for
from nnclone.engine.general.reach import Reach
from nnclone.engine.general.weights import Weights
from nnclone.engine.problem import Feed
from nnclone.engine.threads import Team, into_parts
from nnclone.engine.topology import Layer, Link, Topology
from nnclone.functions.transfer import TRANSFERS

_BLOCK_NUMBERS = 100_000  # outputs of all layers in one block
_FEWEST_COLUMNS = 8
_NEURON_COST = 15  # the element-wise work on one neuron and column, in multiply-adds

Result = tuple[Array, list[Array] | None]


def simulate(topology: Topology, flat: Array, feed: Feed) -> Result:
    """Return the outputs of the output layers, and the final layer states if any are read."""
    plan = plan_for(topology, feed.steps, all_layers=topology.layer_delay > 0)
    weights, reach = Weights(topology, flat), Reach(topology)

    def run(series: LaidOutFeed) -> Result:
        trace = Trace(plan, weights, series, for_derivatives=False)
        for group in plan.groups:
            node = group.nodes[0]
            if group.delays:
                trace.drive(group)
                trace.outputs.update(trace.stepped(group))
            elif node.number in gaussians:
                taps = series.taps(node.outer[0], trace.outputs)
                trace.outputs[node.source] = gaussians[node.number](taps)
            else:
                trace.drive(group)
                trace.sweep(group, {})
        reach.watch(trace.outputs)
        return trace.network_outputs(), trace.final_states() if topology.layer_delay else None

    with np.errstate(all="ignore"):  # as a decorator, NumPy's line would get the notice
        gaussians = gaussian_layers(topology, weights)
        result = _in_blocks(run, topology, feed)
    reach.report()
    return result


def _in_blocks(run: Callable[[LaidOutFeed], Result], topology: Topology, feed: Feed) -> Result:
    x = feed.process(feed.x)
    neurons = sum(layer.size for layer in topology.layers)
    width = max(_BLOCK_NUMBERS // max(neurons, 1), _FEWEST_COLUMNS)
    if feed.steps * feed.sequences <= width:
        return run(LaidOutFeed(topology, x, feed.layer_states, feed.steps, feed.sequences))

    output_rows = sum(topology.layers[number - 1].size for number in topology.outputs)
    y = np.empty((output_rows, feed.steps, feed.sequences))
    final = [
        np.empty((layer.size, topology.layer_delay, feed.sequences)) for layer in topology.layers
    ]
    first = feed.layer_states if topology.layer_delay else None

    def run_sequences(chosen: slice) -> None:
        count = len(range(feed.sequences)[chosen])
        states = first and [_cut(state, slice(None), chosen, feed.sequences) for state in first]
        block_steps = max(width // count, topology.layer_delay, 1)
        for start in range(0, feed.steps, block_steps):
            steps = min(block_steps, feed.steps - start)
            read = slice(start, start + topology.input_delay + steps)
            series = LaidOutFeed(
                topology, _cut(x, read, chosen, feed.sequences), states, steps, count
            )
            outputs, states = run(series)
            y[:, start : start + steps, chosen] = outputs.reshape(output_rows, steps, count)
        for whole, state in zip(final, states or (), strict=False):
            whole[..., chosen] = state.reshape(*whole.shape[:2], count)

    def run_part(number: int, part: Sequence[slice]) -> None:
        for chosen in part:
            run_sequences(chosen)

    blocks = [slice(start, start + width) for start in range(0, feed.sequences, width)]
    cost = feed.steps * feed.sequences * (topology.weight_count / 4 + _NEURON_COST * neurons)
    with Team() as team:
        team.map(run_part, into_parts(blocks), cost)
    return _joined(y), list(map(_joined, final)) if topology.layer_delay else None


def _cut(matrix: Array, steps: slice, chosen: slice, sequences: int) -> Array:
    by_step = matrix.reshape(len(matrix), matrix.shape[1] // sequences, sequences)
    return _joined(by_step[:, steps, chosen])


def _joined(by_step: Array) -> Array:
    rows, steps, sequences = by_step.shape
    return by_step.reshape(rows, steps * sequences)


def unknown_outputs(topology: Topology, feed: Feed) -> np.typing.NDArray[np.bool_]:
    """Return which outputs are NaN whatever the weights are, because they read unknown data.

    A network of the same wiring, with one linear neuron per layer, carries 0 for what is known and
    NaN for what is not. It cannot diverge, so its NaN are never those of a bad trial step.
    """
    linear = TRANSFERS["purelin"]
    layers = [
        Layer(1, linear, tuple(Link(link.source, link.delays) for link in layer.links), False)
        for layer in topology.layers
    ]
    shadow = Topology([1] * len(topology.input_sizes), layers, topology.outputs)
    inputs = np.split(feed.process(feed.x), np.cumsum(topology.input_sizes, dtype=int))[:-1]
    x = np.array([_marks(rows)[0] for rows in inputs]).reshape(len(inputs), feed.x.shape[1])
    states = feed.layer_states and [_marks(state) for state in feed.layer_states]
    marked = Feed(x, np.asarray, feed.steps, feed.sequences, states)
    outputs, _ = simulate(shadow, np.ones(shadow.weight_count), marked)
    sizes = [topology.layers[number - 1].size for number in topology.outputs]
    return np.isnan(outputs).repeat(sizes, axis=0)


def _marks(values: Array) -> Array:
    return np.where(np.isnan(values).any(axis=0, keepdims=True), np.nan, 0.0)
