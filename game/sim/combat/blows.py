"""Whom a blow reaches, as its striker saw it, and where it comes from, as its target saw it.

The server knows only roughly what either screen showed, so it tries each view that a screen may have had.
Without delay there is only one.
"""

import itertools
import math
from collections.abc import Sequence

from game.sim import motion
from game.sim.combat import guard
from game.sim.combat.hazards import Hazard, direction
from game.sim.combat.lag_compensation import BLOW_MARGIN, instants_shown
from game.sim.fighter import Fighter
from game.sim.units import Point
from game.sim.world import World

_STEP = 20  # ms between the places of a striker that are tried


def reached(
    blow: Hazard, world: World, origins: Sequence[Point], seen: int, now: int
) -> list[tuple[Fighter, Point]]:
    """Each target and the way in which it is pushed, nearest first. The likeliest origin comes first."""
    arena, margin = world.arena_at(seen), BLOW_MARGIN if seen < now else 0
    targets: dict[Fighter, tuple[bool, float, int, Point]] = {}
    for view, (origin, time) in enumerate(itertools.product(origins, instants_shown(blow.cast, seen, now))):
        for fighter in world.fighters.values():
            if fighter.side == blow.side or not fighter.hp or fighter.spawned_at > time or fighter in targets:
                continue
            (x, y), there = origin, motion.position(fighter.track, time)
            if blow.reaches(origin, there, margin) and (
                blow.piercing or arena.sight(x, y, there[0] - x, there[1] - y) == 1
            ):
                is_doubtful = view > 0 or not blow.reaches(origin, there)
                way = blow.way if blow.part.grab else direction(origin, there, blow.way)
                targets[fighter] = is_doubtful, math.dist(origin, there), fighter.id, way
    # A grab takes the nearest, but nobody whom only the benefit of the doubt brings in, if there is another.
    struck = sorted(targets, key=targets.__getitem__)[: 1 if blow.part.grab else None]
    return [(fighter, targets[fighter][-1]) for fighter in struck]


def way_as_guarded(striker: Fighter, target: Fighter, place: Point, way: Point, time: float) -> Point:
    """A guard is turned toward where its player draws the striker, which is up to `lag` in the past."""
    if not target.is_under("guard", time) or guard.stops(target, way, time):
        return way
    ways = (direction(striker.position(time - ago), place, way) for ago in range(target.lag, 0, -_STEP))
    return next((drawn for drawn in ways if guard.stops(target, drawn, time)), way)
