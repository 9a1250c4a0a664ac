"""MATLAB's cell arrays of weights, ``net.IW``, ``net.LW`` and ``net.b``, numbered from 1."""

from collections.abc import Iterator
from operator import index as as_index
from typing import TYPE_CHECKING, Any

import numpy as np

from nnclone.arrays import Array, as_array, shape_text
from nnclone.engine.topology import BIAS, INPUT

if TYPE_CHECKING:
    from nnclone.network.network import Network


def check_number(number: Any, count: int, name: str) -> int:
    """Return an index that counts from 1 to `count`, as in MATLAB."""
    try:
        whole = as_index(number)
    except TypeError:
        raise TypeError(f"net.{name} takes whole numbers from 1, got {number!r}.") from None
    if not 1 <= whole <= count:
        why = "keeps MATLAB's numbers, which start at 1" if whole < 1 else f"ends at {count}"
        raise IndexError(f"net.{name} {why}, got index {whole}.")
    return whole


class Cells:
    """One cell per layer and source. A single index runs down the columns, as in MATLAB."""

    __slots__ = ("_name", "_net", "_sources", "_topology")

    def __init__(self, net: "Network", name: str, first_source: int) -> None:
        self._net, self._name, self._topology = net, name, net._topology
        from_layers = first_source not in (BIAS, INPUT)
        count = len(self._topology.layers) if from_layers else 1
        self._sources = range(first_source, first_source + count)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._topology.layers), len(self._sources)

    def _locate(self, key: Any) -> tuple[int, int]:
        """Return the layer and the source that an index names."""
        rows, columns = self.shape
        if type(key) is tuple and len(key) == 2:
            layer = check_number(key[0], rows, self._name)
            return layer, self._sources[check_number(key[1], columns, self._name) - 1]
        column, row = divmod(check_number(key, rows * columns, self._name) - 1, rows)
        return row + 1, self._sources[column]

    def _is_connected(self, layer: int, source: int) -> bool:
        return source in self._topology.rows[layer - 1]

    def __len__(self) -> int:
        return self.shape[0] * self.shape[1]

    def __getitem__(self, key: Any) -> Any:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        return (self[number] for number in range(1, len(self) + 1))


class WeightCells(Cells):
    """Reads give the weights as they were when the cells were taken; writes go to the network."""

    __slots__ = ("_weights",)

    def __init__(self, net: "Network", name: str, first_source: int) -> None:
        super().__init__(net, name, first_source)
        self._weights = net._weights

    def __getitem__(self, key: Any) -> Array:
        layer, source = self._locate(key)
        if not self._is_connected(layer, source):
            return np.empty((0, 0))
        return self._topology.part(self._weights, layer, source)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._assign({key: value})

    def assign_all(self, cells: Any) -> None:
        """Take every cell from other cells, a list in their order, or a list of rows."""
        rows, columns = self.shape
        values = list(cells)
        if len(values) == rows < len(self) and all(len(row) == columns for row in values):
            values = [values[row][column] for column in range(columns) for row in range(rows)]
        if len(values) != len(self):
            raise ValueError(f"net.{self._name} has {rows}x{columns} cells, got {len(values)}.")
        self._assign(dict(enumerate(values, start=1)))

    def _assign(self, values: dict[Any, Any]) -> None:
        net = self._net
        self._topology, weights = net._topology, net._weights.copy()  # earlier reads stay as is
        for key, value in values.items():
            layer, source = self._locate(key)
            label = f"net.{self._name}[{key}]".replace("(", "").replace(")", "")
            array = as_array([] if value is None else value, label)
            if self._is_connected(layer, source):
                part = self._topology.part(weights, layer, source)
                part[...] = self._fitting(array, part.shape, source, label)
            elif array.size:
                raise ValueError(f"{label} is not connected in this network, so it stays empty.")
        self._weights = net._weights = weights
        net._has_weights = True

    def _fitting(self, array: Array, shape: tuple[int, ...], source: int, label: str) -> Array:
        is_vector = 1 in shape and (array.ndim < 2 or (source == BIAS and 1 in array.shape))
        if array.shape != shape and not (is_vector and array.size == shape[0] * shape[1]):
            if not (self._net._input.size and self._net._output.size):
                advice = "The network has no sizes yet: call net = configure(net, x, t) first"
            elif array.shape == shape[::-1]:
                advice = "Transpose it with .T"
            else:
                advice = f"Shape it with reshape(w, {shape[0]}, {shape[1]})"
                if source == INPUT and self._net._input.size != shape[1]:
                    advice += (
                        f"; processing turns the {self._net._input.size} inputs into {shape[1]}"
                    )
            raise ValueError(
                f"{label} must be {shape_text(shape)}, got {shape_text(array.shape)}. {advice}."
            )
        if np.count_nonzero(np.isfinite(array)) < array.size:
            raise ValueError(f"{label} must be finite, got NaN or infinity.")
        return array.reshape(shape)

    def __repr__(self) -> str:
        rows, columns = self.shape
        return "\n".join(
            "  ".join(f"[{shape_text(self[i, j].shape)}]" for j in range(1, columns + 1))
            for i in range(1, rows + 1)
        )
