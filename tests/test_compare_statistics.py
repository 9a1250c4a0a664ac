"""The intervals and verdicts of `compare`, against formulas, SciPy and simulation."""

import numpy as np
import pytest
from scipy import stats

from nnclone.studies.design import as_design
from nnclone.studies.measures import MEASURES
from nnclone.studies.splitting import Splitter
from nnclone.studies.statistics import outliers, spread, verdicts
from nnclone.studies.summary import _tally, smallest_adequate


def test_the_interval_is_nadeau_and_bengios():
    scores = np.array([4.0, 5.0, 6.0, 5.0, 5.5])
    half = 2.776445 * np.sqrt(0.55 * (1 / 5 + 25 / 75))
    row = spread(scores, as_design(100, 5, None, 25), MEASURES["rmse"])
    assert (row["ci_low"], row["ci_high"]) == pytest.approx((5.1 - half, 5.1 + half))


def test_the_interval_covers_the_true_error_where_the_plain_one_fails():
    """The model is the training mean, whose expected squared error is 1 + 1/n."""
    generator, design = np.random.default_rng(0), as_design(100, 30, None, 30)
    draws = [design.draw(*trial) for trial in design.trials()]
    truth, covered, plainly_covered = 1 + 1 / 70, [], []
    for data in generator.normal(size=(400, 100)):
        scores = np.array([np.mean((data[d.test] - data[d.train].mean()) ** 2) for d in draws])
        row = spread(scores, design, MEASURES["rmse"])
        covered.append(row["ci_low"] <= truth <= row["ci_high"])
        plainly_covered.append(stats.ttest_1samp(scores, truth).pvalue > 0.05)
    assert np.mean(covered) > 0.9 and np.mean(plainly_covered) < 0.6


def test_perfect_runs_do_not_claim_certainty():
    row = spread(np.full(10, 100.0), as_design(50, 1, 10, None), MEASURES["accuracy"])
    assert row["ci_low"] == pytest.approx(100 * 50 / (50 + 1.959964**2))  # Wilson's bound


def test_samples_that_were_never_tested_do_not_narrow_the_interval():
    row = spread(np.full(4, 100.0), as_design(1000, 4, None, 2), MEASURES["accuracy"])
    assert row["ci_low"] == pytest.approx(100 * 8 / (8 + 1.959964**2))


def test_p_values_are_paired_t_tests_times_all_pairs():
    losses = np.random.default_rng(1).normal(size=(4, 12)) + np.array([[0], [3], [2], [4]])
    results = verdicts(losses, as_design(90, 12, None, 30))
    plain = stats.ttest_rel(losses[1], losses[0])
    corrected = plain.statistic * np.sqrt((1 / 12) / (1 / 12 + 30 / 60))
    assert results[0]["verdict"] == "best"
    assert results[1]["p_these_samples"] == pytest.approx(6 * plain.pvalue)
    assert results[1]["p_new_data"] == pytest.approx(6 * 2 * stats.t.sf(corrected, 11))


def test_equal_settings_are_rarely_called_worse_than_the_one_picked_as_best():
    design = as_design(100, 10, None, None)
    alarms = [
        any(row["verdict"].startswith("worse") for row in verdicts(losses, design))
        for losses in np.random.default_rng(2).normal(size=(400, 8, 10))
    ]
    assert np.mean(alarms) <= 0.05


def test_verdicts_follow_the_size_of_the_gap():
    noise = np.tile([-1.0, 1.0], 15)
    losses = np.array([0 * noise, 0.1 + noise, 1 + noise, 5 + noise])
    found = [row["verdict"] for row in verdicts(losses, as_design(100, 30, None, None))]
    assert found == ["best", "undecided", "worse here", "worse"]


def test_few_runs_prove_nothing():
    losses = np.array([[2.0, 4.0], [4.0, 6.0]])
    assert verdicts(losses, as_design(100, 2, None, None))[1]["verdict"] == "undecided"
    assert verdicts(losses[:, :1], as_design(100, 1, None, None))[1]["verdict"] == "too few runs"


def test_the_folds_of_one_seed_are_not_taken_as_independent():
    losses = np.array([np.zeros(10), np.arange(10.0)])
    assert np.isnan(verdicts(losses, as_design(100, 1, 10, None))[1]["p_these_samples"])


def test_a_missed_goal_counts_as_endless():
    runs = [
        {"stop": "", "goal_met": int(np.isfinite(seconds)), "seconds_to_goal": seconds}
        for seconds in (1.0, 2.0, 9.0, np.nan, np.nan)
    ]
    assert _tally(runs)["median_seconds_to_goal"] == 9


def test_the_default_seeds_decide_a_clear_gap_that_one_seed_leaves_open():
    generator = np.random.default_rng(3)

    def decided(design):
        losses = generator.normal([[5.7], [9.7]], [[0.5], [3]], (200, 2, len(design.trials())))
        return np.mean([verdicts(own, design)[1]["verdict"].startswith("worse") for own in losses])

    assert decided(as_design(1000, 1, 5, None)) < 0.6
    assert decided(as_design(1000, None, 5, None)) > 0.99
    assert as_design(150, None, 150, None).seeds == 1


def test_groups_limit_the_degrees_of_freedom():
    design = as_design(80, 10, 4, None, Splitter(groups=np.arange(80) % 4))
    scores = np.tile([4.0, 5.0, 7.0, 6.0], 10)
    half = stats.t.ppf(0.975, 3) * scores.std(ddof=1) * np.sqrt(1 / 40 + 1 / 3)
    assert spread(scores, design, MEASURES["rmse"])["ci_high"] == pytest.approx(5.5 + half)


def test_in_time_order_seeds_are_no_new_samples():
    losses = np.random.default_rng(4).normal([[0], [1]], 1, (2, 12))
    in_time = Splitter(in_time=True)
    periods = losses.reshape(2, 3, 4).mean(axis=1)
    corrected = stats.ttest_rel(*periods).statistic * np.sqrt((1 / 4) / (1 / 4 + 20 / 50))
    found = verdicts(losses, as_design(100, 3, 4, None, in_time))[1]
    assert found["p_new_data"] == pytest.approx(2 * stats.t.sf(abs(corrected), 3))
    assert np.isnan(verdicts(losses, as_design(100, 12, None, None, in_time))[1]["p_new_data"])


def test_an_erratic_network_is_not_adequate_just_because_it_is_undecided():
    rows = [
        {"weights": weights, "mean": mean, "verdict": verdict}
        for weights, mean, verdict in (
            (21, 7.6, "undecided"),
            (31, 7.1, "worse here"),
            (41, 6.3, "undecided"),
            (99, 6.0, "best"),
        )
    ]
    assert smallest_adequate(rows, MEASURES["rmse"]) is rows[2]
    assert smallest_adequate([rows[0], *rows[2:]], MEASURES["rmse"]) is rows[0]


def test_only_a_run_that_spoils_the_mean_is_an_outlier():
    usual = np.linspace(5, 7, 9)
    assert [outliers(np.append(usual, last)) for last in (7.5, 60, np.nan)] == [0, 1, 0]
    assert outliers(np.array([96.0] * 9 + [33.0])) == 1
