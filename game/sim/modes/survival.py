"""Last standing: one life a round, inside a ring that closes. The last side standing wins the round."""

import math
from typing import TYPE_CHECKING

from game.common.phrases import N_, Phrase
from game.sim.combat.damage import damage
from game.sim.facts import Phase
from game.sim.modes.rounds import Rounds
from game.sim.rules import Setting
from game.sim.units import NOBODY

if TYPE_CHECKING:
    from game.sim.match import Match
    from game.sim.world import World

RING_DELAY = Setting("ring_delay", 8, 0, 600)
RING_TIME = Setting("ring_time", 40, 1, 600)
RING_DAMAGE = Setting("ring_damage", 10, 1, 1000, int)
RING_INTERVAL = 500  # ms between hurts outside the ring


class Survival(Rounds):
    settings = (RING_DELAY, RING_TIME, RING_DAMAGE)

    def ring_radius(self, world: "World", time: float) -> float | None:
        """The ring closes on (0, 0) from the arena's corners."""
        if world.phase is not Phase.FIGHT:
            return None
        closed = ((time - world.phase_since) / 1000 - RING_DELAY.of(world.rules)) / RING_TIME.of(world.rules)
        return math.hypot(world.arena.half_width, world.arena.half_height) * min(max(1 - closed, 0), 1)

    def goal_line(self, world: "World") -> Phrase:
        return N_("Round {number}: be the last one standing"), {"number": world.round}

    def start_fight(self, match: "Match") -> None:
        super().start_fight(match)
        match.schedule_in_phase(match.now + RING_INTERVAL, self._close_ring)

    def _close_ring(self, match: "Match") -> None:
        world, now = match.world, match.now
        match.schedule_in_phase(now + RING_INTERVAL, self._close_ring)
        radius = self.ring_radius(world, now) or 0
        for fighter in world.fighters.values():
            if fighter.hp and math.hypot(*fighter.position(now)) >= radius:
                self._anyone_hurt = True
                match.record(damage(fighter, NOBODY, round(RING_DAMAGE.of(world.rules)), now))
        self.judge(match)
