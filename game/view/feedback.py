"""Answers the events of a fight with particles, words and a shake of the camera.

A fighter's own body reacts in `humans`. Words appear only for the fighter in view, so a brawl stays readable.
"""

import math

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.drawn_hazards import DrawnArea
from game.client.world import ClientWorld
from game.sim.combat.characters import Slot
from game.sim.combat.effects import EFFECTS
from game.sim.facts import Cause
from game.sim.units import Point
from game.view.art.effects import POP, Effects
from game.view.art.markers import about_pickup
from game.view.art.status import GUARD_RADIUS
from game.view.hazards import aftermath, colour_of
from game.view.palette import CYAN, GOLD, GREEN, ORANGE, STONE, WHITE, Colour, lit
from game.view.text.language import _

_HEAVY = 0.22  # the share of full health that makes a hit a heavy one
_TREMOR = 9.0  # units from which a heavy area is felt


class Feedback:
    def __init__(self, world: ClientWorld, effects: Effects) -> None:
        self._world, self._effects = world, effects
        self.subject: DrawnFighter | None = None  # the fighter in view
        self.flashes = True
        self._leaping: dict[int, str] = {}  # the art of each leap, by fighter
        self._charged: DrawnFighter | None = None

    def show(self, event: events.Event) -> None:
        effects, world = self._effects, self._world
        match event:
            case events.Struck(hazard):
                aftermath.struck(effects, world.arena, hazard, colour_of(hazard, world))
            case events.Landed(hazard):
                aftermath.landed(effects, hazard, colour_of(hazard, world), world.fighters.get(hazard.owner))
            case events.WindUp(fighter, slot=Slot.SPECIAL):
                effects.hoop(_place(fighter), GOLD)
                effects.scatter("spark", GOLD, _place(fighter), count=6, reach=1.4)
            case events.Hit(fighter) if (
                world.rules.has_characters
                and event.damage >= _HEAVY * fighter.max_hp
                and event.cause is not Cause.FALL
            ):
                effects.scatter("shard", GOLD, _place(fighter), count=5, reach=2)
            case events.Blocked(fighter, by):
                self._block(fighter, by)
            case events.Parried(fighter, by):
                self._parry(fighter, by)
            case events.Dodged(fighter, by):
                effects.scatter("spark", WHITE, _place(fighter), count=4, reach=0.9, life=0.25)
                self._say(_("Dodged"), WHITE, fighter, by, size=0.36)
            case events.Slammed(fighter, x, y, seconds):
                effects.scatter("burst", STONE, (x, y), sizes=POP, life=0.16, delay=seconds)
                effects.scatter("rock", STONE, (x, y), count=6, reach=1.5, life=0.5, delay=seconds, hop=0.9)
            case events.Healed(fighter, by, amount):
                effects.scatter(
                    "plus", GREEN, _place(fighter), count=2, reach=0.7, life=0.5, hop=0.6, sizes=POP
                )
                if by and self.subject in (fighter, by):
                    effects.number(
                        f"+{amount}" if world.mode.has_health else f"-{amount}%", GREEN, _place(fighter), 1
                    )
            case events.PickedUp(fighter, pickup):
                effect = EFFECTS[pickup.kind]
                self._say(about_pickup(world, effect), lit(effect.colour), fighter, size=0.36, life=1.6)

    def update(self) -> None:
        """Shows the changes that have no event."""
        for fighter in self._world.fighters.values() if self._world.rules.has_characters else ():
            if fighter.leap is None:
                if fighter.id in self._leaping:
                    aftermath.leapt(self._effects, fighter, self._leaping.pop(fighter.id))
            elif fighter.id not in self._leaping:
                ability = fighter.state.character.ability(fighter.state.slot)
                art = self._leaping[fighter.id] = ability.movement.art if ability and ability.movement else ""
                aftermath.leapt(self._effects, fighter, art)
        subject = self.subject
        charged = subject if subject and subject.charge == 1 else None
        if charged and charged.alive and charged is not self._charged:
            self._effects.ring(_place(charged), GOLD, 1.6)
            self._effects.scatter("spark", GOLD, _place(charged), count=6, reach=1.5, life=0.5, hop=0.6)
        self._charged = charged

    def shake_strength(self, event: events.Event) -> float:
        """Only a launch, and what the fighter in view does, suffers or stands near, shakes the camera."""
        if not (subject := self.subject):
            return 0
        match event:
            case events.KnockOut(fighter, by) if subject in (fighter, by):
                return 0.6 if fighter.npc and not fighter.state.is_boss else 1
            case events.Hit(fighter, by, damage) if subject in (fighter, by):
                weight = (
                    min(0.45 + 2 * damage / fighter.max_hp, 1.2) if self._world.rules.has_characters else 1
                )
                return weight * (0.8 if fighter is subject else 0.55)
            case events.Launched(fighter, _, distance):
                return min(distance / 8, 1.5) * (1 if fighter is subject else 0.6)
            case events.Parried(fighter, by) if subject in (fighter, by):
                return 0.8
            case events.Blocked(fighter) if fighter is subject:
                return 0.4
            case events.Slammed(fighter) if fighter is subject:
                return 0.9
            case events.Struck(DrawnArea() as area) if area.source.part.damage >= _HEAVY * subject.max_hp:
                return max(1 - math.dist((area.x, area.y), _place(subject)) / _TREMOR, 0)
        return 0

    def _block(self, fighter: DrawnFighter, by: DrawnFighter | None) -> None:
        effects, at = self._effects, _shield(fighter)
        effects.scatter("clash", CYAN, at, sizes=POP, life=0.15)
        effects.scatter("spark", CYAN, at, count=4, reach=1)
        if events.Stunned(fighter) in self._world.events:
            effects.scatter(
                "shard", CYAN, at, count=10, reach=2.2, life=0.6, hop=0.9, sizes=(1.4, 1.4, 1, 0.6)
            )
            effects.ring(_place(fighter), ORANGE, 1.7)
            self._say(_("Guard broken!"), ORANGE, fighter, by)

    def _parry(self, fighter: DrawnFighter, by: DrawnFighter | None) -> None:
        effects, at = self._effects, _shield(fighter)
        if self.subject and self.subject not in (fighter, by):
            effects.scatter("clash", GOLD, at, sizes=(1, 1.6, 1.6, 1), life=0.2)
            effects.hoop(_place(fighter), GOLD)
            return
        if self.flashes:
            effects.scatter("glory", GOLD, at, sizes=(0.8, 1.3, 1.3, 1, 0.6, 0.3), life=0.24)
        effects.ring(_place(fighter), GOLD, 2.4)
        effects.scatter("spark", GOLD, at, count=10, reach=2.6, life=0.5, hop=0.4, sizes=(1.6, 1.4, 1, 0.6))
        self._say(_("Parry!"), GOLD, fighter, by, size=0.66)

    def _say(
        self,
        words: str,
        colour: Colour,
        fighter: DrawnFighter,
        by: DrawnFighter | None = None,
        size: float = 0.48,
        life: float = 0.8,
    ) -> None:
        if words and self.subject and self.subject in (fighter, by):
            self._effects.call_out(words, colour, fighter, size, life)


def _place(fighter: DrawnFighter) -> Point:
    return fighter.x, fighter.y


def _shield(fighter: DrawnFighter) -> Point:
    angle = fighter.facing
    return fighter.x + math.cos(angle) * GUARD_RADIUS, fighter.y + math.sin(angle) * GUARD_RADIUS
