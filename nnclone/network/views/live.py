"""Arrays, lists and structs that were read from a network, and that pass each change back to it.

A network holds these values in another form, so a change to a plain copy would be lost in silence.
"""

import copy
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nnclone.structs import Struct

Write = Callable[[Any], object]


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


class LiveArray(np.ndarray[Any, Any]):
    """Takes ``a[i] = v`` and ``a += v``. NumPy refuses any other write, since it is read-only."""

    _write: Write | None = None  # arrays that NumPy derives from this one are ordinary
    _read: Callable[[], Any] | None = None
    _values: NDArray[Any]

    @classmethod
    def of(cls, values: Any, write: Write, read: Callable[[], Any] | None = None) -> Self:
        """`read` gives the network's present values, so that a write undoes no other change."""
        own = np.array(values)
        live = read_only(own).view(cls)
        live._values, live._write, live._read = own, write, read
        return live

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._write is None:
            super().__setitem__(key, value)
            return
        present = self._read() if self._read else self
        changed = np.array(present if np.shape(present) == self.shape else self)
        changed[key] = value
        self._write(changed)
        self._values[key] = value

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        plain = [np.asarray(x) if isinstance(x, LiveArray) else x for x in inputs]
        if "out" not in options:
            return getattr(ufunc, method)(*plain, **options)
        (out,) = options.pop("out")
        out[...] = getattr(ufunc, method)(*plain, **options)
        return out

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce__(self) -> Any:
        return np.array(self).__reduce__()

    def __deepcopy__(self, memo: Any) -> Any:
        return np.array(self)


class LiveList(list[Any]):
    def __init__(self, entries: Iterable[Any], write: Write) -> None:
        super().__init__(entries)
        self._write = write

    def copy(self) -> list[Any]:
        """Return a plain list. Its entries are copies too, or they would still write back."""
        return copy.deepcopy(self)

    def __reduce__(self) -> Any:
        return list, (list(self),)


def _writing_back(name: str) -> Callable[..., Any]:
    def method(self: LiveList, *arguments: Any, **options: Any) -> Any:
        changed = list(self)
        result = getattr(changed, name)(*arguments, **options)
        self._write(changed)
        list.__init__(self, changed)
        return result

    return method


for _name in (
    *("append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"),
    *("__setitem__", "__delitem__", "__iadd__", "__imul__"),
):
    setattr(LiveList, _name, _writing_back(_name))


class LiveStruct(Struct):
    """``write(name, value)`` changes one field in the network, or raises."""

    __slots__ = ("_write",)

    def __init__(self, source: Struct, write: Callable[[str, Any], object]) -> None:
        object.__setattr__(self, "_write", write)
        for name, value in vars(source).items():
            self._hold(name, value)

    def _hold(self, name: str, value: Any) -> None:
        is_array = isinstance(value, np.ndarray) or isinstance(vars(self).get(name), np.ndarray)
        held = LiveArray.of(value, partial(self._write, name)) if is_array else copy.deepcopy(value)
        vars(self)[name] = held

    def _spelling(self, name: str) -> str:
        return next((field for field in vars(self) if field.lower() == str(name).lower()), name)

    def __setitem__(self, name: str, value: Any) -> None:
        self._write(self._spelling(name), value)
        self._hold(self._spelling(name), value)

    def __reduce__(self) -> Any:
        return Struct, (dict(vars(self)),)
