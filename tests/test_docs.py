"""The manual is true: its code runs, its links lead somewhere and its reference is complete."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import nnclone

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# Those beside a .m file are its ports, which tests/test_run.py checks.
EXAMPLES = sorted(
    path
    for path in (ROOT / "docs" / "examples").glob("*.py")
    if not path.with_suffix(".m").exists()
)
# A Python block, or a table whose second column is the Python for its first.
CODE = re.compile(r"^```python\n(.*?)^```|^\| MATLAB \| Python \|(.*?)\n\n", re.M | re.S)


def text_of(page):
    return page.read_text(encoding="utf-8")


def code_of(page):
    for block, table in CODE.findall(text_of(page)):
        yield from [block] if block else re.findall(r"^\| `.*?` \| `(.*?)` \|", table, re.M)


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")


# What each script's printed figures must show, and the files that it writes. Guessing gets a third
# of the irises and wines right, and body fat has a variance of 70.
EXPECTED = {
    "thesis": (
        lambda f: f["Test accuracy"] >= 90,
        "network.png performance.png prediction.png state.png",
    ),
    "spreadsheet_regression": (
        lambda f: f["R2"] > 0.5 and f["MAE"] < f["RMSE"] < 70**0.5,
        "bodyfat.csv model.mat regression.png",
    ),
    "genetic_weights": (
        lambda f: (
            f["GA-BP, training RMSE of the starting weights"]
            < f["BP, training RMSE of the starting weights"]
            and max(f["BP, test RMSE"], f["GA-BP, test RMSE"]) < 70**0.5
        ),
        "",
    ),
    "old_form": (
        lambda f: f["R on new points"] > 0.95 and 0.8 < f["Slope on new points"] < 1.2,
        "",
    ),
    "pattern_recognition": (
        lambda f: f["Wrong in the test set"] < 10 and f["Test cross-entropy"] < 0.1,
        "confusion.png cultivar.py roc.png",
    ),
    "forecast": (
        lambda f: all(
            f[f"Network, {n} ahead"]
            < min(f[f"Last known year, {n} ahead"], f[f"Eleven years before, {n} ahead"])
            for n in (1, 2, 5, 11)
        ),
        "",
    ),
    "tutorial": (
        lambda f: f["Last loss at rate 0.01"] < 0.3 and f["Test accuracy at rate 0.01"] >= 90,
        "curves.png",
    ),
}


@each(EXAMPLES)
@pytest.mark.filterwarnings("error::nnclone.NnWarning")
def test_example(path, capsys, tmp_path):
    runpy.run_path(str(path))
    printed = re.findall(r"^(.+): (-?[\d.]+)%?$", capsys.readouterr().out, re.M)
    figures = {label: float(number) for label, number in printed}
    holds, files = EXPECTED[path.stem]
    assert holds(figures), figures
    assert sorted(file.name for file in tmp_path.iterdir()) == files.split()


def test_ported_scripts_pass_mypy():
    command = [sys.executable, "-m", "mypy", "--check-untyped-defs", *map(str, EXAMPLES)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@each([page for page in PAGES if any(code_of(page))])
@pytest.mark.filterwarnings("ignore::nnclone.NnWarning")
def test_code_runs(path):
    names = {"__name__": "__main__"}
    for number, code in enumerate(code_of(path), start=1):
        exec(compile(code, f"{path.name}, piece {number}", "exec"), names)


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", text_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each(PAGES)
def test_links_resolve(path):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", text_of(path), flags=re.M | re.S)
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_reference_has_each_public_name_once():
    pages = "".join(map(text_of, (ROOT / "docs" / "reference").glob("*.md")))
    listed = " ".join(re.findall(r"^```{names}\n(.*?)^```", pages, re.M | re.S)).split()
    public = {*nnclone.__all__, "run"}
    missing = sorted(public - set(listed))
    assert not missing, f"Add {missing} to a page in docs/reference."
    assert sorted(listed) == sorted(public)


def test_the_gallery_shows_what_its_script_draws(tmp_path):
    runpy.run_path(str(ROOT / "docs" / "make_gallery.py"))["save_all"](tmp_path)
    shown = re.findall(r"\(gallery/(.+?)\)", text_of(ROOT / "docs" / "gallery.md"))
    assert sorted(file.name for file in tmp_path.iterdir()) == sorted(shown)
    assert all(plt.imread(tmp_path / name)[..., :3].std() > 0.05 for name in shown)  # none is blank


def test_the_notebook_runs(tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    pytest.importorskip("ipykernel")
    monkeypatch.delenv("MPLBACKEND")  # so that Jupyter shows the figures, as it does for a user
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "docs" / "first-network.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    printed = "".join(output.get("text", "") for output in outputs)
    assert "26.6393 at epoch 9" in printed  # as MATLAB prints
    assert "Same outputs: True" in printed
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3


def test_names_listed_as_missing_are_missing():
    rows = text_of(ROOT / "docs" / "differences.md").partition("Names that we lack")[2]
    listed = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|.*?\|(.*?)\|", rows, re.M)))
    assert listed and not set(listed) & set(nnclone.__all__)
