"""The commands that run studies."""

from typing import Any


def add_commands(subparsers: Any) -> None:
    """Add ``compare``, ``thesis`` and ``trainers``."""
