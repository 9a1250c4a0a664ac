"""Rules in which the neuron that wins a sample moves towards it (Kohonen, Self-Organizing Maps).

A neuron with weights w moves by h (p - w) for a sample p. The rules differ in the share h.
"""

import math

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.functions.grids import ROUNDING
from nnclone.functions.learning.rule import (
    LearningRule,
    LearnParameters,
    Lesson,
    RateParameters,
    Reads,
)
from nnclone.parameters import FRACTION, NON_NEGATIVE, POSITIVE, field
from nnclone.stream import uniform

_SHARE_HEARD = 0.9  # of the samples, in each step of the batch map
_DRAWS_AT_ONCE = 30_000  # so many random numbers stay in the cache


def _pull(lesson: Lesson, total: Array, shares: Array) -> None:
    """Move every neuron towards every sample, by its entry of (neurons, samples) `shares`."""
    if shares.shape[1] == 1:
        total += shares * (lesson.p.T - lesson.w)
    else:
        total += shares @ lesson.p.T - shares.sum(axis=1, keepdims=True) * lesson.w


def _of_each_sample(signal: Array, neurons: Indices) -> Array:
    """Return a signal's value at one neuron for each sample."""
    return signal[neurons, np.arange(len(neurons))]


def _kohonen(lesson: Lesson, total: Array) -> None:
    _pull(lesson, total, lesson.parameters.lr * (lesson.layer.a != 0))


class _ConscienceParameters(LearnParameters):
    lr = field(0.001, FRACTION, "how fast the count of a neuron's wins follows the samples")


def _conscience(lesson: Lesson, total: Array) -> None:
    """A bias is e over its neuron's running share of the wins (after DeSieno 1988)."""
    lr, a = lesson.parameters.lr, lesson.layer.a
    wins = a if a.shape[1] == 1 else a.mean(axis=1, keepdims=True)
    shares = (1 - lr) * math.e / lesson.w + lr * wins
    total += math.e / shares - lesson.w


class _MapParameters(LearnParameters):
    order_lr = field(0.9, NON_NEGATIVE, "the learning rate at the first step")
    order_steps = field(1000, POSITIVE, "the steps over which the rate and the radius fall")
    tune_lr = field(0.02, NON_NEGATIVE, "the learning rate after those steps")
    tune_nd = field(1.0, NON_NEGATIVE, "the radius after those steps")


def _map(lesson: Lesson, total: Array) -> None:
    """The winner has the share lr, and the neurons within the radius have half of it."""
    p, step = lesson.parameters, lesson.memory
    lesson.memory = step + 1
    if step < p.order_steps:
        left = 1 - step / p.order_steps
        lr = p.tune_lr + (p.order_lr - p.tune_lr) * left
        radius = p.tune_nd + (lesson.widest - p.tune_nd) * left
    else:
        lr, radius = p.tune_lr * p.order_steps / step, p.tune_nd
    is_near = radius + ROUNDING >= lesson.distances[lesson.layer.winners].T
    _pull(lesson, total, lr / 2 * (is_near + lesson.layer.a))


class _BatchMapParameters(LearnParameters):
    init_neighborhood = field(3.0, NON_NEGATIVE, "the radius at the first step")
    steps = field(100, POSITIVE, "the steps over which the radius falls to 1")


def _batch_map(lesson: Lesson, total: Array) -> None:
    """Move each neuron to the mean of the samples won within its radius. Its own count twice.

    The samples are first summed for each winner, so the neighbourhood is applied to few sums.
    """
    p, step, neurons = lesson.parameters, lesson.memory, len(lesson.w)
    lesson.memory = step + 1
    winners = lesson.layer.winners
    bins = np.where(_draws_for(winners, neurons) < _SHARE_HEARD, winners, neurons)
    counts = np.bincount(bins, minlength=neurons + 1)[:neurons]
    sums = np.array([np.bincount(bins, row, neurons + 1)[:neurons] for row in lesson.p]).T

    radius = 1 + (p.init_neighborhood - 1) * (1 - step / p.steps)
    is_near = (lesson.distances <= radius).astype(float)
    counts, sums = is_near @ counts + counts, is_near @ sums + sums
    moves = counts > 0
    total[moves] += sums[moves] / counts[moves, None] - lesson.w[moves]


def _draws_for(winners: Indices, neurons: int) -> Array:
    """Draw a number for every neuron and sample, as MATLAB does, and return the winners' own."""
    width = max(_DRAWS_AT_ONCE // neurons, 1)
    places = winners + neurons * (np.arange(len(winners)) % width)  # in a block, by columns
    blocks = (places[start : start + width] for start in range(0, len(winners), width))
    return np.concatenate([uniform(neurons * len(block))[block] for block in blocks])


def _lvq1(lesson: Lesson, total: Array) -> None:
    """A winner of the wrong class is one whose output should fall. It moves away."""
    winners, lr = lesson.layer.winners, lesson.parameters.lr
    if len(winners) == 1:  # one row is quicker than the whole matrix
        winner = winners.item()
        share = -lr if lesson.layer.ga[winner, 0] < 0 else lr
        total[winner] += share * (lesson.p[:, 0] - lesson.w[winner])
    else:
        _pull(lesson, total, np.where(lesson.layer.ga < 0, -lr, lr) * lesson.layer.a)


class _WindowParameters(RateParameters):
    window = field(0.25, FRACTION, "how near to the border a sample must lie")


def _lvq2(lesson: Lesson, total: Array) -> None:
    """Move the border between a wrong winner and a right runner-up, if the sample is near it."""
    layer, p = lesson.layer, lesson.parameters
    is_wrong = _of_each_sample(layer.ga, layer.winners) < 0
    if not np.count_nonzero(is_wrong):
        return
    seconds = np.where(layer.a, -np.inf, layer.n).argmax(axis=0)
    nearest, next_nearest = (abs(_of_each_sample(layer.n, k)) for k in (layer.winners, seconds))
    is_in_window = nearest > next_nearest * (1 - p.window) / (1 + p.window)
    shares = p.lr * (is_wrong & is_in_window & (_of_each_sample(layer.ga, seconds) > 0))
    neurons = np.arange(len(lesson.w))[:, None]
    _pull(lesson, total, shares * (neurons == seconds) - shares * (neurons == layer.winners))


_MOVES = Reads.W | Reads.P
_CONTEST = _MOVES | Reads.WINNERS
COMPETITIVE_RULES = (
    LearningRule("learnk", RateParameters, _kohonen, _MOVES | Reads.A),
    LearningRule("learncon", _ConscienceParameters, _conscience, Reads.W | Reads.A),
    LearningRule("learnsom", _MapParameters, _map, _CONTEST | Reads.A | Reads.D),
    LearningRule("learnsomb", _BatchMapParameters, _batch_map, _CONTEST | Reads.D),
    LearningRule("learnlv1", RateParameters, _lvq1, _CONTEST | Reads.A | Reads.gA),
    LearningRule("learnlv2", _WindowParameters, _lvq2, _CONTEST | Reads.N | Reads.A | Reads.gA),
)
