"""The plots of the textbook exercises: a neuron's error surface, and vectors in colours."""

from typing import Any

import numpy as np

from nnclone.functions import transfer
from nnclone.matlab import graphics
from nnclone.matlab.base.arguments import choice
from nnclone.matlab.graphics.handle import are_handles, as_handles
from nnclone.matlab.graphics.style import COLOUR_ORDER
from nnclone.matlab.values import to_numbers, to_value

_TRANSFERS = ("purelin", "tansig", "logsig", "hardlim", "hardlims", "satlin", "satlins", "radbas")


def errsurf(P: Any, T: Any, weights: Any, biases: Any, function: Any) -> Any:
    """Return one neuron's sum of squared errors: a row for each bias, a column for each weight."""
    p, t, w, b = (to_numbers(value) for value in (P, T, weights, biases))
    if p.shape != t.shape or len(p) != 1:
        raise ValueError("errsurf needs P and T as rows of the same length.")
    net_inputs = w.reshape(1, -1, 1) * p + b.reshape(-1, 1, 1)
    respond = getattr(transfer, choice("errsurf", function, *_TRANSFERS))
    errors = t - respond(net_inputs.reshape(-1, p.size))
    return to_value(np.square(errors).sum(axis=1).reshape(b.size, w.size))


def plotes(weights: Any, biases: Any, errors: Any, view: Any = None) -> None:
    """Draw what `errsurf` gives as a surface, and its contours beside it."""
    graphics.clf()
    for place, draw, title in ((1, graphics.surf, "Surface"), (2, graphics.contourf, "Contour")):
        axes = graphics.subplot(1, 2, place)
        draw(weights, biases, errors)
        graphics.title(f"Error {title}")
        graphics.xlabel("Weight W")
        graphics.ylabel("Bias B")
        if place == 1:
            axes.change({} if view is None else {"View": view})
            graphics.zlabel("Sum Squared Error")


def plotep(weight: Any, bias: Any, error: Any, earlier: Any = None) -> Any:
    """Mark a point in both halves of `plotes`, and join it to the point of an earlier call."""
    point = np.array([[to_numbers(value).item()] for value in (weight, bias, error)])
    path = np.hstack([earlier[0, 0].UserData, point]) if are_handles(earlier) else point
    marks = []
    for place, dimensions in ((1, 3), (2, 2)):
        graphics.subplot(1, 2, place)
        look = ("Color", "r", "Marker", "o", "UserData", point)
        marks.append(graphics.line(*path[:dimensions, None], *look))
    return as_handles(marks)


def plotvec(X: Any, colours: Any = 1, marker: Any = "+") -> None:
    """Plot the first two rows of each column as a point, in a colour for each number."""
    points, numbers = to_numbers(X), to_numbers(colours).ravel()
    x, y = points[0], points[1] if len(points) > 1 else np.zeros_like(points[0])
    chosen = (np.broadcast_to(numbers, len(x)).astype(int) - 1) % len(COLOUR_ORDER)
    graphics.scatter(x[None], y[None], 36, COLOUR_ORDER[chosen], marker)
