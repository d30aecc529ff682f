"""The part of a button that the mouse sees: a glossy plate that lights up, sinks, and acts on release."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import pygame

from game.view.input import pointer
from game.view.input.keyboard import is_click
from game.view.palette import GOLD, INK, ORANGE, PANEL_LIGHT, RED, Colour, lit, shaded
from game.view.plates import draw_plate

Style = Literal["plain", "primary", "danger"]

_COLOURS = {  # at rest, under the pointer, and held down
    "plain": (lit(PANEL_LIGHT, 0.03), lit(PANEL_LIGHT, 0.2), shaded(PANEL_LIGHT, 0.25)),
    "primary": (ORANGE, GOLD, shaded(ORANGE, 0.2)),
    "danger": (shaded(RED, 0.15), lit(RED, 0.1), shaded(RED, 0.4)),
}


@dataclass(eq=False)
class ButtonFace:
    rect: pygame.Rect
    radius: int
    border: int
    style: Style
    action: Callable[[], object]
    held: bool = False

    def handle(self, event: pygame.Event) -> bool:
        """Whether `event` pressed or released it. Letting go outside it does nothing."""
        if is_click(event):
            self.held = self.rect.collidepoint(event.pos)
            return self.held
        if not (self.held and event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT):
            return False
        self.held = False
        if self.rect.collidepoint(event.pos):
            self.action()
        return True

    def draw(self, surface: pygame.Surface) -> None:
        colour = _COLOURS[self.style][2 if self.held else self.rect.collidepoint(pointer.position())]
        surface.blit(_glossy(self.rect.size, self.radius, self.border, colour), self.rect)


@lru_cache(maxsize=64)
def _glossy(size: tuple[int, int], radius: int, border: int, colour: Colour) -> pygame.Surface:
    """Lit from above, with a darker lip below."""
    width, height = size
    picture = draw_plate(size, radius, INK)
    for inset, depth, tone in (
        (border, height - 2 * border, shaded(colour)),
        (border, height - 4 * border, colour),
        (2 * border, height // 2 - 2 * border, lit(colour, 0.14)),
    ):
        picture.blit(draw_plate((width - 2 * inset, depth), radius - inset, tone), (inset, inset))
    picture.set_alpha(255, pygame.RLEACCEL)
    return picture
