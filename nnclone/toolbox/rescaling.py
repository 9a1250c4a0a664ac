"""Scaling that avoids MATLAB's traps, for the networks that nnclone's own commands make.

`newff` maps targets to [-1, 1] even if the output function cannot reach that, and leaves rows from
0 to 2 as they are. It also measures errors in the targets' own units. Then a large target drowns a
small one, a tiny one meets `min_grad` at once, and a large one makes the usual `lr` diverge.
"""

import math

import numpy as np

from nnclone.arrays import Array
from nnclone.network.network import Network, state_of
from nnclone.network.ports import Port, step

_TINY = 1e-2  # half a range, below which min_grad ends training too soon


def scaled_port(data: Array, low: float = -1.0, high: float = 1.0) -> Port:
    """Return a port that drops constant rows and maps each other row onto [low, high]."""
    port = Port([step("removeconstantrows")]).fitted(data)
    port = port.with_steps([*port.steps, step("mapminmax", ymin=low, ymax=high)])
    return port if port.transforms else Port().fitted(data)


def _reachable(low: float, high: float) -> tuple[float, float]:
    """Return the interval for the targets of a function with this range."""
    if math.isinf(low) and math.isinf(high):
        return -1.0, 1.0
    return (high - 1 if math.isinf(low) else low), (low + 1 if math.isinf(high) else high)


def with_full_scaling(net: Network, x: Array, t: Array) -> Network:
    """Return a configured `net` with inputs on [-1, 1] and targets in its output function's range.

    If it has that already, it keeps its weights. Otherwise they are drawn again.
    """
    state = state_of(net).copy()
    reach = _reachable(*state.topology.layers[-1].transfer.output_range)
    inputs, outputs = scaled_port(x), scaled_port(t, *reach)
    pairs = ((inputs, state.input), (outputs, state.output))
    if not all(np.allclose(new.processed_ranges, old.processed_ranges) for new, old in pairs):
        state.set_ports([inputs], [outputs])
        state.initialise()
    return Network(state)


def _half_ranges(ranges: Array) -> Array:
    halves: Array = (ranges[:, 1] - ranges[:, 0]) / 2
    return halves[halves > 0]


def differ_in_size(ranges: Array) -> bool:
    """Tell whether the rows that vary have different widths. `ranges` is (rows, 2)."""
    return len(np.unique(_half_ranges(ranges))) > 1


def needs_normalised_errors(net: Network) -> bool:
    ranges = state_of(net).output.ranges
    halves = _half_ranges(ranges)
    widest_safe = 1 if "lr" in net.trainParam.fields() else math.inf
    return differ_in_size(ranges) or bool(np.any((halves < _TINY) | (halves > widest_safe)))


def squared_unit(net: Network) -> float:
    """Return the mse, in the targets' own units, that a normalised mse of 1 stands for."""
    if net.performParam.normalization == "none":
        return 1.0
    return float(np.mean(_half_ranges(state_of(net).output.ranges) ** 2))
