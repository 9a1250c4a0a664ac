"""What the runs say about the thesis and the tutorial, in plain sentences."""

from collections.abc import Sequence

import numpy as np

from nnclone.studies import statistics
from nnclone.studies.runs import Row
from nnclone.studies.thesis_tables import FINAL_EPOCHS, TABLES, WIDEST, is_usual
from nnclone.studies.tutorial import Tutorial

_HIGH_ACCURACY = 90  # percent


def conclusions(
    tables: dict[str, list[Row]], division: list[Row], tutorials: Sequence[Tutorial]
) -> list[str]:
    """Return a short paragraph for each finding."""
    rows = [row for table in tables.values() for row in table]
    if rows[0]["runs"] == 1:
        return ["One run of each setting supports no conclusion. Use more seeds."]
    return [
        _agreement(rows),
        *(_ranking(name, table) for name, table in tables.items()),
        _widest_network(division),
        _final_run(division),
        _tutorial(*tutorials),
    ]


def _listed(words: Sequence[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def _name(row: Row) -> str:
    return f"{row['setting']} neurons" if row["table"] == "hidden" else str(row["setting"])


def _with_means(rows: Sequence[Row]) -> str:
    return _listed([f"{_name(row)} ({row['mean']:.1f}%)" for row in rows])


def _range(row: Row) -> str:
    return f"{row['p05']:.0f}% to {row['p95']:.0f}%"


def _agreement(rows: list[Row]) -> str:
    unusual = [row for row in rows if not is_usual(row)]
    sentences = [
        f"Of the thesis's {len(rows)} figures, {len(rows) - len(unusual)} lie within the range of "
        "our runs, from the 5th to the 95th percentile."
    ]
    for row in unusual:
        side = "above" if row["thesis"] > row["p95"] else "below"
        sentences.append(f"Its {row['thesis']}% for {_name(row)} lies {side} our {_range(row)}.")
    return " ".join(sentences)


def _ranking(name: str, rows: list[Row]) -> str:
    def judged(*verdicts: str) -> list[Row]:
        return [row for row in rows if row["verdict"] in verdicts]

    table = TABLES[name]
    best, close = judged(statistics.BEST), judged(statistics.UNDECIDED)
    worse = judged(statistics.WORSE_HERE, statistics.WORSE)
    if not best:
        return f"{table.title}: every setting had failed runs, so none is ranked."
    sentences = [f"{table.title}: the best mean is that of {_with_means(best)}."]
    if close:
        sentences.append(f"It is not significantly different from {_with_means(close)}.")
    if worse:
        sentences.append(f"On these samples it is significantly better than {_with_means(worse)}.")
    [chosen] = [row for row in rows if row["setting"] == table.choice]
    if chosen in worse:
        finding = "is not the best"
    elif chosen not in best + close:
        finding = "had failed runs and is not ranked"
    elif close:
        finding = "is reasonable, but the runs do not show that it is the best"
    else:
        finding = "is the best"
    return " ".join([*sentences, f"So the thesis's choice, {_name(chosen)}, {finding}."])


def _widest_network(division: list[Row]) -> str:
    return " ".join(
        f"With newff's division {row['division']}, {WIDEST} neurons reach {row['mean']:.1f}% on "
        f"average, and the thesis's {row['thesis']}% lies "
        f"{'within' if is_usual(row) else 'outside'} our range of {_range(row)}."
        for row in division
        if row["setting"] == WIDEST
    )


def _final_run(division: list[Row]) -> str:
    on, off = (row for row in division if row["setting"] == TABLES["hidden"].choice)
    sentences = [f"The thesis's final run met its goal at epoch {FINAL_EPOCHS}."]
    sentences += [
        f"With the division {row['division']}, {row['goal_met']} of our {row['runs']} runs meet "
        f"the goal, and a run takes {row['mean_epochs']:.0f} epochs on average."
        for row in (on, off)
    ]
    if off["goal_met"] > on["goal_met"]:
        sentences.append("So its author may have switched the division off.")
    return " ".join(sentences)


def _tutorial(own: Tutorial, slower: Tutorial) -> str:
    sentences = ["The tutorial says that its loss falls and its accuracy ends high."]
    for tutorial in (own, slower):
        high = np.count_nonzero(tutorial.test_accuracy >= _HIGH_ACCURACY)
        sentences.append(
            f"At {'its own rate of' if tutorial is own else 'a rate of'} {tutorial.rate}, the test "
            f"accuracy ends at {tutorial.test_accuracy.mean():.1f}% on average, and {high} of "
            f"{len(tutorial.test_accuracy)} runs reach {_HIGH_ACCURACY}%."
        )
    if own.test_accuracy.mean() < _HIGH_ACCURACY <= slower.test_accuracy.mean():
        sentences.append("So its network works, but its own rate is too high.")
    return " ".join(sentences)
