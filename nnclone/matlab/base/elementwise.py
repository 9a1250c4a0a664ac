"""Functions of each element. Loops call them on single numbers, so those skip NumPy."""

import builtins
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import (
    choice,
    common_type,
    expanded,
    silently,
    to_floats,
    to_reals,
    to_whole,
)
from nnclone.matlab.values import REAL_TYPES, AnyArray, rounded, to_class, to_numbers, to_value

__all__ = [
    "abs", "acos", "acosd", "acosh", "angle", "asin", "asind", "asinh", "atan", "atan2", "atan2d",
    "atand", "atanh", "bitand", "bitor", "bitxor", "ceil", "complex", "conj", "cos", "cosd", "cosh",
    "cot", "csc", "deg2rad", "erf", "erfc", "erfinv", "exp", "expm1", "factorial", "fix", "floor",
    "gamma", "gammaln", "gcd", "hypot", "imag", "isfinite", "isinf", "isnan", "lcm", "log", "log1p",
    "log2", "log10", "mod", "nextpow2", "nthroot", "pow2", "rad2deg", "real", "rem", "round", "sec",
    "sech", "sign", "sin", "sinc", "sind", "sinh", "sqrt", "tan", "tand", "tanh",
]  # fmt: skip

OnArray = Callable[..., Any]
_EXACT = 2.0**53  # doubles hold every whole number up to here
_EPS = 2.0**-52


def _unary(
    name: str,
    on_array: OnArray,
    on_number: Callable[[float], Any] | None = None,
    convert: Callable[[Any], AnyArray] = to_floats,
    cannot_warn: bool = False,
) -> Callable[[Any], Any]:
    """Return a MATLAB function from its forms for an array and for one real number."""
    quietly = silently(on_array)

    def function(x: Any) -> Any:
        if type(x) is np.ndarray and x.dtype.char == "d" and x.ndim == 2 and x.size > 1:
            y = on_array(x) if cannot_warn else quietly(x)
            return y if y.dtype is x.dtype else to_value(y)
        if on_number and type(x) in REAL_TYPES:
            try:
                y = on_number(x)
                return np.float64(y) if type(x) is np.float64 and type(y) is not bool else y
            except (ValueError, OverflowError):  # the answer is complex, Inf or NaN
                pass
        return to_value(quietly(convert(x)))

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"Return MATLAB's ``{name}`` of each element."
    return function


def _binary(name: str, on_arrays: OnArray) -> Callable[[Any, Any], Any]:
    """Return a MATLAB function of two real arrays, which it computes as doubles."""

    @silently
    def function(x: Any, y: Any) -> Any:
        arrays = expanded(to_reals(x), to_reals(y))
        result = on_arrays(*(array.astype(np.float64) for array in arrays))
        return to_value(to_class(result, common_type(*arrays)))

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"Return MATLAB's ``{name}`` of each pair of elements."
    return function


def _special(name: str) -> OnArray:
    def on_array(x: AnyArray) -> Any:
        import scipy.special

        return getattr(scipy.special, name)(x)

    return on_array


def _to_whole_numbers(on_reals: OnArray) -> OnArray:
    def on_array(x: AnyArray) -> Any:
        if x.dtype.kind == "c":
            return on_reals(x.real) + 1j * on_reals(x.imag)
        return on_reals(x) if x.dtype.kind == "f" else x.copy()

    return on_array


def _as_int(to_int: Callable[[float], int]) -> Callable[[float], Any]:
    """Return a rounding that gives an int, except where an int would lose -0 or grow unbounded."""

    def on_number(x: float) -> Any:
        whole = to_int(x)
        if whole:
            return whole if -_EXACT < x < _EXACT else x
        return -0.0 if math.copysign(1, x) < 0 else 0

    return on_number


def _nearest(x: float) -> int:
    whole = int(x)
    return whole + int(2 * (x - whole))


def _absolute(x: AnyArray) -> Any:
    return to_class(np.abs(x.astype(np.float64)), x.dtype) if x.dtype.kind == "i" else np.abs(x)


def _or_complex(on_array: OnArray, cut_from_below: float = math.inf) -> OnArray:
    """Return a function that turns complex outside its real domain, as MATLAB's do.

    Beyond `cut_from_below`, MATLAB takes the lower side of the branch cut.
    """

    def extended(x: AnyArray) -> Any:
        y = on_array(x)
        is_outside = np.isnan(y) & ~np.isnan(x)
        if x.dtype.kind == "c" or not is_outside.any():
            return y
        return np.where(
            is_outside, on_array(np.where(x > cut_from_below, np.conj(x + 0j), x + 0j)), y
        )

    return extended


def _sine_of_degrees(x: AnyArray) -> Any:
    turned = np.mod(x, 360)
    return np.where(turned % 180 == 0, 0, np.sin(np.deg2rad(turned)))


def _factorial(x: AnyArray) -> Any:
    if np.any((x < 0) | (x != np.floor(x))):
        raise ValueError("factorial needs whole numbers that are not negative.")
    known = np.array([*(float(math.factorial(n)) for n in range(171)), np.inf])
    return known[np.minimum(x, 171).astype(np.intp)]


def _gamma(x: AnyArray) -> Any:
    return np.where((x < 0) & (x == np.floor(x)), np.inf, _special("gamma")(x))


def _next_power(x: AnyArray) -> Any:
    fraction, exponent = np.frexp(np.abs(x))
    return np.where(np.isfinite(x), exponent - (fraction == 0.5), np.abs(x))


abs = _unary("abs", _absolute, builtins.abs, to_numbers, cannot_warn=True)
sign = _unary("sign", np.sign, convert=to_numbers, cannot_warn=True)
floor = _unary(
    "floor", _to_whole_numbers(np.floor), _as_int(math.floor), to_numbers, cannot_warn=True
)
ceil = _unary("ceil", _to_whole_numbers(np.ceil), _as_int(math.ceil), to_numbers, cannot_warn=True)
fix = _unary("fix", _to_whole_numbers(np.trunc), _as_int(int), to_numbers, cannot_warn=True)
_round = _unary("round", _to_whole_numbers(rounded), _as_int(_nearest), to_numbers)
sqrt = _unary("sqrt", _or_complex(np.sqrt), math.sqrt)
exp = _unary("exp", np.exp, math.exp)
expm1 = _unary("expm1", np.expm1, math.expm1)
log = _unary("log", _or_complex(np.log), math.log)
log2 = _unary("log2", _or_complex(np.log2), math.log2)
log10 = _unary("log10", _or_complex(np.log10), math.log10)
log1p = _unary("log1p", _or_complex(np.log1p), math.log1p)
pow2 = _unary("pow2", np.exp2)
nextpow2 = _unary("nextpow2", _next_power)
sin = _unary("sin", np.sin, math.sin)
cos = _unary("cos", np.cos, math.cos)
tan = _unary("tan", np.tan, math.tan)
sec = _unary("sec", lambda x: 1 / np.cos(x))
csc = _unary("csc", lambda x: 1 / np.sin(x))
cot = _unary("cot", lambda x: 1 / np.tan(x))
asin = _unary("asin", _or_complex(np.arcsin, 1), math.asin)
acos = _unary("acos", _or_complex(np.arccos, 1), math.acos)
atan = _unary("atan", np.arctan, math.atan)
sinh = _unary("sinh", np.sinh, math.sinh)
cosh = _unary("cosh", np.cosh, math.cosh)
tanh = _unary("tanh", np.tanh, math.tanh)
sech = _unary("sech", lambda x: 1 / np.cosh(x))
asinh = _unary("asinh", np.arcsinh, math.asinh)
acosh = _unary("acosh", _or_complex(np.arccosh), math.acosh)
atanh = _unary("atanh", _or_complex(np.arctanh), math.atanh)
sind = _unary("sind", _sine_of_degrees)
cosd = _unary("cosd", lambda x: _sine_of_degrees(x + 90))
tand = _unary("tand", lambda x: _sine_of_degrees(x) / _sine_of_degrees(x + 90))
asind = _unary("asind", lambda x: asin(x) * 180 / np.pi)
acosd = _unary("acosd", lambda x: acos(x) * 180 / np.pi)
atand = _unary("atand", lambda x: np.arctan(x) * 180 / np.pi)
deg2rad = _unary("deg2rad", np.deg2rad, math.radians)
rad2deg = _unary("rad2deg", np.rad2deg, math.degrees)
sinc = _unary("sinc", np.sinc)
real = _unary("real", lambda x: x.real.copy(), convert=to_numbers)
imag = _unary("imag", lambda x: x.imag.copy(), convert=to_numbers)
conj = _unary("conj", np.conj, convert=to_numbers)
angle = _unary("angle", np.angle)
isnan = _unary("isnan", np.isnan, math.isnan)
isinf = _unary("isinf", np.isinf, math.isinf)
isfinite = _unary("isfinite", np.isfinite, math.isfinite)
erf = _unary("erf", _special("erf"), math.erf)
erfc = _unary("erfc", _special("erfc"), math.erfc)
erfinv = _unary("erfinv", _special("erfinv"))
gamma = _unary("gamma", _gamma, math.gamma)
gammaln = _unary("gammaln", _special("gammaln"))
factorial = _unary("factorial", _factorial)


def round(x: Any, digits: Any = None, kind: Any = "decimals") -> Any:
    """Round with halves away from zero, to `digits` 'decimals' or 'significant' digits.

    Examples
    --------
    >>> from nnclone.matlab.base import round
    >>> print(round(2.5), round(1234.5678, 2), round(1234.5678, 2, 'significant'))
    3 1234.57 1200.0
    """
    return _round(x) if digits is None else _round_to_digits(to_floats(x), digits, kind)


@silently
def _round_to_digits(x: AnyArray, digits: Any, kind: Any) -> Any:
    places: Any = to_whole(digits, "The number of digits")
    if choice("round", kind, "decimals", "significant") == "significant":
        places = places - 1 - np.floor(np.log10(np.abs(x)))
    scale = 10.0 ** np.abs(np.float64(places))
    result = np.where(places >= 0, rounded(x * scale) / scale, rounded(x / scale) * scale)
    return to_value(np.where(np.isfinite(result), result, x).astype(x.dtype))


def _without_rounding_error(remainder: AnyArray, x: AnyArray, y: AnyArray) -> AnyArray:
    """Return 0 where `x` is a multiple of a fraction `y` but for rounding, as in mod(0.3, 0.1)."""
    quotient = x / y
    is_multiple = np.abs(quotient - np.rint(quotient)) < _EPS * np.abs(np.rint(quotient))
    return np.where(is_multiple & (y != np.floor(y)), 0, remainder)


_mod = _binary("mod", lambda x, y: np.where(y == 0, x, _without_rounding_error(x % y, x, y)))
_rem = _binary("rem", lambda x, y: _without_rounding_error(np.fmod(x, y), x, y))


def mod(x: Any, y: Any) -> Any:
    """Return the remainder that has the sign of `y`. ``mod(x, 0)`` is `x`."""
    if type(x) in REAL_TYPES and type(y) in REAL_TYPES and y and float(y) % 1 == 0:
        return x % y if math.isfinite(x) else math.nan
    return _mod(x, y)


def rem(x: Any, y: Any) -> Any:
    """Return the remainder that has the sign of `x`."""
    if type(x) in REAL_TYPES and type(y) in REAL_TYPES and 0 < x < math.inf and y > 0:
        return mod(x, y)
    return _rem(x, y)


def _on_integers(operation: OnArray, least: float = -_EXACT) -> OnArray:
    def on_arrays(*arrays: AnyArray) -> Any:
        if not all(np.all((x == np.floor(x)) & (x >= least) & (x <= _EXACT)) for x in arrays):
            raise ValueError(f"This function needs whole numbers from {least:.0f} to 2^53.")
        return operation(*(x.astype(np.int64) for x in arrays))

    return on_arrays


def _real_root(x: AnyArray, n: AnyArray) -> Any:
    if np.any((x < 0) & (n % 2 != 1)):
        raise ValueError("nthroot of a negative number needs an odd whole n.")
    root = np.sign(x) * np.abs(x) ** (1 / n)
    return np.where(np.rint(root) ** n == x, np.rint(root), root)


atan2 = _binary("atan2", np.arctan2)
atan2d = _binary("atan2d", lambda y, x: np.rad2deg(np.arctan2(y, x)))
hypot = _binary("hypot", np.hypot)
nthroot = _binary("nthroot", _real_root)
gcd = _binary("gcd", _on_integers(np.gcd))
lcm = _binary("lcm", _on_integers(np.lcm))
bitand = _binary("bitand", _on_integers(np.bitwise_and, 0))
bitor = _binary("bitor", _on_integers(np.bitwise_or, 0))
bitxor = _binary("bitxor", _on_integers(np.bitwise_xor, 0))


def complex(real_part: Any, imaginary_part: Any = 0) -> Any:
    """Return complex numbers from their two parts."""
    x, y = expanded(to_reals(real_part), to_reals(imaginary_part))
    result = x.astype(np.complex128)
    result.imag = y
    return to_value(result)
