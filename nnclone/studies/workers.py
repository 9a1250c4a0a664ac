"""joblib's workers, made to end with the process that started them.

A process that is killed cannot tidy up, so each worker watches its parent itself.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_TO_START = 1.5  # a worker imports NumPy, SciPy and nnclone


def is_configured() -> bool:
    """Tell whether ``joblib.parallel_config`` has chosen the workers, or this is one of them."""
    from joblib.parallel import LokyBackend, get_active_backend

    backend, jobs = get_active_backend()
    return jobs is not None or not isinstance(backend, LokyBackend)


def free_cores() -> int:
    """Return how many workers may start unasked. A worker or a frozen program starts none."""
    from multiprocessing import parent_process

    from joblib import cpu_count

    is_worker = parent_process() or threading.current_thread() is not threading.main_thread()
    return 1 if is_worker or getattr(sys, "frozen", False) else int(cpu_count())


def save_time(workers: int, seconds: float) -> bool:
    """Tell whether so many workers save more than their start costs, on so much work."""
    return workers > 1 and seconds * (1 - 1 / workers) > _SECONDS_TO_START


def parallel(jobs: int | None, **options: Any) -> Any:
    """Return ``joblib.Parallel(jobs, **options)``, whose processes never outlive this one.

    Threads and a cluster's workers are left alone: joblib runs no initializer in them.
    """
    from joblib import Parallel
    from joblib.parallel import get_active_backend

    # Ours takes the place of an initializer in the user's parallel_config, so it calls that one.
    configured = get_active_backend()[0].backend_kwargs
    own, arguments = configured.get("initializer"), configured.get("initargs", ())
    initargs = (partial(own, *arguments),) if own else ()
    return Parallel(jobs, initializer=_start_worker, initargs=initargs, **options)


def _start_worker(users_initializer: Callable[[], object] | None = None) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if users_initializer:
        users_initializer()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    parent = parent_process()
    if parent is None:
        return
    if parent.sentinel is None:  # joblib gives one only on Windows
        while os.getppid() == parent.pid:  # an orphan is given another parent
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    else:
        parent.join()
    os._exit(1)
