"""Class labels, confusion, ROC and regression, against formulas, SciPy and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import linregress
from sklearn import metrics

import nnclone as nn
from nnclone.errors import NnWarning
from nnclone.toolbox.classes import confusion, ind2vec, roc, vec2ind
from nnclone.toolbox.regression import regression

NAN = np.nan


def classified(classes, samples=400):
    random = np.random.default_rng(classes)
    labels = random.permutation(np.arange(samples) % classes)
    t = np.eye(classes)[:, labels]
    return labels, t, t + random.normal(0, 0.6, t.shape)


@pytest.mark.parametrize("labels", [[1, 3, 2, 3], [[1.0, 3, 2, 3]], [[1], [3], [2], [3]]])
def test_labels_go_to_vectors_and_back(labels):
    assert ind2vec(labels).tolist() == [[1, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 1]]
    back, classes = vec2ind(ind2vec(labels, 5), nargout=2)
    assert (back.tolist(), back.dtype.kind, classes) == ([1, 3, 2, 3], "i", 5)


def test_vec2ind_takes_the_first_maximum_and_skips_nan():
    assert vec2ind([[5, NAN, -3], [5, -1, -2], [0, -2, NAN]]).tolist() == [1, 2, 2]
    assert vec2ind([0.1, 0.7, 0.2]).tolist() == [2]


def test_an_empty_set_has_no_labels():
    assert vec2ind(ind2vec([], 3)).shape == (0,)


def test_vec2ind_of_one_row_explains_itself():
    with pytest.warns(NnWarning, match="every label is 1"):
        assert vec2ind([[0.1, 0.9]]).tolist() == [1, 1]


@pytest.mark.parametrize("classes", [2, 3, 30])
def test_confusion_agrees_with_scikit_learn(classes):
    labels, t, y = classified(classes)
    guesses = y.argmax(axis=0)
    c, cm, ind, per = confusion(t, y)
    assert c == pytest.approx(np.mean(labels != guesses))
    assert_array_equal(cm, metrics.confusion_matrix(labels, guesses))
    for i, j in np.ndindex(classes, classes):
        assert_array_equal(ind[i, j], np.flatnonzero((labels == i) & (guesses == j)))
    tn, fp, fn, tp = metrics.multilabel_confusion_matrix(labels, guesses).reshape(-1, 4).T
    assert_allclose(per.T, [fn / (fn + tn), fp / (fp + tp), tp / (fp + tp), tn / (fn + tn)])


def test_one_row_is_two_classes_and_masked_samples_keep_their_positions():
    t, y = [NAN, 0, 0, 1, 1], [0.9, 0.49, 0.5, 0.5, 7]
    _, cm, ind = confusion(t, y, nargout=3)
    assert cm.tolist() == [[1, 1], [0, 2]]
    assert ind[1, 1].tolist() == [3, 4]
    assert confusion(t, y, nargout=1) == 0.25


def test_unknown_outputs_are_reported():
    with pytest.warns(NnWarning, match="NaN in 1 of the 3"):
        assert confusion([0, 1, 1], [0, NAN, 0], nargout=1) == 0.5


def test_rates_without_samples_are_nan():
    assert np.isnan(confusion([NAN, NAN], [0, 1], nargout=1))
    assert_array_equal(confusion([0, 1], [0, 0])[3][1], [0.5, NAN, NAN, 0.5])
    assert np.isnan(roc([0, 0], [0.2, 0.4], nargout=1)).all()


@pytest.mark.parametrize("classes", [2, 5])
def test_roc_agrees_with_scikit_learn_when_outputs_tie(classes):
    _, t, y = classified(classes)
    y = y.round(1)
    for members, scores, tpr, fpr, thresholds in zip(t, y, *roc(t, y), strict=True):
        expected = metrics.roc_curve(members, scores, drop_intermediate=False)
        assert_allclose([fpr, tpr], expected[:2])
        assert_allclose(thresholds[1:], expected[2][1:])
        assert thresholds[0] > scores.max()
        assert_array_equal(roc(members, scores), (tpr, fpr, thresholds))


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_regression_agrees_with_scipy(scale):
    _, t, y = classified(3)
    t[0, :7] = y[1, 9] = NAN

    def expected(t, y):
        known = ~np.isnan(t + y)
        line = linregress(t[known], y[known])
        return line.rvalue, line.slope, line.intercept * scale

    assert_allclose(np.transpose(regression(t * scale, y * scale)), list(map(expected, t, y)))
    assert_allclose(regression(t * scale, y * scale, "one"), expected(t, y))


def test_regression_of_one_row_gives_floats():
    line = regression([[1, 2, 3]], [5, 3, 1])
    assert line == pytest.approx((-1, -2, 7))
    assert {type(value) for value in line} == {float}


def test_regression_of_constant_or_unknown_rows():
    t, y = [[0.1] * 3, [1, 2, 3], [NAN] * 3], [[1, 2, 3], [0.1] * 3, [1, 2, 3]]
    assert_array_equal(regression(t, y), [[NAN] * 3, [NAN, 0, NAN], [NAN, 0.1, NAN]])


@pytest.mark.parametrize("function", [confusion, roc, regression])
def test_columns_of_samples_are_refused(function):
    row = np.array([0.0, 1, 1, 0])
    with pytest.raises(ValueError, match="transpose one"):
        function(row, row[:, None])
    with pytest.raises(ValueError, match="transpose both"):
        function(row[:, None], row[:, None])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ind2vec([0, 1, 2]), r"start at 1.*ind \+ 1"),
        (lambda: ind2vec([1, 2.5]), "whole numbers, got 2.5"),
        (lambda: ind2vec([1, NAN]), "whole numbers, got nan"),
        (lambda: ind2vec([1, 3], 2), "at least 3"),
        (lambda: ind2vec(np.ones((2, 2))), "one row"),
        (lambda: vec2ind([[1, NAN], [0, NAN]]), "all NaN in sample 1"),
        (lambda: confusion([1, 2, 3], [1, 2, 3]), "ind2vec"),
        (lambda: confusion([[1, 0], [0, 0]], np.eye(2)), "sample 1 .* none or several"),
        (lambda: confusion([0, 1], [0, 1], nargout=5), "nargout"),
        (lambda: regression([1, 2], [1, 2], "all"), "'one'"),
    ],
)
def test_mistakes_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_minmax_vec2ind_and_confusion_take_a_series():
    targets, scores = nn.con2seq([[1, 0, 0], [0, 1, 1]]), nn.con2seq([[9, 2, 7], [1, 8, 3]])
    assert nn.minmax(scores).tolist() == [[2, 9], [1, 8]]
    assert nn.vec2ind(scores).tolist() == [1, 2, 1]
    assert nn.confusion(targets, scores)[1].tolist() == [[1, 0], [1, 1]]
