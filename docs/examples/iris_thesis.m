% A thesis script: classify irises with a 4-8-3 network, and draw its figures.
% It sets no seed, so try: nnclone run iris_thesis.m --seeds 100 --report accuracy
clear; clc; close all

%% Split the samples at random
[x, t] = iris_dataset;
order = randperm(150);
input_train = x(:, order(1:100));
output_train = t(:, order(1:100));
input_test = x(:, order(101:end));
output_test = t(:, order(101:end));

%% Scale the inputs to [0, 1]
[inputn, inputps] = mapminmax(input_train, 0, 1);
inputn_test = mapminmax('apply', input_test, inputps);

%% Train
hiddennum = 8;
net = newff(inputn, output_train, hiddennum, {'tansig', 'purelin'}, 'trainlm');
net.trainParam.epochs = 1000;
net.trainParam.goal = 1e-5;
net.trainParam.min_grad = 1e-6;
[net, tr] = train(net, inputn, output_train);

%% Test
predicted = vec2ind(sim(net, inputn_test));
actual = vec2ind(output_test);
accuracy = 100 * sum(predicted == actual) / length(actual);
fprintf('Test accuracy: %.0f%%\n', accuracy);

%% Draw
figure
plot(actual, 'bo')
hold on
plot(predicted, 'r*')
legend('True class', 'Predicted class')
xlabel('Test sample')
ylabel('Class')
title(['Test accuracy ', num2str(accuracy), '%'])
figure, plotperform(tr)
