"""pyrenn's Levenberg-Marquardt through a loop."""

import numpy as np
import pyrenn

from benchmarks.measuring import timed
from benchmarks.series_workloads import INPUTS, LOOP_DELAYS, LOOPS, NEURONS, plant
from benchmarks.workloads import MU


def levenberg(name: str, steps: int, epochs: int) -> dict[str, float]:
    loop, (x, t) = LOOPS[name], plant(steps)
    feedback = {"dOut" if loop.reads_output else "dIntern": list(LOOP_DELAYS)}
    start = pyrenn.CreateNN([INPUTS, NEURONS, 1], list(loop.input_delays), **feedback)
    w = loop.weights()
    # It cannot give one layer a loop and not the other, so the output's two weights start at 0.
    output_loop = np.zeros(0 if loop.reads_output else len(LOOP_DELAYS))
    parts = [w.inputs, w.loop, w.bias, w.output, output_loop, w.output_bias]
    start["w"] = np.concatenate([part.ravel("F") for part in parts])
    mu = MU * steps  # it does not divide J'J by the number of errors
    seconds, net = timed(
        lambda: pyrenn.train_LM(x, t, dict(start), k_max=epochs, E_stop=0, dampfac=mu)
    )
    # It makes one Jacobian more than it has epochs, which is not held against it.
    data, prepared = pyrenn.prepare_data(x, t, dict(start))
    seconds -= timed(lambda: pyrenn.RTRL(prepared, data))[0]
    loss = np.mean((pyrenn.NNOut(x, net) - t) ** 2)
    return {"seconds": seconds / len(net["ErrorHistory"]), "loss": float(loss)}
