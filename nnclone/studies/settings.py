"""The settings that a comparison crosses, and the network that each one stands for."""

import inspect
import itertools
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from nnclone.arrays import Array, as_count
from nnclone.errors import NnWarning, suggestion
from nnclone.files.tables.cells import number_text
from nnclone.functions.transfer import TRANSFERS
from nnclone.network.network import Network
from nnclone.optimize.trainer import TrainParameters
from nnclone.optimize.trainers import TRAINERS
from nnclone.parameters import POSITIVE, Rule, as_list
from nnclone.stream import private_stream
from nnclone.studies.builders import BUILDERS, Builder, backpropagation
from nnclone.studies.networks import is_designed, is_trained, prepared
from nnclone.toolbox.radial import quiet_designs
from nnclone.toolbox.rescaling import squared_unit


class Combination(NamedTuple):
    """One row of a comparison. What is None is left to the builder."""

    name: str
    builder: Builder
    trainer: str | None
    hidden: tuple[int, ...] | None
    transfer: tuple[str, ...] | None
    spread: float | None
    params: dict[str, Any]
    rescales: bool = False  # the builder is ours, and avoids the traps of newff

    def built(self, x: Array, t: Array) -> Network:
        """Return a copy of the network that the builder makes."""
        choices: dict[str, Any] = {}
        if self.hidden is not None:
            choices["hidden"] = self.hidden[0] if len(self.hidden) == 1 else list(self.hidden)
        if self.transfer is not None:
            choices["transfer"] = list(self.transfer)
        if self.spread is not None:
            choices["spread"] = self.spread
        if self.trainer and _takes(self.builder, "trainer"):
            choices["trainer"] = self.trainer
        if self.rescales:
            choices["rescale"] = True
        with quiet_designs():
            net = self.builder(x.copy(), t.copy(), **choices)
        if not isinstance(net, Network):
            raise TypeError(f"build must return a network, got {type(net).__name__}.")
        if is_trained(net):
            raise ValueError("build must return an untrained network: compare trains it.")
        return net.copy()

    def network(self, x: Array, t: Array) -> Network:
        """Return the untrained network, with its scaling fitted and its weights drawn."""
        net = self.built(x, t)
        if is_designed(net):
            return prepared(net, x, t)
        if self.trainer and net.trainFcn != self.trainer:
            _switch_trainer(net, self.trainer)
        for name, value in self.params.items():
            net.trainParam[name] = value
        net.trainParam.showWindow = net.trainParam.showCommandLine = False
        if self.rescales and net.trainParam.goal:
            net.trainParam.goal /= self.error_unit(net)
        return prepared(net, x, t)

    def error_unit(self, net: Network) -> float:
        """Return the factor from the performance in training to that in the targets' own units."""
        return squared_unit(net) if self.rescales else 1.0


def _takes(builder: Builder, name: str) -> bool:
    parameters = inspect.signature(builder).parameters
    return name in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())


def _switch_trainer(net: Network, trainer: str) -> None:
    """Choose a trainer but, unlike ``trainFcn``, keep the parameters that the builder changed."""
    edits = {name: net.trainParam[name] for name in net.trainParam.edits()}
    net.trainParam = {}
    net.trainFcn = trainer
    net.trainParam = _own(edits, trainer)


def _own(params: Mapping[str, Any], trainer: str | None) -> dict[str, Any]:
    """Keep the parameters that this trainer has."""
    fields = TRAINERS[trainer].Parameters.fields() if trainer else params
    return {name: value for name, value in params.items() if name in fields}


def sizes_text(sizes: Iterable[int]) -> str:
    """Write 10x5, because a spreadsheet would read 10-5 as a date."""
    return "x".join(map(str, sizes)) or "0"


class Axes(NamedTuple):
    """The arguments of `compare` that list values to try."""

    trainers: Any
    hidden: Any
    transfers: Any
    spreads: Any
    params: Mapping[str, Any] | None


def cross(build: Any, axes: Axes, examples: tuple[Array, Array]) -> list[Combination]:
    """Return every combination, each named by what sets it apart.

    A builder is crossed only with what it can use. It is tried on the `examples` to learn whether
    it designs its network, which then has no use for a trainer.
    """
    builders = _builders(build, hidden=axes.hidden, transfer=axes.transfers, spread=axes.spreads)
    trainers = _axis(axes.trainers, "trainers", lambda trainer: TRAINERS[trainer].name)
    layouts = _axis(axes.hidden, "hidden", _layer_sizes)
    functions = _axis(axes.transfers, "transfers", _transfer_names)
    spreads = _axis(axes.spreads, "spreads", partial(POSITIVE.checked, "Each of spreads"))
    if build is None:
        trainers = [name or "trainlm" for name in trainers]
        layouts = [(10,) if sizes is None else sizes for sizes in layouts]
    values = _parameter_values(axes.params, trainers)

    def combination(
        label: str, trainer: str | None, shape: tuple[Any, ...], given: Any
    ) -> Combination:
        builder, own = builders[label], _own(given, trainer)
        sizes, names, spread = (
            value if _takes(builder, keyword) else None
            for keyword, value in zip(("hidden", "transfer", "spread"), shape, strict=True)
        )
        words = [label] if len(builders) > 1 else []
        words += [trainer] if trainer and len(trainers) > 1 else []
        words += [f"hidden {sizes_text(sizes)}"] if sizes is not None and len(layouts) > 1 else []
        words += ["+".join(names)] if names and len(functions) > 1 else []
        words += [f"spread {value_text(spread)}"] if spread and len(spreads) > 1 else []
        words += [f"{key} {value_text(own[key])}" for key in own if len(values[key]) > 1]
        name = ", ".join(words) or trainer or label
        return Combination(name, builder, trainer, sizes, _fill(names, sizes), spread, own)

    shapes = list(itertools.product(layouts, functions, spreads))
    grid = [dict(zip(values, row, strict=True)) for row in itertools.product(*values.values())]
    designed = set()
    if build is not None and (any(trainers) or values):
        firsts = {label: combination(label, trainers[0], shapes[0], {}) for label in builders}
        designed = _designed(firsts, examples)
    settings: dict[str, Combination] = {}
    for label in builders:
        own_trainers, own_grid = ([None], [{}]) if label in designed else (trainers, grid)
        for choice in itertools.product(own_trainers, shapes, own_grid):
            setting = combination(label, *choice)
            settings[setting.name] = setting
    return list(settings.values())


def _designed(firsts: dict[str, Combination], examples: tuple[Array, Array]) -> set[str]:
    """Return the names of the builders whose networks need no training. One must need it."""
    with private_stream(1), warnings.catch_warnings(action="ignore", category=NnWarning):
        labels = {label for label, first in firsts.items() if is_designed(first.built(*examples))}
    if len(labels) == len(firsts):
        raise ValueError(
            "Trainers and their parameters have no effect, because a designed network is not "
            "trained. To train it further, write a builder in Python that sets its trainFcn."
        )
    return labels


def value_text(value: object) -> str:
    return number_text(value) if isinstance(value, float) else str(value)


def _builders(build: Any, **axes: Any) -> dict[str, Builder]:
    if isinstance(build, Mapping):
        given = dict(build)
    elif isinstance(build, str | list | tuple):
        given = {_builder_name(entry): entry for entry in as_list(build, "build")}
    else:
        given = {"network": build or backpropagation}
    if not given:
        raise ValueError("build is empty: it needs at least one function.")
    builders = {str(name): BUILDERS[b] if isinstance(b, str) else b for name, b in given.items()}
    for builder in builders.values():
        if isinstance(builder, Network) or not callable(builder):
            raise TypeError(
                "build must be a function that makes a network from the training samples, such as "
                f"lambda x, t: newff(x, t, 8), got a {type(builder).__name__}."
            )
    for name, values in axes.items():
        if values is not None and not any(_takes(builder, name) for builder in builders.values()):
            raise TypeError(
                f"To vary {name}, choose a kind of network that has it. If you wrote the builder, "
                f"build must take it: build(x, t, {name})."
            )
    return builders


def _builder_name(entry: object) -> str:
    if not isinstance(entry, str):
        raise TypeError(
            "A list for build holds names, such as ['BP', 'RBF']. To add a function of your own, "
            "use a dict: {'BP': 'BP', 'mine': function}."
        )
    return entry


def _axis(given: Any, name: str, convert: Callable[[Any], Any]) -> list[Any]:
    """Return the distinct values to try, or [None] if none were given. One may come bare."""
    if given is None:
        return [None]
    if isinstance(given, set | frozenset):
        raise TypeError(f"{name} is a Python set, which has no order. Write it as a list: [...].")
    values = [given] if isinstance(given, str) or not hasattr(given, "__iter__") else list(given)
    if not values:
        raise ValueError(f"{name} is empty: it needs at least one value.")
    return list(dict.fromkeys(map(convert, values)))


def _layer_sizes(sizes: Any) -> tuple[int, ...]:
    layers = list(sizes) if hasattr(sizes, "__iter__") and not isinstance(sizes, str) else [sizes]
    if any(isinstance(size, str) for size in layers):
        raise TypeError(f"hidden must hold numbers, such as [4, 9, [10, 5]], got {sizes!r}.")
    return tuple(as_count(size, "Each size in hidden", least=1) for size in layers)


def _transfer_names(given: Any) -> tuple[str, ...]:
    names = given.split("+") if isinstance(given, str) else as_list(given, "Each of transfers")
    if not names:
        raise ValueError("Each of transfers needs a function, such as 'tansig+purelin'.")
    found = tuple(TRANSFERS[name].name for name in names)
    return found if len(found) > 1 else (*found, "purelin")


def _fill(names: tuple[str, ...] | None, sizes: tuple[int, ...] | None) -> tuple[str, ...] | None:
    """Return a function per layer. Of a pair, the first serves all hidden layers."""
    if names is None or sizes is None:
        return names
    if len(names) == 2:
        return names[:1] * len(sizes) + names[1:]
    if len(names) != len(sizes) + 1:
        raise ValueError(
            f"transfers has {'+'.join(names)}, but hidden {sizes_text(sizes)} makes "
            f"{len(sizes) + 1} layers. Give one function per layer, or a pair: hidden+output."
        )
    return names


def _parameter_values(params: Any, trainers: list[Any]) -> dict[str, list[Any]]:
    """Return the checked values to try for each field of trainParam."""
    if params is not None and not isinstance(params, Mapping):
        raise TypeError(f"params must be a dict such as {{'lr': [0.01, 0.1]}}, got {params!r}.")
    values = {}
    for given_name, given in (params or {}).items():
        name = TrainParameters.spelling(given_name)
        check = partial(_parameter_rule(name, trainers).checked, f"trainParam.{name}")
        values[name] = _axis([] if given is None else given, f"params[{name!r}]", check)
    return values


def _parameter_rule(name: str, trainers: list[Any]) -> Rule:
    """Return the legal values of a field. A trainer of None is left to the builder."""
    known = {
        field: declared.rule
        for trainer in TRAINERS.entries.values()
        for field, declared in trainer.Parameters.fields().items()
    }
    if name not in known:
        raise ValueError(f"trainParam has no field {name!r}. {suggestion(str(name), known)}")
    if not all(trainers):
        return known[name]
    for trainer in trainers:
        if declared := TRAINERS[trainer].Parameters.fields().get(name):
            return declared.rule
    raise ValueError(f"trainParam.{name} has no effect with {', '.join(trainers)}.")
