"""Class weights as in scikit-learn: a sample's error counts by the weight of its class."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.errors import suggestion
from nnclone.network.columns import label_text
from nnclone.parameters import number

_WEIGHT = number("a finite number above 0", lambda weight: 0 < weight < math.inf)


class ClassWeights(NamedTuple):
    """A weight for each class. Without any, each class weighs as much in all as every other."""

    fixed: tuple[float, ...] = ()

    def of_classes(self, t: Array) -> Array:
        """Return the weights for a run that trains on these one-hot targets."""
        if self.fixed:
            return np.array(self.fixed)
        sizes = t.sum(axis=1)
        weights: Array = t.shape[1] / (np.count_nonzero(sizes) * np.maximum(sizes, 1))
        return weights


def as_class_weights(given: object, classes: tuple[str, ...]) -> ClassWeights | None:
    if given is None:
        return None
    if not classes:
        raise ValueError("Class weighting needs classes, but the task is a regression.")
    if isinstance(given, str) and given == "balanced":
        return ClassWeights()
    if not isinstance(given, Mapping):
        raise TypeError(
            f"class_weight must be 'balanced' or a dict such as {{{classes[0]!r}: 5}}, "
            f"got {given!r}."
        )
    weights = dict.fromkeys(classes, 1.0)
    for label, weight in given.items():
        if (name := label_text(label)) not in weights:
            raise ValueError(f"There is no class {name!r} to weight. {suggestion(name, classes)}")
        weights[name] = float(_WEIGHT.checked(f"class_weight[{label!r}]", weight))
    return ClassWeights(tuple(weights.values()))
