"""Pens, which draw outlines and sprites at places in the world.

A `ScreenPen` draws afresh in every frame. What keeps its shape goes through `baked`, where an `SvgPen` draws
it once, with smooth edges, into a sprite that is many times as fast to draw.
"""

import copy
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Concatenate, ParamSpec

import pygame
import pygame.gfxdraw

from game.sim.units import Point
from game.view.art.sheets import UNIT, Blit, Sprite, coloured, rasterise, sheet
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import TILT, Camera
from game.view.palette import WHITE, Colour

TURN_STEP = 10  # degrees between the directions that are rasterised
_HAIRLINE = 0.022  # units
_TINT_WIDTH = 2048  # pixels; it repeats along a longer row

Details = ParamSpec("Details")
Trace = Callable[[pygame.Surface, Sequence[Point]], None]  # draws through points on the screen


class Pen:
    """All lengths are in units, and `lift` is a height above the ground."""

    def __init__(self, left: int, top: int, scale: int) -> None:
        self._left, self._top, self._scale = left, top, scale

    def place(
        self, outline: Sequence[Point], x: float, y: float, angle: float = 0, zoom: float = 1, lift: float = 0
    ) -> list[Point]:
        """The outline's points as the other methods take them."""
        left, top = self._left + x * self._scale, self._top + (y * TILT - lift) * self._scale
        a, b = math.cos(angle) * zoom * self._scale, math.sin(angle) * zoom * self._scale
        c, d = b * TILT, a * TILT
        return [(left + a * u - b * v, top + c * u + d * v) for u, v in outline]

    def fill(self, points: Sequence[Point], colour: Colour, edge: Colour | None = None) -> None:
        raise NotImplementedError

    def stroke(self, points: Sequence[Point], colour: Colour, width: float, closed: bool = False) -> None:
        """A width of 0 is a hairline."""
        raise NotImplementedError

    def tint(self, points: Sequence[Point], colour: Colour, alpha: int) -> None:
        raise NotImplementedError

    def stamp(
        self,
        name: str,
        x: float,
        y: float,
        colour: Colour = WHITE,
        zoom: float = 1,
        lift: float = 0,
        angle: float = 0,
        flat: bool = False,
    ) -> None:
        """A piece of a sheet, which lies level with the ground if `flat`."""
        raise NotImplementedError


class SvgPen(Pen):
    def __init__(self) -> None:
        super().__init__(0, 0, UNIT)
        self._markup: list[str] = []
        self._extent: list[Point] = [(0, 0)]

    def fill(self, points: Sequence[Point], colour: Colour, edge: Colour | None = None) -> None:
        line = f'stroke="rgb{edge}" stroke-width="{_HAIRLINE * UNIT}"' if edge else ""
        self._add("polygon", points, f'fill="rgb{colour}" {line}')

    def stroke(self, points: Sequence[Point], colour: Colour, width: float, closed: bool = False) -> None:
        paint = f'fill="none" stroke="rgb{colour}" stroke-width="{(width or _HAIRLINE) * UNIT}"'
        self._add("polygon" if closed else "polyline", points, paint)

    def tint(self, points: Sequence[Point], colour: Colour, alpha: int) -> None:
        self._add("polygon", points, f'fill="rgb{colour}" opacity="{alpha / 255:.2f}"')

    def stamp(
        self,
        name: str,
        x: float,
        y: float,
        colour: Colour = WHITE,
        zoom: float = 1,
        lift: float = 0,
        angle: float = 0,
        flat: bool = False,
    ) -> None:
        piece, ((left, top),) = sheet("hazards")[name], self.place([(0, 0)], x, y, lift=lift)
        reach = max(map(abs, piece.box[:2])) * zoom
        self._extent += [(left - reach, top - reach), (left + reach, top + reach)]
        size = f"scale({zoom} {zoom * (TILT if flat else 1)}) rotate({math.degrees(angle):.1f})"
        markup = coloured(piece.markup, colour)
        self._markup.append(f'<g transform="translate({left:.1f} {top:.1f}) {size}">{markup}</g>')

    def sprite(self, scale: int) -> Sprite:
        xs, ys = zip(*self._extent, strict=True)
        box = min(xs) - 12, min(ys) - 12, max(xs) - min(xs) + 24, max(ys) - min(ys) + 24
        return rasterise("".join(self._markup), box, scale, sheet("hazards")["orb"].style).packed()

    def _add(self, tag: str, points: Sequence[Point], paint: str) -> None:
        self._extent += points
        self._markup.append(f'<{tag} points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}" {paint}/>')


def bake(
    sprites: SpriteCache,
    draw: Callable[Concatenate[Pen, Details], None],
    *details: Details.args,
    **options: Details.kwargs,
) -> Sprite:
    """What `draw` draws around the origin. It is kept for each distinct set of details."""
    return sprites.kept((draw, details, *options.items()), lambda: _baked(sprites, draw, *details, **options))


def _baked(sprites: SpriteCache, draw: Callable[..., None], *details: object, **options: object) -> Sprite:
    pen = SvgPen()
    draw(pen, *details, **options)
    return pen.sprite(sprites.scale)


@lru_cache(maxsize=64)
def _tinted_row(colour: Colour, alpha: int) -> pygame.Surface:
    """As a polygon's texture, a run-length encoded row blends three times as fast as a colour does.

    SDL has a short cut for an alpha of 128, which is faster again.
    """
    # A subsurface keeps its pixels. SDL would free any other's, and restore them wrongly for a new window.
    row = pygame.Surface((_TINT_WIDTH, 1)).subsurface(0, 0, _TINT_WIDTH, 1)
    row.fill(colour)
    row.set_colorkey([255 - channel for channel in colour], pygame.RLEACCEL)  # or it would not be encoded
    row.set_alpha(alpha, pygame.RLEACCEL)
    return row


def _fill(colour: Colour, edge: Colour | None, surface: pygame.Surface, points: Sequence[Point]) -> None:
    pygame.draw.polygon(surface, colour, points)
    if edge:
        pygame.gfxdraw.aapolygon(surface, points, edge)


def _stroke(
    colour: Colour, pixels: int, closed: bool, surface: pygame.Surface, points: Sequence[Point]
) -> None:
    if pixels > 1:
        pygame.draw.lines(surface, colour, closed, points, pixels)
    else:
        pygame.draw.aalines(surface, colour, closed, points)


def _tint(row: pygame.Surface, surface: pygame.Surface, points: Sequence[Point]) -> None:
    with suppress(pygame.error):  # which is how it reports a polygon that is off the screen
        pygame.gfxdraw.textured_polygon(surface, points, row, 0, 0)


class ScreenPen(Pen):
    """For one frame. All that it draws goes through `trace` and `blits`."""

    def __init__(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, now: float) -> None:
        super().__init__(camera.left, camera.top, camera.scale)
        self.surface, self.camera, self.sprites, self.now = surface, camera, sprites, now

    def trace(self, trace: Trace, points: Sequence[Point]) -> None:
        trace(self.surface, points)

    def blits(self, blits: list[Blit]) -> None:
        self.surface.fblits(blits)

    def fill(self, points: Sequence[Point], colour: Colour, edge: Colour | None = None) -> None:
        self.trace(partial(_fill, colour, edge), points)

    def stroke(self, points: Sequence[Point], colour: Colour, width: float, closed: bool = False) -> None:
        self.trace(partial(_stroke, colour, round(width * self._scale), closed), points)

    def tint(self, points: Sequence[Point], colour: Colour, alpha: int) -> None:
        self.trace(partial(_tint, _tinted_row(colour, alpha)), points)

    def stamp(
        self,
        name: str,
        x: float,
        y: float,
        colour: Colour = WHITE,
        zoom: float = 1,
        lift: float = 0,
        angle: float = 0,
        flat: bool = False,
    ) -> None:
        if zoom := round(zoom, 1):
            degrees = degrees_of(angle) if angle else 0
            sprite = self.sprites.item(name, colour, zoom, degrees, TILT if flat else 1)
            self.blit(sprite, x, y - lift / TILT)

    def repeat(self, sprite: Sprite, points: Sequence[Point]) -> None:
        """At each of the points that `place` gave."""
        picture, left, top = sprite
        self.blits([(picture, (int(x + 0.5) + left, int(y + 0.5) + top)) for x, y in points])

    def blit(self, sprite: Sprite, x: float, y: float) -> None:
        self.blits([self.camera.place(sprite, x, y)])

    def baked(
        self,
        at: Point,
        draw: Callable[Concatenate[Pen, Details], None],
        *details: Details.args,
        **options: Details.kwargs,
    ) -> None:
        """It is drawn afresh until there has been time to bake it."""
        job = partial(_baked, self.sprites, draw, *details, **options)
        if sprite := self.sprites.kept_soon((draw, details, *options.items()), job):
            self.blit(sprite, *at)
        else:
            moved = copy.copy(self)
            moved.camera = self.camera.moved(*at)
            moved._left, moved._top = moved.camera.left, moved.camera.top
            draw(moved, *details, **options)

    def shadow(self, x: float, y: float, radius: float) -> None:
        self.blit(self.sprites.shadow(radius), x, y)


def degrees_of(angle: float) -> int:
    """The nearest direction that is rasterised."""
    return round(math.degrees(angle) / TURN_STEP) * TURN_STEP % 360
