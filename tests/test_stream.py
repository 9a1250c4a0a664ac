"""The random stream against MATLAB's known numbers and NumPy's Mersenne twister."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn

pytestmark = pytest.mark.filterwarnings("ignore:randn repeats")


def twister(count, seed=5489):
    return np.random.RandomState(seed).random_sample(count)


@pytest.mark.parametrize("seed", [0, "default", 0.0])
def test_default_stream(seed):
    nn.rand(3)
    nn.rng(seed)
    assert_allclose(nn.rand(1, 4), [0.8147, 0.9058, 0.1270, 0.9134], atol=5e-5)


@pytest.mark.parametrize("seed", [1, 42, np.int64(7), 2**32 - 1])
def test_other_seeds(seed):
    nn.rng(seed, "twister")
    assert_array_equal(nn.rand(1, 5), twister(5, seed))


@pytest.mark.parametrize(
    "sizes, shape",
    [
        ((3,), (3, 3)),
        ((1, 4), (4,)),
        ((4, 1), (4, 1)),
        (((2, 3),), (2, 3)),
        ((2.0, 3, 2), (2, 3, 2)),
    ],
)
def test_matrices_fill_by_columns(sizes, shape):
    values = nn.rand(*sizes)
    assert values.shape == shape
    assert_array_equal(values.ravel(order="F"), twister(values.size))


def test_one_number_is_a_float():
    assert type(nn.rand()) is type(nn.rand(1)) is type(nn.randn()) is float


def test_one_stream_serves_all_functions():
    u = twister(25)
    assert_array_equal(nn.randperm(6), u[:6].argsort())
    assert_array_equal(nn.randperm(6, 2), u[6:12].argsort()[:2])
    assert_array_equal(nn.randi(7, 1, 3), np.floor(7 * u[12:15]) + 1)
    assert_array_equal(nn.randi([-2, 2], 1, 3), np.floor(5 * u[15:18]) - 2)
    assert nn.unidrnd(9) == np.floor(9 * u[18]) + 1
    assert_array_equal(nn.rands(2, 3), 2 * u[19:].reshape(3, 2).T - 1)


@pytest.mark.parametrize(
    "seed, start",
    [(0, [0.2190, 0.0470, 0.6789, 0.6793, 0.9347]), (2, [0.0258, 0.9210, 0.7008, 0.1901])],
)
def test_legacy_generator(seed, start):
    nn.rand("seed", seed)
    assert_allclose([nn.rand(), *nn.rand(1, len(start) - 1)], start, atol=5e-5)
    nn.setdemorandstream(seed)
    assert_allclose(nn.rand(1, len(start)), start, atol=5e-5)
    nn.rng(0)
    assert nn.rand() == twister(1)[0]


def test_legacy_generator_follows_its_recurrence():
    nn.rand("seed", 2)
    expected = [2 * 65536 * pow(16807, k, 2**31 - 1) % (2**31 - 1) for k in range(1, 1001)]
    assert_array_equal(nn.rand(1, 1000), np.array(expected) / (2**31 - 1))


def test_saved_state_can_be_restored_twice():
    nn.rand()
    state = nn.rng()
    for _ in range(2):
        assert nn.rand() == twister(2)[1]
        nn.rng(state)


def test_shuffle_differs_each_time():
    draws = set()
    for _ in range(3):
        nn.rng("shuffle")
        draws.add(nn.rand())
    assert len(draws) == 3


def test_numpys_global_state_is_left_alone():
    np.random.seed(3)
    nn.rng(5)
    nn.newff([[0, 1]], [3, 1])
    nn.randn(2)
    assert np.random.random_sample() == twister(1, 3)[0]


def test_randn_is_normal_and_repeats():
    values = nn.randn(1, 40_000)
    assert abs(values.mean()) < 4 / 200 and abs(values.var() - 1) < 4 * 2**0.5 / 200
    nn.randn("seed", 4)
    first = nn.randn(2)
    nn.randn("seed", 4)
    assert_array_equal(nn.randn(2), first)
