"""``net.inputs[i]`` and ``net.outputs[i]``."""

import copy
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_count, as_matrix, row_ranges, shape_text
from nnclone.errors import counted, notice, suggestion
from nnclone.network import feedback
from nnclone.network.ports import Port, Step, step
from nnclone.network.state import State
from nnclone.network.views.live import LiveArray, LiveList, LiveStruct, read_only
from nnclone.network.views.numbered import View
from nnclone.parameters import as_list, choice
from nnclone.sequences import as_series
from nnclone.structs import Struct

FEEDBACK_MODES = choice("none", "open", "closed")


class _PerStep(LiveList):
    """A struct for each processing step."""

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int) and key >= len(self):
            raise IndexError(
                f"There is no processing step {key} (from 0): processFcns lists {len(self)}. As in "
                "MATLAB, steps that change nothing leave a network when it is configured."
            )
        return super().__getitem__(key)


class _PortView(View):
    """A subclass gives `_port`, `_take` and the default name, `_usual_name`."""

    _label = "An input or output"
    _usual_name = ""

    def __init__(self, state: State, number: int) -> None:
        self._state, self._number = state, number

    @property
    def _port(self) -> Port:
        raise NotImplementedError

    def _take(self, port: Port) -> None:
        raise NotImplementedError

    def _preferred_steps(self) -> list[Step]:
        """Return the steps whose parameters a newly chosen function takes over."""
        return list(self._port.steps)

    def _fit(self, example: Data) -> None:
        self._take(self._port.fitted(as_series(example, "The example", [0]).matrix()))

    @property
    def name(self) -> str:
        return self._port.role.name or self._usual_name

    @name.setter
    def name(self, name: str) -> None:
        self._take(self._port.with_role(name=str(name)))

    @property
    def size(self) -> int:
        return self._port.size

    @size.setter
    def size(self, size: int) -> None:
        if (size := as_count(size, "The size", least=1)) != self.size:
            self._take(self._port.with_size(size))

    @property
    def range(self) -> Array:
        return LiveArray.of(self._port.ranges, partial(setattr, self, "range"))

    @range.setter
    def range(self, ranges: Array) -> None:
        self._take(self._port.with_ranges(row_ranges(as_matrix(ranges, "range"))))

    @property
    def processedSize(self) -> int:
        return len(self._port.processed_ranges)

    @property
    def processedRange(self) -> Array:
        return read_only(self._port.processed_ranges)

    @property
    def processFcns(self) -> Any:
        names = (step.processing.name for step in self._port.steps)
        return LiveList(names, partial(setattr, self, "processFcns"))

    @processFcns.setter
    def processFcns(self, functions: Any) -> None:
        preferred = {old.processing: old for old in self._preferred_steps()}
        chosen = map(step, as_list(functions, "processFcns"))
        self._take(self._port.with_steps(preferred.get(new.processing, new) for new in chosen))

    @property
    def processParams(self) -> Any:
        structs = (
            LiveStruct(step.parameters, partial(self._set_parameter, position))
            for position, step in enumerate(self._port.steps)
        )
        return _PerStep(structs, partial(setattr, self, "processParams"))

    @processParams.setter
    def processParams(self, structs: Any) -> None:
        given = zip(self._port.steps, self._one_per_step(structs, "processParams"), strict=True)
        steps = [Step(old.processing, old.processing.parameters(new)) for old, new in given]
        self._take(self._port.with_steps(steps))

    def _set_parameter(self, position: int, name: str, value: Any) -> None:
        structs = [step.parameters.copy() for step in self._port.steps]
        structs[position][name] = value
        self.processParams = structs

    @property
    def processSettings(self) -> Any:
        structs = (
            step.settings and LiveStruct(step.settings, partial(self._set_setting, position))
            for position, step in enumerate(self._port.steps)
        )
        return _PerStep(structs, partial(setattr, self, "processSettings"))

    @processSettings.setter
    def processSettings(self, structs: Any) -> None:
        port = self._port
        for position, settings in enumerate(self._one_per_step(structs, "processSettings")):
            port = _with_settings(port, position, settings)
        self._take(port)

    def _set_setting(self, position: int, name: str, value: Any) -> None:
        old, step = self._port, self._port.steps[position]
        settings = Struct(vars(step.settings))
        settings[name] = _in_the_shape_of(settings, name, value)
        self._take(_with_settings(old, position, settings))
        has_changed = not np.array_equal(settings[name], vars(step.settings)[name])
        if has_changed and np.array_equal(self._port.apply(old.ranges), old.apply(old.ranges)):
            notice(
                f"{name} is stored, but it does not change what {step.processing.name} does. "
                "As in MATLAB, the scaling follows gain and xoffset."
            )

    def _one_per_step(self, structs: Iterable[Any], name: str) -> list[Any]:
        given = [structs] if isinstance(structs, Struct | Mapping) else list(structs)
        if len(given) != len(self._port.steps):
            raise ValueError(
                f"{name} needs one struct for each of the processFcns {list(self.processFcns)}, "
                f"but got {len(given)}."
            )
        return given


def _in_the_shape_of(settings: Struct, name: str, value: Any) -> Any:
    if name not in settings:
        raise AttributeError(f"processSettings has no field {name!r}. {suggestion(name, settings)}")
    old = settings[name]
    if not isinstance(old, np.ndarray):
        return value
    array = as_array(value, name)
    if array.squeeze().shape != old.squeeze().shape:
        raise ValueError(f"{name} must be {shape_text(old.shape)}, got {shape_text(array.shape)}.")
    return array.reshape(old.shape).copy()


def _with_settings(port: Port, position: int, given: Any) -> Port:
    """Return the port with a user's settings for one step, once they have proved usable."""
    name = port.steps[position].processing.name
    if not port.ready:
        raise ValueError(
            "processSettings can only be set once the network is configured: "
            "call net = configure(net, x, t) first."
        )
    settings = Struct(copy.deepcopy(dict(given)))
    try:
        if "name" in settings and settings.name != name:
            raise ValueError(f"they are settings of {settings.name}")
        with np.errstate(all="ignore"):
            changed = port.with_settings(position, settings)
            if not np.isfinite(changed.reverse(changed.apply(np.zeros((port.size, 1))))).all():
                raise ValueError("they must be finite numbers, and no gain may be 0")
    except (ValueError, AttributeError, IndexError) as error:
        raise ValueError(
            f"These processSettings do not fit this network's {name} of "
            f"{counted(port.size, 'row')}: {str(error).rstrip('. ')}."
        ) from None
    return changed


class InputView(_PortView):
    _usual_name = "Input"

    @property
    def _port(self) -> Port:
        return self._state.inputs[self._number - 1]

    def _take(self, port: Port) -> None:
        inputs = list(self._state.inputs)
        inputs[self._number - 1] = port
        layer = self.feedbackOutput
        if layer and any(step.processing.fills_unknowns for step in port.steps):
            raise ValueError(
                "A feedback input has the same processing as its output, so it cannot use "
                "fixunknowns. Fill the gaps in the series, or leave them as NaN."
            )
        self._state.set_ports(inputs, self._state.outputs)
        if layer:
            output = feedback.output_port(self._state, layer)
            feedback.set_output(self._state, layer, port.in_place_of(output))

    @property
    def exampleInput(self) -> Array:
        """Writing an example fits the input to it. Only its range is kept."""
        return self.range

    @exampleInput.setter
    def exampleInput(self, example: Data) -> None:
        self._fit(example)

    @property
    def feedbackOutput(self) -> int | None:
        numbered = zip(self._state.topology.outputs, self._state.outputs, strict=True)
        return next((n for n, port in numbered if port.role.feedback_input == self._number), None)


class OutputView(_PortView):
    _usual_name = "Output"

    @property
    def _port(self) -> Port:
        return feedback.output_port(self._state, self._number)

    def _take(self, port: Port) -> None:
        feedback.set_output(self._state, self._number, port)

    @property
    def exampleOutput(self) -> Array:
        return self.range

    @exampleOutput.setter
    def exampleOutput(self, example: Data) -> None:
        self._fit(example)

    def _preferred_steps(self) -> list[Step]:
        transfer = self._state.topology.layers[self._number - 1].transfer
        onto_probabilities = [step("mapminmax", ymin=0)] if transfer.gives_probabilities else []
        return [*onto_probabilities, *self._port.steps]

    @property
    def feedbackMode(self) -> str:
        return self._port.role.feedback_mode

    @feedbackMode.setter
    def feedbackMode(self, mode: str) -> None:
        feedback.set_mode(self._state, self._number, FEEDBACK_MODES.checked("feedbackMode", mode))

    @property
    def feedbackInput(self) -> int | None:
        return self._port.role.feedback_input

    @property
    def feedbackDelay(self) -> int:
        return self._port.role.feedback_delay

    @feedbackDelay.setter
    def feedbackDelay(self, steps: int) -> None:
        self._take(self._port.with_role(feedback_delay=as_count(steps, "feedbackDelay")))
