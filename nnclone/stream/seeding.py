"""Seeding the stream, saving it and restoring it, in today's form and in the legacy ones."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nnclone.arrays import Data, as_array
from nnclone.stream.generators import (
    GENERATORS,
    Congruential,
    Generator,
    SubtractWithBorrow,
    Twister,
)
from nnclone.stream.ownership import Stream, as_seed, current, fresh_seed
from nnclone.structs import Struct

_LEGACY = "Legacy"  # MATLAB's Type while rand and randn have a generator each
_LEGACY_FORMS: dict[str, dict[str, Callable[[int], Generator]]] = {
    "rand": {"seed": Congruential, "state": SubtractWithBorrow, "twister": Twister},
    # MATLAB's generator for randn('state', s) is not known. A seed in a list starts the twister
    # elsewhere than rand('twister', s) does, so that the two functions stay independent.
    "randn": {"seed": Congruential, "state": lambda seed: Twister([seed, 1])},
}


class EarlierSettings(Struct):
    """What ``rng(seed)`` returns. A prompt or a notebook shows nothing for it; `print` does."""

    def __repr__(self) -> str:
        return ""

    def __str__(self) -> str:
        return repr(Struct(vars(self)))


def _describe(generator: Generator) -> Struct:
    return Struct(Type=generator.name, State=generator.state().reshape(-1, 1))


def _rebuild(saved: Struct | Mapping[str, Any]) -> Generator:
    generator = GENERATORS[saved["Type"]](0)
    generator.restore([int(number) for number in np.ravel(saved["State"])])
    return generator


def _settings(stream: Stream) -> dict[str, Any]:
    if stream.for_rand is stream.for_randn:
        saved = _describe(stream.for_rand)
    else:
        both = Struct(rand=_describe(stream.for_rand), randn=_describe(stream.for_randn))
        saved = Struct(Type=_LEGACY, State=both)
    return {"Type": saved.Type, "Seed": stream.seed, "State": saved.State}


def _restore(stream: Stream, saved: Struct | Mapping[str, Any]) -> None:
    try:
        seed = as_seed(saved["Seed"])
        if saved["Type"] == _LEGACY:
            for_rand, for_randn = (_rebuild(saved["State"][name]) for name in ("rand", "randn"))
        else:
            for_rand = for_randn = _rebuild(saved)
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            "rng cannot restore these settings. Give it the Type, Seed and State that rng returned."
        ) from error
    stream.seed, stream.for_rand, stream.for_randn = seed, for_rand, for_randn


def rng(seed: Any = None, generator: str = "twister") -> Struct:
    """Seed the random stream as MATLAB does, or save and restore its state.

    A program starts as if after ``rng(0)``. A worker process starts as if after
    ``rng('shuffle')``, so call `rng` in each job to make parallel runs repeatable.

    Parameters
    ----------
    seed : int, 'default', 'shuffle' or saved settings
        Without it, nothing changes.
    generator : 'twister'

    Returns
    -------
    Struct
        The settings from before the call: `Type`, `Seed` and `State`.

    Examples
    --------
    >>> rng(0)
    >>> earlier = rng(5)
    >>> round(rand(), 4)
    0.222
    >>> rng(earlier)
    >>> round(rand(), 4)
    0.8147
    """
    if generator != "twister":
        raise ValueError(f"rng has only the generator 'twister', got {generator!r}.")
    stream = current()
    earlier = _settings(stream)
    if seed is None:
        return Struct(earlier)
    if isinstance(seed, Struct | Mapping):
        _restore(stream, seed)
    elif not isinstance(seed, str):
        stream.restart(as_seed(seed))
    elif seed in ("default", "shuffle"):
        stream.restart(0 if seed == "default" else fresh_seed())
    else:
        raise ValueError(f"rng takes a whole number, 'default' or 'shuffle', got {seed!r}.")
    return EarlierSettings(earlier)


def _as_legacy_seed(seed: Data) -> int:
    """Accept any one number, as old scripts seed with ``sum(100 * clock)``."""
    values = as_array(seed, "The seed")
    if values.size != 1 or not math.isfinite(values.item()):
        raise ValueError(
            f"The seed must be one finite number, got {seed!r}. "
            "To save and restore the stream, use s = rng() and rng(s)."
        )
    return int(values.item()) % 2**32


def legacy_generator(function: str, arguments: tuple[Any, ...]) -> Generator:
    """Return the generator that a call such as ``rand('state', 0)`` selects."""
    forms = _LEGACY_FORMS[function]
    if len(arguments) != 2 or arguments[0].lower() not in forms:
        known = ", ".join(f"{function}({form!r}, s)" for form in forms)
        raise ValueError(
            f"The legacy forms are {known}, but the arguments were {arguments!r}. "
            "To save and restore the stream, use s = rng() and rng(s)."
        )
    return forms[arguments[0].lower()](_as_legacy_seed(arguments[1]))


def setdemorandstream(seed: int = 0) -> None:
    """Select the generator of ``rand('seed', seed)``, for both `rand` and `randn`.

    Examples
    --------
    >>> setdemorandstream(0)
    >>> round(rand(), 4)
    0.219
    """
    stream = current()
    stream.seed = _as_legacy_seed(seed)
    stream.for_rand = stream.for_randn = Congruential(stream.seed)
