"""Charts that show a matrix as coloured cells with their numbers."""

from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.base.groups import confusionmat
from nnclone.matlab.graphics import marks
from nnclone.matlab.graphics.handle import EMPTY, Handle, Settings, is_on, properties_from
from nnclone.matlab.graphics.lettering import FONT, text_lines
from nnclone.matlab.graphics.panels import current_axes
from nnclone.matlab.graphics.surfaces import colorbar, imagesc
from nnclone.matlab.values import shape_of, size_text, to_numbers
from nnclone.options import split_at_first_name

_LABELS = ("Title", "XLabel", "YLabel")
_LOOK = FONT | dict.fromkeys(_LABELS, "") | {"ColorLimits": EMPTY, "ColorbarVisible": "off"}
_LOOK |= {"Colormap": np.linspace([0.95, 0.97, 1], [0, 0.447, 0.741], 256)}
_LOOK |= {"CellLabelFormat": "%0.4g", "GridVisible": "on"}


class MatrixChart(Handle):
    """What `heatmap` gives. It draws itself afresh at each change."""

    def __init__(self, kind: str, data: Settings) -> None:
        axes = current_axes()
        super().__init__(kind, _LOOK | data, axes.window)
        vars(self).update(axes=axes)

    def values(self) -> Any:
        return to_numbers(self.settings["ColorData"])

    def names(self) -> list[list[str]]:
        """Return the names of the columns, and those of the rows."""
        return [text_lines(self.settings[f"{letter}DisplayLabels"]) for letter in "XY"]

    def write(self, x: float, y: float, words: str, colour: str = "k") -> None:
        look = {"HorizontalAlignment": "center", "FontSize": self.settings["FontSize"]}
        place = {"Position": np.array([x, y]), "String": words, "Color": colour}
        self.axes.add(marks.WORDS, place, look)

    def show_changes(self, changed: Settings) -> None:
        settings, values, axes = self.settings, self.values(), self.axes
        if tuple(map(len, self.names())) != values.shape[::-1]:
            raise ValueError(
                f"A chart of {size_text(values)} needs as many names of rows and columns."
            )
        axes.reset()
        imagesc(axes, values)
        axes.change({"Colormap": settings["Colormap"], "CLim": settings["ColorLimits"]})
        for letter, names in zip("XY", self.names(), strict=True):
            ticks = np.arange(1.0, len(names) + 1)
            axes.change({f"{letter}Tick": ticks, f"{letter}TickLabel": Cell(names)})
        colours = axes.marks[0].artists[0].to_rgba(values)
        is_dark = (colours[..., :3].mean(axis=2) < 0.5) & np.isfinite(values)
        for row, column in np.ndindex(values.shape if max(values.shape) <= 25 else (0, 0)):
            words = settings["CellLabelFormat"] % values[row, column]
            self.write(column + 1, row + 1, words, "w" if is_dark[row, column] else "k")
        for name in _LABELS:
            axes.label(name).change({"String": settings[name]})
        if is_on(settings["ColorbarVisible"]):
            colorbar(axes)


class ConfusionChart(MatrixChart):
    """What `confusionchart` gives. A summary shows how much of a row or a column is right."""

    def measured(self) -> dict[str, Any]:
        return super().measured() | {"NormalizedValues": self.values}

    def names(self) -> list[list[str]]:
        return [text_lines(self.settings["ClassLabels"])] * 2

    def _shares(self, kind: str) -> Any:
        counts = super().values()
        axes = {"row-normalized": 1, "column-normalized": 0, "total-normalized": None}
        if kind == "absolute":
            return counts.copy()
        if kind not in axes:
            raise ValueError(f"Choose 'absolute' or one of {', '.join(axes)}, not {kind!r}.")
        with np.errstate(invalid="ignore"):
            return counts / counts.sum(axes[kind], keepdims=True)

    def values(self) -> Any:
        return self._shares(self.settings["Normalization"])

    def show_changes(self, changed: Settings) -> None:
        super().show_changes(changed)
        beyond = len(self.values()) + 1
        for name, letter in (("RowSummary", "X"), ("ColumnSummary", "Y")):
            if (kind := self.settings[name]) != "off":
                self.axes.change({f"{letter}Lim": np.array([0.5, beyond + 0.5])})
                for k, right in enumerate(np.diag(self._shares(kind)), start=1):
                    x, y = (beyond, k) if letter == "X" else (k, beyond)
                    self.write(x, y, f"{right:g}" if kind == "absolute" else f"{right:.1%}")


def heatmap(*arguments: Any) -> MatrixChart:
    """Show a matrix: ``heatmap(C)``, ``heatmap(column_names, row_names, C)``."""
    data, pairs = split_at_first_name(arguments)
    if len(data) not in (1, 3):
        raise TypeError("heatmap takes a matrix, or the column names, the row names and a matrix.")
    values = to_numbers(data[-1]).copy()
    x, y = data[:-1] or [np.arange(1.0, n + 1) for n in values.shape[::-1]]
    own = {"ColorData": values, "XDisplayLabels": x, "YDisplayLabels": y, "ColorbarVisible": "on"}
    chart = MatrixChart("heatmap", own)
    chart.change(properties_from("heatmap", pairs))
    return chart


def confusionchart(*arguments: Any) -> ConfusionChart:
    """Show a confusion matrix: ``confusionchart(known, predicted)``, ``confusionchart(counts)``."""
    (first, *rest), pairs = split_at_first_name(arguments)
    if rest and 1 in shape_of(first):
        counts, classes = confusionmat(first, *rest, nargout=2)
    else:
        counts, classes = (
            first,
            rest[0] if rest else np.arange(1.0, shape_of(first)[0] + 1)[:, None],
        )
    own = {"ColorData": to_numbers(counts).copy(), "ClassLabels": classes}
    own |= {"XLabel": "Predicted Class", "YLabel": "True Class", "Normalization": "absolute"}
    chart = ConfusionChart("confusionchart", own | {"RowSummary": "off", "ColumnSummary": "off"})
    chart.change(properties_from("confusionchart", pairs))
    return chart
