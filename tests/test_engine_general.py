"""The general engine on random wirings, against a plain simulation and complex steps."""

from contextlib import ExitStack
from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from test_engine import PLAIN, size_of

from nnclone.engine.choice import objective_for, simulate
from nnclone.engine.general import backward, curvature, gradient, newton, recurrence, simulation
from nnclone.engine.idle import ObjectiveWithIdle
from nnclone.engine.losses import OutputMap
from nnclone.engine.problem import Feed, Problem, Subset
from nnclone.engine.topology import Layer, Link, Topology, from_input, from_layer
from nnclone.functions.performance import PERFORMANCES
from nnclone.functions.transfer import TRANSFERS
from nnclone.functions.weighting import NET_INPUT_FUNCTIONS, WEIGHT_FUNCTIONS

pytestmark = pytest.mark.filterwarnings("ignore::nnclone.NnWarning")

# The reference takes many weight vectors at once, along a last axis.
WEIGHTINGS = {
    "dotprod": lambda w, p: (w[:, :, None] * p).sum(axis=1),
    "normprod": lambda w, p: (w[:, :, None] * p).sum(axis=1) / p.sum(axis=0),
    "dist": lambda w, p: np.sqrt(((w[:, :, None] - p) ** 2).sum(axis=1)),
    "negdist": lambda w, p: -np.sqrt(((w[:, :, None] - p) ** 2).sum(axis=1)),
    "mandist": lambda w, p: size_of(w[:, :, None] - p).sum(axis=1),
}
DELAYS = [(1,), (1,), (1, 2), (2,), (1, 3), (2, 3), (0,), (0,), (0,), (0, 1), (0, 2)]


@pytest.fixture(autouse=True)
def quiet_as_in_training():
    with np.errstate(all="ignore"):
        yield


def random_topology(random):
    count, input_sizes = (
        random.integers(1, 5),
        random.integers(1, 4, random.choice([0, 1, 1, 1, 2])),
    )
    rank, is_plain = random.permutation(count), random.random() < 0.5
    transfers = random.choice([*PLAIN, *["tansig", "logsig", "purelin"] * 3], count)

    def link(source, may_be_immediate):
        delays = DELAYS[random.integers(len(DELAYS) if may_be_immediate else 6)]
        function = "dotprod" if is_plain or random.random() < 0.5 else random.choice([*WEIGHTINGS])
        if function == "normprod" and source.is_layer and transfers[source.number - 1] != "logsig":
            function = "dotprod"  # the sum must stay away from 0
        return Link(source, delays, WEIGHT_FUNCTIONS[function], random.random() < 0.85)

    layers = []
    for i in range(count):
        links = [link(from_input(j + 1), True) for j in range(len(input_sizes))]
        links += [link(from_layer(j + 1), rank[j] < rank[i]) for j in range(count)]
        links = tuple(link for link in links if random.random() < 0.55)
        net_input = NET_INPUT_FUNCTIONS[
            "netsum" if is_plain or random.random() < 0.7 else "netprod"
        ]
        has_bias, bias_learns = random.random(2) < 0.85
        size, transfer = int(random.integers(1, 4)), TRANSFERS[transfers[i]]
        layers.append(Layer(size, transfer, links, bool(has_bias), net_input, bool(bias_learns)))
    outputs = np.unique(random.integers(1, count + 1, 2)).tolist()
    return Topology(input_sizes.tolist(), layers, outputs)


class Case:
    """A random wiring and problem, with the obvious way to compute everything about it."""

    def __init__(self, seed, performance="mse", topology=None, steps=None):
        self.random = random = np.random.default_rng(seed)
        self.topology = topology = topology or random_topology(random)
        self.steps, self.sequences = int(random.choice([1, 2, 7, 12])), int(random.choice([1, 3]))
        self.steps = steps or self.steps
        self.weights = random.normal(size=topology.weight_count) * 0.5
        width = self.steps * self.sequences

        def signal(rows, steps):
            return random.uniform(0.2, 1, (rows, steps * self.sequences))

        self.x = signal(sum(topology.input_sizes), topology.input_delay + self.steps)
        self.states = [signal(layer.size, topology.layer_delay) for layer in topology.layers]
        read = {link.source for layer in topology.layers for link in layer.links if link.delays[-1]}
        for number, state in enumerate(self.states, start=1):
            state[...] = state if from_layer(number) in read else np.nan
        rows, mix = sum(topology.layers[number - 1].size for number in topology.outputs), None
        if random.random() < 0.2:
            mix = random.normal(size=(rows + 1, rows))
            rows += 1
        self.map = OutputMap(random.uniform(0.5, 3, (rows, 1)), random.random((rows, 1)), mix)
        self.t = random.random((rows, width))
        if random.random() < 0.4:
            self.t[random.random(self.t.shape) < 0.2] = np.nan
            self.x[:1, random.integers(self.x.shape[1] // 2, self.x.shape[1])] = np.nan
        shape = [None, None, (rows, 1), (1, width), self.t.shape][random.integers(5)]
        self.ew = shape and random.uniform(0.1, 2, shape)
        self.sets = random.choice(
            3, self.t.shape if random.random() < 0.3 else width, p=[0.6, 0.2, 0.2]
        )
        self.performance, self.share = performance, random.choice([0, 0.3])
        self.feed = Feed(self.x, np.asarray, self.steps, self.sequences, self.states)

    def objective(self):
        everything = np.arange(self.t.shape[1])
        subsets = [
            Subset(everything, members) if members.ndim == 2 else Subset(everything[members])
            for members in (self.sets == number for number in range(3))
        ]
        performance = PERFORMANCES[self.performance]
        problem = Problem(self.feed, self.t, self.ew, self.map, performance, self.share)
        return objective_for(self.topology, self.weights, problem, subsets, second_order=True)

    def layer_outputs(self, weights):
        """Return a function of a source and a step, for weights of shape (count, vectors)."""
        topology, parts, start, known = self.topology, {}, 0, {}
        for number, layer in enumerate(topology.layers, start=1):
            widths = {"bias": 1} if layer.has_bias else {}
            widths |= {li: topology.size_of(li.source) * len(li.delays) for li in layer.links}
            for key, width in widths.items():
                part = weights[start : start + width * layer.size]
                parts[number, key] = part.reshape(width, layer.size, -1).swapaxes(0, 1)
                start += len(part)
        inputs = np.split(self.x, np.cumsum(topology.input_sizes, dtype=int))
        ones = np.ones((self.sequences, weights.shape[1]))

        def at(source, step):
            if source.is_input or step < 0:
                data = (inputs if source.is_input else self.states)[source.number - 1]
                step += topology.input_delay if source.is_input else topology.layer_delay
                return data[:, step * self.sequences : (step + 1) * self.sequences, None] * ones
            if (source, step) not in known:
                layer = topology.layers[source.number - 1]
                terms = [parts[source.number, "bias"]] if layer.has_bias else []
                for link in layer.links:
                    p = np.concatenate([at(link.source, step - delay) for delay in link.delays])
                    terms.append(WEIGHTINGS[link.function.name](parts[source.number, link], p))
                is_sum = layer.net_input.name == "netsum"
                n = np.full((layer.size, *ones.shape), 0.0 if is_sum else 1.0)
                for term in terms:
                    n = n + term if is_sum else n * term
                a = PLAIN[layer.transfer.name](n)
                known[source, step] = np.where(np.isnan(n), np.nan, a)
            return known[source, step]

        return at

    def outputs(self, weights):
        at, layers = self.layer_outputs(weights), list(map(from_layer, self.topology.outputs))
        steps = [
            np.concatenate([at(layer, step) for layer in layers]) for step in range(self.steps)
        ]
        return np.concatenate(steps, axis=1)

    def errors(self, learning, number=0):
        """Return the known errors of one set and their weights, for (count, vectors) weights."""
        weights = self.weights[:, None] + np.zeros(learning.shape[1], complex)
        weights[self.topology.learning_positions] = learning
        (scale, offset, mix), a = self.map, self.outputs(weights)
        y = scale[..., None] * (a if mix is None else np.tensordot(mix, a, 1)) + offset[..., None]
        errors = y - self.t[..., None]
        counted = ~np.isnan(errors[..., 0]) & (self.sets == number)
        ew = np.broadcast_to(1.0 if self.ew is None else self.ew, self.t.shape)
        return errors[counted], ew[counted][:, None]

    def value(self, learning, number=0):
        errors, ew = self.errors(learning, number)
        if not len(errors):
            return np.full(1, np.nan)
        total = (ew * (size_of(errors) if "a" in self.performance else errors**2)).sum(axis=0)
        total = total if self.performance in ("sse", "sae") else total / len(errors)
        return (1 - self.share) * total + self.share * np.mean(learning**2, axis=0)

    def residuals(self, learning):
        errors, ew = self.errors(learning)
        return np.sqrt(ew) * errors

    def start(self):
        """Return weights that learn, unless there is nothing to learn or the loop explodes."""
        learning = self.weights[self.topology.learning_positions]
        is_tame = not (np.abs(self.outputs(self.weights[:, None])) > 1e3).any()
        return (
            learning
            if is_tame and len(learning) and len(self.errors(learning[:, None])[0])
            else None
        )


def derivatives(function, weights):
    return np.imag(function(weights[:, None] + 1e-30j * np.eye(len(weights)))) * 1e30


# Each way forces the methods that the engine would choose only for other sizes.
WAYS = {
    "usual": [],
    "steps": [(gradient, "_NUMBERS_PER_LAYER", -1), (recurrence, "_STEP_COST", -np.inf)],
    "blocks": [
        (gradient, "_BLOCK_NUMBERS", 200),
        (curvature, "_BLOCK_NUMBERS", 1),
        (curvature, "_FEWEST_COLUMNS", 4),
        (backward, "_SLOPE_NUMBERS", 10),
        (simulation, "_BLOCK_NUMBERS", 1),
        (simulation, "_FEWEST_COLUMNS", 2),
    ],
    "newton": [(newton, "_STEP_COST", np.inf)],
}


@pytest.fixture(params=WAYS)
def seeds(request):
    with ExitStack() as stack:
        for module, name, value in WAYS[request.param]:
            stack.enter_context(mock.patch.object(module, name, value))
        first = 1000 * list(WAYS).index(request.param)
        yield range(first, first + 50)


def trainable(seeds, performances=("mse",)):
    cases = [Case(seed, performances[seed % len(performances)]) for seed in seeds]
    usable = [(case, start) for case in cases if (start := case.start()) is not None]
    assert len(usable) > 0.7 * len(cases)
    return usable


def test_outputs_and_final_states(seeds):
    for case in map(Case, seeds):
        topology = case.topology
        y, states = simulate(topology, case.weights, case.feed, np.asarray)
        assert_allclose(y, case.outputs(case.weights[:, None])[..., 0], rtol=1e-9, atol=1e-12)
        assert (states is None) == (topology.layer_delay == 0)
        at = case.layer_outputs(case.weights[:, None])
        last_steps = range(case.steps - topology.layer_delay, case.steps)
        for number, state in enumerate(states or (), start=1):
            expected = np.hstack([at(from_layer(number), step)[..., 0] for step in last_steps])
            assert_allclose(state, expected, rtol=1e-9, atol=1e-12)


def check_values_and_gradient(cases):
    for case, start in cases:
        objective = case.objective()
        for weights in (start, start + 0.01 * case.random.normal(size=len(start))):
            value, slope = objective.value_and_gradient(weights)
            expected = [case.value(weights[:, None], number)[0].real for number in range(3)]
            assert_allclose([value, *objective.held_out(weights)], expected, rtol=1e-10)
            assert_allclose(slope, derivatives(case.value, weights), rtol=1e-8, atol=1e-10)


def check_damped_step_and_effective_weights(cases):
    for case, weights in cases:
        objective, (beta, alpha, mu) = case.objective(), (0.7, 0.4, 0.05)
        objective.least_squares(weights + 0.01)  # leaves nothing behind for the next
        system = objective.least_squares(weights)
        objective.value(weights + 1)  # a rejected trial must not disturb the system

        jacobian, identity = derivatives(case.residuals, weights), np.eye(len(weights))
        matrix = beta * jacobian.T @ jacobian
        right = -beta * jacobian.T @ case.residuals(weights[:, None])[:, 0].real - alpha * weights
        expected = np.linalg.solve(matrix + (alpha + mu) * identity, right)
        assert_allclose(system.step(beta, alpha, mu), expected, rtol=1e-7, atol=1e-8)
        effective = len(weights) - alpha * np.trace(np.linalg.inv(matrix + alpha * identity))
        assert_allclose(system.effective_weights(beta, alpha), effective, rtol=1e-8, atol=1e-8)


def test_values_and_gradient(seeds):
    check_values_and_gradient(trainable(seeds, ("mse", "sse", "mae", "sae")))


def test_damped_step_and_effective_weights(seeds):
    check_damped_step_and_effective_weights(trainable(seeds))


@pytest.mark.parametrize("has_zero_states", [True, False])
def test_loops_on_one_step_are_idle_only_with_zero_states(has_zero_states):
    hidden = Layer(3, TRANSFERS["tansig"], (Link(from_input(1)), Link(from_layer(1), (1, 2))))
    last = Layer(
        2, TRANSFERS["purelin"], (Link(from_layer(1)), Link(from_layer(2), (1,), learns=False))
    )
    cases = [Case(seed, topology=Topology([2], [hidden, last]), steps=1) for seed in range(20)]
    for state in (state for case in cases for state in case.states if has_zero_states):
        state.fill(0.0)
    usable = [(case, start) for case in cases if (start := case.start()) is not None]
    assert isinstance(usable[0][0].objective(), ObjectiveWithIdle) == has_zero_states
    check_values_and_gradient(usable)
    check_damped_step_and_effective_weights(usable)


@pytest.mark.parametrize("steps", [1, 6])
@pytest.mark.parametrize("source", [from_input(1), from_layer(1)])
def test_a_radial_layer(steps, source):
    link = Link(source, (1,), WEIGHT_FUNCTIONS["dist"])
    layer = Layer(3, TRANSFERS["radbas"], (link,), net_input=NET_INPUT_FUNCTIONS["netprod"])
    case = Case(0, topology=Topology([2], [layer]), steps=steps)
    y, _ = simulate(case.topology, case.weights, case.feed, np.asarray)
    assert_allclose(y, case.outputs(case.weights[:, None])[..., 0], rtol=1e-12)


def test_nothing_that_was_passed_in_changes(seeds):
    for case, weights in trainable(seeds[:25]):
        given = [case.x, case.t, case.weights, weights, *case.states]
        copies = [array.copy() for array in given]
        case.objective().least_squares(weights)
        y, states = simulate(case.topology, case.weights, case.feed, np.asarray)
        for result in (y, *(states or ())):
            result.fill(7.0)
        for array, copy in zip(given, copies, strict=True):
            assert_array_equal(array, copy)
