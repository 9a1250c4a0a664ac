"""``net.layers``, ``net.inputs`` and their like: small views that write through to the network."""

import copy
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from nnclone.arrays import Array, as_count
from nnclone.functions.transfer import TRANSFERS
from nnclone.network.cells import Cells, check_number
from nnclone.network.ports import Port, Step, step
from nnclone.network.settings import Setting, setting_properties
from nnclone.parameters import as_list
from nnclone.structs import Caseless

if TYPE_CHECKING:
    from nnclone.network.network import Network


class _View(Caseless):
    def __repr__(self) -> str:
        return "\n".join(f"{name}: {getattr(self, name)!r}" for name in self._properties.values())


class LayerView(_View):
    _label = "A layer"

    def __init__(self, net: "Network", number: int) -> None:
        self._net, self._number = net, number

    @property
    def name(self) -> str:
        return self._net._layer_names[self._number - 1]

    @name.setter
    def name(self, name: str) -> None:
        names = list(self._net._layer_names)
        names[self._number - 1] = str(name)
        self._net._layer_names = tuple(names)

    @property
    def size(self) -> int:
        return self._net._topology.sizes[self._number]

    @size.setter
    def size(self, size: int) -> None:
        net, size = self._net, as_count(size, "A layer's size", least=1)
        if size == self.size:
            return
        if self._number == net.numLayers:
            raise ValueError("The last layer's size follows the targets: use configure(net, x, t).")
        net._rewire(net._topology.with_layer(self._number, size=size))

    dimensions = size

    @property
    def transferFcn(self) -> Any:
        return self._net._topology.layers[self._number - 1].transfer.name

    @transferFcn.setter
    def transferFcn(self, function: Any) -> None:
        net = self._net
        net._topology = net._topology.with_layer(self._number, transfer=TRANSFERS[function])


class _FixedList(list[Any]):
    """A list that was only read from the network, where a change would be lost in silence."""

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("This list cannot change in place. Assign a whole new list instead.")

    __setitem__ = __delitem__ = append = extend = insert = pop = remove = clear = _refuse
    reverse = sort = _refuse

    def __iadd__(self, other: Any) -> Any:  # type: ignore[misc]
        return [*self, *other]

    def __reduce__(self) -> Any:
        return list, (list(self),)


class _StepParameters:
    """The parameters of one processing step. A change fits the port again."""

    def __init__(self, port: "PortView", position: int) -> None:
        vars(self).update(_view=port, _position=position)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._view._port.steps[self._position].parameters.copy(), name)

    def __setattr__(self, name: str, value: Any) -> None:
        steps = list(self._view._port.steps)
        parameters = steps[self._position].parameters.copy()
        parameters[name] = value
        steps[self._position] = Step(steps[self._position].processing, parameters)
        self._view._take(steps)

    __getitem__, __setitem__ = __getattr__, __setattr__

    def __repr__(self) -> str:
        return repr(dict(self.items()))


class PortView(_View):
    _label = "An input or output"

    def __init__(self, net: "Network", is_input: bool) -> None:
        self._net, self._is_input = net, is_input

    @property
    def _port(self) -> Port:
        return self._net._input if self._is_input else self._net._output

    def _take(self, steps: list[Step]) -> None:
        net, port = self._net, self._port.with_steps(steps)
        net._set_ports(*((port, net._output) if self._is_input else (net._input, port)))

    @property
    def size(self) -> int:
        return self._port.size

    @property
    def range(self) -> Array:
        return self._port.ranges.copy()

    @property
    def processedSize(self) -> int:
        return len(self._port.processed_ranges)

    @property
    def processedRange(self) -> Array:
        return self._port.processed_ranges.copy()

    @property
    def processFcns(self) -> Any:
        return _FixedList(step.processing.name for step in self._port.steps)

    @processFcns.setter
    def processFcns(self, functions: Any) -> None:
        # A step that stays keeps its parameters, and softmax needs its targets in [0, 1].
        present = {old.processing.name: old for old in self._port.steps}
        if not self._is_input and self._net._topology.layers[-1].transfer.name == "softmax":
            present.setdefault("mapminmax", step("mapminmax", ymin=0))
        chosen = map(step, as_list(functions, "processFcns"))
        self._take([present.get(new.processing.name, new) for new in chosen])

    @property
    def processParams(self) -> Any:
        return _FixedList(_StepParameters(self, i) for i, _ in enumerate(self._port.steps))

    @property
    def processSettings(self) -> Any:
        return _FixedList(copy.deepcopy(step.settings) for step in self._port.steps)


class _Several:
    """``net.layers[:]``: an assignment goes to each one, and a read gives a list."""

    def __init__(self, views: list[Any]) -> None:
        vars(self)["_views"] = views

    def __getattr__(self, name: str) -> list[Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return [getattr(view, name) for view in self._views]

    def __setattr__(self, name: str, value: Any) -> None:
        for view in self._views:
            setattr(view, name, value)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._views)


class Numbered:
    """Views numbered from `first` to `last`: outputs have the number of their layer."""

    def __init__(self, name: str, first: int, last: int, view: Callable[[int], Any]) -> None:
        self._name, self._first, self._last, self._view = name, first, last, view

    def __getitem__(self, key: Any) -> Any:
        if key == slice(None):
            return _Several(list(self))
        if type(key) is tuple and len(key) == 2 and 1 in key:  # MATLAB's {i,1} or {1,i}
            key = key[0] * key[1]
        number = check_number(key, self._last, self._name)
        if number < self._first:
            raise IndexError(
                f"Only the last layer has an output: use net.outputs[{self._last}] or net.output."
            )
        return self._view(number)

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise TypeError(f"net.{self._name}[{key}] cannot be replaced. Set its properties instead.")

    def __len__(self) -> int:
        return self._last - self._first + 1

    def __iter__(self) -> Iterator[Any]:
        return map(self._view, range(self._first, self._last + 1))

    def __repr__(self) -> str:
        return "\n\n".join(f"{self._name}[{i}]\n{v}" for i, v in enumerate(self, self._first))


class LearningView(_View):
    """How `adapt` changes one weight matrix or bias."""

    _label = "A weight or bias"
    learnFcn, learnParam = setting_properties("learn")

    def __init__(self, net: "Network", layer: int, source: int) -> None:
        default = net._learning[None]
        self._settings: dict[str, Setting] = net._learning.setdefault(
            (layer, source), {"learn": default["learn"].copy()}
        )


class LearningCells(Cells):
    """``net.inputWeights``, ``net.layerWeights`` and ``net.biases``; None where not connected."""

    def __getitem__(self, key: Any) -> Any:
        place = self._locate(key)
        return LearningView(self._net, *place) if self._is_connected(*place) else None


def connections(net: "Network", sources: range) -> Any:
    """Return which of these sources feed which layer, as a read-only (layers, sources) array."""
    connected = np.array([[source in rows for source in sources] for rows in net._topology.rows])
    connected.flags.writeable = False
    return connected
