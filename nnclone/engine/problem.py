"""The data that an engine works on.

A matrix holds a whole series: column ``step * sequences + sequence``. Static data is one step whose
sequences are the samples. Several inputs, or several outputs, stand one above the other.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnclone.arrays import Array, Indices
from nnclone.engine.losses import OutputMap
from nnclone.functions.performance import Performance

Map = Callable[[Array], Array]


class Feed(NamedTuple):
    """All that drives a network."""

    x: Array  # in the user's units; its first `Topology.input_delay` steps are the input states
    process: Map  # from columns of x to what the layers take
    steps: int  # without the input states
    sequences: int
    # For each layer, its outputs in the `Topology.layer_delay` steps before the first. None stands
    # for zeros. States that no link reads may hold NaN.
    layer_states: list[Array] | None = None


class Problem(NamedTuple):
    """Data, and how errors on it count. Unknown targets are NaN."""

    feed: Feed
    t: Array
    ew: Array | None  # broadcasts to the shape of t
    output_map: OutputMap
    performance: Performance
    weight_share: float = 0.0
    row_factors: Array | None = None  # multiply each row of errors
    error_unit: float = 1.0  # trainers see errors in this unit

    def error_factors(self) -> Array | None:
        """Return all that multiplies the errors before their loss is taken, if anything does."""
        if self.error_unit == 1:
            return self.row_factors
        return (np.ones(1) if self.row_factors is None else self.row_factors) / self.error_unit


class Subset(NamedTuple):
    """The targets of the training, the validation or the test set."""

    columns: Indices
    # Where single values were divided: which of them belong here, as (rows of t, len(columns)).
    members: NDArray[np.bool_] | None = None

    def targets(self, t: Array) -> Array:
        """Return a new matrix of this set's columns of t, with NaN for values of other sets."""
        chosen = np.ascontiguousarray(t[:, self.columns])
        return chosen if self.members is None else np.where(self.members, chosen, np.nan)

    def part(self, piece: slice) -> "Subset":
        return Subset(self.columns[piece], None if self.members is None else self.members[:, piece])


Subsets = tuple[Subset, Subset, Subset]  # training, validation and test
