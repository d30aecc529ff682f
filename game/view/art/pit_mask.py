"""Keeps what is drawn on the ground off the pits, where there is no ground."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

import pygame

from game.sim.arena.grid import Arena
from game.sim.arena.tiles import PITS
from game.sim.units import Point
from game.view.camera import Camera

_RUN = re.compile(f"[{re.escape(PITS)}]+")
_FAR = 1000  # tiles; a pit at the edge of the grid runs on out of sight


@contextmanager
def sparing_pits(
    surface: pygame.Surface, camera: Camera, arena: Arena, boxes: Iterable[pygame.Rect]
) -> Iterator[None]:
    """Puts back what the pits showed inside these boxes of the screen."""
    screen = surface.get_rect()
    pits = (
        {tuple(pit) for box in boxes for pit in _pits_in(box.clip(screen), camera, arena)}
        if arena.has_pits
        else ()
    )
    saved = [(surface.subsurface(pit).copy(), pit[:2]) for pit in pits]
    yield
    surface.fblits(saved)


def box_round(camera: Camera, at: Point, radius: float) -> pygame.Rect:
    """With room for an outline."""
    reach = 2 * (radius + 0.2)
    return pygame.Rect(camera.to_screen(*at), (0, 0)).inflate(reach * camera.scale, reach * camera.scale_y)


def _pits_in(box: pygame.Rect, camera: Camera, arena: Arena) -> Iterator[pygame.Rect]:
    across, down = camera.scale, camera.scale_y
    left, top = camera.left - arena.width * across // 2, camera.top - arena.height * down // 2
    for row in range((box.top - top) // down, math.ceil((box.bottom - top) / down)):
        inside = min(max(row, 0), arena.height - 1)
        for start, end in _runs(arena.rows[inside], arena.rows[max(inside - 1, 0) : inside + 2]):
            if pit := box.clip(left + start * across, top + row * down, (end - start) * across, down):
                yield pit


@lru_cache(maxsize=256)
def _runs(row: str, with_neighbours: tuple[str, ...]) -> list[tuple[int, int]]:
    """The columns at which pits start and end. A mark reads better if it bridges a hole of one tile."""
    return [
        (start or -_FAR, end if end < len(row) else _FAR)
        for start, end in map(re.Match.span, _RUN.finditer(row))
        if end > start + 1 or sum(each[start] in PITS for each in with_neighbours) > 1
    ]
