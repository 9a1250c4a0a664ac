"""The functions that make networks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.arrays import Data, as_array, as_count, as_matrix, is_empty, row_ranges
from nnclone.engine.topology import Layer, Topology
from nnclone.errors import notice
from nnclone.functions.transfer import TRANSFERS
from nnclone.network.network import Network
from nnclone.network.ports import Port, step
from nnclone.network.settings import LEARNING_RULES, Setting
from nnclone.optimize.trainers import TRAINERS
from nnclone.parameters import as_list, name_of
from nnclone.toolbox.configuration import check_examples, fit_ports

_SCALING = ("removeconstantrows", "mapminmax")


def _sizes(sizes: Data, name: str) -> list[int]:
    values = [sizes] if type(sizes) is int else as_array(sizes, name).ravel().tolist()
    return [as_count(size, f"Each size in {name}", least=1) for size in values]


def _transfers(given: Any, defaults: list[str]) -> list[Any]:
    names = as_list(given, "The list of transfer functions")
    if len(names) == 1 and names[0] and names[0] in TRAINERS:
        raise ValueError(
            f"{name_of(names[0])!r} is a trainer, but stands in the place of the transfer "
            "functions. Put their list before it, or [] for the defaults."
        )
    if len(names) > len(defaults):
        raise ValueError(
            f"There are {len(names)} transfer functions for {len(defaults)} layers. "
            "newff(P, T, S, TF) lists only hidden sizes in S; newff(PR, S, TF) lists all."
        )
    names += [None] * (len(defaults) - len(names))
    return [TRANSFERS[name or default] for name, default in zip(names, defaults, strict=True)]


def _topology(inputs: int, sizes: list[int], transfers: list[Any], cascade: bool) -> Topology:
    layers = [
        Layer(size, transfer, tuple(range(0 if cascade else previous, previous + 1)))
        for previous, (size, transfer) in enumerate(zip(sizes, transfers, strict=True))
    ]
    return Topology(inputs, layers)


def _settings(trainer: Any, rule: Any, performance: Any, division: Any) -> list[Setting]:
    if not is_empty(rule) and rule not in LEARNING_RULES and name_of(rule).startswith("learn"):
        notice(f"nnclone lacks {name_of(rule)}. Only adapt would use it, not train.")
        learning = Setting("learn", name_of(rule), None, None, f"adapt lacks {name_of(rule)}.")
    else:
        learning = Setting.default("learn", rule or "learngdm")
    return [
        Setting.default("train", trainer),
        Setting.default("perform", performance or "mse"),
        Setting.default("divide", division),
        learning,
    ]


def _port(functions: Any, name: str) -> Port:
    return Port(step(function) for function in as_list(functions, name))


def _from_ranges(
    cascade: bool, PR: Data, S: Data, TF: Any = (), BTF: Any = "", BLF: Any = "", PF: Any = ""
) -> Network:
    """The old form: no processing, no division, and the output layer's size is given."""
    ranges, sizes = row_ranges(as_matrix(PR, "PR")), _sizes(S, "the layer sizes")
    if not sizes:
        raise ValueError("newff(PR, S, TF) needs at least one layer size in S.")
    topology = _topology(len(ranges), sizes, _transfers(TF, ["tansig"] * len(sizes)), cascade)
    ports = Port((), ranges), Port((), np.full((sizes[-1], 2), [-np.inf, np.inf]))
    net = Network(
        topology, ports, _settings(BTF or "trainlm", BLF, PF, ""), "Custom Neural Network"
    )
    net._draw_weights()
    return net


def _from_data(
    style: tuple[bool, str, str],
    P: Data,
    T: Data,
    S: Data = (),
    TF: Any = (),
    BTF: Any = "",
    BLF: Any = "",
    PF: Any = "",
    IPF: Any = ("fixunknowns", *_SCALING),
    OPF: Any = _SCALING,
    DDF: Any = "dividerand",
) -> Network:
    """The new form. `style` is whether it cascades, its output function and its trainer."""
    cascade, output_transfer, trainer = style
    x, t, hidden = as_matrix(P, "P"), as_matrix(T, "T"), _sizes(S, "S")
    check_examples(x, t, ("P", "T"))
    transfers = _transfers(TF, ["tansig"] * len(hidden) + ["purelin"])
    net = Network(
        _topology(0, [*hidden, 0], transfers, cascade),
        (_port(IPF, "IPF"), _port(OPF, "OPF")),
        _settings(BTF or trainer, BLF, PF, DDF),
        "Custom Neural Network",
    )
    fit_ports(net, x, t, flat_targets=np.ndim(T) < 2)
    net._draw_weights()
    if len(as_list(TF, "TF")) <= len(hidden):
        net.layers[net.numLayers].transferFcn = output_transfer
    return net


def _is_old_form(P: Data, T: Data, more: Sequence[Any]) -> bool:
    """Names in third place mean the old form and numbers the new; else look at P and T."""
    if more and not is_empty(more[0]):
        first = next(iter(more[0])) if np.iterable(more[0]) else more[0]
        return isinstance(first, str) or callable(first)
    if len(more) > 1 and not is_empty(more[1]):  # the trainer in the old form, a list in the new
        return not isinstance(more[1], list | tuple | set) and more[1] not in TRANSFERS
    sizes = as_matrix(T, "T")
    whole = len(sizes) == 1 and bool(np.all((sizes >= 1) & (sizes % 1 == 0)))
    return whole and as_matrix(P, "P").shape[1] == 2


def _either_form(cascade: bool, P: Data, T: Data, more: Sequence[Any]) -> Network:
    is_old = _is_old_form(P, T, more)
    if len(more) > (most := 4 if is_old else 8):
        raise TypeError(f"This form takes at most {most + 2} arguments, got {len(more) + 2}.")
    if is_old:
        return _from_ranges(cascade, P, T, *more)
    return _from_data((cascade, "purelin", "trainlm"), P, T, *more)


def newff(P: Data, T: Data, *more: Any) -> Network:
    """Make a feed-forward network, in either of MATLAB's two forms, and draw its weights.

    ``newff(P, T, S, TF, BTF, BLF, PF, IPF, OPF, DDF)`` takes its sizes from the data, scales inputs
    and targets to [-1, 1] and splits the samples 70/15/15.
    ``newff(PR, S, TF, BTF, BLF, PF)``, the old form, does none of that. Names in third place
    select it.

    Parameters
    ----------
    P, T : array_like, shapes (R, Q) and (U, Q)
        Inputs and targets. In the old form, ranges PR of shape (R, 2) and the size of every layer.
    S : int or list of int
        Hidden sizes.
    TF : list of str
        A transfer function per layer: tansig then purelin, or in the old form all tansig.
    BTF, BLF, PF : str
        Trainer ('trainlm'), rule for `adapt` ('learngdm') and performance function ('mse').
    IPF, OPF : list of str
        Input and output processing; ``[]`` for none.
    DDF : str
        Division function ('dividerand'); ``''`` for none.

    Returns
    -------
    Network

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> newff(x, t, 8, ['tansig', 'purelin'], 'trainlm').numWeightElements
    67
    >>> newff(minmax(x), [8, 3], ['tansig', 'purelin']).divideFcn
    ''
    """
    return _either_form(False, P, T, more)


def newcf(P: Data, T: Data, *more: Any) -> Network:
    """Make a cascade network: the input and every layer feed all later layers.

    Both forms and all arguments are those of `newff`.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> newcf(x, t, 5).IW[2,1].shape
    (3, 4)
    """
    return _either_form(True, P, T, more)


def newfit(P: Data, T: Data, *more: Any) -> Network:
    """Make a network for fitting, with the arguments of ``newff(P, T, S, ...)``.

    Examples
    --------
    >>> newfit(*bodyfat_dataset(), 5).trainFcn
    'trainlm'
    """
    return _from_data((False, "purelin", "trainlm"), P, T, *more)


def newpr(P: Data, T: Data, *more: Any) -> Network:
    """Make a network for patterns: ``newff(P, T, S, ...)`` with a tansig output and trainscg.

    Examples
    --------
    >>> newpr(*iris_dataset(), 5).layers[2].transferFcn
    'tansig'
    """
    return _from_data((False, "tansig", "trainscg"), P, T, *more)


def _unconfigured(
    name: str,
    hidden_sizes: Data,
    trainer: Any,
    performance: Any = "mse",
    output: str = "purelin",
    cascade: bool = False,
) -> Network:
    hidden = _sizes(hidden_sizes, "hiddenSizes")
    transfers = _transfers((), ["tansig"] * len(hidden) + [output])
    target_scaling = step("mapminmax", ymin=0 if output == "softmax" else -1)
    ports = _port(_SCALING, "input"), Port([step("removeconstantrows"), target_scaling])
    settings = _settings(trainer, "", performance, "dividerand")
    if cascade:
        _unconfigured(name, hidden_sizes, trainer)
    net = Network(_topology(0, [*hidden, 0], transfers, cascade), ports, settings, name)
    net._draw_weights()  # MATLAB draws those between hidden layers now, which moves the stream
    return net


def feedforwardnet(hiddenSizes: Data = 10, trainFcn: Any = "trainlm") -> Network:
    """Make a tansig network with a linear output. `train` or `configure` gives it its sizes.

    It scales inputs and targets to [-1, 1], and splits the samples 70/15/15.

    Parameters
    ----------
    hiddenSizes : int or list of int
    trainFcn : str

    Returns
    -------
    Network

    Examples
    --------
    >>> x, t = bodyfat_dataset()
    >>> [net, tr] = train(feedforwardnet(10), x, t)
    >>> round(tr.best_vperf, 4)
    26.6393
    """
    return _unconfigured("Feed-Forward Neural Network", hiddenSizes, trainFcn)


def fitnet(hiddenSizes: Data = 10, trainFcn: Any = "trainlm") -> Network:
    """Make a network for fitting functions: `feedforwardnet` under another name.

    Examples
    --------
    >>> fitnet([8, 4], 'trainbr').numLayers
    3
    """
    return _unconfigured("Function Fitting Neural Network", hiddenSizes, trainFcn)


def cascadeforwardnet(hiddenSizes: Data = 10, trainFcn: Any = "trainlm") -> Network:
    """Make a `feedforwardnet` whose input and every layer feed all later layers.

    Examples
    --------
    >>> cascadeforwardnet([4, 2]).inputConnect.ravel()
    array([ True,  True,  True])
    """
    return _unconfigured("Cascade-Forward Neural Network", hiddenSizes, trainFcn, cascade=True)


def patternnet(
    hiddenSizes: Data = 10, trainFcn: Any = "trainscg", performFcn: Any = "crossentropy"
) -> Network:
    """Make a classifier: a `feedforwardnet` with a softmax output, for one-hot targets.

    Parameters
    ----------
    hiddenSizes : int or list of int
    trainFcn, performFcn : str

    Returns
    -------
    Network

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> net = train(patternnet(10), x, t)
    >>> vec2ind(net(x[:, [0, 149]]))
    array([1, 3])
    """
    name = "Pattern Recognition Neural Network"
    return _unconfigured(name, hiddenSizes, trainFcn, performFcn, output="softmax")
