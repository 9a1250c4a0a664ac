"""What a learning rule is, and what it may read. Samples are columns, and their changes add up."""

from collections.abc import Callable
from enum import Flag, auto
from functools import cached_property
from typing import Any, NamedTuple

from nnclone.arrays import Array, Indices
from nnclone.parameters import NON_NEGATIVE, Parameters, field


class LearnParameters(Parameters, label="learnParam"):
    """The family of all rules' parameters."""


class RateParameters(LearnParameters):
    lr = field(0.01, NON_NEGATIVE, "learning rate; 0 freezes these weights")


class Reads(Flag):
    """The signals that a rule needs, by MATLAB's names. No others are computed for it."""

    W = auto()
    P = auto()
    N = auto()
    A = auto()
    WINNERS = auto()  # of A, only where each column is largest
    E = auto()
    gW = auto()
    gA = auto()
    D = auto()


FROM_TARGETS = Reads.E | Reads.gW | Reads.gA


class Activity:
    """What a layer did with some samples.

    Attributes
    ----------
    n, a, e
        The net input, the output and the error t - a, each (neurons, samples).
    ga
        Minus the derivative of the performance by a.
    winners
        For each sample, the neuron with the largest output.
    """

    n: Array
    a: Array
    e: Array
    ga: Array
    winners: Indices


class Lesson:
    """All that a rule reads for one weight matrix. A bias is a weight whose input is 1.

    Attributes
    ----------
    w, p
        The (neurons, rows) weights, and the (rows, samples) values that they took.
    gw
        Minus the derivative of the performance by w.
    distances
        Those between the layer's neurons.
    memory
        The rule's own number or array, which it finds again at its next call. It starts as 0.
    """

    w: Array
    p: Array
    gw: Array
    distances: Array

    def __init__(self, layer: Activity, parameters: Any) -> None:
        self.layer, self.parameters = layer, parameters
        self.memory: Any = 0

    @cached_property
    def widest(self) -> float:
        """The largest distance between two neurons."""
        return float(self.distances.max())


class LearningRule(NamedTuple):
    """``add_change(lesson, total)`` adds dW to `total`, which may be the weights themselves."""

    name: str
    parameters: type[LearnParameters]
    add_change: Callable[[Lesson, Array], None]
    reads: Reads
