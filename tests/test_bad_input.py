"""Each common mistake gets a message with the argument, what was wrong and the likely fix."""

import numpy as np
import pytest

import nnclone as nn

X, T = nn.iris_dataset()
BY_LISTS = "net.divideFcn = 'divideind'; p = net.divideParam; "

MISTAKES = {
    "train(net, x.T, t.T)": r"x is 150x4.*expects 4 rows.*x\.T",
    "train(net, x, t.T)": r"t is 150x3.*expects 3 rows.*t\.T",
    "train(fitnet(), x.T, t.T)": r"x is 150x4 and t is 150x3.*transpose both",
    "train(fitnet(), x.T, t[0])": r"x is 150x4.*x\.T",
    "train(fitnet(), x, t[:1].T)": r"t is 150x1.*t\.T",
    "newff(x.T, t.T, 5)": r"P is 150x4 and T is 150x3.*P\.T and T\.T",
    "newff(x[:2].T, t[:1].T, 5)": r"P is 150x2 and T is 150x1.*P\.T and T\.T",
    "configure(net, x.T, t[:2].T)": r"x is 150x4 and t is 150x2.*transpose both",
    "train(net, x, t[:, :100])": r"4x150.*3x100.*same number of samples",
    "sim(net, x.T)": r"x is 150x4.*4 rows.*x\.T",
    "sim(net, [1, 2, 3])": r"x is 1-D with 3 values.*4 rows",
    "sim(net, [[1, 2], [3]])": r"x must be a matrix.*differ in length",
    "sim(x, net)": r"net must be a network.*ndarray",
    "train(net, x)": r"train\(net, x, t\)",
    "train(net, [], [])": r"x is empty.*at least one sample",
    "train(net, x, ['setosa'] * 150)": r"t must hold numbers.*'setosa'.*ind2vec",
    "train(net, x + 1j, t)": r"x must be real.*complex",
    "x[2, 7] = np.inf; train(net, x, t)": r"x must be finite.*row 2, sample 7.*NaN",
    "train(fitnet(), x, t * np.nan)": r"[Aa]ll targets.*NaN",
    "train(net, x, t * np.nan)": r"NaN",
    "train(fitnet(), x * np.nan, t)": r"NaN",
    "train(net, x, t, [], [], np.ones(7))": r"ew is 1-D with 7.*1x150",
    "train(net, x, t, [], [], -np.ones(150))": r"ew must.*0 or more",
    "train(net, x, t, [], [], struct(p=x, t=t))": r"VV must be struct\(P=",
    "train(net, x, t, 'useGUP', 'yes')": r"'useGUP'.*'useGPU'",
    "[a, b, c] = train(net, x, t, nargout=7)": r"nargout must be from 1 to 6, got 7",
    "net.divideParam.trainRatio = 0; train(net, x, t)": r"training set is empty.*trainRatio",
    BY_LISTS + "train(net, x, t)": r"training set is empty.*trainInd",
    BY_LISTS + "p.trainInd = range(1, 151); train(net, x, t)": r"trainInd reaches 150.*1-based",
    BY_LISTS + "p.trainInd = p.valInd = [0]; train(net, x, t)": r"overlap.*trainInd and valInd",
    BY_LISTS + "p.testInd = [0.5]": r"divideParam.testInd must be.*whole numbers.*0\.5",
    "net.IW[1, 1] = np.ones((4, 5))": r"net.IW\[1, 1\] must be 5x4, got 4x5.*\.T",
    "net.IW[1, 1] = np.ones(20)": r"must be 5x4, got 1-D.*reshape\(w, 5, 4\)",
    "net.b[1] = 0": r"net.b\[1\] must be 5x1",
    "net.b[2] = [1, np.nan, 3]": r"net.b\[2\] must be finite",
    "net.LW[1, 2] = np.ones((5, 3))": r"LW\[1, 2\] is not connected",
    "fitnet(5).IW[1, 1] = np.ones((5, 4))": r"configure\(net, x, t\)",
    "setwb(net, np.ones(42))": r"wb must.*43 weights.*42",
    "net.IW[0, 0]": r"net.IW.*start at 1.*index 0",
    "net.layers[0]": r"net.layers.*start at 1",
    "net.b[3]": r"net.b ends at 2",
    "net.outputs[1]": r"net.outputs\[2\]",
    "net.trainFcn = 'traingbr'": r"trainer 'traingbr'.*'trainbr'",
    "newff(x, t, 5, ['tansig', 'pureline'])": r"'pureline'.*'purelin'",
    "newff(x, t, 5, 'trainlm')": r"'trainlm' is a trainer.*\[\]",
    "newff(x, t, 5, {'tansig', 'purelin'})": r"set.*\['tansig', 'purelin'\]",
    "newff(minmax(x), [5, 3], {'tansig', 'purelin'})": r"set.*\['tansig', 'purelin'\]",
    "newff(x, t, [5, 5], {'tansig', 'tansig', 'purelin'})": r"set.*repeats",
    "newff(x, t, {5, 3})": r"S is a Python set.*list",
    BY_LISTS + "p.testInd = np.where(t[:1] > 0)": r"testInd must be one list",
    BY_LISTS + "p.trainInd = [0, 1]; p.trainInd[0] = -1; train(net, x, t)": r"trainInd must be.*-1",
    "[net, y, e] = adapt(net, x, t)": r"adapt.*nargout",
    "newff(x, t, 5, ['tansig'] * 3)": r"3 transfer functions for 2 layers",
    "newff(x, t, 2.5)": r"size in S must be a whole number.*2\.5",
    "fitnet(0)": r"hiddenSizes.*at least 1, got 0",
    "net.trainFunc = 'trainlm'": r"no property 'trainFunc'.*'trainFcn'",
    "net.layers[1].transferFnc = 'logsig'": r"'transferFnc'.*'transferFcn'",
    "net.numOutputs = 3": r"numOutputs.*read",
    "net.inputs[1].processedSize = 3": r"processedSize.*read",
    "net.layers[1] = 3": r"net.layers\[1\].*propert",
    "net.trainParam.epcohs = 5": r"'epcohs'.*'epochs'.*MATLAB ignores",
    "net.trainParam.epochs = -1": r"trainParam.epochs must be a whole number from 0.*-1",
    "net.trainParam.mu_dec = 2": r"mu_dec must be between 0 and 1, got 2",
    "net.trainParam.goal = '1e-5'": r"goal must be 0 or more, got '1e-5'",
    "net.performParam.normalization = 'std'": r"'standard'.*got 'std'",
    "net.input.processFcns.append('mapstd2')": r"'mapstd2'.*'mapstd'",
    "sim(fitnet(), x)": r"not configured.*train.*configure",
    "[a, b] = net": r"result of train",
    "mapminmax('apply', x, mapminmax(t)[1])": r"x is 4x150.*ps.*other data.*3 rows",
    "mapminmax('apply', x, mapstd(x)[1])": r"settings of mapstd, not of mapminmax",
    "mapminmax('apply', x)": r"needs the settings",
    "mapminmax('revers', x, mapminmax(x)[1])": r"'reverse'.*'revers'",
    "mapminmax(x, 1, 0)": r"ymin below ymax",
    "train(net, mapminmax(x), t)": r"x must be a matrix.*tuple.*nargout=1",
    "train(net, premnmx(x), t)": r"x .*nargout=1",
    "perform(net, t * train(net, x, t, nargout=2)[1].testMask, net(x))": r"Mask\[1\]",
    "reshape(x, 7, [])": r"600 values as 7 x \[\]",
    "rng(-1)": r"seed must be a whole number.*-1",
    "rand('normal', 0)": r"legacy forms are",
    "randperm(3, 4)": r"k=4 of n=3",
}


@pytest.mark.parametrize("line", MISTAKES)
def test_message(line):
    names = {
        **{name: getattr(nn, name) for name in nn.__all__},
        "np": np,
        "x": X.copy(),
        "t": T,
        "net": nn.newff(X, T, 5),
    }
    kinds = (ValueError, TypeError, IndexError, AttributeError)
    with pytest.raises(kinds, match=MISTAKES[line]):
        exec(line, names)


def test_lists_that_leave_out_sample_0_warn():
    with pytest.warns(nn.NnWarning, match="1-based"):
        nn.divideind(10, [1, 2, 3], [4], [5])


def test_two_columns_warn_that_they_are_one_sample():
    with pytest.warns(nn.NnWarning, match=r"one sample.*\.T"):
        nn.train(nn.fitnet(2), X[:1, :30].T, X[1:2, :30].T)


def test_scaling_a_column_warns_that_it_is_one_sample():
    with pytest.warns(nn.NnWarning, match=r"150x1.*x\.T"):
        nn.mapminmax(X[:1].T)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.reshape([1.0], 2, 2), "arrange 1 value as"),
        (lambda: nn.reshape([1.0, 2.0], 2, 2), "arrange 2 values as"),
        (lambda: nn.Cell([1, 2], (1, 1)), "has 1 entry, but"),
        (lambda: nn.Cell([1], (1, 2)), "has 2 entries, but"),
        (lambda: nn.newff([[0, 1]], [1], ["tansig"] * 2), "2 transfer functions for 1 layer[.]"),
    ],
)
def test_a_count_of_one_takes_a_singular_noun(call, message):
    with pytest.raises(ValueError, match=message):
        call()
