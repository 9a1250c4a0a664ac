"""The toolbox's plots. Each returns its matplotlib Figure and never blocks."""

from nnclone.plots.classification import plotconfusion, plotroc
from nnclone.plots.diagram import view
from nnclone.plots.fitting import ploterrhist, plotfit, plotregression, postreg
from nnclone.plots.training import plotperform, plottrainstate

__all__ = [
    "plotconfusion",
    "ploterrhist",
    "plotfit",
    "plotperform",
    "plotregression",
    "plotroc",
    "plottrainstate",
    "postreg",
    "view",
]
