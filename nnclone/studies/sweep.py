"""All runs of a comparison, on any number of workers."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

from nnclone.engine.blas import one_blas_thread
from nnclone.functions.performance import PERFORMANCES
from nnclone.functions.transfer import TRANSFERS
from nnclone.optimize.feedback import is_watched
from nnclone.optimize.trainers import TRAINERS
from nnclone.parameters import Registry
from nnclone.studies.runs import Row, Study
from nnclone.studies.settings import Combination
from nnclone.studies.workers import parallel

Job = tuple[Combination, int, int]  # with its seed and fold

_REGISTRIES: tuple[Registry[Any], ...] = (TRAINERS, TRANSFERS, PERFORMANCES)
_BUILT_IN = [set(registry.entries) for registry in _REGISTRIES]


def _work(study: Study, job: Job, registered: list[dict[str, Any]]) -> Row:
    # Another process knows nothing of the user's own trainers and functions.
    for registry, entries in zip(_REGISTRIES, registered, strict=True):
        registry.entries.update(entries)
    with one_blas_thread():
        return study.run(*job)


def sweep(
    study: Study,
    todo: Sequence[Job],
    jobs: int | None,
    keep: Callable[[Row], object],
    done: int,
    progress: bool | None,
) -> None:
    """Give each run to `keep` as soon as it ends. `done` more were finished earlier."""
    from concurrent.futures import BrokenExecutor

    from joblib import delayed
    from tqdm import tqdm

    registered = [
        {name: entry for name, entry in registry.entries.items() if name not in built_in}
        for registry, built_in in zip(_REGISTRIES, _BUILT_IN, strict=True)
    ]
    shown = is_watched() if progress is None else progress
    bar = tqdm(total=done + len(todo), initial=done, unit="run", leave=False, disable=not shown)
    # Workers may be threads, which would restore each other's filters out of order.
    with bar, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="joblib")  # its count of tasks left by Ctrl-C
        rows = parallel(jobs, return_as="generator_unordered")(
            delayed(_work)(study, job, registered) for job in todo
        )
        try:
            for row in rows:
                keep(row)
                bar.update()
        except BrokenExecutor:
            raise ChildProcessError(
                "A worker process was killed, most likely for lack of memory. Use fewer jobs."
            ) from None
        finally:
            rows.close()
