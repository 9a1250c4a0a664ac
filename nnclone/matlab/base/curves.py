"""Polynomials, interpolation and filters."""

from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import (
    along,
    at_most,
    choice,
    flat,
    is_empty,
    is_vector,
    silently,
    split_flags,
    to_floats,
    to_matrix,
    to_scalar,
    to_whole,
    to_wholes,
    unsupported,
)
from nnclone.matlab.language.operators import mldivide
from nnclone.matlab.values import AnyArray, to_array, to_value

__all__ = [
    "conv", "conv2", "fft", "fftshift", "filter", "gradient", "ifft", "interp1", "movmean", "pchip",
    "poly", "polyder", "polyfit", "polyval", "roots", "smooth", "spline",
]  # fmt: skip


def _vector(value: Any, what: str) -> AnyArray:
    array = to_floats(value)
    if array.size and not is_vector(array):
        raise ValueError(f"{what} must be a vector.")
    return flat(array)


def polyfit(x: Any, y: Any, degree: Any) -> Any:
    """Return the coefficients of the least-squares polynomial, from the highest power down."""
    points, values = flat(to_floats(x)), flat(to_floats(y))
    if len(points) != len(values):
        raise ValueError("polyfit needs as many values of x as of y.")
    powers = np.vander(points, to_whole(degree, "The degree", least=0) + 1)
    return to_value(to_array(mldivide(powers, values[:, None])).T)


@silently
def polyval(coefficients: Any, x: Any) -> Any:
    """Return a polynomial's value at each element of `x`."""
    factors, points = _vector(coefficients, "The coefficients"), to_floats(x)
    values = np.zeros_like(points) + factors[:1].sum()
    for factor in factors[1:]:
        values = values * points + factor
    return to_value(values)


def polyder(coefficients: Any) -> Any:
    """Return the coefficients of the derivative."""
    derivative = np.trim_zeros(np.polyder(_vector(coefficients, "The coefficients")), "f")
    return to_value(derivative if len(derivative) else np.zeros(1))


def roots(coefficients: Any) -> Any:
    """Return a polynomial's roots as a column."""
    return to_value(np.roots(_vector(coefficients, "The coefficients"))[:, None])


def poly(x: Any) -> Any:
    """Return the polynomial that has these roots, or a matrix's characteristic polynomial."""
    array = to_matrix(x, "poly")
    return to_value(np.poly(flat(array) if is_vector(array) or not array.size else array))


def _interpolated(knots: AnyArray, values: AnyArray, points: AnyArray, method: str) -> Any:
    """Return a row of values for each point, also beyond the knots."""
    from scipy import interpolate

    if method == "spline":
        return interpolate.CubicSpline(knots, values)(points)
    if method == "pchip":
        return interpolate.PchipInterpolator(knots, values)(points)
    left = np.clip(np.searchsorted(knots, points, "right") - 1, 0, len(knots) - 2)
    share = ((points - knots[left]) / (knots[left + 1] - knots[left]))[:, None]
    low, high = values[left], values[left + 1]
    if method == "linear":
        return np.select([share == 0, share == 1], [low, high], low + share * (high - low))
    if method == "nearest":
        return np.where(share >= 0.5, high, low)
    if method == "previous":
        return np.select([share < 0, share < 1], [np.nan, low], high)
    return np.select([share > 1, share > 0], [np.nan, high], low)


@silently
def interp1(*arguments: Any) -> Any:
    """Interpolate: ``interp1(x, v, xq)`` or ``interp1(v, xq)``, a method, and 'extrap' or a value.

    The methods are 'linear', 'nearest', 'previous', 'next', 'pchip' and 'spline'.
    """
    has_knots = len(arguments) > 2 and not isinstance(arguments[2], str)
    x, v, xq, *options = arguments if has_knots else (None, *arguments)
    name, outside = at_most(2, "interp1", options)
    method = choice(
        "interp1", name or "linear", "linear", "nearest", "previous", "next", "pchip", "spline"
    )
    table, query = to_matrix(v, "interp1"), to_floats(xq)
    values = flat(table)[:, None] if is_vector(table) else table
    knots = np.arange(1.0, len(values) + 1) if x is None else _vector(x, "x")
    order, points = knots.argsort(), flat(query)
    if len(knots) != len(values) or len(knots) < 2 or not np.all(np.diff(knots[order]) > 0):
        raise ValueError("interp1 needs two or more different values of x, and a y for each.")
    result = _interpolated(knots[order], values[order], points, method)
    if isinstance(outside, str):
        choice("interp1", outside, "extrap")
    elif outside is not None or method not in ("spline", "pchip"):
        is_outside = (points < knots.min()) | (points > knots.max())
        result[is_outside] = np.nan if outside is None else to_scalar(outside, "The value outside")
    result[np.isnan(points)] = np.nan
    if is_vector(query) and not is_vector(table):
        return to_value(result)
    return to_value(result.reshape((*query.shape, values.shape[1]), order="F"))


def _through_vector(x: Any, y: Any, points: Any, method: str) -> Any:
    if not is_vector(to_floats(y)) or to_floats(y).size != to_floats(x).size:
        raise unsupported(f"{method} of anything but one value for each x")
    return interp1(x, y, points, method)


def spline(x: Any, y: Any, points: Any) -> Any:
    """Return the values of the cubic spline through (x, y)."""
    return _through_vector(x, y, points, "spline")


def pchip(x: Any, y: Any, points: Any) -> Any:
    """Return the values of the cubic through (x, y) that keeps their shape."""
    return _through_vector(x, y, points, "pchip")


def conv2(a: Any, b: Any, shape: Any = "full") -> Any:
    """Return the convolution of matrices: the 'full' one, or its 'same' or 'valid' part."""
    from scipy.signal import convolve2d

    x, kernel = to_matrix(a, "conv2"), to_matrix(b, "conv2")
    part = choice("conv2", shape, "full", "same", "valid")
    result = convolve2d(x, kernel)
    if part != "full":
        sizes = zip(x.shape, kernel.shape, strict=True)
        result = result[
            *(slice(k // 2, k // 2 + n) if part == "same" else slice(k - 1, n) for n, k in sizes)
        ]
    return to_value(result)


def conv(a: Any, b: Any, shape: Any = "full") -> Any:
    """Return the convolution of two vectors, with `shape` as in `conv2`."""
    x, kernel = _vector(a, "Each argument"), _vector(b, "Each argument")
    result = to_array(conv2(x, kernel, shape))
    model = a if shape != "full" or len(x) > len(kernel) else b
    return to_value(result.T if len(to_array(model)) > 1 else result)


def filter(b: Any, a: Any, x: Any, initial: Any = None, dim: Any = None) -> Any:
    """Return the output of the filter with numerator `b` and denominator `a`."""
    from scipy.signal import lfilter

    if not is_empty(initial):
        raise unsupported("filter with initial conditions")
    array, axis = along(to_floats(x), dim)
    return to_value(
        lfilter(_vector(b, "b"), _vector(a, "a"), array, axis) if array.size else array.copy()
    )


def _transform(transform: Any, x: Any, n: Any, dim: Any) -> tuple[AnyArray, AnyArray, int]:
    array, axis = along(to_floats(x), dim)
    count = array.shape[axis] if is_empty(n) else to_whole(n, "The length", least=1)
    return transform(array, count, axis), array, axis


def fft(x: Any, n: Any = None, dim: Any = None) -> Any:
    """Return the discrete Fourier transform along a dimension, with `n` points."""
    from scipy import fft as transforms  # a real signal's transform is then exactly symmetric

    return to_value(_transform(transforms.fft, x, n, dim)[0])


def ifft(x: Any, n: Any = None, dim: Any = None) -> Any:
    """Return the inverse of `fft`. It is real where `x` is the transform of a real signal."""
    signal, spectrum, axis = _transform(np.fft.ifft, x, n, dim)
    mirrored = np.roll(np.flip(spectrum, axis), 1, axis).conj()
    is_real = signal.shape == spectrum.shape and np.array_equal(spectrum, mirrored)
    return to_value(signal.real if is_real else signal)


def fftshift(x: Any) -> Any:
    """Return `x` with the frequency zero in the middle."""
    return to_value(np.fft.fftshift(to_array(x)))


@silently
def gradient(f: Any, spacing: Any = 1) -> Any:
    """Return the slope along a vector, or along the rows of a matrix, by central differences."""
    array = to_matrix(f, "gradient")
    if array.shape[1] == 1:
        return to_value(to_array(gradient(array.T, spacing)).T) if array.size > 1 else np.float64(0)
    x = _vector(spacing, "The spacing")
    x = x * np.arange(array.shape[1]) if len(x) == 1 else x
    return to_value(np.gradient(array, axis=1) / np.gradient(x))


def _window_means(array: AnyArray, before: Any, after: Any, skips_nan: bool) -> AnyArray:
    """Return the mean of each window along the last axis. Windows stop at the ends."""
    count = array.shape[-1]
    position = np.arange(count)
    totals, counts = np.zeros_like(array), np.zeros_like(array)
    for offset in range(-min(np.max(before), count), min(np.max(after), count) + 1):
        neighbours = np.roll(array, -offset, -1)
        inside = (position + offset >= 0) & (position + offset < count)
        inside = inside & (-before <= offset) & (offset <= after)
        counted = inside & ~(skips_nan & np.isnan(neighbours))
        totals += np.where(counted, neighbours, 0)
        counts += counted
    return totals / counts


@silently
def movmean(x: Any, window: Any, *options: Any) -> Any:
    """Return the moving mean over a window's length, or over [before after] neighbours."""
    numbers, flags = split_flags("movmean", options, "omitnan", "includenan")
    array, axis = along(to_floats(x), *at_most(1, "movmean", numbers))
    sides = to_wholes(window, "The window", least=0)
    before, after = (sides[0] // 2, (sides[0] - 1) // 2) if len(sides) == 1 else sides
    means = _window_means(np.moveaxis(array, axis, -1), before, after, "omitnan" in flags)
    return to_value(np.moveaxis(means, -1, axis))


@silently
def smooth(y: Any, span: Any = 5, method: Any = "moving") -> Any:
    """Return the moving mean as a column. Near the ends, the window shrinks on both sides."""
    choice("smooth", method, "moving")
    values = flat(to_floats(y))
    if np.isnan(values).any():
        raise unsupported("smooth of data with NaN")
    position = np.arange(len(values))
    half = np.minimum(
        np.minimum(position, position[::-1]), (to_whole(span, "The span", least=1) - 1) // 2
    )
    return to_value(_window_means(values, half, half, skips_nan=False)[:, None])
