"""The functions that make feed-forward networks."""

from typing import Any

from nnclone.arrays import Data
from nnclone.network.network import Network
from nnclone.parameters import FunctionOrName, as_list
from nnclone.toolbox.building import (
    DEFAULT,
    Choices,
    cascaded,
    chained,
    from_data,
    given_or,
    in_either_form,
    unconfigured,
)


def newff(
    P: Data,
    T: Data,
    S: Data = DEFAULT,
    TF: Any = DEFAULT,
    BTF: Any = DEFAULT,
    BLF: Any = DEFAULT,
    PF: Any = DEFAULT,
    IPF: Any = DEFAULT,
    OPF: Any = DEFAULT,
    DDF: Any = DEFAULT,
) -> Network:
    """Make a feed-forward network, in either of MATLAB's two forms, and draw its weights.

    ``newff(P, T, S, TF, BTF, BLF, PF, IPF, OPF, DDF)`` takes its sizes from the data, scales inputs
    and targets to [-1, 1] and splits the samples 70/15/15.
    ``newff(PR, S, TF, BTF, BLF, PF)``, the old form, does none of that. If the third argument is
    a number, the call is the new form. If it lists function names, it is the old form.

    Parameters
    ----------
    P, T : array_like, shapes (R, Q) and (U, Q)
        Inputs and targets. In the old form, ranges PR of shape (R, 2) and the size of every layer.
    S : int or list of int
        Hidden sizes.
    TF : list of str
        A transfer function per layer: tansig then purelin, or in the old form all tansig.
    BTF, BLF, PF : str
        Trainer ('trainlm'), rule for `adapt` ('learngdm') and performance function ('mse').
    IPF, OPF : list of str
        Input and output processing; ``[]`` for none.
    DDF : str
        Division function ('dividerand'); ``''`` for none.

    Returns
    -------
    Network

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> newff(x, t, 8, ['tansig', 'purelin'], 'trainlm').numWeightElements
    67
    >>> newff(minmax(x), [8, 3], ['tansig', 'purelin']).divideFcn
    ''
    """
    return Network(in_either_form(P, T, S, Choices(TF, BTF, BLF, PF, IPF, OPF, DDF), chained))


def newcf(
    P: Data,
    T: Data,
    S: Data = DEFAULT,
    TF: Any = DEFAULT,
    BTF: Any = DEFAULT,
    BLF: Any = DEFAULT,
    PF: Any = DEFAULT,
    IPF: Any = DEFAULT,
    OPF: Any = DEFAULT,
    DDF: Any = DEFAULT,
) -> Network:
    """Make a cascade network: the input and every layer feed all later layers.

    Both forms and all arguments are those of `newff`.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> newcf(x, t, 5).IW[2,1].shape
    (3, 4)
    """
    return Network(in_either_form(P, T, S, Choices(TF, BTF, BLF, PF, IPF, OPF, DDF), cascaded))


def newfit(
    P: Data,
    T: Data,
    S: Data = DEFAULT,
    TF: Any = DEFAULT,
    BTF: Any = DEFAULT,
    BLF: Any = DEFAULT,
    PF: Any = DEFAULT,
    IPF: Any = DEFAULT,
    OPF: Any = DEFAULT,
    DDF: Any = DEFAULT,
) -> Network:
    """Make a network for fitting, with the arguments of ``newff(P, T, S, ...)``.

    Examples
    --------
    >>> newfit(*bodyfat_dataset(), 5).trainFcn
    'trainlm'
    """
    return Network(from_data(P, T, S, Choices(TF, BTF, BLF, PF, IPF, OPF, DDF), chained))


def newpr(
    P: Data,
    T: Data,
    S: Data = DEFAULT,
    TF: Any = DEFAULT,
    BTF: Any = DEFAULT,
    BLF: Any = DEFAULT,
    PF: Any = DEFAULT,
    IPF: Any = DEFAULT,
    OPF: Any = DEFAULT,
    DDF: Any = DEFAULT,
) -> Network:
    """Make a network for patterns: ``newff(P, T, S, ...)`` with a tansig output and trainscg.

    Examples
    --------
    >>> newpr(*iris_dataset(), 5).layers[2].transferFcn
    'tansig'
    """
    net = Network(from_data(P, T, S, Choices(TF, BTF, BLF, PF, IPF, OPF, DDF), chained, "trainscg"))
    names = as_list(given_or(TF, ()), "TF")
    if len(names) < net.numLayers or not names[-1]:
        net.layers[net.numLayers].transferFcn = "tansig"  # MATLAB draws it as purelin first
    return net


def feedforwardnet(hiddenSizes: Data = 10, trainFcn: FunctionOrName = "trainlm") -> Network:
    """Make a tansig network with a linear output. `train` or `configure` gives it its sizes.

    It scales inputs and targets to [-1, 1], and splits the samples 70/15/15.

    Parameters
    ----------
    hiddenSizes : int or list of int
    trainFcn : str

    Returns
    -------
    Network

    Examples
    --------
    >>> x, t = bodyfat_dataset()
    >>> [net, tr] = train(feedforwardnet(10), x, t)
    >>> round(tr.best_vperf, 4)
    26.6393
    """
    return Network(unconfigured("Feed-Forward Neural Network", hiddenSizes, trainFcn))


def fitnet(hiddenSizes: Data = 10, trainFcn: FunctionOrName = "trainlm") -> Network:
    """Make a network for fitting functions: `feedforwardnet` under another name.

    Examples
    --------
    >>> fitnet([8, 4], 'trainbr').numLayers
    3
    """
    return Network(unconfigured("Function Fitting Neural Network", hiddenSizes, trainFcn))


def cascadeforwardnet(hiddenSizes: Data = 10, trainFcn: FunctionOrName = "trainlm") -> Network:
    """Make a `feedforwardnet` whose input and every layer feed all later layers.

    Examples
    --------
    >>> cascadeforwardnet([4, 2]).inputConnect.ravel()
    array([ True,  True,  True])
    """
    feedforwardnet(hiddenSizes)  # MATLAB makes one first, which moves the random stream
    return Network(unconfigured("Cascade-Forward Neural Network", hiddenSizes, trainFcn, cascaded))


def patternnet(
    hiddenSizes: Data = 10,
    trainFcn: FunctionOrName = "trainscg",
    performFcn: FunctionOrName = "crossentropy",
) -> Network:
    """Make a classifier: a `feedforwardnet` with a softmax output, for one-hot targets.

    Parameters
    ----------
    hiddenSizes : int or list of int
    trainFcn, performFcn : str

    Returns
    -------
    Network

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> net = train(patternnet(10), x, t)
    >>> vec2ind(net(x[:, [0, 149]]))
    array([1, 3])
    """
    name = "Pattern Recognition Neural Network"
    trainer = given_or(trainFcn, "trainscg")
    performFcn = given_or(performFcn, "crossentropy")
    return Network(
        unconfigured(name, hiddenSizes, trainer, output="softmax", performance=performFcn)
    )
