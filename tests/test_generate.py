"""genFunction's .m and .py functions against sim."""

import ast
import pickle
from runpy import run_path

import numpy as np
import pytest
from exported import (
    AWKWARD_NAMES,
    T,
    X,
    assert_close,
    cells_for,
    networks_in_time,
    static_networks,
)
from octave import needs_octave, run_octave
from records import KIND_CASES, SEQUENCE_CASES, each_case, read_case

from nnclone import (
    configure,
    feedforwardnet,
    genFunction,
    getwb,
    load,
    newff,
    register_transfer,
    save,
    sim,
)
from nnclone.cell import Cell
from nnclone.files.generate.operations import NET_INPUT_CODE, WEIGHT_CODE
from nnclone.files.generate.transfers import TRANSFER_CODE
from nnclone.functions.transfer import BUILT_IN_TRANSFERS
from nnclone.functions.weighting import NET_INPUT_FUNCTIONS, WEIGHT_FUNCTIONS

pytestmark = pytest.mark.filterwarnings("ignore::nnclone.errors.NnWarning")


def python_function(net, path, *options, **names):
    genFunction(net, path, *options, **names)
    nodes = ast.walk(ast.parse(path.read_bytes()))
    imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
    assert imports == ["import numpy as np"]
    return run_path(str(path))[path.stem]


def static_cases():
    constant = configure(feedforwardnet(2), np.ones((4, 9)), np.full((2, 9), 5.0))
    return static_networks() | {"all_constant": (constant, X[:, :3])}


def names_for(name):
    return {"input_names": AWKWARD_NAMES} if name == "named" else {}


def as_matrices(cells):
    """Return each signal of one sequence as a matrix with a column for each time step."""
    return [
        np.hstack([cell[row, t] for t in range(cell.shape[1])])
        for cell in cells
        for row in range(cell.shape[0] if cell.shape[1] else 0)
    ]


def matrix_call(net):
    """Return the arguments of the MatrixOnly function, and what it must give."""
    cells = cells_for(net, 1)
    steps = [] if net.numInputs else [cells[0].shape[1]]
    return steps + as_matrices(cells), as_matrices(sim(net, *cells, nargout=3))


def assert_same_cells(actual, expected, name):
    assert len(actual) == len(expected), name
    for own, other in zip(actual, expected, strict=True):
        if isinstance(other, list):
            assert_same_cells(own, other, name)
        else:
            assert_close(own, other, name)


def test_every_built_in_function_has_code():
    assert set(TRANSFER_CODE) == BUILT_IN_TRANSFERS
    assert set(WEIGHT_CODE) == set(WEIGHT_FUNCTIONS.entries)
    assert set(NET_INPUT_CODE) == set(NET_INPUT_FUNCTIONS.entries)


def test_python_function_equals_sim(tmp_path):
    for name, (net, x) in static_cases().items():
        function = python_function(net, tmp_path / f"{name}.py", **names_for(name))
        for inputs in (x, x[:, 1].tolist(), x[:, :1]):
            assert_close(function(inputs), net(inputs), name)
        with pytest.raises(ValueError, match="Samples are columns"):
            function(x.T)


def test_python_function_in_time_equals_sim(tmp_path):
    for name, net in networks_in_time().items():
        function = python_function(net, tmp_path / f"{name}.py")
        for sequences, steps in ((1, 6), (2, 6), (2, 1)):
            cells = cells_for(net, sequences, steps)
            assert_same_cells(function(*cells), sim(net, *cells, nargout=3), name)
            assert_same_cells(function(cells[0]), sim(net, cells[0], nargout=3), name)
        if net.numInputs:
            x = X[: sum(port.size for port in net.inputs), :5]
            assert_close(function(x)[0], sim(net, x), name)
        arguments, expected = matrix_call(net)
        function = python_function(net, tmp_path / "matrices.py", "MatrixOnly", "yes")
        assert_same_cells(function(*arguments), expected, name)


def test_python_function_carries_on_from_its_own_states(tmp_path):
    net = networks_in_time()["closed_narx"]
    function = python_function(net, tmp_path / "f.py")
    x, xi, ai = cells_for(net, 2)
    first, xf, af = function(x[:4], xi, ai)
    assert_same_cells(first + function(x[4:], xf, af)[0], sim(net, x, xi, ai), "in two parts")
    with pytest.raises(ValueError, match="Ai must have 2 x 3 entries, got 3"):
        function(x, xi, ai[0])
    with pytest.raises(ValueError, match=r"entry of X must have the shape \(2, 2\)"):
        function([entry[:1] for entry in x], xi, ai)


@each_case(lambda case: "net" in case.get("variables", {}), SEQUENCE_CASES + KIND_CASES)
def test_matlabs_saved_networks_are_written(case, tmp_path):
    net = read_case(case).net
    function = python_function(net, tmp_path / "f.py")
    x, xi, ai = cells_for(net, 2)
    if net.numInputs == net.numOutputs == 1 and not (net.numInputDelays or net.numLayerDelays):
        x = x[0]
        actual, expected = function(x), sim(net, x)
    else:
        actual, expected = function(x, xi, ai)[0], sim(net, x, xi, ai)
    # One exact radial network has huge weights that cancel, so rounding alone moves its outputs.
    rounding = np.finfo(float).eps * np.abs(getwb(net)).sum()
    np.testing.assert_allclose(actual, list(expected), 1e-10, max(1e-10, rounding))


@needs_octave
def test_m_function_equals_sim_in_octave(tmp_path):
    cases = static_cases()
    for name, (net, _) in cases.items():
        genFunction(net, tmp_path / name, **names_for(name))
    genFunction(cases["cascade"][0], tmp_path / "plain.m", "MatrixOnly", "yes")
    save(tmp_path / "inputs", x={name: x for name, (_, x) in cases.items()})
    calls = "".join(f"y.{name} = {name}(x.{name});\n" for name in cases)
    run_octave(
        f"load inputs.mat\n{calls}"
        "[Y, Xf, Af] = cascade({x.cascade}, {}, {});\n"
        "assert({Y, Xf, Af}, {{y.cascade}, cell(1, 0), cell(3, 0)});\n"
        "assert(plain(x.cascade), y.cascade);\n"
        "fail('plain(ones(2, 4))', 'must have 4 rows');\nsave -v7 outputs.mat y\n",
        tmp_path,
    )
    y = load(tmp_path / "outputs").y
    for name, (net, x) in cases.items():
        assert_close(y[name], np.atleast_2d(net(x)), name)


@needs_octave
def test_m_function_in_time_equals_sim_in_octave(tmp_path):
    given, expected, calls = {}, {}, []
    for name, net in networks_in_time().items():
        genFunction(net, tmp_path / name)
        genFunction(net, tmp_path / f"{name}_matrices", "MatrixOnly", "yes")
        cells = cells_for(net, 2)
        matrices, results = matrix_call(net)
        for key, function, arguments, wanted in (
            (name, name, cells, sim(net, *cells, nargout=3)),
            (f"{name}_zeros", name, cells[:1], sim(net, cells[0], nargout=3)),
            (f"{name}_matrices", f"{name}_matrices", matrices, results),
        ):
            given[key], expected[key] = Cell(arguments), wanted
            calls.append(
                f"r = {{}}; [r{{1:{len(wanted)}}}] = {function}(x.{key}{{:}}); y.{key} = r;"
            )
    save(tmp_path / "inputs", x=given, flowers=X)
    checks = [
        "stacked = branched(flowers);",
        "fail('open_narx(x.open_narx{1}, {1})', 'Xi must be a 2 x 3 cell, got 1 x 1');",
        "fail('open_nar({1, [1; 2]})', 'must be 1 x 1, got 2 x 1');",
        "fail('open_nar_matrices(1:5, 1:3)', 'xi1 must be 1 x 2, got 1 x 3');",
    ]
    lines = ["load inputs.mat", *calls, *checks, "save -v7 outputs.mat y stacked"]
    run_octave("\n".join(lines), tmp_path)
    saved = load(tmp_path / "outputs")
    assert_close(saved.stacked, networks_in_time()["branched"](X), "a matrix")
    for key, wanted in expected.items():
        assert [part.shape for part in saved.y[key]] == [part.shape for part in wanted], key
        assert_same_cells(saved.y[key], wanted, key)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("my net.m", "a letter"),
        ("网络.m", "ASCII"),
        ("end", "a letter"),
        ("tanh.m", "own code uses"),
        ("np.py", "own code uses"),
        ("class.py", "identifier"),
        ("my-net.c", "a letter"),
        ("f.java", "ending must be one of"),
    ],
)
def test_bad_file_name(name, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        genFunction(newff(X, T, 2), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["net.m", "network.py", "outputs.m", "rows.py", "网络.py"])
def test_words_of_the_comments_are_free_as_names(name, tmp_path):
    genFunction(newff(X, T, 2), tmp_path / name)
    assert f"{name.split('.')[0]}(x" in (tmp_path / name).read_text(encoding="utf-8")


def test_network_from_another_process_is_written(tmp_path):
    net = pickle.loads(pickle.dumps(newff(X, T, 2, ["satlin"])))
    assert_close(python_function(net, tmp_path / "f.py")(X), net(X), "pickled")


def test_networks_that_cannot_be_written(tmp_path):
    register_transfer(np.sin, lambda n, a: np.cos(n), name="wave")
    with pytest.raises(ValueError, match="own transfer function 'wave'"):
        genFunction(newff(X, T, 2, ["wave"]), tmp_path / "f.m")
    with pytest.raises(ValueError, match="not configured"):
        genFunction(feedforwardnet(), tmp_path / "f.m")
    with pytest.raises(ValueError, match="needs 4 input names, but got 1"):
        genFunction(newff(X, T, 2), tmp_path / "f.m", input_names="abcd")
    with pytest.raises(ValueError, match="digits rounds only"):
        genFunction(newff(X, T, 2), tmp_path / "f.c", digits=4)
    for ending in ("c", "xlsx", "md", "tex"):
        with pytest.raises(ValueError, match="without delays"):
            genFunction(networks_in_time()["delayed"], tmp_path / f"f.{ending}")
        with pytest.raises(ValueError, match="were constant"):
            genFunction(static_cases()["all_constant"][0], tmp_path / f"f.{ending}")
    assert not list(tmp_path.iterdir())
