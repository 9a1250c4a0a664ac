"""What the plots show, and how their figures behave in scripts, loops and notebooks."""

import copy
import io
import pickle
import subprocess
import sys
import warnings

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.patches import FancyArrowPatch
from numpy.testing import assert_allclose, assert_array_equal

from nnclone import cascadeforwardnet, feedforwardnet, ind2vec, iris_dataset, rng, train
from nnclone.errors import NnWarning
from nnclone.plots import (
    fonts,
    plotconfusion,
    ploterrhist,
    plotfit,
    plotperform,
    plotregression,
    plotroc,
    plottrainstate,
    postreg,
    view,
)
from nnclone.plots.figure import ToolboxFigure
from nnclone.plots.style import panels
from nnclone.structs import Struct

NAN = np.nan
T, Y = ind2vec([1, 1, 1, 2, 2]), ind2vec([1, 2, 2, 2, 2])
X = np.linspace(0, 6, 30)
needs_chinese_font = pytest.mark.skipif(not fonts.cjk_family(), reason="no CJK font is installed")


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    plt.close("all")
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def trained():
    rng(0)
    net, tr = train(feedforwardnet(4), X, np.sin(X))
    return net, tr


def rendered(figure):
    """Return the figure as pixels. A missing glyph or a failed layout is an error."""
    pixels = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", DeprecationWarning)  # between our dependencies
        figure.savefig(pixels, format="raw", dpi=40)
    return pixels.getvalue()


def lines(axes):
    return {line.get_label(): line for line in axes.lines}


def texts(artists):
    return [text.get_text() for text in artists]


def cell(axes, row, column):
    return texts(t for t in axes.texts if np.allclose(t.get_position(), (column, row), atol=0.3))


def test_plotperform_shows_each_set_and_the_best_epoch(trained):
    tr = trained[1]
    [axes] = plotperform(tr).axes
    best = f"Best Validation Performance is {tr.best_vperf:.5g} at epoch {tr.best_epoch}"
    assert (axes.get_title(), axes.get_yscale()) == (best, "log")
    for label, series in [("Train", tr.perf), ("Validation", tr.vperf), ("Test", tr.tperf)]:
        assert_array_equal(lines(axes)[label].get_xydata().T, [tr.epoch, series])


def test_plotperform_of_an_old_record_without_validation():
    [axes] = plotperform(Struct(perf=[4, 1, 2], vperf=[NAN] * 3, goal=0.01)).axes
    assert axes.get_title() == "Best Training Performance is 1 at epoch 1"
    assert texts(axes.get_legend().texts) == ["Train", "Best", "Goal"]
    assert axes.get_ylim()[0] < 0.01


@pytest.mark.parametrize("series", [[1], [0], [1, 0], [1, 1e300, np.inf, NAN], [1, 1e-300]])
@pytest.mark.parametrize("plot", [plotperform, plottrainstate])
def test_perfect_diverged_and_unstarted_runs_are_drawn(plot, series):
    figure = plot(Struct(perf=series, gradient=series))
    rendered(figure)
    low, high = figure.axes[0].get_ylim()
    assert low < series[0] < high


def test_plottrainstate_titles_hold_the_last_values(trained):
    tr = trained[1]
    last = {"Gradient": tr.gradient[-1], "Mu": tr.mu[-1], "Validation Checks": tr.val_fail[-1]}
    assert [axes.get_title() for axes in plottrainstate(tr).axes] == [
        f"{name} = {value:.5g}, at epoch {tr.num_epochs}" for name, value in last.items()
    ]


def test_plotregression_has_a_panel_per_set():
    t = np.array([1, 2, 3, NAN])
    first, second, empty = plotregression(t, [1, 3, 2, 9], "A", t, 120 * t, t * NAN, t, "C").axes
    assert (first.get_title(), first.get_ylabel()) == ("A: R=0.5", "Output ~= 0.5*Target + 1")
    assert lines(first)["Data"].get_xydata().tolist() == [[1, 1], [2, 3], [3, 2]]
    assert second.get_ylabel() == "Output ~= 120*Target + 0"
    assert not len(lines(empty)["Data"].get_xdata())


def test_a_million_points_are_thinned_without_losing_an_outlier():
    t = np.linspace(0, 1, 10**6)
    y = t.copy()
    y[123_457] = 0.9
    points = lines(plotregression(t, y).axes[0])["Data"].get_xydata()
    assert len(points) < 2000
    assert [t[123_457], 0.9] in points.tolist()


def test_postreg_takes_outputs_first_and_draws():
    assert postreg([3, 5, 7], [1, 2, 3]) == pytest.approx((2, 1, 1))
    assert plt.gca().get_ylabel() == "Output ~= 2*Target + 1"
    assert_allclose(postreg([2 * X, -X], [X, X], nargout=1), [2, -1])
    assert [axes.get_title() for axes in plt.gcf().axes] == ["Output 1: R=1", "Output 2: R=-1"]


def test_plotconfusion_has_outputs_in_rows():
    [axes] = plotconfusion(T, Y, "Test", labels=["cat", "dog"]).axes
    assert axes.get_title() == "Test Confusion Matrix"
    assert [[cell(axes, row, column) for column in range(3)] for row in range(3)] == [
        [["1", "20.0%"], ["0", "0.0%"], ["100%", "0.0%"]],
        [["2", "40.0%"], ["2", "40.0%"], ["50.0%", "50.0%"]],
        [["33.3%", "66.7%"], ["100%", "0.0%"], ["60.0%", "40.0%"]],
    ]
    assert texts(axes.get_xticklabels()) == texts(axes.get_yticklabels()) == ["cat", "dog"]


@pytest.mark.parametrize("classes", [2, 12, 30])
def test_confusion_numbers_fit_their_cells(classes):
    t = ind2vec(np.arange(40_000) % classes + 1)
    figure = plotconfusion(t, np.hstack([t[::-1, :4000], t[:, 4000:]]))
    figure.draw_without_rendering()
    [axes] = figure.axes
    widest = max(text.get_window_extent().width for text in axes.texts)
    assert widest < axes.get_window_extent().width / (classes + 1)


def test_plotroc_draws_false_positives_across():
    two_rows, one_row = plotroc(T, Y, "A", T[1], Y[1], "B").axes
    area = "(AUC = 0.667)".replace(" ", "\xa0")  # 1 less the triangle of 1/3
    assert lines(two_rows)[f"Class 2 {area}"].get_xydata().tolist() == [[0, 0], [2 / 3, 1], [1, 1]]
    assert lines(one_row)[f"Class 1 {area}"].get_xydata().tolist() == [[0, 0], [2 / 3, 1], [1, 1]]


def test_thirty_roc_curves_all_look_different():
    curves = plotroc(np.eye(30), np.eye(30)).axes[0].get_legend().get_lines()
    assert len({(curve.get_color(), curve.get_linestyle()) for curve in curves}) == 30


def test_ploterrhist_stacks_the_sets():
    [axes] = ploterrhist([-1, -1, 1, NAN], "Training", [-1], "Test").axes
    training, test = axes.containers
    assert training.datavalues.tolist() == [2, *[0] * 18, 1]
    assert (test[0].get_y(), test[0].get_height()) == (2, 1)
    assert texts(axes.get_legend().texts) == ["Training", "Test", "Zero Error"]
    assert len(ploterrhist([0, 0], "bins", 7).axes[0].containers[0]) == 7


def test_plotfit_draws_the_network_and_its_errors(trained):
    net = trained[0]
    above, below = plotfit(net, X, np.sin(X)).axes
    x, y = lines(above)["Fit"].get_data()
    assert (x[0], x[-1]) == (0, 6)
    assert_allclose(y, net(x))
    assert_allclose(below.lines[0].get_ydata(), np.sin(X) - net(X))


def test_plotfit_keeps_several_outputs_on_a_page():
    t = np.array([np.sin(X), np.cos(X), X])
    net = train(feedforwardnet(2), X, t)
    figure = plotfit(net, X, t)
    curves = [lines(axes)["Fit"].get_data() for axes in figure.axes if axes.get_title()]
    assert_allclose([y for _, y in curves], net(curves[0][0]))
    assert len(figure.axes) == 6 and figure.get_figwidth() < 9
    assert sum(axes.get_legend() is not None for axes in figure.axes) == 1


def test_a_record_of_no_epochs_shows_its_points():
    [axes] = plotperform(Struct(perf=[1.0], vperf=[2.0], tperf=[3.0])).axes
    assert {lines(axes)[name].get_marker() for name in ("Train", "Validation", "Test")} == {"o"}


@pytest.mark.parametrize(
    ("name", "classes", "slant"), [("versicolor", 3, 0), ("a name of very many words", 12, 45)]
)
def test_class_names_slant_only_if_they_must_and_then_stay_on_one_line(name, classes, slant):
    [axes] = plotconfusion(np.eye(classes), np.eye(classes), labels=[name] * classes).axes
    assert {(t.get_text(), t.get_rotation()) for t in axes.get_xticklabels()} == {(name, slant)}


def test_plotfit_says_that_several_inputs_have_no_curve():
    x, t = iris_dataset()
    with pytest.warns(NnWarning, match="one input, not 4"):
        figure = plotfit(train(feedforwardnet(2), x, t), x, t)
    assert "one input" in figure.axes[0].texts[0].get_text()


def test_view_shows_sizes_and_functions(trained):
    assert {"4", "1", "tansig", "purelin"} <= set(texts(view(trained[0]).axes[0].texts))


@pytest.mark.parametrize(("make", "weights"), [(feedforwardnet, 3), (cascadeforwardnet, 6)])
def test_view_leads_an_arrow_to_each_weight_matrix(make, weights):
    [axes] = view(make([5, 6])).axes
    boxes = [text.get_position() for text in axes.texts if text.get_text() == "W"]
    tips = [p.get_path().vertices[-2] for p in axes.patches if isinstance(p, FancyArrowPatch)]
    assert len(boxes) == weights
    for x, y in boxes:
        assert any(np.allclose(tip, (x - 0.2, y), atol=0.1) for tip in tips)


def named_figures(net, name):
    net = net.copy()
    net.layers[1].name = name
    yield from (plotregression(T, Y, name), ploterrhist(X, name), plotfit(net, X, X, name))
    yield from (plot(T, Y, name, labels=[name, "b"]) for plot in (plotconfusion, plotroc))
    yield view(net)


@pytest.mark.parametrize("name", [r"_$\nonsense^$", pytest.param("训练", marks=needs_chinese_font)])
def test_names_are_drawn_as_written_and_settings_stay(trained, name, caplog):
    settings = copy.deepcopy(dict(matplotlib.rcParams))
    for figure in named_figures(trained[0], name):
        rendered(figure)
        assert any(name in text for text in texts(figure.findobj(matplotlib.text.Text)))
    assert dict(matplotlib.rcParams) == settings
    assert not caplog.records


@needs_chinese_font
@pytest.mark.parametrize("own_figure", [False, True])
def test_chinese_added_later_is_drawn(own_figure):
    if own_figure:
        plt.figure()
    figure = plotregression(T, Y)
    before = rendered(figure)
    figure.suptitle("预测结果")
    plt.xlabel("样本")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", DeprecationWarning)  # between our dependencies
        plt.tight_layout()
    assert rendered(pickle.loads(pickle.dumps(figure))) != before


@needs_chinese_font
def test_a_font_newer_than_the_font_cache_is_found(monkeypatch):
    manager = font_manager.fontManager
    files = {font.fname for font in manager.ttflist if font.name in fonts.CJK_FAMILIES}
    stale = [font for font in manager.ttflist if font.fname not in files]
    monkeypatch.setattr(manager, "ttflist", stale)
    assert fonts.cjk_family.__wrapped__() in fonts.CJK_FAMILIES


@needs_chinese_font
def test_dollars_that_are_no_formula_stay_as_written():
    text = matplotlib.text.Text(text="$5 到 $6 或 $7")
    fonts.complete_font(text)
    assert text.get_text() == "$5 到 $6 或 $7"


def test_a_missing_chinese_font_is_explained(monkeypatch):
    monkeypatch.setattr(fonts, "cjk_family", lambda: None)
    with pytest.warns(NnWarning, match="No Chinese font"):
        fonts.complete_font(matplotlib.text.Text(text="训练"))


def test_a_loop_keeps_few_figures_open_and_harms_none():
    mine, other_kind, first = plt.subplots()[0], ploterrhist(X), plotregression(X, X**2)
    first.set_layout_engine("none")  # an automatic layout shifts a little with every draw
    before = rendered(first)
    for _ in range(21):
        last = plotregression(X, X)
    still_open = [plt.figure(number) for number in plt.get_fignums()]
    assert len(still_open) < 10
    assert {mine, other_kind, last} <= set(still_open)
    assert first not in still_open
    assert rendered(first) == before


def test_only_an_empty_figure_is_drawn_into():
    opened = plt.figure(figsize=(7, 7))
    assert plotroc(T, Y) is opened
    assert opened.get_size_inches().tolist() == [7, 7]
    assert plotroc(T, Y) is not opened


def test_an_empty_figure_of_our_own_class_is_drawn_into():
    opened = plt.figure(3, FigureClass=ToolboxFigure)
    assert plotroc(T, Y) is opened and plt.get_fignums() == [3]


def test_a_numbered_figure_of_the_script_is_never_one_of_ours():
    ours = [plotroc(T, Y), plotconfusion(T, Y), plotregression(T, Y)]
    assert plt.gcf() is ours[-1]
    for number in (0, 1, 2, 3, 100, 1001):
        assert plt.figure(number) not in ours and not plt.gcf().axes


@pytest.mark.parametrize("automatic_default", [False, True])
def test_subplots_adjust_sets_the_margins(automatic_default):
    with matplotlib.rc_context({"figure.constrained_layout.use": automatic_default}):
        figure = plotregression(T, Y)
        rendered(figure)
        figure.axes[0].set_aspect("auto")
        figure.axes[0].set_box_aspect(None)
        plt.subplots_adjust(left=0.3, bottom=0.25, right=0.8, top=0.7)
        rendered(figure)
    assert_allclose(figure.axes[0].get_position().extents, [0.3, 0.25, 0.8, 0.7])


def test_a_figure_with_a_colour_bar_can_be_laid_out_by_hand():
    figure, [axes] = panels("test")
    figure.colorbar(axes.imshow(T))
    figure.subplots_adjust(left=0.3)
    rendered(figure)
    assert figure.subplotpars.left == 0.3 and figure.get_layout_engine() is None


@needs_chinese_font
@pytest.mark.parametrize("family", ["DejaVu Sans", ["DejaVu Sans", fonts.cjk_family()]])
@pytest.mark.parametrize("form", ["% $R^2$", "$R_{%}$", "$R_%$", r"$\text{a %}\mathrm{%}$"])
def test_chinese_beside_or_in_a_formula_is_drawn(family, form, caplog):
    pictures = []
    for word in ("预测", "结果"):  # dummy glyphs would make them look alike
        figure, [axes] = panels("test", size=(3, 2), window=False)
        axes.set_title(form.replace("%", word), fontfamily=family, fontweight="bold")
        pictures.append(rendered(figure))
        drawn = axes.get_title()
        rendered(figure)
        assert axes.get_title() == drawn
    assert pictures[0] != pictures[1] and not caplog.records


def test_a_figure_without_a_window_is_saved_at_print_resolution(tmp_path):
    figure, _ = panels("study", size=(2, 1), window=False)
    figure.savefig(tmp_path / "study.png")
    assert plt.imread(tmp_path / "study.png").shape[:2] == (300, 600)
    assert not plt.get_fignums()


@pytest.mark.parametrize(("backend", "left_open"), [("inline", 0), ("qtagg", 1)])
def test_a_figure_shown_in_a_notebook_is_not_left_to_show_again(monkeypatch, backend, left_open):
    figure = plotroc(T, Y)
    monkeypatch.setattr(matplotlib, "get_backend", lambda: backend)
    figure._repr_mimebundle_(include=None, exclude=None)
    assert len(plt.get_fignums()) == left_open


def test_importing_the_plots_does_not_load_matplotlib():
    code = "import sys, nnclone.plots; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: plotperform(feedforwardnet()), TypeError, r"\[net, tr\] = train"),
        (lambda: plotregression(T), TypeError, r"\(t, y, 'name'\)"),
        (lambda: plotregression(X, X, "a", X, X[:, None]), ValueError, "transpose"),
        (lambda: plotconfusion(T.T, Y.T), ValueError, "transpose both"),
        (lambda: plotconfusion(T, Y, labels=["a"]), ValueError, "2 classes, got 1"),
        (lambda: plotroc(T, Y, labels={"a", "b"}), TypeError, "list of names"),
        (lambda: plotfit(X, X), TypeError, "net must be a network"),
        (lambda: view(X), TypeError, "net must be a network"),
    ],
)
def test_mistakes_are_explained_before_a_figure_opens(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert not plt.get_fignums()


def test_errors_that_differ_only_by_rounding_are_all_counted():
    bars = ploterrhist([0.3, 0.1 + 0.2]).axes[0].containers[0]
    assert sum(bar.get_height() for bar in bars) == 2


def test_saving_draws_once_in_the_usual_layout_and_leaves_the_figure_as_it_was():
    figure, twin = (plotperform(Struct(perf=np.array([9.0, 0.1]))) for _ in range(2))
    draws, engine, dpi = [], figure.get_layout_engine(), figure.dpi
    figure.canvas.mpl_connect("draw_event", draws.append)
    figure.savefig(io.BytesIO(), dpi=50)
    assert len(draws) == 1
    with pytest.raises(ValueError, match="not supported"):
        figure.savefig(io.BytesIO(), format="unknown", dpi=50)
    assert figure.get_layout_engine() is engine and figure.dpi == dpi
    twin.canvas.print_figure(io.BytesIO(), dpi=50)  # matplotlib's own way
    ours, usual = (each.axes[0].get_position().bounds for each in (figure, twin))
    assert ours == pytest.approx(usual, abs=1e-3)
