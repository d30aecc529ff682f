"""Projectiles, areas and blows as they are drawn. `hazard_tracker` moves them."""

import math
from dataclasses import dataclass
from enum import StrEnum, auto

from game.sim.combat.characters import Movement
from game.sim.combat.hazards import Hazard
from game.sim.units import Point, radians


class Relation(StrEnum):
    OWN = auto()
    ALLY = auto()
    ENEMY = auto()
    NEUTRAL = auto()  # for a watcher


@dataclass(slots=True, eq=False)
class DrawnHazard:
    """The same object from frame to frame. Times are seconds."""

    source: Hazard
    relation: Relation
    x: float = 0
    y: float = 0
    time: float = -math.inf  # the instant that is shown, in ms
    fade: float = 1  # falls to 0 while it is taken back
    offset: Point = (0, 0)  # what is left of a correction
    spent: bool = False  # it has been seen to stop, though the server may have yet to say so
    met_player: bool | None = None  # whether on its way back; None until it has

    @property
    def owner(self) -> int:
        return self.source.owner

    @property
    def radius(self) -> float:
        return self.source.radius

    @property
    def angle(self) -> float:
        return radians(self.source.angle) + math.pi * self.source.is_returning(self.time)

    @property
    def art(self) -> str:
        return self.source.part.art

    @property
    def strikes_in(self) -> float:
        """0 once it has begun to."""
        return max(self.source.start - self.time, 0) / 1000

    @property
    def ends_in(self) -> float:
        return max(self.source.end - self.time, 0) / 1000

    @property
    def age(self) -> float:
        """Since it first struck or flew; negative before that."""
        return (self.time - self.source.start) / 1000

    @property
    def progress(self) -> float:
        """From 0 at the click to 1 when it strikes."""
        return min(max((self.time - self.source.cast) / max(self.source.start - self.source.cast, 1), 0), 1)


class DrawnProjectile(DrawnHazard):
    """Also a fighter's charge, which strikes like one."""

    @property
    def vx(self) -> float:
        return math.cos(self.angle) * self.source.speed * 1000

    @property
    def vy(self) -> float:
        return math.sin(self.angle) * self.source.speed * 1000

    @property
    def is_charge(self) -> bool:
        return type(self.source.part) is Movement


class DrawnArea(DrawnHazard):
    """A circle about (x, y), or a strip of that radius from there to `end`."""

    @property
    def end(self) -> Point:
        return self.source.far_end if getattr(self.source.part, "line", False) else (self.x, self.y)

    @property
    def heals(self) -> bool:
        return self.source.part.heal > 0

    def covers(self, x: float, y: float) -> bool:
        return self.source.covers((x, y))


class DrawnBlow(DrawnHazard):
    """A sector about its owner, who stands at (x, y)."""

    @property
    def range(self) -> float:
        return self.source.part.range

    @property
    def spread(self) -> float:
        return math.radians(getattr(self.source.part, "angle", 0))
