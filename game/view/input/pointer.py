"""The pointer, in the pixels that are drawn.

On a high-DPI (Retina) screen SDL measures windows and the pointer in points, each of several pixels.
"""

import pygame

_density = 1.0  # pixels to a point; like SDL's pointer, there is one for the process


def measure(pixels: int, points: int) -> None:
    """From the window's width in both, which changes when it is dragged to another screen."""
    global _density
    _density = pixels / points


def position() -> tuple[int, int]:
    return _scaled(pygame.mouse.get_pos())


def in_pixels(event: pygame.Event) -> pygame.Event:
    if _density == 1 or event.type not in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        return event
    places = {name: _scaled(event.dict[name]) for name in ("pos", "rel") if name in event.dict}
    return pygame.Event(event.type, event.dict | places)


def place_input_method(field: pygame.Rect) -> None:
    """Says where the text is being typed, so that the list of candidates opens beside it."""
    pygame.key.set_text_input_rect([round(length / _density) for length in field])


def _scaled(point: tuple[int, int]) -> tuple[int, int]:
    return round(point[0] * _density), round(point[1] * _density)
