"""The network as users see it: MATLAB's properties, over one `State`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from nnclone.arrays import Data, as_array, as_count, is_empty, shape_text
from nnclone.engine.topology import SourceKind
from nnclone.errors import outputs
from nnclone.network import simulation, wiring
from nnclone.network.state import State
from nnclone.network.summary import describe
from nnclone.network.views.layers import LayerView
from nnclone.network.views.links import LinkCells
from nnclone.network.views.live import LiveArray
from nnclone.network.views.numbered import Numbered
from nnclone.network.views.ports import InputView, OutputView
from nnclone.network.views.weights import WeightCells
from nnclone.optimize.record import TrainingRecord
from nnclone.options import split_at_first_name
from nnclone.parameters import as_list, choice, name_of
from nnclone.sequences import is_sequence
from nnclone.structs import Caseless, Struct

_DIVIDE_MODES = choice("sample", "sampletime", "time", "value", "all", "none")
_NETWORK_INITS = choice("initlay")
# The properties that change no result, each with a function that makes its default.
STORED_PROPERTIES: dict[str, Callable[[], Any]] = {
    "userdata": Struct,
    "plotFcns": lambda: ["plotperform", "plottrainstate", "plotregression"],
    "adaptFcn": lambda: "adaptwb",
    "adaptParam": Struct,
    "derivFcn": lambda: "defaultderiv",
    "sampleTime": lambda: 1.0,
    "efficiency": Struct,
}


def _stored(name: str, convert: Callable[[Any], Any] = lambda value: value) -> Any:
    def read(net: "Network") -> Any:
        return net._state.stored.setdefault(name, STORED_PROPERTIES[name]())

    def write(net: "Network", value: Any) -> None:
        net._state.stored[name] = convert(value)

    return property(read, write)


def _setting(kind: str) -> tuple[Any, Any]:
    """Make the properties ``<kind>Fcn`` and ``<kind>Param``."""

    def set_function(net: "Network", function: Any) -> None:
        net._state.settings[kind] = net._state.settings[kind].with_function(function)

    def set_parameters(net: "Network", values: Any) -> None:
        net._state.settings[kind] = net._state.settings[kind].with_parameters(values)

    return (
        property(lambda net: net._state.settings[kind].name, set_function),
        property(lambda net: net._state.settings[kind].values, set_parameters),
    )


def _weights(name: str, kind: SourceKind) -> Any:
    return property(
        lambda net: WeightCells(net._state, name, kind),
        lambda net, cells: WeightCells(net._state, name, kind).assign_all(cells),
    )


def _as_connections(value: Data, name: str, shape: tuple[int, ...]) -> wiring.Connections:
    array = as_array(value, name)
    is_vector = 1 in shape and array.size == shape[0] * shape[1] == max(array.shape, default=1)
    if (array.shape != shape and not is_vector) or not np.isin(array, (0, 1)).all():
        raise ValueError(
            f"{name} must be a {shape_text(shape)} matrix of zeros and ones, got {value!r}. "
            "To change its size, set numInputs and numLayers first."
        )
    return array.reshape(shape).astype(bool)


def _connections(name: str, kind: SourceKind) -> Any:
    def read(net: "Network") -> LiveArray:
        connected = wiring.connections(net._state.topology, kind)
        return LiveArray.of(connected, partial(write, net), partial(read, net))

    def write(net: "Network", value: Data) -> None:
        shape = wiring.connections(net._state.topology, kind).shape
        wiring.connect(net._state, kind, _as_connections(value, name, shape))

    return property(read, write)


class Network(Caseless):
    """A network, as `newff`, `feedforwardnet`, the other constructors and `load` give it.

    Property names are MATLAB's, ignore letter case and count from 1. ``net(x)`` is `sim`.

    Attributes
    ----------
    IW, LW, b
        ``net.IW[1,1]`` is (neurons, inputs), ``net.LW[2,1]`` (neurons of 2, neurons of 1) and
        ``net.b[1]`` (neurons, 1). A weight with several delays has such a block for each.
    layers
        Each has `size`, `transferFcn`, `netInputFcn`, `initFcn` and `name`.
    inputs, input, outputs, output
        Each has `processFcns`, `processParams`, `processSettings`, `size`, `range` and `name`.
        An output also has `feedbackMode`, `feedbackInput` and `feedbackDelay`.
    trainFcn, trainParam, performFcn, performParam, divideFcn, divideParam, divideMode
    inputWeights, layerWeights, biases
        Each has `learn`, `learnFcn`, `learnParam` and `initFcn`. A weight also has `delays` and
        `weightFcn`.
    numInputs, numLayers, biasConnect, inputConnect, layerConnect, outputConnect
        The wiring. The four matrices are NumPy arrays, so their positions count from 0.
    name, userdata, plotFcns, adaptFcn, adaptParam, derivFcn, sampleTime, efficiency
        These are stored for you, and change no result.
    numOutputs, numWeightElements, numInputDelays, numLayerDelays, numFeedbackDelays
        These can only be read.

    Examples
    --------
    >>> net = newff([[0, 1], [0, 1]], [3, 1], ['tansig', 'purelin'])
    >>> best = net.copy()
    >>> net.b[2] = 5
    >>> net.IW[1,1].shape, net([0.5, 0.5]).shape
    ((3, 2), (1,))
    """

    _label = "A network"
    _state: State
    _record: TrainingRecord | None
    trainFcn, trainParam = _setting("train")
    performFcn, performParam = _setting("perform")
    divideFcn, divideParam = _setting("divide")
    IW = _weights("IW", SourceKind.INPUT)
    LW = _weights("LW", SourceKind.LAYER)
    b = _weights("b", SourceKind.BIAS)
    biasConnect = _connections("biasConnect", SourceKind.BIAS)
    inputConnect = _connections("inputConnect", SourceKind.INPUT)
    layerConnect = _connections("layerConnect", SourceKind.LAYER)
    userdata = _stored("userdata")
    plotFcns = _stored("plotFcns", lambda given: list(map(name_of, as_list(given, "plotFcns"))))
    adaptFcn = _stored("adaptFcn", name_of)
    adaptParam = _stored("adaptParam")
    derivFcn = _stored("derivFcn", name_of)
    sampleTime = _stored("sampleTime")
    efficiency = _stored("efficiency")

    def __init__(self, state: State, record: TrainingRecord | None = None) -> None:
        """Take a state as this network's own. With a `record` it unpacks into ``[net, tr]``."""
        vars(self).update(_state=state, _record=record)

    def __call__(self, x: Data, *more: Any, nargout: int = 1, **options: Any) -> Any:
        state = self._state
        state.check_ready()
        is_static = state.inputs and not (state.topology.input_delay or state.topology.layer_delay)
        if is_static and nargout == 1 and not (more or options or is_sequence(x)):
            return simulation.static_outputs(state, x)
        states, pairs = split_at_first_name(more)
        if len(states) > 2:
            raise TypeError("After x, a network takes only the delay states Xi and Ai.")
        named = dict(zip(("Xi", "Ai"), states, strict=False))
        named |= simulation.run_options("sim", pairs, ("Xi", "Ai"), **options)
        xi, ai = named.get("Xi"), named.get("Ai")
        feed = simulation.feed_for(state, simulation.input_series(state, x, ai), xi, ai)
        if is_empty(xi) and is_empty(ai):
            simulation.notice_matrix_as_series(state, x, feed)
        return outputs("sim", simulation.run(state, x, feed), nargout)

    def __iter__(self) -> Iterator[Any]:
        if self._record is None:
            raise TypeError(
                "Only the result of train unpacks into [net, tr]. To get more outputs from adapt, "
                "closeloop or newrb, pass their number, such as nargout=2."
            )
        return iter((self.copy(), self._record))

    def copy(self) -> "Network":
        """Return an independent network: what ``best = net`` does in MATLAB."""
        return Network(self._state.copy())

    __copy__ = copy

    def __repr__(self) -> str:
        return describe(self._state)

    @property
    def name(self) -> str:
        return self._state.name

    @name.setter
    def name(self, name: str) -> None:
        self._state.name = name

    @property
    def initFcn(self) -> Any:
        return self._state.init_function

    @initFcn.setter
    def initFcn(self, function: Any) -> None:
        name = "" if is_empty(function) else _NETWORK_INITS.checked("net.initFcn", function)
        self._state.init_function = name

    @property
    def divideMode(self) -> str:
        return self._state.divide_mode

    @divideMode.setter
    def divideMode(self, mode: str) -> None:
        self._state.divide_mode = _DIVIDE_MODES.checked("divideMode", mode)

    @property
    def numInputs(self) -> int:
        return len(self._state.inputs)

    @numInputs.setter
    def numInputs(self, count: int) -> None:
        wiring.set_input_count(self._state, as_count(count, "numInputs"))

    @property
    def numLayers(self) -> int:
        return len(self._state.topology.layers)

    @numLayers.setter
    def numLayers(self, count: int) -> None:
        wiring.set_layer_count(self._state, as_count(count, "numLayers"))

    @property
    def outputConnect(self) -> Any:
        connected = np.isin(np.arange(1, self.numLayers + 1), self._state.topology.outputs)
        write = partial(setattr, self, "outputConnect")
        return LiveArray.of(connected[None], write, lambda: self.outputConnect)

    @outputConnect.setter
    def outputConnect(self, value: Data) -> None:
        connected = _as_connections(value, "outputConnect", (1, self.numLayers))
        wiring.connect_outputs(self._state, (np.flatnonzero(connected) + 1).tolist())

    @property
    def layers(self) -> Numbered:
        count = self.numLayers
        return Numbered("layers", range(1, count + 1), count, partial(LayerView, self._state))

    @property
    def inputs(self) -> Numbered:
        count = self.numInputs
        return Numbered("inputs", range(1, count + 1), count, partial(InputView, self._state))

    @property
    def outputs(self) -> Numbered:
        numbers = self._state.topology.outputs
        return Numbered("outputs", numbers, self.numLayers, partial(OutputView, self._state))

    @property
    def input(self) -> Any:
        return _the_only(self.inputs, "input")

    @property
    def output(self) -> Any:
        return _the_only(self.outputs, "output")

    inputWeights: Any = property(
        lambda net: LinkCells(net._state, "inputWeights", SourceKind.INPUT)
    )
    layerWeights: Any = property(
        lambda net: LinkCells(net._state, "layerWeights", SourceKind.LAYER)
    )
    biases: Any = property(lambda net: LinkCells(net._state, "biases", SourceKind.BIAS))

    numOutputs = property(lambda net: len(net._state.outputs))
    numWeightElements = property(lambda net: net._state.topology.weight_count)
    numInputDelays = property(lambda net: net._state.topology.input_delay)
    numLayerDelays = property(lambda net: net._state.topology.layer_delay)

    @property
    def numFeedbackDelays(self) -> int:
        return max([0, *(port.role.feedback_delay for port in self._state.outputs)])


def _the_only(ports: Numbered, name: str) -> Any:
    if len(ports) != 1:
        raise ValueError(
            f"net.{name} is for a network with one {name}, and this one has {len(ports)}. "
            f"Use net.{name}s[i]."
        )
    return next(iter(ports))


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

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in ("reason", "fields"):
            raise ValueError(self.reason)
        vars(self)[name] = value

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        raise ValueError(self.reason)

    def __repr__(self) -> str:
        return self.reason


def check_network(net: object) -> Network:
    """Return `net` if it is a network that we can run."""
    if isinstance(net, Network):
        return net
    if isinstance(net, UnsupportedNetwork):
        raise ValueError(net.reason)
    raise TypeError(f"net must be a network, as from newff or load, got {type(net).__name__}.")


def state_of(net: object) -> State:
    """Return a network's own state. A function that changes it works on its `copy`."""
    state: State = check_network(net)._state
    return state


def record_of(net: Network) -> TrainingRecord | None:
    """Return the record that the result of `train` carries."""
    record: TrainingRecord | None = net._record
    return record
