"""Test signals, and other functions that textbook scripts use to make their data."""

import math
from itertools import permutations
from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import (
    along,
    choice,
    expanded,
    flat,
    is_vector,
    mapped,
    results,
    silently,
    to_floats,
    to_positions,
    to_reals,
    to_scalar,
    to_whole,
    to_wholes,
    unsupported,
)
from nnclone.matlab.base.constructors import linspace, meshgrid
from nnclone.matlab.base.histograms import accumarray
from nnclone.matlab.values import to_array, to_value

__all__ = [
    "cart2pol", "detrend", "isprime", "peaks", "perms", "pol2cart", "primes", "sawtooth", "sparse",
    "square", "xcorr",
]  # fmt: skip


@silently
def square(t: Any, duty: Any = 50) -> Any:
    """Return a square wave with period 2 pi, which is 1 for `duty` percent of the time."""
    is_high = to_reals(t) % (2 * np.pi) < 2 * np.pi * to_scalar(duty, "The duty") / 100
    return to_value(2.0 * is_high - 1)


@silently
def sawtooth(t: Any, peak: Any = 1) -> Any:
    """Return a wave with period 2 pi that rises from -1 to 1 until the share `peak` of it."""
    phase, top = to_reals(t) % (2 * np.pi) / (2 * np.pi), np.float64(to_scalar(peak, "The peak"))
    return to_value(2 * np.where(phase < top, phase / top, (1 - phase) / (1 - top)) - 1)


def peaks(*arguments: Any, nargout: int = 1) -> Any:
    """Return MATLAB's example surface Z, or X, Y and Z, for a size, a vector or a grid."""
    if not nargout:
        raise unsupported("Drawing with peaks (use surf(peaks))")
    if len(arguments) < 2:
        axis = to_array(arguments[0] if arguments else 49)
        arguments = meshgrid(linspace(-3, 3, axis) if axis.size == 1 else axis, nargout=2)
    x, y = map(np.array, expanded(*map(to_floats, arguments)))
    z = 3 * (1 - x) ** 2 * np.exp(-(x**2) - (y + 1) ** 2) - np.exp(-((x + 1) ** 2) - y**2) / 3
    z -= 10 * (x / 5 - x**3 - y**5) * np.exp(-(x**2) - y**2)
    return results(nargout, x, y, z) if nargout > 1 else to_value(z)


@silently
def pol2cart(angle: Any, radius: Any, *, nargout: int = 1) -> Any:
    """Return x and y of points in polar coordinates."""
    theta, rho = expanded(to_floats(angle), to_floats(radius))
    return results(nargout, rho * np.cos(theta), rho * np.sin(theta))


def cart2pol(x: Any, y: Any, *, nargout: int = 1) -> Any:
    """Return the angle and the radius of points."""
    across, up = expanded(to_floats(x), to_floats(y))
    return results(nargout, np.arctan2(up, across), np.hypot(across, up))


@silently
def detrend(x: Any, degree: Any = 1) -> Any:
    """Return each column without its least-squares polynomial, which is a line by default."""
    if isinstance(degree, str):
        degree = int(choice("detrend", degree, "constant", "linear") == "linear")
    array, axis = along(to_floats(x))
    columns = array.T if axis else array
    powers = np.vander(
        np.linspace(-1, 1, len(columns)), to_whole(degree, "The degree", least=0) + 1
    )
    rest = columns - powers @ (np.linalg.pinv(powers) @ columns)
    return to_value(rest.T if axis else rest)


@silently
def xcorr(x: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the correlation of vectors at each lag, and the lags.

    A second vector, the largest lag, and 'biased', 'unbiased' or 'coeff' may follow.
    """
    rest = list(options)
    scaling = rest.pop() if rest and isinstance(rest[-1], str) else "none"
    limit = rest.pop() if rest and to_array(rest[-1]).size == 1 else None
    signals = [to_floats(to_reals(signal)) for signal in (x, *rest)]
    if len(signals) > 2 or not all(is_vector(s) and s.size == signals[0].size for s in signals):
        raise unsupported("xcorr of anything but vectors of one length")
    a, b, n = flat(signals[0]), flat(signals[-1]), signals[0].size
    most = n - 1 if limit is None else to_whole(limit, "The largest lag", least=0)
    lags = np.arange(-most, most + 1)
    sums = np.pad(np.correlate(a, b, "full"), most)[lags + most + n - 1]
    energy = np.sqrt((a @ a) * (b @ b))
    divisors = {"none": 1, "biased": n, "unbiased": np.maximum(n - np.abs(lags), 1)}
    divisors |= {"coeff": energy, "normalized": energy}
    scaled = sums / divisors[choice("xcorr", scaling, *divisors)]
    return results(nargout, scaled[:, None] if len(signals[0]) > 1 else scaled, lags)


def isprime(x: Any) -> Any:
    """Tell for each element whether it is a prime number."""

    def is_prime(number: float) -> bool:
        n = to_whole(number, "Each number", least=0)
        return n > 1 and bool(np.all(n % np.arange(2, math.isqrt(n) + 1)))

    return to_value(mapped(is_prime, to_reals(x), bool))


def primes(limit: Any) -> Any:
    """Return a row of the prime numbers up to a limit."""
    is_prime = np.arange(max(math.floor(to_scalar(limit, "The limit")), 0) + 1) > 1
    for factor in range(2, math.isqrt(len(is_prime)) + 1):
        is_prime[factor * factor :: factor] = False
    return to_value(np.flatnonzero(is_prime))


def perms(x: Any) -> Any:
    """Return every order of a vector's elements as the rows, starting with the reversed one."""
    items = flat(to_reals(x))[::-1]
    return to_value(np.array(list(permutations(items)), items.dtype))


def sparse(*arguments: Any) -> Any:
    """Return a full matrix: of a matrix, of zeros, or of rows, columns, values and a size."""
    if len(arguments) == 1:
        return to_value(to_array(arguments[0]).copy())
    if len(arguments) == 2:
        return to_value(np.zeros([to_whole(n, "A size", least=0) for n in arguments]))
    rows, columns, values = expanded(*(flat(to_floats(a))[:, None] for a in arguments[:3]))
    places = to_positions(np.hstack([rows, columns]), np.inf, "Subscripts") + 1
    return accumarray(
        places, values, [n for size in arguments[3:5] for n in to_wholes(size, "A size")]
    )
