"""A network's input or output: its size and range, and the processing between it and the layers."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array, row_ranges
from nnclone.engine.losses import OutputMap
from nnclone.functions.processing import PROCESSING, Processing, fit
from nnclone.functions.transforms import Rescale, Transform
from nnclone.parameters import Parameters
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


class Port:
    """Never changed, so copies of a network share it. Its size is 0 before configuration."""

    def __init__(
        self,
        steps: Iterable[Step] = (),
        ranges: Array = _NO_RANGE,
        processed_ranges: Array | None = None,
        has_unknowns: bool = False,
    ) -> None:
        self.steps = tuple(steps)
        self.ranges = ranges
        self.processed_ranges = ranges if processed_ranges is None else processed_ranges
        self.has_unknowns = has_unknowns
        self.size = len(ranges)
        self.ready = bool(self.size) and all(step.transform for step in self.steps)
        self._transforms = [s.transform for s in self.steps if s.transform and s.transform.changes]

    def fitted(self, data: Array) -> "Port":
        """Return this port fitted to (rows, samples) data, less the steps that change nothing."""
        has_unknowns = bool(np.count_nonzero(np.isnan(data)))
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
        steps = []
        for unfitted in self.steps:
            settings, transform = fit(unfitted.processing, data, unfitted.parameters)
            if drop_idle and unfitted.processing.is_idle(settings):
                continue
            steps.append(Step(unfitted.processing, unfitted.parameters, settings, transform))
            data = transform.apply(data) if transform.changes else data
        return Port(steps, ranges, row_ranges(data), has_unknowns)

    def with_steps(self, steps: Iterable[Step]) -> "Port":
        """Return the port with other steps: fitted now if its range is enough, else by `train`."""
        unfitted = [Step(step.processing, step.parameters) for step in steps]
        port = Port(unfitted, self.ranges, self.processed_ranges, self.has_unknowns)
        range_is_known = self.size and not np.isinf(self.ranges).any()
        if range_is_known and not port._needs_samples(self.has_unknowns):
            return port._fitted(self.ranges, self.has_unknowns, self.ranges)
        return port

    def apply(self, x: Array) -> Array:
        for transform in self._transforms:
            x = transform.apply(x)
        return x

    def reverse(self, y: Array) -> Array:
        for transform in reversed(self._transforms):
            y = transform.reverse(y)
        return y

    def rescales(self) -> bool:
        return any(isinstance(transform, Rescale) for transform in self._transforms)

    def output_map(self) -> OutputMap:
        """Return `reverse` as the affine map that it is."""
        size = len(self.processed_ranges)
        by_rows = all(isinstance(transform, Rescale) for transform in self._transforms)
        slope = np.ones((size, 1)) if by_rows else np.eye(size)
        for transform in reversed(self._transforms):
            slope = transform.reverse_slope(slope)
        offset = self.reverse(np.zeros((size, 1)))
        if by_rows:
            return OutputMap(slope, offset)
        return OutputMap(np.ones((self.size, 1)), offset, slope)
