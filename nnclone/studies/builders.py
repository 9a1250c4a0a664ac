"""The builders that `compare` knows by name: the kinds of network that theses compare."""

from collections.abc import Callable
from typing import Any

from nnclone.arrays import Array, as_count, row_ranges
from nnclone.network.network import Network, state_of
from nnclone.parameters import Registry
from nnclone.toolbox.building import port_with
from nnclone.toolbox.constructors import newff
from nnclone.toolbox.radial import newgrnn, newpnn, newrb
from nnclone.toolbox.rescaling import (
    differ_in_size,
    needs_normalised_errors,
    scaled_port,
    with_full_scaling,
)

Builder = Callable[..., Network]


def backpropagation(
    x: Array,
    t: Array,
    hidden: Any = 10,
    transfer: Any = (),
    trainer: str = "trainlm",
    rescale: bool = False,
) -> Network:
    net = newff(x, t, hidden, transfer, trainer)
    if rescale:
        net = with_full_scaling(net, x, t)
        if needs_normalised_errors(net):
            net.performParam.normalization = "standard"
    return net


def _scaled(design: Builder, x: Array, t: Array, **arguments: Any) -> Network:
    """Design on inputs from -1 to 1. On raw ones, the widest row would decide every distance."""
    port = port_with("mapminmax", "input").fitted(x)
    state = state_of(design(port.apply(x), t, **arguments))
    state.set_ports([port], state.outputs)
    return Network(state)


def _radial_basis(
    x: Array, t: Array, hidden: Any = 10, spread: float = 1.0, rescale: bool = False
) -> Network:
    neurons = as_count(hidden, "An RBF network has one hidden layer, so each of hidden", least=1)
    if not (rescale and differ_in_size(row_ranges(t))):
        return _scaled(newrb, x, t, spread=spread, MN=neurons)
    port = scaled_port(t)  # or the widest target would choose all centres
    state = state_of(_scaled(newrb, x, port.apply(t), spread=spread, MN=neurons))
    state.set_ports(state.inputs, [port])
    return Network(state)


def _generalised_regression(x: Array, t: Array, spread: float = 1.0) -> Network:
    return _scaled(newgrnn, x, t, spread=spread)


def _probabilistic(x: Array, t: Array, spread: float = 0.1) -> Network:
    if len(t) == 1:
        raise ValueError("A PNN needs classes as targets. For regression, use 'GRNN'.")
    return _scaled(newpnn, x, t, spread=spread)


RESCALING = (backpropagation, _radial_basis)  # those that take `rescale`
BUILDERS = Registry[Builder]("kind of network")
BUILDERS.add("bp", backpropagation)
BUILDERS.add("rbf", _radial_basis)
BUILDERS.add("grnn", _generalised_regression)
BUILDERS.add("pnn", _probabilistic)
