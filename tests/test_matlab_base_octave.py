"""Seeded random calls of the base functions give what GNU Octave gives.

Each form is a call in MATLAB's spelling, for one or more names. A capital letter stands for a
random value, and a number before a name for the count of outputs. Where Octave is not like MATLAB,
see test_matlab_base_documented.py. NNCLONE_ROUNDS asks for more calls of each form.
"""

import copy
import json
import os
import random
import re

import numpy as np
import pytest
from octave import needs_octave, run_octave

from nnclone import Cell, Struct
from nnclone.matlab import base
from nnclone.matlab.values import class_of, shape_of, to_array, to_numbers

CALLS = r"""
abs sign floor ceil fix round sqrt exp expm1 log log2 log10 log1p pow2 sin cos tan sec csc cot(A)
atan sinh cosh tanh sech asinh sind cosd atand deg2rad rad2deg real imag conj isnan isinf(A)
isfinite erf erfc double single uint8 int16 isempty isscalar isrow iscolumn isvector ismatrix(A)
numel length ndims size nnz full flipud fliplr flip squeeze isnumeric isreal isfloat sum prod(A)
any all cumsum cumprod sort 2sort 2max 2min max min find 2find 3find 2size 3size(A)
sum prod any all cumsum cumprod sort 2sort 2max 2min max min find 2find 3find double abs mean(L)
2max 2sort abs round double unique diff islogical(U); cumsum cumprod 2sort flip size(A, D)
sum prod any(N, D); all(F, D); mean median mode cummax cummin sum(N, 2)
mean median 2mode var std cummax diff(N); mod rem max min atan2 hypot kron isequal xor blkdiag(M, O)
3union 3intersect setdiff setxor ismember conv 2meshgrid 2ndgrid(R, R)
union intersect setdiff ismember strcmp strcat isequal(C, C); det inv trace expm rank cond poly(S)
norm pinv svd rank diag triu tril rot90 2sortrows angle unique fftshift mat2str num2cell(M)
cov corrcoef corr 3zscore skewness kurtosis trapz cumtrapz vecnorm 2qr ifft rescale(F)
upper lower strtrim deblank isspace isletter double fliplr cellstr(T)
upper strtrim char strvcat 2sort unique iscellstr strjoin flip str2double(C); mod rem(P, 0.7)
mod(X, J); mod(X, -3); rem(X, K); 2setdiff(I, [13 1]); max min hypot(X, X)
round floor fix sqrt exp log abs num2str(X); mod(M, 0.1); mod(0.3, 0.1); max(U, 100.6)
gamma gammaln eps nextpow2 int2str(P); factorial num2str(I); 2max(A, [], 1); 2min(A, [], 2)
max(A, X); 2sort(A, 'descend'); 2sort(A, 2, 'descend'); var(N, 1); std(N, 0, 2)
var reshape(N, [], 1); diff num2cell(F, 2); diff(F, 1, 2); trapz dot 2corrcoef(V, V); find(A, K)
find(M, K, 'last'); 2sortrows(M, -1); 2sortrows(F, [2 -1]); 3unique(Z, 'first')
unique issorted 2meshgrid hankel toeplitz polyder(R); unique(M, 'rows'); 2ismember(M, [1 0 -0.5])
ismember strcmpi(T, C); ismember(M, M, 'rows'); zeros eye true cell(J, J); ones(J); NaN(J, J, K)
Inf([2 3]); zeros(K, 'uint8'); linspace(0.1, 7, K); logspace(0, 2, K); 3meshgrid(R, R, R); magic(3)
magic(4); magic(5); magic(8); nchoosek(9, K); nchoosek([1 2 3 4 5], K); intmax('uint8')
reshape(N, 1, 1, []); repmat(A, J, J); repmat(M, [1 2 2]); repmat(T, K, 2); repmat(C, 2, K)
repelem(R, K); repelem(M, K, K); permute(A, [3 1 2]); circshift(N, K); circshift(M, -1, 2)
circshift(M, [1 1]); diag(R, J); diag(F, -1); triu(M, J); rot90(M, K); sub2ind([4 4], K, K)
2ind2sub([3 4], I); cat(D, M, M); cat(1, C, C); norm(R, 1); norm(M, Inf); norm(M, 'fro')
norm movmean(V, 3); dot(F, F); cross([1 2 3], [4 6 5]); 2eig([2 1 0;1 3 5;0 5 -1]); chol([4 1;1 3])
3svd(F, 'econ'); polyfit(V, V, K); polyval(R, M); roots([1 -3 K]); interp1([1 2 4 5 9], V, M)
interp1(V, M, 'nearest'); interp1(V, F, 'linear', 'extrap'); interp1(V, P, 'previous')
interp1([1 2 4 5 9], V, P, 'pchip', 'extrap'); spline([1 2 4 5 9], V, P); conv(R, R, 'same')
conv2(F, O, 'valid'); filter(R, [2 1], F); fft(V); gradient(V, 2); cov num2cell(F, 1); corr(V', V')
skewness kurtosis(F, 0); prctile(F, [10 50 95]); quantile(V, 0.3); 2histc(R, [-2 0 1 3])
accumarray(I', I'); accumarray([1 2;2 2;1 2], K); gcd lcm bitand bitxor dec2bin(I, K); nthroot(M, 3)
num2str mat2str(P, K); num2str(I'); num2str(X, '%8.3f'); sprintf('%d|', I)
sprintf('%5.2f %e|', V', K); sprintf('%g,', M); sprintf('%-8s|%+4d|%s\n', T, K, T)
sprintf('%05.1f %%\t', P); sprintf('%*d', K, K); sprintf('%.2s%c', T, 'q'); sprintf('%x %o', K, 99)
sprintf('%10.4f', X); sprintf('%d,', T); strcat strcmp char(T, T); strcat(C, 'a '); strcmp(C, T)
strncmp('abc', 'abd', K); strrep(T, 'a', 'xy'); strrep('aaaa', 'aa', 'b')
strfind('a banana', 'ana'); strsplit('a,b,,c', ','); 2strtok(' ab cd'); blanks(K); bin2dec('101')
str2double('-1,200.5e-1'); str2num('[1 2;3 -4.5]'); 2sscanf('1 2.5 -3e2 x', '%f')
startsWith(C, 'a'); sscanf('1,2;3,4;5', '%d,%d;', [2 Inf]); regexprep(T, '(a)(b?)', '$2$1$1')
regexp('ab12c3', '\d+'); 2regexp('ab12c3', '([a-z]+)(\d)', 'tokens', 'match')
regexp('a1b22c', '\d+', 'split'); regexp('x=12', '(?<n>\w)=(?<v>\d+)', 'names')
regexp('ab12', '\d+', 'match', 'once'); cell2mat(B); mat2cell(F, [1 4], [2 1]); cellfun('length', C)
cellfun('isempty', B); struct('a', M, 'b', T); struct('a', C, 'b', K); fieldnames struct2cell(Q)
isfield(Q, C); rmfield(Q, 'a'); setfield(Q, 'c', K); isequal(Q, Q); cell2struct(B, {'x' 'y'}, 2)
isequaln(A, A); 3fileparts('a/b.c.txt'); fullfile('a', 'b.txt'); datestr(738000.75)
datestr(738000.123, 'yyyymmdd_HHMMSS'); etime([2020 3 1 0 0 1.5], [2020 2 28 23 0 0])
2pol2cart 2cart2pol(M, O); 3peaks(K); peaks(V); detrend(F); detrend(V, 0); isprime(I); primes(30)
perms([1 2 3]); sparse(I, I, K); sparse([1 1], [2 2], [3 4], 3, 3); max min(R, X); max min(V, V)
max min(X, R); norm 2sort(R); isstrprop(T, 'alpha'); textscan('1,a', '%d %s', 'Delimiter', ',')
int8 int32 uint16 uint32 ischar isinteger issparse sinc erfinv(A); acosd asind asin atanh tand(0.3)
acosh(P); isa(U, 'integer'); cast(X, 'int8'); flintmax realmax realmin intmin ispc newline(); iqr(F)
atan2d(M, O); complex(V, K); bitor(I, K); 2bounds(F); endsWith(C, 'b'); erase(T, 'a'); flipdim(A, D)
regexpi('aAb', 'a'); getfield(Q, 'b'); strncmpi('abc', 'ABd', K)
"""
FORMS = [
    f"{name}({arguments}"
    for calls in re.split("; |\n", CALLS.strip())
    for names, arguments in [calls.split("(", 1)]
    for name in names.split()
]

DUMP = r"""1;
function t = dumped(x)
  if iscell(x)
    body = strjoin(cellfun(@dumped, x(:)', 'UniformOutput', false), ',');
  elseif isstruct(x)
    body = [dumped(fieldnames(x)) ',' dumped(struct2cell(x(:)))];
  else
    v = double(full(x(:)));
    body = strrep(sprintf('%.17g,', [real(v) imag(v)].'), 'Inf', 'Infinity');
    body = strrep(body(1:end-1), 'NA', 'NaN');
  end
  sizes = sprintf('%d,', size(x));
  t = ['["' class(x) '",[' sizes(1:end-1) '],[' body ']]'];
end
warning('off', 'all');
f = fopen('answers.txt', 'w');
"""


def random_value(letter, r):
    def matrix(shape, draw):
        return np.array([draw() for _ in np.ndindex(*shape)], float).reshape(shape)

    def number():
        special = [0, 0.5, -2.5, np.nan, np.inf, -np.inf]
        return r.choice([r.randint(-3, 3), r.randint(-3, 3), r.gauss(0, 3), r.choice(special)])

    def text():
        return "".join(r.choices("aab B1", k=r.randint(1, 4)))

    some = (r.randint(1, 4), r.randint(1, 4), *r.choice([(), (), (), (2,)]))
    any_shape = r.choice([some, some, some, (0, 0), (1, 0), (0, 3), (3, 0), (1, 1)])
    return {
        "A": lambda: matrix(any_shape, number),
        "N": lambda: matrix(some, lambda: r.choice([r.randint(0, 3)] * 9 + [0.25, np.nan])),
        "L": lambda: matrix(some, r.random) > 0.4,
        "U": lambda: matrix(some[:2], lambda: r.randint(0, 255)).astype(np.uint8),
        "M": lambda: matrix(r.choice([(1, 3), (3, 3), (3, 1)]), lambda: r.randint(-4, 4) / 2),
        "O": lambda: matrix(r.choice([(1, 1), (3, 1), (1, 3)]), lambda: r.randint(-4, 4) / 2),
        "F": lambda: matrix((5, 3), lambda: r.gauss(2, 2)),
        "S": lambda: matrix((some[0],) * 2, lambda: r.gauss(0, 1)),
        "V": lambda: matrix((1, 5), lambda: r.gauss(0, 1)),
        "R": lambda: matrix((1, r.randint(2, 6)), lambda: r.choice([-2, 1, 2, 3, 4.5])),
        "Z": lambda: matrix((r.randint(2, 6), 1), lambda: r.choice([1, 2, 3, np.nan])),
        "I": lambda: matrix((1, 4), lambda: r.randint(1, 12)),
        "P": lambda: r.choice([r.uniform(1, 5), 10 ** r.uniform(-7, 2)]),
        "X": lambda: r.choice([float, np.float64])(number() * r.choice([1, 1, 1e-5, 1e3, 1e8])),
        "K": lambda: r.randint(1, 3),
        "J": lambda: r.randint(0, 3),
        "D": lambda: r.randint(1, 2),
        "T": text,
        "C": lambda: Cell([text() for _ in range(3)]),
        "B": lambda: Cell([matrix((m, n), number) for n in (2, 1) for m in (1, 2)], (2, 2)),
        "Q": lambda: Struct(a=r.randint(0, 1), b=r.choice(["x", Cell([1])])),
    }[letter]()  # fmt: skip


def value_of(word, r):
    if re.fullmatch("[A-Z]'?", word):
        return random_value(word[0], r).T if word[1:] else random_value(word, r)
    if word[0] == "{":
        return Cell(re.findall("'(.*?)'", word))
    if word[0] == "'":
        return word[1:-1]
    word = word.replace("K", str(r.randint(1, 3)))
    return base.str2num(word) if word[0] == "[" else float(word)


def spelled(value):
    if isinstance(value, str):
        return f"'{value}'"
    if isinstance(value, Struct):
        return "struct(" + ",".join(f"'{n}',{{{spelled(value[n])}}}" for n in value) + ")"
    elements = to_array(value).ravel(order="F")
    if isinstance(value, Cell):
        body = "{" + ",".join(f"({spelled(entry)})" for entry in elements) + "}"
    else:
        body = f"{class_of(value)}([{' '.join(repr(float(x)) for x in elements)}])"
    return f"reshape({body},{list(shape_of(value))})"


def calls_of(form, rounds):
    count, name, inside = re.fullmatch(r"(\d?)(\w+)\((.*)\)", form).groups()
    words = re.findall(r"[A-Z]'?(?=,|$)|'[^']*'|\[.*?\]|\{.*?\}|[^, ]+", inside)
    r = random.Random(form)
    is_random = any(re.fullmatch("[A-Z]'?", word) for word in words)
    for _ in range(rounds if is_random else 1):
        yield name, int(count or 1), [value_of(word, r) for word in words]


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    rounds = int(os.environ.get("NNCLONE_ROUNDS", 6))
    calls = [(form, call) for form in FORMS for call in calls_of(form, rounds)]
    lines = [
        f"try, o = cell(1, {count}); [o{{:}}] = {name}({', '.join(map(spelled, arguments))}); "
        "t = dumped(o); catch, t = 'null'; end; fprintf(f, '%s\\n', t);"
        for _, (name, count, arguments) in calls
    ]
    folder = tmp_path_factory.mktemp("octave")
    run_octave(DUMP + "\n".join(lines) + "\nfclose(f);", folder)
    by_form = {form: [] for form in FORMS}
    dumps = (folder / "answers.txt").read_text().splitlines()
    for (form, call), line in zip(calls, dumps, strict=True):
        by_form[form].append((*call, json.loads(line)))
    return by_form


def assert_same(value, expected):
    name, shape, body = expected
    assert class_of(value) == name
    if name == "char" and 0 in shape:  # Octave's empty texts have sizes of their own
        assert 0 in shape_of(value)
        return
    assert list(shape_of(value)) == shape
    assert not isinstance(value, np.ndarray) or value.shape == shape_of(value)
    elements = to_array(value).ravel(order="F")
    if name == "struct":
        assert_same(base.fieldnames(value), body[0])
        elements, body = [s[field] for s in elements for field in s], body[1][2]
    if name in ("cell", "struct"):
        for element, entry in zip(elements, body, strict=True):
            assert_same(element, entry)
        return
    numbers = to_numbers(value).ravel(order="F")
    tolerance = 1e-6 if name == "single" else 1e-10
    for part, wanted in ((numbers.real, body[::2]), (numbers.imag, body[1::2])):
        np.testing.assert_allclose(part, wanted, rtol=tolerance, atol=1e-12)


@needs_octave
@pytest.mark.parametrize("form", FORMS)
def test_call_agrees_with_octave(form, answers):
    answered = [call for call in answers[form] if call[-1]]
    assert answered, "Octave refused every call of this form"
    for name, count, arguments, expected in answered:
        before = copy.deepcopy(arguments)
        result = getattr(base, name)(*arguments, **({"nargout": count} if count > 1 else {}))
        outputs = result if count > 1 else [result]
        try:
            assert_same(Cell(outputs), expected)
        except AssertionError as error:
            raise AssertionError(f"{name}{tuple(before)} gave {result}, not {expected}") from error
        assert base.isequaln(Cell(arguments), Cell(before))
        arrays = [a for a in arguments if isinstance(a, np.ndarray)]
        results = [o for o in outputs if isinstance(o, np.ndarray)]
        assert not any(np.shares_memory(o, a) for o in results for a in arrays)
