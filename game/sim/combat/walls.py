"""Walls that an ability raises for a few seconds. They stand on whole tiles, so paths go round them."""

import math
from collections.abc import Set
from typing import TYPE_CHECKING

from game.sim import facts, motion
from game.sim.arena.grid import CLEARANCE, Arena
from game.sim.arena.tiles import Tile
from game.sim.combat.characters import Wall
from game.sim.combat.hazards import Hazard
from game.sim.moves import walkable
from game.sim.units import MOST_WAYPOINTS, Point, to_path
from game.sim.world import World

if TYPE_CHECKING:
    from game.sim.referee import Referee

_NEAREST = 1.6  # units from its maker
_FLIGHT_STEP = 20  # ms
_LEAST_ROOM = 9  # tiles that a wall leaves a fighter to move on


class Walls:
    def __init__(self, referee: "Referee") -> None:
        self._referee = referee
        self._until: dict[Tile, int] = {}

    def raise_(self, hazard: Hazard, part: Wall) -> None:
        """Across the aim. It leaves gaps where someone stands or is about to fly, or would be shut in."""
        world, now = self._referee.world, self._referee.now
        arena, (dx, dy), distance = world.arena, hazard.way, max(hazard.length, _NEAREST)
        taken = taken_places(world, now)
        self._until = {tile: until for tile, until in self._until.items() if tile in arena.raised}
        stride = 1 / max(abs(dx), abs(dy))  # one tile along the longer axis, so that there are no gaps
        for number in range(min(part.length, facts.MOST_WALL_TILES - len(self._until))):
            aside = (number - (part.length - 1) / 2) * stride
            tile = arena.tile_at(hazard.x + dx * distance - dy * aside, hazard.y + dy * distance + dx * aside)
            if is_clear(arena, tile, taken) and not _shuts_in(arena, self._until.keys(), tile, taken):
                self._until[tile] = hazard.end
        self._referee.record(facts.WallsSet(now, tuple(sorted(self._until))))
        self._referee.schedule(hazard.end, self._lower)
        divert_walkers(self._referee)

    def _lower(self, _: None) -> None:
        raised, now = self._referee.world.arena.raised, self._referee.now
        if (left := {tile for tile in raised if self._until[tile] > now}) != raised:
            self._referee.record(facts.WallsSet(now, tuple(sorted(left))))


def taken_places(world: World, now: int) -> list[Point]:
    """Where fighters stand, and all the way that they are dashing or being thrown, as it may be cut short."""
    flights = ((f, motion.free_from(f.track, now)[0]) for f in world.fighters.values() if f.hp)
    return [f.position(time) for f, end in flights for time in (*range(now, end, _FLIGHT_STEP), end)]


def is_clear(arena: Arena, tile: Tile, taken: list[Point]) -> bool:
    x, y = arena.centre(tile)
    return all(max(abs(x - other_x), abs(y - other_y)) >= 0.5 + CLEARANCE for other_x, other_y in taken)


def _shuts_in(arena: Arena, raised: Set[Tile], tile: Tile, taken: list[Point]) -> bool:
    """Whether a wall on this tile would leave someone beside it with next to no room."""
    near = {
        arena.tile_at(*place) for place in taken if math.dist(place, arena.centre(tile)) < _LEAST_ROOM / 2
    }
    if not near:
        return False
    left = arena.floor.without(raised).connected_to(tile).without({tile})
    return any(0 < len(left.connected_to(place)) < _LEAST_ROOM for place in near)


def divert_walkers(referee: "Referee") -> None:
    """Cut short each walk that the arena no longer allows."""
    world, now = referee.world, referee.now
    for fighter in world.fighters.values():
        way = motion.waypoints_left(fighter.track, now)[:MOST_WAYPOINTS] if fighter.hp else []
        if (allowed := walkable(world.arena, motion.free_from(fighter.track, now)[1:], way)) is not way:
            referee.record(facts.Diverted(now, fighter.id, to_path(allowed)))
