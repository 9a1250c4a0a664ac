"""Pieces of .mat files, for tests that need objects or damage. SciPy writes the plain arrays."""

import io
import struct
import zlib

import numpy as np
import scipy.io

HEADER = b"MATLAB 5.0 MAT-file".ljust(116) + bytes(8) + b"\x00\x01IM"
MISSING = None


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def padded(data):
    return data + bytes(-len(data) % 8)


def element(kind, data):
    return words(kind, len(data)) + padded(data)


def array(kind, shape, contents=b"", name="a"):
    parts = element(6, words(kind, 0)) + element(5, words(*shape))
    return element(14, parts + element(1, name.encode()) + contents)


def compressed(data):
    data = zlib.compress(data)
    return words(15, len(data)) + data


def plain(value, name="a"):
    """Return a value's element. Bytes are one already."""
    if isinstance(value, bytes):
        return value
    file = io.BytesIO()
    scipy.io.savemat(file, {name: value})
    return file.getvalue()[128:]


def cells(entries, name=""):
    return array(1, (len(entries), 1), b"".join(map(plain, entries)), name)


def struct_of(fields, name="", class_name=None):
    """Return a struct, or with `class_name` an object of the old style."""
    start = element(1, class_name.encode()) if class_name else b""
    names = b"".join(field.encode().ljust(32, b"\0") for field in fields)
    contents = element(5, words(32)) + element(1, names) + b"".join(map(plain, fields.values()))
    return array(3 if class_name else 2, (1, 1), start + contents, name)


def opaque(class_name, contents, name=""):
    names = (element(1, text.encode()) for text in (name, "MCOS", class_name))
    return element(14, element(6, words(17, 0)) + b"".join(names) + plain(contents))


def function_handle(text, name=""):
    return array(16, (1, 1), struct_of({"function": text}), name)


def string_data(texts, shape=(1, 1)):
    """Return what a string array saves. `texts` go column by column."""
    units = [b"" if text is MISSING else text.encode("utf-16-le") for text in texts]
    lengths = [
        2**64 - 1 if t is MISSING else len(u) // 2 for t, u in zip(texts, units, strict=True)
    ]
    text = np.frombuffer(padded(b"".join(units)), "<u8").tolist()
    return np.array([[1, len(shape), *shape, *lengths, *text]], np.uint64)


class Table:
    """A file's object table. `add` returns the address of the new object."""

    def __init__(self):
        self.names, self.classes, self.values, self.defaults = [], [], [], {}
        self.objects, self.own_lists, self.plain_lists = [[0] * 6], [[0]], [[0]]

    def number(self, items, item):
        if item not in items:
            items.append(item)
        return items.index(item) + 1

    def address(self, class_name, number):
        class_number = self.number(self.classes, self.number(self.names, class_name))
        return np.array([[0xDD000000, 2, 1, 1, number, class_number]], np.uint32).T

    def add(self, class_name, **properties):
        address, row = self.address(class_name, len(self.objects)), [len(properties)]
        for name, value in properties.items():
            row += [self.number(self.names, name), 1, len(self.values)]
            self.values.append(value)
        lists = self.own_lists if "any" in properties else self.plain_lists
        place = [len(lists), 0] if lists is self.own_lists else [0, len(lists)]
        lists.append(row)
        self.objects.append([int(address[-1, 0]), 0, 0, *place, 0])
        return address

    def variable(self, name, class_name, **properties):
        return opaque(class_name, self.add(class_name, **properties), name)

    def index(self):
        regions = [
            padded(b"".join(name.encode() + b"\0" for name in self.names)),
            b"".join(words(0, name, 0, 0) for name in [0, *self.classes]),
            b"".join(padded(words(*row)) for row in self.own_lists),
            b"".join(words(*row) for row in self.objects),
            b"".join(padded(words(*row)) for row in self.plain_lists),
            *(bytes(8), b"", bytes(8)),
        ]
        offsets = 40 + np.cumsum([len(region) for region in regions])
        return words(4, len(self.names), *offsets) + b"".join(regions)

    def data(self):
        defaults = cells([{}, *(self.defaults.get(self.names[n - 1], {}) for n in self.classes)])
        index = np.frombuffer(self.index(), np.uint8)[:, None]
        aliases = np.zeros((len(self.classes) + 1, 1), np.int32)
        contents = cells([index, element(14, b""), *self.values, defaults, aliases, defaults])
        return b"\x00\x01IM" + bytes(4) + struct_of({"MCOS": opaque("FileWrapper__", contents)})

    def write(self, path, *variables, data=None):
        data, body = self.data() if data is None else data, b"".join(variables)
        header = HEADER[:116] + struct.pack("<Q", 128 + len(body)) + HEADER[124:]
        path.write_bytes(header + body + array(9, (1, len(data)), element(2, data), name=""))
        return path
