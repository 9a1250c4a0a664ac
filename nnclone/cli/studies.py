"""The commands that run published studies: ``thesis`` and ``trainers``."""

from argparse import ArgumentParser, Namespace

from nnclone.arrays import as_count
from nnclone.cli import fitting
from nnclone.cli.fitting_options import JOBS_HELP
from nnclone.cli.parsing import Commands, new_command
from nnclone.studies import thesis, trainers


def add_commands(commands: Commands) -> None:
    """Add these commands, and ``compare`` and ``train``, to the ``nnclone`` parser."""
    fitting.add_commands(commands)
    for name, summary, add_options, run in (
        ("thesis", "reproduce the Iris thesis and tutorial", _thesis_options, _thesis),
        ("trainers", "measure all trainers on six typical problems", _trainer_options, _trainers),
    ):
        add_options(new_command(commands, name, summary, run))


def _thesis_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--seeds", type=int, default=30, metavar="N", help="runs per setting (default: 30)")
    add("--no-division", action="store_true", help="switch off newff's own 70/15/15 division")
    add("--jobs", type=int, metavar="J", help=JOBS_HELP)
    meaning = "folder for the results (default: thesis-results)"
    add("--out", default="thesis-results", metavar="DIR", help=meaning)


def _trainer_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--seeds", type=int, default=20, metavar="N", help="runs per trainer (default: 20)")


def _thesis(given: Namespace) -> None:
    import matplotlib

    matplotlib.use("agg")  # the figures are only saved, so no window system is needed
    tables = thesis.run_thesis(given.seeds, not given.no_division, given.jobs, given.out)
    print(f"{tables}\n\nThe report, tables and figures are in {given.out}")


def _trainers(given: Namespace) -> None:
    seeds = as_count(given.seeds, "--seeds", least=1)
    for section in trainers.sections(seeds):
        print(section, flush=True)
