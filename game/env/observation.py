"""What a fighter observes: a vector of numbers from -1 to 1, which docs/bots.md explains field by field.

It is made from a `World` alone, so training reads the referee's and a real player reads its own copy.
A change to the fields, or to their scales, makes trained policies useless, and so needs a new version.
"""

import math
import struct
from collections.abc import Sequence

import numpy as np
from numpy import frombuffer
from numpy.typing import NDArray

from game.env.ground import COMPASS, Pickup, ground_of
from game.sim import motion
from game.sim.combat import guard
from game.sim.combat.characters import BUILT_IN, Area
from game.sim.fighter import Fighter
from game.sim.modes.base import Marker
from game.sim.units import NOBODY, Point
from game.sim.world import World

Observation = NDArray[np.float32]

_PLACE = "present way_x way_y distance"
_BODY = "vx vy health range winding_up recovering guarding stunned protected"
_WAITS = "attack_wait skill_wait dash_wait charge guard_stamina"
_ENEMIES, _PROJECTILES, _MARKERS = 3, 3, 4
GROUPS = {  # how many of each there are, and their fields
    "self": (1, f"x y {_BODY} {_WAITS}"),
    "character": (1, " ".join(BUILT_IN)),
    "enemy": (_ENEMIES, f"{_PLACE} in_sight {_BODY}"),
    "ally": (1, f"{_PLACE} in_sight {_BODY}"),
    "projectile": (_PROJECTILES, f"{_PLACE} vx vy radius strikes_in"),
    "area": (1, f"{_PLACE} radius strikes_in"),
    "wall": (1, " ".join(COMPASS)),
    "pit": (1, " ".join(COMPASS)),
    "pickup": (1, f"{_PLACE} heals"),
    "marker": (_MARKERS, f"{_PLACE} radius is_goal side holder progress"),
    "match": (1, "ring time_left score rival_score"),
}
FIELDS = tuple(
    f"{group}{number if count > 1 else ''}.{field}"
    for group, (count, fields) in GROUPS.items()
    for number in range(count)
    for field in fields.split()
)

_FAR = 20.0  # units that count as 1, and likewise units a second
_NEAR = 5.0  # the same for a radius, and for the distance to the ring
_GOALS = "shrine", "scroll", "fallen"  # of the kinds of marker, those to go for now
_SIGHT = 12.0  # units
_ROW = np.dtype((np.float32, len(FIELDS)))
_LOWEST, _HIGHEST = np.array(-1, np.float32), np.array(1, np.float32)  # numpy is slow to take a plain number

Row = tuple[float, ...]
_Other = tuple[float, int, Point, bytes]  # a fighter's distance, id, place and body
_Thing = tuple[int, Point, Row]  # the side that it is no concern of, its place and its other fields


def _floats(fields: str) -> str:
    return f"{len(fields.split())}f"


def _piece(fields: str, count: int = 1) -> str:
    """Fields that are packed already. `struct` fills up with zeros for those that are absent."""
    return f"{4 * len(fields.split()) * count}s"


# An observation is put together from packed pieces, so that what observers share is converted only once.
_PACK = {group: struct.Struct(_floats(fields)).pack for group, (_, fields) in GROUPS.items()}
_PIECES = {group: _piece(fields, count) for group, (count, fields) in GROUPS.items()}
_LAYOUT = _PIECES | {
    "self": f"2f{_piece(_BODY)}{_floats(_WAITS)}",
    "wall": _piece(GROUPS["wall"][1], 2),  # with the pits
    "pit": "",
    "match": _floats(GROUPS["match"][1]),
}
_pack_row = struct.Struct("".join(_LAYOUT.values())).pack
_pack_body = struct.Struct(_floats(_BODY)).pack
_pack_other = struct.Struct(_floats(f"{_PLACE} in_sight") + _piece(_BODY)).pack
_pack_pickup = _PACK["pickup"]
_LOOKS = [_PACK["character"](*(look == other for other in BUILT_IN)) for look in BUILT_IN]


class Scene:
    """The world at one instant. What is the same for every observer is worked out once."""

    def __init__(self, world: World, time: int, predicted: Fighter | None = None) -> None:
        """`predicted` takes the place of the world's own record of that fighter."""
        self.world, self.time = world, time
        self.bodies: dict[Fighter, tuple[int, int, Point, bytes]] = {}  # each one's id, side, place and body
        self.gaps: dict[Fighter, float] = {}  # from each who has observed to the nearest enemy
        self._standing: list[tuple[int, int, Point, bytes]] = []
        for fighter in (world.fighters | {predicted.id: predicted} if predicted else world.fighters).values():
            self.bodies[fighter] = body = _body(fighter, time)
            if fighter.hp:
                self._standing.append(body)
        self._sights: dict[tuple[int, int], float] = {}
        self._projectiles: list[_Thing] = []
        self._areas: list[_Thing] = []
        self._find_hazards()
        self._ground = ground_of(world.arena)
        self._markers = world.mode.markers(world, time)
        self._ring = world.mode.ring_radius(world, time)
        self._time_left = (
            (world.phase_until - time) / 1000 / world.rules.time_limit if world.phase_until else 1.0
        )
        self.scores = world.mode.scores(world)
        self._best_scores = [*sorted(self.scores.values(), reverse=True), 0, 0]

    def observe(self, fighters: list[Fighter]) -> Observation:
        """A row for each."""
        rows: Observation = frombuffer(b"".join([self._row(fighter) for fighter in fighters]), _ROW)
        return rows.clip(_LOWEST, _HIGHEST)

    def _row(self, me: Fighter) -> bytes:
        time, arena, rules = self.time, self.world.arena, self.world.rules
        my_id, my_side, here, my_body = self.bodies[me]
        x, y = here
        enemies: list[_Other] = []
        allies: list[_Other] = []
        for id, side, place, body in self._standing:
            if side != my_side:
                enemies.append((math.dist(here, place), id, place, body))
            elif id != my_id:
                allies.append((math.dist(here, place), id, place, body))
        enemies.sort()
        self.gaps[me] = enemies[0][0] if enemies else math.inf
        surroundings, pickups = self._ground[arena.tile_at(x, y)]
        special, score, best = me.character.special, self.scores.get(my_side), self._best_scores
        return _pack_row(
            x / arena.half_width,
            y / arena.half_height,
            my_body,
            (me.attack_ready - time) / 1000 if me.attack_ready > time else 0.0,
            (me.skill_ready - time) / 5000 if me.skill_ready > time else 0.0,
            (me.dash_ready - time) / 5000 if me.dash_ready > time else 0.0,
            0.0 if not special else me.charge / special.charge if special.charge else 1.0,
            guard.stamina(me, time, rules) if time < me.guard_full_at else 1.0,
            _LOOKS[me.look],
            self._others(my_id, x, y, enemies[:_ENEMIES]),
            self._others(my_id, x, y, [min(allies)]) if allies else b"",
            _nearest("projectile", here, self._projectiles, my_side) if self._projectiles else b"",
            _nearest("area", here, self._areas, my_side) if self._areas else b"",
            surroundings,
            self._nearest_pickup(here, pickups) if self.world.pickups_back else b"",
            _nearest("marker", here, [self._marker(m, me) for m in self._markers], my_side)
            if self._markers
            else b"",
            1.0 if self._ring is None else (self._ring - math.hypot(x, y)) / _NEAR,
            self._time_left,
            score / rules.score_limit if score else 0.0,
            (best[1] if score == best[0] else best[0]) / rules.score_limit,
        )

    def _others(self, my_id: int, x: float, y: float, others: list[_Other]) -> bytes:
        packed = b""
        for distance, id, (there_x, there_y), body in others:
            dx, dy, length = there_x - x, there_y - y, distance or 1.0
            if (in_sight := 0.0 if distance >= _SIGHT else self._sights.get((id, my_id))) is None:
                in_sight = self._sights[my_id, id] = (
                    1.0 if self.world.arena.sight(x, y, dx, dy) == 1.0 else 0.0
                )
            packed += _pack_other(1.0, dx / length, dy / length, distance / _FAR, in_sight, body)
        return packed

    def _nearest_pickup(self, here: Point, pickups: Sequence[Pickup]) -> bytes:
        """Of the tile's own, unless one of those has been taken."""
        distance, nearest, nearest_heals = math.inf, here, 0.0
        for place, heals, index in pickups:
            if self.world.pickups_back[index] <= self.time:
                if (gap := math.dist(here, place)) < distance:
                    distance, nearest, nearest_heals = gap, place, heals
            elif pickups is not self._ground.pickups:
                return self._nearest_pickup(here, self._ground.pickups)
        if nearest is here:
            return b""
        dx, dy, length = nearest[0] - here[0], nearest[1] - here[1], distance or 1.0
        return _pack_pickup(1.0, dx / length, dy / length, distance / _FAR, nearest_heals)

    def _find_hazards(self) -> None:
        time = self.time
        for hazard in self.world.hazards.values():
            if hazard.end < time or hazard.end < hazard.start or not hazard.part.is_harmful:
                continue
            radius, wait = hazard.radius / _NEAR, (hazard.start - time) / 1000 if hazard.start > time else 0.0
            dx, dy = hazard.way
            if hazard.flies:
                speed = hazard.speed * (-1000 if hazard.is_returning(time) else 1000) / _FAR
                rest = dx * speed, dy * speed, radius, wait
                self._projectiles.append((hazard.side, hazard.position(time), rest))
            elif type(hazard.part) is Area:
                # A strip counts as a row of circles.
                steps = range(math.ceil(hazard.length)) if hazard.part.line else ()
                centres = [hazard.far_end, *((hazard.x + dx * step, hazard.y + dy * step) for step in steps)]
                self._areas += [(hazard.side, centre, (radius, wait)) for centre in centres]

    def _marker(self, marker: Marker, me: Fighter) -> _Thing:
        holder = self.world.fighters.get(marker.holder)
        held = 0 if not holder else 1 if holder.id == me.id else 0.5 if holder.side == me.side else -1
        side = 0 if not marker.side else 1 if marker.side == me.side else -1
        rest = marker.radius / _NEAR, marker.kind in _GOALS, side, held, marker.progress
        return NOBODY, (marker.x, marker.y), rest


def _body(fighter: Fighter, time: int) -> tuple[int, int, Point, bytes]:
    character, (place, vx, vy) = fighter.character, motion.position_and_velocity(fighter.track, time)
    winding_up = recovering = guarding = stunned = protected = 0.0
    if time < fighter.busy_until:
        recovering = (fighter.busy_until - time) / 1000
        if ability := character.ability(fighter.slot):
            winding_up = 1.0 if time < fighter.used_at + ability.wind_up * 1000.0 else 0.0
    for effect, (start, end) in fighter.effects.items():
        if time < end and start <= time:
            if effect == "guard":
                guarding = 1.0
            elif effect == "stun":
                stunned = 1.0
            elif effect == "protection":
                protected = 1.0
    body = _pack_body(
        vx / _FAR,
        vy / _FAR,
        1.0 - fighter.wounds / character.health if fighter.hp else 0.0,
        character.attack.range / _FAR,
        winding_up,
        recovering,
        guarding,
        stunned,
        protected,
    )
    return fighter.id, fighter.side, place, body


def _nearest(group: str, here: Point, things: list[_Thing], my_side: int) -> bytes:
    """As many as the group has room for."""
    found, packed, (count, _), pack = [], b"", GROUPS[group], _PACK[group]
    for side, place, rest in things:
        if side != my_side:
            found.append((math.dist(here, place), place, rest))
    if len(found) > 1:
        found.sort()
        del found[count:]
    for distance, (x, y), rest in found:
        length = distance or 1.0
        packed += pack(1.0, (x - here[0]) / length, (y - here[1]) / length, distance / _FAR, *rest)
    return packed
