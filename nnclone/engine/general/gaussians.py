"""A short way to the outputs of a radial layer, where no derivatives are wanted.

The layer gives exp(-(d b)^2) for a distance d and a bias b. That is exp(-b^2 d^2), which needs no
square root, and can be computed in the array that holds d^2.
"""

from functools import partial

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.general.weights import Weights
from nnclone.engine.topology import BIAS, Topology
from nnclone.functions.weighting import Weighting


def gaussian_layers(topology: Topology, weights: Weights) -> dict[int, Weighting]:
    """Return, by layer number, the function from what its only link reads to its outputs."""
    layers: dict[int, Weighting] = {}
    for number, layer in enumerate(topology.layers, start=1):
        is_scaled = layer.has_bias and layer.net_input.combine is np.multiply
        if not (layer.transfer.is_gaussian and is_scaled and len(layer.links) == 1):
            continue
        [link] = layer.links
        rates = -np.square(weights.parts[number, BIAS])
        if link.function.bind_squared and np.isfinite(rates).all():
            squares = link.function.bind_squared(weights.parts[number, link.source])
            layers[number] = partial(_bumps, squares, rates)
    return layers


def _bumps(squares: Weighting, rates: Array, p: Array) -> Array:
    exponents = squares(p)
    exponents *= rates
    return np.exp(exponents, exponents)
