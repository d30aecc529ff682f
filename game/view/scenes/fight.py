"""What a match and the dojo share: a player's world, fed to the view, the HUD and the sound."""

import time

import pygame

from game.client.player import Player
from game.sim.facts import Phase
from game.view.app import App, Scene, Size
from game.view.hud import Hud
from game.view.input.gamepad import UNPLUGGED, button_label, is_button
from game.view.input.keyboard import is_key
from game.view.input.rumble import strongest_rumble
from game.view.settings import Settings
from game.view.text.language import _
from game.view.world_view import WorldView


class FightScene(Scene):
    """Alone on their own server, a player finds the fight paused while it loads or a menu covers it."""

    def __init__(self, app: App, player: Player, hud_settings: Settings | None = None) -> None:
        super().__init__(app)
        self.player, world = player, player.world
        self.world_view = WorldView(world, app.size)
        self.world_view.control(player, app.settings.bindings)
        self.hud = Hud(
            world, self.world_view.camera, hud_settings or app.settings, app.sound, app.size, player
        )
        self._pause(True)
        self._loaded = self._told_of_menu = False

    @property
    def waiting(self) -> bool:
        return not self.world_view.ready

    @property
    def still(self) -> bool:
        return self.world_view.still

    def prepare(self, seconds: float) -> None:
        until = time.perf_counter() + seconds
        self.hud.prepare(seconds)
        self.world_view.prepare(until - time.perf_counter())

    def open_menu(self) -> None:
        raise NotImplementedError

    def show(self) -> None:
        if self._loaded:
            self._pause(False)
        self.app.capture_pointer(bool(self.player.world.my_id))

    def hide(self) -> None:
        if self.world_view.local:
            self.world_view.local.let_go()  # while the stop can still be ordered
        self._pause(True)
        self.app.capture_pointer(False)
        self.hud.close()

    def handle(self, event: pygame.Event) -> None:
        if event.type == UNPLUGGED and event.had_controls and self.app.settings.bindings.gamepad:
            self.open_menu()
        elif self.hud.handle(event):
            return
        elif is_key(event, pygame.K_ESCAPE) and not is_button(event, "b"):
            self.open_menu()
        else:
            self.world_view.listening = not self.hud.typing
            self._on_world_input(event)

    def poll(self) -> None:
        if self.world_view.local and not self.hud.typing:
            self.world_view.local.walk_held_way()

    def draw(self, surface: pygame.Surface) -> None:
        self._draw_world(surface)
        if self.app.top is self and self.world_view.ready:
            self._draw_hud(surface)

    def resize(self, size: Size) -> None:
        self.world_view.resize(size)
        self.hud.resize(size)

    def close(self) -> None:
        self.hud.close()  # which saves what was done while a menu was open

    def _present(self, dt: float) -> None:
        """Call after each update of the player."""
        app, player, world_view, hud = self.app, self.player, self.world_view, self.hud
        world_view.shake, world_view.flashes = app.settings.shake, app.settings.flashes
        world_view.listening = app.top is self and not hud.typing
        if world_view.local:
            world_view.local.aim_help = app.settings.aim_help
        world_view.update(0 if player.connection.paused else dt)
        hud.following, hud.frame_seconds = world_view.followed, app.frame_seconds
        hud.update(dt)
        app.sound.hear(player.world, world_view.camera)
        if app.settings.bindings.gamepad:
            self._present_to_gamepad()
        if world_view.ready and not self._loaded:
            self._loaded = True
            if app.top is self:
                self._pause(False)

    def _pause(self, paused: bool) -> None:
        """Only its owner pauses a party, and never by opening a menu."""
        if not self.player.party:
            self.player.pause(paused)

    def _present_to_gamepad(self) -> None:
        """A lobby's or a ballot's buttons take only the mouse, so it is told that the menu has them too."""
        app, player, phase = self.app, self.player, self.player.world.phase
        if app.settings.rumble and (rumble := strongest_rumble(player.world)):
            app.gamepads.rumble(*rumble)
        has_buttons = player.candidates or (player.party and phase in (Phase.LOBBY, Phase.RESULTS))
        if has_buttons and not self._told_of_menu and app.top is self:
            start = button_label("start", app.settings.bindings.gamepad)
            app.notices.add(_("Press {start} to reach the panel's buttons.").format(start=start))
        self._told_of_menu = bool(has_buttons)

    def _on_world_input(self, event: pygame.Event) -> None:
        self.world_view.handle(event)

    def _draw_world(self, surface: pygame.Surface) -> None:
        self.world_view.draw(surface)

    def _draw_hud(self, surface: pygame.Surface) -> None:
        self.hud.draw(surface)
