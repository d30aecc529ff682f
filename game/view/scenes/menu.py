"""What all menus share, and two general ones: a dialog with buttons, and a prompt for text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pygame

from game.common.text import clean
from game.view import palette
from game.view.app import Scene, Size
from game.view.input.keyboard import is_key
from game.view.text.language import _
from game.view.widgets.controls import Button, Style
from game.view.widgets.entry import Entry
from game.view.widgets.page import HEIGHT, WIDTH, Box, Label, Page

_DIM = (120, 112, 150)  # multiplies what lies behind a menu


class Menu(Scene):
    """Subclasses lay themselves out in `build`. It runs again for each size, so they keep their state."""

    overlay = True
    page: Page
    _showing = False
    _focus_index: int | None = None

    @property
    def still(self) -> bool:
        return True

    def build(self, page: Page) -> None:
        """The first control has the focus, unless this gives it to another."""
        raise NotImplementedError

    def rebuild(self) -> None:
        if not self._showing:
            return
        self._leave_page()
        self.page = page = Page(self.app.size, self.app.sound)
        self.build(page)
        if self._focus_index is not None and self._focus_index < len(page.controls):
            page.focus(page.controls[self._focus_index])
        elif page.controls and not page.focused:
            page.focus(page.controls[0])

    def back(self) -> None:
        """What Esc does."""
        self.app.pop()

    def show(self) -> None:
        self._showing = True
        self.rebuild()

    def hide(self) -> None:
        self._showing = False
        self._leave_page()

    def resize(self, size: Size) -> None:
        self.rebuild()

    def handle(self, event: pygame.Event) -> None:
        if not self.page.handle(event) and is_key(event, pygame.K_ESCAPE):
            self.app.sound.play("back")
            self.back()

    def update(self, dt: float) -> None:
        if self._showing:
            self.page.update(dt)

    def draw(self, surface: pygame.Surface) -> None:
        self.dim_background(surface)
        self.page.draw(surface)

    def dim_background(self, surface: pygame.Surface) -> None:
        surface.fill(_DIM, special_flags=pygame.BLEND_RGB_MULT)

    def _leave_page(self) -> None:
        if hasattr(self, "page") and self.page.focused:
            self._focus_index = self.page.controls.index(self.page.focused)
            self.page.blur()


class Choice(NamedTuple):
    caption: str
    action: Callable[[], object]
    style: Style = "plain"


def centred_panel(page: Page, width: float, height: float, heading: str) -> Box:
    """Draws the panel, and returns the room inside it below the heading."""
    x, y = (WIDTH - width) / 2, (HEIGHT - height) / 2
    page.panel((x, y, width, height), heading)
    return x + 24, y + 70, width - 48, height - 90


def button_row(page: Page, inside: Box, choices: Sequence[Choice]) -> None:
    """Along the bottom of `inside`."""
    x, y, width, height = inside
    gap = 12
    each = min(220, (width + gap) / len(choices) - gap)
    left = x + (width - len(choices) * (each + gap) + gap) / 2
    for index, choice in enumerate(choices):
        Button(page, (left + index * (each + gap), y + height - 42, each, 42), *choice)


def captioned(page: Page, box: Box, caption: str, share: float = 0.38) -> tuple[Page, Box, str]:
    """Writes `caption` on the left of `box`, and returns the first arguments of the control beside it."""
    x, y, width, height = box
    Label(page, (x, y, width * share - 8, height), caption, 16, palette.MUTED)
    return page, (x + width * share, y, width * (1 - share), height), caption


def form_row(
    page: Page, area: Box, index: int, caption: str, share: float = 0.38, pitch: float = 48
) -> tuple[Page, Box, str]:
    """`captioned`, for one of the rows that fill `area` from the top."""
    x, y, width, _height = area
    return captioned(page, (x, y + index * pitch, width, 36), caption, share)


@dataclass(eq=False)
class Dialog(Menu):
    """The first choice is the one that Enter takes, so it should be a harmless one."""

    heading: str
    message: str
    choices: Sequence[Choice]
    detail: str = ""

    def build(self, page: Page) -> None:
        inside = x, y, width, _height = centred_panel(page, 600, 330 if self.detail else 250, self.heading)
        Label(page, (x, y - 4, width, 106), self.message, 18)
        if self.detail:
            page.well((x, y + 104, width, 78))
            Label(page, (x + 12, y + 108, width - 24, 70), self.detail, 14, palette.MUTED)
        button_row(page, inside, self.choices)


@dataclass(eq=False)
class Prompt(Menu):
    """`accept` gets text that is not blank, and is the one to close this screen."""

    heading: str
    message: str
    hint: str
    limit: int
    accept: Callable[[str], object]
    secret: bool = False
    _typed = ""

    def build(self, page: Page) -> None:
        inside = x, y, width, _height = centred_panel(page, 520, 250, self.heading)
        Label(page, (x, y - 4, width, 46), self.message, 16)
        box, keep = (x, y + 52, width, 42), partial(setattr, self, "_typed")
        name, submit = self.hint, self._submit
        Entry(page, box, name, self._typed, self.limit, keep, submit, hint=name, secret=self.secret)
        button_row(page, inside, [Choice(_("Continue"), submit, "primary"), Choice(_("Back"), self.back)])

    def _submit(self) -> None:
        if answer := self._typed if self.secret else clean(self._typed, self.limit):
            self.accept(answer)
        else:
            self.page.focus(self.page.controls[0])
            self.app.sound.play("refused")
