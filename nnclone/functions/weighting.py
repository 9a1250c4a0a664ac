"""How a layer's sources become its net input: weight functions, and net input functions."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.parameters import Registry


class WeightFunction(NamedTuple):
    """Combines weights w (neurons, rows) and a source p (rows, samples) into (neurons, samples)."""

    name: str
    apply: Callable[[Array, Array], Array]
    is_product: bool = False  # it is w @ p


class NetInputFunction(NamedTuple):
    """Combines a layer's weighted sources and its bias into its net input."""

    name: str
    apply: Callable[[Sequence[Array]], Array]
    is_sum: bool = False


def _sum(terms: Sequence[Array]) -> Array:
    return reduce(np.add, terms)


DOTPROD = WeightFunction("dotprod", np.matmul, is_product=True)
NETSUM = NetInputFunction("netsum", _sum, is_sum=True)

WEIGHT_FUNCTIONS = Registry[WeightFunction]("weight function")
WEIGHT_FUNCTIONS.add(DOTPROD.name, DOTPROD)
NET_INPUT_FUNCTIONS = Registry[NetInputFunction]("net input function")
NET_INPUT_FUNCTIONS.add(NETSUM.name, NETSUM)
