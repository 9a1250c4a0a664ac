"""Errors and warnings that a script raises, and questions that it asks."""

import builtins
import re
import sys
from typing import Any, NoReturn

import numpy as np

from nnclone.matlab.base.arguments import choice, is_empty, unsupported
from nnclone.matlab.base.formatting import formatted
from nnclone.matlab.base.scanning import literal_value
from nnclone.matlab.base.session import session
from nnclone.matlab.values import class_of, to_array, to_numbers, to_text
from nnclone.structs import Struct

__all__ = ["MException", "assert_", "error", "getReport", "input", "rethrow", "throw", "warning"]

_IDENTIFIER = re.compile(r"[A-Za-z][\w-]*(:[\w-]+)+")


class MatlabError(RuntimeError):
    """An error that the script itself raised."""

    def __init__(self, message: str, identifier: str = "") -> None:
        super().__init__(message)
        self.message, self.identifier = message, identifier


def caught(exception: BaseException) -> Struct:
    """Return the value that ``catch err`` gives to `err`."""
    return Struct(identifier=getattr(exception, "identifier", ""), message=str(exception))


def _message(first: Any, arguments: tuple[Any, ...]) -> tuple[str, str]:
    """Return the message and its identifier. Text that stands alone is no format."""
    text = "" if is_empty(first) else to_text(first, "The message")
    if not arguments:
        return text, ""
    if _IDENTIFIER.fullmatch(text):
        return formatted(arguments[0], arguments[1:]), text
    return formatted(text, arguments), ""


def error(message: Any, *arguments: Any) -> None:
    """Raise an error, with an optional identifier and a format. An empty message raises none."""
    if isinstance(message, Struct):
        throw(message)
    text, identifier = _message(message, arguments)
    if text:
        raise MatlabError(text, identifier)


def MException(identifier: Any, message: Any, *arguments: Any) -> Struct:
    """Return an error for `throw`."""
    return Struct(identifier=to_text(identifier), message=formatted(message, arguments))


def throw(exception: Struct) -> NoReturn:
    """Raise an error that was caught or made."""
    raise MatlabError(exception["message"], vars(exception).get("identifier", ""))


rethrow = throw


def getReport(exception: Struct, *options: Any) -> str:
    """Return an error's message."""
    return to_text(exception["message"])


def assert_(condition: Any, message: Any = "Assertion failed.", *arguments: Any) -> None:
    """Raise an error unless the condition holds: MATLAB's ``assert``."""
    truth = to_numbers(condition)
    if truth.size != 1:
        raise TypeError("The condition of assert must be one logical value.")
    if not truth.item():
        raise MatlabError(*_message(message, arguments))


def warning(message: Any = "query", *arguments: Any, nargout: int = 1) -> Any:
    """Print a warning, or switch the script's warnings 'off' or 'on', and return the old state."""
    muted = session().muted_warnings
    if class_of(message) == "struct":
        for state in to_array(message).flat:
            warning(state["state"], state["identifier"])
        return None
    if to_text(message) in ("on", "off", "query"):
        name = to_text(arguments[0]) if arguments else "all"
        old = Struct(identifier=name, state="off" if name in muted else "on")
        if message == "off":
            muted.add(name)
        elif message == "on":
            muted -= muted if name == "all" else {name}
        return old if nargout else None
    warn_as_matlab(*_message(message, arguments))
    return None


def warn_as_matlab(text: str, identifier: str = "") -> None:
    """Print a warning in MATLAB's form, unless the script has switched it off."""
    if text and not session().muted_warnings & {"all", identifier}:
        print(f"Warning: {text}", file=sys.stderr)


def input(prompt: Any, kind: Any = None) -> Any:
    """Ask for numbers or quoted text, or with 's' for a line. The answer is never run as code."""
    try:
        answer = builtins.input(formatted(to_text(prompt).replace("%", "%%"), ()))
    except EOFError:
        raise unsupported("Calling input when standard input is closed or empty") from None
    if kind is not None and choice("input", kind, "s"):
        return answer
    return literal_value(answer) if answer.strip() else np.zeros((0, 0))
