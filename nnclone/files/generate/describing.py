"""From a network's state to its `Recipe`."""

from collections.abc import Mapping, Sequence
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from itertools import islice

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.topology import BIAS, Link, Source, Topology
from nnclone.errors import counted
from nnclone.files.generate import operations
from nnclone.files.generate.operations import NET_INPUT_CODE, WEIGHT_CODE, Operation
from nnclone.files.generate.recipe import (
    Assignment,
    Call,
    Constant,
    Expression,
    Recipe,
    Row,
    Signal,
    Stack,
    Stage,
    Taps,
)
from nnclone.files.generate.transfers import IDENTITY, LOGSIG, SOFTMAX, TRANSFER_CODE
from nnclone.functions.transforms import FlagUnknowns, KeepRows, Project, Rescale, Transform
from nnclone.network.columns import columns_of, label_text
from nnclone.network.parts import LayerTraits
from nnclone.network.ports import Port
from nnclone.network.state import State

Names = tuple[str, ...]


def describe_steps(
    state: State,
    input_names: Sequence[str] | None,
    output_names: Sequence[str] | None,
    *,
    in_time: bool,
) -> Recipe:
    """Return a network's steps. `in_time` makes the layers read their sources from histories."""
    topology, columns = state.topology, columns_of(state)
    classes = columns.classes if columns and output_names is None else ()
    if columns and input_names is None:
        input_names = columns.input_names()
    if columns and output_names is None:
        output_names = columns.output_names(state.output.size)
    names_by_input = _by_port(input_names, state.inputs, "input")
    names_by_output = _by_port(output_names, state.outputs, "output")

    inputs = [_input(state, number, names) for number, names in enumerate(names_by_input, 1)]
    layer_outputs = [_signal("a", f"{n}", ("",) * l.size) for n, l in enumerate(topology.layers, 1)]
    outputs = []
    for position, (layer, names) in enumerate(zip(topology.outputs, names_by_output, strict=True)):
        outputs.append(_output(state, position + 1, layer_outputs[layer - 1], names))
    layers = [
        _layer(state, number, [stage.result for stage in inputs], layer_outputs, in_time)
        for number in _running_order(topology)
    ]
    ranges, example = _ranges_and_example(state)
    return Recipe(
        str(state.name),
        inputs,
        layers,
        outputs,
        topology.input_delay,
        topology.layer_delay,
        state.flat_targets and state.output.size == 1,
        ranges,
        example,
        tuple(map(label_text, classes)),
    )


def _by_port(names: Sequence[str] | None, ports: Sequence[Port], kind: str) -> list[Names]:
    rows = sum(port.size for port in ports)
    listed = [""] * rows if names is None else [names] if isinstance(names, str) else list(names)
    if len(listed) != rows:
        raise ValueError(
            f"The network has {counted(rows, kind + ' row')}, so it needs "
            f"{counted(rows, kind + ' name')}, but got {len(listed)}."
        )
    remaining = map(str, listed)
    return [tuple(islice(remaining, port.size)) for port in ports]


def _ranges_and_example(state: State) -> tuple[Array, Array]:
    ranges = state.input.ranges.copy()
    first_categories: list[int] = []
    other_categories: list[int] = []
    row = 0
    for column in columns.inputs if (columns := columns_of(state)) else ():
        if column.categories:
            first_categories.append(row)
            other_categories += range(row + 1, row + len(column.categories))
        elif np.isfinite([column.low, column.high]).all():
            ranges[row] = column.low, column.high
        row += len(column.row_names())
    example = np.where(np.isfinite(ranges), ranges, 0).mean(axis=1)
    example[first_categories], example[other_categories] = 1, 0
    # A radial network says nothing far from its centres, so one of those is the better example.
    first = state.topology.layers[0]
    for link in first.links if first.transfer.is_bump and len(state.inputs) == 1 else ():
        if link.source.is_input and link.function.is_distance and link.delays == (0,):
            centre = state.topology.part(state.weights, 1, link.source)[0]
            example = np.nan_to_num(state.input.reverse(centre[:, None]).ravel())
    return ranges, example


def _running_order(topology: Topology) -> list[int]:
    needs = {
        number: [l.source.number for l in layer.links if l.source.is_layer and not l.delays[0]]
        for number, layer in enumerate(topology.layers, start=1)
    }
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError:
        raise ValueError("The network has a loop without a delay, so it cannot run.") from None


def _code(table: Mapping[str, Operation], name: str, kind: str) -> Operation:
    if name not in table:
        raise ValueError(f"genFunction cannot write your own {kind} function {name!r}.")
    return table[name]


def _symbol(letter: str, label: str) -> str:
    return f"{letter}^{{({label.replace('_', ',')})}}" if label else letter


def _signal(letter: str, label: str, row_names: Names) -> Signal:
    return Signal(letter + label, _symbol(letter, label), row_names)


def _layer(
    state: State, number: int, inputs: list[Signal], layers: list[Signal], in_time: bool
) -> Stage:
    topology = state.topology
    layer, result = topology.layers[number - 1], layers[number - 1]
    if not layer.links:
        raise ValueError(
            f"No input or layer is connected to layer {number}. Connect the layer, or remove it."
        )
    terms: list[Expression] = []
    for link in layer.links:
        source = (inputs if link.source.is_input else layers)[link.source.number - 1]
        weights = _weights(state, number, link.source, source.row_names * len(link.delays))
        operation = _code(WEIGHT_CODE, link.function.name, "weight")
        terms.append(
            Call(operation, (weights, _taps(topology, link, source) if in_time else source))
        )
    if layer.has_bias:
        bias = topology.part(state.weights, number, BIAS)
        terms.append(Constant(f"b{number}", _symbol("b", f"{number}"), bias))
    join = _code(NET_INPUT_CODE, layer.net_input.name, "net input")
    total = reduce(lambda so_far, term: Call(join, (so_far, term)), terms)

    transfer = _code(TRANSFER_CODE, layer.transfer.name, "transfer")
    if transfer is SOFTMAX and layer.size == 1:  # as in the engine
        transfer = LOGSIG
    if transfer is IDENTITY or not layer.size:
        assignments = [Assignment(result, total)]
    else:
        n = _signal("n", f"{number}", result.row_names)
        assignments = [Assignment(n, total), Assignment(result, Call(transfer, (n,)))]
    name = str(state.layer_traits[number - 1].name)
    name = "" if name == LayerTraits().name else name  # the default says nothing
    return Stage(f"Layer {number}", name, number, None, assignments, result)


def _weights(state: State, layer: int, source: Source, column_names: Names) -> Constant:
    kind, label = "IW" if source.is_input else "LW", f"{layer}_{source.number}"
    values = state.topology.part(state.weights, layer, source)
    return Constant(kind + label, _symbol(rf"\mathit{{{kind}}}", label), values, column_names)


def history_name(layer: int) -> str:
    """Return the variable that holds a layer's initial states and its outputs at all steps."""
    return f"A{layer}"


def _taps(topology: Topology, link: Link, source: Signal) -> Taps:
    """A history starts with the initial states, so the present lies that many steps further on."""
    if link.source.is_input:
        return Taps(source.name, tuple(topology.input_delay - delay for delay in link.delays))
    offsets = tuple(topology.layer_delay - delay for delay in link.delays)
    return Taps(history_name(link.source.number), offsets)


def _input(state: State, number: int, names: Names) -> Stage:
    port, own = state.inputs[number - 1], f"{number}" if len(state.inputs) > 1 else ""
    source = result = _signal("x", own, names)
    assignments = []
    for step, transform in enumerate(port.transforms, start=1):
        label = _step_label(own, step, port)
        value = _applied(transform, result, f"x{own}_step{step}", label)
        result = _signal("p", label, _names_after(transform, result.row_names))
        assignments.append(Assignment(result, value))
    return Stage(f"Input {own}".strip(), "", number, source, assignments, result)


def _output(state: State, number: int, source: Signal, names: Names) -> Stage:
    """The processing runs backwards, from the layer's output to the user's units."""
    port, own = state.outputs[number - 1], f"{number}" if len(state.outputs) > 1 else ""
    y = result = _signal("y", own, names)
    assignments = [] if port.transforms else [Assignment(y, source)]
    for step, transform in enumerate(port.transforms, start=1):
        label = _step_label(own, step, port)
        is_last = step == len(port.transforms)
        before = source if is_last else _signal("q", label, _names_after(transform, names))
        value = _reversed(transform, before, f"y{own}_step{step}", label)
        assignments.insert(0, Assignment(result, value))
        result, names = before, before.row_names
    return Stage(f"Output {own}".strip(), "", number, source, assignments, y)


def _step_label(own: str, step: int, port: Port) -> str:
    return "_".join(filter(None, [own, f"{step}" if len(port.transforms) > 1 else ""]))


def _names_after(transform: Transform, names: Names) -> Names:
    if isinstance(transform, Project):
        return ("",) * len(transform.matrix)
    if isinstance(transform, KeepRows):
        return tuple(names[row] for row in transform.keep)
    after = []
    for row, name in enumerate(names):
        after.append(name)
        if isinstance(transform, FlagUnknowns) and row in transform.unknown:
            after.append(name and f"{name} is known")
    return tuple(after)


def _scaling(step: Rescale, prefix: str, letters: str, label: str) -> list[Constant]:
    columns = {"xoffset": step.xoffset, "gain": step.gain, "yoffset": step.yoffset}
    return [
        Constant(f"{prefix}_{name}", _symbol(letter, label), values)
        for letter, (name, values) in zip(letters, columns.items(), strict=True)
    ]


def _applied(step: Transform, x: Signal, prefix: str, label: str) -> Expression | Stack:
    if isinstance(step, Rescale):
        return Call(operations.SCALE, (x, *_scaling(step, prefix, "cgd", label)))
    if isinstance(step, Project):
        matrix = Constant(f"{prefix}_transform", _symbol("T", label), step.matrix, x.row_names)
        return Call(operations.DOTPROD, (matrix, x))
    if isinstance(step, KeepRows):
        return Stack(x, tuple(Row(x, row) for row in step.keep.tolist()))
    assert isinstance(step, FlagUnknowns)
    means = dict(zip(step.unknown.tolist(), step.means.ravel().tolist(), strict=True))
    rows: list[Expression] = []
    for row in range(x.size):
        value = Row(x, row)
        if row in means:
            rows.append(Call(operations.FILL_UNKNOWN, (value, means[row])))
            rows.append(Call(operations.IS_KNOWN, (value,)))
        else:
            rows.append(value)
    return Stack(x, tuple(rows))


def _reversed(step: Transform, y: Signal, prefix: str, label: str) -> Expression | Stack:
    if isinstance(step, Rescale):
        return Call(operations.UNSCALE, (y, *_scaling(step, prefix, "CGD", label)))
    if isinstance(step, Project):
        matrix = Constant(f"{prefix}_inverse", _symbol("U", label), step.inverse, y.row_names)
        return Call(operations.DOTPROD, (matrix, y))
    rows: list[Expression]
    if isinstance(step, KeepRows):
        rows = [Call(operations.CONSTANT_ROW, (y, c)) for c in step.constants.ravel().tolist()]
        for position, row in enumerate(step.keep.tolist()):
            rows[row] = Row(y, position)
        return Stack(y, tuple(rows))
    assert isinstance(step, FlagUnknowns)
    rows = [Row(y, row) for row in step.value_rows.tolist()]
    for row, flag in zip(step.unknown.tolist(), step.flag_rows.tolist(), strict=True):
        rows[row] = Call(operations.IF_KNOWN, (rows[row], Row(y, flag)))
    return Stack(y, tuple(rows))
