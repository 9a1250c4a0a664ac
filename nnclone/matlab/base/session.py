"""What a MATLAB session remembers between calls, and the commands that change it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NoReturn

from nnclone.errors import notice
from nnclone.matlab.base.arguments import choice, to_whole, unsupported
from nnclone.matlab.values import to_text

__all__ = [
    "beep", "clc", "diary", "echo", "exit", "format", "home", "ismac", "ispc", "isunix", "more",
    "msgbox", "pause", "quit",
]  # fmt: skip

_NUMBER_FORMATS = ("short", "long", "shortg", "longg", "shorte", "longe", "bank")


@dataclass
class SessionState:
    number_format: str = "short"
    is_compact: bool = False
    timer_start: float | None = None
    search_path: list[Path] = field(default_factory=list)
    open_files: dict[int, IO[bytes]] = field(default_factory=dict)
    outdated_files: dict[Path, Path] = field(default_factory=dict)  # each with its successor
    muted_warnings: set[str] = field(default_factory=set)
    notices_given: set[str] = field(default_factory=set)


_first_session = SessionState()
_current = ContextVar("session", default=_first_session)
session = _current.get


@contextmanager
def fresh_session() -> Iterator[None]:
    """Run a block as in a newly started MATLAB, and close the files that it leaves open."""
    token = _current.set(SessionState())
    try:
        yield
    finally:
        for file in session().open_files.values():
            file.close()
        _current.reset(token)


def say_once(message: str) -> None:
    """Give a notice, unless this session has had it."""
    if message not in session().notices_given:
        session().notices_given.add(message)
        notice(message)


def format(*words: Any) -> None:
    """Choose how numbers are displayed: short or long, each also with g or e, bank, or compact."""
    style = "".join(to_text(word) for word in words).lower() or "default"
    if style in ("compact", "loose"):
        session().is_compact = style == "compact"
    elif style == "default":
        session().number_format, session().is_compact = "short", False
    else:
        session().number_format = choice("format", style, *_NUMBER_FORMATS)


def clc() -> None:
    """Do nothing, so that earlier output stays on the screen."""


home = clc


def beep(state: Any = None) -> None:
    """Do nothing, since there is no sound."""


def more(state: Any = None) -> None:
    """Do nothing, since output never waits for a key."""


def echo(*words: Any) -> None:
    """Do nothing, and say so the first time that it is switched on."""
    if "off" not in words:
        say_once("echo does nothing here: the script's lines are not printed.")


def pause(seconds: Any = None) -> None:
    """Go on at once, and say so the first time."""
    say_once("pause does nothing here: the script goes on at once.")


def quit(*options: Any) -> NoReturn:
    """End the script, with a number as its exit status."""
    if any(isinstance(option, str) and option != "force" for option in options):
        raise unsupported("This option of quit")
    codes = [to_whole(option, "The status") for option in options if not isinstance(option, str)]
    raise SystemExit(codes[0] if codes else 0)


exit = quit


def ispc() -> bool:
    """Tell whether this is Windows."""
    return sys.platform == "win32"


def ismac() -> bool:
    """Tell whether this is macOS."""
    return sys.platform == "darwin"


def isunix() -> bool:
    """Tell whether this is Linux or macOS."""
    return not ispc()


def diary(*words: Any) -> None:
    """Do nothing, and say so."""
    say_once("diary does nothing here. To keep the output, add > output.txt to the command.")


def msgbox(message: Any, *look: Any) -> None:
    """Print the message, since there are no dialogs."""
    for line in message if isinstance(message, list) else [message]:
        print(to_text(line, "The message"))
