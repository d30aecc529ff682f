"""Small pictures of whole arenas."""

import math
from collections.abc import Iterator
from functools import lru_cache

import pygame

from game.client.editor.design import Design
from game.sim.arena.grid import Arena
from game.view.camera import TILT
from game.view.editor.art import draw_markers, paint_ground, run_for
from game.view.editor.viewport import Viewport

_SMALLEST = 10  # pixels across a tile


class Thumbnail:
    """It is painted over a few frames, a little larger than it is shown."""

    def __init__(self, design: Design, size: tuple[int, int]) -> None:
        self.picture: pygame.Surface | None = None
        self._work = self._steps(design.arena, size)

    def paint(self, seconds: float) -> None:
        run_for(self._work, seconds)

    def _steps(self, arena: Arena, size: tuple[int, int]) -> Iterator[None]:
        area = pygame.Rect(0, 0, arena.width, arena.height).inflate(2, 2)
        scale = max(math.ceil(min(size[0] / area.w, size[1] / area.h / TILT)), _SMALLEST)
        for whole in paint_ground(arena, scale, area):
            if whole:
                grid = arena.width, arena.height
                draw_markers(whole, arena, Viewport(whole.size, grid, scale, scale, round(scale * TILT)))
                self.picture = pygame.transform.smoothscale(whole, whole.get_rect().fit((0, 0), size).size)
            yield


thumbnail = lru_cache(maxsize=64)(Thumbnail)
