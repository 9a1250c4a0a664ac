"""Radial networks, against MATLAB's records, its printed numbers and the plain formulas."""

import re
import tracemalloc
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from records import KIND_CASES, case_named, each_case, read_case
from scipy.spatial.distance import cdist

from nnclone import NnWarning, getwb, ind2vec, init, load, mapminmax, rand, rng, save, sim, train
from nnclone.toolbox.radial import newgrnn, newpnn, newrb, newrbe

pytestmark = pytest.mark.filterwarnings("ignore:Rank deficient")
CONSTRUCTORS = {"newrb": newrb, "newrbe": newrbe, "newgrnn": newgrnn, "newpnn": newpnn}


def kind_cases(*checks):
    return each_case(lambda case: case["check"] in checks, KIND_CASES)


def bumps(centres, x, spread):
    return 0.5 ** (cdist(centres, x.T, "sqeuclidean") / spread**2)


def plain_order(x, t, spread, count):
    """The rule as its paper gives it, in the longest floats that the machine has."""
    columns, chosen = bumps(x.T, x, spread).astype(np.longdouble), []
    for _ in range(count):
        with np.errstate(all="ignore"):
            shares = (t @ columns) ** 2 / np.outer((t * t).sum(1), (columns * columns).sum(0))
        scores = np.nan_to_num(shares**2).sum(0)
        scores[chosen] = -1
        chosen.append(scores.argmax())
        picked = columns[:, chosen[-1]].copy()
        columns -= np.outer(picked, picked @ columns / (picked @ picked))
    return chosen


def problem(inputs=2, samples=60, targets=2, seed=0):
    draw = np.random.default_rng(seed)
    x = draw.uniform(-1, 1, (inputs, samples))
    return x, np.sin(draw.normal(size=(targets, inputs)) @ x * 2) + 0.1 * draw.random(samples)


def rastrigin(x):
    return 20 + (x**2 - 10 * np.cos(2 * np.pi * x)).sum(axis=0, keepdims=True)


def matrix(value):
    return np.asarray(value[0] if isinstance(value, list) else value, float)


def assert_agrees(ours, saved, tolerance):
    assert_allclose(ours, saved, rtol=0, atol=tolerance * max(np.abs(saved).max(), 1))


def designed_like(case):
    values = read_case(case)
    x, t = matrix(values.inputs), matrix(values.targets)
    return CONSTRUCTORS[case["constructor"]](x, t, **case["call"]), values, x, t


@kind_cases("newrb", "newrbe", "newpnn")
@pytest.mark.filterwarnings("ignore:T has one row", "ignore:.*far from every centre")
def test_a_design_has_the_weights_that_matlab_saved(case):
    net, values, _, _ = designed_like(case)
    saved = values.net
    assert_array_equal(net.IW[1, 1], saved.IW[1, 1])
    assert_allclose(net.b[1], saved.b[1], rtol=1e-14)
    assert_agrees(getwb(net), getwb(saved), case["tolerance"])
    assert_array_equal(getwb(net) == 0, getwb(saved) == 0)
    assert (net.name, net.trainFcn, net.divideFcn) == (saved.name, "", "")
    if "outputs" in values:
        for either in (net, saved):
            y = either(matrix(values.inputs_for_outputs))
            assert_agrees(y, matrix(values.outputs), case["tolerance"])


@kind_cases("newrb_centres")
def test_evenly_spaced_samples_give_matlabs_centres_and_outputs(case):
    net, values, x, t = designed_like(case)
    assert_array_equal(net.IW[1, 1], values.net.IW[1, 1])
    assert_agrees(net(x), values.net(x), case["tolerance"])
    assert_agrees(read_case(case_named("v7_newrb")).net(x), t, case["tolerance"])


@kind_cases("newrb_then_train")
def test_training_a_design_further_gives_matlabs_weights(case):
    net, values, x, t = designed_like(case)
    net.trainFcn = case["trainFcn"]
    assert not np.allclose(getwb(net), getwb(values.net))
    net = train(net, x, t)
    assert_agrees(getwb(net), getwb(values.net), case["tolerance"])
    assert_agrees(np.mean((t - net(x)) ** 2), np.mean((t - values.net(x)) ** 2), case["tolerance"])


@each_case(lambda case: case["constructor"] == "newgrnn", KIND_CASES)
def test_a_grnn_gives_the_errors_that_matlab_printed(case):
    values = read_case(case)
    x, t = values.inputs[:, :12], values.targets[:, :12]
    for fold in case["printed"]:
        is_test = np.isin(np.arange(1, 13), fold["test_samples"])
        scaled, settings = mapminmax(x[:, ~is_test])
        held_out = mapminmax("apply", x[:, is_test], settings)
        nets = [newgrnn(scaled, t[:, ~is_test], tenths / 10) for tenths in range(1, 21)]
        errors = [np.mean((t[:, is_test] - net(held_out)) ** 2) for net in nets]
        assert_agrees(errors, fold["mse"], case["tolerance"])


def test_newrb_prints_the_textbooks_errors(capsys):
    rng(0)
    x = (rand(2, 400) - 0.5) * 3
    [_, tr] = newrb(x, rastrigin(x), 0, 1, 82, 1, nargout=2)
    printed = {0: 108.563, 2: 106.612, 3: 106.588, 10: 98.4437, 26: 47.2739, 50: 3.67744}
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 82 and tr.epoch.tolist() == list(range(83))
    for neurons, error in (printed | {82: 0.0417353}).items():
        assert f"NEWRB, neurons = {neurons}, MSE = {error}" in lines
        assert f"{tr.perf[neurons]:g}" == str(error)


def test_newrbe_gives_the_textbooks_rank_and_tolerance():
    x = np.tile(np.linspace(-1.5, 1.5, 301), (2, 1))
    with pytest.warns(NnWarning, match=r"Rank deficient, rank = 19, tol = 1\.1634\d\de-12"):
        newrbe(x, rastrigin(x))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("inputs", "spread", "count"), [(8, 1, 100), (2, 0.1, 100), (2, 1, 50), (2, 4, 20), (8, 20, 60)]
)
def test_the_centres_are_those_of_the_plain_rule(inputs, spread, count, seed):
    x, t = problem(inputs, 150, seed=seed)
    net = newrb(x, t, 0, spread, count)
    assert_array_equal(net.IW[1, 1], x.T[plain_order(x, t, spread, count)])


@pytest.mark.filterwarnings("ignore:.*far from every centre")
@pytest.mark.parametrize("spread", [0.3, 5])
def test_the_record_holds_the_errors_of_real_networks(spread):
    x, t = problem()
    [_, tr] = newrb(x, t, 0, spread, nargout=2)
    assert len(tr.perf) == 61
    for neurons in (1, 2, 10, 30, 59):
        error = np.mean((t - newrb(x, t, 0, spread, neurons)(x)) ** 2)
        assert tr.perf[neurons] == pytest.approx(error, rel=1e-2 if spread == 5 else 1e-6)


def test_it_stops_at_the_first_error_below_the_goal_from_two_neurons_on():
    x, t = problem()
    [net, tr] = newrb(x, t, 0.01, 0.5, nargout=2)
    assert tr.perf[-1] < 0.01 <= tr.perf[-2] and net.layers[1].size == tr.epoch[-1]
    assert newrb(x, t, 1e9).layers[1].size == 2


def test_repeated_samples_are_taken_last_and_a_zero_target_row_is_harmless():
    x, t = problem(samples=10)
    net = newrb(np.tile(x, 2), np.tile(t * [[1], [0]], 2), 0, 0.5, np.inf)
    assert net.layers[1].size == 20 and len(np.unique(net.IW[1, 1][:10], axis=0)) == 10
    assert_allclose(net(x), t * [[1], [0]], atol=1e-9)


@pytest.mark.parametrize(("DF", "counts"), [([], [0, 50]), (25, [0, 25, 50]), (0, [])])
def test_which_counts_are_printed(capsys, DF, counts):
    newrb(*problem(), [], [], [], DF)
    assert [int(n) for n in re.findall(r"neurons = (\d+)", capsys.readouterr().out)] == counts


def test_grnn_and_pnn_follow_their_formulas():
    (x, t), (new, _) = problem(), problem(seed=1)
    a, classes = bumps(x.T, new, 0.4), ind2vec(np.arange(60) % 3 + 1)
    assert_allclose(newgrnn(x, t, 0.4)(new), t @ a / a.sum(0), atol=1e-12)
    assert_array_equal(newpnn(x, classes, 0.4)(new), np.eye(3)[:, (classes @ a).argmax(0)])


@pytest.mark.parametrize("name", CONSTRUCTORS)
def test_a_design_draws_nothing_survives_init_and_saves_whole(name, tmp_path):
    x, t = problem(samples=12)
    rng(0)
    net = CONSTRUCTORS[name](x, t, spread=0.5)
    assert_array_equal(getwb(init(net)), getwb(net))
    assert rand() == pytest.approx(0.8147236863931789)
    save(tmp_path / "net.mat", net=net)
    again = load(tmp_path / "net.mat").net
    assert_array_equal(getwb(again), getwb(net))
    assert_array_equal(again(x + 0.1), net(x + 0.1))
    assert (again.name, again.trainFcn, again.layers[1].netInputFcn) == (net.name, "", "netprod")


@pytest.mark.parametrize("trainer", ["trainlm", "trainscg"])
def test_training_further_moves_the_centres_and_lowers_the_error(trainer):
    x, t = problem()
    net = newrb(x, t, 0, 1, 4)
    with pytest.raises(ValueError, match="trainFcn"):
        train(net, x, t)
    net.trainFcn = trainer
    net.trainParam.epochs = 30
    better = train(net, x, t)
    assert np.mean((t - better(x)) ** 2) < 0.8 * np.mean((t - net(x)) ** 2)
    assert not np.allclose(better.IW[1, 1], net.IW[1, 1])


@pytest.mark.parametrize(
    ("name", "near", "far"),
    [("newrb", 4, 7), ("newrbe", 4, 7), ("newgrnn", 30, 40), ("newpnn", 30, 40)],
)
def test_a_far_sample_gets_a_notice(name, near, far):
    net = CONSTRUCTORS[name]([-1, 0], [[0, 1], [1, 0]], spread=1)
    with warnings.catch_warnings(action="error"):
        sim(net, [near, np.nan])
    with pytest.warns(NnWarning, match="2 samples lie so far from every centre"):
        y = sim(net, [0, far, far])
    assert np.isfinite(y).all()


def test_a_large_grnn_never_holds_all_distances():
    x, t = problem(samples=3000)
    net = newgrnn(x, t, 0.2)
    tracemalloc.start()
    net(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 3000**2 / 4


@pytest.mark.parametrize("design", [newrb, newrbe])
def test_too_large_a_design_is_refused_before_it_starts(design, capsys):
    with pytest.raises(ValueError, match=r"over the limit of 4 GB.*Use fewer samples"):
        design(np.arange(100_000), np.arange(100_000))
    assert not capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [1, np.nan]), "T has NaN, first in sample 1"),
        ((np.ones((5, 2)), np.ones((5, 1))), "transpose both"),
        (([1, 2], [1, 2], -1), "goal must be"),
        (([1, 2], [1, 2], 0, 0), "spread must be"),
        (([1, 2], [1, 2], 0, 1, 0), "MN must be"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        newrb(*arguments)


def test_class_numbers_in_one_row_get_a_notice():
    with pytest.warns(NnWarning, match="ind2vec"):
        newpnn([1, 2, 3], [1, 2, 3])
