"""Learning rules: how one weight matrix or bias changes after a sample."""

from operator import attrgetter
from typing import NamedTuple

from nnclone.parameters import FRACTION, NON_NEGATIVE, FunctionRegistry, Parameters, field


class LearnParameters(Parameters, label="learnParam"):
    lr = field(0.01, NON_NEGATIVE, "learning rate; 0 freezes these weights")


class _MomentumParameters(LearnParameters):
    mc = field(0.9, FRACTION, "momentum")


class LearningRule(NamedTuple):
    name: str
    parameters: type[LearnParameters]


LEARNING_RULES = FunctionRegistry[LearningRule]("learning function", attrgetter("parameters"))
LEARNING_RULES.add("learngd", LearningRule("learngd", LearnParameters))
LEARNING_RULES.add("learngdm", LearningRule("learngdm", _MomentumParameters))
