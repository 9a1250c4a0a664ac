"""The registry of trainers."""

from operator import attrgetter

from nnclone.optimize.rules.trainers import RULE_TRAINERS
from nnclone.optimize.trainer import Trainer
from nnclone.optimize.trainers.bayesian import BayesianRegularization
from nnclone.optimize.trainers.conjugate import FletcherReeves, PolakRibiere, PowellBeale
from nnclone.optimize.trainers.descent import (
    AdaptiveDescent,
    AdaptiveMomentum,
    Descent,
    Momentum,
)
from nnclone.optimize.trainers.levenberg import LevenbergMarquardt, OldScriptParameters
from nnclone.optimize.trainers.resilient import Resilient
from nnclone.optimize.trainers.scaled_conjugate import ScaledConjugateGradient
from nnclone.optimize.trainers.secant import Bfgs, OneStepSecant
from nnclone.parameters import FunctionRegistry

TRAINERS = FunctionRegistry[type[Trainer]]("trainer", attrgetter("Parameters"))
for _trainer in (
    LevenbergMarquardt,
    BayesianRegularization,
    Resilient,
    ScaledConjugateGradient,
    FletcherReeves,
    PolakRibiere,
    PowellBeale,
    Bfgs,
    OneStepSecant,
    Descent,
    Momentum,
    AdaptiveDescent,
    AdaptiveMomentum,
):
    TRAINERS.add(_trainer.name, _trainer)
OldScriptParameters.join_family()
BUILT_IN_TRAINERS = tuple(TRAINERS.entries)  # those that follow the gradient
for _rule_trainer in RULE_TRAINERS:
    TRAINERS.add(_rule_trainer.name, _rule_trainer)
_RESERVED = frozenset(TRAINERS.entries)


def register_trainer(trainer: type[Trainer]) -> None:
    """Add your own trainer, so that ``net.trainFcn`` accepts its `name`.

    Parameters
    ----------
    trainer : subclass of `Trainer`

    Examples
    --------
    >>> class Steepest(Trainer):
    ...     name = 'trainsteep'
    ...     def step(self):
    ...         self.move_to(self.weights - 0.1 * self.gradient)
    >>> register_trainer(Steepest)
    """
    if not (
        isinstance(trainer, type) and issubclass(trainer, Trainer) and hasattr(trainer, "name")
    ):
        raise TypeError(f"Expected a subclass of Trainer with a name, got {trainer!r}.")
    if trainer.name.lower() in _RESERVED:
        raise ValueError(f"{trainer.name!r} is a built-in trainer. Give yours another name.")
    TRAINERS.add(trainer.name, trainer)
