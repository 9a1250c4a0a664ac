"""Toolbox names that mean more, or less, in a script than in the toolbox."""

from typing import Any

from nnclone.files import generate
from nnclone.matlab.base.paths import path_to_write
from nnclone.matlab.base.session import say_once
from nnclone.matlab.graphics.control import set_view
from nnclone.matlab.graphics.figures import draw_aside
from nnclone.matlab.toolbox.conventions import for_toolbox
from nnclone.network.network import Network, UnsupportedNetwork
from nnclone.plots import diagram


def view(*arguments: Any, nargout: int = 1) -> Any:
    """Draw a network, as ``view(net)``, or turn the axes, as ``view(azimuth, elevation)``."""
    if arguments and isinstance(arguments[0], Network | UnsupportedNetwork):
        return draw_aside(diagram.view, *arguments)
    return set_view(*arguments, nargout=nargout)


def genFunction(net: Network, name: str = "neural_function", *pairs: Any, nargout: int = 0) -> None:
    """Write a network as a MATLAB function, in a .m file unless `name` has another ending."""
    generate.genFunction(net, path_to_write(name, ".m"), *map(for_toolbox, pairs))


def gensim(*arguments: Any, nargout: int = 0) -> None:
    """Do nothing, and say so: there is no Simulink here."""
    say_once("gensim does nothing here, because there is no Simulink.")


def nntraintool(*arguments: Any, nargout: int = 0) -> None:
    """Do nothing, and say so: there is no training window here."""
    say_once("nntraintool does nothing here, because there is no training window.")
