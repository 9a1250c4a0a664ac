"""combvec, dividevec, plotperf, and the plots of records that hold little."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nnclone import (
    Struct,
    feedforwardnet,
    plotperform,
    plottrainstate,
    train,
)
from nnclone.plots.training import plotperf
from nnclone.toolbox.division import dividevec
from nnclone.toolbox.general import combvec


def test_combvec_changes_the_first_argument_fastest():
    parts = np.arange(6).reshape(2, 3), np.array([[7, 8]]), np.array([[1, 2], [3, 4]])
    columns = itertools.product(*(part.T for part in reversed(parts)))
    assert_array_equal(combvec(*parts).T, [np.concatenate(column[::-1]) for column in columns])


def test_dividevec_gives_the_sets_that_train_takes():
    x = np.arange(20.0)[None]
    sets = [learning, validation, test] = dividevec(x, x**2, 0.25, 0.1)
    assert [len(part.indices) for part in sets] == [13, 5, 2]
    assert sorted(np.concatenate([part.indices for part in sets])) == list(range(20))
    assert all((part.indices == part.P).all() and (part.T == part.P**2).all() for part in sets)
    [_, tr] = train(feedforwardnet(2), learning.P, learning.T, [], [], validation, test)
    assert len(tr.valInd) == 5
    with pytest.raises(ValueError, match="valPercent must be from 0 to 1"):
        dividevec(x, x, 20, 20)


def test_plotperf_ends_at_the_given_epoch():
    tr = Struct(epoch=[0, 1, 2], perf=[4, 2, 1], vperf=[5, 3, 4], goal=0.5)
    assert plotperf(tr).axes[0].get_title() == "Performance is 1, Goal is 0.5"
    [axes] = plotperf(tr, 0.1, "a", 1).axes
    assert axes.get_title() == "a: Performance is 2, Goal is 0.1"
    assert [list(line.get_ydata()) for line in axes.lines] == [[4, 2], [5, 3], [0.1, 0.1]]


def test_plotperform_takes_records_that_hold_little():
    [axes] = plotperform(Struct(epoch=[0, 1, 2], perf=[4, 2, 1])).axes
    assert axes.get_title() == "Best Training Performance is 1 at epoch 2"
    [axes] = plotperform(Struct(epoch=[0, 1, 2], time=[0, 1, 2], goal=np.nan)).axes
    assert (axes.get_title(), axes.get_xlabel()) == ("The record holds no performance", "2 Epochs")


def test_plottrainstate_skips_the_line_searchs_own_numbers():
    states = dict.fromkeys(["perf", "gradient", "dperf", "tol", "delta", "resets"], (1, 2))
    titles = [axes.get_title() for axes in plottrainstate(Struct(states, states=list(states))).axes]
    assert [title.split(" = ")[0] for title in titles] == [
        "Gradient",
        "Resets of the Search Direction",
    ]
