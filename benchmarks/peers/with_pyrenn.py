"""pyrenn's Levenberg-Marquardt. Its own scaling leaves data within [-1, 1] as they are."""

import numpy as np
import pyrenn

from benchmarks.measuring import best_of
from benchmarks.workloads import MU, WORKLOADS


def levenberg(name: str) -> dict[str, float]:
    work = WORKLOADS[name]
    x, t = work.data()
    start = pyrenn.CreateNN(list(work.sizes))
    start["w"] = np.concatenate([part.ravel("F") for layer in work.layers() for part in layer])
    mu = MU * work.errors  # it does not divide J'J by the number of errors
    seconds, net = best_of(
        lambda: pyrenn.train_LM(x, t, dict(start), k_max=work.lm_epochs, E_stop=0, dampfac=mu)
    )
    # It makes one Jacobian more than it has epochs, which is not held against it.
    data, prepared = pyrenn.prepare_data(x, t, dict(start))
    seconds -= best_of(lambda: pyrenn.RTRL(prepared, data), 0.1)[0]
    loss = np.mean((pyrenn.NNOut(x, net) - t) ** 2)
    return {"seconds": seconds / len(net["ErrorHistory"]), "loss": float(loss)}
