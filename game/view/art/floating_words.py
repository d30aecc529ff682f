"""Numbers and call-outs that float over the fight. Each rises clear of the labels and of the other words."""

import math
from collections import deque
from dataclasses import dataclass

import pygame

from game.client.drawn import DrawnFighter
from game.sim.units import Point
from game.view import text
from game.view.art.sheets import Sprite
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.palette import INK, Colour

_NUMBER_LIFE = 0.75  # seconds


@dataclass(slots=True)
class Words:
    born: float
    life: float
    label: str
    colour: Colour
    about: object  # newer words about the same thing replace them
    rise: int = 0  # pixels by which they have given way; they never come back down, which would jitter
    last: Sprite | None = None  # their lettering, which stands in while the next is being made

    def picture(self, camera: Camera, sprites: SpriteCache, age: float) -> Sprite | None:
        """About the corner of the screen. None while it is still being made."""
        raise NotImplementedError

    def _lettering(self, sprites: SpriteCache, size: int) -> Sprite | None:
        def make() -> Sprite:
            picture = text.render(self.label, size, self.colour, outline=INK)
            return Sprite(picture, -picture.width // 2, -picture.height // 2).packed()

        self.last = sprites.kept_soon((self.label, size, self.colour), make) or self.last
        return self.last


@dataclass(slots=True, kw_only=True)
class _Number(Words):
    start: Point
    drift: float

    def picture(self, camera: Camera, sprites: SpriteCache, age: float) -> Sprite | None:
        progress = age / self.life
        size = 0.62 if progress < 0.14 else 0.48 if progress < 0.88 else 0.3
        picture = self._lettering(sprites, round(size * camera.scale))
        eased = 1 - (1 - progress) ** 3
        x, y = camera.to_screen(self.start[0] + self.drift * (0.5 + 0.5 * eased), self.start[1])
        return picture and picture.moved(x, y - round((1.45 + 0.8 * eased) * camera.scale))


@dataclass(slots=True, kw_only=True)
class _CallOut(Words):
    fighter: DrawnFighter
    size: float

    def picture(self, camera: Camera, sprites: SpriteCache, age: float) -> Sprite | None:
        em = max(round(self.size * camera.scale), 12)
        x, y = camera.to_screen(self.fighter.x, self.fighter.y)
        picture, lift = self._lettering(sprites, em), 2.5 + 0.35 * math.sin(min(age * 14, 2.4))
        return picture and picture.moved(x, y - round(lift * camera.scale + em * 0.73))


class FloatingWords:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._numbers: deque[Words] = deque(maxlen=10)
        self._call_outs: deque[Words] = deque(maxlen=3)

    def number(self, now: float, label: str, colour: Colour, at: Point, side: float, about: object) -> None:
        drift = math.copysign(1, side)
        _add(self._numbers, _Number(now, _NUMBER_LIFE, label, colour, about, start=at, drift=drift))

    def call_out(
        self, now: float, label: str, colour: Colour, fighter: DrawnFighter, size: float, seconds: float
    ) -> None:
        _add(self._call_outs, _CallOut(now, seconds, label, colour, fighter, fighter=fighter, size=size))

    def draw(
        self, surface: pygame.Surface, sprites: SpriteCache, now: float, labels: list[pygame.Rect]
    ) -> None:
        taken = labels.copy()
        for queue in (self._call_outs, self._numbers):
            while queue and now >= queue[0].born + queue[0].life:
                queue.popleft()
            for words in reversed(queue):  # the newest stay nearest to their fighters
                age = now - words.born
                if age < words.life and (sprite := words.picture(self._camera, sprites, age)):
                    box = sprite.bounds.move(0, -words.rise)
                    words.rise += lift_clear(box, taken)
                    taken.append(box)
                    surface.blit(sprite.surface, box)


def lift_clear(box: pygame.Rect, taken: list[pygame.Rect]) -> int:
    """Moves the box up until it overlaps none of the others, and returns by how many pixels."""
    bottom = box.bottom
    while (index := box.collidelist(taken)) >= 0:
        box.bottom = taken[index].top
    return bottom - box.bottom


def _add(queue: deque[Words], words: Words) -> None:
    for old in [old for old in queue if old.about and old.about == words.about]:
        queue.remove(old)
        words.last = old.last
    queue.append(words)
