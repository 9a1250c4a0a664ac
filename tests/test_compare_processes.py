"""`compare` beside another process, and when its own is killed."""

import os
import subprocess
import sys
import threading

import joblib
import pytest

from nnclone import compare, iris_dataset
from nnclone.studies import comparison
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
