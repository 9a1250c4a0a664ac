import subprocess
import sys
import time

import numpy as np
import pytest

from nnclone import bodyfat_dataset, feedforwardnet, getwb, load, perform, train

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
