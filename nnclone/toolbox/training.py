"""`train` and `sim`."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, overload

import numpy as np

from nnclone.arrays import Array, Data, is_empty
from nnclone.engine.objective import Objective
from nnclone.errors import check_nargout, notice
from nnclone.functions.division import Split
from nnclone.functions.performance import as_error_weights
from nnclone.network.network import Network, check_network
from nnclone.network.options import named_options
from nnclone.network.settings import Setting
from nnclone.structs import Struct
from nnclone.toolbox.checkpoint import Checkpoint
from nnclone.toolbox.problem import (
    consecutive_split,
    draw_split,
    make_ready,
    problem_for,
    training_data,
)
from nnclone.toolbox.scales import check_input_scales
from nnclone.toolbox.session import Callback, Session


def sim(net: Network, x: Data, *options: Any) -> Array:
    """Return the network's outputs, in the targets' own units. ``net(x)`` is the same.

    Parameters
    ----------
    net : Network
    x : array_like, shape (R, Q), or (R,) for one sample

    Returns
    -------
    ndarray, shape (U, Q)
        1-D for a 1-D sample, and when the network's targets were 1-D.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> net = train(newff(x, t, 8), x, t)
    >>> sim(net, x).shape, sim(net, x[:, 0]).shape
    ((3, 150), (3,))
    """
    return check_network(net)(x, *options)


@overload
def train(
    net: Network, x: Data, t: Data, *more: Any, nargout: Literal[1] = 1, **options: Any
) -> Network: ...
@overload
def train(net: Network, x: Data, t: Data, *more: Any, nargout: int, **options: Any) -> Any: ...
def train(
    net: Network,
    x: Data,
    t: Data = None,
    *more: Any,
    nargout: int = 1,
    callback: Callback | None = None,
    **options: Any,
) -> Any:
    """Train a network with its ``trainFcn``, from its current weights, on a newly drawn split.

    Parameters
    ----------
    net : Network
        It is not changed. One without sizes is first configured on all samples.
    x, t : array_like, shapes (R, Q) and (U, Q)
        NaN targets, and samples with NaN inputs, are left out.
    *more
        ``[], [], ew`` gives error weights of shape (Q,), (U, 1) or (U, Q), as does ``ew=``.
        ``[], [], VV, TV`` gives validation and test sets as structs with fields P and T.
        No trainer learns from them.
        Name-value pairs may follow: 'CheckpointFile', 'CheckpointDelay' (60 seconds), and
        'useParallel' and 'useGPU', which change nothing.
    nargout : int
        3 adds the outputs y, and 4 the errors t - y.
    callback : callable
        ``callback(net, tr)`` runs after every epoch, from epoch 0, with that epoch's weights.
        Returning True stops training.

    Returns
    -------
    Network
        A new one with the best epoch's weights. It also unpacks into ``[net, tr]``.

    Raises
    ------
    TrainingInterrupted
        On Ctrl-C.

    Examples
    --------
    >>> x, t = bodyfat_dataset()
    >>> [net, tr] = train(feedforwardnet(20), x, t)
    >>> round(tr.best_perf, 4), tr.num_epochs
    (12.3078, 9)
    """
    check_nargout("train", nargout, 4)
    net = check_network(net).copy()
    if t is None:
        raise TypeError("train needs targets: train(net, x, t).")
    if callback is not None and not callable(callback):
        raise TypeError(f"callback must be a function of (net, tr), got {callback!r}.")
    ew, held_out, named = _sort_arguments(more, options)
    inputs, targets = training_data(x, t, (net._input.size, net._output.size))
    _check_settings(net)
    checkpoint = Checkpoint.from_options(named)

    problem_data, given_split = _with_held_out(inputs, targets, ew, held_out)
    make_ready(net, *problem_data[:2], flat_targets=np.ndim(t) < 2 and len(targets) == 1)
    check_input_scales(net)
    split = given_split or _training_split(net, targets)
    second_order = net._settings["train"].function.needs_squares
    objective = Objective(net._topology, problem_for(net, *problem_data), split, second_order)
    net = Session(net, objective, split).run(callback, checkpoint)
    if nargout == 1:
        return net
    if nargout == 2:
        return tuple(net)
    y = net(inputs)
    return (*net, y, targets.reshape(y.shape) - y)[:nargout]


def _sort_arguments(
    more: Sequence[Any], keywords: dict[str, Any]
) -> tuple[Any, list[Any], dict[str, Any]]:
    """Return the error weights, the structs VV and TV if given, and the named options."""
    if not (more or keywords):
        return None, [], {}
    count = next((i for i, value in enumerate(more) if isinstance(value, str) and value), len(more))
    delays, extras = more[: min(count, 2)], list(more[2:count])
    if not all(map(is_empty, delays)) or len(extras) > 2:
        raise TypeError(
            "After x and t, train takes two empty delay states and then ew, or VV and TV: "
            "train(net, x, t, [], [], ew). nnclone has no networks with delays."
        )
    named = named_options("train", more[count:], ("ew", *Checkpoint.OPTIONS), **keywords)
    if len(extras) == 2 or (extras and isinstance(extras[0], Struct | Mapping) and extras[0]):
        return named.get("ew"), [*extras, None][:2], named
    return extras[0] if extras and not is_empty(extras[0]) else named.get("ew"), [], named


def _check_settings(net: Network) -> None:
    """Raise if a setting cannot be used, mend what MATLAB mends, and say what has no effect."""
    for kind, setting in net._settings.items():
        if unused := [name for name in setting.parameters.unused() if name != "mem_reduc"]:
            names = ", ".join(f"{kind}Param.{name}" for name in unused)
            owner = setting.name or f"{kind}Fcn = ''"
            notice(f"{names}: no effect with {owner}, as in MATLAB.")
    trainer, performance = net._settings["train"].function, net._settings["perform"].function
    if trainer.needs_squares and performance.degree != 2:
        notice(
            f"{trainer.name} needs squared errors: performFcn is now mse, not {performance.name}."
        )
        net._settings["perform"] = Setting.default("perform", "mse")
    elif trainer.name == "trainbr" and net.performParam.weight_share():
        notice("trainbr finds its own regularisation: that of performParam only shifts tr.perf.")


def _with_held_out(
    x: Array, t: Array, ew: Data, held_out: list[Any]
) -> tuple[tuple[Array, Array, Array | None], Split | None]:
    """Append the samples of VV and TV, if given, which then take the place of the division."""
    weights = as_error_weights(ew, t.shape)
    if all(map(is_empty, held_out)):
        return (x, t, weights), None
    if weights is not None and weights.shape[1] > 1:
        raise ValueError("With VV or TV, ew can only hold one weight per output.")
    sets = [(x, t)]
    for name, given in zip(("VV", "TV"), held_out, strict=True):
        if is_empty(given):
            sets.append((x[:, :0], t[:, :0]))
        elif isinstance(given, Struct | Mapping) and "P" in given and "T" in given:
            names = (f"{name}.P", f"{name}.T")
            sets.append(training_data(given["P"], given["T"], (len(x), len(t)), names))
        else:
            raise TypeError(f"{name} must be struct(P=inputs, T=targets) or [], got {given!r}.")
    all_x, all_t = (np.hstack(matrices) for matrices in zip(*sets, strict=True))
    return (all_x, all_t, weights), consecutive_split([inputs.shape[1] for inputs, _ in sets])


def _training_split(net: Network, t: Array) -> Split:
    """Draw the split. A trainer that does not validate trains on those samples too."""
    training, validation, test = draw_split(net, t)
    if not net._settings["train"].function.uses_validation(net.trainParam):
        training, validation = np.union1d(training, validation), validation[:0]
    if not len(training):
        raise ValueError(
            f"The training set is empty: {net.divideFcn} leaves it no sample. Raise "
            "divideParam.trainRatio, set divideParam.trainInd, or set divideFcn = ''."
        )
    return training, validation, test
