"""The inputs, targets, delay states and error weights that a user gives for training."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array, Data, as_matrix, check_same_samples, is_empty
from nnclone.errors import counted
from nnclone.functions.performance import as_error_weights
from nnclone.network.simulation import input_series
from nnclone.network.state import State
from nnclone.sequences import Series, as_series, cell_series, is_sequence
from nnclone.structs import Struct


class Examples(NamedTuple):
    x: Series
    t: Series
    ew: Array | None = None
    xi: Data = None
    ai: Data = None
    in_cells: bool = False  # the user gave cells, and gets cells back
    flat_targets: bool = False  # the user gave 1-D targets


def read_examples(
    state: State, x: Data, t: Data, xi: Data = None, ai: Data = None, ew: Data = None
) -> Examples:
    """Check a user's data against each other and against the sizes that the network has."""
    inputs = input_series(state, x, ai)
    targets = as_series(t, "t", [port.size for port in state.outputs])
    if not state.inputs:
        inputs = inputs._replace(sequences=targets.sequences)
    check_same_columns(inputs, targets)
    in_cells = is_sequence(x) or is_sequence(t)
    is_flat = not in_cells and targets.sizes == [1] and np.ndim(t) < 2
    return Examples(inputs, targets, error_weights(ew, targets), xi, ai, in_cells, is_flat)


def check_same_columns(x: Series, t: Series, names: tuple[str, str] = ("x", "t")) -> None:
    """Refuse inputs and targets that differ in their time steps or their samples."""
    if (x.steps, x.sequences) == (t.steps, t.sequences):
        return
    if x.steps == t.steps == 1:
        check_same_samples(x.matrix(), t.matrix(), names)
    advice = "Take both from preparets"
    if 1 in (x.steps, t.steps):
        advice = "A matrix is one time step: pass both through con2seq, or neither"
    raise ValueError(
        f"{names[0]} has {counted(x.steps, 'time step')} of {counted(x.sequences, 'sequence')}, "
        f"and {names[1]} has {t.steps} of {t.sequences}, but these numbers must be the same. "
        f"{advice}."
    )


def error_weights(ew: Data, t: Series) -> Array | None:
    """Return error weights as a matrix that broadcasts to ``t.matrix()``; None where all are 1.

    A cell may have one row for all signals and one column for all steps.
    """
    if is_empty(ew):
        return None
    shape = (sum(t.sizes), t.columns)
    if not is_sequence(ew):
        return as_error_weights(ew, shape)
    given = cell_series(ew, "ew")
    signals = given.signals * len(t.signals) if len(given.signals) == 1 else given.signals
    try:
        full = [
            np.broadcast_to(
                signal.reshape(len(signal), given.steps, given.sequences),
                (size, t.steps, t.sequences),
            ).reshape(size, t.columns)
            for signal, size in zip(signals, t.sizes, strict=True)
        ]
    except ValueError:
        raise ValueError(
            f"ew is a {len(given.signals)}x{given.steps} cell with "
            f"{counted(given.sequences, 'column')} in each entry, but the targets are a "
            f"{len(t.signals)}x{t.steps} cell with {t.sequences}. Each size of ew must be that of "
            "the targets, or 1."
        ) from None
    return as_error_weights(np.concatenate(full), shape)


def with_held_out(examples: Examples, held_out: Sequence[Any]) -> tuple[Examples, list[int]]:
    """Append the samples of the structs VV and TV. Also return the three sets' sizes."""
    if examples.x.steps > 1 or not (is_empty(examples.xi) and is_empty(examples.ai)):
        raise ValueError(
            "VV and TV are for matrices. To validate on a time series, make it part of x and t, "
            "and choose its steps with net.divideFcn = 'divideind'."
        )
    if examples.ew is not None and examples.ew.shape[1] > 1:
        raise ValueError("With VV or TV, ew can only hold one weight per output.")
    x, t = examples.x.matrix(), examples.t.matrix()
    sets = [(x, t)]
    for name, given in zip(("VV", "TV"), held_out, strict=True):
        if is_empty(given):
            sets.append((x[:, :0], t[:, :0]))
        elif isinstance(given, Struct | Mapping) and "P" in given and "T" in given:
            names = (f"{name}.P", f"{name}.T")
            more = as_matrix(given["P"], names[0], len(x)), as_matrix(given["T"], names[1], len(t))
            check_same_samples(*more, names)
            sets.append(more)
        else:
            raise TypeError(f"{name} must be struct(P=inputs, T=targets) or [], got {given!r}.")
    all_x, all_t = (np.hstack(matrices) for matrices in zip(*sets, strict=True))
    sizes = [inputs.shape[1] for inputs, _ in sets]
    joined = examples._replace(
        x=examples.x.like(all_x)._replace(sequences=sum(sizes)),
        t=examples.t.like(all_t)._replace(sequences=sum(sizes)),
    )
    return joined, sizes
