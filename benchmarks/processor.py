"""Which vector instructions a run uses, and the switch that holds every library to AVX2."""

import os
from importlib import import_module

from numpy.lib.introspect import opt_func_info
from threadpoolctl import threadpool_info

_AVX2_ONLY = {
    "OPENBLAS_CORETYPE": "Haswell",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    # JAX's YNNPACK kernels ignore the first flag, so the second one makes it use Eigen's.
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2 --xla_cpu_experimental_ynn_fusion_type=",
}
_AVX512_KERNELS = ("skylakex", "cooperlake", "sapphirerapids")  # OpenBLAS's names


def _is_avx512(target: str) -> bool:
    return "AVX512" in target or target == "X86_V4"


def _numpy_loops() -> list[dict[str, str]]:
    return [loop for function in opt_func_info().values() for loop in function.values()]


def hold_to_avx2() -> None:
    """Make every process that starts from now on run as on a processor without AVX-512."""
    targets = {target for loop in _numpy_loops() for target in loop["available"].split()}
    os.environ.update(_AVX2_ONLY)
    os.environ["NPY_DISABLE_CPU_FEATURES"] = " ".join(filter(_is_avx512, sorted(targets)))


def kind() -> str:
    """Return 'AVX-512', 'AVX2', 'mixed' or 'other', from what this process's libraries chose."""
    import_module("scipy.linalg")  # loads both BLAS libraries
    targets = {loop["current"] for loop in _numpy_loops()}
    kernels = [pool["architecture"] for pool in threadpool_info() if "architecture" in pool]
    wide = {any(map(_is_avx512, targets))} | {name.lower() in _AVX512_KERNELS for name in kernels}
    if len(wide) > 1:
        return "mixed"
    if True in wide:
        return "AVX-512"
    return "AVX2" if targets & {"AVX2", "FMA3__AVX2", "X86_V3"} else "other"
