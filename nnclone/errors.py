"""Notices, and the pieces that error messages share."""

import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import Any, NoReturn

_notices_on = True


class NnWarning(UserWarning):
    """Something that nnclone wants its user to know."""


def warn(message: str) -> None:
    """Warn at the user's own line, so that Python shows it once even inside a loop."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("nnclone."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, NnWarning, stacklevel=level)


def notice(message: str) -> None:
    """Warn, unless ``nntwarn('off')`` is in force."""
    if _notices_on:
        warn(message)


def nntwarn(state: str) -> None:
    """Switch nnclone's notices off or on. Diverged training still warns.

    Parameters
    ----------
    state : {'off', 'on'}

    Examples
    --------
    >>> nntwarn('off')
    >>> nntwarn('on')
    """
    global _notices_on
    if str(state).lower() not in ("on", "off"):
        raise ValueError(f"nntwarn takes 'on' or 'off', got {state!r}.")
    _notices_on = state.lower() == "on"


def counted(count: int, noun: str, plural: str = "") -> str:
    """Write a number with its noun, as in "1 row" and "2 rows"."""
    return f"1 {noun}" if count == 1 else f"{count} {plural or noun + 's'}"


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return a sentence that names the nearest known name, or lists them all."""
    from difflib import get_close_matches

    spelling = {option.lower(): option for option in known}
    if nearest := get_close_matches(name.lower(), spelling, n=1):
        return f"Did you mean {spelling[nearest[0]]!r}?"
    return f"Choose from: {', '.join(spelling.values()) or 'nothing'}."


def check_nargout(function: str, nargout: int, most: int) -> None:
    """Refuse a number of outputs that `function` does not have."""
    if nargout not in range(1, most + 1):
        raise ValueError(f"{function}: nargout must be from 1 to {most}, got {nargout!r}.")


class Outputs(tuple[Any, ...]):
    """Several results. Used as one value, they say how to get that one alone."""

    __slots__ = ()

    def _advice(self) -> str:
        return (
            f"This value holds the {len(self)} results of a function. Unpack them, as in "
            "[y, ps] = mapminmax(x), or pass nargout=1 to get only the first."
        )

    def _refuse(self, *operands: Any) -> NoReturn:
        raise TypeError(self._advice())

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(self._advice())

    def __getitem__(self, key: Any) -> Any:
        return self._refuse() if type(key) is tuple else super().__getitem__(key)

    def __add__(self, other: Any) -> Any:
        return super().__add__(other) if isinstance(other, tuple) else self._refuse()

    def __format__(self, style: str) -> str:
        return self._refuse() if style else str(self)

    # A tuple would be repeated by *, in silence.
    __mul__ = __rmul__ = __sub__ = __rsub__ = __truediv__ = __rtruediv__ = _refuse
    __pow__ = __matmul__ = __neg__ = __abs__ = __float__ = __round__ = _refuse


def outputs(function: str, values: tuple[Any, ...], nargout: int) -> Any:
    """Return the first `nargout` values as MATLAB would: one bare, several as a tuple."""
    check_nargout(function, nargout, len(values))
    return values[0] if nargout == 1 else Outputs(values[:nargout])
