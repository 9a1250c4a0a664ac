"""The contract that every registered trainer keeps."""

import pickle
import time

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnclone import (
    NnWarning,
    TrainingInterrupted,
    getwb,
    iris_dataset,
    minmax,
    mse,
    newff,
    perform,
    rng,
    setwb,
    train,
)
from nnclone.optimize.trainers import BUILT_IN_TRAINERS, TRAINERS

pytestmark = pytest.mark.parametrize("trainer", BUILT_IN_TRAINERS)

X = np.linspace(-1, 1, 41)[None]
T = np.sin(2 * X)


def sine_net(trainer, **parameters):
    net = newff(minmax(X), [5, 1], ["tansig", "purelin"], trainer)
    for name, value in parameters.items():
        net.trainParam[name] = value
    return net


@pytest.mark.parametrize("seed", range(3))
def test_converges(trainer, seed):
    rng(seed)
    [net, tr] = train(sine_net(trainer, goal=0.005, epochs=20_000), X, T)
    assert tr.stop == "Performance goal met."
    assert tr.perf[-1] <= 0.005 < tr.perf[:-1].min()
    assert_allclose(mse(T, net(X)), tr.perf[-1], rtol=1e-10)


def test_repeats_under_a_seed_and_changes_no_argument(trainer):
    x, t = iris_dataset()
    x.flags.writeable = t.flags.writeable = False
    net = newff(x, t, 4, [], trainer)
    net.trainParam.epochs = 15
    before, runs = pickle.dumps(net), []
    for seed in (1, 1, 2):
        rng(seed)
        runs.append(getwb(train(net, x, t)))
    assert_array_equal(runs[0], runs[1])
    assert not np.array_equal(runs[0], runs[2])
    assert pickle.dumps(net) == before


def test_record_describes_the_returned_network(trainer):
    x, t = iris_dataset()
    net = newff(x, t, 4, [], trainer)
    net.trainParam.epochs, net.trainParam.max_fail = 70, 100
    [net, tr] = train(net, x, t)
    assert {len(tr[state]) for state in tr.states} == {tr.num_epochs + 1}
    assert_array_equal(tr.epoch, np.arange(tr.num_epochs + 1))
    assert tr.best_epoch == tr.vperf.argmin()
    assert (tr.trainFcn, tr.trainParam) == (trainer, net.trainParam)
    for name, series in [("train", "perf"), ("val", "vperf"), ("test", "tperf")]:
        indices, masked = tr[f"{name}Ind"], t * tr[f"{name}Mask"][0]
        expected = np.mean((t - net(x))[:, indices] ** 2)
        assert_allclose([tr[f"best_{series}"], perform(net, masked, net(x))], expected, rtol=1e-9)


@pytest.mark.parametrize("epochs", [0, 3])
def test_stops_at_the_epoch_limit(trainer, epochs):
    [_, tr] = train(sine_net(trainer, epochs=epochs), X, T)
    assert (tr.stop, tr.num_epochs) == ("Maximum epoch reached.", epochs)


def test_stops_when_time_is_up(trainer):
    [_, tr] = train(sine_net(trainer, time=0.01), X, T, callback=lambda net, tr: time.sleep(0.02))
    assert tr.stop == "Maximum time elapsed."
    assert tr.time[-1] >= 0.01 > tr.time[:-1].max(initial=0)


def test_stops_at_a_small_gradient(trainer):
    [_, tr] = train(sine_net(trainer, min_grad=0.05, epochs=20_000), X, T)
    assert tr.stop == "Minimum gradient reached."
    assert tr.gradient[-1] <= 0.05 < tr.gradient[:-1].min()


def test_stops_when_validation_fails_and_returns_the_best(trainer):
    net = sine_net(trainer, max_fail=3, epochs=20_000)
    net.divideFcn = "divideind"
    net.divideParam.trainInd, net.divideParam.valInd = range(41), range(41, 82)
    [net, tr] = train(net, np.hstack([X, X]), np.hstack([T, -T]))
    assert (tr.stop, tr.val_fail[-1]) == ("Validation stop.", 3)
    assert np.count_nonzero(tr.vperf[tr.best_epoch :] > tr.best_vperf) == 3
    assert_allclose(mse(-T, net(X)), tr.vperf.min(), rtol=1e-10)


def test_ends_by_itself_where_nothing_more_can_be_gained(trainer):
    """Twin inputs make the system singular, and no stop rule but the epoch limit is left."""
    x, t = np.array([[0, 0, 1, 1.0]] * 2), np.array([[0, 1, 2, 3.0]])
    net = newff(minmax(x), [1], ["purelin"], trainer)
    net.trainParam.min_grad, net.trainParam.epochs = 0, 3000
    [net, tr] = train(net, x, t)
    assert tr.stop != "Training diverged."
    if "mu" in tr.states:
        assert tr.stop in ("Maximum MU reached.", "Minimum gradient reached.")
    assert 0.25 - 1e-12 <= mse(t, net(x)) < 0.3


def test_exact_fit_and_zero_gradient_stop_at_once(trainer):
    net = setwb(sine_net(trainer), np.zeros(16))
    [_, exact] = train(net, X, 0 * T)
    [_, flat] = train(net, [[1, 1]], [[1, -1]])
    assert (exact.stop, exact.num_epochs) == ("Performance goal met.", 0)
    assert (flat.stop, flat.num_epochs) == ("Minimum gradient reached.", 0)


def test_reaching_an_exact_fit_ends_well(trainer):
    net = newff([[-1, 1]], [1], ["purelin"], trainer)
    net.trainParam.min_grad, net.trainParam.epochs = 0, 2000
    [net, tr] = train(net, X, 2 * X + 1)
    assert tr.stop != "Training diverged."
    assert_allclose(getwb(net), [1, 2], atol=1e-3)


@pytest.mark.filterwarnings("ignore:The targets vary")
def test_overflow_stops_with_a_warning_and_finite_weights(trainer):
    net = sine_net(trainer)
    with pytest.warns(NnWarning, match="diverged"):
        [trained, tr] = train(net, X, 1e200 * T)
    assert tr.stop == "Training diverged."
    assert_array_equal(getwb(trained), getwb(net))


def test_interruption_carries_the_best_network(trainer):
    def press_ctrl_c(net, tr):
        if tr.num_epochs == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        train(sine_net(trainer), X, T, callback=press_ctrl_c)
    stopped = caught.value
    assert isinstance(stopped, TrainingInterrupted)
    assert (stopped.tr.stop, stopped.tr.num_epochs) == ("User stop.", 4)
    assert_allclose(mse(T, stopped.net(X)), stopped.tr.perf.min(), rtol=1e-10)


@pytest.mark.parametrize("performance", ["sse", "msereg", "mae", "sae", "crossentropy"])
@pytest.mark.filterwarnings("ignore::nnclone.NnWarning")
def test_lowers_every_performance_function(trainer, performance):
    x, t = X[:, ::4], (T[:, ::4] > 0) * 1.0
    net = newff(minmax(x), [3, 1], ["tansig", "logsig"], trainer, "", performance)
    net.trainParam.epochs = 30
    [net, tr] = train(net, x, t)
    switched = TRAINERS[trainer].needs_squares and performance not in ("sse", "msereg")
    assert net.performFcn == ("mse" if switched else performance)
    assert tr.best_perf < tr.perf[0]
    assert_allclose(perform(net, t, net(x)), tr.best_perf, rtol=1e-9, atol=1e-15)
