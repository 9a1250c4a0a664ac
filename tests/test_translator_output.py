"""What a port looks like, and what is refused."""

import ast
import builtins

import numpy as np
import pytest
from translator_running import execute, python, run, translated

from nnclone import save
from nnclone.translator import translate

DATA = "D = csvread('d.csv'); "
LAST_LINES = {
    DATA + "X = D(:, 1:end-1);": "X = D[:, :-1]",
    DATA + "t = D(2:end, end)';": "t = D[1:, [-1]].T",
    DATA + "P = D(1:100, :);": "P = D[range(100), :]",
    DATA + "k = randperm(150); P = D(k(1:100), :)';": "P = D[k[0, :100].astype(int) - 1, :].T",
    DATA + "P = D(:, [1 3]);": "P = D[:, [0, 2]]",
    DATA + "D(D < 0) = 0;": "D[D < 0] = 0",
    DATA + "n = size(D, 1); y = zeros(1, n); for i = 2:n, y(i) = D(i - 1, 2); end": (
        "    y[0, i - 1] = D[i - 2, 1]"
    ),
    DATA + "y = D' * D / 2;": "y = D.T @ D / 2",
    DATA + "y = D(3);": "y = at(D, 3)",
    "f = @(x) 2 * x.^2 + 1; y = f(3) - 1;": "y = f(3) - 1",
    "net = feedforwardnet(3); net.trainParam.epochs = 100;": "net.trainParam.epochs = 100",
    "net = feedforwardnet(3); w = 1; net.IW{1,1} = w;": "net.IW[1, 1] = w",
    "s = struct('a', 1);": "s = Struct(a=1)",
    "a = [1 2]; b = a;": "b = a",
    "a = [1 2]; a(1) = 3; b = a;": "b = a.copy()",
    "A = zeros(2, 2, 3); y = 2 * cos(A) + 1;": "y = 2 * np.cos(A) + 1",
    "p(2).x = [1 2]; y = p(2).x' + 1;": "y = at(p, 2).x.T + 1",
    "hold on": "hold('on')",
}


@pytest.mark.parametrize("text", LAST_LINES)
def test_proven_lines_are_plain_numpy(text):
    assert python(text).splitlines()[-1] == LAST_LINES[text]


def test_comments_blank_lines_and_rows_are_kept():
    text = "% Title\n\n%% Data\nx = [1 2 % first\n     3 4];\n\nif x(1, 1) > 0 % why\n  % how\nend"
    assert translated(text).script.text == (
        "# Title\n\nimport numpy as np\n\n# %% Data\n"
        "x = np.array([\n    [1, 2],  # first\n    [3, 4],\n], float)\n\n"
        "if x[0, 0] > 0:  # why\n    # how\n    pass\n"
    )


def test_each_python_line_knows_its_matlab_line():
    module = translated("a = 1; b = 2;\n\nc = f(a);\nfunction r = f(x)\nr = x;\nend").script
    lines = dict(zip(module.text.splitlines(), module.origins, strict=True))
    assert [lines[text][1] for text in ("b = 2", "c = f(a)", "    r = x")] == [1, 3, 5]


def test_only_used_names_are_imported_and_all_are_defined():
    text = "x = rand(2); if x(1) > 0, disp(max(x(:))'), end, max = 1; y = x * pi;"
    tree = ast.parse(translated(text).script.text)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    imported = {node.asname or node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    assert imported == {node.id for node in names} - assigned - {*dir(builtins)} | {"max"}
    assert assigned == {"x", "max_", "y"}


def test_every_refusal_is_listed_and_raises_beside_its_source():
    translation = translated(
        "a = 1;\nb = nosuch(a) + other;\nglobal g\neval('a = 2');\n!echo hello\n"
        "for k = unknown\nend\nc = later; later = 1;\nd = f(1);",
        f="function r = f(x)\nr = system('echo');",
    )
    found = [(x.path.name, x.line, x.reason.split()[0]) for x in translation.refusals]
    assert found == [
        ("f.m", 2, "system"),
        *(("script.m", 2, name) for name in ("nosuch", "other")),
        ("script.m", 3, "global"),
        ("script.m", 4, "eval"),
        ("script.m", 5, "!"),
        ("script.m", 6, "unknown"),
        ("script.m", 8, "The"),
    ]
    assert "# MATLAB: b = nosuch(a) + other;\nraise NotImplementedError(" in translation.script.text
    assert "d = f(1)" in translation.script.text


def test_the_helpers_of_a_port_are_no_matlab_functions():
    assert len(translated("y = at(1, 1); z = put;").refusals) == 2


def test_a_function_that_is_never_called_is_kept_but_refuses_nothing():
    translation = translated("a = 1;\n% Spare\nfunction r = spare(x)\nr = nosuch(x);\nend")
    assert "# Spare\ndef spare(x" in translation.script.text
    assert not translation.refusals


@pytest.mark.parametrize(
    "text", ["'); import os; ('", "\\", '"""', "{0}\\n", "\x01np\x04", "a\u2028b\x0cc", "\x00"]
)
def test_text_stays_text(text):
    literal = "'" + text.replace("'", "''") + "'"
    script = f"% coding: utf_7 {text}\ny = {literal}; % {text}\nc = {{{literal}, ...\n{literal}}};"
    translation = translated(script)
    compile(translation.script.text.encode(), "script.py", "exec")
    assert "coding:" not in translation.script.text
    found = execute(translation)
    assert [found["y"], *found["c"]] == [text] * 3


def test_text_is_never_a_name_in_the_python():
    for script in ("s.a = 1; s.('a = print(1) #') = 2;", "s.a = 1; y = s.('a.__class__');"):
        with pytest.raises(ValueError, match="not a valid name"):
            run(script)
    assert translated("feval('print(1) or sin', 1)").refusals


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    text = "% 训练神经网络，然后预测输出\ny = '预测结果与期望输出的误差';\n"
    (tmp_path / "a.m").write_bytes(text.replace("\n", newline).encode(encoding))
    assert execute(translate(tmp_path / "a.m")) == {"y": "预测结果与期望输出的误差"}


def test_a_bare_load_takes_names_from_its_file_but_no_sizes(tmp_path):
    (tmp_path / "in").mkdir()
    save(tmp_path / "in" / "data.mat", P=np.ones((3, 9)), name="iris")
    (tmp_path / "a.m").write_text("load in\\data\ny = P(:, 1:5) + 1;\nload missing")
    translation = translate(tmp_path / "a.m")
    assert "P = _file.P\nname = _file.name\ny = P[:, range(5)] + 1" in translation.script.text
    assert [refusal.line for refusal in translation.refusals] == [3]


def test_structs_are_written_in_plain_forms():
    assert python("s.a.b = 1; s.c.d = 2; s.c.e = 3;").splitlines() == [
        "s = Struct(a=Struct(b=1))",
        "s.c = Struct(d=2)",
        "s.c.e = 3",
    ]
    assert "p = put_field(p, 2, 'a', 'b', to=1)" in python("p(1).a = []; p(2).a.b = 1;")


def test_a_long_line_is_not_broken_inside_a_short_call():
    assert "size(x, 2)" in python(f"x = 1; fprintf('{'a' * 64}', ...\n size(x, 2), size(x, 1));")


def test_the_fields_of_a_swarm_stay_proven():
    text = python("""
        best.cost = inf;
        for i = 1:3
            p(i).x = rand(1, 4); p(i).own.x = p(i).x; p(i).own.cost = i;
            if p(i).own.cost < best.cost, best = p(i).own; end
        end
        y = best.x - p(2).x;
    """)
    assert "y = best.x - at(p, 2).x" in text
