"""Initial weights (Nguyen and Widrow 1990), drawn in MATLAB's order."""

import math

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.topology import INPUT, Topology
from nnclone.functions.transfer import Range
from nnclone.stream import symmetric


def initial_weights(topology: Topology, input_ranges: Array) -> Array:
    """Draw the flat weight vector, given the (inputs, 2) ranges of the processed input."""
    weights = np.zeros(topology.weight_count)
    ranges = {INPUT: input_ranges}
    layers = zip(topology.layers, topology.matrices(weights), strict=True)
    for number, (layer, matrix) in enumerate(layers, start=1):
        ranges[number] = np.array([layer.transfer.output_range], float).repeat(layer.size, axis=0)
        sources = np.concatenate([ranges[source] for source in layer.sources])
        sources = np.where(np.isinf(sources), np.sign(sources), sources)
        if not (layer.size and len(sources)):
            continue
        active_range = layer.transfer.active_range
        if math.isinf(active_range[1] - active_range[0]):
            w = symmetric(layer.size, len(sources))
            b = symmetric(layer.size) if layer.has_bias else np.empty(0)
        else:
            w, b = _nguyen_widrow(layer.size, sources, active_range)
        matrix[int(layer.has_bias) :] = w.T
        if layer.has_bias:
            matrix[0] = b
    return weights


def _nguyen_widrow(size: int, ranges: Array, active_range: Range) -> tuple[Array, Array]:
    """Spread the neurons' active regions evenly over the range of their inputs."""
    varies = ranges[:, 1] > ranges[:, 0]
    low, high = ranges[varies].T
    weights = np.zeros((size, len(ranges)))
    if not len(low):
        return weights, np.zeros(size)
    half_width = (active_range[1] - active_range[0]) / 2
    length = 0.7 * size ** (1 / len(low)) * half_width
    w = symmetric(size, len(low))
    w *= length / np.sqrt((w * w).sum(axis=1, keepdims=True))
    evenly = np.arange(1 - size, size, 2) / max(size - 1, 1)  # from -1 to 1
    b = length * evenly * np.sign(w[:, 0]) + sum(active_range) / 2
    gain = 2 / (high - low)  # fold in the map of each input's range onto [-1, 1]
    weights[:, varies] = w * gain
    return weights, b + w @ (1 - high * gain)
