"""`genFunction`: a network as a program that needs nothing of ours."""

import keyword
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnclone.engine.dense.layout import dense_layout
from nnclone.engine.topology import BIAS
from nnclone.files.atomic import FileName, atomic_write
from nnclone.files.generate_languages import Matlab, Python
from nnclone.files.mat.encoding import MATLAB_KEYWORDS, NAME_RULE, is_matlab_name
from nnclone.functions.transfer import BUILT_IN_TRANSFERS
from nnclone.functions.transforms import FlagUnknowns, KeepRows, Project, Rescale, Transform
from nnclone.network.network import Network, state_of
from nnclone.network.state import State
from nnclone.options import named_options

_LANGUAGES: dict[str, Matlab | Python] = {".m": Matlab(), ".py": Python()}


def genFunction(
    net: Network, pathname: FileName = "neural_function", *pairs: Any, **options: Any
) -> None:
    """Write a network, with its scaling, as a stand-alone function named after the file.

    Parameters
    ----------
    net : Network
    pathname : str or path
        ``.py`` gives Python that needs only NumPy. ``.m``, or no ending, gives a function for
        MATLAB or Octave that needs no toolbox. Both map inputs (R, Q) to outputs (U, Q).
    *pairs, **options
        'MatrixOnly', 'yes' leaves out the ``.m`` function's support for a cell of matrices.
        'ShowLinks' changes nothing.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> net = train(patternnet(5), x, t)
    >>> genFunction(net, 'species', 'MatrixOnly', 'yes')
    >>> genFunction(net, 'species.py')
    >>> from runpy import run_path
    >>> np.allclose(run_path('species.py')['species'](x), net(x))
    True
    """
    state = state_of(net)
    named = named_options("genFunction", pairs, ("MatrixOnly", "ShowLinks"), **options)
    matrix_only = str(named.get("MatrixOnly", "no")).lower()
    if matrix_only not in ("yes", "no", "true", "false"):
        raise ValueError(f"MatrixOnly must be 'yes' or 'no', got {named['MatrixOnly']!r}.")
    path = Path(pathname) if Path(pathname).suffix else Path(f"{Path(pathname)}.m")
    if path.suffix not in _LANGUAGES:
        raise ValueError(f"genFunction writes a .m or a .py file, got {path.name!r}.")
    state.check_ready()
    if not dense_layout(state.topology) or state.topology.input_delay or len(state.inputs) > 1:
        raise ValueError("genFunction writes only feed-forward networks with one input.")
    program = _Program(state, _LANGUAGES[path.suffix], matrix_only in ("yes", "true"))
    _check_name(path, program)
    with atomic_write(path) as file:
        file.write(program.text(path.stem).encode("utf-8"))


def _check_name(path: Path, program: "_Program") -> None:
    name = path.stem
    if path.suffix == ".m":
        is_legal, rule = is_matlab_name(name) and name not in MATLAB_KEYWORDS, NAME_RULE
    else:
        is_legal, rule = name.isidentifier() and not keyword.iskeyword(name), "a Python identifier"
    if not is_legal:
        raise ValueError(f"The file gives the function its name: {name!r} must be {rule}.")
    code = re.sub(r"""\"\"\".*|[%#].*|["'][xU].*""", "", program.text("_"))  # less its prose
    if name in re.findall(r"(?<![.\w])[A-Za-z]\w*", code):
        raise ValueError(f"The function's own code uses the name {name!r}. Choose another.")


class _Program:
    """The steps from x to y, which are the same in both languages."""

    def __init__(self, state: State, language: Matlab | Python, matrix_only: bool) -> None:
        self.state, self.language, self.matrix_only = state, language, matrix_only
        self.constants: list[str] = []
        self.statements: list[str] = []
        self.helpers: dict[str, str] = {}
        for number, transform in enumerate(state.input.transforms, start=1):
            self._assign("x", self._applied(transform, f"x_step{number}"))
        for number in range(1, len(state.layer_traits) + 1):
            # repr escapes line breaks, so the user's text cannot leave its comment.
            name = state.layer_traits[number - 1].name
            self.statements.append(f"{language.comment} Layer {number}: {name!r}")
            self._assign(
                "y" if number == len(state.layer_traits) else f"a{number}", self._layer(number)
            )
        for number, transform in reversed(list(enumerate(state.output.transforms, start=1))):
            self._assign("y", self._reversed(transform, f"y_step{number}"))

    def text(self, name: str) -> str:
        state = self.state
        return self.language.program(
            {
                "name": name,
                "title": repr(str(state.name)),
                "inputs": state.input.size,
                "outputs": state.output.size,
                "flat": state.flat_targets and state.output.size == 1,
                "matrix_only": self.matrix_only,
                "constants": self.constants,
                "statements": self.statements,
                "helpers": "\n\n".join(self.helpers.values()),
            }
        )

    def _assign(self, variable: str, value: str) -> None:
        self.statements.append(f"{variable} = {value}{self.language.end}")

    def _constant(self, name: str, values: NDArray[Any]) -> str:
        self.constants.append(f"{name} = {self.language.constant(values)}{self.language.end}")
        return name

    def _call(self, helper: str, value: str, prefix: str = "", **constants: Any) -> str:
        self.helpers[helper] = self.language.helper(helper)
        names = (self._constant(prefix + name, values) for name, values in constants.items())
        return f"{helper}({', '.join([value, *names])})"

    def _product(self, name: str, matrix: NDArray[Any], variable: str) -> str:
        return f"{self._constant(name, matrix)} {self.language.times} {variable}"

    def _layer(self, number: int) -> str:
        topology, weights = self.state.topology, self.state.weights
        layer = topology.layers[number - 1]
        terms = []
        for source, *_ in layer.links:
            name = f"IW{number}_1" if source.is_input else f"LW{number}_{source.number}"
            matrix = topology.part(weights, number, source)
            terms.append(
                self._product(name, matrix, "x" if source.is_input else f"a{source.number}")
            )
        value, transfer = " + ".join(terms), layer.transfer.name
        if layer.has_bias:
            bias = {f"b{number}": topology.part(weights, number, BIAS)}
            value = self._call("add_bias", value, "", **bias)
        if transfer not in BUILT_IN_TRANSFERS:
            raise ValueError(f"genFunction cannot write your own transfer function {transfer!r}.")
        if transfer == "softmax" and layer.size == 1:
            transfer = "logsig"
        return value if transfer == "purelin" else self._call(transfer, value)

    def _rescaling(self, helper: str, variable: str, step: Rescale, name: str) -> str:
        constants = {"xoffset": step.xoffset, "gain": step.gain, "yoffset": step.yoffset}
        return self._call(helper, variable, f"{name}_", **constants)

    def _applied(self, step: Transform, name: str) -> str:
        if isinstance(step, Rescale):
            return self._rescaling("scale_rows", "x", step, name)
        if isinstance(step, KeepRows):
            return self._call("keep_rows", "x", f"{name}_", keep=step.keep)
        if isinstance(step, FlagUnknowns):
            source = np.sort(np.concatenate([np.arange(len(step.value_rows)), step.unknown]))
            constants = {"source": source, "flags": step.flag_rows, "means": step.means}
            return self._call("flag_unknowns", "x", f"{name}_", **constants)
        assert isinstance(step, Project)
        return self._product(f"{name}_transform", step.matrix, "x")

    def _reversed(self, step: Transform, name: str) -> str:
        if isinstance(step, Rescale):
            return self._rescaling("unscale_rows", "y", step, name)
        if isinstance(step, KeepRows):
            constants: dict[str, Any] = {"keep": step.keep, "constants": step.constants}
            return self._call("restore_rows", "y", f"{name}_", **constants)
        if isinstance(step, FlagUnknowns):
            constants = {"keep": step.value_rows, "flags": step.flag_rows}
            return self._call("restore_unknowns", "y", f"{name}_", **constants)
        assert isinstance(step, Project)
        return self._product(f"{name}_inverse", step.inverse, "y")
