"""The command line: ``python -m benchmarks [SECTION ...] [--avx2] [--default-threads]``."""

import argparse

from benchmarks.measuring import isolated, run_module
from benchmarks.processor import hold_to_avx2
from benchmarks.sections import SECTIONS, Plan
from benchmarks.workloads import WORKLOADS

# Each of these is a program of its own, which states its targets.
MODULES = (
    *("sequences", "radial", "rules", "scripts", "base_functions"),
    *("tables", "matfiles", "random_numbers", "figures"),
)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Time nnclone beside its peers, as Markdown."
    )
    known_sections = [*SECTIONS, *MODULES]
    parser.add_argument(
        "sections", nargs="*", help=f"of {', '.join(known_sections)}; all by default"
    )
    parser.add_argument(
        "--only", default=",".join(WORKLOADS), help="workloads for lm, gradient and threads: W1,W3"
    )
    parser.add_argument("--no-peers", action="store_true", help="time nnclone alone")
    parser.add_argument(
        "--avx2", action="store_true", help="hold NumPy, OpenBLAS, JAX and torch to AVX2"
    )
    parser.add_argument(
        "--default-threads",
        action="store_true",
        help="in lm, gradient and calls, let every library choose its own number of threads",
    )
    options = parser.parse_args()
    sections, names = options.sections or known_sections, options.only.upper().split(",")
    for given, known in ((sections, known_sections), (names, list(WORKLOADS))):
        if unknown := [name for name in given if name not in known]:
            parser.error(f"{unknown[0]!r} is not one of {', '.join(known)}")
    if options.avx2:
        hold_to_avx2()
    # A library chooses its instructions when it is loaded, so only a new process can tell.
    print(isolated("report.machine"), flush=True)
    plan = Plan(
        names, not options.no_peers, not options.default_threads, isolated("processor.kind")
    )
    for section in sections:
        if section in SECTIONS:
            SECTIONS[section](plan)
        else:
            run_module(section)


if __name__ == "__main__":
    main()
