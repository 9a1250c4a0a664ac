"""Which inputs a network relies on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from nnclone.arrays import Array, Data, as_count, as_matrix
from nnclone.files.atomic import FileName
from nnclone.network.columns import columns_of, row_names
from nnclone.network.network import Network, state_of
from nnclone.network.state import State
from nnclone.plots.bars import ranking_figure
from nnclone.sequences import as_joined
from nnclone.stream import private_stream, randperm
from nnclone.studies.connection_weights import garson, olden
from nnclone.studies.formats import Sheet, digits
from nnclone.toolbox.predictions import ALL, RECORDED_SETS, Sets, predict_sets
from nnclone.toolbox.scores import balanced_accuracy, regression_scores

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Groups = dict[str, list[int]]  # each input's name and its rows
_WEIGHTS_NOTE = (
    "The method reads only the weights, for inputs on a common scale. It ignores the biases and "
    "the saturation of neurons, and its result can change much with the starting weights."
)


class Importance:
    """What `input_importance` found. It prints as a table, with the most important input first.

    Attributes
    ----------
    inputs, outputs : list of str
        The names, in the network's order.
    values : ndarray, shape (inputs, outputs)
    sd : ndarray, shape (inputs, outputs), or None
        The standard deviation over the shuffles, for the permutation method.
    """

    def __init__(
        self,
        inputs: list[str],
        outputs: list[str],
        values: Array,
        sd: Array | None,
        *,
        title: str,
        measure: str,
        notes: Sequence[str],
        is_signed: bool = False,
    ) -> None:
        self.inputs, self.outputs, self.values, self.sd = inputs, outputs, values, sd
        self._title, self._measure, self._notes = title, measure, notes
        self._sizes = np.nan_to_num(np.abs(values) if is_signed else values)

    def table(self) -> Sheet:
        """Return the table. With several outputs, each counts equally for the order."""
        largest = np.abs(self._sizes).max(axis=0)
        overall = (self._sizes / np.where(largest > 0, largest, 1)).sum(axis=1)
        rows = []
        for index in np.argsort(-overall, kind="stable"):
            row = {"Input": self.inputs[index]}
            for column, output in enumerate(self.outputs):
                of_output = f": {output}" if len(self.outputs) > 1 else ""
                row[self._measure + of_output] = digits(self.values[index, column])
                if self.sd is not None:
                    row["SD" + of_output] = digits(self.sd[index, column], 2)
            rows.append(row)
        return Sheet(self._title, rows, self._notes)

    def save(self, filename: FileName, title: str | None = None) -> None:
        """Write the table as .docx, .xlsx, .tex, .md, .html, .txt or .csv."""
        self.table().save(filename, title)

    def plot(self) -> Figure:
        """Return a figure with a bar for each input. Its whiskers are one standard deviation."""
        titles = self.outputs if len(self.outputs) > 1 else [self._title]
        return ranking_figure(self.inputs, self.values, self._sizes, self.sd, titles, self._measure)

    def __repr__(self) -> str:
        return self.table().text()

    def _repr_html_(self) -> str:
        return self.table().html()


def input_importance(
    net: Network,
    x: Data = None,
    t: Data = None,
    sets: Sets = None,
    *,
    method: str = "permutation",
    names: Sequence[str] | None = None,
    task: str | None = None,
    repeats: int = 20,
    seed: int = 0,
) -> Importance:
    """Rank a network's inputs by permutation, or by Garson's or Olden's weights.

    Parameters
    ----------
    net : Network
        A network without delays.
    x, t : array_like, shapes (R, Q) and (S, Q)
        The samples to shuffle. Garson's and Olden's methods do not use them.
    sets : TrainingRecord or dict, optional
        As for `score_table`. The last set that has samples is used, so the test set of `tr`.
    method : {'permutation', 'garson', 'olden'}
        Permutation shuffles one input among the samples, and measures the rise in RMSE or the
        fall in balanced accuracy. The others need a plain feed-forward network.
    names : list of str, optional
        A name for each input row. Rows with the same name, such as the one-hot rows of a category,
        are one input. By default, the names and categories that the network remembers.
    task : {'classify', 'regress'}, optional
        As for `score_table`.
    repeats, seed : int
        The number of shuffles, and their seed. The stream of `rng` is not moved.

    Returns
    -------
    Importance
        Print it, or call its ``plot()`` or ``save(filename, title)``.

    Examples
    --------
    >>> x = rand(3, 200)
    >>> t = x[0] + 5 * x[2]
    >>> [net, tr] = train(feedforwardnet(3), x, t)
    >>> importance = input_importance(net, x, t, tr, names=['sand', 'age', 'cement'])
    >>> [row['Input'] for row in importance.table().values]
    ['cement', 'sand', 'age']
    >>> input_importance(net, method='garson').plot().savefig('garson.png')
    """
    state = state_of(net)
    state.check_ready()
    if state.topology.input_delay or state.topology.layer_delay:
        raise ValueError(
            "input_importance needs a network without delays. Shuffling would break the order of "
            "the time steps, and the weights do not show what a network remembers."
        )
    groups, kind = _groups(state, names), str(method).lower()
    if kind == "permutation":
        if x is None or t is None:
            raise TypeError(
                "The permutation method needs samples: input_importance(net, x, t, tr)."
            )
        with private_stream(seed):
            return _by_permutation(net, x, t, sets, task, groups, as_count(repeats, "repeats", 2))
    if kind == "garson":
        return _by_garson(state, groups)
    if kind == "olden":
        return _by_olden(state, groups if names is not None else None)
    raise ValueError(f"method must be 'permutation', 'garson' or 'olden', got {method!r}.")


def _groups(state: State, names: Sequence[str] | None) -> Groups:
    if names is None:
        names = row_names(state)[0]
        if columns := columns_of(state):
            names = [column.name for column in columns.inputs for _ in column.row_names()]
    if isinstance(names, str | set) or len(names) != state.input.size:
        raise ValueError(
            f"names must be a list with a name for each of the {state.input.size} input rows."
        )
    groups: Groups = {}
    for row, name in enumerate(names):
        groups.setdefault(str(name), []).append(row)
    return groups


def _by_garson(state: State, groups: Groups) -> Importance:
    by_row = garson(state)
    shares = np.array([by_row[rows].sum(axis=0) for rows in groups.values()])
    notes = [
        "Each hidden neuron's absolute output weight is shared among the inputs, in proportion to "
        "their absolute weights (Garson, 1991).",
        _WEIGHTS_NOTE,
    ]
    if len(groups) < len(by_row):
        notes.append("The rows of one input are added, which favours inputs with many categories.")
    title, outputs = "Input importance by Garson's method", row_names(state)[1]
    return Importance(
        [*groups], outputs, shares, None, title=title, measure="Share (%)", notes=notes
    )


def _by_olden(state: State, groups: Groups | None) -> Importance:
    """Each category keeps its own row, since their signs would cancel in a sum."""
    inputs, outputs = row_names(state)
    for name, rows in (groups or {}).items():
        for number, row in enumerate(rows, start=1):
            inputs[row] = f"{name} {number}" if len(rows) > 1 else name
    method = (
        "The weights along each path from an input to the output are multiplied, and the products "
        "are added (Olden and Jackson, 2002). A positive sum means that the output tends to rise "
        "with the input. An effect that rises and then falls can give a sum near 0."
    )
    return Importance(
        inputs,
        outputs,
        olden(state),
        None,
        title="Input importance by Olden's method",
        measure="Connection weight",
        notes=[method, _WEIGHTS_NOTE],
        is_signed=True,
    )


def _by_permutation(
    net: Network, x: Data, t: Data, sets: Sets, task: str | None, groups: Groups, repeats: int
) -> Importance:
    found = predict_sets(net, x, t, sets, task)
    *_, (name, members) = found.sets.items()
    # A sample without an output is left out whole, or its unknown input would move to others.
    usable = members & ~np.isnan(found.t) & ~np.isnan(found.y).any(axis=0)
    chosen = usable.any(axis=0)
    if chosen.sum() < 2:
        raise ValueError(f"Shuffling needs at least 2 samples, but the set {name} has fewer.")
    inputs = as_matrix(as_joined(x, "x"), "x", state_of(net).input.size)[:, chosen]
    targets = np.where(usable, found.t, np.nan)[:, chosen]

    def loss(shuffled: Array) -> Array:
        y = net(shuffled)
        if found.classes:
            return np.array([-balanced_accuracy(targets, y)])
        return regression_scores(targets, y)["rmse"]

    rises = _rises(loss, inputs, groups, repeats)
    label = name.lower() if name in RECORDED_SETS.values() else name
    where = "" if name == ALL else f" of the {label} set"
    notes = [
        f"Each input was shuffled {repeats} times among the {chosen.sum()} samples"
        f"{where}. The table gives the mean change, and its standard deviation (SD) over the "
        "shuffles. It shows what this network relies on, and not what causes the target. It can "
        "mislead for inputs that are correlated with each other."
    ]
    if name == RECORDED_SETS["train"]:
        notes.append(
            "On training samples, an input that the network overfits also looks important."
        )
    return Importance(
        [*groups],
        ["class"] if found.classes else found.targets,
        rises.mean(axis=0),
        rises.std(axis=0, ddof=1),
        title="Input importance by permutation",
        measure="Fall in balanced accuracy (points)" if found.classes else "Rise in RMSE",
        notes=notes,
    )


def _rises(loss: Callable[[Array], Array], x: Array, groups: Groups, repeats: int) -> Array:
    """Return (repeats, inputs, losses). All inputs get the same shuffles, so they compare well."""
    shuffled = np.array(x, order="C")
    before = loss(shuffled)
    rises = np.empty((repeats, len(groups), len(before)))
    for repeat in range(repeats):
        order = randperm(x.shape[1])
        for index, rows in enumerate(groups.values()):
            shuffled[rows] = x[rows][:, order]
            rises[repeat, index] = loss(shuffled) - before
            shuffled[rows] = x[rows]
    return rises
