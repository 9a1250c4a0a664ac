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
from nnclone.matlab.graphics.colormaps import (
    colormap,
    cool,
    gray,
    hot,
    hsv,
    jet,
    lines,
    parula,
    turbo,
)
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
    xtickformat,
    xticklabels,
    xticks,
    ylim,
    ytickangle,
    ytickformat,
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
from nnclone.matlab.graphics.matrices import confusionchart, heatmap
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
from nnclone.matlab.graphics.shapes import (
    alpha,
    boxplot,
    gobjects,
    histfit,
    lsline,
    plotyy,
    quiver,
    rectangle,
    refline,
)
from nnclone.matlab.graphics.surfaces import (
    clabel,
    colorbar,
    contour,
    contourf,
    image,
    imagesc,
    mesh,
    meshc,
    pcolor,
    shading,
    surf,
    surfc,
)

__all__ = [
    "addpoints", "alpha", "animatedline", "annotation", "area", "axes", "axis", "bar", "barh",
    "box", "boxplot", "caxis", "cla", "clabel", "clf", "clim", "close", "colorbar", "colormap",
    "confusionchart", "contour", "contourf", "cool", "daspect", "delete", "drawnow", "errorbar",
    "exportgraphics", "figure", "fill", "findall", "findobj", "fplot", "gca", "gcf", "get",
    "gobjects", "gray", "grid", "groot", "gscatter", "heatmap", "hist", "histfit", "histogram",
    "hold", "hot", "hsv", "image", "imagesc", "ishandle", "ishold", "jet", "legend", "line",
    "lines", "linkaxes", "loglog", "lsline", "mesh", "meshc", "movegui", "nexttile", "parula",
    "patch", "pbaspect", "pcolor", "pie", "plot", "plot3", "plotyy", "print", "quiver", "rectangle",
    "refline", "rotate3d", "saveas", "savefig", "scatter", "scatter3", "semilogx", "semilogy",
    "set", "sgtitle", "shading", "shg", "stairs", "stem", "subplot", "subtitle", "suptitle", "surf",
    "surfc", "text", "tiledlayout", "title", "turbo", "waitbar", "waitforbuttonpress", "xlabel",
    "xlim", "xline", "xtickangle", "xtickformat", "xticklabels", "xticks", "ylabel", "ylim",
    "yline", "ytickangle", "ytickformat", "yticklabels", "yticks", "yyaxis", "zlabel", "zlim",
    "zoom", "zticks",
]  # fmt: skip

# These draw with ``nargout=0``, and give numbers otherwise.
ACTS_ON_NO_OUTPUT = frozenset({"hist"})
# These show no ``ans`` when they stand alone. The others answer a question, or give None.
_ANSWERING = {"axis", "cool", "gca", "gcf", "get", "gray", "hot", "hsv", "ishold", "jet", "lines"}
SILENT = (
    frozenset(__all__)
    - _ANSWERING
    - {"ishandle", "findall", "findobj", "parula", "turbo", "xlim", "ylim", "zlim"}
)
