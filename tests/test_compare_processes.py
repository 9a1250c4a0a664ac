"""`compare` beside another process, and when its own is killed."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest

from nnclone import compare, iris_dataset, newff
from nnclone.studies import comparison, sweep, workers
from nnclone.studies.workers import parallel

# Each worker says that it has begun a run, and then stays in it for a minute.
STALLING = """
import os, sys, time
from nnclone import *

parent = os.getpid()

def build(x, t):
    if os.getpid() != parent:
        os.write(1, b'working\\n')
        time.sleep(60)
    return newff(x, t, 2)

compare(*iris_dataset(), build=build, seeds=int(sys.argv[2]), jobs=2, out=sys.argv[1])
"""


@pytest.mark.parametrize(("how", "seeds"), [("terminate", 4), ("kill", 1)], ids=["busy", "idle"])
def test_a_study_holds_its_folder_until_killed_and_takes_its_workers_along(
    tmp_path, monkeypatch, how, seeds
):
    monkeypatch.setattr(comparison, "png_bytes", lambda figure: b"")
    command = [sys.executable, "-c", STALLING, tmp_path, str(seeds)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout.readline().strip() == b"working"
            manifest = (tmp_path / "nnclone-study.json").read_bytes()
            with pytest.raises(BlockingIOError, match="Another study is running"):
                compare(*iris_dataset(), hidden=3, seeds=2, out=tmp_path)
            assert (tmp_path / "nnclone-study.json").read_bytes() == manifest
        finally:
            getattr(process, how)()
        # The workers share the pipe, so it ends only when the last of them has.
        process.communicate(timeout=30)
    assert len(compare(*iris_dataset(), hidden=3, seeds=2, out=tmp_path).runs) == 2


def test_the_users_own_initializer_still_runs():
    def mark(value):
        os.environ["NNCLONE_TEST_MARK"] = value

    with joblib.parallel_config("loky", initializer=mark, initargs=("set",)):
        assert parallel(2)([joblib.delayed(os.getenv)("NNCLONE_TEST_MARK")]) == ["set"]


def test_threads_as_workers_watch_no_parent():
    with joblib.parallel_config("threading"):
        assert parallel(2)(joblib.delayed(abs)(n) for n in (-1, -2)) == [1, 2]
    assert not any("_end_with_parent" in thread.name for thread in threading.enumerate())


@pytest.fixture
def eager(monkeypatch):
    """Every sweep repays two workers. The list gets the size of each batch that they are given."""
    batches, run_on_workers = [], sweep._run_on_workers

    def counting(study, todo, *others):
        batches.append(len(todo))
        run_on_workers(study, todo, *others)

    monkeypatch.setattr(workers, "_SECONDS_TO_START", 0)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    monkeypatch.setattr(sweep, "_run_on_workers", counting)
    return batches


def errors(**options):
    return [run["test_mse"] for run in compare(*iris_dataset(), seeds=4, **options).runs]


def test_workers_are_used_only_where_they_repay_their_start():
    assert workers.save_time(2, 60)
    assert not workers.save_time(1, 60) and not workers.save_time(64, 1)


def test_a_long_sweep_goes_to_workers_with_the_same_results(eager):
    assert errors(hidden=[2, 3]) == errors(hidden=[2, 3], jobs=1) and eager == [7, 8]


def test_builders_that_workers_cannot_repeat_stay_here(eager):
    lock, parent = threading.Lock(), os.getpid()

    def unpicklable(x, t):
        with lock:
            return newff(x, t, 2)

    def different_there(x, t):
        return newff(x, t, 2 if os.getpid() == parent else 3)

    assert errors(build=unpicklable) == errors(build=different_there) == errors(hidden=2, jobs=1)
    assert eager == [4]


def test_a_run_that_fails_on_a_worker_is_made_here(eager):
    probe, parent = compare(*iris_dataset(), seeds=4, jobs=1), os.getpid()
    doomed = iris_dataset()[0][:, probe.split(probe.runs[2])[0]]

    def homesick(x, t):
        if os.getpid() != parent and (x == doomed).all():
            raise MemoryError
        return newff(x, t, 10)

    assert errors(build=homesick) == [run["test_mse"] for run in probe.runs] and eager == [4, 3]


def test_time_limits_and_threads_start_no_workers(eager):
    errors(params={"time": 60})
    with ThreadPoolExecutor(1) as pool:
        pool.submit(errors).result()
    assert not eager


def test_a_worker_starts_no_workers():
    assert parallel(2)([joblib.delayed(workers.free_cores)()]) == [1]
