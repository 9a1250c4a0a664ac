"""The one way in which learning rules are applied: run some columns, then change the weights.

Columns are those of a `Feed`. A sample is a sequence, so for a matrix it is one column. All rules
of one update read signals from before it.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, reduce
from operator import or_

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.engine.general.plan import plan_for
from nnclone.engine.problem import Map, Problem, Subset
from nnclone.engine.topology import BIAS, Link, Place, Source, Topology, from_input, from_layer
from nnclone.functions.learning.rule import FROM_TARGETS, Reads
from nnclone.optimize.rules.passes import Columns, LayerPass, Teaching, Term
from nnclone.optimize.rules.targets import Errors, Slopes
from nnclone.sequences import split_rows


def _as_columns(indices: Indices) -> Columns:
    """Return a slice where one does as well, because it needs no copy."""
    is_run = len(indices) and np.array_equal(indices, indices[0] + np.arange(len(indices)))
    return slice(indices[0], indices[-1] + 1) if is_run else indices


class Stepper:
    """Teaches its own copy of the `weights` from the targets of the `training` set.

    `process_targets` maps targets to the output layers' units. With `records`, the stepper keeps
    what the output layers gave before each update.
    """

    def __init__(
        self,
        topology: Topology,
        weights: Array,
        teachings: Mapping[Place, Teaching],
        problem: Problem,
        process_targets: Map,
        training: Subset,
        records: bool = False,
    ) -> None:
        self.topology, self.weights, feed = topology, weights.copy(), problem.feed
        self._steps, self._sequences = feed.steps, feed.sequences
        self._width, self._training = feed.steps * feed.sequences, training
        self._usable = np.zeros(self._width, bool)
        self._usable[training.columns] = True
        self._layers = {n: LayerPass(layer) for n, layer in enumerate(topology.layers, start=1)}
        self._outputs = [self._layers[number] for number in topology.outputs]

        # Each signal over time, from its earliest state on.
        inputs = split_rows(feed.process(feed.x), topology.input_sizes) if feed.x.size else []
        self._signals = {from_input(number): x for number, x in enumerate(inputs, start=1)}
        recorded = topology.outputs if records else ()
        for number in self._layers if topology.layer_delay else recorded:
            self._keep_history(number, feed.layer_states)

        numbers = plan_for(topology, 1, all_layers=True).order
        self._order = [self._layers[number] for number in numbers]
        self._rules: list[tuple[Callable[[Term, Array], None], Term]] = []
        for number in numbers:
            self._connect(number, teachings)
        reads = reduce(or_, (layer.reads for layer in self._order))
        target_stages = self._target_stages(problem, process_targets, reads)
        self._stages = [layer.quickest_forward() for layer in self._order] + target_stages
        self._traced = [layer for layer in reversed(self._order) if layer.is_traced]
        unit = problem.error_unit**problem.performance.degree
        # Regularisation adds the mean of w**2 to the performance. Its derivative is `_decay` * w.
        weight_count = max(len(topology.learning_positions), 1)
        self._decay = 2 * problem.weight_share / weight_count / unit

    def _keep_history(self, number: int, layer_states: list[Array] | None) -> None:
        before = self.topology.layer_delay * self._sequences
        history = np.zeros((self.topology.layers[number - 1].size, before + self._width))
        if layer_states and before:
            history[:, :before] = layer_states[number - 1]
        self._signals[from_layer(number)] = history
        self._layers[number].record = history[:, before:]

    def _delayed(self, source: Source, delay: int) -> Array:
        """Return a view of what each column finds `delay` steps before it."""
        signal = self._signals[source]
        end = signal.shape[1] - delay * self._sequences
        return signal[:, end - self._width : end]

    def _reader(self, link: Link) -> Callable[[Columns], Array]:
        source = link.source
        if source.is_layer and link.delays == (0,):
            upstream = self._layers[source.number]
            return lambda columns: upstream.a
        if not self.topology.size_of(source):  # the processing has dropped every row
            return lambda columns: np.empty((0, self._width))[:, columns]
        views = [self._delayed(source, delay) for delay in link.delays]
        if source.is_layer:
            return lambda columns: np.concatenate([view[:, columns] for view in views])
        taps = np.asfortranarray(np.concatenate(views))
        self._usable &= ~np.isnan(taps).any(axis=0)
        return lambda columns: taps[:, columns]

    def _connect(self, number: int, teachings: Mapping[Place, Teaching]) -> None:
        topology, layer, ones = self.topology, self._layers[number], np.ones((1, self._width))
        for source in topology.rows[number - 1]:
            w = topology.part(self.weights, number, source)
            teaching = teachings.get((number, source))
            if source == BIAS:
                term = Term(layer, w, None, lambda columns: ones[:, columns], None, teaching)
            else:
                link = topology.link(number, source)
                is_instant = source.is_layer and link.delays[0] == 0
                upstream = self._layers[source.number] if is_instant else None
                term = Term(layer, w, link.function, self._reader(link), upstream, teaching)
            layer.add(term)
            # Only an output layer has errors.
            if teaching and (Reads.E not in term.reads or number in topology.outputs):
                self._rules.append((teaching.rule.add_change, term))
        if not layer.terms:
            raise ValueError(
                f"Layer {number} has no bias and no weights. Connect it, or remove it."
            )

    def _target_stages(
        self, problem: Problem, process_targets: Map, reads: Reads
    ) -> list[Callable[[Columns], None]]:
        """Return the stages that read targets, and give up the columns that have none."""
        stages: list[Callable[[Columns], None]] = []
        if not reads & FROM_TARGETS:
            return stages
        t = np.full(problem.t.shape, np.nan)
        t[:, self._training.columns] = self._training.targets(problem.t)
        counted = ~np.isnan(t)
        self._usable &= counted.any(axis=0)
        if problem.ew is not None and Reads.gA in reads:  # a gA of 0 would pass for a right class
            self._usable &= (problem.ew > 0).any(axis=0)
        sizes = [self.topology.layers[number - 1].size for number in self.topology.outputs]
        for layer in self._outputs:
            layer.reads |= Reads.A
        if Reads.E in reads:
            stages.append(Errors(self._outputs, sizes, process_targets(t), problem.ew))
        if reads & (Reads.gW | Reads.gA):
            stages.append(Slopes(self._outputs, sizes, problem, counted))
        return stages

    def _update(self, columns: Columns) -> None:
        for stage in self._stages:
            stage(columns)
        for layer in self._traced:
            layer.backward()
        for add_change, term in self._rules:
            if self._decay and term.wants_gradient:
                term.gw -= self._decay * term.w
            add_change(term, term.w)

    def _respond(self, columns: Columns) -> None:
        for layer in self._order:
            layer.forward(columns)

    def _update_where_known(self, columns: Indices) -> None:
        """Update from those of the columns, already run, in which no layer read a NaN."""
        for layer in self._order:
            if layer.record is not None:
                columns = columns[~np.isnan(layer.record[:, columns]).any(axis=0)]
        if len(columns):
            self._update(columns)

    def _update_through_time(self, columns: Columns) -> None:
        """Run the sequences of these columns from their start, and then make one update."""
        columns = np.arange(self._width)[columns]
        sequences = _as_columns(np.unique(columns % self._sequences))
        for step in np.arange(self._width).reshape(self._steps, self._sequences):
            self._respond(step[sequences])
        self._update_where_known(columns)

    @cached_property
    def samples(self) -> list[Columns | None]:
        """For each training sample, the columns that can teach; None if it has none."""
        chosen = np.unique(self._training.columns % self._sequences).tolist()
        if self._steps == 1:
            usable = self._usable.tolist()
            return [slice(q, q + 1) if usable[q] else None for q in chosen]
        by_sample = self._usable.reshape(self._steps, self._sequences).T
        steps = [np.flatnonzero(by_sample[q]) for q in chosen]
        return [
            _as_columns(own * self._sequences + q) if len(own) else None
            for q, own in zip(chosen, steps, strict=True)
        ]

    @cached_property
    def all_samples(self) -> Columns | None:
        """All the columns that can teach; None if there are none."""
        return _as_columns(np.flatnonzero(self._usable)) if self._usable.any() else None

    def learn_from(self, batches: Iterable[Columns | None]) -> None:
        """Make one update for each batch, which holds whole samples."""
        update = self._update_through_time if self.topology.layer_delay else self._update
        for columns in batches:
            if columns is not None:
                update(columns)

    def learn_step_by_step(self) -> bool:
        """Make one update for each time step, and say whether the weights stayed finite.

        If they did not, the last finite ones are kept, and the remaining steps are only run.
        """
        by_step = self._usable.reshape(self._steps, self._sequences)
        # A step is plain if it can teach from all its columns, and no layer has a delay.
        are_plain = np.all(by_step & (not self.topology.layer_delay), axis=1)
        weights, is_finite = self.weights, True
        for step, is_plain in enumerate(are_plain.tolist()):
            columns = slice(step * self._sequences, (step + 1) * self._sequences)
            if not is_finite:
                self._respond(columns)
                continue
            before = weights.copy()
            if is_plain:
                self._update(columns)
            else:
                self._respond(columns)
                self._update_where_known(columns.start + np.flatnonzero(by_step[step]))
            # The dot product is the quick test, but it can overflow while the weights are finite.
            if not (math.isfinite(weights.dot(weights)) or np.isfinite(weights).all()):
                weights[:], is_finite = before, False
        return is_finite

    def recorded_outputs(self) -> Array:
        """Return what the output layers gave, one above the other."""
        return np.concatenate([self._delayed(from_layer(n), 0) for n in self.topology.outputs])

    def final_states(self) -> list[Array] | None:
        """Return the layer states for a series that goes on where this one ends."""
        if not self.topology.layer_delay:
            return None
        return [self._signals[from_layer(n)][:, self._width :].copy() for n in self._layers]
