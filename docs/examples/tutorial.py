"""The 4-10-3 logistic network that tutorials write by hand, with its loss and accuracy curves."""

import matplotlib.pyplot as plt
import numpy as np

from nnclone import *

x, t = iris_dataset()
random = np.random.RandomState(0)
order = random.permutation(150)
x_train, t_train = x[:, order[:105]], t[:, order[:105]]
x_test, t_test = x[:, order[105:]], t[:, order[105:]]

net = newff(minmax(x), [10, 3], ["logsig", "logsig"], "traingd", "learngd", "sse")
net.IW[1, 1], net.LW[2, 1] = random.randn(10, 4), random.randn(3, 10)
net.b[1], net.b[2] = np.zeros(10), np.zeros(3)
net.trainParam.epochs = 1000
net.trainParam.min_grad = 0
history: list[tuple[float, float, float]] = []


def accuracy(t, y):
    return 100 * np.mean(vec2ind(t) == vec2ind(y))


def record(net, tr):
    y = net(x_train)
    loss = crossentropy(t_train.ravel(), y.ravel())  # as one row, it is the binary form
    history.append((loss, accuracy(t_train, y), accuracy(t_test, net(x_test))))


figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
for rate in (0.1, 0.01):  # the tutorial's 0.1 is too high to settle
    history.clear()
    net.trainParam.lr = rate / 2  # its loss is half the summed squared error
    # train returns the best epoch's network. The tutorial scores the last, which record sees.
    train(net, x_train, t_train, callback=record)
    losses, accuracies, test_accuracies = np.transpose(history)
    print(f"Last loss at rate {rate}: {losses[-1]:.3f}")
    print(f"Test accuracy at rate {rate}: {test_accuracies[-1]:.1f}%")
    left.plot(losses, label=f"rate {rate}")
    right.plot(accuracies)

left.set(xlabel="Epoch", ylabel="Binary cross-entropy")
right.set(xlabel="Epoch", ylabel="Training accuracy, %")
left.legend()
figure.savefig("curves.png")
