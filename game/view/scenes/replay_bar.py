"""The strip under a replay: pause, the seek bar with its knock-outs, and speed."""

import pygame

from game.client.replay import Playback
from game.client.replay.playback import SPEEDS
from game.view import palette
from game.view.hud.cards import BODY, LEAD, SMALL, Card, Gui, shape
from game.view.hud.score_bar import clock_text
from game.view.input.gamepad import BINDABLE, button_label
from game.view.input.keyboard import key_label
from game.view.text.language import _

HEIGHT = 52
_ROW = 20  # the middle of the controls, from the strip's top
_LEFT, _RIGHT = 150, 140  # taken by what stands either side of the seek bar
_SIGNS = {
    "play": "M6 3 17 10 6 17Z",
    "pause": "M5 3H8.5V17H5ZM11.5 3H15V17H11.5Z",
    "slower": "M4 8.5H16V11.5H4Z",
    "faster": "M4 8.5H8.5V4H11.5V8.5H16V11.5H11.5V16H8.5V11.5H4Z",
}


class ReplayBar:
    """`parts` says where the controls lay when last drawn."""

    def __init__(self, playback: Playback, size: tuple[int, int]) -> None:
        self.parts: dict[str, pygame.Rect] = {}
        self._playback = playback
        self._gui = Gui(size)
        self.height = round(HEIGHT * self._gui.scale)
        # In thousandths, which bounds how many there can be.
        self._marks = frozenset(round(self._share(at), 3) for at in playback.replay.knock_outs)

    def part_at(self, position: tuple[int, int]) -> str | None:
        """A control's name, or "strip" between them."""
        return next((name for name in reversed(self.parts) if self.parts[name].collidepoint(position)), None)

    def time_at(self, x: int) -> float:
        replay, track = self._playback.replay, self.parts["track"]
        return replay.start + (x - track.left) / track.width * (replay.end - replay.start)

    def draw(self, surface: pygame.Surface, gamepad: str = "") -> None:
        gui, playback, replay = self._gui, self._playback, self._playback.replay
        y, length = gui.height - HEIGHT + _ROW, gui.width - _LEFT - _RIGHT
        hint = _(
            "Space: pause  ·  {j} / {l}: skip 5 s  ·  {q} / {e}: follow  ·  Arrow keys: camera  ·  Esc: leave"
        ).format_map({place: key_label(place) for place in "jlqe"})
        if gamepad:
            hint = _(
                "{a}: pause  ·  {lt} / {rt}: skip 5 s  ·  {lb} / {rb}: follow  ·  "
                "{x} / {y}: speed  ·  {b}: leave"
            ).format_map({button: button_label(button, gamepad) for button in BINDABLE})
        parts = {"strip": gui.lay(gui.card(_paint_strip, hint), (0, gui.height), "bottomleft")}
        stopped = playback.paused or playback.finished
        parts["pause"] = gui.lay(gui.card(_paint_button, "play" if stopped else "pause"), (28, y))
        times = " / ".join(clock_text((at - replay.start) / 1000) for at in (playback.world.time, replay.end))
        gui.lay(gui.card(_paint_label, times, BODY), (94, y))
        parts["track"] = gui.lay(gui.card(_paint_track, length, self._marks), (_LEFT, y), "midleft")
        played = length * self._share(playback.world.time)
        gui.lay(gui.card(Gui.panel, round(played), 6, palette.GOLD, 3), (_LEFT, y + 3), "midleft")
        gui.lay(gui.card(Gui.panel, 16, 16, palette.PAPER, 8, palette.INK), (_LEFT + played, y + 3))
        gui.lay(gui.card(_paint_label, f"{playback.speed:g}×", LEAD), (gui.width - 68, y))
        for name, x, limit in (("slower", 108, SPEEDS[0]), ("faster", 28, SPEEDS[-1])):
            button = gui.card(_paint_button, name, playback.speed != limit)
            parts[name] = gui.lay(button, (gui.width - x, y))
        gui.draw(surface)
        self.parts = parts

    def _share(self, time: float) -> float:
        replay = self._playback.replay
        return (time - replay.start) / max(1, replay.end - replay.start)


def _paint_strip(gui: Gui, hint: str) -> Card:
    card = gui.blank(gui.width, HEIGHT)
    card.picture.fill(palette.NIGHT)
    card.picture.fill(palette.PANEL_LIGHT, card.pixels((0, 0, gui.width, 2)))
    card.write(hint, (gui.width / 2, HEIGHT - 10), SMALL, palette.MUTED, "center")
    return card


def _paint_button(gui: Gui, sign: str, enabled: bool = True) -> Card:
    card = gui.panel(30, 28, palette.PANEL_LIGHT if enabled else palette.PANEL, radius=8)
    ink = palette.GOLD if enabled else palette.PANEL_LIGHT
    card.place(shape(18 * gui.scale, f'<path d="{_SIGNS[sign]}" fill="rgb{ink}"/>'), (15, 14))
    return card


def _paint_label(gui: Gui, words: str, size: float) -> Card:
    return gui.label(gui.measure(words, size) + 4, 24, words, size, palette.PAPER)


def _paint_track(gui: Gui, length: float, marks: frozenset[float]) -> Card:
    card = gui.blank(length, 28)
    card.plate((0, 14, length, 6), palette.PANEL_LIGHT, 3)
    for share in marks:
        card.picture.fill(palette.RED, card.pixels((share * (length - 2), 4, 2, 8)))
    return card
