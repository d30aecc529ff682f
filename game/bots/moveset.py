"""What a character's abilities are good for, read from their parts. No bot knows a character by name."""

from dataclasses import dataclass
from enum import Enum, auto

from game.sim.combat.characters import Ability, Arc, Area, Character, Impact, Movement, Projectile, Slot, Wall
from game.sim.units import RADIUS, milliseconds

FURTHEST_SHOT = 13  # units; about what a person has on the screen
_MELEE = 3.5  # units
_SURE_FLIGHT = 0.3  # seconds; a projectile that takes longer is easily walked away from


class Purpose(Enum):
    STRIKE = auto()
    HEAL = auto()
    WALL = auto()
    TRAVEL = auto()


@dataclass(frozen=True, slots=True)
class Move:
    slot: Slot
    ability: Ability
    purpose: Purpose
    part: Impact  # the one that matters most
    reach: float  # between the centres of the user and of the furthest target
    best_range: float
    delay: int  # ms from the click until it strikes or starts to fly
    slowness: float = 0  # ms of flight for each unit
    over_walls: bool = False

    @property
    def is_melee(self) -> bool:
        return self.reach <= _MELEE

    @property
    def deflects(self) -> bool:
        return type(self.part) is Projectile and self.part.deflects

    @property
    def is_parting_shot(self) -> bool:
        """It strikes where the user stood, and carries the user away."""
        return type(self.part) is Area and not self.part.range and self.ability.movement is not None

    def time_to(self, distance: float) -> float:
        """The ms from the click until it reaches someone that far off."""
        return self.delay + self.slowness * max(distance - RADIUS, 0)


def beats_guard(part: Impact) -> bool:
    return part.grab or type(part) is Area


def read_moveset(character: Character) -> list[Move]:
    """Its moves, the attack first."""
    return [_read(slot, ability) for slot in Slot if (ability := character.ability(slot))]


def _read(slot: Slot, ability: Ability) -> Move:
    part = max(ability.parts, key=lambda p: (p.is_harmful, p.damage, p.heal, type(p) is Wall))
    purpose = Purpose.STRIKE
    if slot is not Slot.ATTACK and any(type(other) is Wall for other in ability.parts):
        purpose = Purpose.WALL
    elif part.heal and (slot is not Slot.ATTACK or not part.is_harmful):
        purpose = Purpose.HEAL
    elif not (part.is_harmful or ability.ray):
        purpose = Purpose.WALL if type(part) is Wall else purpose
        purpose = Purpose.TRAVEL if type(part) is Movement else purpose
    delay, slowness, over_walls = milliseconds(ability.wind_up), 0.0, False
    reach, best = part.range, 0.7 * min(part.range, FURTHEST_SHOT)
    if type(part) is Projectile:
        slowness, over_walls = 1000 / part.speed, part.through_walls
        best = min(best, part.speed * _SURE_FLIGHT) * (0.8 if part.count > 1 and part.spread else 1)
    elif type(part) is Arc:
        reach += 0.6 * RADIUS
    elif type(part) is Area:
        delay, over_walls = delay + milliseconds(part.delay), not part.line
        carried = ability.movement.range if ability.movement and part.range else part.range
        reach = carried + part.radius * (0.3 if carried else 0.9)
        best = 0.7 * min(reach, FURTHEST_SHOT)
    elif type(part) is Movement:
        slowness, over_walls = part.time * 1000 / part.range, part.leap
    return Move(slot, ability, purpose, part, min(reach, FURTHEST_SHOT), best, delay, slowness, over_walls)
