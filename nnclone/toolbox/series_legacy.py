"""The older functions that make networks with delays. Each has the two forms of `newff`."""

from typing import Any

from nnclone.arrays import Data
from nnclone.engine.topology import Link, from_layer
from nnclone.network import feedback
from nnclone.network.network import Network
from nnclone.network.views.links import as_delays
from nnclone.sequences import is_sequence
from nnclone.toolbox.building import (
    DEFAULT,
    Choices,
    LinksInto,
    from_data,
    from_ranges,
    in_either_form,
    is_old_form,
    old_form_choices,
    recurrent,
    tapped,
)


def newelm(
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
    """Make an Elman network, whose hidden layers read their own outputs of one step before.

    Both forms and all arguments are those of `newff`, but the default trainer is 'traingdx'.

    Examples
    --------
    >>> newelm([[0, 1]], [5, 1], ['tansig', 'purelin']).LW[1,1].shape
    (5, 5)
    """
    choices = Choices(TF, BTF, BLF, PF, IPF, OPF, DDF)
    state = in_either_form(P, T, S, choices, recurrent((1,)), "traingdx")
    state.stored["derivFcn"] = "staticderiv"
    return Network(state)


def newfftd(
    P: Data,
    T: Data,
    ID: Data,
    S: Data = DEFAULT,
    TF: Any = DEFAULT,
    BTF: Any = DEFAULT,
    BLF: Any = DEFAULT,
    PF: Any = DEFAULT,
    IPF: Any = DEFAULT,
    OPF: Any = DEFAULT,
    DDF: Any = DEFAULT,
) -> Network:
    """Make a feed-forward network with the input delays ID.

    Call ``newfftd(P, T, ID, S, TF, ...)``, or in the old form ``newfftd(PR, ID, S, TF, ...)``.
    The other arguments are those of `newff`.

    Examples
    --------
    >>> newfftd([[0, 1]], [0, 1, 2], [5, 1], ['tansig', 'purelin']).IW[1,1].shape
    (5, 3)
    """
    choices = Choices(TF, BTF, BLF, PF, IPF, OPF, DDF)
    if is_old_form(P, ID, S, TF):
        links_into = tapped(as_delays(T, "ID"))
        return Network(from_ranges(P, ID, old_form_choices(S, choices), links_into))
    return Network(from_data(P, T, S, choices, tapped(as_delays(ID, "ID"))))


def newnarxsp(
    P: Data,
    T: Data,
    ID: Data,
    OD: Data,
    S: Data = DEFAULT,
    TF: Any = DEFAULT,
    BTF: Any = DEFAULT,
    BLF: Any = DEFAULT,
    PF: Any = DEFAULT,
    IPF: Any = DEFAULT,
    OPF: Any = DEFAULT,
    DDF: Any = DEFAULT,
) -> Network:
    """Make a NARX network with an open loop, input delays ID and output delays OD.

    Call ``newnarxsp(P, T, ID, OD, S, TF, ...)``, or in the old form
    ``newnarxsp(PR, ID, OD, S, TF, ...)``, where PR is a cell with the ranges of the input and of
    the output. The other arguments are those of `newff`.

    Examples
    --------
    >>> newnarxsp([[0, 1]], [[0, 5]], [1, 2], [1, 2, 3], 4).IW[1,2].shape
    (4, 3)
    """
    choices = Choices(TF, BTF, BLF, PF, IPF, OPF, DDF)
    has_two_ranges = is_sequence(P) and len(P) == 2 and not is_sequence(T)
    if has_two_ranges or is_old_form(P, OD, S, TF):
        if not has_two_ranges:
            raise ValueError("PR must be a cell of two ranges: the input's and the output's.")
        links_into = tapped(as_delays(T, "ID"), as_delays(ID, "OD"))
        old_choices = old_form_choices(S, choices)
        return Network(from_ranges(P[0], OD, old_choices, links_into, feedback_ranges=P[1]))
    links_into = tapped(as_delays(ID, "ID"), as_delays(OD, "OD"))
    return Network(from_data(P, T, S, choices, links_into, open_loop=True))


def newnarx(
    P: Data,
    T: Data,
    ID: Data,
    OD: Data,
    S: Data = DEFAULT,
    TF: Any = DEFAULT,
    BTF: Any = DEFAULT,
    BLF: Any = DEFAULT,
    PF: Any = DEFAULT,
    IPF: Any = DEFAULT,
    OPF: Any = DEFAULT,
    DDF: Any = DEFAULT,
) -> Network:
    """Make a NARX network with a closed loop, input delays ID and output delays OD.

    Call ``newnarx(P, T, ID, OD, S, TF, ...)``, or in the old form
    ``newnarx(PR, ID, OD, S, TF, ...)``. The other arguments are those of `newff`.

    Examples
    --------
    >>> newnarx([[0, 1]], [[0, 5]], [1, 2], [1, 2, 3], 4).LW[1,2].shape
    (4, 3)
    """
    choices = Choices(TF, BTF, BLF, PF, IPF, OPF, DDF)
    if is_old_form(P, OD, S, TF):
        state = from_ranges(P, OD, old_form_choices(S, choices), _closed_loop(T, ID))
    else:
        state = from_data(P, T, S, choices, _closed_loop(ID, OD))
    feedback.set_mode(state, state.topology.outputs[0], "closed")
    return Network(state)


def _closed_loop(ID: Data, OD: Data) -> LinksInto:
    forward, delays = tapped(as_delays(ID, "ID")), as_delays(OD, "OD")

    def links_into(number: int, count: int) -> tuple[Link, ...]:
        loop = [Link(from_layer(count), delays)] if number == 1 else []
        return (*forward(number, count), *loop)

    return links_into
