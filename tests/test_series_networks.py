"""Networks with delays and loops, against a simulation that follows the definition step by step."""

import pickle
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from test_series_data import listed, random_series

import nnclone
from nnclone import (
    Cell,
    NnWarning,
    adddelay,
    catsamples,
    cell,
    cell2mat,
    closeloop,
    con2seq,
    configure,
    distdelaynet,
    elmannet,
    getwb,
    gmultiply,
    init,
    layrecnet,
    load,
    narnet,
    narxnet,
    network,
    newelm,
    newfftd,
    newnarx,
    newnarxsp,
    noloop,
    openloop,
    perform,
    preparets,
    removedelay,
    revert,
    save,
    setwb,
    sim,
    sp2narx,
    timedelaynet,
    train,
)

pytestmark = pytest.mark.filterwarnings("error::nnclone.NnWarning")
TRAINERS = "lm br bfg rp scg cgb cgf cgp oss gdx gda gdm gd".split()  # noqa: SIM905
X, T = random_series([2], 12, 3), random_series([1], 12, 3, seed=1)
RANGES, OLD = [[0, 1], [0, 1]], ([3, 1], ["tansig", "purelin"])


def two_loops():
    """Both layers give an output, and the second one's feedback is the earlier input."""
    net = network(1, 2, [1, 1], [1, 0], [[0, 0], [1, 0]], [1, 1])
    net.inputs[1].exampleInput = X
    net.layers[:].size, net.layers[:].initFcn, net.trainFcn = 1, "initnw", "trainlm"
    net.layers[1].transferFcn = "tansig"
    net.outputs[2].feedbackMode = "open"
    net.outputs[1].feedbackMode = "open"
    net.inputConnect = [[1, 1, 1], [0, 0, 0]]
    net.inputWeights[1, 2].delays, net.inputWeights[1, 3].delays = [1, 3], 2
    return init(net)


KINDS = {
    "timedelaynet": lambda: timedelaynet([0, 3], [3, 2]),
    "narnet": lambda: narnet([1, 3], 3),
    "closed narnet": lambda: narnet([1, 3], 3, "closed"),
    "narxnet": lambda: narxnet([0, 3], [1, 2], 3),
    "closed narxnet": lambda: narxnet([0, 1], [1, 3], 3, "closed"),
    "early narxnet": lambda: removedelay(narxnet([1, 3], [1, 2], 3)),
    "early closed narxnet": lambda: closeloop(removedelay(narxnet([1, 3], [1, 2], 3))),
    "late narxnet": lambda: adddelay(narxnet([1, 3], [1, 2], 3)),
    "distdelaynet": lambda: distdelaynet([[0, 1], [1, 2], 0], [3, 2]),
    "layrecnet": lambda: layrecnet([1, 2], [3, 2]),
    "elmannet": lambda: elmannet(1, 3),
    "newelm": lambda: newelm(X, T, 3),
    "old newelm": lambda: newelm(Cell([RANGES]), *OLD),
    "newfftd": lambda: newfftd(X, T, [0, 2], 3),
    "old newfftd": lambda: newfftd(RANGES, [0, 2], *OLD),
    "newnarx": lambda: newnarx(X, T, [0, 1], [1, 2], 3),
    "old newnarx": lambda: newnarx(RANGES, [0, 1], [1, 2], *OLD),
    "newnarxsp": lambda: newnarxsp(X, T, [0, 1], [1, 2], 3),
    "old newnarxsp": lambda: newnarxsp([RANGES, [[0, 1]]], [0, 1], [1, 2], *OLD),
    "sp2narx": lambda: sp2narx(newnarxsp(X, T, [0, 1], [1, 2], 3)),
    "two open loops": two_loops,
    "two closed loops": lambda: closeloop(two_loops()),
}
each_kind = pytest.mark.parametrize("kind", KINDS)


def prepared(net, x=X, t=T):
    inputs = x if None in net.inputs[:].feedbackOutput else []
    targets = Cell.from_rows([t] * net.numOutputs)
    if net.outputs[:].feedbackMode == ["none"]:
        return preparets(net, inputs, targets)
    return preparets(net, inputs, [], targets)


def trained(kind):
    net = KINDS[kind]()
    net.trainParam.epochs, net.divideFcn = 2, ""
    [Xs, Xi, Ai, Ts] = prepared(net)
    return train(net, Xs, Ts, Xi, Ai)


def through(port, mode, values):
    steps = list(zip(port.processFcns, port.processSettings, strict=True))
    for name, settings in steps if mode == "apply" else reversed(steps):
        values = getattr(nnclone, name)(mode, values, settings)
    return values


def by_definition(net, Xs, Xi, Ai):
    """Return the outputs as rows of a cell, using only the network's public properties."""
    inputs = [
        [through(port, "apply", x) for x in Xi.rows()[j] + Xs.rows()[j]]
        for j, port in enumerate(net.inputs)
    ]
    layers, di, dl = Ai.rows(), net.numInputDelays, net.numLayerDelays
    for step in range(Xs.shape[1]):
        for i, layer in enumerate(net.layers, start=1):
            total = net.b[i]
            for sources, links, weights, start in (
                (inputs, net.inputWeights, net.IW, di),
                (layers, net.layerWeights, net.LW, dl),
            ):
                for j, source in enumerate(sources, start=1):
                    if link := links[i, j]:
                        taps = np.vstack([source[start + step - d] for d in link.delays])
                        total = total + weights[i, j] @ taps
            layers[i - 1].append(getattr(nnclone, layer.transferFcn)(total))
    numbers = np.flatnonzero(net.outputConnect)
    return [[through(net.outputs[n + 1], "reverse", a) for a in layers[n][dl:]] for n in numbers]


def assert_close(first, second):
    np.testing.assert_allclose(cell2mat(first), cell2mat(second), rtol=0, atol=1e-11)


@each_kind
def test_simulation_follows_the_definition_and_training_reports_it(kind):
    net = KINDS[kind]()
    net.trainParam.epochs, net.divideFcn = 2, ""
    [Xs, Xi, Ai, Ts] = prepared(net)
    [net, tr, Y, E, Xf, Af] = train(net, Xs, Ts, Xi, Ai, nargout=6)
    # The states that preparets made before the first training must fit the trained network.
    assert_close(Y, Cell.from_rows(by_definition(net, *prepared(net)[:3])))
    assert tr.best_perf == pytest.approx(np.nanmean(cell2mat(E) ** 2)) and tr.perf[-1] < tr.perf[0]
    assert (Xf.shape, Af.shape) == (Xi.shape, Ai.shape)


@each_kind
def test_final_states_continue_the_run(kind):
    net = trained(kind)
    [Xs, Xi, Ai, _] = prepared(net)
    whole, states = net(Xs, Xi, Ai), (Xi, Ai)
    for piece in slice(0, 1), slice(1, 5), slice(5, None):
        [Y, *states] = net(Xs[:, piece], *states, nargout=3)
        assert_close(Y, whole[:, piece])


@each_kind
def test_saving_and_pickling_keep_the_network(kind, tmp_path):
    net, fresh = trained(kind), KINDS[kind]()
    [Xs, Xi, Ai, Ts] = prepared(net)
    save(tmp_path / "saved.mat", net=net, fresh=fresh, Xs=Xs, Xi=Xi, Ai=Ai)
    saved = load(tmp_path / "saved.mat")
    assert_close(saved.net(saved.Xs, saved.Xi, saved.Ai), net(Xs, Xi, Ai))
    for twin in saved.net, pickle.loads(pickle.dumps(net)):
        assert list(map(listed, prepared(twin)[:3])) == list(map(listed, (Xs, Xi, Ai)))
        assert np.array_equal(getwb(revert(twin)), getwb(revert(net)))
        assert np.array_equal(getwb(closeloop(twin)), getwb(closeloop(net)))
        assert twin.outputs[:].feedbackDelay == net.outputs[:].feedbackDelay
    results = []
    for start in fresh, saved.fresh:
        nnclone.rng(0)
        start.trainParam.epochs, start.divideFcn = 2, ""
        results.append(train(start, Xs, Ts, Xi, Ai, nargout=2)[1].perf)
    assert np.array_equal(*results)


def plant(steps=60):
    x, y = np.random.default_rng(0).uniform(-1, 1, steps), np.zeros(steps)
    for k in range(1, steps):
        y[k] = 0.5 * y[k - 1] + np.tanh(x[k - 1])
    return con2seq(x), con2seq(y)


@pytest.mark.parametrize("mode", ["open", "closed"])
@pytest.mark.parametrize("trainer", TRAINERS)
def test_every_trainer_learns_a_plant(trainer, mode):
    net = narxnet(1, 1, 3, mode, f"train{trainer}")
    net.divideFcn, net.trainParam.epochs = "", 150 if trainer.startswith("gd") else 30
    [Xs, Xi, Ai, Ts] = prepared(net, *plant())
    [net, tr] = train(net, Xs, Ts, Xi, Ai)
    assert tr.best_perf < tr.perf[0] / 3
    assert tr.best_perf == pytest.approx(perform(net, Ts, net(Xs, Xi, Ai)))


@pytest.mark.parametrize("kind", ["narxnet", "layrecnet", "two open loops"])
@pytest.mark.parametrize("mode", ["time", "sample", "sampletime", "value", "all", "none"])
def test_each_divide_mode_masks_the_errors(mode, kind):
    net = KINDS[kind]()
    net.divideFcn, net.divideMode, net.trainParam.epochs = "dividerand", mode, 0
    net.divideParam = {"trainRatio": 1, "valRatio": 1, "testRatio": 1}
    [Xs, Xi, Ai, Ts] = prepared(net)
    weights = gmultiply(Ts, 2)
    [net, tr, Y] = train(net, Xs, Ts, Xi, Ai, weights, nargout=3)
    masks = [tr.trainMask, tr.valMask, tr.testMask]
    assert (np.nansum([cell2mat(mask) for mask in masks], axis=0) == 1).all()
    steps = Ts.shape[1]
    count = {"time": steps, "sample": 3, "value": cell2mat(Ts).size, "all": cell2mat(Ts).size}
    assert len(tr.trainInd) + len(tr.valInd) + len(tr.testInd) == count.get(mode, 3 * steps)
    for mask, reported in zip(masks, (tr.perf, tr.vperf, tr.tperf), strict=True):
        if mode != "none" or mask is tr.trainMask:
            assert perform(net, gmultiply(Ts, mask), Y, weights) == pytest.approx(reported[0])
    training = cell2mat(tr.trainMask)[0].reshape(steps, 3) == 1
    if mode in ("time", "sample"):
        assert np.flatnonzero(training.all(axis=int(mode == "time"))).tolist() == list(tr.trainInd)


@pytest.mark.parametrize("kind", ["narnet", "narxnet", "newnarxsp", "two open loops"])
def test_closed_loop_is_the_open_one_fed_with_its_own_outputs(kind):
    net = trained(kind)
    [Xs, Xi, Ai, _] = prepared(net)
    [closed, Xic, Aic] = closeloop(net, Xi, Ai)
    forecast = closed(Xs[: closed.numInputs, :], Xic, Aic)
    assert_close(forecast, closed(*prepared(closed)[:3]))
    for row, output in enumerate(net.outputs):
        Xs[output.feedbackInput - 1, :] = forecast[row, :]
    assert_close(net(Xs, Xi, Ai), forecast)

    [opened, Xio, Aio] = openloop(closed, Xic, Aic)
    for row, output in enumerate(opened.outputs):
        Xs[output.feedbackInput - 1, :] = forecast[row, :]
    assert_close(opened(Xs, Xio, Aio), forecast)


def test_moving_the_outputs_in_time_changes_no_value():
    net = trained("narxnet")
    net = configure(narxnet([2, 3], [2, 4], 3), *prepared(net)[::3])
    [Xs, Xi, Ai, Ts] = prepared(net)
    early = removedelay(net, 2)
    [Xe, Xie, Aie, Te] = prepared(early)
    assert_close(early(Xe, Xie, Aie)[:-2], net(Xs, Xi, Ai))
    assert_close(Te[:-2], Ts)
    late = adddelay(net)
    assert_close(late(*prepared(late)[:3]), net(Xs, Xi, Ai)[:-1])
    assert_close(prepared(late)[3], Ts[:-1])
    assert closeloop(early).layerWeights[1, 2].delays.tolist() == [2, 4]
    assert openloop(closeloop(early)).inputWeights[1, 2].delays.tolist() == [0, 2]
    assert (early.numFeedbackDelays, late.numFeedbackDelays) == (2, 0)
    with pytest.raises(ValueError, match="read the future"):
        removedelay(net, 3)
    with pytest.raises(ValueError, match=r"adddelay\(net, 2\)"):
        closeloop(early, Xie, Aie)


def test_both_ends_of_an_open_loop_have_one_processing():
    net = narxnet()
    net.inputs[2].processFcns = ["mapstd"]
    assert net.output.processFcns == ["mapstd"] != net.inputs[1].processFcns
    net.output.processFcns = ["mapminmax"]
    net.output.processParams[0].ymin = 0
    assert net.inputs[2].processParams[0].ymin == 0
    with pytest.raises(ValueError, match="cannot use fixunknowns"):
        net.inputs[2].processFcns = ["fixunknowns"]
    # After removedelay, the feedback row starts one step before the targets.
    net, rising = removedelay(narnet()), con2seq(np.arange(9.0))
    net = configure(net, *prepared(net, t=rising)[::3])
    assert np.array_equal(net.input.range, net.output.range)


def test_constructors_take_name_value_pairs():
    net = narnet([1, 2], 4, "trainFcn", "trainbr", "FeedbackMode", "closed")
    assert (net.trainFcn, net.numInputs, net.layers[1].size) == ("trainbr", 0, 4)
    assert layrecnet("hiddenSizes", 3, trainFcn="trainrp").LW[1, 1].shape == (3, 6)
    with pytest.raises(TypeError, match="Did you mean 'trainFcn'"):
        narxnet(trainfunction="trainlm")


def test_each_way_to_say_how_long_a_network_without_inputs_runs():
    net = trained("closed narnet")
    Ai = prepared(net)[2]
    for length in cell(1, 4), Cell([4]), Cell([3, 4]):
        assert_close(net(length, [], Ai), net(cell(0, 4), [], Ai))
    assert_close([net(3, [], Ai)], net(cell(0, 4), [], Ai)[:1])


def test_inputs_and_their_states_may_stand_in_one_matrix_per_step():
    net = trained("narxnet")
    [Xs, Xi, _, _] = prepared(net)
    stacked = [Cell(map(np.vstack, series.T)) for series in (Xs, Xi)]
    assert_close(net(*stacked), net(Xs, Xi))


def test_a_cell_after_empty_error_weights_changes_nothing():
    net = trained("narxnet")
    [Xs, Xi, Ai, Ts] = prepared(net)
    with pytest.warns(NnWarning, match="ignores a cell"):
        result = train(net, Xs, Ts, Xi, Ai, [], Ts)
    assert np.array_equal(getwb(result), getwb(train(net, Xs, Ts, Xi, Ai)))


def test_feedback_mode_can_be_written():
    net = trained("narxnet")
    twin = net.copy()
    twin.inputWeights[1, 2].learn = False
    twin.output.feedbackMode = "closed"
    assert np.array_equal(twin.LW[1, 2], net.IW[1, 2]) and not twin.layerWeights[1, 2].learn
    assert noloop(twin).layerConnect[0, 1] and noloop(net).numInputs == 2
    assert noloop(net).inputs[2].feedbackOutput is None
    with pytest.raises(ValueError, match="feedbackMode must be one of"):
        twin.output.feedbackMode = "shut"
    net.layerConnect[0, 1] = True
    with pytest.raises(ValueError, match="one weight cannot hold both"):
        closeloop(net)


def test_a_network_built_by_hand_starts_from_zero_and_takes_weights():
    net = network()
    net.numInputs, net.numLayers = 1, 1
    net.inputConnect, net.outputConnect, net.layerConnect = 1, 1, 1
    net.inputs[1].size, net.layers[1].size, net.layerWeights[1, 1].delays = 1, 1, 1
    assert cell2mat(net(con2seq([1, 2]))).tolist() == [[0, 0]]
    net.IW[1, 1], net.LW[1, 1] = 1, 0.5
    assert cell2mat(net(con2seq([1, 0, 0]))).tolist() == [[1, 0.5, 0.25]]
    with pytest.raises(ValueError, match="no trainFcn"):
        train(net, con2seq([1, 2]), con2seq([1, 2]))


def test_network_names_both_the_function_and_the_package():
    code = (
        "import pickle, nnclone; from nnclone import *\n"
        "from nnclone.network.state import State; from nnclone.network import wiring\n"
        "assert network is nnclone.network\n"
        "assert pickle.loads(pickle.dumps(nnclone.network(1, 2))).numLayers == 2"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_diverging_closed_loop_is_a_rejected_step():
    net = network(1, 1, 0, 1, 1, 1)
    net.layerWeights[1, 1].delays, net.trainFcn = 1, "trainlm"
    x = np.random.default_rng(0).random(3000)
    t = np.convolve(x, 0.99 ** np.arange(3000))[:3000]
    net = setwb(configure(net, x, t), [0.01, 0.1])  # the first full step makes the loop unstable
    net = train(net, con2seq(x), con2seq(t))
    np.testing.assert_allclose(getwb(net), [1, 0.99], rtol=1e-6)


@pytest.mark.filterwarnings("ignore::nnclone.NnWarning")
def test_traps_get_a_notice():
    x, t = cell2mat(X), cell2mat(T)
    with pytest.warns(NnWarning) as notices:
        tr = train(elmannet(1, 2), x, t, nargout=2)[1]
    text = " ".join(str(notice.message) for notice in notices)
    assert "nothing is remembered" in text and "a matrix is one time step" in text
    assert not len(tr.valInd)
    for function, lists in ("dividerand", {}), ("divideind", {"trainInd": range(9), "valInd": [9]}):
        net = layrecnet(1, 2)
        net.divideFcn, net.trainParam.epochs = function, 1
        net.divideParam = lists
        with pytest.warns(NnWarning, match="one sequence.*divideMode = 'time'"):
            tr = train(net, con2seq(x), con2seq(t), nargout=2)[1]
        assert tr.trainInd.tolist() == [0] and not len(tr.valInd)
    with pytest.warns(NnWarning, match="nothing is remembered"):
        sim(trained("timedelaynet"), x)
    with pytest.warns(NnWarning, match="starts from targets that are NaN"):
        prepared(narnet(1, 2, "closed"), t=con2seq([np.nan, 1, 2]))
    with pytest.warns(NnWarning, match="same target"):
        narxnet([0, 1], [0, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda net, Xs, Xi, Ai: net(Xs, Xi[:, 1:]), "Xi must be a 2x3 cell.*is a 2x2 cell"),
        (lambda net, Xs, Xi, Ai: net(Xs, Xi, Xi), "Ai must be empty"),
        (lambda net, Xs, Xi, Ai: net(Xs, catsamples(Xi, Xi)), "2x3 and 1x3 matrices, but.*2x6"),
        (lambda net, Xs, Xi, Ai: net(X), "holds 1 signal.*preparets"),
        (lambda net, Xs, Xi, Ai: net(cell(0, 5)), "empty|holds 0"),
        (lambda net, Xs, Xi, Ai: closeloop(net)(X, Xi, Ai), "Xi must be a 1x3 cell"),
        (lambda net, Xs, Xi, Ai: train(net, Xs, T, Xi, Ai), "9 time steps.*t has 12"),
        (lambda net, Xs, Xi, Ai: net(Xs, gmultiply(Xi, np.inf)), "Xi must be finite"),
        (lambda *_: trained("closed narnet")(con2seq([0.5, 0.2])), r"Pass cell\(0, n\)"),
        (lambda net, *_: net(*prepared(net, X[:3], T[:3])[:3]), "longer than the network's delays"),
        (lambda *_: narnet([2, 1]), "each longer than the one before"),
        (lambda *_: narxnet(1, 1, 3, "half"), "feedbackMode must be"),
        (lambda *_: layrecnet([0, 1]), "must start at 1"),
        (lambda *_: distdelaynet([[1], [1], [1]], 3), "each of the 2 layers"),
    ],
)
def test_errors_name_the_cause(call, message):
    net = trained("narxnet")
    with pytest.raises(ValueError, match=message):
        call(net, *prepared(net)[:3])


def test_the_manual_has_the_figures_that_its_example_prints(capsys):
    docs = Path(__file__).parent.parent / "docs"
    runpy.run_path(str(docs / "examples" / "forecast.py"))
    printed = [float(line.split(": ")[1]) for line in capsys.readouterr().out.splitlines()]
    page = (docs / "time-series.md").read_text(encoding="utf-8")
    assert list(map(float, re.findall(r"\| (\d+\.\d) ", page))) == pytest.approx(printed, abs=0.11)
