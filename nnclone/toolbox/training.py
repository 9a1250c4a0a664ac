"""`train` and `sim`."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, overload

from nnclone.arrays import Data, is_empty
from nnclone.engine.choice import objective_for
from nnclone.engine.objective import Objective
from nnclone.engine.problem import Problem
from nnclone.errors import check_nargout, notice, outputs
from nnclone.network.network import Network, check_network, state_of
from nnclone.network.settings import Setting
from nnclone.network.simulation import notice_matrix_as_series, run_options
from nnclone.network.state import State
from nnclone.optimize.rules.stepper import Stepper
from nnclone.optimize.rules.trainers import NoTargets, RuleTrainer
from nnclone.optimize.trainers.levenberg import OldScriptParameters
from nnclone.options import split_at_first_name
from nnclone.sequences import as_series, is_sequence
from nnclone.structs import Struct
from nnclone.toolbox.diagnosis import notice_unknown_inputs, notice_unreachable_targets
from nnclone.toolbox.examples import Examples, check_same_columns, read_examples, with_held_out
from nnclone.toolbox.measures import perform
from nnclone.toolbox.preparation import make_ready, problem_for
from nnclone.toolbox.scales import check_input_scales
from nnclone.toolbox.session import Callback, Session
from nnclone.toolbox.splitting import Partition, consecutive_partition, draw_partition
from nnclone.toolbox.teaching import Rules

_SETTINGS = ("train", "perform", "divide")
_RATE_ADVICE = " A learning rule has its own rate, such as net.inputWeights[1,1].learnParam.lr."


def sim(net: Network, x: Data, *more: Any, nargout: int = 1, **options: Any) -> Any:
    """Return the network's outputs, in the targets' own units. ``net(x)`` is the same.

    Parameters
    ----------
    net : Network
    x : array_like, shape (R, Q), or (R,) for one sample; or a cell
        A cell is a time series, with a row for each input and a column for each time step.
    *more
        The delay states Xi and Ai, as `preparets` gives them, and then the targets t. States that
        are left out or empty are zeros. ``Xi=`` and ``Ai=`` work too.
    nargout : int
        3 adds the final states Xf and Af. With t, 5 adds the errors and the performance.

    Returns
    -------
    ndarray, shape (U, Q), or a cell if x is one
        1-D for a 1-D sample, and when the network's targets were 1-D.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> net = train(newff(x, t, 8), x, t)
    >>> sim(net, x).shape, sim(net, x[:, 0]).shape
    ((3, 150), (3,))
    """
    if not more and nargout == 1:
        return check_network(net)(x, **options)
    given, pairs = split_at_first_name(more)
    if len(given) > 3:
        raise TypeError("After x, sim takes only the delay states Xi and Ai, and the targets t.")
    t = given[2] if len(given) == 3 else None
    check_nargout("sim", nargout, 3 if is_empty(t) else 5)
    y, *states = check_network(net)(x, *given[:2], *pairs, nargout=3, **options)
    measures = () if nargout <= 3 else (_errors(net, t, y), perform(net, t, y))
    return outputs("sim", (y, *states, *measures), nargout)


def _errors(net: Network, t: Data, y: Any) -> Any:
    """Return t - y in the form of y."""
    sizes = [port.size for port in state_of(net).outputs]
    targets, results = as_series(t, "t", sizes), as_series(y, "y", sizes)
    check_same_columns(results, targets, ("y", "t"))
    errors = targets.like(targets.matrix() - results.matrix())
    return errors.cell() if is_sequence(y) else errors.matrix().reshape(y.shape)


@overload
def train(
    net: Network, x: Data, t: Data = None, *more: Any, nargout: Literal[1] = 1, **options: Any
) -> Network: ...
@overload
def train(
    net: Network, x: Data, t: Data = None, *more: Any, nargout: int, **options: Any
) -> Any: ...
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
    x, t : array_like, shapes (R, Q) and (U, Q); or cells, for a time series
        NaN targets, and samples with NaN inputs, are left out. Maps and competitive layers take
        no t.
    *more
        First come the delay states Xi and Ai, as `preparets` gives them, or ``[]``.
        ``[], [], ew`` gives error weights of shape (Q,), (U, 1) or (U, Q), as does ``ew=``.
        ``[], [], VV, TV`` gives validation and test sets as structs with fields P and T.
        No trainer learns from them, and the scaling is not fitted to them.
        Name-value pairs may follow: 'CheckpointFile', 'CheckpointDelay' (60 seconds), and
        'useParallel' and 'useGPU', which change nothing.
    nargout : int
        3 adds the outputs y, 4 the errors t - y, and 6 the final delay states Xf and Af.
    callback : callable
        ``callback(net, tr)`` runs after every epoch, from epoch 0, with that epoch's weights.
        Returning True stops training.

    Returns
    -------
    Network
        A new one with the best epoch's weights, or the last epoch's under a trainer that applies
        learning rules, such as trainc. It also unpacks into ``[net, tr]``.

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
    check_nargout("train", nargout, 6)
    state = state_of(net).copy()
    if callback is not None and not callable(callback):
        raise TypeError(f"callback must be a function of (net, tr), got {callback!r}.")
    if isinstance(t, str):  # the options follow x, as for a network that needs no targets
        t, more = None, (t, *more)
    named, held_out = _sort_arguments(more, options)
    given, t, rules = _read_data(state, x, t, named)
    _check_settings(state)
    checkpoint = None
    if named.get("CheckpointFile"):
        from nnclone.toolbox.checkpoint import Checkpoint  # it loads the .mat writer

        checkpoint = Checkpoint(named["CheckpointFile"], named.get("CheckpointDelay", 60))

    examples, set_sizes = with_held_out(given, held_out) if held_out else (given, None)
    make_ready(state, given)  # on x and t alone: VV and TV must not change the network
    problem = problem_for(state, examples, given.t.matrix())
    notice_matrix_as_series(state, x, problem.feed)
    if t is None:
        partition, objective = _without_targets(state, examples, problem)
    else:
        check_input_scales(state)
        notice_unreachable_targets(state, given.t)
        partition, objective = _with_targets(state, examples, problem, set_sizes)
    stepper = None if rules is None else _stepper(rules, state, problem, partition)
    notice_unknown_inputs(state, problem.feed)
    trained = Session(state, objective, examples, partition, stepper).run(callback, checkpoint)
    return trained if nargout == 1 else _results(trained, given, t, nargout)


def _read_data(
    state: State, x: Data, t: Data, named: Mapping[str, Data]
) -> tuple[Examples, Data, Rules | None]:
    """Return the examples, the targets that the trainer uses, and its learning rules if any."""
    training = state.settings["train"]
    xi, ai, ew = named.get("Xi"), named.get("Ai"), named.get("ew")
    if issubclass(training.function, RuleTrainer):
        rules = Rules.of(state)
        t = rules.targets_for(training, t)
        return rules.examples("train", state, x, t, xi, ai, ew), t, rules
    if t is None:
        raise TypeError(f"train needs targets with {training.name}: train(net, x, t).")
    return read_examples(state, x, t, xi, ai, ew), t, None


def _with_targets(
    state: State, examples: Examples, problem: Problem, set_sizes: list[int] | None
) -> tuple[Partition, Objective]:
    """Divide the samples, and make the objective. VV and TV fix the sets through `set_sizes`."""
    training = state.settings["train"]
    trainer = training.entry
    if set_sizes:
        partition = consecutive_partition(set_sizes)
    else:
        partition = draw_partition(state, examples.t, trainer.uses_validation(training.values))
    objective = objective_for(
        state.topology, state.weights, problem, partition.subsets, trainer.needs_squares
    )
    return partition, objective


def _without_targets(
    state: State, examples: Examples, problem: Problem
) -> tuple[Partition, Objective]:
    """Train on all samples, because without targets there is no error to validate or test."""
    partition = consecutive_partition([examples.t.columns, 0, 0])
    weight_count = len(state.topology.learning_positions)
    return partition, NoTargets(problem, partition.subsets, weight_count)


def _stepper(rules: Rules, state: State, problem: Problem, partition: Partition) -> Stepper:
    """Return the stepper that applies the learning rules to the training set."""
    stepper = rules.stepper(state, problem, partition.subsets[0])
    if stepper.all_samples is None:
        raise ValueError("Every training sample has NaN in its inputs, or an error weight of 0.")
    return stepper


def _results(trained: Network, given: Examples, t: Data, nargout: int) -> Any:
    """Return the first `nargout` of the network, tr, y, the errors, Xf and Af."""
    if nargout == 2:
        return outputs("train", tuple(trained), nargout)
    series_or_matrix = given.x.cell() if given.in_cells else given.x.matrix()
    y, *states = trained(series_or_matrix, given.xi, given.ai, nargout=3)
    errors = _errors(trained, given.t.cell() if t is None else t, y)
    return outputs("train", (*trained, y, errors, *states), nargout)


def _sort_arguments(
    more: Sequence[Any], keywords: dict[str, Any]
) -> tuple[dict[str, Any], list[Any]]:
    """Return Xi, Ai, ew and the options by name, and the structs VV and TV if one is given."""
    if not (more or keywords):
        return {}, []
    given, pairs = split_at_first_name(more)
    if len(given) > 4:
        raise TypeError(
            "After x and t, train takes the delay states Xi and Ai, and then ew, or VV and TV: "
            "train(net, x, t, [], [], ew)."
        )
    xi, ai, third, fourth = [*given, None, None, None, None][:4]
    if is_empty(third) and not (is_empty(fourth) or isinstance(fourth, Struct | Mapping)):
        notice("As in MATLAB, train ignores a cell or a matrix that follows empty error weights.")
        fourth = None
    has_validation_set = isinstance(third, Struct | Mapping) and bool(third)
    held_out = [third, fourth] if has_validation_set or not is_empty(fourth) else []
    positional = {"Xi": xi, "Ai": ai, "ew": None if held_out else third}
    named = run_options(
        "train", pairs, (*positional, "CheckpointFile", "CheckpointDelay"), **keywords
    )
    return positional | named, held_out


def _check_settings(state: State) -> None:
    """Refuse unusable settings, correct those that MATLAB corrects, and say what has no effect."""
    trainer, performance, _ = (state.settings[kind].function for kind in _SETTINGS)
    for kind, setting in state.settings.items():
        setting.values.check()
        silent = OldScriptParameters.fields()
        if unused := [name for name in setting.values.unused() if name not in silent]:
            names = ", ".join(f"{kind}Param.{name}" for name in unused)
            owner = setting.name or f"{kind}Fcn = ''"
            advice = _RATE_ADVICE if "lr" in unused and issubclass(trainer, RuleTrainer) else ""
            notice(f"Setting {names} has no effect with {owner}, as in MATLAB.{advice}")
    if trainer.needs_squares and performance.degree != 2:
        notice(
            f"{trainer.name} needs squared errors, so performFcn is now mse, not "
            f"{performance.name}."
        )
        state.settings["perform"] = Setting.default("perform", "mse")
    elif trainer.regularises and state.settings["perform"].values.weight_share():
        notice(
            f"{trainer.name} finds its own regularisation. The regularisation in performParam only "
            "shifts tr.perf."
        )
