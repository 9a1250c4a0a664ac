"""All runs of a comparison, on any number of workers.

A run depends only on its setting, seed and fold, so the place where it is made changes no result.
Unless the user chooses, runs begin in this process, and the rest go to workers once the time so far
shows that this is faster. Whatever the workers cannot do is then done here after all.
"""

import math
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from nnclone.engine.blas import one_blas_thread
from nnclone.errors import NnWarning
from nnclone.functions.performance import PERFORMANCES
from nnclone.functions.transfer import TRANSFERS
from nnclone.network.network import Network
from nnclone.optimize.feedback import is_watched
from nnclone.optimize.trainers import TRAINERS
from nnclone.parameters import Registry
from nnclone.studies import workers
from nnclone.studies.fingerprint import fingerprint
from nnclone.studies.runs import Row, Study, has_failed
from nnclone.studies.settings import Combination

Job = tuple[Combination, int, int]  # with its seed and fold
Keep = Callable[[Row], object]

_REGISTRIES: tuple[Registry[Any], ...] = (TRAINERS, TRANSFERS, PERFORMANCES)
_BUILT_IN = [set(registry.entries) for registry in _REGISTRIES]


def check_jobs(jobs: object) -> None:
    if jobs is not None and (not hasattr(jobs, "__index__") or jobs == 0):
        raise ValueError(f"jobs must be a whole number from 1, or -1 for all cores, got {jobs!r}.")


def sweep(
    study: Study,
    todo: Sequence[Job],
    networks: dict[str, Network],
    jobs: int | None,
    keep: Keep,
    done: int,
    progress: bool | None,
) -> None:
    """Give each run to `keep` as soon as it ends. `done` more were finished earlier."""
    from tqdm import tqdm

    shown = is_watched() if progress is None else progress
    bar = tqdm(total=done + len(todo), initial=done, unit="run", leave=False, disable=not shown)

    def keep_and_count(row: Row) -> None:
        keep(row)
        bar.update()

    # Workers may be threads, which would restore each other's filters out of order.
    with bar, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="joblib")  # its count of tasks left by Ctrl-C
        if jobs is None and not workers.is_configured():
            _run_where_fastest(study, todo, networks, keep_and_count)
        else:
            _run_on_workers(study, todo, jobs, keep_and_count)


def _run_where_fastest(
    study: Study, todo: Sequence[Job], networks: dict[str, Network], keep: Keep
) -> None:
    # A run with a time limit would get less done on a busy machine.
    is_timed = any(net.trainFcn and net.trainParam.time < math.inf for net in networks.values())
    cores = 1 if is_timed else workers.free_cores()
    left = {(setting.name, seed, fold): (setting, seed, fold) for setting, seed, fold in todo}

    def keep_success(row: Row) -> None:
        if not has_failed(row):
            del left[row["setting"], row["seed"], row["fold"]]
            keep(row)

    start = time.perf_counter()
    for count, key in enumerate(list(left), start=1):
        if key not in left:
            continue
        keep(_with_our_functions([], study.run, *left.pop(key)))
        seconds_left = (time.perf_counter() - start) / count * len(left)
        if workers.save_time(min(cores, len(left)), seconds_left):
            if _workers_build_alike(study, list(left.values()), networks, cores):
                with suppress(ChildProcessError):
                    _run_on_workers(study, list(left.values()), cores, keep_success)
            cores = 1


def _workers_build_alike(
    study: Study, todo: list[Job], networks: dict[str, Network], cores: int
) -> bool:
    """Try each builder on a worker, which may be unable to load it or may see other globals."""
    from joblib import delayed

    settings = {id(setting.builder): setting for setting, *_ in todo}.values()
    task, registered = delayed(_with_our_functions), _registered()
    try:
        theirs = workers.parallel(cores)(
            task(registered, _first_fingerprint, study, setting) for setting in settings
        )
    except Exception:  # pickling runs the user's code, which may raise anything
        return False
    with one_blas_thread():
        ours = [fingerprint(networks[setting.name], study.samples.x) for setting in settings]
    return bool(theirs == ours)


def _first_fingerprint(study: Study, setting: Combination) -> str:
    with warnings.catch_warnings(action="ignore", category=NnWarning):
        return fingerprint(study.network(setting, study.design.draw(1, 1)), study.samples.x)


def _run_on_workers(study: Study, todo: Sequence[Job], jobs: int | None, keep: Keep) -> None:
    from concurrent.futures import BrokenExecutor

    from joblib import delayed

    task, registered = delayed(_with_our_functions), _registered()
    rows = workers.parallel(jobs, return_as="generator_unordered")(
        task(registered, study.run, *job) for job in todo
    )
    try:
        for row in rows:
            keep(row)
    except BrokenExecutor:
        raise ChildProcessError(
            "A worker process was killed, most likely for lack of memory. Use fewer jobs."
        ) from None
    finally:
        rows.close()


def _registered() -> list[dict[str, Any]]:
    """Return the user's own trainers and functions, of which another process knows nothing."""
    return [
        {name: entry for name, entry in registry.entries.items() if name not in built_in}
        for registry, built_in in zip(_REGISTRIES, _BUILT_IN, strict=True)
    ]


def _with_our_functions(
    registered: list[dict[str, Any]], work: Callable[..., Any], *arguments: Any
) -> Any:
    for registry, entries in zip(_REGISTRIES, registered, strict=False):
        registry.entries.update(entries)
    with one_blas_thread():
        return work(*arguments)
