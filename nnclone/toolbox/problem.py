"""From a network and the user's data to the problem that the engine solves."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_matrix, check_same_samples
from nnclone.engine.objective import Objective, Problem
from nnclone.functions.division import Split
from nnclone.network.network import Network
from nnclone.optimize.trainer import Trainer
from nnclone.toolbox.configuration import fit_ports
from nnclone.toolbox.scales import error_unit, target_ranges

MEMORY_VARIABLE = "NNCLONE_MAX_MEMORY_GB"
_DEFAULT_MEMORY_GB = 4.0


def training_data(
    x: Data, t: Data, rows: tuple[int, int], names: tuple[str, str] = ("x", "t")
) -> tuple[Array, Array]:
    """Return inputs and targets as matrices with these numbers of rows; 0 stands for any."""
    inputs, targets = (
        as_matrix(x, names[0], rows[0] or None),
        as_matrix(t, names[1], rows[1] or None),
    )
    check_same_samples(inputs, targets, names)
    return inputs, targets


def make_ready(net: Network, x: Array, t: Array, flat_targets: bool) -> None:
    """Do, in place, whatever configuration and initialisation the network still lacks."""
    has_sizes = net._input.size and net._output.size
    if not (net._input.ready and net._output.ready):
        fit_ports(net, None if net._input.ready else x, None if net._output.ready else t, False)
    if not (has_sizes and net._has_weights):
        net._draw_weights()
    net._flat_targets = flat_targets


def problem_for(net: Network, x: Array, t: Array, ew: Array | None) -> Problem:
    performance, parameters = net._settings["perform"].function, net.performParam
    if performance.name == "crossentropy" and np.count_nonzero((t < 0) | (t > 1)):
        raise ValueError(
            f"crossentropy needs targets from 0 to 1, but t runs from {np.nanmin(t):g} to "
            f"{np.nanmax(t):g}. Turn class labels 1, 2, 3... into targets with ind2vec(t)."
        )
    factors = parameters.row_factors(lambda: target_ranges(net, t)) if performance.degree else None
    return Problem(
        x,
        t,
        ew,
        net._input.apply,
        net._output.output_map(),
        performance,
        parameters.weight_share(),
        factors,
        error_unit(net, t) if performance.degree and factors is None else 1.0,
    )


def draw_split(net: Network, t: Array) -> Split:
    """Divide the samples as the network says."""
    mode, samples = net.divideMode, t.shape[1]
    parameters, division = net.divideParam, net._settings["divide"].function
    if mode == "none":
        return consecutive_split([samples, 0, 0])
    if len(parameters.fields()) and (mode == "time" or (mode in ("value", "all") and len(t) > 1)):
        raise ValueError(
            f"nnclone divides by sample only. Set divideMode = 'sample', not {mode!r}."
        )
    split: Split = division.split(samples, parameters)
    return split


def consecutive_split(sizes: Sequence[int]) -> Split:
    """Return the split of three sets that follow each other."""
    train, validation, test = np.split(np.arange(sum(sizes)), np.cumsum(sizes[:2]))
    return train, validation, test


def check_memory(trainer: type[Trainer], objective: Objective) -> None:
    """Refuse a problem whose square matrices would pass the limit."""
    rows = trainer.matrix_rows(objective)
    if not rows:
        return
    given: Any = os.environ.get(MEMORY_VARIABLE, _DEFAULT_MEMORY_GB)
    try:
        limit = float(given)
    except ValueError:
        raise ValueError(f"{MEMORY_VARIABLE} must be a number of GB, got {given!r}.") from None
    if (needed := trainer.matrices_held * 8 * rows**2 / 1e9) > limit:
        raise ValueError(
            f"{trainer.name} needs {rows} x {rows} matrices for {objective.weight_count} weights: "
            f"about {needed:.3g} GB, over the limit of {limit:g} GB. Use trainscg or trainrp, "
            f"or raise the limit: os.environ['{MEMORY_VARIABLE}'] = '{needed + 1:.0f}'."
        )
