"""The line in the corner of every menu that names a gamepad's two buttons for it."""

import pygame

from game.view import palette, text
from game.view.input.gamepad import button_label
from game.view.plates import plate
from game.view.text.language import _


def draw_gamepad_hint(surface: pygame.Surface, pad_name: str) -> None:
    size = max(10, round(min(surface.width / 80, surface.height / 45)))
    words = _("{a} select  ·  {b} back").format(a=button_label("a", pad_name), b=button_label("b", pad_name))
    line = text.render(words, size, palette.PAPER)
    box = line.get_rect(bottomleft=(size, surface.height - size // 4)).inflate(size, 0)
    surface.blit(plate(box.size, size // 2, palette.NIGHT), box)
    surface.blit(line, line.get_rect(center=box.center))
