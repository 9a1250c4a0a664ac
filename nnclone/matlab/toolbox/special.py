"""Toolbox names that mean more, or less, in a script than in the toolbox."""

from typing import Any

from nnclone.files import generate
from nnclone.matlab.base.paths import path_to_write
from nnclone.matlab.base.session import say_once
from nnclone.matlab.graphics.control import set_view
from nnclone.matlab.graphics.figures import draw_aside
from nnclone.matlab.graphics.handle import as_handles, handles_in
from nnclone.matlab.graphics.panels import current_axes
from nnclone.matlab.toolbox.conventions import for_toolbox
from nnclone.matlab.values import shape_of, to_value
from nnclone.network.network import Network, UnsupportedNetwork
from nnclone.plots import diagram, vectors


def view(*arguments: Any, nargout: int = 1) -> Any:
    """Draw a network, as ``view(net)``, or turn the axes, as ``view(azimuth, elevation)``."""
    if arguments and isinstance(arguments[0], Network | UnsupportedNetwork):
        return draw_aside(diagram.view, *arguments)
    return set_view(*arguments, nargout=nargout)


def _axes_for(dimensions: int) -> Any:
    """Return matplotlib's current axes, emptied unless hold is on, and turned for 3-D data."""
    axes = current_axes()
    axes.start_plot(Box="on")
    if axes.is_3d != (dimensions > 2):
        set_view(3 if dimensions > 2 else 2)
    return axes.drawing


def plotpv(P: Any, T: Any, limits: Any = None) -> None:
    """Draw `nnclone.plotpv` in the current axes, as an ordinary plot is drawn."""
    vectors.plotpv(P, T, limits, axes=_axes_for(shape_of(P)[0]))


def plotsom(W: Any, D: Any = None, radius: Any = 1) -> None:
    """Draw `nnclone.plotsom` in the current axes, as an ordinary plot is drawn."""
    vectors.plotsom(W, D, to_value(radius), axes=_axes_for(shape_of(W)[D is not None]))


def plotpc(W: Any, b: Any, h: Any = None) -> Any:
    """Add `nnclone.plotpc` to the current axes, in place of the lines `h`, and return handles."""
    axes = current_axes()
    lines = vectors.plotpc(W, b, axes=axes.drawing)
    for old in [] if h is None else handles_in(h):
        old.remove()
    return as_handles(axes.parts()[-len(lines) :] if lines else [])


def genFunction(net: Network, name: str = "neural_function", *pairs: Any, nargout: int = 0) -> None:
    """Write a network as a MATLAB function, in a .m file unless `name` has another ending."""
    generate.genFunction(net, path_to_write(name, ".m"), *map(for_toolbox, pairs))


def gensim(*arguments: Any, nargout: int = 0) -> None:
    """Do nothing, and say so: there is no Simulink here."""
    say_once("gensim does nothing here, because there is no Simulink.")


def nntraintool(*arguments: Any, nargout: int = 0) -> None:
    """Do nothing, and say so: there is no training window here."""
    say_once("nntraintool does nothing here, because there is no training window.")
