"""Cards for a mode's own use: a chip at each end of the score bar, and a hint above the player's moves."""

from typing import NamedTuple

from game.view import palette
from game.view.hud import score_bar
from game.view.hud.cards import BODY, MARGIN, Card, Gui, pill

_SIDE, _GAP = 38, 3
_HINT_HEIGHT = 118  # above the bottom, clear of the health bar and the timed effects
HINT_TOP = _HINT_HEIGHT + 13
_HIGH_HINT = 102  # below the top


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


def lay_high_hint(gui: Gui, words: str, colour: palette.Colour) -> None:
    """Under the banners, for a time when there are words on the ground below the player."""
    gui.lay(gui.card(pill, words, palette.lit(colour), colour), (gui.width / 2, _HIGH_HINT), "midtop")


def _paint_chip(gui: Gui, chip: Chip) -> Card:
    height = score_bar.HEIGHT
    card = gui.panel(_SIDE, height, palette.mix(palette.NIGHT, chip.rim, 0.3), rim=chip.rim)
    if chip.figure:
        card.icon(chip.icon, (_SIDE / 2, 15), 21)
        card.write(chip.figure, (_SIDE / 2, height - 12), BODY, palette.WHITE, "center")
    else:
        card.icon(chip.icon, (_SIDE / 2, height / 2), 28)
    return card
