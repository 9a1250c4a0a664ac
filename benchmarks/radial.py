"""Radial networks beside the plain rule and scikit-learn: ``python -m benchmarks.radial``.

Add a number below 1 to scale all sizes down.
"""

import math
import sys
from collections.abc import Iterator

import numpy as np
from scipy.linalg import lstsq
from scipy.spatial.distance import cdist

from benchmarks.measuring import best_of, isolated, peak_megabytes, timed
from benchmarks.report import duration, table, verdict
from nnclone.arrays import Array
from nnclone.engine.blas import one_blas_thread
from nnclone.toolbox.radial import newgrnn, newrb

INPUTS = 8
GAMMA = math.log(2)  # scikit-learn's number for a spread of 1


def problem(samples: int, seed: int = 0) -> tuple[Array, Array]:
    x = np.random.default_rng(seed).uniform(-1, 1, (INPUTS, samples))
    return x, np.sin(2 * x).sum(axis=0, keepdims=True) + x[0] * x[1]


def plain_centres(x: Array, t: Array, neurons: int) -> list[int]:
    """Orthogonalise all columns and solve afresh for each neuron."""
    bumps = np.exp(-GAMMA * cdist(x.T, x.T, "sqeuclidean"))
    columns, ones = bumps.copy(), np.ones((len(bumps), 1))
    chosen: list[int] = []
    for _ in range(neurons):
        with np.errstate(all="ignore"):
            scores = (t[0] @ columns) ** 2 / np.einsum("qj,qj->j", columns, columns)
        scores[chosen] = -1
        chosen.append(int(scores.argmax()))
        picked = columns[:, chosen[-1]].copy()
        columns -= np.outer(picked, picked @ columns / (picked @ picked))
        lstsq(np.hstack([bumps[:, chosen], ones]), t.T, lapack_driver="gelsy")
    return chosen


def matching_pursuit(x: Array, t: Array, neurons: int) -> object:
    from sklearn.linear_model import OrthogonalMatchingPursuit
    from sklearn.metrics.pairwise import rbf_kernel

    model = OrthogonalMatchingPursuit(n_nonzero_coefs=neurons)
    return model.fit(rbf_kernel(x.T, gamma=GAMMA), t[0])


def our_grnn(samples: int) -> tuple[float, float | None, list[float]]:
    """Run in a process of its own, so that the peak of its memory is that of this work."""
    net, new = newgrnn(*problem(samples)), problem(samples, seed=1)[0]
    seconds, y = timed(lambda: net(new))
    return seconds, peak_megabytes(), y.ravel().tolist()


def their_grnn(samples: int) -> tuple[float, Array]:
    """In blocks of about 200 samples, because the whole kernel would need 3 GB."""
    from sklearn.metrics.pairwise import rbf_kernel

    (x, t), new = problem(samples), problem(samples, seed=1)[0]
    weights = np.vstack([t, np.ones(samples)]).T
    blocks = np.array_split(new.T, samples // 200 + 1)
    seconds, sums = timed(
        lambda: np.vstack([rbf_kernel(block, x.T, gamma=GAMMA) @ weights for block in blocks])
    )
    return seconds, sums[:, 0] / sums[:, 1]


def _row(work: str, ours: float, peer: str, theirs: float, least: float) -> dict[str, str]:
    ratio = theirs / ours
    return {
        "work": work,
        "nnclone": duration(ours),
        "beside": f"{peer}: {duration(theirs)}",
        "outcome": f"{ratio:.1f}x as fast (at least {least:g}x: {verdict(ratio >= least)})",
    }


def rows(scale: float) -> Iterator[dict[str, str]]:
    samples, neurons, centres = (round(size * scale) for size in (2000, 300, 20_000))
    x, t = problem(samples)
    matching_pursuit(x[:, :20], t[:, :20], 2)  # loads scikit-learn
    ours, net = best_of(lambda: newrb(x, t, 0, 1, neurons, 0), 2)
    plain, chosen = timed(lambda: plain_centres(x, t, neurons))
    assert np.array_equal(net.IW[1, 1], x.T[chosen]), "The centres differ from the plain rule's."
    work = f"newrb, {samples} samples, {neurons} neurons"
    yield _row(work, ours, "solving afresh", plain, 20)
    theirs = best_of(lambda: matching_pursuit(x, t, neurons), 2)[0]
    yield _row(work, ours, "scikit-learn's matching pursuit", theirs, 1)

    ours, megabytes, y = isolated("radial.our_grnn", centres)
    theirs, their_y = their_grnn(centres)
    np.testing.assert_allclose(y, their_y, atol=1e-9)
    row = _row(f"GRNN, {centres} centres and samples", ours, "rbf_kernel and a product", theirs, 1)
    if megabytes:
        row["outcome"] += f"; {megabytes:.0f} MB (under 300: {verdict(megabytes < 300)})"
    yield row


if __name__ == "__main__":
    with one_blas_thread():
        scale = float(sys.argv[1]) if len(sys.argv) > 1 else 1
        table("Radial networks", f"One thread, {INPUTS} inputs and a spread of 1.", rows(scale))
