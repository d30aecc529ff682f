"""Deathmatch and teams: each knock-out scores one, and the first side to the limit wins."""

from typing import TYPE_CHECKING

from game.common.phrases import N_, Phrase
from game.sim.fighter import Fighter
from game.sim.modes.base import Mode

if TYPE_CHECKING:
    from game.sim.world import World


class Knockouts(Mode):
    def count_knock_out(self, victim: Fighter, attacker: Fighter | None) -> None:
        super().count_knock_out(victim, attacker)
        if attacker:
            attacker.score += 1
            if attacker.team:
                self.team_scores[attacker.team - 1] += 1

    def goal_line(self, world: "World") -> Phrase:
        return N_("{count} knock-outs win"), {"count": world.rules.score_limit}
