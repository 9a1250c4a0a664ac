"""The command ``report``: a saved network's measures, the importance of its inputs, and figures."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nnclone.arrays import Array
from nnclone.cli.parsing import Commands, new_command
from nnclone.cli.reading import add_matching_options, read_given_table
from nnclone.cli.saved import CHECKSUMS, add_network_options, explaining_scale, saved_model
from nnclone.cli.writing import check_new, check_not_read
from nnclone.files.atomic import atomic_write
from nnclone.files.tables.reader import find_table_file
from nnclone.network.network import Network, state_of
from nnclone.studies.assessing import NEW, find_samples, known_sets
from nnclone.studies.folder import png_bytes
from nnclone.studies.formats import Sheet
from nnclone.studies.importance import input_importance
from nnclone.studies.matching import check_scale
from nnclone.studies.reporting import score_table
from nnclone.toolbox.predictions import predict_sets

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SET_NOTES = {
    "Training": "The weights were fitted to the training samples, so these results are optimistic.",
    "Validation": "The validation samples were used to stop the training or to choose the network, "
    "so these results are slightly optimistic.",
    "Test": "The test samples were not used for training or for any choice. Report these results.",
    NEW: "The new samples were not in the table that the network was trained on.",
}
_UNKNOWN_SETS = (
    "The model does not record which samples it was trained on. If they are in this table, the "
    "results are optimistic."
)


def add_command(commands: Commands) -> None:
    """Add the command to the ``nnclone`` parser."""
    summary = "measure a saved network on a table, rank its inputs, and draw the figures"
    parser = new_command(commands, "report", summary, _report)
    add_network_options(parser)
    add_matching_options(parser)
    add = parser.add_argument
    meaning = "the actual values (default: the columns that the network remembers)"
    add("--target", action="append", default=[], metavar="COLUMNS", help=meaning)
    methods = ("permutation", "garson", "olden")
    meaning = "the method that ranks the inputs (default: permutation)"
    add("--importance", choices=methods, default=methods[0], help=meaning)
    add("--out", metavar="DIR", help="also write the tables and figures into this folder")
    formats = ("docx", "xlsx", "tex", "md", "csv")
    add("--format", choices=formats, default=formats[0], help="the tables' format (default: docx)")
    meaning = "the title of the table of measures; a second one is for the table of importance"
    add("--title", action="append", default=[], help=meaning)
    add("--force", action="store_true", help="replace files that exist")


def measures(net: Network, x: Array, t: Array, sets: dict[str, list[int]] | None) -> Sheet:
    """Return the table of measures, with notes on which samples each row comes from."""
    table = score_table(net, x, t, sets)
    return table._replace(notes=[_sets_note(sets), *table.notes])


def _sets_note(names: Collection[str] | None) -> str:
    return " ".join(_SET_NOTES[name] for name in names) if names else _UNKNOWN_SETS


def _report(given: Namespace) -> None:
    if len(given.title) > 2:
        raise ValueError("--title may be given twice: for the measures, and for the importance.")
    model = saved_model(given)
    net, columns = model.net, read_given_table(given)
    inputs, t = find_samples(state_of(net), columns, given.target, given.inputs, given.ignore)
    x = inputs.x
    with explaining_scale(model, given):
        if not given.extrapolate:
            check_scale(x, inputs.described, columns)
    sets = known_sets(state_of(net), x, t, getattr(model.workspace, CHECKSUMS, None))
    importance = input_importance(net, x, t, _fairest(sets), method=given.importance)

    ranking = f"importance-{given.importance}"
    tables = {"measures": measures(net, x, t, sets), ranking: importance.table()}
    for name, title in zip(list(tables), given.title, strict=False):
        tables[name] = tables[name]._replace(caption=title)
    classes = predict_sets(net, x, t, None).classes
    if classes:
        tables["classes"] = score_table(net, x, t, sets, by_class=True)
    if given.out:
        figures = _figures(net, x, t, sets, classes) | {ranking: importance.plot}
        _write(given, tables, figures)
    print("\n\n".join(table.text() for table in tables.values()))
    if given.out:
        print(f"\nTables and figures are in {given.out}")


def _fairest(sets: dict[str, list[int]] | None) -> dict[str, list[int]] | None:
    """Return the largest set of samples that the network has not seen, or else the last set."""
    if sets is None:
        return None
    unseen = [name for name in ("Test", NEW) if name in sets]
    name = max(unseen, key=lambda own: len(sets[own]), default=list(sets)[-1])
    return {name: sets[name]}


def _figures(
    net: Network, x: Array, t: Array, sets: dict[str, list[int]] | None, classes: list[str]
) -> dict[str, Callable[[], Figure]]:
    from nnclone.plots.classification import plotconfusion, plotroc
    from nnclone.plots.results import plot_predictions, plot_regression_panels

    figures = {"predictions": lambda: plot_predictions(net, x, t, sets)}
    if not classes:
        return figures | {"regression": lambda: plot_regression_panels(net, x, t, sets)}
    y = np.atleast_2d(net(x))
    panels: list[Array | str] = []
    for name, chosen in (sets or {"All": list(range(x.shape[1]))}).items():
        panels += [t[:, chosen], y[:, chosen], name]
    return figures | {
        "confusion": lambda: plotconfusion(*panels, labels=classes),
        "roc": lambda: plotroc(*panels, labels=classes[-len(y) :]),
    }


def _write(
    given: Namespace, tables: dict[str, Sheet], figures: dict[str, Callable[[], Figure]]
) -> None:
    import matplotlib

    matplotlib.use("agg")  # the figures are only saved, so no window system is needed
    folder = Path(given.out)
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"--out {folder} is a file, but the report needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    table_files = [folder / f"{name}.{given.format}" for name in tables]
    figure_files = [folder / f"{name}.png" for name in figures]
    for path in table_files + figure_files:
        check_not_read(path, find_table_file(given.file))
        check_new(path, given.force)
    pictures = [png_bytes(draw()) for draw in figures.values()]
    for path, table in zip(table_files, tables.values(), strict=True):
        table.save(path, table.caption)
    for path, picture in zip(figure_files, pictures, strict=True):
        with atomic_write(path) as file:
            file.write(picture)
