"""Jobs that no target names, each at a size and at ten times that size."""

import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import nnclone as nn
from benchmarks.measuring import best_of
from benchmarks.ours import for_epochs
from benchmarks.workloads import Workload

Job = Callable[[], Any]
TRAINERS = ["lm", "br", "bfg", "scg", "cgb", "cgf", "cgp", "oss", "rp", "gd", "gdm", "gda", "gdx"]


def _training(
    size: int,
    folder: Path,
    trainer: str = "trainlm",
    hidden: tuple[int, ...] = (12,),
    output: str = "purelin",
    build: Any = nn.newff,
    split: bool = False,
    missing: bool = False,
    wide: bool = False,
) -> Job:
    work = Workload((1000 * size, 3), 50) if wide else Workload((6, 3), 1000 * size)
    x, t = work.data()
    if output != "purelin":
        t = np.eye(3)[:, t.argmax(axis=0)]
    if missing:
        t[np.random.default_rng(0).random(t.shape) < 0.1] = np.nan
    nn.rng(0)
    net = build(nn.minmax(x), [*hidden, 3], ["tansig"] * len(hidden) + [output], trainer)
    if split:
        net.divideFcn = "dividerand"
    for_epochs(net, 5 if trainer in ("trainlm", "trainbr") else 20)
    return lambda: nn.train(net, x, t, nargout=2)[1]


def _table(size: int) -> Any:
    return np.random.default_rng(0).random((1000 * size, 10))


def _load_mat(size: int, folder: Path) -> Job:
    nn.save(folder / "data.mat", data=_table(size))
    return lambda: nn.load(folder / "data.mat")


def _load_text(size: int, folder: Path) -> Job:
    np.savetxt(folder / "data.txt", _table(size))
    return lambda: nn.load(folder / "data.txt")


def _xlsread(size: int, folder: Path) -> Job:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in _table(size).tolist():
        sheet.append(row)
    book.save(folder / "data.xlsx")
    return lambda: nn.xlsread(folder / "data.xlsx")


def _compare(size: int, folder: Path) -> Job:
    x, t = nn.iris_dataset()
    trainers = ["trainlm", "trainrp"]
    return lambda: nn.compare(x, t, trainers=trainers, hidden=[4, 8], seeds=2 * size)


def _plot(name: str, size: int, folder: Path) -> Job:
    from matplotlib import pyplot

    x, t = Workload((1, 3), 1000 * size).data()
    net = nn.newff(nn.minmax(x), [5, 3], ["tansig", "purelin"], "traingdx")
    net, tr = nn.train(for_epochs(net, 100 * size), x[:, :100], t[:, :100])
    y, classes = nn.sim(net, x), np.eye(3)[:, t.argmax(axis=0)]
    arguments = {
        "plotperform": [tr],
        "plottrainstate": [tr],
        "plotregression": [t, y],
        "ploterrhist": [t - y],
        "plotconfusion": [classes, y],
        "plotroc": [classes, y],
        "plotfit": [net, x, t],
    }[name]

    def draw() -> None:
        figure = getattr(nn, name)(*arguments)
        figure.savefig(folder / "plot.png")
        pyplot.close(figure)

    return draw


_PLOTS = ["perform", "trainstate", "regression", "errhist", "confusion", "roc", "fit"]
_SHAPES: dict[str, dict[str, Any]] = {
    "deep": {"hidden": (8, 8, 8, 8)},
    "cascade": {"hidden": (8, 8), "build": nn.newcf},
    "logsig output": {"output": "logsig"},
    "softmax output": {"output": "softmax"},
    "validation": {"split": True},
    "NaN targets": {"missing": True},
    "1,000 inputs, 50 samples": {"wide": True},
}
JOBS: dict[str, Callable[[int, Path], Job]] = {
    **{f"train{name}": partial(_training, trainer=f"train{name}") for name in TRAINERS},
    **{
        f"{shape}, {trainer}": partial(_training, trainer=trainer, **options)
        for shape, options in _SHAPES.items()
        for trainer in ("trainlm", "trainscg")
    },
    "load, .mat": _load_mat,
    "load, text": _load_text,
    "xlsread": _xlsread,
    "compare": _compare,
    **{f"plot{name}": partial(_plot, f"plot{name}") for name in _PLOTS},
}


def _measure(job: Job) -> dict[str, float]:
    seconds, result = best_of(job, 0.1)
    if isinstance(result, nn.TrainingRecord):
        seconds /= result.num_epochs
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {"seconds": seconds, "megabytes": peak / 1e6}


def measure_all(
    jobs: dict[str, Callable[[int, Path], Job]] = JOBS,
) -> dict[str, list[dict[str, float]]]:
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, prepare in jobs.items():
            prepare(1, Path(folder))()  # loads what the job imports
            results[name] = [_measure(prepare(size, Path(folder))) for size in (1, 10)]
    return results
