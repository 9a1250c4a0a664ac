"""The forms in which a network is handed over: C, a workbook, and equations."""

import io
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from exported import AWKWARD_NAMES, T, X, assert_close, static_networks, two_in_two_out
from openpyxl import load_workbook
from openpyxl.formula.translate import Translator

from nnclone import genFunction, newff, newgrnn, save
from nnclone.cli import main
from nnclone.files.markup import plain
from nnclone.network.columns import InputColumn, TrainingColumns, attach_columns
from nnclone.network.network import state_of

pytestmark = pytest.mark.filterwarnings("ignore::nnclone.errors.NnWarning")

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wfloat-equal", "-Werror"]
CLASSES = ("=A1", "#N/A", 3.0)
HEADINGS, SAMPLE = 8, 9  # rows of the workbook


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def run(*command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=200)
    assert done.returncode == 0, (done.stdout[-2000:] + done.stderr).decode(errors="replace")
    return done.stdout


def with_columns(net, targets, classes=()):
    net = net.copy()
    inputs = tuple(InputColumn(name, (), 0.0, 8.0) for name in AWKWARD_NAMES)
    attach_columns(state_of(net), TrainingColumns(inputs, targets, classes))
    return net


@cache
def cases():
    nets = static_networks() | {"branched": (two_in_two_out(), X[:, ::20])}
    for name, classes in (("named", ()), ("classes", CLASSES), ("two_classes", CLASSES[:2])):
        nets[name] = with_columns(nets[name][0], ("@target",), classes), nets[name][1]
    return nets


def c_caller(name, net):
    """Return C that reads samples as raw doubles until it has had `count`, and writes outputs."""
    sizes = [port.size for port in (*net.inputs, *net.outputs)]
    inputs = sum(sizes[: net.numInputs])
    arguments = ", ".join(f"v + {start}" for start in np.cumsum([0, *sizes[:-1]]))
    declared = ["const double *"] * net.numInputs + ["double *"] * net.numOutputs
    declaration = f"void {name}_predict({', '.join(declared)});\n"
    statement = (
        f"READ({inputs}); {name}_predict({arguments}); WRITE({inputs}, {sum(sizes) - inputs});\n"
    )
    return declaration, statement


C_MAIN = """#include <stdio.h>
#define READ(n) if (fread(v, sizeof *v, n, in) != n) return 1
#define WRITE(first, n) fwrite(v + first, sizeof *v, n, out)
%s
int main(void) {
double v[99]; FILE *in = fopen("x.bin", "rb"), *out = fopen("y.bin", "wb");
%s
return fclose(out); }
"""


@needs("gcc")
def test_c_compiles_without_a_warning_and_equals_sim(tmp_path):
    declarations = statements = ""
    for name, (net, x) in cases().items():
        genFunction(net, tmp_path / f"{name}.c")
        declaration, statement = c_caller(name, net)
        declarations, statements = declarations + declaration, statements + statement * x.shape[1]
    files = [f"{name}.c" for name in cases()]
    run("gcc", "-std=c99", *STRICT, "-Wmissing-prototypes", "-c", *files, folder=tmp_path)
    (tmp_path / "main.c").write_text(C_MAIN % (declarations, statements))
    run("gcc", "main.c", *(f"{name}.o" for name in cases()), "-lm", "-o", "main", folder=tmp_path)
    np.concatenate([x.T.ravel() for _, x in cases().values()]).tofile(tmp_path / "x.bin")
    run(tmp_path / "main", folder=tmp_path)
    y = np.fromfile(tmp_path / "y.bin")
    for name, (net, x) in cases().items():
        expected = np.atleast_2d(net(x)).T.ravel()
        assert_close(y[: expected.size], expected, name)
        y = y[expected.size :]


@needs("g++")
def test_c_is_also_cpp(tmp_path):
    names = ("classes", "unknowns", "general_regression", "probabilistic", "named")
    for name in names:
        genFunction(cases()[name][0], tmp_path / f"{name}.c")
    run("g++", *STRICT, "-fsyntax-only", *(f"{name}.c" for name in names), folder=tmp_path)


def fill_down(path, samples):
    """Do as a user does. Saving here also drops the stored results, so none can be read back."""
    book = load_workbook(path)
    sheet = book["Predict"]
    formulas = {
        cell.column: Translator(cell.value, cell.coordinate)
        for cell in sheet[SAMPLE]
        if cell.data_type == "f"
    }
    for row, sample in enumerate(samples, SAMPLE):
        for column, formula in formulas.items():
            sheet.cell(row, column).value = formula.translate_formula(row_delta=row - SAMPLE)
        for column, value in enumerate(sample, 2):
            sheet.cell(row, column).value = None if value != value else value
    book.save(path)


def rows_of(path, first=SAMPLE):
    sheet = load_workbook(io.BytesIO(Path(path).read_bytes()), read_only=True, data_only=True)[
        "Predict"
    ]
    return [row[1:] for row in sheet.iter_rows(first, values_only=True)]


@needs("soffice")
def test_workbook_equals_sim_in_libreoffice(tmp_path):
    for name, (net, x) in cases().items():
        genFunction(net, tmp_path / f"{name}.xlsx")
        fill_down(tmp_path / f"{name}.xlsx", x.T.tolist())
    genFunction(cases()["unknowns"][0], tmp_path / "typo.xlsx")
    fill_down(tmp_path / "typo.xlsx", [[5, "3,5", 1, 0.2, 7]])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    options = ["--headless", "--convert-to", "xlsx", "--outdir", "computed"]
    run("soffice", profile, *options, *tmp_path.glob("*.xlsx"), folder=tmp_path)

    for name, (net, x) in cases().items():
        expected = np.atleast_2d(net(x))
        rows = [row[len(x) :] for row in rows_of(tmp_path / "computed" / f"{name}.xlsx")]
        y = [[np.nan if v == "#N/A" else float(v) for v in row[: len(expected)]] for row in rows]
        np.testing.assert_allclose(np.transpose(y), expected, 1e-10, 1e-10, err_msg=name)
        labels = [row[len(expected)] for row in rows[:-1]]  # the last sample has a gap
        if name == "classes":
            assert labels == [("=A1", "#N/A", "3")[k] for k in expected.argmax(axis=0)[:-1]]
        if name == "two_classes":
            assert labels == [CLASSES[int(value >= 0.5)] for value in expected[0, :-1]]
    assert rows_of(tmp_path / "computed" / "typo.xlsx")[0][5] == "#VALUE!"


def test_workbook_shows_names_and_results_without_calculating(tmp_path):
    net = cases()["classes"][0]
    genFunction(net, tmp_path / "model.xlsx")
    headings, sample = rows_of(tmp_path / "model.xlsx", HEADINGS)
    assert headings[:8] == (*map(plain, AWKWARD_NAMES), "=A1", "#N/A", "3", "class")
    assert sample[:4] == (4, 4, 4, 4)
    assert_close(np.array(sample[4:7], float), net(sample[:4]), "stored outputs")
    assert sample[7] == headings[4 + np.argmax(sample[4:7])]
    book = load_workbook(tmp_path / "model.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    live = {(cell.parent.title, cell.row) for cell in cells if cell.data_type in "fe"}
    assert live == {("Predict", SAMPLE)}


@pytest.mark.filterwarnings("error::nnclone.errors.NnWarning")
def test_workbook_of_a_radial_network_starts_at_a_centre(tmp_path):
    genFunction(newgrnn(X + 100, T, 0.01), tmp_path / "model.xlsx")
    assert_close(
        np.array(rows_of(tmp_path / "model.xlsx")[0][:7], float), [*X[:, 0] + 100, 1, 0, 0], ""
    )


def test_workbook_that_is_too_wide_is_refused(tmp_path):
    with pytest.raises(ValueError, match="a sheet has only 16,384"):
        genFunction(newff(X, T, 8200), tmp_path / "model.xlsx")


def evaluate_document(text, x):
    """Follow a Markdown document as a reader would, with only its formulas and its tables."""
    symbol = r"((?:\\mathit\{\w+\}|[A-Za-z])(?:\^\{\([\d,]+\)\})?)_\{([\w,]+)\}"
    values = {("x", row): value for row, value in enumerate(x, 1)}
    for table in re.findall(r"^\| \$i\$.*?(?=\n\n|\Z)", text, re.M | re.S):
        headings, _, *rows = (re.split(r"(?<!\\)\|", line) for line in table.splitlines())
        for column, heading in enumerate(headings):
            if match := re.match(rf" \${symbol}", heading):
                for i, row in enumerate(rows, 1):
                    number = re.sub(r" \\times 10\^\{(.*)\}", r"e\1", row[column]).strip(" $")
                    values[match[1], *eval(f"[{match[2]}]", {"i": i})] = float(number)
    group = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
    rules = [
        (symbol, lambda match: f"v[{match[1].encode().hex()!r},{match[2]}]"),
        (r"\\sum_\{j=1\}\^\{(\d+)\} (v\S+ \\, v[^\]]+\]|\\left\(.*?\\right\)\^2)", SUM),
        (r"\\left|\\right", ""),
        (r"\\,|\\cdot|(?<=\)) (?=v)", "*"),
        (rf"\\frac{group}{group}", r"(\1)/(\2)"),
        (rf"\\sqrt{group}", r"(\1)**0.5"),
        (r"\^2", "**2"),
        (r"\\(tanh|exp)", r"np.\1"),
    ]
    scope = {"np": np, "v": {(k[0].encode().hex(), *k[1:]): v for k, v in values.items()}}
    for formula, last in re.findall(r"^\$\$\n(.*), \\qquad i = .*?(\d+)$", text, re.M):
        for pattern, replacement in rules:
            formula = re.sub(pattern, replacement, formula)
        for i in range(1, int(last) + 1):
            exec(formula, scope | {"i": i})
    return np.array([value for key, value in scope["v"].items() if key[0] == b"y".hex()])


SUM = r"sum(\2 for j in range(1, \1 + 1))"


@pytest.mark.parametrize("name", ["bodyfat", "cascade", "projected", "radial", "named"])
def test_equations_and_tables_give_what_sim_gives(name, tmp_path):
    net, x = cases()[name]
    genFunction(net, tmp_path / "model.md")
    text = (tmp_path / "model.md").read_text(encoding="utf-8")
    assert_close(evaluate_document(text, x[:, 1]), net(x[:, 1]), name)
    genFunction(net, tmp_path / "model.md", digits=6)
    text = (tmp_path / "model.md").read_text(encoding="utf-8")
    assert 1e-12 < np.abs(evaluate_document(text, x[:, 1]) - net(x[:, 1])).max() < 1e-2


def test_names_stay_text_in_markdown(tmp_path):
    genFunction(cases()["named"][0], tmp_path / "model.md")
    text = (tmp_path / "model.md").read_text(encoding="utf-8")
    assert r"| \| &lt;b&gt;a&lt;/b&gt; \[b\](c) |" in text
    assert r"| \$\\input{x}\$ &amp; 50% \_a\_ \#1 |" in text
    assert not re.search("^(raise|error)", text, re.M)


@needs("pdflatex")
def test_latex_compiles_and_fits_the_page(tmp_path):
    bodies = []
    for name, (net, x) in cases().items():
        net = net.copy()
        net.name = net.layers[1].name = AWKWARD_NAMES[2]  # pdflatex has no Chinese
        genFunction(net, tmp_path / f"{name}.tex", input_names=[AWKWARD_NAMES[2]] * len(x))
        text = (tmp_path / f"{name}.tex").read_text(encoding="utf-8")
        preamble, body, _ = re.split(r"\\(?:begin|end)\{document\}", text)
        bodies.append(body)
    whole = preamble + "\n".join([r"\begin{document}", *bodies, r"\end{document}"])
    (tmp_path / "all.tex").write_text(whole, encoding="utf-8")
    log = run("pdflatex", "-halt-on-error", "-draftmode", "all.tex", folder=tmp_path)
    assert rb"Overfull \hbox" not in log


def test_export_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    net = cases()["radial"][0]
    save("model.mat", net=net, other=newff(X, T, 2))
    files = [f"iris.{ending}" for ending in ("m", "py", "c", "md", "tex")]
    command = ["export", "model.mat", "--net", "net", "--input-names", "a, b，c,d"]
    assert main([*command, *files, "iris.xlsx"]) == 0
    assert rows_of("iris.xlsx", HEADINGS)[0][:4] == ("a", "b", "c", "d")
    Path("own").mkdir()
    for file in files:
        genFunction(net, f"own/{file}", input_names=list("abcd"))
        assert Path(file).read_bytes() == Path("own", file).read_bytes()

    Path("data.xlsx").write_text("measurements")
    assert main([*command, "new.c", "data.xlsx"]) == 1
    assert "--force" in capsys.readouterr().err
    assert main([*command, "new.c", "bad name.m"]) == 1
    assert Path("data.xlsx").read_text() == "measurements"
    assert not Path("new.c").exists()
    assert main([*command, "data.xlsx", "--force"]) == 0
    assert rows_of("data.xlsx", HEADINGS)[0][0] == "a"
