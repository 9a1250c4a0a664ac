"""Which samples each run trains on, and where its random numbers come from."""

import math
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Indices, as_array, as_count
from nnclone.stream import private_stream, randi, randperm
from nnclone.studies.formats import counted

_DEFAULT_SEEDS = 10
_DEFAULT_HOLDOUT = 0.3


class Draw(NamedTuple):
    """What all settings share under one seed and fold."""

    train: Indices
    test: Indices
    weight_seed: int
    division_seed: int


class Design(NamedTuple):
    """`folds` is 1 where each seed holds out `held_out` samples instead."""

    samples: int
    seeds: int
    folds: int
    held_out: int

    def trials(self) -> list[tuple[int, int]]:
        """Return each seed and fold, counted from 1."""
        return [(s + 1, f + 1) for s in range(self.seeds) for f in range(self.folds)]

    def draw(self, seed: int, fold: int) -> Draw:
        with private_stream(seed):
            order = randperm(self.samples)
            weight_seed, division_seed = (randi(10**9, 1, 2) + fold).tolist()
        if self.folds > 1:
            is_test = np.arange(self.samples) % self.folds == fold - 1
        else:
            is_test = np.arange(self.samples) >= self.samples - self.held_out
        return Draw(order[~is_test], order[is_test], weight_seed, division_seed)

    @property
    def overlap(self) -> float:
        """Held-out samples per training sample: the term of Nadeau and Bengio's correction."""
        if self.folds > 1:
            return 1 / (self.folds - 1)
        return self.held_out / (self.samples - self.held_out)

    @property
    def tested(self) -> int:
        """How many different samples the runs are expected to hold out between them."""
        if self.folds > 1:
            return self.samples
        return round(self.samples * (1 - (1 - self.held_out / self.samples) ** self.seeds))

    def describe(self) -> str:
        seeds = counted(self.seeds, "seed")
        if self.folds > 1:
            return f"{self.folds}-fold cross-validation under {seeds}."
        if not self.held_out:
            return f"{seeds}. No sample is held out, so the scores show fit, not prediction."
        return f"{seeds}, each holding out {counted(self.held_out, 'sample')} at random."


def as_design(samples: int, seeds: Any, folds: Any, holdout: Any) -> Design:
    """Check the user's numbers against each other and against the number of samples."""
    if seeds is None:
        seeds = _DEFAULT_SEEDS if folds is None else 1
    seeds = as_count(seeds, "seeds", least=1)
    if folds is None:
        design = Design(samples, seeds, 1, _held_out(samples, holdout))
    elif holdout is not None:
        raise ValueError("Give folds or holdout, not both: each fold is held out in turn.")
    else:
        folds = as_count(folds, "folds", least=2)
        if folds > samples:
            raise ValueError(f"folds must be at most the {samples} samples, got {folds}.")
        design = Design(samples, seeds, folds, math.ceil(samples / folds))
    if samples - design.held_out < 2:
        raise ValueError(
            f"Holding out {design.held_out} of {samples} samples leaves too few to train on. "
            "Lower holdout, or check that samples are columns."
        )
    return design


def _held_out(samples: int, holdout: Any) -> int:
    value = as_array(_DEFAULT_HOLDOUT if holdout is None else holdout, "holdout")
    if value.size != 1 or not (0 <= value.item() < 1 or value.item().is_integer()) or value < 0:
        raise ValueError(
            f"holdout must be a share below 1 or a number of samples, got {holdout!r}."
        )
    return max(round(value.item() * samples), 1) if 0 < value < 1 else int(value.item())
