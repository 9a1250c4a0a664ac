"""What `save` writes, `load` restores."""

import copy
import os
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from octave import needs_octave, run_octave
from records import FOLDER, each_case

import nnclone as nn
from nnclone import Network, Struct, load, save
from nnclone.cell import Cell
from nnclone.network.network import STORED_PROPERTIES, UnsupportedNetwork, state_of
from nnclone.network.ports import Port
from nnclone.structs import StructArray

pytestmark = pytest.mark.filterwarnings("ignore::nnclone.NnWarning")
X, T = nn.iris_dataset()


def contents(net):
    """Return all that a network holds, with each weight's own learning rule spelled out."""
    state = state_of(net)
    traits = [vars(state.traits(*place)) for place in state.topology.places()]
    derived = ("input", "output", "usual_traits")
    return {name: value for name, value in vars(state).items() if name not in derived} | {
        "own_traits": traits,
        "topology": (state.topology.input_sizes, state.topology.layers, state.topology.outputs),
        "stored": {name: getattr(net, name) for name in STORED_PROPERTIES},
    }


def assert_same(loaded, saved):
    assert type(loaded) is type(saved)
    if isinstance(saved, Network):
        assert_same(contents(loaded), contents(saved))
    elif isinstance(saved, Struct | Port | UnsupportedNetwork) or hasattr(saved, "reverse_slope"):
        not_saved = {"left_out": ()} if isinstance(saved, Port) else {}  # it only serves a notice
        assert_same(vars(loaded) | not_saved, vars(saved) | not_saved)
    elif isinstance(saved, dict):
        assert loaded.keys() == saved.keys()
        for name in saved:
            assert_same(loaded[name], saved[name])
    elif isinstance(saved, np.ndarray) and saved.dtype.kind in "OU":
        assert (loaded.shape, loaded.dtype.kind) == (saved.shape, saved.dtype.kind)
        assert_same(loaded.ravel().tolist(), saved.ravel().tolist())
    elif isinstance(saved, np.ndarray):
        np.testing.assert_array_equal(loaded, saved, strict=True)
    elif isinstance(saved, list | tuple):
        assert getattr(loaded, "shape", None) == getattr(saved, "shape", None)
        for pair in zip(loaded, saved, strict=True):
            assert_same(*pair)
    else:
        assert repr(loaded) == repr(saved)


def assert_restored(folder, **variables):
    save(folder / "saved.mat", **variables)
    assert_same(load(folder / "saved.mat"), Struct(variables))


NAMES = st.from_regex(r"[A-Za-z][A-Za-z0-9_]{0,62}", fullmatch=True)
DTYPES = st.sampled_from(["?", "i1", "u2", "i4", "i8", "u8", "f2", "f4", "f8", "c8", "c16", "U3"])
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.complex_numbers(allow_nan=False)
    | st.text()
    | st.lists(st.lists(st.integers(-9, 9) | st.floats(), max_size=2), max_size=3)
    | arrays.arrays(DTYPES, arrays.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=3)),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.tuples(inner, inner)
        | st.lists(inner, max_size=3).map(Cell)
        | st.lists(inner, min_size=4, max_size=4).map(lambda entries: Cell(entries, (2, 2)))
        | st.lists(inner.map(lambda value: Struct(a=value)), max_size=3).map(StructArray)
        | st.dictionaries(NAMES, inner, max_size=3)
        | st.dictionaries(NAMES, inner, max_size=3).map(Struct)
    ),
    max_leaves=8,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(VALUES)
def test_any_value_is_restored(tmp_path_factory, value):
    assert_restored(tmp_path_factory.getbasetemp(), value=value)


@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(
    st.sampled_from([nn.feedforwardnet, nn.cascadeforwardnet, nn.patternnet]),
    st.lists(st.integers(1, 3), max_size=3),
    st.sampled_from(["trainlm", "trainbr", "trainscg", "traingdx", "traincgb"]),
    st.lists(st.sampled_from(["mapstd", "mapminmax", "processpca", "fixunknowns"]), unique=True),
    st.sampled_from([T, T[:1], T[0]]),
)
def test_any_network_and_record_are_restored(tmp_path_factory, make, hidden, trainer, steps, t):
    nn.rng(0)
    new = make(hidden, trainer)
    new.input.processFcns, new.trainParam.epochs = steps, 2
    [net, tr] = nn.train(new, X, t)
    assert_restored(tmp_path_factory.getbasetemp(), new=new, net=net, tr=tr)


def edited_network():
    x = np.vstack([X, np.ones(150)])
    x[0, ::10] = np.nan
    net = nn.newff(x, T[0], [3, 2], ["logsig"], "trainlm", "learngd", "msereg")
    net.name, net.layers[1].name = "鸢尾花 🌸", "隐藏层"
    net.userdata = Struct(note="备注", order=np.arange(3), more={"a": [1, "b", None]})
    net.trainParam.lr, net.trainParam.epochs, net.trainParam.show = 0.3, 3, np.nan
    net.divideFcn, net.plotFcns = "divideind", ["plotfit"]
    net.divideParam.trainInd, net.divideParam.testInd = range(0, 150, 2), [1]
    net.biases[2].learnFcn = "learngdm"
    net.layerWeights[2, 1].learnParam.lr = 0.5
    return net, x


def test_every_state_of_a_network_is_restored(tmp_path):
    net, x = edited_network()
    resized, unfitted = net.copy(), net.copy()
    resized.layers[1].size = 5
    unfitted.input.processFcns = ["mapstd"]
    half = nn.configure(nn.fitnet(2), "inputs", X)
    old = nn.newff([[0, 1]], [2, 1], ["tansig", "purelin"])
    [trained, tr] = nn.train(net, x, T[0])
    tr.note = np.arange(2)
    assert_restored(tmp_path, nets=[net, resized, unfitted, half, old], run={"a": (trained, tr)})


def test_loaded_network_goes_on_as_the_saved_one(tmp_path):
    net, x = edited_network()
    save(tmp_path / "a", net=net, order=nn.randperm(150), ps=nn.mapminmax(X)[1], IW=net.IW)
    ws = load(tmp_path / "a")
    x, t = x[:, ws.order], T[0, ws.order]
    assert_same(nn.train(ws.net, x, t), nn.train(net, x, t))
    assert_same(nn.adapt(ws.net, x, t), nn.adapt(net, x, t))
    assert_same(nn.mapminmax("apply", X, ws.ps), nn.mapminmax(X)[0])
    assert_same(ws.IW[0, 0], net.IW[1, 1])


@each_case(lambda case: case["check"] != "other")
def test_matlabs_workspace_survives_another_save(case, tmp_path):
    assert_restored(tmp_path, **vars(load(FOLDER / case["file"])))


def test_struct_that_looks_like_a_record_stays_a_struct(tmp_path):
    assert_restored(tmp_path, s=Struct(epoch=X[0], perf=X[1], vperf=X[2], items=1, keys=2))


def test_format_1_still_loads():
    """The file must never be made again: it stands for those that users have saved."""
    ws = load(Path(__file__).parent / "fixtures" / "format1.mat")
    net, x = edited_network()
    np.testing.assert_allclose(nn.getwb(nn.revert(ws.net)), nn.getwb(net), rtol=0, atol=1e-12)
    np.testing.assert_allclose(ws.net(x), ws.y, rtol=0, atol=1e-12, strict=True)
    assert nn.perform(ws.net, T[0, ::2], ws.y[::2]) == pytest.approx(ws.tr.best_perf)
    for name in ("name", "userdata", "trainParam", "divideParam", "performFcn", "plotFcns"):
        assert_same(getattr(ws.net, name), getattr(net, name))
    assert ws.net.layerWeights[2, 1].learnParam.lr == 0.5
    assert_same(ws.tr.trainInd, np.arange(0, 150, 2))
    assert_same(ws.values, [True, 1, 2.5, 1j, [[1, 2.0]], ("a",), np.int8(3), np.array(["甲"])])
    assert repr(ws.unconfigured) == repr(nn.patternnet([4, 2]))


def test_scipy_reads_matlabs_layout(tmp_path):
    [net, tr] = nn.train(nn.newff(X, T, 3), X, T)
    save(tmp_path / "a", net=net, tr=tr, name="中文")
    ws = scipy.io.loadmat(tmp_path / "a.mat", simplify_cells=True)
    assert ws["name"] == "中文" and ws["nnclone_format"]["version"] == 1
    assert np.array_equal(ws["net"]["LW"][1, 0], net.LW[2, 1])
    assert np.array_equal(ws["tr"]["testInd"], tr.testInd + 1)


@needs_octave
def test_octave_opens_edits_and_saves_our_file(tmp_path):
    [net, tr] = nn.train(nn.newff(X, T, 3), X, T)
    net.name = "鸢尾花 🌸"
    save(tmp_path / "a", net=net, tr=tr, x=X, y=net(X), count=3, order=np.arange(3))
    run_octave(
        """load a.mat
        assert(net.name, '鸢尾花 🌸');
        p = net.inputs{1}.processSettings{end};  q = net.outputs{2}.processSettings{end};
        hidden = tanh(net.IW{1,1} * ((x - p.xoffset) .* p.gain + p.ymin) + net.b{1});
        assert((net.LW{2,1} * hidden + net.b{2} - q.ymin) ./ q.gain + q.xoffset, y, 1e-12);
        assert(sort([tr.trainInd, tr.valInd, tr.testInd]), 1:150);
        count = 3.5;  order = [0.5 1; 2 3];
        save -v7 all.mat
        save -v6 some.mat net tr
        """,
        tmp_path,
    )
    edited, bare = load(tmp_path / "all"), load(tmp_path / "some")
    assert_same(edited.net, net)
    assert edited.count == 3.5 and edited.order.tolist() == [[0.5, 1], [2, 3]]
    assert_same((bare.net(X), bare.net.name, bare.tr.valInd), (net(X), net.name, tr.valInd))


def test_names_and_choice_of_variables(tmp_path):
    path = tmp_path / "数据"
    save(path, {"x1": 1}, Struct(x2=2), y=3, filename=4)
    assert os.listdir(tmp_path) == ["数据.mat"]
    assert vars(load(path, "y", "x1")) == {"x1": 1, "y": 3}
    assert list(load(path, "x*")) == ["x1", "x2"]
    with pytest.raises(ValueError, match=r"no variable 'filenam'\. Did you mean 'filename'"):
        load(path, "filenam")
    save(tmp_path / "binary.dat", z=5)
    assert load(tmp_path / "binary.dat").z == 5
    (tmp_path / "text.dat").write_text("% comment\n1 2\n3 4\n")
    assert load(tmp_path / "text.dat").tolist() == [[1, 2], [3, 4]]


def a_cycle():
    cycle = []
    cycle.append(cycle)
    return cycle


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"_x": 1}, "'_x': a name in MATLAB"),
        ({"数据": 1}, "ASCII"),
        ({"x" * 64: 1}, "up to 62"),
        ({"end": 1}, "reserved"),
        ({"nnclone_format": 1}, "reserved"),
        ({"s": [Struct(a={1: 2})]}, r"s\[0\].a: its field 1"),
        ({"f": copy.copy}, "f, of type function"),
        ({"m": np.ma.masked_array([1.0])}, "MaskedArray"),
        ({"d": np.array(["2020"], "datetime64[Y]")}, "datetime64"),
        ({"n": 2**64}, "64 bits"),
        ({"c": a_cycle()}, "deeper than the limit"),
        ({}, "needs the variables"),
    ],
)
def test_refusal_leaves_the_old_file(variables, message, tmp_path):
    save(tmp_path / "a", old=1)
    with pytest.raises((ValueError, TypeError), match=message):
        save(tmp_path / "a", **variables)
    assert load(tmp_path / "a").old == 1


def test_matlabs_call_form_shows_ours(tmp_path):
    with pytest.raises(TypeError, match="net=net"):
        save(tmp_path / "a", "net", "tr")


def test_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    save(tmp_path / "a", old=1)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        save(tmp_path / "a", new=2)
    assert os.listdir(tmp_path) == ["a.mat"] and load(tmp_path / "a").old == 1


def test_newer_format_is_refused(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"x": 1, "nnclone_format": {"version": 2}})
    with pytest.raises(ValueError, match=r"a\.mat: it has format 2.*Upgrade"):
        load(tmp_path / "a.mat")
