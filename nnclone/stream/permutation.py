"""Random orders, and random choices of k among n.

MATLAB chooses k by sequential sampling (Vitter 1984, method A), and shuffles as it goes. With K
places still wanted among the N that are left, the next g are all passed over with the chance

    P(g) = product over j < g of (1 - K / (N - j)) = product over j < K of (1 - g / (N - j)).

One uniform number u gives the next choice: it lies g places on, for the least g with P(g) <= 1 - u.
The second product lies between (1 - g / (N - K + 1))^K and (1 - g / N)^K. So with
w = 1 - (1 - u)^(1 / K), that g is at least (N - K + 1) w, and N w is always enough. These bounds
are about 1 apart, which spares the walk over a long gap.
"""

import math

import numpy as np

from nnclone.arrays import Indices, as_count
from nnclone.stream.drawing import uniform

_LONG_GAP = 50  # places; a shorter one is quicker to walk


def _gap_by_walking(u: float, wanted: int, left: int) -> int:
    gap, chance = 1, wanted / left
    while u > chance:
        chance += (1 - chance) * wanted / (left - gap)
        gap += 1
    return gap


def _gap_by_bounds(u: float, wanted: int, left: int) -> int:
    share = -math.expm1(math.log1p(-u) / wanted)
    gap = max(math.ceil((left - wanted + 1) * share), 1)
    while gap < left * share:
        factors, removed = sorted((gap, wanted))  # take the shorter of the two products
        if np.prod(1 - removed / (left - np.arange(factors))) <= 1 - u:
            break
        gap += 1
    return gap


def _choose(n: int, k: int) -> Indices:
    chosen: list[int] = []
    passed = 0
    for count, (u, swap) in enumerate(uniform(2, k).T.tolist()):
        wanted, left = k - count, n - passed
        find_gap = _gap_by_bounds if left > _LONG_GAP * wanted else _gap_by_walking
        passed += find_gap(u, wanted, left)
        chosen.append(passed - 1)
        other = int(swap * (count + 1))
        chosen[other], chosen[count] = chosen[count], chosen[other]
    return np.array(chosen, np.intp)


def randperm(n: int, k: int | None = None) -> Indices:
    """Return MATLAB's random order of `n` samples, as positions from 0.

    Parameters
    ----------
    n : int
    k : int, optional
        Choose only `k` of them. As in MATLAB, these are not the first `k` of ``randperm(n)``.

    Returns
    -------
    ndarray of int, shape (n,) or (k,)

    Examples
    --------
    >>> rng(0)
    >>> randperm(8, 4)
    array([5, 3, 6, 2])
    """
    n = as_count(n, "n")
    if k is None:
        return uniform(n).argsort()
    k = as_count(k, "k")
    if k > n:
        raise ValueError(
            f"randperm cannot take k={k} of n={n} positions: k must not be larger than n."
        )
    return _choose(n, k)
