import errno
import os
import subprocess
import sys
import time

import numpy as np
import pytest

from nnclone import NnWarning, bodyfat_dataset, feedforwardnet, getwb, load, perform, train
from nnclone.toolbox import checkpoint

X, T = bodyfat_dataset()

# The fourth write stops half way and says so; then it waits to be killed.
STALLING_RUN = """
import os, sys, time
from nnclone import *

writes, fsync = 0, os.fsync

def stall(descriptor):
    global writes
    writes += 1
    if writes == 4:
        os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
        print('writing', flush=True)
        time.sleep(60)
    fsync(descriptor)

os.fsync = stall
"""
ENDLESS_RUN = """
import sys
from nnclone import *

net = feedforwardnet(30, 'trainrp')
net.divideFcn = ''
net.trainParam.epochs = 10**9
train(net, *bodyfat_dataset(), 'CheckpointFile', sys.argv[1], 'CheckpointDelay', 0)
"""


def start(script, path):
    return subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE)


def whole_checkpoint(path):
    """Load it, and check that its network is the one that its record describes."""
    saved = load(path).checkpoint
    assert perform(saved.net, T, saved.net(X)) == pytest.approx(saved.tr.best_perf, rel=1e-12)
    return saved


def test_kill_in_the_middle_of_a_write_leaves_the_last_checkpoint(tmp_path):
    with start(STALLING_RUN + ENDLESS_RUN, tmp_path / "run.mat") as process:
        try:
            assert process.stdout.readline().strip() == b"writing"
        finally:
            process.kill()
    saved = whole_checkpoint(tmp_path / "run.mat")
    assert (saved.number, saved.tr.num_epochs) == (3, 2)


def test_training_resumes_after_a_kill_at_any_moment(tmp_path):
    path = tmp_path / "run.mat"
    with start(ENDLESS_RUN, path) as process:
        try:
            while not path.exists() and process.poll() is None:
                time.sleep(0.01)
            time.sleep(0.2)
            assert process.poll() is None
        finally:
            process.kill()
    saved = whole_checkpoint(path)
    saved.net.trainParam.epochs = 50
    [_, tr] = train(saved.net, X, T)
    assert tr.perf[0] == pytest.approx(saved.tr.best_perf) and tr.best_perf < tr.perf[0]


def test_last_checkpoint_is_the_result(tmp_path):
    [net, tr] = train(feedforwardnet(3), X, T, "CheckpointFile", tmp_path / "run")
    saved = load(tmp_path / "run.mat").checkpoint
    assert np.array_equal(getwb(saved.net), getwb(net))
    assert (saved.number, saved.tr.stop) == (2, tr.stop)


def short_run(path, delay=0, epochs=5, callback=None):
    net = feedforwardnet(3)
    net.divideFcn = ""
    net.trainParam.epochs = epochs
    return train(net, X, T, "CheckpointFile", path, "CheckpointDelay", delay, callback=callback)


def crash_at(epoch, error=KeyboardInterrupt):
    def callback(net, tr):
        if tr.num_epochs == epoch:
            raise error

    return callback


@pytest.fixture
def pauses(monkeypatch):
    made = []
    monkeypatch.setattr(checkpoint.time, "sleep", made.append)
    return made


def fail_writes(monkeypatch, numbers, code):
    """Make these writes fail, counted from 1, at their last step."""
    replace, calls = os.replace, []

    def failing(source, target):
        calls.append(target)
        if len(calls) in numbers:
            raise OSError(code, os.strerror(code))
        replace(source, target)

    monkeypatch.setattr(os, "replace", failing)


@pytest.mark.filterwarnings("error::nnclone.NnWarning")
def test_a_file_that_is_held_for_a_moment_is_written(tmp_path, monkeypatch, pauses):
    fail_writes(monkeypatch, (2, 3), errno.EACCES)
    net = short_run(tmp_path / "run.mat", delay=60)
    assert np.array_equal(getwb(whole_checkpoint(tmp_path / "run.mat").net), getwb(net))
    assert len(pauses) == 2


@pytest.mark.parametrize("first_failure", [1, 3])
def test_a_full_disk_does_not_cost_the_network(tmp_path, monkeypatch, pauses, first_failure):
    fail_writes(monkeypatch, range(first_failure, 1000), errno.ENOSPC)
    with pytest.warns(NnWarning) as warned:
        [_, tr] = short_run(tmp_path / "run.mat", epochs=20)
    first, last = (str(warning.message) for warning in warned)
    assert "No space" in first and "goes on" in first and "save the network yourself" in last
    assert tr.num_epochs == 20 and sum(pauses) < 2
    assert [load(path).checkpoint.number for path in tmp_path.iterdir()] == [2][: first_failure - 1]


def test_checkpoints_go_on_when_the_disk_has_room_again(tmp_path, monkeypatch, pauses):
    fail_writes(monkeypatch, range(2, 8), errno.ENOSPC)
    with pytest.warns(NnWarning, match="goes on") as warned:
        short_run(tmp_path / "run.mat")
    assert len(warned) == 1 and whole_checkpoint(tmp_path / "run.mat").tr.num_epochs == 5


def test_a_bad_path_is_refused_before_training(tmp_path):
    (tmp_path / "run.mat").touch(0o444)
    with pytest.raises(PermissionError, match="write-protected"):
        short_run(tmp_path / "run", callback=crash_at(0, AssertionError))
    with pytest.raises(FileNotFoundError, match="no folder"):
        short_run(tmp_path / "none" / "run", callback=crash_at(0, AssertionError))


@pytest.fixture
def finished(tmp_path):
    short_run(tmp_path / "run.mat")
    return tmp_path / "run.mat", (tmp_path / "run.mat").read_bytes()


def test_a_restart_leaves_the_file_until_a_checkpoint_is_due(finished):
    path, before = finished
    seen = []
    net = short_run(path, delay=60, callback=lambda net, tr: seen.append(path.read_bytes()))
    assert seen == [before] * 6 and list(path.parent.iterdir()) == [path]
    assert np.array_equal(getwb(whole_checkpoint(path).net), getwb(net))


def test_starting_weights_never_replace_a_checkpoint(finished):
    path, before = finished
    with pytest.warns(NnWarning, match="left as it was"):
        short_run(path, epochs=0)
    with pytest.warns(NnWarning, match="left as it was"), pytest.raises(KeyboardInterrupt):
        short_run(path, callback=crash_at(0))
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(("delay", "error"), [(0, KeyboardInterrupt), (60, ZeroDivisionError)])
def test_unfinished_restarts_lose_no_earlier_run(finished, delay, error):
    path, before = finished
    for attempt in (1, 2):
        with pytest.warns(NnWarning, match=f"run-earlier-{attempt}"), pytest.raises(error):
            short_run(path, delay, callback=crash_at(attempt + 1, error))
    assert path.with_name("run-earlier-1.mat").read_bytes() == before
    assert whole_checkpoint(path.with_name("run-earlier-2.mat")).tr.num_epochs == 2
    assert whole_checkpoint(path).tr.num_epochs == 3


def test_a_finished_restart_replaces_the_file_and_its_copy(finished):
    path, _ = finished
    with pytest.warns(NnWarning, match="until the run finishes"):
        short_run(path, epochs=7)
    assert list(path.parent.iterdir()) == [path] and whole_checkpoint(path).tr.num_epochs == 7
