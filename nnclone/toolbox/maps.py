"""The functions that make self-organising maps, competitive layers and LVQ networks."""

import math
from typing import Any

import numpy as np

from nnclone.arrays import Data, as_array, as_count
from nnclone.engine.topology import BIAS, Layer, Link, from_input, from_layer
from nnclone.functions.class_shares import CLASS_SHARES
from nnclone.functions.grids import GRID_DISTANCES, GRIDS
from nnclone.functions.transfer import TRANSFERS
from nnclone.functions.weighting import WEIGHT_FUNCTIONS
from nnclone.network.network import Network
from nnclone.network.parts import LayerTraits, WeightTraits
from nnclone.network.ports import Port, step
from nnclone.network.state import State
from nnclone.network.views.layers import as_dimensions
from nnclone.options import named_options
from nnclone.parameters import FunctionOrName
from nnclone.toolbox.building import given_or
from nnclone.toolbox.taught import configured, learning, taught_network

_INPUT_WEIGHTS = (1, from_input(1))
_MAP_PLOTS = tuple(f"plotsom{name}" for name in ("top", "nc", "nd", "planes", "hits", "pos"))
_LVQ_PLOTS = ("plotperform", "plottrainstate", "ploterrhist", "plotconfusion", "plotroc")
_MAP_OPTIONS = ("dimensions", "coverSteps", "initNeighbor", "topologyFcn", "distanceFcn")
_SUM_TOLERANCE = 1e-2  # scripts write a third as 0.33


def _competing(size: Any, has_bias: bool = False) -> Layer:
    link = Link(from_input(1), function=WEIGHT_FUNCTIONS["negdist"])
    neurons = as_count(size, "The number of neurons", least=1)
    return Layer(neurons, TRANSFERS["compet"], (link,), has_bias)


def _map(dimensions: Data, topology: Any, distance: Any, own: WeightTraits, trainer: str) -> State:
    grid = as_dimensions(dimensions)
    traits = LayerTraits(
        dimensions=grid if len(grid) > 1 else (),
        topology_function=GRIDS[given_or(topology, "hextop")].name,
        distance_function=GRID_DISTANCES[given_or(distance, "linkdist")].name,
    )
    layers = [(_competing(math.prod(grid)), traits.laid_out(math.prod(grid)))]
    return taught_network("Self-Organizing Map", layers, {_INPUT_WEIGHTS: own}, trainer, _MAP_PLOTS)


def _batch_map(dimensions: Data, steps: Any, radius: Any, topology: Any, distance: Any) -> State:
    steps, radius = given_or(steps, 100), given_or(radius, 3)
    own = learning("initsompc", "learnsomb", init_neighborhood=radius, steps=steps)
    state = _map(dimensions, topology, distance, own, "trainbu")
    state.settings["train"].values.epochs = max(200, math.ceil(2 * own.learning.values.steps))
    return state


def _sort_out_pairs(given: list[Any]) -> dict[str, Any]:
    """Return selforgmap's arguments by name. A name-value pair may stand in any two places."""
    chosen: dict[str, Any] = dict.fromkeys(_MAP_OPTIONS)
    pairs, place = [], 0
    while place < len(given):
        value = given[place]
        is_option = isinstance(value, str) and value.lower() in map(str.lower, _MAP_OPTIONS)
        # The first three places take numbers, so text there can only be a name.
        if is_option or place >= len(_MAP_OPTIONS) or (place < 3 and isinstance(value, str)):
            pairs += given[place : place + 2]
            place += 2
        else:
            chosen[_MAP_OPTIONS[place]] = value
            place += 1
    return chosen | named_options("selforgmap", pairs, _MAP_OPTIONS)


def selforgmap(
    dimensions: Data = (8, 8),
    coverSteps: int = 100,
    initNeighbor: int = 3,
    topologyFcn: FunctionOrName = "hextop",
    distanceFcn: FunctionOrName = "linkdist",
    *more: Any,
) -> Network:
    """Make a self-organising map. ``train(net, x)`` lays its neurons over the samples.

    MATLAB's name-value pairs work too, as in ``selforgmap([5, 5], 'topologyFcn', 'gridtop')``.

    Parameters
    ----------
    dimensions : int or list of int
        The sides of the grid.
    coverSteps : int
        The epochs in which the radius of the neighbourhood falls to 1.
    initNeighbor : float
        The first radius.
    topologyFcn : {'hextop', 'gridtop', 'tritop', 'randtop'}
    distanceFcn : {'linkdist', 'dist', 'mandist', 'boxdist'}

    Returns
    -------
    Network
        Its output has a 1 for the neuron that is nearest to a sample; `vec2ind` gives its number.

    Examples
    --------
    >>> x, _ = iris_dataset()
    >>> net = train(selforgmap([4, 3]), x)
    >>> net.IW[1,1].shape, net(x).shape
    ((12, 4), (12, 150))
    """
    given = [dimensions, coverSteps, initNeighbor, topologyFcn, distanceFcn, *more]
    chosen = _sort_out_pairs(given)
    chosen["dimensions"] = given_or(chosen["dimensions"], (8, 8))
    return Network(_batch_map(*chosen.values()))


def newsom(
    P: Data,
    dimensions: Data = (5, 8),
    topologyFcn: FunctionOrName = "hextop",
    distanceFcn: FunctionOrName = "linkdist",
    steps: Any = 100,
    radius: Any = None,
    tune_lr: Any = None,
    tune_nd: Any = None,
) -> Network:
    """Make a `selforgmap` whose neurons already lie over P.

    The oldest form, ``newsom(PR, dimensions, topologyFcn, distanceFcn, order_lr, order_steps,
    tune_lr, tune_nd)``, makes a map that learns sample by sample, by `learnsom`. A fifth argument
    of 1 or less selects it.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        Inputs, or their ranges of shape (R, 2).
    dimensions, topologyFcn, distanceFcn
        As in `selforgmap`.
    steps, radius
        `selforgmap`'s coverSteps and initNeighbor (3).
    tune_lr, tune_nd
        Only for the oldest form: the learning rate (0.02) and the radius (1) after the ordering.

    Examples
    --------
    >>> x, _ = iris_dataset()
    >>> newsom(x, [2, 3]).layers[1].positions.shape
    (2, 6)
    """
    dimensions = given_or(dimensions, (5, 8))
    is_rate = np.all(as_array(given_or(steps, 100), "steps") <= 1)
    if not is_rate and tune_lr is None and tune_nd is None:
        return configured(_batch_map(dimensions, steps, radius, topologyFcn, distanceFcn), P)
    own = learning(
        "midpoint",
        "learnsom",
        order_lr=steps if is_rate else 0.9,
        order_steps=given_or(radius, 1000),
        tune_lr=given_or(tune_lr, 0.02),
        tune_nd=given_or(tune_nd, 1),
    )
    state = _map(dimensions, topologyFcn, distanceFcn, own, "trainr")
    state.settings["train"].values.epochs = 100
    return configured(state, P)


def _competitive(size: Any, rate: Any, conscience: Any) -> State:
    weights = {
        _INPUT_WEIGHTS: learning("midpoint", "learnk", lr=given_or(rate, 0.01)),
        (1, BIAS): learning("initcon", "learncon", lr=given_or(conscience, 0.001)),
    }
    layers = [(_competing(given_or(size, 5), has_bias=True), LayerTraits("Competitive"))]
    return taught_network("Competitive Neural Layer", layers, weights, "trainru", ())


def competlayer(
    numClasses: int = 5, kohonenLR: float = 0.01, conscienceLR: float = 0.001
) -> Network:
    """Make a competitive layer. ``train(net, x)`` sorts the samples into clusters of like sizes.

    Parameters
    ----------
    numClasses : int
        The number of neurons, one for each cluster.
    kohonenLR : float
        The learning rate of the weights.
    conscienceLR : float
        That of the biases, which help the neurons that seldom win.

    Examples
    --------
    >>> net = competlayer(2, 0.1)
    >>> net.trainParam.epochs = 50
    >>> net = train(net, [0, 0, 10, 10])
    >>> np.sort(net.IW[1,1].ravel()).round()
    array([ 0., 10.])
    """
    return Network(_competitive(numClasses, kohonenLR, conscienceLR))


def newc(P: Data, S: int, KLR: float = 0.01, CLR: float = 0.001) -> Network:
    """Make a `competlayer` whose S neurons start in the middle of P.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        Inputs, or their ranges of shape (R, 2).
    S : int
    KLR, CLR : float
        The learning rates of the weights and of the biases.

    Examples
    --------
    >>> newc([[0, 1], [0, 4]], 2).IW[1,1]
    array([[0.5, 2. ],
           [0.5, 2. ]])
    """
    return configured(_competitive(S, KLR, CLR), P)


def _lvq(size: Any, rate: Any, rule: Any) -> State:
    weights = {
        _INPUT_WEIGHTS: learning("midpoint", given_or(rule, "learnlv1"), lr=given_or(rate, 0.01)),
        (2, from_layer(1)): learning("initlvq", ""),
    }
    classes = Layer(0, TRANSFERS["purelin"], (Link(from_layer(1)),), has_bias=False)
    layers = [(_competing(given_or(size, 10)), LayerTraits()), (classes, LayerTraits())]
    output = Port([step(CLASS_SHARES.name)])
    return taught_network("LVQ Network", layers, weights, "trainr", _LVQ_PLOTS, output=output)


def lvqnet(
    hiddenSize: int = 10, lvqLR: float = 0.01, lvqLF: FunctionOrName = "learnlv1"
) -> Network:
    """Make a classifier that learns by vector quantisation (LVQ). Give it targets from `ind2vec`.

    Each class owns some of the neurons, in proportion to its samples, and a sample gets the class
    of the nearest neuron.

    Parameters
    ----------
    hiddenSize : int
        The number of competing neurons.
    lvqLR : float
        The learning rate.
    lvqLF : {'learnlv1', 'learnlv2'}
        learnlv2 only refines a network that learnlv1 has trained.

    Examples
    --------
    >>> x, t = [0, 1, 8, 9], ind2vec([1, 1, 2, 2])
    >>> vec2ind(train(lvqnet(2), x, t)(x)).tolist()
    [1, 1, 2, 2]
    """
    return Network(_lvq(hiddenSize, lvqLR, lvqLF))


def newlvq(P: Data, S: int, PC: Data, LR: float = 0.01, LF: Any = "learnlv1") -> Network:
    """Make an `lvqnet` whose S neurons start in the middle of P.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        Inputs, or their ranges of shape (R, 2).
    S : int
    PC : list of float
        Each class's share of the neurons. They add up to 1.
    LR, LF
        The learning rate and the rule.

    Examples
    --------
    >>> newlvq([[0, 1]], 4, [0.75, 0.25]).LW[2,1]
    array([[1., 1., 1., 0.],
           [0., 0., 0., 1.]])
    """
    shares = as_array(PC, "PC").ravel()
    if not (np.all(shares >= 0) and abs(shares.sum() - 1) <= _SUM_TOLERANCE * len(shares)):
        raise ValueError(
            "PC must hold a share for each class, and the shares must add up to 1, but it is "
            f"{PC!r}."
        )
    state = _lvq(S, LR, LF)
    output = state.outputs[0].fitted(np.eye(len(shares)))
    settings = output.steps[0].settings
    assert settings
    settings.classRatios = shares[:, None].copy()
    state.set_ports(state.inputs, [output])
    return configured(state, P)
