"""Answers the terrain's events, and draws what comes of them. On a plain arena it does next to nothing."""

import math
import random
from collections.abc import Callable, Iterator
from functools import partial

import pygame

from game.client import events
from game.sim.arena.tiles import CRATE, FLOOR, KEG, PITS, PROPS, SPRINGS
from game.sim.facts import Cause
from game.sim.units import Point
from game.view.art.effects import SPREAD
from game.view.art.pen import ScreenPen
from game.view.art.theme import scatter
from game.view.camera import TILT
from game.view.humans.animation import SPRING_HEIGHT
from game.view.humans.context import DrawContext, Fixtures, Layers
from game.view.palette import WHITE
from game.view.terrain import falls, vents
from game.view.terrain.flipbook import Flipbook
from game.view.terrain.kegs import Kegs
from game.view.terrain.pits import LIQUIDS, depth_of

_WOOD, _SPRING = (208, 128, 56), (124, 244, 200)
_TREMOR = 12.0  # units from which an explosion is felt
_MOST_BROKEN = 6  # props in one frame that throw splinters or dust
_SCORCH = (1,) * 22 + (0.8, 0.6, 0.4)
_RETURN = (1.4, 1.2, 1.1)
_FLAMES = (0.4, 0.6, 0.6, 0.4, 0.2)
_BOUNCE = (1, 1.1, 1)
_BUBBLE_GAP = 0.12  # seconds between looks for a liquid to bubble
_GUIDE_RANGE = 2.2  # units from a spring pad, within which the player sees where it throws
_BEADS = 9


class TerrainPainter:
    def __init__(self, context: DrawContext) -> None:
        self._context = context
        self._kegs = Kegs(context)
        flipbook = partial(Flipbook, context.effects, context.camera)
        self._scorches, self._bubbles, self._slabs, self._props = map(flipbook, (4, 8, 64, 12))
        self._vents = Fixtures(context, 1, partial(vents.paint, context=context))
        self._lit_kegs = Fixtures(context, 2, self._kegs.paint)
        self._random = random.Random(0)
        self._bubble_at = 0.0

    def picture_jobs(self) -> Iterator[Callable[[], object]]:
        """Steps that make the larger pictures before they are needed."""
        arena, item = self._context.world.arena.base, self._context.art.sprites.item
        if vents.vents_of(arena):
            yield from vents.picture_jobs(self._context)
        if arena.find(KEG):
            yield from self._kegs.picture_jobs()
            yield partial(item, "scorch")
        for depth in {depth_of(arena, mark) for mark in PITS if arena.find(mark)} & LIQUIDS.keys():
            yield from (partial(item, "spout", LIQUIDS[depth], size) for size in falls.SPOUT)

    def update(self) -> float:
        """Shows the frame's events. Returns how hard they shake the camera."""
        context = self._context
        world = context.world
        if world.restarted:  # a replay has jumped
            for each in (self._kegs, self._scorches, self._slabs, self._props):
                each.clear()
        self._kegs.update()
        if not world.arena.has_terrain:
            return 0
        if world.arena.has_pits and context.effects.now > self._bubble_at:
            self._bubble()
        changes = []
        for event in world.events:
            match event:
                case events.TileChanged():
                    changes.append(event)
                case events.Sprung(fighter, x, y):
                    self._launch((fighter.x, fighter.y), (x, y))
                case events.Hit(fighter, cause=Cause.FIRE):
                    here = fighter.x, fighter.y
                    context.effects.scatter(
                        "fire", WHITE, here, count=4, reach=0.8, life=0.5, hop=0.7, sizes=_FLAMES
                    )
        return self._change(changes) if changes else 0

    def draw_ground(self, pen: ScreenPen) -> None:
        if self._context.world.arena.has_terrain:
            for book in (self._scorches, self._bubbles, self._slabs):
                pen.surface.fblits(book.blits(pen.sprites))
            self._kegs.draw_ground(pen)

    def paint(self, layers: Layers) -> None:
        context = self._context
        if context.world.arena.has_terrain:
            self._vents.paint(layers)
            self._lit_kegs.paint(layers)
            layers.ground += self._props.blits(context.art.sprites)
            self._guide(layers)

    def draw_air(self, surface: pygame.Surface) -> None:
        surface.fblits(self._kegs.explosions())

    def _change(self, changes: list[events.TileChanged]) -> float:
        context = self._context
        effects, camera, arena = context.effects, context.camera, context.world.arena
        eye = effects.focus or (camera.x, camera.y)
        changes.sort(key=lambda change: math.dist((change.x, change.y), eye))
        blasts, shake, props, colour = [], 0.0, 0, context.art.scenery.theme.ground_colour
        for change in changes:
            at = change.x, change.y
            nearness = 1 - math.dist(at, eye) / _TREMOR
            if change.after == FLOOR and change.before == KEG:
                blasts.append(at)
                shake = max(shake, min(1.25 * nearness, 1))
            elif not camera.sees(*at):
                continue
            elif change.after in PITS and change.before not in PITS:
                falls.ground(self._slabs, effects, arena, at, colour, scatter(*arena.tile_at(*at)))
                shake = max(shake, 0.7 * nearness)
            elif (props := props + 1) <= _MOST_BROKEN:
                self._change_prop(change)
        self._kegs.explode(blasts)
        for at in reversed(blasts):
            self._scorches.play("scorch", WHITE, at, _SCORCH, life=6)
        return shake

    def _change_prop(self, change: events.TileChanged) -> None:
        effects, at = self._context.effects, (change.x, change.y)
        if change.after in PROPS:
            name = "keg-0" if change.after == KEG else "crate-0"
            self._props.play(name, WHITE, at, _RETURN, life=0.15)
            effects.dust(at, count=5, reach=1)
        elif change.before == CRATE:
            effects.scatter("burst", _WOOD, (at[0], at[1] + 0.3), sizes=(1, 1, 0.8, 0.4), life=0.14)
            for plank in range(3):
                effects.scatter(
                    f"plank-{plank}", _WOOD, at, count=3, reach=1.1 + plank * 0.4, life=0.6, hop=1
                )
            effects.dust(at, count=5, reach=0.9)

    def _launch(self, start: Point, landing: Point) -> None:
        """The pad is the one that throws to this place, and the nearest if several do."""
        arena = self._context.world.arena
        pads = [pad for pad, end in arena.launches if math.dist(end, landing) < 0.1]
        if pad := min(pads, key=partial(math.dist, start), default=None):
            way = list(SPRINGS).index(arena.mark_at(*pad))
            self._props.play(f"sprung-{way}", WHITE, pad, _BOUNCE, life=0.24)
            self._context.effects.hoop(pad, _SPRING)

    def _guide(self, layers: Layers) -> None:
        """A dotted arc from the spring pad beside the player to where it would land."""
        context = self._context
        here, camera, item = context.effects.focus, context.camera, context.art.sprites.item
        arena = context.world.arena
        is_near = here and any(math.dist(pad, here) < _GUIDE_RANGE for pad in arena.base.spring_pads)
        if not (here and is_near and arena.launches):
            return
        pad, landing = min(arena.launches, key=lambda launch: math.dist(launch[0], here))
        if math.dist(pad, here) < _GUIDE_RANGE:
            layers.ground.append(camera.place(item("landing"), *landing))
            for bead in range(_BEADS):
                share = (bead + context.effects.now * 2 % 1) / _BEADS
                x, y = pygame.Vector2(pad).lerp(landing, share)
                y -= 4 * share * (1 - share) * SPRING_HEIGHT / TILT
                layers.ground.append(camera.place(item("bead"), x, y))

    def _bubble(self) -> None:
        """Liquid moves, which sets it apart from a floor of that colour."""
        context = self._context
        arena, (left, top, right, bottom) = context.world.arena, context.camera.view
        self._bubble_at = context.effects.now + _BUBBLE_GAP
        for _ in range(4):
            x, y = self._random.uniform(left, right), self._random.uniform(top, bottom)
            is_open = all(arena.is_pit(x + dx, y + dy) for dx in (-0.4, 0.4) for dy in (-0.7, 0.4))
            colour = LIQUIDS.get(depth_of(arena, arena.mark_at(x, y))) if is_open else None
            if colour:
                self._bubbles.play("blister", colour, (x, y), SPREAD, life=0.8)
                return
