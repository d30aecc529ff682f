"""Where a fighter appears.

An arena may have too few spawns, or none for a team, and still each fighter gets a tile to itself.
Version 1 rule sets keep their plainer choice.
"""

import functools
import math
import random
from collections import Counter
from collections.abc import Container, Iterator
from itertools import repeat

from game.sim.arena.grid import Arena
from game.sim.arena.homes import PLAIN, homes
from game.sim.arena.tiles import Tile
from game.sim.facts import Phase
from game.sim.fighter import Fighter
from game.sim.units import Point
from game.sim.world import World

_FAR_ENOUGH = 12  # units; beyond this, one spawn is as safe as another
_SCATTER = 0.09  # so that fighters who share a spawn are not exactly on top of each other
_ELBOW_ROOM = 1.6  # units; it takes in the tiles all round
_MOST_WEIGHED = 24  # spawns

_Others = list[tuple[Point, bool]]  # where each living fighter is, and whether it is an ally


def choose_spawn(
    world: World, fighter: Fighter, at: int, dice: random.Random, waiting: Container[int] = ()
) -> Point:
    """`waiting` has the ids of those who are about to be moved to spawns as well."""
    arena, spread = world.arena, world.rules.spawn_spread
    for _ in range(20 if spread else 0):
        x, y = dice.uniform(-spread, spread), dice.uniform(-spread, spread)
        if arena.has_room_at(x, y) and arena.tile_at(x, y) in arena.main_floor:
            return x, y
    # A round starts with each team at home. Later, neutral spawns keep a team from being penned in.
    fresh = at == world.phase_since or world.phase is Phase.COUNTDOWN
    if world.rules.has_characters:
        team = fighter.team if world.rules.teams else 0
        spots = _home_spots(arena.base, team, fresh) if team else _marked_spots(arena, fighter.team, fresh)
        x, y = _vacant(arena, _standing(arena, spots), _others(world, fighter, at, waiting), dice)
    else:
        others = _others(world, fighter, at)
        x, y = _safest(_standing(arena, _marked_spots(arena, fighter.team, fresh)), others, 1, dice)
    return x + dice.uniform(-_SCATTER, _SCATTER), y + dice.uniform(-_SCATTER, _SCATTER)


def _others(world: World, fighter: Fighter, at: int, ignored: Container[int] = ()) -> _Others:
    living = (f for f in world.fighters.values() if f.hp and f is not fighter and f.id not in ignored)
    return [(f.position(at), f.side == fighter.side) for f in living]


def _marked_spots(arena: Arena, team: int, fresh: bool) -> list[Point]:
    wanted = (team,) if fresh else (team, 0)
    return [point for point, owner in arena.spawns if owner in wanted or not team]


@functools.lru_cache(maxsize=16)
def _home_spots(arena: Arena, team: int, fresh: bool) -> list[Point]:
    """A neutral spawn that has become either team's home is neutral no longer."""
    first, second = ([*map(arena.centre, home)] for home in homes(arena))
    claimed = {*first, *second}
    neutral = [] if fresh else [point for point, owner in arena.spawns if not owner and point not in claimed]
    return (first if team == 1 else second) + neutral


def _standing(arena: Arena, spots: list[Point]) -> list[Point]:
    """If there are none, or all have crumbled away, it is any spawn or else any floor."""
    return (
        [spot for spot in spots if arena.tile_at(*spot) in arena.floor]
        or [point for point, _ in arena.spawns if not arena.is_pit(*point)]
        or [arena.centre(tile) for tile in sorted(arena.floor)]
        or [(0, 0)]
    )


def _safest(spots: list[Point], others: _Others, room: float, dice: random.Random) -> Point:
    """Far from enemies, and with few fighters within `room` of it."""
    enemies = [there for there, ally in others if not ally]

    def safety(spot: Point) -> float:
        nearest = min(map(math.dist, repeat(spot), enemies), default=_FAR_ENOUGH)
        taken = len([there for there, _ in others if math.dist(spot, there) < room])
        return min(nearest, _FAR_ENOUGH) - 3 * taken + dice.random()

    return max(dice.sample(spots, min(len(spots), _MOST_WEIGHED)), key=safety)


def _vacant(arena: Arena, spots: list[Point], others: _Others, dice: random.Random) -> Point:
    """A spot that nobody stands on, or else the nearest such tile to one, or else the least crowded tile."""
    crowds = Counter(arena.tile_at(*there) for there, _ in others)
    taken = {*map(arena.centre, crowds)}
    free = [spot for spot in spots if spot not in taken]
    best = start = arena.tile_at(*_safest(free or spots, others, _ELBOW_ROOM, dice))
    for tile in _outward(arena, start):
        if not crowds[best]:
            break
        if crowds[tile] < crowds[best] and arena.mark(tile) in PLAIN:
            best = tile
    return arena.centre(best)


def _outward(arena: Arena, start: Tile) -> Iterator[Tile]:
    """Tiles within walking reach, the nearest first. It goes sideways first, where nobody is hidden."""
    front, seen = [start], {start}
    for x, y in front:
        for tile in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if tile not in seen and tile in arena.floor:
                seen.add(tile)
                front.append(tile)
                yield tile
