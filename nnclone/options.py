"""MATLAB's name-value pairs, such as ``'MatrixOnly', 'yes'``. Every function reads them here."""

from collections.abc import Iterable, Sequence
from typing import Any

from nnclone.errors import suggestion


def split_at_first_name(arguments: Sequence[Any]) -> tuple[Sequence[Any], Sequence[Any]]:
    """Return the arguments before the first name, and the name-value pairs from there on."""
    for place, value in enumerate(arguments):
        if isinstance(value, str) and value:
            return arguments[:place], arguments[place:]
    return arguments, ()


def paired(function: str, pairs: Sequence[Any]) -> dict[str, Any]:
    """Return name-value pairs as a dict, whatever the names are."""
    names, values = pairs[::2], pairs[1::2]
    if len(names) != len(values) or not all(isinstance(name, str) for name in names):
        raise TypeError(
            f"{function} takes name-value pairs here: each name is text, and its value follows it."
        )
    return dict(zip(names, values, strict=True))


def named_options(
    function: str, pairs: Sequence[Any], known: Iterable[str], /, **keywords: Any
) -> dict[str, Any]:
    """Return pairs and keywords under their `known` spellings, and refuse any other name.

    As in MATLAB, the names ignore letter case.
    """
    spellings = {name.lower(): name for name in known}
    options = {}
    for name, value in (paired(function, pairs) | keywords).items():
        if name.lower() not in spellings:
            hint = suggestion(name, spellings.values())
            raise TypeError(f"{function} has no option {name!r}. {hint}")
        options[spellings[name.lower()]] = value
    return options
