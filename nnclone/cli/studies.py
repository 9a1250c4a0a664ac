"""The commands that run studies: ``compare``, ``thesis`` and ``trainers``."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from nnclone.arrays import as_count
from nnclone.cli.reading import add_reading_options, read_given_table
from nnclone.files.atomic import check_writable
from nnclone.studies import thesis, trainers
from nnclone.studies.comparing import compare
from nnclone.studies.samples import TASKS
from nnclone.studies.selection import read_samples


def add_commands(subparsers: Any) -> None:
    """Add the three commands to the ``nnclone`` parser."""
    for name, summary, add_options, run in (
        ("compare", "compare trainers and sizes on your own table", _compare_options, _compare),
        ("thesis", "reproduce the Iris thesis and tutorial", _thesis_options, _thesis),
        ("trainers", "measure all trainers on six typical problems", _trainer_options, _trainers),
    ):
        parser = subparsers.add_parser(name, help=summary, description=summary.capitalize() + ".")
        add_options(parser)
        parser.set_defaults(run=run)


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[,，\s]+", text) if word]


def _layouts(text: str) -> list[list[int]]:
    try:
        return [[int(size) for size in word.lower().split("x")] for word in _words(text)]
    except ValueError:
        raise ArgumentTypeError(
            f"expected sizes such as 4,9, or 10x5 for two layers, got {text!r}"
        ) from None


def _parameter(text: str) -> tuple[str, list[float | str]]:
    name, _, values = text.partition("=")
    if not (name and _words(values)):
        raise ArgumentTypeError(f"expected NAME=VALUES, such as lr=0.01,0.1, got {text!r}")
    return name.strip(), [_number_or_name(word) for word in _words(values)]


def _number_or_name(word: str) -> float | str:
    try:
        return float(word)
    except ValueError:
        return word


def _compare_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="a CSV, text or Excel file with one sample per row")
    group = parser.add_argument_group("columns, by name or by number from 1, joined by commas")
    for flag, meaning in (
        ("--target", "what to predict"),
        ("--inputs", "what to predict it from (default: all others)"),
        ("--ignore", "columns to leave out, such as IDs"),
        ("--categorical", "inputs whose values each become a 0/1 input"),
    ):
        required = flag == "--target"
        group.add_argument(
            flag, action="append", default=[], required=required, metavar="COLUMNS", help=meaning
        )

    add = parser.add_argument
    add("--task", choices=TASKS, help="needed if the targets could be labels or amounts")
    add("--drop-missing", action="store_true", help="leave out rows with a missing value")
    add_reading_options(parser)

    add = parser.add_argument_group("settings, which are all crossed").add_argument
    for flag, parse, meaning in (
        ("--trainers", _words, "such as trainlm,trainscg (default: trainlm)"),
        ("--hidden", _layouts, "such as 4,9,10x5, where the last has two layers (default: 10)"),
        ("--transfers", _words, "such as tansig+purelin,logsig+logsig (default: the first)"),
    ):
        add(flag, type=parse, action="extend", metavar="LIST", help=meaning)
    meaning = "values of a trainParam field, such as lr=0.01,0.1; may be repeated"
    add("--param", type=_parameter, action="append", default=[], metavar="NAME=LIST", help=meaning)

    add = parser.add_argument_group("runs").add_argument
    add("--seeds", type=int, metavar="N", help="runs per setting (default: 10, or 1 with --folds)")
    add("--folds", type=int, metavar="K", help="cross-validate under each seed")
    add(
        "--holdout",
        type=float,
        metavar="SHARE",
        help="or number of samples to test on (default: 0.3)",
    )
    _shared_options(add, "compare-results")


def _thesis_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--seeds", type=int, default=30, metavar="N", help="runs per setting (default: 30)")
    _shared_options(add, "thesis-results")


def _shared_options(add: Any, folder: str) -> None:
    add("--no-division", action="store_true", help="switch off newff's own 70/15/15 division")
    add("--jobs", type=int, metavar="J", help="processes; -1 is one per core (default: 1)")
    add("--out", default=folder, metavar="DIR", help=f"folder for the results (default: {folder})")


def _trainer_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--seeds", type=int, default=20, metavar="N", help="runs per trainer (default: 20)")
    add("--update", metavar="PAGE", help="also replace the marked tables in this Markdown file")


def _compare(given: Namespace) -> None:
    names = ("inputs", "ignore", "categorical", "task", "drop_missing")
    choice = {name: getattr(given, name) for name in names}
    x, t, _, title, *_ = read_samples(read_given_table(given), given.target, **choice)
    params: dict[str, list[float | str]] = {}
    for name, values in given.param:
        params.setdefault(name, []).extend(values)
    result = compare(
        x,
        t,
        trainers=given.trainers,
        hidden=given.hidden,
        transfers=given.transfers,
        params=params,
        seeds=given.seeds,
        folds=given.folds,
        holdout=given.holdout,
        task=given.task,
        divide=not given.no_division,
        jobs=given.jobs,
        out=given.out,
        title=title,
    )
    print(f"{result}\n\nTables and plots are in {given.out}")


def _thesis(given: Namespace) -> None:
    import matplotlib

    matplotlib.use("agg")  # the figures are only saved, so no window system is needed
    tables = thesis.run_thesis(given.seeds, not given.no_division, given.jobs, given.out)
    print(f"{tables}\n\nThe report, tables and figures are in {given.out}")


def _trainers(given: Namespace) -> None:
    seeds = as_count(given.seeds, "--seeds", least=1)
    if given.update:
        trainers.split_page(given.update)  # a wrong page is refused before the work
        check_writable(given.update)
    sections = []
    for section in trainers.sections(seeds):
        print(section, flush=True)
        sections.append(section)
    if given.update:
        trainers.update_page(given.update, "\n".join(sections))
