"""A line of text that takes typing, pasting and an input method."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from game.view import palette
from game.view.input import pointer
from game.view.input.gamepad import ask_for_screen_keyboard, button_of, is_button
from game.view.input.keyboard import ENTER, is_click, is_key
from game.view.input.line_editor import LineEditor, Shown
from game.view.plates import draw_plate
from game.view.widgets.page import Control, Label

_FOCUS_KEYS = (pygame.K_TAB, pygame.K_UP, pygame.K_DOWN, pygame.K_ESCAPE)


@dataclass(eq=False)
class Entry(Control):
    """`changed` is called after every edit. Enter calls `submit`."""

    initial: str
    limit: int
    changed: Callable[[str], object]
    submit: Callable[[], object] = lambda: None
    hint: str = ""
    secret: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        page, (x, y, width, height) = self.page, self.box
        self._editor = LineEditor(self.limit, self.initial, secret=self.secret)
        self._size = page.px(17)
        self._field = self.rect.inflate(-page.px(24), -page.px(6))
        self._scroll = 0
        self._dragging = False
        self._painted: tuple[Shown, bool] | None = None
        self._picture = pygame.Surface((0, 0))
        self._hint = Label(page, (x + 15, y, width - 30, height), "", 15, palette.shaded(palette.MUTED))

    @property
    def value(self) -> str:
        return self._editor.text

    def focus(self) -> None:
        self._editor.focus()
        pointer.place_input_method(self.rect)

    def blur(self) -> None:
        self._editor.blur()

    def handle(self, event: pygame.Event) -> bool:
        before = self.value
        if self._editor.takes(event):
            pass
        elif is_button(event, "a"):
            ask_for_screen_keyboard(self.rect)
        elif button_of(event):
            return False  # the D-pad moves the focus, and only the screen keyboard moves the caret
        elif is_key(event, *ENTER):
            self.submit()
        elif event.type == pygame.KEYDOWN and event.key not in _FOCUS_KEYS:
            self._editor.press(event)
        else:
            return False
        if self.value != before:
            self.changed(self.value)
        return True

    def point(self, event: pygame.Event) -> None:
        moved = event.type == pygame.MOUSEMOTION
        pressed = is_click(event)
        if pressed or event.type == pygame.MOUSEBUTTONUP:
            self._dragging = pressed and self.rect.collidepoint(event.pos)
        if self._dragging and (pressed or moved):
            self._editor.point(event.pos[0] - self._field.left + self._scroll, self._size, select=moved)

    def update(self) -> None:
        self._editor.end_frame()

    def draw_under(self, surface: pygame.Surface) -> None:
        shown, focused, px = self._editor.shown, self.page.focused is self, self.page.px
        if self._painted != (shown, focused):
            self._painted = shown, focused
            self._hint.set("" if shown.line else self.hint)
            self._picture = draw_plate(self.rect.size, px(9), palette.NIGHT, palette.PANEL_LIGHT, px(2))
            field = self._picture.subsurface(self._field.move(-self.rect.x, -self.rect.y))
            self._scroll = shown.draw(field, self._size, self._scroll, focused=focused)
        surface.blit(self._picture, self.rect)
