"""Each construct, with proofs and without, against values that follow from MATLAB's rules."""

import numpy as np
import pytest
from translator_running import agree, described, run

from nnclone import Cell

INF, NAN = np.inf, np.nan

CASES = {
    # Precedence, and blanks in brackets
    "x = 3; y = -x^2;": -9,
    "y = 2^-1 + 2^3^2;": 64.5,
    "a = 1; b = 2; y = a==1&b==2;": True,
    "y = 3 > 2 > 1;": False,
    "y = ~0 + 1;": 2,
    "a = 1; y = [a -a, a - a, a -  a, a' a' (2)];": [[1, -1, 0, 0, 1, 1, 2]],
    "y = [1 2 ... more\n 3 % note\n % only a note\n 4,5,6;];": [[1, 2, 3], [4, 5, 6]],
    "y = 1:2 + 1;": [[1, 2, 3]],
    "y = [1. 2./4 007 1d1];": [[1, 0.5, 7, 10]],
    "%{\ny = 1;\n%{\n%}\n%}\ny = 'it''s % no comment';": "it's % no comment",
    # Where NumPy and Python differ
    "m = [1 2] > 0; y = m + m;": [[2, 2]],
    "m = [1 0] > 0; y = (m * 2) .^ -1 - m;": [[-0.5, INF]],
    "y = sqrt(-4);": 2j,
    "n = 0; y = [1/-n, 1/(n * -2), 1/(-2 * n), 1/-0, 1/(n - n)];": [[-INF] * 4 + [INF]],
    "y = []; for k = 0:1, y(end + 1) = 1/-k; end": [[-INF, -1]],
    "y = 1/-numel([]) + 1/round(-0.2) + 1/ceil(-0.2) + 1/fix(-0.2);": -INF,
    "n = 0; y = imag(sqrt(1/-n)) > 0;": True,
    # Struct arrays
    "s.a = 1; if rand > 2, s.m = [1 2]; end, s.m(2) = true; y = s.m + s.m;": [[0, 2]],
    "s.a = 1; if rand > 2, s.t.u = 1; end, s.t.v = 2; y = s.t.v + s.a;": 3,
    "p(2).b.v = 1:2; g = p(1).b; g.w = 2; g.v(2) = 3; y = g.v * g.w + p(2).b.v;": [[1, 8]],
    "p(2).b.v.k = 1; g = p(1).b; g.w = 2; g.v.k = 3; y = g.v.k + p(2).b.v.k;": 4,
    "s = []; for k = 1:2, s.a.b(k) = k; s.c = 'x'; end, y = s.a.b + s.c;": [[121, 122]],
    "p(2).a.b = 1; p(1).a.b = 2; q = p; p(2).a.b = 3; y = [p(2).a.b, q(2).a.b];": [[3, 1]],
    "v = 1:2; p(2).f = 0; p(2).f = v; p(2).f(1) = 5; y = [v, p(2).f];": [[1, 2, 5, 2]],
    "p(2).f = 1:3; p(2).f(2) = []; p(1).g = 4; y = [p(2).f, numel(p(2).g)];": [[1, 3, 0]],
    "v = 1:2; s.a.b = v; s.c.d.e = 3; s.a.b(1) = 4; y = [v s.a.b s.c.d.e];": [[1, 2, 4, 2, 3]],
    "x = [-8 8]; y = x .^ (1/3);": [[1 + 3**0.5 * 1j, 2]],
    "y = sqrt([-1 4])';": [[-1j], [2]],
    "y = sqrt(-4) > 0;": False,
    "x = sum([1 2]); y = x';": 3,
    "n = 0; y = [1/n, n/n, n^-1, 10^400];": [[INF, NAN, INF, INF]],
    "y = round([0.5 1.5 2.5 -0.5]);": [[1, 2, 3, -1]],
    "[~, y] = sort([2 1 2 1], 'descend');": [[1, 3, 2, 4]],
    "y = 1; for k = 1:40, y = y * 3; end, y = mod(y, 2);": 0,  # 3^40 is rounded to an even double
    "y = [1 2 3] \\ 6;": [[0], [0], [2]],
    "y = [2 1; 1 3] \\ [3; 5];": [[0.8], [1.4]],
    "y = [3 5] / [2 1; 1 3];": [[0.8, 1.4]],
    "y = double(uint8(200) + 100 - uint8(7) / 2);": 251,
    "a = cat(3, [1 2], [3 4]) + [10; 20]; y = a(:, :, 2);": [[13, 14], [23, 24]],
    "r = 0:0.1:1; y = r(8) == 1 - 3 * 0.1 && r(4) == 3 * 0.1;": True,
    # Empty results
    "x = 1:3; y = x(x > 5);": np.zeros((1, 0)),
    "x = [1 2; 3 4]; y = x(x > 5);": np.zeros((0, 1)),
    "y = size(cat(3, [], []));": [[0, 0, 2]],
    "x = [1; 2]; y = x([]);": np.zeros((0, 0)),
    "x = 1:3; n = -1; y = x(1:n);": np.zeros((1, 0)),
    "y = 1; for y = 1:0, end, y = size(y);": [[0, 0]],
    "for k = 1:2, for k = 1:0, end, y = isempty(k); end": True,
    "y = 0; if [], y = 1; end, if [1 0], y = 2; end": 0,
    # Growth and deletion
    "for k = 1:3, y(k) = k^2; end": [[1, 4, 9]],
    "y = [1; 2]; y(4) = 5;": [[1], [2], [0], [5]],
    "y = []; y(:, end + 1) = [1; 2]; y(3, 2) = 7;": [[1, 0], [2, 0], [0, 7]],
    "y = zeros(1, 2); for k = 1:3, y(k) = k; end": [[1, 2, 3]],
    "y = magic(3); y(2, :) = []; y(:, [1 3]) = [];": [[1], [9]],
    "y = [1 2; 3 4]; y([1 4]) = [];": [[3, 2]],
    "y = zeros(2); y(1, :) = [5; 6];": [[5, 6], [0, 0]],
    "y = [true false]; y(2) = 5;": [[True, True]],
    # Values are copied
    "y = [1 2]; b = y; b(1) = 9;": [[1, 2]],
    "a = [1 2; 3 4]; y = a(:, 1:2)'; a(1, 2) = 9;": [[1, 3], [2, 4]],
    "a = [1 2]; c = {a, a}; c{1}(1) = 9; a(2) = 8; y = c{2};": [[1, 2]],
    "s.v = [1 2]; p = repmat(s, 1, 2); p(1).v(1) = 9; s.v = 0; y = p(2).v;": [[1, 2]],
    "s.v = [1 2]; y = s.v(end:-1:1); s.v(1) = 9;": [[2, 1]],
    "s.v = [1 2]; y = f(s); s.v(1) = 9;\nfunction v = f(s)\nv = s.v;\nend": [[1, 2]],
    "a = [1 2]; f = @() a; a(1) = 9; y = f();": [[1, 2]],
    "y = [1 2]; f(y);\nfunction f(x)\nx(1) = 9;\nend": [[1, 2]],
    "a = [1 2]; y = f(a); a(1) = 9;\nfunction x = f(x)\nend": [[1, 2]],
    "[a, y] = f(); a(1) = 9;\nfunction [a, b] = f()\na = [1 2]; b = a;\nend": [[1, 2]],
    "v = [1 2 3]; y = 0; for e = v, v(3) = 9; y = y + e; end": 6,
    "a = feedforwardnet(2); b = a; b.trainParam.epochs = 5; y = a.trainParam.epochs;": 1000,
    "a = feedforwardnet(2); f(a); y = a.trainParam.epochs;\n"
    "function f(net)\nnet.trainParam.epochs = 5;\nend": 1000,
    # Cells, structs and text
    "c = {1, 'a'; [2 3], {}}; y = c{2, 1}(end);": 3,
    "c = {}; c{end + 1} = 1; c{3} = 2; y = [c{:}, numel(c)];": [[1, 2, 3]],
    "c = {1, 2}; [a, b] = c{:}; y = max(c{:}) + a * b;": 4,
    "c = {4, 5}; y = c{:};": 4,
    "c = [{1}, 2, []]; y = c(end:-1:1);": Cell([2, 1]),
    "p(2).a = 5; p(1).b = 1; y = [isempty(p(1).a), p.a, size(p)];": [[1, 5, 1, 2]],
    "s.a.b(2) = 3; n = 'a'; y = s.(n).b;": [[0, 3]],
    "s.lambda = 1; s.copy = 2; t = s; t.copy = 3; y = s.lambda + s.copy;": 3,
    "y = ['n = ' num2str(2) 33]; y(1) = 'N';": "N = 2!",
    'y = char("a" + 1 + "b");': "a1b",
    'y = size(["a" "bc"]);': [[1, 2]],
    "a = [1; 2]; b = [3; 4]; T = table(a, b); T.c = T.a + T{:, 2}; T.a = []; T(1, :) = []; "
    "T{1, 'b'} = 9; y = [T.(1), T.c];": [[9, 6]],
    # Control
    "y = 0; for c = [1 2; 3 4], y = y * 10 + c(2); end": 34,
    "y = ''; for c = {'a', 'b'}, y = [y c{1}]; end": "ab",
    "y = 0; for k = 1:inf, if k > 3, break, elseif k == 2, continue, end, y = y + k; end": 4,
    "y = 0; while 1, y = y + 1; if y > 0 | error('x'), break, end, end": 1,
    "switch 'b', case {'a', 'b'}, y = 1; otherwise, y = 2; end": 1,
    "switch 3, case 'a', y = 1; case 3, y = 2; end": 2,
    "try, y = 1; error('my:id', 'n=%d', 3); catch e, y = [e.identifier e.message]; end": "my:idn=3",
    "y = 1; if ~exist('z', 'var'), z = 2; end, clear y; y = [exist('y') exist('z')];": [[0, 1]],
    # Functions
    "y = [f(1), f(1, 2), f(1, 2, 3, 4)];\nfunction n = f(a, b, varargin)\n"
    "if nargin < 2, b = 5; end\nn = a + b + numel(varargin);\nend": [[6, 3, 5]],
    "[a, b] = f(); y = [a b f()];\nfunction varargout = f()\n"
    "for k = 1:nargout, varargout{k} = k * nargout; end\nend": [[2, 4, 1]],
    "y = f(5);\nfunction r = f(n)\nr = 1;\nif n < 2, return, end\nr = n * f(n - 1);\nend": 120,
    "y = f([1 2]) + f(true);\nfunction r = f(x)\nr = x + x;\nend": [[4, 6]],
    "g = @(v) max(v); [~, y] = g([1 9 3]);": 2,
    "y = feval('f', 2) + feval(@f, 1) + cellfun(@f, {3});\nfunction r = f(x)\nr = x^2;\nend": 14,
    "sum = sum([1 2]); range = 1; lambda = 2; np = 3; y = zeros(1, 0); "
    "for k = 1:1, y = [sum range lambda np]; end": [[3, 1, 2, 3]],
    "rng(0); y = zeros(1, 10); y(ceil(rand * 20)) = rand; y = find(y);": 19,  # 0.8147, then 0.9058
}


@pytest.mark.parametrize("proofs", [True, False])
@pytest.mark.parametrize("text", CASES)
def test_construct(text, proofs):
    expected = CASES[text]
    expected = np.array(expected) if type(expected) is list else expected
    found = run(text, proofs)["y"]
    assert agree(described(found), described(expected), 1e-14), found


ERRORS = {
    "x = 1:3; i = 0; y = x(i);": "whole number from 1",
    "x = 1:3; for i = 1:3, y = x(i - 1); end": "whole number from 1",
    "x = 1:3; y = x(1.5);": "whole number from 1",
    "x = 1:3; y = x(2:4);": "out of bounds",
    "x = ones(3, 2); y = x(end - 3:end, :);": "whole number from 1",
    "x = ones(2, 0); y = x(:, end);": "out of bounds",
    "x = ones(2); x(7) = 1;": "cannot grow",
    "x = ones(2); x(1, 1) = [];": "whole rows",
    "x = ones(2, 3); x(:, 1:3) = [1 2 3];": "left side is 2x3",
    "y = [1 2; 3];": "cannot be joined",
    "y = ['ab'; 'c'];": "cannot be joined",
    "y = [1 2] * [3 4];": "matmul|do not fit",
    "y = [1 2] && 1;": "single values",
    "if NaN, end": "neither true nor false",
    "f = @sin; y = f.('__globals__');": "not a valid name",
    "try, y = [1 2; 3 4] ^ 0.5; catch, y = 0; end": "whole exponent",
}


@pytest.mark.parametrize("text", ERRORS)
def test_what_matlab_refuses_raises(text):
    with pytest.raises(Exception, match=ERRORS[text]):
        run(text)


def test_sibling_functions_may_call_each_other():
    even = "function r = even(n)\nif n == 0, r = true; else, r = odd(n - 1); end"
    odd = "function r = odd(n)\nif n == 0, r = false; else, r = even(n - 1); end"
    assert run("y = even(6);", even=even, odd=odd)["y"] is True


def test_a_sibling_hides_a_library_function_and_goes_by_its_file_name():
    found = run(
        "y = mean(2) + random(1);",
        mean="function r = other(x)\nr = 7;",
        random="function r = random(x)\nr = x;",
    )
    assert found["y"] == 8


def test_a_called_script_shares_the_workspace():
    found = run("a = [1 2]; b = a; setup\ny = c + b;", setup="a(1) = 5; c = a(1);")
    assert found["y"].tolist() == [[6, 7]]


def test_save_and_load_spell_their_variables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = run("a = 1; in = [2 3]; c = 4; save data a in; clear; load data; y = a + in;")
    assert sorted(found) == ["a", "in", "y"]
    assert found["y"].tolist() == [[3, 4]]


def test_a_network_keeps_matlabs_values():
    found = run("""
        rng(0); x = 0:0.1:1; net = configure(feedforwardnet(2), x, x);
        w = net.IW{1,1}; net.IW{1,1}(2) = 7; w(1) = 5; y = net.iw{1};
        net.divideFcn = 'divideind'; net.divideParam.trainInd = 2:11; net.trainParam.epochs = 1;
        [net, tr] = train(net, x, x); first = tr.trainInd(1); out = net(0.5)';
    """)
    assert found["y"][1, 0] == 7 != found["w"][1, 0]
    assert found["y"][0, 0] != 5
    assert found["first"] == 2
    assert np.size(found["out"]) == 1


def test_range_is_the_largest_value_less_the_smallest():
    assert run("y = range([1 2 5]); for k = 1:2, y = y + k; end")["y"] == 7
