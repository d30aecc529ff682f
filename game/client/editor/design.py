"""An arena as it is being made, which may not be playable yet, and the history of its changes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from game.common.phrases import N_
from game.sim.arena.file import LARGEST, SMALLEST, UNKNOWN, Reading
from game.sim.arena.grid import Arena
from game.sim.arena.problems import MOST_SPRINGS, Problem, problems, warnings
from game.sim.arena.tiles import FLOOR, PITS, SPRINGS, Tile
from game.sim.units import Point

Rows = tuple[str, ...]


@dataclass(frozen=True)
class Design:
    name: str = ""
    theme: str = "temple"
    rows: Rows = (FLOOR * 28,) * 18

    @classmethod
    def of(cls, arena: Arena) -> Self:
        """As its file has it, whatever has broken or crumbled since."""
        return cls(arena.name, arena.theme, arena.base.rows)

    @classmethod
    def read(cls, reading: Reading) -> Self:
        """A row that is too short is filled up with unknown tiles, so that it is marked."""
        rows = reading.rows[:LARGEST] or list(cls.rows)
        longest = min(max(map(len, rows)), LARGEST)
        rows = [row[:longest].ljust(longest, UNKNOWN).ljust(SMALLEST, FLOOR) for row in rows]
        rows += [FLOOR * len(rows[0])] * (SMALLEST - len(rows))
        return cls(reading.header.get("name", ""), reading.header.get("theme", cls.theme), tuple(rows))

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def arena(self) -> Arena:
        """With floor for each unknown tile."""
        return Arena(self.name, self.theme, tuple(row.replace(UNKNOWN, FLOOR) for row in self.rows))

    @property
    def text(self) -> str:
        return Arena(self.name, self.theme, self.rows).text + "\n"

    @cached_property
    def problems(self) -> list[Problem]:
        """Those that keep it from being played, and then the warnings."""
        found = list(problems(self.arena))
        if unknown := Arena(self.name, self.theme, self.rows).find(UNKNOWN):
            found.insert(0, Problem((N_("the file has no tile here; paint over it"), {}), tuple(unknown)))
        return [*found, *warnings(self.arena)]

    @cached_property
    def throws(self) -> list[tuple[Point, Point]]:
        """Each spring pad, and where it throws. There are none while the pads are past their limit."""
        return self.arena.launches if len(self.arena.find("".join(SPRINGS))) <= MOST_SPRINGS else []

    @property
    def is_playable(self) -> bool:
        return not any(problem.fatal for problem in self.problems)

    def painted(self, marks: Mapping[Tile, str]) -> Self:
        """Tiles outside the grid are left out."""
        grid, width, height = [list(row) for row in self.rows], self.width, self.height
        for (column, row), mark in marks.items():
            if 0 <= column < width and 0 <= row < height:
                grid[row][column] = mark
        return replace(self, rows=tuple(map("".join, grid)))

    def resized(self, width: int, height: int, keep_symmetry: bool) -> Self:
        """It grows or shrinks on both sides alike. An odd tile goes at the far edge, or in the middle."""
        rows = [_resized(row, width, keep_symmetry) for row in self.rows]
        columns = [_resized("".join(column), height, keep_symmetry) for column in zip(*rows, strict=True)]
        return replace(self, rows=tuple(map("".join, zip(*columns, strict=True))))


def _resized(line: str, length: int, keep_symmetry: bool) -> str:
    if keep_symmetry and (length - len(line)) % 2:
        half = len(line) // 2
        middle = line[half] if len(line) % 2 or line[half - 1] == line[half] else FLOOR
        line = line[:half] + middle + line[half:]
    before = int((length - len(line)) / 2)
    first, last = (mark if mark in PITS else FLOOR for mark in (line[0], line[-1]))  # a platform stays one
    return (first * before + line[max(-before, 0) :])[:length].ljust(length, last)


class History:
    """Keeps every state, since one takes only a few kilobytes without its cached geometry."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self._past: list[Design] = []
        self._undone: list[Design] = []
        self._gesture: object = None

    def before(self, gesture: object) -> Design:
        """The design as it was when this gesture began."""
        return self._past[-1] if gesture == self._gesture else self.design

    def change(self, design: Design, gesture: object) -> None:
        """The changes of one gesture, such as a drag or the typing of a name, are undone as one."""
        if design == self.design:
            return
        start = self._past.pop() if gesture == self._gesture else replace(self.design)
        self.design, self._undone, self._gesture = design, [], None
        if design != start:
            self._past.append(start)
            self._gesture = gesture

    def undo(self) -> bool:
        return self._move(self._past, self._undone)

    def redo(self) -> bool:
        return self._move(self._undone, self._past)

    def _move(self, source: list[Design], target: list[Design]) -> bool:
        if not source:
            return False
        target.append(replace(self.design))
        self.design, self._gesture = source.pop(), None
        return True
