"""A function that a network has chosen, such as its trainer, with that function's parameters."""

from typing import Any, NamedTuple

from nnclone.errors import notice
from nnclone.functions.division import DIVISIONS
from nnclone.functions.performance import PERFORMANCES
from nnclone.optimize.trainers import TRAINERS
from nnclone.parameters import FRACTION, NON_NEGATIVE, Parameters, Registry, field


class LearnParameters(Parameters, label="learnParam"):
    lr = field(0.01, NON_NEGATIVE, "learning rate; 0 freezes these weights")


class _MomentumParameters(LearnParameters):
    mc = field(0.9, FRACTION, "momentum")


class LearningRule(NamedTuple):
    name: str
    parameters: type[LearnParameters]


LEARNING_RULES = Registry[LearningRule]("learning function")
LEARNING_RULES.add("learngd", LearningRule("learngd", LearnParameters))
LEARNING_RULES.add("learngdm", LearningRule("learngdm", _MomentumParameters))

REGISTRIES: dict[str, Registry[Any]] = {
    "train": TRAINERS,
    "perform": PERFORMANCES,
    "divide": DIVISIONS,
    "learn": LEARNING_RULES,
}


class Setting(NamedTuple):
    """`kind` is the start of both properties' names: 'train' for trainFcn and trainParam.

    A network from a file may name a function that we lack, or hold parameters that we cannot read.
    It still simulates: `obstacle` is the error for whatever needs this setting.
    """

    kind: str
    name: str
    function: Any
    values: Any  # Parameters; with an obstacle, whatever the file held
    obstacle: str = ""

    @classmethod
    def default(cls, kind: str, function: Any) -> "Setting":
        """Return a function, given by name or as itself, with its default parameters."""
        empty = function is None or (isinstance(function, list | tuple) and not function)
        entry = REGISTRIES[kind]["" if empty else function]
        return cls(kind, entry.name, entry, _parameter_class(entry)())

    @property
    def parameters(self) -> Any:
        if self.obstacle:
            raise ValueError(self.obstacle)
        return self.values

    def copy(self) -> "Setting":
        if self.obstacle:
            return self
        return Setting(self.kind, self.name, self.function, self.values.copy())

    def with_function(self, function: Any) -> "Setting":
        """Choose another function, which resets the parameters as in MATLAB."""
        chosen = Setting.default(self.kind, function)
        if not self.obstacle and len(chosen.values) and (edits := self.values.edits()):
            notice(
                f"Setting {self.kind}Fcn resets {self.kind}Param, as in MATLAB, and drops your "
                f"{', '.join(edits)}. Set {self.kind}Fcn first."
            )
        return chosen

    def with_parameters(self, values: Any) -> "Setting":
        if self.function is None:
            raise ValueError(self.obstacle)
        return Setting(self.kind, self.name, self.function, _parameter_class(self.function)(values))


def _parameter_class(entry: Any) -> Any:
    """Return the parameter class of a registry entry. A trainer nests its own."""
    return getattr(entry, "Parameters", None) or entry.parameters


def setting_properties(kind: str) -> tuple[Any, Any]:
    """Make the properties ``<kind>Fcn`` and ``<kind>Param`` of an object with `_settings`."""

    def set_function(owner: Any, function: Any) -> None:
        owner._settings[kind] = owner._settings[kind].with_function(function)

    def set_parameters(owner: Any, values: Any) -> None:
        owner._settings[kind] = owner._settings[kind].with_parameters(values)

    return (
        property(lambda owner: owner._settings[kind].name, set_function),
        property(lambda owner: owner._settings[kind].parameters, set_parameters),
    )
