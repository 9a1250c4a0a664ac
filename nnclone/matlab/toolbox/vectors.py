"""`plotpv`, `plotpc` and `plotsom` in a script: they draw into the current axes, and obey hold."""

from typing import Any

import numpy as np

from nnclone.matlab.graphics import marks
from nnclone.matlab.graphics.handle import Handle, are_handles, as_handles, handles_in
from nnclone.matlab.graphics.panels import AxesHandle, current_axes
from nnclone.matlab.graphics.rulers import OBLIQUE
from nnclone.matlab.toolbox.conventions import as_matrix, for_toolbox
from nnclone.plots import sketches
from nnclone.plots.sketches import Sketch, Stroke


def plotpv(P: Any, T: Any, limits: Any = None, nargout: int = 0) -> None:
    """Plot a perceptron's samples, with a marker for each class."""
    _draw(sketches.classified_vectors(_matrix(P), _matrix(T), _matrix(limits)))


def plotpc(W: Any, b: Any, h: Any = None, nargout: int = 1) -> Any:
    """Add each neuron's boundary to the current axes, in place of the lines `h`."""
    axes = current_axes()
    limits = _limits(axes)
    traces = sketches.boundaries(_matrix(W), _matrix(b), np.vstack(list(limits.values())))
    for line in handles_in(h) if are_handles(h) else ():
        line.remove()
    axes.change(limits)
    return as_handles([_add(axes, trace) for trace in traces])


def plotsom(W: Any, D: Any = None, radius: Any = 1, nargout: int = 0) -> None:
    """Plot a map's positions, or its weights, and link the neighbours."""
    _draw(sketches.linked_neurons(_matrix(W), _matrix(D), radius))


def _matrix(value: Any) -> Any:
    return as_matrix(for_toolbox(value))


def _limits(axes: AxesHandle) -> dict[str, Any]:
    return {f"{letter}Lim": axes.read(f"{letter}Lim") for letter in "XYZ"[: 2 + axes.is_3d]}


def _draw(sketch: Sketch) -> None:
    axes = current_axes()
    axes.start_plot(Box="on")
    if len(sketch.labels) == 3 and not axes.is_3d:
        axes.change({"View": OBLIQUE})
    if sketch.limits is not None:
        for (name, old), limits in zip(_limits(axes).items(), sketch.limits, strict=False):
            both = np.append(limits, old) if axes.parts() else limits  # what is held stays in view
            axes.change({name: np.array([[both.min(), both.max()]])})
    if sketch.is_to_scale:
        axes.change({"DataAspectRatio": np.ones((1, 3))})
    for trace in sketch.traces:
        _add(axes, trace)
    names = ("Title", "XLabel", "YLabel", "ZLabel")
    for name, text in zip(names, (sketch.title, *sketch.labels), strict=False):
        axes.label(name).change({"String": text})


def _add(axes: AxesHandle, trace: Stroke) -> Handle:
    from matplotlib.colors import to_rgb

    look: dict[str, Any] = {"Color": np.array([to_rgb(trace.colour)]), "LineWidth": 1.0}
    if trace.marker:
        size = 16 if trace.marker == "." else 7
        look |= {"Marker": trace.marker, "LineStyle": "none", "MarkerSize": size}
    return axes.add(marks.LINE, dict(zip(marks.POINTS, trace.points, strict=False)), look)
