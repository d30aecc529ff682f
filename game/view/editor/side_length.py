"""The control for an arena's width or height."""

from collections.abc import Callable

import pygame

from game.sim.arena.file import LARGEST, SMALLEST
from game.view.widgets.controls import Chooser
from game.view.widgets.page import Box, Page

_LEAP = 8


class SideLength(Chooser[int]):
    """It stops at the limits. The wheel turns it, and Shift makes it leap."""

    _pointed_at = False

    def __init__(self, page: Page, box: Box, name: str, value: int, changed: Callable[[int], object]) -> None:
        super().__init__(page, box, name, {n: str(n) for n in range(SMALLEST, LARGEST + 1)}, value, changed)

    def point(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEMOTION:
            self._pointed_at = self.rect.collidepoint(event.pos)
        elif event.type == pygame.MOUSEWHEEL and self._pointed_at and event.y:
            self._step(event.y)

    def _step(self, step: int) -> None:
        step *= _LEAP if pygame.key.get_mods() & pygame.KMOD_SHIFT else 1
        super()._step(min(max(self.value + step, SMALLEST), LARGEST) - self.value)
