"""Three Sphinx directives that fill the reference pages from the code."""

import importlib
from itertools import groupby

from sphinx.util.docutils import SphinxDirective

import nnclone.matlab
from nnclone.functions.division import DIVISIONS
from nnclone.functions.learning import LEARNING_RULES
from nnclone.functions.performance import PERFORMANCES
from nnclone.functions.processing import PROCESSING
from nnclone.optimize.trainers import TRAINERS
from nnclone.translator.calls import library_name

REGISTRIES = {
    "trainParam": TRAINERS,
    "performParam": PERFORMANCES,
    "divideParam": DIVISIONS,
    "processParams": PROCESSING,
    "learnParam": LEARNING_RULES,
}


class Generated(SphinxDirective):
    """A directive that writes reStructuredText, which is the markup of docstrings."""

    def run(self):
        return self.parse_text_to_nodes("\n".join(["```{eval-rst}", *self.lines(), "```"]))


class Names(Generated):
    """A table of the given names with their summaries, and then each whole docstring."""

    optional_arguments = 1  # the module
    has_content = True

    def lines(self):
        module = importlib.import_module(self.arguments[0] if self.arguments else "nnclone")
        names = " ".join(self.content).split()
        yield from [f".. currentmodule:: {module.__name__}", ""]
        yield from [".. autosummary::", "   :signatures: none", ""]
        yield from (f"   {name}" for name in names)
        for name in names:
            if isinstance(getattr(module, name), type):
                yield from ["", f".. autoclass:: {name}", "   :members:"]
            else:
                yield from ["", f".. autofunction:: {name}"]


class ParameterTable(Generated):
    """The fields of one kind of parameters. Functions that declare a field alike share its row."""

    required_arguments = 1

    def lines(self):
        registry = REGISTRIES[self.arguments[0]]
        functions = [name for name in registry.entries if name in nnclone.__all__]
        users = {}
        for function in functions:
            entry = registry[function]
            parameters = entry.Parameters if registry is TRAINERS else entry.parameters
            for name, (default, rule, meaning) in parameters.fields().items():
                shown = f"{default:g}" if isinstance(default, float) else repr(default)
                row = (f"``{name}``", f"``{shown}``", rule.legal, meaning)
                users.setdefault(row, []).append(function)

        rows = [("field", "functions", "default", "allowed values", "meaning")]
        for row, owners in sorted(users.items()):
            rows.append((row[0], "all" if owners == functions else ", ".join(owners), *row[1:]))
        yield from [".. list-table::", "   :header-rows: 1", ""]
        for first, *others in rows:
            yield f"   * - {first}"
            yield from (f"     - {cell}" for cell in others)


class ScriptNames(Generated):
    """The names that the translator accepts in a script, in a paragraph for each first letter."""

    def lines(self):
        spellings = (name.removesuffix("_") for name in nnclone.matlab.__all__)
        accepted = set(filter(library_name, spellings)) - {"get_property", "set_property"}
        names = sorted(accepted, key=str.lower)
        for _, group in groupby(names, key=lambda name: name[0].lower()):
            yield ", ".join(f"``{name}``" for name in group)
            yield ""


def setup(app):
    app.add_directive("names", Names)
    app.add_directive("parameter-table", ParameterTable)
    app.add_directive("script-names", ScriptNames)
