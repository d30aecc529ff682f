"""What a fighter observes: a vector of numbers from -1 to 1, which docs/bots.md explains field by field.

It is made from a `World` alone, so training reads the referee's and a real player reads its own copy.
A change to the fields, or to their scales, makes trained policies useless, and so needs a new version.
"""

import functools
import math
import operator
import struct
from collections.abc import Callable, Sequence
from itertools import compress, repeat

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
from game.sim.units import Point
from game.sim.world import World

Observation = NDArray[np.float32]

# Clockwise on the screen from the east, as y grows downwards.
_WAYS = (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)
COMPASS = dict(zip(("e", "se", "s", "sw", "w", "nw", "n", "ne"), _WAYS, strict=True))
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
_PROBE = 8  # tiles that are searched for a wall
_SIGHT = 12.0  # units
_LOWEST, _HIGHEST = np.array(-1, np.float32), np.array(1, np.float32)  # numpy is slow to take a plain number

Row = tuple[float, ...]
Thing = tuple[Point, Row]  # where it is, and its other fields
_Other = tuple[float, int, Point, bytes]  # a fighter's distance, id, place and body


def _packer(fields: str) -> Callable[..., bytes]:
    """An observation is joined from packed pieces, so that what observers share is converted only once."""
    return struct.Struct(f"{len(fields.split())}f").pack


_PACK = {group: _packer(fields) for group, (_, fields) in GROUPS.items()}
_pack_place, _pack_body, _pack_waits = _packer("x y"), _packer(_BODY), _packer(_WAITS)
_pack_sighting = _packer(f"{_PLACE} in_sight")
_LOOKS = [_PACK["character"](*(look == other for other in BUILT_IN)) for look in BUILT_IN]
_BLANKS = {  # the zeros that fill a group, by how many of it are present
    group: [bytes(4 * len(fields.split()) * (count - present)) for present in range(count + 1)]
    for group, (count, fields) in GROUPS.items()
}


class Scene:
    """The world at one instant. What is the same for every observer is worked out once."""

    def __init__(self, world: World, time: int, predicted: Fighter | None = None) -> None:
        """`predicted` takes the place of the world's own record of that fighter."""
        self.world, self.time = world, time
        self.bodies: dict[Fighter, tuple[Point, bytes]] = {}
        self.gaps: dict[Fighter, float] = {}  # from each who has observed to the nearest enemy
        self._standing: list[tuple[int, int, Point, bytes]] = []  # with their ids and sides
        for fighter in (world.fighters | {predicted.id: predicted} if predicted else world.fighters).values():
            place, body = self.bodies[fighter] = motion.position(fighter.track, time), _body(fighter, time)
            if fighter.hp:
                self._standing.append((fighter.id, fighter.side, place, body))
        self._sights: dict[tuple[int, int], bool] = {}
        self._projectiles: list[tuple[int, Thing]] = []
        self._areas: list[tuple[int, Thing]] = []
        self._find_hazards()
        stocked = bytes(map(operator.le, world.pickups_back, repeat(time)))  # a flag for each pickup
        self._pickups, self._pickup_places = _pickups(world.arena, stocked)
        self._markers = world.mode.markers(world, time)
        self._ring = world.mode.ring_radius(world, time)
        self._time_left = (
            (world.phase_until - time) / 1000 / world.rules.time_limit if world.phase_until else 1.0
        )
        self.scores = world.mode.scores(world)
        self._best_scores = [*sorted(self.scores.values(), reverse=True), 0, 0]

    def observe(self, fighters: list[Fighter]) -> Observation:
        """A row for each."""
        pieces: list[bytes] = []
        for fighter in fighters:
            self._add_row(pieces, fighter)
        rows: Observation = np.ndarray((len(fighters), len(FIELDS)), np.float32, bytearray().join(pieces))
        return np.maximum(np.minimum(rows, _HIGHEST, out=rows), _LOWEST, out=rows)  # quicker than `clip`

    def _add_row(self, pieces: list[bytes], me: Fighter) -> None:
        world, time, side = self.world, self.time, me.side
        arena, special, limit = world.arena, me.character.special, world.rules.score_limit
        here, body = self.bodies[me]
        x, y = here
        waits = _pack_waits(
            (me.attack_ready - time) / 1000 if me.attack_ready > time else 0.0,
            (me.skill_ready - time) / 5000 if me.skill_ready > time else 0.0,
            (me.dash_ready - time) / 5000 if me.dash_ready > time else 0.0,
            0.0 if not special else me.charge / special.charge if special.charge else 1.0,
            guard.stamina(me, time, world.rules) if time < me.guard_full_at else 1.0,
        )
        pieces += _pack_place(x / arena.half_width, y / arena.half_height), body, waits, _LOOKS[me.look]
        self._add_fighters(pieces, me, side, here)
        for group, hazards in ("projectile", self._projectiles), ("area", self._areas):
            threats = [thing for by, thing in hazards if by != side] if hazards else ()
            pieces.append(_nearest(group, here, threats) if threats else _BLANKS[group][0])
        pieces.append(_surroundings(arena, arena.tile_at(x, y)))
        distances = [*map(math.dist, repeat(here), self._pickup_places)]
        pickup = [self._pickups[distances.index(min(distances))]] if distances else []
        pieces.append(_nearest("pickup", here, pickup))
        markers = [self._marker(marker, me) for marker in self._markers] if self._markers else ()
        pieces.append(_nearest("marker", here, markers) if markers else _BLANKS["marker"][0])
        score, best = self.scores.get(side), self._best_scores
        ring = 1.0 if self._ring is None else (self._ring - math.hypot(x, y)) / _NEAR
        rival = best[1] if score == best[0] else best[0]
        pieces.append(_PACK["match"](ring, self._time_left, (score or 0) / limit, rival / limit))

    def _add_fighters(self, pieces: list[bytes], me: Fighter, my_side: int, here: Point) -> None:
        enemies: list[_Other] = []
        allies: list[_Other] = []
        my_id, (x, y), sights = me.id, here, self._sights
        for id, side, place, body in self._standing:
            if id != my_id:
                (allies if side == my_side else enemies).append((math.dist(here, place), id, place, body))
        for group, found, count in ("enemy", enemies, _ENEMIES), ("ally", allies, 1):
            found.sort()
            del found[count:]
            for distance, id, (there_x, there_y), body in found:
                dx, dy, length = there_x - x, there_y - y, distance or 1.0
                in_sight = distance < _SIGHT and sights.get((id, my_id))
                if in_sight is None:
                    in_sight = sights[my_id, id] = self.world.arena.sight(x, y, dx, dy) == 1
                pieces += _pack_sighting(1.0, dx / length, dy / length, distance / _FAR, in_sight), body
            pieces.append(_BLANKS[group][len(found)])
        self.gaps[me] = enemies[0][0] if enemies else math.inf

    def _find_hazards(self) -> None:
        time = self.time
        for hazard in self.world.hazards.values():
            if hazard.end < time or hazard.end < hazard.start or not hazard.part.is_harmful:
                continue
            radius, wait = hazard.radius / _NEAR, (hazard.start - time) / 1000 if hazard.start > time else 0.0
            dx, dy = hazard.way
            if hazard.flies:
                speed = hazard.speed * (-1000 if hazard.is_returning(time) else 1000) / _FAR
                thing = hazard.position(time), (dx * speed, dy * speed, radius, wait)
                self._projectiles.append((hazard.side, thing))
            elif type(hazard.part) is Area:
                # A strip counts as a row of circles.
                steps = range(math.ceil(hazard.length)) if hazard.part.line else ()
                centres = [hazard.far_end, *((hazard.x + dx * step, hazard.y + dy * step) for step in steps)]
                self._areas += [(hazard.side, (centre, (radius, wait))) for centre in centres]

    def _marker(self, marker: Marker, me: Fighter) -> Thing:
        holder = self.world.fighters.get(marker.holder)
        held = 0 if not holder else 1 if holder.id == me.id else 0.5 if holder.side == me.side else -1
        side = 0 if not marker.side else 1 if marker.side == me.side else -1
        rest = marker.radius / _NEAR, marker.kind in _GOALS, side, held, marker.progress
        return (marker.x, marker.y), rest


def _body(fighter: Fighter, time: int) -> bytes:
    character, (vx, vy) = fighter.character, velocity(fighter, time)
    winding_up = recovering = 0.0
    if time < fighter.busy_until:
        recovering = (fighter.busy_until - time) / 1000
        if ability := character.ability(fighter.slot):
            winding_up = time < fighter.used_at + ability.wind_up * 1000
    return _pack_body(
        vx / _FAR,
        vy / _FAR,
        fighter.hp and 1 - fighter.wounds / character.health,
        character.attack.range / _FAR,
        winding_up,
        recovering,
        fighter.is_under("guard", time),
        fighter.is_under("stun", time),
        fighter.is_under("protection", time),
    )


def _nearest(group: str, here: Point, things: Sequence[Thing]) -> bytes:
    """A whole group's fields."""
    (x, y), pack, blanks = here, _PACK[group], _BLANKS[group]
    found, packed = [], b""
    for place, rest in things:
        found.append((math.dist(here, place), place, rest))
    found.sort()
    del found[len(blanks) - 1 :]
    for distance, (there_x, there_y), rest in found:
        length = distance or 1.0
        packed += pack(1.0, (there_x - x) / length, (there_y - y) / length, distance / _FAR, *rest)
    return packed + blanks[len(found)]


@functools.lru_cache(maxsize=64)
def _pickups(arena: Arena, stocked: bytes) -> tuple[list[Thing], list[Point]]:
    """Those that are there, and their places alone."""
    things: list[Thing] = [((x, y), (kind == "health",)) for x, y, kind in compress(arena.pickups, stocked)]
    things.sort()
    return things, [place for place, _ in things]


@functools.lru_cache(maxsize=8192)
def _surroundings(arena: Arena, tile: Tile) -> bytes:
    """How much open floor there is in each direction, and whether it is a pit that ends it."""
    room, pits = [], []
    for dx, dy in COMPASS.values():
        count = arena.floor.run(tile, dx, dy, _PROBE)
        end = tile[0] + dx * (count + 1), tile[1] + dy * (count + 1)
        room.append(count / _PROBE)
        pits.append(arena.has_pits and count < _PROBE and arena.has_tile(end) and arena.mark(end) in PITS)
    return _PACK["wall"](*room) + _PACK["pit"](*pits)
