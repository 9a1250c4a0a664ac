"""torch-levenberg-marquardt, with its Cholesky solver."""

from functools import partial
from typing import Any

import torch
import torch_levenberg_marquardt as tlm

from benchmarks.measuring import best_of
from benchmarks.workloads import MU, WORKLOADS, Workload

torch.set_default_dtype(torch.float64)


def _train(work: Workload, x: Any, t: Any, epochs: int, batch: int | None) -> float:
    modules: list[Any] = []
    for weights, biases in work.layers():
        linear = torch.nn.Linear(*weights.T.shape)
        linear.weight.data, linear.bias.data = torch.tensor(weights), torch.tensor(biases)
        modules += [linear, torch.nn.Tanh()]
    # It divides J'J by the number of samples, not of errors, so the same step needs a larger mu.
    damping = tlm.damping.StandardDampingStrategy(MU * work.sizes[-1], min_value=1e-30)
    trainer = tlm.training.LevenbergMarquardtModule(
        torch.nn.Sequential(*modules[:-1]),
        damping_strategy=damping,
        attempts_per_step=30,
        solve_method="cholesky",
        max_batch_size=batch,
    )
    for _ in range(epochs):
        loss = trainer.training_step(x, t)[1]
    return float(loss)


def levenberg(name: str) -> dict[str, float]:
    """Seconds per epoch with the best batch limit; large problems try only one."""
    work = WORKLOADS[name]
    x, t = (torch.tensor(array.T).contiguous() for array in work.data())
    _train(WORKLOADS["W1"], torch.zeros(100, 4), torch.zeros(100, 3), 1, None)  # lazy imports
    batches = [500] if work.errors > 10_000 else [None, 500] if work.samples > 500 else [None]
    seconds, loss = min(
        best_of(partial(_train, work, x, t, work.lm_epochs, batch)) for batch in batches
    )
    return {"seconds": seconds / work.lm_epochs, "loss": loss}
