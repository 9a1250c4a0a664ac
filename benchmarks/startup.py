"""The time of an import. Nothing here may load NumPy beforehand."""

from importlib import import_module

from benchmarks.measuring import timed


def beyond_numpy(attempt: int) -> float:
    """Seconds that nnclone adds to NumPy's import. Each `attempt` gets its own process."""
    import_module("numpy")
    return timed(lambda: import_module("nnclone"))[0]
