"""A textbook script for MATLAB 7: premnmx, the old form of newff and a validation struct."""

import numpy as np

from nnclone import *

rand("seed", 2)
p = np.linspace(0, 10, 41)
t = 50 + 20 * np.sin(p) * np.exp(-p / 5)
[pn, minp, maxp, tn, mint, maxt] = premnmx(p, t)
VV = struct(P=pn[1::4], T=tn[1::4])

net = newff(minmax(pn), [8, 1], ["tansig", "purelin"], "traingdx")
net.trainParam.showCommandLine = True
net.trainParam.show = 500
net.trainParam.lr = 0.05
net.trainParam.epochs = 2000
net.trainParam.goal = 1e-3
net.trainParam.max_fail = 100
[net, tr] = train(net, pn[::2], tn[::2], [], [], VV)

pnew = p[3::4]
anew = postmnmx(sim(net, tramnmx(pnew, minp, maxp)), mint, maxt)
[m, b, r] = postreg(anew, t[3::4])
print(f"Slope on new points: {m:.3f}")
print(f"R on new points: {r:.3f}")
