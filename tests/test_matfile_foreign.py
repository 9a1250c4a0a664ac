"""Files that others wrote. SciPy writes them here, in the layouts of MATLAB's releases."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from octave import needs_octave, run_octave

import nnclone as nn
from nnclone import load
from nnclone.files.mat.elements import cell

X, T = np.array([[0.0, 0.5, 1.0]]), np.array([[1.0, 0.0, 1.0]])
NONE = np.empty((0, 0))
TRAIN_PARAM = {"epochs": 5, "goal": 0, "max_fail": 5, "min_grad": 1e-6, "time": np.inf, "lr": 0.1}


def network_of_2006(**changes):
    """A 1-2-1 network with no version, processing, division or output range."""
    rule = {"learn": 1, "learnFcn": "learngdm", "learnParam": {"lr": 0.01, "mc": 0.9}}
    weight = rule | {"delays": 0, "weightFcn": "dotprod"} | changes.pop("weight", {})
    layer = {"initFcn": "initnw", "netInputFcn": "netsum", "transferFcn": "tansig"}
    layer |= changes.pop("layer", {})
    return {
        "biasConnect": [[1], [0]],
        "inputConnect": [[1], [0]],
        "layerConnect": [[0, 0], [1, 0]],
        "outputConnect": [[0, 1]],
        "inputs": cell([{"range": [[0, 1]], "size": 1}]),
        "layers": cell([layer | {"size": 2}, layer | {"size": 1}], (2, 1)),
        "outputs": cell([NONE, {"size": 1}]),
        "biases": cell([rule, NONE], (2, 1)),
        "inputWeights": cell([weight, NONE], (2, 1)),
        "layerWeights": cell([NONE, NONE, weight, NONE], (2, 2)),
        "IW": cell([np.array([[1.0], [-2.0]]), NONE], (2, 1)),
        "LW": cell([NONE, NONE, scipy.sparse.csc_matrix([[0.0, 3.0]]), NONE], (2, 2)),
        "b": cell([np.array([[0.5], [0.25]]), NONE], (2, 1)),
        "performFcn": "mse",
        "performParam": NONE,
        "trainFcn": "traingd",
        "trainParam": TRAIN_PARAM,
    } | changes


Y = np.tanh(3 * np.tanh(0.25 - 2 * X))


@pytest.fixture
def written(tmp_path):
    def write_and_load(variables, **options):
        scipy.io.savemat(tmp_path / "theirs.mat", variables, **options)
        return load(tmp_path / "theirs.mat")

    return write_and_load


@pytest.fixture
def network(written):
    return lambda **changes: written({"net": network_of_2006(**changes)}).net


@pytest.mark.parametrize("options", [{}, {"do_compression": True}, {"format": "4"}])
def test_numbers_are_matrices_of_float64(written, options):
    sparse = scipy.sparse.csc_matrix([[0.0, 2.0], [3.0, 0.0]])
    ws = written({"a": np.uint8([1, 2]), "b": 7, "s": sparse, "text": "abc"}, **options)
    for loaded, expected in [(ws.a, [[1, 2]]), (ws.b, [[7]]), (ws["s"], [[0, 2], [3, 0]])]:
        np.testing.assert_array_equal(loaded, np.array(expected, float), strict=True)
    assert ws.text == "abc" and ws.a.flags.writeable


def test_text_cells_and_structs(written):
    people = np.array([("甲",), ("乙",)], [("name", object)])
    grid, rows = cell(list("abcdef"), (2, 3)), np.array(["山东", "河北"])
    ws = written({"grid": grid, "rows": rows, "people": people, "empty": {}, "no": ""})
    assert (ws.grid, ws.rows, ws.no) == ([list("abc"), list("def")], ["山东", "河北"], "")
    assert [person.name for person in ws.people] == ["甲", "乙"] and len(ws.empty) == 0


def test_real_matlab_files_that_ship_with_scipy():
    """They come from releases 4 to 7.4, in both byte orders."""
    paths = sorted((Path(scipy.io.matlab.__file__).parent / "tests" / "data").glob("test*_[4-7].*"))
    if not paths:
        pytest.skip("this SciPy ships without its test data")
    for path in (path for path in paths if "hdf5" not in path.name):
        ours, theirs = load(path), scipy.io.loadmat(path, spmatrix=False)
        assert list(ours) == [name for name in theirs if not name.startswith("__")]
        for name in ours:
            value = theirs[name].toarray() if scipy.sparse.issparse(theirs[name]) else theirs[name]
            if value.dtype.kind in "biufcU" and value.size:
                assert np.array_equal(np.atleast_1d(ours[name]), value), path.name


@needs_octave
@pytest.mark.parametrize("version", ["-v6", "-v7"])
def test_files_that_octave_writes(version, tmp_path):
    code = "ones2 = sparse(true(2)); unit = sparse(eye(3) > 0); full2 = [true false];"
    run_octave(f"{code} names = ['山东'; '河北']; save {version} theirs.mat", tmp_path)
    ws = load(tmp_path / "theirs.mat")
    assert ws.ones2.tolist() == [[1, 1], [1, 1]] and ws.unit.tolist() == np.eye(3).tolist()
    assert ws.full2.tolist() == [[1, 0]] and ws.names == ["山东", "河北"]


@pytest.mark.parametrize("no_change", [False, True])
def test_processing_that_is_marked_no_change_is_skipped(network, no_change, tmp_path):
    ps = {"xrows": 1, "xoffset": 0, "gain": 1, "ymin": -1, "no_change": no_change}
    port = {"size": 1, "processFcns": cell(["mapminmax"]), "processSettings": cell([ps])}
    net = network(inputs=cell([port]))
    nn.save(tmp_path / "again", net=net)
    for same in (net, load(tmp_path / "again").net):
        np.testing.assert_allclose(same(X if no_change else X + 1), Y, rtol=0, atol=1e-15)


def test_network_of_2006_wherever_it_sits(written):
    net = written({"runs": cell(["a", {"best": network_of_2006()}])}).runs[1].best
    np.testing.assert_allclose(net(X), Y, rtol=0, atol=1e-15)
    [_, tr] = nn.train(net, X, T)
    assert (tr.num_epochs, tr.divideFcn) == (5, "") and tr.perf[5] < tr.perf[0]


def test_record_of_2006(written):
    series = {"epoch": [0, 1, 2], "perf": [3.0, 2, 1], "vperf": [5.0, 4, 6], "tperf": [9.0, 8, 7]}
    tr = written({"tr": series | {"deltamax": [50, 50, 50]}}).tr
    assert isinstance(tr, nn.TrainingRecord) and tr.perf.shape == tr.deltamax.shape == (3,)
    assert (tr.num_epochs, tr.best_epoch, tr.best_perf, tr.best_tperf) == (2, 1, 2, 8)


def test_stray_fields_are_ignored_as_in_matlab(network):
    strays = {"epcohs": 9, "Epochs": 7, "mu": "high", "show": -1, "mc": 0.5}
    net = network(trainParam=TRAIN_PARAM | strays, whatever=cell([1]))
    assert (net.trainParam.epochs, net.trainParam.mc) == (5, 0.5) and "mu" not in net.trainParam


def test_missing_parameters_are_not_filled_in_silently(network):
    with pytest.warns(nn.NnWarning, match="lacks time, goal, min_grad, max_fail, lr"):
        network(trainParam={"epochs": 5})


def test_index_lists_become_positions(network):
    lists = {"trainInd": [1, 3], "valInd": NONE, "testInd": 2}
    [_, tr] = nn.train(network(divideFcn="divideind", divideParam=lists), X, T)
    assert (tr.trainInd.tolist(), tr.testInd.tolist()) == ([0, 2], [1])


@pytest.mark.parametrize(
    ("changes", "message", "setting"),
    [
        ({"trainFcn": "trainmine"}, "'trainmine', which nnclone lacks. Set trainFcn", "trainFcn"),
        ({"trainFcn": ""}, "no trainFcn", "trainFcn"),
        ({"trainParam": TRAIN_PARAM | {"lr": -1}}, "trainParam.lr must be.*got -1", "trainFcn"),
        ({"performFcn": "msne"}, "Set performFcn", "performFcn"),
        ({"divideFcn": "mine"}, "Set divideFcn", "divideFcn"),
    ],
)
def test_unusable_setting_stops_only_training(network, changes, message, setting, tmp_path):
    nn.save(tmp_path / "again", net=network(**changes))
    net = load(tmp_path / "again").net
    np.testing.assert_allclose(net(X), Y, rtol=0, atol=1e-15)
    with pytest.raises(ValueError, match=message):
        nn.train(net, X, T)
    setattr(net, setting, {"trainFcn": "trainlm", "performFcn": "sse", "divideFcn": ""}[setting])
    assert nn.mse(T - nn.train(net, X, T)(X)) < nn.mse(T - Y)


@pytest.mark.filterwarnings("ignore:Setting trainFcn")
def test_frozen_weights_and_other_initialisations_are_never_ignored(network, tmp_path):
    net = network(weight={"learn": 0, "initFcn": "rands"}, layer={"initFcn": "initwb"})
    nn.save(tmp_path / "again", net=net)
    for same in (net.copy(), load(tmp_path / "again").net, pickle.loads(pickle.dumps(net))):
        same.trainFcn = "traingd"
        np.testing.assert_allclose(same(X), Y, rtol=0, atol=1e-15)
        for learn in (nn.train, nn.adapt):
            learned = learn(same, X, T)
            np.testing.assert_array_equal(learned.IW[1, 1], same.IW[1, 1])
        nn.rng(0)
        drawn = 2 * np.random.RandomState(5489).random_sample(4) - 1
        np.testing.assert_array_equal(nn.getwb(nn.init(same)), [0.5, 0.25, *drawn])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"weight": {"delays": [0, 1]}}, "damaged.*where its sizes need"),
        ({"weight": {"delays": -1}}, "damaged.*delay"),
        ({"weight": {"weightFcn": "convwf"}}, "weight function 'convwf'"),
        ({"layer": {"netInputFcn": "mine"}}, "net input function 'mine'"),
        ({"layer": {"transferFcn": "mine"}}, "transfer function 'mine'"),
        ({"layerConnect": [[1, 0], [1, 0]]}, "damaged"),
        ({"inputs": cell([{"size": 1, "processFcns": cell(["mine"])}])}, "processing function"),
        ({"IW": cell([np.ones((1, 2)), NONE], (2, 1))}, "damaged.*1x2, not 2x1"),
    ],
)
def test_unsupported_network_leaves_the_rest_usable(written, changes, message):
    ws = written({"net": network_of_2006(**changes), "x": X})
    with pytest.raises(ValueError, match=message):
        nn.sim(ws.net, ws.x)


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_files_that_mat_io_writes(version, tmp_path):
    matio = pytest.importorskip("matio")
    scipy.io.savemat(tmp_path / "plain.mat", {"net": network_of_2006()})
    variables = {"net": matio.load_from_mat(tmp_path / "plain.mat")["net"], "x": np.int8([[1, 2]])}
    variables["s"] = np.array([["中文"]], np.dtypes.StringDType())
    matio.save_to_mat(str(tmp_path / "new.mat"), variables, version=version)
    ws = load(tmp_path / "new.mat")
    np.testing.assert_allclose(ws.net(X), Y, rtol=0, atol=1e-15)
    np.testing.assert_array_equal(ws.x, np.array([[1.0, 2.0]]), strict=True)
    assert ws.s == "中文" and list(load(tmp_path / "new.mat", "x")) == ["x"]


def test_unassigned_cells_of_a_v73_file_are_empty(tmp_path):
    matio = pytest.importorskip("matio")
    unassigned = matio.utils.matclass.MatlabCanonicalEmpty()
    matio.save_to_mat(str(tmp_path / "new.mat"), {"c": cell([unassigned, X])}, version="v7.3")
    assert [entry.shape for entry in load(tmp_path / "new.mat").c] == [(0, 0), (1, 3)]


def test_v73_without_mat_io(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matio", None)
    (tmp_path / "new.mat").write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    with pytest.raises(ImportError, match=r"new\.mat is a v7\.3 file.*pip install mat-io"):
        load(tmp_path / "new.mat")
