"""Where a fighter appears."""

import math
import random
from itertools import repeat

from game.sim.arena.grid import Arena
from game.sim.facts import Phase
from game.sim.fighter import Fighter
from game.sim.units import Point
from game.sim.world import World

_FAR_ENOUGH = 12  # units; beyond this, one spawn is as safe as another
_PLAIN = ".,"
_SCATTER = 0.09  # so that fighters who share a spawn are not exactly on top of each other


def choose_spawn(world: World, fighter: Fighter, at: int, dice: random.Random) -> Point:
    arena, spread = world.arena, world.rules.spawn_spread
    for _ in range(20 if spread else 0):
        x, y = dice.uniform(-spread, spread), dice.uniform(-spread, spread)
        if arena.has_room_at(x, y) and arena.tile_at(x, y) in arena.main_floor:
            return x, y
    others = [
        (f.position(at), f.side == fighter.side) for f in world.fighters.values() if f.hp and f is not fighter
    ]
    # A round starts with each team at home. Later, neutral spawns keep a team from being penned in.
    fresh = at == world.phase_since or world.phase is Phase.COUNTDOWN
    wanted = (fighter.team,) if fresh else (fighter.team, 0)
    spots = [point for point, team in arena.spawns if team in wanted or not fighter.team]
    spots = [spot for spot in spots if arena.tile_at(*spot) in arena.floor] or _anywhere(arena)

    enemies = [there for there, ally in others if not ally]

    def safety(spot: Point) -> float:
        nearest = min(map(math.dist, repeat(spot), enemies), default=_FAR_ENOUGH)
        taken = len([there for there, _ in others if math.dist(spot, there) < 1])
        return min(nearest, _FAR_ENOUGH) - 3 * taken + dice.random()

    x, y = max(dice.sample(spots, min(len(spots), 24)), key=safety)
    if world.rules.has_characters:
        x, y = _beside_whoever_is_at((x, y), [there for there, _ in others], arena)
    return x + dice.uniform(-_SCATTER, _SCATTER), y + dice.uniform(-_SCATTER, _SCATTER)


def _beside_whoever_is_at(spot: Point, others: list[Point], arena: Arena) -> Point:
    """With more fighters than spawns, one who stood exactly behind another would not be seen."""
    x, y = spot
    for step in (0, 1, -1):
        place = x + step, y
        is_plain = not step or (arena.has_room_at(*place) and arena.mark_at(*place) in _PLAIN)
        if is_plain and all(math.dist(place, there) > 0.5 for there in others):
            return place
    return spot


def _anywhere(arena: Arena) -> list[Point]:
    """For a team without spawns, or one whose spawns have crumbled away."""
    standing = [point for point, _ in arena.spawns if not arena.is_pit(*point)]
    return standing or [arena.centre(tile) for tile in sorted(arena.floor)] or [(0, 0)]
