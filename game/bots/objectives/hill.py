"""Bots at the shrine: some hold it, the others keep enemies off, and one goes ahead to its next place."""

import math

from game.bots.objectives.base import Objective, Post
from game.sim.fighter import Fighter
from game.sim.modes.base import Marker
from game.sim.modes.hill import SHRINE_TIME
from game.sim.units import Point

_INSIDE = 0.8  # of the shrine's radius, so that a step or a light hit leaves it within
_COVER = 3.5  # units beyond the rim from which the others fight
_LONG_WAY = 6  # units outside its post from which a bot dashes


class HillObjective(Objective):
    _hurrying = False

    def post(self, here: Point) -> Post | None:
        shrine, *coming = self._markers()
        left = SHRINE_TIME.of(self.world.rules) * (1 - shrine.progress)
        gap = math.dist(here, shrine[1:3]) - shrine.radius
        rank = self.rank(here, shrine[1:3])
        if coming and (rank or gap / self.me.character.walk_speed > left - 1.5):
            shrine, gap, rank = coming[0], math.dist(here, coming[0][1:3]) - shrine.radius, 0
        is_covering = rank and shrine.side == self.me.side
        radius = shrine.radius + _COVER if is_covering else _INSIDE * shrine.radius
        # It hurries all the way, or it would dither on the line between its post and a pickup.
        self._hurrying = gap > (0 if self._hurrying else _LONG_WAY)
        return Post((shrine.x, shrine.y), radius, self._hurrying)

    def priority(self, enemy: Fighter) -> float:
        shrine = self._markers()[0]
        is_there = math.dist(enemy.position(self.controls.perception.now), shrine[1:3]) <= shrine.radius
        return 4 * is_there

    def _markers(self) -> list[Marker]:
        return self.world.mode.markers(self.world, self.controls.perception.now)
