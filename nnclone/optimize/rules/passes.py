"""One layer at work on a few columns, with weights that change in place between the calls.

A pass computes only the signals that its rules read. Derivatives stay within one time step: a
delayed signal counts as given.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.engine.topology import Layer
from nnclone.functions.learning.products import outer
from nnclone.functions.learning.rule import Activity, LearningRule, Lesson, Reads
from nnclone.functions.weighting import WeightFunction

Columns = slice | Indices


class Teaching(NamedTuple):
    """How one weight matrix or bias learns."""

    rule: LearningRule
    parameters: Any
    distances: Array | None = None  # between the neurons, if the rule reads them


class Term(Lesson):
    """One term z of a layer's net input: a weighted source, or the bias if `function` is None.

    `read` gives the source's values in some columns. `upstream` is the layer whose output of the
    same time step they start with, if there is one.
    """

    z: Array

    def __init__(
        self,
        layer: "LayerPass",
        w: Array,
        function: WeightFunction | None,
        read: Callable[[Columns], Array],
        upstream: "LayerPass | None",
        teaching: Teaching | None,
    ) -> None:
        super().__init__(layer, teaching.parameters if teaching else None)
        self.w, self.function, self.read, self.upstream = w, function, read, upstream
        self.reads = teaching.rule.reads if teaching else Reads(0)
        self.wants_gradient = Reads.gW in self.reads
        if teaching and teaching.distances is not None:
            self.distances = teaching.distances

    def pass_back(self, d: Array) -> None:
        """Turn derivatives by z into those by the weights and by the layer upstream."""
        function = self.function
        if self.wants_gradient:
            if function is None or function.is_product:
                self.gw = outer(d, self.p)
            else:
                self.gw = (function.by_weights(self.w, self.p, self.z) * d).sum(axis=2).T
        if function and self.upstream and self.upstream.is_traced:
            by_source = function.to_source(self.w, self.p, self.z, d[:, None])
            self.upstream.receive(by_source[: len(self.upstream.a), 0])


class LayerPass(Activity):
    """A layer's signals in the latest columns.

    Attributes
    ----------
    reads
        All that its rules read, and `Reads.A` if anything else needs its output.
    is_traced
        A rule here or upstream reads derivatives.
    record
        If it is given, the outputs are written into its columns.
    """

    def __init__(self, layer: Layer) -> None:
        self._layer, self._neurons = layer, np.arange(layer.size)[:, None]
        self._has_derivatives = False
        self.terms: list[Term] = []
        self._traced_terms: list[Term] = []
        self.reads = Reads(0)
        self.is_traced = False
        self.record: Array | None = None

    def add(self, term: Term) -> None:
        """Add a term. Its layer upstream must already have all of its own."""
        self.terms.append(term)
        self.reads |= term.reads
        self.is_traced |= Reads.gA in term.reads
        if term.upstream:
            term.upstream.reads |= Reads.A
        if term.wants_gradient or (term.upstream and term.upstream.is_traced):
            self._traced_terms.append(term)
            self.is_traced = True

    def quickest_forward(self) -> Callable[[Columns], None]:
        """Return a forward pass that gives all that is read, for columns that are free of NaN."""
        if not self._layer.transfer.picks_winner:
            return self._forward_with_winners if Reads.WINNERS in self.reads else self.forward
        needs_no_outputs = self.reads in Reads.W | Reads.P | Reads.WINNERS | Reads.D
        if needs_no_outputs and self.record is None and len(self.terms) == 1:
            function = self.terms[0].function
            if function and function.highest:
                return self._find_winners
        return self._compete

    def forward(self, columns: Columns) -> None:
        self.n = self.a = self._net_input(columns)
        if not self._layer.transfer.is_identity:
            self.a = np.empty_like(self.n)
            self._layer.transfer.forward(self.n, self.a)
        if self.record is not None:
            self.record[:, columns] = self.a

    def _forward_with_winners(self, columns: Columns) -> None:
        self.forward(columns)
        self.winners = self.a.argmax(axis=0)

    def _compete(self, columns: Columns) -> None:
        self.n = self._net_input(columns)
        self.winners = self.n.argmax(axis=0)
        self.a = (self._neurons == self.winners).astype(float)
        if self.record is not None:
            self.record[:, columns] = self.a

    def _find_winners(self, columns: Columns) -> None:
        (term,) = self.terms
        assert term.function and term.function.highest
        term.p = term.read(columns)
        self.winners = term.function.highest(term.w, term.p)

    def _net_input(self, columns: Columns) -> Array:
        n: Array | None = None
        for term in self.terms:
            term.p = term.read(columns)
            term.z = term.function.apply(term.w, term.p) if term.function else term.w
            n = term.z if n is None else self._layer.net_input.combine(n, term.z)
        assert n is not None
        return n if self._layer.links else n * self.terms[0].p  # a bias alone has one column

    def receive(self, d: Array) -> None:
        """Add to the derivatives by this layer's output."""
        self.ga = self.ga + d if self._has_derivatives else d
        self._has_derivatives = True

    def backward(self) -> None:
        """Pass on what the layer has received. All layers downstream must have done so."""
        if not self._has_derivatives:
            self.ga = np.zeros(self.a.shape)
        self._has_derivatives = False
        terms = self._traced_terms
        d, transfer, net_input = self.ga, self._layer.transfer, self._layer.net_input
        if terms and not transfer.is_identity:
            d = d.copy()
            transfer.backward(self.n, self.a, d, np.empty(d.shape))
        for term in terms:
            if net_input.is_sum:
                term.pass_back(d)
            else:
                term.pass_back(d * net_input.slope([t.z for t in self.terms if t is not term]))
