import contextlib

import pygame
import pytest

from game.view.app import App
from game.view.scenes.title import open_title
from game.view.text.language import set_language
from tests.support.layouts import Keyboard
from tests.support.window import Window


@pytest.fixture
def open_window():
    """Opens the real window on its title screen."""
    with contextlib.ExitStack() as stack:

        def open_window(size=(640, 360), language="en", name="Mei", newcomer=False):
            app = stack.enter_context(App(size, language))
            app.settings.name = name
            if not newcomer:
                app.settings.dojo, app.settings.seen_controls = "offered", True
            pygame.event.clear()
            open_title(app)
            window = Window(app)
            window.update()
            return window

        yield open_window
    set_language("en")


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def keyboard(monkeypatch):
    pygame.display.init()
    return Keyboard(monkeypatch)
