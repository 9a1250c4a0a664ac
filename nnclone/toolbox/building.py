"""What the constructors of layered networks share: sizes, transfer functions and call forms."""

import inspect
from collections.abc import Callable, Sequence
from enum import Enum
from functools import wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np

from nnclone.arrays import Data, as_array, as_count, as_matrix, is_empty, row_ranges
from nnclone.engine.topology import Layer, Link, Topology, from_input, from_layer
from nnclone.errors import counted, notice
from nnclone.functions.learning import LEARNING_RULES
from nnclone.functions.transfer import TRANSFERS, Transfer
from nnclone.network.parts import LayerTraits, WeightTraits, usual_layer_names
from nnclone.network.ports import Port, step
from nnclone.network.settings import Setting
from nnclone.network.state import State
from nnclone.optimize.trainers import TRAINERS
from nnclone.options import named_options
from nnclone.parameters import as_list, name_of
from nnclone.sequences import as_joined, as_series, is_sequence
from nnclone.structs import Struct
from nnclone.toolbox.configuration import check_examples, fit_ports

SCALING = ("removeconstantrows", "mapminmax")
LinksInto = Callable[[int, int], tuple[Link, ...]]  # of a layer's number, and the number of layers
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Omitted(Enum):
    """An argument that was left out, where that differs from an empty one."""

    DEFAULT = 0

    def __repr__(self) -> str:
        return "<default>"


DEFAULT = Omitted.DEFAULT


def chained(number: int, count: int) -> tuple[Link, ...]:
    return (Link(from_layer(number - 1) if number > 1 else from_input(1)),)


def cascaded(number: int, count: int) -> tuple[Link, ...]:
    return (Link(from_input(1)), *(Link(from_layer(earlier)) for earlier in range(1, number)))


def tapped(*input_delays: tuple[int, ...]) -> LinksInto:
    """Chain the layers, and let the first read each input with its delays."""
    taps = tuple(Link(from_input(n), delays) for n, delays in enumerate(input_delays, start=1))
    return lambda number, count: chained(number, count) if number > 1 else taps


def recurrent(delays: tuple[int, ...]) -> LinksInto:
    """Chain the layers, and let all but the last read their own earlier outputs."""

    def links_into(number: int, count: int) -> tuple[Link, ...]:
        loop = [Link(from_layer(number), delays)] if number < count else []
        return (*chained(number, count), *loop)

    return links_into


def mark_feedback(state: State) -> None:
    """Make the last input the open feedback of the only output."""
    output = state.output.with_role(feedback_mode="open", feedback_input=len(state.inputs))
    state.set_ports(state.inputs, [output])


class Choices(NamedTuple):
    """The arguments of the legacy constructors that name functions, in MATLAB's order."""

    TF: Any = DEFAULT
    BTF: Any = DEFAULT
    BLF: Any = DEFAULT
    PF: Any = DEFAULT
    IPF: Any = DEFAULT
    OPF: Any = DEFAULT
    DDF: Any = DEFAULT


def taking_pairs(constructor: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Let a constructor's last arguments be name-value pairs, as in ``'trainFcn', 'trainbr'``."""
    names = list(inspect.signature(constructor).parameters)
    spellings = {name.lower() for name in names}

    @wraps(constructor)
    def call(*arguments: Any, **keywords: Any) -> Any:
        is_name = [isinstance(value, str) and value.lower() in spellings for value in arguments]
        first = [*is_name, True].index(True)
        named = named_options(constructor.__name__, arguments[first:], names, **keywords)
        return constructor(*arguments[:first], **named)

    return call


def given_or(argument: Any, default: Any) -> Any:
    """Return the argument, unless it was left out or is empty."""
    return default if argument is DEFAULT or is_empty(argument) else argument


def layer_sizes(sizes: Data, name: str) -> list[int]:
    values = [sizes] if type(sizes) is int else as_array(sizes, name).ravel().tolist()
    return [as_count(size, f"Each size in {name}", least=1) for size in values]


def _transfers(given: Any, defaults: list[str]) -> list[Transfer]:
    names = as_list(given_or(given, ()), "The list of transfer functions")
    if len(names) == 1 and names[0] and names[0] in TRAINERS:
        raise ValueError(
            f"{name_of(names[0])!r} is a trainer, but stands in the place of the transfer "
            "functions. Put their list before it, or [] for the defaults."
        )
    if len(names) > len(defaults):
        raise ValueError(
            f"The call lists {counted(len(names), 'transfer function')} for "
            f"{counted(len(defaults), 'layer')}. In newff(P, T, S, TF), S lists only the hidden "
            "layers. In newff(PR, S, TF), it lists all layers."
        )
    names += [None] * (len(defaults) - len(names))
    return [TRANSFERS[name or default] for name, default in zip(names, defaults, strict=True)]


def _learning(rule: Any) -> Setting:
    if rule not in LEARNING_RULES and name_of(rule).startswith("learn"):
        notice(
            f"nnclone lacks {name_of(rule)}. This does not affect train, because only adapt would "
            "use it."
        )
        return Setting("learn", name_of(rule), None, Struct())
    return Setting.default("learn", rule)


def port_with(functions: Any, name: str) -> Port:
    """Return a port that is not yet configured, with these processing functions."""
    return Port(step(function) for function in as_list(functions, name))


def layered(
    name: str,
    sizes: Sequence[int],
    transfers: Sequence[Transfer],
    links_into: LinksInto,
    ports: tuple[Sequence[Port], Port],
    functions: tuple[Any, Any, Any, Any],
) -> State:
    """Return a state with zero weights, whose last layer gives the output.

    `ports` are the inputs and the output. `functions` are the trainer, the performance function,
    the division function and the learning rule.
    """
    count, (inputs, output) = len(sizes), ports
    layers = [
        Layer(size, transfer, links_into(number, count))
        for number, (size, transfer) in enumerate(zip(sizes, transfers, strict=True), start=1)
    ]
    return State(
        Topology([len(port.processed_ranges) for port in inputs], layers),
        inputs,
        [output],
        map(LayerTraits, usual_layer_names(count)),
        map(Setting.default, ("train", "perform", "divide"), functions),
        WeightTraits(_learning(functions[3])),
        name,
    )


def unconfigured(
    name: str,
    hidden_sizes: Data,
    trainer: Any,
    links_into: LinksInto = chained,
    inputs: int = 1,
    output: str = "purelin",
    performance: Any = "mse",
) -> State:
    """Return a network that scales and divides as `feedforwardnet` does, and has no sizes yet."""
    hidden = layer_sizes(hidden_sizes, "hiddenSizes")
    transfers = _transfers((), ["tansig"] * len(hidden) + [output])
    target_scaling = step("mapminmax", ymin=0 if transfers[-1].gives_probabilities else -1)
    ports = [port_with(SCALING, "input")] * inputs, Port([step(SCALING[0]), target_scaling])
    functions = given_or(trainer, "trainlm"), given_or(performance, "mse"), "dividerand", "learngdm"
    state = layered(name, [*hidden, 0], transfers, links_into, ports, functions)
    state.initialise()  # MATLAB draws those between hidden layers now, which moves the stream
    return state


def _functions(choices: Choices, trainer: str, division: str) -> tuple[Any, Any, Any, Any]:
    return (
        given_or(choices.BTF, trainer),
        given_or(choices.PF, "mse"),
        division if choices.DDF is DEFAULT else choices.DDF,
        given_or(choices.BLF, "learngdm"),
    )


def from_ranges(
    PR: Data,
    S: Data,
    choices: Choices,
    links_into: LinksInto,
    trainer: str = "trainlm",
    feedback_ranges: Data = None,
) -> State:
    """The old form: no processing, no division, and the output layer's size is given.

    With `feedback_ranges`, a second input is the open feedback of the output.
    """
    ranges = row_ranges(as_matrix(as_joined(PR, "PR"), "PR"))
    sizes = layer_sizes(S, "the layer sizes")
    if not sizes:
        raise ValueError("The old form, with ranges PR, needs at least one layer size in S.")
    if any(choice is not DEFAULT for choice in (choices.IPF, choices.OPF, choices.DDF)):
        raise TypeError("The old form, with ranges PR, ends at PF: it takes no IPF, OPF or DDF.")
    transfers = _transfers(choices.TF, ["tansig"] * len(sizes))
    ports = [Port((), ranges)], Port((), np.full((sizes[-1], 2), [-np.inf, np.inf]))
    if feedback_ranges is not None:
        ports[0].append(Port((), row_ranges(as_matrix(feedback_ranges, "PR[1]", sizes[-1]))))
    functions = _functions(choices, trainer, "")
    state = layered("Custom Neural Network", sizes, transfers, links_into, ports, functions)
    if feedback_ranges is not None:
        mark_feedback(state)
    state.initialise()
    return state


def from_data(
    P: Data,
    T: Data,
    S: Data,
    choices: Choices,
    links_into: LinksInto,
    trainer: str = "trainlm",
    open_loop: bool = False,
) -> State:
    """The new form: its sizes and its scaling come from the data.

    With `open_loop`, a second input is the feedback of the output.
    """
    x, t = as_series(P, "P").matrix(), as_series(T, "T").matrix()
    hidden = layer_sizes(given_or(S, ()), "S")
    check_examples(x, t, ("P", "T"))
    transfers = _transfers(choices.TF, ["tansig"] * len(hidden) + ["purelin"])
    ports = (
        [port_with(("fixunknowns", *SCALING) if choices.IPF is DEFAULT else choices.IPF, "IPF")],
        port_with(SCALING if choices.OPF is DEFAULT else choices.OPF, "OPF"),
    )
    if open_loop:
        ports[0].append(ports[1])
    functions = _functions(choices, trainer, "dividerand")
    state = layered("Custom Neural Network", [*hidden, 0], transfers, links_into, ports, functions)
    if open_loop:
        mark_feedback(state)
    fit_ports(state, [x, t] if open_loop else [x], [t])
    state.flat_targets = not is_sequence(T) and np.ndim(T) < 2
    state.initialise()
    return state


def is_old_form(P: Data, T: Data, S: Any, TF: Any) -> bool:
    """Tell the forms apart by the third argument: names mean the old form, and numbers the new.

    Without a third argument, the fourth decides, and at last the shapes of P and T.
    """
    if given_or(S, None) is not None:
        first = next(iter(S)) if np.iterable(S) else S
        return isinstance(first, str) or callable(first)
    if S is not DEFAULT and given_or(TF, None) is not None:
        # The old form has its trainer here, and the new form its transfer functions.
        return not isinstance(TF, list | tuple | set) and TF not in TRANSFERS
    if is_sequence(P) or is_sequence(T):
        return False
    sizes = as_matrix(T, "T")
    whole = len(sizes) == 1 and bool(np.all((sizes >= 1) & (sizes % 1 == 0)))
    return whole and as_matrix(P, "P").shape[1] == 2


def old_form_choices(S: Any, choices: Choices) -> Choices:
    """Return the choices of an old-form call, whose positional ones all stand one place early."""
    arguments = [S, *choices]
    if DEFAULT not in (omitted := [a if a is DEFAULT else None for a in arguments]):
        raise TypeError("The old form, with ranges PR, takes at most six arguments.")
    del arguments[omitted.index(DEFAULT)]
    return Choices(*arguments)


def in_either_form(
    P: Data, T: Data, S: Any, choices: Choices, links_into: LinksInto, trainer: str = "trainlm"
) -> State:
    """Return the network of a call ``(P, T, S, TF, ...)`` or ``(PR, S, TF, ...)``."""
    if is_old_form(P, T, S, choices.TF):
        return from_ranges(P, T, old_form_choices(S, choices), links_into, trainer)
    return from_data(P, T, S, choices, links_into, trainer)
