"""Fades a panel while a fighter is behind it."""

from game.client.world import ClientWorld
from game.sim.units import RADIUS
from game.view.art.tags import BAR_LIFT
from game.view.camera import TILT, Camera
from game.view.hud.cards import Box

_FAINTEST = 0.62  # the panel must stay readable, since it matters most when enemies are near
_RATE = 6.0  # of full opacity a second


class GivingWay:
    def __init__(self, world: ClientWorld, camera: Camera) -> None:
        self.opacity = 1.0
        self._world = world
        self._camera = camera

    def update(self, dt: float, panel: Box, scale: float) -> None:
        x, y, width, height = (length * scale for length in panel)
        (left, top), (right, bottom) = map(self._camera.to_world, ((x, y), (x + width, y + height)))
        left, right, top, bottom = left - RADIUS, right + RADIUS, top - RADIUS, bottom + BAR_LIFT / TILT
        fighters = self._world.fighters.values()
        covers = any(top < f.y < bottom and left < f.x < right and f.alive for f in fighters)
        self.opacity = min(max(self.opacity + (-_RATE if covers else _RATE) * dt, _FAINTEST), 1)
