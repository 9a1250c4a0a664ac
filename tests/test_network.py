"""A network is a value, with MATLAB's property names and numbers."""

import builtins
import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn

X, T = nn.iris_dataset()
pytestmark = pytest.mark.filterwarnings("error::nnclone.NnWarning")


@pytest.fixture
def net():
    return nn.newff(X, T, 5)


def test_star_import_shadows_no_builtin():
    assert not set(nn.__all__) & set(dir(builtins))


@pytest.mark.parametrize(
    "call",
    [
        lambda net: nn.train(net, X, T),
        lambda net: nn.adapt(net, X, T),
        lambda net: nn.configure(net, X[:2], T),
        lambda net: nn.setwb(net, np.zeros(43)),
        nn.init,
        nn.revert,
        nn.Network.copy,
        copy.copy,
        copy.deepcopy,
        lambda net: pickle.loads(pickle.dumps(net)),
    ],
)
def test_results_share_nothing_with_the_argument(net, call):
    y = net(X)
    other = call(net)
    other.b[1] += 1
    other.trainParam.epochs, other.divideParam.valRatio, other.userdata.note = 1, 0, "mine"
    other.layers[1].transferFcn, other.output.processFcns = "logsig", []
    assert_array_equal(net(X), y)
    assert (net.trainParam.epochs, net.divideParam.valRatio, len(net.userdata)) == (1000, 0.15, 0)


def test_a_trained_network_pickles_with_its_record(net):
    result = nn.train(net, X, T)
    twin, tr = pickle.loads(pickle.dumps(result))
    assert_array_equal(twin(X), result(X))
    assert tr.trainParam.mu == 0.001 and tr.testMask[1].shape == T.shape


def test_assignment_copies_and_leaves_earlier_reads(net):
    earlier, mine = net.IW[1, 1], np.ones((5, 4))
    kept = earlier.copy()
    net.IW[1, 1] = mine
    mine[:] = 2
    assert_array_equal(earlier, kept)
    assert_array_equal(net.IW[1, 1], 1)
    other = nn.fitnet()
    other.trainParam = net.trainParam
    other.trainParam.goal = 1
    assert net.trainParam.goal == 0


def test_one_weight_can_be_set(net):
    net.LW[2, 1][0, 1] = 7
    assert net.LW[2, 1][0, 1] == 7 and 7 not in nn.getwb(nn.revert(net))


def test_matlabs_indexes_in_any_case(net):
    assert_array_equal(net.iw[1], net.IW[1, 1])
    assert_array_equal(net.Lw[2], net.LW[2, 1])
    assert_array_equal(net.b[2, 1], net.b[2])
    assert [cell.shape for cell in net.b] == [(5, 1), (3, 1)]
    assert net.IW[2, 1].size == net.LW[1, 1].size == 0
    assert [layer.size for layer in net.layers] == [5, 3]
    assert net.inputs[1].size == net.input.size == 4 and net.outputs[2].size == net.output.size == 3
    assert_array_equal(net.inputs[1].range, nn.minmax(X))
    net.layers[:].transferFcn = nn.logsig
    assert net.layers[1].transferfcn == net.layers[2].transferFcn == "logsig"


def test_whole_cell_arrays_can_be_assigned(net):
    other = nn.init(net)
    other.iw, other.LW, other.b = net.IW, net.LW, [net.b[1], net.b[2]]
    assert_array_equal(other(X), net(X))


@pytest.mark.parametrize("bias", [[1, 2, 3], [[1, 2, 3]], [[1], [2], [3]], np.arange(1, 4)])
def test_a_bias_may_be_flat_a_row_or_a_column(net, bias):
    net.b[2] = bias
    assert_array_equal(net.b[2], [[1.0], [2.0], [3.0]], strict=True)


def test_weight_vector_order():
    net = nn.setwb(nn.newcf([[0, 1], [0, 1]], [2, 2], ["tansig", "purelin"]), range(16))
    parts = net.b[1], net.IW[1, 1], net.b[2], net.IW[2, 1], net.LW[2, 1]
    assert_array_equal(np.concatenate([part.T.ravel() for part in parts]), range(16))
    assert_array_equal(nn.formwb(net, *nn.separatewb(net, np.arange(16)[::-1])), range(15, -1, -1))
    assert_array_equal(nn.getx(nn.setx(net, np.ones((16, 1)))), np.ones(16), strict=True)


@pytest.mark.parametrize(
    "path, value",
    [
        *[(f"trainParam.{name}", 2) for name in ("epochs", "goal", "lr", "show", "max_fail", "mu")],
        *[(f"trainparam.{name}", 0.5) for name in ("mc", "lr_dec", "delt_dec", "min_grad", "Lr")],
        *[(f"TrainParam.{name}", 1.5) for name in ("lr_inc", "delt_inc", "mu_inc", "max_perf_inc")],
        ("trainParam.epochs", 1e4),
        ("trainParam.show", np.inf),
        ("trainParam.showwindow", 0),
        ("trainParam.showCommandLine", True),
        ("trainParam.mu_max", 1e20),
        ("trainParam.mem_reduc", 2),
        ("trainParam.lambda_", 1e-6),
        ("performParam.normalization", "standard"),
        ("performParam.regularization", 0.1),
        ("performParam.ratio", 0.5),
        ("divideParam.testRatio", 0),
        ("divideMode", "sample"),
        ("dividefcn", "divideint"),
        ("trainFcn", "trainbr"),
        ("performFcn", "sse"),
        ("plotFcns", ["plotperform", "ploterrcorr"]),
        ("userdata", {"a": 1}),
        ("input.processFcns", ["mapminmax"]),
        ("output.processFcns", []),
    ],
)
def test_properties_read_back(net, path, value):
    *first, last = path.split(".")
    owner = getattr(net, first[0]) if first else net
    setattr(owner, last, value)
    assert getattr(getattr(net, first[0].upper()) if first else net, last.upper()) == value


def test_lambda_has_two_spellings():
    parameters = nn.patternnet().trainParam
    parameters["lambda"] = 0.5
    assert parameters.lambda_ == 0.5


def test_choosing_a_function_resets_its_parameters_and_says_so(net):
    net.trainParam.epochs = 5
    with pytest.warns(nn.NnWarning, match="drops your epochs"):
        net.trainFcn = nn.trainscg
    assert (net.trainFcn, net.trainParam.epochs) == ("trainscg", 1000)


def test_another_trainers_field_warns_once_and_has_no_effect(net):
    nn.rng(1)
    plain = nn.train(net, X, T)
    net.trainParam.lr = net.trainParam.mc = 0.5
    nn.rng(1)
    with pytest.warns(nn.NnWarning, match="lr.*mc.*no effect with trainlm") as caught:
        assert_array_equal(nn.train(net, X, T)(X), plain(X))
    assert [warning.filename for warning in caught] == [__file__]
    nn.nntwarn("off")
    nn.train(net, X, T)


def test_sim_by_hand(net):
    p = 2 * (X - X.min(axis=1)[:, None]) / np.ptp(X, axis=1)[:, None] - 1
    a = net.LW[2, 1] @ np.tanh(net.IW[1, 1] @ p + net.b[1]) + net.b[2]
    assert_allclose(nn.sim(net, X), (a + 1) / 2, atol=1e-13)


def test_rank_of_outputs(net):
    np.testing.assert_allclose(net(X[:, 0]), net(X)[:, 0], rtol=1e-12)
    np.testing.assert_allclose(net(X[:, :1]), net(X)[:, :1], rtol=1e-12)
    flat, row = nn.newff(X, T[0], 2), nn.newff(X, T[:1], 2)
    np.testing.assert_array_equal(flat(X), nn.setwb(row, nn.getwb(flat))(X)[0])
    assert (net(X[:, 0]).shape, net(X[:, :1]).shape) == ((3,), (3, 1))
    assert nn.newff(X, T[0], 2)(X).shape == (150,)
    assert nn.newff(X, T[:1], 2)(X).shape == (1, 150)
    assert nn.newff(X[0], T[:1], 2)(X[0]).shape == (1, 150)
    assert nn.train(nn.newff(nn.minmax(X), [2, 1]), X, T[0])(X).shape == (150,)


def test_resizing_a_layer_needs_new_weights(net):
    net.layers[1].size = 7
    with pytest.raises(ValueError, match=r"init\(net\)"):
        net(X)
    assert nn.train(net, X, T).LW[2, 1].shape == (3, 7)


def test_print_shows_the_hidden_scaling_and_split(net):
    for part in ("4-5-3", "mapminmax to [-1, 1]", "70% train", "trainlm"):
        assert part in str(net)


def test_reordering_process_functions_in_place_takes_effect():
    net = nn.feedforwardnet()
    net.input.processFcns.reverse()
    assert net.input.processFcns == ["mapminmax", "removeconstantrows"]
