"""The forward pass over a series, and all that it leaves behind for the derivatives.

Every matrix here has the column ``step * sequences + sequence``, so a delay is a shift of columns.
"""

import copy
import math
from collections.abc import Mapping

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.general.plan import Group, Node, Plan
from nnclone.engine.general.stepping import run_steps
from nnclone.engine.general.weights import Weights
from nnclone.engine.topology import BIAS, Link, Place, Source, Topology, from_input, from_layer

Signals = dict[Source, Array]


class LaidOutFeed:
    """What drives one pass: processed inputs, and the states before its first step.

    `x` and `layer_states` are laid out as in a `Feed`.
    """

    def __init__(
        self,
        topology: Topology,
        x: Array,
        layer_states: list[Array] | None,
        steps: int,
        sequences: int,
    ) -> None:
        self.steps, self.sequences, self.width = steps, sequences, steps * sequences
        self.before: Signals = {}
        self._inputs: Signals = {}
        self._input_taps: dict[tuple[Source, tuple[int, ...]], Array] = {}
        row, first = 0, topology.input_delay * sequences
        for number, size in enumerate(topology.input_sizes, start=1):
            rows, source = x[row : row + size], from_input(number)
            self.before[source], self._inputs[source] = rows[:, :first], rows[:, first:]
            row += size
        if topology.layer_delay:
            width = topology.layer_delay * sequences
            states = layer_states or [np.zeros((layer.size, width)) for layer in topology.layers]
            self.before.update({from_layer(i): state for i, state in enumerate(states, start=1)})

    def taps(self, link: Link, outputs: Mapping[Source, Array]) -> Array:
        """Return what a link reads: its source at each of its delays, one above the other."""
        source, delays = link.source, link.delays
        if source.is_layer:
            return self._delayed(source, delays, outputs)
        if (source, delays) not in self._input_taps:
            self._input_taps[source, delays] = self._delayed(source, delays, self._inputs)
        return self._input_taps[source, delays]

    def _delayed(
        self, source: Source, delays: tuple[int, ...], now: Mapping[Source, Array]
    ) -> Array:
        if delays == (0,):
            return now[source]
        before = self.before[source]
        taps = np.empty((len(delays), len(before), self.width))
        for tap, delay in zip(taps, delays, strict=True):
            shift = delay * self.sequences
            # The first `early` columns reach back before the series, into the initial states.
            early = min(shift, self.width)
            first = before.shape[1] - shift
            tap[:, :early] = before[:, first : first + early]
            if early < self.width:
                tap[:, early:] = now[source][:, : self.width - early]
        return taps.reshape(len(delays) * len(before), self.width)


class Trace:
    """One pass of given weights over a series.

    Attributes
    ----------
    taps, terms
        For each weight matrix: what it read, and what its weight function gave. A bias is a term.
        They are kept only as far as derivatives need them.
    net_inputs, outputs
        For each layer. A net input is kept only if the slope of the transfer function needs it.
    lost
        For each layer, the columns in which its values were not finite. `made_finite` fills it.
    """

    def __init__(
        self, plan: Plan, weights: Weights, series: LaidOutFeed, for_derivatives: bool
    ) -> None:
        self.plan, self.weights, self.series = plan, weights, series
        self._for_derivatives = for_derivatives
        self.taps: dict[Place, Array] = {}
        self.terms: dict[Place, Array] = {}
        self.net_inputs: Signals = {}
        self.outputs: Signals = {}
        self.lost: dict[Source, np.typing.NDArray[np.bool_]] = {}
        self._drives: dict[int, Array | None] = {}

    def drive(self, group: Group) -> None:
        """Combine, for all steps at once, every term that does not depend on the group itself."""
        for node in group.nodes:
            terms = [self._term(node, li, self.series.taps(li, self.outputs)) for li in node.outer]
            if node.layer.has_bias:
                terms.append(self.weights.parts[node.number, BIAS])
                self.terms[node.number, BIAS] = terms[-1]
            self._drives[node.number] = self._combined(node, terms) if terms else None

    def stepped(self, group: Group) -> Signals:
        """Return the outputs of a driven loop, found one step after the other."""
        series = self.series
        return run_steps(
            group, self.weights, self._drives, series.before, series.steps, series.sequences
        )

    def sweep(self, group: Group, past: Signals) -> None:
        """Run a driven group for all steps at once. Its delayed links read `past`."""
        for node in group.nodes:
            layer, drive = node.layer, self._drives[node.number]
            terms = [self._term(node, link, self._inner_taps(link, past)) for link in node.inner]
            if layer.links:
                n = self._combined(node, terms if drive is None else [*terms, drive])
            else:
                # Without links, the net input is the bias, or else 0 for a sum and 1 for a product.
                constant = layer.net_input.combine.identity if drive is None else drive
                n = np.full((layer.size, self.series.width), constant, float)
            keeps_n = self._for_derivatives and (layer.transfer.needs_net_input or node.needs_terms)
            a = np.empty_like(n) if keeps_n else n
            layer.transfer.forward(n, a)
            self.net_inputs[node.source], self.outputs[node.source] = n, a

    def _inner_taps(self, link: Link, past: Signals) -> Array:
        """Return what a link reads: `past` at delays above 0, and this sweep's outputs at 0."""
        if link.delays == (0,) or link.source not in past:
            return self.series.taps(link, self.outputs)
        taps = self.series.taps(link, past)
        if link.delays[0] == 0:
            taps[: len(past[link.source])] = self.outputs[link.source]
        return taps

    def _term(self, node: Node, link: Link, taps: Array) -> Array:
        place = (node.number, link.source)
        term = self.weights.weightings[place](taps)
        if self._for_derivatives:
            self.taps[place] = taps
            if node.needs_terms:
                self.terms[place] = term
        return term

    def _combined(self, node: Node, terms: list[Array]) -> Array:
        """Combine the terms. The first is overwritten, unless the derivatives need it."""
        if self._for_derivatives and node.needs_terms:
            return node.layer.net_input.apply(terms)
        for term in terms[1:]:
            node.layer.net_input.combine(terms[0], term, terms[0])
        return terms[0]

    def state(self, group: Group) -> Array:
        """Return the group's state vector in every column."""
        return stacked([self.outputs[source] for source in group.state], self.series.width)

    def network_outputs(self) -> Array:
        """Return the outputs of the output layers, one above the other."""
        outputs = [self.outputs[from_layer(number)] for number in self.plan.topology.outputs]
        return stacked(outputs, self.series.width)

    def final_states(self) -> list[Array]:
        """Return the layer states for a series that goes on where this one ends."""
        states = []
        for source in map(from_layer, range(1, len(self.plan.topology.layers) + 1)):
            before, width = self.series.before[source], self.series.width
            newest = self.outputs[source][:, max(width - before.shape[1], 0) :]
            # A series that is shorter than the delays leaves some of the old states in use.
            states.append(np.concatenate([before[:, width:], newest], axis=1))
        return states

    def made_finite(self) -> "Trace":
        """Return the trace with 0 for every NaN and infinity, so that derivatives can be taken.

        Where the loss is finite, such values have no influence on it. But the chain rule would
        multiply them by 0, which gives NaN.
        """
        read = (*self.taps.values(), *self.outputs.values())
        # A sum is finite only if all its terms are, so one sum tests all values quickly.
        if math.isfinite(sum(np.add.reduce(values, None) for values in read)):
            return self
        finite = copy.copy(self)
        finite.lost = {
            source: ~np.isfinite(np.add.reduce(a + self.net_inputs[source]))
            for source, a in self.outputs.items()
        }
        finite.taps = {place: _finite(taps) for place, taps in self.taps.items()}
        finite.terms = {place: _finite(term) for place, term in self.terms.items()}
        finite.net_inputs = {source: _finite(n) for source, n in self.net_inputs.items()}
        finite.outputs = {source: _finite(a) for source, a in self.outputs.items()}
        return finite


def _finite(values: Array) -> Array:
    return np.where(np.isfinite(values), values, 0.0)


def stacked(matrices: list[Array], width: int) -> Array:
    """Return the matrices one above the other. A single one is not copied."""
    return matrices[0] if len(matrices) == 1 else np.concatenate([np.empty((0, width)), *matrices])
