"""Input importance against formulas, and the figures of a network's results."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal

from nnclone import (
    cascadeforwardnet,
    con2seq,
    configure,
    feedforwardnet,
    ind2vec,
    iris_dataset,
    linearlayer,
    newff,
    newgrnn,
    newlind,
    newpnn,
    patternnet,
    rand,
    rng,
    timedelaynet,
    train,
)
from nnclone.network.columns import InputColumn, TrainingColumns, attach_columns
from nnclone.network.network import state_of
from nnclone.plots.results import plot_predictions, plot_regression_panels
from nnclone.studies.importance import input_importance

W, V = np.array([[1.0, -3.0], [2.0, 2.0]]), np.array([[2.0, -1.0]])
X = np.random.default_rng(0).random((3, 400))


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    plt.close("all")


def small(x=X[:2], t=X[:1], net=None):
    net = configure(net or feedforwardnet(2), x, t)
    net.IW[1, 1], net.LW[2, 1] = W, V
    return net


def by_weights(net, method):
    return input_importance(net, method=method).values


def test_garson_and_olden_by_hand():
    # The neurons share 2 as 1:3, and 1 as 2:2.
    assert_allclose(by_weights(small(), "garson"), [[100 / 3], [200 / 3]])
    assert_allclose(by_weights(small(), "olden"), [[0], [-8]])
    rows = input_importance(small(), method="olden").table().values
    assert [row["Input"] for row in rows] == ["x2", "x1"]


def test_removed_constant_rows_keep_their_places():
    ones = np.ones(400)
    net = small(np.array([ones, X[0], X[1]]), np.array([ones, X[0]]))
    assert_allclose(by_weights(net, "olden"), [[0, 0], [0, 0], [0, -8]])
    assert_allclose(by_weights(net, "garson")[:, 1], [0, 100 / 3, 200 / 3])


def test_unscaled_inputs_do_not_depend_on_their_units():
    plain = feedforwardnet(2)
    plain.input.processFcns = []
    metres, millimetres = small(net=plain), small(X[:2] * [[1000], [1]], net=plain)
    millimetres.IW[1, 1] = W / [1000, 1]
    for method in ("garson", "olden"):
        assert_allclose(by_weights(metres, method), by_weights(millimetres, method), atol=1e-12)


def test_olden_is_the_slope_of_a_deep_linear_network():
    corners = np.array([[-1.0, 1]] * 3)
    net = configure(newff(corners, corners[:2], [4, 3], ["purelin"] * 3), corners, corners[:2])
    assert_allclose(by_weights(net, "olden"), (net(np.eye(3)) - net(np.zeros((3, 3)))).T)
    with pytest.raises(ValueError, match="one hidden layer"):
        by_weights(net, "garson")


def test_weights_that_softmax_ignores_change_nothing():
    net = configure(patternnet(2), *iris_dataset())
    before = by_weights(net, "olden")
    net.LW[2, 1] = net.LW[2, 1] + V
    assert_allclose(by_weights(net, "olden"), before)


def with_pca():
    net = feedforwardnet(2)
    net.input.processFcns = ["processpca"]
    return configure(net, X, X[0])


def with_bumps():
    net = small()
    net.layers[1].transferFcn = "radbas"
    return net


@pytest.mark.parametrize("method", ["garson", "olden"])
@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: newgrnn(X, X[0]), "weighted sum"),
        (lambda: configure(cascadeforwardnet(2), X, X[0]), "one chain"),
        (with_pca, "processpca"),
        (with_bumps, "not an increasing function"),
        (lambda: configure(timedelaynet([1], 2), con2seq(X), con2seq(X[0])), "without delays"),
    ],
)
def test_weights_that_mean_nothing_are_refused(build, cause, method):
    with pytest.raises(ValueError, match=cause):
        by_weights(build(), method)


def test_permutation_follows_the_formula_and_leaves_the_stream():
    t = np.array([3 * X[0] + X[1], X[2]])
    net, x = newlind(X, t), X.copy()
    rng(5)
    expected = rand(1, 3)
    rng(5)
    found = input_importance(net, x, t)
    assert_equal(rand(1, 3), expected)
    assert_equal(x, X)
    # An error is the slope times the difference of two independent values of the input.
    slopes = np.array([[3, 0], [1, 0], [0, 1]])
    assert_allclose(found.values, slopes * 2**0.5 * X.std(axis=1)[:, None], rtol=0.03, atol=1e-9)
    assert 0 < found.sd[0, 0] < 0.1 * found.values[0, 0]
    assert_equal(input_importance(net, X, t).values, found.values)
    assert input_importance(net, X, t, seed=1).values[0, 0] != found.values[0, 0]


def test_one_hot_rows_move_together():
    x = np.array([X[0] < 0.5, X[0] >= 0.5, X[1]], float)
    net = configure(linearlayer(0), x, x[2])
    net.IW[1, 1] = [[9, 9, 1]]  # the categories cancel only while exactly one of them is 1
    t = net(x)
    assert input_importance(net, x, t).values[0, 0] > 1
    named = input_importance(net, x, t, names=["soil", "soil", "age"])
    columns = (InputColumn("soil", ("clay", "sand")), InputColumn("age"))
    attach_columns(state_of(net), TrainingColumns(columns, ("y",)))
    for found in (named, input_importance(net, x, t)):
        assert found.inputs == ["soil", "age"] and found.values[0, 0] < 1e-9 < found.values[1, 0]


def test_permutation_of_classes_uses_the_last_set():
    net, t = newpnn([[0, 1], [0, 0]], np.eye(2), 0.3), ind2vec(1 + (X[0] > 0.5))
    found = input_importance(net, X[:2], t, {"Training": range(100), "Test": range(100, 400)})
    assert_allclose(found.values, [[50], [0]], atol=2)  # from all right to guessing
    assert "300 samples of the test set" in found.table().notes[0]


def test_the_bars_are_in_order():
    [axes] = input_importance(small(), method="garson", names=["$a$", "b"]).plot().axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["b", "$a$"]
    assert_allclose([bar.get_width() for bar in axes.patches], [200 / 3, 100 / 3])


def test_regression_panels_and_predictions_show_each_set():
    net, t = feedforwardnet(2), X[:1] ** 2
    net.trainParam.epochs = 1
    [net, tr] = train(net, X, t)
    y = net(X)
    sets = {"Training": tr.trainInd, "Validation": tr.valInd, "Test": tr.testInd}
    assert [axes.get_title() for axes in plot_regression_panels(net, X, t, tr).axes] == [
        f"{name}: R={np.corrcoef(t[0, chosen], y[0, chosen])[0, 1]:.5g}"
        for name, chosen in (sets | {"All": range(400)}).items()
    ]
    for axes, chosen in zip(plot_predictions(net, X, t, tr).axes, sets.values(), strict=True):
        chosen = np.sort(chosen)
        assert_equal([line.get_ydata() for line in axes.lines], [t[0, chosen], y[0, chosen]])


def test_figures_of_classes_and_of_one_target_among_many():
    net = newpnn([[0, 1, 2]], np.eye(3), 0.1)
    [axes] = plot_predictions(net, [[0, 2, 1]], ind2vec([1, 3, 3])).axes
    assert_equal([line.get_ydata() for line in axes.lines], [[0, 2, 2], [0, 2, 1]])
    t = np.vstack([X, -X])
    net = newlind(X, t)
    assert plot_predictions(net, X, t, target="y5").axes[0].get_ylabel() == "y5"
    assert plot_regression_panels(net, X, t, target=4).axes[0].get_title() == "y5, All: R=1"
    with pytest.raises(ValueError, match="one of the 6 targets"):
        plot_predictions(net, X, t)
