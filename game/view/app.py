"""The window and its loop: a stack of scenes, of which the top one gets the input."""

import gc
import os
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Self

import pygame

from game.common.choices import LARGEST_WINDOW, SMALLEST_WINDOW
from game.common.folders import ASSETS
from game.view import palette
from game.view.input import gamepad, pointer
from game.view.input.keyboard import ShortcutFilter, by_place
from game.view.notices import Notices
from game.view.pacing import Pacer, frame_rate
from game.view.settings import SettingsFile
from game.view.sound import Sound
from game.view.text.language import _, set_language, system_language
from game.view.widgets.gamepad_hint import draw_gamepad_hint
from game.view.widgets.screen_keyboard import ScreenKeyboard
from net import Failure

Size = tuple[int, int]

_USUAL: Size = (1280, 720)
# pygame does not say how much of the screen is free, so these are allowances, in pixels.
_TITLE_BAR = 32
_FRAME_AND_TASKBAR: Size = (16, 96)
_LONGEST_STEP = 0.1  # seconds; after a stall, animations carry on instead of leaping
_YOUNG_OBJECTS = 500
_SDL_HINTS = {
    "SDL_IME_SHOW_UI": "1",  # the input method's own list of candidates
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",  # real pixels, not a stretched picture
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",  # the click that returns to the window counts
}
_NO_SCREEN = ("dummy", "offscreen")  # drivers whose refresh rate is made up
_HIDING = (pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN)
_SHOWING = (pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED, pygame.WINDOWSHOWN, pygame.WINDOWFOCUSGAINED)


class NoDisplay(Exception):
    """There is no screen to open a window on."""


@dataclass(eq=False)
class Scene:
    """One screen. It is made for `app.size`, and `resize` is called when that changes."""

    app: "App"
    failure: Failure | None = field(default=None, init=False)  # the one that this screen tells of
    overlay = False  # whether the nearest full scene beneath goes on running and shows through

    @property
    def waiting(self) -> bool:
        """Whether it is still loading or connecting."""
        return False

    @property
    def still(self) -> bool:
        """Whether nothing on it moves without input, so that a few frames a second are enough."""
        return False

    @property
    def notice_corner(self) -> tuple[int, int] | None:
        """Where notices start, if it has something in the window's bottom right corner that must be seen."""
        return None

    def show(self) -> None:
        """It has come to the top."""

    def hide(self) -> None:
        """It is no longer on top."""

    def handle(self, event: pygame.Event) -> None: ...

    def poll(self) -> None:
        """It has had all of the frame's events, and may act on what is held before anything is updated."""

    def update(self, dt: float) -> None: ...

    def update_covered(self, dt: float) -> None:
        """Called in place of `update` while a full scene hides it."""

    def draw(self, surface: pygame.Surface) -> None: ...

    def prepare(self, seconds: float) -> None:
        """Called between frames, with the time that it may spend on what later frames will need."""

    def resize(self, size: Size) -> None: ...

    def may_quit(self) -> bool:
        """Asked when the player closes the window. A scene that says no must ask the player instead."""
        return True

    def close(self) -> None:
        """It has left the stack for good. Called however the program ends."""


class App:
    def __init__(
        self, size: Size | None = None, language: str | None = None, *, unseen: bool = False
    ) -> None:
        """`size` and `language` override the saved settings. With `unseen`, no screen is needed."""
        for name, value in _SDL_HINTS.items():
            os.environ.setdefault(name, value)
        try:
            pygame.display.init()
        except pygame.error as error:
            raise NoDisplay(error) from error
        if pygame.display.get_driver() == "offscreen" and not (unseen or "SDL_VIDEODRIVER" in os.environ):
            raise NoDisplay("no display was found")
        self._refresh_rate = _refresh_rate()
        if self._refresh_rate:  # without one, SDL would imitate vsync with a sleep
            os.environ.setdefault("SDL_RENDER_VSYNC", "1")  # it counts where SDL presents through the GPU
        pygame.font.init()
        self._file = SettingsFile()
        self.settings = self._file.settings
        set_language(language or self.settings.language or system_language())

        self.window = pygame.Window(
            _("Brawl"), size or _opening_size(self.settings.window_size), resizable=True, allow_high_dpi=True
        )
        self.window.minimum_size = SMALLEST_WINDOW
        self._windowed_size = self.window.size
        self.window.set_icon(theme_picture("icon", 64))
        self.surface = self.window.get_surface()
        self.full_screen = False
        if self.settings.full_screen and not size:
            self.set_full_screen(True)
        pygame.key.stop_text_input()

        self.sound = Sound(self.settings)
        self.notices = Notices()
        self.gamepads = gamepad.Gamepads()
        self.screen_keyboard: ScreenKeyboard | None = None
        self.running = True
        self.frame_seconds = 0.0  # the last frame's work, without presenting it
        self.pacer = Pacer()
        self.scenes: list[Scene] = []
        self._sizes: dict[Scene, Size] = {}
        self._shown: Scene | None = None
        self._shortcuts = ShortcutFilter()
        self._report_settings()
        if not self.sound.available:
            self.notices.add(_("No sound device was found, so the game is silent."))

    @property
    def size(self) -> Size:
        return self.surface.get_size()

    @property
    def top(self) -> Scene:
        return self.scenes[-1]

    def push(self, scene: Scene) -> None:
        self.scenes.append(scene)
        self._sizes[scene] = self.size

    def pop(self) -> None:
        scene = self.scenes.pop()
        del self._sizes[scene]
        try:
            if scene is self._shown:
                self._shown = None
                scene.hide()
        finally:
            scene.close()
            self.save_settings()

    def replace(self, scene: Scene) -> None:
        self.pop()
        self.push(scene)

    def pop_to(self, scene: Scene) -> None:
        while self.top is not scene:
            self.pop()

    def quit(self) -> None:
        self.running = False

    def set_full_screen(self, on: bool) -> None:
        self.full_screen = self.settings.full_screen = on
        if on:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()
        self.surface = self.window.get_surface()

    def capture_pointer(self, on: bool) -> None:
        """For a fight: it becomes a crosshair, and stays inside the window."""
        self.window.grab_mouse = on
        side = max(32, self.window.size[1] // 28)  # a cursor is measured in points
        crosshair = pygame.Cursor((side // 2, side // 2), theme_picture("crosshair", side))
        with suppress(pygame.error):  # some drivers have no cursors
            pygame.mouse.set_cursor(crosshair if on else pygame.Cursor(pygame.SYSTEM_CURSOR_ARROW))

    def dress_newcomer(self) -> None:
        self._file.dress_newcomer()
        self.save_settings()

    def save_settings(self) -> None:
        try:
            self._file.save()
        except OSError as error:
            message = _("Your settings could not be saved in {path}: {cause}")
            self.notices.add(message.format(path=self._file.path, cause=error.strerror or error))
        self._report_settings()

    def run(self, frames: int | None = None) -> None:
        """Until the player quits, or for `frames` frames in which nothing was loading."""
        done = 0
        last = time.perf_counter()
        while self.running and done != frames:
            start = time.perf_counter()
            self.frame(min(start - last, _LONGEST_STEP))
            last, done = start, done + (not any(scene.waiting for scene in self._visible_scenes()))
            self._pace()

    def frame(self, dt: float) -> None:
        started = time.perf_counter()
        events = pygame.event.get()
        self.surface = self.window.get_surface()  # a new one after each change of size
        pointer.measure(self.surface.width, self.window.size[0])
        events = self.gamepads.translate([*map(pointer.in_pixels, events)], dt, self.settings.dead_zone)
        self.pacer.idle += dt
        self._remember_size()
        for event in filter(self._shortcuts.passes, events):
            self._settle()
            self._handle(by_place(event))
        self._settle()
        if self.scenes:
            self.top.poll()
        running = self._running_scenes()
        for scene in list(self.scenes):
            if scene in self._sizes:  # one beneath may have closed it just now
                (scene.update if scene in running else scene.update_covered)(dt)
        self._settle()
        self.sound.update()
        self.notices.update(dt)
        if self.pacer.draws:
            self._draw()
            self.frame_seconds = time.perf_counter() - started
            self.present()

    def present(self) -> None:
        self.window.flip()

    def prepare(self, seconds: float) -> None:
        if gc.get_count()[0] > _YOUNG_OBJECTS:
            gc.collect(1)  # little and often, between frames, so that Python does not do it within one
        for scene in reversed(self._visible_scenes()):
            started = time.perf_counter()
            scene.prepare(seconds)
            if (seconds := seconds - (time.perf_counter() - started)) <= 0:
                break

    def close(self) -> None:
        self.running = False
        with ExitStack() as steps:  # each step runs even if an earlier one raises
            steps.callback(self.window.destroy)
            steps.callback(pygame.mouse.set_visible, True)
            steps.callback(self.gamepads.close)
            steps.callback(self.save_settings)
            for _scene in self.scenes:
                steps.callback(self.pop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _pace(self) -> None:
        """Spends the time until the next frame: first on preparing, and then asleep."""
        pacer, scenes = self.pacer, self._visible_scenes()
        loading = any(scene.waiting for scene in scenes)
        in_menu = not loading and any(scene.overlay for scene in scenes)
        rate = frame_rate(self._refresh_rate, self.settings.frame_cap, in_menu)
        still = not loading and all(scene.still for scene in scenes)
        pacer.plan(time.perf_counter(), self.frame_seconds, rate, still)
        if pacer.spare:
            self.prepare(max(pacer.spare, pacer.due - time.perf_counter() if loading else 0))
        time.sleep(max(pacer.due - time.perf_counter(), 0))  # even no sleep lets the network thread run

    def _remember_size(self) -> None:
        """Only a size that the player gave it. The system can make it full screen without telling us."""
        size = self.window.size
        if (
            size != self._windowed_size
            and not self.full_screen
            and size not in pygame.display.get_desktop_sizes()
        ):
            self._windowed_size = size
            self.settings.window_size = _within_limits(*size)

    def _running_scenes(self) -> list[Scene]:
        first = max((index for index, scene in enumerate(self.scenes) if not scene.overlay), default=0)
        return self.scenes[first:]

    def _visible_scenes(self) -> list[Scene]:
        """The nearest full scene, and the top one over it."""
        return [scene for scene in self._running_scenes() if not scene.overlay or scene is self.top]

    def _settle(self) -> None:
        """Tells the scenes about the window's size and about who is on top."""
        if not self.scenes:
            self.quit()
            return
        for scene in self._running_scenes():
            if self._sizes[scene] != self.size:
                self._sizes[scene] = self.size
                scene.resize(self.size)
        while self._shown is not self.top:
            if self._shown:
                self._shown.hide()
            self._shown, self.screen_keyboard = self.top, None
            self._shown.show()
            self.pacer.wake()

    def _handle(self, event: pygame.Event) -> None:
        self._track(event)
        self._track_window(event)
        self._tell_of_gamepads(event)
        if event.type == pygame.QUIT:
            if all(scene.may_quit() for scene in list(self.scenes)):
                self.quit()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F11:
            self.set_full_screen(not self.full_screen)
        elif event.type == gamepad.TYPING_WANTED:
            self.screen_keyboard = ScreenKeyboard(event.field, self.settings.bindings.gamepad)
        elif keyboard := self.screen_keyboard:
            if typed := keyboard.translate(event):
                self.top.handle(typed)
            self.screen_keyboard = keyboard if keyboard.is_open else None
        elif self.scenes:
            self.top.handle(event)

    def _track(self, event: pygame.Event) -> None:
        """A change of device hides or shows the pointer, and lays a menu out again with its prompts."""
        bindings = self.settings.bindings
        device = bindings.gamepad
        bindings.track(event)
        if device != bindings.gamepad:
            pygame.mouse.set_visible(not bindings.gamepad)
            if self.scenes and self.top.overlay:
                self.top.resize(self.size)

    def _track_window(self, event: pygame.Event) -> None:
        if event.type in (*_HIDING, *_SHOWING):
            self.pacer.minimised = event.type in _HIDING
        elif event.type == pygame.WINDOWDISPLAYCHANGED:
            self._refresh_rate = _refresh_rate()
        self.pacer.wake()

    def _tell_of_gamepads(self, event: pygame.Event) -> None:
        if event.type == gamepad.PLUGGED_IN:
            self.notices.add(_("Gamepad connected: {name}").format(name=event.name))
        elif event.type == gamepad.UNPLUGGED:
            self.notices.add(_("Gamepad disconnected: {name}").format(name=event.name))

    def _draw(self) -> None:
        if all(scene.overlay for scene in self.scenes):
            self.surface.fill(palette.NIGHT)
        for scene in self._visible_scenes():
            scene.draw(self.surface)
        if self.screen_keyboard:
            self.screen_keyboard.draw(self.surface)
        elif self.settings.bindings.gamepad and self.scenes and self.top.overlay:
            draw_gamepad_hint(self.surface, self.settings.bindings.gamepad)
        if self.notices.showing:
            corners = (scene.notice_corner for scene in reversed(self._visible_scenes()))
            self.notices.draw(self.surface, next(filter(None, corners), None))

    def _report_settings(self) -> None:
        for message in self._file.take_notices():
            self.notices.add(message)


def _refresh_rate() -> int:
    """Of the fastest screen, since pygame does not say which one the window is on. 0 if it is not known."""
    return 0 if pygame.display.get_driver() in _NO_SCREEN else max(pygame.display.get_desktop_refresh_rates())


def _opening_size(remembered: Size | None) -> Size:
    """The window opens on the first screen, and shrinks to fit it in its own proportions."""
    width, height = remembered or _USUAL
    screen_width, screen_height = pygame.display.get_desktop_sizes()[0]
    still_fits = remembered and width <= screen_width and height <= screen_height - _TITLE_BAR
    if still_fits or pygame.display.get_driver() == "offscreen":
        return width, height
    across, down = _FRAME_AND_TASKBAR
    scale = min(1, (screen_width - across) / width, (screen_height - down) / height)
    return _within_limits(round(width * scale), round(height * scale))


def _within_limits(width: int, height: int) -> Size:
    (least_width, least_height), (most_width, most_height) = SMALLEST_WINDOW, LARGEST_WINDOW
    return min(max(width, least_width), most_width), min(max(height, least_height), most_height)


def theme_picture(name: str, side: int) -> pygame.Surface:
    return pygame.image.load_sized_svg(ASSETS / "theme" / f"{name}.svg", (side, side))
