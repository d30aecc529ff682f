"""Buttons, and the controls that step through values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import pygame

from game.view import palette
from game.view.input.keyboard import CONFIRM, is_click, is_key
from game.view.plates import plate
from game.view.text.language import _
from game.view.widgets.button_face import Style as Style
from game.view.widgets.page import Control, Label

T = TypeVar("T")

_ARROWS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}


@dataclass(eq=False)
class Button(Control):
    action: Callable[[], object]
    style: Style = "plain"
    size: float = 18

    def __post_init__(self) -> None:
        super().__post_init__()
        self.page.button_face(self.box, self.style, self._press)
        x, y, width, height = self.box
        Label(self.page, (x + 8, y, width - 16, height), self.name, self.size, palette.WHITE, "centre", True)

    def handle(self, event: pygame.Event) -> bool:
        if pressed := is_key(event, *CONFIRM):
            self._press()
        return pressed

    def _press(self) -> None:
        self.page.sound.play("click")
        self.action()


class _Stepper(Control):
    """A value between two arrows. Left and Right press them."""

    def __post_init__(self) -> None:
        super().__post_init__()
        page, (x, y, width, height) = self.page, self.box
        self._between = (x + height + 4, y, width - 2 * height - 8, height)
        for left, arrow, step in ((x, "◀", -1), (x + width - height, "▶", 1)):
            square = (left, y, height, height)
            page.button_face(square, "plain", partial(self._press, step))
            Label(page, square, arrow, 11, palette.GOLD, "centre")

    def handle(self, event: pygame.Event) -> bool:
        if pressed := is_key(event, *_ARROWS):
            self._press(_ARROWS[event.key])
        return pressed

    def draw_under(self, surface: pygame.Surface) -> None:
        surface.blit(plate(self.rect.size, self.page.px(10), palette.NIGHT), self.rect)

    def _press(self, step: int) -> None:
        self._step(step)
        self.page.sound.play("click")

    def _step(self, step: int) -> None:
        raise NotImplementedError


@dataclass(eq=False)
class Chooser(_Stepper, Generic[T]):
    """One of `options`, which maps each value to its caption."""

    options: Mapping[T, str]
    value: T
    changed: Callable[[T], object]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.value = self.value if self.value in self.options else next(iter(self.options))
        self._label = Label(self.page, self._between, self.options[self.value], 16, align="centre")

    def handle(self, event: pygame.Event) -> bool:
        clicked = is_click(event) and self.page.rect(self._between).collidepoint(event.pos)
        if clicked or is_key(event, *CONFIRM):
            self._press_middle()
            return True
        return super().handle(event)

    def _press_middle(self) -> None:
        self._press(1)

    def _step(self, step: int) -> None:
        values = list(self.options)
        self.value = values[(values.index(self.value) + step) % len(values)]
        self._label.set(self.options[self.value])
        self.changed(self.value)


def on_off() -> dict[bool, str]:
    return {True: _("On"), False: _("Off")}


@dataclass(eq=False)
class Slider(_Stepper):
    """A share from 0 to 1, which can also be clicked or dragged."""

    value: float
    changed: Callable[[float], object]
    _dragging = False

    def __post_init__(self) -> None:
        super().__post_init__()
        x, y, width, height = self._between
        self._track = self.page.rect((x + 8, y + height / 2 - 4, width - 16, 8))

    def point(self, event: pygame.Event) -> None:
        if is_click(event):
            self._dragging = self.page.rect(self._between).collidepoint(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP and self._dragging:
            self._dragging = False
            self.page.sound.play("click")
        if self._dragging and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            self._set((event.pos[0] - self._track.left) / self._track.width)

    def draw_under(self, surface: pygame.Surface) -> None:
        super().draw_under(surface)
        track, side = self._track, self.page.px(16)
        filled = round(track.width * self.value)
        surface.blit(plate(track.size, track.height // 2, palette.PANEL_LIGHT), track)
        bar = plate(track.size, track.height // 2, palette.ORANGE)
        surface.blit(bar, track, (0, 0, filled, track.height))
        knob = plate((side, side), side // 2, palette.GOLD)
        surface.blit(knob, knob.get_rect(center=(track.left + filled, track.centery)))

    def _step(self, step: int) -> None:
        self._set(self.value + step / 10)

    def _set(self, value: float) -> None:
        self.value = round(min(1.0, max(0.0, value)), 2)
        self.changed(self.value)
