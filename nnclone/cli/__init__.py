"""The ``nnclone`` command."""

import argparse
import io
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import PurePath
from typing import NoReturn

from nnclone import __version__
from nnclone.cli import networks, scripts, studies

_INTERRUPTED = 130  # what shells report after Ctrl-C
# Messages from the library name its keywords, as in task='classify'. Here these are flags.
_KEYWORD = re.compile(
    r"\b(encoding|decimal|delimiter|header_lines|sheet|task|out|measure|method|restarts|seeds"
    r"|folds|holdout|groups|time_order|matlab_scaling|stratify)"
    r"=('[^']*'|\d+|True|False)?"
)
_FLAG_NAMES = {"method": "importance", "groups": "group"}  # where flag and keyword differ


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _as_flag(match: re.Match[str]) -> str:
    name, value = _FLAG_NAMES.get(match[1], match[1]).replace("_", "-"), match[2]
    if value == "False":
        return f"--no-{name}"
    if value in (None, "True"):
        return f"--{name}"
    word = value.strip("'")
    return f"--{name} {word if word.isalnum() else value}"  # a shell needs the quotes of ';'


def _one_line(message: object) -> str:
    return " ".join(str(message).splitlines())


def _with_flags(message: object) -> str:
    return _KEYWORD.sub(_as_flag, _one_line(message))


def _show_warning(
    message: object, category: type[Warning], filename: str, line: int, *_: object
) -> None:
    if filename.lower().endswith(".m"):  # it may be the script's own text, and no flag applies
        text = f"{PurePath(filename).name}:{line}: {_one_line(message)}"
    else:
        text = _with_flags(message)
    sys.stdout.flush()  # so that a note follows what a script printed before it
    print(f"nnclone: note: {text}", file=sys.stderr)


def _report(message: str, error: BaseException) -> None:
    print("nnclone:", message, *map(_with_flags, getattr(error, "__notes__", [])), file=sys.stderr)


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
        _report(_with_flags(error) or type(error).__name__, error)
        return 1
    return status or 0
