"""The object table of a level 5 file, which holds networks of version 9, trainParam and strings.

MathWorks does not document it. This module follows the description in the docs of mat-io
(github.com/foreverallama/matio), and files that MATLAB saved with table versions 2 to 4.

Where an object belongs, the file has only its address: a column of uint32 with a mark, the number
of dimensions, the dimensions, the number of each object, and the number of the class. The table is
the variable without a name. Its bytes are a small file of their own, with a struct whose field
MCOS wraps one long cell array. The first cell is an index. From the third on come the values of
all properties, where other objects again stand as addresses. The last cell has each class's
defaults, and an object stores only the properties that differ from those.

The index starts with its version, the number of names and eight offsets. Then come the names, and
then these regions of 32-bit words. Everything is numbered from 1, so each starts with a dummy.

1. Classes, of four words each: the numbers of the names of the namespace and of the class.
2. Lists of properties, for objects whose class saves itself as one property, named ``any``.
3. Objects, of six words each: the class, two zeros, its list in region 2, its list in region 4.
4. Lists of properties, for all other objects.

A list is a count and then three words for each property: its name, its kind and its value. For
kind 1 the value is the number of a cell. Each list is padded to an even number of words.
"""

import copy
import math
import zlib
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnclone.errors import notice
from nnclone.files.mat.elements import LimitError, Opaque, cell, contents
from nnclone.files.mat.level5_parts import Parts, array_data
from nnclone.files.mat.level5_reader import Level5Reader, Reference

_ADDRESS_MARK = 0xDD000000
_NAMES_START = 40
_IN_A_CELL = 1
_FIRST_VALUE_CELL = 2
_MISSING_STRING = 2**64 - 1
_MOST_USES = 100  # of each object inside another, on average. More would multiply without end.

Properties = dict[str, tuple[int, int]]  # the kind and the value, by name


def network_layout(saved: Any) -> dict[str, Any]:
    """Return the fields of a network of version 9 under the names of version 8."""
    fields = _struct(saved)
    return {"revert" if name == "revertProps" else name: value for name, value in fields.items()}


def _struct(saved: Any) -> dict[str, Any]:
    if not isinstance(saved, dict):
        raise ValueError("its data is not a struct")
    return saved


def _strings(saved: Any) -> Any:
    """Read a version, the number of dimensions, the dimensions, each length, and UTF-16 text."""
    if not isinstance(saved, np.ndarray) or saved.dtype != np.uint64:
        raise ValueError("its data is not that of a string")
    words = saved.ravel()
    shape, lengths, rest = _shape_and_items(words)
    text, start = rest.astype("<u8").tobytes(), 0
    strings: list[str | None] = []
    for length in lengths:
        if length == _MISSING_STRING:
            strings.append(None)
            continue
        end = start + 2 * length
        if end > len(text):
            raise ValueError("a string is longer than its data")
        strings.append(text[start:end].decode("utf-16-le", "replace"))
        start = end
    return strings[0] if len(strings) == 1 else cell(strings, shape, "F")


def _shape_and_items(words: NDArray[Any]) -> tuple[list[int], list[int], NDArray[Any]]:
    """Split an address or a string array into its shape, a word per entry, and the rest."""
    rank = int(words[1])
    if not 2 <= rank <= 32:
        raise ValueError(f"it has {rank} dimensions")
    shape = words[2 : 2 + rank].tolist()
    end = 2 + rank + math.prod(shape)
    if end > len(words):
        raise ValueError("it has more entries than data")
    return shape, words[2 + rank : end].tolist(), words[end:]


# The classes that we know: the property that has the data, and how that becomes a value.
KNOWN_CLASSES: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "network": ("any", network_layout),
    "nnetParam": ("values", _struct),
    "nnetSetting": ("values", _struct),
    "string": ("any", _strings),
}


def _is_address(value: Any) -> bool:
    is_column = isinstance(value, np.ndarray) and value.shape[1:] == (1,) and len(value) >= 5
    return bool(is_column and value.dtype == np.uint32 and value[0, 0] == _ADDRESS_MARK)


class _Index:
    """The names, classes and objects that the table's first cell lists."""

    def __init__(self, data: bytes, order: str) -> None:
        def words(start: int, end: int) -> NDArray[Any]:
            if not start <= end <= len(data):
                raise ValueError("the index of the object table is incomplete")
            return np.frombuffer(data[start:end], order + "u4")

        _, name_count, *offsets = words(0, _NAMES_START).tolist()
        names = data[_NAMES_START : offsets[0]].split(b"\0")[:name_count]
        self.names = ["", *(name.decode(errors="replace") for name in names)]
        classes, own_lists, objects, plain_lists = (words(*ends) for ends in pairwise(offsets[:5]))
        self.classes, self.objects = classes.reshape(-1, 4), objects.reshape(-1, 6)
        self.own_lists, self.plain_lists = self._lists(own_lists), self._lists(plain_lists)

    def _lists(self, words: NDArray[Any]) -> list[NDArray[Any]]:
        lists, start = [], 0
        while start < len(words):
            end = start + 1 + 3 * int(words[start])
            if end > len(words):
                raise ValueError("an object has more properties than data")
            lists.append(words[start + 1 : end].reshape(-1, 3))
            start = end + end % 2
        return lists

    def class_name(self, number: int) -> str:
        namespace, name = self.classes[number, :2]
        return f"{self.names[namespace]}.{self.names[name]}".removeprefix(".")

    def properties(self, number: int) -> Properties:
        own, plain = self.objects[number, 3:5]
        rows = self.own_lists[own] if own else self.plain_lists[plain]
        return {self.names[name]: (kind, value) for name, kind, value in rows.tolist()}


class ObjectTable:
    """Replaces references with values. Only the cells that those need are ever parsed.

    `read_element` gives the table's bytes as they are in the file, or none if there is no table.
    """

    def __init__(self, reader: Level5Reader, read_element: Callable[[], bytes]) -> None:
        self._reader, self._read_element = reader, read_element
        self._uses = 0
        self.undecoded: list[str] = []  # the class of each object that stayed opaque

    @cached_property
    def element(self) -> bytes:
        return self._read_element()

    @cached_property
    def _checksum(self) -> int:
        return zlib.crc32(self.element)

    @cached_property
    def _cells(self) -> list[memoryview]:
        order, budget = self._reader.order, self._reader.budget

        def opened(data: memoryview) -> tuple[Parts, int]:
            parts = Parts(data, order)
            return parts, math.prod(parts.header()[1])

        if not self.element:
            raise ValueError("the file has no object table")
        # Open the wrappings one by one, in the order that the head of this module describes.
        variable, _ = opened(array_data(self.element, order, budget))
        inner_file = Parts(variable.take()[1][8:], order)
        systems, _ = opened(inner_file.array())
        wrappers = {name: systems.array() for name in systems.field_names(1, budget)}
        wrapper, _ = opened(wrappers["MCOS"])
        wrapper.name(), wrapper.name()  # of its type system and its class
        cells, count = opened(wrapper.array())
        return [cells.array() for _ in range(count)]

    @cached_property
    def _index(self) -> _Index:
        index = self._reader.array(self._cells[0])
        if not isinstance(index, np.ndarray) or index.dtype != np.uint8:
            raise ValueError("the object table has no index")
        return _Index(index.tobytes(), self._reader.order)

    @cached_property
    def _defaults(self) -> Any:
        return self._reader.array(self._cells[-1])

    def check(self) -> None:
        """Raise if any part of the table is damaged."""
        for number in range(1, len(self._index.objects)):
            self._index.properties(number)
        for data in self._cells:
            self._reader.array(data)

    def resolve(self, value: Any, name: str, depth: int = 0) -> Any:
        """Return the variable `name` with its objects. One that is damaged stays opaque."""
        if not isinstance(value, Reference):
            holder, keys = contents(value)
            for key in keys:
                holder[key] = self.resolve(holder[key], name, depth + 1)
            return value
        self._uses = 0
        try:
            return self._referred(value, depth, ())
        except LimitError:
            raise
        except (ValueError, LookupError, zlib.error) as error:
            is_lookup = isinstance(error, LookupError)
            cause = "it refers to data that the object table lacks" if is_lookup else error
            notice(f"Cannot decode the {value.kind} in {name!r}, which may be damaged: {cause}.")
            return Opaque(value.kind, value.checksum ^ self._checksum)

    def _referred(self, reference: Reference, depth: int, path: tuple[int, ...]) -> Any:
        """`path` has the numbers of the objects that hold this one."""
        if reference.kind not in KNOWN_CLASSES:
            self.undecoded.append(reference.kind)
            return Opaque(reference.kind, reference.checksum ^ self._checksum)
        if not _is_address(reference.address):
            raise ValueError("it has no address in the object table")
        shape, numbers, _ = _shape_and_items(reference.address.ravel())
        values = [self._object(reference.kind, number, depth, path) for number in numbers]
        return values[0] if len(values) == 1 else cell(values, shape, "F")

    def _object(self, kind: str, number: int, depth: int, path: tuple[int, ...]) -> Any:
        self._uses += 1
        if number in path:
            raise ValueError("it holds itself as one of its own parts")
        if self._uses > _MOST_USES * len(self._index.objects):
            raise ValueError("it holds the same objects too many times")
        class_number = self._index.objects[number, 0]
        if self._index.class_name(class_number) != kind:
            raise ValueError("its address is that of another class")
        name, convert = KNOWN_CLASSES[kind]
        match self._index.properties(number).get(name):
            case None:
                saved = self._default(class_number, name)
            case (place, cell_number) if place == _IN_A_CELL:
                saved = self._reader.array(self._cells[_FIRST_VALUE_CELL + cell_number], depth)
            case _:
                raise ValueError(f"its property {name} is not an array")
        return convert(self._with_objects(saved, depth, (*path, number)))

    def _default(self, class_number: int, name: str) -> Any:
        if not isinstance(self._defaults, np.ndarray):
            raise ValueError("the object table has no defaults")
        return copy.deepcopy(_struct(self._defaults.flat[class_number])[name])

    def _with_objects(self, value: Any, depth: int, path: tuple[int, ...]) -> Any:
        """Return a property's value, with the objects whose addresses stand in it."""
        if _is_address(value):
            kind = self._index.class_name(value[-1, 0])
            value = Reference(kind, value, zlib.crc32(value.tobytes()))
        if isinstance(value, Reference):
            return self._referred(value, depth + 1, path)
        holder, keys = contents(value)
        for key in keys:
            holder[key] = self._with_objects(holder[key], depth + 1, path)
        return value
