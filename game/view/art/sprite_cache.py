"""The sprite cache and its frame budget.

Rasterising all the SVG that a fight needs at once would stall a frame. So each picture is made when it
is first wanted, and a frame may spend only a set time on that. What does not fit waits for the next.
"""

import time
from collections.abc import Callable
from typing import TypeVar

from game.view.art.sheets import Sprite, item_piece, sheet
from game.view.palette import WHITE, Colour

Made = TypeVar("Made")


class SpriteCache:
    def __init__(self, scale: int) -> None:
        self.scale = scale
        self._seconds_left = 0.0
        self._items: dict[tuple[str, Colour, float, int, float], Sprite] = {}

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
        """A piece of items.svg or hazards.svg. These are small, so they never wait. Each distinct one is kept."""
        key = name, colour, zoom, degrees, squash
        if key not in self._items:
            piece = sheet("hazards").get(name) or item_piece(name)
            turned = f'<g transform="scale(1 {squash}) rotate({degrees})">{piece.markup}</g>'
            self._items[key] = self.make(lambda: piece.draw(self.scale * zoom, colour, turned).packed())
        return self._items[key]
