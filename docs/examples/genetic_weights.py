"""GA-BP: does a genetic search for the starting weights give a better network than plain BP?

The comparison is fair. Under each seed, both networks get the same three sets of samples. The
scaling and the search see only the training set, and the test set is used only for the score.
"""

import time
import warnings

import numpy as np
from scipy import stats  # type: ignore[import-untyped]

from nnclone import *

x, t = bodyfat_dataset()
inputnum, hiddennum, outputnum = 13, 5, 1
sizepop, maxgen, pcross, pmutation = 20, 50, 0.7, 0.05
seeds = 10
cuts = np.cumsum([inputnum * hiddennum, hiddennum, hiddennum * outputnum])


def with_genes(net, genes):
    net = net.copy()  # MATLAB copies a function's arguments, and Python does not
    w1, b1, w2, b2 = np.split(genes, cuts)
    net.iw[1, 1] = reshape(w1, hiddennum, inputnum)
    net.lw[2, 1] = reshape(w2, outputnum, hiddennum)
    net.b[1] = reshape(b1, hiddennum, 1)
    net.b[2] = b2
    return net


def searched(net, x_train, t_train):
    """Return the network with the weights that have the lowest error on the training set."""

    def errors_of(pop):
        return np.array([mse(t_train - sim(with_genes(net, genes), x_train)) for genes in pop])

    pop = rands(sizepop, net.numWeightElements)
    errors = errors_of(pop)
    for _ in range(maxgen):
        zbest = pop[errors.argmin(), :].copy()  # without copy, this would change with pop
        a, b = randi(sizepop, 2, sizepop) - 1
        pop = pop[np.where(errors[a] < errors[b], a, b), :]
        share = rand(sizepop, 1) * (rand(sizepop, 1) < pcross)
        pop = (1 - share) * pop + share * pop[randperm(sizepop), :]
        pop = np.where(rand(pop.shape) < pmutation, rands(*pop.shape), pop)
        pop[0, :] = zbest
        errors = errors_of(pop)
    return with_genes(net, pop[errors.argmin(), :])


def rmse(net, samples):
    return mse(t[:, samples] - sim(net, x[:, samples])) ** 0.5


starting: dict[str, list[float]] = {"BP": [], "GA-BP": []}
tested: dict[str, list[float]] = {"BP": [], "GA-BP": []}
seconds = {"BP": 0.0, "GA-BP": 0.0}
unimproved = {"BP": 0, "GA-BP": 0}
for seed in range(1, seeds + 1):
    rng(seed)
    [trainInd, valInd, testInd] = dividerand(x.shape[1], 0.7, 0.15, 0.15)
    plain = newff(x[:, trainInd], t[:, trainInd], hiddennum)
    plain.divideFcn = "divideind"
    plain.divideParam.trainInd = trainInd
    plain.divideParam.valInd = valInd
    plain.divideParam.testInd = testInd
    for name in tested:
        start = time.perf_counter()
        net = searched(plain, x[:, trainInd], t[:, trainInd]) if name == "GA-BP" else plain
        with warnings.catch_warnings(action="ignore", category=NnWarning):  # counted instead
            [trained, tr] = train(net, x, t)
        unimproved[name] += tr.best_epoch == 0
        seconds[name] += time.perf_counter() - start
        starting[name].append(rmse(net, trainInd))
        tested[name].append(rmse(trained, testInd))

print(f"Means over {seeds} seeds")
for name in tested:
    print(f"{name}, training RMSE of the starting weights: {np.mean(starting[name]):.2f}")
    print(f"{name}, test RMSE: {np.mean(tested[name]):.2f}")
    print(f"{name}, SD of the test RMSE: {np.std(tested[name], ddof=1):.2f}")
    print(f"{name}, runs that training did not improve: {unimproved[name]}")
    print(f"{name}, seconds: {seconds[name] / seeds:.3f}")

# The splits share samples, so the paired t-test needs Nadeau and Bengio's correction.
gains = np.subtract(tested["BP"], tested["GA-BP"])
variance = gains.var(ddof=1) * (1 / seeds + len(testInd) / (len(trainInd) + len(valInd)))
p = 2 * stats.t.sf(abs(gains.mean()) / variance**0.5, seeds - 1)
print(f"Seeds in which GA-BP is better: {np.count_nonzero(gains > 0)}")
print(f"p-value of the difference: {p:.3f}")
if p < 0.05:
    print("GA-BP" if gains.mean() > 0 else "Plain BP", "has a significantly lower test error.")
else:
    print("The test errors are not significantly different, so these runs show no gain from GA.")
