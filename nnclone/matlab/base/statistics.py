"""Scaling, correlation and other statistics. Samples are rows here, as in MATLAB."""

from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import (
    along,
    choice,
    expanded,
    flat,
    is_empty,
    is_vector,
    named_options,
    results,
    silently,
    to_floats,
    to_matrix,
    to_reals,
    to_scalar,
    to_whole,
    unsupported,
)
from nnclone.matlab.base.elementwise import erfc
from nnclone.matlab.base.reductions import mean, reduction, std
from nnclone.matlab.values import AnyArray, shape_of, to_array, to_value

__all__ = [
    "corr", "corrcoef", "cov", "immse", "iqr", "kurtosis", "normalize", "normcdf", "norminv",
    "normpdf", "pca", "pdist2", "prctile", "quantile", "rescale", "skewness", "zscore",
]  # fmt: skip


@silently
def zscore(x: Any, weight: Any = 0, *dim: Any, nargout: int = 1) -> Any:
    """Return `x` with mean 0 and standard deviation 1, and the old mean and deviation."""
    centre, spread = mean(x, *dim), std(x, weight, *dim)
    array, mu, sigma = expanded(to_floats(x), to_array(centre), to_array(spread))
    return results(nargout, (array - mu) / np.where(sigma == 0, 1, sigma), centre, spread)


def _stretched(x: AnyArray, low: Any, high: Any, limits: Any) -> Any:
    first, last = limits
    return first + (x - low) / np.where(high == low, 1, high - low) * (last - first)


@silently
def rescale(x: Any, low: Any = 0, high: Any = 1) -> Any:
    """Return all elements scaled together to [low, high]."""
    array = to_floats(x)
    limits = to_scalar(low, "The lower limit"), to_scalar(high, "The upper limit")
    return to_value(
        _stretched(array, np.fmin.reduce(array, None), np.fmax.reduce(array, None), limits)
    )


@silently
def normalize(x: Any, *options: Any, nargout: int = 1) -> Any:
    """Scale along a dimension, skipping NaN, by 'zscore', 'center', 'scale', 'norm' or 'range'.

    For 'zscore' the centre and the scale can be taken too. To use them on other data, call
    ``normalize(x, 'center', centre, 'scale', scale)``.
    """
    has_dim = options and not isinstance(options[0], str)
    array, axis = along(to_floats(x), options[0] if has_dim else None)
    name, *details = (options[1:] if has_dim else options) or ("zscore",)
    method = choice("normalize", name, "zscore", "center", "scale", "norm", "range")
    if method == "center" and [isinstance(d, str) for d in details] == [False, True, False]:
        choice("normalize", details[1], "scale")
        array, centre, scale = expanded(array, to_floats(details[0]), to_floats(details[2]))
        return results(nargout, (array - centre) / scale)
    if nargout > 1 and method != "zscore":
        raise unsupported(f"A second output of normalize with {method!r}")
    if len(details) > (method == "range"):
        raise unsupported(f"An option after {method!r} in normalize")
    if method == "range":
        low, high = (pick.reduce(array, axis, keepdims=True) for pick in (np.fmin, np.fmax))
        return to_value(
            _stretched(array, low, high, flat(to_reals(details[0])) if details else (0, 1))
        )
    if method == "norm":
        return to_value(array / np.sqrt(np.nansum(np.abs(array) ** 2, axis, keepdims=True)))
    over = reduction("normalize", array, (axis + 1, "omitnan"))
    centred = array - over.mean(array)
    spread = np.sqrt(over.total(np.abs(centred) ** 2) / np.maximum(over.length() - 1, 1))
    scaled = centred if method == "center" else (array if method == "scale" else centred) / spread
    return results(nargout, scaled, over.mean(array), spread)


def _variables(function: str, x: Any, y: Any) -> AnyArray:
    """Return a column for each variable. Two arrays are two variables."""
    first = to_matrix(to_reals(x), function)
    if y is None:
        return first.T if len(first) == 1 else first
    if first.size != to_array(y).size:
        raise ValueError(f"{function} needs two arrays with the same number of elements.")
    return np.column_stack([flat(first), flat(to_reals(y))])


@silently
def cov(x: Any, y: Any = None, weight: Any = 0) -> Any:
    """Return the covariances of the columns, or of two arrays. A weight of 1 divides by N."""
    if y is not None and shape_of(y) == (1, 1) and to_scalar(y, "The weight") in (0, 1):
        y, weight = None, y
    data = _variables("cov", x, y)
    if data.shape == (0, 0):
        return np.float64(np.nan)
    centred = data - data.sum(axis=0) / len(data)
    is_unbiased = to_scalar(weight, "The weight") == 0 and len(data) > 1
    return to_value(centred.T @ centred / (len(data) - is_unbiased))


def _correlations(x: AnyArray, y: AnyArray | None) -> AnyArray:
    def unit_columns(data: AnyArray) -> Any:
        centred = data - data.sum(axis=0) / len(data)
        return centred / np.sqrt((centred**2).sum(axis=0))

    units = unit_columns(x)
    r: AnyArray = np.clip(units.T @ (units if y is None else unit_columns(y)), -1, 1)
    if y is None:
        np.fill_diagonal(r, np.sign(r.diagonal()))
    return r


def _with_p_values(r: AnyArray, samples: int, has_diagonal: bool, nargout: int) -> Any:
    if nargout <= 1:
        return to_value(r)
    from scipy.special import betainc

    p = betainc((samples - 2) / 2, 0.5, 1 - r**2)
    if has_diagonal:
        np.fill_diagonal(p, r.diagonal())
    return results(nargout, r, p)


@silently
def corrcoef(x: Any, y: Any = None, *, nargout: int = 1) -> Any:
    """Return the correlations of the columns, or of two arrays, and their p-values."""
    data = _variables("corrcoef", x, y)
    return _with_p_values(_correlations(data, None), len(data), True, nargout)


@silently
def corr(x: Any, *options: Any, nargout: int = 1) -> Any:
    """Return the correlation of each column of `x` with each of a second matrix, and p-values.

    The option 'Type' is 'Pearson' or, without p-values, 'Spearman'.
    """
    count = int(bool(options) and not isinstance(options[0], str))
    [kind] = named_options("corr", options[count:], Type="pearson").values()
    data = [to_matrix(to_reals(matrix), "corr") for matrix in (x, *options[:count])]
    if len(data[0]) != len(data[-1]):
        raise ValueError("corr needs the same number of rows in both matrices.")
    if choice("corr", kind, "pearson", *(["spearman"] if nargout <= 1 else [])) == "spearman":
        from scipy.stats import rankdata

        data = [rankdata(matrix, axis=0) for matrix in data]
    r = _correlations(data[0], data[1] if count else None)
    return _with_p_values(r, len(data[0]), not count, nargout)


@silently
def _standard_moment(function: str, order: int, x: Any, flag: Any, dim: tuple[Any, ...]) -> Any:
    over = reduction(function, to_floats(x), (*dim, "omitnan"))
    centred, n = over.array - over.mean(over.array), over.length()
    moment = over.mean(centred**order) / over.mean(centred**2) ** (order / 2)
    if is_empty(flag) or to_scalar(flag, "The flag") == 1:
        return to_value(moment)
    if order == 3:
        corrected = moment * np.sqrt(n * (n - 1)) / (n - 2)
    else:
        corrected = ((n + 1) * moment - 3 * (n - 1)) * (n - 1) / ((n - 2) * (n - 3)) + 3
    return to_value(np.where(n >= order, corrected, np.nan))


def skewness(x: Any, flag: Any = 1, *dim: Any) -> Any:
    """Return the skewness, skipping NaN. A flag of 0 corrects its bias."""
    return _standard_moment("skewness", 3, x, flag, dim)


def kurtosis(x: Any, flag: Any = 1, *dim: Any) -> Any:
    """Return the kurtosis, which is 3 for a normal distribution, with the flag of `skewness`."""
    return _standard_moment("kurtosis", 4, x, flag, dim)


@silently
def prctile(x: Any, percentages: Any, *dim: Any) -> Any:
    """Return percentiles, skipping NaN. Of n sorted values, the kth is at 100 (k - 0.5) / n."""
    array, axis, _ = reduction("prctile", to_floats(x), dim)
    shares = to_reals(percentages) / 100
    if not np.all((shares >= 0) & (shares <= 1)):
        raise ValueError("Percentages must be from 0 to 100, and probabilities from 0 to 1.")

    def of_column(column: AnyArray) -> Any:
        known = np.sort(column[~np.isnan(column)])
        places = flat(shares) * len(known) - 0.5
        return np.interp(places, np.arange(len(known)), known) if len(known) else places * np.nan

    result = np.apply_along_axis(of_column, axis, array)
    return to_value(result.reshape(shares.shape) if not dim and is_vector(array) else result)


def quantile(x: Any, probabilities: Any, *dim: Any) -> Any:
    """Return quantiles, as `prctile` does."""
    return prctile(x, 100 * to_reals(probabilities), *dim)


@silently
def iqr(x: Any, *dim: Any) -> Any:
    """Return the distance between the quartiles."""
    return prctile(x, 75, *dim) - prctile(x, 25, *dim)


@silently
def pca(x: Any, *options: Any, nargout: int = 1) -> Any:
    """Return coeff, score, latent, tsquared, explained and mu.

    The options are 'NumComponents' and 'Centered'. Each component's largest weight is positive.
    """
    count, is_centred = named_options("pca", options, NumComponents=None, Centered=True).values()
    data = to_matrix(to_reals(x), "pca")
    if not (data.size and np.isfinite(data).all()):
        raise unsupported("pca of data that is empty or has NaN")
    is_centred = bool(to_scalar(is_centred, "Centered"))
    mu, freedom = data.mean(axis=0) * is_centred, len(data) - is_centred
    _, singular, directions = np.linalg.svd(data - mu, full_matrices=False)
    coeff, singular = directions[:freedom].T, singular[:freedom]
    coeff *= np.sign(np.take_along_axis(coeff, np.abs(coeff).argmax(0, keepdims=True), 0))
    score, latent = (data - mu) @ coeff, singular**2 / freedom
    is_real = singular > max(data.shape) * np.spacing(singular.max(initial=0))
    tsquared = (score[:, is_real] ** 2 / latent[is_real]).sum(axis=1, keepdims=True)
    kept = slice(None if count is None else to_whole(count, "NumComponents", least=1))
    explained = 100 * latent[:, None] / latent.sum()
    return results(
        nargout, coeff[:, kept], score[:, kept], latent[:, None], tsquared, explained, mu
    )


def pdist2(x: Any, y: Any, metric: Any = "euclidean") -> Any:
    """Return the distance from each row of `x` to each row of `y`."""
    from scipy.spatial.distance import cdist

    names = {"squaredeuclidean": "sqeuclidean", "chebychev": "chebyshev"}
    name = choice("pdist2", metric, "euclidean", "cityblock", "cosine", "correlation", *names)
    return to_value(cdist(to_matrix(x, "pdist2"), to_matrix(y, "pdist2"), names.get(name, name)))


@silently
def immse(x: Any, y: Any) -> Any:
    """Return the mean squared difference of two arrays of the same size."""
    if shape_of(x) != shape_of(y):
        raise ValueError("immse needs two arrays of the same size.")
    return mean(np.abs(to_floats(x) - to_floats(y)) ** 2, "all")


def _normal(x: Any, mu: Any, sigma: Any) -> tuple[AnyArray, AnyArray, AnyArray]:
    values, centre, spread = expanded(to_floats(x), to_floats(mu), to_floats(sigma))
    if np.any(spread == 0):
        raise unsupported("A normal distribution with sigma 0")
    return values, centre, np.where(spread > 0, spread, np.nan)


@silently
def normpdf(x: Any, mu: Any = 0, sigma: Any = 1) -> Any:
    """Return the density of a normal distribution."""
    x, mu, sigma = _normal(x, mu, sigma)
    return to_value(np.exp(-0.5 * ((x - mu) / sigma) ** 2) / (np.sqrt(2 * np.pi) * sigma))


@silently
def normcdf(x: Any, mu: Any = 0, sigma: Any = 1) -> Any:
    """Return the probability that a normal number is below `x`."""
    x, mu, sigma = _normal(x, mu, sigma)
    return erfc((mu - x) / sigma / np.sqrt(2)) / 2


@silently
def norminv(p: Any, mu: Any = 0, sigma: Any = 1) -> Any:
    """Return the inverse of `normcdf`."""
    from scipy.special import ndtri

    p, mu, sigma = _normal(p, mu, sigma)
    return to_value(mu + sigma * ndtri(p))
