"""A network's input or output: its size and range, and the processing between it and the layers."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array, row_ranges
from nnclone.engine.losses import OutputMap
from nnclone.errors import notice
from nnclone.functions.processing import PROCESSING, Processing, fit
from nnclone.functions.transforms import Rescale, Transform
from nnclone.parameters import Parameters
from nnclone.sequences import split_rows
from nnclone.structs import Struct

_NO_RANGE = np.empty((0, 2))


class Step(NamedTuple):
    """One processing function. It has settings and a transform once it is fitted."""

    processing: Processing
    parameters: Parameters
    settings: Struct | None = None
    transform: Transform | None = None


def step(function: Any, **parameters: float) -> Step:
    """Return the unfitted step for a processing function or its name."""
    processing = PROCESSING[function]
    return Step(processing, processing.parameters(parameters))


def _fitted_step(unfitted: Step, data: Array, drop_idle: bool = True) -> Step | None:
    """Return the step fitted to data, or None if it changes nothing and may be dropped."""
    processing, parameters = unfitted.processing, unfitted.parameters
    if drop_idle and processing.may_change and not processing.may_change(data, parameters):
        return None
    settings, transform = fit(processing, data, parameters)
    if drop_idle and processing.is_idle(settings):
        return None
    return Step(processing, parameters, settings, transform)


class Role(NamedTuple):
    """What a port stands for. Only an output has feedback."""

    name: str = ""  # empty for MATLAB's default
    feedback_mode: str = "none"  # or 'open', or 'closed'
    feedback_input: int | None = None  # the input that an open loop feeds
    feedback_delay: int = 0


_NO_ROLE = Role()


class Port:
    """Never changed, so copies of a network share it. Its size is 0 before configuration."""

    def __init__(
        self,
        steps: Iterable[Step] = (),
        ranges: Array = _NO_RANGE,
        processed_ranges: Array | None = None,
        has_unknowns: bool = False,
        role: Role = _NO_ROLE,
        left_out: Iterable[Step] = (),
    ) -> None:
        self.steps, self.role = tuple(steps), role
        self.left_out = tuple(left_out)  # the steps that changed nothing on earlier data
        self.ranges = ranges
        self.processed_ranges = ranges if processed_ranges is None else processed_ranges
        self.has_unknowns = has_unknowns
        self.size = len(ranges)
        self.ready = bool(self.size) and all(step.transform for step in self.steps)
        self.transforms = [s.transform for s in self.steps if s.transform and s.transform.changes]

    def fitted(self, data: Array) -> "Port":
        """Return this port fitted to (rows, samples) data, less the steps that change nothing."""
        has_unknowns = bool(np.count_nonzero(np.isnan(data)))
        if missed := [step.processing.name for step in self.left_out if _fitted_step(step, data)]:
            notice(
                f"This network no longer has the processing {', '.join(missed)}. It was removed "
                "because it changed nothing in the data that the network was first configured "
                "with. As in MATLAB, it does not come back for the new data. Make a new network, "
                "or set processFcns again."
            )
        return self._fitted(row_ranges(data), has_unknowns, data, drop_idle=True)

    def _needs_samples(self, has_unknowns: bool) -> bool:
        return any(
            step.processing.needs_samples or (has_unknowns and step.processing.fills_unknowns)
            for step in self.steps
        )

    def _fitted(
        self, ranges: Array, has_unknowns: bool, samples: Array, drop_idle: bool = False
    ) -> "Port":
        data = samples if self._needs_samples(has_unknowns) else ranges
        steps, left_out = [], list(self.left_out)
        for unfitted in self.steps:
            fitted = _fitted_step(unfitted, data, drop_idle)
            if fitted is None:
                left_out.append(unfitted)
                continue
            steps.append(fitted)
            if fitted.transform and fitted.transform.changes:
                data = fitted.transform.apply(data)
        return Port(steps, ranges, row_ranges(data), has_unknowns, self.role, left_out)

    def with_steps(self, steps: Iterable[Step]) -> "Port":
        """Return the port with other steps: fitted now if its range is enough, else by `train`."""
        unfitted = [Step(step.processing, step.parameters) for step in steps]
        processed_ranges = self.processed_ranges if unfitted else None
        port = Port(unfitted, self.ranges, processed_ranges, self.has_unknowns, self.role)
        range_is_known = self.size and not np.isinf(self.ranges).any()
        if range_is_known and not port._needs_samples(self.has_unknowns):
            return port._fitted(self.ranges, self.has_unknowns, self.ranges)
        return port

    def with_ranges(self, ranges: Array) -> "Port":
        """Return the port for rows with these (rows, 2) ranges."""
        return Port((), ranges, role=self.role).with_steps(self.steps)

    def with_size(self, size: int) -> "Port":
        """Return the port for so many rows, whose range is unknown."""
        return self.with_ranges(np.full((size, 2), [-np.inf, np.inf]))

    def with_role(self, **changes: Any) -> "Port":
        role = self.role._replace(**changes)
        return Port(
            self.steps, self.ranges, self.processed_ranges, self.has_unknowns, role, self.left_out
        )

    def in_place_of(self, other: "Port") -> "Port":
        """Return a port with this one's size and processing, and the other's role."""
        return self.with_role(**other.role._asdict())

    def with_settings(self, position: int, settings: Struct) -> "Port":
        """Return the port in which one fitted step has other settings."""
        steps, processing = list(self.steps), self.steps[position].processing
        steps[position] = steps[position]._replace(
            settings=settings, transform=processing.transform(settings)
        )
        port = Port(
            steps, self.ranges, self.processed_ranges, self.has_unknowns, self.role, self.left_out
        )
        processed = port.apply(self.ranges)
        if (
            len(processed) != len(self.processed_ranges)
            or len(port.reverse(processed)) != self.size
        ):
            raise ValueError("they are for another number of rows")
        if not any(step.processing.needs_samples for step in steps):
            port.processed_ranges = np.sort(processed)
        return port

    def apply(self, x: Array) -> Array:
        for transform in self.transforms:
            x = transform.apply(x)
        return x

    def reverse(self, y: Array) -> Array:
        for transform in reversed(self.transforms):
            y = transform.reverse(y)
        return y

    def rescales(self) -> bool:
        return any(isinstance(transform, Rescale) for transform in self.transforms)

    def output_map(self) -> OutputMap:
        """Return `reverse` as the affine map that it is."""
        size = len(self.processed_ranges)
        by_rows = all(isinstance(transform, Rescale) for transform in self.transforms)
        slope = np.ones((size, 1)) if by_rows else np.eye(size)
        for transform in reversed(self.transforms):
            slope = transform.reverse_slope(slope)
        offset = self.reverse(np.zeros((size, 1)))
        if np.isnan(offset).any():
            raise ValueError(
                "The output's processing drops rows that it cannot restore. Use removerows on the "
                "targets themselves, and not in the output's processFcns."
            )
        if by_rows:
            return OutputMap(slope, offset)
        return OutputMap(np.ones((self.size, 1)), offset, slope)


class _SideBySide(Port):
    """No ports or several, as one whose rows are theirs, one above the other."""

    def __init__(self, ports: Sequence[Port]) -> None:
        ranges = np.concatenate([_NO_RANGE, *(port.ranges for port in ports)])
        processed = np.concatenate([_NO_RANGE, *(port.processed_ranges for port in ports)])
        super().__init__((), ranges, processed)
        self._ports = ports
        self.ready = all(port.ready for port in ports)

    def apply(self, x: Array) -> Array:
        parts = split_rows(x, [port.size for port in self._ports])
        return np.concatenate([x[:0], *map(Port.apply, self._ports, parts)])

    def reverse(self, y: Array) -> Array:
        parts = split_rows(y, [len(port.processed_ranges) for port in self._ports])
        return np.concatenate([y[:0], *map(Port.reverse, self._ports, parts)])

    def rescales(self) -> bool:
        return all(port.rescales() for port in self._ports)

    def output_map(self) -> OutputMap:
        maps = [port.output_map() for port in self._ports]
        scale, offset = np.vstack([m.scale for m in maps]), np.vstack([m.offset for m in maps])
        if all(m.mix is None for m in maps):
            return OutputMap(scale, offset)
        from scipy.linalg import block_diag

        mixes = [np.eye(len(m.scale)) if m.mix is None else m.mix for m in maps]
        return OutputMap(scale, offset, block_diag(*mixes))


def with_shared_feedback(
    outputs: Sequence[Port], xs: Sequence[Array | None], ts: Sequence[Array | None]
) -> tuple[list[Array | None], list[Array | None]]:
    """Return the data for each port, such that both ends of an open loop are fitted to the same."""
    inputs, targets = list(xs), list(ts)
    for position, port in enumerate(outputs):
        if number := port.role.feedback_input:
            data = inputs[number - 1] if targets[position] is None else targets[position]
            inputs[number - 1] = targets[position] = data
    return inputs, targets


def side_by_side(ports: Sequence[Port]) -> Port:
    """Return one port that does the work of all of these."""
    return ports[0] if len(ports) == 1 else _SideBySide(ports)
