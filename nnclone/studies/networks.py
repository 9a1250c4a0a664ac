"""What the studies need of a network and its parameters beyond their public properties."""

from nnclone.arrays import Array
from nnclone.network.network import Network
from nnclone.optimize.trainer import TrainParameters
from nnclone.toolbox.problem import make_ready


def is_trained(net: Network) -> bool:
    """Tell whether `net` is the result of `train`."""
    return net._record is not None


def prepared(net: Network, x: Array, t: Array) -> Network:
    """Return `net` with the scaling and the weights from which `train` would start."""
    net = net.copy()
    make_ready(net, x, t, flat_targets=False)
    return net


def parameter_spelling(name: str) -> str:
    """Return the field of ``trainParam`` that `name` stands for, or `name` if there is none."""
    return TrainParameters()._spelling(name)
