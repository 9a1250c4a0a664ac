"""Time series, other networks, files and commands, each at a size and at ten times that size."""

import io
import tempfile
import warnings
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import nnclone as nn
from benchmarks import scaling
from benchmarks.ours import for_epochs
from benchmarks.scaling import Job
from benchmarks.workloads import Array, Workload
from nnclone.cli import main

_SCRIPT = """
data = readmatrix('table.csv');
[p, ps] = mapminmax(data(:, 1:end-1)');
t = data(:, end)';
net = fitnet(7, 'trainscg');
net.trainParam.epochs = 20;
net = train(net, p, t);
for i = 1:length(t)
    e(i) = t(i) - sim(net, p(:, i));
end
rmse = sqrt(mean(e .^ 2))
"""


def _data(size: int) -> tuple[Array, Array]:
    nn.rng(0)
    return Workload((7, 1), 1000 * size).data()


def _series(make: Callable[[], Any], size: int, folder: Path) -> Job:
    x, t = _data(size)

    def job() -> Any:
        net, series = for_epochs(make(), 3), (nn.con2seq(x[:3]), nn.con2seq(t))
        has_feedback = net.output.feedbackMode != "none"
        xs, xi, ai, ts = nn.preparets(net, series[0], *[[]] * has_feedback, series[1])
        return nn.cell2mat(nn.train(net, xs, ts, xi, ai)(xs, xi, ai))

    return job


def _on_data(call: Callable[[Array, Array], Any], size: int, folder: Path) -> Job:
    return partial(call, *_data(size))


def _three_epochs(net: Any, *data: Array) -> Any:
    net.trainParam.epochs, net.trainParam.showWindow = 3, False
    return nn.train(net, *data)


def _classes(t: Array) -> Array:
    return np.vstack([t > 0, t <= 0]) * 1.0


def _trained(call: Callable[..., Any], size: int, folder: Path) -> Job:
    x, t = _data(size)
    [net, tr] = _three_epochs(nn.fitnet(7), x, t)
    return partial(call, net, x, t, tr)


def _saved_series(is_loaded: bool, size: int, folder: Path) -> Job:
    save = partial(nn.save, folder / "series.mat", series=nn.con2seq(_data(size)[0]))
    save()
    return partial(nn.load, folder / "series.mat") if is_loaded else save


def _files(size: int, folder: Path) -> None:
    x, t = _data(size)
    names = ",".join([*(f"x{row}" for row in range(len(x))), "y"])
    np.savetxt(folder / "table.csv", np.vstack([x, t]).T, "%.5f", ",", header=names, comments="")
    (folder / "script.m").write_text(_SCRIPT, encoding="utf-8")
    _command("train @table.csv --target y --hidden 3 --restarts 1 --out @model.mat --force", folder)


def _with_files(call: Callable[[Path], Any], size: int, folder: Path) -> Job:
    _files(size, folder)
    return partial(call, folder)


def _command(line: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as results, chdir(results):
        status = main([word.replace("@", f"{folder}/") for word in line.split()])
    if status:
        raise RuntimeError(f"nnclone {line} ended with the status {status}")


_NETWORKS: dict[str, Callable[[], Any]] = {
    "narxnet, open": lambda: nn.narxnet([1, 2, 3], [1, 2], 7),
    "narxnet, closed": lambda: nn.narxnet([1, 2, 3], [1, 2], 7, "closed"),
    "distdelaynet": lambda: nn.distdelaynet([[1, 2], [1, 3]], 7),
    "layrecnet, trainlm": lambda: nn.layrecnet([1], 7),
    "layrecnet, trainscg": lambda: nn.layrecnet([1], 7, "trainscg"),
}
_CALLS: dict[str, Callable[[Array, Array], Any]] = {
    "newrb, 50 neurons": lambda x, t: nn.newrb(x[:, ::3], t[:, ::3], 0, 2, 50),
    "newgrnn of 500 samples, sim": lambda x, t: nn.newgrnn(x[:, :500], t[:, :500])(x),
    "newpnn of 500 samples, sim": lambda x, t: nn.newpnn(x[:, :500], _classes(t[:, :500]), 1)(x),
    "perceptron": lambda x, t: _three_epochs(nn.perceptron(), x, _classes(t)),
    "linearlayer, adapt": lambda x, t: nn.adapt(nn.linearlayer([0, 1]), *map(nn.con2seq, (x, t))),
    "selforgmap": lambda x, t: _three_epochs(nn.selforgmap([7, 9]), x),
    "competlayer": lambda x, t: _three_epochs(nn.competlayer(6), x),
    "lvqnet": lambda x, t: _three_epochs(nn.lvqnet(8), x, _classes(t)),
}
_REPORTS: dict[str, Callable[..., Any]] = {
    "score_table": nn.score_table,
    "input_importance": nn.input_importance,
    "plot_predictions": lambda *given: nn.plot_predictions(*given).savefig(io.BytesIO()),
}
_FILE_CALLS: dict[str, Callable[[Path], Any]] = {
    "readtable": lambda folder: nn.readtable(folder / "table.csv"),
    "readmatrix, xlswrite": lambda folder: nn.writematrix(
        nn.readmatrix(folder / "table.csv"), folder / "table.xlsx", "WriteMode", "replacefile"
    ),
    "predict": lambda folder: nn.predict(nn.load(folder / "model.mat").net, folder / "table.csv"),
    "run": lambda folder: nn.run(folder / "script.m"),
}
_COMMANDS = [
    "run @script.m",
    "port @script.m --out .",
    "compare @table.csv --target y --hidden 3,5 --seeds 2 --jobs 1",
    "train @table.csv --target y --hidden 5 --jobs 1 --out model.mat",
    "sim @model.mat @table.csv --out predictions.csv",
    "report @model.mat @table.csv --out report",
    "export @model.mat model.c model.xlsx model.tex",
]

JOBS = {
    **{name: partial(_series, make) for name, make in _NETWORKS.items()},
    **{name: partial(_on_data, call) for name, call in _CALLS.items()},
    **{name: partial(_trained, call) for name, call in _REPORTS.items()},
    "save, a series": partial(_saved_series, False),
    "load, a series": partial(_saved_series, True),
    **{name: partial(_with_files, call) for name, call in _FILE_CALLS.items()},
    **{
        f"nnclone {line.split()[0]}": partial(_with_files, partial(_command, line))
        for line in _COMMANDS
    },
}


def measure_all() -> dict[str, list[dict[str, float]]]:
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        return scaling.measure_all(JOBS)
