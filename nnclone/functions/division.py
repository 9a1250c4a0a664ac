"""Division functions: which samples train, validate and test. Positions start at 0."""

import math
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple, Self

import numpy as np

from nnclone.arrays import Data, Indices, as_array
from nnclone.errors import notice
from nnclone.parameters import FunctionRegistry, Parameters, Rule, field, number
from nnclone.stream import randperm

Split = tuple[Indices, Indices, Indices]
INDEX_LISTS = ("trainInd", "valInd", "testInd")
_ONE_BASED = "If the lists are 1-based, as in MATLAB, subtract 1 from every index."


def _as_positions(value: Data) -> Indices:
    array = as_array(value, "positions")
    if array.size and array.squeeze().ndim > 1:  # such as np.where of a matrix
        raise ValueError("not a list")
    values = array.ravel()
    if np.asarray(value).dtype == bool:
        values = np.flatnonzero(values).astype(np.float64)
    if not np.all((values >= 0) & (values < 2**53) & (values == np.floor(values))):
        raise ValueError("not positions")
    return values.astype(np.intp)


_POSITIONS = Rule("one list of sample positions: whole numbers from 0", _as_positions)
_RATIO = number("a finite number from 0", lambda v: 0 <= v < math.inf)


class DivideParameters(Parameters, label="divideParam"):
    """The family of all division functions' parameters."""


class _RatioParameters(DivideParameters):
    trainRatio = field(0.7, _RATIO, "the share of samples that train")
    valRatio = field(0.15, _RATIO, "the share that validate, to stop training")
    testRatio = field(0.15, _RATIO, "the share that are only measured")


class _ListParameters(DivideParameters):
    trainInd = field(_as_positions([]), _POSITIONS, "the samples that train")
    valInd = field(_as_positions([]), _POSITIONS, "the samples that validate")
    testInd = field(_as_positions([]), _POSITIONS, "the samples that are only measured")

    def copy(self) -> Self:
        twin = super().copy()
        vars(twin).update({name: vars(self)[name].copy() for name in INDEX_LISTS})
        return twin


class Division(NamedTuple):
    name: str
    parameters: type[DivideParameters]
    split: Callable[[int, Any], Split]


def _shares(p: _RatioParameters) -> list[float]:
    ratios = [p.trainRatio, p.valRatio, p.testRatio]
    total = p.trainRatio + p.valRatio + p.testRatio
    if not total:
        raise ValueError("trainRatio, valRatio and testRatio are all 0. Set trainRatio above 0.")
    return [ratio / total for ratio in ratios]


def _rounded(value: float) -> int:
    return math.floor(value + 0.5)  # MATLAB rounds halves up


def _cut(order: Indices, first: int, second: int) -> Split:
    return np.sort(order[:first]), np.sort(order[first:second]), np.sort(order[second:])


def _at_random(samples: int, p: _RatioParameters) -> Split:
    """Round the sizes of the validation and test sets. Training takes the rest."""
    _, validation_share, test_share = _shares(p)
    validation = _rounded(samples * validation_share)
    train = max(samples - validation - _rounded(samples * test_share), 0)
    return _cut(randperm(samples), train, train + validation)


def _in_blocks(samples: int, p: _RatioParameters) -> Split:
    """Round the two boundaries, so that the sizes can differ from dividerand's by one."""
    train_share, validation_share, _ = _shares(p)
    first, second = samples * train_share, samples * (train_share + validation_share)
    return _cut(np.arange(samples), _rounded(first), _rounded(second))


def _interleaved(samples: int, p: _RatioParameters) -> Split:
    """Deal each sample to the set that is furthest short of its share; a tie goes to the first."""
    from fractions import Fraction

    # Count in whole parts of a sample, so that rounding breaks no tie.
    shares = [Fraction(share).limit_denominator(10**6) for share in _shares(p)]
    denominator = math.lcm(*(share.denominator for share in shares))
    parts = [int(share * denominator) for share in shares]
    whole = sum(parts)
    shortfalls = {which: 0 for which, part in enumerate(parts) if part}
    pattern = []
    for _ in range(min(samples, whole)):  # then no set is short, and the pattern repeats
        neediest = max(shortfalls, key=shortfalls.__getitem__)
        pattern.append(neediest)
        shortfalls[neediest] -= whole
        for which in shortfalls:
            shortfalls[which] += parts[which]
    sets = np.resize(pattern, samples)
    return np.flatnonzero(sets == 0), np.flatnonzero(sets == 1), np.flatnonzero(sets == 2)


def _by_lists(samples: int, p: _ListParameters) -> Split:
    listed = np.concatenate([p[name] for name in INDEX_LISTS])
    for name in INDEX_LISTS:
        if len(p[name]) and (last := p[name].max()) >= samples:
            advice = _ONE_BASED if last == samples else "Shorten the list."
            raise ValueError(
                f"{name} reaches {last}, but the {samples} samples have the positions 0 to "
                f"{samples - 1}. {advice}"
            )
    uses = np.bincount(listed, minlength=samples)
    if uses.max(initial=0) > 1:
        sample = uses.argmax()
        owners = " and ".join(name for name in INDEX_LISTS if sample in p[name])
        raise ValueError(
            f"Index lists must not overlap or repeat, but sample {sample} is listed "
            f"{uses[sample]} times, in {owners}. Give each sample to one set, once."
        )
    if len(listed) and listed.min() == 1:
        notice(f"The index lists start at 1 and leave out sample 0. {_ONE_BASED}")
    return p.trainInd.copy(), p.valInd.copy(), p.testInd.copy()


def _all_train(samples: int, p: DivideParameters) -> Split:
    return np.arange(samples), np.arange(0), np.arange(0)


DIVISIONS = FunctionRegistry[Division]("division function", attrgetter("parameters"))
DIVISIONS.entries[""] = Division("", DivideParameters, _all_train)
for _division in (
    Division("dividerand", _RatioParameters, _at_random),
    Division("divideblock", _RatioParameters, _in_blocks),
    Division("divideint", _RatioParameters, _interleaved),
    Division("divideind", _ListParameters, _by_lists),
    Division("dividetrain", DivideParameters, _all_train),
):
    DIVISIONS.add(_division.name, _division)
