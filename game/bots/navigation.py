"""How a bot gets to the place that it has chosen: round walls and dangers, and without ever being stuck."""

import math

from game.bots.controls import Controls
from game.bots.defence import Defence
from game.bots.geometry import bearing, offset
from game.bots.tactics import Tactics
from game.sim import motion
from game.sim.units import Point

SHORTEST_WALK = 500  # ms between two stops to attack
_LONGEST_WAIT = 1200  # ms in one place
_ONE_PLACE, _SHIFT = 1, 2  # units across that place, and of the step that leaves it
_MOST_STAYS = 64  # which is several seconds of decisions
_DETOUR = 3  # units


class Navigation:
    def __init__(self, controls: Controls, tactics: Tactics, defence: Defence) -> None:
        self.goal: Point | None = None  # of a journey; a step in a fight has none
        self.planted_until = -math.inf  # it takes no new course before this
        self.dashed_at = -math.inf
        self._controls = controls
        self._perception = controls.perception
        self._tactics = tactics
        self._defence = defence
        self._stays: list[tuple[Point, int]] = []  # where it was at each decision since it last got anywhere

    def travel(self, here: Point, goal: Point, hurry: bool = False) -> None:
        me, controls, now = self._controls.me, self._controls, self._perception.now
        # The further off a goal is, the more it may move before the way there is worth finding again.
        if self.goal and not controls.is_idle and math.dist(goal, self.goal) < 0.3 * math.dist(here, goal):
            ahead = motion.waypoints_left(me.track, now)
            if ahead and math.dist(ahead[-1], self.goal) < 2:  # otherwise it has stepped aside since
                if hurry and controls.thinks_of_it():
                    self.dash(here, ahead[0], 1)
                return
        _, x, y = motion.free_from(me.track, now)
        if (points := self._perception.route((x, y), goal)) and self._may_take(points):
            self.goal = goal
            controls.walk(points)
        elif points and controls.is_idle:  # something dangerous is in the way, so it edges round
            toward, side = bearing(here, points[0]), controls.dice.choice((-1, 1))
            spots = (offset(here, toward + side * turn, _DETOUR) for turn in (0.8, -0.8, 1.5, -1.5, 2.3))
            self.step([controls.world.arena.walk(*here, *spot) for spot in spots])

    def linger(self, here: Point, place: Point, radius: float) -> None:
        """Go to a piece of ground, and stroll about on it."""
        if math.dist(here, place) > radius:
            self.travel(here, place)
        elif self._controls.is_idle:
            self.travel(here, offset(place, self._controls.dice.uniform(0, math.tau), 0.6 * radius))

    def step(self, spots: list[Point]) -> None:
        self.goal = None
        if spot := next((spot for spot in spots if self._may_take([spot])), None):
            self._controls.walk([spot])

    def dash(self, here: Point, toward: Point, least_share: float) -> bool:
        """Dash, if the point is at least that share of a dash away."""
        rules = self._controls.world.rules
        if math.dist(here, toward) < least_share * rules.dash_distance:
            return False
        if dashed := self._controls.dash(toward):
            self.dashed_at = self._perception.now
        return dashed

    def shift(self, here: Point) -> None:
        """Step about when it has been in one place for long, be it waiting, guarding or attacking."""
        controls, now = self._controls, self._perception.now
        if not (controls.world.rules.has_characters or self._tactics.post):
            self._stays.clear()  # it may rest in cover from a ray
        place, since = self._note_stay(here, now)
        if now > since + _LONGEST_WAIT:
            first, arena = controls.dice.uniform(0, math.tau), controls.world.arena
            aims = [offset(here, first + turn / 2, _SHIFT) for turn in range(12)]
            spots = [spot for aim in aims if math.dist(here, spot := arena.walk(*here, *aim)) > _SHIFT / 4]
            spots.sort(key=lambda spot: -min(math.dist(place, spot), 0.8 * _SHIFT))
            if now > since + _LONGEST_WAIT + SHORTEST_WALK:
                self._break_out(here, aims, spots)
            else:
                self.step(spots)
            if controls.has_orders_waiting:
                self.planted_until = now + SHORTEST_WALK  # or it would turn back at once

    def _note_stay(self, here: Point, now: int) -> tuple[Point, int]:
        """The start of the time that it has spent near here, and where it was then."""
        stays, first = self._stays, len(self._stays)
        while first and math.dist(stays[first - 1][0], here) <= _ONE_PLACE:
            first -= 1
        self._stays = [*stays[first:][-_MOST_STAYS:], (here, now)]
        return self._stays[0]

    def _break_out(self, here: Point, aims: list[Point], spots: list[Point]) -> None:
        """No step has worked, so it is hemmed in or being knocked about. Any way out is better than none."""
        controls = self._controls
        arena, distance = controls.world.arena, controls.world.rules.dash_distance
        ends = (arena.dash(*here, *offset(here, bearing(here, aim), distance)) for aim in aims)
        if not self.dash(here, max(ends, key=lambda end: math.dist(here, end)), 0.3):
            self._defence.lower_guard()
            controls.walk(spots[:1])
        self.goal = None

    def _may_take(self, way: list[Point]) -> bool:
        return self._tactics.objective.allows(way[-1]) and self._defence.allows(way)
