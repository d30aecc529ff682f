"""What goes on inside an area's mark: on the ground, and in the air above it."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from game.client.drawn_hazards import DrawnArea
from game.sim.combat.characters import Area
from game.sim.combat.hazards import LINGER
from game.sim.units import Point
from game.view.art import outlines
from game.view.art.effects import CHEST
from game.view.art.pen import Pen, ScreenPen, bake, degrees_of
from game.view.art.sprite_cache import SpriteCache
from game.view.palette import GREEN, VIOLET, WHITE, Colour, lit, shaded

_GOLDEN_ANGLE = 2.39996  # spreads any number of things evenly over a disc
_PULSE = 0.3  # seconds
_SHOCK_FRAMES, _WIND_FRAMES = 4, 6
_FUNNEL_SIZES = 6  # as it grows and shrinks
_WIND_RATE = 20  # frames a second


def picture_jobs(part: Area, colour: Colour, sprites: SpriteCache) -> Iterator[Callable[[], object]]:
    if part.art == "caltrops":
        yield partial(bake, sprites, _caltrops, part.radius, colour)
    elif part.art == "venom":
        yield partial(bake, sprites, _puddle, part.radius)
    elif part.art == "whirlwind":
        for frame in range(_WIND_FRAMES):
            yield partial(bake, sprites, _spiral, part.radius, colour, frame)
            for steps in range(_FUNNEL_SIZES, 0, -1):
                yield partial(bake, sprites, _funnel, part.radius * (steps / _FUNNEL_SIZES), colour, frame)
    elif part.heal:
        yield partial(bake, sprites, _pond, part.radius)
    else:
        yield from (partial(bake, sprites, _shock, part.radius, colour, n) for n in range(_SHOCK_FRAMES))


def draw_ground(pen: ScreenPen, hazard: DrawnArea, colour: Colour) -> None:
    at, radius, size = (hazard.x, hazard.y), hazard.radius, _size(hazard)
    if (flown := flown_share(hazard)) is not None:
        pen.shadow(*flight(hazard, flown)[:2], 0.35)
    if hazard.end != at:
        if hazard.age >= 0:
            _slash(pen, hazard, colour)
    elif hazard.art == "caltrops":
        if hazard.age >= 0 and size == 1:
            pen.baked(at, _caltrops, radius, colour)
        else:
            _flung_caltrops(pen, hazard, colour, round(math.ceil(size * 3) / 3, 1))
    elif hazard.age < 0:
        return
    elif hazard.art == "venom":
        if size == 1:
            pen.baked(at, _puddle, radius)
    elif hazard.art == "whirlwind":
        if size == 1:
            pen.baked(at, _spiral, radius, colour, int(pen.now * _WIND_RATE) % _WIND_FRAMES)
    elif hazard.heals:
        if size == 1:
            pen.baked(at, _pond, radius)
        else:
            pen.stamp("lotus", *at, zoom=math.ceil(size * 2) / 3 * min(radius / 2.6, 1), flat=True)
        if (pulse := _since_strike(hazard) / _PULSE) < 1:
            ring = pen.place(outlines.circle(radius), *at, zoom=(0.4 + 0.55 * pulse * (2 - pulse)) * size)
            pen.stroke(ring, lit(GREEN, 0.7), 0.03 + 0.1 * (1 - pulse), closed=True)
    elif (frame := int(_since_strike(hazard) * 1000 / LINGER * _SHOCK_FRAMES)) < _SHOCK_FRAMES:
        pen.baked(at, _shock, radius, colour, frame)


def draw_air(pen: ScreenPen, hazard: DrawnArea, colour: Colour) -> None:
    if hazard.age < 0:
        if (flown := flown_share(hazard)) is not None:
            _lob(pen, hazard, colour, flown)
    elif hazard.art == "whirlwind":
        frame = int(pen.now * _WIND_RATE) % _WIND_FRAMES
        if steps := math.ceil(min(_size(hazard), hazard.age * 8) * _FUNNEL_SIZES):
            pen.baked((hazard.x, hazard.y), _funnel, hazard.radius * (steps / _FUNNEL_SIZES), colour, frame)
    elif hazard.heals and _size(hazard) == 1:
        for index in range(7):
            rise = (pen.now * 0.8 + index * 0.37) % 1
            dx, dy = _spot(index, 7, hazard.radius)
            zoom = round(math.sin(rise * math.pi) * 3) / 3
            pen.stamp("plus", hazard.x + dx, hazard.y + dy, GREEN, zoom=zoom, lift=rise * 1.2)


def _size(hazard: DrawnArea) -> float:
    """Falls from 1 to 0 once it is over."""
    over = hazard.time - hazard.source.end
    return hazard.fade if over <= 0 else hazard.fade * max(1 - over / LINGER, 0)


def _since_strike(hazard: DrawnArea) -> float:
    interval = getattr(hazard.source.part, "interval", 1)
    duration = (hazard.source.end - hazard.source.start) / 1000
    return max(hazard.age - (min(hazard.age, duration) + 1e-6) // interval * interval, 0)


def _spot(index: int, count: int, radius: float) -> tuple[float, float]:
    return outlines.polar((radius - 0.3) * math.sqrt((index + 0.5) / count), index * _GOLDEN_ANGLE)


def flown_share(hazard: DrawnArea) -> float | None:
    """The share of its flight that a lob has made. None if nothing is in the air."""
    source = hazard.source
    if source.released <= hazard.time < source.start and getattr(source.part, "lobbed", False):
        return (hazard.time - source.released) / max(source.start - source.released, 1)
    return None


def flight(hazard: DrawnArea, share: float) -> tuple[float, float, float]:
    """Where a lob is, and how high."""
    source = hazard.source
    lift = 0.8 * (1 - share) + (1.2 + source.length * 0.2) * 4 * share * (1 - share)
    return source.x + (hazard.x - source.x) * share, source.y + (hazard.y - source.y) * share, lift


def _lob(pen: ScreenPen, hazard: DrawnArea, colour: Colour, flown: float) -> None:
    for behind, zoom in ((0.21, 0.7), (0.14, 1), (0.07, 1.3)):
        if flown > behind:
            x, y, lift = flight(hazard, flown - behind)
            pen.stamp("dot", x, y, colour, zoom=zoom * hazard.fade, lift=lift)
    x, y, lift = flight(hazard, flown)
    piece, turn = ("gourd", int(flown * 12) * math.pi / 6) if hazard.art == "gourd" else ("orb", 0)
    pen.stamp(piece, x, y, colour, zoom=1.2 * hazard.fade, lift=lift, angle=turn)


def _slash(pen: Pen, hazard: DrawnArea, colour: Colour) -> None:
    if (progress := _since_strike(hazard) * 1000 / LINGER) >= 1:
        return
    start, length = -hazard.radius, hazard.source.length + 2 * hazard.radius
    for share, fill in ((1, colour), (0.6, WHITE)):
        half = hazard.radius * share * (1 - progress) ** 1.5
        side = [(start + length * n / 12, half * abs(math.sin(math.pi * n / 12)) ** 0.6) for n in range(13)]
        lens = [*side, *((x, -y) for x, y in side[-2:0:-1])]
        points = pen.place(lens, hazard.x, hazard.y, hazard.angle, hazard.fade, CHEST / 2)
        pen.fill(points, fill, shaded(colour, 0.7) if share == 1 else fill)


def _shock(pen: Pen, radius: float, colour: Colour, frame: int) -> None:
    """A ring with rays inside it, which thins toward the edge."""
    width = min(radius * 0.4, 0.85) * (1 - frame / _SHOCK_FRAMES) ** 1.5
    for share, inset, fill in ((1, 0, colour), (0.55, 0.07, WHITE)):
        rim = outlines.arc(radius * (1 if frame else 0.88) - inset, 0, math.tau)
        depths = (1 - width * share * (1 if n % 2 else 0.45) / radius for n in range(len(rim)))
        inner = [(x * depth, y * depth) for (x, y), depth in zip(rim, depths, strict=True)]
        pen.fill(pen.place([*rim, *inner[::-1]], 0, 0), fill)
        if not inset:
            pen.stroke(pen.place(rim, 0, 0), shaded(colour, 0.65), 0.04)


@lru_cache(maxsize=16)
def _caltrop_spots(radius: float) -> dict[float, list[Point]]:
    """By how each leans."""
    count = min(round(radius**2 * 3) + 2, 40)
    spots = [_spot(index, count, radius - 0.2) for index in range(count)]
    return {(third - 1) * 0.35: spots[third::3] for third in range(3)}


def _caltrops(pen: Pen, radius: float, colour: Colour) -> None:
    for lean, spots in _caltrop_spots(radius).items():
        for x, y in spots:
            pen.stamp("caltrop", x, y, colour, angle=lean)


def _flung_caltrops(pen: ScreenPen, hazard: DrawnArea, colour: Colour, zoom: float) -> None:
    """They fly outward while the mark fills."""
    spread, hop = 1 - (1 - hazard.progress) ** 2, math.sin(hazard.progress * math.pi) * 0.6
    for lean, spots in _caltrop_spots(hazard.radius).items() if zoom else ():
        sprite = pen.sprites.item("caltrop", colour, zoom, degrees_of(lean))
        pen.repeat(sprite, pen.place(spots, hazard.x, hazard.y, 0, spread, hop))


def _spiral(pen: Pen, radius: float, colour: Colour, frame: int) -> None:
    arm = [
        outlines.polar(1 - n / 24 - aside * math.sin(n * math.pi / 20) * 0.07, n * 0.11)
        for aside, steps in ((0, range(21)), (1, range(19, 0, -1)))
        for n in steps
    ]
    for index in range(4):
        turn = (index + frame / _WIND_FRAMES) * math.tau / 4
        pen.fill(pen.place(arm, 0, 0, turn, radius - 0.3), lit(colour, 0.3), colour)


def _funnel(pen: Pen, radius: float, colour: Colour, frame: int) -> None:
    """Hoops round a see-through cone, so that whoever has been dragged into it still shows."""
    size, phase = min(radius / 2.6, 1.3), frame * math.tau / _WIND_FRAMES
    side = [(0.42 + level * 0.11 + level**2 * 0.008, -level * 0.55) for level in range(6)]
    mouth = [(u, side[-1][1] - v * 0.42) for u, v in outlines.arc(side[-1][0], 0, math.pi)]
    foot = [(-u, v * 0.42) for u, v in outlines.arc(side[0][0], 0, math.pi)]
    pen.tint(pen.place([*side, *mouth, *((-u, v) for u, v in side[::-1]), *foot], 0, 0, 0, size), WHITE, 110)
    for level in range(6):
        width, turn = 0.5 + level * 0.12 + level**2 * 0.008, phase - level * 2.2
        x, lift = math.sin(phase + level * 0.8) * 0.09 * size, level * 0.44 * size
        hoop = outlines.swoosh(width, turn, turn + 5.6, 0.16 + level * 0.045, 0.65, steps=28)
        points = pen.place([(u, v * 0.42) for u, v in hoop], x, 0, 0, size, lift)
        pen.fill(points, lit(colour, 0.6) if level % 2 else WHITE, shaded(colour, 0.6))
        if level % 2 and size >= 0.9:
            dx, dy = outlines.polar((width + 0.3) * size, turn)
            pen.stamp("petal", x + dx, dy * 0.42, lift=lift, angle=level)


def _puddle(pen: Pen, radius: float) -> None:
    """It is violet, since green ground heals."""
    rim = [
        outlines.polar(radius * (0.8 + 0.06 * math.sin(n * math.tau / 8)), n * math.tau / 48)
        for n in range(48)
    ]
    pen.fill(pen.place(rim, 0, 0), shaded(VIOLET, 0.35), shaded(VIOLET, 0.7))
    for index in range(6):
        bubble = pen.place(outlines.circle(0.1 + index % 3 * 0.05), *_spot(index, 6, radius * 0.8))
        pen.fill(bubble, lit(VIOLET), shaded(VIOLET, 0.7))


def _pond(pen: Pen, radius: float) -> None:
    """A lotus in a wreath of leaves."""
    count = max(6, round(radius * 8))
    pen.stroke(pen.place(outlines.circle(max(radius - 0.3, 0.1)), 0, 0), lit(GREEN, 0.6), 0.06, closed=True)
    for index in range(count):
        angle = index * math.tau / count
        leaf = "leaf" if index % 3 else "petal"
        pen.stamp(leaf, *outlines.polar(radius - 0.3, angle), zoom=1.3, angle=angle + 1.1, flat=True)
    pen.stamp("lotus", 0, 0, zoom=min(radius / 2.6, 1), flat=True)
