"""GA-BP: a genetic search finds the starting weights, and back-propagation goes on from them."""

import numpy as np

from nnclone import *

rng(0)
x, t = bodyfat_dataset()
inputnum, hiddennum, outputnum = 13, 5, 1
sizepop, maxgen, pcross, pmutation = 20, 50, 0.7, 0.05
net = newff(x, t, hiddennum)
cuts = np.cumsum([inputnum * hiddennum, hiddennum, hiddennum * outputnum])


def with_genes(net, genes):
    net = net.copy()  # MATLAB copies a function's arguments, and Python does not
    w1, b1, w2, b2 = np.split(genes, cuts)
    net.iw[1, 1] = reshape(w1, hiddennum, inputnum)
    net.lw[2, 1] = reshape(w2, outputnum, hiddennum)
    net.b[1] = reshape(b1, hiddennum, 1)
    net.b[2] = b2
    return net


def errors_of(pop):
    return np.array([mse(t - sim(with_genes(net, genes), x)) for genes in pop])


pop = rands(sizepop, net.numWeightElements)
errors = errors_of(pop)
print(f"Best error before the search: {errors.min():.1f}")

for _ in range(maxgen):
    zbest = pop[errors.argmin(), :].copy()  # without copy, this would change with pop
    a, b = randi(sizepop, 2, sizepop) - 1
    pop = pop[np.where(errors[a] < errors[b], a, b), :]
    share = rand(sizepop, 1) * (rand(sizepop, 1) < pcross)
    pop = (1 - share) * pop + share * pop[randperm(sizepop), :]
    pop = np.where(rand(pop.shape) < pmutation, rands(*pop.shape), pop)
    pop[0, :] = zbest
    errors = errors_of(pop)
print(f"Best error after the search: {errors.min():.1f}")

net = train(with_genes(net, pop[errors.argmin(), :]), x, t)
print(f"Error after training: {mse(t - sim(net, x)):.1f}")
