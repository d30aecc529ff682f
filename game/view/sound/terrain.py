"""Which sounds the terrain makes."""

import math
from collections.abc import Iterator

from game.client import events
from game.client.world import ClientWorld
from game.sim.arena.tiles import CRATE, KEG, PITS, PROPS
from game.sim.terrain.settings import BLAST_RADIUS, WARNING_TIME
from game.sim.terrain.vents import fires_in
from game.sim.units import Point
from game.view.terrain.vents import vents_of

_VENT_DANGER, _VENT_EARSHOT = 1.5, 6.0  # units; vents never rest, so only near ones are heard
_EDGE_DANGER = 3.0  # units

Noise = tuple[str, Point, float]  # a name, a place, and the distance within which it is a threat


class TerrainNoises:
    def __init__(self, world: ClientWorld) -> None:
        self._world = world
        self._waits: dict[str, float] = {}  # for each mark's fire, in the last frame

    def of_frame(self) -> Iterator[Noise]:
        """Of each sound, only the one that is nearest to the player."""
        world = self._world
        nearest: dict[str, Noise] = {}
        if world.arena.has_terrain:
            for noise in (*filter(None, map(_of_event, world.events)), *self._of_vents()):
                nearest[noise[0]] = min(nearest.get(noise[0], noise), noise, key=lambda n: self._away(n[1]))
        return iter(nearest.values())

    def _of_vents(self) -> Iterator[Noise]:
        world = self._world
        for mark, places in vents_of(world.arena).items():
            before, wait = self._waits.get(mark, -math.inf), fires_in(world.latest, mark, world.own_time)
            self._waits[mark] = wait
            for name, start in (("vent-warning", WARNING_TIME), ("vent-fire", 0)):
                if wait <= start < before and self._away(at := min(places, key=self._away)) < _VENT_EARSHOT:
                    yield name, at, _VENT_DANGER

    def _away(self, at: Point) -> float:
        """For a watcher, from the middle of the arena."""
        me = self._world.me
        return math.dist(at, (me.x, me.y) if me else (0, 0))


def _of_event(event: events.Event) -> Noise | None:
    match event:
        case events.KegLit(x, y):
            return "keg-lit", (x, y), BLAST_RADIUS + 1
        case events.TileChanged(x, y, before, after) if before != after:
            if after in PITS:
                return "ground-crumble", (x, y), _EDGE_DANGER
            if after in PROPS:
                return "prop-back", (x, y), 0
            if before == KEG:
                return "keg-blast", (x, y), 3 * BLAST_RADIUS
            if before == CRATE:
                return "crate-break", (x, y), 0
    return None
