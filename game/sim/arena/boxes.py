"""The rectangles that stop a line, and a way to find the few that are near it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from math import floor, inf
from operator import or_

from game.sim.arena.tiles import TILES

Box = tuple[float, float, float, float]  # left, top, right, bottom

_FEW = 6  # boxes; so many are tried faster than they are looked up
_EDGE = 64  # units from the centre that the index covers, which is twice what the largest arena needs
_LOW, _HIGH = float(-_EDGE), float(_EDGE)  # floats are quickest to compare with floats
_MOST_KEPT, _LONGEST_KEPT = 2048, 16  # answers of `near`, and boxes in each


class Boxes:
    """Bit n of an integer stands for box n, so four look-ups give all the boxes that reach into an area."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._boxes = boxes
        self._kept: dict[int, list[Box]] = {}  # by their bits
        self._are_few = len(boxes) <= _FEW
        if not self._are_few:
            lefts, tops, rights, bottoms = zip(*boxes, strict=True)
            self._from_left, self._from_right = _begun_by(lefts), _begun_by([-x for x in rights])
            self._from_top, self._from_bottom = _begun_by(tops), _begun_by([-y for y in bottoms])

    def __bool__(self) -> bool:
        return bool(self._boxes)

    def near(self, left: float, top: float, right: float, bottom: float) -> Sequence[Box]:
        """All that overlap this area, and perhaps some others."""
        if self._are_few or not (left > _LOW and top > _LOW and right < _HIGH and bottom < _HIGH):
            return self._boxes
        across = self._from_left[floor(right)] & self._from_right[floor(-left)]
        bits = across & self._from_top[floor(bottom)] & self._from_bottom[floor(-top)]
        if (found := self._kept.get(bits)) is None:
            found = []
            if len(self._kept) < _MOST_KEPT and bits.bit_count() <= _LONGEST_KEPT:
                self._kept[bits] = found
            while bits:
                found.append(self._boxes[index := bits.bit_length() - 1])
                bits ^= 1 << index
        return found


def _begun_by(starts: Sequence[float]) -> list[int]:
    """Which boxes have begun by the end of each whole unit. A negative unit is an index from the end."""
    starting = [0] * (2 * _EDGE + 1)
    for index, start in enumerate(starts):
        starting[floor(start) + _EDGE] |= 1 << index
    begun: list[int] = list(accumulate(starting, or_))
    return begun[_EDGE:] + begun[:_EDGE]


def boxes_of(rows: Sequence[str], marks: str, margin: float) -> tuple[Boxes, ...]:
    """The tiles with these marks, if there are any. Arenas that differ only in other tiles share them."""
    boxes = _merged("\n".join(rows).translate(_stencil(marks)), margin)
    return (boxes,) if boxes else ()


@lru_cache
def _stencil(marks: str) -> dict[int, str]:
    return {ord(mark): "#" if mark in marks else "." for mark in TILES}


@lru_cache(maxsize=64)
def _merged(grid: str, margin: float) -> Boxes:
    """Into few rectangles: runs along a row, then equal runs down the rows."""
    rows = grid.split("\n")
    spans: list[list[int]] = []
    above: dict[tuple[int, int], list[int]] = {}
    for row, line in enumerate(rows):
        runs = [run.span() for run in re.finditer("#+", line)] if "#" in line else []
        above = {run: above.get(run) or [run[0], row, run[1], row] for run in runs}
        for span in above.values():
            span[3] = row + 1
            if span[1] == row:
                spans.append(span)
    x, y = len(rows[0]) / 2, len(rows) / 2
    return Boxes([(a - x - margin, b - y - margin, c - x + margin, d - y + margin) for a, b, c, d in spans])


def covers(groups: Iterable[Boxes], x: float, y: float) -> bool:
    return any(a < x < c and b < y < d for boxes in groups for a, b, c, d in boxes.near(x, y, x, y))


def first_contact(groups: Iterable[Boxes], x: float, y: float, dx: float, dy: float) -> float:
    """The share of a line that lies before the first box."""
    low_x, high_x = (x, x + dx) if dx > 0.0 else (x + dx, x)
    low_y, high_y = (y, y + dy) if dy > 0.0 else (y + dy, y)
    first = 1.0
    for boxes in groups:
        for left, top, right, bottom in boxes.near(low_x, low_y, high_x, high_y):
            if right <= low_x or left >= high_x or bottom <= low_y or top >= high_y:
                continue
            if dx > 0.0:
                enter, leave = (left - x) / dx, (right - x) / dx
            else:
                enter, leave = ((right - x) / dx, (left - x) / dx) if dx else (-inf, inf)
            if dy:
                near, far = (top - y) / dy, (bottom - y) / dy
                if dy < 0.0:
                    near, far = far, near
                enter, leave = near if near > enter else enter, far if far < leave else leave
            if enter >= leave or enter >= first:
                continue
            if enter >= 0.0:
                first = enter
            # Rounding can leave a fighter a hair inside a box that it grazed. It may move out, but no deeper.
            elif min((x - left, dx), (right - x, -dx), (y - top, dy), (bottom - y, -dy))[1] > 0:
                return 0.0
    return first
