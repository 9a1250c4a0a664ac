"""The properties of axes: limits, ticks, scales, the grid and the box."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nnclone.matlab.graphics.handle import EMPTY, Handle, Settings, is_on
from nnclone.matlab.graphics.lettering import FONT, FONT_SCALE, TEXT, text_lines, write
from nnclone.matlab.graphics.style import COLOUR_ORDER, colour
from nnclone.matlab.values import to_numbers

FROM_ABOVE = (0, 90)
OBLIQUE = np.array([[-37.5, 30]])
_OF_EACH_AXIS = {
    "Lim": EMPTY,
    "LimMode": "auto",
    "Tick": EMPTY,
    "TickMode": "auto",
    "TickLabel": "",
    "TickLabelFormat": "%g",
    "TickLabelRotation": 0,
    "Scale": "linear",
    "Dir": "normal",
    "Color": "k",
    "Grid": "off",
    "MinorGrid": "off",
    "MinorTick": "off",
}
_TICK_FORMATS = {"auto": "%g", "percentage": "%g%%", "degrees": "%g°"}
DEFAULTS: Settings = {
    letter + name: value for letter in "XYZ" for name, value in _OF_EACH_AXIS.items()
} | {
    "Box": "off",
    "Color": "w",
    "LineWidth": 0.5,
    "TickDir": "in",
    "TickLabelInterpreter": "tex",
    "GridLineStyle": "-",
    "GridAlpha": 0.15,
    "GridColor": "k",
    "XAxisLocation": "bottom",
    "YAxisLocation": "left",
    "Position": EMPTY,
    "DataAspectRatio": EMPTY,
    "PlotBoxAspectRatio": EMPTY,
    "View": np.array([FROM_ABOVE], float),
    "NextPlot": "replace",
    "ColorOrder": COLOUR_ORDER,
    "ColorOrderIndex": 1,
    "Colormap": EMPTY,
    "CLim": EMPTY,
    # These are kept for `get`, but change nothing here.
    "Units": "normalized",
    "Layer": "bottom",
    "TickLength": EMPTY,
    "LooseInset": EMPTY,
    "TightInset": np.zeros((1, 4)),
}


class Ruler(Handle):
    """One axis, such as ``ax.XAxis``. Its properties are those of the axes under other names."""

    forwarded: dict[str, str]

    def __init__(self, axes: Handle, letter: str) -> None:
        names = {
            "Limits": "Lim",
            "TickValues": "Tick",
            "TickLabels": "TickLabel",
            "Direction": "Dir",
        }
        names |= {
            name: name for name in ("Color", "Scale", "TickLabelRotation", "MinorTick", "Label")
        }
        names["TickLabelFormat"] = "TickLabelFormat"
        forwarded = {own: letter + name for own, name in names.items()} | {n: n for n in FONT}
        super().__init__("ruler", dict.fromkeys(forwarded), axes)
        vars(self).update(forwarded=forwarded)

    def read(self, name: str) -> Any:
        assert self.holder is not None
        return self.holder.read(self.forwarded.get(self.spelling(name), name))

    def show_changes(self, changed: Settings) -> None:
        assert self.holder is not None
        self.holder.change({self.forwarded.get(name, name): changed[name] for name in changed})


def give_matlab_look(axes: Any) -> None:
    from nnclone.matlab.graphics.layout import RoundTicks

    for axis in _each_axis(axes).values():
        axis.set_major_locator(RoundTicks())
    axes.margins(0, tight=False)
    axes.set_axisbelow(True)
    axes.ticklabel_format(useOffset=False, scilimits=(-3, 5), useMathText=True)
    if axes.name == "3d":
        axes.grid(False)
        for axis in _each_axis(axes).values():
            axis.pane.set(facecolor="none", edgecolor="0.6", alpha=None)
    apply(axes, DEFAULTS | TEXT, {"Box": "off", "FontSize": 10, "TickDir": "in"})


def _each_axis(axes: Any) -> dict[str, Any]:
    letters = "XYZ" if axes.name == "3d" else "XY"
    return {letter: getattr(axes, f"{letter.lower()}axis") for letter in letters}


def _is_twinned(axes: Any) -> bool:
    return len(axes.get_shared_x_axes().get_siblings(axes)) > 1


def readers(axes: Any) -> dict[str, Callable[[], Any]]:
    """Return how to read the limits, the ticks and the position, which follow the data."""
    found: dict[str, Callable[[], Any]] = {
        "Position": lambda: np.array([axes.get_position().bounds])
    }
    for letter, axis in _each_axis(axes).items():
        found[f"{letter}Lim"] = partial(_limits, axes, letter)
        found[f"{letter}Tick"] = partial(_ticks, axes, letter, axis)
    return found


def _limits(axes: Any, letter: str) -> Any:
    return np.sort([getattr(axes, f"get_{letter.lower()}lim")()]).astype(np.float64)


def _ticks(axes: Any, letter: str, axis: Any) -> Any:
    low, high = _limits(axes, letter)[0]
    ticks, slack = np.array(axis.get_majorticklocs(), np.float64), 1e-9 * (high - low)
    return ticks[None, (ticks >= low - slack) & (ticks <= high + slack)]


def apply(axes: Any, settings: Settings, changed: Settings) -> None:
    """Carry the `changed` properties over to matplotlib's axes."""
    each_axis = _each_axis(axes)
    for name, value in changed.items():
        if name[1:] not in _OF_EACH_AXIS or name[0] not in "XYZ":
            _apply_to_all(axes, name, value, settings)
        elif name[0] in each_axis:
            _apply_to_axis(axes, name, value, settings)


def _apply_to_axis(axes: Any, name: str, value: Any, settings: Settings) -> None:
    from matplotlib.ticker import AutoMinorLocator, FixedLocator, FormatStrFormatter, NullLocator

    from nnclone.matlab.graphics.layout import RoundTicks

    letter = name[0]
    axis, small = _each_axis(axes)[letter], letter.lower()
    is_linear = axis.get_scale() == "linear"
    match name[1:]:
        case "Lim":
            _set_limits(axes, letter, to_numbers(value).ravel())
        case "LimMode" if value.lower() == "auto":
            axes.autoscale(True, axis=small, tight=False)
        case "LimMode":
            _set_limits(axes, letter, _limits(axes, letter)[0])
        case "Tick":
            axis.set_major_locator(FixedLocator(to_numbers(value).ravel().tolist()))
        case "TickMode" if value.lower() == "auto" and is_linear:
            axis.set_major_locator(RoundTicks())
        case "TickLabel":
            _set_tick_labels(axes, letter, text_lines(value), settings)
        case "TickLabelFormat":
            axis.set_major_formatter(FormatStrFormatter(_TICK_FORMATS.get(value, value)))
        case "TickLabelRotation":
            axis.set_tick_params(labelrotation=float(value))
        case "Scale" if value.lower() != axis.get_scale():
            is_log = value.lower() == "log"
            getattr(axes, f"set_{small}scale")(
                value.lower(), **{"nonpositive": "mask"} if is_log else {}
            )
            if not is_log:
                axis.set_major_locator(RoundTicks())
        case "Dir":
            axis.set_inverted(value.lower() == "reverse")
        case "Color":
            axis.set_tick_params(colors=colour(value))
            axis.label.set_color(colour(value))
        case "Grid":
            _set_grid(axes, axis, "major", is_on(value), settings)
        case "MinorGrid" | "MinorTick":
            if is_linear:
                axis.set_minor_locator(AutoMinorLocator() if is_on(value) else NullLocator())
            _set_grid(axes, axis, "minor", is_on(settings[f"{letter}MinorGrid"]), settings)


def _set_limits(axes: Any, letter: str, limits: Any) -> None:
    if len(limits) != 2 or not limits[0] < limits[1]:
        raise ValueError(
            f"Limits must be two numbers, the smaller first, but got {limits.tolist()}."
        )
    usable = np.isfinite(limits)  # an infinite limit follows the data
    if _each_axis(axes)[letter].get_scale() == "log":
        usable &= limits > 0
    low, high = np.where(usable, limits, _limits(axes, letter)[0])
    if low < high:
        axes.set_adjustable("box")
        getattr(axes, f"set_{letter.lower()}bound")(low, high)
        getattr(axes, f"set_autoscale{letter.lower()}_on")(False)


def _set_tick_labels(axes: Any, letter: str, labels: list[str], settings: Settings) -> None:
    """Label the ticks. MATLAB repeats a list that is too short."""
    from matplotlib.ticker import FixedFormatter, FixedLocator

    axis = _each_axis(axes)[letter]
    if not isinstance(axis.get_major_locator(), FixedLocator):
        axis.set_major_locator(FixedLocator(_ticks(axes, letter, axis)[0].tolist()))
    style = TEXT | {"FontSize": settings["FontSize"], "Visible": "on"}
    style["Interpreter"] = settings["TickLabelInterpreter"]
    shown = []
    for place, tick in enumerate(axis.get_major_ticks(len(axis.get_majorticklocs()))):
        write(tick.label1, labels[place % len(labels)] if labels else "", style)
        shown.append(tick.label1.get_text())
    axis.set_major_formatter(FixedFormatter(shown))


def _set_grid(axes: Any, axis: Any, which: str, is_shown: bool, settings: Settings) -> None:
    if axes.name == "3d":
        axes.grid(is_shown or which == "minor")
    elif not is_shown:
        axis.grid(False, which)
    else:
        dashes = ":" if which == "minor" else settings["GridLineStyle"]
        look = {"color": colour(settings["GridColor"]), "alpha": float(settings["GridAlpha"])}
        axis.grid(True, which, linestyle=dashes, linewidth=0.8, **look)


def _apply_to_all(axes: Any, name: str, value: Any, settings: Settings) -> None:
    is_flat = axes.name != "3d"
    match name:
        case "Box" if is_flat and not _is_twinned(axes):
            axes.spines[["top", "right"]].set_visible(is_on(value))
            axes.tick_params(which="both", top=is_on(value), right=is_on(value))
        case "Color":
            axes.set_facecolor(colour(value))
        case "Visible":
            (axes.set_axis_on if is_on(value) else axes.set_axis_off)()
        case "FontSize":
            axes.tick_params(labelsize=FONT_SCALE * float(value))
        case "LineWidth":
            axes.spines[:].set_linewidth(max(float(value), 0.8))
        case "TickDir":
            axes.tick_params(which="both", direction=value.lower().replace("both", "inout"))
        case "GridLineStyle" | "GridAlpha" | "GridColor":
            apply(axes, settings, {grid: settings[grid] for grid in ("XGrid", "YGrid")})
        case "XAxisLocation" | "YAxisLocation" if is_flat and value.lower() in ("top", "right"):
            axis = _each_axis(axes)[name[0]]
            axis.set_ticks_position(value.lower())
            axis.set_label_position(value.lower())
        case "Position":
            axes.set_axes_locator(None)
            axes.set_position(to_numbers(value).ravel())
        case "DataAspectRatio":
            ratio = to_numbers(value).ravel()
            axes.set_aspect((ratio[0] / ratio[1] if is_flat else "equal") if ratio.size else "auto")
            if is_flat and axes.get_autoscale_on() and not _is_twinned(axes):
                axes.set_adjustable("datalim")  # the limits grow, and the box stays
        case "PlotBoxAspectRatio":
            axes.set_adjustable("box")
            ratio = to_numbers(value).ravel()
            axes.set_box_aspect((ratio[1] / ratio[0] if is_flat else ratio) if ratio.size else None)
        case "View" if not is_flat:
            azimuth, elevation = to_numbers(value).ravel()
            axes.view_init(elevation, azimuth - 90)
