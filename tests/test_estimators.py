"""The scikit-learn estimators."""

import importlib
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from nnclone import fitnet, getwb, rand, rng, train, trainrp
from nnclone.estimators import NetClassifier, NetRegressor
from nnclone.optimize.trainers import BUILT_IN_TRAINERS

pytestmark = pytest.mark.filterwarnings(
    "error::nnclone.NnWarning",
    "ignore:train returns the starting weights",  # true of noise, and of a single epoch
)
each_estimator = pytest.mark.parametrize("estimator", [NetRegressor, NetClassifier])

X = np.random.default_rng(0).uniform(-1, 1, (120, 2))
Y = np.sin(3 * X[:, 0]) + X[:, 1] ** 2
FLOWERS, SPECIES = load_iris(return_X_y=True)


@parametrize_with_checks(
    [
        NetRegressor(),
        NetRegressor(trainer="trainbr", epochs=30),
        NetClassifier(),
        NetClassifier(trainer="trainlm"),
        NetClassifier(trainer="trainbr", epochs=30),
    ]
)
def test_keeps_scikit_learns_contract(estimator, check):
    check(estimator)


def test_regressor_is_fitnet_under_the_same_seed():
    rng(7)
    net = fitnet(4)
    net.performParam.normalization = "standard"
    net.divideParam = {"trainRatio": 0.85, "valRatio": 0.15, "testRatio": 0}
    net = train(net, X.T, Y)
    assert_array_equal(NetRegressor(4, random_state=7).fit(X, Y).predict(X), net(X.T))


def test_no_hidden_layer_is_linear_regression():
    model = NetRegressor((), validation_share=0, random_state=0).fit(X, Y)
    assert_allclose(model.predict(X), LinearRegression().fit(X, Y).predict(X), atol=1e-6)


@pytest.mark.parametrize("trainer", ["trainlm", "trainbr", "trainbfg"])
def test_targets_of_very_different_sizes_are_all_learned(trainer):
    y = np.column_stack([1e8 * X[:, 0] * X[:, 1], 1e-6 * Y])
    model = NetRegressor(trainer=trainer, epochs=200, validation_share=0, random_state=0)
    predicted = model.fit(X[:90], y[:90]).predict(X[90:])
    assert r2_score(y[90:], predicted, multioutput="raw_values").min() > 0.95


@pytest.mark.parametrize("y", [Y, Y[:, None], np.column_stack([Y, Y * 0 + 3])])
def test_predictions_have_the_shape_of_the_targets(y):
    model = NetRegressor(epochs=2, random_state=0).fit(X, y)
    assert model.predict(X).shape == y.shape
    assert model.predict(X[:1]).shape == y[:1].shape


@pytest.mark.parametrize("trainer", BUILT_IN_TRAINERS)
@pytest.mark.parametrize("samples", [150, 100])
def test_probabilities_are_a_distribution_over_text_labels(trainer, samples):
    x, labels = FLOWERS[:samples], np.array(["山鸢尾", "b", "a"])[SPECIES[:samples]]
    model = NetClassifier(4, trainer=trainer, epochs=30, random_state=0).fit(x, labels)
    x = np.vstack([x, 1e6 * x, -x])
    probabilities = model.predict_proba(x)
    assert probabilities.shape == (len(x), samples // 50)
    assert probabilities.min() >= 0
    assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-12)
    assert_array_equal(model.predict(x), np.unique(labels)[probabilities.argmax(axis=1)])


@pytest.mark.parametrize("trainer", ["trainscg", "trainlm", "trainbr"])
def test_no_seed_loses_a_class(trainer):
    for seed in range(40):
        model = NetClassifier(trainer=trainer, epochs=50, random_state=seed)
        assert model.fit(FLOWERS, SPECIES).score(FLOWERS, SPECIES) > 0.8, seed


@each_estimator
@pytest.mark.parametrize(
    ("trainer", "share", "held"), [("trainlm", 0.2, 30), ("trainlm", 0, 0), ("trainbr", 0.2, 0)]
)
def test_every_sample_trains_or_validates(estimator, trainer, share, held):
    model = estimator(trainer=trainer, validation_share=share, epochs=1).fit(FLOWERS, SPECIES)
    record = model.record_
    assert (len(record.valInd), len(record.testInd)) == (held, 0)
    assert sorted([*record.trainInd, *record.valInd]) == list(range(150))


def test_validation_takes_its_share_of_each_class_but_never_all():
    labels = np.repeat([0, 1, 2], [100, 19, 1])
    record = NetClassifier(validation_share=0.6, epochs=1).fit(X, labels).record_
    assert np.bincount(labels[record.valInd], minlength=3).tolist() == [60, 11, 0]


@each_estimator
def test_parameters_reach_the_network(estimator):
    model = estimator(
        (4, 3), trainer=trainrp, transfer="poslin", epochs=3, train_params={"delta0": 0.01}
    )
    net = model.fit(FLOWERS, SPECIES).net_
    assert [(net.layers[i].size, net.layers[i].transferFcn) for i in (1, 2)] == [
        (4, "poslin"),
        (3, "poslin"),
    ]
    assert (net.trainFcn, net.trainParam.delta0, net.trainParam.epochs) == ("trainrp", 0.01, 3)
    assert model.n_iter_ == model.record_.num_epochs


@each_estimator
@pytest.mark.parametrize(
    "make", [lambda seed: None, int, np.random.RandomState, np.random.default_rng]
)
def test_random_state_repeats_and_leaves_other_streams_alone(estimator, make):
    shared, numpys = rng(), np.random.get_state()
    first, again, other = (
        getwb(estimator(epochs=2, random_state=make(seed)).fit(FLOWERS, SPECIES).net_)
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again) == (make(1) is not None)
    assert not np.array_equal(first, other)
    np.testing.assert_equal(np.random.get_state(), numpys)
    drawn = rand()
    rng(shared)
    assert rand() == drawn


def test_grid_search_over_a_pipeline_with_a_data_frame():
    x, y = load_wine(return_X_y=True, as_frame=True)
    pipeline = make_pipeline(StandardScaler(), NetClassifier(3, random_state=0))
    grid = {"netclassifier__trainer": ["trainlm", "trainbr"], "netclassifier__epochs": [0, 30]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(x, y.map(str))
    assert search.best_params_["netclassifier__epochs"] == 30
    assert search.best_score_ > 0.9


def test_grid_search_finds_that_a_curve_needs_hidden_neurons():
    grid = {"hidden_sizes": [(), 1, (5, 3)], "train_params": [None, {"max_fail": 20}]}
    search = GridSearchCV(NetRegressor(epochs=50, random_state=0), grid, cv=KFold(3))
    search.fit(pd.DataFrame(X, columns=["u", "v"]), Y)
    assert search.best_params_["hidden_sizes"] == (5, 3)
    assert search.best_score_ > 0.95


@each_estimator
@pytest.mark.parametrize(
    ("parameters", "error", "message"),
    [
        (
            {"validation_share": 15},
            ValueError,
            "validation_share must be from 0 to below 1, got 15",
        ),
        ({"hidden_sizes": 0}, ValueError, "at least 1, got 0"),
        ({"trainer": "trainml"}, ValueError, "Unknown trainer 'trainml'"),
        ({"transfer": "relu"}, ValueError, "Unknown transfer function 'relu'"),
        ({"epochs": -1}, ValueError, "epochs must be"),
        ({"random_state": 0.5}, ValueError, "random_state must be"),
        ({"train_params": [1]}, TypeError, "train_params must be a dict"),
        ({"train_params": {"epochs": 1}}, ValueError, "Use the parameter epochs"),
        ({"train_params": {"gaol": 1}}, KeyError, "Did you mean 'goal'"),
    ],
)
def test_bad_parameters_are_named(estimator, parameters, error, message):
    with pytest.raises(error, match=message):
        estimator(**parameters).fit(FLOWERS, SPECIES)


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="got one class"):
        NetClassifier().fit(X, ["a"] * len(X))


def test_missing_scikit_learn_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    monkeypatch.delitem(sys.modules, "nnclone.estimators")
    with pytest.raises(ImportError, match=r"needs scikit-learn.*pip install"):
        importlib.import_module("nnclone.estimators")


def test_rows_from_0_to_2_are_scaled_like_any_others():
    x, y = (2 * (a - a.min(axis=0)) / np.ptp(a, axis=0) for a in (X, Y))
    model = NetRegressor(3, epochs=3, random_state=0)
    assert_allclose(4 * model.fit(x, y).predict(x), model.fit(4 * x, 4 * y).predict(4 * x))


@pytest.mark.parametrize("class_weight", ["balanced", {"rare": 9}])
@pytest.mark.parametrize("trainer", ["trainscg", "trainbfg"])
def test_class_weights_are_those_of_logistic_regression(class_weight, trainer):
    noise = np.random.default_rng(1).normal(0, 0.5, len(X))
    labels = np.where(X[:, 0] + noise > 0.8, "rare", "usual")
    options = {"class_weight": class_weight, "random_state": 0}
    ours = NetClassifier((), trainer=trainer, validation_share=0, **options).fit(X, labels)
    theirs = LogisticRegression(C=1e12, tol=1e-10, **options).fit(X, labels)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-3)


@pytest.mark.parametrize("class_weight", [{0: -1}, {0: np.nan}, {7: 2}, "equal"])
def test_bad_class_weights_are_refused(class_weight):
    with pytest.raises(ValueError, match="class_weight"):
        NetClassifier(class_weight=class_weight).fit(FLOWERS, SPECIES)
