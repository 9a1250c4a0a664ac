"""Plots of a matrix: surfaces, contours and images, and the colours that stand for its numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.matlab.graphics.curves import read_series
from nnclone.matlab.graphics.handle import (
    EMPTY,
    Handle,
    Settings,
    as_handles,
    is_on,
    properties_from,
)
from nnclone.matlab.graphics.lettering import FONT, FONT_SCALE
from nnclone.matlab.graphics.marks import FACES, POINTS, STROKE
from nnclone.matlab.graphics.panels import AxesHandle, Kind, Label, target_axes
from nnclone.matlab.graphics.rulers import OBLIQUE
from nnclone.matlab.graphics.style import colour_or, stroke
from nnclone.matlab.values import size_text, to_numbers
from nnclone.options import split_at_first_name

_CAPTIONS = ("Label", "Title", "XLabel", "YLabel")
_MOST_FACES = 80  # along each side of a surface in 3-D, where matplotlib is slow


def _grid(function: str, data: Sequence[Any]) -> Settings:
    """Return x, y and z as matrices of one size, from ``Z`` or from ``x, y, Z``."""
    z = data[2] if len(data) > 2 else data[0]
    if z.ndim > 2 or min(z.shape) < 2:
        raise ValueError(f"{function} needs a matrix of heights, but got {size_text(z)}.")
    x, y = data[:2] if len(data) > 2 else (np.arange(1.0, n + 1)[None] for n in z.shape[::-1])
    if 1 in x.shape and 1 in y.shape:
        x, y = np.meshgrid(x.ravel(), y.ravel())
    if not x.shape == y.shape == z.shape:
        sizes = ", ".join(map(size_text, data[:3]))
        raise ValueError(
            f"{function} needs an x for each column and a y for each row: got {sizes}."
        )
    return {"XData": x, "YData": y, "ZData": z.real.astype(np.float64)}


def _draw_surface(axes: AxesHandle, settings: Settings) -> Any:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize

    x, y, z = (to_numbers(settings[name]) for name in POINTS)
    values, scale = to_numbers(settings["CData"]), axes.colour_map()
    mapping = ScalarMappable(Normalize(scale["vmin"], scale["vmax"]), scale["cmap"])
    mapping.norm.autoscale_None(np.ma.masked_invalid(values))
    if axes.is_3d:
        rows, columns = (np.linspace(0, n - 1, min(n, _MOST_FACES)).astype(int) for n in z.shape)
        x, y, z, values = (matrix[np.ix_(rows, columns)] for matrix in (x, y, z, values))
    own = mapping.to_rgba(values[:-1, :-1].ravel())
    look = stroke(settings) | {"facecolor": colour_or(settings["FaceColor"], own)}
    look |= {"edgecolor": colour_or(settings["EdgeColor"], own), "linewidth": look["linewidth"] / 2}
    points = np.dstack([x, y, z] if axes.is_3d else [x, y]).astype(np.float64)
    corners = [points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]]
    faces = np.stack(corners, axis=2)
    if not axes.is_3d:
        faces[_hidden_from_above(axes, settings)[:-1, :-1]] = np.nan
    shapes = _add_faces(axes, faces.reshape(-1, 4, points.shape[2]), look)
    shapes.set(alpha=float(settings["FaceAlpha"]), cmap=mapping.cmap, norm=mapping.norm)
    return [shapes]


def _hidden_from_above(axes: AxesHandle, settings: Settings) -> Any:
    """Tell where another surface on the same grid is higher. Scripts show class regions so."""
    hidden = np.zeros(settings["ZData"].shape, bool)
    for other in [mark.settings for mark in axes.marks if mark.kind is _SURFACE]:
        if all(np.array_equal(other[name], settings[name]) for name in ("XData", "YData")):
            hidden |= other["ZData"] > settings["ZData"]
    return hidden


def _add_faces(axes: AxesHandle, corners: Any, look: dict[str, Any]) -> Any:
    from matplotlib.collections import PolyCollection
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection  # type: ignore[import-untyped]

    drawing = axes.drawing
    if not axes.is_3d:
        shapes = drawing.add_collection(PolyCollection(corners, **look))
        drawing.autoscale(None)
        return shapes
    had_data, known = drawing.has_data(), corners[np.isfinite(corners).all(axis=(1, 2))]
    shapes = drawing.add_collection(Poly3DCollection(corners, **look), autolim=False)
    drawing.auto_scale_xyz(*known.T, had_data)
    return shapes


def _draw_contours(axes: AxesHandle, settings: Settings) -> Any:
    drawing, data = axes.drawing, [to_numbers(settings[name]) for name in POINTS]
    levels = np.unique(to_numbers(settings["LevelList"]))
    look = axes.colour_map() | ({"levels": levels} if levels.size else {})
    if axes.is_3d:
        look["offset"] = float(settings["Floor"])
    artists = [drawing.contourf(*data, **look)] if is_on(settings["Fill"]) else []
    if (own := colour_or(settings["LineColor"], None)) is not None:
        look |= {"cmap": None, "colors": [own]}
    line = stroke(settings)
    lines = drawing.contour(
        *data, linewidths=line["linewidth"], linestyles=line["linestyle"], **look
    )
    if is_on(settings["ShowText"]):
        lines.clabel(fontsize=8)
    return [*artists, lines]


def _draw_image(axes: AxesHandle, settings: Settings) -> Any:
    values, look = to_numbers(settings["CData"]), axes.colour_map()
    edges = []
    for name, count in (("XData", values.shape[1]), ("YData", len(values))):
        centres = to_numbers(settings[name]).ravel(order="F").tolist() or [1, count]
        first, last = centres[0], centres[-1]
        half = (last - first) / (count - 1) / 2 if count > 1 and last != first else 0.5
        edges += [first - half, first + (2 * count - 1) * half]
    if values.ndim == 3:  # true colours
        values, look = values if values.dtype == np.uint8 else values.clip(0, 1), {}
    elif settings["CDataMapping"].lower() == "direct":  # each number is a row of the colour map
        look |= {"vmin": 1, "vmax": getattr(look["cmap"], "N", 256)}
    drawing = axes.drawing
    picture = drawing.imshow(
        values, origin="lower", extent=edges, aspect=drawing.get_aspect(), **look
    )
    drawing.yaxis.set_inverted(axes.settings["YDir"].lower() == "reverse")
    return [picture]


_LEVELS = {"LevelList": EMPTY, "Fill": "off", "LineColor": "flat", "ShowText": "off", "Floor": 0}
_PIXELS = {"XData": EMPTY, "YData": EMPTY, "CData": EMPTY, "CDataMapping": "direct"}
_SURFACE = Kind("surface", POINTS | FACES | {"CData": EMPTY}, _draw_surface, is_backdrop=True)
_CONTOURS = Kind("contour", POINTS | STROKE | _LEVELS, _draw_contours, in_legend=False)
_IMAGE = Kind("image", _PIXELS, _draw_image, in_legend=False)
_IN_SPACE = {"View": OBLIQUE, "XGrid": "on", "YGrid": "on", "ZGrid": "on"}


def _surface(function: str, arguments: Sequence[Any], frame: Settings, **look: Any) -> Any:
    axes, rest = target_axes(arguments)
    [(data, _), *_], properties = read_series(function, rest, 4)
    own = _grid(function, data)
    own["CData"] = data[-1] if len(data) in (2, 4) else own["ZData"]
    axes.start_plot(**frame)
    return axes.add(_SURFACE, own, look, properties)


def surf(*arguments: Any) -> Any:
    """Draw a surface in colours: ``surf(Z)``, ``surf(x, y, Z)``."""
    return _surface("surf", arguments, _IN_SPACE)


def mesh(*arguments: Any) -> Any:
    """Draw a surface as a net: ``mesh(Z)``, ``mesh(x, y, Z)``."""
    return _surface("mesh", arguments, _IN_SPACE, FaceColor="w", EdgeColor="flat")


def _with_contours(surface: Any) -> Any:
    """Add contours on the floor below a surface, and return both handles."""
    floor = {"Floor": np.nanmin(surface.ZData)}
    lines = surface.axes.add(_CONTOURS, {name: surface.read(name) for name in POINTS}, floor)
    return as_handles([surface, lines])


def surfc(*arguments: Any) -> Any:
    """Draw as `surf` does, with contours below."""
    return _with_contours(surf(*arguments))


def meshc(*arguments: Any) -> Any:
    """Draw as `mesh` does, with contours below."""
    return _with_contours(mesh(*arguments))


def pcolor(*arguments: Any) -> Any:
    """Draw a surface as it looks from above."""
    return _surface("pcolor", arguments, {"Box": "on"})


def shading(*arguments: Any) -> None:
    """Hide the edges of surfaces with 'flat' or 'interp', or show them with 'faceted'."""
    axes, [style] = target_axes(arguments)
    for mark in axes.marks:
        if mark.kind is _SURFACE:
            mark.change({"EdgeColor": "k" if style.lower() == "faceted" else "flat"})


def _contours(function: str, arguments: Sequence[Any], nargout: int, **look: Any) -> Any:
    axes, rest = target_axes(arguments)
    [(data, spec), *_], properties = read_series(function, rest, 4)
    own = _grid(function, data)
    if len(data) in (2, 4) and data[-1].size == 1:  # so many levels between the extremes
        ends = np.nanmin(own["ZData"]), np.nanmax(own["ZData"])
        levels = np.linspace(*ends, int(data[-1].item()) + 2)
        own["LevelList"] = levels if look else levels[1:-1]
    elif len(data) in (2, 4):
        own["LevelList"] = data[-1]
    if "Color" in spec:
        look["LineColor"] = spec.pop("Color")
    axes.start_plot(Box="on")
    drawn = axes.add(_CONTOURS, own, look, spec, properties)
    # MATLAB's first output lists the points of the lines. Here it only serves `clabel`.
    outline = Handle("contour matrix", {}, drawn)
    return (outline, drawn) if nargout > 1 else outline


def clabel(outline: Handle, *more: Any) -> None:
    """Write the heights on the lines that `contour` drew."""
    outline.read("Parent").change({"ShowText": "on"})


def contour(*arguments: Any, nargout: int = 1) -> Any:
    """Draw lines of equal height: ``contour(Z)``, ``contour(x, y, Z, levels)``."""
    return _contours("contour", arguments, nargout)


def contourf(*arguments: Any, nargout: int = 1) -> Any:
    """Draw as `contour` does, and fill the areas between the lines."""
    return _contours("contourf", arguments, nargout, Fill="on", LineColor="k")


def _image(function: str, arguments: Sequence[Any], mapping: str) -> Any:
    axes, rest = target_axes(arguments)
    given, pairs = split_at_first_name(rest)
    data = list(given)
    limits = {"CLim": data.pop()} if len(data) in (2, 4) else {}
    if len(data) not in (1, 3):
        raise TypeError(f"{function} takes a matrix C, or x, y and C.")
    own = dict(zip(("CData", "YData", "XData"), data[::-1], strict=False))
    axes.start_plot(Box="on", YDir="reverse")
    axes.change(limits)
    drawn = axes.add(_IMAGE, own, {"CDataMapping": mapping}, properties_from(function, pairs))
    if len(axes.marks) == 1:
        edges = np.sort(np.reshape(drawn.artists[0].get_extent(), (2, 2)))
        axes.change({"XLim": edges[0], "YLim": edges[1]})
    return drawn


def image(*arguments: Any) -> Any:
    """Draw a matrix whose numbers are rows of the colour map, or an m x n x 3 array of colours."""
    return _image("image", arguments, "direct")


def imagesc(*arguments: Any) -> Any:
    """Draw a matrix in colours that span its range: ``imagesc(C)``, ``imagesc(C, [low, high])``."""
    return _image("imagesc", arguments, "scaled")


class ColourBar(Handle):
    """The scale of colours beside axes."""

    axes: AxesHandle
    caption: Label

    def __init__(self, axes: AxesHandle) -> None:
        super().__init__("colorbar", FONT | {"Location": "eastoutside", "Ticks": EMPTY}, axes)
        caption = Label(self, lambda: axes.drawing.child_axes[0].yaxis.label)
        vars(self).update(axes=axes, caption=caption)

    def measured(self) -> dict[str, Any]:
        return super().measured() | dict.fromkeys(_CAPTIONS, lambda: self.caption)

    def show_changes(self, changed: Settings) -> None:
        from matplotlib.cm import ScalarMappable

        self.remove()
        artists = [artist for mark in self.axes.marks for artist in mark.artists]
        scaled = [a for a in artists if hasattr(a, "norm") and a.norm.scaled()]
        shown = scaled[0] if scaled else ScalarMappable(cmap=self.axes.colour_map()["cmap"])
        drawing = self.axes.drawing
        place = drawing.inset_axes((1.12 if self.axes.is_3d else 1.03, 0, 0.045, 1))
        ticks = to_numbers(self.settings["Ticks"]).ravel().tolist() or None
        drawing.get_figure().colorbar(ScalarMappable(shown.norm, shown.cmap), place, ticks=ticks)
        place.tick_params(labelsize=FONT_SCALE * float(self.settings["FontSize"]), direction="in")
        self.caption.change({})
        self.axes.scale = self

    def remove(self) -> None:
        self.axes.scale = None
        for place in list(self.axes.drawing.child_axes):
            place.remove()


def colorbar(*arguments: Any) -> Any:
    """Show which colour stands for which number. ``colorbar('off')`` removes it."""
    axes, rest = target_axes(arguments)
    handle = ColourBar(axes)
    if len(rest) % 2 and rest.pop(0).lower() in ("off", "hide", "delete"):
        return handle.remove()
    handle.change(properties_from("colorbar", rest))
    return handle
