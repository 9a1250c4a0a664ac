"""What identifies an untrained network in a result folder, whatever code has built it."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.errors import NnWarning
from nnclone.network.network import Network
from nnclone.studies.folder import digest
from nnclone.toolbox.weights import getwb


def fingerprint(net: Network, x: Array) -> str:
    """Return a digest of what the network is and does.

    Result folders store it, so any change to its text needs a new `folder.FORMAT`.
    """
    layers = [(int(layer.size), layer.transferFcn) for layer in net.layers]
    connections = (net.biasConnect, net.inputConnect, net.layerConnect)
    wiring = [np.asarray(matrix, bool).tolist() for matrix in connections]
    functions = [net.trainFcn, net.performFcn, net.divideFcn, net.divideMode]
    groups = [net.trainParam, net.performParam, net.divideParam]
    for port in (net.input, net.output):
        functions.append(list(port.processFcns))
        groups += port.processParams
    parameters = [sorted(plain_values(group.items()).items()) for group in groups]
    return digest(repr((layers, wiring, functions, parameters, probe(net, x))).encode())


def plain_values(fields: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Return parameters as Python's own numbers and lists, which always print alike."""
    return {name: np.asarray(value).tolist() for name, value in fields}


def probe(net: Network, x: Array) -> list[str]:
    """Return the weights and a few outputs, to six digits: machines round the last differently."""
    with warnings.catch_warnings(action="ignore", category=NnWarning):
        return [f"{number:.6g}" for number in (*getwb(net), *net(x[:, :5]).flat)]
