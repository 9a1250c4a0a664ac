"""The table of a network's measures on its training, validation and test sets."""

from collections.abc import Iterator

import numpy as np

from nnclone.arrays import Array, Data
from nnclone.network.network import Network
from nnclone.studies.formats import NumberCell, Sheet, digits, fixed
from nnclone.toolbox.classes import confusion, share
from nnclone.toolbox.predictions import Predictions, Sets, predict_sets
from nnclone.toolbox.regression import known_pairs
from nnclone.toolbox.scores import (
    CLASS_MEASURES,
    REGRESSION_MEASURES,
    class_areas,
    class_scores,
    regression_scores,
)

_DECIMALS = {"r": 4, "r2": 4, "accuracy": 2, "balanced_accuracy": 2, "f1": 3, "auc": 3}


def score_table(
    net: Network,
    x: Data,
    t: Data = None,
    sets: Sets = None,
    *,
    task: str | None = None,
    by_class: bool = False,
    Xi: Data = None,
    Ai: Data = None,
) -> Sheet:
    """Return a table of a network's measures on the training, validation and test sets.

    Numeric targets get RMSE, MAE, MAPE, R and R2, each target by itself. Classes get accuracy,
    balanced accuracy, F1 and AUC. Targets of NaN are left out.

    Parameters
    ----------
    net : Network
    x, t : array_like, shapes (R, Q) and (S, Q), or cells
        Inputs and targets. For sets that you keep apart, pass only a dict in place of `x`:
        ``{'Training': (x, t), 'Test': (x_test, t_test)}``.
    sets : TrainingRecord or dict, optional
        The record `tr` from training on these samples, or each set's name with the positions of
        its samples, from 0. By default, all samples are one set.
    task : {'classify', 'regress'}, optional
        By default, as the network remembers it. Otherwise targets of 0 and 1 mean classes.
    by_class : bool
        Give the precision, recall, F1 and AUC of each class.
    Xi, Ai : cells
        The first states of a network with delays, from `preparets`.

    Returns
    -------
    Sheet
        Print it, or call ``save(filename, title)`` for Word, Excel, LaTeX, Markdown or CSV.
        Its ``values`` are a dict of numbers for each row.

    Examples
    --------
    >>> x, t = bodyfat_dataset()
    >>> [net, tr] = train(feedforwardnet(5), x, t)
    >>> table = score_table(net, x, t, tr)
    >>> [(row['Set'], row['Samples']) for row in table.values]
    [('Training', 176), ('Validation', 38), ('Test', 38), ('All', 252)]
    >>> table.save('errors.docx', title='Table 4.1. Errors of the network')
    """
    found = predict_sets(net, x, t, sets, task, Xi, Ai)
    if found.classes:
        return _class_table(found, by_class)
    if by_class:
        raise ValueError("by_class needs classes, but the targets are numbers.")
    return _regression_table(found)


def _cell(measure: str, value: float) -> str:
    return fixed(value, _DECIMALS[measure]) if measure in _DECIMALS else digits(value, 4)


def _count(samples: int) -> str:
    return NumberCell(str(samples), int(samples))


def _regression_table(found: Predictions) -> Sheet:
    sets = [(name, t, y, regression_scores(t, y)) for name, t, y in found.by_set(with_all=True)]
    rows = []
    for index, target in enumerate(found.targets):
        for name, t, y, scores in sets:
            row = {"Target": target} if len(found.targets) > 1 else {}
            row |= {"Set": name, "Samples": _count(len(known_pairs(t[index], y[index])[0]))}
            for measure, heading in REGRESSION_MEASURES.items():
                row[heading] = _cell(measure, scores[measure][index])
            rows.append(row)
    notes = [
        "RMSE and MAE are in the target's units. R is Pearson's correlation of targets and "
        "outputs, and R2 is 1 - SSE/SST."
    ]
    if any((t == 0).any() for _, t, _, _ in sets):
        notes.append("MAPE is not defined for a set in which a target is 0.")
    return Sheet("Prediction errors of the network", rows, notes)


def _class_table(found: Predictions, by_class: bool) -> Sheet:
    rows: list[dict[str, str]] = []
    lacking = []
    for name, t, y in found.by_set(with_all=True):
        counts = confusion(t, y, nargout=2)[1]
        sizes = zip(found.classes, counts.sum(axis=1), strict=True)
        if absent := [label for label, size in sizes if not size]:
            lacking.append(f"The set {name} has no sample of class {' or '.join(absent)}.")
        if by_class:
            rows += ({"Set": name} | row for row in _class_rows(found.classes, counts, t, y))
        else:
            scores = class_scores(t, y)
            cells = {heading: _cell(key, scores[key]) for key, heading in CLASS_MEASURES.items()}
            rows.append({"Set": name, "Samples": _count(counts.sum()), **cells})
    notes = ["AUC is the area under the ROC curve of one class against all others."]
    if not by_class:
        notes[0] += (
            " Balanced accuracy is the mean recall of the classes. F1 and AUC are also means over "
            "the classes, with equal weights."
        )
    if np.isin(found.y, (0, 1)).all():
        notes.append("The outputs are only 0 and 1, so each ROC curve rests on a single point.")
    return Sheet("Classification results of the network", rows, notes + lacking)


def _class_rows(classes: list[str], counts: Array, t: Array, y: Array) -> Iterator[dict[str, str]]:
    right, actual, predicted = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    areas = np.broadcast_to(class_areas(t, y), len(classes))  # one row's area serves both classes
    for index, label in enumerate(classes):
        yield {
            "Class": label,
            "Samples": _count(actual[index]),
            "Precision (%)": fixed(100 * float(share(right, predicted)[index]), 2),
            "Recall (%)": fixed(100 * float(share(right, actual)[index]), 2),
            "F1": _cell("f1", share(2 * right, actual + predicted)[index]),
            "AUC": _cell("auc", areas[index]),
        }
