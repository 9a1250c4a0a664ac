"""MATLAB's base functions, with MATLAB's names, arguments, shapes and positions from 1.

A function never changes an argument, and its result shares no array with one. It returns one
value, or a tuple if ``nargout=`` asks for more. An option that is missing here raises
NotImplementedError. Each module lists its public names in ``__all__``.
"""

# ruff: noqa: F403
from nnclone.matlab.base import (
    algebra,
    cells,
    classes,
    constructors,
    curves,
    displaying,
    elementwise,
    extremes,
    formatting,
    groups,
    histograms,
    maps,
    measures,
    messages,
    ordering,
    partitions,
    paths,
    patterns,
    randoms,
    reductions,
    scanning,
    session,
    sets,
    shapes,
    signals,
    spreadsheets,
    statistics,
    storage,
    streams,
    structures,
    tabular,
    texts,
    timing,
)
from nnclone.matlab.base.algebra import *
from nnclone.matlab.base.cells import *
from nnclone.matlab.base.classes import *
from nnclone.matlab.base.constructors import *
from nnclone.matlab.base.curves import *
from nnclone.matlab.base.displaying import *
from nnclone.matlab.base.elementwise import *
from nnclone.matlab.base.extremes import *
from nnclone.matlab.base.formatting import *
from nnclone.matlab.base.groups import *
from nnclone.matlab.base.histograms import *
from nnclone.matlab.base.maps import *
from nnclone.matlab.base.measures import *
from nnclone.matlab.base.messages import *
from nnclone.matlab.base.ordering import *
from nnclone.matlab.base.partitions import *
from nnclone.matlab.base.paths import *
from nnclone.matlab.base.patterns import *
from nnclone.matlab.base.randoms import *
from nnclone.matlab.base.reductions import *
from nnclone.matlab.base.scanning import *
from nnclone.matlab.base.session import *
from nnclone.matlab.base.sets import *
from nnclone.matlab.base.shapes import *
from nnclone.matlab.base.signals import *
from nnclone.matlab.base.spreadsheets import *
from nnclone.matlab.base.statistics import *
from nnclone.matlab.base.storage import *
from nnclone.matlab.base.streams import *
from nnclone.matlab.base.structures import *
from nnclone.matlab.base.tabular import *
from nnclone.matlab.base.texts import *
from nnclone.matlab.base.timing import *

__all__: list[str] = []
__all__ += algebra.__all__
__all__ += cells.__all__
__all__ += classes.__all__
__all__ += constructors.__all__
__all__ += curves.__all__
__all__ += displaying.__all__
__all__ += elementwise.__all__
__all__ += extremes.__all__
__all__ += formatting.__all__
__all__ += groups.__all__
__all__ += histograms.__all__
__all__ += maps.__all__
__all__ += measures.__all__
__all__ += messages.__all__
__all__ += ordering.__all__
__all__ += partitions.__all__
__all__ += paths.__all__
__all__ += patterns.__all__
__all__ += randoms.__all__
__all__ += reductions.__all__
__all__ += scanning.__all__
__all__ += session.__all__
__all__ += sets.__all__
__all__ += shapes.__all__
__all__ += signals.__all__
__all__ += spreadsheets.__all__
__all__ += statistics.__all__
__all__ += storage.__all__
__all__ += streams.__all__
__all__ += structures.__all__
__all__ += tabular.__all__
__all__ += texts.__all__
__all__ += timing.__all__
