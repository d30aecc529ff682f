"""A watcher's way into the fight: a Play button, and the reason if the watcher was a player."""

from collections.abc import Callable

import pygame

from game.client.world import ClientWorld
from game.sim.facts import Phase
from game.view import palette, text
from game.view.app import Size
from game.view.hud.cards import BODY, LEAD, MARGIN, Card, Gui
from game.view.input.keyboard import is_click
from game.view.text.language import _

_WIDTH, _PAD, _LINE = 180, 12, 18  # it fits beside the scoreboard
_ABOVE_NOTICES = 86
_BUTTON = 120, 34


class SeatOffer:
    def __init__(
        self, world: ClientWorld, size: Size, take_seat: Callable[[], None], in_party: bool = False
    ) -> None:
        """In a party nobody loses a seat, so there is no reason to give."""
        self.button: pygame.Rect | None = None  # where it was last drawn
        self._world = world
        self._take_seat = take_seat
        self._came_to_play = bool(world.my_id) and not in_party
        self.resize(size)

    @property
    def reason(self) -> str:
        if self._came_to_play and not self._world.my_id:
            return _("You were idle in a full room, so a newcomer has your seat. Your score is kept.")
        return ""

    def resize(self, size: Size) -> None:
        self._gui = Gui(size)

    def handle(self, event: pygame.Event) -> bool:
        if pressed := bool(self.button and is_click(event) and self.button.collidepoint(event.pos)):
            self._take_seat()
        return pressed

    def draw(self, surface: pygame.Surface) -> None:
        if self._world.my_id or self._world.phase is Phase.LOBBY:  # whose panel has such a button
            self.button = None
            return
        gui = self._gui
        x, y = gui.width - MARGIN, gui.height - _ABOVE_NOTICES
        self.button = gui.lay(gui.card(_paint_button, _("Play")), (x, y), "bottomright")
        if reason := self.reason:
            gui.lay(gui.card(_paint_reason, reason), (x, y - _BUTTON[1] - 6), "bottomright")
        gui.draw(surface)


def _paint_reason(gui: Gui, reason: str) -> Card:
    lines = text.wrap(reason, round(BODY * gui.scale), round((_WIDTH - 2 * _PAD) * gui.scale))
    card = gui.panel(_WIDTH, len(lines) * _LINE + 2 * _PAD, rim=palette.GOLD)
    for index, line in enumerate(lines):
        card.write(line, (_PAD, _PAD + (index + 0.5) * _LINE), BODY)
    return card


def _paint_button(gui: Gui, caption: str) -> Card:
    card = gui.panel(*_BUTTON, palette.ORANGE, rim=palette.INK)
    card.write(caption, (card.width / 2, card.height / 2), LEAD, palette.WHITE, "center", outline=palette.INK)
    return card
