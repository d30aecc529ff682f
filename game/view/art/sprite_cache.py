"""The sprite cache and its frame budget.

Rasterising all the SVG that a fight needs at once would stall a frame. So each picture is made when it
is first wanted, and a frame may spend only a set time on that. What does not fit is made between frames,
and meanwhile a picture like it stands in.
"""

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar
from weakref import WeakKeyDictionary

import pygame

from game.view.art.sheets import Figure, Sprite, item_piece, sheet
from game.view.camera import TILT
from game.view.palette import INK, WHITE, Colour
from game.view.plates import unpacked

_VEIL = 120  # opacity
_MOST_UNLIKE = 40  # for a stand-in: degrees, plus hundredths of the size
_MOST_GROUPS = 64

Made = TypeVar("Made")


class SpriteCache:
    def __init__(self, scale: int) -> None:
        self.scale = scale
        self.screen: pygame.Surface | None = None  # what the sprites are drawn on
        self._seconds_left = 0.0
        self._items: dict[tuple[str, Colour, float, int, float], Sprite] = {}
        self._alike: dict[tuple[str, Colour, float], list[tuple[float, int, Sprite]]] = {}
        self._wanted: dict[Hashable, Callable[[], object]] = {}
        self._kept: dict[Hashable, Sprite] = {}
        self._groups: dict[Hashable, Figure] = {}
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

    def later(self, key: Hashable, job: Callable[[], object]) -> None:
        """Leaves `job` for `catch_up`. Ask again in each frame that still lacks its picture."""
        self._wanted[key] = job

    def catch_up(self) -> None:
        """Makes what the last frame went without, as far as the budget goes."""
        wanted, self._wanted = self._wanted, {}
        while wanted and self.has_time:
            self.make(wanted.popitem()[1])

    def optional_item(
        self, name: str, colour: Colour, zoom: float, degrees: int = 0, squash: float = 1
    ) -> Sprite | None:
        """For decoration, which is left out rather than made past the budget."""
        key = name, colour, zoom, degrees, squash
        return self._items.get(key) or (self._draw_item(*key) if self.has_time else self._stand_in(*key))

    def item(
        self, name: str, colour: Colour = WHITE, zoom: float = 1, degrees: int = 0, squash: float = 1
    ) -> Sprite:
        """A piece of items.svg or hazards.svg, or one that is turned or sized nearly so. Each one is kept."""
        key = name, colour, zoom, degrees, squash
        return self._items.get(key) or (not self.has_time and self._stand_in(*key)) or self._draw_item(*key)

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
            sprite = self._kept[key] = self._encoded(job)
        return sprite

    def kept_soon(self, key: Hashable, job: Callable[[], Sprite]) -> Sprite | None:
        """As `kept`, but None rather than past the budget."""
        if sprite := self._kept.get(key):
            return sprite
        if self.has_time:
            return self.kept(key, job)
        self.later(key, partial(self.kept, key, job))
        return None

    def group(self, key: Hashable, job: Callable[[], Figure]) -> Figure:
        """Sprites that keep their arrangement for a while. Only the newest groups are kept."""
        if (group := self._groups.get(key)) is None:
            if len(self._groups) == _MOST_GROUPS:
                del self._groups[next(iter(self._groups))]
            group = self._groups[key] = job()
        return group

    def _encoded(self, job: Callable[[], Sprite]) -> Sprite:
        """SDL encodes a packed picture when it is first drawn. Drawing one pixel now spares a frame that."""
        sprite = self.make(job)
        if (screen := self.screen) and sprite.surface.get_flags() & pygame.RLEACCELOK:
            at = screen.get_clip().topleft
            before = screen.get_at(at)
            self.make(lambda: screen.blit(sprite.surface, at, (0, 0, 1, 1)))
            screen.set_at(at, before)
        return sprite

    def _stand_in(self, name: str, colour: Colour, zoom: float, degrees: int, squash: float) -> Sprite | None:
        key = name, colour, zoom, degrees, squash
        self.later(key, partial(self._draw_item, *key))
        nearest, least = None, float(_MOST_UNLIKE)
        for its_zoom, its_degrees, sprite in self._alike.get((name, colour, squash), ()):
            unlike = abs((its_degrees - degrees + 180) % 360 - 180) + abs(its_zoom - zoom) * 100
            if unlike <= least:
                nearest, least = sprite, unlike
        return nearest

    def _draw_item(self, name: str, colour: Colour, zoom: float, degrees: int, squash: float) -> Sprite:
        key = name, colour, zoom, degrees, squash
        if key not in self._items:
            piece = sheet("hazards").get(name) or item_piece(name)
            turned = f'<g transform="scale(1 {squash}) rotate({degrees})">{piece.markup}</g>'
            self._items[key] = self._encoded(lambda: piece.draw(self.scale * zoom, colour, turned).packed())
            self._alike.setdefault((name, colour, squash), []).append((zoom, degrees, self._items[key]))
        return self._items[key]
