"""The cells of the summary, as people read them."""

import math
from collections.abc import Sequence

from nnclone.studies.formats import NumberCell, digits
from nnclone.studies.measures import MEASURES, Measure, has_unequal_classes
from nnclone.studies.runs import Row, Study
from nnclone.studies.statistics import WORSE_HERE


def score_label(study: Study) -> str:
    return f"{study.scored_set} {study.measure.heading}"


def measure_of(row: Row) -> Measure:
    return MEASURES[row["score"].partition("_")[2]]


def is_accuracy(row: Row) -> bool:
    return measure_of(row).is_share


def _number(value: float, measure: Measure) -> str:
    if measure.high == math.inf or not abs(value) < 1e3:
        return digits(value)
    return NumberCell(f"{value:.{1 if measure.is_share else 3}f}", value)


def score_text(row: Row, name: str) -> str:
    return _number(row[name], measure_of(row))


def p_text(p: float) -> str:
    if math.isnan(p):
        return "-"
    if p > 0.999:
        return "> 0.999"
    return "< 0.001" if p < 0.001 else NumberCell(f"{p:.3f}", p)


def _range_text(row: Row, low: str, high: str) -> str:
    return "-" if math.isnan(row[low]) else f"{score_text(row, low)} to {score_text(row, high)}"


def cost_cells(row: Row, summary: Sequence[Row]) -> dict[str, str]:
    """Return the cells on time and on runs that went wrong. A column of zeros is left out."""
    cells = {
        name: digits(row[f"mean_{name}"], 2)
        for name in ("epochs", "neurons", "seconds")
        if f"mean_{name}" in row
    }
    if "goal_met" in row:
        cells["goal met"] = (
            "-" if math.isnan(row["goal_met"]) else f"{row['goal_met']}/{row['runs']}"
        )
    for name in ("untrained", "diverged", "failed"):
        if any(other[name] for other in summary):
            cells[name] = f"{row[name]}/{row['runs']}"
    return cells


def _side_measures(study: Study) -> list[Measure]:
    """Return what the table shows beside the measure that ranks."""
    names = ["rmse", "r2"]
    if study.samples.classes:
        names = ["accuracy"] + ["balanced_accuracy"] * has_unequal_classes(study.samples)
    return [MEASURES[name] for name in names if name != study.measure.name]


def rows(study: Study, summary: Sequence[Row]) -> list[dict[str, str]]:
    lines = []
    for row in summary:
        cells = {"setting": row["setting"], score_label(study): score_text(row, "mean")}
        if any(other["outliers"] for other in summary):
            cells["median"] = score_text(row, "median")
        cells["sd"] = score_text(row, "sd")
        cells["95% interval"] = _range_text(row, "ci_low", "ci_high")
        for measure in _side_measures(study):
            if (name := f"mean_{study.scored_set}_{measure.name}") in row:
                cells[measure.heading] = _number(row[name], measure)
        cells |= cost_cells(row, summary)
        if "goal_met" in row:
            cells["s to goal"] = digits(row["median_seconds_to_goal"], 2)
        if len(summary) > 1:
            p = row["p_new_data" if study.design.varies_test_set else "p_these_samples"]
            cells["p"] = p_text(p)
            if study.design.varies_test_set and any(r["verdict"] == WORSE_HERE for r in summary):
                cells["p here"] = p_text(row["p_these_samples"])
            cells["verdict"] = row["verdict"]
        lines.append(cells)
    return lines
