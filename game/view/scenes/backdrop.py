"""The bot match that plays behind the menus."""

import pygame

from game.client.exhibition import Exhibition
from game.view import palette
from game.view.app import App, Scene, Size
from game.view.stage import Stage

_OFF_CENTRE = 0.17  # of the window's width; the menus stand on the left
_BOTS = 10


class Backdrop(Scene):
    """Blank until it is told what to play, so that `brawl play` spends nothing on it."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.stage: Stage | None = None
        self._exhibition: Exhibition | None = None
        self._playing = ("", "")
        self._star = 0

    @property
    def waiting(self) -> bool:
        return bool(self.stage and not self.stage.ready)

    def play(self, mode: str, arena: str) -> None:
        if (mode, arena) != self._playing:
            self._playing = mode, arena
            self._exhibition = Exhibition(mode, arena, _BOTS)
            self.stage = Stage(self._exhibition.world, self.app.size)
            self.stage.labels = self.stage.shake = False

    def update(self, dt: float) -> None:
        if not (self._exhibition and self.stage):
            return
        self._exhibition.update(dt)
        fighters, camera = self._exhibition.world.fighters, self.stage.camera
        if not ((star := fighters.get(self._star)) and star.alive):
            standing = (fighter for fighter in fighters.values() if fighter.alive)
            star = min(standing, key=lambda f: abs(f.x - camera.x) + abs(f.y - camera.y), default=None)
        if star:
            self._star = star.id
            self.stage.follow(None)  # so that the pan starts from where the camera is
            self.stage.pan(star.x - _OFF_CENTRE * camera.size[0] / camera.scale - camera.x, star.y - camera.y)
        self.stage.flashes = self.app.settings.flashes
        self.stage.update(dt)

    def draw(self, surface: pygame.Surface) -> None:
        if self.stage:
            self.stage.draw(surface)
        else:
            surface.fill(palette.NIGHT)

    def resize(self, size: Size) -> None:
        if self.stage:
            self.stage.resize(size)
