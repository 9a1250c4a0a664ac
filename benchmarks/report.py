"""Markdown for the results, and for the machine that gave them."""

import os
import platform
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module, metadata
from pathlib import Path

from threadpoolctl import threadpool_info

from benchmarks.processor import kind

_PACKAGES = "nnclone numpy scipy torch torch-levenberg-marquardt jax jaxopt optax pyrenn"


def table(title: str, note: str, rows: Iterable[dict[str, str]]) -> None:
    """Print each row as soon as it is measured. The first row's keys head the columns."""
    print(f"\n## {title}\n\n{note}\n")
    for number, row in enumerate(rows):
        if number == 0:
            _line(list(row))
            _line(["---"] + ["--:"] * (len(row) - 1))
        _line(list(row.values()))


def _line(cells: Sequence[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def duration(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:.3g} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 0.9995e-3 else f"{seconds * 1e6:.3g} us"


def at_least(ratio: float, target: float) -> str:
    return f"{ratio:.2f}x ({target:g}x: {verdict(ratio >= target)})"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def agreement(ours: float, theirs: float, tolerance: float = 1e-4) -> str:
    difference = abs(theirs - ours) / ours
    return f"{difference:.0e}" + ("" if difference <= tolerance else " **differs**")


def _processor() -> str:
    with suppress(OSError, IndexError):
        text = Path("/proc/cpuinfo").read_text("utf-8")
        return text.split("model name")[1].splitlines()[0].strip("\t :")
    return platform.processor() or platform.machine()


def machine() -> str:
    import_module("scipy.linalg")  # loads both BLAS libraries
    versions = [f"Python {platform.python_version()}"]
    for package in [*_PACKAGES.split(), "scikit-learn"]:
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{package} {metadata.version(package)}")
    libraries = {
        f"{pool['internal_api']} {pool['version']} ({pool.get('architecture')} kernel)"
        for pool in threadpool_info()
    }
    lines = [
        f"{_processor()}, {os.cpu_count()} cores, {platform.system()}",
        f"Kind of run: **{kind()}**",
        ", ".join(versions),
        ", ".join(sorted(libraries)),
    ]
    if kind() == "mixed":
        lines.append("Only some libraries use AVX-512. Unset OPENBLAS_CORETYPE, or pass --avx2.")
    if not hasattr(os, "sched_setaffinity"):
        lines.append("This system cannot pin a process to one core, so JAX may use several.")
    return "# Benchmarks\n\n" + "\n".join(f"- {line}" for line in lines)
