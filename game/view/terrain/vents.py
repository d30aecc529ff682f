"""Fire vents that glow and burn. They keep the player's own time, by which the server judges a burn."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from game.sim.arena.grid import Arena
from game.sim.arena.tiles import PITS, VENTS
from game.sim.terrain.settings import FIRE_TIME, WARNING_TIME
from game.sim.terrain.vents import fires_in
from game.sim.units import Point
from game.view.humans.context import DrawContext, Layers
from game.view.palette import GOLD, WHITE

MOST_IN_FULL = 16  # of each mark; those further from the player are drawn small
_FAR_JET = 0.6
_HEATS, _JETS = 3, 3  # pictures of each
_FLICKER = 70  # ms for each picture of a flame
_FLARE = 50  # ms for each step by which a flame shoots up or dies down
_HEIGHTS = (0.4, 0.7, 1)
_PILOT = 0.4  # the size of the flame that shows in the last third of the warning


@lru_cache(maxsize=4)
def vents_of(arena: Arena) -> dict[str, list[Point]]:
    """The places of the vents, by each mark that the arena has."""
    if arena is not arena.base and set(PITS).isdisjoint(arena.changed.values()):  # only crumbling takes any
        return vents_of(arena.base)
    return {mark: [*map(arena.centre, tiles)] for mark in VENTS if (tiles := arena.find(mark))}


def picture_jobs(context: DrawContext) -> Iterator[Callable[[], object]]:
    item = context.art.sprites.item
    yield from (partial(item, f"hot-vent-{heat}") for heat in range(_HEATS))
    for jet in range(_JETS):
        yield from (partial(item, f"jet-{jet}", WHITE, size) for size in (_PILOT, _FAR_JET))
        yield from (partial(item, f"jet-{jet}", squash=height) for height in _HEIGHTS)


def paint(layers: Layers, context: DrawContext) -> None:
    """The flames go under the fighters, so that they hide nobody."""
    world, camera, item = context.world, context.camera, context.art.sprites.item
    for mark, places in vents_of(world.arena).items():
        if (wait := fires_in(world.latest, mark, world.own_time)) >= WARNING_TIME:
            continue
        heat = min(int((1 - wait / WARNING_TIME) * _HEATS), _HEATS - 1)
        grate, tick = item(f"hot-vent-{heat}"), int(world.own_time / _FLICKER)
        if wait <= 0:
            height = _HEIGHTS[min(int(min(-wait, FIRE_TIME + wait) / _FLARE), len(_HEIGHTS) - 1)]
            above = [item(f"jet-{jet}", squash=height) for jet in range(_JETS)]
        elif heat == _HEATS - 1:
            above = [item(f"jet-{jet}", WHITE, _PILOT) for jet in range(_JETS)]
        else:
            above = [item("spark", GOLD, size) for size in (0.4, 0.6, 0.8)]
        left, top, right, bottom = camera.view
        seen = [at for at in places if left < at[0] < right and top < at[1] < bottom]
        if len(seen) > MOST_IN_FULL:
            seen.sort(key=partial(math.dist, context.effects.focus or (camera.x, camera.y)))
            sign = item(f"jet-{tick % _JETS}", WHITE, _FAR_JET) if wait <= 0 else item("ember")
            layers.ground += [camera.place(sign, x, y) for x, y in seen[MOST_IN_FULL:]]
        for x, y in seen[:MOST_IN_FULL]:
            step = (tick + int(x + 2 * y)) % _JETS
            layers.ground.append(camera.place(grate, x, y))
            if heat < _HEATS - 1:  # a spark that rises from the grate
                spark = x + ((tick // _JETS + int(y)) % 3 - 1) * 0.2, y - 0.25 - 0.2 * step
                layers.ground.append(camera.place(above[step], *spark))
            else:
                layers.walls.append((y, [camera.place(above[step], x, y)]))
