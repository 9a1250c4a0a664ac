"""Networks of version 9, trainParam objects, strings, and objects that we do not know."""

import sys
import warnings

import numpy as np
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from mat_bytes import (
    HEADER,
    MISSING,
    Table,
    cells,
    function_handle,
    opaque,
    plain,
    string_data,
    struct_of,
    words,
)
from records import FOLDER, needs_records
from test_matfile import assert_same
from test_matfile_foreign import TRAIN_PARAM, T, X, Y, network_of_2006

import nnclone as nn
from nnclone import load, save
from nnclone.files.mat import libraries
from nnclone.files.mat.elements import Opaque, Structs, cell, contents
from nnclone.files.mat.workspace import read_workspace

pytestmark = pytest.mark.filterwarnings("error::nnclone.NnWarning")


@pytest.fixture
def without_mat_io(monkeypatch):
    monkeypatch.setitem(sys.modules, "matio", None)


def version_9(table, **changes):
    fields = network_of_2006(version="9", **changes)
    fields["revertProps"] = {name: fields[name] for name in ("IW", "LW")}
    fields["revertProps"]["b"] = cell([np.array([[7.0], [8.0]]), np.empty((0, 0))], (2, 1))
    return table.variable("net", "network", any=fields)


@pytest.fixture
def workspace(tmp_path):
    """A file with one object of each sort."""
    table = Table()
    parameters = table.add("nnetParam", fcn="traingd", values=TRAIN_PARAM | {"epochs": 3})
    note = table.add("string", any=string_data(["备注"]))
    return table.write(
        tmp_path / "theirs.mat",
        version_9(table, trainParam=parameters, userdata={"note": note}),
        table.variable("title", "string", any=string_data(["secret"])),
        table.variable("model", "Unknown", size=3),
        struct_of({"f": function_handle("sin"), "g": function_handle("cos"), "n": 1}, "handles"),
        plain(X, "x"),
    )


def test_version_9_simulates_reverts_and_trains(workspace, without_mat_io):
    net = load(workspace).net
    np.testing.assert_allclose(net(X), Y, rtol=0, atol=1e-15)
    assert nn.revert(net).b[1].ravel().tolist() == [7, 8] and net.userdata.note == "备注"
    [_, tr] = nn.train(net, X, T)
    assert tr.num_epochs == 3 and tr.perf[3] < tr.perf[0]


def test_parameter_object_in_an_older_network(tmp_path, without_mat_io):
    table = Table()
    table.defaults["nnetParam"] = {"values": TRAIN_PARAM | {"lr": 0.25}}
    own, usual = table.add("nnetParam", values=TRAIN_PARAM), table.add("nnetParam")
    nets = [network_of_2006(trainParam=opaque("nnetParam", at)) for at in (own, usual)]
    variable = cells([struct_of(net, class_name="network") for net in nets], "nets")
    ws = load(table.write(tmp_path / "a.mat", variable))
    assert [net.trainParam.lr for net in ws.nets] == [0.1, 0.25]


def test_strings(tmp_path, without_mat_io):
    table, texts = Table(), ["a", "", "鸢尾花 🌸", MISSING, "five!", "b"]
    grid = table.variable("grid", "string", any=string_data(texts, (2, 3)))
    none = table.variable("none", "string", any=string_data([], (0, 3)))
    ws = load(table.write(tmp_path / "a.mat", grid, none))
    assert (ws.grid.shape, ws.grid.by_columns(), ws.none.shape) == ((2, 3), texts, (0, 3))


def test_objects_that_mat_io_writes(tmp_path, monkeypatch):
    matio = pytest.importorskip("matio")
    make = matio.utils.matclass.MatlabOpaque
    scipy.io.savemat(tmp_path / "plain.mat", {"net": network_of_2006()})
    fields = matio.load_from_mat(tmp_path / "plain.mat")["net"]
    fields["trainParam"][0, 0] = make({"values": fields["trainParam"][0, 0]}, "nnetParam")
    texts = [["a", "中文", ""], ["four", "five!", "b"]]
    variables = {"net": make({"any": fields}, "network"), "s": np.array(texts, "T")}
    for version in ("v7.3", "v7"):
        path = str(tmp_path / f"{version}.mat")
        matio.save_to_mat(path, variables, version=version, saveobj_classes=["network"])
        if version == "v7":
            monkeypatch.setitem(sys.modules, "matio", None)
        ws = load(path)
        np.testing.assert_allclose(ws.net(X), Y, rtol=0, atol=1e-15)
        assert ws.s == texts and ws.net.trainParam.epochs == 5


def assert_same_values(ours, theirs):
    if isinstance(ours, Opaque):
        assert ours.kind not in ("network", "nnetParam", "string")
        return
    (holder, keys), (their_holder, their_keys) = contents(ours), contents(theirs)
    keys = list(keys)
    if keys or isinstance(ours, dict | Structs):
        assert sorted(keys) == sorted(their_keys)
    elif np.size(ours):
        np.testing.assert_array_equal(ours, theirs, strict=True)
    for key in keys:
        assert_same_values(holder[key], their_holder[key])


@needs_records
def test_matlabs_objects_are_read_as_mat_io_reads_them(monkeypatch):
    pytest.importorskip("matio")
    monkeypatch.setattr(libraries, "has_mat_io", lambda: False)
    files_with_objects = 0
    for path in FOLDER.rglob("*.mat"):
        ours, originals = read_workspace(path, lambda name: True)
        if originals.table:
            files_with_objects += 1
            for name, theirs in libraries.read_with_mat_io(path, [*originals.table_users]).items():
                assert_same_values(ours[name], theirs)
    assert files_with_objects >= 15


@needs_records
def test_matlabs_parameter_objects(without_mat_io):
    parameters = load(FOLDER / "nntool_newff_lm_mcos.mat").fg.trainParam
    assert (parameters.show, parameters.max_fail, parameters.mu) == (26, 15, 0.001)
    assert load(FOLDER / "v7_oldnewff_rp.mat").net.trainParam.epochs == 100
    tr = load(FOLDER / "patternnet_app_export_2022.mat").net.TrainingResults
    assert tr.trainParam.max_fail == 6 and tr.stop == "Validation stop."  # showWindow is opaque


@needs_records
def test_matlabs_version_9_follows_its_record(without_mat_io):
    ws = load(FOLDER / "more" / "v9_fitnet_br_load.mat")
    net, tr = ws.net_1, ws.tr
    error = nn.mse((ws.t - net(ws.x))[:, tr.trainInd])
    assert error == pytest.approx(tr.best_perf, rel=1e-10)
    net = nn.revert(net)
    net.divideFcn, net.trainParam.epochs = "divideind", 4
    for name in ("trainInd", "valInd", "testInd"):
        net.divideParam[name] = tr[name]
    [_, again] = nn.train(net, ws.x, ws.t)
    np.testing.assert_allclose(again.perf, tr.perf[:5], rtol=1e-6)


@needs_records
def test_matlabs_table(monkeypatch):
    path = FOLDER / "more" / "workspace_with_table.mat"
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "matio", None)
        assert "resultados: <MATLAB table, not decoded: that needs the" in repr(load(path))
    pytest.importorskip("matio")
    assert "resultados: [6x5 DataFrame]" in repr(load(path))


def stored(path):
    """Return the bytes of each variable that is not a real array, and of the object table."""
    originals = read_workspace(path, lambda name: name != "nnclone_format")[1]
    return originals.elements, originals.table


@needs_records
def test_matlabs_files_are_saved_again_as_they_were(tmp_path):
    for path in FOLDER.rglob("*.mat"):
        # Version 6 had fewer fields. A mark cannot allow that, since the module's mark wins.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The saved trainParam lacks min_grad, max_fail")
            save(tmp_path / "again.mat", load(path))
        assert stored(tmp_path / "again.mat") == stored(path), path


def test_objects_are_kept_beside_new_and_changed_variables(workspace):
    ws, before = load(workspace), stored(workspace)
    ws.x = ws.net(ws.x)
    save(workspace, ws, more=1)
    save(workspace, load(workspace))
    data = workspace.read_bytes()
    assert (
        stored(workspace) == before and data[int.from_bytes(data[116:124], "little") :] == before[1]
    )
    assert_same(load(workspace), nn.Struct(vars(ws), more=1))


def test_mat_io_reads_a_table_that_we_copied(tmp_path):
    matio, pd = pytest.importorskip("matio"), pytest.importorskip("pandas")
    path, frame = tmp_path / "a.mat", pd.DataFrame({"a": [1.0, np.nan], "b": [3.0, 4.0]})
    matio.save_to_mat(str(path), {"c": cell([frame, X])}, version="v7")
    ws = load(path)
    save(path, ws, more=1)
    assert matio.load_from_mat(path)["c"][0, 0].equals(frame) and ws.c[0].equals(frame)
    ws.c[0].loc[0, "a"] = 5
    with pytest.raises(TypeError, match=r"c\[0\], of type DataFrame"):
        save(path, ws)


def test_table_that_mat_io_cannot_convert_is_still_kept(tmp_path, monkeypatch):
    matio, table = pytest.importorskip("matio"), Table()
    monkeypatch.setattr(matio, "load_from_mat", lambda *_, **__: {"t": {"nrows": 1}})
    path = table.write(tmp_path / "a.mat", table.variable("t", "table", nrows=1))
    save(path, load(path))
    assert load(path).t.kind == "table"


def swap_handles(ws):
    ws.handles.f, ws.handles.g = ws.handles.g, ws.handles.f


@pytest.mark.parametrize("change", [swap_handles, lambda ws: ws.handles.n.fill(2)])
def test_object_that_cannot_be_kept_is_refused(workspace, change):
    ws, before = load(workspace), workspace.read_bytes()
    change(ws)
    with pytest.raises(TypeError, match="that nnclone cannot write"):
        save(workspace, ws)
    assert workspace.read_bytes() == before


@pytest.mark.parametrize(
    "change",
    [
        lambda net: net.b[1].fill(9),
        lambda net: setattr(net.trainParam, "lr", 0.5),
        lambda net: setattr(net.layers[1], "transferFcn", "logsig"),
        lambda net: setattr(net.userdata, "note", "new"),
    ],
)
def test_change_inside_a_network_is_saved(tmp_path, change):
    table = Table()
    ws = load(table.write(tmp_path / "a.mat", version_9(table, userdata={"note": "old"})))
    change(ws.net)
    save(tmp_path / "a", ws)
    assert_same(load(tmp_path / "a").net, ws.net)


def test_variable_that_is_left_out_leaves_no_data_behind(workspace, tmp_path):
    secret, whole = "secret".encode("utf-16-le"), load(workspace)
    assert secret in workspace.read_bytes()
    for name in ("title", "model", "handles"):
        del vars(whole)[name]
    for ws in (whole, load(workspace, "net")):
        save(tmp_path / "part.mat", ws)
        assert secret not in (tmp_path / "part.mat").read_bytes()
        assert_same(load(tmp_path / "part.mat").net, ws.net)


def test_objects_of_two_files_are_not_mixed_up(tmp_path):
    loaded = []
    for name in "ab":
        table = Table()
        variable = table.variable(name, "string", any=string_data([name]))
        loaded.append(load(table.write(tmp_path / f"{name}.mat", variable)))
    save(tmp_path / "both", *loaded)
    assert vars(load(tmp_path / "both")) == {"a": "a", "b": "b"}


def holds_itself(table):
    return version_9(table, userdata=table.address("network", 1))


def doubles_forty_times(table):
    inner = table.add("nnetParam", values={"a": 1})
    for _ in range(40):
        inner = table.add("nnetParam", values={"a": inner, "b": inner})
    return version_9(table, userdata=inner)


def with_address(*numbers):
    def variable(table):
        version_9(table)
        return opaque("network", np.array([[0xDD000000, *numbers]], np.uint32).T, "net")

    return variable


def with_string(*numbers):
    return lambda table: table.variable("net", "string", any=np.array([numbers], np.uint64))


def with_list(*row):
    def variable(table):
        data = version_9(table)
        table.own_lists[1] = row
        return data

    return variable


def of_another_class(table):
    return opaque("network", table.add("string", any=string_data(["a"])), "net")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (holds_itself, "holds itself"),
        (doubles_forty_times, "too many times"),
        (with_address(2, 1, 1, 2**31, 1), "table lacks"),
        (with_address(2, 2**31, 2**31, 1, 1), "more entries than data"),
        (with_address(2**31, 1, 1, 1, 1), "2147483648 dimensions"),
        (with_address(2), "no address"),
        (with_string(1, 2, 2**40, 2**40, 1), "more entries than data"),
        (with_string(1, 2, 1, 1, 2**62, 0), "longer than its data"),
        (with_list(2**31, 2, 1, 0), "more properties than data"),
        (with_list(1, 2, 1, 2**31), "table lacks"),
        (with_list(1, 2, 2, 0), "not an array"),
        (of_another_class, "another class"),
        (lambda table: table.variable("net", "network", any=X), "not a struct"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_object_is_named_and_the_rest_loads(make, cause, tmp_path):
    table = Table()
    path = table.write(tmp_path / "bad.mat", make(table), plain(X, "x"))
    with pytest.warns(nn.NnWarning, match=f"in 'net', which may be damaged: .*{cause}"):
        ws = load(path)
    assert isinstance(ws.net, Opaque) and np.array_equal(ws.x, X)
    assert list(load(path, "x")) == ["x"]  # with no notice


def test_unknown_parameter_object_stops_only_training(tmp_path):
    table = Table()
    path = table.write(tmp_path / "a.mat", version_9(table, trainParam=table.add("Other")))
    with pytest.warns(nn.NnWarning, match="trainParam is a MATLAB object that was not decoded"):
        save(path, **vars(load(path)))
    net = load(path).net
    np.testing.assert_allclose(net(X), Y, rtol=0, atol=1e-15)
    with pytest.raises(ValueError, match=r"trainParam.epochs must be.*Other"):
        nn.train(net, X, T)
    net.trainParam = nn.Struct(epochs=1)
    assert list(nn.train(net, X, T))[1].num_epochs == 1


def test_file_that_ends_before_or_inside_its_table(tmp_path):
    table, path = Table(), tmp_path / "bad.mat"
    net = version_9(table)
    path.write_bytes(HEADER + net)
    with pytest.warns(nn.NnWarning, match="has no object table"):
        load(path)
    path.write_bytes(table.write(path, net).read_bytes()[:-100])
    with pytest.raises(ValueError, match=r"bad\.mat.*ends in the middle"):
        load(path)
    with pytest.warns(nn.NnWarning, match="longer than the array"):
        load(table.write(path, net, data=table.data()[:-100]))


@pytest.fixture(scope="module")
def sound_table():
    table = Table()
    name = table.add("string", any=string_data(["a", "b"], (1, 2)))
    variable = table.variable("p", "nnetParam", fcn="traingd", values={"name": name})
    return variable, table.data()


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.floats(0, 1), st.sampled_from([0, 1, 2, 3, 14, 17, 2**16, 2**31 - 1, 2**32 - 1]))
def test_any_changed_word_of_the_table_leaves_the_rest(tmp_path_factory, sound_table, where, word):
    variable, data = sound_table
    start = 4 * int(where * (len(data) // 4 - 1))
    path = tmp_path_factory.getbasetemp() / "bad.mat"
    Table().write(
        path, variable, plain(X, "x"), data=data[:start] + words(word) + data[start + 4 :]
    )
    try:
        with warnings.catch_warnings(action="ignore", category=nn.NnWarning):
            assert np.array_equal(load(path).x, X)
    except ValueError as error:
        assert "more than the limit" in str(error) and list(load(path, "x")) == ["x"]
