"""The commands that learn from a user's table: ``compare`` and ``train``."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from nnclone.cli.fitting_options import add_table_options, given_samples, given_settings
from nnclone.cli.parsing import Commands, new_command
from nnclone.cli.report import measures
from nnclone.cli.saved import CHECKSUMS
from nnclone.cli.writing import check_new, check_not_read
from nnclone.files.matfile import save
from nnclone.files.tables.reader import find_table_file
from nnclone.network.network import Network, state_of
from nnclone.studies.assessing import sample_checksums
from nnclone.studies.comparing import compare
from nnclone.studies.comparison import FILES
from nnclone.studies.fitting import fit_network
from nnclone.studies.formats import paragraph, plain
from nnclone.studies.runs import DESIGNED
from nnclone.studies.samples import Dataset, as_samples
from nnclone.toolbox.predictions import RECORDED_SETS

_TABLE_ENDINGS = (".docx", ".xlsx", ".tex", ".md", ".html", ".txt", ".csv")


def add_commands(commands: Commands) -> None:
    """Add the two commands to the ``nnclone`` parser."""
    for name, summary, add_options, run in (
        ("compare", "compare trainers and sizes on your own table", _compare_options, _compare),
        ("train", "train a network on your own table, and save it", _train_options, _train),
    ):
        add_options(new_command(commands, name, summary, run))


def _compare_options(parser: ArgumentParser) -> None:
    add_table_options(parser, holdout=0.3)
    add = parser.add_argument_group("results").add_argument
    meaning = "folder for the results (default: compare-results)"
    add("--out", default="compare-results", metavar="DIR", help=meaning)
    add("--table", metavar="FILE", help="also write the table as .docx, .xlsx, .tex or .md")
    add("--title", help="the title of the table that --table writes")
    add("--save", metavar="FILE.mat", help="train the best setting on all samples, and save it")
    add("--force", action="store_true", help="let --save and --table replace a file")


def _train_options(parser: ArgumentParser) -> None:
    add_table_options(parser, holdout=0.15)
    add = parser.add_argument_group("the model").add_argument
    add("--out", default="model.mat", metavar="FILE.mat", help="where to save (default: model.mat)")
    meaning = "train N times from different initial weights, and keep the best (default: 5)"
    add("--restarts", type=int, default=5, metavar="N", help=meaning)
    meaning = "the random seed for the split and the initial weights (default: 1)"
    add("--seed", type=int, default=1, metavar="S", help=meaning)
    add("--force", action="store_true", help="replace the file if it exists")


def _checked(filename: str, endings: tuple[str, ...], given: Namespace) -> Path:
    """Refuse a file that cannot or must not be written, before the work starts."""
    path = Path(filename if Path(filename).suffix else filename + endings[0])
    if path.suffix.lower() not in endings:
        raise ValueError(f"The name {filename} must end in {' or '.join(endings)}.")
    check_not_read(path, find_table_file(given.file))
    check_new(path, given.force)
    return path


def _save(path: Path, net: Network, data: Dataset, force: bool) -> None:
    check_new(path, force)  # again, because it may have appeared during the training
    _, tr = net
    checksums = sample_checksums(state_of(net), data.x, data.t, tr)
    save(path, {"net": net, "tr": tr, CHECKSUMS: checksums})


def _compare(given: Namespace) -> None:
    if given.title and not given.table:
        raise ValueError("--title is for the table of --table. Add --table results.docx.")
    folder = Path(given.out).resolve()
    for name in filter(None, (given.save, given.table)):
        if Path(name).resolve() in [folder / own for own in FILES]:
            raise ValueError(f"compare writes {name} itself. Choose another name.")
        if Path(name).resolve().parent == folder and not folder.exists():
            folder.mkdir(parents=True)
    model = given.save and _checked(given.save, (".mat",), given)
    table = given.table and _checked(given.table, _TABLE_ENDINGS, given)
    samples = given_samples(given)
    settings = given_settings(given, samples)
    result = compare(samples.x, samples.t, **settings, out=given.out, title=samples.title)
    print(f"{result}\n\nTables and plots are in {given.out}", flush=True)
    if table:
        result.save(table, title=given.title)
        print(f"Wrote {table}")
    if model:
        data = as_samples(samples.x, samples.t, samples.task, samples.columns)
        net = result.fit_best()
        _save(model, net, data, given.force)
        _, tr = net
        advice = (
            f"Wrote {model}: {tr.setting}, trained on all samples. It has no test samples, so "
            "report the table above, or measure it on new data with nnclone report."
        )
        print(paragraph(advice))


def _train(given: Namespace) -> None:
    path = _checked(given.out, (".mat",), given)
    samples = given_samples(given)
    settings = given_settings(given, samples)
    net = fit_network(samples.x, samples.t, **settings, restarts=given.restarts, seed=given.seed)
    data = as_samples(samples.x, samples.t, samples.task, samples.columns)
    _save(path, net, data, given.force)

    _, tr = net
    sets = {name: np.ravel(tr[f"{key}Ind"]).tolist() for key, name in RECORDED_SETS.items()}
    table = measures(net, data.x, data.t, {name: own for name, own in sets.items() if own})
    sizes = "-".join(map(str, [len(data.x), *(layer.size for layer in net.layers)]))
    caption = f"Results for {samples.title}. {data.describe()} Network: {sizes} ({tr.setting})."
    if given.restarts > 1 and tr.stop != DESIGNED:
        ranked_on = "validation" if len(tr.valInd) else "training"
        caption += f" It is the best of {given.restarts} restarts on the {ranked_on} samples."
    print(f"{table._replace(caption=caption).text()}\n\nWrote {plain(str(path))}")
