"""MATLAB's struct, and attribute names that ignore letter case."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Self

from nnclone.errors import suggestion


class Struct:
    """Named values, read and written as ``s.name`` or ``s['name']``.

    Iteration gives the names, ``dict(s)`` and ``vars(s)`` the fields. As in MATLAB, any name
    may be a field, even ``keys`` or ``copy``; the field then hides the method.

    Examples
    --------
    >>> s = Struct(P=1)
    >>> s.T = 2
    >>> s['T'], list(s)
    (2, ['P', 'T'])
    """

    def __init__(self, fields: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        vars(self).update(fields or {}, **more)

    def _spelling(self, name: str) -> str:
        """Return the field that `name` stands for."""
        return name

    def _missing(self, name: str) -> str:
        return f"There is no field {name!r}. {suggestion(str(name), vars(self))}"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name not in self:
            raise AttributeError(self._missing(name))
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(self._missing(name))
        return vars(self)[self._spelling(name)]

    def __setitem__(self, name: str, value: Any) -> None:
        vars(self)[self._spelling(name)] = value

    def __contains__(self, name: str) -> bool:
        return self._spelling(name) in vars(self)

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))

    def keys(self) -> Iterable[str]:
        return vars(self).keys()

    def items(self) -> Iterable[tuple[str, Any]]:
        return vars(self).items()

    def copy(self) -> Self:
        """Return an independent copy, as MATLAB's ``a = b`` does."""
        return copy.deepcopy(self)

    def __repr__(self) -> str:
        width = max(map(len, self), default=0)
        lines = [f"{name:>{width}}: {_brief(value)}" for name, value in vars(self).items()]
        return "\n".join(lines) or "struct with no fields"


class CaselessStruct(Struct):
    """A struct whose field names ignore letter case."""

    def _spelling(self, name: str) -> str:
        if name in vars(self):
            return name
        return next((field for field in self if field.lower() == str(name).lower()), name)


class Caseless:
    """Base of objects whose public properties ignore letter case and refuse unknown names."""

    __slots__ = ()
    _label: ClassVar[str]
    _properties: ClassVar[dict[str, str]]

    def __init_subclass__(cls) -> None:
        cls._properties = {name.lower(): name for name in dir(cls) if not name.startswith("_")}

    def _property(self, name: str) -> str:
        if name.lower() not in self._properties:
            hint = suggestion(name, self._properties.values())
            raise AttributeError(f"{self._label} has no property {name!r}. {hint}")
        return self._properties[name.lower()]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return object.__getattribute__(self, self._property(name))

    def __setattr__(self, name: str, value: Any) -> None:
        if name[0] != "_":
            name = self._property(name)
            if getattr(getattr(type(self), name), "fset", True) is None:
                raise AttributeError(
                    f"{name} can only be read: it follows from the constructor and the data."
                )
        object.__setattr__(self, name, value)


def _brief(value: Any) -> str:
    """Describe a field in one line."""
    if getattr(type(value), "shape", None) and value.size > 6:
        return f"[{'x'.join(map(str, value.shape))} {value.dtype}]"
    if isinstance(value, list) and len(value) > 12:
        return f"[list of {len(value)}]"
    text = " ".join(repr(value).split())
    return text if len(text) <= 80 else f"<{type(value).__name__}>"
