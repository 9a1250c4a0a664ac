"""A worker process has a stream of its own, until it calls rng."""

import json
import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

SCRIPT = """
import json, multiprocessing, sys
from concurrent.futures import ProcessPoolExecutor
from nnclone import rand, rng

{top}
DATA = rand()

def job():
    unseeded = rand()
    rng(9)
    return [DATA, unseeded, rand()]

def in_a_new_worker():
{worker}

if __name__ == "__main__":
    print(json.dumps([in_a_new_worker(), in_a_new_worker(), job()]))
"""
POOL = """
    with ProcessPoolExecutor(1, multiprocessing.get_context({!r})) as pool:
        return pool.submit(job).result()
"""
JOBLIB = """
    from joblib import Parallel, delayed
    from joblib.externals.loky import get_reusable_executor
    [result] = Parallel(2)([delayed(job)()])
    get_reusable_executor().shutdown()
    return result
"""
DASK = """
    import dask
    return dask.delayed(job)().compute(scheduler="processes", num_workers=1)
"""
WORKERS = {method: POOL.format(method) for method in multiprocessing.get_all_start_methods()}
WORKERS |= {"joblib": JOBLIB, "dask": DASK}


@pytest.mark.parametrize(
    ("worker", "top"), [*((worker, "rng(3)") for worker in WORKERS), ("spawn", "")]
)
def test_workers_differ_unless_seeded_and_share_the_scripts_data(worker, top, tmp_path):
    if worker == "dask":
        pytest.importorskip("dask")
    script = tmp_path / "restarts.py"
    script.write_text(SCRIPT.format(top=top, worker=WORKERS[worker]))
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    output = subprocess.check_output([sys.executable, script], env=environment, timeout=120)
    data, (first, second, parent), seeded = zip(*json.loads(output), strict=True)

    expected = np.random.RandomState(3 if top else 5489).random_sample(2)
    assert set(data) == {expected[0]} and parent == expected[1]
    assert len({first, second, *expected}) == 4
    assert set(seeded) == {np.random.RandomState(9).random_sample()}
