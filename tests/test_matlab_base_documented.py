"""Base functions for which Octave is no oracle: MATLAB's documented results, or a formula."""

import math
import subprocess
import sys

import numpy as np
import pytest

import nnclone
from nnclone import Cell, Struct
from nnclone.cell import PackedCell
from nnclone.matlab import base as m
from nnclone.matlab.base.histograms import hist_counts
from nnclone.matlab.base.messages import MatlabError, caught
from nnclone.matlab.base.session import fresh_session
from nnclone.matlab.base.tabular import join_tables, put_rows
from nnclone.matlab.values import STRINGS, String, class_of, shape_of, to_array

pytestmark = pytest.mark.filterwarnings("ignore::nnclone.NnWarning")
nan = np.nan
A = m.str2num
GAPS = A("1 NaN 3; 4 5 NaN; 7 9 12")
PAGES = np.arange(1.0, 9).reshape(2, 2, 2, order="F")
FRUIT = Cell(["pear", "fig", "pear", ""])


@pytest.fixture(autouse=True)
def session():
    with fresh_session():
        yield


def strings(*texts):
    return np.array([texts], STRINGS)


RESULTS = [
    (lambda: m.sum(GAPS, "omitnan"), A("12 14 15")),
    (lambda: m.mean(GAPS, 2, "omitnan"), A("2; 4.5; 9.333333333333334")),
    (lambda: m.sum(PAGES, "all"), 36),
    (lambda: m.sum(PAGES, A("1 3")), A("14 22")),
    (lambda: m.sum(np.zeros((0, 0)), 1), np.zeros((1, 0))),
    (lambda: m.sum(m.uint8(A("200 200"))), np.uint8(255)),
    (lambda: m.mean(np.zeros((0, 0))), nan),
    (lambda: m.mean(np.zeros((0, 2))), A("NaN NaN")),
    (lambda: m.median(np.zeros((0, 0))), nan),
    (lambda: m.median(GAPS, "omitnan"), A("4 7 7.5")),
    (lambda: m.std(GAPS, 0, 1, "omitnan"), np.sqrt(A("9 8 40.5"))),
    (lambda: m.var(A("1 2 4"), A("1 1 2")), 1.6875),
    (lambda: m.prod(GAPS, "all", "omitnan"), 45360),
    (lambda: m.cumsum(A("1 NaN 3"), "reverse", "omitnan"), A("4 3 3")),
    (lambda: m.rms(A("3 4")), math.sqrt(12.5)),
    (lambda: m.max(GAPS, [], "all"), 12),
    (lambda: m.max(GAPS, [], 1, "includenan"), A("7 NaN NaN")),
    (lambda: Cell(m.maxk(A("1 NaN 5 5 2"), 3, nargout=2)), Cell([A("5 5 2"), A("3 4 5")])),
    (lambda: m.round(A("1234.5678 -0.125"), 2), A("1234.57 -0.13")),
    (lambda: m.round(863178137, -2), 863178100),
    (lambda: m.round(A("1253 1.345 120.44"), 2, "significant"), A("1300 1.3 120")),
    (lambda: m.acos(A("2 -2")), np.array([[0, np.pi]]) + np.array([1j, -1j]) * np.arccosh(2)),
    (lambda: m.unique(A("9 2 9 5"), "stable", nargout=3)[2], A("1; 2; 1; 3")),
    (lambda: m.unique(A("9 2 9 5"), nargout=2)[1], A("2; 4; 1")),
    (lambda: m.unique(strings("b", "a", "b")), strings("a", "b")),
    (lambda: m.ismember(A("2 7"), A("4 2 2"), nargout=2)[1], A("2 0")),
    (lambda: m.ismember(m.uint8(3), 2.6), False),
    (lambda: m.setdiff(A("4 1 3 2 5"), A("2 1"), "stable"), A("4 3 5")),
    (lambda: m.cov(A("3 6 4"), A("7 12 -9")), A("7 20.5; 20.5 361") / 3),
    (lambda: m.corr(A("1;2;3;4"), A("1;8;27;999"), "Type", "Spearman"), 1),
    (lambda: m.normalize(A("1 2 3 NaN")), A("-1 0 1 NaN")),
    (lambda: m.normalize(GAPS, 2, "range"), A("0 NaN 1; 0 1 NaN; 0 0.4 1")),
    (lambda: m.smooth(A("1 2 6 4 12 3")), A("1; 3; 5; 5.4; 6.333333333333333; 3")),
    (lambda: m.movmean(A("4 8 6 -2"), A("2 0")), A("4 6 6 4")),
    (lambda: m.histcounts(A("2 3 5 7 8 NaN 9"), A("2 5 8")), A("2 3")),
    (lambda: m.discretize(A("1 4 8 9"), A("2 5 8")), A("NaN 1 2 NaN")),
    (lambda: Cell(hist_counts(A("0 1 2 2 4"), 2)), Cell([A("4 1"), A("1 3")])),
    (lambda: m.accumarray(A("1;3;1"), A("5;6;7"), [], m.max, nan), A("7; NaN; 6")),
    (lambda: m.square(A("0 3 4 7")), A("1 1 -1 1")),
    (lambda: m.sawtooth(np.pi * A("0 0.5 1 1.5"), 0.5), A("-1 0 1 0")),
    (lambda: m.xcorr(A("1 2 3"), A("0 1 0"), 3), A("0 0 1 2 3 0 0")),
    (lambda: m.xcorr(A("1; 2"), "unbiased"), A("2; 2.5; 2")),
    (lambda: m.sum(np.zeros((0, 0)), A("1 2")), 0),
    (lambda: m.extractAfter(FRUIT[:2], "e"), Cell(["ar", ""])),
    (lambda: m.extractBefore("pear", 3), "pe"),
    (lambda: m.mink(A("3 NaN 1 2"), 2), A("1 2")),
    (lambda: m.cat(1, m.nansum(GAPS), m.nanmean(GAPS)), A("12 14 15; 4 7 7.5")),
    (lambda: m.cat(1, m.nanmedian(GAPS), m.nanvar(GAPS)), A("4 7 7.5; 9 8 40.5")),
    (lambda: m.nanstd(A("1 NaN 2 3")), 1),
    (lambda: m.immse(PAGES, PAGES + 2) + m.mean2(PAGES), 8.5),
    (lambda: m.ismissing(FRUIT), A("0 0 0 1") > 0),
    (lambda: m.cat(1, m.head(GAPS, 1), m.tail(GAPS, 1)), A("1 NaN 3; 7 9 12")),
    (lambda: m.struct2array(Struct(a=1, b=A("2 3"))), A("1 2 3")),
    (lambda: m.strlength(m.convertCharsToStrings(FRUIT)), A("4 3 4 0")),
    (lambda: m.convertStringsToChars(strings("a", "b")), Cell(["a", "b"])),
    (lambda: m.pdist2(A("0 0; 3 0"), A("3 4")), A("5; 4")),
    (lambda: m.normcdf(m.norminv(0.3, 2, 5), 2, 5), 0.3),
    (lambda: m.normpdf(1, 1, 2), 1 / math.sqrt(8 * math.pi)),
    (lambda: m.fillmissing(A("NaN 2 NaN 6"), "linear"), A("0 2 4 6")),
    (lambda: m.fillmissing(A("NaN 2 NaN 6 NaN"), "previous"), A("NaN 2 2 6 6")),
    (lambda: m.rmmissing(GAPS), A("7 9 12")),
    (lambda: m.rmmissing(A("1 NaN 3")), A("1 3")),
    (lambda: m.sprintf("%d|%s|%5.2d", 1.5, math.pi, 2.5), "1.500000e+00|3.141593e+00|2.50e+00"),
    (lambda: m.sprintf("%s %s", "hello"), "hello "),
    (lambda: m.sprintf("%s", A("65 66")), "AB"),
    (lambda: m.sprintf("a%db%dc", np.zeros((0, 0)), 1), "ab1c"),
    (lambda: m.sprintf("%.1f%\\n", 97.25), "97.2"),
    (lambda: m.sprintf(String("%s-"), strings("a", "bc")), String("a-bc-")),
    (lambda: m.num2str(A("1 -2 30")), "1  -2  30"),
    (lambda: m.num2str(A("0.537667 -2.258847")), "0.53767     -2.2588"),
    (lambda: m.num2str(1.5 - 2j), "1.5-2i"),
    (lambda: m.mat2str("it's"), "'it''s'"),
    (lambda: m.string(A("1 2.5")), strings("1", "2.5")),
    (lambda: m.double(strings("1.5", "x")), A("1.5 NaN")),
    (lambda: m.strcat(String("a"), " ", Cell(["b", "c"])), strings("a b", "a c")),
    (lambda: m.split("a,,b", ","), Cell(["a", "", "b"]).T),
    (lambda: m.contains(FRUIT, "EA", "IgnoreCase", True), A("1 0 1 0") > 0),
    (lambda: m.replace("aaa b", Cell(["aa", "b"]), "x"), "xa x"),
    (lambda: m.categories(m.categorical(FRUIT)), Cell(["fig", "pear"]).T),
    (lambda: m.double(m.categorical(FRUIT)), A("2 1 2 NaN")),
    (lambda: m.countcats(m.categorical(A("10 2 10"))), A("1 2")),
    (lambda: m.cellstr(m.categorical(A("1 0"), A("0 1"), Cell(["n", "y"]))), Cell(["y", "n"])),
    (lambda: m.double(m.cat(2, m.categorical(5), m.categorical(A("7 5")))), A("1 2 1")),
    (lambda: m.grp2idx(FRUIT), A("1; 2; 1; NaN")),
    (lambda: m.dummyvar(A("1; 3; 1")), A("1 0 0; 0 0 1; 1 0 0")),
    (lambda: m.onehotencode(m.categorical(A("5 2 5")), 1), A("0 1 0; 1 0 1")),
    (lambda: m.confusionmat(A("3 2 2 3 1 1"), A("4 2 3 NaN 1 1")),
     A("2 0 0 0; 0 1 1 0; 0 0 0 1; 0 0 0 0")),
    (lambda: m.confusionmat(A("1 1 2"), A("1 2 2"), "Order", A("2 1")), A("1 0; 1 1")),
    (lambda: m.confusionmat(*map(m.categorical, (A("1 2"), A("2 2")))), A("0 1; 0 1")),
    (lambda: m.cellfun(m.length, FRUIT), A("4 3 4 0")),
    (lambda: m.cellfun(m.upper, FRUIT[:2], "Uni", 0), Cell(["PEAR", "FIG"])),
    (lambda: Cell(m.cellfun(m.max, Cell([A("1 7")]), nargout=2)), Cell([7, 2])),
    (lambda: m.arrayfun(lambda s: s.a > 1, m.struct("a", Cell([1, 2]))), A("0 1") > 0),
    (lambda: m.bsxfun(np.subtract, PAGES, A("1 2")), PAGES - A("1 2")[:, :, None]),
    (lambda: m.structfun(m.numel, Struct(a=1, b="xy")), A("1; 2")),
]  # fmt: skip


def assert_same(value, expected):
    assert (class_of(value), shape_of(value)) == (class_of(expected), shape_of(expected))
    if class_of(expected) == "double":
        np.testing.assert_allclose(to_array(value), to_array(expected), rtol=1e-13, atol=1e-15)
    else:
        assert m.isequaln(value, expected)


@pytest.mark.parametrize(("call", "expected"), RESULTS)
def test_result(call, expected):
    assert_same(call(), expected)


@pytest.mark.parametrize(
    "call",
    [
        lambda: m.sum(GAPS, "native"),
        lambda: m.sort(GAPS, "ComparisonMethod", "abs"),
        lambda: m.max(np.array([[1j, 2]])),
        lambda: m.histcounts(GAPS, 5),
        lambda: m.pca(GAPS),
        lambda: m.interp1(A("1 2"), A("1 2"), 1.5, "makima"),
        lambda: m.str2num("system('ls')"),
        lambda: m.regexprep("a", "a", "${pwd}"),
        lambda: m.cellfun(m.length, FRUIT, "ErrorHandler", m.length),
        lambda: m.sprintf("%2$s", "a", "b"),
    ],
)
def test_what_is_missing_is_refused(call):
    with pytest.raises(NotImplementedError):
        call()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: m.ind2sub(A("2 2"), np.inf), "whole numbers"),
        (lambda: m.zeros(2.5), "whole number"),
        (lambda: m.reshape(GAPS, 2, []), "9 elements"),
        (lambda: m.sum(FRUIT), "1x4 cell"),
        (lambda: m.max(A("1 2"), A("1 2 3")), "1x2 and 1x3"),
        (lambda: m.logical(nan), "NaN"),
        (lambda: m.cellfun(m.upper, FRUIT), "UniformOutput"),
        (lambda: m.cell2mat(Cell([1, "a"])), "one class"),
        (lambda: m.ismember(1, FRUIT), "Texts"),
        (lambda: m.sub2ind(A("2 2"), 3, 1), "from 1 to 2"),
        (lambda: m.flipud(m.array2table(GAPS)), "table2array"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


def test_a_variable_that_is_not_defined_has_no_size():
    with pytest.raises(NameError):
        m.isempty(None)


def test_importing_loads_neither_scipy_nor_matplotlib():
    code = "import sys, nnclone.matlab.base; assert not {'scipy', 'matplotlib'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_numbers_from_arrays_divide_by_zero_as_in_matlab():
    x = A("1 2")
    with np.errstate(divide="ignore"):
        for result in (m.sum(x), m.max(x), m.floor(x[0, 0]), m.max(x[0, 0], 5), m.mod(x[0, 0], 2)):
            assert result / 0 == np.inf
        assert np.float64(1) / m.round(-0.2) == -np.inf


def test_random_numbers_have_matlabs_values_and_shapes():
    m.rng("default")
    assert m.rand(1, 2).round(4).tolist() == [[0.8147, 0.9058]]
    before = m.rng(0)
    assert m.randi(A("-10 10"), 1, 4).tolist() == [[7, 9, -8, 9]]
    m.rng(before)
    assert round(m.unifrnd(0, 10), 3) == 1.270
    m.rng(0)
    assert m.unidrnd(A("10 100")).tolist() == [[9, 91]]
    m.rng(0)
    assert m.randperm(8, 4).tolist() == [[6, 4, 7, 3]]
    m.rng(0)
    assert m.normrnd(10, 2, 2, 1).round(3).tolist() == [[11.075], [13.668]]
    assert m.rand(1, 1).shape == (1, 1) and m.randn(0, 3).shape == (0, 3)
    assert sorted(m.randsample(5, 5)[:, 0]) == [1, 2, 3, 4, 5]
    assert set(m.randsample(A("7 8 9"), 30, True, A("1 0 1"))[0]) == {7, 9}


def test_pca_gives_the_eigenvectors_of_the_covariance():
    x = nnclone.iris_dataset()[0].T
    coeff, score, latent, tsquared, explained, mu = m.pca(x, nargout=6)
    np.testing.assert_allclose(np.cov(x.T) @ coeff, coeff * latent.T, atol=1e-12)
    np.testing.assert_allclose(score @ coeff.T + mu, x)
    np.testing.assert_allclose([tsquared.sum(), explained.sum()], [149 * 4, 100])
    assert np.all(coeff.max(axis=0) == np.abs(coeff).max(axis=0))
    assert m.pca(x[:3]).shape == m.pca(x, "NumComponents", 2).shape == (4, 2)


def test_partitions_test_each_sample_once_and_spread_the_labels():
    labels = np.repeat([[1.0], [2], [3]], [20, 10, 12], axis=0)
    folds = m.cvpartition(labels, "KFold", 5)
    masks = np.hstack([m.test(folds, k) for k in range(1, 6)])
    assert np.all(masks.sum(axis=1) == 1) and np.ptp(folds.TestSize) == 1
    assert np.all(masks[:20].sum(axis=0) == 4) and np.all(masks[20:30].sum(axis=0) == 2)
    held = m.cvpartition(labels, "HoldOut", 0.3)
    assert m.test(held).sum() == 12 and m.training(held).sum() == 30
    assert np.bincount(m.crossvalind("Kfold", 20, 4)[:, 0].astype(int)).tolist() == [0, 5, 5, 5, 5]
    train, test = m.crossvalind("HoldOut", labels, 0.5, nargout=2)
    assert np.all(train != test) and [test[labels == k].sum() for k in (1, 2, 3)] == [10, 5, 6]


def test_a_long_series_stays_packed():
    x = np.arange(2e5).reshape(2, -1)
    series = m.num2cell(x, 1)
    assert np.array_equal(m.cell2mat(series), x) and m.length(series) == 100_000
    assert type(series) is PackedCell and not np.shares_memory(series.signals[0], x)
    sequences = PackedCell([PAGES], 2)
    assert np.array_equal(m.cell2mat(sequences), np.hstack(sequences.by_columns()))


def test_tables():
    first = m.table(A("3; 1"), Cell(["c", "a"]).T, names=["x", None])
    assert list(first) == ["x", "Var2"] and (m.height(first), m.width(first)) == (2, 2)
    assert_same(m.table2cell(m.sortrows(first, "Var2")), Cell([1, 3, "a", "c"], (2, 2)))
    assert_same(join_tables([first, first], 0).x, A("3; 1; 3; 1"))
    grown = put_rows(put_rows(None, [0], m.table(5, 6)), [2], m.table(7, 8))
    assert_same(m.table2array(grown), A("5 6; 0 0; 7 8"))
    gaps = m.array2table(GAPS, names=["G"])
    assert list(m.removevars(gaps, 2)) == ["G1", "G3"]
    assert_same(m.table2array(m.rmmissing(gaps)), A("7 9 12"))
    assert_same(m.cell2table(Cell([1, 2, "a", "b"], (2, 2))).Var1, A("1; 2"))


def test_errors_and_warnings(capsys):
    with pytest.raises(MatlabError) as raised:
        m.error("my:id", "got %d", 3)
    assert vars(caught(raised.value)) == {"identifier": "my:id", "message": "got 3"}
    with pytest.raises(MatlabError, match="100% sure"):
        m.assert_(False, "100% sure")
    with pytest.raises(MatlabError, match="got 4"):
        m.throw(m.MException("my:id", "got %d", 4))
    before = m.warning("off", "my:id")
    m.warning("my:id", "hidden")
    m.warning(before)
    m.warning("my:id", "shown %d", 1)
    assert capsys.readouterr().err == "Warning: shown 1\n"


def test_input_reads_numbers_and_runs_nothing(monkeypatch):
    answers = iter(["[1 2]", "1+1", "1+1"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    assert_same(m.input("x? "), A("1 2"))
    assert m.input("x? ", "s") == "1+1"
    with pytest.raises(NotImplementedError):
        m.input("x? ")


def test_pause_says_once_that_it_does_nothing_and_quit_ends():
    with pytest.warns(nnclone.NnWarning, match="pause") as notices:
        m.pause()
        m.pause(5)
    assert len(notices) == 1
    with pytest.raises(SystemExit, match="3"):
        m.quit(3)


def test_now_and_clock_tell_the_same_time():
    assert abs(m.etime(m.clock(), m.now())) < 600


def test_toc_prints_only_without_an_output(capsys):
    with pytest.raises(RuntimeError, match="tic"):
        m.toc()
    m.tic(nargout=0)
    assert m.toc() >= 0 and m.toc(m.tic()) >= 0 and m.toc(nargout=0) is None
    assert m.regexp(capsys.readouterr().out, r"^Elapsed time is \d+\.\d{6} seconds\.\n$") == 1
