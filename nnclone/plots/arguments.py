"""MATLAB's way to pass several named data sets: ``t1, y1, 'name1', t2, y2, 'name2', ...``."""

import textwrap
from collections.abc import Sequence

from nnclone.arrays import Data
from nnclone.sequences import as_joined


def named_sets(function: str, form: str, arguments: Sequence[Data]) -> list[tuple[str, list[Data]]]:
    """Split arguments into (name, arrays). `form` lists a set's arrays, as in ``'t, y'``.

    A time series becomes a matrix with a column per step.
    """
    width = len(form.split(","))
    sets: list[tuple[str, list[Data]]] = []
    rest = list(arguments)
    while rest or not sets:
        arrays, rest = rest[:width], rest[width:]
        if len(arrays) < width or any(isinstance(array, str) for array in arrays):
            got = ", ".join(type(argument).__name__ for argument in arguments) or "nothing"
            raise TypeError(
                f"{function} takes its data as ({form}) or ({form}, 'name'), which may be "
                f"repeated for several sets, but got: {got}."
            )
        name = rest.pop(0) if rest and isinstance(rest[0], str) else ""
        sets.append((name, list(map(as_joined, arrays, form.split(", ")))))
    return sets


def titled(name: str, subject: str, separator: str = " ") -> str:
    """Put a set's name, if it has one, before a title, on lines that fit over a panel."""
    if not name:
        return subject
    if len(name + subject) <= 36:
        return name + separator + subject
    return f"{textwrap.fill(name + separator, 36)}\n{subject}"
