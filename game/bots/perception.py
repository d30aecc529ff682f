"""What all the bots know of the match at one instant, worked out once between them."""

import math
from collections import Counter

from game.sim import motion
from game.sim.arena.grid import Arena
from game.sim.arena.pathfinding import find_path
from game.sim.arena.spots import Spots
from game.sim.arena.tiles import VENTS
from game.sim.combat.hazards import Hazard
from game.sim.fighter import Fighter
from game.sim.motion import Track
from game.sim.terrain.vents import fires_in
from game.sim.units import Point
from game.sim.world import World

RING_FORESIGHT = 3000  # ms
_RING_MARGIN = 1.0
# Searches are paid for by the length of the way found, which is a fair guide to the work of finding it.
_SEARCH_UNITS_PER_SECOND = 900
_MOST_SAVED = 90
_SPRING_COST = 4  # units that could be walked during the flight, and a little more
_HALF_A_TILE = 0.5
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
        self._vents: dict[str, Spots] = {}  # by their mark
        self._fires: list[tuple[str, float]] | None = None
        self._last_hazard: Hazard | None = None

    def move_on(self, now: int) -> None:
        allowance = self._search_allowance + (now - self.now) / 1000 * _SEARCH_UNITS_PER_SECOND
        self._search_allowance = allowance if allowance < _MOST_SAVED else _MOST_SAVED
        self.now = now
        self._standing = self._fires = None

    @property
    def standing(self) -> list[tuple[Fighter, int, Point]]:
        """Everyone who is up, with their side and place."""
        if self._standing is None:
            now, fighters = self.now, self.world.fighters.values()
            self._standing = [(f, f.side, motion.position(f.track, now)) for f in fighters if f.hp]
        return self._standing

    @property
    def fires(self) -> list[tuple[str, float]]:
        """Each mark of the arena's vents, with the ms until they fire."""
        if self._fires is None:
            if self._surveyed is not (base := self.world.arena.base):
                found = {mark: [*map(base.centre, base.find(mark))] for mark in VENTS}
                self._surveyed, self._vents = (
                    base,
                    {mark: Spots(found[mark]) for mark in VENTS if found[mark]},
                )
            self._fires = [(mark, fires_in(self.world, mark, self.now)) for mark in self._vents]
        return self._fires

    def has_vent_near(self, mark: str, track: Track, since: float) -> bool:
        """A broad phase, for a mark of `fires`."""
        return bool(self._vents[mark].near(track, since, _HALF_A_TILE))

    def new_attacks(self) -> list[list[Hazard]]:
        """The harmful hazards that have appeared since the last call, by the ability that made them."""
        if self.world.last_hazard is self._last_hazard:
            return []
        hazards = self.world.hazards.values()
        attacks: dict[tuple[int, int], list[Hazard]] = {}
        for hazard in hazards:
            if hazard not in self._hazards and hazard.part.is_harmful:
                attacks.setdefault((hazard.owner, hazard.cast), []).append(hazard)
        self._hazards, self._last_hazard = set(hazards), self.world.last_hazard
        return list(attacks.values())

    @property
    def safe_radius(self) -> float:
        """How far from the centre one can be without soon having to run from the ring."""
        radius = self.world.mode.ring_radius(self.world, self.now + RING_FORESIGHT)
        return math.inf if radius is None else max(radius - _RING_MARGIN, 2 * _RING_MARGIN)

    def ring_radius(self, time: int) -> float | None:
        return self.world.mode.ring_radius(self.world, time)

    def in_sight(self, start: Point, end: Point) -> bool:
        x, y = start
        return self.world.arena.sight(x, y, end[0] - x, end[1] - y) >= 1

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
