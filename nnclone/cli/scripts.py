"""The commands for MATLAB scripts: ``run`` and ``port``."""

import sys
from argparse import Namespace
from typing import Any

_STATUS = (
    "The exit status is 0 if all went well, 1 after an error, and 3 if the script uses something "
    "that nnclone lacks."
)


def add_commands(subparsers: Any) -> None:
    """Add the two commands to the ``nnclone`` parser."""
    summary = "run a MATLAB script, without MATLAB"
    run = subparsers.add_parser("run", help=summary, description=summary, epilog=_STATUS)
    add = run.add_argument
    add("script", metavar="SCRIPT.m")
    add("--seed", type=int, metavar="S", help="start as after rng(S); with --seeds, the first seed")
    add("--figures", metavar="DIR", help="save the figures in this folder, and do not open them")
    add("--save", metavar="FILE.mat", help="keep the variables, or with --seeds the reported ones")
    add("--seeds", type=int, metavar="N", help="repeat the script under N seeds; needs --report")
    meaning = "the variables whose mean and spread you want, joined by commas"
    add("--report", action="append", default=[], metavar="NAMES", help=meaning)
    add(
        "--jobs",
        type=int,
        default=-1,
        metavar="J",
        help="processes for --seeds (default: all cores)",
    )
    run.set_defaults(run=_run)

    summary = "write a MATLAB script as Python, line for line"
    port = subparsers.add_parser("port", help=summary, description=summary, epilog=_STATUS)
    port.add_argument("script", metavar="SCRIPT.m")
    port.add_argument("--out", metavar="DIR", help="write here, and not beside the script")
    port.add_argument("--force", action="store_true", help="replace files that you have edited")
    port.set_defaults(run=_port)


def _run(given: Namespace) -> int:
    from nnclone.scripts.reading import ScriptError
    from nnclone.scripts.running import run

    options = {name: getattr(given, name) for name in ("seed", "figures", "save", "jobs")}
    try:
        result = run(given.script, seeds=given.seeds, report=",".join(given.report), **options)
    except ScriptError as error:
        sys.stdout.flush()
        print(f"nnclone: {error}", file=sys.stderr)
        return error.status
    if given.seeds is None:
        return 0
    print(result)
    return 1 if result.failures else 0


def _port(given: Namespace) -> int:
    from nnclone.scripts.porting import write_port
    from nnclone.scripts.reading import UnsupportedScriptError, refusals_text, translation_of

    translation = translation_of(given.script)
    for file in write_port(translation, given.out, force=given.force):
        print(f"Wrote {file}")
    if not translation.refusals:
        return 0
    sys.stdout.flush()
    problem = "These lines could not be translated, so each raises an error in the port:"
    print(f"nnclone: {problem}\n{refusals_text(translation)}", file=sys.stderr)
    return UnsupportedScriptError.status
