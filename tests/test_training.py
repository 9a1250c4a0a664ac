"""MATLAB's printed runs, the trainers' defaults, and what users see of a run."""

import io
import signal
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn
from nnclone.optimize import feedback

X = np.linspace(-1, 1, 21)[None]
T = X**2


def small_net(trainer="traingd", epochs=5):
    net = nn.newff([[-1, 1]], [3, 1], ["tansig", "purelin"], trainer)
    net.trainParam.epochs = epochs
    return net


def test_body_fat_with_10_neurons_gives_the_digits_on_matlabs_plot_pages():
    [_, tr] = nn.train(nn.feedforwardnet(10), *nn.bodyfat_dataset())
    assert (tr.num_epochs, tr.best_epoch, tr.stop) == (15, 9, "Validation stop.")
    assert f"{tr.best_vperf:.4f} {tr.mu[-1]:g} {tr.gradient[-1]:.2f}" == "26.6393 0.001 62.25"


def test_body_fat_with_20_neurons_gives_the_digits_in_matlabs_guide():
    x, t = nn.bodyfat_dataset()
    [net, tr] = nn.train(nn.feedforwardnet(20), x, t)
    y = net(x)
    assert (tr.num_epochs, tr.best_epoch) == (9, 3)
    printed = [f"{v:.4f}" for v in (tr.best_perf, tr.best_vperf, tr.best_tperf, y[0, 4])]
    assert printed == ["12.3078", "16.6857", "24.1796", "27.3740"]
    sets = (tr.trainInd, tr.valInd, tr.testInd)
    correlations = [f"{nn.regression(t[:, i], y[:, i])[0]:.5g}" for i in sets]
    assert correlations == ["0.91107", "0.8456", "0.87068"]


COMMON = {"epochs": 1000, "goal": 0, "time": np.inf, "max_fail": 6, "show": 25}
COMMON |= {"showWindow": True, "showCommandLine": False, "min_grad": 1e-5}
ADAPTIVE = {"lr": 0.01, "lr_inc": 1.05, "lr_dec": 0.7, "max_perf_inc": 1.04}
DAMPED = {"min_grad": 1e-7, "mu": 0.001, "mu_dec": 0.1, "mu_inc": 10, "mu_max": 1e10}
DEFAULTS = {
    "traingd": {"lr": 0.01},
    "traingdm": {"lr": 0.01, "mc": 0.9},
    "traingda": ADAPTIVE,
    "traingdx": ADAPTIVE | {"mc": 0.9},
    "trainrp": {"delta0": 0.07, "delt_inc": 1.2, "delt_dec": 0.5, "deltamax": 50},
    "trainscg": {"min_grad": 1e-6, "sigma": 5e-5, "lambda": 5e-7},
    "trainlm": DAMPED,
    "trainbr": DAMPED | {"mu": 0.005, "max_fail": 0},
}


@pytest.mark.parametrize("trainer", DEFAULTS)
def test_defaults_are_matlabs(trainer):
    assert dict(nn.feedforwardnet(1, trainer).trainParam) == COMMON | DEFAULTS[trainer]


@pytest.mark.parametrize(("trainer", "mc"), [("traingd", 0), ("traingdm", 0.9)])
def test_descent_follows_its_formula(trainer, mc):
    net = nn.newff([[-1, 1]], [1], ["purelin"], trainer)
    net.trainParam.epochs = 20
    design, w = np.vstack([np.ones_like(X), X]), nn.getwb(net)

    def gradient(w):
        return 2 * design @ (w @ design - T[0]) / T.size

    change = -0.01 * gradient(w)
    for _ in range(20):
        change = mc * change - (1 - mc) * 0.01 * gradient(w)
        w = w + change
    assert_allclose(nn.getwb(nn.train(net, X, T)), w, rtol=1e-12)


def test_regularised_trainlm_reaches_the_ridge_solution():
    net = nn.newff([[-1, 1]], [1], ["purelin"])
    net.performParam.regularization = 0.2
    design, t = np.vstack([np.ones_like(X), X]), 3 * X + 1
    matrix = 0.8 * design @ design.T / t.size + 0.2 / 2 * np.eye(2)
    expected = np.linalg.solve(matrix, 0.8 * design @ t[0] / t.size)
    assert_allclose(nn.getwb(nn.train(net, X, t)), expected, rtol=1e-6)


def test_exhausted_retries_record_one_more_epoch_with_the_same_weights():
    net = nn.newff([[-1, 1]], [1], ["purelin"])
    net.trainParam.min_grad = 0
    [_, tr] = nn.train(net, X, T)
    assert tr.stop == "Maximum MU reached."
    assert tr.mu[-1] > 1e10 and tr.perf[-1] == tr.perf[-2]


def test_trainbr_trains_on_the_validation_samples_by_default():
    x, t = nn.bodyfat_dataset()
    net = nn.feedforwardnet(2, "trainbr")
    net.trainParam.epochs = 2
    [_, tr] = nn.train(net, x, t)
    assert (len(tr.trainInd), len(tr.valInd), len(tr.testInd)) == (214, 0, 38)
    assert np.isnan(tr.vperf).all()


def test_a_rate_that_is_too_high_stops_at_once_with_the_best_weights():
    net = small_net(epochs=100_000)
    net.trainParam.lr = 50
    with pytest.warns(nn.NnWarning, match="diverged.*Lower trainParam.lr"):
        [net, tr] = nn.train(net, X, T)
    assert tr.stop == "Training diverged." and tr.num_epochs < 200
    assert_allclose(nn.mse(T, net(X)), tr.perf.min())


def test_callback_sees_each_epochs_network_and_can_stop():
    seen = []

    def watch(net, tr):
        seen.append((tr.num_epochs, nn.mse(T, net(X)), tr.perf[-1]))
        net.b[2] = 1e6  # its own copy
        return tr.num_epochs == 3

    [_, tr] = nn.train(small_net(), X, T, callback=watch)
    epochs, measured, recorded = np.transpose(seen)
    assert tr.stop == "User stop."
    assert_array_equal(epochs, range(4))
    assert_allclose([measured, recorded], [tr.perf, tr.perf])


def test_console_lines(capsys):
    net = small_net("trainlm")
    nn.train(net, X, T)
    assert capsys.readouterr() == ("", "")
    net.trainParam.showCommandLine, net.trainParam.show = True, 2
    [_, tr] = nn.train(net, X, T)
    lines = [
        f"TRAINLM, Epoch {k}/5, MSE {tr.perf[k]:g}/0, Gradient {tr.gradient[k]:g}/1e-07"
        for k in (0, 2, 4, 5)
    ]
    assert capsys.readouterr().out.splitlines() == [*lines, "TRAINLM, Maximum epoch reached."]
    net.trainParam.show = np.nan
    nn.train(net, X, T)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("terminal", "quiet_seconds", "wanted", "shown"),
    [(True, 0, True, True), (False, 0, True, False), (True, 60, True, False), (True, 0, 0, False)],
)
def test_progress_bar(monkeypatch, terminal, quiet_seconds, wanted, shown):
    screen = type("Screen", (io.StringIO,), {"isatty": lambda self: terminal})()
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(feedback, "_QUIET_SECONDS", quiet_seconds)
    net = small_net()
    net.trainParam.showWindow = wanted
    nn.train(net, X, T)
    assert ("5/5" in screen.getvalue()) if shown else not screen.getvalue()


@pytest.mark.parametrize(
    ("shell", "watched"),
    [(None, False), (SimpleNamespace(), False), (SimpleNamespace(kernel=object()), True)],
)
def test_only_a_running_kernel_counts_as_a_notebook(monkeypatch, shell, watched):
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    monkeypatch.setitem(sys.modules, "ipykernel", SimpleNamespace())
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    assert feedback.is_watched() is watched


def test_a_real_ctrl_c_ends_the_script():
    script = """
import signal
from nnclone import *
signal.signal(signal.SIGINT, signal.default_int_handler)
x, t = iris_dataset()
train(newff(x, t, 3), x, t, callback=lambda net, tr: signal.raise_signal(signal.SIGINT))
print('went on')
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode not in (0, -signal.SIGSEGV) and not result.stdout
    assert "TrainingInterrupted" in result.stderr


@pytest.mark.parametrize("trainer", ["trainlm", "trainbr", "trainbfg"])
def test_a_matrix_that_cannot_fit_is_refused(trainer, monkeypatch):
    x = np.random.default_rng(0).random((100, 3000))
    net = nn.newff(nn.minmax(x), [500, 20], [], trainer)
    with pytest.raises(ValueError, match=r"\d+ x \d+ matrices.*GB.*trainscg or trainrp"):
        nn.train(net, x, x[:20])
    monkeypatch.setenv("NNCLONE_MAX_MEMORY_GB", "1e-9")
    with pytest.raises(ValueError, match="NNCLONE_MAX_MEMORY_GB"):
        nn.train(small_net(trainer), X, T)


def test_users_own_functions_train():
    class Halving(nn.Trainer):
        name, states = "trainhalving", ("rate",)

        def start(self):
            self.rate = 0.1

        def step(self):
            self.move_to(self.weights - self.rate * self.gradient)
            self.rate /= 2

    nn.register_trainer(Halving)
    nn.register_transfer(np.sinh, lambda n, a: np.cosh(n))
    nn.register_performance(lambda t, y: (y - t) ** 4, lambda t, y: 4 * (y - t) ** 3, name="fourth")
    net = nn.setwb(nn.newff([[-1, 1]], [1], [np.sinh], "trainhalving", "", "fourth"), [0.0, 1.0])
    net.trainParam.epochs = 1
    [net, tr] = nn.train(net, X, T)
    slope = 4 * (np.sinh(X) - T) ** 3 * np.cosh(X)
    assert_allclose(nn.getwb(net), [-0.1 * slope.mean(), 1 - 0.1 * (slope * X).mean()])
    assert_array_equal(tr.rate, [0.1, 0.05])


def test_import_is_light_and_shadows_no_builtin():
    script = "import sys; from nnclone import *; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    heavy = {"scipy", "matplotlib", "joblib", "tqdm", "sklearn", "pandas", "python_calamine"}
    assert "nnclone" in loaded.stdout.split() and not heavy & set(loaded.stdout.split())
    assert not set(nn.__all__) & set(dir(sys.modules["builtins"]))


def test_class_labels_are_refused_as_crossentropy_targets():
    x, t = nn.iris_dataset()
    with pytest.raises(ValueError, match=r"from 1 to 3.*ind2vec"):
        nn.train(nn.patternnet(5), x, nn.vec2ind(t))


def test_an_interrupted_record_counts_epochs_in_whole_numbers():
    def interrupt(net, tr):
        if tr.num_epochs == 2:
            raise KeyboardInterrupt

    with pytest.raises(nn.TrainingInterrupted) as stopped:
        nn.train(small_net("traingd"), X, T, callback=interrupt)
    tr = stopped.value.tr
    assert tr.perf[tr.epoch].tolist() == tr.perf.tolist()
