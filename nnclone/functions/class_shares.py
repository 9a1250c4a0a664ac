"""The output step of an LVQ network. It changes nothing, and counts the samples of each class."""

import numpy as np

from nnclone.arrays import Array
from nnclone.errors import notice
from nnclone.functions.processing import PROCESSING, Processing, scalar
from nnclone.functions.transforms import KeepRows
from nnclone.parameters import Parameters
from nnclone.structs import Struct

ONE_ROW_PER_CLASS = (
    "An LVQ network needs targets with a 1 in the row of each sample's class, and 0 in the others. "
    "Turn class labels 1, 2, 3... into such targets with ind2vec(t)."
)


class _NoParameters(Parameters, label="lvqoutputs"):
    """There are none."""


def _count_classes(t: Array, p: Parameters) -> Struct:
    known = t[:, ~np.isnan(t).any(axis=0)]
    if not (np.isin(known, (0, 1)).all() and np.all(known.sum(axis=0) == 1)):
        notice(f"The outputs of this network can never equal its targets. {ONE_ROW_PER_CLASS}")
    counts = np.nansum(t, axis=1, keepdims=True)
    return Struct(name="lvqoutputs", xrows=len(t), yrows=len(t), classRatios=counts)


def _keep_all(ps: Struct) -> KeepRows:
    rows = int(scalar(ps.xrows))
    return KeepRows(np.arange(rows), np.zeros((rows, 1)))


def _is_idle(ps: Struct) -> bool:
    """It stays in a network, because initlvq reads its counts."""
    return False


CLASS_SHARES = Processing("lvqoutputs", _NoParameters, _count_classes, _keep_all, True, _is_idle)
PROCESSING.add(CLASS_SHARES.name, CLASS_SHARES)
