"""view and print(net) for every kind of network."""

import io
from itertools import combinations, pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest
from exported import networks_in_time, static_networks

from nnclone import network, view
from nnclone.plots.wires import Terminal, Wire, WireRouter
from nnclone.toolbox.maps import selforgmap


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def kind(name):
    others = {"map": selforgmap([8, 6]), "empty": network(), "unwired": network(2, 2)}
    static = {key: net for key, (net, _) in static_networks().items()}
    return (static | networks_in_time() | others)[name]


@pytest.mark.parametrize(
    ("name", "drawn", "printed"),
    [
        (
            "open_narx",
            ["x(t)", "y(t)", "0:1", "[1 3]", "open loop: you give the measured values"],
            ["input 1 (delays 0:1) and input 2 (delays [1 3])", "open loop: input 2", "by time"],
        ),
        ("closed_narx", ["0:1", "[1 3]"], ["layer 2 (delays [1 3])", "closed loop"]),
        ("ahead", ["y(t+1)", "0:1"], ["1 step ahead"]),
        ("hopfield", ["satlins", "1"], ["fed by layer 1 (delay 1)"]),
        (
            "looped",
            ["Input 2", "Output 1", "Output 3", "negdist", "×", "[0 2]"],
            ["input 2 (negdist, delays 0:1)", "output 3", "netprod"],
        ),
        (
            "general_regression",
            ["dist", "normprod", "×"],
            ["(dist), netprod", "(normprod), no bias"],
        ),
        ("with_netinv", ["netinv"], ["5 netinv\n"]),
        ("map", ["8x6\nhextop", "48", "negdist"], ["48 compet, grid 8x6 hextop with linkdist"]),
        ("empty", [], ["no layers"]),
        ("unwired", ["Layer 2"], ["fed by nothing"]),
    ],
)
def test_each_kind_is_drawn_and_printed(name, drawn, printed):
    net = kind(name)
    figure = view(net)
    figure.savefig(io.BytesIO(), dpi=30)
    texts = [text.get_text() for text in figure.axes[0].texts]
    assert set(drawn) <= set(texts)
    assert texts.count("W") == np.sum(net.inputConnect) + np.sum(net.layerConnect)
    for part in printed:
        assert part in str(net)


def test_wires_avoid_the_boxes_and_each_other():
    starts = [Terminal(0, h) for h in (-1.17, 0, 1.17)] + [Terminal(c, 0) for c in (1, 2, 3)]
    heights = np.random.default_rng(0).permutation(6) * 0.4 - 0.8  # one of them is 0
    wires = [
        Wire(s, Terminal(c, h)) for c in (1, 2, 3) for s, h in zip(starts, heights, strict=True)
    ]
    wiring = WireRouter([0.5, 2, 2, 2, 0.5], wires, -1.5, 1.5)
    pieces = []
    for wire in wires:
        corners = wiring.corners(wire)
        assert corners[0] == (wiring.rights[wire.start.column], wire.start.height)
        assert corners[-1] == (wiring.lefts[wire.end.column], wire.end.height)
        pieces += [(wire.start, *np.sort(piece, axis=0)) for piece in pairwise(corners)]
    for _, low, high in pieces:
        assert (low == high).any()  # level or upright
        for left, right in zip(wiring.lefts, wiring.rights, strict=True):
            assert high[0] <= left or low[0] >= right or abs(low[1]) > 1.5
    for (source, low, high), (other, other_low, other_high) in combinations(pieces, 2):
        shared = np.minimum(high, other_high) - np.maximum(low, other_low)
        assert source == other or shared.min() < -1e-9 or shared.max() < 1e-9
