"""`network`: a network that its user wires by hand."""

from nnclone.arrays import Data, is_empty
from nnclone.engine.topology import Topology
from nnclone.network.network import Network
from nnclone.network.parts import WeightTraits
from nnclone.network.settings import Setting
from nnclone.network.state import State


def network(
    numInputs: int = 0,
    numLayers: int = 0,
    biasConnect: Data = None,
    inputConnect: Data = None,
    layerConnect: Data = None,
    outputConnect: Data = None,
) -> Network:
    """Make a network with any wiring. All arguments are also properties that you can set later.

    It starts with linear layers of size 0, zero weights, no scaling, no division and no trainer.
    For random weights, set each layer's ``initFcn = 'initnw'`` and call `init`.

    Parameters
    ----------
    numInputs, numLayers : int
    biasConnect : array_like, shape (numLayers,)
        1 for each layer that has a bias.
    inputConnect, layerConnect : array_like, shapes (numLayers, numInputs), (numLayers, numLayers)
        1 where the layer of that row reads the input, or the layer, of that column.
    outputConnect : array_like, shape (numLayers,)
        1 for each layer that gives an output.

    Examples
    --------
    >>> net = network(1, 2, [1, 1], [1, 0], [[0, 0], [1, 0]], [0, 1])
    >>> net.inputs[1].size, net.layers[1].size, net.layers[2].size = 3, 4, 1
    >>> net.numWeightElements
    21
    """
    settings = map(Setting.default, ("train", "perform", "divide"), ("", "mse", ""))
    traits = WeightTraits(Setting.default("learn", ""))
    state = State(Topology((), (), ()), (), (), (), settings, traits, "Custom Neural Network")
    state.has_weights = True  # they are zeros until init draws others
    state.stored.update(plotFcns=[], adaptFcn="")
    net = Network(state)
    net.numInputs, net.numLayers = numInputs, numLayers
    connections = {
        "biasConnect": biasConnect,
        "inputConnect": inputConnect,
        "layerConnect": layerConnect,
        "outputConnect": outputConnect,
    }
    for name, connected in connections.items():
        if not is_empty(connected):
            setattr(net, name, connected)
    return net
