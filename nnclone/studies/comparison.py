"""The result of `compare`."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from nnclone.arrays import Indices, as_count
from nnclone.engine.blas import one_blas_thread
from nnclone.errors import NnWarning
from nnclone.files.atomic import FileName
from nnclone.network.network import Network
from nnclone.studies import display, figures, notes
from nnclone.studies.design import Draw
from nnclone.studies.folder import csv_bytes, png_bytes, text_bytes
from nnclone.studies.formats import Sheet, markdown
from nnclone.studies.records import finished_network
from nnclone.studies.restarts import RESTARTS, best_restart
from nnclone.studies.runs import Row, Study, describe_network, has_failed
from nnclone.studies.settings import Combination, sizes_text, value_text
from nnclone.studies.statistics import BEST
from nnclone.studies.summary import smallest_adequate, summarise

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FIGURES = ("spread.png", "error-by-epoch.png", "error-by-time.png")
_BY_SIZE = "error-by-size.png"
FILES = ("runs.csv", "summary.csv", "summary.md", "summary.tex", *_FIGURES, _BY_SIZE)


class Comparison:
    """What `compare` found. It prints as a table, in a notebook too.

    Attributes
    ----------
    runs, summary : list of dict
        The rows of ``runs.csv`` and ``summary.csv``, ready for ``pandas.DataFrame``.
    best : dict or None
        The row of `summary` with the best mean, among the settings without a failed run.
    smallest : dict or None
        The row with the fewest weights, among the best and those not significantly worse. Its mean
        must also beat that of every setting that is significantly worse.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> result = compare(x, t, hidden=[3, 6], seeds=4)
    >>> model = result.fit_best()
    >>> [net, tr] = result.repeat(result.runs[0])
    >>> tr.num_epochs == result.runs[0]['epochs']
    True
    """

    def __init__(
        self,
        study: Study,
        settings: list[Combination],
        networks: dict[str, Network],
        rows: list[Row],
        title: str,
    ) -> None:
        self._study, self._title = study, title
        self._settings = {setting.name: setting for setting in settings}
        self._measure = " or ".join(sorted({net.performFcn for net in networks.values()}))
        params = dict.fromkeys((name for setting in settings for name in setting.params), math.nan)
        has_spreads = any(setting.spread for setting in settings)
        labels = {
            setting.name: {"setting": setting.name}
            | describe_network(networks[setting.name], setting)
            | ({"spread": setting.spread or math.nan} if has_spreads else {})
            | {f"param_{name}": value for name, value in (params | setting.params).items()}
            for setting in settings
        }
        # The longest row sets the order. Failed runs lack most columns, and designs have others.
        columns = (name for row in sorted(rows, key=len, reverse=True) for name in row)
        blank: Row = dict.fromkeys(columns, math.nan)
        blank.pop("curve", None)
        self._groups: dict[str, list[Row]] = {name: [] for name in labels}
        self.runs: list[Row] = []
        for row in rows:
            full = blank | row
            self._groups[row["setting"]].append(full)
            self.runs.append(labels[row["setting"]] | {name: full[name] for name in blank})
        sized = {
            name: label | {"weights": networks[name].numWeightElements}
            for name, label in labels.items()
        }
        self.summary = summarise(study, sized, self._groups)
        self.best = next((row for row in self.summary if row["verdict"] == BEST), None)
        self.smallest = smallest_adequate(self.summary, study.measure)

    def _setting(self, row: Any) -> Combination:
        name = row.get("setting") if hasattr(row, "get") else None
        if name not in self._settings:
            raise ValueError(
                "Give a row of result.runs or result.summary, such as result.best, "
                f"got {row if name is None else name!r}."
            )
        return self._settings[name]

    def _draw(self, row: Row) -> Draw:
        """A row of the summary stands for its run with the median score."""
        name = self._setting(row).name
        if "seed" not in row:
            runs = [run for run in self._groups[name] if not has_failed(run)] or self._groups[name]
            row = sorted(runs, key=lambda run: run[self._study.score])[len(runs) // 2]
        return self._study.design.draw(int(row["seed"]), int(row["fold"]))

    def split(self, run: Row) -> tuple[Indices, Indices]:
        """Return the positions of the samples that one of `runs` was given, and those held out."""
        return self._draw(run)[:2]

    def repeat(self, run: Row) -> Network:
        """Make one of `runs` again, or the median run of a row of `summary`, such as `best`.

        The result also unpacks into ``[net, tr]``. The positions in `tr` count among all samples,
        and its test set is the held-out one.
        """
        with one_blas_thread(), warnings.catch_warnings(action="ignore", category=NnWarning):
            return finished_network(self._study, self._setting(run), self._draw(run))

    def fit_best(
        self, row: Row | None = None, *, restarts: int = RESTARTS, seed: int = 1
    ) -> Network:
        """Train the best setting on all samples, or that of another `row`, such as `smallest`.

        A share of the samples validates: it stops training and picks the best of the `restarts`.
        None is left to test on. The network takes raw inputs, and also unpacks into ``[net, tr]``.
        """
        if row is None and self.best is None:
            raise ValueError("No setting is the best, because each one had a run without a score.")
        setting = self._setting(self.best if row is None else row)
        design = self._study.design._replace(folds=1, held_out=0)
        return best_restart(self._study, setting, design.draw(as_count(seed, "seed"), 1), restarts)

    def save(self, filename: FileName, title: str | None = None) -> None:
        """Write the table and its notes as .docx, .xlsx, .tex, .md, .html, .txt or .csv."""
        sheet = self._sheet()
        if title is not None:  # it replaces the caption, whose facts must stay
            sheet = sheet._replace(notes=[sheet.caption, *sheet.notes])
        sheet.save(filename, title)

    def _lines_by_size(self) -> dict[str, list[Row]]:
        """Return the settings that differ only in their hidden sizes, by the rest of their name."""
        lines: dict[str, list[Row]] = {}
        for row in self.summary:
            if (hidden := self._settings[row["setting"]].hidden) is not None:
                size = sizes_text(hidden)
                name = ", ".join(p for p in row["setting"].split(", ") if p != f"hidden {size}")
                lines.setdefault(name, []).append(
                    row | {"hidden": hidden[0] if len(hidden) == 1 else size}
                )
        return {name: line for name, line in lines.items() if len(line) > 1}

    def plot_hidden(self) -> Figure:
        """Return a figure of the score against the hidden size."""
        if not (lines := self._lines_by_size()):
            raise ValueError("plot_hidden needs several sizes, as in compare(x, t, hidden=[4, 9]).")
        drawn = {row["setting"]: row for line in lines.values() for row in line}
        special = {"best mean": self.best, "smallest not significantly worse": self.smallest}
        marks = {
            name: drawn[row["setting"]]
            for name, row in special.items()
            if row and row["setting"] in drawn
        }
        return figures.hidden_figure(lines, marks, self._title, display.score_label(self._study))

    def plot_spread(self, thesis: Sequence[float] = ()) -> Figure:
        """Return a figure of every run's score. `thesis` marks a published one per setting."""
        label = display.score_label(self._study)
        return figures.spread_figure(self.summary, self._groups, self._title, label, thesis)

    def plot_error(self, against: str = "epochs") -> Figure:
        """Return a figure of the training error `against` 'epochs' or 'seconds'."""
        if against not in ("epochs", "seconds"):
            raise ValueError(f"against must be 'epochs' or 'seconds', got {against!r}.")
        title = self._title
        has_curve = {row["setting"] for row in self.runs if row.get("epochs", -1) >= 0}
        groups = {name: runs for name, runs in self._groups.items() if name in has_curve}
        if len(groups) > figures.MOST_CURVES:
            scored = [row for row in self.summary if row["setting"] in groups]
            scored.sort(key=lambda row: self._study.measure.sign * row["mean"])
            best = [row["setting"] for row in scored[: figures.MOST_CURVES]]
            groups = {name: groups[name] for name in best}
            title = f"The best {len(groups)} settings. {title}"
        return figures.error_figure(groups, against, title, self._measure)

    def _sheet(self) -> Sheet:
        study = self._study
        shared = [
            f"{name.removeprefix('param_')} {value_text(value)}"
            for name, value in self.summary[0].items()
            if name in ("trainer", "hidden", "transfer", "spread") or name.startswith("param_")
            if value != "" and all(row[name] == value for row in self.summary)
        ]
        if not study.divide:
            shared.append("no validation split")
        caption = f"{study.samples.describe()} {study.design.describe()}"
        if shared:
            caption += f" All settings use {', '.join(shared)}."
        return Sheet(
            f"Results for {self._title}. {caption}" if self._title else caption,
            display.rows(study, self.summary),
            notes.notes(study, self.summary, self.runs, self.smallest),
        )

    def files(self) -> dict[str, bytes]:
        """Return the tables and plots that `compare` writes into its folder, by file name."""
        sheet = self._sheet()
        plots = (self.plot_spread(), self.plot_error("epochs"), self.plot_error("seconds"))
        pictures = dict(zip(_FIGURES, map(png_bytes, plots), strict=True))
        if self._lines_by_size():
            pictures[_BY_SIZE] = png_bytes(self.plot_hidden())
        links = "".join(
            f"\n![{markdown(name.removesuffix('.png'))}]({name})\n" for name in pictures
        )
        return {
            "runs.csv": csv_bytes(self.runs),
            "summary.csv": csv_bytes(self.summary),
            "summary.md": text_bytes(f"# Comparison\n\n{sheet.markdown()}{links}"),
            "summary.tex": text_bytes(sheet.latex()),
        } | pictures

    def __repr__(self) -> str:
        return self._sheet().text()

    def _repr_html_(self) -> str:
        return self._sheet().html()
