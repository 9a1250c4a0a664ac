"""`readmatrix` on ordinary files, against np.loadtxt on the clean one.

Run it as ``python -m benchmarks.tables [rows]``.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import best_of
from nnclone import readmatrix

COLUMNS = 12
TARGET = 2.5


def forms(clean: list[str]) -> dict[str, tuple[list[str], bool]]:
    """Return the lines of each form, and whether the target holds for it."""
    gaps = [line[line.index(",") :] if n % 97 == 5 else line for n, line in enumerate(clean)]
    return {
        "clean": (clean, True),
        "a few empty cells": (gaps, True),
        "decimal commas": ([line.replace(",", ";").replace(".", ",") for line in clean], True),
        "both": ([line.replace(",", ";").replace(".", ",") for line in gaps], True),
        "a few NA": (["NA" + line if line[0] == "," else line for line in gaps], True),
        "spaces": ([line.replace(",", "  ") for line in clean], False),
        "a column of labels": ([f"{line},kind{n % 3}" for n, line in enumerate(clean)], False),
    }


def main(rows: int = 100_000) -> int:
    """Print each ratio, and return 1 if one misses the target."""
    numbers = np.random.default_rng(0).normal(size=(rows, COLUMNS)) * 100
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for style in ("%.4f", "%.17g"):
            np.savetxt(path, numbers, style, ",")
            floor, expected = best_of(partial(np.loadtxt, path, delimiter=","))
            print(f"{rows:,} x {COLUMNS} as {style}: np.loadtxt takes {floor:.3f} s")
            for name, (lines, has_target) in forms(path.read_text().splitlines()).items():
                path.write_text("\n".join(lines) + "\n")
                seconds, found = best_of(partial(readmatrix, path))
                np.testing.assert_array_equal(found[:, 1:COLUMNS], expected[:, 1:])
                print(f"  {name:<20}{seconds / floor:5.2f}" + f"  (at most {TARGET})" * has_target)
                missed |= has_target and seconds > TARGET * floor
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
