"""The processing functions, as users call them on data."""

from collections.abc import Callable, Mapping
from typing import Any

from nnclone.arrays import Array, Data, as_array, as_matrix
from nnclone.errors import check_nargout, notice
from nnclone.functions.processing import PROCESSING, Processing, fit, scalar
from nnclone.parameters import Parameters
from nnclone.structs import Struct


def _in_rank_of(given: Array, result: Array) -> Any:
    """Return a matrix in the rank that the user gave."""
    if given.ndim == 2 or min(result.shape) > 1:
        return result
    return result.ravel() if given.ndim or result.size != 1 else result.item()


def _reuse(processing: Processing, mode: str, x: Data, ps: Any) -> Any:
    """Carry out 'apply' or 'reverse'."""
    name = processing.name
    if mode.lower() not in ("apply", "reverse"):
        raise ValueError(f"{name} takes data, 'apply' or 'reverse' first, got {mode!r}.")
    if not isinstance(ps, Struct | Mapping):
        raise TypeError(
            f"{name}({mode!r}, x, ps) needs the settings from [y, ps] = {name}(x), "
            f"got {type(ps).__name__}."
        )
    ps = Struct(ps) if isinstance(ps, Mapping) else ps
    try:
        if "name" in ps and ps.name != name:
            raise ValueError(
                f"ps holds settings of {ps.name}, not of {name}: pass it to {ps.name}."
            )
        transform = processing.transform(ps)
        rows = int(scalar(ps.xrows if mode.lower() == "apply" else ps.yrows))
    except AttributeError as missing:
        raise ValueError(f"ps does not hold settings of {name}. {missing}") from None
    array = as_array(x, "x")
    matrix = as_matrix(array, "x", rows, owner="ps, which was fitted to other data,")
    result = transform.apply(matrix) if mode.lower() == "apply" else transform.reverse(matrix)
    return _in_rank_of(array, result)


def _parameters(
    processing: Processing, given: tuple[Any, ...], named: dict[str, Any]
) -> Parameters:
    """Read parameters that come in order, as name-value pairs, or in a struct such as a `ps`."""
    names = list(processing.parameters.fields())
    if given and isinstance(given[0], Struct | Mapping):
        source = given[0]
        is_settings = "xrows" in source
        values = {name: source[name] for name in source if name in names or not is_settings}
    elif given and isinstance(given[0], str) and len(given) % 2 == 0:
        values = dict(zip(given[::2], given[1::2], strict=True))
    elif len(given) <= len(names):
        values = dict(zip(names, given, strict=False))
    else:
        raise TypeError(f"{processing.name} takes x and then {', '.join(names) or 'nothing'}.")
    return processing.parameters(values, **named)


def _call(name: str, x: Data, more: tuple[Any, ...], nargout: int, named: dict[str, Any]) -> Any:
    processing = PROCESSING[name]
    if isinstance(x, str):
        return _reuse(processing, x, *(*more, None, None)[:2])
    if more and isinstance(more[0], str) and more[0].lower() in ("apply", "reverse"):
        return _reuse(processing, more[0], x, (*more, None)[1])
    check_nargout(name, nargout, 2)
    array = as_array(x, "x")
    matrix = as_matrix(array, "x")
    if matrix.shape[1] == 1 < len(matrix):
        notice(
            f"{name} works on rows, and x is {len(matrix)}x1, so each row is one value. For "
            f"{len(matrix)} samples pass x.T; for one new sample, {name}('apply', x, ps)."
        )
    ps, transform = fit(processing, matrix, _parameters(processing, more, named))
    y = _in_rank_of(array, transform.apply(matrix))
    return y if nargout == 1 else (y, ps)


def _public(name: str, summary: str, example: str, result: str) -> Callable[..., Any]:
    def function(x: Data, *more: Any, nargout: int = 2, **parameters: Any) -> Any:
        return _call(name, x, more, nargout, parameters)

    fields = PROCESSING[name].parameters.fields()
    described = "".join(
        f"\n    {key} : float, default {field.default:g}\n        {field.meaning.capitalize()}."
        for key, field in fields.items()
    )
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"""{summary}

    ``[y, ps] = {name}({", ".join(["x", *fields])})`` fits the settings `ps`, skipping NaN.
    ``{name}('apply', x, ps)`` and ``{name}('reverse', y, ps)`` reuse them.

    Parameters
    ----------
    x : array_like, shape (R, Q)
        The result has the same rank.{described}
    nargout : int
        1 gives y alone.

    Examples
    --------
    >>> [y, ps] = {name}({example})
    >>> y.round(2).tolist()
    {result}
    """
    return function


mapminmax = _public(
    "mapminmax", "Map each row's range onto [ymin, ymax].", "[1, 2, 5], 0, 1", "[0.0, 0.25, 1.0]"
)
mapstd = _public(
    "mapstd", "Give each row a mean and a standard deviation.", "[1, 2, 3]", "[-1.0, 0.0, 1.0]"
)
removeconstantrows = _public(
    "removeconstantrows", "Drop rows that do not vary.", "[[1, 2], [7, 7]]", "[[1.0, 2.0]]"
)
fixunknowns = _public(
    "fixunknowns",
    "Turn a row with NaN into two: filled with its mean, and 1 where it was known.",
    "[[1, np.nan, 3]]",
    "[[1.0, 2.0, 3.0], [1.0, 0.0, 1.0]]",
)
processpca = _public(
    "processpca",
    "Project onto principal components, largest first. It does not centre: use mapstd first.",
    "[[3, -3], [4, -4]], 0.01",
    "[[5.0, -5.0]]",
)
