"""What modes with rounds share: one life a round, and a point for the last side standing."""

from typing import TYPE_CHECKING

from game.common.phrases import N_, Phrase
from game.sim.facts import Fact, Hurt, Phase
from game.sim.modes.base import Mode
from game.sim.units import NOBODY

if TYPE_CHECKING:
    from game.sim.match import Match
    from game.sim.world import World

LATE_ENTRY = 5000  # ms into a round during which a newcomer still gets a life, if nobody is hurt yet


class Rounds(Mode):
    respawns = False
    score_heading = N_("Rounds")
    limit_line = N_("Rounds to win: {count}")

    _anyone_hurt = False

    def status_line(self, world: "World") -> Phrase:
        if world.phase is not Phase.FIGHT:
            return super().status_line(world)
        return N_("{count} standing"), {"count": sum(fighter.hp > 0 for fighter in world.fighters.values())}

    def start_fight(self, match: "Match") -> None:
        self._anyone_hurt = False

    def observe(self, fact: Fact) -> None:
        self._anyone_hurt |= type(fact) is Hurt or getattr(fact, "by", NOBODY) != NOBODY

    def gives_life(self, match: "Match") -> bool:
        world = match.world
        if world.phase is not Phase.FIGHT:
            return world.phase is Phase.COUNTDOWN
        if match.now < world.phase_since + LATE_ENTRY and not self._anyone_hurt:
            return True
        if len(sides_standing(world)) <= 1:
            match.end_round(NOBODY)  # there was no contest, so the newcomer need not wait for its end
        return False

    def judge(self, match: "Match") -> None:
        """A round is won when one side is left standing of two or more."""
        sides, standing = {f.side for f in match.world.fighters.values()}, sides_standing(match.world)
        if len(standing) <= 1 and len(standing) < len(sides):
            winner = standing.pop() if standing else self.break_tie(match)
            if winner:
                self.award(match, winner)
            match.end_round(winner)

    def break_tie(self, match: "Match") -> int:
        """The side that wins a round in which nobody is left standing, or NOBODY."""
        return NOBODY


def sides_standing(world: "World") -> set[int]:
    return {fighter.side for fighter in world.fighters.values() if fighter.hp}
