"""A control that shows all of its options at once, as tiles."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import pygame

from game.view import palette
from game.view.input.keyboard import CONFIRM, is_click, is_key
from game.view.plates import plate
from game.view.widgets.page import Box, Control

T = TypeVar("T")

_ARROWS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}
_GAP = 4


def tiles(area: Box, count: int, columns: int, gap: float = _GAP) -> list[Box]:
    """`count` equal boxes that fill `area` row by row, with `gap` between and around them."""
    x, y, width, height = area
    across, down = (width - gap) / columns, (height - gap) / -(-count // columns)
    return [
        (x + gap + index % columns * across, y + gap + index // columns * down, across - gap, down - gap)
        for index in range(count)
    ]


@dataclass(eq=False)
class Picker(Control, Generic[T]):
    """Left and Right step through `options`, and Enter calls `accept`. Its owner decorates the tiles."""

    options: Mapping[T, Box]
    value: T
    changed: Callable[[T], object]
    accept: Callable[[], object]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.rects = {option: self.page.rect(box) for option, box in self.options.items()}
        self._hovered: T | None = None

    def handle(self, event: pygame.Event) -> bool:
        if is_key(event, *CONFIRM):
            self.page.sound.play("click")
            self.accept()
        elif is_key(event, *_ARROWS):
            values = list(self.options)
            self._pick(values[(values.index(self.value) + _ARROWS[event.key]) % len(values)])
        elif is_click(event) and (option := self._option_at(event.pos)) is not None:
            self._pick(option)
        else:
            return False
        return True

    def point(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEMOTION:
            self._hovered = self._option_at(event.pos)

    def draw_under(self, surface: pygame.Surface) -> None:
        px = self.page.px
        surface.blit(plate(self.rect.size, px(10), palette.NIGHT), self.rect)
        for option, rect in self.rects.items():
            fill = palette.PANEL_LIGHT if option in (self.value, self._hovered) else palette.PANEL
            rim = palette.GOLD if option == self.value else None
            surface.blit(plate(rect.size, px(7), fill, rim, px(2) if rim else 0), rect)

    def _option_at(self, position: tuple[int, int]) -> T | None:
        return next((option for option, rect in self.rects.items() if rect.collidepoint(position)), None)

    def _pick(self, option: T) -> None:
        self.value = option
        self.page.sound.play("click")
        self.changed(option)
