"""The Figure that plots return. It imports matplotlib, so import it only when drawing."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import matplotlib
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from nnclone.files.atomic import check_unprotected
from nnclone.plots.fonts import complete_font

_PRINT_DPI = 300
# A layout engine of None means the default of rcParams, which may be automatic too.
_BY_HAND: Any = {"figure.autolayout": False, "figure.constrained_layout.use": False}


def in_notebook() -> bool:
    """Tell whether figures appear as pictures below a cell, as in Jupyter and Spyder."""
    return "inline" in matplotlib.get_backend()


class ToolboxFigure(Figure):
    """A figure that picks fonts as it is drawn, so that text added later gets them too."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._lay_out_automatically()

    @classmethod
    def adopt(cls, figure: Figure, size: tuple[float, float]) -> Figure | None:
        """Take over a figure if it is empty, keeping a size that its owner chose."""
        if figure.get_children() != [figure.patch]:
            return None
        if type(figure) is Figure:
            # The owner may hold this very object, so it cannot be replaced by a new one.
            figure.__class__ = cls
        if not isinstance(figure, cls):
            return None
        if list(figure.get_size_inches()) == list(matplotlib.rcParams["figure.figsize"]):
            figure.set_size_inches(size)
        figure._lay_out_automatically()
        return figure

    def _lay_out_automatically(self) -> None:
        self.set_layout_engine("constrained", w_pad=0.08, h_pad=0.08)

    def draw(self, renderer: RendererBase) -> None:
        self._complete_fonts()
        super().draw(renderer)

    def savefig(self, fname: Any, **options: Any) -> None:
        """Save at print resolution, unless another one was asked for."""
        if isinstance(fname, str | os.PathLike):
            name = os.fspath(fname)
            if not (options.get("format") or os.path.splitext(name)[1][1:]):  # matplotlib adds one
                name = f"{name.rstrip('.')}.{self.canvas.get_default_filetype()}"
            check_unprotected(name)
        if matplotlib.rcParams["savefig.dpi"] == "figure":
            options.setdefault("dpi", max(self.dpi, _PRINT_DPI))
        with self._at_resolution(options.get("dpi")), self._laid_out_once():
            super().savefig(fname, **options)

    @contextmanager
    def _at_resolution(self, dpi: Any) -> Iterator[None]:
        """Let the layout and the picture share their measured texts, where no window would jump."""
        before = self.dpi
        if type(self.canvas) is FigureCanvasAgg and isinstance(dpi, int | float) and dpi > 0:
            self.set_dpi(dpi)
        try:
            yield
        finally:
            self.set_dpi(before)

    @contextmanager
    def _laid_out_once(self) -> Iterator[None]:
        """Lay the figure out and hold it so, or matplotlib would draw it twice to save it."""
        engine = self.get_layout_engine()
        if not isinstance(engine, ConstrainedLayoutEngine):
            yield
            return
        self._complete_fonts()
        with suppress(ValueError):  # as matplotlib does, for a figure that is too small
            engine.execute(self)
        with matplotlib.rc_context(_BY_HAND):
            self.set_layout_engine(None)
            try:
                yield
            finally:
                self.set_layout_engine(engine)

    def tight_layout(self, **options: Any) -> None:
        """Hand the layout to the user, who need not know that it was automatic before."""
        self._complete_fonts()
        self._lay_out_by_hand()
        super().tight_layout(**options)

    def subplots_adjust(self, *margins: Any, **options: Any) -> None:
        """Hand the layout to the user, since an automatic one would ignore these margins."""
        self._lay_out_by_hand()
        super().subplots_adjust(*margins, **options)

    def _lay_out_by_hand(self) -> None:
        with matplotlib.rc_context(_BY_HAND):
            self.set_layout_engine(None)

    def _complete_fonts(self) -> None:
        for text in self.findobj(Text):
            if text.get_visible():  # most are the hidden labels of ticks
                complete_font(text)

    def _repr_png_(self) -> bytes | None:
        """Draw a figure made without pyplot: notebooks learn to show figures only from pyplot."""
        if self.canvas.manager is not None:
            return None
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=self.dpi)
        return picture.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> None:
        """Leave pyplot when a notebook displays the figure, or the cell's end would repeat it."""
        if in_notebook():
            import matplotlib.pyplot as plt

            plt.close(self)
