"""Pages that show what other people change, and so are built again whenever it does."""

from collections.abc import Callable

import pygame

from game.view.app import App
from game.view.input.keyboard import is_click
from game.view.scenes.menu import Menu
from game.view.text.language import language
from game.view.widgets.page import Box, Page

_MOUSE = pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP


class Changes:
    """Holds a change back during a click, because a new page would not know that its button was down."""

    def __init__(self) -> None:
        self.shown: object = None
        self._clicking = False

    def track(self, event: pygame.Event) -> None:
        if is_click(event) or event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self._clicking = is_click(event)

    def take(self, state: object) -> bool:
        """Whether to build the page again now."""
        if due := state != self.shown and not self._clicking:
            self.shown = state
        return due


class LiveMenu(Menu):
    def state(self) -> object:
        """All that `build` reads and that can change behind the menu."""
        raise NotImplementedError

    def show(self) -> None:
        self._changes = Changes()
        self._changes.take(self.state())
        super().show()

    def handle(self, event: pygame.Event) -> None:
        self._changes.track(event)
        super().handle(event)

    def update(self, dt: float) -> None:
        if self._showing and self._changes.take(self.state()):
            name = self.page.focused.name if self.page.focused else ""
            self.rebuild()
            if same := next((control for control in self.page.controls if control.name == name), None):
                self.page.focus(same)  # buttons may have come or gone before it
        super().update(dt)


class PageOverMatch:
    """It takes only the mouse, so that the keys go on fighting."""

    def __init__(self, app: App, build: Callable[[Page], Box]) -> None:
        """`build` returns the area in which a click is not meant for the fight."""
        self.page: Page | None = None
        self._app = app
        self._build = build
        self._changes = Changes()
        self._area = pygame.Rect()

    def update(self, dt: float, state: object) -> None:
        """With a `state` of None there is no page."""
        if state is None:
            self.page, self._changes = None, Changes()
        elif self._changes.take((state, self._app.size, language())):
            self.page = Page(self._app.size, self._app.sound)
            self._area = self.page.rect(self._build(self.page))
        if self.page:
            self.page.update(dt)

    def handle(self, event: pygame.Event) -> bool:
        if not (page := self.page):
            return False
        inside = event.type == pygame.MOUSEBUTTONDOWN and self._area.collidepoint(event.pos)
        if inside or not is_click(event):
            self._changes.track(event)
        if event.type in _MOUSE:
            page.handle(event)
            page.blur()
        return inside

    def draw(self, surface: pygame.Surface) -> None:
        if self.page:
            self.page.draw(surface)
