"""The line of chat that the player is typing."""

from game.view import palette
from game.view.hud.cards import BODY, Card, Gui
from game.view.input.line_editor import Shown
from game.view.palette import Colour

HEIGHT = 26


def _paint_input(gui: Gui, width: float, channel: str, colour: Colour, shown: Shown) -> Card:
    card = gui.blank(width, HEIGHT)
    card.back(palette.NIGHT, border=colour)
    left = card.write(channel, (8, HEIGHT / 2), BODY, colour) + 14
    field = card.picture.subsurface(card.pixels((left, 3, width - left - 8, HEIGHT - 6)))
    shown.draw(field, round(BODY * gui.scale))
    return card
