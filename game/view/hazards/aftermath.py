"""What a hazard leaves when it strikes or stops: debris, cracks, smoke and a chain that is drawn back."""

import math
import random
from dataclasses import dataclass

import pygame

from game.client.drawn import DrawnFighter
from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnHazard, DrawnProjectile
from game.sim.arena.grid import Arena
from game.sim.units import Point
from game.view.art import outlines
from game.view.art.effects import CHEST, POP, Effects, Shape
from game.view.art.pen import ScreenPen
from game.view.art.pit_mask import box_round, sparing_pits
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.hazards import projectiles
from game.view.palette import GOLD, INK, ORANGE, PAPER, STONE, WHITE, Colour, lit, mix

_CRACK = mix(INK, STONE, 0.3)
_REEL_SPEED = 17  # units a second, which is about as fast as its catch is pulled


@dataclass(slots=True)
class _Cracks(Shape):
    life = 0.6
    arena: Arena
    at: Point
    reach: float
    lines: list[tuple[float, list[Point]]]  # the direction of each, and its outline

    def draw(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, age: float) -> None:
        pen, zoom = ScreenPen(surface, camera, sprites, age), 1 - (age / self.life) ** 6
        with sparing_pits(surface, camera, self.arena, [box_round(camera, self.at, self.reach)]):
            for angle, outline in self.lines:
                pen.fill(pen.place(outline, *self.at, angle, zoom), _CRACK)


@dataclass(slots=True)
class _Reel(Shape):
    life = 0.45
    owner: DrawnFighter
    hook: Point
    colour: Colour

    def draw(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, age: float) -> None:
        here = x, y = self.owner.x, self.owner.y
        if self.owner.alive and (length := math.dist(here, self.hook) - age * _REEL_SPEED) > 0.7:
            pen, angle = (
                ScreenPen(surface, camera, sprites, age),
                math.atan2(self.hook[1] - y, self.hook[0] - x),
            )
            dx, dy = outlines.polar(length, angle)
            projectiles.chain(pen, here, (x + dx, y + dy), self.colour)
            pen.stamp("hook", x + dx, y + dy, self.colour, lift=CHEST, angle=angle, flat=True)


def struck(effects: Effects, arena: Arena, hazard: DrawnHazard, colour: Colour) -> None:
    at, angle = (hazard.x, hazard.y), hazard.angle
    if isinstance(hazard, DrawnBlow) and hazard.art == "slam":
        rays = [angle + hazard.spread * share for share in (-0.3, 0, 0.3)]
        _crack(effects, arena, at, rays, 0.6, hazard.range)
        for ray in rays:
            effects.dust(_along(at, ray, hazard.range - 0.3), count=2, reach=0.4)
    if not isinstance(hazard, DrawnArea) or hazard.source.end > hazard.source.start or hazard.heals:
        return
    radius = hazard.radius
    if hazard.end != at:
        _crack(effects, arena, at, [angle], 0.6, hazard.source.length + radius / 2)
        for step in range(1, int(hazard.source.length), 2):
            effects.scatter("spark", colour, _along(at, angle, step), count=2, reach=radius, delay=step / 90)
    elif hazard.art == "gourd":
        effects.scatter("splash", colour, (at[0], at[1] + CHEST), sizes=(0.8, 1.2, 1.2, 0.8), life=0.16)
        effects.scatter("drop", lit(colour), at, count=5, reach=radius, life=0.35, hop=0.7)
        effects.scatter("shard", ORANGE, at, count=3, reach=radius * 0.7, life=0.45, hop=1)
    elif hazard.art == "quake":
        rays = [angle + index * math.tau / 9 for index in range(9)]
        _crack(effects, arena, at, rays, 0.3, radius)
        effects.scatter(
            "rock", STONE, at, count=9, reach=radius, life=0.55, hop=1.5, sizes=(1.4, 1.4, 1, 0.6)
        )
        for ray in rays:
            effects.dust(_along(at, ray, radius - 0.3), count=2, reach=0.5)
    else:
        effects.scatter("spark", colour, at, count=6, reach=radius)


def landed(effects: Effects, hazard: DrawnProjectile, colour: Colour, owner: DrawnFighter | None) -> None:
    at = hazard.x, hazard.y
    if hazard.is_charge:
        effects.dust(at, count=3, reach=0.7)
    elif hazard.art == "chain" and owner and not hazard.source.deflected:
        effects.add_above(_Reel(effects.now, owner, at, colour))
    elif hazard.art == "star":
        effects.scatter("spark", GOLD, at, sizes=POP, life=0.15)
    elif not hazard.source.is_returning(hazard.time):  # one that returns is caught
        piece, tint = ("puff", WHITE) if hazard.art == "gust" else ("drop", lit(colour))
        effects.scatter(
            piece, tint, at, count=3 + int(hazard.radius * 3), reach=hazard.radius + 0.4, life=0.22
        )


def leapt(effects: Effects, fighter: DrawnFighter, art: str) -> None:
    """At both ends of a leap."""
    at = fighter.x, fighter.y
    if art == "blink":
        smoke = mix(STONE, INK, 0.3)
        effects.scatter("puff", smoke, at, count=6, reach=0.9, life=0.42, sizes=(1.8, 1.8, 1.4, 1, 0.6, 0.4))
        effects.scatter("puff", PAPER, at, count=3, reach=0.5, life=0.3, hop=0.5)
    else:
        effects.dust(at, count=6, reach=1.1)


def _along(at: Point, angle: float, distance: float) -> Point:
    dx, dy = outlines.polar(distance, angle)
    return at[0] + dx, at[1] + dy


def _crack(effects: Effects, arena: Arena, at: Point, angles: list[float], near: float, far: float) -> None:
    if effects.low_detail or effects.is_far(at):
        return
    dice, count = random.Random(effects.now), max(4, int((far - near) / 0.5))
    halves = [0.08 * math.sin(math.pi * (n / count) ** 0.6) for n in range(count + 1)]
    lines = []
    for angle in angles:
        bends = [
            (near + (far - near) * n / count, dice.uniform(0.03, 0.15) * (-1) ** n) for n in range(count + 1)
        ]
        left, right = (
            [(x, y + half * side) for (x, y), half in zip(bends, halves, strict=True)] for side in (1, -1)
        )
        lines.append((angle, left + right[::-1]))
    effects.add_below(_Cracks(effects.now, arena, at, far, lines))
