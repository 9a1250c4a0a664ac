"""Making, joining and comparing texts: char arrays, cells of them, and strings."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.base.arguments import (
    choice,
    copied,
    described,
    expanded,
    flat,
    mapped,
    to_reals,
    to_shape,
    to_whole,
    to_wholes,
    unsupported,
)
from nnclone.matlab.base.formatting import num2str, sprintf, unescaped
from nnclone.matlab.values import (
    STRINGS,
    AnyArray,
    String,
    char_matrix,
    char_rows,
    class_of,
    like,
    object_array,
    shape_of,
    to_array,
    to_class,
    to_text,
    to_value,
)

__all__ = [
    "append", "bin2dec", "blanks", "cellstr", "char", "compose", "convertCharsToStrings",
    "convertStringsToChars", "deblank", "dec2bin", "isletter", "isspace", "isstrprop", "lower",
    "newline", "strcat", "strcmp", "strcmpi", "string", "strings", "strip", "strjoin", "strlength",
    "strncmp", "strncmpi", "strtrim", "strvcat", "upper",
]  # fmt: skip

_BLANKS = " \t\n\v\f\r"
_TEXT_CLASSES = ("char", "string", "cell")


def text_array(value: Any) -> AnyArray:
    """Return an object array of plain texts. A char matrix gives a column of its rows."""
    name, array = class_of(value), to_array(value)
    if name == "char":
        rows = char_rows(array) or [""]
        return object_array(rows, (len(rows), 1))
    if name not in (*_TEXT_CLASSES, "categorical"):
        raise TypeError(f"Text is needed here, but got {described(value)}.")
    convert = str if name == "categorical" else lambda entry: to_text(entry, "Each entry")
    return object_array([convert(entry) for entry in flat(array)], array.shape)


def texts_like(name: str, texts: AnyArray) -> Any:
    """Return an object array of texts in the class with this name."""
    if name == "char":
        return char_matrix(list(flat(texts)))
    return to_value(texts.astype(STRINGS)) if name == "string" else like(Cell(), texts)


def each_text(value: Any, change: Callable[[str], str]) -> Any:
    """Return a value of the same class, in which each text is changed."""
    if type(value) is str:
        return change(value)
    return texts_like(class_of(value), mapped(change, text_array(value)))


def _rows(value: Any) -> list[str]:
    if class_of(value) == "cell":
        return [row for entry in flat(to_array(value)) for row in _rows(entry)]
    return list(flat(text_array(value if to_array(value).dtype.kind in "UTO" else char(value))))


def char(*values: Any) -> Any:
    """Return the characters with these codes, or texts as the padded rows of a char matrix."""
    if len(values) == 1 and to_array(values[0]).dtype.kind not in "TO":
        return to_value(to_class(to_reals(values[0]), "U1"))
    return char_matrix([row for value in values for row in _rows(value)])


def strvcat(*values: Any) -> Any:
    """Return the texts that are not empty as the padded rows of a char matrix."""
    return char_matrix([row for value in values for row in _rows(value) if row])


def cellstr(value: Any) -> Any:
    """Return texts as a cell. The rows of a char matrix lose their padding."""
    cell = texts_like("cell", text_array(value))
    return deblank(cell) if class_of(value) == "char" else cell


def _string_of(entry: Any) -> str:
    entry = to_value(entry)
    if isinstance(entry, bool):
        return str(entry).lower()
    if class_of(entry) in ("char", "string") or shape_of(entry) != (1, 1):
        return to_text(entry, "Each entry")
    if entry != entry:
        raise unsupported("A missing string, which string(NaN) is,")
    return str(num2str(entry))


def string(value: Any) -> Any:
    """Return texts, numbers or categories as strings."""
    if class_of(value) in ("char", "string", "categorical"):
        return texts_like("string", text_array(value))
    array = to_array(value)
    return texts_like("string", object_array([*map(_string_of, flat(array))], array.shape))


def strings(*sizes: Any) -> Any:
    """Return an array of empty strings, with `sizes` as in `zeros`."""
    return to_value(np.zeros(to_shape(sizes), STRINGS))


def convertCharsToStrings(value: Any) -> Any:
    """Return a char row or a cell of them as strings, and anything else as it is."""
    is_text = class_of(value) in ("char", "cell") and all(
        isinstance(e, str) for e in to_array(value).flat
    )
    return string(value) if is_text else copied(value)


def convertStringsToChars(value: Any) -> Any:
    """Return a string as a char row, several as a cell, and anything else as it is."""
    if class_of(value) != "string":
        return copied(value)
    return to_text(value) if shape_of(value) == (1, 1) else cellstr(value)


def blanks(count: Any) -> str:
    """Return a row of blanks."""
    return " " * to_whole(count, "The number of blanks", least=0)


def newline() -> str:
    """Return the character that ends a line."""
    return "\n"


def upper(text: Any) -> Any:
    """Return text in capital letters."""
    return each_text(text, lambda row: "".join(c if len(c.upper()) > 1 else c.upper() for c in row))


def lower(text: Any) -> Any:
    """Return text in small letters."""
    return each_text(text, str.lower)


def strtrim(text: Any) -> Any:
    """Return text without white space at its ends. The rows of a char matrix stay aligned."""
    if class_of(text) != "char":
        return each_text(text, lambda row: row.strip(_BLANKS))
    rows = [row.rstrip(_BLANKS) for row in _rows(text)]
    indent = min((len(row) - len(row.lstrip(_BLANKS)) for row in rows if row), default=0)
    return char_matrix([row[indent:] for row in rows])


strip = strtrim


def deblank(text: Any) -> Any:
    """Return text without white space at its end."""
    return each_text(text, lambda row: row.rstrip(_BLANKS + "\0"))


def strlength(text: Any) -> Any:
    """Return the number of characters in each text."""
    return to_value(mapped(len, text_array(text), np.float64))


def _characters_that(test: Callable[[str], bool], text: Any) -> Any:
    array = to_array(str(text) if isinstance(text, String) else text)
    passes = [array.dtype.kind == "U" and test(letter) for letter in array.flat]
    return to_value(np.array(passes, bool).reshape(array.shape))


def isspace(text: Any) -> Any:
    """Tell for each character whether it is white space."""
    return _characters_that(str.isspace, text)


def isletter(text: Any) -> Any:
    """Tell for each character whether it is a letter."""
    return _characters_that(str.isalpha, text)


def isstrprop(text: Any, kind: Any) -> Any:
    """Tell for each character whether it is 'alpha', 'digit', 'alphanum', 'upper' or 'lower'."""
    tests = {"alpha": str.isalpha, "digit": str.isdigit, "alphanum": str.isalnum}
    tests |= {"upper": str.isupper, "lower": str.islower, "wspace": str.isspace}
    return _characters_that(tests[choice("isstrprop", kind, *tests)], to_text(text))


def append(*texts: Any) -> Any:
    """Join texts element by element. A string among them gives strings, and a cell a cell."""
    classes = {class_of(text) for text in texts}
    name = next((name for name in ("string", "cell") if name in classes), "char")
    first, *others = expanded(*map(text_array, texts))
    return texts_like(name, sum(others, first))


def strcat(*texts: Any) -> Any:
    """Join texts as `append` does. Unless one is a string, char arrays lose trailing blanks."""
    parts = [text if class_of(text) in _TEXT_CLASSES else char(text) for text in texts]
    classes = {class_of(part) for part in parts}
    if "string" in classes:
        return append(*parts)
    joined = append(*map(cellstr, parts))
    return joined if "cell" in classes else char(joined)


def strjoin(texts: Any, delimiter: Any = " ") -> str:
    """Return all texts as one, with a delimiter between them."""
    joined = unescaped(to_text(delimiter, "The delimiter")).join(flat(text_array(texts)))
    return String(joined) if class_of(texts) == "string" else joined


def _compare(a: Any, b: Any, are_same: Callable[[str, str], bool]) -> Any:
    if isinstance(a, str) and isinstance(b, str):
        return are_same(a, b)
    if class_of(a) == class_of(b) == "char":
        rows = _rows(a), _rows(b)
        return len(rows[0]) == len(rows[1]) and all(map(are_same, *rows))
    if not {class_of(a), class_of(b)} & {"cell", "string"}:
        return False
    arrays = [
        text_array(x)
        if class_of(x) == "char"
        else to_array(x if class_of(x) in _TEXT_CLASSES else 0)
        for x in (a, b)
    ]
    if arrays[0].shape != arrays[1].shape and 1 not in (arrays[0].size, arrays[1].size):
        raise ValueError("Arrays of texts can be compared only if they have the same size.")
    first, second = expanded(*arrays)
    same = [
        isinstance(x, str) and isinstance(y, str) and are_same(x, y)
        for x, y in zip(first.flat, second.flat, strict=True)
    ]
    return to_value(np.array(same, bool).reshape(first.shape))


def strcmp(a: Any, b: Any) -> Any:
    """Tell whether texts are the same, entry by entry for a cell or a string array."""
    return _compare(a, b, str.__eq__)


def strcmpi(a: Any, b: Any) -> Any:
    """Tell whether texts are the same but for letter case."""
    return _compare(a, b, lambda x, y: x.lower() == y.lower())


def _same_start(a: str, b: str, count: Any) -> bool:
    length = to_whole(count, "The number of characters", least=0)
    return a[:length] == b[:length]


def strncmp(a: Any, b: Any, count: Any) -> Any:
    """Tell whether texts start with the same `count` characters."""
    return _compare(a, b, lambda x, y: _same_start(x, y, count))


def strncmpi(a: Any, b: Any, count: Any) -> Any:
    """Tell whether texts start with the same `count` characters but for letter case."""
    return _compare(a, b, lambda x, y: _same_start(x.lower(), y.lower(), count))


def dec2bin(numbers: Any, digits: Any = 1) -> Any:
    """Return whole numbers as rows of at least so many binary digits."""
    rows = [f"{number:b}" for number in to_wholes(numbers, "Each number", least=0)]
    width = max([to_whole(digits, "The number of digits"), *map(len, rows)])
    return char_matrix([row.zfill(width) for row in rows])


def bin2dec(text: Any) -> Any:
    """Return the numbers that rows of binary digits stand for."""
    return to_value(np.array([[float(int(row.replace(" ", ""), 2))] for row in _rows(text)]))


def compose(form: Any, *values: Any) -> Any:
    """Format each element, or with several arrays each row, as a text of its own."""
    arrays = expanded(*map(to_array, values))
    fields = to_text(form).replace("%%", "").count("%")
    if fields != len(arrays) or (fields > 1 and arrays[0].shape[1] != 1):
        raise unsupported("compose with other data than one array, or one column, for each field")
    rows = zip(*map(flat, arrays), strict=True)
    texts = object_array([str(sprintf(form, *row)) for row in rows], arrays[0].shape)
    return to_value(texts.astype(STRINGS)) if isinstance(form, String) else like(Cell(), texts)
