"""From a network and the user's examples to the problem that an engine solves."""

import os

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.problem import Problem
from nnclone.errors import notice
from nnclone.network.simulation import feed_for
from nnclone.network.state import State
from nnclone.toolbox.configuration import fit_ports
from nnclone.toolbox.examples import Examples
from nnclone.toolbox.scales import error_unit, target_ranges

MEMORY_VARIABLE = "NNCLONE_MAX_MEMORY_GB"
_DEFAULT_MEMORY_GB = 4.0


def make_ready(state: State, examples: Examples) -> None:
    """Do, in place, whatever configuration and initialisation the network still lacks."""
    if not state.outputs:
        state.check_ready()
    had_sizes = state.has_sizes
    if not (state.input.ready and state.output.ready):
        inputs = zip(state.inputs, examples.x.signals, strict=True)
        outputs = zip(state.outputs, examples.t.signals, strict=True)
        fit_ports(
            state,
            [None if port.ready else signal for port, signal in inputs],
            [None if port.ready else signal for port, signal in outputs],
        )
    if not (had_sizes and state.has_weights):
        state.initialise()
    if not examples.in_cells:
        state.flat_targets = examples.flat_targets
    has_hidden_layers = len(state.topology.layers) > len(state.outputs)
    has_inputs = all(state.topology.input_sizes)
    if has_hidden_layers and has_inputs and not np.count_nonzero(state.weights):
        notice(
            "All weights are 0, and a hidden layer can hardly learn from such a start. Set "
            "net.layers[:].initFcn = 'initnw', and call net = init(net) before you train."
        )


def problem_for(state: State, examples: Examples, known_targets: Array | None = None) -> Problem:
    """`known_targets` are those that may set the scale of the errors; by default all may."""
    performance, parameters = state.settings["perform"].function, state.settings["perform"].values
    t = examples.t.matrix()
    if performance.needs_probabilities and np.count_nonzero((t < 0) | (t > 1)):
        raise ValueError(
            f"{performance.name} needs targets from 0 to 1, but t runs from {np.nanmin(t):g} to "
            f"{np.nanmax(t):g}. Turn class labels 1, 2, 3... into targets with ind2vec(t)."
        )
    factors, unit = None, 1.0
    if performance.degree:
        ranges = target_ranges(state, t if known_targets is None else known_targets)
        factors = parameters.row_factors(lambda: ranges)
        unit = error_unit(state, ranges) if factors is None else 1.0
    return Problem(
        feed_for(state, examples.x, examples.xi, examples.ai),
        t,
        examples.ew,
        state.output.output_map(),
        performance,
        parameters.weight_share(),
        factors,
        unit,
    )


def check_memory(size: float, need: str, remedy: str) -> None:
    """Refuse work that needs more than the limit. `size` is in bytes."""
    given: str | float = os.environ.get(MEMORY_VARIABLE, _DEFAULT_MEMORY_GB)
    try:
        limit = float(given)
    except ValueError:
        raise ValueError(f"{MEMORY_VARIABLE} must be a number of GB, got {given!r}.") from None
    if (needed := size / 1e9) > limit:
        raise ValueError(
            f"{need}. That takes about {needed:.3g} GB, which is over the limit of {limit:g} GB. "
            f"{remedy}, or raise the limit: os.environ['{MEMORY_VARIABLE}'] = '{needed + 1:.0f}'."
        )
