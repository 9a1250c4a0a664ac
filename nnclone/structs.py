"""MATLAB's struct, struct array and char matrix, and attribute names that ignore letter case."""

import copy
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from nnclone.cell import Cell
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


class StructArray(Cell):
    """A struct array: a `Cell` of structs, so MATLAB's ``s(2).name`` is ``s[1].name``.

    Parameters
    ----------
    entries : iterable of Struct
        The structs, column by column.
    shape : (rows, columns), optional
        One row, unless it is given.
    fieldnames : iterable of str, optional
        The fields of an array that has no entries.

    Examples
    --------
    >>> s = StructArray([Struct(size=5), Struct(size=8, name='wide')])
    >>> s[1].size, s.shape, s.fieldnames
    (8, (1, 2), ['size', 'name'])
    """

    def __init__(
        self,
        entries: Iterable[Any] = (),
        shape: Sequence[int] | None = None,
        fieldnames: Iterable[str] = (),
    ) -> None:
        super().__init__(entries, shape)
        self._names_when_empty = list(fieldnames)

    @property
    def fieldnames(self) -> list[str]:
        """The fields that any of the structs has."""
        if not (structs := self.by_columns()):
            return list(self._names_when_empty)
        return list(dict.fromkeys(name for struct in structs for name in struct))

    def _with_entries_of(self, cell: Cell) -> "StructArray":
        return StructArray(cell.by_columns(), cell.shape, self._names_when_empty)

    @property
    def T(self) -> "StructArray":
        return self._with_entries_of(super().T)

    def _part(self, rows: Sequence[int], columns: Sequence[int]) -> "StructArray":
        return self._with_entries_of(super()._part(rows, columns))

    def __add__(self, other: Any) -> Any:
        joined = super().__add__(other)
        return self._with_entries_of(joined) if isinstance(joined, Cell) else joined

    def __reduce__(self) -> Any:
        return StructArray, (self.by_columns(), self.shape, self._names_when_empty)


class CharMatrix(list[str]):
    """A char array with several rows: a list of the rows, which `save` pads with spaces.

    Examples
    --------
    >>> names = CharMatrix(['setosa   ', 'virginica'])
    >>> names[1], names.shape
    ('virginica', (2, 9))
    """

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        return len(self), max(map(len, self), default=0)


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
                    f"{name} can only be read, because its value follows from the constructor and "
                    "the data."
                )
        object.__setattr__(self, name, value)


def _brief(value: Any) -> str:
    """Describe a field in one line."""
    if hasattr(type(value), "shape") and math.prod(value.shape) > 6:
        has_dtype = not hasattr(type(value), "columns") and hasattr(value, "dtype")
        kind = value.dtype if has_dtype else type(value).__name__
        return f"[{'x'.join(map(str, value.shape))} {kind}]"
    if isinstance(value, list) and len(value) > 12:
        return f"[list of {len(value)}]"
    text = " ".join(repr(value).split())
    return text if len(text) <= 80 else f"<{type(value).__name__}>"
