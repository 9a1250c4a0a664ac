"""Saved functions and their parameters, such as trainFcn and trainParam."""

from typing import Any

import numpy as np

from nnclone.errors import notice
from nnclone.files.mat.elements import Opaque
from nnclone.files.mat.fields import field, text
from nnclone.files.mat.workspace import INSTALL_MAT_IO
from nnclone.functions.division import INDEX_LISTS
from nnclone.network.settings import REGISTRIES, Setting
from nnclone.parameters import Parameters
from nnclone.structs import Struct

_DISPLAY = ("showWindow", "showCommandLine", "show")  # these change no result


def saved_parameters(values: Any) -> Any:
    """Return parameters as MATLAB holds them. Those that we never understood pass unchanged."""
    if not isinstance(values, Parameters):
        return values
    return Struct({name: v + 1.0 if name in INDEX_LISTS else v for name, v in vars(values).items()})


def read_parameters(parameters: Parameters, saved: Any) -> list[str]:
    """Fill `parameters` from a saved struct, and return the names of the fields that it lacks.

    MATLAB ignores stray fields and lets them hold anything, so only a field in use can raise.
    """
    values = vars(saved) if isinstance(saved, Struct) else {}
    missing = [name for name in parameters.fields() if name not in _DISPLAY]
    for name, value in values.items():
        spelling = parameters._spelling(name)
        if spelling not in parameters._family or (spelling != name and spelling in values):
            continue
        if isinstance(value, np.ndarray) and value.size == 1:
            value = value.item()  # so that an error shows a plain number
        try:
            parameters[spelling] = np.ravel(value) - 1 if name in INDEX_LISTS else value
        except (ValueError, TypeError) as error:
            if spelling in missing:
                raise ValueError(str(error)) from None
        if spelling in missing:
            missing.remove(spelling)
    return missing


def read_setting(kind: str, owner: Any) -> Setting:
    """Return ``<kind>Fcn`` with ``<kind>Param``. What we cannot use becomes its obstacle."""
    name, saved = text(owner, f"{kind}Fcn"), field(owner, f"{kind}Param")
    registry = REGISTRIES[kind]
    if name not in registry:
        lack = f"the {registry.kind} {name!r}, which nnclone lacks" if name else f"no {kind}Fcn"
        known = ", ".join(filter(None, registry.entries))
        obstacle = f"The saved network has {lack}. Set {kind}Fcn to one of: {known}."
        return Setting(kind, name, None, saved, obstacle)
    setting = Setting.default(kind, name)
    way_out = f"assign a whole {kind}Param, or set {kind}Fcn = {name!r} to take the defaults"
    if isinstance(saved, Opaque):
        obstacle = (
            f"The saved {kind}Param is a MATLAB object that was not decoded. Either "
            f"{INSTALL_MAT_IO} and load MATLAB's file again, {way_out}."
        )
        return setting._replace(values=saved, obstacle=obstacle)
    try:
        missing = read_parameters(setting.values, saved)
    except ValueError as error:
        return setting._replace(values=saved, obstacle=f"The saved {error} Either {way_out}.")
    if missing and kind == "train":  # elsewhere the defaults are what older releases did
        notice(f"The saved trainParam lacks {', '.join(missing)}: {name}'s defaults apply.")
    return setting
