"""A network's outputs beside their targets, divided into named sets, for tables and figures."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnclone.arrays import Array, Data, as_array, check_same_samples, is_empty, shape_text
from nnclone.network.columns import columns_of, label_text, row_names
from nnclone.network.network import Network, state_of
from nnclone.network.state import State
from nnclone.optimize.record import MaskCell
from nnclone.sequences import as_joined, as_series
from nnclone.structs import Struct

Members = NDArray[np.bool_]  # in the shape of the targets, because `train` can divide single values
Sets = Struct | Mapping[str, Data] | None
ALL = "All"
RECORDED_SETS = {"train": "Training", "val": "Validation", "test": "Test"}


class Predictions(NamedTuple):
    """Targets and outputs as (S, Q) matrices. `classes` is empty if the targets are numbers."""

    t: Array
    y: Array
    sets: dict[str, Members]
    targets: list[str]
    classes: list[str]

    def by_set(self, *, with_all: bool) -> Iterator[tuple[str, Array, Array]]:
        """Yield each set's name, targets and outputs. Targets of other sets are cut out or NaN."""
        for name, members in self.sets.items():
            columns = members.any(axis=0)
            yield name, np.where(members, self.t, np.nan)[:, columns], self.y[:, columns]
        if with_all and len(self.sets) > 1:
            in_any = np.logical_or.reduce(list(self.sets.values()))
            yield from self._replace(sets={ALL: in_any}).by_set(with_all=False)


def predict_sets(
    net: Network,
    x: Data,
    t: Data,
    sets: Sets,
    task: str | None = None,
    xi: Data = None,
    ai: Data = None,
) -> Predictions:
    """Simulate the network. In place of `x`, `t` and `sets`, `x` may map names to pairs (x, t)."""
    state = state_of(net)
    state.check_ready()
    if isinstance(x, Mapping) and t is None and sets is None:
        targets, outputs, sets = _separate_sets(net, x, xi, ai)
    elif t is None or isinstance(x, Mapping):
        raise TypeError(
            "After the network, pass x, t and tr, or only a dict of sets, such as "
            "{'Training': (x, t), 'Test': (x_test, t_test)}."
        )
    else:
        targets, outputs = _simulated(net, x, t, xi, ai)
    classes = _class_names(state) if _is_classifier(state, targets, task) else []
    return Predictions(targets, outputs, _members(sets, targets), row_names(state)[1], classes)


def _simulated(net: Network, x: Data, t: Data, xi: Data, ai: Data) -> tuple[Array, Array]:
    state = state_of(net)
    topology = state.topology
    if (topology.input_delay and xi is None) or (topology.layer_delay and ai is None):
        raise ValueError(
            "The network has delays, so its outputs depend on the initial delay states. Pass the "
            "states that preparets gave, as Xi=Xi, Ai=Ai. To start from states of zero, pass [] "
            "for both."
        )
    states = {name: value for name, value in (("Xi", xi), ("Ai", ai)) if not is_empty(value)}
    y = as_array(as_joined(net(x, **states), "y"), "y").reshape(state.output.size, -1)
    targets = as_series(t, "t", [port.size for port in state.outputs]).matrix()
    check_same_samples(y, targets, ("the network's output", "t"))
    return targets, y


def _separate_sets(
    net: Network, pairs: Mapping[str, Any], xi: Data, ai: Data
) -> tuple[Array, Array, dict[str, Data]]:
    """Join the sets' targets and outputs, and return them with each set's positions."""
    if not pairs or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs.values()):
        raise TypeError("Each set must be a pair (x, t), as in {'Test': (x_test, t_test)}.")
    if len(pairs) > 1 and not (is_empty(xi) and is_empty(ai)):
        raise ValueError("Xi and Ai belong to one series. Make a call for each series.")
    results = [_simulated(net, x, t, xi, ai) for x, t in pairs.values()]
    targets, outputs = zip(*results, strict=True)
    ends = np.cumsum([t.shape[1] for t in targets])
    positions = np.split(np.arange(ends[-1]), ends[:-1])
    return np.hstack(targets), np.hstack(outputs), dict(zip(pairs, positions, strict=True))


def _members(sets: Sets, t: Array) -> dict[str, Members]:
    """Return the sets that are not empty. Without any, all samples are one set."""
    if isinstance(sets, Struct):
        found = _recorded(sets, t)
    elif isinstance(sets, Mapping):
        found = {str(name): _at(positions, str(name), t) for name, positions in sets.items()}
        if not any(members.any() for members in found.values()):
            raise ValueError("The sets hold no sample.")
        if ALL in found and len(found) > 1:
            raise ValueError(
                f"The set {ALL!r} is added automatically. Remove your set of that name, or rename "
                "it."
            )
    elif sets is None:
        found = {}
    else:
        raise TypeError(
            "The sets must be the record tr, or a dict such as {'Test': positions}, "
            f"got a {type(sets).__name__}."
        )
    filled = {name: members for name, members in found.items() if members.any()}
    return filled or {ALL: np.ones(t.shape, bool)}


def _recorded(tr: Struct, t: Array) -> dict[str, Members]:
    """Read the masks. Older releases recorded only positions, and `newrb` records neither."""
    found = {}
    for key, name in RECORDED_SETS.items():
        if not is_empty(mask := getattr(tr, f"{key}Mask", None)):
            values = mask[0] if isinstance(mask, MaskCell) else as_joined(mask, f"tr.{key}Mask")
            found[name] = np.atleast_2d(values) == 1
            _check_record(found[name].shape, t)
    if found:
        return found
    lists = {name: getattr(tr, f"{key}Ind", []) for key, name in RECORDED_SETS.items()}
    if count := sum(map(np.size, lists.values())):
        _check_record((len(t), count), t)
    return {name: _at(positions, name, t) for name, positions in lists.items()}


def _check_record(shape: tuple[int, ...], t: Array) -> None:
    if shape != t.shape:
        raise ValueError(
            f"tr is the record of {shape_text(shape)} targets, but t is {shape_text(t.shape)}. "
            "Pass the x and t that train got, or leave tr out for other samples."
        )


def _at(positions: Data, name: str, t: Array) -> Members:
    """Mark the samples of a list of positions, or of a list of True and False."""
    count = t.shape[1]
    chosen = as_array(positions, f"The set {name!r}").ravel()
    if np.asarray(positions).dtype == bool and len(chosen) == count:
        return np.broadcast_to(chosen == 1, t.shape)
    if np.asarray(positions).dtype == bool or not np.isin(chosen, np.arange(count)).all():
        raise ValueError(
            f"The set {name!r} must list positions of samples from 0 to {count - 1}, or have True "
            "or False for each sample."
        )
    members = np.zeros(t.shape, bool)
    members[:, chosen.astype(np.intp)] = True
    return members


def _is_classifier(state: State, t: Array, task: str | None) -> bool:
    if task not in (None, "classify", "regress"):
        raise ValueError(f"task must be 'classify' or 'regress', got {task!r}.")
    if task:
        return task == "classify"
    if columns := columns_of(state):
        return bool(columns.classes)
    known = t[:, ~np.isnan(t).any(axis=0)]
    marks_one = len(t) == 1 or (known.sum(axis=0) == 1).all()
    return bool(known.size and marks_one and ((known == 0) | (known == 1)).all())


def _class_names(state: State) -> list[str]:
    rows, columns = state.output.size, columns_of(state)
    if columns and columns.classes:
        return list(map(label_text, columns.classes))
    if rows == 1:
        return ["0", "1"]
    return list(columns.targets) if columns else [str(row + 1) for row in range(rows)]
