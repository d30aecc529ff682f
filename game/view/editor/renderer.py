"""The picture of the arena on the editor's canvas, which never lags behind the design.

The ground is painted in blocks, as many in a frame as there is time for. Until a block has had its turn, it
keeps its old picture, with a stamp on each tile that has changed.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import pygame

from game.client.editor.design import Rows
from game.sim.arena.grid import Arena
from game.sim.arena.tiles import Tile
from game.view import palette
from game.view.art.ground import REACH
from game.view.art.shafts import with_shafts
from game.view.editor.art import draw_markers, paint_ground, run_for, stamps
from game.view.editor.viewport import Viewport

_BLOCK = 8  # tiles along a side
# A line multiplies the ground and then adds to it, so that it is dark on floor and light over a pit.
_GRID_TONE, _GRID_GLOW = (196, 194, 202), (24, 24, 28)
_SMALLEST_GRID = 8  # pixels across a tile; smaller ones would be all lines


class _Block(NamedTuple):
    picture: pygame.Surface
    rows: Rows  # of the whole arena, when it was painted
    painted: Rows  # the same with its shafts, which a stroke far away can open to the sky
    scale: int


class ArenaRenderer:
    def __init__(self, arena: Arena, viewport: Viewport) -> None:
        self._arena, self._viewport = arena, viewport
        self._blocks: dict[Tile, _Block] = {}  # by their first tiles
        self._work = self._paint_blocks()
        self._picture: pygame.Surface | None = None
        self.is_finished = False

    def show(self, arena: Arena, viewport: Viewport) -> None:
        if (arena.theme, arena.rows, viewport) == (self._arena.theme, self._arena.rows, self._viewport):
            return
        same_ground = (arena.theme, viewport.grid) == (self._arena.theme, self._viewport.grid)
        self._arena, self._viewport = arena, viewport
        kept = [area.topleft for area in self._areas() if same_ground and area.topleft in self._blocks]
        self._blocks = {first: self._blocks[first] for first in kept}
        self._work, self._picture, self.is_finished = self._paint_blocks(), None, False

    def paint(self, seconds: float) -> None:
        self.is_finished = run_for(self._work, seconds)

    @property
    def picture(self) -> pygame.Surface:
        if not self._picture:
            self._picture = pygame.Surface(self._viewport.size)
            self._picture.fill(palette.NIGHT)
            for area in self._areas():
                self._draw_block(self._picture, area)
            self._draw_grid(self._picture)
            draw_markers(self._picture, self._arena, self._viewport)
        return self._picture

    def _areas(self) -> list[pygame.Rect]:
        """The tiles of each block in view. They take in the arena's border."""
        viewport = self._viewport
        whole = pygame.Rect((0, 0), viewport.grid).inflate(2, 2)
        (left, top), (right, bottom) = viewport.tile_at(0, 0), viewport.tile_at(*viewport.size)
        seen = pygame.Rect(left, top, right - left + 1, bottom - top + 1)
        firsts = product(range(-1, whole.right, _BLOCK), range(-1, whole.bottom, _BLOCK))
        return [area for first in firsts if (area := whole.clip(first, (_BLOCK, _BLOCK))).colliderect(seen)]

    def _paint_blocks(self) -> Iterator[None]:
        """Those with a stamp go before those that are only near a change."""
        arena, scale = self._arena, self._viewport.scale
        painted = with_shafts(arena.rows, arena.theme)
        for reach, area in product((0, REACH + 1), self._areas()):
            old, near = self._blocks.get(area.topleft), area.inflate(2 * reach, 2 * reach)
            if not old or old.scale != scale or _cut(old.painted, near) != _cut(painted, near):
                for picture in paint_ground(arena, scale, area):
                    if picture:
                        self._blocks[area.topleft] = _Block(picture, arena.rows, painted, scale)
                        self._picture = None
                    yield

    def _draw_block(self, picture: pygame.Surface, area: pygame.Rect) -> None:
        viewport, rows, block = self._viewport, self._arena.rows, self._blocks.get(area.topleft)
        across, down = viewport.scale, viewport.scale_y
        if block:
            size = area.w * across, area.h * down
            ground = block.picture if block.scale == across else pygame.transform.scale(block.picture, size)
            picture.blit(ground, viewport.rect(area.topleft))
        inside, pictures = area.clip((0, 0), viewport.grid), stamps(self._arena.theme, (across, down))
        columns, x = range(inside.left, inside.right), viewport.left
        for row in range(inside.top, inside.bottom):
            new, old, y = rows[row], block.rows[row] if block else None, viewport.top + row * down
            if new != old:
                picture.fblits(
                    [(pictures[new[c]], (x + c * across, y)) for c in columns if not old or new[c] != old[c]]
                )

    def _draw_grid(self, picture: pygame.Surface) -> None:
        viewport = self._viewport
        if viewport.scale >= _SMALLEST_GRID:
            area, (columns, rows) = viewport.bounds.clip(picture.get_rect()), viewport.visible()
            lines = [
                (viewport.rect((column, 0)).x, area.y, 1, area.height) for column in [*columns, columns.stop]
            ]
            lines += [(area.x, viewport.rect((0, row)).y, area.width, 1) for row in [*rows, rows.stop]]
            for line in map(picture.get_rect().clip, lines):
                picture.fill(_GRID_TONE, line, pygame.BLEND_RGB_MULT)
                picture.fill(_GRID_GLOW, line, pygame.BLEND_RGB_ADD)


def _cut(rows: Rows, area: pygame.Rect) -> list[str]:
    return [row[max(area.left, 0) : area.right] for row in rows[max(area.top, 0) : area.bottom]]
