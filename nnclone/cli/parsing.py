"""What the parsers of all commands share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Protocol


class Commands(Protocol):
    """The result of ``add_subparsers``, whose class argparse keeps private."""

    def add_parser(self, name: str, *, help: str, description: str) -> ArgumentParser: ...


def new_command(
    commands: Commands, name: str, summary: str, run: Callable[[Namespace], None]
) -> ArgumentParser:
    """Add a command that calls `run`, and return its parser."""
    sentence = f"{summary[0].upper()}{summary[1:]}."
    parser = commands.add_parser(name, help=summary, description=sentence)
    parser.set_defaults(run=run)
    return parser
