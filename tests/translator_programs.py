"""Seeded random MATLAB programs, for comparing the translator with Octave.

They keep away from what Octave is known to do otherwise than MATLAB: comparing complex numbers,
`&&` on arrays, storing one class in an array of another, loops over empty arrays, and deleting
from a matrix by one subscript. Numbers are multiples of 1/4, so that no rounding decides a
comparison.
"""

import random

# Programs from this seed on only pass values around and write into them, to find a missing copy.
FIRST_SHARING_SEED = 100_000
SCALARS, MATRICES = ["a", "b", "n", "m"], ["A", "B", "v", "w"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = []
        self.may_call = True

    def fill(self, *templates, depth=2):
        """Choose a template, and replace each `<kind>` in it by something of that kind."""
        pieces = self.random.choice(templates).replace("<<", "\0").split("<")
        text = pieces[0]
        for piece in pieces[1:]:
            kind, rest = piece.split(">", 1)
            text += getattr(self, kind)(depth - 1) + rest
        return text.replace("\0", "<")

    def either(self, depth, leaves, branches):
        is_leaf = depth <= 0 or self.random.random() < 0.3
        return self.fill(*(leaves if is_leaf else branches), depth=depth)

    def digit(self, depth):
        return self.random.choice("011122233345")

    def number(self, depth):
        return self.random.choice([*"0123456789", "-1", "-2", "-3", "0.5", "2.5", "-1.5", "0.25"])

    def X(self, depth):
        return self.random.choice(MATRICES)

    def x(self, depth):
        return self.random.choice(SCALARS)

    def shared(self, depth):
        return self.either(depth, ["A", "B", "s.f", "r.f", "c{1}", "d{2}", "p(2).f"], VIEWS)

    def S(self, depth):
        return self.random.choice(["s", "r"])

    def C(self, depth):
        return self.random.choice(["c", "d"])

    def inner(self, depth):
        return self.random.choice(INNER)

    def y(self, depth):
        return self.random.choice("ab")  # n and m stay whole scalars, since they serve as sizes

    def whole(self, depth):
        leaves = ["<digit>", "<digit>", "n", "m", *self.counters * 3]
        return self.either(depth, leaves, WHOLE)

    def scalar(self, depth):
        return self.either(
            depth, ["<number>", "<x>", "<x>", *self.counters], SCALAR + CALLS * self.may_call
        )

    def index(self, depth):
        return self.fill(*INDEX, depth=depth)

    def literal(self, depth):
        rows, columns = self.random.choice(SHAPES)
        entries = [[self.number(0) for _ in range(columns)] for _ in range(rows)]
        return "[" + "; ".join(self.random.choice([" ", ", "]).join(row) for row in entries) + "]"

    def matrix(self, depth):
        return self.either(
            depth, ["<X>"] * 8 + ["<literal>", "<x>"], MATRIX + CALLS * self.may_call
        )

    def mask(self, depth):
        return self.either(depth, ["M", "(<X> > <number>)", "(<X> <<= <x>)"], MASK)

    def test(self, depth):
        return self.fill(*TEST, depth=depth)

    def value(self, depth):
        return self.fill("<scalar>", "<matrix>", "<matrix>", "<mask>", depth=depth + 1)

    def statement(self, depth):
        if depth > 0 and self.random.random() < 0.25:
            return (
                self.loop(depth)
                if self.random.random() < 0.6
                else self.fill(*BLOCKS, depth=depth) + ";"
            )
        kinds = [NUMERIC] * 3 + [OTHER] * self.may_call
        return self.fill(*self.random.choice(kinds), depth=self.random.choice([1, 2, 2, 3])) + ";"

    def loop(self, depth):
        counter = "ijk"[len(self.counters)]
        head = self.fill(*LOOPS, depth=1)
        self.counters.append(counter)
        body = " ".join(self.statement(depth - 1) for _ in range(self.random.randint(1, 3)))
        jump = self.fill("", "", "", "if <test>, break; end,", "if <test>, continue; end,", depth=2)
        self.counters.pop()
        return f"for {counter} = {head}, {jump} {body} end;"

    def start(self):
        return [self.fill(*choices, depth=1) + ";" for choices in START]

    def function(self):
        self.may_call = False
        body = "\n".join(self.statement(1) for _ in range(self.random.randint(0, 2)))
        text = self.fill(FUNCTION, depth=2).replace("BODY", body)
        self.may_call = True
        return text


def program(seed, length=10):
    """Return a program's first lines, its further statements, and its function."""
    writer = Writer(seed)
    if seed >= FIRST_SHARING_SEED:
        statements = [writer.fill(*SHARING * 2, *WRITING * 5) + ";" for _ in range(length)]
        return SHARING_START, statements, writer.fill(SHARING_FUNCTION)
    return " ".join(writer.start()), [writer.statement(2) for _ in range(length)], writer.function()


def lines(text):
    return [line.strip() for line in text.replace("\n", "¦").split("¦") if line.strip()]


SHAPES = [(1, 1), (1, 3), (1, 3), (3, 1), (3, 1), (3, 3), (3, 3), (2, 3), (3, 2), (1, 4), (4, 4)]
START = [
    ["a = <number>"],
    ["b = <number>", "b = sum([<number>, 1])"],
    ["n = <digit>", "n = 3", "n = nnz(<literal>)"],
    ["m = <digit>", "m = 3", "m = length(unique(<literal>))"],
    ["A = <literal>", "A = reshape(1:9, 3, 3)", "A = cell2mat({<literal>})", "A = zeros(n, m)"],
    ["B = <literal>", "B = A", "B = A' + 1", "B = []", "B = ones(m, n)"],
    ["v = [<number>, <number>, <number>]", "v = 1:n", "v = zeros(1, n)", "v = 4:-1:1"],
    ["w = [<number>; <number>; <number>]", "w = v'", "w = ones(m, 1)", "w = A(:)"],
    ["M = A > 1", "M = v > 1", "M = [true false true]"],
    ["c = {A, v, 2}", "c = cell(1, 3)", "c = {1, v; w, A}", "c = {}", "c = {v; w}"],
    ["s.f = A; s.g = 1", "s = struct('f', v, 'g', a)"],
    ["p = struct('f', {v, w})", "p = repmat(s, 1, 3)", "p(2).f = A"],
    ["t = 'abc'", "t = ['ab'; 'cd']", "t = 'hello'"],
    ["h = @(x) x + a", "h = @(x) A", "h = @abs", "h = @(x) x"],
    ["u = uint8([1 200 30])", "u = int16(A)", "u = single(v)"],
    ["D = cat(3, A, A + 1)", "D = zeros(3, 3, 2)"],
]
FUNCTION = """function [A, v] = own(A, a)
if nargin << 2, a = 2; end
b = 1; n = 3; m = size(A, 2); B = A; v = <literal>; w = v'; M = A > 0; c = {A}; s.f = v; s.g = 2;
BODY
end"""
CALLS = ["own(<X>)", "own(<X>, <x>)", "h(<matrix>)", "p(<whole>).f", "[p.f]"]
WHOLE = lines("""
    <whole> + 1 ¦ <whole> - 1 ¦ (<whole> + <whole>) ¦ (<whole> - <whole>) ¦ 2 * <whole>
    size(<X>, 1) ¦ size(<X>, 2) ¦ numel(<X>) ¦ length(<X>) ¦ round(<whole> / 2) ¦ ceil(n / 4)
    mod(<whole>, 3) + 1 ¦ max(<whole>, 1) ¦ min(<whole>, 3) ¦ floor(0.75 * numel(<X>))
""")
SCALAR = lines("""
    <whole> ¦ <scalar> + <scalar> ¦ (<scalar> - <scalar>) ¦ <scalar> * <scalar> ¦ -<x> ¦ -<x>^2
    <scalar> / 4 ¦ <x>^2 ¦ 2^-<digit> ¦ <X>(<whole>) ¦ <X>(<whole>, <whole>) ¦ <X>(end)
    <X>(end - 1) ¦ <X>(end, 1) ¦ sum(<X>(:)) ¦ sum(sum(<matrix>)) ¦ abs(<scalar>) ¦ round(<scalar>)
    floor(<scalar>) ¦ fix(<scalar>) ¦ mod(<scalar>, 2) ¦ rem(<scalar>, 2) ¦ max(<scalar>, <scalar>)
    max(<X>(:)) ¦ (<test>) + (<test>) ¦ 2 * (<test>) ¦ <x>' ¦ s.g ¦ nnz(<mask>) ¦ v * v' ¦ w' * w
""")
INDEX = lines("""
    : ¦ : ¦ : ¦ <whole> ¦ <whole> ¦ <whole> ¦ <digit> ¦ 1 ¦ 2 ¦ end ¦ end + 1 ¦ end - 1 ¦ 1:<whole>
    <whole>:<whole> ¦ 2:end ¦ 1:end - 1 ¦ <whole>:end ¦ end:-1:1 ¦ 1:2:end ¦ end - 1:end ¦ []
    [<digit>, <digit>] ¦ [<digit>; 1] ¦ [1 2; 2 1] ¦ <mask> ¦ v ¦ find(1 * <mask>) ¦ <x>
    3:-1:<digit>
    1:round(end / 2) ¦ 2:2:<whole>
""")
MATRIX = lines(r"""
    <X>(<index>) ¦ <X>(<index>) ¦ <X>(<index>, <index>) ¦ <X>(<index>, <index>) ¦ <X>(:, <index>)
    <X>(<index>, :) ¦ <X>' ¦ (<matrix>).' ¦ <matrix> + <matrix> ¦ (<matrix> - <scalar>) ¦ -<X>
    <matrix> .* <matrix> ¦ <matrix> * <matrix> ¦ <X>' * <X> ¦ <x> * <matrix> ¦ <matrix> / 2
    <X> .^ 2 ¦ [1 2; <x>(1) 3] ^ 2 ¦ [<matrix>, <matrix>] ¦ [<matrix>; <matrix>] ¦ [<X>, <scalar>]
    [<X>; <x>]
    [<x> -<x>] ¦ [<x> - 1, <x>' <x>'] ¦ [<x>, <x>; 1, <x>] ¦ (<whole>:<whole>) ¦ (<x>:0.5:3) ¦ []
    (<whole>:-1:<whole>) ¦ zeros(<whole>, <whole>) ¦ ones(1, <whole>) ¦ zeros(size(<X>))
    eye(<digit>) + 0
    (<mask> + <mask>) ¦ (<mask> - <mask>) ¦ <mask> * 2 ¦ <mask> .* <matrix> ¦ -<mask> ¦ M * M'
    sum(<matrix>) ¦ sum(<matrix>, 2) ¦ sum([<X>(:); 1], 1) ¦ sum(<mask>) ¦ prod(<X>)
    cumsum(<matrix>)
    max(<matrix>) ¦ min(<matrix>, [], 2) ¦ max(<matrix>, <scalar>) ¦ sort(<matrix>)
    find(1 * <mask>)
    abs(<matrix>) ¦ round(<matrix>) ¦ mod(<matrix>, 2) ¦ repmat(<X>, <digit>, 2) ¦ fliplr(<matrix>)
    reshape(<X>, [], 1) ¦ reshape(<X>, <whole>, <whole>) ¦ size(<matrix>) ¦ double(<mask>)
    flipud(<X>)
    c{<index>} ¦ c{<whole>} ¦ [c{:}] ¦ c{1}(<index>) ¦ s.f ¦ s.f(<index>) ¦ s.('f') ¦ sign(<matrix>)
""")
MASK = lines("""
    (<matrix> > <scalar>) ¦ (<matrix> == <matrix>) ¦ (<X> ~= <number>) ¦ ~<mask> ¦ ~<X>
    (<mask> & <mask>) ¦ (<mask> | <mask>) ¦ (<X> > 0 & <X> << 3) ¦ (<X> | <x>) ¦ M' ¦ M(<index>)
    any(<mask>) ¦ all(<mask>) ¦ isnan(<matrix>) ¦ [<mask>, true] ¦ (0 << <X> << 2)
""")
TEST = lines("""
    <scalar> > <scalar> ¦ <whole> == <whole> ¦ <whole> <<= 2 ¦ isempty(<X>) ¦ ~isempty(<X>) ¦ <mask>
    n > 1 && numel(<X>) > 2 ¦ isempty(<X>) || m == 3 ¦ n == 1 & m == 3 ¦ <x> > 1 | <X> > 1 ¦ <x>
    <X>
    ~(<x> > 1)
""")
NUMERIC = lines("""
    <y> = <scalar> ¦ n = <whole> ¦ m = <whole> ¦ <X> = <matrix> ¦ <X> = <matrix> ¦ <X> = <matrix>
    <X> = <X> ¦ <X> = <X>' ¦ M = <mask> ¦ <X>(<index>) = <scalar> ¦ <X>(<whole>) = <scalar>
    <X>(<index>) = <matrix> ¦ <X>(<index>, <index>) = <scalar> ¦ <X>(<whole>, <whole>) = <scalar>
    <X>(<index>, <index>) = <matrix> ¦ <X>(<whole>, :) = <X> ¦ <X>(:, <whole>) = <X>
    <X>(<mask>) = <x>
    v = [<X>(:)', 1, 2]; v(<index>) = [] ¦ w = [<X>(:); 1; 2]; w(<index>) = []
    <X>(<index>, :) = [] ¦ <X>(:, <index>) = [] ¦ <X>(end + 1) = <scalar>
    <X>(end + 1, :) = <X> ¦ <X> = [<X>, <scalar>] ¦ <X> = [<X>; v] ¦ <y>(<whole>) = <number>
    [n, m] = size(<matrix>) ¦ [a, b] = max(<X>(:)) ¦ [~, v] = sort(<X>) ¦ [v, w] = find(1 * <mask>)
    G(<whole>) = <whole> ¦ G(<whole>, <whole>) = <whole> ¦ H(<whole>, :) = 1 * <X>
    M(<index>) = true
    [<X>(1), <X>(2)] = size(<X>) ¦ [<X>, b] = deal(<X>, <scalar>) ¦ <X> = zeros(n, m)
    v = zeros(1, n)
    y = <value> ./ (<value> + 0) ¦ y = <whole> / (<whole> + 0) ¦ y = mean([<X>(:); 1])
    y = (<whole> + 0) ^ -<digit>
    z = sqrt(<matrix> + 0) ¦ z = (<scalar>) .^ 0.5 ¦ z = sqrt(<X> + 0)' ¦ z = (<X> + 0) .^ 1.5
""")
OTHER = lines(r"""
    c{<whole>} = <value> ¦ c{end + 1} = <X> ¦ c{<whole>, <whole>} = <X>
    c{<whole>}(<index>) = <digit>
    c = [c(:); {1; 2}]; c(<index>) = [] ¦ c = [c, {<X>}] ¦ c = c(<index>) ¦ c = c' ¦ d = c
    d = {c, <X>}
    c = {<X>, <X>}
    c(<index>) = {<X>} ¦ [<X>, b] = c{1:2} ¦ d = cellfun(@numel, c) ¦ c = repmat({<X>}, 1, 2)
    d = {c{:}, 1} ¦ c = num2cell(<X>) ¦ d = horzcat(c{:}) ¦ s.f = <matrix> ¦ s.f = <X>
    s.g = <scalar>
    s.f(<index>) = <digit> ¦ s.f(end + 1) = <digit> ¦ s.f(:, <index>) = [] ¦ r = s ¦ r.k.z = <X>
    r.f(1) = 7
    r = struct('f', <X>) ¦ r.c{<whole>} = <X> ¦ p(<whole>).f = <X> ¦ p(<whole>).f(<whole>) = <digit>
    p(<whole>).e = <x> ¦ r = p(<whole>) ¦ p(end + 1) = p(1) ¦ p(<whole>) = [] ¦ d = {p.f} ¦ q = p
    p = [p, p]
    t = [t, 'xy'] ¦ t = t(<index>) ¦ t(<whole>) = 'q' ¦ y = t + 1 ¦ y = t == 'b' ¦ t = t'
    y = ['n', num2str(<whole>)]
    h = @(x) x + <X> ¦ h = @(x) <X>(x) ¦ h = @own ¦ y = arrayfun(@(x) x * n, <X>)
    y = feval(h, <X>)
    [A, w] = own(<X>, <x>) ¦ [~, <X>] = own(<matrix>) ¦ y = u + <matrix> ¦ y = u * <scalar> ¦ y = -u
    u(<whole>) = u(1) * 2 ¦ y = [u, <scalar>] ¦ y = u / 4 ¦ y = u > <scalar> ¦ y = u'
    D(:, :, <whole>) = <X> ¦ <X> = D(:, :, <whole>) ¦ y = D(<index>, <index>)
    y = D(<index>, <index>, <index>)
    y = D + <matrix> ¦ D(<index>, <index>, <index>) = <digit> ¦ D(:, :, <whole>) = []
    y = D(<index>) ¦ y = sum(D, 3)
    o(<whole>).f = <value> + 0; o(<whole>).k.z(<whole>) = <digit>; y = o(<whole>).f + 1
    p(<whole>) = s
    r.k.z(<whole>) = <digit>; y = r.k.z' * 2 ¦ y = p(<whole>).f(<index>) * 2 ¦ p(1).f = <mask>
    y = sin(D * 2) - 1 ¦ y = 2 * D(<index>, <index>, <whole>)' + <X> ¦ E(:, :, 2) = 1 * <X>
    f = @(x, k) x(k) * <x> + <whole>; y = f(<X>, <whole>); y = [y, f(<matrix>, <whole>)]
    y = (A' * A + eye(size(A, 2))) \ <X> ¦ y = <X> / [2 1 0; 1 3 1; 0 1 4]
""")
LOOPS = lines("""
    1:n ¦ 1:n ¦ 1:m ¦ 1:3 ¦ 2:<whole> ¦ 0:2 ¦ <whole>:-1:1 ¦ 1:2:5 ¦ 1:size(<X>, 1) ¦ 1:size(<X>, 2)
    1:length(<X>) ¦ 1:numel(v) - 1 ¦ [3 1 2] ¦ 1:n / 2
""")
BLOCKS = lines("""
    if <test>, <statement> end ¦ if <test>, <statement> else, <statement> end
    if <test>, <statement> elseif <test>, <statement> else, <statement> end
    switch <whole>, case 1, <statement> case {2, 3}, <statement> otherwise, <statement> end
    try, <statement> v(7, 0) = 1; catch, <statement> end
    for g = 1:0.5:<whole>, <y> = g; end; g = 0
    for g = [1 2; 3 1], <X> = g * 2; <statement> end
    e = 0; while e << 2, e = e + 1; <statement> end
""")
SHARING_START = (
    "A = [1 2; 3 4]; B = A + 4; s.f = A * 3; r.f = B * 3; c = {A * 5, B * 5}; d = {A * 7, B * 7}; "
    "p = [s, r]; h = @(x) x;"
)
SHARING_FUNCTION = "function [x, y] = own(a, s, c)\nx = <inner>; y = <inner>;\nend"
INNER = ["a", "a'", "s.f", "s.f(:, :)", "c{1}", "c{2}'", "a + 1"]
VIEWS = lines("""
    <shared>' ¦ +<shared> ¦ [<shared>] ¦ h(<shared>) ¦ own(<shared>, <S>, <C>) ¦ double(<shared>)
    reshape(<shared>, 2, 2) ¦ A(:, :) ¦ <S>.f(:, end:-1:1) ¦ <C>{1}(1:2, :) ¦ getfield(<S>, 'f')
    cell2mat(<C>(1)) ¦ feval(h, <shared>) ¦ <S>.('f') ¦ [<C>{1}, []] ¦ squeeze(<shared>)
""")
SHARING = lines("""
    A = <shared> ¦ B = <shared> ¦ v = <shared> ¦ w = <shared> ¦ <S> = <S> ¦ <C> = <C> ¦ q = p
    <S>.f = <shared> ¦ <S> = struct('f', <shared>) ¦ <C> = {<shared>, <shared>} ¦ <C>{1} = <shared>
    <C> = <C>([2 2]) ¦ <C> = {<C>{:}} ¦ <C> = [<C>(1), <shared>] ¦ <C> = <C>' ¦ <C> = fliplr(<C>)
    <C>(1:2) = {<shared>} ¦ <C> = {p.f} ¦ <C> = repmat({<shared>}, 1, 2) ¦ <C> = <C>(1:2)
    <S> = p(2)
    p(2) = <S> ¦ p = repmat(<S>, 1, 2) ¦ p = [<S>, <S>] ¦ p = p([2 2]) ¦ p = struct('f', <C>)
    e = {<S>}
    [A, B] = own(<shared>, <S>, <C>) ¦ [v, A] = own(<shared>, <S>, <C>) ¦ [A, B] = <C>{:}
    <S> = h(<S>)
    [A, B] = deal(<shared>) ¦ h = @(x) A ¦ h = @(x) s.f
    <C> = cellfun(h, <C>, 'UniformOutput', false)
    <S> = setfield(<S>, 'f', <shared>) ¦ e = struct2cell(<S>) ¦ e.s = <S> ¦ e = <C>(:)
    e = num2cell(p)
    for g = <C>(1), e = g{1}; end ¦ for g = p(2), <S> = g; end ¦ <S> = cell2struct(<C>(1), {'f'}, 1)
""")
WRITING = lines("""
    A(1, 2) = <number> ¦ B(2, 1) = <number> ¦ <S>.f(1, 1) = <number> ¦ <S>.f = <number> * eye(2) + 0
    <C>{1}(2, 2) = <number> ¦ <C>{2}(1, 2) = <number> ¦ <C>{2} = A + <number> ¦ p(2).f(1) = <number>
    p(1).f = B + <number>
""")
