"""`genFunction`: a network as a program, a workbook or an equation that needs nothing of ours."""

import keyword
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nnclone.arrays import as_count
from nnclone.files.atomic import FileName, atomic_write
from nnclone.files.names import MATLAB_KEYWORDS, NAME_RULE, is_matlab_name
from nnclone.network.network import Network, state_of
from nnclone.network.simulation import static_outputs
from nnclone.network.state import State
from nnclone.options import named_options

if TYPE_CHECKING:
    from nnclone.files.generate.recipe import Recipe

_MATRIX_ENDINGS = (".m", ".py")
_ENDINGS = (*_MATRIX_ENDINGS, ".c", ".xlsx", ".md", ".tex")
# The docstrings, comments and messages in our programs
_PROSE = r'"""[^"]*"""|[%#].*|f?"[^"\n]*"' + r"|(?<=[( ])'[^'\n]*'"


def genFunction(
    net: Network,
    pathname: FileName = "neural_function",
    *pairs: Any,
    input_names: Sequence[str] | None = None,
    output_names: Sequence[str] | None = None,
    digits: int | None = None,
    **options: Any,
) -> None:
    """Write a network, with its scaling, in a form that works without nnclone.

    Parameters
    ----------
    net : Network
    pathname : str or path
        The ending chooses the form. ``.m``, or no ending, is a function for MATLAB or Octave
        that needs no toolbox, and ``.py`` one that needs only NumPy. Both take the file's name and
        map inputs (R, Q) to outputs (U, Q); with delays, or several inputs or outputs, they are
        ``[Y, Xf, Af] = f(X, Xi, Ai)`` on cells. For a network without delays, ``.c`` is a C
        function, ``.xlsx`` a workbook with formulas, and ``.md`` and ``.tex`` are the equations
        with their tables of weights.
    *pairs, **options
        'MatrixOnly', 'yes' gives a function that takes matrices and no cells, such as
        ``[y, xf1, xf2] = f(x1, x2, xi1, xi2)``. With delays, their columns are time steps.
        'ShowLinks' changes nothing.
    input_names, output_names : list of str, optional
        A name for each input row and output row. By default, those that the network remembers.
    digits : int, optional
        Round the numbers in ``.md`` and ``.tex`` to so many significant digits.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> net = train(patternnet(5), x, t)
    >>> genFunction(net, 'species', 'MatrixOnly', 'yes')
    >>> genFunction(net, 'species.xlsx', output_names=['setosa', 'versicolor', 'virginica'])
    >>> genFunction(net, 'species.py')
    >>> from runpy import run_path
    >>> np.allclose(run_path('species.py')['species'](x), net(x))
    True
    """
    path = export_path(pathname)
    named = named_options("genFunction", pairs, ("MatrixOnly", "ShowLinks"), **options)
    matrix_only = str(named.get("MatrixOnly", "no")).lower()
    if matrix_only not in ("yes", "no", "true", "false"):
        raise ValueError(f"MatrixOnly must be 'yes' or 'no', got {named['MatrixOnly']!r}.")
    if digits is not None and path.suffix not in (".md", ".tex"):
        raise ValueError(
            "The option digits rounds only the numbers in .md and .tex files. "
            "Other files always have all digits, so leave it out."
        )
    is_matrix_only = matrix_only in ("yes", "true")
    content = exported(state_of(net), path, is_matrix_only, input_names, output_names, digits)
    with atomic_write(path) as file:
        file.write(content)


def export_path(pathname: FileName) -> Path:
    """Return the file that a user's name stands for."""
    path = Path(pathname) if Path(pathname).suffix else Path(f"{Path(pathname)}.m")
    if path.suffix not in _ENDINGS:
        raise ValueError(
            f"The file's ending must be one of {', '.join(_ENDINGS)}, got {path.name!r}."
        )
    return path


def exported(
    state: State,
    path: Path,
    matrix_only: bool,
    input_names: Sequence[str] | None,
    output_names: Sequence[str] | None,
    digits: int | None,
) -> bytes:
    """Return what belongs into the file."""
    # These load only now, to keep ``import nnclone`` quick.
    from nnclone.files.generate import c, describing, equation, workbook

    state.check_ready()
    has_delays = state.topology.input_delay or state.topology.layer_delay
    is_plain = len(state.inputs) == len(state.outputs) == 1 and not has_delays
    in_time = path.suffix in _MATRIX_ENDINGS and not is_plain
    recipe = describing.describe_steps(state, input_names, output_names, in_time=in_time)
    if path.suffix in _MATRIX_ENDINGS:
        return _matrix_program(recipe, path, in_time, matrix_only).encode()
    if has_delays:
        raise ValueError(
            f"A {path.suffix} file can only hold a network without delays. "
            "Write a .m or a .py file."
        )
    if not all(assignment.result.size for assignment in recipe.assignments):
        raise ValueError(
            "All inputs or all targets of this network were constant, so it has no equation. "
            "Train it on data that vary."
        )
    if path.suffix == ".xlsx":
        return workbook.workbook(recipe, static_outputs(state, recipe.example[:, None]))
    if path.suffix == ".c":
        _check_name(path, is_matlab_name(path.stem), NAME_RULE)
        return c.c_program(recipe, path.stem).encode()
    document = equation.MarkdownDocument if path.suffix == ".md" else equation.LatexDocument
    return (
        document(recipe, None if digits is None else as_count(digits, "digits", 1)).text().encode()
    )


def _matrix_program(recipe: "Recipe", path: Path, in_time: bool, matrix_only: bool) -> str:
    from nnclone.files.generate.matlab import MatlabProgram
    from nnclone.files.generate.python import PythonProgram

    name = path.stem
    if path.suffix == ".m":
        _check_name(path, is_matlab_name(name) and name not in MATLAB_KEYWORDS, NAME_RULE)
    else:
        _check_name(
            path, name.isidentifier() and not keyword.iskeyword(name), "a Python identifier"
        )
    program = MatlabProgram(recipe) if path.suffix == ".m" else PythonProgram(recipe)

    def text(function: str) -> str:
        if not in_time:
            return program.plain(function, matrix_only)
        return program.on_matrices(function) if matrix_only else program.on_cells(function)

    if name in re.findall(r"(?<![.\w])[A-Za-z]\w*", re.sub(_PROSE, "", text("_"))):
        raise ValueError(f"The function's own code uses the name {name!r}. Choose another.")
    return text(name)


def _check_name(path: Path, is_legal: bool, rule: str) -> None:
    if not is_legal:
        raise ValueError(
            f"The function takes its name from the file, so {path.stem!r} must be {rule}."
        )
