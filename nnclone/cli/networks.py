"""The commands for saved networks: ``show`` and ``sim``."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.cli import export
from nnclone.cli.reading import add_reading_options, read_given_table
from nnclone.cli.saved import chosen_network, networks_and_records, printable
from nnclone.errors import notice
from nnclone.files.matfile import find_mat_file
from nnclone.files.tables.cells import TEXT
from nnclone.files.tables.reader import find_table_file
from nnclone.files.tables.workbook_writer import write_sheet
from nnclone.files.tables.writer import is_workbook_name, write_csv, write_rows


def add_commands(subparsers: Any) -> None:
    """Add these commands, and ``export``, to the ``nnclone`` parser."""
    summary = "describe the networks in a .mat file"
    show = subparsers.add_parser("show", help=summary, description=summary)
    show.add_argument("model", metavar="FILE.mat")
    show.set_defaults(run=_show)

    summary = "write a saved network's predictions, one row for each sample"
    sim = subparsers.add_parser("sim", help=summary, description=summary)
    _sim_options(sim)
    sim.set_defaults(run=_sim)
    export.add_command(subparsers)


def _sim_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="FILE.mat")
    add("file", metavar="DATA.csv", help="a CSV, text or Excel file with one sample per row")
    add("--net", metavar="NAME", help="which network, as `show` names it, if there are several")
    add("--out", metavar="FILE", help="a .csv or .xlsx file (default: standard output)")
    meaning = "by name or by number from 1, joined by commas (default: all columns of numbers)"
    add("--inputs", action="append", default=[], metavar="COLUMNS", help=meaning)
    meaning = "leave these out, such as IDs and targets"
    add("--ignore", action="append", default=[], metavar="COLUMNS", help=meaning)
    add("--transpose", action="store_true", help="the file has one sample per column")
    add_reading_options(parser)


def _show(given: Namespace) -> None:
    networks, records = networks_and_records(given.model)
    parts = [f"{name} = {net!r}" for name, net in networks.items()]
    for name, tr in records.items():
        facts = ("num_epochs", "best_epoch", "best_perf", "best_vperf", "best_tperf")
        lines = [
            f"  {f:<12} {tr[f]:.6g}" for f in facts if isinstance(vars(tr).get(f), int | float)
        ]
        parts.append("\n".join([f"{name} = Training record. {tr.stop}".rstrip(), *lines]))
    print(printable("\n\n".join(parts)))


def _inputs(given: Namespace, size: int) -> Array:
    """Return the table's inputs as (size, samples). Which columns they are is never guessed."""
    # Blank and doubtful rows stay, so that the predictions line up with the file's rows.
    columns = read_given_table(given, gaps=not given.transpose)
    cells = columns.cells
    ignored = columns.find(given.ignore, "ignore")
    numeric = [column for column in columns.offered if not columns.is_text[column]]
    used = [i for i in columns.find(given.inputs, "inputs") or numeric if i not in ignored]
    columns.check_numbers(used)
    for row, position in np.argwhere(cells.kinds[:, used] == TEXT)[:1]:
        word = cells.word(row, used[position])
        raise ValueError(
            f"{cells.place(row, used[position])}: {word!r} is not a number. Write NaN for a "
            "missing value, or give the number of lines above the data with --header-lines."
        )
    x = cells.numbers[:, used] if given.transpose else cells.numbers[:, used].T
    if len(x) != size:
        advice = "Name the inputs with --inputs, or the other columns with --ignore"
        if given.transpose:
            advice = "Without --transpose, samples are rows"
        elif x.shape[1] == size:
            advice += "; if samples are columns, add --transpose"
        raise ValueError(
            f"The network takes {size} inputs, but {cells.name} has {len(x)} numbers per sample. "
            f"{advice}."
        )
    return x


def _check_out(given: Namespace) -> None:
    read = find_mat_file(given.model), find_table_file(given.file)
    if given.out and Path(given.out).exists() and any(map(Path(given.out).samefile, read)):
        raise ValueError(f"--out {given.out} would overwrite a file that is read. Choose another.")


def _sim(given: Namespace) -> None:
    _check_out(given)
    is_workbook = given.out and is_workbook_name(given.out)
    net = chosen_network(given)
    y = np.atleast_2d(net(_inputs(given, net.input.size)))
    if unknown := np.count_nonzero(np.isnan(y).any(axis=0)):
        notice(f"Samples whose missing inputs give NaN: {unknown} of {y.shape[1]}.")
    rows = [[f"y{number}" for number in range(1, len(y) + 1)], *y.T.tolist()]
    if is_workbook:
        write_sheet(given.out, rows, "predictions", mode="overwritesheet")
    elif given.out:
        write_csv(given.out, rows, "\t" if given.out.lower().endswith(".tsv") else ",")
    else:
        write_rows(sys.stdout, rows)
