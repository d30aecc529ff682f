"""The mode's part of the HUD: its announcements, its own cards, and arrows to places that are off screen."""

import math

import pygame

from game.bots.geometry import offset
from game.client import events
from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.view import palette
from game.view.camera import Camera
from game.view.hud.cards import Card, Gui, Point, shape
from game.view.hud.news import News
from game.view.input.bindings import Bindings
from game.view.modes import mode_view
from game.view.modes.base import Banner, Pointer
from game.view.text.language import _

_TURN_STEP = 10  # degrees between the arrows that are painted
_ARROW_SIDE = 56
_LEFT, _TOP, _BOTTOM = 90, 120, 160  # margins of the loop that arrows lie on, clear of banners and hints


class ObjectiveHud:
    def __init__(self, world: ClientWorld, camera: Camera, bindings: Bindings | None) -> None:
        self._world = world
        self._camera = camera
        self._bindings = bindings
        self._view, self._mode = mode_view(world, self._bindings), world.mode
        self._news = News(world)
        self.pointers: list[Pointer] = []

    @property
    def corner(self) -> Point:
        return self._view.corner

    def update(self, subject: DrawnFighter | None) -> None:
        world = self._world
        if world.mode is not self._mode:
            self._view, self._mode, self._news = mode_view(world, self._bindings), world.mode, News(world)
        for event in world.events:
            if isinstance(event, events.Announced) and (banner := self._banner(event)):
                self._news.add(banner)
        self._news.update()
        self.pointers = self._view.pointers(subject)

    def lay_out(self, gui: Gui, subject: DrawnFighter | None, card: pygame.FRect | None) -> None:
        """The arrows keep clear of `card`."""
        self._view.lay_out(gui, subject)
        taken: list[Point] = []
        for pointer in self.pointers:
            if not self._camera.sees(pointer.x, pointer.y):
                taken.append(self._lay_arrow(gui, pointer, taken, card))

    def lay_banner(self, gui: Gui) -> bool:
        """False if it has nothing to say."""
        return self._news.lay_out(gui)

    def lay_beside_board(self, gui: Gui, subject: DrawnFighter | None, top_left: Point) -> None:
        self._view.lay_beside_board(gui, subject, top_left)

    def _banner(self, news: events.Announced) -> Banner | None:
        if news.what == "sudden-death":
            return Banner(_("Sudden death! The first to lead wins"), palette.RED, loud=True)
        return self._view.banner(news)

    def _lay_arrow(self, gui: Gui, pointer: Pointer, taken: list[Point], card: pygame.FRect | None) -> Point:
        """Returns where. One that would cover another lies behind it."""
        across, down = gui.width / 2 - _LEFT, (gui.height - _TOP - _BOTTOM) / 2
        (x, y), middle = self._camera.to_screen(pointer.x, pointer.y), (gui.width / 2, _TOP + down)
        angle = math.atan2(y / gui.scale - middle[1], x / gui.scale - middle[0])
        # Squarer than an ellipse, on which a slanting arrow would lie in the fight and pass for a pickup.
        reach = ((math.cos(angle) / across) ** 4 + (math.sin(angle) / down) ** 4) ** -0.25
        places = [offset(middle, angle, reach - row * _ARROW_SIDE * 0.8) for row in range(3)]
        right, bottom = (length + _ARROW_SIDE / 2 for length in self._view.corner)
        places = [(max(x, right) if y < bottom else x, y) for x, y in places]
        if card and (box := card.inflate(_ARROW_SIDE, _ARROW_SIDE)).collidepoint(places[0]):
            places = [(places[0][0], box.bottom + row * _ARROW_SIDE * 0.8) for row in range(3)]
        free = (place for place in places if all(math.dist(place, old) > _ARROW_SIDE * 0.7 for old in taken))
        degrees = round(math.degrees(angle) / _TURN_STEP) * _TURN_STEP
        gui.lay(gui.card(_paint_arrow, degrees, pointer.colour, pointer.icon), place := next(free, places[0]))
        return place


def _paint_arrow(gui: Gui, degrees: int, colour: palette.Colour, icon: str) -> Card:
    card = gui.blank(_ARROW_SIDE, _ARROW_SIDE)
    pin = (
        f'<g transform="rotate({degrees} 10 10)" stroke="rgb{palette.INK}" stroke-width=".5">'
        f'<path d="M19.4 10 13.6 14.8A6 6 0 1 1 13.6 5.2Z" fill="rgb{colour}"/>'
        f'<circle cx="10" cy="10" r="4.8" fill="rgb{palette.PANEL}"/></g>'
    )
    card.place(shape(_ARROW_SIDE * gui.scale, pin), (_ARROW_SIDE / 2, _ARROW_SIDE / 2))
    card.icon(icon, (_ARROW_SIDE / 2, _ARROW_SIDE / 2), 24)
    return card
