"""Results that could be wrong without any error, and the notices that MATLAB's poor ones get."""

import inspect

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import nnclone as nn
from nnclone.parameters import POSITIVE, field

X, T = nn.iris_dataset()
pytestmark = pytest.mark.filterwarnings("error::nnclone.NnWarning")


def test_tansig_is_matlabs_formula():
    n = np.concatenate([np.linspace(-25, 25, 1001), [-1e3, 1e3]])
    with np.errstate(over="ignore"):
        assert_array_equal(nn.tansig(n), 2 / (1 + np.exp(-2 * n)) - 1)
    assert nn.tansig(18.5) == 1 > np.tanh(18.5)


@pytest.mark.parametrize("normalization", ["none", "standard"])
@pytest.mark.parametrize("make", [nn.fitnet, lambda size: nn.newff(nn.minmax(X), [size, 3])])
def test_a_test_sample_does_not_change_the_trained_network(make, normalization):
    results = []
    for factor in (1, 1000):
        nn.rng(0)
        net = make(3)
        net.trainParam.epochs, net.performParam.normalization = 5, normalization
        held_out = [nn.struct(P=X[:, i::3] * f, T=T[:, i::3] * f) for i, f in [(1, 1), (2, factor)]]
        results.append(nn.train(net, X[:, ::3], T[:, ::3], [], [], *held_out)(X))
    assert_array_equal(*results)


def test_a_callback_cannot_change_the_record():
    def spoil(net, tr):
        for name in ("perf", "vperf", "epoch", "trainInd", "testInd"):
            tr[name][:] = 0
        tr.testMask[1][:], tr.trainParam.epochs, tr.divideParam.valRatio = 0, 0, 0
        tr.states.clear()
        net.b[1][:] = 0

    records = []
    for callback in (None, spoil):
        nn.rng(0)
        [net, tr] = nn.train(nn.patternnet(3), X, T, callback=callback)
        records.append(vars(tr) | {"time": None, "y": net(X)})
    np.testing.assert_equal(*records)


def test_returning_the_starting_weights_is_said():
    x, t = nn.bodyfat_dataset()
    net = nn.configure(nn.feedforwardnet(10, "traingd"), x, t)
    with pytest.warns(nn.NnWarning, match=r"starting weights.*error rose.*Lower trainParam\.lr"):
        assert_array_equal(nn.getwb(nn.train(net, x, t)), nn.getwb(net))
    net.trainParam.lr = 1e-4  # the remedy works
    assert list(nn.train(net, x, t))[1].best_epoch > 0


def test_a_network_without_a_slope_is_said_to_keep_its_weights():
    net = nn.newff(nn.minmax(X), [3], ["hardlim"], "traingd")
    with pytest.warns(nn.NnWarning, match="starting weights.*have a derivative"):
        nn.train(net, X, T)


@pytest.mark.filterwarnings("ignore:train returns the starting weights")
def test_targets_out_of_reach_are_said():
    net = nn.newff(X, T, 4, ["logsig", "logsig"])
    with pytest.warns(nn.NnWarning, match=r"logsig.*0 to 1.*own scaling.*-1 to 1.*processFcns"):
        assert nn.train(net, X, T)(X).min() >= 0.5
    net.outputs[2].processFcns = []  # the remedy works
    assert nn.mse(T - nn.train(net, X, T)(X)) < 0.05
    with pytest.warns(nn.NnWarning, match=r"tansig.*-1 to 1.*0 to 20.*mapminmax.*purelin"):
        nn.train(nn.newff(nn.minmax(X), [4, 3]), X, 20 * T)


def test_unknown_inputs_are_counted_unless_they_are_filled_in():
    x = X.copy()
    x[0, :7], x[1, 5:9] = np.nan, np.nan
    with pytest.warns(nn.NnWarning, match="9 of the 150 samples"):
        nn.train(nn.fitnet(2), x, T)
    nn.train(nn.newff(x, T, 2), x, T)


def test_train_has_six_outputs():
    [net, tr, y, e, xf, af] = nn.train(nn.fitnet(2), X, T, nargout=6)
    assert_array_equal([y, e], [net(X), T - net(X)])
    assert tr.num_epochs and xf.size == af.size == 0


@pytest.mark.parametrize(
    "use", ["p.T", "p.shape", "p[:, 0]", "p * 2", "2 * p", "p - 1", "p + 1", "f'{p:.2f}'", "-p"]
)
@pytest.mark.parametrize(
    "call", [lambda: nn.mapminmax(X), lambda: nn.confusion(T, T), lambda: nn.premnmx(X)]
)
def test_a_forgotten_nargout_says_so(call, use):
    with pytest.raises((TypeError, AttributeError), match="nargout=1"):
        eval(use, {"p": call()})


def test_arguments_have_the_names_that_the_docstrings_give():
    assert nn.newff(X, T, S=4, BTF="trainscg").layers[1].size == 4
    old = nn.newff(nn.minmax(X), [4, 3], ["logsig", "purelin"], BTF="traingd")
    assert (old.layers[1].transferFcn, old.trainFcn, old.divideFcn) == ("logsig", "traingd", "")
    assert nn.newff(nn.minmax(X), [4, 3], TF=["logsig"]).layers[1].transferFcn == "logsig"
    assert nn.mse(t=[1, 2], y=[1, 4], ew=[1, 2]) == nn.mse([0, 2], ew=[1, 2]) == 4
    assert nn.mapminmax([1, 3], ymax=0, nargout=1).tolist() == [-1, 0]


FREE_KEYWORDS = ("save", "struct")  # their keywords are the user's own names
FUNCTIONS = [name for name in nn.__all__ if inspect.isfunction(getattr(nn, name))]


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name not in FREE_KEYWORDS])
def test_every_function_refuses_an_unknown_keyword(name, tmp_path):
    function, file = getattr(nn, name), tmp_path / "file.mat"
    nn.save(file, x=1)
    examples = {"net": nn.newff(X, T, 2), "filename": file, "file": file, "C": [["a"]]}
    examples["table"] = nn.Table({"x": [1.0, 2.0]})
    parameters = inspect.signature(function).parameters.values()
    required = [p for p in parameters if p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD]
    arguments = [examples.get(p.name, T if p.name == "t" else X) for p in required]
    with pytest.raises(TypeError, match="no_such_keyword"):
        function(*arguments, *[T] * (name == "train"), no_such_keyword=1)


def test_defining_a_class_makes_no_field_legal():
    class Unregistered(nn.Trainer):
        name = "trainunregistered"

        class Parameters(nn.Trainer.Parameters):
            stride_of_mine = field(1.0, POSITIVE, "the step")

    with pytest.raises(AttributeError, match="no field 'stride_of_mine'"):
        nn.fitnet().trainParam.stride_of_mine = 2


@pytest.mark.filterwarnings("ignore:train returns the starting weights")
def test_unknown_inputs_in_a_loop_count_all_the_steps_that_they_spoil():
    u, net = np.linspace(0, 1, 50), nn.layrecnet(1, 2)
    t, net.divideFcn, net.trainParam.epochs = np.sin(u), "", 1
    u[10] = np.nan
    with pytest.warns(nn.NnWarning, match="NaN at 40 of the 50 time steps"):
        nn.train(net, nn.con2seq(u), nn.con2seq(t))


def test_options_may_follow_x_where_there_are_no_targets(tmp_path):
    net = nn.selforgmap([2, 2])
    net.trainParam.epochs = 2
    trained = nn.train(net, X, "CheckpointFile", tmp_path / "map.mat")
    assert_array_equal(nn.load(tmp_path / "map.mat").checkpoint.net.IW[1, 1], trained.IW[1, 1])
