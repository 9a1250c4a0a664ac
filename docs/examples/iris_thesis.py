from nnclone.matlab import (
    Cell, clc, close, figure, fprintf, hold, iris_dataset, legend, length, mapminmax, newff,
    num2str, plot, plotperform, randperm, sim, sum, title, train, vec2ind, xlabel, ylabel,
)

# A thesis script: classify irises with a 4-8-3 network, and draw its figures.
# It sets no seed, so try: nnclone run iris_thesis.m --seeds 100 --report accuracy
# clear
clc()
close('all')

# %% Split the samples at random
x, t = iris_dataset(nargout=2)
order = randperm(150)
input_train = x[:, order[0, :100].astype(int) - 1]
output_train = t[:, order[0, :100].astype(int) - 1]
input_test = x[:, order[0, 100:].astype(int) - 1]
output_test = t[:, order[0, 100:].astype(int) - 1]

# %% Scale the inputs to [0, 1]
inputn, inputps = mapminmax(input_train, 0, 1, nargout=2)
inputn_test = mapminmax('apply', input_test, inputps)

# %% Train
hiddennum = 8
net = newff(inputn, output_train, hiddennum, Cell(['tansig', 'purelin']), 'trainlm')
net.trainParam.epochs = 1000
net.trainParam.goal = 1e-5
net.trainParam.min_grad = 1e-6
net, tr = train(net, inputn, output_train, nargout=2)

# %% Test
predicted = vec2ind(sim(net, inputn_test))
actual = vec2ind(output_test)
accuracy = 100 * sum(predicted == actual) / length(actual)
fprintf('Test accuracy: %.0f%%\\n', accuracy)

# %% Draw
figure()
plot(actual, 'bo')
hold('on')
plot(predicted, 'r*')
legend('True class', 'Predicted class')
xlabel('Test sample')
ylabel('Class')
title('Test accuracy ' + num2str(accuracy) + '%')
figure()
plotperform(tr)

# Written by nnclone port for 'iris_thesis.m' (checksum bdd417f38b51).
