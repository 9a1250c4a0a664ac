"""Time our plots against the same figures in plain matplotlib, from the call to a PNG file.

Run it as ``python -m benchmarks.figures [rounds]``. Our figures always lay themselves out, so they
should not be slower than plain ones with ``layout='constrained'``.
"""

import io
import sys
from functools import partial
from timeit import timeit

import matplotlib.pyplot as plt

from nnclone import bodyfat_dataset, feedforwardnet, plotperform, plotregression, rng, train

DPI = 300


def plain_performance(tr, layout):
    figure, axes = plt.subplots(figsize=(6.2, 4.4), layout=layout)
    for name in ("perf", "vperf", "tperf"):
        axes.semilogy(tr[name], label=name)
    axes.axvline(tr.best_epoch, linestyle=":", label="Best")
    axes.set(title="Best Validation Performance", xlabel="Epochs", ylabel="mse", ylim=(10, 1000))
    axes.legend()
    return figure


def plain_regression(t, y, layout):
    figure, axes = plt.subplots(figsize=(4.8, 4.8), layout=layout)
    axes.plot(t[0], y[0], "o", label="Data")
    for name in ("Fit", "Y = T"):
        axes.plot([0, 50], [0, 50], label=name)
    axes.set(title="R", xlabel="Target", ylabel="Output")
    axes.legend(loc="upper left")
    return figure


def saved(draw):
    figure = draw()
    figure.savefig(io.BytesIO(), format="png", dpi=DPI)
    plt.close(figure)


def cases():
    """For each plot: ours, the plain one, and the plain one with an automatic layout."""
    rng(0)
    x, t = bodyfat_dataset()
    [net, tr] = train(feedforwardnet(10), x, t)
    pairs = (
        (plotperform, plain_performance, [tr]),
        (plotregression, plain_regression, [t, net(x)]),
    )
    for ours, plain, data in pairs:
        others = [partial(plain, *data, layout) for layout in (None, "constrained")]
        yield ours.__name__, [partial(saved, draw) for draw in (partial(ours, *data), *others)]


def main(rounds: int = 15) -> None:
    plt.switch_backend("agg")
    for name, calls in cases():
        seconds = [[timeit(call, number=1) for call in calls] for _ in range(rounds)]
        ours, plain, laid_out = map(min, zip(*seconds, strict=True))
        print(
            f"{name}: {1000 * ours:.0f} ms, {ours / plain:.2f} times plain matplotlib, "
            f"{ours / laid_out:.2f} times with its constrained layout"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
