"""MATLAB's random stream: one for the whole toolbox, apart from NumPy's global state."""

from nnclone.stream.drawing import rand, randi, randn, rands, symmetric, unidrnd, uniform
from nnclone.stream.ownership import private_stream
from nnclone.stream.permutation import randperm
from nnclone.stream.seeding import rng, setdemorandstream

__all__ = [
    "private_stream",
    "rand",
    "randi",
    "randn",
    "randperm",
    "rands",
    "rng",
    "setdemorandstream",
    "symmetric",
    "unidrnd",
    "uniform",
]
