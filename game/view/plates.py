"""Rounded rectangles with smooth edges, cheap at any size."""

from functools import lru_cache

import pygame

_SAMPLES = 4


@lru_cache(maxsize=96)
def plate(
    size: tuple[int, int],
    radius: int,
    fill: tuple[int, ...],
    border: tuple[int, ...] | None = None,
    border_width: int = 0,
) -> pygame.Surface:
    """Colours may have an alpha. The picture is shared, so copy it before changing it."""
    picture = draw_plate(size, radius, fill, border, border_width)
    picture.set_alpha(255, pygame.RLEACCEL)
    return picture


def draw_plate(
    size: tuple[int, int],
    radius: int,
    fill: tuple[int, ...],
    border: tuple[int, ...] | None = None,
    border_width: int = 0,
) -> pygame.Surface:
    """As `plate`, but a new picture that is not packed, to paint on or to lay on another."""
    width, height = size
    corner = min(max(radius, border_width), width // 2, height // 2)
    square = _corners(corner, min(radius, corner), fill, border, border_width)
    picture = pygame.Surface(size, pygame.SRCALPHA)
    for source_x, source_width, x, span in _slices(corner, width):
        for source_y, source_height, y, depth in _slices(corner, height):
            part = square.subsurface(source_x, source_y, source_width, source_height)
            if part.size == (1, 1):
                picture.fill(part.get_at((0, 0)), (x, y, span, depth))
            else:
                pygame.transform.scale(part, (span, depth), picture.subsurface(x, y, span, depth))
    return picture


@lru_cache(maxsize=128)
def _corners(
    corner: int, radius: int, fill: tuple[int, ...], border: tuple[int, ...] | None, border_width: int
) -> pygame.Surface:
    """Only this square of four corners is supersampled. A plate stretches its middle row and column."""
    side = 2 * corner + 1
    large = pygame.Surface((side * _SAMPLES, side * _SAMPLES), pygame.SRCALPHA)
    large.fill((*(border or fill)[:3], 0))
    whole, inset = large.get_rect(), border_width * _SAMPLES
    pygame.draw.rect(large, border or fill, whole, border_radius=radius * _SAMPLES)
    if border:
        inner_radius = max(0, radius * _SAMPLES - inset)
        pygame.draw.rect(large, fill, whole.inflate(-2 * inset, -2 * inset), border_radius=inner_radius)
    return pygame.transform.smoothscale(large, (side, side))


def unpacked(picture: pygame.Surface) -> pygame.Surface:
    """A copy to lay on a clear surface, where a run-length encoded picture would lose its soft edge."""
    copy = picture.copy()
    copy.set_alpha(255)
    return copy


def _slices(corner: int, length: int) -> list[tuple[int, int, int, int]]:
    """Start and length in the square, then in the picture."""
    thirds = (
        (0, corner, 0, corner),
        (corner, 1, corner, length - 2 * corner),
        (corner + 1, corner, length - corner, corner),
    )
    return [third for third in thirds if third[3] > 0]
