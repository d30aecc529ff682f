"""A match being played or watched. It feeds the player's world to the view, HUD, sound and recorder."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from game.client.player import Player
from game.client.replay import Recorder
from game.view import palette
from game.view.app import Scene, Size
from game.view.hud import Hud
from game.view.input.keyboard import is_key
from game.view.scenes.hosting import Hosting, QuitOnGuests
from game.view.scenes.watching import Watcher, watching_help
from game.view.text.language import _
from game.view.world_view import WorldView
from net import Failure


@dataclass(eq=False)
class MatchScene(Scene):
    player: Player
    hosting: Hosting | None
    open_menu: Callable[[], None]
    on_failure: Callable[[Failure], None]

    def __post_init__(self) -> None:
        app, player, world = self.app, self.player, self.player.world
        self.world_view = WorldView(world, app.size)
        self.world_view.control(player, app.settings.bindings)
        self.hud = Hud(world, self.world_view.camera, app.settings, app.sound, app.size, player)
        self._watcher = Watcher(world, self.world_view)
        self._recorder = Recorder(world)
        self._recording = True
        self._frames = 0
        self._watching = not world.my_id
        if self._watching:
            app.notices.add(watching_help())

    @property
    def waiting(self) -> bool:
        return not self.world_view.ready

    def show(self) -> None:
        self.player.pause(False)
        self.app.capture_pointer(not self._watching)

    def hide(self) -> None:
        self.player.pause(True)
        self.app.capture_pointer(False)
        self.hud.close()
        self._watcher.let_go()

    def handle(self, event: pygame.Event) -> None:
        if self.hud.handle(event):
            self._watcher.let_go()
        elif is_key(event, pygame.K_ESCAPE):
            self.open_menu()
        else:
            self.world_view.listening = not self.hud.typing
            self.world_view.handle(event)
            self._watcher.handle(event)

    def update(self, dt: float) -> None:
        app, player, world_view, hud = self.app, self.player, self.world_view, self.hud
        player.update()
        if player.failure:
            self.on_failure(player.failure)
            return
        self._record()
        if not (self._watching or player.world.my_id):  # the seat has gone to a newcomer
            self._watching = True
            app.capture_pointer(False)
        if self.hosting:
            self.hosting.update(dt)
        world_view.shake, world_view.flashes = app.settings.shake, app.settings.flashes
        world_view.listening = app.top is self and not hud.typing
        self._watcher.update(dt)
        world_view.update(0 if player.connection.paused else dt)
        hud.following, hud.frame_seconds = world_view.followed, app.frame_seconds
        hud.update(dt)
        app.sound.hear(player.world, world_view.camera)

    def draw(self, surface: pygame.Surface) -> None:
        self._frames += 1
        if self._frames == 2 and not self.world_view.ready:
            # Painting the HUD's first cards fills a frame, so it gets one of the blank ones to itself.
            self.hud.draw(surface)
            surface.fill(palette.NIGHT)
            return
        self._draw_world(surface)
        if self.app.top is self and self.world_view.ready:
            self.hud.draw(surface)

    def resize(self, size: Size) -> None:
        self.world_view.resize(size)
        self.hud.resize(size)

    def may_quit(self) -> bool:
        """Closing the window a second time means yes."""
        if not (self.hosting and self.hosting.guests) or isinstance(self.app.top, QuitOnGuests):
            return True
        self.hosting.confirm(self.app.quit)
        return False

    def close(self) -> None:
        self._recorder.close()

    def _draw_world(self, surface: pygame.Surface) -> None:
        self.world_view.draw(surface)

    def _record(self) -> None:
        self._recorder.update()
        if self._recording and (error := self._recorder.failure):
            self._recording = False
            self.app.notices.add(
                _("This match cannot be recorded: {cause}").format(cause=error.strerror or error)
            )
