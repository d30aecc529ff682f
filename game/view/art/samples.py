"""Pictures of single tiles as they look in an arena, for the help screen."""

import pygame

from game.sim.arena.tiles import FLOOR, PITS, PROPS
from game.view.art.ground import Ground
from game.view.art.theme import Theme
from game.view.palette import WHITE
from game.view.plates import draw_plate

_THEME = "temple"


def samples(marks: str, side: int) -> list[pygame.Surface]:
    """A square picture of each. A pit is two tiles each way, and so is seen from further off."""
    near, far = (_loaded(5 * -(-side // (4 * tiles))) for tiles in (2, 3))
    return [_sample(mark, 2, *far, side) if mark in PITS else _sample(mark, 1, *near, side) for mark in marks]


def _loaded(scale: int) -> tuple[Theme, int]:
    theme = Theme(_THEME, scale)
    for job in theme.jobs():
        job()
    return theme, scale


def _sample(mark: str, size: int, theme: Theme, scale: int, side: int) -> pygame.Surface:
    # The theme's emblem lies in the middle of a grid, so the sample is taken from a corner.
    row = (FLOOR * 2 + mark * size).ljust(16, FLOOR)
    rows = tuple(row if 2 <= index < 2 + size else FLOOR * 16 for index in range(16))
    *_, ground = Ground(rows, theme, scale).paint(pygame.Rect(1, 1, size + 2, size + 2))
    assert ground
    picture = pygame.Surface((side, side), pygame.SRCALPHA)
    drop = scale // 5 if mark in PROPS else 0  # a prop stands up from its tile
    picture.blit(ground, ground.get_rect(center=(side // 2, side // 2 + drop)))
    picture.blit(draw_plate((side, side), side // 10, WHITE), special_flags=pygame.BLEND_RGBA_MULT)
    return picture
