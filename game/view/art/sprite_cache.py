"""Keeps the pictures made for one scale, and limits how long a frame may spend on making more."""

import time
from collections.abc import Callable
from typing import TypeVar

from game.view.art.sheets import Sprite, sheet
from game.view.palette import WHITE, Colour

Made = TypeVar("Made")


class SpriteCache:
    def __init__(self, scale: int) -> None:
        self.scale = scale
        self._seconds_left = 0.0
        self._items: dict[tuple[str, Colour, float, int], Sprite] = {}

    def set_budget(self, seconds: float) -> None:
        """Starts a frame's ration."""
        self._seconds_left = seconds

    @property
    def has_time(self) -> bool:
        return self._seconds_left > 0

    def make(self, job: Callable[[], Made]) -> Made:
        """Runs `job` and takes its time from the ration, once even if jobs are nested."""
        spent_by = time.perf_counter() + self._seconds_left
        made = job()
        self._seconds_left = spent_by - time.perf_counter()
        return made

    def spare_item(self, name: str, colour: Colour, zoom: float) -> Sprite | None:
        """For decoration, which a busy frame can do without."""
        return self._items.get((name, colour, zoom, 0)) or (
            self.item(name, colour, zoom) if self.has_time else None
        )

    def item(self, name: str, colour: Colour = WHITE, zoom: float = 1, degrees: int = 0) -> Sprite:
        """A piece of items.svg. These are small, so they never wait. Each distinct one is kept."""
        key = name, colour, zoom, degrees
        if key not in self._items:
            piece = sheet("items")[name]
            turned = f'<g transform="rotate({degrees})">{piece.markup}</g>'
            self._items[key] = self.make(lambda: piece.draw(self.scale * zoom, colour, turned).packed())
        return self._items[key]
