"""The functions on cells, against their definitions entry by entry."""

import tracemalloc

import numpy as np
import pytest

from nnclone import (
    Cell,
    catsamples,
    cell,
    cell2mat,
    con2seq,
    configure,
    feedforwardnet,
    fromnndata,
    gadd,
    gdivide,
    gmultiply,
    gsubtract,
    load,
    mae,
    mapminmax,
    mse,
    narnet,
    narxnet,
    num2cell,
    perform,
    preparets,
    regression,
    removedelay,
    removerows,
    save,
    seq2con,
    sim,
    sse,
    timedelaynet,
    tonndata,
    train,
)
from nnclone.cell import PackedCell

M = np.arange(12.0).reshape(2, 6)


def listed(series):
    return [[np.asarray(entry).tolist() for entry in row] for row in series.rows()]


def random_series(sizes, steps, sequences, seed=0):
    draw = np.random.default_rng(seed).random
    return Cell.from_rows([[draw((size, sequences)) for _ in range(steps)] for size in sizes])


def test_con2seq_and_seq2con():
    assert listed(con2seq(M)) == [[M[:, [k]].tolist() for k in range(6)]]
    both = con2seq(Cell([M, M[:1]], (2, 1)), 3)
    assert listed(both) == [[m[:, k : k + 2].tolist() for k in (0, 2, 4)] for m in (M, M[:1])]
    assert listed(seq2con(both)) == [[M.tolist()], [M[:1].tolist()]]
    with pytest.raises(ValueError, match="6 columns of x cannot be cut into 4"):
        con2seq(M, 4)
    with pytest.raises(ValueError, match="already a series"):
        con2seq(con2seq(M))


def test_tonndata():
    assert listed(tonndata(M, True, False)) == listed(tonndata(M.T, 0, 0)) == listed(con2seq(M))
    assert listed(tonndata(M[0], False, False)) == listed(con2seq(M[0]))
    assert listed(tonndata(M)) == listed(tonndata(M.T, False)) == [[M.tolist()]]
    cube = np.arange(24.0).reshape(2, 3, 4)
    assert listed(tonndata(cube, True, False)) == [[cube[:, :, k].tolist() for k in range(4)]]
    assert listed(tonndata(Cell([M.T, M.T + 1]), False)) == [[M.tolist(), (M + 1).tolist()]]
    assert tonndata(M, nargout=2)[1] and not tonndata(con2seq(M), nargout=2)[1]


@pytest.mark.parametrize("columns", [True, False])
@pytest.mark.parametrize(("matrix", "cell_time"), [(False, True), (False, False), (True, False)])
@pytest.mark.parametrize("sequences", [1, 3])
def test_tonndata_undoes_fromnndata(sequences, matrix, cell_time, columns):
    series = random_series([2], 4, sequences)
    outside = fromnndata(series, matrix, columns, cell_time)
    assert listed(tonndata(outside, columns, cell_time)) == listed(series)


def test_catsamples():
    a, b = random_series([2, 1], 3, 1), random_series([2, 1], 2, 2)
    joined = catsamples(a, b, "pad", 7)
    assert np.array_equal(joined[0, 1], np.hstack([a[0, 1], b[0, 1]]))
    assert joined[1, 2].tolist() == [[a[1, 2].item(), 7, 7]]
    assert np.array_equal(catsamples(M, M[:, :1]), np.hstack([M, M[:, :1]]))
    with pytest.raises(ValueError, match="Add 'pad'"):
        catsamples(a, b)
    with pytest.raises(ValueError, match="same signals"):
        catsamples(a, a[:1])


def test_cell_num2cell_and_cell2mat():
    assert [cell(*sizes).shape for sizes in [(), (2,), (2, 3), ([0, 4],)]] == [
        *((0, 0), (2, 2), (2, 3), (0, 4))
    ]
    assert num2cell(M)[1, 2] == M[1, 2] and num2cell(M, 2)[1].tolist() == [M[1].tolist()]
    for dim in (None, 1, 2):
        assert np.array_equal(cell2mat(num2cell(M, dim)), M)
    blocks = random_series([2, 1], 3, 2)
    assert np.array_equal(cell2mat(blocks), np.block(blocks.rows()))
    assert np.array_equal(cell2mat(tonndata(blocks)), np.block(blocks.rows()))
    assert cell2mat(cell(2, 3)).shape == cell2mat(cell(0, 3)).shape == (0, 0)
    assert np.array_equal(cell2mat(con2seq(M)[:2] + con2seq(M)[2:]), M)
    with pytest.raises(ValueError, match="1x1 block cannot stand beside a 2x6"):
        cell2mat(Cell([M, 1]))
    net = configure(narxnet(), random_series([2, 1], 4, 1), random_series([1], 4, 1))
    assert np.array_equal(cell2mat(net.IW), np.hstack([net.IW[1, 1], net.IW[1, 2]]))
    assert np.array_equal(cell2mat(net.b), np.vstack([net.b[1], net.b[2]]))
    with pytest.raises(TypeError, match="takes a cell"):
        cell2mat(M)


def test_results_share_no_memory_with_arguments():
    matrix = M.copy()
    T = con2seq(matrix)
    [Xs, Xi, _, Ts] = preparets(narnet(), [], [], T)
    results = [tonndata(matrix, 1, 0), num2cell(matrix), seq2con(T), catsamples(T), Xs, Xi]
    for result in results:
        result[0, 0][...] = -1
    cell2mat(T)[...] = fromnndata(T)[...] = -1
    assert np.array_equal(matrix, M) and np.array_equal(cell2mat(T), M)
    assert np.array_equal(cell2mat(Ts), M[:, 2:])


@pytest.mark.parametrize(
    ("function", "operation"),
    [(gadd, np.add), (gsubtract, np.subtract), (gmultiply, np.multiply), (gdivide, np.divide)],
)
def test_arithmetic_works_entry_by_entry(function, operation):
    a = random_series([2, 2], 3, 4)
    for b in (random_series([2, 2], 3, 4, 1), random_series([1], 3, 1), random_series([2], 1, 1)):
        rows, steps = b.shape
        expected = [[operation(a[i, k], b[i % rows, k % steps]) for k in range(3)] for i in (0, 1)]
        assert listed(function(a, b)) == listed(Cell.from_rows(expected))
    assert np.array_equal(cell2mat(function(3, a)), operation(3, cell2mat(a)))


def test_arithmetic_refuses_sizes_that_do_not_fit():
    for other in (M, con2seq(M[:, :5]), random_series([3], 6, 1)):
        with pytest.raises(ValueError, match="a is a 1x6 cell of 2x1 matrices"):
            gsubtract(con2seq(M), other)
    with pytest.raises(TypeError, match="Use gsubtract"):
        con2seq(M) - con2seq(M)
    assert gdivide([1], [0]).tolist() == [np.inf]


def test_measures_and_processing_take_cells():
    t, y = random_series([2, 1], 5, 3), random_series([2, 1], 5, 3, 1)
    errors = np.block(t.rows()) - np.block(y.rows())
    assert mse(gsubtract(t, y)) == mse(t, y) == pytest.approx(np.mean(errors**2))
    assert mae(t, y) == pytest.approx(np.abs(errors).mean())
    by_step = num2cell([1, 2, 3, 4, 5])
    assert sse(narnet(), t, y, by_step) == pytest.approx(
        np.sum(errors**2 * np.repeat([1, 2, 3, 4, 5], 3))
    )
    assert np.array_equal(regression(t, y), regression(cell2mat(t), cell2mat(y)))
    assert np.array_equal(cell2mat(mapminmax(con2seq(M))[0]), mapminmax(M)[0])


def test_removerows(tmp_path):
    x = np.random.default_rng(0).random((4, 20))
    [y, ps] = removerows(x, "ind", [2, 4])
    assert np.array_equal(y, x[::2]) and np.array_equal(removerows(x, [2, 4])[0], y)
    assert np.array_equal(removerows("apply", x + 1, ps), y + 1)
    back = removerows("reverse", y, ps)
    assert np.array_equal(back[::2], y) and np.isnan(back[1::2]).all()
    for ind, message in ([0], "from 1"), ([5], "cannot remove row 5"):
        with pytest.raises(ValueError, match=message):
            removerows(x, ind)

    net = feedforwardnet(3)
    net.input.processFcns = ["removerows", "mapminmax"]
    net.input.processParams[0].ind = [2, 4]
    net = train(net, x, x[:1])
    save(tmp_path / "net.mat", net=net)
    loaded = load(tmp_path / "net.mat").net
    assert np.array_equal(loaded(back), net(x))
    assert configure(loaded, x, x[:1]).IW[1, 1].shape == (3, 2)

    net = feedforwardnet(3)
    net.output.processFcns = ["removerows"]
    net.output.processParams[0].ind = 1
    with pytest.raises(ValueError, match="cannot restore"):
        train(net, x, x)


def test_preparets_cuts_inputs_targets_and_error_weights():
    X, T, EW = (con2seq(np.arange(6.0) + start) for start in (0, 10, 20))
    [Xs, Xi, Ai, Ts, EWs, shift] = preparets(narxnet([0, 1], [1, 3]), X, [], T, EW, nargout=6)
    assert cell2mat(Xs).tolist() == [[3, 4, 5], [13, 14, 15]]
    assert cell2mat(Xi).tolist() == [[0, 1, 2], [10, 11, 12]]
    assert (cell2mat(Ts).tolist(), cell2mat(EWs).tolist()) == ([[13, 14, 15]], [[23, 24, 25]])
    assert (Ai.shape, shift) == ((2, 0), 3)

    [Xs, _, _, Ts, EWs] = preparets(removedelay(timedelaynet([2, 3]), 2), X, T, [], EW, nargout=5)
    assert cell2mat(Xs).tolist() == [[1, 2, 3, 4, 5]] and EWs.shape == Ts.shape
    np.testing.assert_array_equal(cell2mat(Ts), [[13, 14, 15, np.nan, np.nan]])
    assert preparets(timedelaynet(), X)[3].shape == (0, 4)
    assert listed(preparets(timedelaynet(), X, T, [], [[[2]]], nargout=5)[4]) == [[[[2]]]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda T: preparets(narnet(), [], [], M), "Tf is a matrix.*con2seq"),
        (lambda T: preparets(narnet([1, 9]), [], [], T), "has 6 time steps.*needs 9"),
        (lambda T: preparets(narnet(), [], [], con2seq(M[:1].T)), r"con2seq\(x.T\)"),
        (lambda T: preparets(narnet(), T), r"needs preparets\(net, \[\], \[\], T\)"),
        (lambda T: preparets(narxnet(), T, T), r"needs preparets\(net, X, \[\], T\)"),
        (lambda T: preparets(timedelaynet(), T, [], T), r"needs preparets\(net, X, T\)"),
        (
            lambda T: preparets(narxnet(), T, [], T[1:]),
            "Xnf has 6 steps of 1 sequence, and Tf has 5",
        ),
        (lambda T: preparets(narnet(), [], [], T + [M]), r"Tf\[0, 6\] is 2x6"),  # noqa: RUF005
        (lambda T: preparets(narnet(), [], [], T, T[1:]), "EW has 5 time steps"),
        (lambda T: preparets(narnet(), [], [], Cell.from_rows([T, T])), "holds 2 signals"),
        (lambda T: preparets(narnet(), [], [], T.T), "pass Tf.T"),
    ],
)
def test_preparets_names_the_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(con2seq(M))


def peak_memory(run):
    run(50)  # imports cost memory too
    tracemalloc.start()
    try:
        run(100_000)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_long_series_costs_little_more_than_its_matrix():
    def use(net, x, t, *states):
        net.trainParam.epochs = 1
        [net, tr] = train(net, x, t, *states)
        y = sim(net, x, *states)
        tested = gmultiply(t, tr.testMask if states else tr.testMask[0])
        assert perform(net, tested, y) == pytest.approx(tr.best_tperf)
        return [y, tested, gsubtract(t, y), tr.trainMask]

    def as_series(steps):
        x = np.sin(np.arange(steps) / 7)[None]
        X, T, net = con2seq(x), tonndata(x.T**2, False, False), narxnet([1, 2], [1, 2], 2)
        [Xs, Xi, Ai, Ts] = preparets(net, X, [], T)
        results = use(net, Xs, Ts, Xi, Ai)
        assert cell2mat(results[0]).shape == (1, steps - 2)
        cells = [X, T, Xs, Ts, *results, X[5:], Xs[:, 5:], num2cell(x)]
        assert all(type(series) is PackedCell for series in cells)

    def as_matrices(steps):
        x = np.sin(np.arange(steps) / 7)
        t = x**2
        use(feedforwardnet(2), np.array([x[1:-1], x[:-2], t[1:-1], t[:-2]]), t[None, 2:])

    assert peak_memory(as_series) < 1.5 * peak_memory(as_matrices)
