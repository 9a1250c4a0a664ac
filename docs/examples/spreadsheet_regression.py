"""Regression from a spreadsheet with a sample per row and the target in the last column."""

import numpy as np

from nnclone import *

# Make a file to read. With your own, start at xlsread: it opens xls and xlsx too.
writematrix(np.vstack(bodyfat_dataset()).T, "bodyfat.csv")

rng(0)
data = xlsread("bodyfat.csv")
order = randperm(len(data))
P_train, T_train = data[order[:200], :-1].T, data[order[:200], -1]
P_test, T_test = data[order[200:], :-1].T, data[order[200:], -1]

[p_train, ps_input] = mapminmax(P_train, 0, 1)
[t_train, ps_output] = mapminmax(T_train, 0, 1)
net = newff(p_train, t_train, 5)
net.trainFcn = "trainbr"
net.trainParam.epochs = 100
net = train(net, p_train, t_train)

T_sim = mapminmax("reverse", sim(net, mapminmax("apply", P_test, ps_input)), ps_output)
error = T_test - T_sim
print(f"RMSE: {np.sqrt(mse(error)):.2f}")
print(f"MAE: {mae(error):.2f}")
print(f"R2: {1 - sse(error) / sse(T_test - T_test.mean()):.3f}")

plotregression(T_test, T_sim, "Test").savefig("regression.png")
# To predict: nnclone sim model.mat new.csv --input-ps ps_input --output-ps ps_output
save("model.mat", net=net, ps_input=ps_input, ps_output=ps_output)
