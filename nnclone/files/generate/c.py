"""A network as one C99 function for one sample. It needs math.h alone, and is also valid C++."""

import math
import textwrap

from nnclone.files.generate.matrix_program import listed, wrapped
from nnclone.files.generate.recipe import (
    Assignment,
    Call,
    Constant,
    Operand,
    Recipe,
    Row,
    Signal,
    Stack,
    one_row,
)


def c_program(recipe: Recipe, name: str) -> str:
    """Return the source of the function ``<name>_predict``."""
    parameters = [f"const double {signal.name}[{signal.size}]" for signal in recipe.arguments]
    parameters += [f"double {signal.name}[{signal.size}]" for signal in recipe.results]
    # The ending keeps the name apart from C's keywords and from all that math.h declares.
    signature = f"void {name}_predict({listed(parameters)})"
    comments = ["The outputs of a neural network for one sample, with its scaling."]
    comments += recipe.comments(lambda signal, row: f"{signal.name}[{row}]")
    functions = [text for operation in recipe.operations() for text in operation.c_functions]
    parts = [
        "\n".join(f"// {line}" for line in comments),
        "#include <math.h>",
        f"{signature};",
        *map(_constant, recipe.constants()),
        *dict.fromkeys(functions),
        f"{signature}\n{{\n{textwrap.indent(_body(recipe), '    ')}\n}}",
    ]
    return "\n\n".join(parts) + "\n"


def _number(value: float) -> str:
    if math.isnan(value):
        return "(double)NAN"
    return repr(value).replace("inf", "HUGE_VAL")


def _constant(constant: Constant) -> str:
    values = constant.values
    if constant.column_names is None:
        shape = f"[{len(values)}]"
        text = wrapped(list(map(_number, values.ravel().tolist())), ",\n    ")
    else:
        shape = "[{}][{}]".format(*values.shape)
        rows = (wrapped(list(map(_number, row)), ",\n     ") for row in values.tolist())
        text = ",\n    ".join(f"{{{row}}}" for row in rows)
    return f"static const double {constant.name}{shape} = {{\n    {text}\n}};"


def _body(recipe: Recipe) -> str:
    lines = []
    for stage in recipe.stages:
        if stage.assignments:
            lines += ["", f"// {stage.title}" + (f": {stage.name!r}" if stage.name else "")]
        for assignment in stage.assignments:
            result = assignment.result
            if result not in recipe.results:
                lines.append(f"double {result.name}[{result.size}];")
            lines += _statements(assignment)
    return "\n".join(lines[1:])


def _statements(assignment: Assignment) -> list[str]:
    result, value = assignment
    if isinstance(value, Stack):
        rows = (one_row(row, "c", _fields) for row in value.rows)
        return [f"{result.name}[{position}] = {row};" for position, row in enumerate(rows)]
    text = one_row(value, "c", _fields, result=result.name)
    if isinstance(value, Call) and "$result" in value.operation.c:
        return [f"{text};"]
    return [f"for (int i = 0; i < {result.size}; i++) {result.name}[i] = {text};"]


def _fields(operand: Operand) -> dict[str, str]:
    match operand:
        case Signal(name):
            return {"": f"{name}[i]", "_all": name, "_size": str(operand.size)}
        case Constant(name):
            return {"": f"{name}[i]", "_all": f"{name}[i]"}
        case Row(signal, position):
            return {"": f"{signal.name}[{position}]"}
    assert isinstance(operand, float)
    return {"": _number(operand)}
