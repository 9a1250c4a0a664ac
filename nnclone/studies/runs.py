"""One run: train a setting on one draw of the samples, and measure it."""

import math
import time
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array, row_ranges
from nnclone.errors import NnWarning
from nnclone.network.network import Network
from nnclone.optimize.record import TrainingRecord
from nnclone.optimize.trainer import Stop
from nnclone.stream import private_stream
from nnclone.studies.design import Design, Draw
from nnclone.studies.networks import has_given_weights, is_designed, with_record
from nnclone.studies.samples import Dataset
from nnclone.studies.settings import Combination, sizes_text
from nnclone.toolbox.training import train

Row = dict[str, Any]
FAILED = "Failed: "
DESIGNED = "Designed."
_CURVE_POINTS = 60


class Study(NamedTuple):
    """All that a worker needs besides the setting."""

    samples: Dataset
    design: Design
    divide: bool

    @property
    def scored_set(self) -> str:
        return "test" if self.design.held_out else "train"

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
        return net

    def train(self, net: Network, draw: Draw) -> Network:
        # A stream of its own, so that the validation split does not depend on the network's size.
        with private_stream(draw.division_seed):
            return train(net, *self.samples.take(draw.train))

    def finish(self, setting: Combination, draw: Draw) -> tuple[Network, Row]:
        """Return the network as it is scored, which unpacks into ``[net, tr]``, and its cost."""
        start = time.perf_counter()
        net = self.network(setting, draw)
        design_seconds = time.perf_counter() - start if has_given_weights(net) else 0.0
        if is_designed(net):
            record = TrainingRecord(time=np.array([design_seconds]), stop=DESIGNED)
            neurons = sum(layer.size for layer in list(net.layers)[:-1])
            cost = {"neurons": neurons, "seconds": design_seconds, "stop": DESIGNED}
            return with_record(net, record), cost
        trained = self.train(net, draw)
        _, tr = trained
        return trained, _progress(tr, design_seconds)

    def run(self, setting: Combination, seed: int, fold: int) -> Row:
        """Return the outcome and the error curve. A failure is an outcome too."""
        draw = self.design.draw(seed, fold)
        row: Row = {"setting": setting.name, "seed": seed, "fold": fold}
        scores: Row = {}
        try:
            with warnings.catch_warnings(action="ignore", category=NnWarning):
                net, cost = self.finish(setting, draw)
                for name, chosen in (("test", draw.test), ("train", draw.train)):
                    if len(chosen):
                        own = self._scores(net, *self.samples.take(chosen))
                        scores |= {f"{name}_{measure}": value for measure, value in own.items()}
        except Exception as error:  # the user's builder or trainer may raise anything
            return row | {"stop": f"{FAILED}{type(error).__name__}: {error}"}
        return row | scores | cost

    @np.errstate(all="ignore")
    def _scores(self, net: Network, x: Array, t: Array) -> dict[str, float]:
        y = net(x)
        squares = np.mean((t - y) ** 2, axis=1)
        mse = float(squares.mean())
        if not math.isfinite(mse):
            raise FloatingPointError("the network's errors are not finite.")
        if self.samples.classes:
            return {"accuracy": accuracy(t, y), "mse": mse}
        r2 = np.where(np.ptp(t, axis=1) > 0, 1 - squares / t.var(axis=1), np.nan)
        scores = {"mse": mse, "rmse": mse**0.5, "mae": np.abs(t - y).mean(), "r2": r2.mean()}
        for target in range(len(t) if len(t) > 1 else 0):
            scores[f"rmse_{target + 1}"] = squares[target] ** 0.5
            scores[f"r2_{target + 1}"] = r2[target]
        return {name: float(value) for name, value in scores.items()}


def has_failed(run: Row) -> bool:
    """A run that has failed has no measurements, only the error in its 'stop'."""
    return math.isnan(run.get("seconds", math.nan))


def column(rows: Sequence[Row], name: str) -> Array:
    """Return one field of all rows, with NaN where a row lacks it."""
    return np.array([row.get(name, math.nan) for row in rows], np.float64)


def accuracy(t: Array, y: Array) -> float:
    """Return the percentage of samples whose largest output is the right one."""
    return float(100 * np.count_nonzero(y.argmax(axis=0) == t.argmax(axis=0)) / t.shape[1])


def _progress(tr: TrainingRecord, design_seconds: float) -> Row:
    seconds, met = design_seconds + float(tr.time[-1]), tr.stop == Stop.GOAL
    row: Row = {"epochs": tr.num_epochs, "best_epoch": int(tr.best_epoch)}
    row.update(seconds=seconds, stop=tr.stop)
    if tr.goal > 0:
        row.update(goal_met=int(met), seconds_to_goal=seconds if met else math.nan)
    # The plots have logarithmic axes, so late epochs can be thinned out.
    kept = np.unique(np.geomspace(1, tr.num_epochs + 1, _CURVE_POINTS).round().astype(int) - 1)
    curve = tr.epoch, design_seconds + tr.time, tr.perf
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
