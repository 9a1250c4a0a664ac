"""Rprop (Riedmiller and Braun 1993): a step size per weight, steered by the gradient's sign."""

import numpy as np

from nnclone.optimize.trainer import Trainer, TrainParameters
from nnclone.parameters import AT_LEAST_ONE, BOUND, POSITIVE, SHRINK, field


class Resilient(Trainer):
    """Resilient backpropagation."""

    name = "trainrp"

    class Parameters(TrainParameters):
        delta0 = field(0.07, POSITIVE, "each weight's first step is this times delt_inc")
        delt_inc = field(1.2, AT_LEAST_ONE, "multiplies the step where the gradient kept its sign")
        delt_dec = field(0.5, SHRINK, "multiplies the step where the gradient changed its sign")
        deltamax = field(50.0, BOUND, "the largest step")

    def start(self) -> None:
        p = self.parameters
        self.sizes = np.full(len(self.weights), p.delta0)
        self.signs = np.sign(self.gradient).astype(np.intp)
        self.factors = np.array([1.0, p.delt_inc, p.delt_dec])  # by sign product: 0, 1, -1

    def step(self) -> None:
        signs = np.sign(self.gradient)
        whole_signs = signs.astype(np.intp)
        self.sizes *= self.factors[whole_signs * self.signs]
        np.minimum(self.sizes, self.parameters.deltamax, out=self.sizes)
        self.signs = whole_signs
        self.move_to(self.weights - self.sizes * signs)
