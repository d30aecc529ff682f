"""A match being played or watched: joins the player's world to the stage, the HUD, sound and the recorder."""

from typing import TYPE_CHECKING

import pygame

from game.client.player import Player
from game.client.replay import Recorder
from game.view import palette
from game.view.app import App, Scene, Size
from game.view.hud import Hud
from game.view.language import _
from game.view.scenes.match_menu import Invitation, MatchMenu, QuitOnGuests
from game.view.scenes.watching import Watcher, watching_help
from game.view.widgets.controls import is_key
from game.view.world_view import WorldView

if TYPE_CHECKING:
    from game.view.scenes.connecting import ConnectingScene

_HEAD_COUNT = 2.0  # seconds between a host's questions about its other rooms


class MatchScene(Scene):
    def __init__(self, app: App, visit: "ConnectingScene", player: Player) -> None:
        super().__init__(app)
        self.visit = visit
        self.player = player
        world = player.world
        self.stage = WorldView(world, app.size)
        self.stage.control(player, app.settings.bindings)
        self.hud = Hud(world, self.stage.camera, app.settings, app.sound, app.size, player)
        self._watcher = Watcher(world, self.stage)
        self._recorder = Recorder(world)
        self._recording = True
        self._invite = visit.plan.hosted
        self._count_in = 0.0
        self._frames = 0
        self._watching = not world.my_id
        if self._watching:
            app.notices.add(watching_help())

    @property
    def waiting(self) -> bool:
        return not self.stage.ready

    @property
    def guests(self) -> int:
        """Other people who are playing on the player's own server."""
        if not self.visit.plan.hosted:
            return 0
        elsewhere = (room for room in self.player.rooms or () if room.name != self.player.connection.room)
        return sum(not other.bot for other in self.player.others) + sum(room.players for room in elsewhere)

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
            self.app.push(MatchMenu(self.app, self))
        else:
            self.stage.listening = not self.hud.typing
            self.stage.handle(event)
            self._watcher.handle(event)

    def update(self, dt: float) -> None:
        app, player, stage, hud = self.app, self.player, self.stage, self.hud
        player.update()
        if player.failure:
            self.visit.fail(player.failure)
            return
        self._record()
        if not (self._watching or player.world.my_id):  # the seat has gone to a newcomer
            self._watching = True
            app.capture_pointer(False)
        if self.visit.plan.hosted:
            self._host(dt)
        stage.shake, stage.flashes = app.settings.shake, app.settings.flashes
        stage.listening = app.top is self and not hud.typing
        self._watcher.update(dt)
        stage.update(0 if player.connection.paused else dt)
        hud.following, hud.frame_seconds = self._watcher.following, app.frame_seconds
        hud.update(dt)
        app.sound.hear(player.world, stage.camera)

    def draw(self, surface: pygame.Surface) -> None:
        self._frames += 1
        if self._frames == 2 and not self.stage.ready:
            # Painting the HUD's first cards fills a frame, so it gets one of the blank ones to itself.
            self.hud.draw(surface)
            surface.fill(palette.NIGHT)
            return
        self.stage.draw(surface)
        if self.app.top is self and self.stage.ready:
            self.hud.draw(surface)

    def resize(self, size: Size) -> None:
        self.stage.resize(size)
        self.hud.resize(size)

    def may_quit(self) -> bool:
        """Closing the window a second time means yes."""
        if not self.guests or isinstance(self.app.top, QuitOnGuests):
            return True
        self.app.push(QuitOnGuests(self.app, self.guests, self.app.quit))
        return False

    def close(self) -> None:
        self._recorder.close()

    def _record(self) -> None:
        self._recorder.update()
        if self._recording and (error := self._recorder.failure):
            self._recording = False
            self.app.notices.add(
                _("This match cannot be recorded: {cause}").format(cause=error.strerror or error)
            )

    def _host(self, dt: float) -> None:
        if self._invite:
            self._invite = False
            self.app.push(Invitation(self.app, self))
        self._count_in -= dt
        if self._count_in <= 0:
            self._count_in = _HEAD_COUNT
            self.player.list_rooms()
