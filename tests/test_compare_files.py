"""What `compare` writes, and how it resumes."""

import json
import shutil
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from nnclone import NnWarning, compare, iris_dataset, newff
from nnclone.studies import comparison, journal
from nnclone.studies.formats import Sheet, digits
from nnclone.studies.runs import Study

X, T = iris_dataset()
SWEEP = {"hidden": [2, 3], "seeds": 3}
HOSTILE = r"=1+1 | <b>$\bad{$ [a](b) *50%* & ~_#^"


@pytest.fixture
def ran(monkeypatch):
    """The runs that are made. Plots are left out, as they take most of the time."""
    made, run = [], Study.run

    def counting(study, setting, seed, fold):
        made.append((setting.name, seed))
        return run(study, setting, seed, fold)

    monkeypatch.setattr(Study, "run", counting)
    monkeypatch.setattr(comparison, "png_bytes", lambda figure: b"")
    return made


def scores(result):
    return [run["test_mse"] for run in result.runs]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*") if path.is_file()}


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_all_files_are_written_and_users_text_stays_text(tmp_path):
    builders = {HOSTILE: lambda x, t: newff(x, t, 2), "Größe": lambda x, t: newff(x, t, 3)}
    labels = np.array([HOSTILE, "b", "c"])[T.argmax(axis=0)]
    result = compare(X, labels, build=builders, seeds=2, title=HOSTILE, out=tmp_path)

    runs, summary = (pd.read_csv(tmp_path / name) for name in ("runs.csv", "summary.csv"))
    assert {"trainer", "hidden", "seed", "epochs", "seconds", "stop"} < set(runs)
    assert list(summary.setting) == ["'" + HOSTILE, "Größe"]
    by_setting = runs.groupby("setting").test_accuracy
    assert list(summary["mean"]) == pytest.approx(list(by_setting.mean()))
    assert list(summary.sd) == pytest.approx(list(by_setting.std()))
    assert (tmp_path / "runs.csv").read_bytes().startswith(b"\xef\xbb\xbf")  # for Excel

    for name in ("spread.png", "error-by-epoch.png", "error-by-time.png"):
        assert imread(tmp_path / name).std() > 0
    page = Page(result._repr_html_())
    assert "table" in page.tags and "b" not in page.tags and page.text.count(HOSTILE) >= 3
    escaped = r"=1+1 \| &lt;b&gt;\$\\bad{\$ \[a\](b) \*50%\* &amp; \~\_\#^"
    assert f"| {escaped} |" in (tmp_path / "summary.md").read_text("utf-8")
    assert r"\$\textbackslash{}bad\{\$" in (tmp_path / "summary.tex").read_text("utf-8")


def test_latex_and_terminals_get_no_commands():
    sheet = Sheet("a\n\nb\x1b[2J", [{"name": "[1] 5% a_b & #~^", "n": "1"}])
    cell = r"{[}1{]} 5\% a\_b \& \#\textasciitilde{}\textasciicircum{}"
    assert cell + r" & 1 \\" in sheet.latex().splitlines()
    assert sheet.text().startswith("a b [2J\n")


def test_rounding_up_adds_no_digit():
    assert [digits(value, 2) for value in (0.000996, 9.99, 1234.5)] == ["0.0010", "10", "1234"]


def test_a_sweep_resumes_after_a_kill_in_the_middle_of_a_line(tmp_path, ran):
    whole = compare(X, T, **SWEEP, out=tmp_path)
    log = tmp_path / "finished-runs.log"
    lines = log.read_bytes().split(b"\n")
    log.write_bytes(b"\n".join(lines[:-1])[:-40])
    ran.clear()
    assert scores(compare(X, T, **SWEEP, out=tmp_path)) == scores(whole)
    compare(X, T, **SWEEP, out=tmp_path)
    assert ran == [("hidden 2", 3), ("hidden 3", 3)]


def test_ctrl_c_keeps_the_finished_runs(tmp_path, ran):
    def impatient(x, t, hidden):
        if len(ran) == 4:
            raise KeyboardInterrupt
        return newff(x, t, hidden)

    with pytest.raises(KeyboardInterrupt, match="run it again to resume"):
        compare(X, T, **SWEEP, build=impatient, out=tmp_path)
    ran.clear()
    resumed = compare(X, T, **SWEEP, build=impatient, out=tmp_path)
    assert len(ran) == 3
    assert scores(resumed) == scores(compare(X, T, **SWEEP))


def test_a_sweep_grows_by_seeds_and_loses_nothing_when_it_shrinks(tmp_path, ran):
    compare(X, T, **SWEEP, out=tmp_path)
    ran.clear()
    grown = compare(X, T, **SWEEP | {"seeds": 4}, out=tmp_path)
    assert ran == [("hidden 2", 4), ("hidden 3", 4)]
    assert scores(grown) == scores(compare(X, T, **SWEEP | {"seeds": 4}))
    with pytest.warns(NnWarning, match="earlier-1"):
        compare(X, T, **SWEEP, out=tmp_path)
    assert [len(pd.read_csv(tmp_path / n)) for n in ("runs.csv", "earlier-1/runs.csv")] == [6, 8]


def slow_start(x, t, hidden):
    net = newff(x, t, hidden)
    net.trainParam.mu = 0.0010000001
    return net


@pytest.mark.parametrize(
    ("change", "what"),
    [
        ({"x": X + 1e-9 * (np.arange(150) == 7)}, "data"),
        ({"task": "regress"}, "data"),
        ({"holdout": 0.2}, "folds or holdout"),
        ({"stratify": False}, "stratification"),
        ({"groups": np.arange(150) % 9}, "groups"),
        ({"time_order": True}, "time order"),
        ({"class_weight": "balanced"}, "class weights"),
        ({"hidden": [2, 4]}, "settings"),
        ({"trainers": "trainrp"}, "networks"),
        ({"params": {"epochs": 5}}, "networks"),
        ({"divide": False}, "networks"),
        ({"build": slow_start}, "networks"),
    ],
)
def test_other_runs_are_never_mixed_in(tmp_path, ran, change, what):
    compare(X, T, **SWEEP, out=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=f"holds runs with other {what}"):
        compare(**{"x": X, "t": T} | SWEEP | change, out=tmp_path)
    assert contents(tmp_path) == before and len(ran) == 6


def test_deleting_the_journal_starts_again_and_keeps_the_old_tables(tmp_path, ran):
    compare(X, T, **SWEEP, out=tmp_path)
    (tmp_path / "finished-runs.log").unlink()
    with pytest.warns(NnWarning, match="earlier-1"):
        compare(X, T, seeds=2, out=tmp_path)
    assert [len(pd.read_csv(tmp_path / n)) for n in ("runs.csv", "earlier-1/runs.csv")] == [2, 6]
    with pytest.raises(ValueError, match="holds runs with other"):
        compare(X, T, **SWEEP, out=tmp_path)


def test_users_files_are_never_overwritten(tmp_path, ran):
    (tmp_path / "summary.md").write_text("mine")
    with pytest.raises(FileExistsError, match=r"summary\.md"):
        compare(X, T, **SWEEP, out=tmp_path)
    assert contents(tmp_path) == {"summary.md": b"mine"} and not ran

    (tmp_path / "summary.md").rename(tmp_path / "notes.md")
    compare(X, T, **SWEEP, out=tmp_path)
    (tmp_path / "summary.tex").write_text("edited")
    with pytest.warns(NnWarning, match="moved"):
        compare(X, T, **SWEEP, out=tmp_path)
    assert contents(tmp_path / "earlier-1") == {"summary.tex": b"edited"}
    assert (tmp_path / "notes.md").read_text() == "mine"


@pytest.mark.parametrize("name", ["runs.csv", "spread.png", "finished-runs.log"])
def test_a_protected_result_is_refused_before_any_run(tmp_path, ran, name):
    compare(X, T, **SWEEP, out=tmp_path)
    (tmp_path / name).chmod(0o444)
    before = contents(tmp_path)
    with pytest.raises(PermissionError, match="write-protected"):
        compare(X, T, **SWEEP | {"seeds": 4}, out=tmp_path)
    assert contents(tmp_path) == before and len(ran) == 6


def test_a_folder_of_a_newer_format_is_refused(tmp_path, ran):
    compare(X, T, **SWEEP, out=tmp_path)
    manifest = tmp_path / "nnclone-study.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    for _ in range(2):  # a refusal leaves no lock
        with pytest.raises(ValueError, match="newer nnclone"):
            compare(X, T, **SWEEP, out=tmp_path)


# The first release wrote this folder, from this call.
FORMAT_1 = Path(__file__).parent / "fixtures" / "compare-format1"
FORMAT_1_CALL = {
    "trainers": ["trainlm", "traincgf"],
    "hidden": 2,
    "params": {"epochs": 12},
    "seeds": 2,
    "stratify": False,
}


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "old")


def test_a_finished_folder_of_format_1_opens_whole(old, ran):
    for _ in range(2):
        with pytest.warns(NnWarning, match="earlier version.*shown as they are"):
            compare(X, T, **FORMAT_1_CALL, out=old)
    assert not ran and not (old / "earlier-1").exists()
    for name in ("runs.csv", "finished-runs.log"):
        assert (old / name).read_bytes() == (FORMAT_1 / name).read_bytes()


def test_format_1_keeps_only_the_runs_that_this_version_repeats(old, ran):
    log = journal.Journal(None)
    log._read(old / journal.JOURNAL)
    for run in log.rows.values():
        if run["setting"] == "traincgf":  # as if its line search had been another one
            run["train_mse"] *= 1.001
    (old / journal.JOURNAL).write_bytes(b"".join(map(journal._line, log.rows.values())))
    before, more = contents(old), FORMAT_1_CALL | {"seeds": 3}

    with pytest.warns(NnWarning, match=r"run again: traincgf\. .*earlier-1"):
        grown = compare(X, T, **more, out=old)
    assert contents(old / "earlier-1") == before and not (old / "earlier-2").exists()
    seconds = [log.rows["trainlm", seed, 1]["seconds"] for seed in (1, 2)]
    assert [run["seconds"] for run in grown.runs[:2]] == seconds
    fresh = compare(X, T, **more)
    assert [run["train_mse"] for run in grown.runs] == pytest.approx(
        [run["train_mse"] for run in fresh.runs], rel=1e-6
    )
    ran.clear()
    assert scores(compare(X, T, **more, out=old)) == scores(grown) and not ran


def test_format_1_never_answers_for_other_networks(old, ran):
    other = FORMAT_1_CALL | {"params": {"epochs": 3}}
    with pytest.warns(NnWarning, match="run again: traincgf; trainlm"):
        result = compare(X, T, **other, out=old)
    assert scores(result) == scores(compare(X, T, **other))
    assert contents(old / "earlier-1") == contents(FORMAT_1)


def test_format_1_refuses_other_data(old, ran):
    with pytest.raises(ValueError, match="holds runs with other data"):
        compare(X + 1, T, **FORMAT_1_CALL, out=old)
    assert contents(old) == contents(FORMAT_1)


def test_a_folder_from_before_stratification_names_the_way_back(old, ran):
    with pytest.raises(ValueError, match="pass stratify=False"):
        compare(X, T, **FORMAT_1_CALL | {"stratify": True}, out=old)
    assert contents(old) == contents(FORMAT_1)


@pytest.mark.filterwarnings("ignore:The output function cannot reach")
def test_format_2_with_the_earlier_defaults_opens_whole_and_resumes(tmp_path, ran):
    """The folder is of unequal classes and a logsig output, so that all three defaults matter."""
    fixture = FORMAT_1.with_name("compare-format2")
    old = shutil.copytree(fixture, tmp_path / "old")
    call = {"x": X[:, :120], "t": T[:, :120], "hidden": 2, "params": {"epochs": 5}, "seeds": 2}
    call |= {"transfers": ["tansig+purelin", "logsig+logsig"], "out": old}
    for option, value in (("stratify", False), ("matlab_scaling", True), ("measure", "accuracy")):
        with pytest.raises(ValueError, match=f"pass {option}={value!r}"):
            compare(**call)
        call[option] = value
    earlier = compare(**call)
    assert not ran and (old / "runs.csv").read_bytes() == (fixture / "runs.csv").read_bytes()
    grown = compare(**call | {"seeds": 3})
    assert len(ran) == 2 and scores(grown)[:2] == scores(earlier)[:2]
    assert scores(grown) == pytest.approx(scores(compare(**call | {"seeds": 3, "out": None})))


def test_another_measure_ranks_the_finished_runs(tmp_path, ran):
    compare(X, T, **SWEEP, out=tmp_path)
    assert compare(X, T, **SWEEP, measure="f1", out=tmp_path).best["score"] == "test_f1"
    assert len(ran) == 6 and (tmp_path / "error-by-size.png").exists()


def test_a_title_replaces_the_caption_but_not_its_facts(tmp_path):
    compare(X, T, **SWEEP).save(tmp_path / "table.md", title="Table 4.1")
    text = (tmp_path / "table.md").read_text("utf-8")
    assert text.startswith("Table 4.1") and "3 seeds, each holding out 45 samples" in text


def test_an_earlier_studys_figure_is_moved_aside_with_its_tables(tmp_path):
    x = np.linspace(0, 1, 40)
    options = {"seeds": 2, "jobs": 1, "params": {"epochs": 3}, "out": tmp_path}
    compare(x, x**2, hidden=[2, 3], **options)
    (tmp_path / "finished-runs.log").unlink()
    with pytest.warns(NnWarning, match="earlier-1"):
        compare(x, -x, hidden=2, **options)
    assert [path.parent.name for path in tmp_path.rglob("error-by-size.png")] == ["earlier-1"]
