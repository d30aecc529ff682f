"""Cards for a mode's own use: a chip at each end of the score bar, and a hint above the player's moves."""

from typing import NamedTuple

from game.view import palette
from game.view.hud import score_bar
from game.view.hud.cards import BODY, MARGIN, Card, Gui, pill

_SIDE, _GAP = 38, 3
_HINT_HEIGHT = 118  # above the bottom, clear of the health bar and the timed effects


class Chip(NamedTuple):
    icon: str
    rim: palette.Colour
    figure: str = ""


def lay_chips(gui: Gui, left: Chip, right: Chip) -> None:
    for outward, chip in ((-1, left), (1, right)):
        x = gui.width / 2 + outward * ((score_bar.WIDTH + _SIDE) / 2 + _GAP)
        gui.lay(gui.card(_paint_chip, chip), (x, MARGIN + score_bar.HEIGHT / 2))


def lay_hint(gui: Gui, words: str, colour: palette.Colour) -> None:
    gui.lay(gui.card(pill, words, palette.lit(colour), colour), gui.above_bottom(_HINT_HEIGHT))


def _paint_chip(gui: Gui, chip: Chip) -> Card:
    card = gui.panel(_SIDE, _SIDE, palette.mix(palette.NIGHT, chip.rim, 0.3), rim=chip.rim)
    card.icon(chip.icon, (_SIDE / 2, _SIDE / 2), 26)
    if chip.figure:
        card.write(chip.figure, (_SIDE - 3, _SIDE - 10), BODY, palette.WHITE, "midright", outline=palette.INK)
    return card
