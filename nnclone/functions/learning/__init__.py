"""Learning rules: how one weight matrix or bias changes after some samples."""

from operator import attrgetter

from nnclone.functions.learning.competitive import COMPETITIVE_RULES
from nnclone.functions.learning.products import PRODUCT_RULES
from nnclone.functions.learning.rule import LearningRule
from nnclone.parameters import FunctionRegistry

LEARNING_RULES = FunctionRegistry[LearningRule]("learning function", attrgetter("parameters"))
for _rule in (*PRODUCT_RULES, *COMPETITIVE_RULES):
    LEARNING_RULES.add(_rule.name, _rule)
