"""What a script's variables were under many seeds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nnclone.arrays import Array
from nnclone.cell import Cell
from nnclone.structs import Struct

_HEADINGS = ("variable", "mean", "std", "min", "median", "max")
_MOST_ELEMENTS = 30


@dataclass(repr=False)
class Spread:
    """The variables of a script's runs. It prints as a table of their means and spreads.

    Attributes
    ----------
    seeds : list of int
        The seeds of the runs that ended.
    values : dict
        For each variable, a list of its value in each of those runs.
        ``result['accuracy']`` stacks them: (runs,) for a number, else (runs, rows, columns).
    failures : dict
        The error of each run that failed, by its seed.
    """

    seeds: list[int]
    values: dict[str, list[Array]]
    failures: dict[int, str]

    def __getitem__(self, name: str) -> Array:
        if not self._has_one_size(name):
            raise ValueError(f"{name} changes its size from run to run. See values[{name!r}].")
        stacked = np.stack(self.values[name])
        return stacked.ravel() if stacked.size == len(stacked) else stacked

    def _has_one_size(self, name: str) -> bool:
        return len({value.shape for value in self.values[name]}) == 1

    def variables(self) -> Struct:
        """Return the seeds and the values for a .mat file, each as a column or a cell."""
        saved = Struct(seeds=np.array(self.seeds, np.float64)[:, None])
        for name, values in self.values.items():
            are_numbers = all(value.size == 1 for value in values)
            own = name.replace(".", "_")
            while own in saved:
                own += "_"
            saved[own] = np.vstack(values) if are_numbers else Cell(values, (len(values), 1))
        return saved

    def _rows(self, name: str) -> Iterator[list[str]]:
        """Yield a row of the table for a number, or for each element of a matrix."""
        shape = self.values[name][0].shape
        for flat in range(min(self.values[name][0].size, _MOST_ELEMENTS)):
            place = np.unravel_index(flat, shape, order="F")
            numbers = np.array([value[place] for value in self.values[name]])
            index = flat + 1 if 1 in shape else ",".join(str(k + 1) for k in place)
            with np.errstate(all="ignore"):
                deviation = numbers.std(ddof=1) if len(numbers) > 1 else np.nan
                figures = (
                    numbers.mean(),
                    deviation,
                    numbers.min(),
                    np.median(numbers),
                    numbers.max(),
                )
            yield [name if shape == (1, 1) else f"{name}({index})", *(f"{x:.5g}" for x in figures)]

    def __repr__(self) -> str:
        rows, notes = [list(_HEADINGS)], []
        for name, values in self.values.items():
            if not self._has_one_size(name) or not values[0].size:
                notes.append(
                    f"{name} has no mean: it is empty, or its size changes from run to run."
                )
                continue
            rows += self._rows(name)
            if values[0].size > _MOST_ELEMENTS:
                notes.append(
                    f"Only {_MOST_ELEMENTS} of the {values[0].size} elements of {name} are shown."
                )
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in rows
        ]
        everything = sorted([*self.seeds, *self.failures])
        used = f"seeds {everything[0]} to {everything[-1]}"
        heading = f"{len(self.seeds)} of {len(everything)} runs ended, with {used}."
        return "\n".join([heading, "", *lines, *notes, *self._failure_lines()])

    def _failure_lines(self) -> Iterator[str]:
        for error in dict.fromkeys(self.failures.values()):
            seeds = [str(seed) for seed, own in self.failures.items() if own == error]
            yield f"The table leaves out seed {', '.join(seeds)}: {error}"
