"""What the plots of a time series draw."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from test_series_data import random_series

from nnclone import (
    cell2mat,
    con2seq,
    ploterrcorr,
    ploterrhist,
    plotinerrcorr,
    plotregression,
    plotresponse,
)

T, Y = random_series([2], 30, 3), random_series([2], 30, 3, seed=1)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def lines_of(axes):
    return {line.get_label(): line for line in axes.lines}


def test_response_shows_the_chosen_element_and_sequence():
    figure = plotresponse(T, Y, "outputIndex", 2, sampleIndex=3)
    figure.savefig(io.BytesIO(), dpi=30)
    above, below = map(lines_of, figure.axes)
    t, y = (np.array([entry[1, 2] for entry in series]) for series in (T, Y))
    assert list(above) == ["Targets", "Outputs", "Errors", "Response"]
    assert np.array_equal(above["Targets"].get_xydata(), np.c_[1:31, t])
    assert np.array_equal(above["Response"].get_ydata(), y)
    assert np.array_equal(below["Targets - Outputs"].get_ydata(), t - y)
    assert figure.axes[0].get_title() == "Response of Output Element 2 for Time-Series 3"


def test_response_takes_targets_with_more_rows_than_the_outputs():
    figure = plotresponse(con2seq([[1, 2, 3], [4, 5, 6]]), con2seq([[1, 1, 1]]))
    assert lines_of(figure.axes[1])["Targets - Outputs"].get_ydata().tolist() == [0, 1, 2]


def test_response_takes_named_sets():
    figure = plotresponse([1, 2, np.nan], "Training", [np.nan, np.nan, 5], "Test", [1, 1, 1])
    assert lines_of(figure.axes[0])["Test Targets"].get_xydata().tolist() == [[3, 5]]


def test_correlations_follow_their_formula():
    x, e = np.random.default_rng(0).normal(1, 2, (2, 50))
    for figure, first, scale in (
        (ploterrcorr(con2seq(e)), e, np.mean(e**2)),
        (plotinerrcorr(con2seq(x), con2seq(e)), x, x.std(ddof=1) * e.std(ddof=1)),
    ):
        [axes] = figure.axes
        means = np.correlate(e, first, "full")[49:70] / np.arange(50, 29, -1)
        heights = [bar.get_height() for bar in axes.containers[0]]
        np.testing.assert_allclose(heights, [*means[:0:-1], *means])
        limits = lines_of(axes)["Confidence Limit"].get_ydata()
        assert np.nanmax(limits) == -np.nanmin(limits) == pytest.approx(2 * scale / 50**0.5)


def test_correlations_of_a_short_series_with_a_gap():
    bars = ploterrcorr(con2seq([1, np.nan, 3])).axes[0].containers[0]
    np.testing.assert_array_equal([bar.get_height() for bar in bars], [3, np.nan, 5, np.nan, 3])


def test_fitting_plots_take_cells():
    titles = [plotregression(*pair).axes[0].get_title() for pair in ((T, Y), map(cell2mat, (T, Y)))]
    assert titles[0] == titles[1]
    assert sum(bar.get_height() for bar in ploterrhist(T).axes[0].containers[0]) == 180


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plotresponse(T), r"Call plotresponse\(t, y\)"),
        (lambda: plotresponse(T, Y[1:]), "30 steps of 3 sequences and 29 steps of 3 sequences"),
        (lambda: plotresponse([1, 2], [[1, 2], [3, 4]], outputIndex=2), "last row of t is row 1"),
        (lambda: plotinerrcorr(T[1:], Y), "x and e need the same"),
        (lambda: ploterrcorr(T, "outputIndex", 3), "from 1 to 2"),
        (lambda: ploterrcorr(T, "outputindx", 1), "Did you mean 'outputIndex'"),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
