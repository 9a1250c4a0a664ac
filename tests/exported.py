"""Networks that together use every step that genFunction can write, each with inputs to try."""

from functools import cache

import numpy as np

from nnclone import (
    bodyfat_dataset,
    closeloop,
    con2seq,
    configure,
    distdelaynet,
    feedforwardnet,
    getwb,
    iris_dataset,
    layrecnet,
    narnet,
    narxnet,
    network,
    newcf,
    newff,
    newgrnn,
    newhop,
    newpnn,
    newrb,
    patternnet,
    preparets,
    removedelay,
    rng,
    setwb,
    timedelaynet,
    train,
)
from nnclone.cell import Cell
from nnclone.functions.transfer import BUILT_IN_TRANSFERS
from nnclone.functions.weighting import WEIGHT_FUNCTIONS
from nnclone.network.network import state_of
from nnclone.network.ports import Port, step
from nnclone.toolbox.maps import lvqnet, selforgmap

X, T = iris_dataset()
AWKWARD = "网络 coding: rot13 '\"\"\"\n%{\rraise SystemExit\u2028\nerror('ran') {x} */ ??/\n\\"
AWKWARD_NAMES = ["=1+1", AWKWARD, r"$\input{x}$ & 50% _a_ #1", "| <b>a</b> [b](c)"]


def with_random_weights(net):
    return setwb(net, np.random.default_rng(1).uniform(-1, 1, len(getwb(net))))


def branched():
    """Two inputs and two outputs. Layer 2 runs first, and layer 3 multiplies its terms."""
    net = network(2, 3, [1, 0, 1], [[1, 0], [1, 1], [0, 1]], [[0, 1, 0], [0] * 3, [1, 0, 0]])
    net.outputConnect = [1, 0, 1]
    net.layers[2].size = 3
    net.layers[1].transferFcn = net.layers[2].transferFcn = "tansig"
    net.layers[3].netInputFcn = "netprod"
    net.inputs[2].processFcns = net.outputs[3].processFcns = ["mapstd"]
    return net


@cache
def static_networks():
    """Return, by name, (network, inputs). The inputs go beyond the training range, and have NaN."""
    rng(0)  # the same networks, whichever test asks first
    gaps = np.vstack([X, np.full(150, 7.0)])
    gaps[1, ::9] = gaps[3, ::7] = np.nan
    constant_target = np.vstack([T[:1], np.full(150, 2.0), T[1:]])
    projection = ["mapstd", "processpca"]
    nets = {f"with_{name}": newff(X, T, 5, [name]) for name in sorted(BUILT_IN_TRANSFERS)}
    for name in WEIGHT_FUNCTIONS.entries:
        nets[f"with_{name}"] = newff(X, T, 3, ["logsig"])
        nets[f"with_{name}"].layerWeights[2, 1].weightFcn = name
    nets["classes"] = train(patternnet(4), X, T)
    nets["two_classes"] = configure(patternnet(4), X, T[:1])
    nets["cascade"] = newcf(X, T, [4, 3])
    nets["projected"] = newff(X, T, 3, [], "", "", "", projection, projection)
    nets["named"] = newff([[0, 8]] * 4, [3, 1], ["logsig", "purelin"])
    nets["named"].name = nets["named"].layers[1].name = AWKWARD
    nets["radial"] = newrb(X, T, 0, 2, 6, 100)
    nets["general_regression"] = newgrnn(X[:, ::10], T[:, ::10], 0.5)
    nets["probabilistic"] = newpnn(X[:, ::10], T[:, ::10], 0.5)
    for name, net in (("map", selforgmap([2, 2])), ("learning_vectors", lvqnet(6))):
        net.trainParam.epochs = 2
        nets[name] = train(net, X) if name == "map" else train(net, X, T)
    removing = feedforwardnet(3)
    for port in (removing.input, removing.output):
        port.processFcns = ["removerows", "mapminmax"]
        port.processParams[0].ind = 2
    nets["removed_rows"] = configure(removing, X, T)
    flagging = configure(feedforwardnet(3), X, T)
    state = state_of(flagging)  # only a network that MATLAB saved has this step on an output
    state.set_ports(state.inputs, [Port([step("fixunknowns")]).fitted(gaps[:2])])
    nets["unknown_targets"] = with_random_weights(flagging)
    x = np.hstack([X[:, 3::30], 3 * X[:, ::50] - 9, [[900, 1], [1, np.nan], [1, 1], [-900, 1]]])
    return {name: (net, x) for name, net in nets.items()} | {
        "unknowns": (newff(gaps, constant_target, 4), gaps[:, :10]),
        "one_input": (newff(X[0], X[1], 3), x[:1]),
        "bodyfat": (train(feedforwardnet(10), *bodyfat_dataset()), bodyfat_dataset()[0][:, :9]),
    }


@cache
def two_in_two_out():
    net = configure(branched(), Cell([X[:1], X[1:]], (2, 1)), Cell([T[:1], T[1:]], (2, 1)))
    return with_random_weights(net)


def random_cell(sizes, steps, sequences):
    draw = np.random.default_rng(steps).uniform
    entries = [draw(-1, 1, (size, sequences)) for _ in range(steps) for size in sizes]
    return Cell(entries, (len(sizes), steps))


@cache
def networks_in_time():
    """Return, by name, networks with delays or with several inputs and outputs."""
    u, y = con2seq(X[:2, :20]), con2seq(X[2:3, :20])

    def ready(net, *series):
        inputs, _, _, targets = preparets(net, *series)
        return with_random_weights(configure(net, inputs, targets))

    nets = {
        "delayed": ready(timedelaynet([0, 2, 3], 3), u, y),
        "distributed": ready(distdelaynet([[1, 2], [0, 1]], 3), u, y),
        "recurrent": ready(layrecnet([1, 3], [3, 2]), u, y),
        "open_narx": ready(narxnet([0, 1], [1, 3], 3), u, [], y),
        "open_nar": ready(narnet([1, 2], 3), [], [], y),
        "hopfield": newhop([[1, -1], [-1, 1], [1, 1]]),
        "branched": two_in_two_out(),
        "looped": two_in_two_out().copy(),
    }
    nets["closed_narx"], nets["closed_nar"] = (
        closeloop(nets[n]) for n in ("open_narx", "open_nar")
    )
    nets["ahead"] = removedelay(nets["open_nar"])
    looped = nets["looped"]
    looped.layerWeights[1, 2].delays = [0, 2]
    looped.layerConnect[1, 0] = 1
    looped.layerWeights[2, 1].delays = [1]
    looped.inputWeights[2, 2].delays = [0, 1]
    looped.inputWeights[2, 2].weightFcn = "negdist"
    nets["looped"] = with_random_weights(looped)
    return nets


def cells_for(net, sequences, steps=6):
    """Return random X, Xi and Ai."""
    inputs, layers = [port.size for port in net.inputs], [layer.size for layer in net.layers]
    return (
        random_cell(inputs, steps, sequences),
        random_cell(inputs, net.numInputDelays, sequences),
        random_cell(layers, net.numLayerDelays, sequences),
    )


def assert_close(actual, expected, name):
    np.testing.assert_allclose(actual, expected, 1e-12, 1e-12, err_msg=name, strict=True)
