"""What hangs in the air over the whole view: drifting motes, and the storm outside the closing ring."""

import math

import pygame

from game.view.art.sheets import Sprite
from game.view.art.studio import Studio
from game.view.art.theme import scatter
from game.view.camera import Camera

_MOTES = 22
_STORM_DIM = (40, 78, 12)  # taken from every pixel, which is ten times as fast as blending a tint
_FLAME_GAP = 0.46  # units along the ring
_BAND = 0.16  # units; the flames hide steps of this height in the storm's edge


def draw_motes(surface: pygame.Surface, camera: Camera, motes: list[Sprite], now: float) -> None:
    width, height = camera.size
    blits = []
    for index in range(_MOTES):
        pace = 0.5 + index / _MOTES
        x = (
            scatter(index, 0)
            + camera.left
            + (now * pace * 0.7 + math.sin(now * 1.3 + index) * 0.3) * camera.scale
        )
        y = scatter(index, 1) + camera.top + now * pace * 0.55 * camera.scale
        corner = int(x) % (width + 2 * camera.scale), int(y) % (height + 2 * camera.scale)
        blits.append(motes[index % len(motes)].at(corner[0] - camera.scale, corner[1] - camera.scale))
    surface.fblits(blits)


class Storm:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._band = pygame.Surface((camera.size[0], max(2, round(_BAND * camera.scale_y))))
        self._band.fill(_STORM_DIM)

    def draw(self, surface: pygame.Surface, studio: Studio, radius: float, now: float) -> None:
        """Darkens all that is further than `radius` from the arena's middle."""
        camera = self._camera
        width, height = self._band.get_size()
        edge = radius + 0.2  # so that the flames begin where the harm does
        strips = []
        for top in range(0, camera.size[1], height):
            y = (top + height / 2 - camera.top) / camera.scale_y
            gap = round(math.sqrt(max(0.0, edge * edge - y * y)) * camera.scale)
            strips.append((self._band, (min(camera.left - gap - width, 0), top)))
            strips.append((self._band, (max(camera.left + gap, 0), top)))
        surface.fblits(strips, pygame.BLEND_RGB_SUB)

        # Counted from the top both ways, so that flames leave at the bottom as the ring closes.
        half = round(math.pi * edge / _FLAME_GAP)
        flames = []
        for index in sorted(range(-half + 1, half + 1), key=abs):
            angle = index * _FLAME_GAP / edge
            x, y = math.sin(angle) * edge, -math.cos(angle) * edge
            if camera.sees(x, y):
                luck = scatter(index, 0)
                flame = studio.item(f"flame-{int(now * 9 + luck % 30 / 10) % 3}", zoom=0.9 + luck % 3 * 0.15)
                flames.append(flame.at(*camera.to_screen(x, y)))
        surface.fblits(flames)
