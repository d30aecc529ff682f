"""What a fighter observes: a vector of numbers from -1 to 1, which docs/bots.md explains field by field.

It is made from a `World` alone, so training reads the referee's and a real player reads its own copy.
A change to the fields, or to their scales, makes trained policies useless, and so needs a new version.
"""

import functools
import math
import struct
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from game.client.drawn import velocity
from game.sim import motion
from game.sim.arena.grid import Arena
from game.sim.arena.tiles import PITS, Tile
from game.sim.combat import guard
from game.sim.combat.characters import BUILT_IN, Area
from game.sim.fighter import Fighter
from game.sim.modes.base import Marker
from game.sim.world import World

Observation = NDArray[np.float32]

# Clockwise on the screen from the east, as y grows downwards.
_WAYS = (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)
COMPASS = dict(zip(("e", "se", "s", "sw", "w", "nw", "n", "ne"), _WAYS, strict=True))
_PLACE = "present way_x way_y distance"
_BODY = "vx vy health range winding_up recovering guarding stunned protected"
_ENEMIES, _PROJECTILES, _MARKERS = 3, 3, 4
GROUPS = {  # how many of each there are, and their fields
    "self": (1, f"x y {_BODY} attack_wait skill_wait dash_wait charge guard_stamina"),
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
_PROBE = 8  # tiles that are searched for a wall
_ROW = struct.Struct(f"{len(FIELDS)}f")
_NOTHING = {group: (0.0,) * len(fields.split()) for group, (_, fields) in GROUPS.items()}
_LOOKS = [tuple(float(look == other) for other in BUILT_IN) for look in BUILT_IN]

Row = tuple[float, ...]
Thing = tuple[float, float, Row]  # where it is, and its other fields
_Other = tuple[float, int, float, float, Row]  # a fighter's distance, id, offset and body


class Scene:
    """The world at one instant. What is the same for every observer is worked out once."""

    def __init__(self, world: World, time: int, predicted: Fighter | None = None) -> None:
        """`predicted` takes the place of the world's own record of that fighter."""
        self.world, self.time = world, time
        fighters = world.fighters | {predicted.id: predicted} if predicted else world.fighters
        self.bodies = {fighter: _body(fighter, time) for fighter in fighters.values()}
        self.gaps: dict[Fighter, float] = {}  # from each who has observed to the nearest enemy
        self._standing = [(f, f.side, *body) for f, body in self.bodies.items() if f.hp]
        self._sights: dict[tuple[int, int], bool] = {}
        self._projectiles: list[tuple[int, Thing]] = []
        self._areas: list[tuple[int, Thing]] = []
        self._find_hazards()
        pickups = zip(world.arena.pickups, world.pickups_back, strict=False)
        self._pickups = [(x, y, (kind == "health",)) for (x, y, kind), back in pickups if back <= time]
        self._markers = world.mode.markers(world, time)
        self._ring = world.mode.ring_radius(world, time)
        self._time_left = (
            (world.phase_until - time) / 1000 / world.rules.time_limit if world.phase_until else 1
        )
        self.scores = world.mode.scores(world)

    def observe(self, fighters: list[Fighter]) -> Observation:
        """A row for each."""
        packed = bytearray().join([_ROW.pack(*self._fields(fighter)) for fighter in fighters])
        rows = np.frombuffer(packed, np.float32)
        np.maximum(np.minimum(rows, 1, out=rows), -1, out=rows)  # several times as quick as `clip`
        return rows.reshape(len(fighters), len(FIELDS))

    def _fields(self, me: Fighter) -> list[float]:
        world, time, side, (x, y, body) = self.world, self.time, me.side, self.bodies[me]
        arena, special, limit = world.arena, me.character.special, world.rules.score_limit
        fields = [
            x / arena.half_width,
            y / arena.half_height,
            *body,
            (me.attack_ready - time) / 1000 if me.attack_ready > time else 0,
            (me.skill_ready - time) / 5000 if me.skill_ready > time else 0,
            (me.dash_ready - time) / 5000 if me.dash_ready > time else 0,
            0 if not special else me.charge / special.charge if special.charge else 1,
            guard.stamina(me, time, world.rules) if time < me.guard_full_at else 1,
            *_LOOKS[me.look],
        ]
        self._add_fighters(fields, me, x, y)
        _add_nearest(fields, x, y, [thing for by, thing in self._projectiles if by != side], "projectile")
        _add_nearest(fields, x, y, [thing for by, thing in self._areas if by != side], "area")
        fields += _surroundings(arena, arena.tile_at(x, y))
        _add_nearest(fields, x, y, self._pickups, "pickup")
        _add_nearest(fields, x, y, [self._marker(marker, me) for marker in self._markers], "marker")
        fields += (
            1 if self._ring is None else (self._ring - math.hypot(x, y)) / _NEAR,
            self._time_left,
            self.scores.get(side, 0) / limit,
            max([score for other, score in self.scores.items() if other != side], default=0) / limit,
        )
        return fields

    def _add_fighters(self, fields: list[float], me: Fighter, x: float, y: float) -> None:
        enemies: list[_Other] = []
        allies: list[_Other] = []
        my_side = me.side
        for other, side, there_x, there_y, body in self._standing:
            if other is not me:
                dx, dy = there_x - x, there_y - y
                (allies if side == my_side else enemies).append((math.hypot(dx, dy), other.id, dx, dy, body))
        enemies.sort()
        allies.sort()
        self.gaps[me] = enemies[0][0] if enemies else math.inf
        for found, count in (enemies, _ENEMIES), (allies, 1):
            for distance, id, dx, dy, body in found[:count]:
                if (in_sight := self._sights.get((id, me.id))) is None:
                    in_sight = self._sights[me.id, id] = (
                        distance < 12 and self.world.arena.sight(x, y, dx, dy) == 1
                    )
                length = distance or 1
                fields += 1, dx / length, dy / length, distance / _FAR, in_sight
                fields += body
            fields += _NOTHING["enemy"] * (count - len(found))

    def _find_hazards(self) -> None:
        time = self.time
        for hazard in self.world.hazards.values():
            if hazard.end < time or hazard.end < hazard.start or not hazard.part.is_harmful:
                continue
            rest = hazard.radius / _NEAR, max(hazard.start - time, 0) / 1000
            if hazard.flies:
                (dx, dy), speed = (
                    hazard.way,
                    hazard.speed * (-1000 if hazard.is_returning(time) else 1000) / _FAR,
                )
                self._projectiles.append(
                    (hazard.side, (*hazard.position(time), (dx * speed, dy * speed, *rest)))
                )
            elif type(hazard.part) is Area:
                # A strip counts as a row of circles.
                (dx, dy), steps = hazard.way, range(math.ceil(hazard.length)) if hazard.part.line else ()
                centres = [hazard.far_end, *((hazard.x + dx * step, hazard.y + dy * step) for step in steps)]
                self._areas += [(hazard.side, (*centre, rest)) for centre in centres]

    def _marker(self, marker: Marker, me: Fighter) -> Thing:
        holder = self.world.fighters.get(marker.holder)
        held = 0 if not holder else 1 if holder.id == me.id else 0.5 if holder.side == me.side else -1
        side = 0 if not marker.side else 1 if marker.side == me.side else -1
        return marker.x, marker.y, (marker.radius / _NEAR, marker.kind in _GOALS, side, held, marker.progress)


def _body(fighter: Fighter, time: int) -> Thing:
    character, (vx, vy) = fighter.character, velocity(fighter, time)
    winding_up = recovering = 0.0
    if time < fighter.busy_until:
        recovering = (fighter.busy_until - time) / 1000
        if ability := character.ability(fighter.slot):
            winding_up = time < fighter.used_at + ability.wind_up * 1000
    active = [name for name, (start, end) in fighter.effects.items() if start <= time < end]
    x, y = motion.position(fighter.track, time)
    body = (
        vx / _FAR,
        vy / _FAR,
        fighter.hp and 1 - fighter.wounds / character.health,
        character.attack.range / _FAR,
        winding_up,
        recovering,
        "guard" in active,
        "stun" in active,
        "protection" in active,
    )
    return x, y, body


def _add_nearest(fields: list[float], x: float, y: float, things: Sequence[Thing], group: str) -> None:
    count = GROUPS[group][0]
    if things:
        found = sorted([(math.hypot(a - x, b - y), a - x, b - y, rest) for a, b, rest in things])
        for distance, dx, dy, rest in found[:count]:
            length = distance or 1
            fields += 1, dx / length, dy / length, distance / _FAR
            fields += rest
    fields += _NOTHING[group] * (count - len(things))


@functools.lru_cache(maxsize=8192)
def _surroundings(arena: Arena, tile: Tile) -> Row:
    """How much open floor there is in each direction, and whether it is a pit that ends it."""
    room, pits = [], []
    for dx, dy in COMPASS.values():
        (column, row), count = tile, 0
        while count < _PROBE and (column := column + dx, row := row + dy) in arena.floor:
            count += 1
        room.append(count / _PROBE)
        pits.append(count < _PROBE and arena.has_tile((column, row)) and arena.mark((column, row)) in PITS)
    return *room, *pits
