"""The public names for files, plots and studies. They load when one of them is first used."""

from nnclone.files.generate import genFunction
from nnclone.files.matfile import load, save
from nnclone.files.tables import (
    Table,
    csvread,
    csvwrite,
    dlmread,
    importdata,
    readmatrix,
    readtable,
    table2array,
    writecell,
    writematrix,
    writetable,
    xlsread,
    xlswrite,
)
from nnclone.plots import (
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
from nnclone.plots.maps import (
    plotsomhits,
    plotsomnc,
    plotsomnd,
    plotsomplanes,
    plotsompos,
    plotsomtop,
)
from nnclone.plots.results import plot_predictions, plot_regression_panels
from nnclone.plots.series import ploterrcorr, plotinerrcorr, plotresponse
from nnclone.plots.training import plotperf
from nnclone.plots.vectors import plotpc, plotpv, plotsom
from nnclone.studies.comparing import compare
from nnclone.studies.comparison import Comparison
from nnclone.studies.fitting import fit_network
from nnclone.studies.importance import input_importance
from nnclone.studies.predicting import predict
from nnclone.studies.reporting import score_table
from nnclone.studies.selection import read_samples

__all__ = [
    "Comparison",
    "Table",
    "compare",
    "csvread",
    "csvwrite",
    "dlmread",
    "fit_network",
    "genFunction",
    "importdata",
    "input_importance",
    "load",
    "plot_predictions",
    "plot_regression_panels",
    "plotconfusion",
    "ploterrcorr",
    "ploterrhist",
    "plotfit",
    "plotinerrcorr",
    "plotpc",
    "plotperf",
    "plotperform",
    "plotpv",
    "plotregression",
    "plotresponse",
    "plotroc",
    "plotsom",
    "plotsomhits",
    "plotsomnc",
    "plotsomnd",
    "plotsomplanes",
    "plotsompos",
    "plotsomtop",
    "plottrainstate",
    "postreg",
    "predict",
    "read_samples",
    "readmatrix",
    "readtable",
    "save",
    "score_table",
    "table2array",
    "view",
    "writecell",
    "writematrix",
    "writetable",
    "xlsread",
    "xlswrite",
]
