"""The training record."""

from typing import Any

from nnclone.arrays import Array
from nnclone.structs import CaselessStruct


class TrainingRecord(CaselessStruct):
    """What `train` did, with MATLAB's fields. Names ignore letter case.

    Attributes
    ----------
    epoch, time, perf, vperf, tperf, gradient, val_fail : ndarray, shape (num_epochs + 1,)
        ``tr.perf[k]`` is epoch k. `states` lists these and the trainer's own, such as `mu`.
    num_epochs, best_epoch : int
    best_perf, best_vperf, best_tperf : float
        Read at `best_epoch`, whose weights the network has. NaN for an empty set.
    stop : str
    trainInd, valInd, testInd : ndarray of int
        The positions, from 0, of the samples or of whatever else `divideMode` divides.
    trainMask, valMask, testMask : list of one array in the shape of the targets
        1 for that set's samples and NaN for the others. For a time series, a cell like the targets.
    trainFcn, trainParam, performFcn, performParam, divideFcn, divideMode, divideParam, goal
        The network's settings.

    Notes
    -----
    The trainers that apply learning rules return the last weights, and record no gradient or
    val_fail. trainbu and trainru record no performance either. As in MATLAB, `best_epoch` stays 0
    under those two and under trainc.

    Examples
    --------
    >>> x, t = bodyfat_dataset()
    >>> [net, tr] = train(feedforwardnet(10), x, t)
    >>> tr.stop, tr.best_epoch
    ('Validation stop.', 9)
    """


class MaskCell(list[Array]):
    """MATLAB's 1x1 cell. Its only entry is both the list's ``[0]`` and MATLAB's ``[1]``."""

    def __getitem__(self, index: Any) -> Any:
        return super().__getitem__(0 if index in (1, (1, 1)) else index)
