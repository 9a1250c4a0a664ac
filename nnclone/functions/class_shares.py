"""The output step of an LVQ network. It changes nothing, and counts the samples of each class."""

import numpy as np

from nnclone.arrays import Array
from nnclone.functions.processing import PROCESSING, Processing, scalar
from nnclone.functions.transforms import KeepRows
from nnclone.parameters import Parameters
from nnclone.structs import Struct


class _NoParameters(Parameters, label="lvqoutputs"):
    """There are none."""


def _count_classes(t: Array, p: Parameters) -> Struct:
    counts = np.nansum(t, axis=1, keepdims=True)
    return Struct(name="lvqoutputs", xrows=len(t), yrows=len(t), classRatios=counts)


def _keep_all(ps: Struct) -> KeepRows:
    rows = int(scalar(ps.xrows))
    return KeepRows(np.arange(rows), np.zeros((rows, 1)))


CLASS_SHARES = Processing(
    "lvqoutputs", _NoParameters, _count_classes, _keep_all, True, is_idle=lambda ps: False
)
PROCESSING.add(CLASS_SHARES.name, CLASS_SHARES)
