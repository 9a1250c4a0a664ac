"""One script under many seeds, on joblib's workers.

Each run writes into a temporary folder of its own, and hands the files back. So runs never see each
other's files, and a worker on another computer needs no folder in common with this one.
"""

import contextlib
import io
import itertools
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nnclone.arrays import Array, as_count
from nnclone.engine.blas import one_blas_thread
from nnclone.errors import suggestion, warn
from nnclone.matlab.base.paths import writes_into
from nnclone.matlab.graphics.figures import fresh_desktop
from nnclone.matlab.values import class_of, to_array
from nnclone.optimize.feedback import is_watched
from nnclone.scripts.execution import ONE_AT_A_TIME, CompiledScript, fresh_matlab
from nnclone.scripts.reading import ScriptError
from nnclone.scripts.spread import Spread
from nnclone.structs import Struct
from nnclone.studies.workers import parallel
from nnclone.translator import Translation

Files = dict[str, bytes]  # by their paths from a folder
_ENOUGH_FAILURES = 10  # if so many runs fail before one ends, the script itself is at fault


class _Outcome(NamedTuple):
    seed: int
    values: dict[str, Array]
    error: str  # empty unless the run failed
    notices: list[str]
    written: Files


def repeat(
    translation: Translation, first: int, count: int, report: str | Sequence[str], jobs: int
) -> Spread:
    """Run a script under the seeds from `first` on, and collect the variables in `report`."""
    from joblib import delayed
    from tqdm import tqdm

    first, count = as_count(first, "The seed"), as_count(count, "The number of seeds", least=1)
    if not hasattr(jobs, "__index__") or jobs == 0:
        raise ValueError(f"jobs must be a whole number from 1, or -1 for all cores, got {jobs!r}.")
    names = _checked_names(translation, report)
    data, script = _files_for_cluster(translation), translation.script.source
    tasks = (delayed(_work)(translation, seed, names, data) for seed in range(first, first + count))
    outcomes, folder = [], None
    bar = tqdm(total=count, unit="run", leave=False, disable=not is_watched())
    with bar, _finished_runs(tasks, jobs) as finished:
        for outcome in finished:
            if outcome.written:
                folder = folder or _new_folder(script)
                _write(folder / f"seed_{outcome.seed}", outcome.written)
            outcomes.append(outcome._replace(written={}))
            bar.update()
            if len(outcomes) == _ENOUGH_FAILURES and all(each.error for each in outcomes):
                break
    if folder:
        print(f"The files that the runs wrote are in {folder}.", file=sys.stderr)
    return _gathered(sorted(outcomes, key=lambda outcome: outcome.seed), names)


@contextlib.contextmanager
def _finished_runs(tasks: Iterable[Any], jobs: int) -> Iterator[Iterable[_Outcome]]:
    """Give the outcomes as they come, and stop the workers however the block ends."""
    from concurrent.futures import BrokenExecutor

    outcomes = parallel(jobs, return_as="generator_unordered")(tasks)
    try:
        yield outcomes
    except BrokenExecutor:
        raise ChildProcessError(
            "A run was killed, most likely for lack of memory. Use fewer jobs."
        ) from None
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib's count of the tasks that are left
            outcomes.close()


def _checked_names(translation: Translation, report: str | Sequence[str]) -> list[str]:
    listed = report.split(",") if isinstance(report, str) else report
    names = list(dict.fromkeys(name.strip() for name in listed if name.strip()))
    known = translation.script.variables.values()
    for variable in [name.partition(".")[0] for name in names] or [""]:
        if variable not in known:
            raise ValueError(
                f"The script has no variable {variable!r}. {suggestion(variable, known)}"
            )
    return names


def _files_for_cluster(translation: Translation) -> Files | None:
    """Return the files that the script names, if its workers may be on other computers."""
    from joblib.parallel import get_active_backend

    if not hasattr(get_active_backend()[0], "client"):
        return None
    text = "\n".join(module.text for module in translation.modules).lower()
    home, files, waiting = translation.script.source.parent, {}, [Path()]
    while waiting:
        for path in (home / waiting.pop()).iterdir():
            if path.stem.lower() not in text or path.suffix in (".m", ".py"):
                continue
            if path.is_file():
                files[path.relative_to(home).as_posix()] = path.read_bytes()
            elif path.is_dir() and not path.is_symlink():
                waiting.append(path.relative_to(home))
    return files


def _write(folder: Path, files: Files) -> None:
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _new_folder(script: Path) -> Path:
    """Make a folder beside the script, leaving those of earlier repeats as they are."""
    for number in itertools.count(1):
        folder = script.with_name(f"{script.stem}_runs{f'_{number}' if number > 1 else ''}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def _work(translation: Translation, seed: int, names: list[str], data: Files | None) -> _Outcome:
    values, error, home = {}, "", translation.script.source.parent
    with ONE_AT_A_TIME, tempfile.TemporaryDirectory() as scratch:
        own = Path(scratch, "written")
        own.mkdir()
        if data is not None and not translation.script.source.exists():
            _write(home := Path(scratch, "read"), data)
        with (
            fresh_matlab(home, seed),
            writes_into(own),
            fresh_desktop(windows=False),
            one_blas_thread(),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(record=True, action="default") as heard,
        ):
            try:
                workspace = CompiledScript(translation).run()
                values = {name: _numbers(workspace, name) for name in names}
            except ScriptError as failure:
                error = str(failure)
        paths = [path for path in own.rglob("*") if path.is_file()]
        written = {path.relative_to(own).as_posix(): path.read_bytes() for path in paths}
    return _Outcome(seed, values, error, [str(warning.message) for warning in heard], written)


def _numbers(workspace: Struct, name: str) -> Array:
    value: Any = workspace
    for field in name.split("."):
        if not isinstance(value, Struct) or field not in value:
            raise ScriptError(f"{name} has no value at the end of the script.")
        value = value[field]
    array = to_array(value)
    if array.dtype.kind not in "fiub":
        raise ScriptError(
            f"{name} cannot be averaged: it holds no real numbers, but a {class_of(value)}."
        )
    return array.astype(np.float64)


def _gathered(outcomes: list[_Outcome], names: list[str]) -> Spread:
    for message in dict.fromkeys(message for outcome in outcomes for message in outcome.notices):
        warn(message)
    failures = {outcome.seed: outcome.error for outcome in outcomes if outcome.error}
    good = [outcome for outcome in outcomes if not outcome.error]
    if not good:
        seed, error = outcomes[0].seed, outcomes[0].error
        raise ScriptError(
            f"All {len(outcomes)} runs that were tried failed. With seed {seed}: {error}"
        )
    values = {name: [outcome.values[name] for outcome in good] for name in names}
    spread = Spread([outcome.seed for outcome in good], values, failures)
    runs = [[array.tobytes() for array in outcome.values.values()] for outcome in good]
    if len(runs) > 1 and runs.count(runs[0]) == len(runs):
        warn(
            "Every seed gave the same values. If the script sets its own seed, as with rng(0), "
            "remove that line."
        )
    return spread
