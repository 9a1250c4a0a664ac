"""MATLAB's ordinary plots. Expected values are from MATLAB's documented behaviour, or Octave's."""

import copy
import io
import subprocess
import sys
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pytest
from octave import needs_octave, run_octave

import nnclone
from nnclone import Cell, NnWarning
from nnclone.matlab import graphics as g
from nnclone.matlab import toolbox
from nnclone.matlab.base.session import fresh_session
from nnclone.matlab.graphics.figures import fresh_desktop
from nnclone.matlab.graphics.lettering import from_tex
from nnclone.matlab.graphics.style import line_spec

ROW = np.array([[1.0, 4, 9]])
MATRIX = np.array([[1.0, 2], [3, 5], [4, 9]])


@pytest.fixture(autouse=True)
def desktop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with fresh_desktop(windows=False) as own:
        yield own


def drawn():
    return [line.get_xydata().T.tolist() for line in g.gca().drawing.lines]


def legend_texts():
    return [text.get_text() for text in g.gca().drawing.get_legend().get_texts()]


def render():
    g.gcf().drawing.savefig(io.BytesIO(), format="raw", dpi=30)


def test_importing_loads_neither_matplotlib_nor_scipy():
    code = "import sys, nnclone.matlab; print({'matplotlib', 'scipy'} & set(sys.modules))"
    root = nnclone.__path__[0] + "/.."
    done = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        ([ROW], [[[1, 2, 3], [1, 4, 9]]]),
        ([ROW, ROW.T], [[[1, 4, 9], [1, 4, 9]]]),
        ([MATRIX], [[[1, 2, 3], [1, 3, 4]], [[1, 2, 3], [2, 5, 9]]]),
        ([ROW, MATRIX.T], [[[1, 4, 9], [1, 3, 4]], [[1, 4, 9], [2, 5, 9]]]),
        ([2, ROW[:, :2], "o"], [[[2], [1]], [[2], [4]]]),
        ([1, 2, "r*", 3, 4], [[[1], [2]], [[3], [4]]]),
        ([np.array([[1 + 2j, 3j]])], [[[1, 0], [2, 3]]]),
        ([np.zeros((1, 0)), np.zeros((1, 0))], []),
    ],
)
def test_plot_draws_a_line_for_each_column(arguments, lines):
    g.plot(*arguments)
    assert drawn() == lines


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("r--o", {"Color": "r", "LineStyle": "--", "Marker": "o"}),
        ("b-.", {"Color": "b", "LineStyle": "-."}),
        (".-", {"Marker": ".", "LineStyle": "-"}),
        ("rV", {"Color": "r", "Marker": "v", "LineStyle": "none"}),
        ("black", {"Color": "black"}),
        ("LineWidth", None),
        ("color", None),
    ],
)
def test_line_specs(text, spec):
    assert line_spec(text) == spec


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: g.plot(ROW, MATRIX[:2, :1]), "same length, but got 1x3 and 2x1"),
        (lambda: g.plot(ROW, "rq"), "not a line spec"),
        (lambda: g.plot(ROW, "LineWidht", 2), "Did you mean 'LineWidth'"),
        (lambda: g.plot(ROW, "Color", ROW), "from 0 to 1"),
        (lambda: g.xlim(np.array([[2, 1]])), "the smaller first"),
        (lambda: g.subplot(2, 2, 5), "no tile 5"),
        (lambda: g.histogram(ROW).Values, "MATLAB may choose other bins"),
        (lambda: g.delete("data.mat"), "does not delete files"),
    ],
)
def test_bad_calls_name_the_cause(call, message):
    with pytest.raises(Exception, match=message):
        call()


def test_a_plot_replaces_all_unless_hold_is_on():
    g.plot(ROW)
    g.title("old")
    g.plot(2 * ROW)
    assert len(drawn()) == 1 and g.gca().drawing.get_title() == ""
    g.hold("on")
    g.plot(ROW, "k")
    third = g.plot(ROW)
    assert len(drawn()) == 3
    assert third.Color.tolist() == [[0.85, 0.325, 0.098]]  # a named colour takes no turn


def test_figures_keep_matlabs_numbers():
    assert [g.figure(3).Number, g.figure().Number, g.figure().Number] == [3, 1, 2]
    g.close(1)
    assert g.figure().Number == 1
    assert g.figure(3) is g.gcf()
    g.close(g.waitbar(0))
    g.close("all")
    assert g.figure().Number == 1


def test_a_run_leaves_earlier_figures_alone():
    earlier = plt.figure()
    with fresh_desktop(windows=False):
        g.plot(ROW)
        g.close("all")
        toolbox.plotregression(ROW, ROW)
    assert plt.fignum_exists(earlier.number) and not earlier.axes
    plt.close(earlier)


def test_subplot_returns_to_a_tile_and_removes_those_below_a_new_one():
    first, second = g.subplot(2, 2, 1), g.subplot(224)
    g.subplot(2, 2, 2)
    assert g.subplot(2, 2, 1) is first is g.gca()
    top = g.subplot(2, 2, np.array([[1, 2]]))
    assert g.gcf().parts() == [second, top]


def test_limits_are_round_and_can_be_set_in_part():
    g.plot(np.array([[1, 47]]), np.array([[0.03, 0.96]]))
    assert g.axis().tolist() == [[0, 50, 0, 1]]
    g.ylim(np.array([[-1, np.inf]]))
    assert g.ylim().tolist() == [[-1, 1]]
    g.axis("tight")
    assert g.axis().tolist() == [[1, 47, 0.03, 0.96]]


def test_handles():
    data = ROW.copy()
    handles = g.plot(np.vstack([data, data]).T)
    line = g.plot(data)
    data[0, 0] = 7
    assert handles.shape == (2, 1) and copy.deepcopy(line) is line
    assert line.YData.tolist() == ROW.tolist()
    g.set(g.findobj(g.gca(), "type", "line"), "linew", 3, "ydata", 2 * ROW)
    line.color = "r"
    [artist] = g.gca().drawing.lines
    assert (artist.get_linewidth(), artist.get_color(), g.get(line, "LineWidth")) == (
        3,
        (1, 0, 0),
        3,
    )
    assert drawn() == [[[1, 2, 3], [2, 8, 18]]]
    g.delete(line)
    assert drawn() == []


def test_legend_forms():
    first, second = g.plot(MATRIX).ravel()
    g.legend("_a", "Position", "Location", "NorthWest")
    assert legend_texts() == ["ₐ", "Position"]
    g.legend(np.array([[second, first]]), Cell(["b", "a"]), "FontSize", 7)
    assert legend_texts() == ["b", "a"]
    with pytest.warns(NnWarning, match="more names"):
        g.legend("a", "b", "c", 2)
    g.hold("on")
    g.plot(ROW, "DisplayName", "own")
    g.plot(ROW, "HandleVisibility", "off")
    g.legend("Location", "eastoutside")
    assert legend_texts() == ["a", "b", "own"]
    render()
    assert g.gca().drawing.get_legend().get_window_extent().x1 < g.gcf().drawing.bbox.x1


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"R^2 of \alpha_1 \pm 2^{-3}", "R² of α₁ ± 2⁻³"),
        (r"\bf{y_test} a\_b", "y_test a_b"),
        (r"C:\data \Delta", r"C:\data Δ"),
    ],
)
def test_tex(tex, shown):
    assert from_tex(tex) == shown


@pytest.mark.parametrize("interpreter", ["tex", "latex", "none"])
def test_no_text_can_crash_a_figure(interpreter):
    for label, words in ((g.title, r"$\frac{$ ^ _"), (g.xlabel, "$5 and $6 {"), (g.ylabel, ROW)):
        label(words, "Interpreter", interpreter)
    render()
    assert "5 and" in g.gca().drawing.get_xlabel()


def test_flat_axes_turn_into_3d_with_all_that_they_hold():
    g.hold("on")
    g.title("kept")
    g.plot3(ROW, ROW, 2 * ROW)
    assert not g.gca().is_3d  # as in MATLAB, hold keeps the view
    toolbox.view(3)
    [axes] = g.gcf().drawing.axes
    assert axes.lines[0].get_data_3d()[2].tolist() == [2, 8, 18] and axes.get_title() == "kept"


def test_bars_and_histograms():
    left, right = g.bar(MATRIX).ravel()
    assert np.allclose(left.XEndPoints + right.XEndPoints, [[2, 4, 6]])
    assert g.bar(MATRIX, "stacked")[0, 1].YEndPoints.tolist() == [[3, 8, 13]]
    assert g.histogram(ROW, np.array([[0, 4, 9]])).Values.tolist() == [[1, 2]]
    counts, centres = g.hist(ROW, 2, nargout=2)
    assert (counts.tolist(), centres.tolist()) == ([[2, 1]], [[3, 7]])
    for bins in ([], [4], ["BinWidth", 0.1]):
        values = np.array([[0.3, 0.7, 1.1, 2.3]])
        assert np.sum(g.histogram(values, *bins).settings["Values"]) == 4


def test_every_kind_of_plot_can_be_drawn():
    plots = [
        lambda: g.scatter(ROW, ROW, 30, ROW, "filled"),
        lambda: g.scatter3(ROW, ROW, ROW, "r*"),
        lambda: g.gscatter(ROW, ROW, Cell(["a", "b", "a"]), "rg", "os"),
        lambda: g.stem(ROW, "filled"),
        lambda: g.stairs(ROW),
        lambda: g.errorbar(ROW, ROW / 9),
        lambda: (g.loglog(ROW, ROW - 1), g.xline(2, "r--", "two"), g.text(1, 2, "here")),
        lambda: (g.surf(MATRIX), g.shading("interp"), g.colorbar(), g.colormap("jet")),
        lambda: g.mesh(ROW[:, :2], ROW, MATRIX),
        lambda: g.clabel(*g.contourf(MATRIX, 3, nargout=2)),
        lambda: g.imagesc(MATRIX),
        lambda: g.pie(ROW),
        lambda: g.area(MATRIX),
        lambda: g.barh(ROW, "r"),
        lambda: g.hist(ROW, nargout=0),
        lambda: g.plotyy(ROW, ROW, ROW, -ROW),
        lambda: (g.fplot(np.sin), g.annotation("textbox", np.full(4, 0.3), "String", "a")),
    ]
    for tile, plot in enumerate(plots, start=1):
        g.subplot(4, 5, tile)
        plot()
        assert g.gca().drawing.has_data(), tile
    render()


def test_toolbox_plots_fill_a_new_figure_and_spare_a_used_one():
    opened = g.figure()
    g.hold("on")
    assert toolbox.plotregression(ROW, ROW) is opened
    g.title("mine")
    assert opened.drawing.axes[0].get_title() == "mine"
    assert toolbox.ploterrhist(ROW).Number == 2
    toolbox.view(nnclone.feedforwardnet(2))
    assert g.gcf().Number == 2 and g.figure().Number == 3


def test_a_perceptrons_plots_mix_with_ordinary_ones():
    points, classes = np.array([[0.0, 1], [0, 1]]), np.array([[0.0, 1]])
    g.plot(ROW)
    toolbox.plotpv(points, classes)
    assert drawn() == [[[0], [0]], [[1], [1]]]
    g.set(g.findobj(g.gca(), "type", "line"), "Color", "g")
    g.hold("on")
    toolbox.plotpv(points + 2, classes)
    first = toolbox.plotpc(np.array([[1.0, 1]]), -0.5)
    second = toolbox.plotpc(np.array([[1.0, 1]]), -5, first)
    assert np.allclose(second.XData + second.YData, 5)
    assert [line.get_color() == (0, 1, 0) for line in g.gca().drawing.lines] == [1, 1, 0, 0, 0]
    g.hold("off")
    toolbox.plotsom(np.eye(3))
    assert g.gca().is_3d and g.gcf().Number == 1


def test_a_plot_may_follow_a_toolbox_plot(recwarn):
    # An old matplotlib makes a new pyparsing warn.
    warnings.filterwarnings("ignore", module="pyparsing|matplotlib", category=DeprecationWarning)
    toolbox.plotregression(ROW, ROW)
    g.plot(ROW)
    render()
    assert len(drawn()) == 1 and not recwarn


def test_parts_of_axes_have_handles_too():
    axes = g.gca()
    axes.Title = g.title("a")  # a port writes ax.Title.String = 'a' back in this way
    axes.XAxis.Limits = np.array([[2, 3]])
    axes.XAxis.Label.String = "x"
    assert g.xlim().tolist() == [[2, 3]] and axes.drawing.get_xlabel() == "x"
    g.plot(ROW)
    g.title(g.legend("a"), "heading")
    assert axes.drawing.get_legend().get_title().get_text() == "heading"


def test_from_above_the_highest_surface_shows_and_lines_stay_in_front():
    line = g.plot(ROW)
    g.hold("on")
    g.mesh(MATRIX)
    [faces] = g.mesh(np.full((3, 2), 2.0)).artists
    assert [np.isfinite(path.vertices).all() for path in faces.get_paths()] == [True, False]
    assert faces.get_zorder() < line.artists[0].get_zorder()


def test_axis_equal_widens_the_limits():
    g.plot(np.array([[0, 1]]), np.array([[0, 10]]))
    g.axis("equal")
    render()
    assert np.ptp(g.xlim()) > 10


def test_a_detail_that_we_lack_is_named_and_stops_nothing():
    with fresh_session(), pytest.warns(NnWarning, match="LineJoin changes nothing"):
        g.plot(ROW, "b", "LineJoin", "round", "color", "r", "Parent", g.gca())
    assert g.gca().drawing.lines[0].get_color() == (1, 0, 0)


def test_statistical_plots():
    g.scatter(ROW, 2 * ROW + 1)
    fitted = g.lsline()
    assert np.allclose(fitted.YData, 2 * fitted.XData + 1)
    g.boxplot(np.array([[1.0, 2, 3, 4, 5, 40]]))
    median, lower, upper, outliers = (y for _, y in drawn())
    assert (median, lower, upper, outliers) == ([3.5, 3.5], [1, 2], [5, 5], [40])


def test_saving(tmp_path):
    g.plot(ROW)
    g.saveas(g.gcf(), "a", "svg")
    g.print("-dpng", "-r20", "b")
    with pytest.warns(NnWarning, match="goes to c.png"):
        g.savefig("c.fig")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.svg", "b.png", "c.png"]


@needs_octave
def test_colour_maps_are_octaves(tmp_path):
    calls = [(name, n) for name in ("jet", "hsv", "gray", "hot", "cool") for n in (3, 5, 10, 64)]
    run_octave(f"m = [{'; '.join(f'{f}({n})' for f, n in calls)}]; save -ascii m.txt m", tmp_path)
    ours = np.vstack([getattr(g, name)(n) for name, n in calls])
    assert np.allclose(ours, np.loadtxt(tmp_path / "m.txt"), atol=1e-7)
