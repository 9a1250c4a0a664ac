"""The command ``export``: a saved network as a program, a workbook or an equation."""

import re
from argparse import Namespace

from nnclone.cli.parsing import Commands, new_command
from nnclone.cli.saved import add_network_options, saved_model, scaling_advice
from nnclone.cli.writing import check_new
from nnclone.errors import notice
from nnclone.files.atomic import atomic_write
from nnclone.files.generate import export_path, exported
from nnclone.network.network import state_of


def add_command(commands: Commands) -> None:
    """Add the command to the ``nnclone`` parser."""
    summary = "write a saved network in a form that works without nnclone"
    parser = new_command(commands, "export", summary, _export)
    add_network_options(parser)
    add = parser.add_argument
    meaning = "files to write; the ending chooses the form: .m, .py, .c, .xlsx, .md or .tex"
    add("files", metavar="OUT", nargs="+", help=meaning)
    meaning = "a name for each input, joined by commas (default: the names in the network)"
    add("--input-names", type=_names, metavar="NAMES", help=meaning)
    add("--output-names", type=_names, metavar="NAMES", help="a name for each output")
    meaning = "round the numbers in .md and .tex to N significant digits (default: exact)"
    add("--digits", type=int, metavar="N", help=meaning)
    add("--matrix-only", action="store_true", help="write a .m or .py function without cells")
    add("--force", action="store_true", help="replace files that exist")


def _names(text: str) -> list[str]:
    return [name.strip() for name in re.split("[,，]", text)]


def _export(given: Namespace) -> None:
    paths = list(map(export_path, given.files))
    for path in paths:
        check_new(path, given.force)
    model = saved_model(given)
    state = state_of(model.net)
    options = given.matrix_only, given.input_names, given.output_names, given.digits
    contents = [exported(state, path, *options) for path in paths]  # a refusal writes nothing
    for path, content in zip(paths, contents, strict=True):
        with atomic_write(path) as file:
            file.write(content)
        print(f"Wrote {path}")
    if advice := scaling_advice(model, given):
        notice(advice)
