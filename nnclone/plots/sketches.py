"""What `plotpv`, `plotpc` and `plotsom` show, as points and lines.

These three share their axes with other plots. A script has its own kind of axes, which know of
``hold on``. So the content is computed here, and both kinds of axes only draw it.
"""

from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array, Data, Indices, as_array, as_matrix, is_empty, shape_text
from nnclone.functions.grids import GRID_DISTANCES, ROUNDING
from nnclone.plots.style import BLUE, RED

_CLASS_MARKERS = "o+*xsd^v"  # for the targets 000, 001 and so on
_MESH_LINES = 11


class Stroke(NamedTuple):
    """Marked points, or else a line, which a column of NaN interrupts."""

    points: Array  # (2, N) or (3, N)
    colour: str
    marker: str = ""


class Sketch(NamedTuple):
    traces: list[Stroke]
    title: str
    labels: list[str]  # of the two or three axes
    limits: Array | None = None  # (axes, 2)
    is_to_scale: bool = False


def in_a_plane(points: Array) -> Array:
    """Return points with at least two rows."""
    return np.vstack([points, np.zeros_like(points)]) if len(points) == 1 else points


def segments(starts: Array, ends: Array) -> Array:
    """Return one line that has a separate piece from each column of `starts` to that of `ends`."""
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=2).reshape(len(starts), -1)


def neighbours(distances: Array, radius: float = 1) -> tuple[Indices, ...]:
    """Return the two neurons of each pair that lies at most `radius` apart."""
    return np.nonzero(np.triu(distances <= radius + ROUNDING, k=1))


def classified_vectors(P: Data, T: Data, limits: Data = None) -> Sketch:
    p, t = as_matrix(P, "P"), as_matrix(T, "T")
    if p.shape[1] != t.shape[1] and np.ndim(P) == 1 and t.shape[1] == 1:
        p = p.T  # one sample
    if p.shape[1] != t.shape[1] or max(len(p), len(t)) > 3:
        raise ValueError(
            "plotpv needs P and T with at most 3 rows each, and a column for each sample. "
            f"P is {shape_text(p.shape)} and T is {shape_text(t.shape)}."
        )
    if not np.isin(t, (-1, 0, 1)).all():
        raise ValueError(
            "plotpv needs targets of 0 and 1, or of -1 and 1. "
            "Use ind2vec to make them from class labels."
        )
    points = in_a_plane(p)
    classes = 2 ** np.arange(len(t))[::-1] @ (t > 0)
    traces = [Stroke(points[:, classes == k], BLUE, _CLASS_MARKERS[k]) for k in np.unique(classes)]
    labels = [f"P({row + 1})" if row < len(p) else "" for row in range(len(points))]
    return Sketch(traces, "Vectors to be Classified", labels, _limits(points, limits))


def _limits(points: Array, given: Data) -> Array:
    known = np.nan_to_num([np.fmin.reduce(points, axis=1), np.fmax.reduce(points, axis=1)]).T
    span = np.ptp(known, axis=1, keepdims=True)
    limits: Array = known + np.where(span > 0, 0.25 * span, 0.5) * [-1, 1]
    if not is_empty(given):
        numbers = as_array(given, "limits").ravel()
        is_complete = numbers.size in (4, limits.size) and np.isfinite(numbers).all()
        if not (is_complete and (numbers[::2] < numbers[1::2]).all()):
            raise ValueError(f"limits must be [xmin, xmax, ymin, ymax], got {numbers.tolist()}.")
        limits.flat[: numbers.size] = numbers
    return limits


def boundaries(W: Data, b: Data, limits: Array) -> list[Stroke]:
    """Return the line or plane W p + b = 0 of each neuron, within the limits of the axes."""
    w = as_matrix(W, "W")
    bias = np.zeros(len(w)) if is_empty(b) else as_array(b, "b").ravel()
    if w.shape[1] > 3 or len(bias) != len(w):
        raise ValueError(
            "plotpc needs W with a row for each neuron and at most 3 columns, and one bias for "
            f"each neuron. W is {shape_text(w.shape)}, and b has {len(bias)} values."
        )
    w = in_a_plane(w.T).T
    if w.shape[1] != len(limits):
        raise ValueError(
            f"W is for {w.shape[1]} inputs, but the plot has {len(limits)} axes. "
            "Draw the samples with plotpv first."
        )
    cut = _line if len(limits) == 2 else _mesh
    return [Stroke(cut(row, own, limits), RED) for row, own in zip(w, bias, strict=True)]


def _line(w: Array, b: float, limits: Array) -> Array:
    """Return the two ends of w p + b = 0 in a rectangle. They are NaN if it misses it."""
    ends = []
    for fixed, free in ((0, 1), (1, 0)):
        for side in limits[fixed] if w[free] else ():
            point = np.full(2, side)
            point[free] = -(b + w[fixed] * side) / w[free]
            low, high = limits[free] + 1e-9 * np.ptp(limits[free]) * np.array([-1, 1])
            if low <= point[free] <= high:
                ends.append(point)
    ends.sort(key=lambda point: w[1] * point[0] - w[0] * point[1])  # along the line
    return np.column_stack([ends[0], ends[-1]]) if ends else np.full((2, 2), np.nan)


def _mesh(w: Array, b: float, limits: Array) -> Array:
    """Return a plane in a box as its cuts across the two axes along which it mostly extends."""
    cuts = []
    for axis in np.argsort(np.abs(w) * np.ptp(limits, axis=1))[:2]:
        for level in np.linspace(limits[axis, 0], limits[axis, 1], _MESH_LINES):
            ends = _line(np.delete(w, axis), b + w[axis] * level, np.delete(limits, axis, axis=0))
            cuts.append(np.insert(ends, axis, level, axis=0))
    starts, ends = np.transpose(cuts)
    return segments(starts, ends)


def linked_neurons(W: Data, D: Data = None, radius: float = 1) -> Sketch:
    matrix = as_matrix(W, "W")
    if D is None:
        points, title, letter = matrix, "Neuron Positions", "position({},i)"
        distances = GRID_DISTANCES["dist"].between_columns(points)
    else:
        points, title, letter = matrix.T, "Weight Vectors", "W(i,{})"
        distances = as_matrix(D, "D")
        if distances.shape != (len(matrix),) * 2:
            raise ValueError(
                f"W has {len(matrix)} neurons, one in each row, so D must be "
                f"{len(matrix)}x{len(matrix)}, got {shape_text(distances.shape)}."
            )
    first, second = neighbours(distances, as_array(radius, "radius").item())
    shown = in_a_plane(points[:3])
    traces = [Stroke(segments(shown[:, first], shown[:, second]), BLUE), Stroke(shown, RED, ".")]
    labels = [letter.format(row + 1) if row < len(points) else "" for row in range(len(shown))]
    return Sketch(traces, title, labels, is_to_scale=D is None)
