"""MATLAB's ordinary plots, drawn by matplotlib, which is loaded only when something is drawn."""

from nnclone.matlab.graphics.charts import (
    area,
    bar,
    barh,
    fill,
    gscatter,
    hist,
    histogram,
    patch,
    pie,
    scatter,
    scatter3,
)
from nnclone.matlab.graphics.colormaps import colormap, cool, gray, hot, hsv, jet, lines, parula
from nnclone.matlab.graphics.control import (
    axes,
    axis,
    box,
    caxis,
    cla,
    clim,
    daspect,
    gca,
    grid,
    hold,
    ishold,
    linkaxes,
    nexttile,
    pbaspect,
    subplot,
    tiledlayout,
    xlim,
    xtickangle,
    xticklabels,
    xticks,
    ylim,
    ytickangle,
    yticklabels,
    yticks,
    yyaxis,
    zlim,
    zticks,
)
from nnclone.matlab.graphics.curves import (
    addpoints,
    animatedline,
    errorbar,
    fplot,
    line,
    loglog,
    plot,
    plot3,
    semilogx,
    semilogy,
    stairs,
    stem,
    xline,
    yline,
)
from nnclone.matlab.graphics.handle import Handle as Handle
from nnclone.matlab.graphics.labels import (
    annotation,
    legend,
    sgtitle,
    subtitle,
    suptitle,
    text,
    title,
    xlabel,
    ylabel,
    zlabel,
)
from nnclone.matlab.graphics.objects import (
    clf,
    close,
    delete,
    drawnow,
    exportgraphics,
    figure,
    findall,
    findobj,
    gcf,
    get,
    groot,
    ishandle,
    movegui,
    print,
    rotate3d,
    saveas,
    savefig,
    set,
    shg,
    waitbar,
    waitforbuttonpress,
    zoom,
)
from nnclone.matlab.graphics.shapes import boxplot, lsline, plotyy, rectangle
from nnclone.matlab.graphics.surfaces import (
    clabel,
    colorbar,
    contour,
    contourf,
    image,
    imagesc,
    mesh,
    pcolor,
    shading,
    surf,
)

__all__ = [
    "addpoints", "animatedline", "annotation", "area", "axes", "axis", "bar", "barh", "box",
    "boxplot", "caxis", "cla", "clabel", "clf", "clim", "close", "colorbar", "colormap", "contour",
    "contourf", "cool", "daspect", "delete", "drawnow", "errorbar", "exportgraphics", "figure",
    "fill", "findall", "findobj", "fplot", "gca", "gcf", "get", "gray", "grid", "groot", "gscatter",
    "hist", "histogram", "hold", "hot", "hsv", "image", "imagesc", "ishandle", "ishold", "jet",
    "legend", "line", "lines", "linkaxes", "loglog", "lsline", "mesh", "movegui", "nexttile",
    "parula", "patch", "pbaspect", "pcolor", "pie", "plot", "plot3", "plotyy", "print", "rectangle",
    "rotate3d", "saveas", "savefig", "scatter", "scatter3", "semilogx", "semilogy", "set",
    "sgtitle", "shading", "shg", "stairs", "stem", "subplot", "subtitle", "suptitle", "surf",
    "text", "tiledlayout", "title", "waitbar", "waitforbuttonpress", "xlabel", "xlim", "xline",
    "xtickangle", "xticklabels", "xticks", "ylabel", "ylim", "yline", "ytickangle", "yticklabels",
    "yticks", "yyaxis", "zlabel", "zlim", "zoom", "zticks",
]  # fmt: skip

# These draw with ``nargout=0``, and give numbers otherwise.
ACTS_ON_NO_OUTPUT = frozenset({"hist"})
# These show no ``ans`` when they stand alone. The others answer a question, or give None.
_ANSWERING = {"axis", "cool", "gca", "gcf", "get", "gray", "hot", "hsv", "ishold", "jet", "lines"}
SILENT = (
    frozenset(__all__)
    - _ANSWERING
    - {"ishandle", "findall", "findobj", "parula", "xlim", "ylim", "zlim"}
)
