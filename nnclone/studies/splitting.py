"""How samples are set aside: at random, class by class, group by group, or in time order.

Classes and groups share one method. The units, which are groups or else single samples, stand in a
random order. They are sorted by class, and then taken at equal steps. So each class gives its
share to within one unit. A group counts as being of its rarest class.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnclone.arrays import Indices
from nnclone.studies.samples import Dataset

Mask = NDArray[np.bool_]


class Splitter(NamedTuple):
    """`strata` has each sample's class, from 0 for the rarest, and `groups` its group, from 0."""

    strata: Indices | None = None
    groups: Indices | None = None
    in_time: bool = False

    @property
    def is_plain(self) -> bool:
        return self.strata is None and self.groups is None and not self.in_time

    def of(self, chosen: Indices) -> "Splitter":
        """Return the splitter for some of the samples."""
        strata = None if self.strata is None else self.strata[chosen]
        groups = None if self.groups is None else _codes(self.groups[chosen])
        return Splitter(strata, groups, self.in_time)

    def _queue(self, order: Indices) -> tuple[Indices, Indices]:
        """Return the place of each sample's unit in the sorted queue, and the units' classes."""
        labels = order if self.groups is None else self.groups[order]
        _, first_seen, units = np.unique(labels, return_index=True, return_inverse=True)
        classes = np.zeros(len(first_seen), np.intp)
        if self.strata is not None:
            classes += self.strata.max()
            np.minimum.at(classes, units, self.strata[order])
        queue = np.lexsort((first_seen, classes))
        return np.argsort(queue)[units], classes[queue]

    def fold(self, order: Indices, folds: int, fold: int) -> Mask:
        """Mark the samples of `order` that are in this fold, counted from 1."""
        is_member: Mask = self._queue(order)[0] % folds == fold - 1
        return is_member

    def part(self, order: Indices, count: int, start: float = 0.5) -> Mask:
        """Mark `count` samples of `order`, or that share of its groups.

        `start`, from 0 to below 1, decides which classes have their shares rounded up.
        """
        if not count or (self.strata is None and self.groups is None):
            return np.arange(len(order)) >= len(order) - count
        places, classes = self._queue(order)
        units = len(classes)
        wanted = self.share_of(units, count, len(order))
        taken_so_far = (np.arange(units + 1) * wanted + int(start * units)) // units
        is_taken: Mask = np.diff(taken_so_far)[places] > 0
        return is_taken

    @staticmethod
    def share_of(units: int, count: int, samples: int) -> int:
        """Return how many units stand for `count` of the samples: at least one, and never all."""
        return min(max(round(count * units / samples), 1), units - 1)

    def validation(self, order: Indices, share: float) -> Mask:
        """Mark the samples of `order` that validate. A class's only unit always trains."""
        places, classes = self._queue(order)
        has_company = np.bincount(classes)[classes[places]] > 1
        count = min(round(share * len(order)), len(order) - 1)
        validates: Mask = self.part(order, count) & has_company
        return validates


def as_splitter(samples: Dataset, stratify: bool, groups: Any, time_order: bool) -> Splitter:
    if time_order:
        if groups is not None:
            raise ValueError("Give groups= or time_order=True, not both.")
        return Splitter(in_time=True)
    strata = None
    if samples.classes and stratify:
        rarest_first = np.argsort(samples.t.sum(axis=1), kind="stable")
        strata = samples.t[rarest_first].argmax(axis=0)
    return Splitter(strata, None if groups is None else _group_codes(groups, samples.x.shape[1]))


def _group_codes(groups: Any, samples: int) -> Indices:
    labels = np.asarray(groups, dtype=object)
    if labels.size != samples or samples not in labels.shape:
        raise ValueError(
            f"groups needs one label for each of the {samples} samples, got shape {labels.shape}."
        )
    numbers: dict[Any, int] = {}
    codes = np.empty(samples, np.intp)
    for sample, given in enumerate(labels.flat):
        label = given.item() if isinstance(given, np.generic) else given
        label = label.strip() if isinstance(label, str) else label
        is_known = label is not None and (label == label) is True  # not NaN, nor pandas' NA
        if not is_known or label == "":
            raise ValueError(f"groups has {given!r} in sample {sample} (from 0). Fill it in.")
        codes[sample] = numbers.setdefault(label, len(numbers))
    if len(numbers) < 2:
        raise ValueError("All samples are in one group, so none could be held out.")
    return codes


def _codes(labels: Indices) -> Indices:
    return np.unique(labels, return_inverse=True)[1]
