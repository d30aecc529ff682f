"""What is under each fighter's feet: a pit to fall into, or a spring pad.

Like a pickup, each is foreseen when the fighter's track changes, and scheduled for its own instant.
"""

from typing import TYPE_CHECKING

from game.sim import motion
from game.sim.facts import ACTIVE_PHASES, Cause, KnockedOut, Phase, Sprung
from game.sim.fighter import Fighter
from game.sim.terrain.springs import next_launch

if TYPE_CHECKING:
    from game.sim.match import Match

PUSH_CREDIT = 6000  # ms after a hit during which a fall is the attacker's knock-out


class Footing:
    def __init__(self, match: "Match") -> None:
        self._match = match
        self._world = match.world
        self._plans: dict[Fighter, Sprung | int] = {}  # a launch, or the instant of a fall

    def look_ahead(self, fighter: Fighter, now: int) -> None:
        world, planned = self._world, self._plans.pop(fighter, None)
        plan: Sprung | int | None = next_launch(world, fighter, now)
        if world.arena.has_pits and fighter.hp and world.phase in ACTIVE_PHASES:
            lands_at, x, y = motion.free_from(fighter.track, now)
            plan = lands_at if world.arena.is_pit(x, y) else plan
        if plan is not None:
            self._plans[fighter] = plan
            if plan != planned:
                self._match.schedule(
                    plan if isinstance(plan, int) else plan.at, self._happen, (fighter, plan)
                )

    def start_afresh(self) -> None:
        """After a change of the phase or of the arena."""
        self._plans.clear()
        world = self._world
        for fighter in world.fighters.values() if world.arena.has_terrain else ():
            self.look_ahead(fighter, self._match.now)

    def _happen(self, due: tuple[Fighter, Sprung | int]) -> None:
        match, (fighter, plan) = self._match, due
        if self._plans.get(fighter) != plan:
            return
        del self._plans[fighter]
        if match.world.fighters.get(fighter.id) is not fighter:
            return
        if not isinstance(plan, int):
            match.record(Sprung(match.now, fighter.id, plan.x, plan.y))
        elif match.world.phase is Phase.LOBBY:
            match.respawn(fighter)
        else:
            pusher = match.roster.last_attacker(fighter, match.now - PUSH_CREDIT)
            match.record(KnockedOut(match.now, fighter.id, pusher, Cause.FALL))
            # Later in this instant, so that two who fall together have both fallen when it is judged.
            match.schedule(match.now, match.knocked_out, fighter)
