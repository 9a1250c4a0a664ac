"""A run's network for its user: with the table's description, and a record on all samples."""

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.functions.division import INDEX_LISTS
from nnclone.network.columns import attach_columns
from nnclone.network.network import Network, state_of
from nnclone.optimize.record import MaskCell, TrainingRecord
from nnclone.studies.design import Draw
from nnclone.studies.runs import Study
from nnclone.studies.settings import Combination
from nnclone.toolbox.measures import perform


def finished_network(study: Study, setting: Combination, draw: Draw) -> Network:
    """Make one run. The record counts among all samples, and its test set is the held-out one."""
    x, t = study.samples.take(draw.test)
    weights = study.error_weights(draw, t)
    test_errors: list[float] = []

    def measure(net: Network, _: TrainingRecord) -> None:
        test_errors.append(perform(net, t, net(x), weights))

    net, tr = study.finish(setting, draw, measure if len(draw.test) else None)[0]
    if "perf" in tr:
        training, validation = (draw.train[_members(mask)] for mask in (tr.trainMask, tr.valMask))
        tr.tperf = np.array(test_errors) if test_errors else np.full(len(tr.perf), np.nan)
        tr.best_tperf = float(tr.tperf[tr.best_epoch])
    else:  # a design
        training, validation = draw.train, draw.train[:0]
    sets = dict(zip(INDEX_LISTS, map(np.sort, (training, validation, draw.test)), strict=True))
    for name, positions in sets.items():
        mask = np.full(study.samples.t.shape, np.nan)
        mask[:, positions] = 1
        tr[name], tr[name.replace("Ind", "Mask")] = positions, MaskCell([mask])
    if net.divideFcn == "divideind":  # its lists counted among the samples that it was given
        net.divideParam = sets
        tr.divideParam = net.divideParam.copy()
    tr.divideMode, tr.setting = "sample", setting.name
    state = state_of(net).copy()
    attach_columns(state, study.samples.described(draw.train))
    return Network(state, tr)


def _members(mask: list[Array]) -> Indices:
    return np.flatnonzero(~np.isnan(np.atleast_2d(mask[0])).all(axis=0))
