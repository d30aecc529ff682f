"""The push, pull and slow of a hit that the player has been drawn taking, before the server confirms it.

Unpredicted, these would leave the fighter drawn in the wrong place for a round trip, in which the next
projectile could be seen to miss and yet hit.
"""

from typing import NamedTuple

from game.sim.combat.characters import Area
from game.sim.combat.hazards import Hazard
from game.sim.combat.impacts import Impacts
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
        starts = (fighter.effects.get(name, (0, 0))[0] for name in ("dodge", "guard")[: 2 - is_area])
        survives = fighter.hp > (hazard.part.damage if world.mode.has_health else 0)
        if survives and not any(self.touch < start <= self.at for start in starts):
            impacts = Impacts(_Rehearsal(world, fighter, self.at))
            centre = hazard.far_end if is_area else None
            impacts.land(fighter, hazard.owner, hazard.part, hazard.cause, self.way, centre)


class _Rehearsal(Referee):
    """Lets the server's own code land the hit on a copy of the fighter. Health and stuns are left out."""

    def __init__(self, world: World, fighter: Fighter, now: int) -> None:
        self.world, self.now, self._fighter = world, now, fighter

    def record(self, fact: Fact) -> None:
        if type(fact) is KnockedBack or (type(fact) is Affected and fact.effect == "slow"):
            self.world.apply_to(self._fighter, fact)
        elif type(fact) is Hurt:
            self._fighter.percent = fact.percent  # the next push depends on it
