"""What the studies need of a network and its parameters beyond their public properties."""

from nnclone.arrays import Array
from nnclone.network.network import Network, record_of, state_of
from nnclone.optimize.record import TrainingRecord
from nnclone.toolbox.examples import read_examples
from nnclone.toolbox.preparation import make_ready


def is_trained(net: Network) -> bool:
    """Tell whether `net` is the result of `train`."""
    return record_of(net) is not None


def has_given_weights(net: Network) -> bool:
    """Tell whether the builder computed the weights, as `newrb` does, and did not draw them."""
    state = state_of(net)
    return state.has_weights and state.initial_weights is None


def is_designed(net: Network) -> bool:
    """Tell whether `net` is finished as it is, because it has its weights and no trainer."""
    return not net.trainFcn and has_given_weights(net)


def with_record(net: Network, record: TrainingRecord) -> Network:
    """Return `net` as one that unpacks into ``[net, tr]``."""
    return Network(state_of(net).copy(), record)


def prepared(net: Network, x: Array, t: Array) -> Network:
    """Return `net` with the scaling and the weights from which `train` would start."""
    state = state_of(net).copy()
    make_ready(state, read_examples(state, x, t))
    return Network(state)
