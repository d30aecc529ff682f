"""The real window on SDL's dummy driver, used as a player would: through posted events."""

import itertools

import pygame

from game.view.scenes.match import MatchScene
from game.view.text.language import _
from game.view.widgets.controls import Chooser
from tests.support.live import wait_for

FRAME = 1 / 60


class Window:
    def __init__(self, app):
        self.app = app
        self.company = []  # scripted players, who are updated with each frame

    @property
    def top(self):
        return self.app.top

    @property
    def words(self):
        """All that the menu on top says."""
        return " ".join(label.text for label in self.top.page.labels)

    def update(self):
        self.app.frame(FRAME)

    def until(self, condition):
        return wait_for(condition, self, *self.company)

    def reach(self, kind):
        self.until(lambda: isinstance(self.top, kind))
        return self.top

    def reach_match(self):
        match = self.reach(MatchScene)
        self.until(lambda: match.world_view.ready)
        return match

    def play(self, seconds):
        """For what runs in this process, and so goes by the frames and not by the clock."""
        for _frame in range(round(seconds / FRAME / 3)):
            self.app.frame(3 * FRAME)

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))

    def click(self, position, button=pygame.BUTTON_LEFT):
        self.post(pygame.MOUSEBUTTONDOWN, pos=position, button=button)
        self.post(pygame.MOUSEBUTTONUP, pos=position, button=button)
        self.update()

    def key(self, *keys, mod=0):
        for key in keys:
            self.post(pygame.KEYDOWN, key=key, mod=mod, unicode="")
            self.post(pygame.KEYUP, key=key, mod=mod, unicode="")
            self.update()

    def type(self, text):
        self.post(pygame.TEXTINPUT, text=text)
        self.update()

    def control(self, name):
        """By its English name."""
        (control,) = [control for control in self.top.page.controls if control.name == _(name)]
        return control

    def press(self, *names):
        for name in names:
            self.click(self.control(name).rect.center)

    def fill(self, name, text):
        self.press(name)
        self.key(pygame.K_a, mod=pygame.KMOD_CTRL)
        self.key(pygame.K_BACKSPACE)
        self.type(text)

    def choose(self, name, value):
        """Clicks a chooser's right arrow until it shows `value`."""
        for _click in self.control(name).options:
            chooser = self.control(name)
            assert isinstance(chooser, Chooser)
            if chooser.value == value:
                return
            self.click((chooser.rect.right - 5, chooser.rect.centery))
        raise AssertionError(f"{name} does not offer {value!r}")

    def pick(self, name, value):
        self.click(self.control(name).rects[value].center)

    def resize(self, size):
        self.app.window.size = size
        self.until(lambda: self.app.size == size)

    def connect(self, address):
        """From the title."""
        self.press("Join")
        self.fill("Address", address)
        self.key(pygame.K_RETURN)

    def layout_faults(self):
        """Text that is cut, and text or controls that overlap or leave the window."""
        page, screen = self.top.page, self.app.surface.get_rect()
        faults = [f"cut: {label.text}" for label in page.labels if label.cut]
        ink = [
            (label.text, picture.get_bounding_rect().move(place.topleft))
            for label in page.labels
            for picture, place in label.lines
        ]
        for things in (ink, [(control.name, control.rect) for control in page.controls]):
            faults += [f"outside: {name}" for name, rect in things if not screen.contains(rect)]
            pairs = itertools.combinations(things, 2)
            faults += [f"overlap: {a} / {b}" for (a, one), (b, other) in pairs if one.colliderect(other)]
        return faults
