"""The networks and training records in a user's .mat file, as the commands find them."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import numpy as np

from nnclone.errors import suggestion
from nnclone.files.matfile import load
from nnclone.network.network import Network, UnsupportedNetwork, check_network, state_of
from nnclone.optimize.record import TrainingRecord
from nnclone.structs import Struct


def _found(value: Any, place: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each network and record, at any depth, with its path as Python would write it."""
    if isinstance(value, Network | UnsupportedNetwork | TrainingRecord):
        yield place.removeprefix("."), value
    elif isinstance(value, Struct | dict):
        for name in value:
            yield from _found(value[name], f"{place}.{name}")
    elif isinstance(value, list | tuple) or getattr(value, "dtype", None) == np.dtype(object):
        for position, entry in enumerate(value if getattr(value, "ndim", 1) else value.flat):
            yield from _found(entry, f"{place}[{position}]")


def networks_and_records(filename: str) -> tuple[dict[str, Any], dict[str, TrainingRecord]]:
    """Return a file's networks and its records."""
    workspace = load(filename, "-mat")
    found = dict(_found(workspace))
    records = {name: value for name, value in found.items() if isinstance(value, TrainingRecord)}
    networks = {name: value for name, value in found.items() if name not in records}
    if not networks:
        names = printable(", ".join(workspace)) or "none"
        raise ValueError(f"{filename} holds no network. Its variables: {names}.")
    return networks, records


def printable(text: str) -> str:
    """Escape control characters, which could steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def chosen_network(given: Namespace) -> Network:
    """Return the only network in the file ``given.model``, or the one that ``--net`` names."""
    networks = networks_and_records(given.model)[0]
    if given.net is None and len(networks) > 1:
        names = printable(", ".join(networks))
        raise ValueError(f"{given.model} holds several networks. Choose one with --net: {names}.")
    name = given.net or next(iter(networks))
    if name not in networks:
        raise ValueError(f"{given.model} has no network {name!r}. {suggestion(name, networks)}")
    net = check_network(networks[name])
    if net.numInputs and not state_of(net).input.size:
        raise ValueError(f"The network in {given.model} was saved before it was trained.")
    return net
