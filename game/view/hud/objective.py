"""The mode's part of the HUD: its announcements, its own cards, and arrows to places that are off screen."""

import math

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.view import palette
from game.view.camera import Camera
from game.view.hud.cards import Card, Gui, shape
from game.view.hud.cues import lay_banner
from game.view.input.bindings import Bindings
from game.view.modes import mode_view
from game.view.modes.base import Banner, Pointer
from game.view.text.language import _

_NEWS_TIME = 2600  # ms
_TURN_STEP = 10  # degrees between the arrows that are painted
_ARROW_REACH = 0.36  # of the window's width and height, from its middle; it keeps arrows off the panels


class ObjectiveHud:
    def __init__(self, world: ClientWorld, camera: Camera, bindings: Bindings | None) -> None:
        self._world = world
        self._camera = camera
        self._bindings = bindings
        self._view, self._mode = mode_view(world, self._bindings), world.mode
        self._news: tuple[float, Banner] | None = None
        self.pointers: list[Pointer] = []

    def update(self, subject: DrawnFighter | None) -> None:
        world = self._world
        if world.mode is not self._mode:
            self._view, self._mode, self._news = mode_view(world, self._bindings), world.mode, None
        for event in world.events:
            if isinstance(event, events.Announced) and (banner := self._banner(event)):
                self._news = world.time, banner
        self.pointers = self._view.pointers(subject)

    def lay_out(self, gui: Gui, subject: DrawnFighter | None) -> None:
        self._view.lay_out(gui, subject)
        for pointer in self.pointers:
            if not self._camera.sees(pointer.x, pointer.y):
                self._lay_arrow(gui, pointer)

    def lay_banner(self, gui: Gui) -> bool:
        """False if it has nothing to say."""
        if not self._news or not 0 <= self._world.time - self._news[0] < _NEWS_TIME:
            return False
        lay_banner(gui, *self._news[1])
        return True

    def _banner(self, news: events.Announced) -> Banner | None:
        if news.what == "sudden-death":
            return Banner(_("Sudden death! The first to lead wins"), palette.RED)
        return self._view.banner(news)

    def _lay_arrow(self, gui: Gui, pointer: Pointer) -> None:
        x, y = self._camera.to_screen(pointer.x, pointer.y)
        dx, dy = x / gui.scale - gui.width / 2, y / gui.scale - gui.height / 2
        share = _ARROW_REACH / max(math.hypot(dx / gui.width, dy / gui.height), _ARROW_REACH)
        degrees = round(math.degrees(math.atan2(dy, dx)) / _TURN_STEP) * _TURN_STEP
        arrow = gui.card(_paint_arrow, degrees, pointer.colour, pointer.icon)
        gui.lay(arrow, (gui.width / 2 + dx * share, gui.height / 2 + dy * share))


def _paint_arrow(gui: Gui, degrees: int, colour: palette.Colour, icon: str) -> Card:
    card = gui.blank(56, 56)
    pin = (
        f'<g transform="rotate({degrees} 10 10)" stroke="rgb{palette.INK}" stroke-width=".5">'
        f'<path d="M19.4 10 13.6 14.8A6 6 0 1 1 13.6 5.2Z" fill="rgb{colour}"/>'
        f'<circle cx="10" cy="10" r="4.8" fill="rgb{palette.PANEL}"/></g>'
    )
    card.place(shape(56 * gui.scale, pin), (28, 28))
    card.icon(icon, (28, 28), 24)
    return card
