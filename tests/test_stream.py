"""The random stream against MATLAB's known numbers and NumPy's Mersenne twister."""

import math
import pickle
from statistics import NormalDist

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from records import FOLDER, needs_records
from scipy import io, stats

import nnclone as nn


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


@pytest.mark.parametrize("sizes", [(), (1,), (1, 1), ((1, 1),), (1.0, 1, 1)])
def test_one_number_is_a_scalar(sizes):
    assert type(nn.rand(*sizes)) is type(nn.randn(*sizes)) is float
    assert type(nn.randi(5, *sizes)) is type(nn.unidrnd(5, *sizes)) is int


@pytest.mark.parametrize("sizes", [(1, 1), (1, 4), (4, 1), (2, 3), (1, 0)])
def test_rands_has_the_ranks_of_rand(sizes):
    weights = nn.rands(*sizes)
    nn.rng(0)
    expected = 2 * nn.rand(*sizes) - 1
    assert type(weights) is type(expected)
    assert_array_equal(weights, expected, strict=True)


def test_rands_counts_the_rows_of_ranges():
    for arguments, width in (([[[0, 1], [0, 2]]], 2), ([[0, 1]], 1), ([], 1)):
        nn.rng(7)
        by_columns = np.random.RandomState(7).random_sample((width, 3)).T
        np.testing.assert_array_equal(nn.rands(3, *arguments), 2 * by_columns - 1, strict=True)


def test_rands_can_set_the_weights_of_one_neuron():
    net = nn.newff([[0, 1], [0, 1]], [1, 1])
    nn.rng(0)
    net.IW[1, 1], net.LW[2, 1], net.b[2] = nn.rands(1, 2), nn.rands(1, 1), nn.rands(1)
    assert_array_equal(np.hstack([net.IW[1, 1], net.LW[2, 1], net.b[2]]), [2 * twister(4) - 1])


def test_one_stream_serves_all_functions():
    u = twister(25)
    assert_array_equal(nn.randperm(6), u[:6].argsort())
    assert_array_equal(nn.rand(1, 6), u[6:12])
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


SEEDINGS = {
    "twister": lambda: nn.rng(7),
    "demo": lambda: nn.setdemorandstream(3),
    "seeds": lambda: (nn.rand("seed", 1), nn.randn("seed", 2)),
    "states": lambda: (nn.rand("state", 1), nn.randn("state", 2)),
    "legacy twister": lambda: nn.rand("twister", 1),
    "only randn": lambda: nn.randn("seed", 1),
}


def mixed_draws():
    return [nn.rand(), nn.randn(), *nn.rand(1, 40), *nn.randn(1, 40)]


@pytest.mark.filterwarnings("ignore:After randn")
@pytest.mark.parametrize("seeding", SEEDINGS)
def test_earlier_settings_restore_everything(seeding, tmp_path):
    SEEDINGS[seeding]()
    mixed_draws()
    now = nn.rng()
    expected = mixed_draws()
    nn.rng(now)
    earlier = nn.rng(5)
    assert nn.rand() == twister(1, 5)[0]
    nn.save(tmp_path / "s.mat", s=earlier)
    for saved in (now, earlier, pickle.loads(pickle.dumps(earlier)), nn.load(tmp_path / "s.mat").s):
        nn.rng(saved)
        assert mixed_draws() == expected


def test_settings_have_matlabs_fields_and_seeding_shows_nothing():
    nn.rng(7)
    earlier = nn.rng(5)
    assert (earlier.Type, earlier.Seed, earlier.State.shape) == ("twister", 7, (625, 1))
    assert repr(earlier) == "" and "Seed" in str(earlier) and "Seed" in repr(nn.rng())
    assert nn.rng(earlier).Seed == 5 and nn.rng().Seed == 7


@pytest.mark.parametrize(
    "change", [{"Type": "philox"}, {"State": [1, 2]}, {"State": [9999] * 625}, {"Type": "Legacy"}]
)
def test_wrong_settings_leave_the_stream_alone(change):
    with pytest.raises(ValueError, match="cannot restore"):
        nn.rng(dict(nn.rng()) | change)
    assert nn.rand() == twister(1)[0]


@pytest.mark.parametrize(
    "arguments", [("state",), ("normal", 1), ("state", np.ones(35)), ("seed", np.nan)]
)
def test_other_legacy_calls_name_the_remedy(arguments):
    for function in (nn.rand, nn.randn):
        with pytest.raises(ValueError, match=r"s = rng\(\)"):
            function(*arguments)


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


def test_randn_gives_matlabs_printed_numbers():
    expected = [0.537667139546100, 1.833885014595086, -2.258846861003648]
    assert_allclose(nn.randn(1, 3), expected, rtol=0, atol=1e-13)
    nn.rng(1)
    assert_allclose(nn.randn(1, 100)[:3], [-0.6490, 1.1812, -0.7585], atol=5e-5)


@needs_records
def test_randn_gives_the_noise_that_matlab_saved():
    noise = io.loadmat(FOLDER / "more" / "randn_noise.mat")["noise"]
    nn.randn(1, 380_000)
    ours = 5 * nn.randn(4000, 1)
    print(f" randn {abs(ours - noise).max():.0e}", end="")
    assert_allclose(ours, noise, rtol=0, atol=1e-12)


@pytest.mark.parametrize("seeding", ["twister", "demo"])
@pytest.mark.parametrize(("count", "calls"), [(0, 1), (3, 100), (25, 1000), (40_000, 1)])
def test_randn_in_arrays_equals_single_draws_and_ends_at_the_same_place(seeding, count, calls):
    calls = calls if seeding == "twister" else min(calls, 20)
    count = count if seeding == "twister" else min(count, 100)
    SEEDINGS[seeding]()
    in_arrays = [[*nn.randn(1, count), nn.rand()] for _ in range(calls)]
    SEEDINGS[seeding]()
    singly = [[*(nn.randn() for _ in range(count)), nn.rand()] for _ in range(calls)]
    assert_allclose(in_arrays, singly, rtol=1e-15)


def test_randn_is_normal_in_the_tails_too():
    values = nn.randn(1, 1_000_000)
    assert stats.kstest(values[:100_000], "norm").pvalue > 1e-3
    for edge in (3.0, 3.7, 4.0):
        expected = 2 * NormalDist().cdf(-edge) * len(values)
        assert abs(np.sum(abs(values) > edge) - expected) < 4 * math.sqrt(expected)


@pytest.mark.filterwarnings("error")
def test_randn_seed_is_matlabs_and_leaves_rand_alone():
    nn.randn("seed", 0)
    assert_allclose(nn.randn(1, 2), [1.1649535105006568, 0.6268390826324314], rtol=1e-15)
    nn.randn("seed", 1)
    assert nn.randn() == pytest.approx(0.9794488790953297, rel=1e-15)
    assert nn.rand() == twister(1)[0]


def test_randn_state_repeats_and_says_that_it_differs():
    draws = []
    for seed in (4, 4, 5):
        nn.randn("state", seed)
        with pytest.warns(nn.NnWarning, match="does not give MATLAB's numbers"):
            draws.append(nn.randn())
    assert draws[0] == draws[1] != draws[2]
    assert nn.rand() == twister(1)[0]


def test_randn_does_not_move_a_legacy_rand():
    nn.rand("twister", 5489)
    with pytest.warns(nn.NnWarning, match="does not give MATLAB's numbers"):
        nn.randn(3)
    assert_array_equal(nn.rand(1, 3), twister(3))


def test_rand_state_gives_matlabs_printed_numbers():
    nn.rand("state", 0)
    assert nn.rand() == 0.9501292851471754
    assert_allclose(nn.rand(1, 3), [0.2311, 0.6068, 0.4860], atol=5e-5)


def test_rand_state_does_not_depend_on_how_draws_are_grouped():
    nn.rand("state", 100 * 21.37)
    at_once = nn.rand(1, 300)
    nn.rand("state", 2137)
    assert_array_equal(np.hstack([nn.rand(1, count) for count in range(25)]), at_once)


@needs_records
def test_rand_state_gives_the_weights_that_matlab_drew_in_2001():
    net = nn.load(FOLDER / "more" / "unversioned_2001_state_stream.mat").net
    nn.rand("state", 0)
    nn.rand(1, 23_200)
    assert_allclose(nn.getwb(nn.init(net)), nn.getwb(nn.revert(net)), rtol=0, atol=1e-12)


def test_randperm_of_k_gives_matlabs_printed_numbers():
    assert [(nn.randperm(8, 4) + 1).tolist() for _ in range(2)] == [[6, 4, 7, 3], [8, 7, 5, 4]]


def vitters_method_a(n, k, uniforms):
    chosen, t = [], 0
    for m in range(k):
        u, c = next(uniforms), (k - m) / (n - t)
        while u > c:
            t += 1
            c += (1 - c) * (k - m) / (n - t)
        t += 1
        chosen.append(t)
        other = int(next(uniforms) * (m + 1))
        chosen[other], chosen[m] = chosen[m], chosen[other]
    return chosen


@pytest.mark.parametrize(
    ("n", "k"), [(0, 0), (5, 0), (9, 9), (150, 100), (300, 1), (5000, 7), (60_000, 1000)]
)
def test_randperm_of_k_follows_vitters_method(n, k):
    uniforms = iter(twister(6 * k + 1).tolist())
    for _ in range(3):
        assert (nn.randperm(n, k) + 1).tolist() == vitters_method_a(n, k, uniforms)
    assert nn.rand() == next(uniforms)


def test_randperm_of_a_few_needs_no_walk_over_a_huge_n():
    chosen = nn.randperm(10**12, 500)
    assert len(set(chosen)) == 500
    assert stats.kstest(chosen / 10**12, "uniform").pvalue > 1e-3
