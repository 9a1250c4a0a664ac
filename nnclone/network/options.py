"""MATLAB's name-value pairs at the end of `train` and `sim`."""

from collections.abc import Sequence
from typing import Any

from nnclone.arrays import is_empty
from nnclone.errors import notice, suggestion

_HARDWARE = ("useParallel", "useGPU", "showResources", "reduction")


def named_options(
    function: str, pairs: Sequence[Any], known: Sequence[str] = (), **keywords: Any
) -> dict[str, Any]:
    """Return the `known` options by their own spelling. Hardware options only get a notice."""
    while len(pairs) and is_empty(pairs[0]):  # the delay states, which our networks lack
        pairs = pairs[1:]
    if len(pairs) % 2 or not all(isinstance(name, str) for name in pairs[::2]):
        raise TypeError(
            f"{function} takes options as name-value pairs, such as 'useGPU', 'no'. "
            "Delay states must be empty: nnclone has no networks with delays."
        )
    spellings = {name.lower(): name for name in (*known, *_HARDWARE)}
    options = {}
    for name, value in [*zip(pairs[::2], pairs[1::2], strict=True), *keywords.items()]:
        if name.lower() not in spellings:
            hint = suggestion(name, spellings.values())
            raise TypeError(f"{function} has no option {name!r}. {hint}")
        if spellings[name.lower()] in _HARDWARE:
            notice(f"{name!r} changes nothing: nnclone runs on the processor's own cores.")
        else:
            options[spellings[name.lower()]] = value
    return options
