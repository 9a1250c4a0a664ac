"""The network as a value."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_matrix
from nnclone.engine.simulation import simulate
from nnclone.engine.topology import BIAS, INPUT, Topology
from nnclone.network.cells import WeightCells
from nnclone.network.initial import initial_weights
from nnclone.network.options import named_options
from nnclone.network.ports import Port
from nnclone.network.settings import Setting, setting_properties
from nnclone.network.summary import describe
from nnclone.network.views import LayerView, LearningCells, Numbered, PortView, connections
from nnclone.optimize.record import TrainingRecord
from nnclone.parameters import as_list, choice, name_of
from nnclone.structs import Caseless, Struct

_DIVIDE_MODES = choice("sample", "sampletime", "time", "value", "all", "none")


def _weight_property(name: str, first_source: int) -> Any:
    return property(
        lambda net: WeightCells(net, name, first_source),
        lambda net, cells: WeightCells(net, name, first_source).assign_all(cells),
    )


class Network(Caseless):
    """A feed-forward network, as `newff`, `feedforwardnet` and `load` give it.

    Property names are MATLAB's, ignore letter case and count from 1. ``net(x)`` is `sim`.

    Attributes
    ----------
    IW, LW, b
        ``net.IW[1,1]`` is (neurons, inputs), ``net.LW[2,1]`` (neurons of 2, neurons of 1) and
        ``net.b[1]`` (neurons, 1).
    layers
        Each has `size`, `transferFcn` and `name`.
    inputs, input, outputs, output
        Each has `processFcns`, `processParams`, `processSettings`, `size` and `range`.
    trainFcn, trainParam, performFcn, performParam, divideFcn, divideParam, divideMode
    inputWeights, layerWeights, biases
        Each has `learnFcn` and `learnParam`, for `adapt`.
    name, userdata, plotFcns
        Stored for you; they change no result.
    numInputs, numLayers, numOutputs, numWeightElements
    biasConnect, inputConnect, layerConnect, outputConnect
        Read only.

    Examples
    --------
    >>> net = newff([[0, 1], [0, 1]], [3, 1], ['tansig', 'purelin'])
    >>> best = net.copy()
    >>> net.b[2] = 5
    >>> net.IW[1,1].shape, net([0.5, 0.5]).shape
    ((3, 2), (1,))
    """

    _label = "A network"
    name: str = ""
    userdata: Any = None
    trainFcn, trainParam = setting_properties("train")
    performFcn, performParam = setting_properties("perform")
    divideFcn, divideParam = setting_properties("divide")
    IW, LW, b = (
        _weight_property("IW", INPUT),
        _weight_property("LW", 1),
        _weight_property("b", BIAS),
    )

    def __init__(
        self, topology: Topology, ports: tuple[Port, Port], settings: list[Setting], name: str
    ) -> None:
        """Make a network with zero weights. `settings` has one of each kind."""
        hidden = len(topology.layers) - 1
        hidden_names = [f"Hidden {i}" for i in range(1, hidden + 1)] if hidden != 1 else ["Hidden"]
        by_kind = {setting.kind: setting for setting in settings}
        self._topology = topology
        self._input, self._output = ports
        # Replaced, never changed in place, except through an array that the user has read.
        self._weights = np.zeros(topology.weight_count)
        self._initial_weights: Array | None = None  # for `revert`
        self._has_weights = False  # drawn or assigned since the sizes last changed
        # By (layer, source); None holds the rule for all that are not listed.
        self._learning: dict[Any, dict[str, Setting]] = {None: {"learn": by_kind.pop("learn")}}
        self._settings = by_kind
        self._layer_names = (*hidden_names, "Output")
        self._flat_targets = False
        self._divide_mode = "sample"
        self._plot_functions = ["plotperform", "plottrainstate", "plotregression"]
        self._record: TrainingRecord | None = None
        self.name, self.userdata = name, Struct()

    def __call__(self, x: Data, *options: Any) -> Array:
        self._check_ready()
        if options:
            named_options("sim", options)
        array, rows = as_array(x, "x"), self._input.size
        y = simulate(
            self._topology,
            self._weights,
            as_matrix(array, "x", rows),
            self._input.apply,
            self._output.reverse,
        )
        is_flat_sample = array.ndim == 0 or (array.ndim == 1 and rows > 1)
        return y.ravel() if is_flat_sample or (self._flat_targets and len(y) == 1) else y

    def _check_ready(self) -> None:
        if not (self._has_weights and self._input.ready and self._output.ready):
            raise ValueError(self._why_not_ready())

    def _why_not_ready(self) -> str:
        if not (self._input.size and self._output.size):
            cause = "is not configured, so it has no sizes yet"
        elif not (self._input.ready and self._output.ready):
            cause = "has processing that is not yet fitted to data"
        else:
            return "The network's sizes changed: call net = init(net) or net = train(net, x, t)."
        return (
            f"The network {cause}. Call net = train(net, x, t) or net = configure(net, x, t), "
            "and keep the result: both return a new network."
        )

    def __iter__(self) -> Iterator[Any]:
        if self._record is None:
            raise TypeError(
                "Only the result of train unpacks, into [net, tr]. For more outputs of adapt, "
                "pass nargout=."
            )
        return iter((self.copy(), self._record))

    def copy(self) -> "Network":
        """Return an independent network: what ``best = net`` does in MATLAB."""
        twin = object.__new__(type(self))
        vars(twin).update(
            vars(self),
            _weights=self._weights.copy(),
            _settings={kind: setting.copy() for kind, setting in self._settings.items()},
            _learning={at: {"learn": rule["learn"].copy()} for at, rule in self._learning.items()},
            _plot_functions=list(self._plot_functions),
            _record=None,
            userdata=_copied(self.userdata),
        )
        return twin

    __copy__ = copy

    def __repr__(self) -> str:
        return describe(self)

    def _learning_rule(self, place: tuple[int, int]) -> Setting:
        """Return how `adapt` changes the weights into a layer from a source."""
        return self._learning.get(place, self._learning[None])["learn"]

    def _draw_weights(self) -> None:
        self._initial_weights = initial_weights(self._topology, self._input.processed_ranges)
        self._weights, self._has_weights = self._initial_weights.copy(), True

    def _set_ports(self, input_port: Port, output_port: Port) -> None:
        self._input, self._output = input_port, output_port
        *hidden, last = self._topology.layers
        inputs, outputs = len(input_port.processed_ranges), len(output_port.processed_ranges)
        if (inputs, outputs) != (self._topology.inputs, last.size):
            self._rewire(Topology(inputs, [*hidden, last._replace(size=outputs)]))

    def _rewire(self, topology: Topology) -> None:
        """Take other sizes. Layers whose shape is unchanged keep their weights."""
        weights = np.zeros(topology.weight_count)
        for new, old in zip(
            topology.matrices(weights), self._topology.matrices(self._weights), strict=True
        ):
            if new.shape == old.shape:
                new[...] = old
        self._topology, self._weights = topology, weights
        self._initial_weights, self._has_weights = None, False

    @property
    def divideMode(self) -> str:
        return self._divide_mode

    @divideMode.setter
    def divideMode(self, mode: str) -> None:
        try:
            self._divide_mode = _DIVIDE_MODES.convert(mode)
        except ValueError:
            raise ValueError(f"divideMode must be {_DIVIDE_MODES.legal}, got {mode!r}.") from None

    @property
    def plotFcns(self) -> Any:
        return self._plot_functions

    @plotFcns.setter
    def plotFcns(self, functions: Any) -> None:
        self._plot_functions = [name_of(function) for function in as_list(functions, "plotFcns")]

    @property
    def layers(self) -> Numbered:
        return Numbered("layers", 1, self.numLayers, lambda number: LayerView(self, number))

    @property
    def input(self) -> PortView:
        return PortView(self, is_input=True)

    @property
    def output(self) -> PortView:
        return PortView(self, is_input=False)

    @property
    def inputs(self) -> Numbered:
        return Numbered("inputs", 1, 1, lambda number: self.input)

    @property
    def outputs(self) -> Numbered:
        return Numbered("outputs", self.numLayers, self.numLayers, lambda number: self.output)

    inputWeights: Any = property(lambda net: LearningCells(net, "inputWeights", INPUT))
    layerWeights: Any = property(lambda net: LearningCells(net, "layerWeights", 1))
    biases: Any = property(lambda net: LearningCells(net, "biases", BIAS))

    numInputs: Any = property(lambda net: 1)
    numOutputs: Any = property(lambda net: 1)
    numLayers: Any = property(lambda net: len(net._topology.layers))
    numWeightElements: Any = property(lambda net: net._topology.weight_count)
    biasConnect: Any = property(lambda net: connections(net, range(BIAS, BIAS + 1)))
    inputConnect: Any = property(lambda net: connections(net, range(INPUT, INPUT + 1)))
    layerConnect: Any = property(lambda net: connections(net, range(1, net.numLayers + 1)))
    outputConnect: Any = property(lambda net: np.arange(net.numLayers)[None] == net.numLayers - 1)


def _copied(userdata: Any) -> Any:
    """Copy the user's data; the usual empty struct is far quicker made anew."""
    return Struct() if type(userdata) is Struct and not userdata else copy.deepcopy(userdata)


class UnsupportedNetwork:
    """Stands for a saved network that nnclone cannot run. Any use raises `reason`.

    `fields` holds what the file had, so that nothing is lost when it is saved again.
    """

    def __init__(self, reason: str, fields: Struct) -> None:
        self.reason, self.fields = reason, fields

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or "reason" not in vars(self):
            raise AttributeError(name)
        raise ValueError(self.reason)

    def __call__(self, *arguments: Any) -> Any:
        raise ValueError(self.reason)

    def __repr__(self) -> str:
        return self.reason


def check_network(net: Any) -> Network:
    """Return `net` if it is a network that we can run."""
    if isinstance(net, Network):
        return net
    if isinstance(net, UnsupportedNetwork):
        raise ValueError(net.reason)
    raise TypeError(f"net must be a network, as from newff or load, got {type(net).__name__}.")
