"""The line searches and their trainers, against their conditions, formulas, SciPy and MATLAB."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from records import each_case, read_case
from scipy import optimize

from nnclone import (
    fitnet,
    getwb,
    iris_dataset,
    minmax,
    newff,
    patternnet,
    revert,
    setwb,
    srchbac,
    srchcha,
    train,
)
from nnclone.optimize.line_search import SEARCHES, History, Point, Ray
from nnclone.optimize.line_trainer import LineParameters
from nnclone.optimize.trainer import Stop
from nnclone.optimize.trainers import TRAINERS

CONJUGATE = ["traincgf", "traincgp", "traincgb"]
NAMES = [*CONJUGATE, "trainbfg", "trainoss"]
each_trainer = pytest.mark.parametrize("name", NAMES)
each_search = pytest.mark.parametrize("search", list(SEARCHES))
LONGEST_REPLAY = 30  # epochs; later ones amplify rounding
X = np.linspace(-1, 1, 41)[None]
T = np.sin(3 * X)


@pytest.fixture(autouse=True)
def arithmetic_as_in_train():
    with np.errstate(all="ignore"):
        yield


class Function:
    """An objective from a formula. It keeps the points at which it was asked."""

    def __init__(self, f, gradient):
        self.f, self.gradient, self.values, self.gradients = f, gradient, [], []

    def value(self, w):
        self.values.append(w)
        return np.sum(self.f(w))

    def value_and_gradient(self, w):
        self.gradients.append(w)
        return np.sum(self.f(w)), self.gradient(w)


def search_from_zero(search, function, first, **parameters):
    """Search a function of one variable, with a history that suggests the step `first`."""
    zero = np.zeros(1)
    here = Point(0.0, zero, float(np.sum(function.f(zero))), gradient=function.gradient(zero))
    line = Ray(function, here, np.ones(1), LineParameters(parameters))
    return line.start, SEARCHES[search].run(line, History(1e-9, -first * line.start.slope / 2))


def trainer_on(name, function, start, **parameters):
    trainer = TRAINERS[name]
    return trainer(function, np.array(start, float), trainer.Parameters(parameters))


def rosenbrock():
    return Function(optimize.rosen, optimize.rosen_der)


def parabola(minimum):
    return Function(lambda x: (x - minimum) ** 2, lambda x: 2 * (x - minimum))


CURVES = {
    "near": (lambda x: (x - 1e-3) ** 2, lambda x: 2 * (x - 1e-3)),
    "far": (lambda x: (x - 20) ** 4, lambda x: 4 * (x - 20) ** 3),
    "rational": (lambda x: -x / (x**2 + 2), lambda x: (x**2 - 2) / (x**2 + 2) ** 2),
    "concave": (lambda x: x**5 - 2 * x**4 - 1e-3 * x, lambda x: 5 * x**4 - 8 * x**3 - 1e-3),
    "wall": (lambda x: np.exp(50 * (x - 2)) - x, lambda x: 50 * np.exp(50 * (x - 2)) - 1),
    "wavy": (lambda x: x**2 / 9 - np.sin(7 * x), lambda x: 2 * x / 9 - 7 * np.cos(7 * x)),
    "nan": (lambda x: -2 * x - np.log(0.6 - x), lambda x: 1 / (0.6 - x) - 2),
}


@each_search
@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize("first", [1e-4, 0.3, 2, 25])
@pytest.mark.parametrize(("alpha", "beta"), [(0.001, 0.1), (0.2, 0.9)])
def test_step_meets_wolfes_conditions(search, curve, first, alpha, beta):
    f, slope = CURVES[curve]
    function = Function(f, slope)
    _, end = search_from_zero(search, function, first, alpha=alpha, beta=beta)
    assert (end.perf, end.slope) == pytest.approx((f(end.step), slope(end.step)))
    assert f(end.step) <= f(0) + alpha * end.step * slope(0)
    if search == "srchcha":
        assert abs(slope(end.step)) <= -beta * slope(0)
    elif slope(end.step) < beta * slope(0):  # MATLAB takes a steep step in two cases
        *earlier, last = np.ravel(function.values)
        shortened_to_above_one = 1 <= end.step == last < min(earlier)
        met_a_rise = last > end.step and f(last) > f(end.step)
        assert shortened_to_above_one or met_a_rise


@pytest.mark.parametrize(
    ("minimum", "trials"),
    [(0.105, [0.1]), (0.095, [0.1]), (0.31, [0.1, 0.3]), (3.2, [0.1, 0.3, 1, 3.3])],
)
def test_srchcha_lengthens_and_ends_at_the_first_flat_trial(minimum, trials):
    function = parabola(minimum)
    _, end = search_from_zero("srchcha", function, 0.1)
    assert_allclose(np.ravel(function.gradients), trials)
    assert end.step == pytest.approx(trials[-1])


def slope_with_steps(*steps):
    """Return a function that falls with slope -1, and rises by `height` at each `place`."""
    return Function(
        lambda x: sum(height * (x > place) for place, height in steps) - x, lambda x: -np.ones(1)
    )


def test_srchbac_takes_a_shortened_step_above_one_however_steep():
    function = slope_with_steps((10, 1000))
    assert search_from_zero("srchbac", function, 20)[1].step == 2
    assert_allclose(np.ravel(function.values), [20, 2])


@pytest.mark.parametrize("rise", [1.0, 1000])
def test_srchbac_moves_forward_below_one_and_ends_before_a_higher_point(rise):
    function = slope_with_steps((1, rise), (4, 1000))
    assert search_from_zero("srchbac", function, 5)[1].step == 0.5
    assert_allclose(np.ravel(function.values), [5, 0.5, 0.5 + 0.2 * 4.5])


def test_srchcha_finds_the_minimum_of_a_cubic_with_one_interpolation():
    cubic = Function(lambda x: x**3 - 3 * x, lambda x: 3 * x**2 - 3)
    assert search_from_zero("srchcha", cubic, 2.5)[1].step == pytest.approx(1, rel=1e-14)
    assert (len(cubic.gradients), len(cubic.values)) == (2, 0)


def test_srchbac_backtracks_by_a_parabola_and_wastes_no_gradient():
    function = parabola(0.3)
    search_from_zero("srchbac", function, 1)
    assert_allclose(np.ravel(function.values), [1, 0.3])
    assert len(function.gradients) == 1
    assert function.gradients[0] is function.values[-1]  # which spares the forward pass


def test_srchbac_then_backtracks_by_a_cubic():
    cubic = Function(lambda x: x**3 / 0.03**2 - 3 * x, lambda x: 3 * (x / 0.03) ** 2 - 3)
    search_from_zero("srchbac", cubic, 1)
    assert_allclose(np.ravel(cubic.values), [1, 0.1, 0.03])


@pytest.mark.parametrize(("minimum", "expected"), [(0.01, 0.2), (0.45, 0.3)])
def test_srchbac_shortens_within_its_limits(minimum, expected):
    function = parabola(minimum)
    search_from_zero("srchbac", function, 1, low_lim=0.2, up_lim=0.3)
    assert function.values[1] == pytest.approx(expected)


@pytest.mark.parametrize(("search", "limit"), [("srchcha", "bmax"), ("srchbac", "max_step")])
def test_endless_slope_ends_at_the_limit(search, limit):
    slope = Function(np.negative, lambda x: -np.ones(1))
    assert search_from_zero(search, slope, 1, **{limit: 7})[1].step == 7
    assert np.isfinite(search_from_zero(search, slope, 1, **{limit: np.inf})[1].perf)


def test_srchbac_gives_up_below_min_step():
    start, end = search_from_zero("srchbac", parabola(1e-9), 1)
    assert end is start
    assert search_from_zero("srchbac", parabola(1e-9), 1, min_step=0)[1].perf < start.perf


@each_search
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("part", ["f", "gradient"])
def test_search_stays_where_values_are_finite(search, bad, part):
    function = parabola(3.0)
    good = getattr(function, part)
    setattr(function, part, lambda x: np.where(x < 0.5, good(x), bad))
    start, end = search_from_zero(search, function, 5)
    assert 0 < end.step < 0.5
    assert 0 < end.perf < start.perf


@each_trainer
@each_search
@pytest.mark.parametrize("elsewhere", [np.nan, np.inf, 1.0])
def test_no_lower_point_stops_with_a_zero_step(name, search, elsewhere):
    function = Function(lambda w: elsewhere if w.any() else 1.0, np.ones_like)
    trainer = trainer_on(name, function, [0, 0], searchFcn=search, min_step=0)
    trainer.step()
    assert (trainer.stop_reason(), trainer.a, trainer.perf) == (Stop.STEP, 0, 1)
    assert not trainer.weights.any()


def history_of(name, steps, size=6):
    """Return the weights, gradients and directions of a run on Rosenbrock's function."""
    trainer = trainer_on(name, rosenbrock(), np.linspace(-1, 0.5, size))
    weights, directions = [trainer.weights], []
    for _ in range(steps):
        directions.append(trainer.direction)
        trainer.step()
        weights.append(trainer.weights)
    return np.array(weights), np.array([optimize.rosen_der(w) for w in weights]), directions


@pytest.mark.parametrize(("name", "old_share"), [("traincgf", 0), ("traincgp", 1)])
def test_conjugate_directions_follow_their_formulas_and_restart(name, old_share):
    _, g, d = history_of(name, 13)
    for k in range(13):
        share = g[k] @ (g[k] - old_share * g[k - 1]) / (g[k - 1] @ g[k - 1]) if k % 6 else 0
        assert_allclose(d[k], share * d[k - 1] - g[k], rtol=1e-9)


@pytest.mark.parametrize("name", ["trainbfg", "trainoss"])
def test_secant_directions_agree_with_scipy(name):
    w, g, d = history_of(name, 15)
    inverse = optimize.BFGS(init_scale=1.0)
    for k in range(1, 15):
        if k == 1 or name == "trainoss":
            inverse.initialize(6, "inv_hess")
        inverse.update(w[k] - w[k - 1], g[k] - g[k - 1])
        assert_allclose(d[k], -inverse.dot(g[k]), rtol=1e-7)


@each_trainer
def test_exact_searches_solve_a_quadratic_in_n_steps(name):
    factor = np.random.default_rng(0).normal(size=(5, 5))
    matrix, b = factor @ factor.T + np.eye(5), np.arange(1.0, 6)
    quadratic = Function(lambda w: w @ matrix @ w / 2 - b @ w, lambda w: matrix @ w - b)
    trainer = trainer_on(name, quadratic, np.zeros(5), searchFcn="srchcha", gama=1e-9)
    for _ in range(5):
        trainer.step()
    assert_allclose(trainer.weights, np.linalg.solve(matrix, b), rtol=1e-8)


@each_trainer
@each_search
def test_reaches_the_minimum_of_rosenbrocks_function(name, search):
    trainer = trainer_on(name, rosenbrock(), [-1.2, 1], searchFcn=search)
    for _ in range(5000):
        before = trainer.perf
        trainer.step()
        assert trainer.perf < before
        if trainer.perf < 1e-7:
            break
    assert_allclose(trainer.weights, 1, atol=1e-3)


def test_bfgs_makes_no_second_matrix():
    trainer = trainer_on("trainbfg", rosenbrock(), np.linspace(-1, 0.5, 400))
    for _ in range(2):
        trainer.step()
    tracemalloc.start()
    trainer.step()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < trainer.inverse.nbytes / 10


def test_bfgs_is_under_the_memory_guard():
    with pytest.raises(ValueError, match="trainbfg needs 60001 x 60001"):
        train(fitnet(20_000, "trainbfg"), X, T)


@each_trainer
@each_search
@pytest.mark.parametrize("performance", ["mse", "sse", "mae", "sae", "msereg", "crossentropy"])
def test_every_epoch_lowers_every_performance_function(name, search, performance):
    net = patternnet(4, name, performance)
    net.divideFcn, net.trainParam.epochs, net.trainParam.searchFcn = "", 30, search
    [net, tr] = train(net, *iris_dataset())
    assert np.array_equal(np.diff(tr.perf) < 0, tr.a[1:] > 0)
    assert tr.best_perf < tr.perf[1] < tr.perf[0]


@each_trainer
@each_search
def test_singular_problem_from_zero_weights_ends_at_least_squares(name, search):
    x, t = np.vstack([X, X, 2 * X]), T + 1
    net = setwb(newff(minmax(x), [1], ["purelin"], name), np.zeros(4))
    net.trainParam.min_grad, net.trainParam.searchFcn = 0, search
    [net, tr] = train(net, x, t)
    assert tr.stop in ("Minimum step size reached.", "Minimum gradient reached.")
    assert_allclose(net(x)[0], np.polyval(np.polyfit(X[0], t[0], 1), X[0]), atol=1e-5)


def test_search_is_given_by_name_or_function():
    net = fitnet(3, "traincgf")
    for given, name in ((srchbac, "srchbac"), (srchcha, "srchcha"), ("srchbac", "srchbac")):
        net.trainParam.searchFcn = given
        assert net.trainParam.searchFcn == name
    for lacking in ("srchbre", "srchgol", "srchhyb"):
        with pytest.raises(ValueError, match=f"'srchcha' or 'srchbac'.*not available.*'{lacking}'"):
            net.trainParam.searchFcn = lacking
    with pytest.raises(TypeError, match="searchFcn = srchbac"):
        srchbac(net)


def test_bfgs_counts_its_resets():
    trainer = trainer_on("trainbfg", rosenbrock(), [-1.2, 1])
    trainer.step()
    assert trainer.resets == 0
    trainer.next_direction = lambda s, y: trainer.gradient  # uphill
    trainer.step()
    assert trainer.resets == 1
    assert_allclose(trainer.inverse, np.eye(2))
    assert trainer.dperf == pytest.approx(-trainer.gradient @ trainer.gradient)


@each_case(lambda case: case.get("trainFcn") in NAMES and "tr" in case["variables"])
def test_repeats_matlabs_run(case):
    saved = read_case(case)
    net, expected = revert(saved.net), saved.tr
    assert expected.trainParam.unused() == []
    net.trainParam = expected.trainParam
    is_whole = expected.num_epochs <= LONGEST_REPLAY
    if not is_whole:
        net.trainParam.epochs = LONGEST_REPLAY
    net.divideFcn = "divideind"
    net.divideParam = {name: expected[name] for name in ("trainInd", "valInd", "testInd")}
    [net, tr] = train(net, saved.inputs, saved.targets)

    assert tr.states == expected.states
    for state in set(tr.states) - {"time"}:
        assert_allclose(tr[state], expected[state][: LONGEST_REPLAY + 1], rtol=1e-7, err_msg=state)
    if is_whole:
        assert (tr.stop, tr.best_epoch) == (expected.stop, expected.best_epoch)
        assert_allclose(getwb(net), getwb(saved.net), rtol=0, atol=1e-7)
