"""A trained network's samples in a table: their targets, and which of them it has seen."""

from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.errors import notice
from nnclone.files.tables.columns import Columns, Names
from nnclone.network.columns import InputColumn, columns_of, label_text
from nnclone.network.state import State
from nnclone.optimize.record import TrainingRecord
from nnclone.structs import Struct
from nnclone.studies.matching import Inputs, find_inputs, knows_names, refuse_words
from nnclone.studies.selection import input_rows
from nnclone.toolbox.predictions import RECORDED_SETS

NEW = "New"
_CHECKSUM_BYTES = 6  # a double holds them exactly


class Assessed(NamedTuple):
    """The complete rows of a table."""

    inputs: Inputs
    t: Array  # (U, Q), with a row for each class


def find_samples(
    state: State, columns: Columns, target: Names, inputs: Names, ignore: Names
) -> Assessed:
    """Return the inputs and the targets, in the form of the network's own."""
    targets = columns.find(target, "target") or _remembered_targets(state, columns)
    unused = [*columns.find(ignore, "ignore"), *targets]
    found = find_inputs(state, columns, columns.find(inputs, "inputs"), unused)
    t = _target_rows(state, columns, targets)
    is_complete = ~np.isnan(np.vstack([found.x, t])).any(axis=0)
    if not is_complete.any():
        raise ValueError(f"{columns.cells.name} has no row with all inputs and a known target.")
    if not is_complete.all():
        notice(
            f"Rows with a missing value, or with a new category or class, are left out: "
            f"{np.count_nonzero(~is_complete)} of {len(is_complete)}. The first is row "
            f"{columns.cells.lines[~is_complete][0]}."
        )
    return Assessed(found._replace(x=found.x[:, is_complete]), t[:, is_complete])


def _remembered_targets(state: State, columns: Columns) -> list[int]:
    description, option = columns_of(state), columns.option("target")
    if description is None or not knows_names(state):
        raise ValueError(f"The network does not know its target's name. Give it with {option}.")
    names = description.targets
    if description.classes and not columns.named(names[0]):  # perhaps a column for each class
        classes = tuple(map(label_text, description.classes))
        names = classes if all(map(columns.named, classes)) else names
    for name in names:
        if len(columns.named(name)) != 1:
            raise ValueError(
                f"The measures need the actual values, but {columns.cells.name} does not have "
                f"exactly one column {name!r}. Name their column with {option}."
            )
    return [columns.named(name)[0] for name in names]


def _target_rows(state: State, columns: Columns, targets: list[int]) -> Array:
    description, size = columns_of(state), state.output.size
    if description and description.classes and len(targets) == 1:
        rows = input_rows(columns, targets[0], InputColumn("", description.classes))
        return rows[-size:]  # two classes may share the row of the second
    if len(targets) != size:
        raise ValueError(
            f"The network has {size} outputs, so {columns.option('target')} needs a column of "
            f"numbers for each, but it names {len(targets)}."
        )
    refuse_words(columns, targets)
    return np.vstack([input_rows(columns, column, InputColumn("")) for column in targets])


def _checksums(x: Array, t: Array) -> Array:
    """Return a number for each sample. Its values cannot be read from that number."""
    samples = np.vstack([x, t]).T.astype(np.float32) + 0.0  # Excel rounds, and -0 is 0
    hashes = (blake2b(row.astype("<f4").tobytes(), digest_size=_CHECKSUM_BYTES) for row in samples)
    return np.array([int.from_bytes(own.digest()) for own in hashes], np.float64)


def _weights_checksum(state: State) -> Array:
    return _checksums(state.weights[:, None], np.empty((0, 1)))


def sample_checksums(state: State, x: Array, t: Array, tr: TrainingRecord) -> Struct:
    """Return the checksums of each set, for `known_sets`. A model file holds no samples."""
    checksums = _checksums(x, t)
    sets = {key: checksums[np.asarray(tr[f"{key}Ind"], np.intp)] for key in RECORDED_SETS}
    return Struct(sets | {"weights": _weights_checksum(state)})


def known_sets(state: State, x: Array, t: Array, checksums: Any) -> dict[str, list[int]] | None:
    """Return the positions of the training, validation, test and new samples, in any order of rows.

    Equal samples may have been in several sets. They are dealt out in the same numbers again.
    None means that the checksums are not this network's, perhaps because it was trained further.
    """
    if not np.array_equal(np.ravel(getattr(checksums, "weights", [])), _weights_checksum(state)):
        return None
    homes: dict[float, list[str]] = {}
    for key, name in RECORDED_SETS.items():
        for checksum in np.ravel(checksums[key]).tolist():
            homes.setdefault(checksum, []).append(name)
    sets: dict[str, list[int]] = {name: [] for name in (*RECORDED_SETS.values(), NEW)}
    for position, checksum in enumerate(_checksums(x, t).tolist()):
        names = homes.get(checksum, [NEW])
        sets[names[0]].append(position)
        names.append(names.pop(0))
    return {name: positions for name, positions in sets.items() if positions}
