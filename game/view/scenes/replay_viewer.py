"""Watching a replay."""

import pygame

from game.client.replay import Fault, Playback, ReplayError
from game.client.replay.playback import SPEEDS
from game.view.app import App, Scene, Size
from game.view.hud import Hud
from game.view.scenes.replay_bar import ReplayBar
from game.view.scenes.watching import Watcher
from game.view.text.language import _
from game.view.world_view import WorldView

_SKIP = 5000  # ms
_SETTLE = 5.0  # seconds that pass in the view at a seek, so that no effect of the old moment is left
_FASTEST_HEARD = 2  # at higher speeds the effects would only be a din
_KEYS = {
    pygame.K_SPACE: "pause",
    pygame.K_k: "pause",
    pygame.K_j: "back",
    pygame.K_l: "forward",
    pygame.K_MINUS: "slower",
    pygame.K_EQUALS: "faster",
    pygame.K_PLUS: "faster",
    pygame.K_ESCAPE: "leave",
}


def explain(error: ReplayError) -> str:
    return _(error.fault).format(file=error.path.name)


class ReplayViewer(Scene):
    def __init__(self, app: App, playback: Playback) -> None:
        super().__init__(app)
        self.playback = playback
        self.bar = ReplayBar(playback, app.size)
        self.world_view = WorldView(playback.world, self._view_size)
        self.world_view.follow(playback.replay.header.subject or next(iter(playback.world.fighters), None))
        self._watcher = Watcher(playback.world, self.world_view, app.settings.bindings)
        self._hud = Hud(playback.world, self.world_view.camera, app.settings, app.sound, self._view_size)
        self._dragging = False
        self._sought: float | None = None  # only the last seek of a frame is made
        replay = playback.replay
        if fault := Fault.DAMAGED if playback.world.time > replay.start else replay.fault:
            app.notices.add(explain(ReplayError(replay.path, fault)))

    @property
    def waiting(self) -> bool:
        return not self.world_view.ready

    @property
    def still(self) -> bool:
        return self.world_view.still

    @property
    def notice_corner(self) -> tuple[int, int]:
        return self._view_size

    def prepare(self, seconds: float) -> None:
        self.world_view.prepare(seconds)

    def handle(self, event: pygame.Event) -> None:
        left_button = getattr(event, "button", None) == pygame.BUTTON_LEFT
        if event.type == pygame.KEYDOWN and event.key in _KEYS:
            self._act(_KEYS[event.key])
        elif event.type == pygame.MOUSEBUTTONDOWN and left_button and (part := self.bar.part_at(event.pos)):
            self._dragging = part == "track"
            self._act(part)
        elif not self._hud.handle(event):
            self._watcher.handle(event)
        if (event.type == pygame.MOUSEBUTTONUP and left_button) or event.type == pygame.WINDOWFOCUSLOST:
            self._dragging = False
        elif self._dragging and event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self._sought = self.bar.time_at(event.pos[0])

    def update(self, dt: float) -> None:
        playback, world, settings = self.playback, self.playback.world, self.app.settings
        before, sought, self._sought = world.time, self._sought, None
        try:
            if sought is None:
                playback.update(0 if self._dragging else dt)
            else:
                playback.seek(sought)
        except ReplayError as error:  # the rest may be whole, so the viewer stays open
            sought = world.time if sought is None else sought
            playback.seek_past_damage(sought, backwards=sought < before)
            playback.paused, world.events = True, []
            self.app.notices.add(explain(error))
        self.world_view.shake, self.world_view.flashes = settings.shake, settings.flashes
        self._watcher.update(dt)
        self.world_view.update((world.time - before) / 1000 if sought is None else _SETTLE, dt)
        self._hud.following = self.world_view.followed
        self._hud.update(dt)
        if playback.speed <= _FASTEST_HEARD and sought is None:
            self.app.sound.hear(world, self.world_view.camera)

    def draw(self, surface: pygame.Surface) -> None:
        view = surface.subsurface((0, 0), self._view_size)
        self.world_view.draw(view)
        if self.world_view.ready:
            self._hud.draw(view)
        self.bar.draw(surface, self.app.settings.bindings.gamepad)

    def resize(self, size: Size) -> None:
        self.bar, self._dragging = ReplayBar(self.playback, size), False
        self.world_view.resize(self._view_size)
        self._hud.resize(self._view_size)

    @property
    def _view_size(self) -> Size:
        return self.app.size[0], self.app.size[1] - self.bar.height

    def _act(self, command: str) -> None:
        playback = self.playback
        match command:
            case "pause" if playback.finished:
                self._sought, playback.paused = playback.replay.start, False
            case "pause":
                playback.paused = not playback.paused
            case "back" | "forward":
                start = playback.world.time if self._sought is None else self._sought
                self._sought = start + (_SKIP if command == "forward" else -_SKIP)
            case "slower" | "faster":
                step = SPEEDS.index(playback.speed) + (1 if command == "faster" else -1)
                playback.speed = SPEEDS[min(max(step, 0), len(SPEEDS) - 1)]
            case "leave":
                self.app.pop()
