"""The table of call forms: where a toolbox function's conventions differ from MATLAB's.

A function without a row follows the general rules. It gives one output unless `nargout` asks for
more, a 1-D result becomes a row, and a list becomes a cell.
"""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from nnclone.matlab.graphics.figures import draw_with_toolbox
from nnclone.matlab.toolbox.conventions import (
    as_column,
    as_matrix,
    for_script,
    for_toolbox,
    from_one,
    from_zero,
    with_bare_numbers,
)

Function = Callable[..., Any]
Converters = Mapping[int, Callable[[Any], Any]]


@dataclass(frozen=True)
class CallForm:
    """What to do to a function's arguments and outputs, each by its position from 0."""

    arguments: Converters = field(default_factory=dict)
    outputs: Converters = field(default_factory=dict)
    makes_network: bool = False  # for a function whose signature does not say so


_RUNS_NETWORK = CallForm(arguments={1: as_matrix, 2: as_matrix})
_CHANGES_NETWORK = replace(_RUNS_NETWORK, makes_network=True)
_PROCESSES = CallForm(arguments={0: as_matrix, 1: as_matrix})
_READS_RECORD = CallForm(arguments={0: with_bare_numbers})
_DIVIDES = CallForm(outputs=dict.fromkeys(range(6), from_one))
_GIVES_COLUMNS = CallForm(outputs=dict.fromkeys(range(3), as_column))

FORMS = {
    "sim": _RUNS_NETWORK,
    "configure": _CHANGES_NETWORK,
    "train": _CHANGES_NETWORK,
    "adapt": _CHANGES_NETWORK,
    "closeloop": CallForm(makes_network=True),
    "openloop": CallForm(makes_network=True),
    "newrb": CallForm(makes_network=True),
    "plotperform": _READS_RECORD,
    "plottrainstate": _READS_RECORD,
    "plotperf": _READS_RECORD,
    "mapminmax": _PROCESSES,
    "mapstd": _PROCESSES,
    "removeconstantrows": _PROCESSES,
    "fixunknowns": _PROCESSES,
    "removerows": _PROCESSES,
    "processpca": _PROCESSES,
    "premnmx": _PROCESSES,
    "tramnmx": _PROCESSES,
    "postmnmx": _PROCESSES,
    "prestd": _PROCESSES,
    "trastd": _PROCESSES,
    "poststd": _PROCESSES,
    "dividerand": _DIVIDES,
    "divideblock": _DIVIDES,
    "dividevec": _DIVIDES,
    "divideint": _DIVIDES,
    "dividetrain": _DIVIDES,
    "divideind": replace(_DIVIDES, arguments=dict.fromkeys((1, 2, 3), from_zero)),
    "confusion": CallForm(outputs={2: from_one}),
    "getwb": _GIVES_COLUMNS,
    "getx": _GIVES_COLUMNS,
    "formwb": _GIVES_COLUMNS,
    "regression": _GIVES_COLUMNS,
    "postreg": _GIVES_COLUMNS,
}


def draws(function: Function) -> bool:
    """Tell whether a toolbox function is a plot."""
    return function.__module__.startswith("nnclone.plots.")


def with_matlab_conventions(function: Function, form: CallForm) -> Function:
    """Return a toolbox function as a script calls it."""
    parameters = inspect.signature(function).parameters
    hands_on = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    call = functools.partial(draw_with_toolbox, function) if draws(function) else function

    def converted(*arguments: Any, nargout: int = 1, **options: Any) -> Any:
        given = _converted([for_toolbox(argument) for argument in arguments], form.arguments)
        if "nargout" in parameters or (hands_on and nargout > 1):
            options["nargout"] = max(nargout, 1)
        with np.errstate(all="ignore"):
            result = call(*given, **options)
        if result is None:
            return None
        results = list(result) if isinstance(result, tuple) else [result]
        if nargout > len(results):
            raise ValueError(
                f"{function.__name__} is asked for {nargout} outputs, but gives {len(results)}."
            )
        values = tuple(map(for_script, _converted(results[: max(nargout, 1)], form.outputs)))
        return values if nargout > 1 else values[0]

    converted.__name__ = converted.__qualname__ = function.__name__
    converted.__doc__ = (
        f"`nnclone.{function.__name__}` with MATLAB's conventions: one output unless `nargout` "
        "asks for more, rows in place of 1-D arrays, and positions from 1."
    )
    return converted


def _converted(values: list[Any], converters: Converters) -> list[Any]:
    for position, convert in converters.items():
        if position < len(values):
            values[position] = convert(values[position])
    return values
