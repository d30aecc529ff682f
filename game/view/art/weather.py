"""Effects that cover the whole view: drifting motes, and the storm outside the closing ring."""

import math

import pygame

from game.view.art.sheets import Blit, Sprite
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import TILT, Camera

_MOTES = 16
_STORM_DIM = (40, 78, 12)  # taken from every pixel, which is ten times as fast as blending a tint
_FLAME_GAP = 0.52  # units along the ring
_BAND = 0.2  # units; the flames hide steps of this height in the storm's edge


def draw_motes(surface: pygame.Surface, camera: Camera, motes: list[Sprite], now: float) -> None:
    width, height = camera.size
    blits = []
    for index in range(_MOTES):
        pace = 0.5 + index / _MOTES
        x = index * 7919 + camera.left + (now * pace * 0.7 + math.sin(now * 1.3 + index) * 0.3) * camera.scale
        y = index * index * 541 + camera.top + now * pace * 0.55 * camera.scale
        corner = int(x) % (width + 2 * camera.scale), int(y) % (height + 2 * camera.scale)
        blits.append(motes[index % len(motes)].at(corner[0] - camera.scale, corner[1] - camera.scale))
    surface.fblits(blits)


class Storm:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._band = pygame.Surface((camera.size[0], max(2, round(_BAND * camera.scale_y))))
        self._band.fill(_STORM_DIM)

    def draw(self, surface: pygame.Surface, sprites: SpriteCache, radius: float, now: float) -> None:
        """Darkens all that is further than `radius` from the arena's middle."""
        edge = radius + 0.2  # so that the flames begin where the harm does
        surface.fblits(self._strips(edge), pygame.BLEND_RGB_SUB)
        surface.fblits(self._flames(edge, sprites, now))

    def _strips(self, edge: float) -> list[Blit]:
        camera, band = self._camera, self._band
        width, height = band.get_size()
        middle, reach = camera.left, (edge * camera.scale) ** 2
        strips = []
        for top in range(0, camera.size[1], height):
            spare = reach - ((top + height / 2 - camera.top) / TILT) ** 2
            gap = int(math.sqrt(spare)) if spare > 0 else 0
            if middle > gap:
                strips.append((band, (min(middle - gap - width, 0), top)))
            if middle + gap < width:
                strips.append((band, (max(middle + gap, 0), top)))
        return strips

    def _flames(self, edge: float, sprites: SpriteCache, now: float) -> list[Blit]:
        """Counted down both sides from the top, so that flames leave at the bottom as the ring closes."""
        camera, tick = self._camera, now * 9
        left, top, right, bottom = camera.view
        shapes = [sprites.item(f"flame-{shape}", zoom=zoom) for shape, zoom in enumerate((1.15, 1.05, 1.25))]
        flames = []
        for index in range(round(math.pi * edge / _FLAME_GAP)):
            angle = (index + 0.5) * _FLAME_GAP / edge
            if top < (y := -math.cos(angle) * edge) < bottom:
                shape, across = shapes[int(tick + index * 1.37) % len(shapes)], math.sin(angle) * edge
                flames += [shape.at(*camera.to_screen(x, y)) for x in (-across, across) if left < x < right]
        return flames
