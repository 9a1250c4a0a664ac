"""The toolbox under MATLAB's conventions."""

import inspect

import numpy as np
import pytest

import nnclone
from nnclone import Cell, NnWarning, Struct, matlab
from nnclone.matlab import toolbox as m
from nnclone.matlab.base.session import fresh_session
from nnclone.matlab.graphics.figures import fresh_desktop
from nnclone.matlab.toolbox.forms import FORMS
from nnclone.matlab.toolbox.properties import is_plain, is_property

X, T = nnclone.iris_dataset()


def trained(nargout):
    net = m.feedforwardnet(np.array([[3.0]]))
    net.trainParam.epochs = 2
    return m.train(net, X, T, nargout=nargout)


def test_every_toolbox_function_is_there_and_no_other():
    functions = {name for name in nnclone.__all__ if not inspect.isclass(getattr(nnclone, name))}
    missing = functions - set(matlab.__all__)
    # Of MATLAB's toolbox functions, only the data sets have an underscore in their names.
    own = {name for name in functions if "_" in name and not name.endswith("_dataset")}
    assert missing == own | functions & {"compare", "predict", "run"}
    assert "compare" in missing and set(FORMS) <= set(m.__all__)
    assert {"newff", "train", "init"} <= m.NETWORK_MAKERS and "sim" not in m.NETWORK_MAKERS


def test_one_output_unless_more_are_asked_for():
    assert m.iris_dataset().shape == m.mapminmax(X).shape == m.premnmx(X, T).shape == (4, 150)
    assert len(m.premnmx(X, T, nargout=6)) == 6
    assert m.trainlm(m.newff(X, T, 1), X, T, nargout=2)[1].trainFcn == "trainlm"
    with pytest.raises(ValueError, match="asked for 3 outputs, but gives 2"):
        m.iris_dataset(nargout=3)


def test_vectors_have_matlabs_direction():
    net = trained(1)
    assert m.getwb(net).shape == (27, 1)
    assert m.vec2ind(T).shape == (1, 150) and m.vec2ind(T).dtype == np.float64
    assert m.regression(X, 2 * X).shape == (4, 1)
    assert m.sim(m.newff(X[:1], T, 2), 5).shape == (3, 1)
    assert m.mapminmax("apply", 5, m.mapminmax(X[:1], nargout=2)[1]).shape == (1, 1)
    b, IW, LW = m.separatewb(net, m.getwb(net), nargout=3)
    assert (b.shape, LW.shape, LW[0, 0].shape) == ((2, 1), (2, 2), (0, 0))
    assert np.array_equal(m.formwb(net, b, IW, LW), m.getwb(net))


def test_positions_count_from_one():
    assert [part.tolist() for part in m.divideblock(4, 0.5, 0.25, 0.25, nargout=3)] == [
        [[1, 2]],
        [[3]],
        [[4]],
    ]
    data = np.array([[10, 20, 30]])  # whole numbers that are data, not positions
    parts = m.divideind(data, np.array([[3, 1]]), 2, np.zeros((0, 0)), nargout=6)
    assert (parts[0].tolist(), parts[3].tolist()) == ([[30, 10]], [[3, 1]])
    assert m.dividevec(data, data, 0, 0).indices.tolist() == [[1, 2, 3]]
    _, counts, samples = m.confusion(np.eye(2), np.eye(2), nargout=3)
    assert counts.tolist() == [[1, 0], [0, 1]] and samples[1, 1].tolist() == [[2]]


def test_the_record_has_matlabs_values_and_still_plots():
    _, tr = trained(2)
    everything = np.hstack([tr.trainInd, tr.valInd, tr.testInd])
    assert np.sort(everything).tolist() == [list(range(1, 151))]
    assert tr.epoch.tolist() == [[0, 1, 2]] and type(tr) is Struct
    assert isinstance(tr.testMask, Cell) and tr.testMask[0][0, int(tr.testInd[0, 0]) - 1] == 1
    tr.goal, tr.best_epoch = np.zeros((1, 1)), np.ones((1, 1))  # as a file gives them
    with fresh_desktop(windows=False):
        assert (
            m.plotperform(tr).drawing.axes[0].lines[0].get_ydata().tolist() == tr.perf[0].tolist()
        )
        assert len(m.plottrainstate(tr).drawing.axes) == 3


def test_a_series_of_bare_numbers_goes_through_a_network():
    series = Cell([0.0, 1, 1, 0, -1, -1, 0, 1])
    net = m.narnet(np.array([[1.0, 2]]), 2)
    net.trainParam.epochs = 0
    Xs, Xi, Ai, Ts = m.preparets(net, Cell(), Cell(), series, nargout=4)
    net, tr = m.train(net, Xs, Ts, Xi, Ai, nargout=2)
    assert m.sim(net, Xs, Xi).shape == tr.testMask.shape == (1, 6)
    assert np.sort(np.hstack([tr.trainInd, tr.valInd, tr.testInd])).tolist() == [[1, 2, 3, 4, 5, 6]]
    assert m.get_property(net, "inputWeights", [1, 1], "delays").tolist() == [[1, 2]]
    assert m.get_property(net, "inputWeights")[0].delays.tolist() == [[1, 2]]


def test_results_share_no_memory():
    assert not np.shares_memory(m.purelin(X), X)
    net = trained(1)
    assert not np.shares_memory(m.get_property(net, "IW", [1, 1]), net.IW[1, 1])


def test_sample_lists_count_from_one_in_both_directions():
    net = m.feedforwardnet(2)
    net.divideFcn = "divideind"
    m.set_property(net, "divideparam", "trainind", to=np.array([[1.0, 150]]))
    assert net.divideParam.trainInd.tolist() == [0, 149]
    assert m.get_property(net, "divideParam", "trainInd").tolist() == [[1, 150]]
    whole = m.get_property(net, "divideParam")
    assert m.set_property(net, "divideParam", to=whole).divideParam.trainInd.tolist() == [0, 149]
    with pytest.raises(ValueError, match="from 1"):
        m.set_property(net, "divideParam", "testInd", to=0)


def test_cells_of_a_network():
    net = trained(1)
    assert m.get_property(net, "layers")[0].size == 3
    assert m.get_property(net, "outputs").shape == (1, 2)
    assert m.get_property(net, "inputs", [1], "processFcns").shape[0] == 1
    last = len(net.input.processFcns)
    m.set_property(net, "inputs", [1], "processParams", [last], "ymin", to=0)
    assert m.get_property(net, "inputs", [1], "processParams")[last - 1].ymin == 0
    m.set_property(net, "b", to=Cell([np.ones((3, 1)), np.zeros((3, 1))], (2, 1)))
    assert m.get_property(net, "b", [1.0]).tolist() == [[1]] * 3


def test_a_misspelt_parameter_is_ignored_as_in_matlab():
    with pytest.warns(NnWarning, match="Did you mean 'epochs'"):
        net = m.set_property(m.feedforwardnet(2), "trainParam", "epcohs", to=5)
    assert net.trainParam.epochs == 1000


@pytest.mark.parametrize(
    ("path", "reads", "writes"),
    [
        (["trainparam", "Epochs"], True, True),
        (["trainParam", "epcohs"], False, False),
        (["IW", [1, 1]], True, True),
        (["IW"], False, False),
        (["layers", [1], "transferFcn"], True, True),
        (["inputs", [1], "processFcns"], False, True),
        (["inputs", [1], "processFcns", [1]], False, False),
        (["divideParam", "valRatio"], True, True),
        (["divideParam", "valInd"], False, False),
    ],
)
def test_where_plain_python_is_right(path, reads, writes):
    assert (is_plain(path, writing=False), is_plain(path, writing=True)) == (reads, writes)
    assert is_property(path[0]) and not is_property("copy")


def test_windows_that_do_not_exist_say_so_once():
    with fresh_session(), pytest.warns(NnWarning) as heard:
        for _ in range(2):
            m.gensim(None)
            m.nntraintool("close")
    assert [str(warning.message).split()[0] for warning in heard] == ["gensim", "nntraintool"]
