"""Short animations of one sprite that changes its size, for things that come by the dozen."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from game.sim.units import Point
from game.view.art.effects import Effects
from game.view.art.sheets import Blit
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.palette import Colour


class _Clip(NamedTuple):
    name: str
    colour: Colour
    at: Point
    sizes: tuple[float, ...]
    born: float
    life: float
    drop: float


class Flipbook:
    """Past `most` of them the oldest go early, so that they crowd out none of a fight's particles."""

    def __init__(self, effects: Effects, camera: Camera, most: int) -> None:
        self._effects, self._camera = effects, camera
        self._clips: deque[_Clip] = deque(maxlen=most)

    def play(
        self, name: str, colour: Colour, at: Point, sizes: tuple[float, ...], life: float, drop: float = 0
    ) -> None:
        """It falls `drop` units down the screen."""
        if self._camera.sees(*at):
            self._clips.append(_Clip(name, colour, at, sizes, self._effects.now, life, drop))

    def clear(self) -> None:
        self._clips.clear()

    def blits(self, sprites: SpriteCache) -> Iterator[Blit]:
        clips, now = self._clips, self._effects.now
        while clips and now >= clips[0].born + clips[0].life:
            clips.popleft()
        for name, colour, (x, y), sizes, born, life, drop in clips:
            if (progress := (now - born) / life) < 1:
                sprite = sprites.item(name, colour, sizes[int(progress * len(sizes))])
                yield self._camera.place(sprite, x, y + drop * progress**2)
