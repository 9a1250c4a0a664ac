"""A write into a network takes effect or raises. It is never dropped."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn

X, T = nn.iris_dataset()
GAIN, OFFSET = np.array([[1.0], [2.0], [3.0], [4.0]]), np.array([[4.0], [2.0], [1.0], [0.0]])
pytestmark = pytest.mark.filterwarnings("error::nnclone.NnWarning")


@pytest.fixture
def net():
    return nn.newff(X, T, 5)


def by_hand(net, p):
    return (net.LW[2, 1] @ np.tanh(net.IW[1, 1] @ p + net.b[1]) + net.b[2] + 1) / 2


@pytest.mark.parametrize(
    "lines",
    [
        "port.processSettings[0].gain = gain; port.processSettings[0].xoffset = offset",
        "ps = port.processSettings[0]; ps.gain = gain.ravel(); ps['xoffset'] = offset.T.tolist()",
        "ps = port.processSettings[0]; ps.gain[:] = gain; ps.xoffset[...] = offset",
        "ps = port.processSettings[0]; ps.gain *= gain / ps.gain; "
        "ps.xoffset += offset - ps.xoffset",
        "ps = port.processSettings[0].copy(); ps.gain, ps.xoffset = gain, offset; "
        "port.processSettings[0] = ps",
        "port.processSettings = [dict(gain=gain, xoffset=offset, ymin=-1)]",
    ],
)
def test_matlabs_gain_and_xoffset_can_be_copied_in(net, lines, tmp_path):
    before, earlier_copy = net(X), net.copy()
    exec(lines, {"port": net.inputs[1], "gain": GAIN, "offset": OFFSET})
    nn.save(tmp_path / "net", net=net)
    for same in (net, nn.load(tmp_path / "net").net, pickle.loads(pickle.dumps(net))):
        assert_allclose(same(X), by_hand(net, (X - OFFSET) * GAIN - 1), atol=1e-12)
    assert_allclose(nn.train(net, X, T).input.processSettings[0].gain, GAIN)
    assert_array_equal(earlier_copy(X), before)


def test_output_settings_can_be_written(net):
    before = net(X)
    net.output.processSettings[0].xoffset = [10, 20, 30]
    assert_allclose(net(X), before + np.array([[10], [20], [30]]))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ps.gain = [1, 2]", "gain must be 4x1"),
        ("ps.gain = [1, 2, 0, 4]", "no gain may be 0"),
        ("ps.gain[0] = np.nan", "finite"),
        ("ps.gian = 1", "'gian'.*'gain'"),
        ("ps.gain[0][0] = 1", "read-only"),
        ("ps.gain.fill(1)", "read-only"),
        ("net.input.processSettings[0] = mapminmax(t)[1]", "do not fit.*4 rows"),
        ("net.input.processSettings[0] = mapstd(x)[1]", "settings of mapstd"),
        ("net.input.processSettings = []", "one struct for each"),
        ("fitnet().input.processSettings[1] = ps", "configure"),
        ("net.input.processedRange[0, 0] = 1", "read-only"),
        ("net.layers[1].range[0, 0] = 1", "read-only"),
        ("net.layerConnect[0][0] = 1", "read-only"),
        ("net.layers[:].size.append(3)", "needs 2 values"),
        ("net.inputWeights[1, 1] = 3", "assignment"),
    ],
)
def test_a_write_that_cannot_take_effect_raises(net, line, message):
    before = net(X)
    names = {
        **{name: getattr(nn, name) for name in nn.__all__},
        "np": np,
        "x": X,
        "t": T,
        "net": net,
        "ps": net.input.processSettings[0],
    }
    with pytest.raises((ValueError, AttributeError, TypeError), match=message):
        exec(line, names)
    assert_array_equal(net(X), before)


def test_a_field_that_the_scaling_does_not_use_says_so(net):
    with pytest.warns(nn.NnWarning, match="xmin is stored.*gain and xoffset"):
        net.input.processSettings[0].xmin = [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("line", "holds"),
    [
        ("net.input.processFcns[0] = 'mapstd'", "net.input.processFcns == ['mapstd']"),
        ("net.input.processFcns += ['mapstd']", "net.input.processFcns[1:] == ['mapstd']"),
        ("net.input.processParams[0].ymin = 0", "net.input.processedRange[0, 0] == 0"),
        ("net.input.processParams[0] = dict(ymin=0)", "net.input.processedRange[0, 0] == 0"),
        ("net.input.range[0, 0] = -10", "net.input.processSettings[0].xmin[0, 0] == -10"),
        ("net.layers[:].size[0] = 3", "net.layers[1].size == 3"),
        ("net.inputConnect[1, 0] = 1", "net.IW[2, 1].shape == (3, 4)"),
        ("net.biasConnect[0] = 0", "net.b[1].size == 0 and net.numWeightElements == 38"),
        ("net.inputWeights[1, 1].delays += 1", "net.numInputDelays == 1"),
        ("net.inputWeights[:].learnFcn = 'learngd'", "net.inputWeights[1].learnFcn == 'learngd'"),
        ("net.biases[1].learnParam.lr = 0.5", "net.copy().biases[1].learnParam.lr == 0.5"),
        ("net.plotFcns.append('plotfit')", "net.copy().plotFcns[-1] == 'plotfit'"),
        ("net.adaptParam.passes = 3", "net.copy().adaptParam.passes == 3"),
        ("net.userdata.note = 'mine'", "net.copy().userdata.note == 'mine'"),
    ],
)
def test_a_change_in_place_reaches_the_network(net, line, holds):
    assert not _holds(holds, net)
    exec(line, {"net": net})
    assert _holds(holds, net)


def _holds(condition, net):
    try:
        return eval(condition, {"net": net})
    except AttributeError:
        return False


def test_a_copy_of_what_was_read_is_the_users_own(net):
    before = net(X)
    for duplicate in (copy.deepcopy, lambda value: value.copy()):
        ps, connections = duplicate(net.input.processSettings[0]), duplicate(net.biasConnect)
        ps.gain[0], ps.ymin, connections[0] = 5, 0, False
    doubled = net.input.range * 2
    doubled[0] = 0
    assert_array_equal(net(X), before)


def test_a_changed_connection_keeps_the_other_weights(net):
    before = net(X)
    net.inputConnect = [1, 1]
    assert_allclose(net(X), before, rtol=0, atol=1e-15)
    assert not net.IW[2, 1].any()


def test_weights_that_configuration_will_replace_are_said_to_be_lost():
    net = nn.fitnet([3, 2])
    with pytest.warns(nn.NnWarning, match=r"replace net\.b\[1\].*configure"):
        net.b[1] = [1, 2, 3]
    with pytest.warns(nn.NnWarning, match=r"replace net\.LW\[2, 1\]"):
        net.LW[2, 1][:] = 1


def test_a_write_in_place_after_resizing_is_kept(net):
    net.layers[1].size, net.trainParam.epochs = 7, 0
    net.IW[1, 1][:] = 1
    assert_array_equal(nn.train(net, X, T).IW[1, 1], np.ones((7, 4)))


def test_a_step_that_has_left_is_explained(net):
    with pytest.raises(IndexError, match=r"no processing step 2.*change nothing"):
        net.input.processParams[2].ymin = 0
    unscaled = nn.configure(nn.fitnet(2), [0, 1, 2], [0, 1, 2])
    with pytest.warns(nn.NnWarning, match="no longer has the processing mapminmax"):
        nn.configure(unscaled, [0, 10, 20], [0, 1, 2])


def test_a_copy_of_the_processing_structs_leaves_the_network_alone(net):
    before, position = net(X), net.input.processFcns.index("mapminmax")
    parameters, settings = net.input.processParams.copy(), net.input.processSettings.copy()
    parameters[position].ymin = 0
    settings[position].gain[0] = 7
    settings[position].xoffset = OFFSET
    assert (parameters[position].ymin, settings[position].gain[0]) == (0, 7)
    assert net.input.processParams[position].ymin == -1
    assert_array_equal(net(X), before)


def test_a_held_matrix_undoes_no_later_change():
    net = nn.network(1, 3)
    held = net.layerConnect
    net.layerConnect[1, 0] = 1
    held[2, 1] = 1
    assert_array_equal(net.layerConnect, [[0, 0, 0], [1, 0, 0], [0, 1, 0]])


def test_a_setting_that_was_given_as_a_list_still_writes_back():
    net = nn.configure(nn.feedforwardnet(3), X, T)
    settings = net.input.processSettings[0]
    settings.gain = [1.0, 2.0, 3.0, 4.0]
    settings.gain[0] = 7
    assert_array_equal(np.ravel(net.input.processSettings[0].gain), [7, 2, 3, 4])


def test_input_weights_take_a_list_of_rows(net):
    net.IW = [[np.ones((5, 4))], [None]]
    assert_array_equal(net.IW[1, 1], np.ones((5, 4)))


def test_a_named_input_still_tells_of_processing_that_it_lost():
    net = nn.configure(nn.feedforwardnet(3), X, T)
    net.input.name = "u"
    with pytest.warns(nn.NnWarning, match="removeconstantrows"):
        nn.configure(net, np.vstack([X[:3], np.ones(150)]), T)
