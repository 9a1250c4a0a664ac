"""Make the scaling that a script did by hand a part of its network."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nnclone.errors import counted
from nnclone.functions.processing import PROCESSING, scalar
from nnclone.functions.transforms import Rescale
from nnclone.network.network import Network, state_of
from nnclone.network.ports import Port, Step
from nnclone.structs import Struct


def is_settings(value: Any) -> bool:
    """Tell whether `value` is the `ps` of a processing function."""
    is_struct = isinstance(value, Struct | Mapping)
    has_fields = is_struct and all(field in value for field in ("name", "xrows", "yrows"))
    return has_fields and isinstance(value["name"], str) and value["name"] in PROCESSING


def may_scale(ps: Struct, port: Port) -> bool:
    """Tell whether the data that a port was fitted to may have come out of `ps`."""
    if scalar(ps.yrows) != port.size:
        return False
    if "ymin" not in ps or np.isinf(port.ranges).any():
        return True
    # Scaled rows end at ymin and ymax, or a little within. Constant rows are left as they were.
    low, high = scalar(ps.ymin), scalar(ps.ymax)
    return bool(np.median(np.abs(port.ranges - [low, high])) < (high - low) / 2)


def with_hand_scaling(net: Network, input_ps: Any = None, output_ps: Any = None) -> Network:
    """Return a network that takes and gives raw values.

    Each `ps` may be a list, in the order in which the script applied them to its data.
    """
    if not (input_ps or output_ps):
        return net
    state = state_of(net).copy()
    state.check_ready()
    if len(state.inputs) != 1 or len(state.outputs) != 1:
        raise ValueError(
            "Saved scaling can be added only to a network of one input and one output."
        )
    [inputs], [outputs] = state.inputs, state.outputs
    for ps in reversed(_listed(input_ps)):
        inputs = _behind(ps, inputs, "inputs")
    for ps in reversed(_listed(output_ps)):
        outputs = _behind(ps, outputs, "outputs")
    state.set_ports([inputs], [outputs])
    return Network(state)


def _listed(given: Any) -> Sequence[Any]:
    return given if isinstance(given, list | tuple) else [] if given is None else [given]


def _behind(ps: Any, port: Port, role: str) -> Port:
    """Return the port with one more step, on the side of the raw data."""
    if not is_settings(ps):
        raise TypeError(
            f"The scaling of the {role} must be a struct such as ps in [y, ps] = mapminmax(x)."
        )
    ps = ps if isinstance(ps, Struct) else Struct(ps)
    if (rows := int(scalar(ps.yrows))) != port.size:
        raise ValueError(
            f"The network has {counted(port.size, role.removesuffix('s'))}, but the given scaling "
            f"was fitted to {rows}. Check that the settings of the inputs and of the outputs are "
            "not swapped."
        )
    processing = PROCESSING[ps.name]
    transform = processing.transform(ps)
    if isinstance(transform, Rescale):
        ranges = transform.reverse(port.ranges)
    else:  # the ranges of mixed or dropped rows cannot be found again
        ranges = np.full((int(scalar(ps.xrows)), 2), [-np.inf, np.inf])
    step = Step(processing, processing.parameters({}), ps, transform)
    return Port([step, *port.steps], ranges, port.processed_ranges, port.has_unknowns, port.role)
