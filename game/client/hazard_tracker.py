"""Draws each projectile, area and blow on the timeline on which it is true for this player.

An enemy's are drawn at the player's own instant, ahead of the server, because that is where the server will
judge them against the player: what is seen to miss, misses. An ally's are drawn in the past, with those
whom they hit. The player's own start at the own instant, in the frame of the key, and then fall back to the
past as they go, so that they meet their targets where those are drawn.
"""

import math
from collections.abc import Iterable

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnHazard, DrawnProjectile, Relation
from game.client.netcode.hit_prediction import HitPrediction
from game.sim.arena.grid import Arena
from game.sim.combat.characters import Arc, Area, Movement, Projectile
from game.sim.combat.hazards import LINGER, Hazard
from game.sim.rules import Rules
from game.sim.units import RADIUS, milliseconds

_FALLING_BACK = 0.6  # the highest pace of the player's own hazards until they have reached the past
_FADE_TIME = 150  # ms in which a hazard that was denied or interrupted shrinks away
_SETTLING_TIME = 100  # ms in which most of a correction is made good
_FASTEST_GLIDE, _LONGEST_GLIDE = 0.009, 0.15  # units in a ms, and in a frame
_MOST_AIMED = 32  # own hazards that look for a target in one frame; it bounds what a server can cost
_OVERSHOOT = 80  # ms; a projectile that has been drawn further past its end fades, and does not land

_KINDS = {Projectile: DrawnProjectile, Movement: DrawnProjectile, Area: DrawnArea, Arc: DrawnBlow}


class HazardTracker:
    def __init__(self, rules: Rules) -> None:
        self.projectiles: list[DrawnProjectile] = []  # in flight
        self.aimed: list[DrawnProjectile] = []  # still being wound up
        self.areas: list[DrawnArea] = []
        self.blows: list[DrawnBlow] = []
        self.fading: list[DrawnHazard] = []  # taken back; they harm nobody
        self.struck: list[DrawnHazard] = []  # in this frame: blows and areas that struck
        self.landed: list[DrawnProjectile] = []  # in this frame: projectiles that stopped
        self.hits = HitPrediction(rules)
        self.predicting = True  # whether hits on the player are foreseen
        self._by_id: dict[int, DrawnHazard] = {}
        self._own_time: float | None = None

    def update(
        self,
        hazards: Iterable[Hazard],
        fighters: dict[int, DrawnFighter],
        me: DrawnFighter | None,
        arena: Arena,
        time: float,
        own_time: float,
    ) -> list[events.Event]:
        last, self._own_time = self._own_time, own_time
        elapsed = 0 if last is None else max(own_time - last, 0)
        was_shown = {*self.projectiles, *self.aimed, *self.areas, *self.blows}
        self.projectiles, self.aimed, self.areas, self.blows = [], [], [], []
        self.struck, self.landed = [], []
        for drawn in self.fading:
            drawn.fade -= elapsed / _FADE_TIME
        self.fading = [drawn for drawn in self.fading if drawn.fade > 0]
        target = me if me and me.alive and self.predicting else None
        old, self._by_id, oldest, own = self._by_id, {}, time - LINGER, 0
        for hazard in self.hits.with_parries(hazards, time):
            if hazard.end < oldest or hazard.end < hazard.start or type(hazard.part) not in _KINDS:
                continue
            known = old.get(hazard.id)
            if known and known.source.owner == hazard.owner and type(known.source.part) is type(hazard.part):
                drawn = old.pop(hazard.id)
                if hazard is not drawn.source or drawn.offset != (0, 0):
                    _correct(drawn, hazard, elapsed)
            else:
                drawn = _KINDS[type(hazard.part)](hazard, _relation(hazard, me))
            self._by_id[hazard.id] = drawn
            if drawn.spent:
                if drawn in was_shown and type(drawn) is DrawnProjectile:
                    self.landed.append(drawn)
                continue
            before = drawn.time
            if drawn.relation is Relation.OWN:
                own += 1
                drawn.time = _own_instant(
                    drawn, fighters.values() if own <= _MOST_AIMED else (), time, own_time, elapsed
                )
            else:
                drawn.time = own_time if drawn.relation is Relation.ENEMY else time
                if drawn.time < hazard.cast:
                    continue
            # What struck before a join or a seek is not news, and a wall may have risen behind a flight.
            since = drawn.time if last is None else before
            if type(drawn) is not DrawnProjectile:
                self._place_on_ground(drawn, since, fighters, target)
            elif drawn in was_shown and before > hazard.end:  # the news of its end came late
                drawn.spent = True
                (self.fading if before > hazard.end + _OVERSHOOT else self.landed).append(drawn)
            else:
                _place_projectile(drawn, since, arena)
                is_threat = drawn.relation is Relation.ENEMY and drawn.time >= hazard.start
                if is_threat and target and self.hits.meet(drawn, before, target, fighters, arena):
                    self.projectiles.append(drawn)  # the player sees what has hit it, however briefly
                elif drawn.spent or drawn.time > hazard.end:
                    drawn.spent = True
                    self.landed += [drawn] if drawn in was_shown else []
                else:
                    (self.projectiles if drawn.time >= hazard.start else self.aimed).append(drawn)
        for drawn in old.values():
            if drawn in was_shown and not (
                drawn.spent or drawn.source.start <= drawn.source.end <= drawn.time
            ):
                self.fading.append(drawn)
        happened: list[events.Event] = [*map(events.Struck, self.struck), *map(events.Landed, self.landed)]
        return [*happened, *self.hits.take_events()]

    def _place_on_ground(
        self, drawn: DrawnHazard, before: float, fighters: dict[int, DrawnFighter], me: DrawnFighter | None
    ) -> None:
        hazard, part = drawn.source, drawn.source.part
        if drawn.time > hazard.end + LINGER:
            return
        if type(drawn) is DrawnBlow and (owner := fighters.get(hazard.owner)):
            drawn.x, drawn.y = owner.x, owner.y
            self.blows.append(drawn)
        elif type(drawn) is DrawnArea:
            x, y = _anchor(hazard, drawn.time)
            drawn.x, drawn.y = x + drawn.offset[0], y + drawn.offset[1]
            self.areas.append(drawn)
        if drawn.time >= hazard.start and before < hazard.end + 1:
            interval = milliseconds(getattr(part, "interval", 1))
            strike = hazard.start + (min(drawn.time, hazard.end) - hazard.start) // interval * interval
            if before < strike:
                self.struck.append(drawn)
                if me and drawn.relation is Relation.ENEMY and type(drawn) is DrawnArea:
                    self.hits.strike(hazard, me.state, strike)


def _place_projectile(drawn: DrawnProjectile, before: float, arena: Arena) -> None:
    hazard, part = drawn.source, drawn.source.part
    x, y = hazard.position(min(drawn.time, hazard.end))
    if arena.has_loose_cover and type(part) is Projectile and not (hazard.piercing or part.through_walls):
        last_x, last_y = hazard.position(before)
        if (share := arena.loose_sight(last_x, last_y, x - last_x, y - last_y)) < 1:
            x, y, drawn.spent = last_x + (x - last_x) * share, last_y + (y - last_y) * share, True
    drawn.x, drawn.y = x + drawn.offset[0], y + drawn.offset[1]


def _relation(hazard: Hazard, me: DrawnFighter | None) -> Relation:
    if not me:
        return Relation.NEUTRAL
    if hazard.owner == me.id:
        return Relation.OWN
    return Relation.ALLY if hazard.side == me.state.side else Relation.ENEMY


def _own_instant(
    drawn: DrawnHazard, fighters: Iterable[DrawnFighter], time: float, own_time: float, elapsed: float
) -> float:
    hazard = drawn.source
    if not isinstance(hazard.part, Projectile | Area) or max(own_time, drawn.time) <= hazard.released:
        return own_time
    before, pace = max(drawn.time, hazard.released), _FALLING_BACK
    if hazard.flies and before > time and not hazard.is_returning(before):
        # It must be in the past when it reaches an enemy, or it would seem to fly through one that it hits.
        (x, y), (dx, dy), width = hazard.position(before), hazard.way, hazard.radius + RADIUS
        for other in fighters:
            ahead = (other.x - x) * dx + (other.y - y) * dy
            is_in_line = ahead > 0 and abs((other.y - y) * dx - (other.x - x) * dy) < 2 * width
            if is_in_line and other.state.side != hazard.side and other.alive:
                flight = ahead / hazard.speed
                pace = min(pace, flight / (flight + before - time))
    return max(time, before + min(elapsed, max(own_time - before, 0)) * pace)


def _anchor(hazard: Hazard, time: float) -> tuple[float, float]:
    if hazard.flies:
        return hazard.position(time)
    return (hazard.x, hazard.y) if getattr(hazard.part, "line", False) else hazard.far_end


def _correct(drawn: DrawnHazard, hazard: Hazard, elapsed: float) -> None:
    """If the server has put a predicted hazard elsewhere, glide there. If later, carry on at the same age."""
    (dx, dy), old = drawn.offset, drawn.source
    if hazard is not old:
        x0, y0 = _anchor(old, drawn.time)
        if drawn.relation is Relation.OWN and drawn.time > old.released:
            drawn.time += hazard.released - old.released
        x1, y1 = _anchor(hazard, drawn.time)
        dx, dy, drawn.source = dx + x0 - x1, dy + y0 - y1, hazard
    if (gap := math.hypot(dx, dy)) < 0.001:
        drawn.offset = 0, 0
    else:
        left = max(
            math.exp(-elapsed / _SETTLING_TIME), 1 - min(_FASTEST_GLIDE * elapsed, _LONGEST_GLIDE) / gap
        )
        drawn.offset = dx * left, dy * left
