"""What all menus share, and the plainest of them: a question with buttons."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame

from game.view import palette
from game.view.app import App, Scene, Size
from game.view.widgets.controls import Button, Style, is_key
from game.view.widgets.page import HEIGHT, WIDTH, Box, Label, Page

_VEIL = (120, 112, 150)  # multiplies what lies behind a menu


class Menu(Scene):
    """Subclasses lay themselves out in `build`. It runs again for each size, so they keep their state."""

    overlay = True
    page: Page

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._showing = False
        self._focus_index: int | None = None

    def build(self, page: Page) -> None:
        """The first control has the focus, unless this gives it to another."""
        raise NotImplementedError

    def rebuild(self, *, keep_focus: bool = True) -> None:
        if not self._showing:
            return
        self._leave_page()
        self.page = page = Page(self.app.size, self.app.sound)
        self.build(page)
        if keep_focus and self._focus_index is not None and self._focus_index < len(page.controls):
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
        self.draw_veil(surface)
        self.page.draw(surface)

    def draw_veil(self, surface: pygame.Surface) -> None:
        surface.fill(_VEIL, special_flags=pygame.BLEND_RGB_MULT)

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


class Dialog(Menu):
    """The first choice is the one that Enter takes, so it should be the harmless one."""

    def __init__(self, app: App, heading: str, message: str, choices: Sequence[Choice]) -> None:
        super().__init__(app)
        self.heading = heading
        self.message = message
        self._choices = choices

    def build(self, page: Page) -> None:
        inside = x, y, width, height = centred_panel(page, 580, 260, self.heading)
        Label(page, (x, y, width, height - 54), self.message)
        button_row(page, inside, self._choices)
