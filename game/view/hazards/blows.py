"""Blows as they strike. Each reaches exactly to the edge of its sector."""

import math

from game.client.drawn_hazards import DrawnBlow, Relation
from game.sim.combat.hazards import LINGER
from game.view.art import outlines
from game.view.art.effects import CHEST
from game.view.art.pen import Pen
from game.view.palette import INK, WHITE, Colour, lit, shaded


def draw(pen: Pen, hazard: DrawnBlow, colour: Colour) -> None:
    if (progress := hazard.age * 1000 / LINGER) < 1:
        {"sword": _cut, "slam": _slam, "grab": _grab}.get(hazard.art, _sweep)(pen, hazard, colour, progress)


def _blade(
    pen: Pen,
    hazard: DrawnBlow,
    colour: Colour,
    reach: float,
    ends: tuple[float, float],
    width: float,
    peak: float,
) -> None:
    """A white crescent in a coloured one. An enemy's is serrated, and an ally's is hollow."""
    where = hazard.x, hazard.y, hazard.angle, hazard.fade, CHEST / 2
    outer = outlines.swoosh(reach, *ends, width, peak)
    if hazard.relation is Relation.ALLY:
        pen.stroke(pen.place(outer, *where), lit(colour, 0.4), 0.05, closed=True)
        return
    if hazard.relation is Relation.ENEMY:
        notch = 1 - width * 0.4 / reach
        half = len(outer) // 2
        outer = tuple(
            (x * notch, y * notch) if n > half and n % 2 else (x, y) for n, (x, y) in enumerate(outer)
        )
    pen.fill(pen.place(outer, *where), colour, shaded(colour, 0.7))
    pen.fill(pen.place(outlines.swoosh(reach - 0.06, *ends, width * 0.5, peak), *where), WHITE, WHITE)


def _sweep(pen: Pen, hazard: DrawnBlow, colour: Colour, progress: float) -> None:
    half = hazard.spread / 2
    _blade(pen, hazard, colour, hazard.range, (-half, half), hazard.range * 0.35 * (1 - progress), 0.5)


def _cut(pen: Pen, hazard: DrawnBlow, colour: Colour, progress: float) -> None:
    """Each cut of a flurry goes back the way that the last one came."""
    half = hazard.spread / 2 * (-1 if hazard.source.id % 2 else 1)
    head, tail = min(0.55 + progress * 2.5, 1), progress**2 * 0.8
    ends = half * (2 * tail - 1), half * (2 * head - 1)
    _blade(pen, hazard, colour, hazard.range, ends, hazard.range * 0.42 * (1 - progress**2), 0.72)
    _blade(pen, hazard, colour, hazard.range * 0.52, ends, 0.16 * (1 - progress), 0.72)


def _slam(pen: Pen, hazard: DrawnBlow, colour: Colour, progress: float) -> None:
    half, reach = hazard.spread / 2, hazard.range * min(0.7 + progress, 1)
    for ray in range(7):
        near, width = 0.7 + progress * (reach - 1), 0.13 * (1 - progress)
        spike = (
            (near, 0),
            (reach * 0.72, -width),
            (reach * (0.9 if ray % 2 else 0.8), 0),
            (reach * 0.72, width),
        )
        angle = hazard.angle + half * (ray - 3) / 3.5
        pen.fill(pen.place(spike, hazard.x, hazard.y, angle, hazard.fade), WHITE, INK)
    _blade(pen, hazard, colour, reach, (-half, half), 0.65 * (1 - progress**2), 0.5)


def _grab(pen: Pen, hazard: DrawnBlow, colour: Colour, progress: float) -> None:
    """Two paws clap shut."""
    half = hazard.spread / 2
    gap = 0.16 + (half - 0.16) * max(0.0, 1 - progress * 3)
    for side in (-1, 1):
        _blade(pen, hazard, colour, hazard.range, (side * half, side * gap / 2), 0.6 * (1 - progress), 0.7)
        dx, dy = outlines.polar(hazard.range - 0.55, hazard.angle + side * gap)
        turn = round((hazard.angle - side * 0.6) / (math.pi / 6)) * math.pi / 6
        zoom = hazard.fade * (1 if progress < 0.8 else 0.6)
        pen.stamp("paw", hazard.x + dx, hazard.y + dy, colour, zoom=zoom, lift=CHEST, angle=turn)
