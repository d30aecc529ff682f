"""The sprite cache and its frame budget.

Rasterising all the SVG that a fight needs at once would stall a frame. So each picture is made when it
is first wanted, and a frame may spend only a set time on that. What does not fit waits for the next.
"""

import time
from collections.abc import Callable, Hashable
from typing import TypeVar
from weakref import WeakKeyDictionary

import pygame

from game.view.art.sheets import Sprite, item_piece, sheet
from game.view.camera import TILT
from game.view.palette import INK, WHITE, Colour
from game.view.plates import unpacked

_VEIL = 120  # opacity

Made = TypeVar("Made")


class SpriteCache:
    def __init__(self, scale: int) -> None:
        self.scale = scale
        self._seconds_left = 0.0
        self._items: dict[tuple[str, Colour, float, int, float], Sprite] = {}
        self._kept: dict[Hashable, Sprite] = {}
        self._veils: WeakKeyDictionary[pygame.Surface, Sprite] = WeakKeyDictionary()

    def set_budget(self, seconds: float) -> None:
        self._seconds_left = seconds

    @property
    def has_time(self) -> bool:
        return self._seconds_left > 0

    def make(self, job: Callable[[], Made]) -> Made:
        """Runs `job` and takes its time from the budget, once even if jobs are nested."""
        spent_by = time.perf_counter() + self._seconds_left
        made = job()
        self._seconds_left = spent_by - time.perf_counter()
        return made

    def optional_item(self, name: str, colour: Colour, zoom: float) -> Sprite | None:
        """For decoration, which is left out once the frame's budget is spent."""
        return self.item(name, colour, zoom) if self.has_time else self._items.get((name, colour, zoom, 0, 1))

    def item(
        self, name: str, colour: Colour = WHITE, zoom: float = 1, degrees: int = 0, squash: float = 1
    ) -> Sprite:
        """A piece of items.svg or hazards.svg. These are small, so they never wait. Each one is kept."""
        key = name, colour, zoom, degrees, squash
        if key not in self._items:
            piece = sheet("hazards").get(name) or item_piece(name)
            turned = f'<g transform="scale(1 {squash}) rotate({degrees})">{piece.markup}</g>'
            self._items[key] = self.make(lambda: piece.draw(self.scale * zoom, colour, turned).packed())
        return self._items[key]

    def veil(self, sprite: Sprite, bottom: float) -> Sprite:
        """A see-through copy of a sprite, down to `bottom` units below its origin."""
        if sprite.surface not in self._veils:
            picture = unpacked(sprite.surface)
            picture.fill((255, 255, 255, _VEIL), special_flags=pygame.BLEND_RGBA_MULT)
            picture.fill((0, 0, 0, 0), (0, max(round(bottom * self.scale) - sprite.top, 1), *picture.size))
            self._veils[sprite.surface] = sprite._replace(surface=picture).packed()
        return self._veils[sprite.surface]

    def shadow(self, radius: float) -> Sprite:
        """One opacity for the whole picture, which SDL blends four times as fast as one for each pixel."""

        def make() -> Sprite:
            width, height = round(2 * radius * self.scale), round(2 * radius * self.scale * TILT)
            picture = pygame.Surface((width, height))
            pygame.draw.ellipse(picture, INK, picture.get_rect())
            picture.set_colorkey("black", pygame.RLEACCEL)
            picture.set_alpha(56, pygame.RLEACCEL)
            return Sprite(picture, -width // 2, -height // 2)

        return self.kept(("shadow", radius), make)

    def kept(self, key: Hashable, job: Callable[[], Sprite]) -> Sprite:
        """Runs `job` only the first time that `key` is asked for."""
        if not (sprite := self._kept.get(key)):
            sprite = self._kept[key] = self.make(job)
        return sprite
