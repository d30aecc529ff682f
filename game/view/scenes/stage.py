"""A close view of a Showcase, in a box of a menu."""

import pygame

from game.client.dojo.showcase import Showcase
from game.view import palette
from game.view.app import App
from game.view.input.bindings import Bindings
from game.view.world_view import WorldView

_UNITS_ACROSS = 14.5
_BUDGET = 0.008  # seconds of a frame for making pictures
_PLAYS_FOR = 30.0  # seconds after the last input
_LIFT = 0.6  # units; a figure stands above its place


class _EagerView(WorldView):
    """A menu can spare more of a frame than a fight, and a new choice must not show as the old one."""

    def update(self, dt: float, camera_dt: float | None = None) -> None:
        super().update(dt, camera_dt)
        self._context.art.sprites.set_budget(_BUDGET)


class Stage:
    def __init__(self, app: App, showcase: Showcase, audible: bool) -> None:
        self._audible = audible
        self._rect = pygame.Rect()
        self._app = app
        self._showcase = showcase
        self.world_view = _EagerView(showcase.world, app.size)
        self.world_view.control(showcase.player, Bindings())  # for the looks of the player's own fighter
        self.world_view.camera.close_up = _UNITS_ACROSS
        self.world_view.shake = self.world_view.listening = False

    def place(self, rect: pygame.Rect, radius: int) -> None:
        if rect == self._rect:
            return
        self._rect = rect
        self._canvas = pygame.Surface(rect.size)
        self._frame = _frame(rect.size, radius)
        self.world_view.resize(self._canvas.size)

    def update(self, dt: float) -> None:
        world_view, showcase = self.world_view, self._showcase
        dt *= world_view.ready * self._app.pacer.liveliness(_PLAYS_FOR)
        showcase.update(dt)
        world_view.flashes = self._app.settings.flashes
        world_view.follow(None)
        world_view.camera.jump_to(showcase.centre[0], showcase.centre[1] - _LIFT)
        world_view.pan(0, 0)  # which keeps the camera there
        world_view.update(dt)
        if self._audible:
            self._app.sound.hear(showcase.world, world_view.camera)

    def draw(self, surface: pygame.Surface) -> None:
        self.world_view.draw(self._canvas)
        surface.blit(self._canvas, self._rect)
        surface.blit(self._frame, self._rect)


def _frame(size: tuple[int, int], radius: int) -> pygame.Surface:
    """Rounds the picture's corners."""
    frame = pygame.Surface(size)
    frame.fill(palette.PANEL)
    edge = max(2, radius // 4)
    pygame.draw.rect(frame, palette.INK, frame.get_rect(), border_radius=radius)
    pygame.draw.rect(frame, "black", frame.get_rect().inflate(-2 * edge, -2 * edge), 0, radius - edge)
    frame.set_colorkey("black", pygame.RLEACCEL)
    return frame
