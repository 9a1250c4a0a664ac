"""Samples from arrays or from a table, with the description that their networks will carry."""

from typing import Any

from nnclone.network.columns import TrainingColumns
from nnclone.studies.samples import Dataset, as_samples
from nnclone.studies.selection import table_samples


def as_source(
    x: Any, t: Any, task: str | None, groups: Any, columns: TrainingColumns | None
) -> tuple[Dataset, Any, str]:
    """Return the samples, their groups, and the table's title."""
    title = ""
    if table := table_samples(x, t, task):
        x, t, task, title = table.x, table.t, table.task, table.title
        columns = columns or table.columns
        groups = table.groups if groups is None else groups
    return as_samples(x, t, task, columns), groups, title
