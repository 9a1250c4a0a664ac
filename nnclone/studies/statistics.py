"""Means, intervals and verdicts for paired runs.

Splits of one data set share samples, so their scores are correlated, and the usual variance of
the mean, s^2 / n, shrinks to nothing as seeds are added. For claims about new data it is replaced
by s^2 (1/n + test samples / training samples): Nadeau and Bengio (2003), "Inference for the
generalization error".
"""

import math
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.studies.design import Design

LEVEL = 0.05
BEST, UNDECIDED, WORSE_HERE, WORSE = "best", "undecided", "worse here", "worse"
UNRANKED, UNTESTED = "not ranked", "too few runs"


def _standard_error(values: Array, overlap: float) -> float:
    return math.sqrt(values.var(ddof=1) * (1 / len(values) + overlap))


def spread(scores: Array, design: Design, is_accuracy: bool) -> dict[str, float]:
    """Describe the scores of the runs that have one."""
    from scipy import stats

    known = scores[~np.isnan(scores)]
    result = dict.fromkeys(("mean", "sd", "p05", "p95", "ci_low", "ci_high"), math.nan)
    if len(known):
        low, high = np.percentile(known, (5, 95))
        result.update(mean=known.mean(), p05=low, p95=high)
    if len(known) > 1:
        mean = result["mean"]
        half = stats.t.isf(LEVEL / 2, len(known) - 1) * _standard_error(known, design.overlap)
        low, high = max(mean - half, 0), mean + half
        if is_accuracy and design.held_out:
            # Even if all runs agree, so many samples can show no more than a binomial count.
            count = stats.binomtest(round(mean / 100 * design.tested), design.tested)
            least = count.proportion_ci(1 - LEVEL, "wilson")
            low, high = min(low, 100 * least.low), max(high, 100 * least.high)
        result.update(
            sd=known.std(ddof=1), ci_low=low, ci_high=min(high, 100) if is_accuracy else high
        )
    return {name: float(value) for name, value in result.items()}


def paired_p(differences: Array, overlap: float) -> float:
    """Return the two-sided p-value of a mean difference of 0."""
    from scipy import stats

    if len(differences) < 2:
        return math.nan
    if not differences.any():
        return 1.0
    if np.allclose(differences, differences[0], rtol=1e-9, atol=0):
        # Accuracies move in steps, so a few may agree by chance: only their signs are evidence.
        return 2 * 0.5 ** len(differences)
    t = abs(differences.mean()) / _standard_error(differences, overlap)
    return float(2 * stats.t.sf(t, len(differences) - 1))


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
            p_here = float(np.minimum(pairs * paired_p(by_seed, 0), 1))
            if design.held_out:
                p_new = float(np.minimum(pairs * paired_p(differences, design.overlap), 1))
            verdict = WORSE if p_new < LEVEL else WORSE_HERE if p_here < LEVEL else UNDECIDED
            verdict = verdict if len(own) > 1 else UNTESTED
        results.append({"verdict": verdict, "p_new_data": p_new, "p_these_samples": p_here})
    return results
