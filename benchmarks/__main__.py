"""The command line: ``python -m benchmarks [SECTION ...] [--only W1,W3] [--no-peers]``."""

import argparse

from benchmarks.report import machine
from benchmarks.sections import SECTIONS
from benchmarks.workloads import WORKLOADS


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Time nnclone beside its peers, as Markdown."
    )
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; all by default")
    parser.add_argument(
        "--only", default=",".join(WORKLOADS), help="workloads for lm, gradient and threads: W1,W3"
    )
    parser.add_argument("--no-peers", action="store_true", help="time nnclone alone")
    options = parser.parse_args()
    sections, names = options.sections or list(SECTIONS), options.only.upper().split(",")
    for given, known in ((sections, list(SECTIONS)), (names, list(WORKLOADS))):
        if unknown := [name for name in given if name not in known]:
            parser.error(f"{unknown[0]!r} is not one of {', '.join(known)}")
    machine()
    for section in sections:
        SECTIONS[section](names, not options.no_peers)


if __name__ == "__main__":
    main()
