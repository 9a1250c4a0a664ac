"""MATLAB's cell arrays of weights, ``net.IW``, ``net.LW`` and ``net.b``, numbered from 1."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from nnclone.arrays import Array, as_array, shape_text
from nnclone.cell import Cell
from nnclone.engine.topology import BIAS, Place, Source, SourceKind
from nnclone.errors import counted, notice
from nnclone.network.state import State
from nnclone.network.views.live import LiveArray
from nnclone.network.views.numbered import check_number
from nnclone.network.wiring import sources_of


class PlaceCells:
    """One cell per layer and source. A single index runs down the columns, as in MATLAB."""

    __slots__ = ("_name", "_sources", "_state", "_topology")

    def __init__(self, state: State, name: str, kind: SourceKind) -> None:
        self._state, self._name, self._topology = state, name, state.topology
        self._sources = sources_of(state.topology, kind)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._topology.layers), len(self._sources)

    def _locate(self, key: Any) -> Place:
        """Return the layer and the source that an index names."""
        rows, columns = self.shape
        if type(key) is tuple and len(key) == 2:
            layer = check_number(key[0], rows, self._name)
            return layer, self._sources[check_number(key[1], columns, self._name) - 1]
        column, row = divmod(check_number(key, rows * columns, self._name) - 1, rows)
        return row + 1, self._sources[column]

    def _is_connected(self, layer: int, source: Source) -> bool:
        return source in self._topology.rows[layer - 1]

    def __len__(self) -> int:
        return self.shape[0] * self.shape[1]

    def __getitem__(self, key: Any) -> Any:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        return (self[number] for number in range(1, len(self) + 1))


class WeightCells(PlaceCells):
    """Reads give the weights as they were when the cells were taken; writes go to the network."""

    __slots__ = ("_weights",)

    def __init__(self, state: State, name: str, kind: SourceKind) -> None:
        super().__init__(state, name, kind)
        self._weights = state.weights

    def __getitem__(self, key: Any) -> Array:
        layer, source = self._locate(key)
        if not self._is_connected(layer, source):
            return np.empty((0, 0))
        part, state = self._topology.part(self._weights, layer, source), self._state
        if state.has_weights and state.input.ready and state.output.ready:
            return part
        # These weights are still to be drawn, so the network must hear of a change in place.
        return LiveArray.of(part, partial(self.__setitem__, key), lambda: self[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        self._assign({key: value})

    def assign_all(self, cells: Any) -> None:
        """Take every cell from other cells, a list in their order, or a list of rows."""
        rows, columns = self.shape
        values = cells.by_columns() if isinstance(cells, Cell) else list(cells)
        holds_matrices = any(type(row) is list and row and np.ndim(row[0]) == 2 for row in values)
        is_nested = len(values) == rows and (rows < len(self) or holds_matrices)
        if is_nested and all(len(row) == columns for row in values):
            values = [values[row][column] for column in range(columns) for row in range(rows)]
        if len(values) != len(self):
            raise ValueError(
                f"net.{self._name} has {rows}x{columns} cells, but got "
                f"{counted(len(values), 'value')}."
            )
        self._assign(dict(enumerate(values, start=1)))

    def _assign(self, values: dict[Any, Any]) -> None:
        state = self._state
        self._topology, weights = state.topology, state.weights.copy()  # earlier reads stay as is
        for key, value in values.items():
            layer, source = self._locate(key)
            label = f"net.{self._name}[{f'{key[0]}, {key[1]}' if type(key) is tuple else key}]"
            array = as_array([] if value is None else value, label)
            if self._is_connected(layer, source):
                part = self._topology.part(weights, layer, source)
                part[...] = self._fitting(array, part.shape, source, label)
                if not state.has_sizes and part.size and state.is_drawn(layer, source):
                    notice(
                        f"The network is not configured yet, so train will replace {label} with "
                        "new weights, as MATLAB does. Call net = configure(net, x, t) first."
                    )
            elif array.size:
                raise ValueError(f"{label} is not connected in this network, so it stays empty.")
        self._weights = weights
        state.replace_weights(weights)

    def _fitting(self, array: Array, shape: tuple[int, ...], source: Source, label: str) -> Array:
        is_vector = 1 in shape and (array.ndim < 2 or (source == BIAS and 1 in array.shape))
        if array.shape != shape and not (is_vector and array.size == shape[0] * shape[1]):
            if not self._state.has_sizes:
                advice = "The network has no sizes yet: call net = configure(net, x, t) first"
            elif array.shape == shape[::-1]:
                advice = "Transpose it with .T"
            else:
                advice = f"Shape it with reshape(w, {shape[0]}, {shape[1]})"
                port = self._state.inputs[source.number - 1] if source.is_input else None
                if port and port.size != (processed := len(port.processed_ranges)):
                    advice += f"; processing turns the {port.size} inputs into {processed}"
            raise ValueError(
                f"{label} must be {shape_text(shape)}, got {shape_text(array.shape)}. {advice}."
            )
        if np.count_nonzero(np.isfinite(array)) < array.size:
            raise ValueError(f"{label} must be finite, but it holds NaN or infinity.")
        return array.reshape(shape)

    def __repr__(self) -> str:
        rows, columns = self.shape
        return "\n".join(
            "  ".join(f"[{shape_text(self[i, j].shape)}]" for j in range(1, columns + 1))
            for i in range(1, rows + 1)
        )
