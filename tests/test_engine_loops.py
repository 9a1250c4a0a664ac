"""Training through loops: divergence, unknown data, Newton's method, memory and all trainers."""

import tracemalloc
from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter

import nnclone as nn
from nnclone.engine.choice import objective_for, simulate
from nnclone.engine.general import forward, newton
from nnclone.engine.general import objective as general
from nnclone.engine.losses import OutputMap
from nnclone.engine.problem import Feed, Problem, Subset
from nnclone.engine.topology import Layer, Link, Topology, from_input, from_layer
from nnclone.functions.performance import PERFORMANCES
from nnclone.functions.transfer import TRANSFERS

pytestmark = [
    pytest.mark.filterwarnings("ignore::nnclone.NnWarning"),
    pytest.mark.usefixtures("quiet_as_in_training"),
]

TRAINERS = [
    *("trainlm", "trainbr", "trainbfg", "trainoss", "trainscg", "traincgb", "traincgf"),
    *("traincgp", "trainrp", "traingd", "traingdm", "traingda", "traingdx"),
]
TANSIG, PURELIN = TRANSFERS["tansig"], TRANSFERS["purelin"]
# y(t) = w[0] x(t) + w[1] y(t - 1)
FILTER = Topology([1], [Layer(1, PURELIN, (Link(from_input(1)), Link(from_layer(1), (1,))), False)])
NARX = Topology(
    [1],
    [
        Layer(6, TANSIG, (Link(from_input(1)), Link(from_layer(2), (1, 2)))),
        Layer(1, PURELIN, (Link(from_layer(1)),)),
    ],
)


@pytest.fixture
def quiet_as_in_training():
    with np.errstate(all="ignore"):
        yield


def noise(steps):
    return np.random.default_rng(0).uniform(-1, 1, (1, steps))


def objective(topology, x, t, sequences=1, sets=None, performance="mse"):
    feed = Feed(x, np.asarray, x.shape[1] // sequences, sequences)
    same = OutputMap(np.ones((len(t), 1)), np.zeros((len(t), 1)))
    subsets = [Subset(np.array(each, dtype=int)) for each in sets or (range(t.shape[1]), (), ())]
    problem = Problem(feed, t, None, same, PERFORMANCES[performance])
    return objective_for(topology, np.zeros(topology.weight_count), problem, subsets, True)


def spy(owner, name):
    return mock.patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


def test_a_loop_with_no_delay_names_its_layers():
    loop = NARX.with_link(1, Link(from_layer(2), (0, 1)))
    with pytest.raises(ValueError, match=r"no delay: layer (1 -> layer 2|2 -> layer 1) -> layer"):
        simulate(loop, np.zeros(loop.weight_count), Feed(noise(3), np.asarray, 3, 1), np.asarray)


@pytest.mark.parametrize("has_gap", [False, True])
def test_a_diverging_loop_has_an_infinite_loss_and_is_forgotten(has_gap):
    x, t = noise(1000), np.zeros((1, 1000))
    x[0, 900] = np.nan if has_gap else 0
    tuned = objective(FILTER, x, t)
    tuned.value_and_gradient(np.array([1, 0.4]))
    for bad in ([1, 50.0], [1, -50.0], [np.inf, 0.0]):
        assert tuned.value(np.array(bad)) == tuned.value_and_gradient(np.array(bad))[0] == np.inf
    expected = np.nanmean(lfilter([1], [1, -0.5], x) ** 2)
    assert_allclose(tuned.value(np.array([1, 0.5])), expected, rtol=1e-13)


@pytest.mark.parametrize("padding", [np.nan, 1.0])
def test_overflow_after_the_last_target_does_no_harm(padding):
    """The first sequence has 5 targets. After them, an unstable loop passes every bound."""
    weights, x, t = np.array([1, 4.0]), np.zeros((700, 2)), np.zeros((700, 2))
    pulse, unstable = abs(noise(5)), FILTER.with_layer(1, transfer=TRANSFERS["poslin"])
    x[:5, 0], x[5:, 0], t[5:, 0] = pulse, padding, np.nan
    x[:-5, 1], x[-5:, 1] = -1, pulse  # the second sequence rests until its last 5 steps
    padded = objective(unstable, x.reshape(1, -1), t.reshape(1, -1), sequences=2)
    short = objective(unstable, pulse, np.zeros((1, 5)))
    assert padded.error_count == 705
    ours, expected = (each.least_squares(weights) for each in (padded, short))
    assert_allclose(padded.loss(weights), 2 * short.loss(weights), rtol=1e-13)
    assert_allclose(ours.step(0.5, 0, 1), expected.step(1, 0, 1), rtol=1e-8)


def test_one_simulation_serves_all_sets_and_derivatives():
    sets = range(30), range(30, 40), range(40, 50)
    tuned, weights = objective(NARX, noise(50), noise(50), sets=sets), noise(NARX.weight_count)[0]
    with spy(forward.Trace, "stepped") as stepped:
        tuned.value(weights)
        tuned.least_squares(weights)
        first = tuned.held_out(weights)
        tuned.value(weights + 1)
        assert tuned.held_out(weights) == first
    assert stepped.call_count == 2


@pytest.mark.parametrize(("gain", "is_chaotic"), [(0.5, False), (6, True)])
def test_newton_ends_at_the_answer_of_the_plain_loop_or_gives_way(gain, is_chaotic):
    """The map y <- tanh(g y + 1) - tanh(g y - 1) folds like the logistic map."""
    x, weights = noise(3000), np.zeros(NARX.weight_count)
    bias, by_input, by_output, output_bias, output = (
        NARX.part(weights, *place) for place in NARX.places()
    )
    bias[:2, 0], by_input[:2], by_output[:2, 0] = [1, -1], 0.01, gain
    output_bias[...], output[0, :2] = -0.35, [0.5, -0.5]
    tuned, moved = objective(NARX, x, x), weights + 1e-3 * noise(len(weights))[0]
    tuned.value_and_gradient(weights)
    with spy(newton, "settle") as settle, spy(forward.Trace, "stepped") as stepped:
        value = tuned.value(moved)
    assert (settle.call_count, stepped.call_count) == (1, is_chaotic)
    y, _ = simulate(NARX, moved, Feed(x, np.asarray, 3000, 1), np.asarray)
    assert_allclose(value, np.mean((y - x) ** 2), rtol=1e-13)


def test_newton_accepts_the_rounding_of_a_long_memory():
    x = noise(20_000) + 1
    tuned = objective(FILTER, x, 0 * x)
    tuned.value_and_gradient(np.array([1, 0.9999]))
    with spy(forward.Trace, "stepped") as stepped:
        value = tuned.value(np.array([1, 0.99991]))
    assert not stepped.called
    assert_allclose(value, np.mean(lfilter([1], [1, -0.99991], x) ** 2), rtol=1e-11)


def test_the_jacobian_is_never_held_whole():
    hidden = Layer(4, TANSIG, (Link(from_input(1)), Link(from_layer(1), (1,))))
    topology, steps = Topology([50], [hidden, NARX.layers[1]]), 10_000
    tuned = objective(topology, noise(50 * steps).reshape(50, -1), noise(steps))
    tracemalloc.start()
    tuned.least_squares(0.1 * noise(topology.weight_count)[0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * steps * topology.weight_count / 3


def test_crossentropy_through_a_softmax_loop_with_unknown_inputs():
    links = (Link(from_input(1)), Link(from_layer(1), (1,)))
    topology = Topology([1], [Layer(3, TRANSFERS["softmax"], links)])
    x, t = noise(40), np.eye(3)[:, np.arange(40) % 3]
    x[0, 31] = np.nan
    tuned = objective(topology, x, t, sequences=2, performance="crossentropy")
    weights, direction = noise(2 * topology.weight_count).reshape(2, -1)
    value, slope = tuned.value_and_gradient(weights)
    y, _ = simulate(topology, weights, Feed(x, np.asarray, 20, 2), np.asarray)
    assert_allclose(value, np.nanmean(-t * np.log(y)), rtol=1e-12)
    ahead, behind = (tuned.value(weights + h * direction) for h in (1e-6, -1e-6))
    assert_allclose(slope @ direction, (ahead - behind) / 2e-6, rtol=1e-6)


def filter_network(trainer):
    net = nn.network(1, 1, 0, 1, 1, 1)
    net.inputs[1].size, net.layers[1].size = 1, 1
    net.layerWeights[1, 1].delays = [1]
    net.trainFcn, net.performFcn = trainer, "mse"
    net.trainParam.showWindow = False
    return net


@pytest.mark.parametrize("trainer", TRAINERS)
def test_every_trainer_identifies_a_filter(trainer):
    x, net = noise(60), filter_network(trainer)
    net.trainParam.epochs, net.trainParam.goal = 400, 1e-9
    if trainer.startswith("traingd"):
        net.trainParam.lr = 0.3
    trained = nn.train(net, nn.con2seq(x), nn.con2seq(lfilter([0.5], [1, -0.6], x)))
    assert_allclose(np.ravel(nn.getwb(trained)), [0.5, 0.6], atol=1e-3)


@pytest.mark.parametrize("trainer", sorted(set(TRAINERS) - {"traingd", "traingdm", "trainrp"}))
def test_a_trainer_that_tests_its_steps_rejects_a_diverging_one(trainer):
    x, net = 100 * noise(6000), nn.setwb(filter_network(trainer), [0.1, 0.0])
    net.trainParam.epochs = 60
    with spy(general.Simulator, "trace") as trace:
        _, tr = nn.train(net, nn.con2seq(x), nn.con2seq(lfilter([2], [1, -0.9], x)))
    assert max(abs(call.args[1][1]) for call in trace.call_args_list) > 1.07  # 1.07^12000 overflows
    assert tr.stop != "Training diverged." and tr.perf[-1] < 0.9 * tr.perf[0]


def test_frozen_weights_stay():
    x, net = noise(60), nn.setwb(filter_network("trainlm"), [0.0, 0.6])
    net.layerWeights[1, 1].learn = False
    trained = nn.train(net, nn.con2seq(x), nn.con2seq(lfilter([0.5], [1, -0.6], x)))
    assert_array_equal(trained.LW[1, 1], [[0.6]])
    assert_allclose(trained.IW[1, 1], [[0.5]], rtol=1e-6)
