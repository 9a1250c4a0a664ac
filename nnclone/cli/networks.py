"""The commands for saved networks: ``show`` and ``sim``."""

import sys
from argparse import ArgumentParser, Namespace

import numpy as np

from nnclone.cli import dataset, export, report
from nnclone.cli.columns import CommandColumns
from nnclone.cli.parsing import Commands, new_command
from nnclone.cli.reading import add_matching_options, read_given_table
from nnclone.cli.saved import (
    add_network_options,
    explaining_scale,
    networks_in,
    printable,
    records_in,
    saved_model,
    scalings_in,
)
from nnclone.cli.writing import check_not_read
from nnclone.files.matfile import find_mat_file, load
from nnclone.files.tables.cells import NUMBER, Grid
from nnclone.files.tables.columns import Columns
from nnclone.files.tables.layout import TableParts
from nnclone.files.tables.reader import find_table_file
from nnclone.files.tables.workbook_writer import write_sheet
from nnclone.files.tables.writer import is_workbook_name, write_csv, write_rows
from nnclone.network.columns import columns_of, label_text
from nnclone.network.network import Network, UnsupportedNetwork, state_of
from nnclone.studies.matching import described_inputs, knows_names, refuse_words
from nnclone.studies.predicting import predictions, with_copies


def add_commands(commands: Commands) -> None:
    """Add these commands, and ``report``, ``export`` and ``dataset``, to the ``nnclone`` parser."""
    summary = "describe the networks in a .mat file"
    show = new_command(commands, "show", summary, _show)
    show.add_argument("model", metavar="FILE.mat", help="the file to describe")

    summary = "write a saved network's predictions, one row for each sample"
    sim = new_command(commands, "sim", summary, _sim)
    _sim_options(sim)
    for command in (report, export, dataset):
        command.add_command(commands)


def _sim_options(parser: ArgumentParser) -> None:
    add_network_options(parser)
    add_matching_options(parser)
    add = parser.add_argument
    add("--out", metavar="FILE", help="a .csv or .xlsx file (default: standard output)")
    add("--transpose", action="store_true", help="the file has one sample per column")


def _show(given: Namespace) -> None:
    workspace = load(given.model, "-mat")
    networks, records = networks_in(workspace, given.model), records_in(workspace)
    parts = ["\n".join([f"{name} = {net!r}", *_remembered(net)]) for name, net in networks.items()]
    for name, tr in records.items():
        facts = ("num_epochs", "best_epoch", "best_perf", "best_vperf", "best_tperf")
        known = [fact for fact in facts if isinstance(vars(tr).get(fact), int | float)]
        lines = [f"  {fact:<12} {tr[fact]:.6g}" for fact in known]
        parts.append("\n".join([f"{name} = Training record. {tr.stop}".rstrip(), *lines]))
    for name, ps in scalings_in(workspace).items():
        parts.append(f"{name} = Settings of {ps['name']}, for --input-ps or --output-ps")
    print(printable("\n\n".join(parts)))


def _remembered(net: Network | UnsupportedNetwork) -> list[str]:
    """Return lines on the columns that a network was trained on."""
    columns = columns_of(state_of(net)) if isinstance(net, Network) else None
    if columns is None:
        return []
    lines = ["Inputs, with their values in training:"]
    for name, categories, low, high in columns.inputs:
        values = ", ".join(map(label_text, categories)) if categories else f"{low:g} to {high:g}"
        lines.append(f"  {name}: {values}")
    classes = f" ({', '.join(map(label_text, columns.classes))})" if columns.classes else ""
    return [*lines, f"Predicts: {', '.join(columns.targets)}{classes}"]


def _sim(given: Namespace) -> None:
    if given.out:
        check_not_read(given.out, find_mat_file(given.model), find_table_file(given.file))
    is_workbook = given.out and is_workbook_name(given.out)
    model = saved_model(given)
    # Blank and doubtful rows stay, so that the predictions line up with the file's rows.
    columns: Columns = read_given_table(given, gaps=not given.transpose)
    inputs, ignore = given.inputs, given.ignore
    if given.transpose:
        columns, inputs, ignore = _transposed(columns, model.net, given), None, None
    with explaining_scale(model, given):
        copied, results = predictions(model.net, columns, inputs, ignore, given.extrapolate)
    headings, values = zip(*with_copies(columns, copied, results), strict=True)
    rows = [headings, *zip(*values, strict=True)]
    if is_workbook:
        write_sheet(given.out, rows, "predictions", mode="overwritesheet")
    elif given.out:
        write_csv(given.out, rows, "\t" if given.out.lower().endswith(".tsv") else ",")
    else:
        write_rows(sys.stdout, rows)


def _transposed(columns: Columns, net: Network, given: Namespace) -> Columns:
    """Return the chosen columns of numbers as rows."""
    if knows_names(state_of(net)):
        raise ValueError(
            "This network finds its inputs by the names of the columns, so --transpose cannot be "
            "used. Save the table with one sample in each row."
        )
    numeric = [column for column in columns.offered if not columns.is_text[column]]
    ignored = columns.find(given.ignore, "ignore")
    used = [i for i in columns.find(given.inputs, "inputs") or numeric if i not in ignored]
    refuse_words(columns, used)
    cells, size = columns.cells, len(described_inputs(state_of(net)))
    if len(cells.lines) != size or not used:
        raise ValueError(
            f"The network takes {size} inputs, but {cells.name} has {len(cells.lines)} numbers "
            "per sample. Without --transpose, samples are rows."
        )
    body = Grid.blank(cells.name, np.array(used) + 1, np.full(len(used), size))
    body.numbers[:], body.kinds[:] = cells.numbers[:, used].T, NUMBER
    return CommandColumns(TableParts(body, body.part(slice(0)), None, has_row_names=False))
