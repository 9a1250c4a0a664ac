"""The layers of a saved network and their connections, and whether we can run them."""

from typing import Any

import numpy as np

from nnclone.arrays import as_array
from nnclone.engine.topology import BIAS, Layer, Link, Place, Source, SourceKind
from nnclone.files.mat.elements import Budget
from nnclone.files.mat.fields import count, entries, field, text
from nnclone.functions.processing import PROCESSING
from nnclone.functions.transfer import TRANSFERS
from nnclone.functions.weighting import NET_INPUT_FUNCTIONS, WEIGHT_FUNCTIONS
from nnclone.network.views.links import as_delays
from nnclone.structs import Struct

# MATLAB's cells for each kind of source.
WEIGHTS = dict(zip(SourceKind, ("b", "IW", "LW"), strict=True))
PROPERTIES = dict(zip(SourceKind, ("biases", "inputWeights", "layerWeights"), strict=True))
CONNECTIONS = dict(zip(SourceKind, ("biasConnect", "inputConnect", "layerConnect"), strict=True))


class Wiring:
    def __init__(self, fields: Struct) -> None:
        self.layers, self.inputs = entries(fields.layers), entries(fields.inputs)
        size = len(self.layers)
        self.connected = {
            kind: np.reshape(fields[CONNECTIONS[kind]], (size, columns)) != 0
            for kind, columns in zip(SourceKind, (1, len(self.inputs), size), strict=True)
        }
        has_output = np.reshape(fields.outputConnect, size)
        self.output_layers: list[int] = (np.flatnonzero(has_output) + 1).tolist()
        self.outputs = [entries(fields.outputs)[number - 1] for number in self.output_layers]
        self.properties = self.by_place(fields, PROPERTIES)

    def by_place(self, owner: Any, names: dict[SourceKind, str]) -> dict[Place, Any]:
        """Return the connected entries of the cells for biases, inputs and layers."""
        found = {}
        for kind, name in names.items():
            cells, connected = entries(field(owner, name)), self.connected[kind]
            if len(cells) != connected.size:
                raise ValueError(f"{name} has {len(cells)} cells, not {connected.size}")
            for row, column in np.argwhere(connected).tolist():
                found[row + 1, Source(kind, column + 1)] = cells[row * connected.shape[1] + column]
        return found

    def missing_functions(self) -> list[str]:
        """Return what the network needs and nnclone lacks."""
        lacks = []
        for own in self.properties.values():
            if (name := text(own, "weightFcn", "dotprod")) not in WEIGHT_FUNCTIONS:
                lacks.append(f"the weight function {name!r}")
        for layer in self.layers:
            if (name := text(layer, "netInputFcn", "netsum")) not in NET_INPUT_FUNCTIONS:
                lacks.append(f"the net input function {name!r}")
            if (name := text(layer, "transferFcn")) not in TRANSFERS:
                lacks.append(f"the transfer function {name!r} (register_transfer, then load again)")
        for port in (*self.inputs, *self.outputs):
            for name in entries(field(port, "processFcns")):
                if name not in PROCESSING:
                    lacks.append(f"the processing function {name!r}")
        return list(dict.fromkeys(lacks))

    def layer_list(self) -> list[Layer]:
        return [self._layer(number, saved) for number, saved in enumerate(self.layers, start=1)]

    def _layer(self, number: int, saved: Any) -> Layer:
        own = {source: value for (to, source), value in self.properties.items() if to == number}
        bias = own.pop(BIAS, None)
        return Layer(
            count(saved, "size"),
            TRANSFERS[saved.transferFcn],
            tuple(_link(source, own[source]) for source in sorted(own)),
            (number, BIAS) in self.properties,
            NET_INPUT_FUNCTIONS[text(saved, "netInputFcn", "netsum")],
            _learns(bias),
        )


def _link(source: Source, saved: Any) -> Link:
    delays = as_delays(as_array(field(saved, "delays", 0), "delays"), "delays")
    Budget().spend(entries=delays[-1])
    return Link(
        source, delays, WEIGHT_FUNCTIONS[text(saved, "weightFcn", "dotprod")], _learns(saved)
    )


def _learns(saved: Any) -> bool:
    return bool(np.all(field(saved, "learn", 1)))
