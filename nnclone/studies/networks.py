"""What the studies need of a network and its parameters beyond their public properties."""

from nnclone.arrays import Array
from nnclone.network.network import Network, record_of, state_of
from nnclone.optimize.trainer import TrainParameters
from nnclone.toolbox.examples import read_examples
from nnclone.toolbox.preparation import make_ready


def is_trained(net: Network) -> bool:
    """Tell whether `net` is the result of `train`."""
    return record_of(net) is not None


def prepared(net: Network, x: Array, t: Array) -> Network:
    """Return `net` with the scaling and the weights from which `train` would start."""
    state = state_of(net).copy()
    make_ready(state, read_examples(state, x, t))
    return Network(state)


def parameter_spelling(name: str) -> str:
    """Return the field of ``trainParam`` that `name` stands for, or `name` if there is none."""
    return TrainParameters.spelling(name)
