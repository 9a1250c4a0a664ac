"""All that a network is, and the few ways in which it changes. `Network` is MATLAB's face on it."""

import copy
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.topology import BIAS, Place, Source, Topology
from nnclone.network.initial import LAYER_INITS, LayerStart
from nnclone.network.parts import LayerTraits, WeightTraits
from nnclone.network.ports import Port, side_by_side, with_shared_feedback
from nnclone.network.settings import Setting
from nnclone.network.weight_starts import WEIGHT_INITS

_BIAS_RANGE = np.ones((1, 2))


class State:
    """A new state has zero weights.

    Attributes
    ----------
    inputs, outputs
        A port for each input, and one for each layer in ``topology.outputs``.
    input, output
        All of those as one port, with their rows one above the other.
    has_sizes
        Every port is configured.
    weights
        The flat vector. It is replaced and not changed, except through an array that a user read.
    has_weights
        The weights were drawn or assigned since the sizes last changed.
    initial_weights
        Those of the last initialisation, for `revert`.
    settings
        The functions 'train', 'perform' and 'divide', with their parameters.
    usual_traits
        How a weight starts and learns, unless `own_traits` lists it. It is never changed.
    flat_targets
        The targets were 1-D, so outputs are too.
    stored
        Properties that change no result, such as ``userdata``, by MATLAB's names.
    """

    def __init__(
        self,
        topology: Topology,
        inputs: Iterable[Port],
        outputs: Iterable[Port],
        layer_traits: Iterable[LayerTraits],
        settings: Iterable[Setting],
        usual_traits: WeightTraits,
        name: str,
    ) -> None:
        self.topology = topology
        self._hold_ports(inputs, outputs)
        self.layer_traits = tuple(layer_traits)
        self.settings = {setting.kind: setting for setting in settings}
        self.usual_traits = usual_traits
        self.own_traits: dict[Place, WeightTraits] = {}
        self.weights = np.zeros(topology.weight_count)
        self.has_weights = False
        self.initial_weights: Array | None = None
        self.init_function = "initlay"
        self.divide_mode = "sample"
        self.flat_targets = False
        self.name = name
        self.stored: dict[str, Any] = {}

    def _hold_ports(self, inputs: Iterable[Port], outputs: Iterable[Port]) -> None:
        self.inputs, self.outputs = tuple(inputs), tuple(outputs)
        self.input, self.output = side_by_side(self.inputs), side_by_side(self.outputs)
        self.has_sizes = all(port.size for port in self.inputs + self.outputs)

    def copy(self) -> "State":
        """Return an independent state. Topologies and ports never change, so they are shared."""
        twin = object.__new__(State)
        vars(twin).update(vars(self))
        twin.weights = self.weights.copy()
        twin.settings = {kind: setting.copy() for kind, setting in self.settings.items()}
        twin.own_traits = {place: traits.copy() for place, traits in self.own_traits.items()}
        twin.stored = copy.deepcopy(self.stored) if self.stored else {}
        return twin

    def traits(self, layer: int, source: Source) -> WeightTraits:
        """Return a weight's traits, to be read only."""
        return self.own_traits.get((layer, source), self.usual_traits)

    def editable_traits(self, layer: int, source: Source) -> WeightTraits:
        if (layer, source) not in self.own_traits:
            self.own_traits[layer, source] = self.usual_traits.copy()
        return self.own_traits[layer, source]

    def set_layer_traits(self, layer: int, **changes: Any) -> None:
        traits = list(self.layer_traits)
        traits[layer - 1] = traits[layer - 1]._replace(**changes)
        self.layer_traits = tuple(traits)

    def check_ready(self) -> None:
        """Raise, with the remedy, unless the network can be simulated."""
        if self.has_weights and self.input.ready and self.output.ready:
            return
        if not self.outputs:
            raise ValueError("The network has no output. Choose its layer in net.outputConnect.")
        if not self.has_sizes:
            cause = "is not configured, so it has no sizes yet"
        elif not (self.input.ready and self.output.ready):
            cause = "has processing that is not yet fitted to data"
        else:
            raise ValueError(
                "The network's sizes changed: call net = init(net) or net = train(net, x, t)."
            )
        raise ValueError(
            f"The network {cause}. Call net = train(net, x, t) or net = configure(net, x, t), "
            "and keep the result: both return a new network."
        )

    def configure(self, inputs: Sequence[Array | None], targets: Sequence[Array | None]) -> None:
        """Fit each port, and so the sizes, to its (rows, samples) data. None leaves a port."""
        inputs, targets = with_shared_feedback(self.outputs, inputs, targets)
        self.set_ports(map(_fitted, self.inputs, inputs), map(_fitted, self.outputs, targets))
        for (_, source), traits in self.own_traits.items():
            data = inputs[source.number - 1] if source.is_input else None
            if data is not None and traits.init_function in WEIGHT_INITS:
                fit, port = WEIGHT_INITS[traits.init_function].fit, self.inputs[source.number - 1]
                traits.init_settings = fit and fit(port.apply(data))

    def set_ports(
        self, inputs: Iterable[Port], outputs: Iterable[Port], topology: Topology | None = None
    ) -> None:
        """Take other ports, and the sizes that follow. `topology` must have as many of each."""
        earlier = self.inputs
        self._hold_ports(inputs, outputs)
        for (_, source), traits in self.own_traits.items():
            if source.is_input and source.number <= len(self.inputs):
                old, new = earlier[source.number - 1], self.inputs[source.number - 1]
                if new.processed_ranges is not old.processed_ranges:
                    traits.init_settings = None  # they describe other data, or other units
        topology = topology or self.topology
        input_sizes = tuple(len(port.processed_ranges) for port in self.inputs)
        layers = list(topology.layers)
        for number, port in zip(topology.outputs, self.outputs, strict=True):
            if port.size and layers[number - 1].size != len(port.processed_ranges):
                layers[number - 1] = layers[number - 1]._replace(size=len(port.processed_ranges))
        if input_sizes != topology.input_sizes or tuple(layers) != topology.layers:
            topology = Topology(input_sizes, layers, topology.outputs)
        if topology is not self.topology:
            self.rewire(topology)

    def rewire(self, topology: Topology) -> None:
        """Take another topology. Weights that keep their shape keep their values; others are 0."""
        old, self.topology = self.topology, topology
        if topology.rows == old.rows and topology.shapes == old.shapes:
            return
        weights, old_places = np.zeros(topology.weight_count), old.places()
        if self.has_weights or np.count_nonzero(self.weights):
            for place in set(topology.places()).intersection(old_places):
                new_part, old_part = topology.part(weights, *place), old.part(self.weights, *place)
                if new_part.shape == old_part.shape:
                    new_part[...] = old_part
                elif self.has_weights and self.is_drawn(*place):
                    self.has_weights = False
        self.weights, self.initial_weights = weights, None
        for place in self.own_traits.keys() - topology.places():
            del self.own_traits[place]

    def is_drawn(self, layer: int, source: Source) -> bool:
        """Say whether `initialise` gives this weight a value."""
        name = self.layer_traits[layer - 1].init_function
        if name in LAYER_INITS and LAYER_INITS[name].asks_the_weights:
            name = self.traits(layer, source).init_function
        return bool(self.init_function and name)

    def replace_weights(self, weights: Array) -> None:
        """Take a flat vector, which nobody else may hold."""
        self.weights, self.has_weights = weights, True

    def initialise(self) -> None:
        """Draw the weights by each layer's function, first layer first."""
        if self.init_function not in ("initlay", ""):
            raise ValueError(
                f"The network's initFcn is {self.init_function!r}, which nnclone lacks. "
                "Use revert(net), or set net.initFcn = 'initlay'."
            )
        topology, weights = self.topology, self.weights.copy()
        outputs = dict(zip(topology.outputs, self.outputs, strict=True))
        for index, matrix in enumerate(topology.matrices(weights)):
            layer, traits = topology.layers[index], self.layer_traits[index]
            if self.init_function and traits.init_function and matrix.size:
                function = LAYER_INITS[traits.init_function]
                if len(matrix) == layer.has_bias and not function.asks_the_weights:
                    continue  # its sources have no sizes yet
                ranges, own = self._fan_in_ranges(index), partial(self.traits, index + 1)
                rows, output = topology.rows[index], outputs.get(index + 1)
                start = LayerStart(layer, traits, rows, ranges, own, output)
                function.fill(matrix, start)
        self.initial_weights = weights.copy()
        self.replace_weights(weights)

    def _fan_in_ranges(self, index: int) -> Array:
        """Return the range of the value that each row of a layer's matrix multiplies."""
        layer = self.topology.layers[index]
        ranges = [self.range_of(BIAS)] if layer.has_bias else []
        for link in layer.links:
            ranges += [self.range_of(link.source)] * len(link.delays)
        return np.concatenate(ranges)

    def range_of(self, source: Source) -> Array:
        """Return the lowest and highest value of each of a source's rows, as (rows, 2)."""
        if source == BIAS:
            return _BIAS_RANGE
        if source.is_input:
            return self.inputs[source.number - 1].processed_ranges
        layer = self.topology.layers[source.number - 1]
        return np.array([layer.transfer.output_range], float).repeat(layer.size, axis=0)


def _fitted(port: Port, data: Array | None) -> Port:
    return port if data is None else port.fitted(data)
