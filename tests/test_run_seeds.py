"""A script under many seeds."""

import os
from pathlib import Path

import joblib
import numpy as np
import pytest
import scipy.io

from nnclone import NnWarning
from nnclone.cli import main
from nnclone.scripts.reading import ScriptError, translation_of
from nnclone.scripts.repeating import repeat
from nnclone.scripts.running import run

DRAWS = np.array([np.random.RandomState(seed).rand() for seed in (1, 2, 3, 4)])
# It reads back what it wrote, so runs that shared a file would mix up their values.
THROUGH_A_FILE = """
load scale.txt
r = scale * rand
save result.mat r
clear r
load result.mat
s.pair = [r, 1];
"""


@pytest.fixture(autouse=True)
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own").mkdir()
    Path("own/scale.txt").write_text("10\n")
    scipy.io.savemat("own/result.mat", {"r": -1.0})
    Path("own/script.m").write_text(THROUGH_A_FILE)
    return Path("own/script.m")


def test_the_table_and_the_saved_values(script, capsys):
    options = ["--seeds", "4", "--report", "r,s.pair", "--jobs", "1", "--save", "all.mat"]
    assert main(["run", str(script), *options]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "4 of 4 runs ended, with seeds 1 to 4."
    rows = {line.split()[0]: list(map(float, line.split()[1:])) for line in lines[3:]}
    r = 10 * DRAWS
    assert np.allclose(rows["r"], [r.mean(), r.std(ddof=1), r.min(), np.median(r), r.max()], 1e-4)
    assert rows["s.pair(2)"] == [1, 0, 1, 1, 1]
    assert np.array_equal(scipy.io.loadmat("all.mat")["r"], r[:, None])


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_runs_keep_their_files_apart(script, backend):
    Path("own/script_runs").mkdir()
    with joblib.parallel_config(backend=backend):
        spread = run(script, seed=2, seeds=3, report=["r"], jobs=2)
    assert np.array_equal(spread["r"], 10 * DRAWS[1:])
    assert scipy.io.loadmat("own/result.mat")["r"] == -1 and not os.listdir("own/script_runs")
    assert scipy.io.loadmat("own/script_runs_2/seed_3/result.mat")["r"] == 10 * DRAWS[2]


def test_failed_runs_are_listed(script, capsys):
    script.write_text("r = rand;\nif r > 0.9, error('too high'); end")
    assert main(["run", str(script), "--seeds", "4", "--report", "r", "--jobs", "1"]) == 1
    out = capsys.readouterr().out
    assert "3 of 4 runs" in out and "leaves out seed 4: script.m:2: too high" in out
    script.write_text("r = 'text';")
    with pytest.raises(ScriptError, match=r"All 10 runs .* failed.*char"):
        run(script, seeds=1000, report="r", jobs=1)


def test_a_script_that_seeds_itself_is_noticed(script):
    script.write_text("rng(0); r = rand; plot(r)")
    with pytest.warns(NnWarning, match="sets its own seed"):
        run(script, seeds=2, report="r", jobs=1)
    assert not Path("own/script_figures").exists()


def test_a_dask_cluster_needs_no_common_folder(script):
    distributed = pytest.importorskip("distributed")
    translation = translation_of(script)
    script.unlink()  # a worker that does not find the script uses the files that it was sent
    cluster = distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )
    with cluster, distributed.Client(cluster) as client, joblib.parallel_config(backend="dask"):
        spread = repeat(translation, 1, 4, "r", -1)
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(executed.values()) > 0
    assert np.array_equal(spread["r"], 10 * DRAWS)
    assert len(os.listdir("own/script_runs")) == 4
