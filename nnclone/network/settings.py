"""A function that a network has chosen, such as its trainer, with that function's parameters."""

import copy
from typing import Any, NamedTuple

from nnclone.arrays import is_empty
from nnclone.errors import notice
from nnclone.functions.division import DIVISIONS
from nnclone.functions.learning import LEARNING_RULES
from nnclone.functions.performance import PERFORMANCES
from nnclone.optimize.trainers import TRAINERS
from nnclone.parameters import FunctionRegistry, Parameters
from nnclone.structs import Struct

REGISTRIES: dict[str, FunctionRegistry[Any]] = {
    "train": TRAINERS,
    "perform": PERFORMANCES,
    "divide": DIVISIONS,
    "learn": LEARNING_RULES,
}


class Setting(NamedTuple):
    """`kind` is the start of both properties' names: 'train' for trainFcn and trainParam.

    As in MATLAB, the name may be empty, and a saved network may name a function that is not
    there. Then there is no `entry`, and only what needs the function fails.
    """

    kind: str
    name: str
    entry: Any
    values: Any  # Parameters; a plain Struct where there is no entry

    @classmethod
    def default(cls, kind: str, function: Any) -> "Setting":
        """Return a function, given by name or as itself, with its default parameters."""
        registry, function = REGISTRIES[kind], "" if is_empty(function) else function
        if function == "" and function not in registry:
            return cls(kind, "", None, Struct())
        entry = registry[function]
        return cls(kind, entry.name, entry, registry.parameters_of(entry)())

    @property
    def function(self) -> Any:
        if self.entry is not None:
            return self.entry
        registry = REGISTRIES[self.kind]
        lack = f"the {registry.kind} {self.name!r}, which nnclone lacks"
        raise ValueError(
            f"The network has {lack if self.name else f'no {self.kind}Fcn'}. Set {self.kind}Fcn "
            f"to one of: {', '.join(filter(None, registry.entries))}."
        )

    def edits(self) -> list[str]:
        """Return the parameters that no longer hold their defaults."""
        return self.values.edits() if isinstance(self.values, Parameters) else []

    def copy(self) -> "Setting":
        values = copy.deepcopy(self.values) if self.entry is None else self.values.copy()
        return Setting(self.kind, self.name, self.entry, values)

    def with_function(self, function: Any) -> "Setting":
        """Choose another function, which resets the parameters as in MATLAB."""
        chosen = Setting.default(self.kind, function)
        if len(chosen.values) and (edits := self.edits()):
            notice(
                f"Setting {self.kind}Fcn resets {self.kind}Param, as in MATLAB, and drops your "
                f"{', '.join(edits)}. Set {self.kind}Fcn first, and its parameters after it."
            )
        return chosen

    def with_parameters(self, values: Any) -> "Setting":
        return self._replace(values=REGISTRIES[self.kind].parameters_of(self.function)(values))
