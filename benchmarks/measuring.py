"""Clocks, peak memory, and a fresh process for each measurement."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_ROOT = Path(__file__).parent.parent

# XLA sizes its pools by the cores that it may use and obeys no variable, hence the affinity.
_WORKER = """
import importlib, json, os, sys
target, arguments, one_thread = json.loads(sys.argv[1])
if one_thread and hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
module, function = target.rsplit(".", 1)
result = getattr(importlib.import_module("benchmarks." + module), function)(*arguments)
print("\\n" + json.dumps(result))
"""


def _environment(one_thread: bool) -> dict[str, str]:
    environment = {k: v for k, v in os.environ.items() if k not in THREAD_VARIABLES}
    environment["MPLBACKEND"] = "Agg"
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    if one_thread:
        environment |= dict.fromkeys(THREAD_VARIABLES, "1")
    return environment


def run_module(name: str) -> None:
    """Run one of this package's programs in a new process, with one thread."""
    print(flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], env=_environment(True), cwd=_ROOT)


@cache
def isolated(target: str, *arguments: str | int, one_thread: bool = True) -> Any:
    """Call ``module.function`` of this package in a new process, once per run."""
    finished = subprocess.run(
        [sys.executable, "-c", _WORKER, json.dumps([target, arguments, one_thread])],
        env=_environment(one_thread),
        cwd=_ROOT,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if finished.returncode:
        raise RuntimeError(f"{target}{arguments} failed:\n{finished.stderr}")
    return json.loads(finished.stdout.splitlines()[-1])


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The seconds that one call takes, and its result."""
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def best_of(call: Callable[[], Any], budget: float = 0.5) -> tuple[float, Any]:
    """Like `timed`, but the shortest of as many calls as start within `budget` seconds."""
    end = time.perf_counter() + budget
    best, result = timed(call)
    while time.perf_counter() < end:
        best = min(best, timed(call)[0])
    return best, result


def per_call(call: Callable[[], Any], calls: int = 100) -> float:
    """The seconds of a very short call: the mean within the best batch."""
    call()  # loads what the call imports
    return best_of(lambda: [call() for _ in range(calls)], 0.3)[0] / calls


def peak_megabytes() -> float | None:
    """The most memory that this process has held, where the system tells."""
    status = Path("/proc/self/status")  # ru_maxrss would include the parent's memory
    if not status.exists():
        return None
    return int(status.read_text("utf-8").split("VmHWM:")[1].split()[0]) * 1024 / 1e6
