"""Which part of the grid is shown, and how large."""

import math
from dataclasses import dataclass

import pygame

from game.sim.arena.tiles import Tile
from game.sim.units import Point
from game.view.camera import TILT

_ZOOMS = (10, 15, 20, 30, 40, 50, 65, 80, 100)  # pixels across a tile


@dataclass(frozen=True)
class Viewport:
    size: tuple[int, int]  # in pixels
    grid: tuple[int, int]  # in tiles
    scale: int
    left: int  # of the first tile
    top: int

    @classmethod
    def fitting(cls, size: tuple[int, int], grid: tuple[int, int]) -> "Viewport":
        """The whole grid, with its border."""
        scale = int(min(size[0] / (grid[0] + 2), size[1] // (grid[1] + 2) / TILT, _ZOOMS[-1]))
        return cls(size, grid, max(scale, 1), 0, 0).centred_on(grid[0] / 2, grid[1] / 2)

    @property
    def scale_y(self) -> int:
        return round(self.scale * TILT)

    @property
    def bounds(self) -> pygame.Rect:
        return pygame.Rect(self.left, self.top, self.grid[0] * self.scale, self.grid[1] * self.scale_y)

    def rect(self, tile: Tile) -> pygame.Rect:
        x, y = self.left + tile[0] * self.scale, self.top + tile[1] * self.scale_y
        return pygame.Rect(x, y, self.scale, self.scale_y)

    def place(self, point: Point) -> tuple[float, float]:
        """Of a point in the world, whose origin is the middle of the grid."""
        return self.bounds.centerx + point[0] * self.scale, self.bounds.centery + point[1] * self.scale_y

    def tile_at(self, x: float, y: float) -> Tile:
        """It may lie outside the grid."""
        return math.floor((x - self.left) / self.scale), math.floor((y - self.top) / self.scale_y)

    def nearest(self, tile: Tile) -> Tile:
        return min(max(tile[0], 0), self.grid[0] - 1), min(max(tile[1], 0), self.grid[1] - 1)

    def visible(self) -> tuple[range, range]:
        """The columns and the rows."""
        first, last = self.nearest(self.tile_at(0, 0)), self.nearest(self.tile_at(*self.size))
        return range(first[0], last[0] + 1), range(first[1], last[1] + 1)

    def centred_on(self, column: float, row: float) -> "Viewport":
        left, top = self.size[0] / 2 - column * self.scale, self.size[1] / 2 - row * self.scale_y
        return self.panned(left - self.left, top - self.top)

    def panned(self, right: float, down: float) -> "Viewport":
        """An edge of the grid goes no further than the middle, so the arena is never lost from sight."""
        x, y, bounds = self.size[0] // 2, self.size[1] // 2, self.bounds
        left = min(max(round(self.left + right), x - bounds.width), x)
        top = min(max(round(self.top + down), y - bounds.height), y)
        return Viewport(self.size, self.grid, self.scale, left, top)

    def zoomed(self, steps: int, x: float, y: float) -> "Viewport":
        """What is at (x, y) stays there. Zooming out ends with the whole arena in the middle."""
        whole = Viewport.fitting(self.size, self.grid)
        scales = [whole.scale, *(scale for scale in _ZOOMS if scale > whole.scale * 1.1)]
        scale = scales[min(max(scales.index(self.scale) + steps, 0), len(scales) - 1)]
        if scale == whole.scale:
            return whole
        left, top = (at - (at - edge) * scale / self.scale for at, edge in ((x, self.left), (y, self.top)))
        return Viewport(self.size, self.grid, scale, round(left), round(top)).panned(0, 0)
