"""The toolbox under MATLAB's conventions: one output unless asked, rows, and positions from 1.

Every function in ``nnclone.__all__`` is here, apart from nnclone's own additions and those that
belong to base MATLAB. `forms` has the table of what differs from one function to another.
"""

import importlib
import inspect
from typing import Any

from nnclone.matlab import base
from nnclone.matlab.toolbox.forms import FORMS, CallForm, Function, draws, with_matlab_conventions
from nnclone.matlab.toolbox.properties import get_property, set_property
from nnclone.matlab.toolbox.special import genFunction, gensim, nntraintool, view
from nnclone.matlab.toolbox.teaching import errsurf, plotep, plotes, plotvec
from nnclone.matlab.toolbox.vectors import plotpc, plotpv, plotsom
from nnclone.network.network import Network

# nnclone's own additions, which a script must not see: MATLAB has none, or means something else.
_NOT_IN_MATLAB = {"run", "port"}
_OWN_MODULES = ("nnclone.studies.", "nnclone.plots.results")
_PLOTS = (plotep, plotes, plotpc, plotpv, plotsom, plotvec, view)
_WRITTEN_HERE = (errsurf, genFunction, gensim, get_property, nntraintool, set_property, *_PLOTS)


def _toolbox_functions() -> dict[str, Function]:
    package = importlib.import_module("nnclone")
    left_out = _NOT_IN_MATLAB | set(base.__all__)
    names = [n for n in package.__all__ if n not in left_out and not n.startswith("register_")]
    found = {name: getattr(package, name) for name in names}
    return {
        name: value
        for name, value in found.items()
        if not inspect.isclass(value) and not value.__module__.startswith(_OWN_MODULES)
    }


def _makes_network(name: str, function: Function) -> bool:
    returned = inspect.signature(function).return_annotation
    return returned in (Network, "Network") or FORMS.get(name, CallForm()).makes_network


_ORIGINALS = _toolbox_functions()
_FUNCTIONS: dict[str, Function] = {
    name: with_matlab_conventions(function, FORMS.get(name, CallForm()))
    for name, function in _ORIGINALS.items()
}
_FUNCTIONS.update({function.__name__: function for function in _WRITTEN_HERE})

# The functions whose first output is always a network.
NETWORK_MAKERS = frozenset(name for name, f in _ORIGINALS.items() if _makes_network(name, f))
# The functions that show no ``ans`` when they stand alone.
SILENT = frozenset(name for name, function in _ORIGINALS.items() if draws(function))
SILENT |= {function.__name__ for function in _PLOTS}

__all__ = sorted(_FUNCTIONS)


def __getattr__(name: str) -> Any:
    if name not in _FUNCTIONS:
        raise AttributeError(f"The toolbox has no function {name!r}.")
    return _FUNCTIONS[name]


def __dir__() -> list[str]:
    return [*globals(), *__all__]
