import ast
from runpy import run_path

import numpy as np
import pytest
from octave import needs_octave, run_octave

from nnclone import (
    bodyfat_dataset,
    configure,
    feedforwardnet,
    genFunction,
    iris_dataset,
    load,
    newcf,
    newff,
    patternnet,
    register_transfer,
    save,
    train,
)
from nnclone.functions.transfer import BUILT_IN_TRANSFERS

X, T = iris_dataset()
HOSTILE = "网络 coding: rot13 '\"\"\"\n%{\rraise SystemExit\u2028\nerror('ran') {x} \\"


def networks():
    """Return, by name, networks that cover every step, each with inputs that include NaN."""
    gaps = np.vstack([X, np.full(150, 7.0)])
    gaps[1, ::9] = gaps[3, ::7] = np.nan
    constant_target = np.vstack([T[:1], np.full(150, 2.0), T[1:]])
    projection = ["mapstd", "processpca"]
    nets = {f"with_{name}": newff(X, T, 5, [name]) for name in sorted(BUILT_IN_TRANSFERS)}
    nets["classes"] = train(patternnet(4), X, T)
    nets["two_classes"] = configure(patternnet(4), X, T[:1])
    nets["cascade"] = newcf(X, T, [4, 3])
    nets["projected"] = newff(X, T, 3, [], "", "", "", projection, projection)
    nets["named"] = newff([[0, 8]] * 4, [3, 1], ["logsig", "purelin"])
    nets["named"].name = nets["named"].layers[1].name = HOSTILE
    x = np.hstack([X, 3 * X - 9, [[1], [np.nan], [1], [1]]])
    return {name: (net, x) for name, net in nets.items()} | {
        "unknowns": (newff(gaps, constant_target, 4), gaps),
        "one_input": (newff(X[0], X[1], 3), X[:1]),
        "bodyfat": (train(feedforwardnet(10), *bodyfat_dataset()), bodyfat_dataset()[0]),
    }


def test_python_function_equals_sim_and_needs_only_numpy(tmp_path):
    for name, (net, x) in networks().items():
        path = tmp_path / f"{name}.py"
        genFunction(net, path)
        function = run_path(str(path))[name]
        for inputs in (x, x[:, 1].tolist(), x[:, :1]):
            np.testing.assert_allclose(function(inputs), net(inputs), 0, 1e-12, strict=True)
        nodes = ast.walk(ast.parse(path.read_bytes()))
        imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
        assert imports == ["import numpy as np"]
        with pytest.raises(ValueError, match="Samples are columns"):
            function(x.T)


@needs_octave
def test_m_function_equals_sim_in_octave(tmp_path):
    cases = networks()
    for name, (net, _) in cases.items():
        genFunction(net, tmp_path / name)
    genFunction(cases["cascade"][0], tmp_path / "plain.m", "MatrixOnly", "yes")
    save(tmp_path / "inputs", x={name: x for name, (_, x) in cases.items()})
    calls = "".join(f"y.{name} = {name}(x.{name});\n" for name in cases)
    run_octave(
        f"load inputs.mat\n{calls}"
        "assert(cascade({x.cascade}), {y.cascade}); assert(plain(x.cascade), y.cascade);\n"
        "fail('plain(ones(2, 4))', 'must have 4 rows');\nsave -v7 outputs.mat y\n",
        tmp_path,
    )
    y = load(tmp_path / "outputs").y
    for name, (net, x) in cases.items():
        np.testing.assert_allclose(y[name], np.atleast_2d(net(x)), 0, 1e-12, strict=True)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("my net.m", "a letter"),
        ("网络.m", "ASCII"),
        ("end", "a letter"),
        ("tanh.m", "own code uses"),
        ("np.py", "own code uses"),
        ("class.py", "identifier"),
        ("f.c", ".m or a .py"),
    ],
)
def test_bad_file_name(name, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        genFunction(newff(X, T, 2), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["net.m", "network.py", "outputs.m", "rows.py", "网络.py"])
def test_words_of_the_comments_are_free_as_names(name, tmp_path):
    genFunction(newff(X, T, 2), tmp_path / name)
    assert f"{name.split('.')[0]}(x)" in (tmp_path / name).read_text(encoding="utf-8")


def test_networks_that_cannot_be_written(tmp_path):
    register_transfer(np.sin, lambda n, a: np.cos(n), name="wave")
    with pytest.raises(ValueError, match="own transfer function 'wave'"):
        genFunction(newff(X, T, 2, ["wave"]), tmp_path / "f.m")
    with pytest.raises(ValueError, match="not configured"):
        genFunction(feedforwardnet(), tmp_path / "f.m")
