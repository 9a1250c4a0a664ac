"""The Iris studies, against their protocols written out by hand and an independent run."""

import re

import numpy as np
import pandas as pd
import pytest

from nnclone import iris_dataset, mapminmax, newff, rng, train
from nnclone.cli import main
from nnclone.studies import thesis, trainers
from nnclone.studies.design import as_design
from nnclone.studies.thesis_conclusions import conclusions
from nnclone.studies.thesis_tables import TABLES, run_table
from nnclone.studies.tutorial import Tutorial, run_tutorial

X, T = iris_dataset()
# The thesis's figure; then the mean and the number of seeds of a plain NumPy implementation.
EXPECTED = {
    ("hidden", "3"): (92, 95.7, 100),
    ("hidden", "6"): (98, 95.3, 100),
    ("hidden", "8"): (98, 95.7, 100),
    ("hidden", "10"): (96, 95.4, 100),
    ("hidden", "1000"): (88, 74.3, 40),
    ("trainer", "trainlm"): (98, 95.7, 100),
    ("trainer", "trainbr"): (94, 95.3, 30),
    ("trainer", "trainrp"): (96, 95.7, 100),
    ("trainer", "trainscg"): (96, 95.6, 100),
    ("trainer", "traingdm"): (80, 88.7, 100),
    ("transfer", "tansig+purelin"): (98, 95.7, 100),
    ("transfer", "purelin+purelin"): (90, 82.7, 100),
    ("transfer", "tansig+tansig"): (96, 91.9, 100),
    ("transfer", "purelin+tansig"): (96, 86.3, 100),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("thesis")
    assert main(["thesis", "--seeds", "4", "--out", str(path)]) == 0
    return path


@pytest.mark.parametrize("table", TABLES)
def test_means_agree_with_an_independent_implementation(table):
    seeds = 40 if table == "trainer" else 100
    for row in run_table(table, seeds, divide=True).summary:
        _, mean, other_seeds = EXPECTED[table, row["setting"].removeprefix("hidden ")]
        standard_error = row["sd"] * np.sqrt(1 / seeds + 1 / other_seeds)
        assert abs(row["mean"] - mean) < 3 * standard_error, row["setting"]


@pytest.mark.parametrize("divide", [True, False])
def test_runs_are_those_of_the_thesis_script(divide):
    runs = [run for run in run_table("hidden", 3, divide).runs if run["hidden"] == 8]
    assert len(runs) == 3
    for run in runs:
        given, held_out, weight_seed, division_seed = as_design(150, 3, None, 50).draw(
            run["seed"], 1
        )
        [inputn, ps] = mapminmax(X[:, given], 0, 1)
        rng(weight_seed)
        net = newff(inputn, T[:, given], 8, ["tansig", "purelin"], "trainlm")
        net.trainParam = {"epochs": 1000, "goal": 1e-5, "min_grad": 1e-6}
        if not divide:
            net.divideFcn = ""
        rng(division_seed)
        [net, tr] = train(net, inputn, T[:, given])
        y = net(mapminmax("apply", X[:, held_out], ps))
        right = np.sum(y.argmax(axis=0) == T[:, held_out].argmax(axis=0))
        assert (run["epochs"], run["test_accuracy"]) == (tr.num_epochs, 2 * right)


def numpy_tutorial(rate, epochs):
    """Return the loss and the training and test accuracy by epoch, under seed 1."""
    chosen = pd.DataFrame(X.T).sample(frac=0.7, random_state=0).index
    others = np.setdiff1d(np.arange(150), chosen)
    x, t = X.T[chosen], T.T[chosen]
    normal = np.random.RandomState(1).standard_normal
    w1, w2, b1, b2 = normal((4, 10)), normal((10, 3)), 0, 0
    history = []
    for _ in range(epochs + 1):
        every_h = 1 / (1 + np.exp(-(X.T @ w1 + b1)))
        every_y = 1 / (1 + np.exp(-(every_h @ w2 + b2)))
        h, y = every_h[chosen], every_y[chosen]
        right = 100 * (every_y.argmax(axis=1) == T.argmax(axis=0))
        loss = -np.mean(t * np.log(y) + (1 - t) * np.log(1 - y))
        history.append((loss, right[chosen].mean(), right[others].mean()))
        d2 = (y - t) * y * (1 - y)
        d1 = d2 @ w2.T * h * (1 - h)
        w1, b1 = w1 - rate * x.T @ d1, b1 - rate * d1.sum(axis=0)
        w2, b2 = w2 - rate * h.T @ d2, b2 - rate * d2.sum(axis=0)
    return np.transpose(history)


def test_the_tutorial_follows_its_numpy_network_and_is_scored_at_its_last_epoch():
    losses, accuracies, _ = numpy_tutorial(0.1, 19)  # later, overlong steps magnify rounding
    tutorial = run_tutorial(1, 0.1)
    assert len(tutorial.loss_curve) == 1001
    assert tutorial.loss_curve[:20] == pytest.approx(losses, rel=1e-8)
    assert tutorial.accuracy_curve[:20] == pytest.approx(accuracies)
    assert tutorial.train_accuracy[0] == tutorial.accuracy_curve[-1]


def test_the_tutorials_own_rate_ends_where_plain_numpy_does():
    scores = run_tutorial(12, 0.1).test_accuracy  # the best epochs would score about 83
    assert abs(scores.mean() - 62) < 3 * scores.std(ddof=1) * np.sqrt(1 / 12 + 1 / 30)


def test_at_the_low_rate_the_loss_falls_and_the_accuracy_ends_high():
    losses, fit, score = numpy_tutorial(0.01, 1000)
    tutorial = run_tutorial(1, 0.01)
    assert (tutorial.train_accuracy[0], tutorial.test_accuracy[0]) == pytest.approx(
        (fit[-1], score[-1])
    )
    assert score[-1] > 90 and (np.diff(tutorial.loss_curve[::100]) < 0).all()
    assert tutorial.loss_curve[:100] == pytest.approx(losses[:100], rel=1e-8)


def test_both_division_modes_are_reported(folder):
    division = pd.read_csv(folder / "division.csv")
    report = (folder / "report.md").read_text("utf-8")
    ending = report.rpartition("\n## ")[2]
    assert ending.startswith("Conclusions")
    for mode, divide in (("on", True), ("off", False)):
        means = [row["mean"] for row in run_table("hidden", 4, divide).summary]
        assert list(division[division.division == mode]["mean"]) == pytest.approx(means)
        assert f"| {mode} | 1000 | 88 | {means[-1]:.1f} |" in report
        assert f"division {mode}, 1000 neurons reach {means[-1]:.1f}%" in ending


def test_the_conclusions_follow_the_results():
    def row(setting, verdict, **more):
        numbers = {"thesis": 88, "mean": 80, "p05": 70, "p95": 90, "goal_met": 1, "mean_epochs": 9}
        names = {"table": "hidden", "setting": setting, "verdict": verdict, "runs": 2}
        return numbers | names | more

    def text(verdicts, p95, goals, own):
        table = [row(3, verdicts[0]), row(8, verdicts[1], p95=p95)]
        division = [row(8, "", division="on"), row(8, "", division="off", goal_met=goals)]
        division.append(row(1000, "", division="off", p95=p95))
        runs = [Tutorial(r, [], np.array([s, s]), [], []) for r, s in ((0.1, own), (0.01, 95))]
        return " ".join(conclusions({"hidden": table}, division, runs))

    first, second = text(("best", "worse"), 85, 2, 60), text(("worse", "best"), 90, 1, 95)
    for claim in (
        "88% for 8 neurons lies above our 70% to 85%",
        "8 neurons, is not the best",
        "lies outside our range",
        "may have switched the division off",
        "its own rate is too high",
    ):
        assert claim in first and claim not in second
    assert "8 neurons, is the best" in second and "lies within our range" in second
    assert "do not show that it is the best" in text(("best", "undecided"), 90, 1, 95)


def test_the_tables_describe_the_runs(folder):
    tables, runs = (pd.read_csv(folder / name) for name in ("tables.csv", "runs.csv"))
    assert list(zip(tables.table, tables.setting, strict=True)) == list(EXPECTED)
    for row in tables.itertuples():
        scores = runs[(runs.table == row.table) & (runs.setting == row.setting)].test_accuracy
        assert row.thesis == EXPECTED[row.table, row.setting][0]
        expected = (scores.mean(), *scores.quantile([0.05, 0.95]))
        assert (row.mean, row.p05, row.p95) == pytest.approx(expected)
        assert row.seeds_below == (scores < row.thesis).sum()
        assert row.seeds_below + row.seeds_equal + row.seeds_above == 4


def test_the_report_shows_every_figure(folder):
    shown = re.findall(r"!\[.*\]\((.*)\)", (folder / "report.md").read_text("utf-8"))
    assert len(shown) == 12 and set(shown) == {path.name for path in folder.glob("*.png")}


def test_other_flags_move_the_earlier_results_aside(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(thesis, "png_bytes", lambda figure: b"")
    assert main(["thesis", "--seeds", "1"]) == 0
    assert main(["thesis", "--seeds", "2", "--no-division"]) == 0
    printed = capsys.readouterr()
    assert "earlier-1" in printed.err and "purelin+tansig" in printed.out
    earlier, now = (pd.read_csv(f"thesis-results/{n}runs.csv") for n in ("earlier-1/", ""))
    assert (len(earlier), len(now)) == (14, 28)
    assert "Validation stop." in set(earlier.stop) - set(now.stop)


def test_trainers_prints_a_row_for_each_trainer_and_problem(monkeypatch, capsys):
    problems = {name: trainers.PROBLEMS[name] for name in ("Parity", "Iris")}
    monkeypatch.setattr(trainers, "PROBLEMS", problems)
    assert main(["trainers", "--seeds", "1"]) == 0
    text = capsys.readouterr().out
    assert all(text.count(f"| {name} |") == 2 for name in trainers.BUILT_IN_TRAINERS)
