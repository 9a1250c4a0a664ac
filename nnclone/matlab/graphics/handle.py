"""Graphics handles: objects whose properties have MATLAB's names and values."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from nnclone.cell import Cell
from nnclone.errors import suggestion
from nnclone.matlab.base.session import say_once
from nnclone.matlab.values import class_of, object_array, size_text, to_array, to_value
from nnclone.options import paired
from nnclone.structs import Struct

Settings = dict[str, Any]
EMPTY = np.zeros((0, 0))
_COMMON = {"Tag": "", "UserData": EMPTY, "Visible": "on", "HandleVisibility": "on"}
# Details of the look and of the mouse, which MATLAB has and these figures lack.
_FINE_POINT_NAMES = (
    "activepositionproperty alignvertexcenters backfacelighting buttondownfcn clipping "
    "displaystyle doublebuffer edgelighting erasemode exponent facelighting fontsmoothing "
    "fontunits hittest itemtokensize labelfontsizemultiplier labelorientation linejoin "
    "linesmoothing minorgridalpha minorgridcolor minorgridlinestyle showbaseline "
    "linestyleorder outerposition positionconstraint "
    "titlefontsizemultiplier titlefontweight"
)
_FINE_POINTS = frozenset(_FINE_POINT_NAMES.split())


class Handle:
    """A figure, a pair of axes or something drawn in them.

    Read and write its properties as ``h.LineWidth``, or with `get` and `set`. As in MATLAB, their
    names ignore letter case and may be cut short, and a copy of a handle is the same handle.
    """

    is_handle: ClassVar[bool] = True
    settings: Settings
    holder: "Handle | None"

    def __init__(self, kind: str, defaults: Mapping[str, Any], holder: "Handle | None") -> None:
        vars(self).update(settings={"Type": kind, **_COMMON, **defaults}, holder=holder)

    def parts(self) -> list["Handle"]:
        """Return what this object holds, oldest first."""
        return []

    def measured(self) -> dict[str, Callable[[], Any]]:
        """Return how to read the properties that follow from the drawing."""
        return {
            "Parent": lambda: self.holder or EMPTY,
            "Children": lambda: as_handles(self.parts()[::-1]),
        }

    def show_changes(self, changed: Settings) -> None:
        """Bring the drawing in line with the settings."""

    def remove(self) -> None:
        """Take the object out of the drawing."""
        self.change({"Visible": "off"})

    def spelling(self, name: str) -> str:
        """Return the property that a name stands for."""
        if name in self.settings:
            return name
        known = {known.lower(): known for known in (*self.settings, *self.measured())}
        begun = [known[key] for key in known if key.startswith(name.lower())]
        if name.lower() in known or len(begun) == 1:
            return known.get(name.lower(), begun[0])
        hint = suggestion(name, known.values())
        raise AttributeError(f"The {self.settings['Type']} has no property {name!r} here. {hint}")

    def read(self, name: str) -> Any:
        """Return a property's value."""
        name, measured = self.spelling(name), self.measured()
        value = measured[name]() if name in measured else self.settings[name]
        return value.copy() if isinstance(value, np.ndarray | Cell) else value

    def change(self, properties: Mapping[str, Any]) -> None:
        """Set properties, and draw the result."""
        changed = {}
        for name, value in properties.items():
            if name.lower() in _FINE_POINTS:
                say_once(f"The property {name} changes nothing here.")
            elif not self._is_written_back(name, value):
                changed[self.spelling(name)] = _kept(value)
        if fixed := [name for name in changed if name == "Type" or name not in self.settings]:
            raise AttributeError(f"The property {fixed[0]} can only be read.")
        before = dict(self.settings)
        self.settings.update(changed)
        try:
            self.show_changes(changed)
        except Exception:  # a bad value must not spoil later changes
            self.settings.update(before)
            raise

    def _is_written_back(self, name: str, value: Any) -> bool:
        """Tell whether this is the last step of ``ax.Title.Color = ...``, which is done already."""
        return isinstance(value, Handle) and self.spelling(name) in self.measured().keys() - {
            "Parent"
        }

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in ("settings", "T"):
            return object.__getattribute__(self, name)
        return self.read(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):
            vars(self)[name] = value
        else:
            self.change({name: value})

    def copy(self) -> Self:
        return self

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<{self.settings['Type']} handle>"


def _kept(value: Any) -> Any:
    """Return a value that later writes to the script's variable cannot change."""
    return to_value(value.copy()) if isinstance(value, np.ndarray | Cell) else value


def as_handles(handles: Sequence[Handle]) -> Any:
    """Return handles as MATLAB does: one alone, and several as a column."""
    return to_value(object_array(handles, (len(handles), 1))) if handles else EMPTY.copy()


def are_handles(value: Any) -> bool:
    """Tell whether a value is a handle or an array of handles."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "O":
        return any(isinstance(entry, Handle) for entry in value.flat)
    return isinstance(value, Handle)


def handles_in(value: Any) -> list[Handle]:
    """Return the handles in an array, by columns."""
    entries = to_array(value).ravel(order="F").tolist()
    if not all(isinstance(entry, Handle) for entry in entries):
        raise TypeError(
            f"Graphics handles are needed here, but got a {size_text(value)} {class_of(value)}."
        )
    return list(entries)


def properties_from(function: str, pairs: Iterable[Any]) -> Settings:
    """Return name-value pairs, or the fields of one struct, as a dict."""
    given = list(pairs)
    if len(given) == 1 and isinstance(given[0], Struct):
        return dict(vars(given[0]))
    return paired(function, given)


def is_on(value: Any) -> bool:
    """Read a switch, which is 'on' or 'off', or true or false."""
    if not isinstance(value, str):
        return bool(value)
    if value.lower() not in ("on", "off"):
        raise ValueError(f"This setting is 'on' or 'off', but got {value!r}.")
    return value.lower() == "on"
