"""What common network scripts need. Expected values are worked out by hand, or are published."""

import io

import numpy as np
import pytest
from translator_running import run, translated

import nnclone
from nnclone.matlab import base, graphics
from nnclone.matlab.graphics.figures import fresh_desktop


@pytest.fixture(autouse=True)
def desktop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with fresh_desktop(windows=False):
        yield


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y = rmse([1 2; 3 4], [1 5; 3 0])", [[0, 12.5**0.5]]),
        ("y = mape([1 3], [2 2])", 50),
        ("y = geomean([1 4 16])", 4),
        ("y = mad(cat(3, [0 1; 2 3], [2 5; 8 11]), 0, 3)", [[1, 2], [3, 4]]),
        ("c = categorical({'cat'}); y = [isequal(c, 'cat'), isequal('dog', c)]", [[1, 0]]),
        ("y = [contains('abc', {}), startsWith('abc', {})]", [[0, 0]]),
        (r"y = strcmp(regexprep('a b', ' ', '\x5F'), 'a_b')", 1),
        ("[~, ~, ~, y] = perfcurve(int32([0 1 1]), [0.1 0.5 0.9], 1)", 1),
        ("c = con2seq([1 2 3 4], 2); c{4} = 1; y = numel(c)", 4),
        ("bar(1:3, 1:3); hold on; bar(4:6, 1:3); y = xlim", [[0.2, 6.8]]),
        ("y = [mad([1 2 6]), mad([1 2 6], 1)]", [[2, 1]]),
        ("y = [sumabs([-1 NaN 3]), meanabs({-1, [3 Inf]}), meansqr([-1 NaN 3])]", [[4, 2, 5]]),
        ("y = [normr([3 4]); normc([3; -4])']", [[0.6, 0.8], [0.6, -0.8]]),
        ("y = [dtansig(0, 0.5), dlogsig(0, 0.5), dpurelin(3, 3)]", [[0.75, 0.25, 1]]),
        ("y = pdist([0; 1; 3; 7])", [[1, 3, 7, 2, 6, 4]]),
        ("y = squareform([1 2 3])", [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        ("y = regress([3; 5; NaN; 9], [ones(4, 1), (1:4)'])", [[1], [2]]),
        ("[~, ~, ~, y] = perfcurve([0 1 1 0], [0.1 0.8 0.4 0.4], 1)", 3.5 / 4),
        (
            "[a, b, c] = perfcurve({'n', 'p', 'n'}, [1 2 3], 'p'); y = [a b c]",
            [[0, 0, 3], [0.5, 0, 3], [0.5, 1, 2], [1, 1, 1]],
        ),
        ("y = tabulate([1 3 3 3])", [[1, 1, 25], [2, 0, 0], [3, 3, 75]]),
        ("y = findgroups({'b', 'a', 'b'})", [[2, 1, 2]]),
        ("[v, k] = max([1 9; 3 4], [], 'all', 'linear'); y = [v k]", [[9, 3]]),
        ("T = struct2table(struct('a', {1, 2}, 'b', {3, 4})); y = T.b", [[3], [4]]),
        ("s.a = [1; 2]; T = struct2table(s); y = T.a", [[1], [2]]),
        (
            "T = table('Size', [2 1], 'VariableTypes', {'double'}); T.Var1(2) = 5; y = T.Var1",
            [[0], [5]],
        ),
        ("c = confusionchart([1 1 2], [1 2 2]); y = c.NormalizedValues", [[1, 1], [0, 1]]),
        (
            "c = confusionchart([1 3; 0 2], {'a', 'b'}, 'Normalization', 'row-normalized');"
            "y = c.NormalizedValues",
            [[0.25, 0.75], [0, 1]],
        ),
        ("y = errsurf([1 2], [1 0], [0 1 2], [0 1], 'purelin')", [[1, 4, 17], [1, 10, 29]]),
        (
            "[~, c, s] = normalize([1; 3; 5]); y = [c, s, normalize(9, 'center', c, 'scale', s)]",
            [[3, 2, 3]],
        ),
        ("T = addvars(table(1), 5, 'NewVariableNames', 'b'); y = T.b", 5),
        ("y = strcmp(compose('%.1f%%', [1 2]), {'1.0%', '2.0%'})", [[True, True]]),
        ("h = plot(eye(2)); set(h, {'LineWidth'}, {2; 3}); y = h(2).LineWidth", 3),
        ("h = bar([1 2; 3 4]); y = h(1).XData + h(1).XOffset - h(1).XEndPoints", [[0, 0]]),
        ("h = fill(1:3, [0 1 0], 'r'); alpha(0.3); y = h.FaceAlpha", 0.3),
        ("plotvec([1 2 3; 4 5 6], [1 2 1]); h = get(gca, 'Children'); y = h.YData", [[4, 5, 6]]),
        (
            "plotes(1:3, 1:3, magic(3)); h = plotep(1, 1, 8); h = plotep(2, 3, 9, h);"
            "y = [h(1).ZData; h(2).YData]",
            [[8, 9], [1, 3]],
        ),
        ("y = 0; for k = 1:2, y = y + range([1 5; 3 9]); end", [[4, 8]]),
        ("for k = 1:2, range = k; end; y = range", 2),
        ("load fisheriris; y = meas(38, 2)", 3.6),
        ("y = 1; if (false), y = myNeuralNetworkFunction(y); end", 1),
        (
            "[~, s] = mapminmax([0 4]); y = [mapminmax.apply(1, s), mapminmax.reverse(0, s)]",
            [[-0.5, 2]],
        ),
        ("a = 1; b = 2; T = [addvars(table(a), b); {3, 4}]; y = T.b", [[2], [4]]),
        (
            "m = containers.Map({'b', 'a'}, [1 2]); n = m; n('c') = 3; m('a') = m('a') + 5;"
            "remove(m, 'b'); y = [cell2mat(values(m)), m.Count, isKey(m, 'b'), m.isKey('c')]",
            [[7, 3, 2, 0, 1]],
        ),
        (
            "m = containers.Map('KeyType', 'double', 'ValueType', 'any'); v = [1 2];"
            "for k = [9 4], m(k) = v; v(1) = k; end; w = m(9); w(2) = 0; c = m.keys;"
            "y = [m(9), m(4), c{:}, length(m)]",
            [[1, 2, 9, 2, 4, 9, 2]],
        ),
        ("m = containers.Map; m('ab') = 2; y = m.values({'ab'}); y = y{1}", 2),
        ("plot(1:3); h = refline(2, 1); y = h.YData - 2 * h.XData", [[1, 1]]),
        ("h = quiver(1, 2, 3, 4, 0); y = [h.XData(1:2); h.YData(1:2)]", [[1, 4], [2, 6]]),
        ("h = gobjects(1, 2); h(2) = plot([4 5]); y = h(2).YData", [[4, 5]]),
    ],
)
def test_values(text, expected):
    np.testing.assert_allclose(run(text + ";")["y"], expected, atol=1e-12)


def test_fishers_irises_have_the_published_means():
    irises = base.load("fisheriris")
    np.testing.assert_allclose(irises.meas.mean(0), [5.8433, 3.0573, 3.758, 1.1993], atol=5e-5)
    assert irises.species.shape == (150, 1)
    assert irises.species[50] == "versicolor"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "c = confusionchart([1 1 2], [1 2 2]); c.RowSummary = 'row-normalized'; c.Title = 'A';",
            {"50.0%", "100.0%", "A", "True Class"},
        ),
        ("heatmap({'a', 'b'}, {'c'}, [0.5 7]);", {"a", "b", "c", "0.5", "7"}),
        ("plot([0 10]); ytickformat('percentage'); xtickformat('%.2f');", {"10%", "2.00"}),
        ("surfc(magic(4)); meshc(magic(4)); colormap(turbo); title('A');", {"A"}),
        ("boxplot(1:4, {'u', 'v', 'u', 'v'});", {"u", "v"}),
        ("histfit(1:9); set(gca, 'LooseInset', get(gca, 'TightInset')); title('A');", {"A"}),
    ],
)
def test_charts_show_their_words(text, words):
    from matplotlib.text import Text

    run(text)
    figure = graphics.gcf().drawing
    figure.savefig(io.BytesIO(), format="raw", dpi=30)
    assert words <= {artist.get_text() for artist in figure.findobj(Text)}


def test_tabulate_and_msgbox_print(capsys):
    run("tabulate({'a', 'b', 'b', 'b'}); msgbox('Done');")
    assert capsys.readouterr().out.split()[3:] == ["a", "1", "25.00%", "b", "3", "75.00%", "Done"]


def test_celldisp_names_each_entry(capsys):
    base.celldisp(run("c = {4, 5};")["c"], "c")
    assert capsys.readouterr().out.split() == ["c{1}", "=", "4", "c{2}", "=", "5"]


@pytest.mark.parametrize("folder", ["pwd", "'lib'"])
def test_genpath_finds_functions_in_the_folders_below(tmp_path, folder):
    (tmp_path / "lib" / "inner").mkdir(parents=True)
    (tmp_path / "lib" / "inner" / "twice.m").write_text("function y = twice(x)\ny = 2 * x;")
    (tmp_path / "script.m").write_text(f"addpath(genpath({folder})); y = twice(4);")
    assert nnclone.run("script.m").y == 8


def test_only_a_branch_that_never_runs_may_hold_an_unknown_name():
    refusals = translated("if false\n a = one(1);\nelse\n a = two(1);\nend").refusals
    assert [refusal.line for refusal in refusals] == [4]


def test_rows_columns_and_masks_are_copied_and_checked():
    found = run(
        "A = [1 2; 3 4]; r = A(2, :); A(2, :) = A(:, 1); A(:, 2) = 0; r(r > 3) = 9;"
        "v = [1 2 3]; v(v > 1) = v(v < 3); A(1, []) = 7; A(3, :) = r;",
        proofs=False,
    )
    assert found["A"].tolist() == [[1, 0], [1, 0], [3, 9]]
    assert found["v"].tolist() == [[1, 1, 2]]
    for wrong in ("A(1, :) = [1 2 3];", "x = A(3, :);", "v(v > 0) = [1 2];", "x = A(:, 1.5);"):
        with pytest.raises((IndexError, ValueError)):
            run("A = [1 2; 3 4]; v = [1 2 3];" + wrong, proofs=False)


def test_the_largest_integers():
    assert np.asarray(base.intmax("uint64")).item() == 2**64 - 1
    assert np.asarray(base.intmax("int32")).item() == 2**31 - 1


def test_save_does_not_hide_a_file_of_the_same_name_in_another_folder(tmp_path):
    for folder in ("in", "out"):
        (tmp_path / folder).mkdir()
    nnclone.save("in/data.mat", x=7.0)
    (tmp_path / "script.m").write_text("r = 5; save('out/data.mat', 'r'); load('in/data.mat');")
    assert nnclone.run("script.m").x == 7


def test_a_script_without_variables_keeps_its_figure(tmp_path):
    (tmp_path / "script.m").write_text("plot(1:3)")
    with pytest.warns(nnclone.NnWarning, match="left no variables"):
        nnclone.run("script.m", save="kept.mat", figures="figures")
    assert len(list((tmp_path / "figures").iterdir())) == 1


@pytest.mark.filterwarnings("ignore::nnclone.NnWarning")
def test_figures_whose_names_end_in_numbers_stay_apart(tmp_path):
    run("plot(1:3); saveas(gcf, 'lr_0.1', 'fig'); saveas(gcf, 'lr_0.2', 'fig');")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lr_0.1.png", "lr_0.2.png"]


def test_new_heights_move_the_tops_of_bars():
    run("h = bar([1 2 3]); set(h, 'YData', [3 2 1]);")
    figure = graphics.gcf().drawing
    figure.savefig(io.BytesIO(), format="raw", dpi=30)
    (axes,) = figure.axes
    assert axes.dataLim.intervaly.tolist() == [0, 3]


def test_a_histogram_ends_at_its_bin_limits():
    run("histogram(0.5:99.5, 'BinLimits', [13 77]);")
    figure = graphics.gcf().drawing
    figure.savefig(io.BytesIO(), format="raw", dpi=30)
    assert figure.axes[0].dataLim.intervalx.tolist() == [13, 77]


def test_axes_go_into_the_figure_that_is_named():
    found = run("f = figure; g = figure; axes('Parent', f);")
    assert (len(found["f"].drawing.axes), len(found["g"].drawing.axes)) == (1, 0)


def test_automatic_colour_limits_come_back():
    run("imagesc(5 * eye(3)); caxis([0 1]); caxis('auto');")
    figure = graphics.gcf().drawing
    figure.savefig(io.BytesIO(), format="raw", dpi=30)
    assert figure.axes[0].images[0].get_clim() == (0, 5)
