"""The learning rules as functions, with MATLAB's twelve arguments."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_matrix, check_same_samples, is_empty, shape_text
from nnclone.errors import outputs
from nnclone.functions.learning import LEARNING_RULES
from nnclone.functions.learning.rule import Activity, LearningRule, Lesson, Reads
from nnclone.network.settings import Setting

_BY_SAMPLE = {"N": "n", "A": "a", "E": "e", "gA": "ga"}  # MATLAB's names, and `Activity`'s


def _arguments_read(rule: LearningRule) -> list[str]:
    reads = rule.reads | Reads.A if Reads.WINNERS in rule.reads else rule.reads
    return [str(signal.name) for signal in Reads if signal in reads & ~Reads.WINNERS]


def _matrices(rule: LearningRule, given: dict[str, Data]) -> dict[str, Array]:
    """Return the arguments that a rule reads, once their sizes agree with each other and W's."""
    names = _arguments_read(rule)
    if lacking := [name for name in names if is_empty(given[name])]:
        raise TypeError(
            f"{rule.name} needs {' and '.join(lacking)}. Call {rule.name}(W, P, Z, N, A, T, E, gW, "
            "gA, D, LP, LS) with [] for the unused ones, or pass them by name."
        )
    neurons = rows = None
    if "gW" not in names and not is_empty(given["W"]):
        neurons, rows = as_matrix(given["W"], "W").shape
    matrices = {
        name: as_matrix(given[name], name, rows if name == "P" else neurons, "W") for name in names
    }
    by_sample = [name for name in names if name == "P" or name in _BY_SAMPLE]
    for name in by_sample[1:]:
        check_same_samples(matrices[by_sample[0]], matrices[name], (by_sample[0], name))
    if "D" in names and matrices["D"].shape != (neurons, neurons):
        raise ValueError(f"D must be {neurons}x{neurons}, got {shape_text(matrices['D'].shape)}.")
    return matrices


def _change(rule: LearningRule, given: dict[str, Data], LP: Any, LS: Any) -> tuple[Array, Any]:
    matrices, layer = _matrices(rule, given), Activity()
    lesson = Lesson(layer, Setting.default("learn", rule.name).with_parameters(LP).values)
    for name, matrix in matrices.items():
        if name in _BY_SAMPLE:
            setattr(layer, _BY_SAMPLE[name], matrix)
        else:
            setattr(lesson, {"W": "w", "P": "p", "gW": "gw", "D": "distances"}[name], matrix)
    if "A" in matrices:
        layer.winners = layer.a.argmax(axis=0)
    if not is_empty(LS):
        lesson.memory = np.asarray(LS, float)
    if like := matrices.keys() & {"W", "gW"}:
        change = np.zeros(matrices[like.pop()].shape)
    else:
        change = np.zeros((len(layer.e if "E" in matrices else layer.a), len(lesson.p)))
    rule.add_change(lesson, change)
    if "gW" in matrices:
        change = change.reshape(np.shape(given["gW"]))
    return change, lesson.memory


def _public(name: str, summary: str, example: str, result: str) -> Callable[..., Any]:
    """Make the public function that stands for a rule."""
    rule = LEARNING_RULES[name]

    def function(
        W: Data = None,
        P: Data = None,
        Z: Data = None,
        N: Data = None,
        A: Data = None,
        T: Data = None,
        E: Data = None,
        gW: Data = None,
        gA: Data = None,
        D: Data = None,
        LP: Any = None,
        LS: Any = None,
        *,
        nargout: int = 1,
    ) -> Any:
        given = {"W": W, "P": P, "N": N, "A": A, "E": E, "gW": gW, "gA": gA, "D": D}
        return outputs(name, _change(rule, given, LP, LS), nargout)

    defaults = ", ".join(f"{n} ({f.default:g})" for n, f in rule.parameters.fields().items())
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"""{summary}

    Use it, or its name, as a weight's ``learnFcn``. Called, it returns the change dW of shape
    (S, R), and reads only {", ".join(_arguments_read(rule))}. Pass ``[]`` for the others.

    Parameters
    ----------
    W, gW : array_like, shape (S, R)
        The weights, and minus the gradient of the performance.
    P : array_like, shape (R, Q)
        The inputs.
    Z, N, A, T, E, gA : array_like, shape (S, Q)
        Weighted inputs, net inputs, outputs, targets, errors, and minus the gradient by A.
    D : array_like, shape (S, S)
        The distances between the neurons.
    LP : struct
        The parameters: {defaults or "none"}.
    LS
        The state from the last call. ``nargout=2`` adds the new one.

    Examples
    --------
    >>> {name}({example}).round(3).tolist()
    {result}
    """
    return function


_CONTEST = "W=[[0], [4]], P=1, A=[1, 0]"
learngd = _public(
    "learngd", "Gradient descent: dW = lr * gW.", "gW=[[2, 4]], LP=struct(lr=0.5)", "[[1.0, 2.0]]"
)
learngdm = _public(
    "learngdm",
    "Gradient descent with momentum: dW = mc * dW_before + (1 - mc) * lr * gW.",
    "gW=[[2, 4]], LP=struct(lr=1, mc=0.5)",
    "[[1.0, 2.0]]",
)
learnp = _public(
    "learnp", "The perceptron rule: dW = e p'.", "P=[[2], [3]], E=-1", "[[-2.0, -3.0]]"
)
learnpn = _public(
    "learnpn",
    "The normalised perceptron rule: dW = e p' / sqrt(1 + p'p).",
    "P=[[2], [2]], E=1",
    "[[0.667, 0.667]]",
)
learnwh = _public(
    "learnwh", "The rule of Widrow and Hoff: dW = lr * e p'.", "P=[[2], [3]], E=1", "[[0.02, 0.03]]"
)
learnh = _public("learnh", "Hebb's rule: dW = lr * a p'.", "P=[[2], [3]], A=1", "[[0.02, 0.03]]")
learnhd = _public(
    "learnhd",
    "Hebb's rule with decay: dW = lr * a p' - dr * W.",
    "W=[[1, 1]], P=[[2], [3]], A=1",
    "[[0.19, 0.29]]",
)
learnk = _public(
    "learnk", "Kohonen's rule: the winner moves by lr * (p - w).", _CONTEST, "[[0.01], [0.0]]"
)
learncon = _public(
    "learncon",
    "The conscience rule: a bias falls when its neuron wins, and rises otherwise.",
    "W=[[5], [5]], A=[1, 0]",
    "[[-0.004], [0.005]]",
)
learnsom = _public(
    "learnsom",
    "The online rule of a map: the winner moves towards p, and its neighbours half as far.",
    f"{_CONTEST}, D=[[0, 1], [1, 0]]",
    "[[0.9], [-1.35]]",
)
learnsomb = _public(
    "learnsomb",
    "The batch rule of a map: each neuron moves to the mean of the samples won near it.",
    "W=[[0]], P=[3] * 50, A=[1] * 50, D=0",
    "[[3.0]]",
)
learnlv1 = _public(
    "learnlv1",
    "LVQ1: the winner moves towards p if its class is right, and away if its gA is below 0.",
    f"{_CONTEST}, gA=[-1, 1]",
    "[[-0.01], [0.0]]",
)
learnlv2 = _public(
    "learnlv2",
    "LVQ2.1: near their border, a wrong winner moves away and a right runner-up closer.",
    "W=[[0], [4.5]], P=2, N=[-2, -2.5], A=[1, 0], gA=[-1, 1]",
    "[[-0.02], [-0.025]]",
)
