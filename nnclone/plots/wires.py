"""Where the wires of a network's diagram run. All positions are in inches.

The diagram has columns: the inputs, then each layer, then the outputs. In the gap after a column,
each source that needs to change its height has an upright track of its own. A wire to the next
column needs one track. A wire that skips columns passes above them on its source's lane, and a
wire that leads back passes below. The tracks of wires that leave a column lie to the left of those
that arrive at the next, so no two sources ever share a piece of line.
"""

from collections.abc import Sequence
from typing import NamedTuple

Point = tuple[float, float]

_MARGIN, _SPACING = 0.16, 0.13


class Terminal(NamedTuple):
    """Where a wire starts, on a column's right edge, or ends, on its left edge."""

    column: int
    height: float


class Wire(NamedTuple):
    start: Terminal
    end: Terminal

    @property
    def reach(self) -> int:
        """1 for the next column, more if the wire skips some, and less if it leads back."""
        return self.end.column - self.start.column


class WireRouter:
    """Places columns of the given widths, and lanes beyond the heights `bottom` and `top`.

    Attributes
    ----------
    lefts, rights
        The edges of each column.
    bottom, top
        The heights between which all lanes lie.
    """

    def __init__(
        self, widths: Sequence[float], wires: Sequence[Wire], bottom: float, top: float
    ) -> None:
        self.lefts: list[float] = []
        self.rights: list[float] = []
        self._tracks: dict[tuple[int, Terminal], float] = {}
        x = 0.0
        for column, width in enumerate(widths):
            self.lefts.append(x)
            self.rights.append(x := x + width)
            leaving = {wire.start for wire in wires if wire.start.column == column}
            arriving = {wire.start for wire in wires if wire.end.column == column + 1} - leaving
            # In this order, wires seldom cross.
            sources = sorted(leaving, key=lambda start: (abs(start.height), start.height))
            sources += sorted(arriving, reverse=True)
            for position, source in enumerate(sources):
                self._tracks[column, source] = x + _MARGIN + position * _SPACING
            x += 2 * _MARGIN + len(sources) * _SPACING
        skipping = sorted({wire.start for wire in wires if wire.reach > 1}, reverse=True)
        returning = sorted({wire.start for wire in wires if wire.reach < 1})
        self._above = {start: top + _SPACING * k for k, start in enumerate(skipping, 1)}
        self._below = {start: bottom - _SPACING * k for k, start in enumerate(returning, 1)}
        self.top, self.bottom = (
            max([top, *self._above.values()]),
            min([bottom, *self._below.values()]),
        )

    def corners(self, wire: Wire) -> list[Point]:
        start, end = wire
        first, last = self._tracks[start.column, start], self._tracks[end.column - 1, start]
        corners = [(self.rights[start.column], start.height), (first, start.height)]
        if wire.reach != 1:
            lane = (self._above if wire.reach > 1 else self._below)[start]
            corners += [(first, lane), (last, lane)]
        return [*corners, (last, end.height), (self.lefts[end.column], end.height)]
