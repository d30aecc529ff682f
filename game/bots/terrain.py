"""How a bot keeps out of the arena's dangers, and turns them on its enemies."""

import math

from game.bots.controls import Controls
from game.bots.geometry import bearing, offset
from game.bots.moveset import Move
from game.sim import motion
from game.sim.arena.tiles import CRATE, KEG, SPRINGS, VENTS
from game.sim.terrain.props import props_near
from game.sim.terrain.settings import BLAST_RADIUS, FIRE_TIME, FUSE_TIME, WARNING_TIME
from game.sim.terrain.springs import next_launch
from game.sim.units import Point

_BLAST_MARGIN = 0.4  # units
_USUAL_PUSH = 2.5  # units
_STRIDES = 1.2, 2.4, 3.6  # units of the steps that are tried, to get out of danger
_WAYS = [turn * math.tau / 8 for turn in range(8)]
_FIRE_SAMPLES = range(0, FIRE_TIME, 50)  # ms into a fire; so many that no clipped corner is missed


class TerrainSense:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._world = controls.world
        self._me = controls.me
        self._perception = controls.perception

    def flee(self, here: Point) -> bool:
        """Leave a vent that glows or a keg that is lit. True if that has taken this turn."""
        if not self._world.arena.has_terrain or self.is_safe(None):
            return False
        arena, controls = self._world.arena, self._controls
        spots = (arena.walk(*here, *offset(here, way, stride)) for stride in _STRIDES for way in _WAYS)
        if spot := next((spot for spot in spots if self.is_safe([spot]) and not self._is_pad(spot)), None):
            controls.walk([spot])
            return True
        kegs = [arena.centre(tile) for tile in self._world.fuses]
        keg = min(kegs, key=lambda keg: math.dist(here, keg), default=None)
        return keg is not None and controls.dash(offset(here, bearing(keg, here), 9))

    def is_safe(self, way: list[Point] | None) -> bool:
        """Whether a walk, or with None the present one, keeps clear of what the bot has noticed."""
        world, now, body = self._world, self._perception.now, self._me
        if not world.arena.has_terrain:
            return True
        reflex = self._controls.difficulty.reflex
        fires = [(mark, wait) for mark, wait in self._perception.fires if wait < WARNING_TIME - reflex]
        may_launch = bool(way and world.arena.launches and not self._is_pad(way[-1]))
        if way is not None and (may_launch or fires or world.fuses):
            body = body.copy()
            body.walk(now, way, world.rules)
        if may_launch and next_launch(world, body, now):
            return False
        for tile, until in world.fuses.items():
            distance = math.dist(body.position(until), world.arena.centre(tile))
            if until - now < FUSE_TIME - reflex and distance < BLAST_RADIUS + _BLAST_MARGIN:
                return False
        for mark, wait in fires:
            if self._perception.has_vent_near(mark, body.track, max(now + wait, now)):
                for later in _FIRE_SAMPLES:
                    if wait + later >= 0:
                        x, y = motion.position(body.track, time := now + wait + later)
                        if world.arena.mark_at(x, y) == mark:
                            return False
                        if time >= body.track[-1].end:  # it stands there from then on
                            break
        return True

    def merit(self, spot: Point, threat: Point) -> float:
        """What the ground adds to a place from which to fight an enemy, in units of distance."""
        arena = self._world.arena
        if not arena.has_terrain:
            return 0
        merit = -3.0 if arena.mark_at(*spot) in VENTS or self._is_pad(spot) else 0
        if arena.has_pits:
            merit += self.has_pit_behind(spot, threat) - 2 * self.has_pit_behind(threat, spot)
        return merit * self._controls.difficulty.cunning

    def has_pit_behind(self, attacker: Point, victim: Point, push: float = _USUAL_PUSH) -> bool:
        arena = self._world.arena
        thrown = offset(victim, bearing(attacker, victim), push)
        return arena.is_pit(*thrown) and arena.is_pit(*arena.fly(*victim, *thrown))

    def prop_to_strike(self, attack: Move, here: Point, foe: Point) -> Point | None:
        """A keg beside the enemy and far from the bot, or a crate that the enemy hides behind."""
        world, arena = self._world, self._world.arena
        if not (arena.has_loose_cover and self._controls.thinks_of_it(0.5)):
            return None
        is_hidden = not (attack.over_walls or self._perception.in_sight(here, foe))
        for tile, there in props_near(arena, foe, BLAST_RADIUS):
            distance, mark = math.dist(here, there), arena.mark(tile)
            if mark == KEG:
                pays = math.dist(there, foe) < BLAST_RADIUS - 0.5 < distance - 1.5 and tile not in world.fuses
            else:
                pays = mark == CRATE and is_hidden and distance < math.dist(here, foe)
            face = offset(there, bearing(there, here), 0.75)
            if (
                pays
                and distance <= attack.reach
                and (attack.over_walls or self._perception.in_sight(here, face))
            ):
                return there
        return None

    def _is_pad(self, spot: Point) -> bool:
        return self._world.arena.mark_at(*spot) in SPRINGS
