"""Input importance from the weights alone, by Garson's and by Olden's method.

Let W[h, i] be the weight from input i to hidden neuron h, and V[o, h] the weight from there to
output o. Garson (1991), "Interpreting neural-network connection weights", shares each |V[o, h]|
among the inputs in proportion to |W[h, i]|, and adds up each input's shares. Olden and Jackson
(2002), "Illuminating the black box", add the products V[o, h] W[h, i] with their signs, which is
the matrix product V W. With more layers, it is the product of all their matrices.

Both ignore the biases, and so treat all neurons of a layer as rising with the same slope.
"""

from itertools import pairwise

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.topology import Layer, from_input, from_layer
from nnclone.functions.transfer import Transfer
from nnclone.functions.transforms import KeepRows, Rescale
from nnclone.functions.weighting import DOTPROD, NETSUM
from nnclone.network.ports import Port
from nnclone.network.state import State
from nnclone.toolbox.classes import share


def garson(state: State) -> Array:
    """Return each input row's share in percent, as (inputs, outputs)."""
    matrices = _chain(state)
    if len(matrices) != 2:
        raise ValueError(
            f"Garson's method needs one hidden layer, but the network has {len(matrices) - 1}. "
            "Use method='olden' or method='permutation'."
        )
    into, out_of = map(np.abs, matrices)
    within_neuron = np.nan_to_num(share(into, into.sum(axis=1, keepdims=True)))
    sums = (out_of @ within_neuron).T
    return 100 * share(sums, sums.sum(axis=0))


def olden(state: State) -> Array:
    """Return each input row's sum of signed products, as (inputs, outputs)."""
    product, *later = _chain(state)
    for matrix in later:
        product = matrix @ product
    return product.T


def _refuse(cause: str) -> ValueError:
    return ValueError(
        f"The weights of this network do not show the importance of its inputs, because {cause}. "
        "Use method='permutation'."
    )


def _chain(state: State) -> list[Array]:
    """Return the layers' matrices, from the user's input rows to the user's output rows."""
    topology = state.topology
    numbers = range(1, len(topology.layers) + 1)
    sources = [from_input(1), *(from_layer(before) for before, _ in pairwise(numbers))]
    found = [[link.source for link in layer.links] for layer in topology.layers]
    is_chain = found == [[source] for source in sources] and topology.outputs == (numbers[-1],)
    if not is_chain or len(state.inputs) != 1:
        raise _refuse("its layers are not one chain from one input to one output")
    for number, layer in enumerate(topology.layers, start=1):
        _check_layer(layer, number, is_last=number == numbers[-1])

    matrices = [topology.part(state.weights, *place) for place in enumerate(sources, start=1)]
    last = topology.layers[-1]
    if not last.transfer.elementwise and last.size > 1:  # softmax ignores what all classes share
        matrices[-1] = matrices[-1] - matrices[-1].mean(axis=0)
    matrices[0] = matrices[0] @ _row_map(state.input) * _input_scales(state.input)
    matrices[-1] = _row_map(state.output).T @ matrices[-1]
    return matrices


def _check_layer(layer: Layer, number: int, is_last: bool) -> None:
    [link] = layer.links
    if link.function != DOTPROD or layer.net_input != NETSUM:
        raise _refuse(f"layer {number} does not form a weighted sum")
    if not (_rises(layer.transfer) or (is_last and layer.transfer.gives_probabilities)):
        raise _refuse(
            f"the function {layer.transfer.name} of layer {number} is not an increasing function"
        )


def _rises(transfer: Transfer) -> bool:
    """Try the function, since it may be a user's own."""
    n = np.linspace(-5, 5, 100)[None]
    a = np.empty_like(n)
    transfer.forward(n, a)
    return transfer.elementwise and bool(np.all(np.diff(a) >= 0))


def _row_map(port: Port) -> Array:
    """Return (processed rows, user's rows), with 1 where a row is kept, or -1 if it is mirrored."""
    rows = np.eye(port.size)
    for transform in port.transforms:
        if isinstance(transform, Rescale):
            rows = rows * np.sign(transform.gain)
        elif isinstance(transform, KeepRows):
            rows = rows[transform.keep]
        else:
            raise _refuse("its processing mixes or adds rows, as processpca and fixunknowns do")
    return rows


def _input_scales(port: Port) -> Array:
    """Return the factors that make the weights of different inputs comparable."""
    half_ranges: Array = (port.ranges[:, 1] - port.ranges[:, 0]) / 2
    if port.rescales():
        return np.sign(half_ranges)  # the weight of a constant input is only a second bias
    if not np.isfinite(half_ranges).all():
        raise _refuse("its inputs are not scaled, and their ranges are not known")
    return half_ranges
