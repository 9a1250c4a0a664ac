"""Class labels, and how well a network's outputs match them."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, Indices, as_array, as_count, as_pair, shape_text
from nnclone.errors import check_nargout, notice, outputs
from nnclone.sequences import as_joined


def ind2vec(ind: Data, n: int | None = None) -> Array:
    """Turn class labels, which count from 1, into targets with a single 1 in each column.

    Parameters
    ----------
    ind : array_like, shape (Q,), (1, Q) or (Q, 1)
        The class of each sample.
    n : int, optional
        The number of classes. By default, the highest label.

    Returns
    -------
    ndarray, shape (n, Q)
        Dense, so MATLAB's ``full`` is not needed.

    Examples
    --------
    >>> ind2vec([1, 3, 2, 3])
    array([[1., 0., 0., 0.],
           [0., 0., 1., 0.],
           [0., 1., 0., 1.]])
    """
    labels = _as_labels(ind)
    highest = int(labels.max(initial=1))
    classes = highest if n is None else as_count(n, "n, the number of classes,", highest)
    vectors = np.zeros((classes, len(labels)))
    vectors[labels - 1, np.arange(len(labels))] = 1
    return vectors


def _as_labels(ind: Data) -> Indices:
    array = as_array(ind, "ind")
    if array.squeeze().ndim > 1:
        raise ValueError(f"ind must be one row of class labels, got {shape_text(array.shape)}.")
    labels = array.ravel()
    broken = ~np.isfinite(labels) | (labels != np.round(labels))
    if broken.any():
        raise ValueError(
            f"ind must hold whole numbers, got {labels[broken][0]:g} at sample "
            f"{broken.argmax()} (from 0). Round the labels, and remove samples that have none."
        )
    if (labels < 1).any():
        raise ValueError(
            f"Class labels start at 1, as in MATLAB, but ind holds {labels.min():g}. For labels "
            "0, 1, 2, ... write ind2vec(ind + 1), and vec2ind(y) - 1 to get them back."
        )
    return labels.astype(np.intp)


def vec2ind(vec: Data, *, nargout: int = 1) -> Any:
    """Return the class of each column: the row of its first maximum, counted from 1.

    Parameters
    ----------
    vec : array_like, shape (S, Q)
        Targets or outputs. A 1-D array is one sample. NaN is skipped, and a column that
        holds nothing else is refused.
    nargout : {1, 2}
        With 2, also return the number of classes S.

    Returns
    -------
    ndarray of int, shape (Q,)

    Examples
    --------
    >>> vec2ind([[0.9, 0.2, 0.5], [0.1, 0.8, 0.5]]).tolist()
    [1, 2, 1]
    """
    array = as_array(as_joined(vec, "vec"), "vec")
    if array.ndim > 2 or not len(np.atleast_1d(array)):
        raise ValueError(f"vec must be a matrix with a row per class, got shape {array.shape}.")
    matrix = array if array.ndim == 2 else array.reshape(-1, 1)
    unknown = np.isnan(matrix).all(axis=0)
    if unknown.any():
        raise ValueError(
            f"vec is all NaN in sample {unknown.argmax()} (from 0), so that sample has no class. "
            "Keep the known samples with vec[:, ~np.isnan(vec).all(axis=0)]."
        )
    if len(matrix) == 1:
        notice(
            "vec2ind got one row, so every label is 1. If the row stands for two classes, write y "
            ">= 0.5. If it holds class numbers, round y."
        )
    return outputs("vec2ind", (np.nanargmax(matrix, axis=0) + 1, len(matrix)), nargout)


def confusion(t: Data, y: Data, *, nargout: int = 4) -> Any:
    """Count how often each target class is taken for each output class.

    Samples that hold NaN are left out, so ``t * tr.testMask[0]`` selects the test set.

    Parameters
    ----------
    t, y : array_like, shape (S, Q)
        Targets and outputs. The largest value of a column marks its class. One row means
        two classes: first the values below 0.5, then the rest.
    nargout : {1, 2, 3, 4}
        How many of the values below to return.

    Returns
    -------
    c : float
        The fraction of samples that are classified wrongly.
    cm : ndarray of int, shape (S, S)
        ``cm[i, j]`` counts the samples whose target is row i and whose output is row j.
    ind : ndarray of arrays, shape (S, S)
        ``ind[i, j]`` holds the positions of those samples, from 0.
    per : ndarray, shape (S, 4)
        For each class FN/(FN+TN), FP/(FP+TP), TP/(FP+TP) and TN/(FN+TN); NaN for 0/0.

    Examples
    --------
    >>> c, cm = confusion(ind2vec([1, 1, 2, 2]), ind2vec([1, 2, 2, 2]), nargout=2)
    >>> c, cm.tolist()
    (0.25, [[1, 1], [0, 2]])
    """
    check_nargout("confusion", nargout, 4)
    actual, scores, positions = _known_samples(t, y)
    classes = max(len(scores), 2)
    cells = actual * classes + _winners(scores)
    cm = np.bincount(cells, minlength=classes**2).reshape(classes, classes)
    c = float(share(cm.sum() - cm.trace(), cm.sum()))
    if nargout <= 2:
        return outputs("confusion", (c, cm), nargout)
    groups = np.split(positions[np.argsort(cells, kind="stable")], cm.cumsum()[:-1])
    ind = np.fromiter(groups, dtype=object, count=cm.size).reshape(cm.shape)
    return outputs("confusion", (c, cm, ind, _rates(cm)), nargout)


def _rates(cm: Indices) -> Array:
    positives, true_positives = cm.sum(axis=0), cm.diagonal()
    negatives, false_negatives = cm.sum() - positives, cm.sum(axis=1) - true_positives
    return np.column_stack(
        [
            share(false_negatives, negatives),
            share(positives - true_positives, positives),
            share(true_positives, positives),
            share(negatives - false_negatives, negatives),
        ]
    )


def roc(t: Data, y: Data, *, nargout: int = 3) -> Any:
    """Compute the receiver operating characteristic of each class.

    Parameters
    ----------
    t, y : array_like, shape (S, Q)
        Targets and outputs, as for `confusion`. Samples that hold NaN are left out.
    nargout : {1, 2, 3}
        How many of the values below to return.

    Returns
    -------
    tpr, fpr : list of S 1-D arrays, or one array if t has one row
        The fraction of the class's samples, and of the other samples, whose output is at
        least the threshold. Both rise from 0 to 1, or are NaN if there are no such samples.
    thresholds : list of S 1-D arrays, or one array if t has one row
        A value above all outputs, then each distinct output from the highest down.

    Examples
    --------
    >>> tpr, fpr, thresholds = roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> tpr.tolist(), fpr.tolist()
    ([0.0, 0.5, 0.5, 1.0, 1.0], [0.0, 0.0, 0.5, 0.5, 1.0])
    """
    check_nargout("roc", nargout, 3)
    actual, scores, _ = _known_samples(t, y)
    if len(scores) == 1:
        return outputs("roc", _curve(actual == 1, scores[0]), nargout)
    curves = [_curve(actual == row, score) for row, score in enumerate(scores)]
    return outputs("roc", tuple(map(list, zip(*curves, strict=True))), nargout)


def _curve(members: Data, scores: Array) -> tuple[Array, Array, Array]:
    levels, level_of = np.unique(scores, return_inverse=True)
    # The extra level holds no sample, which starts the curve at (0, 0).
    top = max(1.0, np.nextafter(levels.max(initial=0), np.inf))
    thresholds = np.append(levels, top)[::-1]
    hits, false_alarms = (
        np.bincount(level_of[group], minlength=len(thresholds))[::-1].cumsum()
        for group in (members, ~members)
    )
    return share(hits, hits[-1]), share(false_alarms, false_alarms[-1]), thresholds


def share(part: Data, whole: Data) -> Array:
    """Divide counts, giving NaN for 0/0."""
    return np.asarray(part / np.where(whole == 0, np.nan, whole))


def _winners(matrix: Array) -> Indices:
    """Return the class of each column, from 0."""
    return np.asarray(matrix[0] >= 0.5 if len(matrix) == 1 else matrix.argmax(axis=0), np.intp)


def _known_samples(t: Data, y: Data) -> tuple[Indices, Array, Indices]:
    """Return the target class, the outputs and the position of each sample without NaN."""
    targets, scores = as_pair(as_joined(t, "t"), as_joined(y, "y"))
    has_target, has_output = ~np.isnan(targets).any(axis=0), ~np.isnan(scores).any(axis=0)
    positions = np.flatnonzero(has_target & has_output)
    targets = targets[:, positions]
    _check_targets(targets, positions, scores.shape)
    if lost := np.count_nonzero(has_target & ~has_output):
        notice(f"y is NaN in {lost} of the {has_target.sum()} samples. These samples are left out.")
    return _winners(targets), scores[:, positions], positions


def _check_targets(targets: Array, positions: Indices, shape: tuple[int, ...]) -> None:
    if len(targets) == 1:
        outside = targets[(targets < 0) | (targets > 1)]
        if outside.size:
            raise ValueError(
                f"t has one row, which means the two classes 0 and 1, but it holds {outside[0]:g}. "
                "For class labels from 1, pass ind2vec(t, n) and ind2vec(y, n) with n classes."
            )
        return
    tied = np.count_nonzero(targets == targets.max(axis=0), axis=0) > 1
    if tied.any():
        advice = "Write NaN for a sample that has no class"
        if shape[0] > shape[1]:
            advice = "Samples are columns: transpose both, with t.T and y.T"
        raise ValueError(
            f"t ({shape_text(shape)}) must mark one class in each column, but sample "
            f"{positions[tied.argmax()]} (from 0) marks none or several. {advice}."
        )
