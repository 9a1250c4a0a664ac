"""A network's properties, read and written with MATLAB's values.

A path lists what follows the network: a name for each dot, and a list for each pair of braces.
So ``net.layers{1}.size`` has the path ``'layers', [1], 'size'``.
"""

from collections.abc import Sequence
from typing import Any

from nnclone.arrays import as_count
from nnclone.cell import Cell
from nnclone.errors import notice, suggestion
from nnclone.matlab.toolbox.conventions import (
    for_script,
    for_toolbox,
    from_one,
    from_zero,
    is_index_list,
)
from nnclone.network.network import Network
from nnclone.network.settings import REGISTRIES
from nnclone.parameters import Parameters, UnknownFieldError
from nnclone.structs import Caseless, Struct

Step = str | list[Any]
_BRACES = "{}"
_WEIGHTS = {("iw", _BRACES), ("lw", _BRACES), ("b", _BRACES)}
# Properties that hold one text or one number, besides those that name a function.
_SIMPLE = {"name", "size", "dividemode", "numlayers", "numinputs", "numoutputs"}
_NUMBERED = {"layers", "inputs", "outputs", "inputweights", "layerweights", "biases"}


def is_property(name: str) -> bool:
    """Tell whether networks have this property, in any letter case."""
    return any(name.lower() == known.lower() for known in _property_names(Network))


def _property_names(kind: type) -> list[str]:
    return [name for name in dir(kind) if name[0] != "_" and not callable(getattr(kind, name))]


def is_plain(path: Sequence[Step], *, writing: bool) -> bool:
    """Tell whether Python's own dots and brackets do what MATLAB does on this path.

    Examples
    --------
    >>> is_plain(['trainParam', 'epochs'], writing=True)
    True
    >>> is_plain(['divideParam', 'testInd'], writing=True)
    False
    """
    steps = tuple(step.lower() if isinstance(step, str) else _BRACES for step in path)
    if steps in _WEIGHTS:
        return True
    if len(steps) > 2 and steps[0] in _NUMBERED and steps[1] == _BRACES:
        steps = steps[2:]
    elif len(steps) > 1 and steps[0] in ("input", "output"):
        steps = steps[1:]
    match steps:
        case (name,):
            is_list = name.endswith(("fcns", "connect", "delays"))
            return name in _SIMPLE or name.endswith("fcn") or (writing and is_list)
        case (group, name) if group.endswith("param"):
            return not is_index_list(name) and name in _parameter_names(group.removesuffix("param"))
    return False


def _parameter_names(kind: str) -> set[str]:
    """Return, in lower case, the fields that any function of a kind, such as 'train', has."""
    if (registry := REGISTRIES.get(kind)) is None:
        return set()
    classes = map(registry.parameters_of, registry.entries.values())
    return {name.lower() for parameters in classes for name in parameters.fields()}


def get_property(net: Any, *path: Step) -> Any:
    """Return a copy of a network's property, as MATLAB has it.

    Parameters
    ----------
    net : Network
    *path : str, or list of int
        A name for each dot, and a list of MATLAB's subscripts for each pair of braces.

    Examples
    --------
    >>> get_property(newff([[0, 1]], [3, 1], ['tansig', 'purelin']), 'LW').shape
    (2, 2)
    """
    owner, last = _follow(net, path[:-1]), path[-1]
    value = _follow(owner, [last])
    if isinstance(owner, Parameters) and is_index_list(last):
        return for_script(from_one(value))
    if owner is net and str(last).lower() == "outputs":  # MATLAB has an entry for each layer
        layers = enumerate(net.outputConnect.ravel(), start=1)
        return Cell(_snapshot(value[i] if is_output else None, []) for i, is_output in layers)
    return _snapshot(value, last)


def set_property(net: Any, *path: Step, to: Any) -> Any:
    """Give a network's property MATLAB's value, in place, and return the network.

    Parameters
    ----------
    net : Network
    *path : str, or list of int
        As in `get_property`.
    to : any value
        Lists of samples count from 1.

    Examples
    --------
    >>> net = feedforwardnet(3)
    >>> net.divideFcn = 'divideind'
    >>> set_property(net, 'divideParam', 'testInd', to=[1, 2]).divideParam.testInd
    array([0, 1])
    """
    owner, last = _follow(net, path[:-1]), path[-1]
    value = for_toolbox(to)
    if not isinstance(last, str):
        owner[_key(owner, last)] = value
        return net
    is_samples = isinstance(owner, Parameters) and is_index_list(last)
    if is_samples or (last.lower() == "divideparam" and isinstance(value, Struct)):
        value = from_zero(value)
    try:
        setattr(owner, last, value)
    except UnknownFieldError:
        hint = suggestion(last, owner) if isinstance(owner, Struct) else ""
        notice(f"{last} is not a known parameter, so it has no effect, as in MATLAB. {hint}")
    return net


def _follow(value: Any, path: Sequence[Step]) -> Any:
    for step in path:
        value = getattr(value, step) if isinstance(step, str) else value[_key(value, step)]
    return value


def _key(cells: Any, subscripts: list[Any]) -> Any:
    """Return the Python index for MATLAB's subscripts. The network's own cells count from 1."""
    numbers = [s if isinstance(s, slice) else as_count(s, "An index", least=1) for s in subscripts]
    if isinstance(cells, list):
        numbers = [n if isinstance(n, slice) else n - 1 for n in numbers]
        if not isinstance(cells, Cell) and len(numbers) == 2 and numbers[0] == 0:
            del numbers[0]  # a list is a cell with one row
    return numbers[0] if len(numbers) == 1 else tuple(numbers)


def _snapshot(value: Any, name: Step) -> Any:
    """Return a part of a network as a value: its views become structs and cells."""
    if isinstance(value, Caseless) and not isinstance(value, Network):
        names = _property_names(type(value))
        return Struct({field: _snapshot(getattr(value, field), field) for field in names})
    if isinstance(name, str) and name.lower() in _NUMBERED:
        entries = [_snapshot(entry, []) for entry in value]
        return Cell(entries, getattr(value, "shape", (len(entries), 1)))
    if isinstance(name, str) and name.lower() == "processparams":
        return Cell(_snapshot(entry, []) for entry in value)
    if not isinstance(value, Struct) and hasattr(value, "items"):
        return for_script(Struct(dict(value.items())))
    return for_script(value)
