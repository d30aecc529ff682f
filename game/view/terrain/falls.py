"""Fighters and pieces of ground that drop into a pit."""

import math
from dataclasses import dataclass

import pygame

from game.client.drawn import DrawnFighter
from game.sim.arena.grid import Arena
from game.sim.units import Point
from game.view.art.effects import CHEST, POP, SPREAD, Effects, Shape
from game.view.art.sheets import Sprite
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.palette import GOLD, STONE, WHITE, Colour
from game.view.terrain.flipbook import Flipbook
from game.view.terrain.pits import LIQUIDS, Depth, depth_under, place_of_fall

SPOUT = (0.6, 1, 1.2, 1, 0.8, 0.4)
SLAB = (1, 1, 1, 0.8, 0.8, 0.6, 0.4, 0.2)
_HANG = 0.14  # seconds for which a fighter treads the air, so that the eye can catch up
_INWARD = 0.45  # units that a fighter drifts from the middle of its tile, to be clear of the lip


@dataclass(slots=True)
class _Fall(Shape):
    """Into the void: the figure spins and dwindles."""

    life = 0.85
    figure: Sprite
    start: Point
    end: Point

    def draw(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, age: float) -> None:
        progress = max(age - _HANG, 0) / (self.life - _HANG)
        zoom, spin = 1 / (1 + 9 * progress**2), 9 * math.sin(age * 45) * (age < _HANG) + 400 * progress**2
        picture = pygame.transform.rotozoom(self.figure.surface, spin, zoom)
        x, y = camera.to_screen(*pygame.Vector2(self.start).lerp(self.end, 1 - zoom))
        middle = self.figure.top + self.figure.surface.height / 2
        surface.blit(picture, picture.get_rect(center=(x, y + middle * zoom)))


@dataclass(slots=True)
class _Sinking(_Fall):
    """Into a liquid: the figure goes under, comes up to its chin once, and is gone."""

    def draw(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, age: float) -> None:
        progress = age / self.life
        picture, left, top = self.figure
        above = round(-top * (1 - progress**3) * (0.78 + 0.22 * math.cos(min(progress * 9, math.pi * 3))))
        x, y = camera.to_screen(*pygame.Vector2(self.start).lerp(self.end, min(progress * 5, 1)))
        surface.blit(picture, (x + left, y - above), (0, 0, picture.width, above))


def fighter(effects: Effects, arena: Arena, fallen: DrawnFighter, figure: Sprite | None) -> None:
    (x, y), depth = place_of_fall(fallen), depth_under(arena, fallen)
    x, y = arena.centre(arena.tile_at(x, y))
    x += _INWARD * (arena.is_pit(x + 1, y) - arena.is_pit(x - 1, y))
    y += _INWARD * (arena.is_pit(x, y + 1) - arena.is_pit(x, y - 1) / 2)
    if depth is Depth.VOID:
        y += _room_below(arena, (x, y)) * 0.7
    if figure:
        shape = _Fall if depth is Depth.VOID else _Sinking
        effects.add_tumble(shape(effects.now, figure, (fallen.x, fallen.y), (x, y)))
    level = x, y + CHEST * 1.5  # particles fly at chest height
    if colour := LIQUIDS.get(depth):
        effects.scatter("spout", colour, (level[0], level[1] + 0.15), sizes=SPOUT, life=0.34)
        effects.scatter("drop", colour, (x, y), count=8, reach=1.5, life=0.55, hop=1.3)
        for delay in (0.25, 0.7):
            effects.scatter(
                "ripple", WHITE if depth is Depth.WATER else GOLD, level, sizes=SPREAD, delay=delay
            )
    if depth is Depth.MOLTEN:
        effects.scatter("puff", STONE, (x, y - 0.3), count=4, reach=0.6, life=0.6, delay=0.6, hop=0.6)
    elif depth is Depth.VOID:
        effects.scatter(
            "spark", WHITE, level, sizes=(0.6, 1.4, 1.4, 1, 0.6), life=0.25, delay=_Fall.life - 0.05
        )


def ground(slabs: Flipbook, effects: Effects, arena: Arena, at: Point, colour: Colour, luck: int) -> None:
    """Each slab falls at its own pace, so that a whole edge does not move as one."""
    slabs.play("slab", colour, at, SLAB, life=0.55 + luck % 40 / 100, drop=_room_below(arena, at))
    if luck % 3 == 0:
        effects.dust(at, count=2, reach=0.6)
    elif luck % 3 == 1:
        effects.scatter("rock", STONE, (at[0], at[1] + 0.5), count=1, reach=0.8, life=0.5, hop=0.7, sizes=POP)


def _room_below(arena: Arena, at: Point) -> float:
    """How far down the screen something can drop without being drawn over the ground."""
    return 0.9 if arena.is_pit(at[0], at[1] + 1) else 0
