"""MATLAB's generators: today's, and the two that old scripts select."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from nnclone.arrays import Array
from nnclone.stream import ziggurat

State = NDArray[np.uint32] | Array  # whole numbers, in the class that MATLAB gives them

_WORD = 2**32 - 1
_FEW = 24  # normal numbers that are quicker to draw one by one than as arrays


class Generator(ABC):
    """A source of uniform and normal numbers, whose state is a list of whole numbers."""

    name: ClassVar[str]  # as MATLAB's rng has it

    @abstractmethod
    def __init__(self, seed: int) -> None: ...

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def restore(self, state: list[int]) -> None: ...

    @abstractmethod
    def uniforms(self, count: int) -> Array: ...

    def uniform(self) -> float:
        return float(self.uniforms(1)[0])

    def normal(self) -> float:
        return float(self.normals(1)[0])

    def normals(self, count: int) -> Array:
        values, filled = np.empty(count), 0
        while filled < count:
            some = self._some_normals(count - filled)
            values[filled : filled + len(some)] = some
            filled += len(some)
        return values

    def _some_normals(self, most: int) -> Array:
        """Make `most` attempts by the polar method. MATLAB drops each pair's second number."""
        a, b = 2 * self.uniforms(2 * most).reshape(most, 2).T - 1
        square = a * a + b * b
        inside = square <= 1
        a, square = a[inside], square[inside]
        values: Array = a * np.sqrt(-2 * np.log(square) / square)
        return values


class Twister(Generator):
    """The Mersenne twister, which NumPy's RandomState also is."""

    name = "twister"

    def __init__(self, seed: int | list[int]) -> None:
        bits = np.random.MT19937(0)
        self._numpy, self._words = np.random.RandomState(bits), bits.random_raw
        self.seed(seed)
        # This hides the method, and saves a Python call for each single number.
        vars(self)["uniform"] = self._numpy.random_sample

    def seed(self, seed: int | list[int]) -> None:
        self._numpy.seed(seed)

    def state(self) -> State:
        state: Any = self._numpy.get_state(legacy=False)["state"]
        return np.append(state["key"], np.uint32(state["pos"]))

    def restore(self, state: list[int]) -> None:
        *key, position = state  # 624 words, and how many of them have been used
        if len(key) != 624 or not 0 <= position <= 624 or not any(key):
            raise ValueError("not a state of the twister")
        self._numpy.set_state(("MT19937", np.array(key, np.uint32), position, 0, 0.0))

    def uniforms(self, count: int) -> Array:
        return self._numpy.random_sample(count)

    def normal(self) -> float:
        return ziggurat.one_normal(self._words, self.uniform)

    def _some_normals(self, most: int) -> Array:
        if most <= _FEW:
            return np.array([self.normal() for _ in range(most)])
        return ziggurat.some_normals(self._words, self.uniform, most)


class Congruential(Generator):
    """The generator of ``rand('seed', s)``: x <- 16807 x mod (2^31 - 1)."""

    name = "v4"
    _FACTOR, _MODULUS = 16807, 2**31 - 1

    def __init__(self, seed: int) -> None:
        halves_swapped = (seed & 0xFFFF) << 16 | seed >> 16
        # A state of 0 would stay 0 for ever, so MATLAB's default state takes its place.
        self._x = halves_swapped % self._MODULUS or 1144108930

    def state(self) -> State:
        return np.array([self._x], np.float64)

    def restore(self, state: list[int]) -> None:
        [self._x] = state

    def uniform(self) -> float:
        self._x = self._x * self._FACTOR % self._MODULUS
        return self._x / self._MODULUS

    def uniforms(self, count: int) -> Array:
        states = np.array([self._x], dtype=np.int64)
        while len(states) <= count:  # jump ahead by the length so far, which doubles it
            jump = pow(self._FACTOR, len(states), self._MODULUS)
            states = np.concatenate([states, states * jump % self._MODULUS])
        self._x = int(states[count])
        return states[1 : count + 1] / self._MODULUS


def _shifted(register: int) -> int:
    """Advance Marsaglia's 32-bit shift register."""
    register ^= register << 13 & _WORD
    register ^= register >> 17
    return register ^ register << 5 & _WORD


class SubtractWithBorrow(Generator):
    """The generator of ``rand('state', s)``. See Moler, Numerical Computing with MATLAB, ch. 9.

    Each 53-bit number is the difference of the 12th and the 27th before it, less a borrow.
    A shift register then scrambles the fraction bits of the floating-point result.
    """

    name = "v5uniform"

    def __init__(self, seed: int) -> None:
        self._register = register = seed or 2**31
        self._borrow = 0
        self._last = [0] * 32
        for place in range(32):
            for _ in range(53):
                register = _shifted(register)
                self._last[place] = self._last[place] << 1 | register >> 19 & 1

    def state(self) -> State:
        return np.array([*self._last, self._borrow, self._register], np.float64)

    def restore(self, state: list[int]) -> None:
        *self._last, self._borrow, self._register = state

    def uniforms(self, count: int) -> Array:
        numbers, borrow, registers = self._last.copy(), self._borrow, [self._register]
        for _ in range(count):
            difference = numbers[-12] - numbers[-27] - borrow
            borrow = difference < 0
            numbers.append(difference % 2**53)
            registers.append(_shifted(registers[-1]))
        self._last, self._borrow, self._register = numbers[-32:], borrow, registers[-1]

        values = np.array(numbers[32:], np.float64) * 2.0**-53
        words = np.array(registers, np.int64)
        # Two successive words of the register cover the 52 fraction bits of each value.
        masks = (words[1:] & 0xFFFFF) << 32 | words[:-1]
        scrambled: Array = (values.view(np.int64) ^ masks).view(np.float64)
        return scrambled


GENERATORS: dict[str, type[Generator]] = {
    kind.name: kind for kind in (Twister, Congruential, SubtractWithBorrow)
}
