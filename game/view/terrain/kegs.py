"""Lit kegs, the ground that they threaten, and their explosions."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from game.client.drawn_hazards import Relation
from game.sim.terrain.settings import BLAST_RADIUS, FUSE_TIME
from game.sim.units import Point
from game.view.art import outlines
from game.view.art.pen import ScreenPen, bake
from game.view.art.pit_mask import box_round, sparing_pits
from game.view.art.sheets import Blit
from game.view.hazards import marks
from game.view.humans.context import DrawContext, Layers
from game.view.palette import DANGER, GOLD, ORANGE, RED, WHITE

MOST_RINGS, MOST_BLASTS = 3, 3  # the nearest ones; more would only hide each other
_MOST_GLOWING = 12  # lit kegs; those further off show only a spark
_MERGE = 1.5  # units within which kegs that go off together share one explosion
_BLAST_TIME = 0.56  # seconds
_FLASH = "burst", ORANGE, 2.6
# The piece and size of each stage, for the lobes that fly outwards and for the heart.
_LOBES = [("fireball", size) for size in (0.8, 1.1, 1.1, 0.8)] + [("smoke", size) for size in (0.8, 0.5, 0.3)]
_HEART = [("fireball", size) for size in (1.7, 1.7, 1.1)] + [("smoke", size) for size in (1.1, 0.8, 0.5, 0.3)]
_RAYS = 7
_FUSE_X, _FUSE_Y = 0.18, -1.08  # units from the keg's tile, as tiles.svg draws it
_BLINK = 90  # ms


class Kegs:
    def __init__(self, context: DrawContext) -> None:
        self._context = context
        self._lit: list[tuple[Point, float]] = []  # those in view, the nearest first, with the ms left
        self._blasts: deque[tuple[float, Point]] = deque(maxlen=MOST_BLASTS)

    def picture_jobs(self) -> Iterator[Callable[[], object]]:
        sprites = self._context.art.sprites
        yield partial(bake, sprites, marks.ring, BLAST_RADIUS, Relation.ENEMY, DANGER)
        yield partial(sprites.item, *_FLASH)
        for name, size in dict.fromkeys([("lit-keg-0", 1), ("lit-keg-1", 1.1), *_LOBES, *_HEART]):
            yield partial(sprites.item, name, WHITE, size)

    def clear(self) -> None:
        self._blasts.clear()

    def update(self) -> None:
        world = self._context.world
        lit = [
            (world.arena.centre(tile), until - world.own_time) for tile, until in world.latest.fuses.items()
        ]
        self._lit = sorted((keg for keg in lit if self._is_near(keg[0])), key=lambda keg: self._away(keg[0]))

    def explode(self, places: list[Point]) -> None:
        """All that went off in one frame."""
        effects = self._context.effects
        shown: list[Point] = []
        for at in sorted(filter(self._is_near, places), key=self._away):
            if len(shown) < MOST_BLASTS and all(math.dist(at, other) > _MERGE for other in shown):
                shown.append(at)
        for at in reversed(shown):
            self._blasts.append((effects.now, at))
        for at in shown[:1]:
            effects.ring(at, ORANGE, BLAST_RADIUS)
            effects.scatter("plank-1", RED, at, count=4, reach=3.2, life=0.6, hop=1.4)
            effects.scatter("spark", GOLD, at, count=7, reach=3.4, life=0.45, sizes=(1.4, 1.4, 1, 0.6))

    def draw_ground(self, pen: ScreenPen) -> None:
        """As with an enemy's attack, a line grows toward the toothed edge, and gets there with the blast."""
        if not self._lit:
            return
        ringed, camera = self._lit[:MOST_RINGS], pen.camera
        boxes = (box_round(camera, at, BLAST_RADIUS) for at, _ in ringed)
        with sparing_pits(pen.surface, camera, self._context.world.arena, boxes):
            for at, left in ringed:
                progress = min(max(1 - left / FUSE_TIME, 0.1), 1)
                filled = pen.place(outlines.circle(BLAST_RADIUS), *at, zoom=progress)
                if len(self._lit) == 1:  # a tint is slow, and several would be a blur
                    pen.tint(filled, DANGER, 70)
                pen.stroke(filled, WHITE, 0.035, closed=True)
                pen.baked(at, marks.ring, BLAST_RADIUS, Relation.ENEMY, DANGER)

    def paint(self, layers: Layers) -> None:
        context = self._context
        sprites, camera = context.art.sprites, context.camera
        beat = int(context.world.own_time / _BLINK) % 2
        for index, ((x, y), left) in enumerate(self._lit):
            blits = [camera.place(sprites.item("spark", GOLD, 1.4 if beat else 1), x + _FUSE_X, y + _FUSE_Y)]
            if index < _MOST_GLOWING:
                is_white = context.flashes and (beat or left < _BLINK)
                keg = sprites.item("lit-keg-1", WHITE, 1.1) if is_white else sprites.item("lit-keg-0")
                blits.insert(0, camera.place(keg, x, y))
            layers.walls.append((y, blits))

    def explosions(self) -> Iterator[Blit]:
        context = self._context
        sprites, camera, now = context.art.sprites, context.camera, context.effects.now
        for index, (born, (x, y)) in enumerate(self._blasts, 1):
            if (progress := (now - born) / _BLAST_TIME) >= 1:
                continue
            reach, rise = (BLAST_RADIUS - 0.7) * (1 - (1 - progress) ** 5), 0.3 + 0.9 * progress**2
            for ray in range(_RAYS):
                dx, dy = outlines.polar(reach * (1 - ray % 2 * 0.18), x + y + ray * math.tau / _RAYS)
                name, size = _LOBES[int(progress ** (1 + ray % 3 * 0.15) * len(_LOBES))]
                yield camera.place(sprites.item(name, WHITE, size), x + dx, y + dy - rise)
            name, size = _HEART[int(progress * len(_HEART))]
            is_flash = context.flashes and progress < 0.14 and index == len(self._blasts)
            heart = sprites.item(*_FLASH) if is_flash else sprites.item(name, WHITE, size)
            yield camera.place(heart, x, y - 1.5 * rise)

    def _away(self, at: Point) -> float:
        return math.dist(at, self._context.effects.focus or (self._context.camera.x, self._context.camera.y))

    def _is_near(self, at: Point) -> bool:
        """Whether its blast would be on the screen."""
        left, top, right, bottom = self._context.camera.view
        return left - BLAST_RADIUS < at[0] < right + BLAST_RADIUS and top - BLAST_RADIUS < at[1] < bottom
