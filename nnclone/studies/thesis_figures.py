"""The figures of the Iris thesis and of the tutorial."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.network.network import Network
from nnclone.plots import plotconfusion, plotperform, plotregression, plottrainstate, style, view
from nnclone.studies.runs import accuracy
from nnclone.studies.tutorial import Tutorial
from nnclone.toolbox.datasets import iris_dataset

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SPECIES = ("setosa", "versicolor", "virginica")
_FEATURES = ("sepal length", "sepal width", "petal length", "petal width")
# In the order of `run_figures`.
RUN_CAPTIONS = {
    "features.png": "The four features by class",
    "network.png": "The network",
    "prediction-train.png": "Predicted and true classes of the training samples",
    "prediction-test.png": "Predicted and true classes of the test samples",
    "confusion.png": "Confusion matrix of the test samples",
    "performance.png": "Performance by epoch",
    "training-state.png": "Training state",
    "regression.png": "Outputs against targets",
}


def run_figures(trained: Network, training: Indices, test: Indices) -> Iterator[Figure]:
    """Yield the figures of one run. Each is closed when the next is asked for."""
    import matplotlib.pyplot as plt

    net, tr = trained
    x, t = iris_dataset()
    y = net(x)
    sets = (t[:, training], y[:, training], "Training"), (t[:, test], y[:, test], "Test")
    for draw in (
        lambda: _features(x, t),
        lambda: view(net),
        lambda: _predictions(*sets[0]),
        lambda: _predictions(*sets[1]),
        lambda: plotconfusion(*sets[1], labels=SPECIES),
        lambda: plotperform(tr),
        lambda: plottrainstate(tr),
        lambda: plotregression(*sets[0], *sets[1]),
    ):
        yield (figure := draw())  # type: ignore[no-untyped-call, unused-ignore]
        plt.close(figure)


def _features(x: Array, t: Array) -> Figure:
    figure, grid = style.panels("features", 4, (4.2, 2.9), window=False)
    for axes, name, values in zip(grid, _FEATURES, x, strict=True):
        for index, (species, marker) in enumerate(zip(SPECIES, "os^", strict=True)):
            own = np.flatnonzero(t[index])
            look = {"color": style.set_colour(index), "markersize": 4, "fillstyle": "none"}
            axes.plot(own + 1, values[own], marker, label=species, **look)  # type: ignore[arg-type]
        style.describe(axes, name.capitalize(), "sample", "cm")
    style.legend(grid[2], loc="upper left")
    return figure


def _predictions(t: Array, y: Array, name: str) -> Figure:
    figure, [axes] = style.panels("predictions", 1, (8, 3.2), window=False)
    order = t.argmax(axis=0).argsort(kind="stable")
    samples = np.arange(1, len(order) + 1)
    axes.plot(
        samples, t.argmax(axis=0)[order], "o", color=style.BLUE, fillstyle="none", label="true"
    )
    axes.plot(samples, y.argmax(axis=0)[order], "*", color=style.RED, ms=4, label="predicted")
    axes.set_yticks(range(len(SPECIES)), SPECIES)
    axes.set_ylim(-0.4, 2.4)
    style.describe(axes, f"{name} set: accuracy {accuracy(t, y):.0f}%", "sample, sorted by class")
    style.legend(axes, loc="upper left")
    return figure


def tutorial_figure(tutorials: Sequence[Tutorial]) -> Figure:
    """Draw a row per learning rate, on the same scales."""
    figure, grid = style.panels("tutorial", 2 * len(tutorials), (4.4, 3), columns=2, window=False)
    highest_loss = max(tutorial.loss_curve.max() for tutorial in tutorials)
    for tutorial, loss, right in zip(tutorials, grid[::2], grid[1::2], strict=True):
        loss.plot(tutorial.loss_curve, color=style.BLUE, linewidth=0.6)
        right.plot(tutorial.accuracy_curve, color=style.GREEN, linewidth=0.6)
        loss.set_ylim(0, 1.05 * highest_loss)
        right.set_ylim(0, 103)
        rate = f"at rate {tutorial.rate}"
        style.describe(loss, f"Training loss {rate}", "epoch", "binary cross-entropy")
        style.describe(right, f"Training accuracy {rate}", "epoch", "%")
    return figure
