"""Pattern recognition: tell three wine cultivars apart, and score each set by its mask."""

import numpy as np

from nnclone import *

rng(0)
x, t = wine_dataset()
net = patternnet(10, "trainscg")
net.input.processFcns = ["removeconstantrows", "mapminmax"]
net.divideFcn = "dividerand"
net.divideParam.trainRatio = 70 / 100
net.divideParam.valRatio = 15 / 100
net.divideParam.testRatio = 15 / 100
net.performFcn = "crossentropy"
[net, tr] = train(net, x, t)

y = net(x)
print(f"Training cross-entropy: {perform(net, t * tr.trainMask[1], y):.4f}")
print(f"Test cross-entropy: {perform(net, t * tr.testMask[1], y):.4f}")
print(f"Wrong among all: {100 * np.mean(vec2ind(t) != vec2ind(y)):.1f}%")
[c, cm] = confusion(t[:, tr.testInd], y[:, tr.testInd], nargout=2)
print(f"Wrong in the test set: {100 * c:.1f}%")
print(cm)

plotconfusion(t[:, tr.testInd], y[:, tr.testInd], "Test").savefig("confusion.png")
plotroc(t, y).savefig("roc.png")
genFunction(net, "cultivar.py")
