"""A flat weight vector, cut into the matrices that the passes use."""

from nnclone.arrays import Array
from nnclone.engine.topology import Place, Topology
from nnclone.functions.weighting import Weighting


class Weights:
    """For each place: its (neurons, rows) matrix, and a link's weight function bound to it."""

    def __init__(self, topology: Topology, flat: Array) -> None:
        self.parts: dict[Place, Array] = {}
        self.weightings: dict[Place, Weighting] = {}
        layers = zip(topology.layers, topology.matrices(flat), topology.rows, strict=True)
        for number, (layer, matrix, rows) in enumerate(layers, start=1):
            for source, own_rows in rows.items():
                self.parts[number, source] = matrix[own_rows].T
            for link in layer.links:
                place = (number, link.source)
                self.weightings[place] = link.function.bind(self.parts[place])
