"""Finds bots that are stuck, by how long one stays in one place."""

import math

from game.sim.facts import Phase
from game.sim.match import Match
from game.sim.units import Point

_INTERVAL = 200  # ms between looks
_ONE_PLACE = 0.5  # units


class Stillness:
    def __init__(self, match: Match) -> None:
        self.longest = 0.0  # seconds, for any bot that was up during the fight, and not stunned
        self._match = match
        self._due = 0
        self._rests: dict[int, tuple[Point, int]] = {}  # where each has stayed and since when, by its id

    def look(self) -> None:
        world, now = self._match.world, self._match.now
        if now < self._due:
            return
        self._due, before, self._rests = now + _INTERVAL, self._rests, {}
        for fighter in world.contestants if world.phase is Phase.FIGHT else ():
            if fighter.bot and fighter.hp and not fighter.is_under("stun", now):
                here, rest = fighter.position(now), before.get(fighter.id)
                if not rest or math.dist(here, rest[0]) > _ONE_PLACE:
                    rest = here, now
                self._rests[fighter.id] = rest
                self.longest = max(self.longest, (now - rest[1]) / 1000)
