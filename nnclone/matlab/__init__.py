"""MATLAB's language, base functions, plots and toolbox, under MATLAB's own conventions.

A ported script imports its names from here. Positions count from 1, a vector is a row or a column,
and a function gives one output unless ``nargout=`` asks for more.
"""

from nnclone.matlab import base, graphics, language, toolbox
from nnclone.matlab.base import *  # noqa: F403
from nnclone.matlab.graphics import *  # noqa: F403
from nnclone.matlab.language import *  # noqa: F403
from nnclone.matlab.toolbox import *  # noqa: F403

__all__ = sorted({*base.__all__, *graphics.__all__, *language.__all__, *toolbox.__all__})
