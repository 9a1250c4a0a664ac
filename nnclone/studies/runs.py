"""One run: train a setting on one draw of the samples, and measure it."""

import math
import time
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array, Indices, row_ranges
from nnclone.errors import NnWarning
from nnclone.network.network import Network
from nnclone.optimize.record import TrainingRecord
from nnclone.optimize.trainer import Stop
from nnclone.stream import private_stream
from nnclone.studies.class_weights import ClassWeights
from nnclone.studies.design import Design, Draw
from nnclone.studies.measures import Measure, scores
from nnclone.studies.networks import has_given_weights, is_designed, with_record
from nnclone.studies.samples import Dataset
from nnclone.studies.settings import Combination, sizes_text
from nnclone.toolbox.session import Callback
from nnclone.toolbox.training import train

Row = dict[str, Any]
FAILED = "Failed: "
DESIGNED = "Designed."
_CURVE_POINTS = 60


class Study(NamedTuple):
    """All that a worker needs besides the setting.

    With `uses_all`, a network's own division keeps no test share, as it otherwise does in `newff`.
    """

    samples: Dataset
    design: Design
    divide: bool
    measure: Measure
    class_weights: ClassWeights | None = None
    uses_all: bool = False

    @property
    def scored_set(self) -> str:
        return "test" if self.design.held_out else "train"

    @property
    def score(self) -> str:
        """The column that ranks the settings."""
        return f"{self.scored_set}_{self.measure.name}"

    def network(self, setting: Combination, draw: Draw) -> Network:
        """Build a network that has seen only the training samples."""
        x, t = self.samples.take(draw.train)
        with private_stream(draw.weight_seed):
            net = setting.network(x, t)
        for port, given, whole in (
            (net.input, x, self.samples.x),
            (net.output, t, self.samples.t),
        ):
            is_foreign = port.processFcns and not np.array_equal(port.range, row_ranges(given))
            if is_foreign and np.array_equal(port.range, row_ranges(whole)):
                raise ValueError(
                    "build scaled the network by all samples, the held-out ones too. Make the "
                    "network inside build, from the x and t that it is given."
                )
        if not self.divide:
            net.divideFcn = ""
        elif self.uses_all or not self.design.splitter.is_plain:
            self._divide_like_the_study(net, draw.train)
        return net

    def _divide_like_the_study(self, net: Network, given: Indices) -> None:
        """Make a random validation split respect the classes, the groups or the time order."""
        if (net.divideFcn, net.divideMode) != ("dividerand", "sample"):
            return
        ratios = net.divideParam
        ratios.check()
        share = ratios.valRatio / (ratios.trainRatio + ratios.valRatio + ratios.testRatio or 1)
        validates = self.design.splitter.validation(given, share)
        net.divideFcn = "divideind"
        net.divideParam = {
            "trainInd": np.flatnonzero(~validates),
            "valInd": np.flatnonzero(validates),
        }

    def error_weights(self, draw: Draw, t: Array) -> Array | None:
        """Return the class weight of each sample in `t`."""
        if self.class_weights is None:
            return None
        return self.class_weights.of_classes(self.samples.t[:, draw.train]) @ t

    def train(self, net: Network, draw: Draw, callback: Callback | None = None) -> Network:
        x, t = self.samples.take(draw.train)
        # A stream of its own, so that the validation split does not depend on the network's size.
        with private_stream(draw.division_seed):
            return train(net, x, t, ew=self.error_weights(draw, t), callback=callback)

    def finish(
        self, setting: Combination, draw: Draw, callback: Callback | None = None
    ) -> tuple[Network, Row]:
        """Return the network as it is scored, which unpacks into ``[net, tr]``, and its cost."""
        start = time.perf_counter()
        net = self.network(setting, draw)
        build_seconds = time.perf_counter() - start
        if is_designed(net):
            record = TrainingRecord(time=np.array([build_seconds]), stop=DESIGNED)
            neurons = sum(layer.size for layer in list(net.layers)[:-1])
            cost = {"neurons": neurons, "seconds": build_seconds, "stop": DESIGNED}
            return with_record(net, record), cost
        trained = self.train(net, draw, callback)
        _, tr = trained
        return trained, _progress(tr, build_seconds, setting.error_unit(net))

    def run(self, setting: Combination, seed: int, fold: int) -> Row:
        """Return the outcome and the error curve. A failure is an outcome too."""
        draw = self.design.draw(seed, fold)
        row: Row = {"setting": setting.name, "seed": seed, "fold": fold}
        found: Row = {}
        try:
            with warnings.catch_warnings(action="ignore", category=NnWarning):
                net, cost = self.finish(setting, draw)
                for name, chosen in (("test", draw.test), ("train", draw.train)):
                    if len(chosen):
                        x, t = self.samples.take(chosen)
                        own = scores(t, net(x), bool(self.samples.classes))
                        found |= {f"{name}_{measure}": value for measure, value in own.items()}
        except Exception as error:  # the user's builder or trainer may raise anything
            return row | {"stop": f"{FAILED}{type(error).__name__}: {error}"}
        return row | found | cost


def has_failed(run: Row) -> bool:
    """A run that has failed has no measurements, only the error in its 'stop'."""
    return math.isnan(run.get("seconds", math.nan))


def column(rows: Sequence[Row], name: str) -> Array:
    """Return one field of all rows, with NaN where a row lacks it."""
    return np.array([row.get(name, math.nan) for row in rows], np.float64)


def accuracy(t: Array, y: Array) -> float:
    """Return the percentage of samples whose largest output is the right one."""
    return float(100 * np.count_nonzero(y.argmax(axis=0) == t.argmax(axis=0)) / t.shape[1])


def _progress(tr: TrainingRecord, build_seconds: float, error_unit: float) -> Row:
    seconds, met = build_seconds + float(tr.time[-1]), tr.stop == Stop.GOAL
    row: Row = {"epochs": tr.num_epochs, "best_epoch": int(tr.best_epoch)}
    row.update(seconds=seconds, stop=tr.stop)
    if tr.goal > 0:
        row.update(goal_met=int(met), seconds_to_goal=seconds if met else math.nan)
    # The plots have logarithmic axes, so late epochs can be thinned out.
    kept = np.unique(np.geomspace(1, tr.num_epochs + 1, _CURVE_POINTS).round().astype(int) - 1)
    curve = tr.epoch, build_seconds + tr.time, error_unit * tr.perf
    return row | {"curve": [series[kept].tolist() for series in curve]}


def describe_network(net: Network, setting: Combination) -> Row:
    """Return the columns that say which network a setting is."""
    *hidden, _ = (layer.size for layer in net.layers)
    size = hidden[0] if len(hidden) == 1 else sizes_text(hidden)
    if has_given_weights(net):  # its size may differ from run to run
        size = setting.hidden[0] if setting.hidden else ""
    return {
        "trainer": net.trainFcn,
        "hidden": size,
        "transfer": "+".join(layer.transferFcn for layer in net.layers),
    }
