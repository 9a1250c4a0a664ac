"""From a network's ``learnFcn`` settings to the stepper that `train` and `adapt` share."""

from functools import partial
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Data, is_empty
from nnclone.engine.problem import Problem, Subset
from nnclone.engine.topology import Place
from nnclone.errors import notice
from nnclone.functions.learning.rule import FROM_TARGETS, Reads
from nnclone.network.settings import Setting
from nnclone.network.simulation import input_series
from nnclone.network.state import State
from nnclone.optimize.rules.passes import Teaching
from nnclone.optimize.rules.stepper import Stepper
from nnclone.sequences import Series, is_sequence
from nnclone.toolbox.examples import Examples, read_examples
from nnclone.toolbox.preparation import check_memory

_MAP_MATRICES = 3  # held at once while the distances are found


class Rules(NamedTuple):
    """The rule, with its parameters, of each weight matrix and bias that learns by one."""

    settings: dict[Place, Setting]

    @classmethod
    def of(cls, state: State) -> "Rules":
        places = [place for place in state.topology.places() if state.topology.learns(*place)]
        settings = {place: state.traits(*place).learning for place in places}
        return cls({place: setting for place, setting in settings.items() if setting.name})

    def supervised(self) -> list[str]:
        """Return the names of the rules that need targets."""
        rules = [setting.function for setting in self.settings.values()]
        return sorted({rule.name for rule in rules if rule.reads & FROM_TARGETS})

    def targets_for(self, training: Setting, t: Data) -> Data:
        """Return the targets that a trainer will read, or None. Raise if it cannot teach."""
        if not self.settings:
            raise ValueError(
                f"{training.name} applies each weight's learnFcn, and no weight of this network "
                "has one. Set one, such as net.inputWeights[1,1].learnFcn = 'learngd'."
            )
        if training.function.takes_targets:
            return None if is_empty(t) else t
        if names := self.supervised():
            raise ValueError(
                f"{training.name} takes no targets, but {names[0]} needs them. Use trainb, trainc "
                "or trainr."
            )
        if not is_empty(t):
            notice(f"{training.name} learns from the inputs alone, so t has no effect.")
        return None

    def examples(
        self, function: str, state: State, x: Data, t: Data, xi: Data, ai: Data, ew: Data
    ) -> Examples:
        """Read a user's data. Without targets, if no rule needs any, all targets are unknown."""
        if not is_empty(t):
            return read_examples(state, x, t, xi, ai, ew)
        if self.supervised() or not state.output.ready:
            reason = f", because {self.supervised()[0]} reads them" if self.supervised() else ""
            raise TypeError(f"{function} needs targets{reason}: {function}(net, x, t).")
        if not is_empty(ew):
            raise TypeError(
                "ew gives weights to the errors, but without targets there are no errors. Leave "
                "ew out."
            )
        if not state.settings["perform"].name:  # older maps have none, and none is used
            state.settings["perform"] = Setting.default("perform", "mse")
        inputs = input_series(state, x, ai)
        unknown = partial(np.broadcast_to, np.nan)  # it takes no memory
        signals = [unknown((port.size, inputs.columns)) for port in state.outputs]
        targets = Series(signals, inputs.steps, inputs.sequences)
        return Examples(inputs, targets, None, xi, ai, is_sequence(x))

    def stepper(
        self, state: State, problem: Problem, training: Subset, records: bool = False
    ) -> Stepper:
        teachings = {place: _teaching(state, place[0], s) for place, s in self.settings.items()}
        return Stepper(
            state.topology, state.weights, teachings, problem, state.output.apply, training, records
        )


def _teaching(state: State, layer: int, setting: Setting) -> Teaching:
    rule = setting.function
    setting.values.check()
    if Reads.D not in rule.reads:
        return Teaching(rule, setting.values)
    size = state.topology.layers[layer - 1].size
    need = f"A map of {size} neurons needs {size} x {size} matrices of distances"
    check_memory(_MAP_MATRICES * 8 * size**2, need, "Use a smaller map")
    distances = state.layer_traits[layer - 1].distances(size)
    if not distances.size:
        raise ValueError(
            f"{rule.name} needs the distances between the neurons of layer {layer}. Set that "
            "layer's topologyFcn and distanceFcn, such as 'hextop' and 'linkdist'."
        )
    return Teaching(rule, setting.values, distances)
