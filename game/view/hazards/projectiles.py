"""Projectiles and charges in flight. Each is a sprite as wide as what it hits, with a wake behind it."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from game.client.drawn import DrawnFighter
from game.client.drawn_hazards import DrawnProjectile, Relation
from game.sim.combat.characters import Movement, Part, Projectile
from game.sim.units import Point
from game.view.art import outlines
from game.view.art.effects import CHEST
from game.view.art.pen import Pen, ScreenPen, degrees_of
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import TILT
from game.view.hazards.marks import WIDE
from game.view.palette import GOLD, INK, VIOLET, WHITE, Colour, lit, shaded


class _Look(NamedTuple):
    piece: str
    radius: float  # at which the piece is drawn in its sheet
    spin: float = 0  # turns a second; without any, it points the way that it flies


class _Wake(NamedTuple):
    radius: float
    length: float
    degrees: int
    thin: bool  # behind something wide, a solid wake would hide the fight, so it is two thin ones
    barbed: bool
    colour: Colour
    core: Colour


_LOOKS = {
    "palm": _Look("palm", 0.35),
    "great-wave": _Look("great-wave", 1.3),
    "fan": _Look("fan", 0.45, spin=3.5),
    "gust": _Look("gust", 1.1),
    "star": _Look("shuriken", 0.2, spin=3),
    "chain": _Look("hook", 0.35),
    "arrow": _Look("arrow", 0.25),
    "kick": _Look("kick", 0.6),
    "lunge": _Look("lunge", 0.6),
}
_PLAIN, _PLAIN_CHARGE = _Look("orb", 0.35), _Look("rush", 0.6)
_SPIN_STEP = 30  # degrees
_LINK_GAP = 0.24  # units
_WAKE = 1.7  # units


def _barbed(half: list[tuple[float, float]]) -> outlines.Outline:
    return (*half, *((x, -y) for x, y in half[-2:0:-1]))


# Wakes. Across and ahead they are in radii, and behind they are in shares of the wake's length.
_BARBED = _barbed(
    [(1.3, 0), (0.8, 0.4), (0.85, 0.95), (0.2, 0.9), (-0.1, 1.35), (-0.14, 0.8), (-0.45, 1.1), (-0.38, 0.55),
     (-0.74, 0.75), (-0.62, 0.22), (-1, 0)]
)  # fmt: skip
_SMOOTH = _barbed([(0.6, 0), (0.3, 0.7), (-0.06, 0.85), (-0.4, 0.5), (-1, 0)])


def picture_jobs(
    part: Projectile | Movement, colour: Colour, sprites: SpriteCache, step: int
) -> Iterator[Callable[[], object]]:
    """One for every `step` degrees."""
    look = _look(part)
    for degrees in range(0, 360, max(step, _SPIN_STEP) if look.spin else step):
        yield partial(sprites.item, look.piece, colour, round(part.radius / look.radius, 1), degrees, TILT)


def shadow(pen: ScreenPen, hazard: DrawnProjectile) -> None:
    if not hazard.is_charge and hazard.radius < WIDE and hazard.fade == 1:
        pen.shadow(hazard.x, hazard.y, hazard.radius)


def draw(pen: ScreenPen, hazard: DrawnProjectile, colour: Colour, owner: DrawnFighter | None) -> None:
    look = _look(hazard.source.part)
    if hazard.art == "chain" and owner and owner.alive and not hazard.source.deflected:
        chain(pen, (owner.x, owner.y), (hazard.x, hazard.y), colour)
    _wake(pen, hazard, colour)
    angle = hazard.angle
    if look.spin:
        angle = math.radians(hazard.age * look.spin * 360 // _SPIN_STEP * _SPIN_STEP)
    zoom = round(hazard.radius / look.radius * math.ceil(hazard.fade * 3) / 3, 1)
    # One that shrinks away harms nobody, so it can wait for its picture.
    find = pen.sprites.item if hazard.fade == 1 else pen.sprites.optional_item
    if zoom and (sprite := find(look.piece, colour, zoom, degrees_of(angle), TILT)):
        pen.blit(sprite, hazard.x, hazard.y - CHEST / TILT)
    if glint := GOLD if hazard.source.deflected else VIOLET if hazard.source.piercing else None:
        for third in range(3):
            dx, dy = outlines.polar(hazard.radius + 0.2, pen.now * 14 + third * math.tau / 3)
            pen.stamp("spark", hazard.x + dx, hazard.y + dy, glint, zoom=hazard.fade, lift=CHEST)


def chain(pen: ScreenPen, start: tuple[float, float], end: tuple[float, float], colour: Colour) -> None:
    length, angle = math.dist(start, end), math.atan2(end[1] - start[1], end[0] - start[0])
    if length > 0.6:
        line = pen.place(((0.45, 0), (length, 0)), *start, angle, lift=CHEST)
        pen.stroke(line, INK, 0.1)
        pen.stroke(line, colour, 0.05)
    links = [(link * _LINK_GAP, 0) for link in range(1, int((length - 0.4) / _LINK_GAP), 2)]
    sprite = pen.sprites.item("link", WHITE, 1, degrees_of(angle % math.pi), TILT)
    pen.repeat(sprite, pen.place(links, *end, angle + math.pi, lift=CHEST))


def _look(part: Part) -> _Look:
    return _LOOKS.get(part.art, _PLAIN_CHARGE if isinstance(part, Movement) else _PLAIN)


def _wake(pen: ScreenPen, hazard: DrawnProjectile, colour: Colour) -> None:
    source, radius = hazard.source, hazard.radius
    flown = hazard.age * source.speed * 1000
    flown -= source.length if source.is_returning(hazard.time) else 0
    length = min(max(flown, radius), longest := _WAKE * (0.55 + radius))
    core = GOLD if source.deflected else VIOLET if source.piercing else lit(colour, 0.7)
    if hazard.relation is Relation.ALLY:
        for step, zoom in ((0.4, 1.4), (0.7, 1.1), (1, 0.8)):
            dx, dy = outlines.polar(length * step, hazard.angle)
            pen.stamp("dot", hazard.x - dx, hazard.y - dy, lit(colour), zoom=zoom * hazard.fade, lift=CHEST)
        return
    thin, barbed = radius >= WIDE or hazard.is_charge, hazard.relation is Relation.ENEMY
    shape = _Wake(radius, length, degrees_of(hazard.angle), thin, barbed, colour, core)
    if length == longest and hazard.fade == 1:
        pen.baked((hazard.x, hazard.y), _draw_wake, shape)
    else:
        _draw_wake(pen, shape, (hazard.x, hazard.y), hazard.fade)


def _draw_wake(pen: Pen, wake: _Wake, at: Point = (0, 0), zoom: float = 1) -> None:
    radius, length, degrees, thin, barbed, colour, core = wake
    half = 0.16 if thin else radius
    for aside, share in ((-0.75 * radius, 0.8), (0.75 * radius, 0.8)) if thin else ((0, 1),):
        for outline, width, reach, fill, line in (
            (_BARBED if barbed else _SMOOTH, half, length * share, colour, shaded(colour, 0.7)),
            (_SMOOTH, half * 0.6, length * share * 0.75, WHITE if thin else core, None),
        ):
            shape = [(x * (width if x > 0 else reach), y * width + aside) for x, y in outline]
            pen.fill(pen.place(shape, *at, math.radians(degrees), zoom, CHEST), fill, line)
