"""The result of `compare`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from nnclone.arrays import Indices
from nnclone.engine.blas import one_blas_thread
from nnclone.network.network import Network
from nnclone.studies import display, figures
from nnclone.studies.folder import csv_bytes, png_bytes, text_bytes
from nnclone.studies.formats import Sheet, markdown
from nnclone.studies.runs import Row, Study, describe_network
from nnclone.studies.settings import Combination, value_text
from nnclone.studies.statistics import BEST
from nnclone.studies.summary import summarise

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FIGURES = ("spread.png", "error-by-epoch.png", "error-by-time.png")
FILES = ("runs.csv", "summary.csv", "summary.md", "summary.tex", *_FIGURES)


class Comparison:
    """What `compare` found. It prints as a table, in a notebook too.

    Attributes
    ----------
    runs, summary : list of dict
        The rows of ``runs.csv`` and ``summary.csv``, ready for ``pandas.DataFrame``.
    best : dict or None
        The row of `summary` with the best mean, among the settings without a failed run.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> result = compare(x, t, hidden=[3, 6], seeds=4)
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
        self.summary = summarise(study, labels, self._groups)
        self.best = next((row for row in self.summary if row["verdict"] == BEST), None)

    def split(self, run: Row) -> tuple[Indices, Indices]:
        """Return the positions of the samples that one of `runs` was given, and those held out."""
        return self._study.design.draw(run["seed"], run["fold"])[:2]

    def repeat(self, run: Row) -> Network:
        """Make one of `runs` again. The result also unpacks into ``[net, tr]``."""
        draw = self._study.design.draw(run["seed"], run["fold"])
        with one_blas_thread():
            return self._study.finish(self._settings[run["setting"]], draw)[0]

    def plot_spread(self, thesis: Any = ()) -> Figure:
        """Return a figure of every run's score. `thesis` marks a published one per setting."""
        label = display.score_label(self._study)
        return figures.spread_figure(self.summary, self._groups, self._title, label, thesis)

    def plot_error(self, against: str = "epochs") -> Figure:
        """Return a figure of the training error `against` 'epochs' or 'seconds'."""
        if against not in ("epochs", "seconds"):
            raise ValueError(f"against must be 'epochs' or 'seconds', got {against!r}.")
        title, has_curve = (
            self._title,
            {row["setting"] for row in self.runs if row.get("epochs", -1) >= 0},
        )
        groups = {name: runs for name, runs in self._groups.items() if name in has_curve}
        if len(groups) > figures.MOST_CURVES:
            scored = [row for row in self.summary if row["setting"] in groups]
            scored.sort(key=lambda row: row["mean"], reverse=bool(self._study.samples.classes))
            groups = {
                row["setting"]: groups[row["setting"]] for row in scored[: figures.MOST_CURVES]
            }
            title = f"The best {len(groups)} settings. {title}"
        return figures.error_figure(groups, against, title, self._measure)

    def _sheet(self) -> Sheet:
        study = self._study
        shared = [
            f"{name.removeprefix('param_')} {value_text(value)}"
            for name, value in self.summary[0].items()
            if name in ("trainer", "hidden", "transfer", "spread") or name.startswith("param_")
            if value != "" and all(row[name] == value for row in self.summary)
        ] + ["no validation split"] * (not study.divide)
        caption = f"{study.samples.describe()} {study.design.describe()}"
        caption += f" Throughout: {', '.join(shared)}." * bool(shared)
        return Sheet(
            f"Results for {self._title}. {caption}" if self._title else caption,
            display.rows(study, self.summary),
            display.notes(study, self.summary, self.runs),
        )

    def files(self) -> dict[str, bytes]:
        """Return the tables and plots that `compare` writes into its folder, by file name."""
        sheet = self._sheet()
        pictures = "".join(
            f"\n![{markdown(name.removesuffix('.png'))}]({name})\n" for name in _FIGURES
        )
        plots = (self.plot_spread(), self.plot_error("epochs"), self.plot_error("seconds"))
        contents = (
            csv_bytes(self.runs),
            csv_bytes(self.summary),
            text_bytes(f"# Comparison\n\n{sheet.markdown()}{pictures}"),
            text_bytes(sheet.latex()),
            *map(png_bytes, plots),
        )
        return dict(zip(FILES, contents, strict=True))

    def __repr__(self) -> str:
        return self._sheet().text()

    def _repr_html_(self) -> str:
        return self._sheet().html()
