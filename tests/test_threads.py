"""BLAS is held to one thread while we work and gets its threads back, whatever its kind."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from functools import cache

import joblib
import numpy as np
import pytest
import scipy.linalg  # noqa: F401 (so that its BLAS is there from the start)
import threadpoolctl

from nnclone.engine import blas
from nnclone.engine.blas import blas_threads_restored, one_blas_thread
from nnclone.engine.threads import WORTH_A_THREAD, Team


class FakeLibrary:
    """Stands for threadpoolctl's search, its selection and its controller of one library."""

    filepath = "fake"

    def __init__(self, per_thread=False, is_found=True):
        self.lib_controllers = [self] if is_found else []
        self.setting = threading.local() if per_thread else self

    def select(self, **conditions):
        return self

    def limit(self, limits):
        return nullcontext()

    def get_num_threads(self):
        return getattr(self.setting, "count", 3)

    def set_num_threads(self, count):
        self.setting.count = count


@pytest.fixture
def install(monkeypatch):
    def install(library):
        monkeypatch.setattr(threadpoolctl, "ThreadpoolController", lambda: library)
        monkeypatch.setattr(blas, "_known", {})
        monkeypatch.setattr(blas, "_libraries", cache(blas._libraries.__wrapped__))
        return library

    return install


@pytest.fixture(params=["installed", "per process", "per thread"])
def counts(request, install):
    """Give a function that returns the thread counts of BLAS, as the calling thread sees them."""
    if request.param == "installed":
        libraries = threadpoolctl.ThreadpoolController().select(user_api="blas").lib_controllers
    else:
        libraries = [install(FakeLibrary(request.param == "per thread"))]
    if min((library.get_num_threads() for library in libraries), default=1) == 1:
        pytest.skip("BLAS has only one thread here, or threadpoolctl does not find it")
    return lambda: {library.get_num_threads() for library in libraries}


@pytest.fixture
def threads():
    """Give two threads that stay alive, as a pool's do. Each is a function that runs a call."""
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        yield [lambda *call, pool=pool: pool.submit(*call).result() for pool in (first, second)]


@pytest.mark.parametrize("block", [Team, one_blas_thread])
@pytest.mark.parametrize("first_to_leave", [0, 1])
def test_overlapping_runs_hold_blas_and_give_it_back(counts, threads, block, first_to_leave):
    before, stacks = counts(), [ExitStack(), ExitStack()]
    for thread, stack in zip(threads, stacks, strict=True):
        thread(stack.enter_context, block())
    assert [thread(counts) for thread in threads] == [{1}, {1}]
    threads[first_to_leave](stacks[first_to_leave].close)
    assert threads[1 - first_to_leave](counts) == {1}
    threads[1 - first_to_leave](stacks[1 - first_to_leave].close)
    assert [counts(), *(thread(counts) for thread in threads)] == [before] * 3


def test_our_workers_are_held_too(counts):
    allowed = min(counts())
    with Team() as team:
        assert team.size == min(allowed, 4)
        seen = team.map(lambda *_: (threading.get_ident(), counts()), [0, 1], WORTH_A_THREAD)
    (first, first_counts), (second, second_counts) = seen
    assert first != second and first_counts == second_counts == {1}


def test_a_large_matrix_borrows_the_users_threads(counts):
    before = counts()
    with Team():
        with Team():  # as when a callback simulates
            pass
        assert counts() == {1}
        with blas_threads_restored():
            assert counts() == before
        assert counts() == {1}
    with blas_threads_restored():  # outside a team there is nothing to take back
        pass
    assert counts() == before


def test_one_blas_thread_also_limits_our_own(counts):
    before = counts()
    with one_blas_thread(), Team() as team, blas_threads_restored():
        assert (team.size, counts()) == (1, {1})
    assert counts() == before


@pytest.mark.parametrize("counts", ["installed"], indirect=True)
def test_the_user_can_still_set_a_limit_from_another_thread(counts, threads):
    def run():
        with Team():
            pass

    threads[0](run)
    with threadpoolctl.threadpool_limits(1), Team() as team:
        assert (team.size, counts()) == (1, {1})


def test_no_threads_of_ours_where_blas_keeps_its_own(install):
    library = install(FakeLibrary())
    library.set_num_threads = lambda count: None  # as when another thread owns the count
    with Team() as team:
        assert team.size == 1


def test_a_limit_per_thread_is_recognised_where_other_threads_have_one(install, threads):
    library = install(FakeLibrary(per_thread=True))
    library.get_num_threads = lambda: getattr(library.setting, "count", 1)
    library.set_num_threads(3)
    with ExitStack() as other:
        with Team():
            threads[0](other.enter_context, Team())
        assert library.get_num_threads() == 3
        threads[0](other.close)
    assert threads[0](library.get_num_threads) == 1


@pytest.mark.parametrize(
    ("platform", "variables", "size"),
    [
        ("darwin", {}, 4),
        ("darwin", {"VECLIB_MAXIMUM_THREADS": "2", "OMP_NUM_THREADS": "3"}, 2),
        ("darwin", {"OMP_NUM_THREADS": "1"}, 1),
        ("darwin", {"OMP_NUM_THREADS": ""}, 4),
        ("linux", {}, 1),
    ],
)
def test_a_mac_gets_threads_though_accelerate_is_not_found(
    install, monkeypatch, platform, variables, size
):
    install(FakeLibrary(is_found=False))
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        patch.setattr(os, "environ", variables)
        patch.setattr(os, "cpu_count", lambda: 8)
        with Team() as team, one_blas_thread(), Team() as inner:
            assert (team.size, inner.size) == (size, 1)


@pytest.mark.parametrize("counts", ["installed"], indirect=True)
def test_a_threaded_cross_validation_gives_blas_back(counts):
    model_selection = pytest.importorskip("sklearn.model_selection")
    from nnclone.estimators import NetRegressor

    x = np.random.default_rng(0).normal(size=(600, 5))
    before = counts()
    with joblib.parallel_config("threading", n_jobs=3):
        model_selection.cross_val_score(NetRegressor(epochs=5), x, x.sum(axis=1), cv=6)
    assert counts() == before
