"""The networks, training records and scalings in a user's .mat file, as the commands find them."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nnclone.errors import notice, suggestion
from nnclone.files.matfile import load
from nnclone.network.network import Network, UnsupportedNetwork, check_network, state_of
from nnclone.optimize.record import TrainingRecord
from nnclone.structs import Struct
from nnclone.studies.matching import WrongScaleError
from nnclone.toolbox.hand_scaling import is_settings, may_scale, with_hand_scaling

CHECKSUMS = "sample_checksums"  # the variable by which a model knows its samples
_Value = TypeVar("_Value")


def _found(value: Any, place: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each network, record and ps, at any depth, with its path as Python would write it."""
    if isinstance(value, Network | UnsupportedNetwork | TrainingRecord) or is_settings(value):
        yield place.removeprefix("."), value
    elif isinstance(value, Struct | dict):
        for name in value:
            yield from _found(value[name], f"{place}.{name}")
    elif isinstance(value, list | tuple) or getattr(value, "dtype", None) == np.dtype(object):
        for position, entry in enumerate(value if getattr(value, "ndim", 1) else value.flat):
            yield from _found(entry, f"{place}[{position}]")


def networks_in(workspace: Struct, filename: str) -> dict[str, Network | UnsupportedNetwork]:
    """Return a file's networks. There must be one at least."""
    kinds = Network, UnsupportedNetwork
    networks = {name: value for name, value in _found(workspace) if isinstance(value, kinds)}
    if not networks:
        names = printable(", ".join(workspace)) or "none"
        raise ValueError(f"{filename} holds no network. Its variables: {names}.")
    return networks


def records_in(workspace: Struct) -> dict[str, TrainingRecord]:
    return {name: value for name, value in _found(workspace) if isinstance(value, TrainingRecord)}


def scalings_in(workspace: Struct) -> dict[str, Struct]:
    return {name: value for name, value in _found(workspace) if is_settings(value)}


def printable(text: str) -> str:
    """Escape control characters, which could steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


class SavedModel(NamedTuple):
    """The network that a command works on, and the rest of its file."""

    net: Network
    workspace: Struct
    unused_scaling: list[str]  # the names of the ps structs that no option has named


def add_network_options(parser: ArgumentParser) -> None:
    """Add the model file and the options that `saved_model` reads."""
    parser.add_argument("model", metavar="FILE.mat", help="the file that holds the network")
    add = parser.add_argument_group("choosing from the .mat file").add_argument
    add("--net", metavar="NAME", help="the network to use, if the file has several")
    meaning = "the ps struct with which a script scaled the inputs; join several by commas"
    add("--input-ps", metavar="NAME", help=meaning)
    add("--output-ps", metavar="NAME", help="the ps struct with which it scaled the targets")


def saved_model(given: Namespace) -> SavedModel:
    """Return the only network, or the one that ``--net`` names, with the scaling that is named."""
    workspace = load(given.model, "-mat")
    networks = networks_in(workspace, given.model)
    if given.net is None and len(networks) > 1:
        names = printable(", ".join(networks))
        raise ValueError(f"{given.model} holds several networks. Choose one with --net: {names}.")
    net = check_network(_chosen(networks, given.net or next(iter(networks)), "network", given))
    if net.numInputs and not state_of(net).input.size:
        raise ValueError(f"The network in {given.model} was saved before it was trained.")

    scalings = scalings_in(workspace)
    sides = [re.findall(r"[^,，\s]+", names or "") for names in (given.input_ps, given.output_ps)]
    chosen = [[_chosen(scalings, name, "ps struct", given) for name in side] for side in sides]
    unused = [name for name in scalings if name not in sides[0] + sides[1]]
    return SavedModel(with_hand_scaling(net, *chosen), workspace, unused)


def _chosen(found: dict[str, _Value], name: str, what: str, given: Namespace) -> _Value:
    if name not in found:
        advice = printable(suggestion(name, found))
        raise ValueError(f"{given.model} has no {what} {name!r}. {advice}")
    return found[name]


@contextmanager
def explaining_scale(model: SavedModel, given: Namespace) -> Iterator[None]:
    """Point to the file's unused scaling, in the error for a wrong scale or else in a notice."""
    advice = scaling_advice(model, given)
    try:
        yield
    except WrongScaleError as error:
        if advice:
            error.add_note(advice)
        raise
    if advice:
        notice(advice)


def scaling_advice(model: SavedModel, given: Namespace) -> str:
    """Return a sentence on saved scaling that may belong to the network, or '' if there is none."""
    state, scalings = state_of(model.net), scalings_in(model.workspace)
    options = []
    for flag, named, port in (
        ("--input-ps", given.input_ps, state.input),
        ("--output-ps", given.output_ps, state.output),
    ):
        fitting = [name for name in model.unused_scaling if may_scale(scalings[name], port)]
        if fitting and not named:
            options.append(f"{flag} {' or '.join(fitting)}")
    if not options:
        return ""
    return printable(
        f"{given.model} holds scaling that is not part of the network. If your script used it, "
        f"add {' '.join(options)}."
    )
