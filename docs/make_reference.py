"""Write reference.md from the docstrings and parameter classes: python docs/make_reference.py"""

import inspect
from collections.abc import Mapping
from pathlib import Path

import nnclone
from nnclone.functions.division import DIVISIONS
from nnclone.functions.learning import LEARNING_RULES
from nnclone.functions.performance import PERFORMANCES
from nnclone.functions.processing import PROCESSING
from nnclone.optimize.trainers import BUILT_IN_TRAINERS, TRAINERS
from nnclone.parameters import Field

HEAD = """\
# Reference

`from nnclone import *` gives every name on this page, and `help(name)` its shapes and an example.
Samples are columns: inputs are (R, Q) and targets (U, Q). A function may be given by name or as
itself. [make_reference.py](make_reference.py) writes this page from the code."""

# Each section's introduction, and the modules whose public names it lists.
SECTIONS = {
    "Networks": ("", "toolbox.constructors network.network"),
    "Weights": ("", "toolbox.configuration toolbox.weights"),
    "Training": (
        "[Training](training.md) has the stop rules, feedback and limits.",
        "toolbox.training toolbox.adaption toolbox.session optimize.record",
    ),
    "Time series": ("", "toolbox.series_data"),
    "Trainers": (
        "These are values of `net.trainFcn`, and the last two of `net.trainParam.searchFcn`. "
        "See [choosing a trainer](choosing-a-trainer.md).",
        "toolbox.trainers",
    ),
    "Transfer functions": ("", "functions.transfer"),
    "Performance": (
        "Call a measure as `mse(e)`, `mse(t, y)` or `mse(net, t, y, ew)`, or name it in "
        "`net.performFcn`. NaN is left out.",
        "toolbox.measures toolbox.arithmetic",
    ),
    "Processing": (
        "`[y, ps] = f(x, ...)` fits settings by rows, and `f('apply', x, ps)` and "
        "`f('reverse', y, ps)` reuse them. The first five also serve in `processFcns`.",
        "toolbox.processing toolbox.legacy",
    ),
    "Division": (
        "Name one in `net.divideFcn`, or call it. A number of samples gives three lists of "
        "positions from 0. A matrix gives its three parts and, with `nargout=6`, the lists too.",
        "toolbox.division",
    ),
    "Classes and regression": ("", "toolbox.classes toolbox.regression"),
    "Plots": (
        "A plot returns its Figure, which is also pyplot's current one. It never blocks and needs "
        "no display: call "
        "`.savefig('name.png')` on it, or `matplotlib.pyplot.show()` at the end of the script. "
        "At most eight stay open; an older one can still be saved. "
        "Chinese labels use an installed CJK font. For `*data`, give `t, y` (`e` for "
        "`ploterrhist`, `x, t` for `plotfit`), or several sets, each followed by its name: "
        "`plotregression(t1, y1, 'Train', t2, y2, 'Test')`. `labels` names the classes.",
        "plots",
    ),
    "Random numbers": ("One stream serves these, initial weights and `dividerand`.", "stream"),
    "Files and data": ("See [files](files.md) and [tables](tables.md).", "files toolbox.datasets"),
    "Studies": ("See [comparing trainers and sizes](compare.md).", "studies"),
    "Utilities": ("", "toolbox.general cell structs errors"),
    "Your own functions": (
        "See [training](training.md#your-own-functions).",
        "optimize.trainer optimize.trainers",
    ),
}
IN_FULL = ("newff", "Network", "train", "TrainingRecord")
LONGEST_CALL = 70


def section_of(name: str) -> str:
    if name.startswith("register_"):
        return "Your own functions"
    module = getattr(nnclone, name).__module__.removeprefix("nnclone.")
    for title, (_, modules) in SECTIONS.items():
        if {module, module.partition(".")[0]} & set(modules.split()):
            return title
    raise LookupError(f"No section lists the module {module}, which holds {name}.")


def place_in_section(name: str) -> tuple[int, bool, str]:
    module = getattr(nnclone, name).__module__.removeprefix("nnclone.")
    modules = [*SECTIONS[section_of(name)][1].split(), module]
    return modules.index(module), name.startswith("srch"), name.lower()


def call(name: str) -> str:
    """Return the signature without annotations; a long one keeps its required arguments."""
    value = getattr(nnclone, name)
    if isinstance(value, type) or section_of(name) == "Trainers":
        return name
    parameters = inspect.signature(value).parameters.values()
    bare = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    text = str(inspect.Signature(bare))
    if len(text) > LONGEST_CALL:
        text = f"({', '.join(p.name for p in bare if p.kind == p.POSITIONAL_OR_KEYWORD)}, ...)"
    return name + text


def documentation(name: str) -> str:
    return inspect.cleandoc(getattr(nnclone, name).__doc__).replace("``", "`")


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in lines)


def section(title: str) -> list[str]:
    names = sorted((n for n in nnclone.__all__ if section_of(n) == title), key=place_in_section)
    summaries = (documentation(name).split("\n\n")[0].replace("\n", " ") for name in names)
    rows = [
        [f"`{call(name)}`", summary.replace(" * ", " · ")]
        for name, summary in zip(names, summaries, strict=True)
    ]
    parts = [f"## {title}", SECTIONS[title][0], table(["name", "what it does"], rows)]
    for name in filter(IN_FULL.__contains__, names):
        details = documentation(name).partition("\n\n")[2].partition("\nExamples\n")[0]
        parts += [f"### {name}", f"```text\n{details.strip()}\n```"]
    return parts


def parameter_table(title: str, owners: Mapping[str, Mapping[str, Field]]) -> list[str]:
    """Give each parameter a row, shared by the functions that declare it alike."""
    users: dict[tuple[str, ...], list[str]] = {}
    for owner, fields in owners.items():
        for name, (default, rule, meaning) in fields.items():
            shown = f"{default:g}" if type(default) is float else str(default)
            users.setdefault((f"`{name}`", shown, rule.legal, meaning), []).append(owner)
    names = [row[0] for row in users]
    rows = [
        [row[0], "all" if len(users[row]) == len(owners) else ", ".join(users[row]), *row[1:]]
        for row in sorted(users, key=lambda row: names.index(row[0]))
    ]
    return [f"### {title}", table(["field", "of", "default", "values", "meaning"], rows)]


def page() -> str:
    parts = [HEAD, *(part for title in SECTIONS for part in section(title)), "## Parameters"]
    trainers = {name: TRAINERS[name].Parameters.fields() for name in BUILT_IN_TRAINERS}
    parts += parameter_table("trainParam", trainers)
    for title, registry in [
        ("performParam", PERFORMANCES),
        ("divideParam", DIVISIONS),
        ("processParams", PROCESSING),
        ("learnParam", LEARNING_RULES),
    ]:
        built_in = [name for name in registry.entries if name in nnclone.__all__]
        parts += parameter_table(title, {n: registry[n].parameters.fields() for n in built_in})
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(page(), encoding="utf-8", newline="\n")
