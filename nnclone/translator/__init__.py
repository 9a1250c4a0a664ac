"""Translates a MATLAB script, with the functions that it calls, into Python.

`lexer` and `parser` make a tree of each file. `statements` and `expressions` then walk the tree in
the order in which it runs. They keep `facts` about each value, and write plain NumPy wherever those
prove it right, and a function of `nnclone.matlab` everywhere else. `modules` adds the imports.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from nnclone.translator import statements
from nnclone.translator.code import own_function
from nnclone.translator.modules import Module, write_module
from nnclone.translator.program import Program
from nnclone.translator.scope import Refusal, Scope
from nnclone.translator.syntax import ScriptSyntaxError

__all__ = ["Module", "Refusal", "ScriptSyntaxError", "Translation", "translate"]


@dataclass(frozen=True)
class Translation:
    """A script as Python.

    Attributes
    ----------
    modules : list of Module
        The script, and then each function file that it calls.
    refusals : list of Refusal
        What could not be translated. The Python raises NotImplementedError at those lines.
    """

    modules: list[Module]
    refusals: list[Refusal]

    @property
    def script(self) -> Module:
        return self.modules[0]


def translate(path: str | os.PathLike[str], *, proofs: bool = True) -> Translation:
    """Translate a MATLAB script or function file. Nothing is run, and nothing is written.

    Parameters
    ----------
    path : str or Path
    proofs : bool
        With False, every index and operator becomes a function call. The results are the same.

    Raises
    ------
    ScriptSyntaxError
        If the script, or a file that it calls, is not valid MATLAB.

    Examples
    --------
    >>> _ = Path('demo.m').write_text('x = [1 2 3]; y = x(2:end);')
    >>> print(translate('demo.m').script.text)
    import numpy as np
    <BLANKLINE>
    x = np.array([[1, 2, 3]], float)
    y = x[:, 1:]
    <BLANKLINE>
    """
    path = Path(path).absolute()
    try:
        program = Program(path, proofs)
        scope, refusals = program.translate()
    except RecursionError:
        raise ScriptSyntaxError(path, 1, 1, "The script is nested too deeply.") from None
    script = program.script
    ending = ""
    if script.main:
        ending = f"if __name__ == '__main__':\n    {own_function(script.main.definition.name)}()"
    modules = [write_module(script, statements.with_unborn(scope, []), ending)]
    for file in dict.fromkeys(routine.file for routine in program.routines()):
        if file is not script:
            comments = Scope(program, file, file.body)
            statements.block(comments, file.body)
            modules.append(write_module(file, comments.lines))
    return Translation(modules, refusals)
