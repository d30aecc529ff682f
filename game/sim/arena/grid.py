"""An arena's tiles, and what they stop. The grid is centred on (0, 0), and all outside it is solid.

An `Arena` never changes, so rooms can share one and a rewind can keep the old ones. When a crate breaks or a
wall rises, the world takes a new `Arena` that is derived from the file's. Its geometry is worked out lazily.
"""

import copy
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from game.sim.arena import tiles
from game.sim.arena.boxes import Boxes, boxes_of, covers, first_contact
from game.sim.arena.spots import Spots
from game.sim.arena.tile_set import TileSet
from game.sim.arena.tiles import STOPS_FIGHTERS, Tile
from game.sim.combat.effects import PICKUP_TILES
from game.sim.units import Point, quantised

CLEARANCE = 0.4  # kept between a fighter's centre and a wall; under a half, so one-tile gaps are passable
_BACK_OFF = 0.02  # a stopped walk ends this far short, so that rounding never leaves it in the wall
_SEAL = 0.001  # so that no attack slips between walls that meet at a corner
_GROUND_SEARCH = 0.25  # units between the places that are tried for a landing
SPRING_RANGE = 6
_SHORTEST_SPRING = 2  # units; a pad with no ground further off than this does nothing
NEWER_THEMES = ("peak", "forge")  # than version 1 of the format

_GEOMETRY = (
    *("floor", "main_floor", "launches", "_round_springs"),
    *("_obstacles", "_solids", "_loose_cover", "_cover"),
)
_TO_BITS = str.maketrans({mark: "0" if mark in STOPS_FIGHTERS else "1" for mark in tiles.TILES})


class Pickup(NamedTuple):
    x: float
    y: float
    kind: str  # a key of `EFFECTS`


class Arena:
    def __init__(self, name: str, theme: str, rows: tuple[str, ...]) -> None:
        self.name = name
        self.theme = theme
        self.rows = rows
        self.changed: Mapping[Tile, str] = {}  # the tiles that are not as the file has them
        self.raised: frozenset[Tile] = frozenset()  # walls that abilities have added
        self._base: Arena | None = None
        self._unfenced: Arena | None = None
        self.width = len(rows[0])
        self.height = len(rows)
        # A fighter's centre may reach the very edge of an open field.
        self.half_width = self.width / 2
        self.half_height = self.height / 2
        self.stride = self.width + 1  # bits to a row of `floor.bits`; the spare one keeps the rows apart
        has = "".join(rows).__contains__
        self.is_open = not any(map(has, STOPS_FIGHTERS))
        self.has_terrain = any(map(has, tiles.TERRAIN))
        self.has_pits = any(map(has, tiles.PITS))
        self.has_loose_cover = any(map(has, tiles.PROPS))  # props or raised walls

    @property
    def text(self) -> str:
        """As a file of the oldest version that can hold it."""
        rows = self.base.rows
        is_newer = self.theme in NEWER_THEMES or self.base.find(tiles.NEWER_TILES)
        header = f"version: {2 if is_newer else 1}", f"name: {self.name}", f"theme: {self.theme}"
        return "\n".join([*header, "", *rows])

    @property
    def base(self) -> "Arena":
        """As its file has it."""
        return self._base or self

    @cached_property
    def inert(self) -> "Arena":
        """As a version 1 rule set plays it."""
        if not self.has_terrain:
            return self
        return Arena(self.name, self.theme, tuple(row.translate(tiles.INERT) for row in self.rows))

    def with_tiles(self, marks: Mapping[Tile, str]) -> "Arena":
        """With these tiles changed as well."""
        base, rows, changed = self.base, list(self.rows), {**self.changed, **marks}
        for (column, row), mark in marks.items():
            rows[row] = rows[row][:column] + mark + rows[row][column + 1 :]
            if mark == base.rows[row][column]:
                del changed[column, row]
        if not changed:
            return base.with_walls(self.raised)
        arena = Arena(self.name, self.theme, tuple(rows))
        arena._base, arena.changed, arena.has_terrain = base, changed, True
        arena.spawns, arena.pickups = base.spawns, base.pickups
        return arena.with_walls(self.raised)

    def with_walls(self, raised: Iterable[Tile]) -> "Arena":
        """With these raised walls, in place of any that it has."""
        bare = self._unfenced or self
        raised = bare.floor.among(raised)
        return _Walled(bare, raised) if raised else bare

    def fenced(self, avoided: Iterable[Tile]) -> "Arena":
        """For finding a way round these tiles. They stop walks, and nothing else."""
        if not (avoided := self.floor.among(avoided)):
            return self
        # `round_springs` keeps the result, and a cycle would leave both to a slow, full garbage collection.
        twin = copy.copy(self)
        twin._base = self.base
        return _Fenced(twin, avoided)

    @cached_property
    def spring_pads(self) -> list[Point]:
        """Whether they work or not."""
        return [*map(self.centre, self.find("".join(tiles.SPRINGS)))]

    @property
    def round_springs(self) -> "Arena":
        return self._round_springs or self

    @cached_property
    def _round_springs(self) -> "Arena | None":
        fenced = self.fenced(self.find("".join(tiles.SPRINGS)))
        return None if fenced is self else fenced

    @cached_property
    def launches(self) -> list[tuple[Point, Point]]:
        """Each spring pad that works, and where it throws. That is never another pad."""
        found = []
        for mark, way in tiles.SPRINGS.items():
            for pad in map(self.centre, self.find(mark)):
                landing = self.round_springs.ground_toward(pad, way, SPRING_RANGE)
                found += [(pad, landing)] if math.dist(pad, landing) >= _SHORTEST_SPRING else []
        return found

    @cached_property
    def pad_spots(self) -> Spots:
        return Spots(self.spring_pads)

    @cached_property
    def spawns(self) -> list[tuple[Point, int]]:
        """Each with its team."""
        found = self.find("".join(tiles.SPAWN_TEAMS))
        return [(self.centre(tile), tiles.SPAWN_TEAMS[self.mark(tile)]) for tile in found]

    @cached_property
    def pickups(self) -> list[Pickup]:
        found = self.find("".join(PICKUP_TILES))
        return [Pickup(*self.centre(tile), PICKUP_TILES[self.mark(tile)]) for tile in found]

    @cached_property
    def pickup_spots(self) -> Spots:
        return Spots(pickup[:2] for pickup in self.pickups)

    @cached_property
    def floor(self) -> TileSet:
        return TileSet(int("0".join(self.rows).translate(_TO_BITS)[::-1], 2), self.stride)

    @cached_property
    def main_floor(self) -> TileSet:
        """The largest stretch of connected floor that has a spawn: where fighters can be.

        If every spawn has crumbled away, it is whatever floor is left.
        """
        stretches: list[TileSet] = []
        for tile in (self.tile_at(*point) for point, _ in self.spawns):
            if not any(tile in stretch for stretch in stretches):
                stretches.append(self.floor.connected_to(tile))
        return max(stretches, key=len, default=None) or self.floor

    def find(self, marks: str) -> list[Tile]:
        """The tiles that have any of these marks, in reading order."""
        found = re.finditer(f"[{re.escape(marks)}]", "".join(self.rows))
        return [(match.start() % self.width, match.start() // self.width) for match in found]

    def has_tile(self, tile: Tile) -> bool:
        return 0 <= tile[0] < self.width and 0 <= tile[1] < self.height

    def mark(self, tile: Tile) -> str:
        return self.rows[tile[1]][tile[0]]

    def mark_at(self, x: float, y: float) -> str:
        column, row = self.tile_at(x, y)
        return self.rows[row][column]

    def tiles(self) -> Iterator[tuple[Tile, str]]:
        return (
            ((column, row), mark) for row, marks in enumerate(self.rows) for column, mark in enumerate(marks)
        )

    def centre(self, tile: Tile) -> Point:
        return tile[0] + 0.5 - self.half_width, tile[1] + 0.5 - self.half_height

    def tile_at(self, x: float, y: float) -> Tile:
        """The tile under a point, or the nearest one if the point is outside."""
        column, row = math.floor(x + self.half_width), math.floor(y + self.half_height)
        if 0 <= column < self.width and 0 <= row < self.height:
            return column, row
        return min(max(column, 0), self.width - 1), min(max(row, 0), self.height - 1)

    def is_slippery(self, x: float, y: float) -> bool:
        return self.mark_at(x, y) == tiles.SLIPPERY

    def is_pit(self, x: float, y: float) -> bool:
        return self.has_pits and self.mark_at(x, y) in tiles.PITS

    def contains(self, x: float, y: float) -> bool:
        return abs(x) <= self.half_width and abs(y) <= self.half_height

    def has_room_at(self, x: float, y: float) -> bool:
        return self.contains(x, y) and not covers(self._obstacles, x, y)

    def can_walk(self, start: Point, end: Point) -> bool:
        return self.walk(start[0], start[1], end[0], end[1]) == end

    def walk(self, x0: float, y0: float, x1: float, y1: float, over_pits: bool = False) -> Point:
        """Where a straight walk toward (x1, y1) ends."""
        dx, dy, share = x1 - x0, y1 - y0, 1.0
        if abs(x1) > self.half_width and dx:
            share = (math.copysign(self.half_width, x1) - x0) / dx
        if abs(y1) > self.half_height and dy:
            share = min(share, (math.copysign(self.half_height, y1) - y0) / dy)
        boxes = self._solids if over_pits else self._obstacles
        if boxes and (blocked := first_contact(boxes, x0, y0, dx, dy)) < share:
            share = blocked - _BACK_OFF / math.hypot(dx, dy)
            share = share if share > 0.0 else 0.0
        if share >= 1.0:
            return x1, y1
        return quantised(x0 + dx * share), quantised(y0 + dy * share)

    def fly(self, x0: float, y0: float, x1: float, y1: float) -> Point:
        """Where a knock-back ends. It passes over pits, and may end in one."""
        return self.walk(x0, y0, x1, y1, over_pits=True)

    def dash(self, x0: float, y0: float, x1: float, y1: float) -> Point:
        """Where a dash or a charge ends. It clears a pit if it can, and otherwise stops at the edge."""
        end = self.fly(x0, y0, x1, y1)
        if not self.has_pits or self.has_room_at(*end) or not (length := math.dist((x0, y0), end)):
            return end
        ground = self.ground_toward((x0, y0), ((end[0] - x0) / length, (end[1] - y0) / length), length)
        return end if self.is_pit(*ground) else ground

    def ground_toward(self, start: Point, way: Point, distance: float) -> Point:
        """The furthest place within `distance` along `way` where a fighter can stand."""
        while distance > 0:
            x, y = quantised(start[0] + way[0] * distance), quantised(start[1] + way[1] * distance)
            if self.tile_at(x, y) in self.main_floor and self.has_room_at(x, y):
                return x, y
            distance -= _GROUND_SEARCH
        return start

    def sight(self, x: float, y: float, dx: float, dy: float) -> float:
        """The share of the line from (x, y) along (dx, dy) that an attack covers before a wall."""
        return first_contact(self._cover, x, y, dx, dy)

    def fixed_sight(self, x: float, y: float, dx: float, dy: float) -> float:
        """The same for the walls that never come or go, on which every copy of the world agrees."""
        return first_contact(self.base._walls, x, y, dx, dy)

    def loose_sight(self, x: float, y: float, dx: float, dy: float) -> float:
        """The same for the props and the raised walls alone."""
        return first_contact(self._loose_cover, x, y, dx, dy)

    @cached_property
    def _obstacles(self) -> tuple[Boxes, ...]:
        return self._with_props(tiles.WALLS + tiles.BARRIER + tiles.PITS)

    @cached_property
    def _solids(self) -> tuple[Boxes, ...]:
        return self._with_props(tiles.WALLS + tiles.BARRIER)

    @cached_property
    def _loose_cover(self) -> tuple[Boxes, ...]:
        return boxes_of(self.rows, tiles.PROPS, _SEAL)

    @cached_property
    def _cover(self) -> tuple[Boxes, ...]:
        return self.base._walls + self._loose_cover

    @cached_property
    def _walls(self) -> tuple[Boxes, ...]:
        return boxes_of(self.rows, tiles.WALLS, _SEAL)

    def _with_props(self, marks: str) -> tuple[Boxes, ...]:
        """The props are kept apart, so that the rest need not be merged again when one breaks."""
        return boxes_of(self.rows, marks, CLEARANCE) + boxes_of(self.rows, tiles.PROPS, CLEARANCE)


class _Fenced(Arena):
    """A chain of kegs makes many arenas in one frame and uses only the last, so this too works lazily."""

    def __init__(self, inner: Arena, fence: frozenset[Tile]) -> None:
        vars(self).update((name, value) for name, value in vars(inner).items() if name not in _GEOMETRY)
        self._inner, self._fence = inner, fence
        self._base, self._unfenced, self.is_open = inner.base, inner._unfenced or inner, False

    @cached_property
    def floor(self) -> TileSet:
        return self._inner.floor.without(self._fence)

    @cached_property
    def main_floor(self) -> TileSet:
        return self._inner.main_floor.without(self._fence) or self._inner.main_floor

    @cached_property
    def _obstacles(self) -> tuple[Boxes, ...]:
        return (*self._inner._obstacles, self._squares(CLEARANCE))

    @cached_property
    def _solids(self) -> tuple[Boxes, ...]:
        return self._inner._solids

    @cached_property
    def _loose_cover(self) -> tuple[Boxes, ...]:
        return self._inner._loose_cover

    def _squares(self, margin: float) -> Boxes:
        half = 0.5 + margin
        return Boxes([(x - half, y - half, x + half, y + half) for x, y in map(self.centre, self._fence)])


class _Walled(_Fenced):
    """Raised walls stop flights and attacks too."""

    def __init__(self, bare: Arena, raised: frozenset[Tile]) -> None:
        super().__init__(bare, raised)
        self.raised, self.has_loose_cover = raised, True

    @cached_property
    def _solids(self) -> tuple[Boxes, ...]:
        return (*self._inner._solids, self._obstacles[-1])

    @cached_property
    def _loose_cover(self) -> tuple[Boxes, ...]:
        return (*self._inner._loose_cover, self._squares(_SEAL))
