"""The teeth along an enemy's mark, and the dashes of an ally's.

A long mark has a hundred, which are slow to draw one by one. So while it keeps its size they are sprites,
arranged once and then drawn in one call.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from game.sim.units import Point
from game.view.art import outlines
from game.view.art.outlines import Outline
from game.view.art.pen import Pen, ScreenPen, bake
from game.view.art.sheets import Figure, blits_of
from game.view.art.sprite_cache import SpriteCache
from game.view.palette import WHITE, Colour, lit, shaded

_TOOTH, _DASH = 0.26, 0.32  # units: a tooth's depth, and a dash's length
_USUAL_LENGTHS = {True: (0.6, 0.5), False: (0.3,)}  # of sprites, by whether they are teeth
_TURN_STEP = 6  # degrees between the directions that are rasterised

Where = tuple[float, float, float, float]  # x, y, angle and zoom


def picture_jobs(toothed: bool, colour: Colour, sprites: SpriteCache) -> Iterator[Callable[[], object]]:
    for length in _USUAL_LENGTHS[toothed]:
        for degrees in range(0, 360, _TURN_STEP):
            yield partial(bake, sprites, _single, length, _TOOTH * toothed, degrees, colour)


def draw(pen: Pen, outline: Outline, where: Where, toothed: bool, colour: Colour) -> None:
    x, y, angle, zoom = where
    if isinstance(pen, ScreenPen) and zoom == 1:
        key = outline, angle, toothed, colour
        figure = pen.sprites.group(key, partial(_arranged, pen.sprites, *key))
        pen.blits(blits_of(figure, *pen.camera.to_screen(x, y)))
    else:
        _trace(pen, pen.place(_corners(outline, toothed), *where), toothed, colour)


def line(pen: Pen, points: Sequence[Point], colour: Colour, light: float, closed: bool = False) -> None:
    """Light, on a dark one, so that it shows on any ground."""
    pen.stroke(points, shaded(colour, 0.65), 0.11, closed)
    pen.stroke(points, lit(colour, light), 0.06, closed)


def _depth(outline: Outline) -> float:
    """Of its teeth, which in a narrow mark must not meet."""
    return min(_TOOTH, max(y for _, y in outline) / 2)


def _corners(outline: Outline, toothed: bool) -> Outline:
    """A closed zigzag, or the ends of the dashes."""
    corners = outlines.teeth(outline, _depth(outline)) if toothed else outlines.divided(outline, _DASH)
    return (*corners, corners[0])


def _trace(pen: Pen, corners: list[Point], toothed: bool, colour: Colour) -> None:
    for index in range(0, len(corners) - 1, 2):
        if toothed:
            pen.fill(corners[index : index + 3], colour)
        else:
            line(pen, corners[index : index + 2], colour, 0.4)
    if toothed:
        pen.stroke(corners, WHITE, 0.04)


def _single(pen: Pen, length: float, depth: float, degrees: int, colour: Colour) -> None:
    """One tooth or dash, about the middle of its base."""
    corners = [(-length / 2, 0), *([(0, depth)] if depth else []), (length / 2, 0)]
    _trace(pen, pen.place(corners, 0, 0, math.radians(degrees)), bool(depth), colour)


def _arranged(sprites: SpriteCache, outline: Outline, angle: float, toothed: bool, colour: Colour) -> Figure:
    corners, depth = _corners(outline, toothed), round(_depth(outline), 2) if toothed else 0
    bases = list(zip(corners[:-1:2], corners[2::2] if toothed else corners[1::2], strict=True))
    middles = [((x0 + x1) / 2, (y0 + y1) / 2) for (x0, y0), (x1, y1) in bases]
    places, figure = Pen(0, 0, sprites.scale).place(middles, 0, 0, angle), []
    single = cache(lambda *shape: bake(sprites, _single, *shape))  # a straight side repeats one
    for ((x0, y0), (x1, y1)), (x, y) in zip(bases, places, strict=True):
        turns = round(math.degrees(angle + math.atan2(y1 - y0, x1 - x0)) / _TURN_STEP)
        length = round(math.hypot(x1 - x0, y1 - y0), 1)
        picture, left, top = single(length, depth, turns * _TURN_STEP % 360, colour)
        figure.append((picture, left + round(x), top + round(y)))
    return figure
