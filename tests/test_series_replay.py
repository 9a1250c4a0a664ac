"""MATLAB's own runs on time series, run again. `pytest -s` prints each error."""

from pathlib import Path

import numpy as np
import pytest
from records import SEQUENCE_CASES, case_named, each_case, go_to_init, read_case
from test_replay import LISTS, assert_close
from test_series_networks import by_definition

from nnclone import (
    Cell,
    Network,
    adddelay,
    cell,
    cell2mat,
    closeloop,
    con2seq,
    configure,
    elmannet,
    gadd,
    getwb,
    gmultiply,
    gsubtract,
    init,
    layrecnet,
    narnet,
    narxnet,
    network,
    newelm,
    noloop,
    openloop,
    perform,
    ploterrcorr,
    plotinerrcorr,
    preparets,
    rand,
    removedelay,
    revert,
    setwb,
    sim,
    timedelaynet,
    train,
)

pytestmark = pytest.mark.filterwarnings("ignore::nnclone.NnWarning")


def having(key):
    return each_case(lambda case: key in case or key in case["variables"], SEQUENCE_CASES)


def as_series(data):
    return data if isinstance(data, Cell) else con2seq(data)


def assert_same_series(label, ours, matlabs, tolerance=0.0):
    assert ours.shape == as_series(matlabs).shape, label
    assert_close(label, cell2mat(ours), cell2mat(as_series(matlabs)), tolerance)


def as_trained(case, saved):
    """Return the network with the delays that it was trained with."""
    return adddelay(saved.net, case.get("delays_removed", 0))


def prepared(net, saved):
    """Return Xs, Xi, Ai and Ts."""
    if "series_targets" not in saved:
        return saved.inputs, [], [], saved.targets
    inputs = as_series(saved.series_inputs) if "series_inputs" in saved else []
    return preparets(net, inputs, [], as_series(saved.series_targets))


def wiring_of(net):
    weights = [*net.inputWeights, *net.layerWeights]
    return (
        [weight and weight.delays.tolist() for weight in weights],
        net.biasConnect.tolist(),
        net.layers[:].size,
        net.layers[:].initFcn,
        net.inputs[:].name,
        net.inputs[:].feedbackOutput,
        [(o.name, o.feedbackMode, o.feedbackInput, o.feedbackDelay) for o in net.outputs],
        net.name,
    )


def test_every_key_of_the_records_is_checked_here():
    keys = {key for case in SEQUENCE_CASES for key in (*case, *case["variables"])}
    source = Path(__file__).read_text(encoding="utf-8")
    prose = {"note", "source"}
    assert [k for k in keys - prose if f'"{k}"' not in source and f".{k}" not in source] == []


@pytest.mark.parametrize("stem", ["narxnet_br", "v7_newelm_gdx"])
def test_older_records_with_delays_load_and_simulate(stem):
    net = read_case(case_named(stem)).net
    X = con2seq(Cell([np.tile(port.range, 20) for port in net.inputs], (net.numInputs, 1)))
    [Xs, Xi, Ai, _] = preparets(noloop(net), X)
    expected = Cell.from_rows(by_definition(net, Xs, Xi, Ai))
    assert_same_series("outputs", net(Xs, Xi, Ai), expected, 1e-10)


@having("check")
def test_network_loads_with_its_sizes_and_simulates(case):
    net = read_case(case).net
    assert isinstance(net, Network) and net.trainFcn == case["trainFcn"]
    assert [net.inputs[1].size, *net.layers[:].size] == case["sizes"]
    ranges = [np.nan_to_num(port.range, posinf=1, neginf=-1) for port in net.inputs]
    y = cell2mat(sim(net, con2seq(Cell(ranges, (len(ranges), 1)))))
    assert y.shape == (case["sizes"][-1], 2) and np.isfinite(y).all()


@having("series_targets")
def test_preparets(case):
    saved = read_case(case)
    net = as_trained(case, saved)
    results = prepared(net, saved)
    assert results[0].shape == (net.numInputs, results[3].shape[1])
    for name, ours in zip(
        ("inputs", "input_states", "layer_states", "targets"), results, strict=True
    ):
        if name in saved:
            assert_same_series(name, ours, saved[name])


@having("outputs")
def test_outputs(case):
    saved = read_case(case)
    [Xs, Xi, Ai, _] = prepared(saved.net, saved)
    assert_same_series("outputs", sim(saved.net, Xs, Xi, Ai), saved.outputs, 1e-10)


@having("closed_net")
def test_closing_and_opening(case):
    saved = read_case(case)
    for ours, matlabs in (
        (closeloop(saved.net), saved.closed_net),
        (openloop(saved.closed_net), saved.net),
    ):
        assert wiring_of(ours) == wiring_of(matlabs)
        assert np.array_equal(getwb(ours), getwb(matlabs))


@having("closed_outputs")
def test_closed_loop_over_the_whole_series(case):
    saved = read_case(case)
    net = closeloop(saved.net)
    [Xs, Xi, Ai, Ts] = prepared(net, saved)
    assert_same_series("inputs", Xs, saved.closed_inputs)
    assert_same_series("input states", Xi, saved.closed_input_states)
    assert_same_series("layer states", Ai, saved.closed_layer_states, 1e-15)
    assert_same_series("targets", Ts, saved.closed_targets)
    assert_same_series("outputs", net(Xs, Xi, Ai), saved.closed_outputs, 1e-10)


@having("forecast")
def test_forecast_from_the_final_states(case):
    saved = read_case(case)
    [_, Xf, Af] = sim(saved.net, saved.inputs, saved.input_states, nargout=3)
    assert_same_series("Xf", Xf, saved.final_input_states)
    [net, Xic, Aic] = closeloop(saved.net, Xf, Af)
    assert_same_series("Aic", Aic, saved.handed_layer_states, 1e-15)
    assert_same_series("forecast", net(cell(0, 50), Xic, Aic), saved.forecast, 1e-10)


@having("ahead_outputs")
def test_one_step_ahead(case):
    saved = read_case(case)
    net = removedelay(as_trained(case, saved))
    assert wiring_of(net) == wiring_of(saved.net)
    [Xs, Xi, Ai, _] = preparets(net, [], [], con2seq(saved.ahead_series))
    assert_same_series("inputs", Xs, saved.ahead_inputs)
    assert_same_series("input states", Xi, saved.ahead_input_states)
    assert_same_series("outputs", net(Xs, Xi, Ai), saved.ahead_outputs, 1e-10)


@having("draws_before_init")
def test_initial_weights(case):
    net = as_trained(case, read_case(case))
    go_to_init(case)
    assert_close("init", getwb(init(net)), getwb(revert(net)), 1e-12)


@each_case(lambda case: "split_follows_init" in case and "tr" in case["variables"], SEQUENCE_CASES)
def test_split_follows_init(case):
    saved = read_case(case)
    go_to_init(case)
    net = init(as_trained(case, saved))
    net.trainParam.epochs = 0
    [Xs, Xi, Ai, Ts] = prepared(net, saved)
    [_, tr] = train(net, Xs, Ts, Xi, Ai)
    for name in LISTS:
        assert tr[name].tolist() == saved.tr[name].tolist()
        if (mask := name.replace("Ind", "Mask")) in saved.tr:
            assert_same_series(mask, tr[mask], saved.tr[mask])


@each_case(lambda case: case["check"] == "trajectory", SEQUENCE_CASES)
def test_trajectory(case):
    saved, compared = read_case(case), case["epochs_compared"]
    net = as_trained(case, saved)
    net = setwb(net, 0 * getwb(net)) if case.get("start") == "zeros" else revert(net)
    net.trainParam = saved.tr.trainParam
    if net.divideFcn:
        net.divideFcn = "divideind"
        net.divideParam = {name: saved.tr[name] for name in LISTS}
    is_whole = compared == case["epochs_recorded"]
    if not is_whole:
        net.trainParam.epochs = compared - 1
    [Xs, Xi, Ai, Ts] = prepared(net, saved)
    [net, tr] = train(net, Xs, Ts, Xi, Ai)
    for name in ("perf", "vperf", "tperf"):
        assert_close(name, tr[name], saved.tr[name][:compared], 1e-6, relative=True)
    if is_whole:
        for name in ("num_epochs", "best_epoch", "stop"):
            assert tr[name] == saved.tr[name]
        assert_close("weights", getwb(net), getwb(saved.net), 1e-6)


@each_case(lambda case: case["check"] == "final_weights", SEQUENCE_CASES)
def test_final_weights(case):
    saved = read_case(case)
    go_to_init(case)
    net = init(saved.net) if "draws_before_init" in case else revert(saved.net)
    if "trainParam" in case:
        net.trainParam = case["trainParam"]
    # Where the gradient through time matters, the file's label says that it is left out.
    assert net.derivFcn == "staticderiv" or "static_gradient_fails" not in case
    [Xs, Xi, Ai, Ts] = prepared(net, saved)
    assert_close("weights", getwb(train(net, Xs, Ts, Xi, Ai)), getwb(saved.net), 1e-6)


@pytest.mark.parametrize(
    ("stem", "constructor"),
    [
        ("narnet_lm_forecast", lambda: narnet(range(1, 6), 20)),
        ("narxnet_lm_unequal_delays", lambda: narxnet(range(1, 6), [1, 2], 10)),
    ],
    ids=["narnet", "narxnet"],
)
def test_run_from_the_constructor(stem, constructor):
    case = case_named(stem)
    saved = read_case(case)
    go_to_init(case)
    net = constructor()
    net.trainParam = saved.net.trainParam
    [Xs, Xi, Ai, Ts] = prepared(net, saved)
    net = train(net, Xs, Ts, Xi, Ai)
    assert wiring_of(net) == wiring_of(saved.net) and net.plotFcns == saved.net.plotFcns
    assert_close("weights", getwb(net), getwb(saved.net), 1e-6)


@pytest.mark.parametrize(
    ("stem", "constructor"),
    [
        ("timedelaynet_lm", lambda: timedelaynet([1, 2], 10)),
        ("layrecnet_two_hidden", lambda: layrecnet([1, 2], [10, 10])),
        ("elmannet_first_run", lambda: elmannet([1, 2], 10)),
    ],
    ids=["timedelaynet", "layrecnet", "elmannet"],
)
def test_constructor_gives_the_saved_wiring(stem, constructor):
    saved = read_case(case_named(stem)).net
    net = configure(constructor(), saved.input.range, saved.output.range)
    assert wiring_of(net) == wiring_of(saved)
    for name in ("divideMode", "derivFcn", "plotFcns"):
        assert getattr(net, name) == getattr(saved, name)


def test_newelm_in_a_fresh_matlab():
    saved = read_case(case_named("newelm_old_form")).net
    net = init(newelm(saved.input.range, [15, 2], saved.layers[:].transferFcn))
    assert wiring_of(net) == wiring_of(saved) and net.divideFcn == saved.divideFcn
    assert_close("init", getwb(net), getwb(revert(saved)), 1e-12)


def test_network_built_by_hand():
    saved = read_case(case_named("custom_closed_lm_deadtime"))
    net = network(1, 1, 0, 1, 1, 1)
    net.inputWeights[1, 1].delays, net.layerWeights[1, 1].delays = [171, 172], [1, 2]
    net.outputs[1].feedbackMode = "closed"
    net.trainFcn = "trainlm"
    net.trainParam = saved.tr.trainParam
    [Xs, Xi, Ai, Ts] = prepared(net, saved)
    [net, tr] = train(net, Xs, Ts, Xi, Ai)
    assert wiring_of(net) == wiring_of(saved.net)
    assert_close("perf", tr.perf[:14], saved.tr.perf[:14], 1e-6, relative=True)


def on_a_matrix(net, saved):
    """Train for two epochs on a matrix that has the saved network's ranges."""
    net.trainParam.epochs = 2
    x, t = saved.input.range, np.nan_to_num(saved.output.range, posinf=1, neginf=0)
    return train(net, x, t)


@having("loop_weights_unchanged")
def test_a_matrix_leaves_the_loop_untrained(case):
    saved = read_case(case).net
    start = revert(saved)
    assert np.array_equal(saved.LW[1, 1], start.LW[1, 1])
    start.divideFcn = ""
    net = on_a_matrix(start, saved)
    assert np.array_equal(net.LW[1, 1], start.LW[1, 1])
    assert not np.array_equal(net.IW[1, 1], start.IW[1, 1])


@having("follows")
def test_stream_between_two_runs(case):
    first_case = case_named(Path(case["follows"]["file"]).stem)
    first, second = read_case(first_case).net, read_case(case).net
    go_to_init(first_case)
    on_a_matrix(init(first), first)
    elmannet([1, 2], 20)
    ours = rand()
    go_to_init(case)
    assert ours == rand()
    go_to_init(case)
    assert_close("init", getwb(init(second)), getwb(revert(second)), 1e-12)


@having("printed_best_perf")
def test_numbers_in_matlabs_figures(case):
    saved = read_case(case)
    [Xs, Xi, Ai, Ts] = prepared(saved.net, saved)
    go_to_init(case)
    fresh = init(saved.net)
    fresh.trainParam.epochs = 0
    [_, tr] = train(fresh, Xs, Ts, Xi, Ai)
    Y = saved.net(Xs, Xi, Ai)
    assert (
        float(f"{perform(saved.net, gmultiply(Ts, tr.trainMask), Y):.5g}")
        == case["printed_best_perf"]
    )
    errors, ours = gsubtract(Ts, Y), {}
    assert_same_series("sum", gadd(errors, Y), Ts, 1e-12)
    for name, figure in ("errcorr", ploterrcorr(errors)), ("inerrcorr", plotinerrcorr(Xs, errors)):
        bars, limit = figure.axes[0].containers[0], figure.axes[0].lines[-1]
        ours[f"{name}_lag0"], ours[f"{name}_lag20"] = bars[20].get_height(), bars[40].get_height()
        ours[f"{name}_limit"] = np.nanmax(limit.get_ydata())
    for name, value in case["read_from_figures"].items():
        assert_close(name, np.array(ours[name]), np.array(value), 0.03, relative=True)
