"""What all the bots know of the match at one instant, worked out once between them."""

import math
from collections import Counter

from game.sim.arena.grid import Arena
from game.sim.arena.pathfinding import find_path
from game.sim.arena.tiles import VENTS
from game.sim.combat.hazards import Hazard
from game.sim.fighter import Fighter
from game.sim.terrain.vents import fires_in
from game.sim.units import Point
from game.sim.world import World

RING_FORESIGHT = 3000  # ms
_RING_MARGIN = 1.0
# Searches are paid for by the length of the way found, which is a fair guide to the work of finding it.
_SEARCH_UNITS_PER_SECOND = 900
_MOST_SAVED = 90
_SPRING_COST = 4  # units that could be walked during the flight, and a little more
_VIEW = 15, 11  # units from the middle of a player's screen to its side and to its top


def on_screen(here: Point, there: Point) -> bool:
    return abs(here[0] - there[0]) <= _VIEW[0] and abs(here[1] - there[1]) <= _VIEW[1]


class Perception:
    def __init__(self, world: World) -> None:
        self.world = world
        self.now = 0
        self.hunters: Counter[int] = Counter()  # how many bots are after each fighter, by its id
        self._search_allowance: float = _MOST_SAVED
        self._hazards: set[Hazard] = set()
        self._standing: list[tuple[Fighter, int, Point]] | None = None
        self._surveyed: Arena | None = None
        self._vents = ""  # the marks of those that the arena has

    def move_on(self, now: int) -> None:
        earned = (now - self.now) / 1000 * _SEARCH_UNITS_PER_SECOND
        self._search_allowance = min(self._search_allowance + earned, _MOST_SAVED)
        self.now = now
        self._standing = None
        if self._surveyed is not (base := self.world.arena.base):
            self._surveyed, self._vents = base, "".join(mark for mark in VENTS if base.find(mark))

    @property
    def standing(self) -> list[tuple[Fighter, int, Point]]:
        """Everyone who is up, with their side and place."""
        if self._standing is None:
            self._standing = [(f, f.side, f.position(self.now)) for f in self.world.fighters.values() if f.hp]
        return self._standing

    @property
    def fires(self) -> list[tuple[str, float]]:
        """Each mark of the arena's vents, with the ms until they fire."""
        return [(mark, fires_in(self.world, mark, self.now)) for mark in self._vents]

    def new_attacks(self) -> list[list[Hazard]]:
        """The harmful hazards that have appeared since the last call, by the ability that made them."""
        hazards, attacks = self.world.hazards.values(), dict[tuple[int, int], list[Hazard]]()
        if not self._hazards.issuperset(hazards):
            for hazard in hazards:
                if hazard not in self._hazards and hazard.part.is_harmful:
                    attacks.setdefault((hazard.owner, hazard.cast), []).append(hazard)
            self._hazards = set(hazards)
        return list(attacks.values())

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
        length = sum(map(math.dist, [start, *points], points))
        if len(points) != 1:
            self._search_allowance -= length or _MOST_SAVED
        for pad, landing in arena.launches if arena.has_terrain else ():
            is_shorter = math.dist(start, pad) + _SPRING_COST + math.dist(landing, goal) < length
            if is_shorter and arena.can_walk(start, pad) and arena.can_walk(landing, goal):
                return [pad]
        return points
