"""What all the bots know of the match at one instant, worked out once between them."""

import functools
import math
from collections import Counter

from game.sim.arena.pathfinding import find_path
from game.sim.fighter import Fighter
from game.sim.units import Point
from game.sim.world import World

RING_FORESIGHT = 3000  # ms
_RING_MARGIN = 1.0
# Searches are paid for by the length of the way found, which is a fair guide to the work of finding it.
_SEARCH_UNITS_PER_SECOND = 900
_MOST_SAVED = 90


class Perception:
    def __init__(self, world: World) -> None:
        self.world = world
        self.now = 0
        self.hunters: Counter[int] = Counter()  # how many bots are after each fighter, by its id
        self._search_allowance: float = _MOST_SAVED

    def move_on(self, now: int) -> None:
        earned = (now - self.now) / 1000 * _SEARCH_UNITS_PER_SECOND
        self._search_allowance = min(self._search_allowance + earned, _MOST_SAVED)
        self.now = now
        vars(self).pop("standing", None)

    @functools.cached_property
    def standing(self) -> list[tuple[Fighter, int, Point]]:
        """Everyone who is up, with their side and place."""
        return [(f, f.side, f.position(self.now)) for f in self.world.fighters.values() if f.hp]

    @property
    def safe_radius(self) -> float:
        """How far from the centre one can be without soon having to run from the ring."""
        radius = self.ring_radius(self.now + RING_FORESIGHT)
        return math.inf if radius is None else max(radius - _RING_MARGIN, 2 * _RING_MARGIN)

    def ring_radius(self, time: int) -> float | None:
        return self.world.mode.ring_radius(self.world, time)

    def in_sight(self, start: Point, end: Point) -> bool:
        return self.world.arena.sight(*start, end[0] - start[0], end[1] - start[1]) >= 1

    def route(self, start: Point, goal: Point) -> list[Point] | None:
        """The way to `goal`, or None if it needs a search and the bots have had their share for now."""
        arena = self.world.arena
        if self._search_allowance <= 0 and arena.walk(*start, *goal) != goal:
            return None
        points = find_path(arena, start, goal)
        if len(points) != 1:
            self._search_allowance -= sum(map(math.dist, [start, *points], points)) or _MOST_SAVED
        return points
