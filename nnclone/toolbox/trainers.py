"""The trainers as functions, so that ``trainlm`` works wherever ``'trainlm'`` does."""

from collections.abc import Callable
from typing import Any, NoReturn

from nnclone.arrays import Data
from nnclone.network.network import Network, check_network
from nnclone.optimize.trainers import TRAINERS
from nnclone.toolbox.training import train


def _describe_parameters(name: str) -> str:
    """Return the docstring's entries for the fields of a trainer's ``trainParam``."""
    lines = []
    for field, (default, rule, meaning) in TRAINERS[name].Parameters.fields().items():
        shown = f"{default:g}" if isinstance(default, float) else repr(default)
        lines.append(f"{field} : default {shown}")
        lines.append(f"    {meaning[0].upper()}{meaning[1:]}. It must be {rule.legal}.")
    return "\n    ".join(lines)


def _public(name: str) -> Callable[..., Network]:
    """Make the public function that stands for a trainer."""

    def function(net: Network, x: Data, t: Data = None, *more: Any, **options: Any) -> Any:
        net = check_network(net).copy()
        if net.trainFcn != name:
            net.trainFcn = name
        return train(net, x, t, *more, **options)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"""{TRAINERS[name].__doc__}

    Use it, or its name, as ``net.trainFcn``. Called like `train`, it trains with this trainer.
    The parameters below are the fields of ``net.trainParam``.

    Other Parameters
    ----------------
    {_describe_parameters(name)}

    Examples
    --------
    >>> feedforwardnet(5, {name}).trainFcn
    '{name}'
    """
    return function


def _search(name: str, summary: str) -> Callable[..., NoReturn]:
    """Make the public function that stands for a line search."""

    def function(*arguments: Any) -> NoReturn:
        raise TypeError(f"Only trainers call {name}. Write net.trainParam.searchFcn = {name}.")

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"""{summary}

    Use it, or its name, as ``net.trainParam.searchFcn``.

    Examples
    --------
    >>> net = feedforwardnet(5, 'traincgp')
    >>> net.trainParam.searchFcn = {name}
    >>> net.trainParam.searchFcn
    '{name}'
    """
    return function


srchbac = _search("srchbac", "The backtracking line search of Dennis and Schnabel.")
srchcha = _search("srchcha", "The line search of Charalambous, by cubic interpolation.")

trainlm = _public("trainlm")
trainbr = _public("trainbr")
trainrp = _public("trainrp")
trainscg = _public("trainscg")
trainbfg = _public("trainbfg")
traincgb = _public("traincgb")
traincgf = _public("traincgf")
traincgp = _public("traincgp")
trainoss = _public("trainoss")
traingd = _public("traingd")
traingdm = _public("traingdm")
traingda = _public("traingda")
traingdx = _public("traingdx")
trainb = _public("trainb")
trainc = _public("trainc")
trainr = _public("trainr")
trains = _public("trains")
trainbu = _public("trainbu")
trainru = _public("trainru")
