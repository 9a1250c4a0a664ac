"""MATLAB's ``containers.Map``."""

from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.base.arguments import choice, described, flat, named_options, to_scalar
from nnclone.matlab.language.copying import copy
from nnclone.matlab.values import class_of, to_array, to_text, to_value

__all__ = ["containers_Map", "isKey", "keys", "remove", "values"]


def _key(key: Any) -> Any:
    return to_text(key) if isinstance(key, str) else np.float64(to_scalar(key, "A key"))


def _each(given: Any) -> list[Any]:
    """Return the entries of a cell, the elements of an array, or one text."""
    if isinstance(given, str):
        return [given]
    entries = flat(to_array(given))
    return list(entries if class_of(given) == "cell" else map(to_value, entries[:, None]))


class Map:
    """Values under sorted keys. As in MATLAB, two variables that hold it see the same changes."""

    def __init__(self) -> None:
        self.entries: dict[Any, Any] = {}

    @property
    def Count(self) -> int:
        return len(self.entries)

    @property
    def shape(self) -> tuple[int, int]:
        return self.Count, 1

    def __call__(self, key: Any) -> Any:
        if _key(key) not in self.entries:
            raise ValueError(f"The map has no key {key}.")
        return copy(self.entries[_key(key)])

    def store(self, key: Any, value: Any) -> None:
        self.entries[_key(key)] = copy(value)

    def keys(self) -> Cell:
        return Cell(sorted(self.entries), (1, self.Count))

    def values(self, wanted: Any = None) -> Cell:
        wanted = self.keys() if wanted is None else wanted
        return Cell(map(self, wanted.by_columns()), wanted.shape)

    def isKey(self, wanted: Any) -> Any:
        if class_of(wanted) != "cell":
            return _key(wanted) in self.entries
        found = [_key(key) in self.entries for key in _each(wanted)]
        return to_value(np.array(found, bool).reshape(wanted.shape, order="F"))

    def remove(self, unwanted: Any) -> "Map":
        for key in _each(unwanted):
            self(key)
            del self.entries[_key(key)]
        return self


def containers_Map(*arguments: Any) -> Map:
    """Return a map: an empty one, or one with these keys and these values."""
    result = Map()
    if not arguments or str(arguments[0]).lower() in ("keytype", "valuetype"):
        types = named_options("Map", arguments, KeyType="char", ValueType="any")
        choice("Map", types["KeyType"], "char", "double", "int32", "uint32")
        choice("Map", types["ValueType"], "any", "char", "double")
        return result
    given, held, *options = arguments
    named_options("Map", options, UniformValues=True)
    names = _each(given)
    entries = [held] if len(names) == 1 and class_of(held) != "cell" else _each(held)
    if len(names) != len(entries):
        raise ValueError("A map needs as many values as keys.")
    for name, entry in zip(names, entries, strict=True):
        result.store(name, entry)
    return result


def _checked(x: Any) -> Map:
    if not isinstance(x, Map):
        raise TypeError(f"A containers.Map is needed here, but got {described(x)}.")
    return x


def keys(x: Any) -> Cell:
    """Return a map's sorted keys."""
    return _checked(x).keys()


def values(x: Any, wanted: Any = None) -> Cell:
    """Return a map's values in the order of its keys, or those for a cell of keys."""
    return _checked(x).values(wanted)


def isKey(x: Any, wanted: Any) -> Any:
    """Tell whether a map has a key, or each key of a cell."""
    return _checked(x).isKey(wanted)


def remove(x: Any, unwanted: Any) -> Map:
    """Take keys out of a map."""
    return _checked(x).remove(unwanted)
