"""What the networks share whose weights are computed in one go, with no trainer."""

from collections.abc import Sequence

import numpy as np

from nnclone.arrays import Array, Data, row_ranges
from nnclone.engine.topology import BIAS, Layer, Topology
from nnclone.errors import notice
from nnclone.functions.solving import BasicSolution, basic_solution
from nnclone.network.parts import LayerTraits, WeightTraits
from nnclone.network.ports import Port
from nnclone.network.settings import Setting
from nnclone.network.state import State
from nnclone.sequences import Series, as_series, is_sequence
from nnclone.toolbox.examples import check_same_columns


def known_series(data: Data, name: str) -> Series:
    """Return a matrix or a cell as a series. One NaN would make every designed weight NaN."""
    series = as_series(data, name)
    if (is_unknown := np.isnan(series.matrix()).any(axis=0)).any():
        raise ValueError(
            f"{name} has NaN, first in sample {is_unknown.argmax()} (from 0), but a designed "
            "network needs every value. Fill them in, or leave those samples out."
        )
    return series


def known_examples(P: Data, T: Data) -> tuple[Series, Series]:
    x, t = known_series(P, "P"), known_series(T, "T")
    check_same_columns(x, t, ("P", "T"))
    if x.columns == 1 and x.sizes == t.sizes != [1]:
        notice(
            f"P and T are both {x.sizes[0]}x1, which is one sample. "
            f"If they are {x.sizes[0]} samples, transpose both with .T."
        )
    return x, t


def is_flat(T: Data) -> bool:
    """Say whether targets are 1-D, so that the outputs should be too."""
    return not is_sequence(T) and np.ndim(T) < 2


def fit_with_bias(a: Array, t: Array) -> BasicSolution:
    """Solve ``w @ a + b = t``. The solution is the transpose of w, over b as its last row."""
    return basic_solution(np.vstack([a, np.ones(a.shape[1])]).T, t.T)


def designed(
    name: str,
    input_sizes: Sequence[int],
    layers: Sequence[Layer],
    targets: Sequence[Array],
    weights: Sequence[Sequence[Array | float]],
) -> State:
    """Return a network that neither scales nor divides, and whose last layers give the outputs.

    For each layer, `weights` has its bias if it has one, and then a matrix for each link.
    """
    count = len(layers)
    topology = Topology(input_sizes, layers, range(count - len(targets) + 1, count + 1))
    state = State(
        topology,
        [Port().with_size(size) for size in input_sizes],
        [Port((), row_ranges(t)) for t in targets],
        [LayerTraits(init_function="initwb")] * count,
        map(Setting.default, ("train", "perform", "divide"), ("", "mse", "")),
        WeightTraits(Setting.default("learn", "")),
        name,
    )
    state.stored |= {"adaptFcn": "", "plotFcns": []}
    flat = np.empty(topology.weight_count)
    parts = (part for layer in weights for part in layer)
    for (layer, source), part in zip(topology.places(), parts, strict=True):
        topology.part(flat, layer, source)[...] = (
            np.reshape(part, (-1, 1)) if source == BIAS else part
        )
    state.replace_weights(flat)
    return state
