"""Last standing: one life a round, inside a ring that closes. The last side standing wins the round."""

import math
from typing import TYPE_CHECKING

from game.common.phrases import N_, Phrase
from game.sim.combat.damage import damage
from game.sim.facts import Fact, Hurt, Phase
from game.sim.modes.base import Mode
from game.sim.rules import Setting
from game.sim.units import NOBODY

if TYPE_CHECKING:
    from game.sim.match import Match
    from game.sim.world import World

RING_DELAY = Setting("ring_delay", 8, 0, 600)
RING_TIME = Setting("ring_time", 40, 1, 600)
RING_DAMAGE = Setting("ring_damage", 10, 1, 1000, int)
RING_INTERVAL = 500  # ms between hurts outside the ring
LATE_ENTRY = 5000  # ms into a round during which a newcomer still gets a life, if nobody is hurt yet


class Survival(Mode):
    settings = (RING_DELAY, RING_TIME, RING_DAMAGE)
    respawns = False
    score_heading = N_("Rounds")

    _anyone_hurt = False

    def ring_radius(self, world: "World", time: float) -> float | None:
        """The ring closes on (0, 0) from the arena's corners."""
        if world.phase is not Phase.FIGHT:
            return None
        closed = ((time - world.phase_since) / 1000 - RING_DELAY.of(world.rules)) / RING_TIME.of(world.rules)
        return math.hypot(world.arena.half_width, world.arena.half_height) * min(max(1 - closed, 0), 1)

    def goal_line(self, world: "World") -> Phrase:
        return N_("Round {number}: be the last one standing"), {"number": world.round}

    def status_line(self, world: "World") -> Phrase:
        if world.phase is not Phase.FIGHT:
            return super().status_line(world)
        return N_("{count} standing"), {"count": sum(fighter.hp > 0 for fighter in world.fighters.values())}

    def start_fight(self, match: "Match") -> None:
        self._anyone_hurt = False
        match.schedule_in_phase(match.now + RING_INTERVAL, self._close_ring)

    def observe(self, fact: Fact) -> None:
        self._anyone_hurt |= type(fact) is Hurt or getattr(fact, "by", NOBODY) != NOBODY

    def gives_life(self, match: "Match") -> bool:
        world = match.world
        if world.phase is not Phase.FIGHT:
            return world.phase is Phase.COUNTDOWN
        if match.now < world.phase_since + LATE_ENTRY and not self._anyone_hurt:
            return True
        if len(_sides_standing(world)) <= 1:
            match.end_round(NOBODY)  # there was no contest, so the newcomer need not wait for the ring
        return False

    def judge(self, match: "Match") -> None:
        """A round is won when one side is left standing of two or more."""
        sides, standing = {f.side for f in match.world.fighters.values()}, _sides_standing(match.world)
        if len(standing) <= 1 and len(standing) < len(sides):
            winner = standing.pop() if standing else NOBODY
            if winner:
                self.award(match, winner)
            match.end_round(winner)

    def _close_ring(self, match: "Match") -> None:
        world, now = match.world, match.now
        match.schedule_in_phase(now + RING_INTERVAL, self._close_ring)
        radius = self.ring_radius(world, now) or 0
        for fighter in world.fighters.values():
            if fighter.hp and math.hypot(*fighter.position(now)) >= radius:
                self._anyone_hurt = True
                match.record(damage(fighter, NOBODY, round(RING_DAMAGE.of(world.rules)), now))
        self.judge(match)


def _sides_standing(world: "World") -> set[int]:
    return {fighter.side for fighter in world.fighters.values() if fighter.hp}
