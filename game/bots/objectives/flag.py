"""Bots with scrolls: they raid and defend, escort their carrier, hunt the enemy's, return, and pass."""

import math

from game.bots.geometry import bearing, offset
from game.bots.objectives.base import Objective, Post
from game.sim.fighter import Fighter
from game.sim.modes.flag import Flag, Status
from game.sim.orders import Throw
from game.sim.throws import THROW_RANGE
from game.sim.units import Point, to_steps

_GUARD_RADIUS, _ESCORT_RADIUS, _WAIT_RADIUS = 5, 2.5, 3
_ESCORT_LEAD = 5  # units that an escort keeps ahead of the carrier, to be free for a pass
_WORTH_A_PASS = 4  # units nearer home
_IN_DANGER = 7  # units to an enemy
_GRAB = 7  # units from a scroll within which a raider runs for it


class FlagObjective(Objective):
    @property
    def _mode(self) -> Flag:
        assert isinstance(self.world.mode, Flag)
        return self.world.mode

    def post(self, here: Point) -> Post | None:
        me, mode, world, now = self.me, self._mode, self.world, self.controls.perception.now
        own, theirs, home = mode.scroll(me.team), mode.scroll(3 - me.team), mode.stand(world, me.team)
        own_place, their_place = (mode.place(world, team, now) for team in (me.team, 3 - me.team))
        if own.status == Status.DROPPED and self.rank(here, own_place) == 0:
            return Post(own_place, hurry=True, holds_fire=math.dist(here, own_place) < _GRAB)
        if theirs.holder == me.id:
            if own.is_away:
                is_alone = not self.allies()
                return Post(own_place, _WAIT_RADIUS) if is_alone else Post(home, _WAIT_RADIUS)
            return Post(home, hurry=True, holds_fire=True)
        is_loose = theirs.status == Status.DROPPED
        if is_loose and (self.rank(here, their_place) == 0 or not own.is_away):
            return Post(their_place, hurry=True, holds_fire=math.dist(here, their_place) < _GRAB)
        their_home = mode.stand(world, 3 - me.team)
        is_far_ahead = not theirs.is_away and math.dist(here, their_home) < _GRAB
        if own.is_away and not is_far_ahead:
            return self._hunt(here, own_place, their_home)
        if theirs.is_away:
            lead = min(_ESCORT_LEAD, math.dist(their_place, home))
            return Post(offset(their_place, bearing(their_place, home), lead), _ESCORT_RADIUS)
        if self._defends(here, home):
            return Post(home, _GUARD_RADIUS)
        is_near = math.dist(here, their_home) < _GRAB
        return Post(their_home, hurry=is_near, holds_fire=is_near)

    def priority(self, enemy: Fighter) -> float:
        return 10 * (self._mode.scroll(self.me.team).holder == enemy.id)

    def act(self, here: Point) -> bool:
        """Pass to an ally who is nearer home, or to a fitter one before going down."""
        me, controls, now = self.me, self.controls, self.controls.perception.now
        if not me.is_under("carrying", now):
            return False
        home = self._mode.stand(self.world, me.team)
        enemies = [at for _, side, at in controls.perception.standing if side != me.side]

        def prospect(fighter: Fighter, at: Point) -> float:
            nearest = min((math.dist(at, enemy) for enemy in enemies), default=_IN_DANGER)
            frailty = 1 - fighter.hp / fighter.character.health
            return -math.dist(at, home) - 2 * frailty * max(_IN_DANGER - nearest, 0)

        choices = [(prospect(f, at), at) for f, at in self.allies() if math.dist(here, at) <= THROW_RANGE]
        best, place = max(choices, default=(-math.inf, here))
        is_better = best > prospect(me, here) + _WORTH_A_PASS
        return is_better and controls.thinks_of_it() and controls.give(Throw(now, *to_steps(*place)))

    def _hunt(self, here: Point, carrier: Point, goal: Point) -> Post:
        """Head the carrier off on its way, and fight freely once it is in reach."""
        gap, reach = math.dist(here, carrier), self.controls.moveset[0].reach
        ahead = offset(carrier, bearing(carrier, goal), min(gap / 2, math.dist(carrier, goal)))
        return Post(ahead, 0.6 * reach, hurry=gap > reach)

    def _defends(self, here: Point, home: Point) -> bool:
        """One in three of a team stays behind: whoever is nearest."""
        size = sum(fighter.team == self.me.team for fighter in self.world.fighters.values())
        return self.rank(here, home) < size // 3 and math.dist(here, home) < 3 * _GUARD_RADIUS
