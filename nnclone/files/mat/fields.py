"""The parts of a saved struct, whose types depend on who saved it."""

from typing import Any

import numpy as np

from nnclone.structs import Struct


def field(struct: Any, name: str, default: Any = None) -> Any:
    """Return a field, or `default` if it or the whole struct is missing."""
    return vars(struct).get(name, default) if isinstance(struct, Struct) else default


def text(struct: Any, name: str, default: str = "") -> str:
    """Return a field of text. MATLAB may hold [] for none."""
    value = field(struct, name, default)
    return value if isinstance(value, str) else ""


def count(struct: Any, name: str) -> int:
    return int(np.asarray(field(struct, name)).item())


def entries(cells: Any) -> list[Any]:
    """Return the entries of a cell array, row by row."""
    if isinstance(cells, np.ndarray):
        return list(cells.flat) if cells.dtype == object else []
    if not isinstance(cells, list):
        return []
    return [entry for row in cells for entry in (row if isinstance(row, list) else [row])]
