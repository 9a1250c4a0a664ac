"""Division functions, called on their own and as a network's setting."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import nnclone as nn


def lists(split):
    return [indices.tolist() for indices in split]


def split_of(net, samples=20):
    net.trainParam.epochs = 0
    _, tr = nn.train(net, np.arange(samples), np.arange(samples) ** 2)
    return lists((tr.trainInd, tr.valInd, tr.testInd))


def test_dividerand_cuts_a_permutation_and_sorts():
    order = np.random.RandomState(5489).random_sample(150).argsort()
    assert lists(nn.dividerand(150)) == [sorted(part) for part in np.split(order, [104, 127])]


@pytest.mark.parametrize(
    "arguments, sizes",
    [
        ((150, 0.7, 0.15, 0.15), [104, 23, 23]),
        ((10, 0.7, 0.15, 0.15), [6, 2, 2]),
        ((10, 0.5, 0.25, 0.25), [4, 3, 3]),
        ((150, 70, 15, 15), [104, 23, 23]),
        ((7, 1, 0, 0), [7, 0, 0]),
        ((1,), [1, 0, 0]),
    ],
)
def test_halves_round_up_and_training_takes_the_rest(arguments, sizes):
    split = nn.dividerand(*arguments)
    assert [len(part) for part in split] == sizes
    assert sorted(np.concatenate(split)) == list(range(arguments[0]))


@pytest.mark.parametrize(
    "arguments, sizes",
    [
        ((7000,), [4900, 1050, 1050]),  # these two are MATLAB's
        ((750, 0.85, 0.15, 0), [638, 112, 0]),
        ((10, 2, 1, 1), [5, 3, 2]),
    ],
)
def test_divideblock_rounds_its_boundaries(arguments, sizes):
    split = nn.divideblock(*arguments)
    assert [len(part) for part in split] == sizes
    assert np.concatenate(split).tolist() == list(range(arguments[0]))


@pytest.mark.parametrize(
    "ratios, period, validation, test",
    [
        ((0.7, 0.15, 0.15), 20, [2, 8, 15], [4, 10, 17]),
        ((70, 15, 15), 20, [2, 8, 15], [4, 10, 17]),
        ((0.6, 0.2, 0.2), 5, [2], [3]),
        ((0.8, 0.1, 0.1), 10, [2], [5]),
    ],
)
def test_divideint_deals_matlabs_patterns(ratios, period, validation, test):
    place = np.arange(1003) % period + 1
    sets = np.isin(place, validation) + 2 * np.isin(place, test)
    assert lists(nn.divideint(1003, *ratios)) == lists(np.flatnonzero(sets == k) for k in range(3))


@pytest.mark.parametrize("divide", [nn.dividerand, nn.divideblock, nn.divideint])
@pytest.mark.parametrize("ratios", [(1, 0, 0), (0, 1, 1), (0.5, 0, 0.5), (np.pi, np.e, 1)])
@pytest.mark.parametrize("samples", [0, 1, 7, 500])
def test_every_sample_is_in_one_set_of_about_its_share(divide, ratios, samples):
    split = divide(samples, *ratios)
    assert sorted(np.concatenate(split)) == list(range(samples))
    for part, ratio in zip(split, ratios, strict=True):
        assert abs(len(part) - samples * ratio / sum(ratios)) <= (1 if ratio else 0)


def test_parameters_come_by_position_by_name_or_as_a_struct():
    expected = [[0, 1], [2], [3]]
    ratios = {"trainRatio": 0.5, "valRatio": 0.25, "testRatio": 0.25}
    assert lists(nn.divideblock(4, **ratios)) == expected
    assert lists(nn.divideblock(4, nn.Struct(ratios))) == expected
    assert lists(nn.divideblock(4, ratios | {"testRatio": 9}, testRatio=0.25)) == expected
    with pytest.raises(TypeError, match="valratios"):
        nn.divideblock(4, valratios=0.1)


@pytest.mark.parametrize(
    "divide, more",
    [(nn.dividerand, (0.6, 0.2, 0.2)), (nn.divideblock, ()), (nn.divideind, ([0, 2], [1], [4]))],
)
def test_a_matrix_gives_its_columns_then_the_lists(divide, more):
    x = np.arange(20.0).reshape(2, 10)
    results = divide(x, *more, nargout=6)
    for part, indices in zip(results[:3], results[3:], strict=True):
        assert_array_equal(part, x[:, indices])
    assert [part.ndim for part in divide(x[0], *more)] == [1, 1, 1]


@pytest.mark.parametrize("function", ["", [], "dividetrain", nn.dividetrain])
def test_no_division(function):
    net = nn.fitnet(2)
    net.divideFcn = function
    assert split_of(net) == [list(range(20)), [], []]


def test_blocks_as_a_setting():
    net = nn.fitnet(2)
    net.divideFcn = "divideblock"
    net.divideParam.trainRatio, net.divideParam.valRatio, net.divideParam.testRatio = 0.8, 0.2, 0
    assert split_of(net) == [list(range(16)), [16, 17, 18, 19], []]


def test_lists_as_a_setting_are_copied_and_default_to_empty():
    net, chosen = nn.fitnet(2), np.array([5.0, 0, 3])
    net.dividefcn = "divideind"
    net.divideparam.trainind, net.divideParam.testInd = chosen, range(18, 20)
    chosen[:] = 1
    assert split_of(net) == [[5, 0, 3], [], [18, 19]]


def test_train_draws_the_split_anew_from_the_stream():
    net = nn.newff(np.arange(20), np.arange(20) ** 2, 2)
    nn.rng(3)
    first, second = split_of(net), split_of(net)
    nn.rng(3)
    assert first == lists(nn.dividerand(20)) != second == lists(nn.dividerand(20))


def test_index_lists_change_in_place_in_one_network_only():
    net = nn.fitnet(2)
    net.divideFcn, net.divideParam.trainInd = "divideind", [1, 2, 3]
    others = [net.copy(), nn.init(net)]
    net.divideParam.trainInd -= 1
    assert net.divideParam.trainInd.tolist() == [0, 1, 2]
    assert [other.divideParam.trainInd.tolist() for other in others] == [[1, 2, 3]] * 2


def test_an_empty_matrix_clears_the_parameters():
    net = nn.fitnet(2)
    net.divideParam.trainRatio = 0.5
    net.divideParam = []
    assert net.divideParam.trainRatio == 0.7


def test_matlabs_empty_matrix_is_an_empty_list():
    assert [len(part) for part in nn.divideind(3, [0, 1], np.zeros((0, 0)), [2])] == [2, 0, 1]
