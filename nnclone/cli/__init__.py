"""The ``nnclone`` command."""

import argparse
import io
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, NoReturn

from nnclone import __version__
from nnclone.cli import networks, scripts, studies

_INTERRUPTED = 130  # what shells report after Ctrl-C
# Messages from the library name its keywords, which are flags here.
_KEYWORD = re.compile(r"\b(encoding|decimal|delimiter|header_lines|sheet|task|out)=('[^']*'|\d+)?")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _one_line(message: object) -> str:
    def flag(match: re.Match[str]) -> str:
        value = (match[2] or "").strip("'" if (match[2] or "").strip("'").isalnum() else "")
        return f"--{match[1].replace('_', '-')} {value}".rstrip()

    return _KEYWORD.sub(flag, " ".join(str(message).splitlines()))


def _show_warning(message: object, category: Any, filename: str, line: int, *_: Any) -> None:
    place = f"{PurePath(filename).name}:{line}: " if filename.lower().endswith(".m") else ""
    sys.stdout.flush()  # so that a note follows what a script printed before it
    print(f"nnclone: note: {place}{_one_line(message)}", file=sys.stderr)


def _report(message: str, error: BaseException) -> None:
    print("nnclone:", message, *map(_one_line, getattr(error, "__notes__", [])), file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console may be unable to print Chinese
            stream.reconfigure(errors="backslashreplace")
    parser = _Parser(prog="nnclone", description="Train, compare and run small neural networks.")
    parser.add_argument("--version", action="version", version=f"nnclone {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    scripts.add_commands(subparsers)
    studies.add_commands(subparsers)
    networks.add_commands(subparsers)
    arguments = parser.parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning  # type: ignore[assignment]
            status: int | None = arguments.run(arguments)
    except KeyboardInterrupt as interrupt:
        _report("interrupted.", interrupt)
        return _INTERRUPTED
    except BrokenPipeError:  # the reader, such as head, has seen enough
        return 1
    except (ValueError, TypeError, OSError, ImportError, MemoryError) as error:
        _report(_one_line(error) or type(error).__name__, error)
        return 1
    return status or 0
