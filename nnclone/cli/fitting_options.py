"""The options that ``compare`` and ``train`` share."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from nnclone.cli.reading import add_reading_options, read_given_table
from nnclone.studies.samples import TASKS
from nnclone.studies.selection import TableSamples, read_samples
from nnclone.toolbox.scores import CLASS_MEASURES, REGRESSION_MEASURES

_MOST_SIZES = 1000
JOBS_HELP = "the number of processes (default: all cores, if that saves time)"


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[,，\s]+", text) if word]


def _layouts(text: str) -> list[list[int]]:
    """Read sizes such as 4,9,10x5, and MATLAB's ranges 3:12 and 3:2:12."""
    layouts = []
    try:
        for word in _words(re.sub(r"\s*[:：]\s*", ":", text)):
            if ":" in word:
                layouts += [[size] for size in _range(word)]
            else:
                layouts.append([int(size) for size in word.lower().split("x")])
    except ValueError:
        raise ArgumentTypeError(
            f"expected sizes such as 4,9, a range such as 3:12 or 3:2:12, or 10x5 for two layers, "
            f"got {text!r}"
        ) from None
    return layouts


def _range(word: str) -> range:
    first, *steps, last = map(int, word.split(":"))
    [step] = steps or [1]
    sizes = range(first, last + (1 if step > 0 else -1), step)
    if not sizes or sizes[_MOST_SIZES:]:
        raise ArgumentTypeError(
            f"the range {word} must hold from 1 to {_MOST_SIZES} sizes; write FIRST:LAST or "
            "FIRST:STEP:LAST"
        )
    return sizes


def _numbers(text: str) -> list[float | str]:
    return list(map(_number_or_name, _words(text)))


def _parameter(text: str) -> tuple[str, list[float | str]]:
    name, _, values = text.partition("=")
    if not (name and _words(values)):
        raise ArgumentTypeError(f"expected NAME=VALUES, such as lr=0.01,0.1, got {text!r}")
    return name.strip(), _numbers(values)


def _number_or_name(word: str) -> float | str:
    try:
        return float(word)
    except ValueError:
        return word


def _class_weights(text: str) -> str | dict[str, float]:
    if text == "balanced":
        return text
    pairs = [pair.rpartition("=") for pair in re.split("[,，]", text)]
    try:
        return {label.strip(): float(weight) for label, _, weight in pairs}
    except ValueError:
        raise ArgumentTypeError(
            f"expected balanced, or weights such as ill=5,well=1, got {text!r}"
        ) from None


def add_table_options(parser: ArgumentParser, holdout: float) -> None:
    """Add the options. `holdout` is the command's default, for the help."""
    _column_options(parser)
    add_reading_options(parser)
    _setting_options(parser)
    _run_options(parser, holdout)


def _column_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="a CSV, text or Excel file with one sample per row")
    group = parser.add_argument_group("columns, by name or by number from 1, joined by commas")
    for flag, meaning in (
        ("--target", "the columns to predict"),
        ("--inputs", "the input columns (default: all other columns)"),
        ("--ignore", "columns to leave out, such as IDs"),
        ("--categorical", "inputs with categories; each category becomes an input of 0 or 1"),
    ):
        required = flag == "--target"
        group.add_argument(
            flag, action="append", default=[], required=required, metavar="COLUMNS", help=meaning
        )

    add = parser.add_argument
    add("--task", choices=TASKS, help="give this if the targets could be classes or numbers")
    add("--drop-missing", action="store_true", help="leave out rows with a missing value")


def _setting_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("settings (every combination is tried)").add_argument
    for flag, parse, meaning in (
        ("--trainers", _words, "training functions, such as trainlm,trainscg (default: trainlm)"),
        ("--hidden", _layouts, "sizes, such as 4,9 or 3:12; 10x5 is two layers (default: 10)"),
        ("--transfers", _words, "hidden+output functions (default: tansig+purelin)"),
        ("--kinds", _words, "kinds of network, from BP,RBF,GRNN,PNN (default: BP)"),
        ("--spreads", _numbers, "spreads of the radial networks, such as 0.3,1"),
    ):
        add(flag, type=parse, action="extend", metavar="LIST", help=meaning)
    meaning = "values of a trainParam field, such as lr=0.01,0.1; may be repeated"
    add("--param", type=_parameter, action="append", default=[], metavar="NAME=LIST", help=meaning)


def _run_options(parser: ArgumentParser, holdout: float) -> None:
    add = parser.add_argument_group("splits").add_argument
    meaning = f"the share or the number of test samples (default: {holdout})"
    add("--holdout", type=float, metavar="SHARE", help=meaning)
    add("--folds", type=int, metavar="K", help="compare the settings by cross-validation")
    add("--group", metavar="COLUMN", help="rows with the same value here stay in one set")
    add("--time-order", action="store_true", help="test on the last rows, which are the latest")
    add("--no-stratify", action="store_true", help="let class proportions vary between the sets")
    add("--no-division", action="store_true", help="switch off the network's own validation set")

    add = parser.add_argument_group("runs").add_argument
    add(
        "--seeds",
        type=int,
        metavar="N",
        help="the number of random seeds to compare with (default: 10)",
    )
    choices = [*REGRESSION_MEASURES, *CLASS_MEASURES]
    add("--measure", type=str.lower, choices=choices, help="the measure that ranks the networks")
    meaning = "balanced, or a weight for each class, such as ill=5,well=1"
    add("--class-weight", type=_class_weights, metavar="WEIGHTS", help=meaning)
    meaning = "keep newff's own scaling of the targets, even where it trains poorly"
    add("--matlab-scaling", action="store_true", help=meaning)
    add("--jobs", type=int, metavar="J", help=JOBS_HELP)


def given_samples(given: Namespace) -> TableSamples:
    names = ("inputs", "ignore", "categorical", "group", "task", "drop_missing")
    choice = {name: getattr(given, name) for name in names}
    return read_samples(read_given_table(given), given.target, **choice)


def given_settings(given: Namespace, samples: TableSamples) -> dict[str, Any]:
    """Return the keywords that `compare` and `fit_network` share."""
    params: dict[str, list[float | str]] = {}
    for name, values in given.param:
        params.setdefault(name, []).extend(values)
    same_names = (
        *("trainers", "hidden", "transfers", "spreads", "seeds", "folds", "holdout", "task"),
        *("time_order", "measure", "class_weight", "matlab_scaling", "jobs"),
    )
    return {name: getattr(given, name) for name in same_names} | {
        "build": given.kinds,
        "params": params,
        "divide": not given.no_division,
        "stratify": not given.no_stratify,
        "groups": samples.groups,
        "columns": samples.columns,
    }
