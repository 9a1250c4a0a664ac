"""Memory for intermediate results, which is made once and used again."""

import math
import threading

import numpy as np

from nnclone.arrays import Array


class Scratch(threading.local):
    """Reusable memory by name, of which each thread has its own."""

    def __init__(self) -> None:
        self._memory: dict[str, Array] = {}

    def __call__(self, name: str, *shape: int) -> Array:
        size = math.prod(shape)
        if name not in self._memory or self._memory[name].size < size:
            self._memory[name] = np.empty(size)
        return self._memory[name][:size].reshape(shape)
