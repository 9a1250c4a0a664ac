"""What all views share: MATLAB's numbers, which count from 1."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import index as as_index
from typing import Any, NoReturn

from nnclone.arrays import is_empty
from nnclone.errors import counted
from nnclone.network.views.live import LiveList
from nnclone.parameters import Registry
from nnclone.structs import Caseless


def check_number(number: Any, count: int, name: str) -> int:
    """Return an index that counts from 1 to `count`, as in MATLAB."""
    try:
        whole = as_index(number)
    except TypeError:
        raise TypeError(f"net.{name} takes whole numbers from 1, got {number!r}.") from None
    if not 1 <= whole <= count:
        why = "keeps MATLAB's numbers, which start at 1" if whole < 1 else f"ends at {count}"
        raise IndexError(f"net.{name} {why}, got index {whole}.")
    return whole


def name_or_none(registry: Registry[Any], function: Any) -> str:
    """Return the name of a known function, or '' for none."""
    return "" if is_empty(function) else str(registry[function].name)


class View(Caseless):
    def __repr__(self) -> str:
        return "\n".join(f"{name}: {getattr(self, name)!r}" for name in self._properties.values())


class Several:
    """``net.layers[:]``: an assignment goes to each one, and a read gives a list."""

    def __init__(self, views: list[Any]) -> None:
        vars(self)["_views"] = views

    def __getattr__(self, name: str) -> list[Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return LiveList((getattr(view, name) for view in self._views), partial(self._set, name))

    def _set(self, name: str, values: list[Any]) -> None:
        if len(values) != len(self._views):
            raise ValueError(
                f"{name} needs {counted(len(self._views), 'value')}, but got {len(values)}."
            )
        for view, value in zip(self._views, values, strict=True):
            setattr(view, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        for view in self._views:
            setattr(view, name, value)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._views)


class Numbered:
    """The views that have these `numbers`, out of `count`. An output has its layer's number."""

    def __init__(
        self, name: str, numbers: Sequence[int], count: int, view: Callable[[int], Any]
    ) -> None:
        self._name, self._numbers, self._count, self._view = name, numbers, count, view

    def __getitem__(self, key: Any) -> Any:
        if key == slice(None):
            return Several(list(self))
        if type(key) is tuple and len(key) == 2 and 1 in key:  # MATLAB's {i,1} or {1,i}
            key = key[0] * key[1]
        number = check_number(key, self._count, self._name)
        if number not in self._numbers:
            others = " or ".join(f"net.{self._name}[{other}]" for other in self._numbers)
            raise IndexError(f"Layer {number} has no output. Use {others or 'net.outputConnect'}.")
        return self._view(number)

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise TypeError(f"net.{self._name}[{key}] cannot be replaced. Set its properties instead.")

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[Any]:
        return map(self._view, self._numbers)

    def __repr__(self) -> str:
        return "\n\n".join(f"{self._name}[{i}]\n{self._view(i)}" for i in self._numbers)
