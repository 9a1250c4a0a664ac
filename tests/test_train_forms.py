"""The call forms of `train`, in the scripts that use them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import nnclone as nn

X, T = nn.bodyfat_dataset()
pytestmark = pytest.mark.filterwarnings("error::nnclone.NnWarning")


def linear():
    return nn.newff(X[:3], T, [], [], "trainlm", "", "mse", ["mapminmax"], ["mapminmax"], "")


def least_squares(weights):
    design = np.vstack([X[:3], np.ones(252)]).T
    root = np.sqrt(weights)
    return design @ np.linalg.lstsq(design * root[:, None], T[0] * root)[0]


def test_one_to_four_outputs():
    net = linear()
    alone = nn.train(net, X[:3], T)
    [two, tr] = nn.train(net, X[:3], T)
    [four, _, y, e] = nn.train(net, X[:3], T, nargout=4)
    assert type(alone) is type(two) is nn.Network and tr.best_perf == approx(np.mean(e**2))
    assert_array_equal([alone(X[:3]), two(X[:3]), four(X[:3])], [y] * 3)
    assert_array_equal(e, T - y)
    assert [len(nn.train(net, X[:3], T, nargout=count)) for count in (2, 3)] == [2, 3]


def test_error_weights_give_weighted_least_squares():
    ew = np.linspace(0, 3, 252)
    for more, named in [(([], [], ew), {}), (({}, {}, [ew]), {}), ((), {"ew": ew})]:
        y = nn.train(linear(), X[:3], T, *more, **named)(X[:3])
        assert_allclose(y[0], least_squares(ew), atol=1e-5)


def test_nan_targets_and_inputs_are_left_out():
    x, t, known = X[:3].copy(), T.copy(), np.ones(252)
    x[1, :20], t[0, 20:50], known[:50] = np.nan, np.nan, 0
    with pytest.warns(nn.NnWarning, match="inputs have NaN in 20 of the 252 .*fixunknowns"):
        net, tr = nn.train(linear(), x, t)
    assert_allclose(net(X[:3])[0], least_squares(known), atol=1e-5)
    assert tr.best_perf == approx(np.mean((T - net(X[:3]))[0, 50:] ** 2))
    assert np.isnan(net(x)[0, :20]).all()


def test_training_continues_from_the_current_weights():
    net = linear()
    net.trainParam.epochs = 1
    net, first = nn.train(net, X[:3], T)
    _, second = nn.train(net, X[:3], T)
    assert second.perf[0] == approx(first.perf[1])


@pytest.mark.parametrize("option", ["useParallel", "useGPU"])
def test_hardware_options_change_nothing(option):
    net = linear()
    with pytest.warns(nn.NnWarning, match="changes nothing"):
        y = nn.sim(nn.train(net, X[:3], T, option, "yes"), X[:3], option, "yes")
    assert_array_equal(y, nn.train(net, X[:3], T)(X[:3]))


def test_trainlm_switches_to_squared_errors():
    with pytest.warns(nn.NnWarning, match="now mse"):
        assert nn.train(nn.patternnet(3, "trainlm"), *nn.iris_dataset()).performFcn == "mse"


def test_old_script_with_validation_and_test_structs():
    [pn, _, _, tn, mint, maxt] = nn.premnmx(X, T)
    val, test = nn.struct(), nn.struct()
    [p, val.P, test.P, trainInd, valInd, testInd] = nn.dividerand(pn, 0.6, 0.2, 0.2, nargout=6)
    [t, val.T, test.T] = nn.divideind(tn, trainInd, valInd, testInd)
    start = nn.newff(nn.minmax(p), [5, 1], ["tansig", "purelin"], "trainlm")
    [net, tr] = nn.train(start, p, t, [], [], val, test)
    assert tr.stop == "Validation stop."
    measured = [nn.mse(b - nn.sim(net, a)) for a, b in ((p, t), (val.P, val.T), (test.P, test.T))]
    assert [tr.best_perf, tr.best_vperf, tr.best_tperf] == approx(measured)
    assert_array_equal(nn.train(start, p, t, [], [], val)(p), net(p))
    assert nn.train(start, p, t, [], [], val, test, nargout=4)[3].shape == t.shape
    a = nn.postmnmx(nn.sim(net, pn), mint, maxt)
    assert nn.regression(T, a)[0] == approx(np.corrcoef(T, a)[0, 1])


@pytest.mark.parametrize(
    "make, data", [(nn.fitnet, (X, T)), (nn.fitnet, (X, T[0])), (nn.patternnet, nn.wine_dataset())]
)
def test_script_that_the_fitting_and_pattern_apps_generate(make, data):
    x, t = data
    net = make(10)
    net.input.processFcns = ["removeconstantrows", "mapminmax"]
    net.output.processFcns = ["removeconstantrows", "mapminmax"]
    net.divideFcn = "dividerand"
    net.divideMode = "sample"
    net.divideParam.trainRatio = 70 / 100
    net.divideParam.valRatio = 15 / 100
    net.divideParam.testRatio = 15 / 100
    net.plotFcns = ["plotperform", "plottrainstate", "ploterrhist"]
    [net, tr] = nn.train(net, x, t)
    y = net(x)
    assert np.mean(nn.gsubtract(t, y) ** 2) < np.var(t) / 2
    masks = tr.trainMask[1], tr.valMask[1], tr.testMask[1]
    measured = [nn.perform(net, t * mask, y) for mask in masks]
    assert measured == approx([tr.best_perf, tr.best_vperf, tr.best_tperf])
    assert nn.perform(net, t[..., tr.testInd], net(x[:, tr.testInd])) == approx(tr.best_tperf)
    assert_array_equal(tr.epoch, range(tr.num_epochs + 1))
    assert tr.perf[tr.best_epoch] == tr.best_perf and tr.vperf.ndim == tr.tperf.ndim == 1


def test_weights_cut_from_a_chromosome_are_where_training_starts():
    net, genes = nn.newff(X[:2], T, 3), nn.rand(1, 13)
    net.iw[1, 1] = nn.reshape(genes[:6], 3, 2)
    net.b[1] = nn.reshape(genes[6:9], 3, 1)
    net.lw[2, 1] = nn.reshape(genes[9:12], 1, 3)
    net.b[2] = genes[12]
    assert net.IW[1, 1][2, 0] == genes[2]
    _, tr = nn.train(net, X[:2], T)
    assert tr.perf[0] == approx(nn.mse((T - net(X[:2]))[:, tr.trainInd]))


def test_trainbr_never_learns_from_a_validation_struct():
    x, t = nn.bodyfat_dataset()
    net = nn.newff(x, t, 2, [], "trainbr")
    net.divideFcn, net.trainParam.epochs = "", 5
    _, alone = nn.train(net, x[:, :200], t[:, :200])
    _, tr = nn.train(net, x[:, :200], t[:, :200], [], [], nn.struct(P=x[:, 200:], T=t[:, 200:]))
    assert tr.perf.tolist() == alone.perf.tolist()
    assert len(tr.valInd) == 52
