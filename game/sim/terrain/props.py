"""Crates and powder kegs. Any attack breaks a crate or lights a keg, and after a while they come back."""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from game.sim import facts
from game.sim.arena.grid import Arena
from game.sim.arena.tiles import CRATE, FLOOR, KEG, PROPS, Tile
from game.sim.combat.characters import Area
from game.sim.combat.hazards import direction
from game.sim.combat.impacts import Defence
from game.sim.combat.walls import divert_walkers, is_clear, taken_places
from game.sim.terrain.settings import BLAST_RADIUS, FUSE_TIME, KEG_DAMAGE, PROP_RESPAWN
from game.sim.units import NOBODY, Point, milliseconds

if TYPE_CHECKING:
    from game.sim.referee import Referee

_CHAIN_FUSE_TIME = 450  # ms, for a keg that a blast has lit
_BLAST_PUSH = 3.5
_RETRY = 1000  # ms until a prop whose place is taken tries again


def props_near(arena: Arena, centre: Point, distance: float) -> Iterator[tuple[Tile, Point]]:
    """With their places. They lie within a square, so the caller tests for its own shape."""
    if arena.has_loose_cover:
        (x, y), rows = centre, arena.rows
        left, top = arena.tile_at(x - distance, y - distance)
        right, bottom = arena.tile_at(x + distance, y + distance)
        for row in range(top, bottom + 1):
            for column, mark in enumerate(rows[row][left : right + 1], left):
                if mark in PROPS:
                    yield (column, row), arena.centre((column, row))


class Props:
    def __init__(self, referee: "Referee") -> None:
        self._referee = referee
        self._world = referee.world
        self._lit_by: dict[Tile, int] = {}
        self._back_at: dict[Tile, int] = {}

    def strike_at(self, point: Point, by: int) -> None:
        """Whichever prop is at this point, or a hair from it."""
        self.strike([tile for tile, _ in props_near(self._world.arena, point, 0.05)], by)

    def strike(self, tiles: Iterable[Tile], by: int, fuse_time: int = FUSE_TIME) -> None:
        referee, world, crates = self._referee, self._world, []
        for tile in tiles if world.phase in facts.ACTIVE_PHASES else ():
            if (mark := world.arena.mark(tile)) == CRATE:
                crates.append(tile)
            elif mark == KEG and tile not in world.fuses:
                self._lit_by[tile] = by
                referee.record(facts.KegLit(referee.now, tile, referee.now + fuse_time))
                referee.schedule(referee.now + fuse_time, self._explode)
        self._remove(crates)

    def _explode(self, _: None) -> None:
        """All the kegs that are due go off as one blast, so that a pile of them hurts a fighter only once."""
        world, now = self._world, self._referee.now
        if not (due := [tile for tile, until in world.fuses.items() if until <= now]):
            return
        self._remove(due)
        arena, blasts = world.arena, [(world.arena.centre(tile), self._lit_by[tile]) for tile in due]
        struck: dict[Tile, int] = {}
        for centre, by in blasts:
            for tile, there in props_near(arena, centre, BLAST_RADIUS):
                if tile not in struck and _reaches(arena, centre, there):
                    struck[tile] = by
        for by in sorted(set(struck.values())):
            self.strike([tile for tile in struck if struck[tile] == by], by, _CHAIN_FUSE_TIME)
        self._hurt_fighters(blasts)

    def _hurt_fighters(self, blasts: list[tuple[Point, int]]) -> None:
        """Friend and foe alike, but only an enemy earns the knock-out."""
        referee, world, now = self._referee, self._world, self._referee.now
        blast = Area(damage=round(KEG_DAMAGE.of(world.rules)), push=_BLAST_PUSH)
        standing = [fighter for fighter in world.fighters.values() if fighter.hp]
        for victim in standing:
            there = victim.position(now)
            if found := next((each for each in blasts if _reaches(world.arena, each[0], there)), None):
                lighter = world.fighters.get(found[1])
                by = lighter.id if lighter and lighter.side != victim.side else NOBODY
                if referee.impacts.defend(victim, by, blast, None, now, now) is Defence.NONE:
                    way = direction(found[0], there, (0, 1))
                    referee.impacts.land(victim, by, blast, facts.Cause.BLAST, way)
        for victim in standing:
            if not victim.hp:
                referee.knocked_out(victim)

    def _remove(self, tiles: list[Tile]) -> None:
        if tiles:
            self._referee.record(facts.TilesChanged(self._referee.now, FLOOR, tuple(tiles)))
            self._plan_return(tiles, milliseconds(PROP_RESPAWN.of(self._world.rules)))

    def _plan_return(self, tiles: list[Tile], delay: int) -> None:
        at = self._referee.now + delay
        self._back_at.update(dict.fromkeys(tiles, at))
        self._referee.schedule(at, self._put_back, tiles)

    def _put_back(self, tiles: list[Tile]) -> None:
        world, now = self._world, self._referee.now
        arena, taken = world.arena, taken_places(world, now)
        due = [t for t in tiles if arena.changed.get(t) == FLOOR and self._back_at[t] <= now]
        free = [tile for tile in due if tile not in arena.raised and is_clear(arena, tile, taken)]
        if free:
            self._referee.record(facts.TilesChanged(now, "", tuple(free)))
            divert_walkers(self._referee)
        if blocked := [tile for tile in due if tile not in free]:
            self._plan_return(blocked, _RETRY)


def _reaches(arena: Arena, centre: Point, there: Point) -> bool:
    (x, y), (to_x, to_y) = centre, there
    return math.dist(centre, there) <= BLAST_RADIUS and arena.fixed_sight(x, y, to_x - x, to_y - y) == 1
