"""The table of what functions return, as facts. `results` and `reductions` fill it."""

from collections.abc import Callable

from nnclone.translator.facts import (
    MASK,
    MATRIX,
    NUMBER,
    REAL,
    Fact,
)

# A rule takes the function's name, the facts of its arguments and the number of outputs. It gives
# the facts of the first outputs, or fewer.
Rule = Callable[[str, list[Fact], int], list[Fact]]
RULES: dict[str, Rule] = {}
COMPUTED = NUMBER | MATRIX  # a scalar if it is 1x1
POSITIONS = Fact(REAL, low=1, whole=True)


def rule(names: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(names.split(), function))
        return function

    return register


def always(names: str, *outputs: Fact) -> None:
    rule(names)(lambda name, arguments, nargout: list(outputs))


def are(kinds: int, arguments: list[Fact], *counts: int) -> bool:
    """Say whether all arguments have these kinds, and there are as many as one of the counts."""
    return len(arguments) in counts and all(argument.only(kinds) for argument in arguments)


def doubles(*sources: Fact) -> int:
    """Return the forms of a double that is computed from these: NumPy's, if one of them is."""
    return COMPUTED if any(source.only(MATRIX | MASK) for source in sources) else REAL
