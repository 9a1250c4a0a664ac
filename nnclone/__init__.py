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
from nnclone.stream import rand, randi, randn, randperm, rands, rng, setdemorandstream, unidrnd
from nnclone.structs import CharMatrix, Struct, StructArray
from nnclone.studies.comparing import compare
from nnclone.studies.comparison import Comparison
from nnclone.toolbox.adaption import adapt, learngd, learngdm
from nnclone.toolbox.arithmetic import gsubtract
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
from nnclone.toolbox.datasets import bodyfat_dataset, iris_dataset, wine_dataset
from nnclone.toolbox.division import divideblock, divideind, divideint, dividerand, dividetrain
from nnclone.toolbox.general import concur, minmax, reshape, struct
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
)
from nnclone.toolbox.regression import regression
from nnclone.toolbox.series_data import con2seq
from nnclone.toolbox.session import TrainingInterrupted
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
    "bodyfat_dataset",
    "cascadeforwardnet",
    "compare",
    "compet",
    "con2seq",
    "concur",
    "configure",
    "confusion",
    "crossentropy",
    "csvread",
    "csvwrite",
    "divideblock",
    "divideind",
    "divideint",
    "dividerand",
    "dividetrain",
    "dlmread",
    "elliotsig",
    "feedforwardnet",
    "fitnet",
    "fixunknowns",
    "formwb",
    "genFunction",
    "getwb",
    "getx",
    "gsubtract",
    "hardlim",
    "hardlims",
    "importdata",
    "ind2vec",
    "init",
    "iris_dataset",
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
    "newcf",
    "newff",
    "newfit",
    "newpr",
    "nntwarn",
    "patternnet",
    "perform",
    "plotconfusion",
    "ploterrhist",
    "plotfit",
    "plotperform",
    "plotregression",
    "plotroc",
    "plottrainstate",
    "poslin",
    "postmnmx",
    "postreg",
    "poststd",
    "premnmx",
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
    "reshape",
    "revert",
    "rng",
    "roc",
    "sae",
    "satlin",
    "satlins",
    "save",
    "separatewb",
    "setdemorandstream",
    "setwb",
    "setx",
    "sim",
    "softmax",
    "srchbac",
    "srchcha",
    "sse",
    "struct",
    "sumsqr",
    "table2array",
    "tansig",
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
