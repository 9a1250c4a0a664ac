"""Splitting samples for cross-validation. The sizes are MATLAB's, but the random picks are not."""

import math
from typing import Any

import numpy as np

from nnclone import stream
from nnclone.matlab.base.arguments import (
    choice,
    flat,
    named_options,
    results,
    to_scalar,
    to_whole,
    unsupported,
)
from nnclone.matlab.base.groups import grp2idx
from nnclone.matlab.base.randoms import say_that_draws_differ
from nnclone.matlab.values import AnyArray, shape_of, to_array, to_value

__all__ = ["crossvalind", "cvpartition", "test", "training"]


class CVPartition:
    """What `cvpartition` returns. `folds` has each sample's test set from 1, or 0 for none."""

    def __init__(self, kind: str, folds: AnyArray) -> None:
        self.Type, self.folds = kind, folds
        self.NumObservations = self.N = len(folds)
        self.NumTestSets = int(folds.max())
        self.TestSize = to_value(np.bincount(folds)[1:])
        self.TrainSize = len(folds) - self.TestSize

    def test(self, fold: Any = None) -> AnyArray:
        """Return the mask of a test set as a column."""
        number = (
            1 if fold is None and self.NumTestSets == 1 else to_whole(fold, "The fold", least=1)
        )
        if number > self.NumTestSets:
            raise ValueError(f"There is no fold {number}, only {self.NumTestSets}.")
        return np.asarray(self.folds[:, None] == number)

    def training(self, fold: Any = None) -> AnyArray:
        """Return the mask of a training set as a column."""
        return ~self.test(fold)

    def __str__(self) -> str:
        names = ("Type", "NumObservations", "NumTestSets", "TrainSize", "TestSize")
        return "\n".join(f"{name:>19}: {' '.join(_words(vars(self)[name]))}" for name in names)


def _words(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else [f"{n:.0f}" for n in to_array(value).flat]


def _groups(samples: Any) -> AnyArray:
    """Return each sample's group from 0, for labels or for a number of samples."""
    if shape_of(samples) == (1, 1):
        return np.zeros(to_whole(samples, "The number of samples", least=1), np.intp)
    numbers = flat(to_array(grp2idx(samples)))
    if np.isnan(numbers).any():
        raise unsupported("Splitting samples that have no label")
    return numbers.astype(np.intp) - 1


def _places(groups: AnyArray) -> AnyArray:
    """Return each sample's place, from 0, in an order that is by group and otherwise random."""
    return np.lexsort((stream.uniform(len(groups)), groups)).argsort()


def _folds(groups: AnyArray, count: Any) -> AnyArray:
    """Deal the samples out to the folds like cards, so that each group is spread evenly."""
    folds = min(to_whole(count, "The number of folds", least=2), len(groups))
    return np.asarray((_places(groups) + 1) % folds + 1)


def _held_out(groups: AnyArray, count: int) -> AnyArray:
    """Return a mask of `count` samples, evenly spaced in the order by group."""
    places, total = _places(groups), len(groups)
    return np.asarray((places + 1) * count // total > places * count // total)


def cvpartition(samples: Any, kind: Any, *options: Any) -> CVPartition:
    """Split a number of samples, or labelled ones, by 'KFold', 'HoldOut' or 'LeaveOut'.

    Labels are spread evenly, unless the option 'Stratify' is false.
    """
    groups = _groups(samples)
    if str(kind).lower() == "leaveout" and not options:
        return CVPartition("leaveout", np.arange(1, len(groups) + 1))
    if len(options) % 2 == 0:  # MATLAB's defaults
        options = (10 if str(kind).lower().startswith("k") else 0.1, *options)
    settings = named_options(
        "cvpartition", (kind, *options), KFold=None, HoldOut=None, Stratify=True
    )
    say_that_draws_differ("cvpartition")
    groups *= bool(to_scalar(settings["Stratify"], "Stratify"))
    if settings["KFold"] is not None:
        return CVPartition("kfold", _folds(groups, settings["KFold"]))
    share = to_scalar(settings["HoldOut"], "HoldOut")
    count = math.floor(share * len(groups)) if share < 1 else to_whole(share, "HoldOut")
    if not 0 < count < len(groups):
        raise ValueError(f"HoldOut {share:g} leaves the test set or the training set empty.")
    return CVPartition("holdout", _held_out(groups, count).astype(np.intp))


def test(partition: CVPartition, fold: Any = None) -> AnyArray:
    """Return the mask of a partition's test set."""
    return partition.test(fold)


def training(partition: CVPartition, fold: Any = None) -> AnyArray:
    """Return the mask of a partition's training set."""
    return partition.training(fold)


def crossvalind(kind: Any, samples: Any, amount: Any = None, *, nargout: int = 1) -> Any:
    """Return each sample's fold for 'Kfold', or training and test masks for 'HoldOut'."""
    method, groups = choice("crossvalind", kind, "kfold", "holdout"), _groups(samples)
    say_that_draws_differ("crossvalind")
    if method == "kfold":
        return results(nargout, _folds(groups, 5 if amount is None else amount)[:, None] + 0.0)
    share = 0.5 if amount is None else to_scalar(amount, "The share")
    if not 0 < share < 1:
        raise ValueError("The fraction that crossvalind holds out must lie between 0 and 1.")
    sizes = np.bincount(groups)
    place_in_group = _places(groups) - (sizes.cumsum() - sizes)[groups]
    is_test = (place_in_group < np.floor(share * sizes)[groups])[:, None]
    return results(nargout, ~is_test, is_test)
