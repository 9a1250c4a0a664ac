"""Rules whose change is a product of a layer's signal and its input, or the gradient."""

import numpy as np

from nnclone.arrays import Array
from nnclone.functions.learning.rule import (
    LearningRule,
    LearnParameters,
    Lesson,
    RateParameters,
    Reads,
)
from nnclone.parameters import FRACTION, NON_NEGATIVE, field


class _MomentumParameters(RateParameters):
    mc = field(0.9, FRACTION, "momentum")


class _DecayParameters(LearnParameters):
    dr = field(0.01, FRACTION, "decay rate")
    lr = field(0.1, NON_NEGATIVE, "learning rate")


def outer(signal: Array, p: Array) -> Array:
    """Return signal @ p.T, stored by columns as the weights are."""
    product: Array = p.dot(signal.T).T
    return product


def _perceptron(lesson: Lesson, total: Array) -> None:
    if np.count_nonzero(lesson.layer.e):  # most samples are soon classified correctly
        total += outer(lesson.layer.e, lesson.p)


def _normalised_perceptron(lesson: Lesson, total: Array) -> None:
    if np.count_nonzero(lesson.layer.e):
        lengths = np.sqrt(1 + np.square(lesson.p).sum(axis=0))
        total += outer(lesson.layer.e / lengths, lesson.p)


def _widrow_hoff(lesson: Lesson, total: Array) -> None:
    total += outer(lesson.parameters.lr * lesson.layer.e, lesson.p)


def _hebb(lesson: Lesson, total: Array) -> None:
    total += outer(lesson.parameters.lr * lesson.layer.a, lesson.p)


def _hebb_with_decay(lesson: Lesson, total: Array) -> None:
    p = lesson.parameters
    total += outer(p.lr * lesson.layer.a, lesson.p) - p.dr * lesson.w


def _descent(lesson: Lesson, total: Array) -> None:
    total += lesson.parameters.lr * lesson.gw


def _descent_with_momentum(lesson: Lesson, total: Array) -> None:
    lr, mc = lesson.parameters.lr, lesson.parameters.mc
    lesson.memory = mc * lesson.memory + (1 - mc) * lr * lesson.gw
    total += lesson.memory


PRODUCT_RULES = (
    LearningRule("learngd", RateParameters, _descent, Reads.gW),
    LearningRule("learngdm", _MomentumParameters, _descent_with_momentum, Reads.gW),
    LearningRule("learnp", LearnParameters, _perceptron, Reads.P | Reads.E),
    LearningRule("learnpn", LearnParameters, _normalised_perceptron, Reads.P | Reads.E),
    LearningRule("learnwh", RateParameters, _widrow_hoff, Reads.P | Reads.E),
    LearningRule("learnh", RateParameters, _hebb, Reads.P | Reads.A),
    LearningRule("learnhd", _DecayParameters, _hebb_with_decay, Reads.W | Reads.P | Reads.A),
)
