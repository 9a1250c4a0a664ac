"""The tuned engine against a plain forward pass, a plain Jacobian and finite differences."""

import threading
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

from nnclone import getwb, minmax, newff, rng, sim, train
from nnclone.engine.dense import curvature, objective, pairs
from nnclone.engine.dense.error_space import ErrorSpace
from nnclone.engine.dense.layout import dense_layout
from nnclone.engine.least_squares import WeightSpace
from nnclone.engine.losses import OutputMap
from nnclone.engine.problem import Feed, Problem, Subset
from nnclone.engine.threads import Team
from nnclone.engine.topology import Layer, Link, Topology, from_input, from_layer
from nnclone.functions.performance import PERFORMANCES
from nnclone.functions.transfer import TRANSFERS

quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32 - 1)


def inside(n, low, high):
    return np.where(n.real < low, low, np.where(n.real > high, high, n))


def size_of(n):
    return n * np.sign(n.real)


# Written to accept complex numbers, whose imaginary part then carries an exact derivative.
PLAIN = {
    "tansig": np.tanh,
    "logsig": lambda n: 1 / (1 + np.exp(-n)),
    "purelin": lambda n: n,
    "softmax": lambda n: np.exp(n) / (np.exp(n).sum(axis=0) + (len(n) == 1)),
    "poslin": lambda n: inside(n, 0, np.inf),
    "satlin": lambda n: inside(n, 0, 1),
    "satlins": lambda n: inside(n, -1, 1),
    "radbas": lambda n: np.exp(-(n**2)),
    "radbasn": lambda n: np.exp(-(n**2)) / np.exp(-(n**2)).sum(axis=0),
    "tribas": lambda n: inside(1 - size_of(n), 0, np.inf),
    "elliotsig": lambda n: n / (1 + size_of(n)),
    "hardlim": lambda n: (n.real >= 0) * 1.0,
}


def static(x):
    return Feed(x, lambda x: x, 1, x.shape[1])


def on_all_samples(topology, problem):
    subsets = [Subset(np.arange(count)) for count in (problem.t.shape[1], 0, 0)]
    return objective.DenseObjective(dense_layout(topology), problem, subsets, second_order=True)


class Case:
    """A random network and problem, with the obvious way to compute everything about it."""

    def __init__(self, seed, performance="mse", samples=None, transfers=tuple(PLAIN)):
        self.random = random = np.random.default_rng(seed)
        layers = []
        for number in range(random.choice([1, 2, 2, 2, 3, 4])):
            sources = (*(s for s in range(number) if random.random() < 0.3), number)
            transfer = TRANSFERS[random.choice(transfers)]
            links = tuple(Link(from_layer(s) if s else from_input(1)) for s in sources)
            layers.append(Layer(int(random.integers(1, 6)), transfer, links, random.random() < 0.9))
        if performance == "crossentropy":
            layers[-1] = layers[-1]._replace(transfer=TRANSFERS["softmax"])
        elif random.random() < 0.5:
            layers[-1] = layers[-1]._replace(transfer=TRANSFERS["purelin"])
        self.topology = Topology([int(random.integers(1, 6))], layers)
        self.weights = random.normal(size=self.topology.weight_count) * 0.7
        self.x = random.normal(size=(*self.topology.input_sizes, samples or random.integers(2, 40)))
        outputs, mix = layers[-1].size, None
        if performance != "crossentropy" and random.random() < 0.2:
            mix = random.normal(size=(outputs + 1, outputs))
            outputs += 1
        self.map = OutputMap(random.uniform(0.5, 3, (outputs, 1)), random.random((outputs, 1)), mix)
        if performance == "crossentropy":
            self.map = OutputMap(np.full((outputs, 1), 0.9), np.full((outputs, 1), 0.05))
        self.t = random.random((outputs, self.x.shape[1]))
        if random.random() < 0.3:
            self.t[:, 1:][random.random(self.t[:, 1:].shape) < 0.2] = np.nan
            self.x[0, -1] = np.nan
        shape = [None, None, (outputs, 1), (1, self.x.shape[1]), self.t.shape][random.integers(5)]
        self.ew = shape and random.uniform(0.1, 2, shape)
        self.known = ~(np.isnan(self.t) | np.isnan(self.x).any(axis=0))
        self.performance, self.share = performance, random.choice([0, 0.3])

    def objective(self, width=1000):
        performance = PERFORMANCES[self.performance]
        problem = Problem(static(self.x), self.t, self.ew, self.map, performance, self.share)
        with mock.patch.object(objective, "block_width", lambda topology: width):
            return on_all_samples(self.topology, problem)

    def outputs(self, weights):
        signals, remaining = [np.nan_to_num(self.x)], list(weights)

        def take(rows, columns):
            values = [remaining.pop(0) for _ in range(rows * columns)]
            return np.reshape(values, (rows, columns), order="F")

        for layer in self.topology.layers:
            n = take(layer.size, 1) if layer.has_bias else 0
            for source in (link.source.number * link.source.is_layer for link in layer.links):
                n = n + take(layer.size, len(signals[source])) @ signals[source]
            signals.append(PLAIN[layer.transfer.name](n))
        scale, offset, mix = self.map
        return scale * (signals[-1] if mix is None else mix @ signals[-1]) + offset

    def value(self, weights):
        y, t = self.outputs(weights), np.nan_to_num(self.t)
        if self.performance == "crossentropy":
            losses = -t * np.log(y) - (len(t) == 1) * (1 - t) * np.log(1 - y)
        else:
            losses = size_of(t - y) if "a" in self.performance else (t - y) ** 2
        total = (losses * (1 if self.ew is None else self.ew))[self.known].sum()
        errors = total if self.performance in ("sse", "sae") else total / self.known.sum()
        return (1 - self.share) * errors + self.share * np.mean(weights**2)

    def residuals(self, weights):
        root = 1 if self.ew is None else np.sqrt(self.ew)
        return (root * (self.outputs(weights) - np.nan_to_num(self.t)))[self.known]

    def derivatives(self, function):
        nudges = 1e-30j * np.eye(len(self.weights))
        return np.array([np.imag(function(self.weights + nudge)) * 1e30 for nudge in nudges]).T


@quick
@given(seeds, st.sampled_from(["mse", "sse", "mae", "sae", "crossentropy"]), st.integers(3, 50))
def test_value_and_gradient(seed, performance, width):
    case = Case(seed, performance)
    tuned = case.objective(width)
    value, gradient = tuned.value_and_gradient(case.weights)
    assert_allclose([value, tuned.value(case.weights.copy())], case.value(case.weights), rtol=1e-11)
    assert_allclose(gradient, case.derivatives(case.value), rtol=1e-8, atol=1e-10)


@quick
@given(seeds)
def test_gradient_against_finite_differences(seed):
    case = Case(seed, transfers=("tansig", "logsig", "softmax", "radbas"))
    tuned, direction = case.objective(), case.random.normal(size=len(case.weights))
    ahead, behind = (tuned.value(case.weights + h * direction) for h in (1e-6, -1e-6))
    slope = tuned.value_and_gradient(case.weights)[1] @ direction
    assert_allclose(slope, (ahead - behind) / 2e-6, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("form", [curvature.Rows, pairs.Pairs])
@quick
@given(seeds, st.integers(3, 50), st.integers(2, 50), st.sampled_from([1, 1200]))
def test_both_forms_give_the_plain_product(form, seed, width, chunk, large):
    case = Case(seed)
    tuned = case.objective(width)
    with mock.patch.object(curvature, "WORTH_BLAS_THREADS", large):
        builder = form(tuned._training, tuned._loss)
    builder.chunk = chunk
    builder.build(case.weights)  # leaves nothing behind for the next
    jacobian = case.derivatives(case.residuals)
    assert_allclose(
        np.triu(builder.build(case.weights)), np.triu(jacobian.T @ jacobian), rtol=1e-9, atol=1e-9
    )


@pytest.mark.parametrize("samples", [2, 120])
@quick
@given(seeds, st.sampled_from([0, 0.4]))
def test_damped_step_and_effective_weights(samples, seed, alpha):
    case, beta, mu = Case(seed, samples=samples), 0.7, 0.05
    tuned, weights = case.objective(width=50), case.weights
    system = tuned.least_squares(weights)
    assert isinstance(system, ErrorSpace if case.t.size < len(weights) else WeightSpace)
    tuned.value(weights + 1)  # a rejected trial must not disturb the system

    jacobian, identity = case.derivatives(case.residuals), np.eye(len(weights))
    matrix = beta * jacobian.T @ jacobian
    right = -beta * jacobian.T @ case.residuals(weights) - alpha * weights
    expected = np.linalg.solve(matrix + (alpha + mu) * identity, right)
    assert_allclose(system.step(beta, alpha, mu), expected, rtol=1e-7, atol=1e-8)
    effective = len(weights) - 0.4 * np.trace(np.linalg.inv(matrix + 0.4 * identity))
    assert_allclose(system.effective_weights(beta, 0.4), effective, rtol=1e-8, atol=1e-9)


def large_problem():
    x = np.random.default_rng(0).normal(size=(20, 9001))
    return x, np.sin(x[:3] + x[3:6])


@pytest.mark.parametrize("trainer", ["trainlm", "trainscg"])
def test_threads_change_no_bit_and_are_given_back(trainer):
    x, t = large_problem()
    results = []
    for threads in (1, 2, 3):
        rng(0)
        net = newff(x, t, 15, [], trainer)
        net.trainParam.epochs = 3
        sim(train(net, x[:, :50], t[:, :50]), x)  # loads every BLAS that the limit must reach
        with threadpool_limits(threads):
            before = threadpool_info()
            results.append(getwb(train(net, x, t)))
            assert threadpool_info() == before
    assert_array_equal(results[0], results[1])
    assert_array_equal(results[0], results[2])


def test_sim_in_blocks_is_the_plain_formula():
    x, _ = large_problem()
    net = newff(minmax(x), [40, 2], ["tansig", "purelin"])
    expected = net.LW[2, 1] @ np.tanh(net.IW[1, 1] @ x + net.b[1]) + net.b[2]
    assert_allclose(sim(net, x), expected, rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("samples", [170, 400])
def test_effective_weights_of_a_matrix_that_is_inverted_by_halves(samples):
    random, identity = np.random.default_rng(0), OutputMap(np.ones((1, 1)), np.zeros((1, 1)))
    x, t = random.normal(size=(200, samples)), random.normal(size=(1, samples))
    problem = Problem(static(x), t, None, identity, PERFORMANCES["mse"])
    topology = Topology([200], [Layer(1, TRANSFERS["purelin"], (Link(from_input(1)),))])
    system = on_all_samples(topology, problem).least_squares(np.zeros(201))
    squares = np.linalg.svd(np.vstack([np.ones(samples), x]), compute_uv=False) ** 2
    assert_allclose(system.effective_weights(1, 50), np.sum(squares / (squares + 50)), rtol=1e-12)


def test_an_error_on_another_thread_reaches_the_caller_and_no_thread_is_left():
    before = threading.active_count()
    with threadpool_limits(2), pytest.raises(ZeroDivisionError), Team() as team:
        assert team.map(lambda number, part: 1 / part, [1, 2, 4], cost=1e9) == [1, 0.5, 0.25]
        team.map(lambda number, part: 1 / part, [1, 0], cost=1e9)
    assert threading.active_count() == before
