"""Splits by class, by group and in time order."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit

from nnclone import compare
from nnclone.studies.fitting import fit_network
from nnclone.studies.splitting import Splitter

X = np.random.default_rng(0).normal(size=(2, 120))
T = X[0] + X[1] ** 2
LABELS = np.where(np.argsort(np.argsort(T)) < 10, "rare", "usual")
GROUPS = np.random.default_rng(1).choice(list("abcdefghijklmnopqrst"), 120)
QUICK = {"hidden": 2, "params": {"epochs": 2}, "seeds": 3}


def sets(trained):
    _, tr = trained
    return tr.trainInd, tr.valInd, tr.testInd


@pytest.mark.parametrize(("design", "rare"), [({}, 3), ({"folds": 5}, 2)])
def test_a_rare_class_has_its_share_in_every_set(design, rare):
    result = compare(X, LABELS, **QUICK, **design)
    for run in result.runs:
        training, validation, test = sets(result.repeat(run))
        assert np.sum(LABELS[test] == "rare") == rare
        assert np.sum(LABELS[validation] == "rare") == 1
        assert sorted([*training, *validation, *test]) == list(range(120))
    assert len({tuple(result.split(run)[1]) for run in result.runs}) == len(result.runs)


def test_the_only_sample_of_a_class_never_validates():
    strata = np.array([0, 1, 1, 1, 2, 2, 2])
    splitter, order = Splitter(strata), np.arange(7)
    assert splitter.part(order, 4)[0] and not splitter.validation(order, 4 / 7)[0]


@pytest.mark.parametrize("t", [T, LABELS], ids=["amounts", "classes"])
@pytest.mark.parametrize("design", [{}, {"folds": 4}])
def test_no_group_is_in_two_sets(t, design):
    result = compare(X, t, **QUICK, **design, groups=pd.Series(GROUPS))
    trained = [result.repeat(run) for run in result.runs]
    for net in [*trained, result.fit_best(), fit_network(X, t, groups=GROUPS, hidden=[1, 2])]:
        members = [set(GROUPS[chosen]) for chosen in sets(net)]
        assert sum(map(len, members)) == 20 and members[1]
    assert {len(set(GROUPS[sets(net)[2]])) for net in trained} == {5 if design else 6}


def test_groups_expose_a_network_that_only_remembers_them():
    generator = np.random.default_rng(2)
    groups = np.arange(120) % 15
    x, t = generator.normal(size=(3, 15))[:, groups], generator.normal(size=15)[groups]
    options = {"build": "GRNN", "spreads": 0.1, "folds": 5, "seeds": 1, "task": "regress"}
    assert compare(x, t, **options).best["mean"] < 0.2 * t.std()
    assert compare(x, t, **options, groups=groups).best["mean"] > 0.8 * t.std()


def test_folds_in_time_order_are_those_of_scikit_learn():
    result = compare(X, T, **QUICK | {"seeds": 1}, folds=6, time_order=True)
    for run, expected in zip(result.runs, TimeSeriesSplit(6).split(X.T), strict=True):
        assert all(map(np.array_equal, result.split(run), expected))


def test_in_time_order_validation_and_test_come_last():
    result = compare(X, LABELS, **QUICK, time_order=True)
    for net in (result.repeat(result.best), result.fit_best(), fit_network(X, T, time_order=True)):
        assert np.concatenate(sets(net)).tolist() == list(range(120)) and len(sets(net)[1])
    assert "holding out the last" in str(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": GROUPS[1:]}, "one label for each of the 120"),
        ({"groups": "site"}, "one label for each"),
        ({"groups": [None, *GROUPS[1:]]}, "None in sample 0"),
        ({"groups": [1, np.nan] * 60}, "nan in sample 1"),
        ({"groups": pd.array([1, None] * 60)}, "in sample 1"),
        ({"groups": ["a", "a "] * 60}, "one group"),
        ({"groups": GROUPS, "folds": 21}, "at most the 20 groups"),
        ({"groups": GROUPS, "time_order": True}, "not both"),
        ({"measure": "f1"}, "not a measure for regression"),
        ({"measure": "r2", "folds": 120}, "R2 needs targets that vary"),
        ({"measure": "mape", "t": T - T[0], "folds": 2}, "never 0"),
        ({"class_weight": "balanced"}, "needs classes"),
        ({"class_weight": {"rar": 2}, "t": LABELS}, "Did you mean 'rare'"),
        ({"class_weight": {"rare": -1}, "t": LABELS}, "above 0"),
        ({"class_weight": [1, 2], "t": LABELS}, "'balanced' or a dict"),
        ({"class_weight": "balanced", "t": LABELS, "build": "PNN"}, "not trained"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        compare(**{"x": X, "t": T} | options)
