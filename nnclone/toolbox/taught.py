"""What the constructors of networks that learn by rules share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nnclone.arrays import Data
from nnclone.engine.topology import Layer, Place, Topology
from nnclone.network.network import Network
from nnclone.network.parts import LayerTraits, WeightTraits
from nnclone.network.ports import Port
from nnclone.network.settings import Setting
from nnclone.network.state import State
from nnclone.sequences import as_series
from nnclone.toolbox.configuration import configure


def learning(start: str, rule: Any, **parameters: Any) -> WeightTraits:
    """Return the traits of a weight with this ``initFcn`` and this ``learnFcn``."""
    setting = Setting.default("learn", rule)
    return WeightTraits(setting.with_parameters(parameters) if parameters else setting, start)


def taught_network(
    name: str,
    layers: Sequence[tuple[Layer, LayerTraits]],
    weights: Mapping[Place, WeightTraits],
    trainer: str,
    plots: Sequence[str],
    performance: str = "mse",
    output: Port | None = None,
) -> State:
    """Return a network with one input of no size yet, no scaling and no division.

    By default, its output has the size and the range of the last layer.
    """
    last = layers[-1][0]
    state = State(
        Topology([0], [layer for layer, _ in layers]),
        [Port()],
        [output or Port((), np.full((last.size, 2), last.transfer.output_range, float))],
        [traits._replace(init_function="initwb") for _, traits in layers],
        map(Setting.default, ("train", "perform", "divide"), (trainer, performance, "")),
        learning("", ""),
        name,
    )
    state.own_traits.update(weights)
    state.stored["plotFcns"] = list(plots)
    return state


def configured(state: State, P: Data, T: Data = None) -> Network:
    """Return the network of a legacy constructor, whose P may be samples or their ranges."""
    state.name = "Custom Neural Network"
    return configure(Network(state), as_series(P, "P").matrix(), T)
