"""An arena's tiles, and what they stop. The grid is centred on (0, 0), and all outside it is solid."""

import copy
import functools
import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from game.sim.combat.effects import PICKUP_TILES
from game.sim.units import STEPS, Point

CLEARANCE = 0.4  # kept between a fighter's centre and a wall; under a half, so one-tile gaps are passable
_BACK_OFF = 0.02  # a stopped walk ends this far short, so that rounding never leaves it in the wall
_SEAL = 0.001  # so that no attack slips between walls that meet at a corner

Tile = tuple[int, int]  # column, row
Box = tuple[float, float, float, float]  # left, top, right, bottom


class Pickup(NamedTuple):
    x: float
    y: float
    kind: str  # a key of `EFFECTS`


STOPS_ATTACKS = "#O"
STOPS_FIGHTERS = STOPS_ATTACKS + "~"
SLIPPERY = "_"
SPAWN_TEAMS = {"S": 0, "1": 1, "2": 2}
TILES = ".," + SLIPPERY + STOPS_FIGHTERS + "".join(SPAWN_TEAMS) + "".join(PICKUP_TILES)


class Arena:
    def __init__(self, name: str, theme: str, rows: tuple[str, ...]) -> None:
        self.name = name
        self.theme = theme
        self.rows = rows
        self.raised: frozenset[Tile] = frozenset()  # walls that abilities have added
        self._base: Arena | None = None
        self.width = len(rows[0])
        self.height = len(rows)
        # A fighter's centre may reach the very edge of an open field.
        self.half_width = self.width / 2
        self.half_height = self.height / 2
        self.floor = frozenset(tile for tile, mark in self.tiles() if mark not in STOPS_FIGHTERS)
        self.stride = self.width + 1  # bits to a row of `floor_bits`; the spare one keeps the rows apart
        self.floor_bits = sum(1 << column + row * self.stride for column, row in self.floor)
        self.spawns = [(self.centre(t), SPAWN_TEAMS[mark]) for t, mark in self.tiles() if mark in SPAWN_TEAMS]
        self.pickups = [
            Pickup(*self.centre(t), PICKUP_TILES[m]) for t, m in self.tiles() if m in PICKUP_TILES
        ]
        self._obstacles = self._boxes(STOPS_FIGHTERS, CLEARANCE)
        self.is_open = not self._obstacles
        self._cover = self._boxes(STOPS_ATTACKS, _SEAL)

    @property
    def text(self) -> str:
        return "\n".join(["version: 1", f"name: {self.name}", f"theme: {self.theme}", "", *self.rows])

    @property
    def base(self) -> "Arena":
        """As its file has it. That one is shared between rooms, so it never changes."""
        return self._base or self

    def with_walls(self, tiles: Iterable[Tile]) -> "Arena":
        base = self.base
        if not (raised := base.floor.intersection(tiles)):
            return base
        arena = copy.copy(base)
        arena._base, arena.raised, arena.is_open = base, raised, False
        arena.floor, arena.main_floor = base.floor - raised, (base.main_floor - raised) or base.main_floor
        arena.floor_bits -= sum(1 << column + row * base.stride for column, row in raised)
        centres = [base.centre(tile) for tile in sorted(raised)]
        for boxes, half in (("_obstacles", 0.5 + CLEARANCE), ("_cover", 0.5 + _SEAL)):
            setattr(
                arena,
                boxes,
                getattr(base, boxes) + [(x - half, y - half, x + half, y + half) for x, y in centres],
            )
        return arena

    @functools.cached_property
    def main_floor(self) -> frozenset[Tile]:
        """The largest stretch of connected floor that has a spawn: where fighters can be."""
        unvisited = set(self.floor)
        largest: list[Tile] = []
        for point, _ in self.spawns:
            stretch = [tile for tile in [self.tile_at(*point)] if tile in unvisited]
            unvisited.difference_update(stretch)
            for column, row in stretch:
                beside = unvisited & {
                    (column - 1, row),
                    (column + 1, row),
                    (column, row - 1),
                    (column, row + 1),
                }
                unvisited -= beside
                stretch += beside
            largest = max(largest, stretch, key=len)
        return frozenset(largest)

    def tiles(self) -> Iterator[tuple[Tile, str]]:
        return (
            ((column, row), mark) for row, marks in enumerate(self.rows) for column, mark in enumerate(marks)
        )

    def centre(self, tile: Tile) -> Point:
        return tile[0] + 0.5 - self.half_width, tile[1] + 0.5 - self.half_height

    def tile_at(self, x: float, y: float) -> Tile:
        """The tile under a point, or the nearest one if the point is outside."""
        column, row = math.floor(x + self.half_width), math.floor(y + self.half_height)
        return min(max(column, 0), self.width - 1), min(max(row, 0), self.height - 1)

    def is_slippery(self, x: float, y: float) -> bool:
        column, row = self.tile_at(x, y)
        return self.rows[row][column] == SLIPPERY

    def contains(self, x: float, y: float) -> bool:
        return abs(x) <= self.half_width and abs(y) <= self.half_height

    def has_room_at(self, x: float, y: float) -> bool:
        return self.contains(x, y) and not any(a < x < c and b < y < d for a, b, c, d in self._obstacles)

    def can_walk(self, start: Point, end: Point) -> bool:
        return self.walk(*start, *end) == end

    def walk(self, x0: float, y0: float, x1: float, y1: float) -> Point:
        """Where a straight walk toward (x1, y1) ends."""
        dx, dy = x1 - x0, y1 - y0
        share = 1.0
        if abs(x1) > self.half_width and dx:
            share = (math.copysign(self.half_width, x1) - x0) / dx
        if abs(y1) > self.half_height and dy:
            share = min(share, (math.copysign(self.half_height, y1) - y0) / dy)
        if self._obstacles and (blocked := _first_contact(self._obstacles, x0, y0, dx, dy)) < share:
            share = max(0.0, blocked - _BACK_OFF / math.hypot(dx, dy))
        if share >= 1:
            return x1, y1
        return round((x0 + dx * share) * STEPS) / STEPS, round((y0 + dy * share) * STEPS) / STEPS

    def sight(self, x: float, y: float, dx: float, dy: float) -> float:
        """The share of the line from (x, y) along (dx, dy) that an attack covers before a wall."""
        return _first_contact(self._cover, x, y, dx, dy)

    def _boxes(self, marks: str, margin: float) -> list[Box]:
        """Such tiles, merged into few rectangles: runs along a row, then equal runs down the rows."""
        spans: list[list[int]] = []
        above: dict[tuple[int, int], list[int]] = {}
        for row, line in enumerate(self.rows):
            runs = [run.span() for run in re.finditer(f"[{re.escape(marks)}]+", line)]
            above = {run: above.get(run) or [run[0], row, run[1], row] for run in runs}
            for span in above.values():
                span[3] = row + 1
                if span[1] == row:
                    spans.append(span)
        x, y = self.half_width, self.half_height
        return [(a - x - margin, b - y - margin, c - x + margin, d - y + margin) for a, b, c, d in spans]


def _first_contact(boxes: list[Box], x: float, y: float, dx: float, dy: float) -> float:
    """The share of a line that lies before the first box."""
    low_x, high_x = (x, x + dx) if dx > 0 else (x + dx, x)
    low_y, high_y = (y, y + dy) if dy > 0 else (y + dy, y)
    first = 1.0
    for left, top, right, bottom in boxes:
        if right <= low_x or left >= high_x or bottom <= low_y or top >= high_y:
            continue
        enter, leave = -math.inf, math.inf
        if dx:
            near, far = (left, right) if dx > 0 else (right, left)
            enter, leave = (near - x) / dx, (far - x) / dx
        if dy:
            near, far = (top, bottom) if dy > 0 else (bottom, top)
            enter, leave = max(enter, (near - y) / dy), min(leave, (far - y) / dy)
        if enter >= leave or enter >= first:
            continue
        if enter >= 0:
            first = enter
        # Rounding can leave a fighter a hair inside a box that it grazed. It may move out, but no deeper.
        elif min((x - left, dx), (right - x, -dx), (y - top, dy), (bottom - y, -dy))[1] > 0:
            return 0.0
    return first
