"""Which samples each run trains on, and where its random numbers come from."""

import math
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Indices, as_array, as_count
from nnclone.errors import counted
from nnclone.stream import private_stream, rand, randi, randperm
from nnclone.studies.splitting import Splitter

_DEFAULT_SEEDS = 10
_ENOUGH_RUNS = 100  # per setting, where there are many folds
_DEFAULT_HOLDOUT = 0.3
_AT_RANDOM = Splitter()


class Draw(NamedTuple):
    """What all settings share under one seed and fold."""

    train: Indices
    test: Indices
    weight_seed: int
    division_seed: int

    @property
    def scored(self) -> Indices:
        return self.test if len(self.test) else self.train


class Design(NamedTuple):
    """`folds` is 1 where each seed holds out `held_out` samples instead."""

    samples: int
    seeds: int
    folds: int
    held_out: int
    splitter: Splitter = _AT_RANDOM

    def trials(self) -> list[tuple[int, int]]:
        """Return each seed and fold, counted from 1."""
        return [(s + 1, f + 1) for s in range(self.seeds) for f in range(self.folds)]

    def draw(self, seed: int, fold: int) -> Draw:
        with private_stream(seed):
            order = randperm(self.samples)
            weight_seed, division_seed = (randi(10**9, 1, 2) + fold).tolist()
            start = rand()
        if self.splitter.in_time:
            end = self.samples - (self.folds - fold) * self.held_out
            earlier, later = np.split(np.arange(end), [end - self.held_out])
            return Draw(earlier, later, weight_seed, division_seed)
        if self.folds > 1:
            is_test = self.splitter.fold(order, self.folds, fold)
        else:
            is_test = self.splitter.part(order, self.held_out, start)
        return Draw(order[~is_test], order[is_test], weight_seed, division_seed)

    @property
    def units(self) -> int:
        """How many groups there are, or else samples."""
        groups = self.splitter.groups
        return self.samples if groups is None else int(groups.max()) + 1

    @property
    def varies_test_set(self) -> bool:
        """Only then can the runs show how much the scores depend on the samples."""
        return bool(self.held_out) and (self.folds > 1 or not self.splitter.in_time)

    @property
    def overlap(self) -> float:
        """Held-out samples per training sample: the term of Nadeau and Bengio's correction."""
        if not self.varies_test_set:
            return 0.0
        if self.splitter.in_time:
            return self.held_out / (self.samples - self.held_out * (self.folds + 1) / 2)
        if self.folds > 1:
            return 1 / (self.folds - 1)
        return self._held_out_units / (self.units - self._held_out_units)

    @property
    def _held_out_units(self) -> int:
        return self.splitter.share_of(self.units, self.held_out, self.samples)

    @property
    def tested(self) -> int:
        """How many different units the runs are expected to hold out between them."""
        if self.splitter.in_time:
            return self.folds * self.held_out
        if self.folds > 1:
            return self.units
        never_held_out = (1 - self._held_out_units / self.units) ** self.seeds
        return round(self.units * (1 - never_held_out))

    def describe(self) -> str:
        seeds, held_out = counted(self.seeds, "seed"), counted(self.held_out, "sample")
        if not self.held_out:
            return f"{seeds}. No sample is held out, so the scores show only the fit to the data."
        if self.splitter.in_time and self.folds > 1:
            return (
                f"Time series cross-validation under {seeds}: each of {self.folds} periods of "
                f"{held_out} is predicted from all earlier samples."
            )
        if self.splitter.in_time:
            return f"{seeds}, each holding out the last {held_out}."
        manner = "" if self.splitter.strata is None else ", stratified by class"
        if self.splitter.groups is not None:
            held_out = f"{self._held_out_units} of the {self.units} groups"
            if self.folds > 1:
                manner += f", with each of the {self.units} groups in one fold"
        if self.folds > 1:
            return f"{self.folds}-fold cross-validation under {seeds}{manner}."
        return f"{seeds}, each holding out {held_out} at random{manner}."


def as_design(
    samples: int,
    seeds: int | None,
    folds: int | None,
    holdout: float | None,
    splitter: Splitter = _AT_RANDOM,
) -> Design:
    """Check the user's numbers against each other and against the number of samples."""
    if folds is None:
        folds, held_out = 1, _held_out(samples, holdout)
    elif holdout is not None:
        raise ValueError(
            "Give folds= or holdout=, not both, because each fold is held out in turn."
        )
    else:
        folds = as_count(folds, "folds", least=2)
        held_out = samples // (folds + 1) if splitter.in_time else math.ceil(samples / folds)
    if seeds is None:
        seeds = min(_DEFAULT_SEEDS, math.ceil(_ENOUGH_RUNS / folds))
    design = Design(samples, as_count(seeds, "seeds", least=1), folds, held_out, splitter)
    if folds > (most := design.units - splitter.in_time):
        units = "samples" if splitter.groups is None else "groups"
        after = " that follow the first" if splitter.in_time else ""
        raise ValueError(f"folds must be at most the {most} {units}{after}, got {folds}.")
    if samples - held_out < 2 or len(design.draw(1, 1).train) < 2:
        raise ValueError(
            f"Holding out {held_out} of {samples} samples leaves too few to train on. "
            "Hold out fewer samples. If you gave matrices, check that samples are columns."
        )
    return design


def _held_out(samples: int, holdout: float | None) -> int:
    value = as_array(_DEFAULT_HOLDOUT if holdout is None else holdout, "holdout")
    amount = float(value.item()) if value.size == 1 else math.nan
    if 0 < amount < 1:
        return max(round(amount * samples), 1)
    if amount < 0 or not amount.is_integer():
        raise ValueError(
            f"holdout must be a share below 1 or a number of samples, got {holdout!r}."
        )
    return int(amount)
