"""The command ``export``: a saved network as a program, a workbook or an equation."""

from argparse import Namespace
from typing import Any

from nnclone.cli.saved import chosen_network
from nnclone.files.generate import genFunction


def add_command(subparsers: Any) -> None:
    """Add the command to the ``nnclone`` parser."""
    summary = "write a saved network in a form that runs without nnclone"
    parser = subparsers.add_parser("export", help=summary, description=summary)
    add = parser.add_argument
    add("model", metavar="FILE.mat")
    add("files", metavar="OUT", nargs="+", help="the ending chooses the form")
    add("--net", metavar="NAME", help="which network, as `show` names it, if there are several")
    parser.set_defaults(run=_export)


def _export(given: Namespace) -> None:
    net = chosen_network(given)
    for file in given.files:
        genFunction(net, file)
