"""Which targets train, validate and test, under each ``divideMode``."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Indices
from nnclone.engine.problem import Subset, Subsets
from nnclone.errors import notice
from nnclone.functions.division import INDEX_LISTS, Split
from nnclone.network.state import State
from nnclone.sequences import Series


class Partition(NamedTuple):
    """`indices` count what was divided, as ``tr`` reports it. `subsets` are the targets meant."""

    indices: Split
    subsets: Subsets


def consecutive_partition(sizes: Sequence[int]) -> Partition:
    """Return three sets of columns that follow each other."""
    train, validation, test = np.split(np.arange(sum(sizes)), np.cumsum(sizes[:2]))
    return Partition((train, validation, test), (Subset(train), Subset(validation), Subset(test)))


def draw_partition(state: State, t: Series, validates: bool = True) -> Partition:
    """Divide the targets as the network says. Unless it `validates`, those targets train too."""
    mode = state.divide_mode
    if mode == "none":
        return consecutive_partition([t.columns, 0, 0])
    counts = {"sample": t.sequences, "time": t.steps, "sampletime": t.columns}
    training, validation, test = _split(state, counts.get(mode, sum(t.sizes) * t.columns), t)
    if not validates:
        training, validation = np.union1d(training, validation), validation[:0]
    if not len(training):
        raise ValueError(
            f"The training set is empty: {state.settings['divide'].name} leaves it no sample. "
            "Raise divideParam.trainRatio, set divideParam.trainInd, or set divideFcn = ''."
        )
    subsets = _subset(training, mode, t), _subset(validation, mode, t), _subset(test, mode, t)
    return Partition((training, validation, test), subsets)


def _split(state: State, count: int, t: Series) -> Split:
    division = state.settings["divide"]
    fields = division.function.parameters.fields()
    if count == 1 < t.columns and fields:
        _notice_nothing_to_divide(state.divide_mode)
        if INDEX_LISTS[0] in fields:  # MATLAB ignores the lists here, however long they are
            return consecutive_partition([1, 0, 0]).indices
    split: Split = division.function.split(count, division.values)
    return split


def _notice_nothing_to_divide(mode: str) -> None:
    cause, remedy = "the data are one sequence", "Set net.divideMode = 'time' to divide its steps."
    if mode == "time":
        cause = "a matrix is one time step"
        remedy = (
            "Set net.divideMode = 'sample' to divide its columns, or pass con2seq(x) and "
            "con2seq(t) if they are time steps."
        )
    notice(
        f"divideMode is {mode!r}, but {cause}, so there is nothing to divide. As in MATLAB, all "
        f"data are used for training, and there is no validation or test set. {remedy}"
    )


def _subset(indices: Indices, mode: str, t: Series) -> Subset:
    if mode == "sampletime" or (mode == "sample" and t.steps == 1):
        return Subset(indices)
    if mode == "sample":
        return Subset(np.add.outer(np.arange(t.steps) * t.sequences, indices).ravel())
    if mode == "time":
        return Subset(np.add.outer(indices * t.sequences, np.arange(t.sequences)).ravel())
    # Single values are counted down the columns of the targets.
    members = np.zeros((t.columns, sum(t.sizes)), bool)
    members.flat[indices] = True
    columns = np.flatnonzero(members.any(axis=1))
    return Subset(columns, members[columns].T)
