"""Saved functions and their parameters, such as trainFcn and trainParam."""

from typing import Any

import numpy as np

from nnclone.errors import notice
from nnclone.files.mat.elements import Opaque
from nnclone.files.mat.fields import field, text
from nnclone.functions.division import INDEX_LISTS
from nnclone.network.settings import REGISTRIES, Setting
from nnclone.parameters import Parameters
from nnclone.structs import Struct

_DISPLAY = ("showWindow", "showCommandLine", "show")  # these change no result


def _shifted(name: str, value: Any, shift: float) -> Any:
    """Return a list of positions counted from 1 instead of 0, or the other way round."""
    is_numeric = isinstance(value, np.ndarray) and value.dtype.kind in "iuf"
    return value.ravel() + shift if name in INDEX_LISTS and is_numeric else value


def saved_parameters(values: Any) -> Any:
    """Return parameters as MATLAB holds them. Those that we never understood pass unchanged."""
    if not isinstance(values, Parameters):
        return values
    return Struct({name: _shifted(name, value, 1.0) for name, value in vars(values).items()})


def read_parameters(parameters: Parameters, saved: Any) -> list[str]:
    """Fill `parameters` from a saved struct, and return the names of the fields that it lacks.

    MATLAB ignores stray fields and lets them hold anything. An illegal value in a field that is
    in use is kept, so that the network opens; `Parameters.check` then refuses it.
    """
    values = vars(saved) if isinstance(saved, Struct) else {}
    missing = [name for name in parameters.fields() if name not in _DISPLAY]
    for name, given in values.items():
        spelling = parameters.spelling(name)
        if not parameters.accepts(name) or (spelling != name and spelling in values):
            continue
        value = _shifted(name, given, -1.0)
        if isinstance(value, np.ndarray) and value.size == 1:
            value = value.item()  # so that an error shows a plain number
        try:
            parameters[spelling] = value
        except (ValueError, TypeError):
            if spelling in missing:
                vars(parameters)[spelling] = value
        if spelling in missing:
            missing.remove(spelling)
    return missing


def read_setting(kind: str, owner: Any) -> Setting:
    """Return ``<kind>Fcn`` with ``<kind>Param``."""
    name, saved = text(owner, f"{kind}Fcn"), field(owner, f"{kind}Param")
    if name not in REGISTRIES[kind]:
        return Setting(kind, name, None, saved if isinstance(saved, Struct) else Struct())
    setting = Setting.default(kind, name)
    missing = read_parameters(setting.values, saved)
    if isinstance(saved, Opaque):  # its values are unknown, so they must not pass for the defaults
        vars(setting.values).update(dict.fromkeys(missing, saved))
        notice(
            f"The saved {kind}Param is a MATLAB object that was not decoded. Before you train, "
            f"assign a whole {kind}Param, or set {kind}Fcn = {name!r} to take the defaults."
        )
    elif missing and kind == "train":  # elsewhere the defaults are what older releases did
        notice(
            f"The saved trainParam lacks {', '.join(missing)}. "
            f"The defaults of {name} are used for these fields."
        )
    return setting
