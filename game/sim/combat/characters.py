"""Characters as data. A character has up to three abilities, and an ability is a list of parts.

There are five kinds of part (projectile, arc, area, movement and wall), and each can carry the same impact
(damage, push, pull, stun, slow and heal). Nothing in the code knows one character from another, so a rule set
can define its own. Times are seconds, lengths are units, and angles are degrees.
"""

import math
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Annotated

from msgspec import Struct

from net.wires.schema import Range, Size

BUILT_IN = ("monk", "dancer", "swordsman", "panda", "ninja", "master")  # in the order of the looks
MOST_COPIES = 8  # of one part
MOST_PARTS = 4
MOST_AT_ONCE = 32  # projectiles and areas of one fighter, since each costs the server time while it lasts

Seconds = Annotated[float, Range(0, 2)]
Distance = Annotated[float, Range(0, 20)]
Radius = Annotated[float, Range(0.1, 6)]
Copies = Annotated[int, Range(1, MOST_COPIES)]
Label = Annotated[str, Size(24)]
Sentence = Annotated[str, Size(120)]


class Slot(IntEnum):
    ATTACK = 0
    SKILL = 1
    SPECIAL = 2


class Body(StrEnum):
    """The figures that the window can draw."""

    MONK = "monk"
    DANCER = "dancer"
    SWORDSMAN = "swordsman"
    PANDA = "panda"
    NINJA = "ninja"
    MASTER = "master"


class Impact(Struct, frozen=True, kw_only=True, tag_field="kind", tag=str.lower, dict=True):
    """What a part does to those whom it touches."""

    damage: Annotated[int, Range(0, 1000)] = 0
    push: Annotated[float, Range(0, 8)] = 0
    pull: Distance = 0
    stun: Annotated[float, Range(0, 1.5)] = 0
    slow: Annotated[float, Range(0, 5)] = 0  # seconds
    heal: Annotated[int, Range(0, 1000)] = 0  # for the user and allies, in an area
    grab: bool = False  # beats a guard; an arc then takes only the nearest enemy
    art: Label = ""  # how the window draws it; a name that it does not know gets a plain shape

    @cached_property
    def is_harmful(self) -> bool:
        return bool(self.damage or self.push or self.pull or self.stun or self.slow)


class Projectile(Impact, frozen=True, kw_only=True):
    speed: Annotated[float, Range(4, 40)] = 16
    range: Annotated[float, Range(1, 20)] = 8
    radius: Radius = 0.35
    count: Copies = 1
    spread: Annotated[float, Range(0, 360)] = 0  # between the outermost two
    returns: bool = False  # flies back to where it started, and hits again
    through_fighters: bool = False
    through_walls: bool = False
    deflects: bool = False  # turns the enemy's projectiles round


class Arc(Impact, frozen=True, kw_only=True):
    """A blow in front of the user, which lands at once."""

    range: Annotated[float, Range(0.5, 6)] = 2
    angle: Annotated[float, Range(10, 360)] = 100
    count: Copies = 1
    interval: Annotated[float, Range(0.05, 1)] = 0.15


class Area(Impact, frozen=True, kw_only=True):
    """Ground that is marked first and struck later. No guard stops it."""

    range: Distance = 0  # to the cursor at most; after a movement, anything but 0 means where that ends
    radius: Radius = 1.5
    count: Copies = 1  # where several overlap, a fighter is struck once
    spread: Annotated[float, Range(0, 360)] = 0  # between the outermost two
    line: bool = False  # a strip from the user to the full range, in place of a circle
    lobbed: bool = False  # something is seen flying there
    delay: Seconds = 0.5  # from the end of the wind-up
    duration: Annotated[float, Range(0, 10)] = 0
    interval: Annotated[float, Range(0.2, 5)] = 0.5


class Movement(Impact, frozen=True, kw_only=True):
    """Carries the user toward the cursor. With an impact, it strikes those in the way."""

    range: Annotated[float, Range(1, 12)] = 5
    time: Annotated[float, Range(0.05, 1.5)] = 0.3
    radius: Radius = 0.6
    leap: bool = False  # over walls and attacks, and no further than the cursor


class Wall(Impact, frozen=True, kw_only=True):
    range: Annotated[float, Range(1, 12)] = 5
    length: Annotated[int, Range(1, 8)] = 4  # tiles
    duration: Annotated[float, Range(0.5, 10)] = 4


class Ray(Impact, frozen=True, kw_only=True):
    """The instant attack of version 1 rule sets. It cannot be seen coming, so no other may use it."""

    range: float


Part = Projectile | Arc | Area | Movement | Wall


class Ability(Struct, frozen=True, kw_only=True, dict=True):
    name: Label = ""
    about: Sentence = ""
    wind_up: Seconds = 0.2
    recovery: Seconds = 0.15  # after the last blow, until another ability or a guard
    cooldown: Annotated[float, Range(0.1, 60)] = 0.7  # from the click
    charge: Annotated[int, Range(0, 2000)] = 60  # that a special needs; a point of damage dealt earns one
    pace: Annotated[float, Range(0, 1)] = 0.7  # of the walking speed, until it has recovered
    parts: Annotated[tuple[Part, ...], Size(MOST_PARTS, 1)]

    @cached_property
    def movement(self) -> Movement | None:
        return next((part for part in self.parts if type(part) is Movement), None)

    @cached_property
    def ray(self) -> Ray | None:
        first: object = self.parts[0]
        return first if type(first) is Ray else None

    @cached_property
    def range(self) -> float:
        """How far away it can take effect."""
        return max(part.range or getattr(part, "radius", 0) for part in self.parts)

    @cached_property
    def commitment(self) -> float:
        """Seconds from the click until the last blow or the end of the movement."""
        blows = [(part.count - 1) * part.interval for part in self.parts if type(part) is Arc]
        return self.wind_up + max([*blows, movement.time if (movement := self.movement) else 0])

    def at_once(self, period: float) -> int:
        """The most projectiles and areas that it keeps up if it is used every `period` seconds."""
        total = 0
        for part in self.parts:
            if type(part) is Projectile:  # one that deflects must be compared with all the others
                flight = part.range / part.speed * (2 if part.returns else 1)
                total += part.count * math.ceil(flight / period) * (4 if part.deflects else 1)
            elif type(part) is Area:
                total += part.count * math.ceil((part.delay + part.duration) / period)
        return total


class Character(Struct, frozen=True, kw_only=True):
    name: Label = ""  # filled in from the name of its table
    about: Sentence = ""
    look: Body = Body.MONK
    health: Annotated[int, Range(1, 1000)] = 100
    walk_speed: Annotated[float, Range(0.5, 20)] = 5.5
    attack: Ability
    skill: Ability | None = None
    special: Ability | None = None

    def ability(self, slot: int) -> Ability | None:
        return (self.attack, self.skill, self.special)[slot]


class Tactic(StrEnum):
    RUSH = "rush"  # walks up to its target
    SKIRMISH = "skirmish"  # keeps its distance
    SHIELD = "shield"  # walks up behind a guard, which only blows wear out
    BURST = "burst"  # walks up, and is spent by its own attack


class Enemy(Character, frozen=True, kw_only=True):
    """A character that the match plays, and that nobody can choose."""

    title: Label = ""
    figure: Label = ""  # how the window draws it; by default the figure of its name, or else an imp
    tactic: Tactic = Tactic.RUSH
    first_wave: Annotated[int, Range(1, 10_000)] = 1
    cost: Annotated[float, Range(0.5, 100)] = 2  # of a wave's budget
    pack: Copies = 1  # how many come together
    boss: bool = False  # nothing pushes or stuns it
