"""The layers of a saved network and their connections, and whether we can run them."""

from typing import Any

import numpy as np

from nnclone.engine.topology import BIAS, INPUT, Layer
from nnclone.files.mat.fields import count, entries, field, text
from nnclone.files.mat.restricted import Place
from nnclone.functions.processing import PROCESSING
from nnclone.functions.transfer import TRANSFERS
from nnclone.structs import Struct

WEIGHTS = ("b", "IW", "LW")
PROPERTIES = ("biases", "inputWeights", "layerWeights")


class Wiring:
    def __init__(self, fields: Struct) -> None:
        self.fields, self.layers = fields, entries(fields.layers)
        self.inputs = entries(fields.inputs)
        size = len(self.layers)
        shapes = {"bias": 1, "input": len(self.inputs), "layer": size, "output": 1}
        self.connected = {
            kind: np.reshape(fields[f"{kind}Connect"], (size, columns)) != 0
            for kind, columns in shapes.items()
        }

    def by_place(self, owner: Any, names: tuple[str, str, str]) -> dict[Place, Any]:
        """Return the connected entries of the cells for biases, inputs and layers."""
        found = {}
        for name, kind, first in zip(
            names, ("bias", "input", "layer"), (BIAS, INPUT, 1), strict=True
        ):
            cells, connected = entries(field(owner, name)), self.connected[kind]
            if len(cells) != connected.size:
                raise ValueError(f"{name} has {len(cells)} cells, not {connected.size}")
            for row, column in np.argwhere(connected).tolist():
                found[row + 1, first + column] = cells[row * connected.shape[1] + column]
        return found

    def missing_features(self) -> list[str]:
        """Return what the network needs and nnclone lacks."""
        feeds, outputs = self.connected["layer"], self.connected["output"][:, 0]
        weights = [
            weight
            for name in PROPERTIES[1:]
            for weight in entries(field(self.fields, name))
            if isinstance(weight, Struct)
        ]
        is_fed = feeds.any(axis=1) | self.connected["input"].any(axis=1)
        lacks = {
            "delays": any(np.ravel(field(w, "delays", 0)).tolist() != [0] for w in weights),
            f"{len(self.inputs)} separate inputs": len(self.inputs) != 1,
            f"{outputs.sum()} separate outputs": outputs.sum() != 1,
            "recurrent or backward connections": np.triu(feeds).any(),
            "layers off the path from input to output": not all(
                is_fed & (feeds.any(axis=0) | outputs)
            ),
        }
        return [name for name, holds in lacks.items() if holds] + self._missing_functions(weights)

    def _missing_functions(self, weights: list[Struct]) -> list[str]:
        lacks = []
        for name in (text(weight, "weightFcn", "dotprod") for weight in weights):
            if name != "dotprod":
                kind = "radial or competitive layers, with the" if "dist" in name else "the"
                lacks.append(f"{kind} weight function {name!r}")
        for layer in self.layers:
            if (name := text(layer, "netInputFcn", "netsum")) != "netsum":
                lacks.append(f"the net input function {name!r}")
            if (name := text(layer, "transferFcn")) not in TRANSFERS:
                lacks.append(f"the transfer function {name!r} (register_transfer, then load again)")
        for port in (*self.inputs, *entries(self.fields.outputs)):
            for name in entries(field(port, "processFcns")):
                if name not in PROCESSING:
                    lacks.append(f"the processing function {name!r}")
        return list(dict.fromkeys(lacks))

    def layer_list(self) -> list[Layer]:
        fed = np.hstack([self.connected["input"], self.connected["layer"]])
        return [
            Layer(
                count(layer, "size"),
                TRANSFERS[layer.transferFcn],
                tuple(np.flatnonzero(sources).tolist()),
                bool(bias[0]),
            )
            for layer, sources, bias in zip(self.layers, fed, self.connected["bias"], strict=True)
        ]
