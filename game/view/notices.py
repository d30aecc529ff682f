"""Short messages (toasts) that are shown over any scene for a while."""

import pygame

from game.view import palette, text
from game.view.plates import plate

_SECONDS = 3.0
_SECONDS_PER_CHARACTER = 0.06
_AT_ONCE = 3


class Notices:
    def __init__(self) -> None:
        self.showing: dict[str, float] = {}  # seconds left for each message

    def add(self, message: str) -> None:
        self.showing[message] = _SECONDS + _SECONDS_PER_CHARACTER * len(message)

    def update(self, dt: float) -> None:
        for message in list(self.showing)[:_AT_ONCE]:
            self.showing[message] -= dt
            if self.showing[message] <= 0:
                del self.showing[message]

    def draw(self, surface: pygame.Surface, corner: tuple[int, int] | None = None) -> None:
        """Upwards from `corner`, or from the bottom right, clear of the HUD's panel in the middle third."""
        right, bottom = corner or surface.size
        size = max(10, round(min(surface.width / 72, surface.height / 40)))
        line_height, bottom = text.line_height(size), bottom - size
        room = max(min(24 * size, surface.width // 3 - 3 * size - 2), 8 * size)
        for message in list(self.showing)[:_AT_ONCE]:
            lines = [text.render(line, size, palette.PAPER) for line in text.wrap(message, size, room)]
            width = max((line.width for line in lines), default=0)
            box = pygame.Rect(0, 0, width + 2 * size, len(lines) * line_height + size)
            box.bottomright = right - size, bottom
            surface.blit(plate(box.size, size // 2, palette.NIGHT, palette.GOLD, max(1, size // 8)), box)
            for index, line in enumerate(lines):
                surface.blit(line, (box.left + size, box.top + size // 2 + index * line_height))
            bottom = box.top - size // 2
