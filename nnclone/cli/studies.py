"""The commands that run published studies: ``thesis`` and ``trainers``."""

from argparse import ArgumentParser, Namespace
from typing import Any

from nnclone.arrays import as_count
from nnclone.cli import fitting
from nnclone.files.atomic import check_writable
from nnclone.studies import thesis, trainers


def add_commands(subparsers: Any) -> None:
    """Add these commands, and ``compare`` and ``train``, to the ``nnclone`` parser."""
    fitting.add_commands(subparsers)
    for name, summary, add_options, run in (
        ("thesis", "reproduce the Iris thesis and tutorial", _thesis_options, _thesis),
        ("trainers", "measure all trainers on six typical problems", _trainer_options, _trainers),
    ):
        parser = subparsers.add_parser(name, help=summary, description=summary.capitalize() + ".")
        add_options(parser)
        parser.set_defaults(run=run)


def _thesis_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--seeds", type=int, default=30, metavar="N", help="runs per setting (default: 30)")
    add("--no-division", action="store_true", help="switch off newff's own 70/15/15 division")
    add("--jobs", type=int, metavar="J", help="processes (default: all cores, where that pays)")
    meaning = "folder for the results (default: thesis-results)"
    add("--out", default="thesis-results", metavar="DIR", help=meaning)


def _trainer_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--seeds", type=int, default=20, metavar="N", help="runs per trainer (default: 20)")
    add("--update", metavar="PAGE", help="also replace the marked tables in this Markdown file")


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
