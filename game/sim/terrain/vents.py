"""Fire vents. Their beat is a function of time, so it needs no facts, and every screen shows it alike."""

from typing import TYPE_CHECKING

from game.sim import motion
from game.sim.arena.tiles import VENTS
from game.sim.combat.characters import Area
from game.sim.facts import Cause, Phase
from game.sim.terrain.settings import FIRE_TIME, VENT_BEAT, VENT_DAMAGE
from game.sim.units import milliseconds

if TYPE_CHECKING:
    from game.sim.match import Match
    from game.sim.world import World

_INTERVAL = 50  # ms between looks at who stands in the fire
_PUSH_CREDIT = 2000  # ms after a hit during which a burn is the attacker's doing


def fires_in(world: "World", mark: str, time: float) -> float:
    """The ms until vents with this mark next fire. While they burn, it falls from 0 to -FIRE_TIME."""
    if world.phase is not Phase.FIGHT:
        return float("inf")
    beat = milliseconds(VENT_BEAT.of(world.rules))
    first = world.phase_since + beat - VENTS.index(mark) * beat // 2
    return first - time if time < first else beat - FIRE_TIME - (time - first - FIRE_TIME) % beat


def start_vents(match: "Match") -> None:
    for mark in VENTS:
        if match.world.arena.has_terrain and match.world.arena.find(mark):
            _Fire(mark).burn(match)


class _Fire:
    """The vents of one mark. Each time that they fire, they burn a fighter once at most."""

    def __init__(self, mark: str) -> None:
        self._mark = mark
        self._burnt: set[int] = set()

    def burn(self, match: "Match") -> None:
        world, now = match.world, match.now
        if world.phase is not Phase.FIGHT:  # a directly recorded fact leaves the phase's timers running
            return
        if (wait := round(fires_in(world, self._mark, now))) > 0:
            self._burnt.clear()
            match.schedule_in_phase(now + wait, self.burn)
            return
        match.schedule_in_phase(now + _INTERVAL, self.burn)
        victims = []
        for fighter in world.fighters.values():
            if fighter.hp and fighter.id not in self._burnt:
                x, y = motion.position(fighter.track, now)
                if world.arena.mark_at(x, y) == self._mark and not fighter.effect_that_is("intangible", now):
                    victims.append(fighter)
        if not victims:
            return
        fire = Area(damage=round(VENT_DAMAGE.of(world.rules)))
        for victim in victims:
            self._burnt.add(victim.id)
            by = match.roster.last_attacker(victim, now - _PUSH_CREDIT)
            match.impacts.land(victim, by, fire, Cause.FIRE, (0, 0))
        for victim in victims:
            if not victim.hp:
                match.knocked_out(victim)
