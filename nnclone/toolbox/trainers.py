"""The trainers as functions, so that ``trainlm`` works wherever ``'trainlm'`` does."""

from collections.abc import Callable
from typing import Any

from nnclone.arrays import Data
from nnclone.network.network import Network, check_network
from nnclone.optimize.trainers import TRAINERS
from nnclone.toolbox.training import train


def _public(name: str) -> Callable[..., Network]:
    """Make the public function that stands for a trainer."""

    def function(net: Network, x: Data, t: Data, *more: Any, **options: Any) -> Any:
        net = check_network(net).copy()
        if net.trainFcn != name:
            net.trainFcn = name
        return train(net, x, t, *more, **options)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"""{TRAINERS[name].__doc__}

    Use it, or its name, as ``net.trainFcn``. Called like `train`, it trains with this trainer.

    Examples
    --------
    >>> feedforwardnet(5, {name}).trainFcn
    '{name}'
    """
    return function


trainlm = _public("trainlm")
trainbr = _public("trainbr")
trainrp = _public("trainrp")
trainscg = _public("trainscg")
traingd = _public("traingd")
traingdm = _public("traingdm")
traingda = _public("traingda")
traingdx = _public("traingdx")
