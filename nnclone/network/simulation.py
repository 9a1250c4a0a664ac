"""A network's answer to inputs and delay states, in the forms in which users hold them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_matrix, is_empty
from nnclone.cell import Cell
from nnclone.engine.choice import simulate, simulate_samples
from nnclone.engine.problem import Feed
from nnclone.errors import notice
from nnclone.network.state import State
from nnclone.options import named_options
from nnclone.sequences import Series, as_series, cell_series, is_sequence, split_rows

_HARDWARE = ("useParallel", "useGPU", "showResources", "reduction")


def run_options(
    function: str, pairs: Sequence[Any], known: Sequence[str], **keywords: Any
) -> dict[str, Any]:
    """Return the options of `sim` or `train`. Those that choose hardware only get a notice."""
    options = named_options(function, pairs, (*known, *_HARDWARE), **keywords)
    for name in filter(options.__contains__, _HARDWARE):
        notice(
            f"The option {name!r} changes nothing, because nnclone always runs on the cores of "
            "this computer's processor."
        )
    return options


def input_series(state: State, x: Data, ai: Data = None) -> Series:
    """Return a network's inputs as a series."""
    if state.inputs:
        return as_series(x, "x", [port.size for port in state.inputs])
    # Without inputs, x only says how long to run: a blank cell, {steps}, Q, or {Q, steps}.
    has_states = is_sequence(ai) and not is_empty(ai)
    sequences = cell_series(ai, "Ai").sequences if has_states else 1
    if isinstance(x, Cell) and all(map(is_empty, x.by_columns())):
        return Series([], x.shape[1], sequences)
    counts = as_array(x, "x").ravel()
    if len(counts) not in (1, 2) or not np.all((counts >= 1) & (counts == np.floor(counts))):
        raise ValueError("The network has no inputs. Pass cell(0, n) as x, to run it for n steps.")
    first, last = int(counts[0]), int(counts[-1])
    if len(counts) == 2:
        return Series([], last, first)
    return Series([], first, sequences) if isinstance(x, Cell) else Series([], 1, first)


def _delay_states(
    data: Data, name: str, sizes: list[int], steps: int, sequences: int | None
) -> Series:
    """Return a user's states, which must have these sizes. Missing states are zeros."""
    if is_empty(data):
        sequences = sequences or 1
        return Series([np.zeros((size, steps * sequences)) for size in sizes], steps, sequences)
    if not steps:
        raise ValueError(f"{name} must be empty, because the network has no such delays.")
    if is_sequence(data):
        given = cell_series(data, name, len(sizes))
        if given.sizes == [sum(sizes)]:
            given = given._replace(signals=split_rows(given.signals[0], sizes))
    else:
        given = as_series(data, name, sizes)
        if given.columns % steps == 0:
            given = given._replace(steps=steps, sequences=given.columns // steps)
    if len(given.signals) == len(sizes):
        # States that were made before a layer had its size have no rows for it.
        pairs = zip(given.signals, sizes, strict=True)
        signals = [s if len(s) else np.zeros((size, given.columns)) for s, size in pairs]
        given = given._replace(signals=signals)
    wanted = Series([np.empty((size, 0)) for size in sizes], steps, sequences or given.sequences)
    if (given.sizes, given.steps, given.sequences) != (sizes, steps, wanted.sequences):
        raise ValueError(
            f"{name} must be {wanted.description()}, but it is {given.description()}. preparets "
            "gives the states that fit this network, and closeloop(net, Xf, Af) those of a closed "
            "loop."
        )
    if any(np.isinf(signal).any() for signal in given.signals):
        raise ValueError(f"{name} must be finite, but holds infinity.")
    return given


def input_states(state: State, xi: Data, sequences: int | None = None) -> Series:
    """Return Xi as a series in the user's units."""
    sizes = [port.size for port in state.inputs]
    return _delay_states(xi, "Xi", sizes, state.topology.input_delay, sequences)


def layer_states(state: State, ai: Data, sequences: int | None = None) -> Series:
    """Return Ai as a series with a signal for each layer."""
    sizes = [layer.size for layer in state.topology.layers]
    return _delay_states(ai, "Ai", sizes, state.topology.layer_delay, sequences)


def feed_for(state: State, x: Series, xi: Data = None, ai: Data = None) -> Feed:
    """Return what drives the network. Missing states are zeros."""
    inputs = x.matrix()
    if state.topology.input_delay or not is_empty(xi):
        inputs = np.hstack([input_states(state, xi, x.sequences).matrix(), inputs])
    layers = None if is_empty(ai) else layer_states(state, ai, x.sequences).signals
    return Feed(inputs, state.input.apply, x.steps, x.sequences, layers)


def notice_matrix_as_series(state: State, x: Data, feed: Feed) -> None:
    """Say so if a network with delays gets what is probably a series, but as a matrix."""
    has_delays = state.topology.input_delay or state.topology.layer_delay
    if has_delays and state.inputs and feed.sequences > 1 and not is_sequence(x):
        notice(
            f"The network has delays, but x is a matrix. As in MATLAB, its {feed.sequences} "
            "columns are separate samples of one time step, so nothing is remembered from one to "
            "the next. If they are time steps, pass con2seq(x)."
        )


def static_outputs(state: State, x: Data) -> Array:
    """Return the outputs for a matrix, of a network that has inputs and no delays."""
    array, port = as_array(x, "x"), state.input
    matrix = as_matrix(array, "x", port.size)
    y = simulate_samples(state.topology, state.weights, matrix, port.apply, state.output.reverse)
    return _in_rank(state, y, array.ndim)


def _in_rank(state: State, y: Array, input_rank: int) -> Array:
    is_flat_sample = input_rank == 0 or (input_rank == 1 and state.input.size > 1)
    return y.ravel() if is_flat_sample or (state.flat_targets and len(y) == 1) else y


def run(state: State, x: Data, feed: Feed) -> tuple[Any, Any, Any]:
    """Return the outputs and the final input and layer states, as cells if `x` is one."""
    topology, sequences = state.topology, feed.sequences
    y, last_layers = simulate(topology, state.weights, feed, state.output.reverse)
    last_inputs = feed.x[:, feed.steps * sequences :].copy()
    if last_layers is None:
        last_layers = [np.empty((layer.size, 0)) for layer in topology.layers]
    results = (
        Series(split_rows(y, [port.size for port in state.outputs]), feed.steps, sequences),
        Series(
            split_rows(last_inputs, [port.size for port in state.inputs]),
            topology.input_delay,
            sequences,
        ),
        Series(last_layers, topology.layer_delay, sequences),
    )
    if is_sequence(x) or (not state.inputs and np.size(x) > 1):
        return results[0].cell(), results[1].cell(), results[2].cell()
    return _in_rank(state, y, np.ndim(x) if state.inputs else 2), last_inputs, results[2].matrix()
