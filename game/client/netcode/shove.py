"""The push, pull and slow of a hit that the player has been drawn taking, before the server confirms it.

Unpredicted, these would leave the fighter drawn in the wrong place for a round trip, in which the next
projectile could be seen to miss and yet hit.
"""

from typing import NamedTuple

from game.sim.combat import guard
from game.sim.combat.characters import Area, Projectile
from game.sim.combat.hazards import Hazard
from game.sim.combat.impacts import Impacts
from game.sim.combat.lag_compensation import FRAME_GRACE
from game.sim.facts import Affected, Fact, Hurt, KnockedBack
from game.sim.fighter import Fighter
from game.sim.referee import Referee
from game.sim.units import Point
from game.sim.world import World


class Shove(NamedTuple):
    at: int  # when the server is expected to land the hit
    touch: float
    hazard: Hazard
    way: Point

    def apply(self, world: World, fighter: Fighter) -> None:
        hazard, is_area = self.hazard, type(self.hazard.part) is Area
        survives = fighter.hp > (hazard.part.damage if world.mode.has_health else 0)
        if survives and not self._is_defended_late(fighter):
            impacts = Impacts(_Rehearsal(world, fighter, self.at))
            centre = hazard.far_end if is_area else None
            impacts.land(fighter, hazard.owner, hazard.part, hazard.cause, self.way, centre)

    def is_forestalled(self, world: World, me: int, shown: float) -> bool:
        """Whether the hazard has been stopped short of the player, or probably will turn out to have been."""
        hazard, before = world.hazards.get(self.hazard.id, self.hazard), self.touch - FRAME_GRACE
        if hazard.owner != self.hazard.owner:  # someone has sent it back
            return hazard.cast < before
        if hazard.end < before:
            return True
        if type(hazard.part) is not Projectile or hazard.passes_fighters:
            return False
        # What it met up to the shown instant is known by now.
        others = [f for f in world.fighters.values() if f.hp and f.id != me and f.side != hazard.side]
        touches = hazard.first_touches(others, shown, self.touch)
        return any(not world.fighters[id].effect_that_is("intangible", time) for time, id in touches)

    def _is_defended_late(self, fighter: Fighter) -> bool:
        """As on the server, a defence that is begun while the hit waits counts."""
        dashed, raised = (fighter.effects.get(name, (0, 0))[0] for name in ("dodge", "guard"))
        is_stopped = self.hazard.is_stopped_by_guard and guard.stops(fighter, self.way, raised)
        return self.touch < dashed <= self.at or (is_stopped and self.touch < raised <= self.at)


class _Rehearsal(Referee):
    """Lets the server's own code land the hit on a copy of the fighter. Health and stuns are left out."""

    def __init__(self, world: World, fighter: Fighter, now: int) -> None:
        self.world, self.now, self._fighter = world, now, fighter

    def record(self, fact: Fact) -> None:
        if type(fact) is KnockedBack or (type(fact) is Affected and fact.effect == "slow"):
            self.world.apply_to(self._fighter, fact)
        elif type(fact) is Hurt:
            self._fighter.percent = fact.percent  # the next push depends on it
