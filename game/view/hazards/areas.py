"""What goes on inside an area's mark: on the ground, and in the air above it."""

import math

from game.client.drawn_hazards import LINGER, DrawnArea
from game.view.art import outlines
from game.view.art.effects import CHEST
from game.view.art.pen import Pen
from game.view.palette import GREEN, INK, PAPER, WHITE, Colour, lit, shaded

_GOLDEN_ANGLE = 2.39996  # spreads any number of things evenly over a disc
_PULSE = 0.3  # seconds


def draw_ground(pen: Pen, hazard: DrawnArea, colour: Colour) -> None:
    if hazard.art == "caltrops":
        _caltrops(pen, hazard, colour)
    elif hazard.age < 0:
        return
    elif hazard.end != (hazard.x, hazard.y):
        _slash(pen, hazard, colour)
    elif hazard.art == "whirlwind":
        _spiral(pen, hazard, colour)
    elif hazard.heals:
        _spring(pen, hazard)
    else:
        _shock(pen, hazard, colour)


def draw_air(pen: Pen, hazard: DrawnArea, colour: Colour) -> None:
    if hazard.age < 0:
        if getattr(hazard.source.part, "lobbed", False):
            _lob(pen, hazard, colour)
    elif hazard.art == "whirlwind":
        _funnel(pen, hazard, colour)
    elif hazard.heals and _size(hazard) == 1:
        for index in range(7):
            rise = (pen.now * 0.8 + index * 0.37) % 1
            dx, dy = _spot(index, 7, hazard.radius)
            zoom = round(math.sin(rise * math.pi) * 3) / 3
            pen.stamp("plus", hazard.x + dx, hazard.y + dy, GREEN, zoom=zoom, lift=rise * 1.2)


def _size(hazard: DrawnArea) -> float:
    """Falls to 0 once it is over."""
    return hazard.fade * min(max(1 - (hazard.time - hazard.source.end) / LINGER, 0), 1)


def _since_strike(hazard: DrawnArea) -> float:
    interval = getattr(hazard.source.part, "interval", 1)
    duration = (hazard.source.end - hazard.source.start) / 1000
    return hazard.age - (min(hazard.age, duration) + 1e-6) // interval * interval


def _spot(index: int, count: int, radius: float) -> tuple[float, float]:
    return outlines.polar((radius - 0.3) * math.sqrt((index + 0.5) / count), index * _GOLDEN_ANGLE)


def _lob(pen: Pen, hazard: DrawnArea, colour: Colour) -> None:
    source = hazard.source
    if (flown := (hazard.time - source.released) / max(source.start - source.released, 1)) < 0:
        return

    def flight(share: float) -> tuple[float, float, float]:
        lift = 0.8 * (1 - share) + (1.2 + source.length * 0.2) * 4 * share * (1 - share)
        return source.x + (hazard.x - source.x) * share, source.y + (hazard.y - source.y) * share, lift

    for behind, zoom in ((0.21, 0.7), (0.14, 1), (0.07, 1.3)):
        if flown > behind:
            x, y, lift = flight(flown - behind)
            pen.stamp("dot", x, y, colour, zoom=zoom * hazard.fade, lift=lift)
    x, y, lift = flight(flown)
    pen.disc(x, y, 0.3, INK, 90)
    piece, turn = ("gourd", int(flown * 12) * math.pi / 6) if hazard.art == "gourd" else ("orb", 0)
    pen.stamp(piece, x, y, colour, zoom=hazard.fade, lift=lift, angle=turn)


def _shock(pen: Pen, hazard: DrawnArea, colour: Colour) -> None:
    """A ring that starts nearly solid, and thins toward the edge."""
    if (progress := _since_strike(hazard) * 1000 / LINGER) >= 1:
        return
    radius, where = hazard.radius * min(0.8 + progress * 0.6, 1), (hazard.x, hazard.y, hazard.source.id)
    width = min(radius * 0.5, 0.9) * (1 - progress) ** 1.5
    for share, fill in ((1, colour), (0.55, WHITE)):
        rim = outlines.arc(radius - 0.07 * (fill is WHITE), 0, math.tau)
        depths = (1 - width * share * (1 if n % 2 else 0.55) / radius for n in range(len(rim)))
        inner = [(x * depth, y * depth) for (x, y), depth in zip(rim, depths, strict=True)]
        pen.fill(pen.place([*rim, *inner[::-1]], *where), fill)
    pen.stroke(pen.place(outlines.circle(radius), *where), shaded(colour, 0.6), 0, closed=True)


def _slash(pen: Pen, hazard: DrawnArea, colour: Colour) -> None:
    if (progress := _since_strike(hazard) * 1000 / LINGER) >= 1:
        return
    start, length = -hazard.radius, hazard.source.length + hazard.radius
    for share, fill in ((1, colour), (0.7, lit(colour, 0.6)), (0.4, WHITE)):
        half = hazard.radius * share * (1 - progress) ** 1.5
        side = [
            (start + (length - start) * n / 12, half * abs(math.sin(math.pi * n / 12)) ** 0.6)
            for n in range(13)
        ]
        lens = [*side, *((x, -y) for x, y in side[-2:0:-1])]
        points = pen.place(lens, hazard.x, hazard.y, hazard.angle, hazard.fade, CHEST / 2)
        pen.fill(points, fill, shaded(colour, 0.7) if share == 1 else fill)


def _caltrops(pen: Pen, hazard: DrawnArea, colour: Colour) -> None:
    """They are flung outward while the mark fills."""
    count, spread = min(round(hazard.radius**2 * 3.5) + 2, 40), 1 - (1 - hazard.progress) ** 2
    zoom, hop = math.ceil(_size(hazard) * 3) / 3, math.sin(hazard.progress * math.pi) * 0.6
    for index in range(count):
        dx, dy = _spot(index, count, hazard.radius - 0.15)
        x, y = hazard.x + dx * spread, hazard.y + dy * spread
        pen.stamp("caltrop", x, y, colour, zoom=zoom, lift=hop, angle=(index % 3 - 1) * 0.35)


def _spiral(pen: Pen, hazard: DrawnArea, colour: Colour) -> None:
    reach = (hazard.radius - 0.15) * _size(hazard)
    arm = [
        outlines.polar(1 - n / 12.5 - aside * math.sin(n * math.pi / 10) * 0.11, n * 0.24)
        for aside, steps in ((0, range(11)), (1, range(9, 0, -1)))
        for n in steps
    ]
    for index in range(3):
        pen.fill(
            pen.place(arm, hazard.x, hazard.y, pen.now * 6 + index * math.tau / 3, reach), colour, colour
        )


def _funnel(pen: Pen, hazard: DrawnArea, colour: Colour) -> None:
    """Open bands, so that whoever has been dragged into it still shows."""
    size = min(hazard.age * 6, 1) * _size(hazard) * min(hazard.radius / 2.6, 1.3)
    for level in range(6):
        turn, radius = pen.now * 13 - level * 1.9, 0.35 + level * 0.2
        x = hazard.x + math.sin(pen.now * 6 + level * 0.9) * 0.04 * level
        band = outlines.swoosh(radius, turn, turn + 3.8, 0.3 + level * 0.06, 0.7)
        points = pen.place([(u, v * 0.5) for u, v in band], x, hazard.y, 0, size, level * 0.42 * size)
        pen.fill(points, WHITE if level % 2 else lit(colour, 0.75), INK)
    for leaf in range(4):
        rise = (pen.now * 0.9 + leaf / 4) % 1
        dx, dy = outlines.polar((0.6 + rise * 1.1) * size, pen.now * 8 + leaf * 2)
        pen.stamp("petal", hazard.x + dx, hazard.y + dy / 2, lift=rise * 2.3 * size, angle=leaf)


def _spring(pen: Pen, hazard: DrawnArea) -> None:
    size, at = _size(hazard), (hazard.x, hazard.y)
    if size == 1:
        pen.disc(*at, hazard.radius, lit(GREEN, 0.25), 96)
    if (pulse := _since_strike(hazard) / _PULSE) < 1:
        ring = pen.place(outlines.circle(hazard.radius), *at, zoom=0.4 + 0.6 * pulse * (2 - pulse))
        pen.stroke(ring, PAPER, 0.12 * (1 - pulse), closed=True)
    bloom = math.ceil(min(hazard.age * 6, size) * 2) / 2
    pen.stamp("lotus", *at, zoom=bloom * min(hazard.radius / 2.6, 1), flat=True)
