"""The bot match that plays behind the menus."""

import pygame

from game.client.demo_match import DemoMatch
from game.client.events import Attack
from game.client.world import ClientWorld
from game.view import palette
from game.view.app import Scene, Size
from game.view.world_view import WorldView

_OFF_CENTRE = 0.17  # of the window's width; the menus stand on the left
_BOTS = 10
_HOLD = 3.0  # seconds with one fighter
_PLAYS_FOR = 3.0  # seconds after the last input; a menu that is left open should cost next to nothing
_EASE = 0.2  # slows the camera, so that it does not draw the eye from the menus


class Backdrop(Scene):
    """Blank until it is told what to play, so that `brawl play` spends nothing on it."""

    world_view: WorldView | None = None
    _playing = ("", "")
    _frozen: pygame.Surface | None = None  # the last picture, while the match stands still
    _followed, _held_for = 0, _HOLD

    @property
    def waiting(self) -> bool:
        return bool(self.world_view and not self.world_view.ready)

    @property
    def still(self) -> bool:
        return not (self.waiting or self.app.pacer.liveliness(_PLAYS_FOR))

    def play(self, mode: str, arena: str) -> None:
        if (mode, arena) != self._playing:
            self._playing = mode, arena
            self._demo = DemoMatch(mode, arena, _BOTS)
            self.world_view = WorldView(self._demo.world, self.app.size)
            self.world_view.labels = self.world_view.shake = False

    def update(self, dt: float) -> None:
        if not self.world_view or self.still:
            return
        self._frozen = None
        dt *= self.app.pacer.liveliness(_PLAYS_FOR)
        self._demo.update(dt)
        self._steer_camera(self._demo.world, self.world_view, dt)
        self.world_view.flashes = self.app.settings.flashes
        self.world_view.update(dt)

    def draw(self, surface: pygame.Surface) -> None:
        if self._frozen:
            surface.blit(self._frozen)
        elif self.world_view:
            self.world_view.draw(surface)
            self._frozen = surface.copy() if self.still else None
        else:
            surface.fill(palette.NIGHT)

    def prepare(self, seconds: float) -> None:
        if self.world_view:
            self.world_view.load()

    def resize(self, size: Size) -> None:
        self._frozen = None
        if self.world_view:
            self.world_view.resize(size)

    def _steer_camera(self, world: ClientWorld, world_view: WorldView, dt: float) -> None:
        """Drifts towards the latest attack that can be shown clear of the menus."""
        self._held_for += dt
        clear = -world.arena.width / 6
        for event in world.events:
            if isinstance(event, Attack) and self._held_for > _HOLD and event.fighter.x > clear:
                self._followed, self._held_for = event.fighter.id, 0
        if fighter := world.fighters.get(self._followed):
            camera = world_view.camera
            aside = _OFF_CENTRE * camera.size[0] / camera.scale
            world_view.follow(None)  # so that the pan starts from where the camera is
            world_view.pan((fighter.x - aside - camera.x) * _EASE, (fighter.y - camera.y) * _EASE)
