"""Which engine runs a topology: the dense one where it can, and otherwise the general one.

Most programs never need the general engine, so it is loaded on first use.
"""

from nnclone.arrays import Array
from nnclone.engine.dense import simulation
from nnclone.engine.dense.layout import dense_layout
from nnclone.engine.dense.objective import DenseObjective
from nnclone.engine.idle import ObjectiveWithIdle, without_idle_links
from nnclone.engine.objective import Objective
from nnclone.engine.problem import Feed, Map, Problem, Subsets
from nnclone.engine.topology import Topology


def objective_for(
    topology: Topology, weights: Array, problem: Problem, subsets: Subsets, second_order: bool
) -> Objective:
    """Return the objective over ``weights[topology.learning_positions]``; the others stay fixed.

    `second_order` says that `least_squares` will be called.
    """
    if layout := dense_layout(topology):
        return DenseObjective(layout, problem, subsets, second_order)
    reduced = without_idle_links(topology, problem.feed)
    if layout := dense_layout(reduced):
        inner = DenseObjective(layout, problem, subsets, second_order)
        return ObjectiveWithIdle(inner, topology, reduced)
    from nnclone.engine.general.objective import GeneralObjective

    return GeneralObjective(topology, weights, problem, subsets)


def simulate_samples(
    topology: Topology, weights: Array, x: Array, process: Map, restore: Map
) -> Array:
    """Return the outputs for independent samples. This is `simulate` at the least cost per call."""
    layout = dense_layout(topology)
    if layout and layout.takes_x_whole:
        return simulation.simulate(layout, weights, x, process, restore)
    return simulate(topology, weights, Feed(x, process, 1, x.shape[1]), restore)[0]


def simulate(
    topology: Topology, weights: Array, feed: Feed, restore: Map
) -> tuple[Array, list[Array] | None]:
    """Return the outputs, after `restore`, and the final layer states in the form of the feed's."""
    if layout := dense_layout(topology):
        feed = layout.stacked(feed)
        return simulation.simulate(layout, weights, feed.x, feed.process, restore), None
    from nnclone.engine.general.simulation import simulate as simulate_general

    outputs, final_states = simulate_general(topology, weights, feed)
    return restore(outputs), final_states
