"""Tells a hole in a mountain top from the sky round it. Sky ringed by land would pass for a pond."""

import re
from functools import lru_cache, partial

import pygame

from game.sim.arena.tiles import PIT

SHAFT = "x"  # a pit that is drawn as a dark hole; no arena has this mark
_SKY_THEME = "peak"
_RUN = re.compile(f"{PIT}+")


@lru_cache(maxsize=4)
def with_shafts(rows: tuple[str, ...], theme: str) -> tuple[str, ...]:
    """The rows as they are painted, in which a pit that does not reach the edge of the grid is a shaft."""
    if theme != _SKY_THEME:
        return rows
    sky = _pits_and_surroundings(rows).connected_component((0, 0))

    def mark(row: int, run: re.Match[str]) -> str:
        return run[0] if sky.get_at((run.start() + 1, row + 1)) else SHAFT * len(run[0])

    return tuple(_RUN.sub(partial(mark, row), marks) for row, marks in enumerate(rows))


def _pits_and_surroundings(rows: tuple[str, ...]) -> pygame.Mask:
    width = len(rows[0]) + 2
    framed = PIT * width + "".join(PIT + row + PIT for row in rows) + PIT * width
    picture = pygame.image.frombytes(framed.encode(), (width, len(rows) + 2), "P")
    picture.set_colorkey(ord(PIT))
    pits = pygame.mask.from_surface(picture)
    pits.invert()
    return pits
