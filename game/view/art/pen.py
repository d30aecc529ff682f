"""Draws outlines and sprites at places in the world, for shapes that change in every frame."""

import math
from collections.abc import Sequence

import pygame
import pygame.gfxdraw

from game.sim.units import Point
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import TILT, Camera
from game.view.palette import WHITE, Colour

# Square units that a frame may tint. Blending is slow, so a tint past this is left out, and its edge stays.
_TINT_ALLOWANCE = 70.0
TURN_STEP = 10  # degrees between the directions that are rasterised


class Pen:
    """For one frame. `lift` is a height above the ground, and all lengths are in units."""

    def __init__(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, now: float) -> None:
        self.surface, self.camera, self.sprites, self.now = surface, camera, sprites, now
        self._tint_left = _TINT_ALLOWANCE * camera.scale * camera.scale_y

    def place(
        self, outline: Sequence[Point], x: float, y: float, angle: float = 0, zoom: float = 1, lift: float = 0
    ) -> list[Point]:
        """The outline's points on the screen."""
        camera = self.camera
        left, top = camera.left + x * camera.scale, camera.top + y * camera.scale_y - lift * camera.scale
        cos, sin = math.cos(angle) * zoom, math.sin(angle) * zoom
        a, b, c, d = cos * camera.scale, sin * camera.scale, sin * camera.scale_y, cos * camera.scale_y
        return [(left + a * u - b * v, top + c * u + d * v) for u, v in outline]

    def fill(self, points: Sequence[Point], colour: Colour, edge: Colour | None = None) -> None:
        pygame.draw.polygon(self.surface, colour, points)
        if edge:
            pygame.draw.aalines(self.surface, edge, True, points)

    def stroke(self, points: Sequence[Point], colour: Colour, width: float, closed: bool = False) -> None:
        if (pixels := round(width * self.camera.scale)) > 1:
            pygame.draw.lines(self.surface, colour, closed, points, pixels)
        else:
            pygame.draw.aalines(self.surface, colour, closed, points)

    def tint(self, points: Sequence[Point], colour: Colour, alpha: int) -> None:
        if self._tint_left > 0:
            sides = zip(points, (*points[1:], points[0]), strict=True)
            self._tint_left -= abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in sides)) / 2
            pygame.gfxdraw.filled_polygon(self.surface, points, (*colour, alpha))

    def disc(self, x: float, y: float, radius: float, colour: Colour, alpha: int) -> None:
        """Five times as fast as `tint`, for a circle that keeps its size."""
        picture = self.sprites.disc(radius, colour, alpha)
        self.surface.blit(picture, picture.get_rect(center=self.camera.to_screen(x, y)))

    def stamp(
        self,
        name: str,
        x: float,
        y: float,
        colour: Colour = WHITE,
        *,
        zoom: float = 1,
        lift: float = 0,
        angle: float = 0,
        flat: bool = False,
    ) -> None:
        """A sprite, which lies level with the ground if `flat`. Its size and angle are rounded."""
        if zoom := round(zoom, 1):
            degrees = round(math.degrees(angle) / TURN_STEP) * TURN_STEP % 360
            left, top = self.camera.to_screen(x, y)
            sprite = self.sprites.item(name, colour, zoom, degrees, TILT if flat else 1)
            self.surface.blit(*sprite.at(left, top - round(lift * self.camera.scale)))
