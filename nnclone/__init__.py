"""MATLAB's newff, train and sim in Python: the same lines, and the same numbers."""

from typing import TYPE_CHECKING

from nnclone.cell import Cell
from nnclone.errors import NnWarning, nntwarn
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
from nnclone.functions.performance import register_performance
from nnclone.functions.transfer import (
    compet,
    elliotsig,
    hardlim,
    hardlims,
    logsig,
    poslin,
    purelin,
    radbas,
    register_transfer,
    satlin,
    satlins,
    softmax,
    tansig,
    tribas,
)
from nnclone.network.network import Network
from nnclone.optimize.record import TrainingRecord
from nnclone.optimize.trainer import Trainer
from nnclone.optimize.trainers import register_trainer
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
from nnclone.plots.series import ploterrcorr, plotinerrcorr, plotresponse
from nnclone.plots.training import plotperf
from nnclone.stream import rand, randi, randn, randperm, rands, rng, setdemorandstream, unidrnd
from nnclone.structs import CharMatrix, Struct, StructArray
from nnclone.studies.comparing import compare
from nnclone.studies.comparison import Comparison
from nnclone.toolbox.adaption import adapt, learngd, learngdm
from nnclone.toolbox.arithmetic import gadd, gdivide, gmultiply, gsubtract
from nnclone.toolbox.classes import confusion, ind2vec, roc, vec2ind
from nnclone.toolbox.configuration import configure
from nnclone.toolbox.constructors import (
    cascadeforwardnet,
    feedforwardnet,
    fitnet,
    newcf,
    newff,
    newfit,
    newpr,
    patternnet,
)
from nnclone.toolbox.custom import network
from nnclone.toolbox.datasets import bodyfat_dataset, iris_dataset, sunspot_dataset, wine_dataset
from nnclone.toolbox.division import (
    divideblock,
    divideind,
    divideint,
    dividerand,
    dividetrain,
    dividevec,
)
from nnclone.toolbox.general import combvec, concur, minmax, reshape, struct
from nnclone.toolbox.legacy import (
    postmnmx,
    poststd,
    premnmx,
    prepca,
    prestd,
    tramnmx,
    trapca,
    trastd,
)
from nnclone.toolbox.linear_designs import newhop, newlind
from nnclone.toolbox.loops import adddelay, closeloop, noloop, openloop, removedelay, sp2narx
from nnclone.toolbox.measures import (
    crossentropy,
    mae,
    mse,
    msereg,
    perform,
    sae,
    sse,
    sumsqr,
)
from nnclone.toolbox.processing import (
    fixunknowns,
    mapminmax,
    mapstd,
    processpca,
    removeconstantrows,
    removerows,
)
from nnclone.toolbox.radial import newgrnn, newpnn, newrb, newrbe
from nnclone.toolbox.regression import regression
from nnclone.toolbox.series_data import (
    catsamples,
    cell,
    cell2mat,
    con2seq,
    fromnndata,
    num2cell,
    seq2con,
    tonndata,
)
from nnclone.toolbox.series_legacy import newelm, newfftd, newnarx, newnarxsp
from nnclone.toolbox.series_networks import (
    distdelaynet,
    elmannet,
    layrecnet,
    narnet,
    narxnet,
    timedelaynet,
)
from nnclone.toolbox.session import TrainingInterrupted
from nnclone.toolbox.shifting import preparets
from nnclone.toolbox.trainers import (
    srchbac,
    srchcha,
    trainbfg,
    trainbr,
    traincgb,
    traincgf,
    traincgp,
    traingd,
    traingda,
    traingdm,
    traingdx,
    trainlm,
    trainoss,
    trainrp,
    trainscg,
)
from nnclone.toolbox.training import sim, train
from nnclone.toolbox.weights import (
    formwb,
    getwb,
    getx,
    init,
    revert,
    separatewb,
    setwb,
    setx,
)

__all__ = [
    "Cell",
    "CharMatrix",
    "Comparison",
    "Network",
    "NnWarning",
    "Struct",
    "StructArray",
    "Table",
    "Trainer",
    "TrainingInterrupted",
    "TrainingRecord",
    "adapt",
    "adddelay",
    "bodyfat_dataset",
    "cascadeforwardnet",
    "catsamples",
    "cell",
    "cell2mat",
    "closeloop",
    "combvec",
    "compare",
    "compet",
    "con2seq",
    "concur",
    "configure",
    "confusion",
    "crossentropy",
    "csvread",
    "csvwrite",
    "distdelaynet",
    "divideblock",
    "divideind",
    "divideint",
    "dividerand",
    "dividetrain",
    "dividevec",
    "dlmread",
    "elliotsig",
    "elmannet",
    "feedforwardnet",
    "fitnet",
    "fixunknowns",
    "formwb",
    "fromnndata",
    "gadd",
    "gdivide",
    "genFunction",
    "getwb",
    "getx",
    "gmultiply",
    "gsubtract",
    "hardlim",
    "hardlims",
    "importdata",
    "ind2vec",
    "init",
    "iris_dataset",
    "layrecnet",
    "learngd",
    "learngdm",
    "load",
    "logsig",
    "mae",
    "mapminmax",
    "mapstd",
    "minmax",
    "mse",
    "msereg",
    "narnet",
    "narxnet",
    "network",
    "newcf",
    "newelm",
    "newff",
    "newfftd",
    "newfit",
    "newgrnn",
    "newhop",
    "newlind",
    "newnarx",
    "newnarxsp",
    "newpnn",
    "newpr",
    "newrb",
    "newrbe",
    "nntwarn",
    "noloop",
    "num2cell",
    "openloop",
    "patternnet",
    "perform",
    "plotconfusion",
    "ploterrcorr",
    "ploterrhist",
    "plotfit",
    "plotinerrcorr",
    "plotperf",
    "plotperform",
    "plotregression",
    "plotresponse",
    "plotroc",
    "plottrainstate",
    "poslin",
    "postmnmx",
    "postreg",
    "poststd",
    "premnmx",
    "preparets",
    "prepca",
    "prestd",
    "processpca",
    "purelin",
    "radbas",
    "rand",
    "randi",
    "randn",
    "randperm",
    "rands",
    "readmatrix",
    "readtable",
    "register_performance",
    "register_trainer",
    "register_transfer",
    "regression",
    "removeconstantrows",
    "removedelay",
    "removerows",
    "reshape",
    "revert",
    "rng",
    "roc",
    "sae",
    "satlin",
    "satlins",
    "save",
    "separatewb",
    "seq2con",
    "setdemorandstream",
    "setwb",
    "setx",
    "sim",
    "softmax",
    "sp2narx",
    "srchbac",
    "srchcha",
    "sse",
    "struct",
    "sumsqr",
    "sunspot_dataset",
    "table2array",
    "tansig",
    "timedelaynet",
    "tonndata",
    "train",
    "trainbfg",
    "trainbr",
    "traincgb",
    "traincgf",
    "traincgp",
    "traingd",
    "traingda",
    "traingdm",
    "traingdx",
    "trainlm",
    "trainoss",
    "trainrp",
    "trainscg",
    "tramnmx",
    "trapca",
    "trastd",
    "tribas",
    "unidrnd",
    "vec2ind",
    "view",
    "wine_dataset",
    "writecell",
    "writematrix",
    "writetable",
    "xlsread",
    "xlswrite",
]

if TYPE_CHECKING:
    from nnclone.scripts.running import run as run
else:

    def __getattr__(name: str) -> object:
        """Load `run`, and with it the translator, only when it is used."""
        if name != "run":
            raise AttributeError(f"module 'nnclone' has no attribute {name!r}")
        from nnclone.scripts.running import run

        return run
