"""Projectiles, areas and blows as they are drawn, each on the timeline on which it is true for this player.

An enemy's are drawn at the player's own instant, ahead of the server, because that is where the server will
judge them against the player: what is seen to miss, misses. An ally's are drawn in the past, with the fighters
that they hit. The player's own start at the own instant, in the frame of the key, and then fall back to the
past as they go, so that they meet their targets where those are drawn.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto

from game.client.drawn import DrawnFighter
from game.sim.arena.grid import Arena
from game.sim.combat.characters import Arc, Area, Movement, Projectile
from game.sim.combat.hazards import Hazard
from game.sim.units import Point, milliseconds, radians

LINGER = 200  # ms for which a blow or an area stays listed after it has struck
_FALLING_BACK = 0.6  # the pace of the player's own hazards until they have reached the past
_FADE_TIME = 150  # ms in which a hazard that was denied or interrupted shrinks away
_SETTLING_TIME = 100  # ms in which most of a correction is made good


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
    spent: bool = False  # it has been seen to hit the player, though the server has yet to say so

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


_KINDS = {Projectile: DrawnProjectile, Movement: DrawnProjectile, Area: DrawnArea, Arc: DrawnBlow}


class DrawnHazards:
    def __init__(self) -> None:
        self.projectiles: list[DrawnProjectile] = []  # in flight
        self.aimed: list[DrawnProjectile] = []  # still being wound up
        self.areas: list[DrawnArea] = []
        self.blows: list[DrawnBlow] = []
        self.fading: list[DrawnHazard] = []  # taken back; they harm nobody
        self.struck: list[DrawnHazard] = []  # in this frame: blows and areas that struck
        self.landed: list[DrawnProjectile] = []  # in this frame: projectiles that stopped
        self._by_id: dict[int, DrawnHazard] = {}
        self._own_time = 0.0

    def update(
        self,
        hazards: Iterable[Hazard],
        fighters: dict[int, DrawnFighter],
        me: DrawnFighter | None,
        arena: Arena,
        time: float,
        own_time: float,
    ) -> None:
        elapsed, self._own_time = min(max(own_time - self._own_time, 0), _FADE_TIME), own_time
        was_shown = {*self.projectiles, *self.aimed, *self.areas, *self.blows}
        self.projectiles, self.aimed, self.areas, self.blows, self.struck, self.landed = (
            [],
            [],
            [],
            [],
            [],
            [],
        )
        old, self._by_id = self._by_id, {}
        for hazard in hazards:
            if hazard.end + LINGER < time or hazard.end < hazard.start or type(hazard.part) not in _KINDS:
                continue
            relation = _relation(hazard, me)
            drawn = old.get(hazard.id)
            if drawn and drawn.owner == hazard.owner:
                del old[hazard.id]
                _correct(drawn, hazard, elapsed)
            else:
                drawn = _KINDS[type(hazard.part)](hazard, relation)
                old.pop(hazard.id, None)  # it has been deflected
            self._by_id[hazard.id] = drawn
            before, drawn.time = drawn.time, _time_for(hazard, relation, time, own_time)
            if drawn.time < hazard.cast:
                continue
            if type(drawn) is DrawnProjectile:
                self._place_projectile(drawn, before, me, arena, drawn in was_shown)
            else:
                self._place_on_ground(drawn, before, fighters.get(hazard.owner))
        for drawn in self.fading:
            drawn.fade -= elapsed / _FADE_TIME
        taken_back = (drawn for drawn in old.values() if drawn in was_shown and not _ran_its_course(drawn))
        self.fading = [drawn for drawn in (*self.fading, *taken_back) if drawn.fade > 0]

    def _place_projectile(
        self, drawn: DrawnProjectile, before: float, me: DrawnFighter | None, arena: Arena, was_shown: bool
    ) -> None:
        hazard, part = drawn.source, drawn.source.part
        if drawn.spent and not was_shown:
            return
        (last_x, last_y), (x, y) = hazard.position(before), hazard.position(min(drawn.time, hazard.end))
        if not drawn.spent:
            drawn.x, drawn.y = x + drawn.offset[0], y + drawn.offset[1]
        is_solid = type(part) is Projectile and not hazard.piercing
        if is_solid and arena.raised and not getattr(part, "through_walls", False):
            drawn.spent |= arena.sight(last_x, last_y, x - last_x, y - last_y) < 1
        if drawn.spent or drawn.time > hazard.end:
            drawn.spent = True
            self.landed += [drawn] if was_shown else []
            return
        (self.projectiles if drawn.time >= hazard.start else self.aimed).append(drawn)
        # The server's word on a hit is a round trip away, and the projectile must not fly on meanwhile.
        if (
            is_solid
            and me
            and me.alive
            and drawn.relation is Relation.ENEMY
            and not getattr(part, "through_fighters", False)
        ):
            touch = hazard.first_touch(me.state, max(before, drawn.time - 50), drawn.time)
            drawn.spent = touch is not None and not me.state.effect_that_is("intangible", touch)

    def _place_on_ground(self, drawn: DrawnHazard, before: float, owner: DrawnFighter | None) -> None:
        hazard, part = drawn.source, drawn.source.part
        if drawn.time > hazard.end + LINGER:
            return
        if type(drawn) is DrawnBlow and owner:
            drawn.x, drawn.y = owner.x, owner.y
            self.blows.append(drawn)
        elif type(drawn) is DrawnArea:
            x, y = (hazard.x, hazard.y) if getattr(part, "line", False) else hazard.far_end
            drawn.x, drawn.y = x + drawn.offset[0], y + drawn.offset[1]
            self.areas.append(drawn)
        interval = milliseconds(getattr(part, "interval", 1))
        last_strike = hazard.start + (min(drawn.time, hazard.end) - hazard.start) // interval * interval
        if drawn.time >= hazard.start and before < last_strike:
            self.struck.append(drawn)


def _relation(hazard: Hazard, me: DrawnFighter | None) -> Relation:
    if not me:
        return Relation.NEUTRAL
    return (
        Relation.OWN
        if hazard.owner == me.id
        else Relation.ALLY
        if hazard.side == me.state.side
        else Relation.ENEMY
    )


def _time_for(hazard: Hazard, relation: Relation, time: float, own_time: float) -> float:
    if relation is Relation.OWN and isinstance(hazard.part, Projectile | Area) and own_time > hazard.released:
        return max(time, hazard.released + (own_time - hazard.released) * _FALLING_BACK)
    return own_time if relation in (Relation.OWN, Relation.ENEMY) else time


def _ran_its_course(drawn: DrawnHazard) -> bool:
    return drawn.source.start <= drawn.source.end <= drawn.time


def _correct(drawn: DrawnHazard, hazard: Hazard, elapsed: float) -> None:
    """If the server has put a predicted hazard elsewhere, glide there."""
    (dx, dy), old = drawn.offset, drawn.source
    if hazard is not old:
        (x0, y0), (x1, y1) = (h.position(drawn.time) if h.flies else h.far_end for h in (old, hazard))
        dx, dy, drawn.source = dx + x0 - x1, dy + y0 - y1, hazard
    if dx or dy:
        left = math.exp(-elapsed / _SETTLING_TIME)
        drawn.offset = dx * left, dy * left
