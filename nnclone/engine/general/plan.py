"""The order in which a topology's layers run.

Layers that feed one another, directly or not, form a loop, and must run step by step together.
Every other layer is a group of its own, and runs once for all steps. A delay that is as long as the
series reads only the initial states, so on a matrix, which is one step, no network has a loop.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from nnclone.engine.topology import Layer, Link, Place, Source, Topology, from_layer


class Node(NamedTuple):
    """A layer, with its links sorted by whether they come from its own group."""

    number: int
    source: Source  # the layer as others read it
    layer: Layer
    inner: tuple[Link, ...]
    outer: tuple[Link, ...]
    needs_terms: bool  # its derivatives read what its weight functions gave


class Group:
    """Layers in the order in which they run within one step.

    Attributes
    ----------
    state
        The layers whose outputs matter beyond their step or beyond the group, each with its rows
        in the group's state vector of `state_size` rows.
    delays
        The delays, above 0 and ascending, at which the group reads its own state.
    """

    def __init__(self, plan: "Plan", numbers: list[int]) -> None:
        topology = plan.topology
        self.nodes: list[Node] = []
        # The state keeps the outputs, what is read with a delay, and what other groups read.
        kept, delays = set(topology.outputs), set()
        for number in numbers:
            layer = topology.layers[number - 1]
            inner = tuple(
                link for link in plan.layer_links[number] if link.source.number in numbers
            )
            outer = tuple(link for link in layer.links if link not in inner)
            is_linear = layer.net_input.is_sum and all(li.function.is_product for li in layer.links)
            self.nodes.append(Node(number, from_layer(number), layer, inner, outer, not is_linear))
            for link in inner:
                if lags := [delay for delay in link.delays if 0 < delay < plan.horizon]:
                    kept.add(link.source.number)
                    delays.update(lags)
        for number in set(plan.order) - set(numbers):
            kept.update(link.source.number for link in plan.layer_links[number])
        self.delays = sorted(delays)
        self.neurons = sum(node.layer.size for node in self.nodes)
        self.state: dict[Source, slice] = {}
        self.state_size = 0
        for source in map(from_layer, sorted(kept.intersection(numbers))):
            self.state[source] = slice(self.state_size, self.state_size + topology.size_of(source))
            self.state_size = self.state[source].stop


class Plan:
    """How to run a topology on `horizon` steps, or on more if `horizon` exceeds every delay.

    Attributes
    ----------
    layer_links
        For each layer, the links that read what a layer gives during the series.
    order
        The layers that run, so that a link with no delay always reads an earlier one.
    groups
        The same layers in groups. A group reads only itself and earlier groups.
    """

    def __init__(self, topology: Topology, horizon: int, all_layers: bool) -> None:
        self.topology, self.horizon = topology, horizon
        self.layer_links = {
            number: [li for li in layer.links if li.source.is_layer and li.delays[0] < horizon]
            for number, layer in enumerate(topology.layers, start=1)
        }
        upstream = {number: self._upstream([number]) for number in self.layer_links}
        wanted = self._upstream(self.layer_links if all_layers else topology.outputs)
        self.order = [number for number in self._order_within_a_step() if number in wanted]
        # The layers of one loop have the same layers upstream, and later groups have more.
        members: dict[frozenset[int], list[int]] = {}
        for number in self.order:
            members.setdefault(upstream[number], []).append(number)
        self.groups = [Group(self, members[key]) for key in sorted(members, key=len)]

    @cached_property
    def whole(self) -> Group:
        """All the layers that run, as one group."""
        return Group(self, self.order)

    @cached_property
    def learning(self) -> dict[Place, slice]:
        """Where each bias and weight matrix that learns lies in the vector that trainers see."""
        topology, spans, end = self.topology, {}, 0
        for number, source in topology.places():
            if topology.learns(number, source):
                rows = topology.rows[number - 1][source]
                start, end = end, end + (rows.stop - rows.start) * topology.layers[number - 1].size
                spans[number, source] = slice(start, end)
        return spans

    def _upstream(self, numbers: Iterable[int]) -> frozenset[int]:
        """Return these layers and all that they depend on."""
        found, waiting = set(), list(numbers)
        while waiting:
            if (number := waiting.pop()) not in found:
                found.add(number)
                waiting.extend(link.source.number for link in self.layer_links[number])
        return frozenset(found)

    def _order_within_a_step(self) -> list[int]:
        needs = {
            number: [link.source.number for link in links if link.delays[0] == 0]
            for number, links in self.layer_links.items()
        }
        try:
            return list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            circle = error.args[1]
            path = " -> ".join(f"layer {number}" for number in circle)
            raise ValueError(
                f"The network has a loop with no delay: {path}. A layer cannot use its own output "
                "of the same time step. Give one of these weights a delay of at least 1, as in "
                f"net.layerWeights[{circle[1]}, {circle[0]}].delays = [1]."
            ) from None


_cached_plan = lru_cache(maxsize=32)(Plan)


def plan_for(topology: Topology, steps: int, all_layers: bool = False) -> Plan:
    """Return the plan for so many steps. It leaves out layers that no output needs, by default."""
    # All series that are longer than the longest delay share one plan.
    horizon = max(min(steps, topology.layer_delay + 1), 1)
    return _cached_plan(topology, horizon, all_layers)
