"""What the server does for a fighter: the boons that act by themselves, and the reward for a close fight."""

import math
from typing import TYPE_CHECKING

from game.sim import facts
from game.sim.combat.boons import held
from game.sim.combat.characters import Area
from game.sim.combat.hazards import direction
from game.sim.fighter import Fighter
from game.sim.modes.waves.plan import toughness
from game.sim.modes.waves.progress import Progress
from game.sim.units import NOBODY, milliseconds

if TYPE_CHECKING:
    from game.sim.match import Match

BLAST_RADII = {"thunder": 2.4, "firecracker": 2.2, "second-wind": 5}  # by the name that is announced
# A knock-out within so many units restores this share of health, or keeping away would always be best.
_CLOSE, _CLOSE_HEAL = 3, 0.02
_FUSE_TIME = 220  # ms, so that a chain of firecrackers is seen to run
_LOTUS_SHARE = 0.07  # of the damage dealt, before the enemies' toughness
_LEAST_HEAL = 5  # smaller ones are saved up, or each hit would bring a number and a sound
_JADE_WAITS = 12_000, 8000, 5000  # ms, by the number held
_JADE_TIME = 60_000  # ms


class Powers:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._healed_for: dict[int, int] = {}  # the tally of damage that each fighter has been healed for
        self._shield_at: dict[int, int] = {}

    def follow(self, match: "Match", fighter: Fighter, fact: facts.Fact) -> None:
        if type(fact) is facts.Dashed and (count := held(fighter.boons, "thunder")):
            shock = Area(damage=self._scaled(6 + 12 * count), push=1.4, stun=0.5)
            lands_at = fact.at + milliseconds(match.world.rules.dash_time)
            match.schedule_in_phase(lands_at, lambda match: blast(match, "thunder", fighter, fighter, shock))
        elif type(fact) is facts.KnockedOut and fighter.npc and (by := match.world.fighters.get(fact.by)):
            if math.dist(by.position(fact.at), fighter.position(fact.at)) <= _CLOSE:
                match.impacts.heal(by, NOBODY, round(by.character.health * _CLOSE_HEAL))
            if fact.cause is not facts.Cause.FALL and (count := held(by.boons, "firecracker")):
                bang = Area(damage=self._scaled(4 + 12 * count), push=0.8)
                match.schedule_in_phase(
                    fact.at + _FUSE_TIME, lambda match: blast(match, "firecracker", fighter, by, bang)
                )

    def advance(self, match: "Match", fighter: Fighter) -> None:
        now, id = match.now, fighter.id
        dealt, share = match.impacts.tallies[id]["damage"], _LOTUS_SHARE * held(fighter.boons, "lotus")
        owed = (dealt - self._healed_for.setdefault(id, dealt)) * share / toughness(self._progress.wave)
        if owed >= _LEAST_HEAL or not share:
            self._healed_for[id] = dealt
            match.impacts.heal(fighter, id, round(owed))
        if count := held(fighter.boons, "jade"):
            if fighter.is_under("shield", now):
                self._shield_at[id] = now + _JADE_WAITS[count - 1]
            elif now >= self._shield_at.get(id, 0):
                match.record(facts.Affected(now, id, "shield", now + _JADE_TIME))

    def _scaled(self, damage: int) -> int:
        return round(damage * toughness(self._progress.wave))


def blast(match: "Match", name: str, source: Fighter, by: Fighter, impact: Area) -> None:
    """Strikes the enemies round `source`."""
    world, centre = match.world, source.position(match.now)
    if world.fighters.get(by.id) is not by:
        return
    match.announce(name, source.id)
    for enemy in [fighter for fighter in world.fighters.values() if fighter.npc and fighter.hp]:
        if math.dist(there := enemy.position(match.now), centre) <= BLAST_RADII[name]:
            match.impacts.land(enemy, by.id, impact, facts.Cause.OTHER, direction(centre, there, (0, 1)))
