"""The measures of reports, against scikit-learn and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal
from scipy.stats import pearsonr

from nnclone.errors import NnWarning
from nnclone.toolbox.scores import class_scores, regression_scores

metrics = pytest.importorskip("sklearn.metrics")
nan = np.nan


def test_regression_scores_match_scikit_learn_row_by_row():
    random = np.random.default_rng(0)
    t = random.normal(size=(3, 50)) * [[1], [1e-6], [1e6]]
    y = t * random.normal(0.8, 0.5, t.shape)
    scores, each = regression_scores(t, y), {"multioutput": "raw_values"}
    assert_allclose(scores["rmse"], metrics.root_mean_squared_error(t.T, y.T, **each))
    assert_allclose(scores["mae"], metrics.mean_absolute_error(t.T, y.T, **each))
    assert_allclose(scores["mape"], 100 * metrics.mean_absolute_percentage_error(t.T, y.T, **each))
    assert_allclose(scores["r2"], metrics.r2_score(t.T, y.T, **each))
    assert_allclose(scores["r"], pearsonr(t, y, axis=1).statistic)


def test_what_is_not_defined_is_nan():
    scores = regression_scores([[0, 1, 2], [0.1, 0.1, 0.1], [nan] * 3], [[1, 1, 3]] * 3)
    undefined = {name: np.flatnonzero(np.isnan(row)).tolist() for name, row in scores.items()}
    assert undefined == {"rmse": [2], "mae": [2], "mape": [0, 2], "r": [1, 2], "r2": [1, 2]}
    assert np.isnan(class_scores([1, 1], [0.2, 0.9])["auc"])
    assert np.isnan(list(class_scores([nan, nan], [0.2, 0.9]).values())).all()


@pytest.mark.parametrize("scores", [regression_scores, class_scores])
def test_unknown_values_are_left_out(scores):
    clean = scores([1, 0, 1], [0.9, 0.6, 0.4])
    assert_equal(scores([1, nan, 0, 1], [0.9, 0.1, 0.6, 0.4]), clean)
    with pytest.warns(NnWarning, match="left out"):
        assert_equal(scores([1, 1, 0, 1], [0.9, nan, 0.6, 0.4]), clean)


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize(("rows", "present"), [(1, 2), (2, 2), (4, 4), (4, 3)])
def test_class_scores_match_scikit_learn(rows, present):
    random = np.random.default_rng(rows)
    labels = np.minimum(random.geometric(0.6, 200) - 1, present - 1)
    t = labels[None] if rows == 1 else np.eye(rows)[:, labels]
    y = (0.3 * t + 0.7 * random.random(t.shape)).round(1)  # with ties
    predicted = y[0] >= 0.5 if rows == 1 else y.argmax(axis=0)
    areas = [metrics.roc_auc_score(a, b) for a, b in zip(t, y, strict=True) if a.any()]
    assert class_scores(t, y) == pytest.approx(
        {
            "accuracy": 100 * metrics.accuracy_score(labels, predicted),
            "balanced_accuracy": 100 * metrics.balanced_accuracy_score(labels, predicted),
            "f1": metrics.f1_score(labels, predicted, average="macro"),
            "auc": np.mean(areas),
        }
    )
