"""Means, intervals and verdicts for paired runs.

Splits of one data set share samples, so their scores are correlated, and the usual variance of
the mean, s^2 / n, shrinks to nothing as seeds are added. For claims about new data it is replaced
by s^2 (1/n + test samples / training samples): Nadeau and Bengio (2003), "Inference for the
generalization error". Where groups are held out, they take the place of samples, and there are
never more degrees of freedom than groups less one. In time order all seeds share their splits, so
they are averaged first, and n counts the test periods.
"""

import math
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.studies.design import Design
from nnclone.studies.measures import Measure

LEVEL = 0.05
_OUTLIER = 3.5 / 0.6745  # median absolute deviations: the limit of Iglewicz and Hoaglin (1993)
_SPOILT = 0.02  # the share of the median by which outliers must have moved the mean
BEST, UNDECIDED, WORSE_HERE, WORSE = "best", "undecided", "worse here", "worse"
UNRANKED, UNTESTED = "not ranked", "too few runs"


def _standard_error(values: Array, overlap: float) -> float:
    return math.sqrt(values.var(ddof=1) * (1 / len(values) + overlap))


def _by_split(scores: Array, design: Design) -> Array:
    """Return one known score for each different split of the samples."""
    if design.splitter.in_time and design.varies_test_set:
        periods = [own[~np.isnan(own)] for own in scores.reshape(-1, design.folds).T]
        return np.array([own.mean() for own in periods if len(own)])
    return scores[~np.isnan(scores)]


def degrees_of_freedom(design: Design, values: int | None = None) -> int:
    """Return those of the corrected test, for so many `values`, or for all that the design has."""
    if values is None:
        values = design.folds * (1 if design.splitter.in_time else design.seeds)
    is_grouped = design.splitter.groups is not None and design.varies_test_set
    return (min(values, design.units) if is_grouped else values) - 1


def spread(
    scores: Array, design: Design, measure: Measure, efficiency: float = 1.0
) -> dict[str, float]:
    """Describe the scores of the runs that have one.

    `efficiency` is what a tested sample is worth to this measure, compared with plain accuracy.
    """
    known = scores[~np.isnan(scores)]
    result = dict.fromkeys(("mean", "median", "sd", "p05", "p95", "ci_low", "ci_high"), math.nan)
    if len(known):
        low, median, high = np.percentile(known, (5, 50, 95))
        result.update(mean=known.mean(), median=median, p05=low, p95=high)
    if len(known) > 1:
        result.update(sd=known.std(ddof=1))
    if len(values := _by_split(scores, design)) > 1:
        low, high = _interval(values, design)
        if measure.is_share and design.held_out:
            # Even if all runs agree, so many samples can show no more than a binomial count.
            least = _wilson(result["mean"] / 100, max(round(efficiency * design.tested), 1))
            low, high = min(low, 100 * least[0]), max(high, 100 * least[1])
        result.update(ci_low=max(low, measure.low), ci_high=min(high, measure.high))
    return {name: float(value) for name, value in result.items()}


def _interval(values: Array, design: Design) -> tuple[float, float]:
    from scipy import stats

    quantile = stats.t.isf(LEVEL / 2, degrees_of_freedom(design, len(values)))
    half = quantile * _standard_error(values, design.overlap)
    return values.mean() - half, values.mean() + half


def _wilson(share: float, count: int) -> tuple[float, float]:
    from scipy import stats

    low, high = stats.binomtest(round(share * count), count).proportion_ci(1 - LEVEL, "wilson")
    return low, high


def outliers(scores: Array) -> int:
    """Count the runs that lie far from the others, if they spoil the mean."""
    known = scores[~np.isnan(scores)]
    if len(known) < 3:
        return 0
    median = np.median(known)
    if abs(known.mean() - median) <= _SPOILT * abs(median):
        return 0
    distances = np.abs(known - median)
    # Where most runs tie, as accuracies do, the median distance is 0 and the mean one stands in.
    usual_distance = np.median(distances) or distances.mean()
    return int(np.count_nonzero(distances > _OUTLIER * usual_distance))


def paired_p(differences: Array, overlap: float, degrees: int) -> float:
    """Return the two-sided p-value of a mean difference of 0."""
    from scipy import stats

    if degrees < 1:
        return math.nan
    if not differences.any():
        return 1.0
    if np.allclose(differences, differences[0], rtol=1e-9, atol=0):
        # Accuracies move in steps, so a few may agree by chance: only their signs are evidence.
        return 0.5**degrees
    t = abs(differences.mean()) / _standard_error(differences, overlap)
    return float(2 * stats.t.sf(t, degrees))


def _verdict(p_new_data: float, p_these_samples: float) -> str:
    if p_new_data < LEVEL:
        return WORSE
    return WORSE_HERE if p_these_samples < LEVEL else UNDECIDED


def verdicts(losses: Array, design: Design) -> list[dict[str, Any]]:
    """Test each setting against the best. `losses` is (settings, runs), with NaN for a failure."""
    is_ranked = np.isfinite(losses.sum(axis=1))  # the failed runs may be the hard ones
    best = int(np.argmin(np.where(is_ranked, losses.mean(axis=1), np.inf)))
    # Any setting could have come out best, so Bonferroni's factor counts all pairs.
    pairs = math.comb(int(is_ranked.sum()), 2)
    results = []
    for index, own in enumerate(losses):
        p_new = p_here = math.nan
        verdict = BEST if is_ranked[index] else UNRANKED
        if is_ranked[index] and index != best:
            differences = own - losses[best]
            # Given the data, seeds are independent of each other, but their folds are not.
            by_seed = differences.reshape(design.seeds, design.folds).mean(axis=1)
            p_here = float(np.minimum(pairs * paired_p(by_seed, 0, design.seeds - 1), 1))
            if design.varies_test_set:
                by_split = _by_split(differences, design)
                p_new = paired_p(by_split, design.overlap, degrees_of_freedom(design))
                p_new = float(np.minimum(pairs * p_new, 1))
            verdict = _verdict(p_new, p_here) if len(own) > 1 else UNTESTED
        results.append({"verdict": verdict, "p_new_data": p_new, "p_these_samples": p_here})
    return results
