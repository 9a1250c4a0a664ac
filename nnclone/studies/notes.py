"""The notes under a comparison's table, in words that a report can quote."""

import math
from collections.abc import Sequence

from nnclone.errors import counted
from nnclone.studies import statistics
from nnclone.studies.display import p_text, score_text
from nnclone.studies.formats import digits
from nnclone.studies.measures import FEW_SAMPLES, MEASURES, has_unequal_classes
from nnclone.studies.runs import FAILED, Row, Study, has_failed
from nnclone.studies.statistics import BEST, UNDECIDED, UNRANKED, UNTESTED, WORSE, WORSE_HERE

_MOST_NAMED = 6
_VERDICTS = {
    UNDECIDED: "'undecided' means not significantly different from the best. This does not prove "
    "that the settings are equivalent.",
    WORSE_HERE: "'worse here' means significantly worse on this data set only.",
    WORSE: "'worse' means significantly worse, even when the sampling of the data is considered.",
    UNRANKED: "'not ranked' means that some runs have no score. Only the others are shown.",
    UNTESTED: "A significance test needs more than one run. Use more seeds.",
}


def notes(
    study: Study, summary: Sequence[Row], runs: Sequence[Row], smallest: Row | None
) -> list[str]:
    """Say what the table shows, and what it does not."""
    texts = [_findings(study, summary, smallest)]
    if len(summary) > 1:
        texts.append(f"{_tests(study, summary)} {_meanings(summary)}".strip())
    texts += [_interval(study, summary), _outliers(summary)]
    texts += _class_notes(study) if study.samples.classes else _target_notes(study, summary)
    return [text for text in texts + _run_notes(study, summary, runs) if text]


def verdict_key(summary: Sequence[Row]) -> str:
    """Explain the verdicts of several tables at once."""
    return (
        "Each setting was compared with the best by two-sided paired t-tests at the 5% level, with "
        f"the Bonferroni correction for all pairs of settings. {_meanings(summary)}"
    )


def _meanings(summary: Sequence[Row]) -> str:
    given = {row["verdict"] for row in summary}
    return " ".join(meaning for verdict, meaning in _VERDICTS.items() if verdict in given)


def _p(p: float) -> str:
    return f"p {p_text(p)}" if p < 0.001 or p > 0.999 else f"p = {p_text(p)}"


def _listed(rows: Sequence[Row], p_name: str) -> str:
    if len(rows) > _MOST_NAMED:
        p_values = [row[p_name] for row in rows]
        if max(p_values) < statistics.LEVEL:
            return f"{len(rows)} settings (largest {_p(max(p_values))})"
        return f"{len(rows)} settings (smallest {_p(min(p_values))})"
    return "; ".join(f"{row['setting']} ({_p(row[p_name])})" for row in rows)


def _findings(study: Study, summary: Sequence[Row], smallest: Row | None) -> str:
    best = next((row for row in summary if row["verdict"] == BEST), None)
    if best is None or len(summary) == 1:
        return ""
    extreme = "lowest" if study.measure.sign > 0 else "highest"
    value = score_text(best, "mean") + ("%" if study.measure.is_percent else "")
    if not math.isnan(best["sd"]):
        interval = f"{score_text(best, 'ci_low')} to {score_text(best, 'ci_high')}"
        value += f" (SD {score_text(best, 'sd')}, 95% CI {interval})"
    score = f"{'test' if study.design.held_out else 'training'} {study.measure.words}"
    sentences = [f"The {extreme} mean {score} was {value}, for {best['setting']}."]
    main_p = "p_new_data" if study.design.varies_test_set else "p_these_samples"
    for verdict, opening, p_name in (
        (WORSE, "Significantly worse", main_p),
        (WORSE_HERE, "Significantly worse on this data set only", "p_these_samples"),
        (UNDECIDED, "Not significantly different", main_p),
    ):
        if rows := [row for row in summary if row["verdict"] == verdict]:
            sentences.append(f"{opening}: {_listed(rows, p_name)}.")
    if smallest and smallest["weights"] < max(row["weights"] for row in summary):
        if smallest is not best:
            sentences.append(
                f"The smallest network that was not significantly worse is {smallest['setting']} "
                f"({smallest['weights']} weights against {best['weights']}, mean "
                f"{score_text(smallest, 'mean')}, {_p(smallest[main_p])})."
            )
        elif any(row["weights"] < best["weights"] for row in summary):
            sentences.append("It is also the smallest network that was not significantly worse.")
        smaller = (row for row in summary if row["weights"] < smallest["weights"])
        if erratic := [row["setting"] for row in smaller if row["verdict"] == UNDECIDED]:
            sentences.append(
                f"This leaves out {'; '.join(erratic)}, whose mean was no better than that of a "
                "significantly worse setting."
            )
    return " ".join(sentences)


def _tests(study: Study, summary: Sequence[Row]) -> str:
    design = study.design
    verdicts = [row["verdict"] for row in summary]
    pairs = math.comb(len(verdicts) - verdicts.count(UNRANKED), 2)
    if not pairs or len(design.trials()) == 1:
        return ""
    over_seeds = f"a paired t-test over the seeds (df = {design.seeds - 1})"
    if not design.varies_test_set:
        text = f"Each setting was compared with the best by {over_seeds}."
    else:
        text = (
            "Each setting was compared with the best by the corrected resampled t-test (Nadeau and "
            f"Bengio, 2003; df = {statistics.degrees_of_freedom(design)}), which allows for the "
            "overlap of the splits and gives the column p."
        )
        if design.seeds > 1:
            text += f" Differences on this data set only were tested by {over_seeds}"
            text += ", which gives 'p here'." if WORSE_HERE in verdicts else "."
    text += " The tests are two-sided at the 5% level"
    if pairs > 1:
        text += f", and p-values are Bonferroni-adjusted for {pairs} pairwise comparisons"
    return f"{text}."


def _interval(study: Study, summary: Sequence[Row]) -> str:
    if study.design.varies_test_set:
        text = (
            "The confidence interval (CI) is for the expected score on new samples from the same "
            "population, with Nadeau and Bengio's approximate correction of the variance. "
            "The standard deviation (SD) is that of single runs."
        )
        if study.design.splitter.groups is None and not study.design.splitter.in_time:
            text += " The samples are assumed to be independent."
    else:
        text = (
            "All runs were scored on the same samples, so the confidence interval (CI) does not "
            "cover the variation between samples."
        )
    if len(summary) > 1:
        text += " The best mean is optimistically biased, because it was chosen by the same scores."
    return text


def _outliers(summary: Sequence[Row]) -> str:
    affected = [
        f"{row['setting']} ({row['outliers']} of {row['runs']} runs)"
        for row in summary
        if row["outliers"]
    ]
    if not affected:
        return ""
    named = "; ".join(affected) if len(affected) <= _MOST_NAMED else f"{len(affected)} settings"
    return (
        f"Outliers (modified z-score above 3.5) shift the mean of {named}, so the median is given "
        "too. They are included in the tests, and lower their power."
    )


def _class_notes(study: Study) -> list[str]:
    texts, t, classes = [], study.samples.t, study.samples.classes
    shares = t.mean(axis=1)
    if has_unequal_classes(study.samples):
        texts.append(
            f"The classes are imbalanced: always answering {classes[shares.argmax()]} would score "
            f"{shares.max():.1%} in accuracy, and {classes[shares.argmin()]} is {shares.min():.1%} "
            "of the samples. Balanced accuracy is the mean recall of the classes, and is "
            f"{1 / len(classes):.1%} by chance."
        )
    if study.measure is not MEASURES["accuracy"]:
        trials = study.design.trials()
        scored = (t[:, study.design.draw(*trial).scored] for trial in trials)
        if lacking := sum(not own.any(axis=1).all() for own in scored):
            texts.append(
                f"A class is missing from {lacking} of the {counted(len(trials), 'test set')}, so "
                f"{study.measure.words} gives it too little weight. Hold out more samples per run."
            )
    if (weights := study.class_weights) is not None:
        listed = ", ".join(f"{c} {w:g}" for c, w in zip(classes, weights.fixed, strict=False))
        rule = listed or "inversely proportional to the class frequencies"
        texts.append(f"Training errors were weighted by class ({rule}).")
    return texts


def _target_notes(study: Study, summary: Sequence[Row]) -> list[str]:
    texts, names = [], study.samples.columns.targets
    best = next((row for row in summary if row["verdict"] == BEST), None)
    if len(names) > 1:
        texts.append(
            "RMSE and MAE pool the targets in their own units, so the target with the largest "
            "range counts most. "
            "R2 is the mean over the targets."
        )
    if len(names) > 1 and best:
        each = (best[f"mean_{study.scored_set}_r2_{row + 1}"] for row in range(len(names)))
        lowest, name = min(zip(each, names, strict=True))
        if not math.isnan(lowest):
            texts[-1] += f" For {best['setting']}, its lowest was {digits(lowest)}, on {name}."
    if 0 < study.design.held_out < FEW_SAMPLES:
        texts.append(
            "With so few test samples per run, the mean RMSE is too low and R2 is unreliable. "
            "Report the square root of mean_test_mse, which is in summary.csv."
        )
    return texts


def _run_notes(study: Study, summary: Sequence[Row], runs: Sequence[Row]) -> list[str]:
    texts = []
    if "mean_neurons" in summary[0]:
        texts.append(
            "Settings that list neurons are designed and not trained. They use every sample that "
            "is not held out, and their time is that of the design."
        )
        if study.class_weights is not None:
            texts[-1] += " They use no class weights."
    if "goal_met" in summary[0]:
        texts.append(
            "The time to the goal is a median. A run that misses the goal counts as infinite time."
        )
    if any(row["untrained"] for row in summary):
        texts.append(
            "'untrained' runs never improved on their starting weights, and are scored with those. "
            "With gradient descent, try a lower lr."
        )
    if any(row["diverged"] for row in summary):
        texts.append("Runs that diverged are scored with the best weights that they had reached.")
    if failed := [run for run in runs if has_failed(run)]:
        first = failed[0]
        texts.append(
            f"{len(failed)} of {len(runs)} runs failed. The first was {first['setting']} under "
            f"seed {first['seed']}: {first['stop'].removeprefix(FAILED)}"
        )
    return texts
