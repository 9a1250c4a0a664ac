"""What a network knows of its layers and weights, beyond what an engine needs."""

from dataclasses import dataclass
from typing import NamedTuple

from nnclone.network.settings import Setting
from nnclone.structs import Struct


class LayerTraits(NamedTuple):
    """Functions are held by name, so that a saved network opens whatever it names."""

    name: str = "Layer"
    init_function: str = "initnw"
    dimensions: tuple[int, ...] = ()  # of a map's grid; () stands for one row of all the neurons
    topology_function: str = ""
    distance_function: str = ""


def usual_layer_names(count: int) -> list[str]:
    """Return the names of the layers in a network that runs from the first to the last."""
    hidden = ["Hidden"] if count == 2 else [f"Hidden {number}" for number in range(1, count)]
    return [*hidden, "Output"][:count]


@dataclass
class WeightTraits:
    """How one weight matrix or bias starts and learns."""

    learning: Setting
    init_function: str = ""
    init_settings: Struct | None = None  # what the function took from the data; never changed

    def copy(self) -> "WeightTraits":
        return WeightTraits(self.learning.copy(), self.init_function, self.init_settings)
