"""A thesis script: classify irises with a 4-8-3 network, and draw its figures."""

import matplotlib.pyplot as plt
import numpy as np

from nnclone import *

rng(0)
x, t = iris_dataset()
order = randperm(150)
input_train, output_train = x[:, order[:100]], t[:, order[:100]]
input_test, output_test = x[:, order[100:]], t[:, order[100:]]

[inputn, inputps] = mapminmax(input_train, 0, 1)
inputn_test = mapminmax("apply", input_test, inputps)

net = newff(inputn, output_train, 8, ["tansig", "purelin"], "trainlm")
net.trainParam.epochs = 1000
net.trainParam.goal = 1e-5
net.trainParam.min_grad = 1e-6
[net, tr] = train(net, inputn, output_train)

predicted, actual = vec2ind(sim(net, inputn_test)), vec2ind(output_test)
accuracy = 100 * np.mean(predicted == actual)
print(f"{tr.stop} Best epoch: {tr.best_epoch}")
print(f"Test accuracy: {accuracy:.0f}%")

plt.figure()
plt.plot(actual, "bo", predicted, "r*")
plt.legend(["True class", "Predicted class"])
plt.title(f"Test accuracy {accuracy:.0f}%")
plt.savefig("prediction.png")
plotperform(tr).savefig("performance.png")
plottrainstate(tr).savefig("state.png")
view(net).savefig("network.png")
