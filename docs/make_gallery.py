"""Draw the figures of gallery.md: python docs/make_gallery.py docs/gallery"""

import sys
from io import BytesIO
from pathlib import Path

from PIL import Image

from nnclone import *


def figures():
    """Yield each figure with the name of its file."""
    rng(0)
    x, t = bodyfat_dataset()
    [net, tr] = train(feedforwardnet(10), x, t)
    y = net(x)
    sets = {"Training": tr.trainInd, "Validation": tr.valInd, "Test": tr.testInd}
    errors = [item for name, i in sets.items() for item in ((t - y)[..., i], name)]
    yield "network", view(net)
    yield "performance", plotperform(tr)
    yield "regression", plot_regression_panels(net, x, t, tr)
    yield "errors", ploterrhist(*errors)
    yield "predictions", plot_predictions(net, x, t, tr)

    rng(0)
    x, t = iris_dataset()
    net = train(patternnet(10), x, t)
    yield "confusion", plotconfusion(t, net(x), labels=["setosa", "versicolor", "virginica"])
    yield "map", plotsomhits(train(selforgmap([6, 5]), x), x)

    rng(0)
    _, spots = sunspot_dataset()
    net = narnet(range(1, 10), 4)
    [X, Xi, Ai, T, *_] = preparets(net, [], [], con2seq(spots))
    net = train(net, X, T, Xi, Ai)
    yield "response", plotresponse(T, net(X, Xi, Ai))


def save_all(folder):
    for name, figure in figures():
        picture = BytesIO()
        figure.savefig(picture, format="png", dpi=80)
        # A small palette keeps the files in the repository small.
        small = Image.open(picture).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)
        small.save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    save_all(Path(sys.argv[1]))
