"""The functions that make networks with delays, for time series."""

from typing import Any

from nnclone.arrays import Data
from nnclone.cell import Cell
from nnclone.engine.topology import Link
from nnclone.errors import notice
from nnclone.network import feedback
from nnclone.network.network import Network
from nnclone.network.state import State
from nnclone.network.views.links import as_delays
from nnclone.network.views.ports import FEEDBACK_MODES
from nnclone.optimize.trainers import TRAINERS
from nnclone.parameters import FunctionOrName
from nnclone.toolbox.building import (
    LinksInto,
    chained,
    given_or,
    layer_sizes,
    mark_feedback,
    recurrent,
    taking_pairs,
    tapped,
    unconfigured,
)

_PLOTS = ("plotperform", "plottrainstate", "ploterrhist", "plotregression")
_SERIES_PLOTS = ("plotresponse", "ploterrcorr", "plotinerrcorr")


def _for_series(
    name: str, hidden_sizes: Data, trainer: Any, links_into: LinksInto, inputs: int = 1
) -> State:
    state = unconfigured(f"{name} Neural Network", hidden_sizes, trainer, links_into, inputs)
    state.divide_mode = "time"
    state.stored["plotFcns"] = [*_PLOTS, *_SERIES_PLOTS]
    return state


def _name_ports(state: State, input_names: str) -> None:
    inputs = [port.with_role(name=n) for port, n in zip(state.inputs, input_names, strict=True)]
    state.set_ports(inputs, [port.with_role(name="y") for port in state.outputs])


def _autoregressive(
    name: str, delays: dict[str, tuple[int, ...]], hidden_sizes: Data, mode: Any, trainer: Any
) -> State:
    """`delays` has the inputs' names as its keys. The last input is the feedback."""
    mode = given_or(mode, "open")
    if mode in TRAINERS:  # the first releases had the trainer in this place
        mode, trainer = "open", mode
    mode = FEEDBACK_MODES.checked("feedbackMode", mode)
    if 0 in delays["y"]:
        notice(
            "The feedback delays include 0, so the network gets as an input the same target that "
            "it should forecast. Its errors will be small, but they say nothing about real "
            "forecasts. Start the delays at 1."
        )
    state = _for_series(name, hidden_sizes, trainer, tapped(*delays.values()), len(delays))
    _name_ports(state, "".join(delays))
    mark_feedback(state)
    feedback.set_mode(state, state.topology.outputs[0], mode)
    return state


@taking_pairs
def timedelaynet(
    inputDelays: Data = (1, 2), hiddenSizes: Data = 10, trainFcn: FunctionOrName = "trainlm"
) -> Network:
    """Make a network that computes y(t) from earlier inputs x(t - d).

    It scales its data as `feedforwardnet` does, and divides the time steps 70/15/15.

    Parameters
    ----------
    inputDelays : list of int
        The delays d, rising. MATLAB's ``0:2`` is ``[0, 1, 2]`` or ``range(3)``.
    hiddenSizes : int or list of int
    trainFcn : str

    Examples
    --------
    >>> timedelaynet(range(1, 5), 8).numInputDelays
    4
    """
    links_into = tapped(as_delays(inputDelays, "inputDelays"))
    state = _for_series("Time Delay", hiddenSizes, trainFcn, links_into)
    _name_ports(state, "x")
    return Network(state)


@taking_pairs
def narnet(
    feedbackDelays: Data = (1, 2),
    hiddenSizes: Data = 10,
    feedbackMode: str = "open",
    trainFcn: FunctionOrName = "trainlm",
) -> Network:
    """Make a network that forecasts a series y(t) from its own earlier values y(t - d).

    The arguments are those of `narxnet`.

    Examples
    --------
    >>> net = narnet([1, 2, 3], 5)
    >>> net.numInputs, closeloop(net).numInputs
    (1, 0)
    """
    delays = {"y": as_delays(feedbackDelays, "feedbackDelays")}
    state = _autoregressive("NAR", delays, hiddenSizes, feedbackMode, trainFcn)
    state.stored["plotFcns"].remove("plotinerrcorr")
    return Network(state)


@taking_pairs
def narxnet(
    inputDelays: Data = (1, 2),
    feedbackDelays: Data = (1, 2),
    hiddenSizes: Data = 10,
    feedbackMode: str = "open",
    trainFcn: FunctionOrName = "trainlm",
) -> Network:
    """Make a network that forecasts y(t) from earlier values of y and of an input x.

    It scales its data as `feedforwardnet` does, and divides the time steps 70/15/15.

    Parameters
    ----------
    inputDelays, feedbackDelays : list of int
        The delays on x and on y, rising. MATLAB's ``1:2`` is ``[1, 2]`` or ``range(1, 3)``.
    hiddenSizes : int or list of int
    feedbackMode : {'open', 'closed', 'none'}
        An open loop reads the measured y, as input 2. A closed loop reads its own outputs.
    trainFcn : str

    Examples
    --------
    >>> narxnet([0, 1], [1, 2, 3], 5).inputWeights[1,2].delays.tolist()
    [1, 2, 3]
    """
    delays = {
        "x": as_delays(inputDelays, "inputDelays"),
        "y": as_delays(feedbackDelays, "feedbackDelays"),
    }
    return Network(_autoregressive("NARX", delays, hiddenSizes, feedbackMode, trainFcn))


@taking_pairs
def distdelaynet(
    delays: Data = (1, 2), hiddenSizes: Data = 10, trainFcn: FunctionOrName = "trainlm"
) -> Network:
    """Make a network with delays before every layer.

    Parameters
    ----------
    delays : list of lists of int
        The delays into each layer, the output layer included. One flat list serves all layers.
    hiddenSizes : int or list of int
    trainFcn : str

    Examples
    --------
    >>> distdelaynet([[1, 2], [0, 1]], 5).layerWeights[2,1].delays.tolist()
    [0, 1]
    """
    count = len(layer_sizes(hiddenSizes, "hiddenSizes")) + 1
    is_listed = isinstance(delays, list | tuple) and any(hasattr(d, "__len__") for d in delays)
    given = list(delays) if is_listed or isinstance(delays, Cell) else [delays] * count
    if len(given) != count:
        raise ValueError(
            f"delays needs a list for each of the {count} layers, the output layer included, but "
            f"has {len(given)}."
        )
    per_layer = [as_delays(entry, "delays") for entry in given]

    def links_into(number: int, count: int) -> tuple[Link, ...]:
        return (chained(number, count)[0]._replace(delays=per_layer[number - 1]),)

    return Network(_for_series("Distributed Delay", hiddenSizes, trainFcn, links_into))


def _loop_delays(delays: Data) -> tuple[int, ...]:
    checked = as_delays(delays, "layerDelays")
    if 0 in checked:
        raise ValueError("layerDelays must start at 1: a layer cannot read its present output.")
    return checked


@taking_pairs
def layrecnet(
    layerDelays: Data = (1, 2), hiddenSizes: Data = 10, trainFcn: FunctionOrName = "trainlm"
) -> Network:
    """Make a network in which each hidden layer also reads its own earlier outputs.

    As in MATLAB, it divides the sequences and not the time steps. For a single series, set
    ``net.divideMode = 'time'`` to get validation and test sets.

    Parameters
    ----------
    layerDelays : list of int
        The delays in each loop, rising from 1.
    hiddenSizes : int or list of int
    trainFcn : str

    Examples
    --------
    >>> layrecnet([1, 2], 5).LW[1,1].shape
    (5, 10)
    """
    links_into = recurrent(_loop_delays(layerDelays))
    state = _for_series("Layer Recurrent", hiddenSizes, trainFcn, links_into)
    state.divide_mode = "sample"
    return Network(state)


@taking_pairs
def elmannet(
    layerdelays: Data = (1, 2), hiddenSizes: Data = 10, trainFcn: FunctionOrName = "trainlm"
) -> Network:
    """Make an Elman network: a `layrecnet` that divides the time steps.

    Examples
    --------
    >>> elmannet(1, 5).LW[1,1].shape
    (5, 5)
    """
    state = _for_series("Elman", hiddenSizes, trainFcn, recurrent(_loop_delays(layerdelays)))
    state.stored["derivFcn"] = "staticderiv"  # only a label: MATLAB's gradient is exact here too
    return Network(state)
